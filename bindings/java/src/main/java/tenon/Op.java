package tenon;

import java.util.List;
import java.util.stream.IntStream;

/** What each generated op extends. It holds the outputs, and closing it closes them. */
public abstract class Op implements AutoCloseable {
  private final List<Tensor<?>> outputs;

  protected Op(OpCall call) {
    outputs = call.run();
  }

  @SuppressWarnings("unchecked")
  protected final <T extends Types.Element> Tensor<T> outputAt(int index) {
    if (index >= outputs.size())
      throw new IllegalStateException(
          "this output of " + getClass().getSimpleName() + " needs the option allOutputs()");
    return (Tensor<T>) outputs.get(index);
  }

  protected final <T extends Types.Element> List<Tensor<T>> outputsFrom(int first) {
    return IntStream.range(first, outputs.size()).mapToObj(this::<T>outputAt).toList();
  }

  @Override
  public final void close() {
    outputs.forEach(Tensor::close);
  }
}

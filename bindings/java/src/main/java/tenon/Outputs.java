package tenon;

import java.util.AbstractList;
import java.util.List;

/** A run's results, in the model's order. Closing it closes those that the run made. */
public final class Outputs extends AbstractList<Tensor<?>> implements AutoCloseable {
  private final List<String> names;
  private final Tensor<?>[] given;
  private final Tensor<?>[] tensors;

  Outputs(List<String> names, Tensor<?>[] given, long[] handles) {
    this.names = names;
    this.given = given;
    tensors = given.clone();
    for (int i = 0; i < tensors.length; i++) {
      if (given[i] == null && handles[i] != 0) tensors[i] = new Tensor<>(handles[i]);
    }
  }

  static int indexOf(List<String> names, String name) {
    int index = names.indexOf(name);
    if (index < 0)
      throw new IllegalArgumentException(
          "the model has no output \"" + name + "\"; it has " + names);
    return index;
  }

  @Override
  public Tensor<?> get(int index) {
    return tensors[index];
  }

  public Tensor<?> get(String name) {
    return tensors[indexOf(names, name)];
  }

  @Override
  public int size() {
    return tensors.length;
  }

  @Override
  public void close() {
    for (int i = 0; i < tensors.length; i++) {
      if (given[i] == null && tensors[i] != null) tensors[i].close();
    }
  }
}

package tenon;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A checked graph, before any device is chosen. */
public final class Model extends Resource {
  /**
   * An input or an output. A dimension that isn't known is -1, and the shape is null if the rank
   * isn't known.
   */
  public record Port(String name, ElementType<?> type, List<Long> shape, List<String> dimNames) {}

  Model(long handle) {
    super(handle, 0);
  }

  /** The file is copied, so it may change afterwards. */
  public static Model load(Path file) {
    return new Model(Native.loadModel(file.toString()));
  }

  /** The bytes are copied. */
  public static Model load(byte[] bytes) {
    return new Model(Native.readModel(bytes));
  }

  public static CompletableFuture<Model> loadAsync(Path file) {
    return Task.start(() -> load(file));
  }

  public List<Port> inputs() {
    return Tables.rows(ask(handle -> Native.ports(handle, false)), Model::portOf);
  }

  /** The inputs that have an initializer. A run may give them too. */
  public List<Port> optionalInputs() {
    return Tables.rows(ask(Native::optionalInputs), Model::portOf);
  }

  public List<Port> outputs() {
    return Tables.rows(ask(handle -> Native.ports(handle, true)), Model::portOf);
  }

  /** The row has a name, a type and a rank, then the dimensions, then their names. */
  private static Port portOf(String[] row) {
    int rank = Integer.parseInt(row[2]);
    List<Long> shape =
        rank < 0 ? null : Arrays.stream(row, 3, 3 + rank).map(Long::valueOf).toList();
    return new Port(
        row[0],
        ElementType.of(Integer.parseInt(row[1])),
        shape,
        Arrays.stream(row).skip(3 + Math.max(rank, 0)).toList());
  }

  public long opset() {
    return Long.parseLong(described()[0]);
  }

  public String producer() {
    return described()[1];
  }

  public String description() {
    return described()[2];
  }

  /** The keys and values that its author added. */
  public Map<String, String> metadata() {
    return Tables.pairs(described(), 3);
  }

  private String[] described() {
    return ask(Native::describeModel)[0];
  }
}

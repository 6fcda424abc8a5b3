package tenon;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One call of an op, as it is put together. */
public final class OpCall {
  // As tenon_attribute_kind.
  private static final int INT = 1;
  private static final int INTS = 2;
  private static final int FLOAT = 3;
  private static final int FLOATS = 4;
  private static final int TEXT = 5;
  private static final int TENSOR = 6;
  private static final int GRAPH = 100;
  private static final int TEXTS = 101;

  private record Value(int kind, Object contents) {}

  private final Scope scope;
  private final String op;
  private final List<Operand<?>> inputs = new ArrayList<>();
  private final Map<String, Object> attributes = new LinkedHashMap<>();
  private String name = "";
  private int count = 1;

  OpCall(Scope scope, String op) {
    this.scope = scope;
    this.op = op;
  }

  /** Null is an absent one. */
  public OpCall input(Operand<?> operand) {
    inputs.add(operand);
    return this;
  }

  public OpCall inputs(Iterable<? extends Operand<?>> operands) {
    operands.forEach(inputs::add);
    return this;
  }

  /**
   * A number, a boolean, a String, a long[], a float[], a String[], an ElementType, a Tensor, or a
   * body's Model.
   */
  public OpCall attribute(String key, Object value) {
    attributes.put(key, value);
    return this;
  }

  /** Of the node. By default it is the op's. */
  public OpCall name(String name) {
    this.name = name;
    return this;
  }

  /** How many to compute. By default 1. */
  public OpCall outputs(int count) {
    if (count < 1) throw new IllegalArgumentException(op + " can't have " + count + " outputs");
    this.count = count;
    return this;
  }

  public OpCall options(OpOptions[] options) {
    for (OpOptions each : options == null ? new OpOptions[0] : options) {
      attributes.putAll(each.attributes);
      count = Math.max(count, each.outputs);
    }
    return this;
  }

  public List<Tensor<?>> run() {
    try (Uses uses = new Uses()) {
      String[] keys = attributes.keySet().toArray(new String[0]);
      int[] kinds = new int[keys.length];
      Object[] values = new Object[keys.length];
      for (int i = 0; i < keys.length; i++) {
        Value value = valueOf(keys[i], attributes.get(keys[i]), uses);
        kinds[i] = value.kind;
        values[i] = value.contents;
      }
      List<Tensor<?>> results = new ArrayList<>(count);
      for (long handle :
          Native.apply(
              uses.of(scope),
              op,
              name,
              uses.ofAll(inputs),
              keys,
              kinds,
              values,
              count,
              uses.of(scope.profile))) results.add(new Tensor<>(handle));
      return Collections.unmodifiableList(results);
    }
  }

  private Value valueOf(String key, Object value, Uses uses) {
    if (value instanceof Float || value instanceof Double)
      return new Value(FLOAT, new float[] {((Number) value).floatValue()});
    if (value instanceof Number number) return new Value(INT, new long[] {number.longValue()});
    if (value instanceof Boolean flag) return new Value(INT, new long[] {flag ? 1 : 0});
    if (value instanceof ElementType<?> type) return new Value(INT, new long[] {type.number()});
    if (value instanceof long[]) return new Value(INTS, value);
    if (value instanceof float[]) return new Value(FLOATS, value);
    if (value instanceof String text) return new Value(TEXT, new String[] {text});
    if (value instanceof String[]) return new Value(TEXTS, value);
    if (value instanceof Tensor<?> tensor) return new Value(TENSOR, new long[] {uses.of(tensor)});
    if (value instanceof Model body) return new Value(GRAPH, new long[] {uses.of(body)});
    throw new IllegalArgumentException(
        op
            + ": attribute \""
            + key
            + "\" can't be "
            + (value == null ? null : value.getClass().getSimpleName()));
  }
}

package tenon;

import java.util.List;
import java.util.Map;

/**
 * Where ops go: it either runs each one at once, or records them as a graph. Each view is closed by
 * itself.
 */
public final class Scope extends Resource {
  final Profile profile;

  private Scope(long handle, Profile profile) {
    super(handle, 0);
    this.profile = profile;
  }

  public static Scope eager(Host host) {
    return eager(host, new SessionOptions());
  }

  /** Results stay on their device until they are read. */
  public static Scope eager(Host host, SessionOptions options) {
    return new Scope(
        host.ask(
            handle ->
                Native.eagerScope(handle, options.backend, options.isStrict, options.mostRuns)),
        null);
  }

  public static Scope graph() {
    return new Scope(Native.graphScope(0), null);
  }

  /** A graph for one of this scope's If, Loop, Scan or SequenceMap. */
  public Scope body() {
    return new Scope(ask(Native::graphScope), null);
  }

  /** A view whose nodes are called "name/...". In a graph, a name that is taken gains a number. */
  public Scope within(String name) {
    return new Scope(ask(handle -> Native.within(handle, name)), profile);
  }

  /**
   * A view whose ops come after those that make the operands, which then run even if nothing reads
   * them.
   */
  public Scope after(Operand<?>... operands) {
    return view(List.of(operands), profile);
  }

  /** A view of an eager scope that times its ops. */
  public Scope profiled(Profile profile) {
    return view(List.of(), profile);
  }

  private Scope view(List<Operand<?>> earlier, Profile timed) {
    try (Uses uses = new Uses()) {
      return new Scope(Native.after(uses.of(this), uses.ofAll(earlier)), timed);
    }
  }

  /** Adds an input to a graph. A dimension may be -1, and a null shape is of any rank. */
  public <T extends Types.Element> Tensor<T> input(
      String name, ElementType<T> type, long... shape) {
    return new Tensor<>(ask(handle -> Native.addInput(handle, name, type.number(), shape)));
  }

  /** A model of all the graph's inputs, and these outputs in the map's order. */
  public Model build(Map<String, ? extends Operand<?>> outputs) {
    try (Uses uses = new Uses()) {
      return new Model(
          Native.build(
              uses.of(this),
              outputs.keySet().toArray(new String[0]),
              uses.ofAll(outputs.values())));
    }
  }

  /** Starts a call of an op by its name in ONNX. */
  public OpCall call(String op) {
    return new OpCall(this, op);
  }
}

package tenon;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A model, prepared on a host's devices. Any number of threads may run it. */
public final class Session extends Resource {
  /**
   * The backend is empty for a node that the host runs. The reason says why better devices declined
   * it.
   */
  public record Node(String name, String op, String backend, String deviceId, String reason) {}

  private static final RunOptions USUAL = new RunOptions();

  private final Host host;
  private final List<String> outputNames;

  private Session(long handle, Host host, List<String> outputNames) {
    super(handle, 0);
    this.host = host;
    this.outputNames = outputNames;
  }

  public static Session create(Host host, Model model) {
    return create(host, model, new SessionOptions());
  }

  public static Session create(Host host, Model model, SessionOptions options) {
    try (Uses uses = new Uses()) {
      return creation(uses, host, model, options).get();
    }
  }

  public static CompletableFuture<Session> createAsync(
      Host host, Model model, SessionOptions options) {
    return Task.using(uses -> creation(uses, host, model, options));
  }

  private static Supplier<Session> creation(
      Uses uses, Host host, Model model, SessionOptions options) {
    long hostHandle = uses.of(Objects.requireNonNull(host, "host"));
    long modelHandle = uses.of(Objects.requireNonNull(model, "model"));
    List<String> names = model.outputs().stream().map(Model.Port::name).toList();
    return () ->
        new Session(
            Native.createSession(
                hostHandle, modelHandle, options.backend, options.isStrict, options.mostRuns),
            host,
            names);
  }

  public Host host() {
    return host;
  }

  public Outputs run(Map<String, ? extends Operand<?>> inputs) {
    return run(inputs, USUAL);
  }

  public Outputs run(Map<String, ? extends Operand<?>> inputs, RunOptions options) {
    try (Uses uses = new Uses()) {
      return running(uses, inputs, options).get();
    }
  }

  /**
   * Leave the inputs' elements unchanged until it completes. Cancelling the future stops the run.
   */
  public CompletableFuture<Outputs> runAsync(Map<String, ? extends Operand<?>> inputs) {
    return runAsync(inputs, USUAL);
  }

  public CompletableFuture<Outputs> runAsync(
      Map<String, ? extends Operand<?>> inputs, RunOptions options) {
    return Task.using(uses -> running(uses, inputs, options));
  }

  private Supplier<Outputs> running(
      Uses uses, Map<String, ? extends Operand<?>> inputs, RunOptions options) {
    long session = uses.of(this);
    String[] names = inputs.keySet().toArray(new String[0]);
    long[] tensors = uses.ofAll(inputs.values());
    Tensor<?>[] given = new Tensor<?>[outputNames.size()];
    options.targets.forEach((name, target) -> given[Outputs.indexOf(outputNames, name)] = target);
    long[] outputs = uses.ofAll(Arrays.asList(given));
    long profile = uses.of(options.profile);
    long state = uses.of(options.state);
    String[] kept = options.kept;
    String[] wanted = options.wanted;
    return () -> {
      Native.run(session, names, tensors, outputs, profile, kept, wanted, state);
      return new Outputs(outputNames, given, outputs);
    };
  }

  /** An empty state, which pairs the usual names, such as present and past. */
  public State state() {
    return state(Map.of(), 0);
  }

  /**
   * {@code carries} has each output's input, or is empty for the usual names. A cache has room for
   * {@code capacity} tokens from the start, and grows as needed.
   */
  public State state(Map<String, String> carries, long capacity) {
    String[] outputs = carries.keySet().toArray(new String[0]);
    String[] inputs = Arrays.stream(outputs).map(carries::get).toArray(String[]::new);
    return ask(handle -> new State(Native.createState(handle, outputs, inputs, capacity)));
  }

  /** Where each node ran last. */
  public List<Node> nodes() {
    return Tables.rows(ask(Native::nodes), row -> new Node(row[0], row[1], row[2], row[3], row[4]));
  }

  /** The nodes and their partitions, as JSON. */
  public String explain() {
    return ask(Native::explain);
  }

  /** Moves to "NAME" or "NAME:ID", or with "" back to the host's choice. Runs go on meanwhile. */
  public void useBackend(String backend) {
    tell(handle -> Native.useBackend(handle, backend));
  }

  /** Waits until the session is neither trying devices nor moving. */
  public void settle() {
    tell(Native::settle);
  }

  /** Frees the memory that runs work in. The weights stay. */
  public void trim() {
    tell(Native::trim);
  }
}

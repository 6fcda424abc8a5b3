package tenon;

import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The plugins, and their ranked devices. Make one. */
public final class Host extends Resource {
  /** The reason says why it isn't ready, or why it runs without a feature. */
  public record Device(
      String backend,
      String id,
      Status status,
      long priority,
      String reason,
      List<String> rules,
      Map<String, String> facts) {
    public enum Status {
      READY,
      DENIED,
      DISABLED,
      FAILED,
      PENDING
    }
  }

  public record Event(Kind kind, String backend, String deviceId, String message) {
    public enum Kind {
      DEVICE_READY,
      DEVICE_FAILED,
      FEATURE_MASKED,
      DEVICE_LOST,
      DEVICE_QUARANTINED,
      SESSION_MOVED,
      RESULT_REJECTED,
      DEVICE_OUTPACED
    }
  }

  public record MemoryUse(long tensors, long tensorBytes, long bytes, long peakBytes) {}

  private static final Executor TELLER =
      new ThreadPoolExecutor(
          0,
          1,
          5,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          work -> {
            Thread thread = new Thread(work, "tenon-events");
            thread.setDaemon(true);
            return thread;
          });

  /**
   * Each event is logged, so a line of the log is the time to look. The native side's hold on it
   * lets the host go.
   */
  static final class Relay {
    private final BiConsumer<Config.Level, String> log;
    private volatile WeakReference<Host> host = new WeakReference<>(null);

    private Relay(BiConsumer<Config.Level, String> log) {
      this.log = log;
    }

    private void log(int level, String text) {
      if (log != null) TELLER.execute(() -> log.accept(Config.Level.values()[level], text));
      Host alive = host.get();
      if (alive != null && !alive.listeners.isEmpty()) TELLER.execute(alive::tellEvents);
    }
  }

  private final List<Consumer<Event>> listeners = new CopyOnWriteArrayList<>();

  private Host(String[] layers, Relay relay) {
    super(Native.createHost(layers, relay), 0);
    relay.host = new WeakReference<>(this);
  }

  public static Host create() {
    return create(new Config());
  }

  /** It waits for no GPU. */
  public static Host create(Config config) {
    return new Host(config.layers(), new Relay(config.log));
  }

  public static CompletableFuture<Host> createAsync(Config config) {
    String[] layers = config.layers();
    Relay relay = new Relay(config.log);
    return Task.start(() -> new Host(layers, relay));
  }

  /**
   * Listeners are called in order, on one thread of Tenon's. The first also gets the latest 256
   * earlier events.
   */
  public void addListener(Consumer<Event> listener) {
    tell(handle -> listeners.add(Objects.requireNonNull(listener, "listener")));
    TELLER.execute(this::tellEvents);
  }

  public void removeListener(Consumer<Event> listener) {
    listeners.remove(listener);
  }

  private void tellEvents() {
    while (!listeners.isEmpty()) {
      String[][] next;
      try {
        next = ask(Native::nextEvent);
      } catch (IllegalStateException closed) {
        return;
      }
      if (next.length == 0) return;
      Event event =
          new Event(
              Event.Kind.values()[Integer.parseInt(next[0][0]) - 1],
              next[0][1],
              next[0][2],
              next[0][3]);
      for (Consumer<Event> listener : listeners) TELLER.execute(() -> listener.accept(event));
    }
  }

  /** The winner first. It has every device tested, and waits for that. */
  public List<Device> devices() {
    return devices(-1);
  }

  /** With no patience it starts nothing, and tells what is known. */
  public List<Device> devices(Duration patience) {
    return devices(Math.max(patience.toMillis(), 0));
  }

  private List<Device> devices(long timeoutMs) {
    return Tables.rows(
        ask(handle -> Native.devices(handle, timeoutMs)),
        row ->
            new Device(
                row[0],
                row[1],
                Device.Status.values()[Integer.parseInt(row[2])],
                Long.parseLong(row[3]),
                row[4],
                row[5].lines().toList(),
                Tables.pairs(row, 6)));
  }

  /** Why each device ranks where it does, as JSON. */
  public String explain() {
    return ask(Native::explain);
  }

  /** A setting's value, by its whole key. */
  public String flag(String key) {
    return ask(handle -> Native.flag(handle, key));
  }

  /**
   * Puts "NAME" or "NAME:ID" first for all that named no backend, or with "" goes back to the
   * ranking.
   */
  public void useBackend(String backend) {
    tell(handle -> Native.useBackend(handle, backend));
  }

  /** Finds the plugins again, under its own config. Sessions that exist keep their devices. */
  public void rescan() {
    tell(handle -> Native.rescan(handle, null));
  }

  public void rescan(Config config) {
    tell(handle -> Native.rescan(handle, config.layers()));
  }

  /** A copy on "NAME" or "NAME:ID", or with "" on the best device. */
  public <T extends Types.Element> Tensor<T> upload(Operand<T> operand, String backend) {
    try (Uses uses = new Uses()) {
      return new Tensor<>(Native.upload(uses.of(this), uses.of(operand.tensor()), backend));
    }
  }

  /** Of "NAME", "NAME:ID" or "host", or with "" of all places. */
  public MemoryUse memoryUse(String place) {
    long[] use = ask(handle -> Native.memoryUse(handle, place));
    return new MemoryUse(use[0], use[1], use[2], use[3]);
  }

  public void resetPeaks() {
    tell(Native::resetPeaks);
  }
}

package tenon;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Work on a thread of its own. Cancelling its future, or a time-out on it, stops whatever Tenon is
 * doing within it.
 *
 * @param <T> what the work gives
 */
public final class Task<T> {
  /** What is being counted. */
  public enum Activity {
    NONE,
    STARTING,
    FETCHING,
    READING,
    PREPARING,
    RUNNING
  }

  /** The total is 0 if it isn't known. */
  public record Progress(Activity activity, long done, long total) {}

  private final CompletableFuture<T> future = new CompletableFuture<>();
  private final Supplier<T> work;
  private final Consumer<Progress> onProgress;
  private final Uses uses;
  private final ClassLoader loader = Thread.currentThread().getContextClassLoader();
  private T result;
  private Throwable failure;

  private Task(Supplier<T> work, Consumer<Progress> onProgress, Uses uses) {
    this.work = Objects.requireNonNull(work, "work");
    this.onProgress = onProgress;
    this.uses = uses;
  }

  /** The work may make any calls. */
  public static <T> CompletableFuture<T> start(Supplier<T> work) {
    return start(work, null);
  }

  /** {@code onProgress} is called on the task's thread, and should be quick. */
  public static <T> CompletableFuture<T> start(Supplier<T> work, Consumer<Progress> onProgress) {
    return new Task<>(work, onProgress, new Uses()).launch();
  }

  /**
   * {@code prepare} takes its handles at once, so the caller may close them while the work goes on.
   */
  static <T> CompletableFuture<T> using(Function<Uses, Supplier<T>> prepare) {
    Uses uses = new Uses();
    try {
      return new Task<>(prepare.apply(uses), null, uses).launch();
    } catch (RuntimeException | Error error) {
      uses.close();
      throw error;
    }
  }

  private CompletableFuture<T> launch() {
    long handle = Native.startTask(this);
    future.whenComplete((value, error) -> Native.endTask(handle));
    return future;
  }

  // The native side calls the rest.

  private void work() {
    Thread.currentThread().setContextClassLoader(loader);
    try (uses) {
      result = work.get();
    } catch (Throwable thrown) {
      failure = thrown;
    }
  }

  private void progress(int activity, long done, long total) {
    if (onProgress != null && activity < Activity.values().length)
      onProgress.accept(new Progress(Activity.values()[activity], done, total));
  }

  private void end() throws Exception {
    if (failure != null) future.completeExceptionally(failure);
    else if (!future.complete(result) && result instanceof AutoCloseable unwanted) unwanted.close();
  }
}

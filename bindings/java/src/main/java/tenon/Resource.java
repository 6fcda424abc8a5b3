package tenon;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;

/**
 * It is freed when it is closed or collected. Calls in progress, and what was made from it, go on.
 * A later call throws IllegalStateException. Any thread may use it.
 */
public abstract class Resource implements AutoCloseable {
  private final Lease lease;
  private final Cleaner.Cleanable cleanable;

  Resource(long handle, long bytes) {
    lease = new Lease(handle, bytes);
    cleanable = Lease.CLEANER.register(this, lease);
  }

  @Override
  public final void close() {
    cleanable.clean();
  }

  final Lease acquire() {
    boolean isOpen = lease.acquire();
    Reference.reachabilityFence(this);
    if (!isOpen)
      throw new IllegalStateException("the " + getClass().getSimpleName() + " has been closed");
    return lease;
  }

  final <R> R ask(LongFunction<R> call) {
    Lease held = acquire();
    try {
      return call.apply(held.handle);
    } finally {
      held.release();
    }
  }

  final void tell(LongConsumer call) {
    ask(
        handle -> {
          call.accept(handle);
          return null;
        });
  }
}

package tenon;

import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * A native handle. It is released once its owner has let go, and the calls that use it have
 * returned.
 */
final class Lease implements Runnable {
  static final Cleaner CLEANER = Cleaner.create();

  // The collector can't see native memory. So it is called when that passes a limit, as for the
  // JDK's direct buffers.
  private static final long LEAST_LIMIT = 128L << 20;
  private static final long HANDLE_BYTES = 512;
  private static final AtomicLong TOTAL = new AtomicLong();
  private static volatile long limit = LEAST_LIMIT;

  final long handle;
  private final long bytes;
  private final AtomicInteger holders = new AtomicInteger(1);
  private volatile boolean isClosed;

  Lease(long handle, long bytes) {
    this.handle = handle;
    this.bytes = bytes + HANDLE_BYTES;
    if (TOTAL.addAndGet(this.bytes) > limit) collect();
  }

  private static synchronized void collect() {
    if (TOTAL.get() <= limit) return;
    System.gc();
    long before;
    do {
      before = TOTAL.get();
      LockSupport.parkNanos(5_000_000); // the cleaner works meanwhile
    } while (TOTAL.get() < before);
    limit = Math.max(LEAST_LIMIT, 2 * TOTAL.get());
  }

  boolean acquire() {
    return !isClosed && holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) != 0;
  }

  void release() {
    if (holders.decrementAndGet() != 0) return;
    Native.release(handle);
    TOTAL.addAndGet(-bytes);
  }

  /** The owner lets go. */
  @Override
  public void run() {
    isClosed = true;
    release();
  }
}

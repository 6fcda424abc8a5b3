package tenon;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** The handles that one call uses. */
final class Uses implements AutoCloseable {
  private final List<Lease> held = new ArrayList<>();

  /** Null gives 0. */
  long of(Resource resource) {
    if (resource == null) return 0;
    Lease lease = resource.acquire();
    held.add(lease);
    return lease.handle;
  }

  long[] ofAll(Collection<? extends Operand<?>> operands) {
    long[] handles = new long[operands.size()];
    int index = 0;
    for (Operand<?> operand : operands)
      handles[index++] = of(operand == null ? null : operand.tensor());
    return handles;
  }

  @Override
  public void close() {
    held.forEach(Lease::release);
    held.clear();
  }
}

package tenon;

import java.util.Map;
import java.util.stream.Collectors;

/**
 * Outputs that are carried into the next run's inputs, such as a decoder's cache. They stay on
 * their device. A run that fails or is cancelled leaves it as it was.
 */
public final class State extends Resource {
  State(long handle) {
    super(handle, 0);
  }

  /** For each output, its input. */
  public Map<String, String> carries() {
    return Tables.rows(ask(Native::carries), row -> Map.entry(row[0], row[1])).stream()
        .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** The tokens so far, or for a model that has neither tokens nor a cache, the runs. */
  public long length() {
    return ask(Native::stateLength);
  }

  public void reset() {
    truncate(0);
  }

  /** Keeps the first tokens of a cache. */
  public void truncate(long length) {
    tell(handle -> Native.truncateState(handle, length));
  }

  /** A copy, by the name of the input or of the output. */
  public Tensor<?> read(String name) {
    return ask(handle -> new Tensor<>(Native.readState(handle, name)));
  }
}

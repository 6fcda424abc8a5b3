package tenon;

import java.util.HashMap;
import java.util.Map;

/** What one run does with its outputs. */
public final class RunOptions {
  final Map<String, Tensor<?>> targets = new HashMap<>();
  String[] kept = {};
  String[] wanted = {};
  Profile profile;
  State state;

  /**
   * Has an output written into a tensor of the caller's, such as one that wraps a direct buffer.
   */
  public RunOptions into(String output, Tensor<?> target) {
    if (target.isReadOnly())
      throw new IllegalArgumentException(
          "output \"" + output + "\" can't go into a read-only buffer");
    targets.put(output, target);
    return this;
  }

  /** These outputs stay where they were computed, to feed later runs with no copy. */
  public RunOptions keepOnDevice(String... outputs) {
    kept = outputs.clone();
    return this;
  }

  /** Only these outputs are computed, and the others are null. */
  public RunOptions only(String... outputs) {
    wanted = outputs.clone();
    return this;
  }

  /** It supplies the inputs that it carries, and takes their outputs, which are then null. */
  public RunOptions state(State state) {
    this.state = state;
    return this;
  }

  public RunOptions profile(Profile profile) {
    this.profile = profile;
    return this;
  }
}

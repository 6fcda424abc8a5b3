package tenon;

import java.time.Duration;
import java.util.List;

/** Where the time of the runs that were given it went. */
public final class Profile extends Resource {
  /** The sums for one node on one device. */
  public record Timing(
      String name, String op, String device, long runs, Duration kernel, Duration wall) {}

  public Profile() {
    super(Native.createProfile(), 0);
  }

  /** The longest first. */
  public List<Timing> timings() {
    return Tables.rows(
        ask(Native::timings),
        row ->
            new Timing(
                row[0],
                row[1],
                row[2],
                Long.parseLong(row[3]),
                Duration.ofNanos(Long.parseLong(row[4])),
                Duration.ofNanos(Long.parseLong(row[5]))));
  }

  /** JSON in Chrome's format, which Perfetto opens. */
  public String trace() {
    return ask(Native::trace);
  }
}

package tenon;

/** Where a session, or an eager scope, computes. */
public final class SessionOptions {
  String backend = "";
  boolean isStrict;
  int mostRuns;

  /** "NAME" or "NAME:ID", to put first. If it isn't ready, the next serves. */
  public SessionOptions backend(String backend) {
    this.backend = backend;
    return this;
  }

  /** Fail rather than compute any node on a backend but the first. */
  public SessionOptions strict(boolean isStrict) {
    this.isStrict = isStrict;
    return this;
  }

  /** Further runs wait. By default, one for each processor. */
  public SessionOptions maxConcurrentRuns(int count) {
    if (count < 1)
      throw new IllegalArgumentException("maxConcurrentRuns must be 1 or more, got " + count);
    mostRuns = count;
    return this;
  }
}

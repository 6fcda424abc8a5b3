package tenon;

/** A failure that Tenon reports. Every object stays usable after it. */
public final class TenonException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The kind of failure. */
  public enum Code {
    FAILED,
    INVALID,
    UNSUPPORTED,
    OUT_OF_MEMORY,
    DEVICE_LOST,
    CANCELLED,
    NOT_FOUND,
    IO_ERROR,
    DATA_LOST,
    OVER_BUDGET
  }

  private final Code code;

  TenonException(int status, String message) {
    super(message);
    code = Code.values()[status <= Code.values().length ? status - 1 : 0];
  }

  public Code code() {
    return code;
  }
}

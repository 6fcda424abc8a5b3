package tenon;

/**
 * Element types for the compiler, as in {@code Tensor<Types.F32>}. {@link ElementType} has them as
 * values.
 */
public final class Types {
  private Types() {}

  /** Any type. */
  public interface Element {}

  /** A real or a whole number. */
  public interface Numeric extends Element {}

  /** A real number. */
  public interface Floating extends Numeric {}

  /** A whole number. */
  public interface Integral extends Numeric {}

  public interface F32 extends Floating {}

  public interface U8 extends Integral {}

  public interface I8 extends Integral {}

  public interface U16 extends Integral {}

  public interface I16 extends Integral {}

  public interface I32 extends Integral {}

  public interface I64 extends Integral {}

  public interface STRING extends Element {}

  public interface BOOL extends Element {}

  public interface F16 extends Floating {}

  public interface F64 extends Floating {}

  public interface U32 extends Integral {}

  public interface U64 extends Integral {}

  public interface C64 extends Element {}

  public interface C128 extends Element {}

  public interface BF16 extends Floating {}

  public interface F8E4M3FN extends Floating {}

  public interface F8E4M3FNUZ extends Floating {}

  public interface F8E5M2 extends Floating {}

  public interface F8E5M2FNUZ extends Floating {}

  public interface U4 extends Integral {}

  public interface I4 extends Integral {}

  public interface F4E2M1 extends Floating {}

  public interface F8E8M0 extends Floating {}

  public interface U2 extends Integral {}

  public interface I2 extends Integral {}
}

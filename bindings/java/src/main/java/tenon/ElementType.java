package tenon;

import java.util.ArrayList;
import java.util.List;

/**
 * An element type as a value. An element of under 8 bits takes a byte.
 *
 * @param <T> the same type for the compiler
 */
public final class ElementType<T extends Types.Element> {
  private static final List<ElementType<?>> ALL = new ArrayList<>();

  // In the order of their numbers.
  public static final ElementType<Types.F32> F32 = new ElementType<>("f32");
  public static final ElementType<Types.U8> U8 = new ElementType<>("u8");
  public static final ElementType<Types.I8> I8 = new ElementType<>("i8");
  public static final ElementType<Types.U16> U16 = new ElementType<>("u16");
  public static final ElementType<Types.I16> I16 = new ElementType<>("i16");
  public static final ElementType<Types.I32> I32 = new ElementType<>("i32");
  public static final ElementType<Types.I64> I64 = new ElementType<>("i64");
  public static final ElementType<Types.STRING> STRING = new ElementType<>("string");
  public static final ElementType<Types.BOOL> BOOL = new ElementType<>("bool");
  public static final ElementType<Types.F16> F16 = new ElementType<>("f16");
  public static final ElementType<Types.F64> F64 = new ElementType<>("f64");
  public static final ElementType<Types.U32> U32 = new ElementType<>("u32");
  public static final ElementType<Types.U64> U64 = new ElementType<>("u64");
  public static final ElementType<Types.C64> C64 = new ElementType<>("c64");
  public static final ElementType<Types.C128> C128 = new ElementType<>("c128");
  public static final ElementType<Types.BF16> BF16 = new ElementType<>("bf16");
  public static final ElementType<Types.F8E4M3FN> F8E4M3FN = new ElementType<>("f8e4m3fn");
  public static final ElementType<Types.F8E4M3FNUZ> F8E4M3FNUZ = new ElementType<>("f8e4m3fnuz");
  public static final ElementType<Types.F8E5M2> F8E5M2 = new ElementType<>("f8e5m2");
  public static final ElementType<Types.F8E5M2FNUZ> F8E5M2FNUZ = new ElementType<>("f8e5m2fnuz");
  public static final ElementType<Types.U4> U4 = new ElementType<>("u4");
  public static final ElementType<Types.I4> I4 = new ElementType<>("i4");
  public static final ElementType<Types.F4E2M1> F4E2M1 = new ElementType<>("f4e2m1");
  public static final ElementType<Types.F8E8M0> F8E8M0 = new ElementType<>("f8e8m0");
  public static final ElementType<Types.U2> U2 = new ElementType<>("u2");
  public static final ElementType<Types.I2> I2 = new ElementType<>("i2");

  private final String name;
  private final int number;

  private ElementType(String name) {
    this.name = name;
    ALL.add(this);
    number = ALL.size();
  }

  /** The bits above the lowest eight mark a sequence or an optional. */
  static ElementType<?> of(int number) {
    int plain = number & 0xff;
    return plain == 0 ? U8 : ALL.get(plain - 1);
  }

  /** Its number in ONNX. */
  public int number() {
    return number;
  }

  @Override
  public String toString() {
    return name;
  }
}

package tenon;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.function.IntFunction;

/**
 * Dense, row-major elements: in host memory, on a device, or in a graph, where it has none.
 *
 * @param <T> its element type
 */
public final class Tensor<T extends Types.Element> extends Resource implements Operand<T> {
  private final ByteBuffer borrowed;

  Tensor(long handle) {
    super(handle, Native.bytes(handle));
    borrowed = null;
  }

  private Tensor(long handle, ByteBuffer borrowed) {
    super(handle, 0);
    this.borrowed = borrowed;
  }

  public static <T extends Types.Element> Tensor<T> zeros(ElementType<T> type, long... shape) {
    return new Tensor<>(Native.createTensor(type.number(), shape));
  }

  /** Shares a direct buffer from its position on, and keeps it alive. */
  public static <T extends Types.Element> Tensor<T> wrap(
      ElementType<T> type, ByteBuffer buffer, long... shape) {
    if (!buffer.isDirect()) throw new IllegalArgumentException("the buffer isn't direct");
    if (type == ElementType.STRING)
      throw new IllegalArgumentException("a buffer can't hold strings");
    if (buffer.order() != ByteOrder.nativeOrder() && Native.elementBytes(type.number()) > 1)
      throw new IllegalArgumentException("the buffer's order must be ByteOrder.nativeOrder()");
    ByteBuffer rest = buffer.slice();
    return new Tensor<>(Native.wrapBuffer(type.number(), shape, rest), rest);
  }

  /** A copy. With no shape, it has one dimension. */
  public static Tensor<Types.F32> of(float[] elements, long... shape) {
    return copyOf(ElementType.F32, elements, shape);
  }

  public static Tensor<Types.F32> scalar(float value) {
    return zeros(ElementType.F32).filled(new float[] {value});
  }

  /** A copy. With no shape, it has one dimension. */
  public static Tensor<Types.F64> of(double[] elements, long... shape) {
    return copyOf(ElementType.F64, elements, shape);
  }

  public static Tensor<Types.F64> scalar(double value) {
    return zeros(ElementType.F64).filled(new double[] {value});
  }

  /** A copy. With no shape, it has one dimension. */
  public static Tensor<Types.I32> of(int[] elements, long... shape) {
    return copyOf(ElementType.I32, elements, shape);
  }

  public static Tensor<Types.I32> scalar(int value) {
    return zeros(ElementType.I32).filled(new int[] {value});
  }

  /** A copy. With no shape, it has one dimension. */
  public static Tensor<Types.I64> of(long[] elements, long... shape) {
    return copyOf(ElementType.I64, elements, shape);
  }

  public static Tensor<Types.I64> scalar(long value) {
    return zeros(ElementType.I64).filled(new long[] {value});
  }

  /** A copy. With no shape, it has one dimension. */
  public static Tensor<Types.BOOL> of(boolean[] elements, long... shape) {
    return copyOf(ElementType.BOOL, elements, shape);
  }

  public static Tensor<Types.BOOL> scalar(boolean value) {
    return zeros(ElementType.BOOL).filled(new boolean[] {value});
  }

  /** A copy. With no shape, it has one dimension. */
  public static Tensor<Types.U8> of(byte[] elements, long... shape) {
    return copyOf(ElementType.U8, elements, shape);
  }

  /** A copy. With no shape, it has one dimension. */
  public static Tensor<Types.STRING> of(String[] elements, long... shape) {
    return new Tensor<>(
        Native.createStrings(shape.length == 0 ? new long[] {elements.length} : shape, elements));
  }

  /** Reads a NumPy .npy file or an ONNX TensorProto. */
  public static Tensor<?> load(Path file) {
    return new Tensor<>(Native.loadTensor(file.toString()));
  }

  private static <T extends Types.Element> Tensor<T> copyOf(
      ElementType<T> type, Object array, long[] shape) {
    return zeros(type, shape.length == 0 ? new long[] {Array.getLength(array)} : shape)
        .filled(array);
  }

  private Tensor<T> filled(Object array) {
    long size = size();
    if (size != Array.getLength(array)) {
      close();
      throw new IllegalArgumentException(
          "the shape needs " + size + " elements, and the array has " + Array.getLength(array));
    }
    tell(handle -> Native.copyArray(handle, array, true));
    return this;
  }

  @Override
  public Tensor<T> tensor() {
    return this;
  }

  @SuppressWarnings("unchecked")
  public ElementType<T> type() {
    return (ElementType<T>) ElementType.of(ask(Native::type));
  }

  /** Checks the type, and tells the compiler. */
  @SuppressWarnings("unchecked")
  public <U extends Types.Element> Tensor<U> as(ElementType<U> type) {
    if (!type.equals(type()))
      throw new IllegalArgumentException("expected a tensor of " + type + ", got " + type());
    return (Tensor<U>) this;
  }

  /** In a graph, a dimension that isn't known is -1, and a rank that isn't known gives null. */
  public long[] shape() {
    return ask(Native::shape);
  }

  /** The number of elements, or -1 if it isn't known. */
  public long size() {
    long[] shape = shape();
    long size = shape == null ? -1 : 1;
    for (int i = 0; size >= 0 && i < shape.length; i++) size = shape[i] < 0 ? -1 : size * shape[i];
    return size;
  }

  /**
   * "NAME:ID" of the device that it is on, or "". Reading its elements moves it into host memory.
   */
  public String device() {
    return ask(Native::device);
  }

  /**
   * The elements themselves, in native order. The buffer keeps them until it is collected, even
   * after {@link #close}.
   */
  public ByteBuffer buffer() {
    return ask(handle -> {
          if (borrowed != null) return borrowed.slice(0, (int) Native.bytes(handle));
          ByteBuffer buffer = Native.buffer(handle);
          Lease.CLEANER.register(buffer, new Lease(Native.share(handle), buffer.capacity()));
          return buffer;
        })
        .order(ByteOrder.nativeOrder());
  }

  /** A copy. */
  public float[] toFloats() {
    return copied(ElementType.F32, float[]::new);
  }

  /** A copy. */
  public double[] toDoubles() {
    return copied(ElementType.F64, double[]::new);
  }

  /** A copy. */
  public int[] toInts() {
    return copied(ElementType.I32, int[]::new);
  }

  /** A copy. */
  public long[] toLongs() {
    return copied(ElementType.I64, long[]::new);
  }

  /** A copy. */
  public boolean[] toBooleans() {
    return copied(ElementType.BOOL, boolean[]::new);
  }

  /** A copy. */
  public byte[] toBytes() {
    return copied(ElementType.U8, byte[]::new);
  }

  /** A copy. */
  public String[] toStrings() {
    return ask(Native::strings);
  }

  private <A> A copied(ElementType<?> type, IntFunction<A> make) {
    A array = make.apply(Math.toIntExact(Math.max(as(type).size(), 0)));
    tell(handle -> Native.copyArray(handle, array, false));
    return array;
  }

  /** The file's name ends in .npy or .pb. */
  public void save(Path file) {
    tell(handle -> Native.saveTensor(handle, file.toString()));
  }

  boolean isReadOnly() {
    return borrowed != null && borrowed.isReadOnly();
  }
}

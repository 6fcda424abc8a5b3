package tenon;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tenon.Support.HOST;
import static tenon.Support.OPS;
import static tenon.Support.assertFloats;
import static tenon.Support.assertSays;
import static tenon.Support.floats;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TensorTest {
  private static ByteBuffer direct(int bytes) {
    return ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
  }

  @Test
  void eachTypeHasTenonsName() throws Exception {
    for (var field : ElementType.class.getFields()) {
      ElementType<?> type = (ElementType<?>) field.get(null);
      Tensor<?> tensor = Tensor.zeros(type, 2, 3);
      assertSame(type, tensor.type());
      assertEquals(6, tensor.size());
      if (type != ElementType.STRING)
        assertSays(
            TenonException.class,
            "holds " + field.getName().toLowerCase(Locale.ROOT) + ",",
            tensor::toStrings);
    }
  }

  @Test
  void arraysMakeTheTrip() {
    assertArrayEquals(new double[] {-1.5}, OPS.math.neg(Tensor.scalar(1.5)).tensor().toDoubles());
    assertArrayEquals(
        new int[] {-1, 2}, OPS.math.neg(Tensor.of(new int[] {1, -2})).tensor().toInts());
    assertArrayEquals(
        new byte[] {-2}, OPS.math.bitwiseNot(Tensor.of(new byte[] {1})).tensor().toBytes());
    assertArrayEquals(
        new boolean[] {false}, OPS.math.logicalNot(Tensor.scalar(true)).tensor().toBooleans());
    assertEquals(0, OPS.math.neg(floats()).tensor().buffer().capacity());
  }

  @Test
  void stringsKeepTheirNulsAndTheirOtherLetters() {
    var joined =
        OPS.text.stringConcat(
            Tensor.of(new String[] {"a\0b", "", "ü😀"}), Tensor.of(new String[] {"!"}));
    assertArrayEquals(new String[] {"a\0b!", "!", "ü😀!"}, joined.tensor().toStrings());
  }

  @Test
  void aDirectBufferIsSharedFromItsPosition() {
    ByteBuffer buffer = direct(12).position(4);
    var tensor = Tensor.wrap(ElementType.F32, buffer, 2);
    buffer.putFloat(4, 1);
    tensor.buffer().putFloat(4, 2);
    assertEquals(2, buffer.getFloat(8));
    assertFloats(OPS.math.neg(tensor), -1, -2);
  }

  @Test
  void aViewOutlivesItsTensor() throws Exception {
    var tensor = Tensor.zeros(ElementType.F32, 1 << 24);
    FloatBuffer view = tensor.buffer().asFloatBuffer().put(7, 3);
    assertEquals(3, tensor.toFloats()[7]);
    tensor.close();
    System.gc();
    Thread.sleep(50);
    assertEquals(3, view.get(7));
  }

  @Test
  void aSavedTensorLoads(@TempDir Path folder) {
    floats(1, 2).save(folder.resolve("x.npy"));
    assertFloats(Tensor.load(folder.resolve("x.npy")).as(ElementType.F32), 1, 2);
  }

  @Test
  void aMistakeIsNamed() {
    var wrong = IllegalArgumentException.class;
    assertSays(wrong, "isn't direct", () -> Tensor.wrap(ElementType.U8, ByteBuffer.allocate(1), 1));
    assertSays(
        wrong, "nativeOrder", () -> Tensor.wrap(ElementType.F32, ByteBuffer.allocateDirect(4), 1));
    assertSays(wrong, "needs 6 elements, and the array has 2", () -> Tensor.of(new float[2], 2, 3));
    assertSays(wrong, "expected a tensor of i32, got f32", () -> floats(1).toInts());
    assertSays(
        TenonException.class, "needs 8 bytes", () -> Tensor.wrap(ElementType.F32, direct(4), 2));
    assertSays(
        TenonException.class,
        "aligned",
        () -> Tensor.wrap(ElementType.F32, direct(8).position(1), 1));
    assertSays(TenonException.class, "-1", () -> Tensor.zeros(ElementType.F32, -1));
    assertSays(
        TenonException.class, "no buffer", () -> Tensor.zeros(ElementType.STRING, 1).buffer());
    assertThrows(NullPointerException.class, () -> Tensor.of(new String[] {null}));
    var closed = floats(1);
    closed.close();
    closed.close();
    assertSays(IllegalStateException.class, "the Tensor has been closed", closed::shape);
    assertThrows(IllegalStateException.class, () -> OPS.math.neg(closed));
  }

  @Test
  void tensorsThatAreDroppedLeaveMemoryFlat() {
    var x = Tensor.zeros(ElementType.F32, 4096);
    HOST.resetPeaks();
    for (int i = 0; i < 100_000; i++) OPS.math.neg(x);
    assertTrue(HOST.memoryUse("").peakBytes() < 400e6); // they come to 1.6 GB
  }
}

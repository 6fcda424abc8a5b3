package tenon;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.function.Executable;
import tenon.ops.Ops;

final class Support {
  static final Path BUILD = Path.of(System.getProperty("tenon.build"));
  static final Path DIGITS = Path.of("../../examples/digits");
  static final Host HOST = Host.create(noGpus());
  static final Ops OPS = new Ops(Scope.eager(HOST));

  private Support() {}

  static Config noGpus() {
    return new Config().set("backends.vulkan.enabled=no").set("backends.opencl.enabled=no");
  }

  static Tensor<Types.F32> floats(float... values) {
    return Tensor.of(values);
  }

  static void assertFloats(Operand<Types.F32> found, float... wanted) {
    assertArrayEquals(wanted, found.tensor().toFloats(), 0);
  }

  static void assertSays(Class<? extends Throwable> kind, String part, Executable mistake) {
    String message = assertThrows(kind, mistake).getMessage();
    assertTrue(message.contains(part), message);
  }

  /** Of one input x, and the output y. */
  static Session sessionOf(BiFunction<Ops, Operand<Types.F32>, Operand<Types.F32>> compute) {
    Scope graph = Scope.graph();
    return Session.create(
        HOST,
        graph.build(
            Map.of(
                "y",
                compute.apply(new Ops(graph), graph.input("x", ElementType.F32, (long[]) null)))),
        new SessionOptions().maxConcurrentRuns(1));
  }
}

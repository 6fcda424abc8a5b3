package tenon;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tenon.Support.HOST;
import static tenon.Support.OPS;
import static tenon.Support.assertFloats;
import static tenon.Support.assertSays;
import static tenon.Support.floats;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tenon.ops.Ops;

@Timeout(60)
class SessionTest {
  private final Session negation = Support.sessionOf((ops, x) -> ops.math.neg(x));

  @Test
  void aModelFromAPathOrFromBytesReadsDigits() throws Exception {
    Path file = Support.DIGITS.resolve("digits.onnx");
    long[] labels =
        OPS.array
            .cast(Tensor.load(Support.DIGITS.resolve("labels.npy")), ElementType.I64)
            .tensor()
            .toLongs();
    for (Model model : List.of(Model.loadAsync(file).get(), Model.load(Files.readAllBytes(file)))) {
      assertEquals(List.of(-1L, 1L, 8L, 8L), model.inputs().get(0).shape());
      assertTrue(model.opset() > 5);
      try (Session session =
              Session.createAsync(HOST, model, new SessionOptions().backend("cpu").strict(true))
                  .get();
          Outputs outputs =
              session.run(Map.of("images", Tensor.load(Support.DIGITS.resolve("images.npy"))))) {
        float[] chances = outputs.get(0).toFloats();
        assertTrue(
            IntStream.range(0, 100).filter(i -> chances[10 * i + (int) labels[i]] > 0.5).count()
                >= 95);
        session.useBackend("cpu");
        session.settle();
        session.trim();
        assertTrue(session.explain().contains("Conv"));
      }
    }
  }

  @Test
  void aRunMayAskForSomeOfTheOutputs() {
    Scope graph = Scope.graph();
    Ops ops = new Ops(graph);
    Operand<Types.F32> x = graph.input("x", ElementType.F32, (long[]) null);
    try (Model model = graph.build(Map.of("minus", ops.math.neg(x), "size", ops.math.abs(x)));
        Session session = Session.create(HOST, model);
        Outputs outputs =
            session.run(Map.of("x", Support.floats(-2, 3)), new RunOptions().only("size"))) {
      assertEquals(null, outputs.get("minus"));
      assertEquals(2, outputs.get("size").toFloats()[0]);
      assertEquals(List.of(), model.optionalInputs());
    }
  }

  @Test
  void aHostRanksExplainsAndReadsItsConfig() throws Exception {
    try (Host host = Host.createAsync(Support.noGpus()).get()) {
      Host.Device winner = host.devices().get(0);
      assertEquals(
          List.of("cpu", Host.Device.Status.READY, 10L, "cpu"),
          List.of(
              winner.backend(),
              winner.status(),
              winner.priority(),
              winner.facts().get("device_type")));
      assertTrue(host.explain().contains("cpu"));
      assertEquals(
          TenonException.Code.NOT_FOUND,
          assertThrows(TenonException.class, () -> host.useBackend("vulkan")).code());
      host.rescan(Support.noGpus().addText("threads: 1"));
      assertEquals("1", host.flag("threads"));
      var copy = host.upload(floats(1, 2), "");
      assertEquals(8, host.memoryUse("").tensorBytes());
      assertFloats(copy, 1, 2);
    }
  }

  @Test
  void aBrokenPluginIsAnEventAndALineOfTheLog() throws Exception {
    var lines = new LinkedBlockingQueue<String>();
    var events = new LinkedBlockingQueue<Host.Event>();
    try (Host host =
        Host.create(
            Support.noGpus()
                .addPluginDir(Support.BUILD.resolve("tests/broken"))
                .log((level, text) -> lines.add(text)))) {
      host.addListener(events::add);
      host.devices();
      Host.Event event = events.take();
      assertEquals(Host.Event.Kind.DEVICE_FAILED, event.kind());
      while (!lines.take().equals(event.message())) continue;
    }
  }

  @Test
  void anOutputGoesIntoTheCallersBuffer() {
    ByteBuffer buffer = ByteBuffer.allocateDirect(4).order(ByteOrder.nativeOrder());
    var target = Tensor.wrap(ElementType.F32, buffer, 1);
    negation.run(Map.of("x", floats(5)), new RunOptions().into("y", target)).close();
    assertEquals(-5, buffer.getFloat(0));
    assertFloats(target, -5);
    var readOnly =
        Tensor.wrap(ElementType.F32, buffer.asReadOnlyBuffer().order(ByteOrder.nativeOrder()), 1);
    assertSays(
        IllegalArgumentException.class, "read-only", () -> new RunOptions().into("y", readOnly));
  }

  @Test
  void cancellingAFutureStopsItsRun() throws Exception {
    Session slow =
        Support.sessionOf(
            (ops, x) -> {
              Operand<Types.F32> y = x;
              for (int i = 0; i < 2000; i++) y = ops.linalg.matMul(y, x);
              return y;
            });
    var running = new CountDownLatch(1);
    var future =
        Task.start(
            () -> slow.run(Map.of("x", Tensor.zeros(ElementType.F32, 2048, 2048))),
            progress -> running.countDown());
    running.await();
    assertTrue(future.cancel(true));
    var next =
        slow.runAsync(
            Map.of("x", Tensor.of(new float[] {1}, 1, 1))); // it would wait if that went on
    assertFloats(next.get().get(0).as(ElementType.F32), 1);
  }

  @Test
  void closingLetsCallsInProgressEnd() throws Exception {
    var x = floats(1);
    var futures = IntStream.range(0, 50).mapToObj(i -> negation.runAsync(Map.of("x", x))).toList();
    x.close();
    negation.close();
    for (var future : futures) assertFloats(future.get().get("y").as(ElementType.F32), -1);
    assertSays(
        IllegalStateException.class, "the Session has been closed", () -> negation.run(Map.of()));
  }

  @Test
  void aMistakeIsNamed() {
    assertSays(
        TenonException.class,
        "did you mean \"threads\"",
        () -> Host.create(new Config().set("thread=1")));
    assertSays(TenonException.class, "missing.onnx", () -> Model.load(Path.of("missing.onnx")));
    assertSays(TenonException.class, "NUL", () -> HOST.flag("threads\0"));
    assertSays(ExecutionException.class, "\"x\"", () -> negation.runAsync(Map.of()).get());
    assertSays(
        IllegalArgumentException.class,
        "no output \"z\"",
        () -> negation.run(Map.of("x", floats(1))).get("z"));
    assertThrows(NullPointerException.class, () -> Session.create(HOST, null));
    assertThrows(NullPointerException.class, () -> HOST.useBackend(null));
  }
}

package tenon;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tenon.Support.HOST;
import static tenon.Support.OPS;
import static tenon.Support.assertFloats;
import static tenon.Support.assertSays;
import static tenon.Support.floats;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tenon.ops.Ops;
import tenon.ops.linalg.Gemm;
import tenon.ops.linalg.MatMul;
import tenon.ops.nn.Conv;
import tenon.ops.nn.MaxPool;
import tenon.ops.text.StringNormalizer;

class OpsTest {
  private final Tensor<Types.F32> matrix = Tensor.of(new float[] {1, 4, 3, 2}, 2, 2);
  private final Tensor<Types.F32> image = Tensor.of(new float[] {1, 4, 3, 2}, 1, 1, 2, 2);

  @Test
  void anOpIsAnOperandAtEachOfItsEndpoints() {
    assertFloats(OPS.nn.relu(OPS.math.sub(matrix, floats(2))), 0, 2, 1, 0);
    assertFloats(OPS.math.matMul(matrix, matrix), 13, 12, 9, 16);
    assertFloats(MatMul.create(OPS.scope, matrix, matrix).y(), 13, 12, 9, 16);
  }

  @Test
  void optionalInputsAndAttributesOfEachKind() {
    assertFloats(OPS.math.clip(matrix, null, Tensor.scalar(2f)), 1, 2, 2, 2);
    assertFloats(
        OPS.linalg.gemm(matrix, matrix, Gemm.options().alpha(0.5f).transB(true)),
        8.5f,
        5.5f,
        5.5f,
        6.5f);
    assertFloats(
        OPS.nn.conv(image, image, floats(1), Conv.options().autoPad("VALID").strides(1, 1)), 31);
    var kept =
        OPS.text.stringNormalizer(
            Tensor.of(new String[] {"a", "b"}), StringNormalizer.options().stopwords("a"));
    assertArrayEquals(new String[] {"b"}, kept.tensor().toStrings());
  }

  @Test
  void anAttributeDecidesTheType() {
    assertFloats(OPS.array.cast(Tensor.scalar(3L), ElementType.F32), 3);
    assertFloats(OPS.array.constantOfShape(Tensor.of(new long[] {2}), floats(7)), 7, 7);
    assertFloats(OPS.array.eyeLike(matrix), 1, 0, 0, 1);
    Operand<Types.I32> chosen = OPS.array.eyeLike(matrix, ElementType.I32);
    assertArrayEquals(new int[] {1, 0, 0, 1}, chosen.tensor().toInts());
    assertFloats(OPS.signal.hannWindow(Tensor.scalar(2L)), 0, 1);
  }

  @Test
  void listsGoInAndComeOut() {
    var parts =
        OPS.array.split(OPS.array.concat(List.of(floats(1), OPS.math.neg(floats(2, 3, 4))), 0), 2);
    assertFloats(parts.outputs().get(1), -3, -4);
    assertFloats(OPS.math.sum(parts), -2, -6);
  }

  @Test
  void eachOutputHasAGetter() {
    try (var top = OPS.array.topK(matrix, Tensor.of(new long[] {1}))) {
      assertFloats(top.values(), 4, 3);
      assertArrayEquals(new long[] {1, 0}, top.indices().toLongs());
    }
    long[] window = {2, 2};
    assertSays(
        IllegalStateException.class, "allOutputs()", () -> OPS.nn.maxPool(image, window).indices());
    assertArrayEquals(
        new long[] {1},
        OPS.nn.maxPool(image, window, MaxPool.options().allOutputs()).indices().toLongs());
  }

  @Test
  void aGraphHasUniqueNamesAndControlDependencies() {
    Scope graph = Scope.graph();
    var x = graph.input("x", ElementType.F32, -1);
    var unread = new Ops(graph.within("layer")).math.exp(x);
    var y = new Ops(graph.within("layer").after(unread)).math.neg(x);
    assertEquals(-1, y.tensor().size());
    assertThrows(TenonException.class, y.tensor()::toFloats);
    Session session = Session.create(HOST, graph.build(Map.of("y", y)));
    assertFloats(session.run(Map.of("x", floats(1))).get("y").as(ElementType.F32), -1);
    var names =
        session.nodes().stream()
            .filter(node -> node.backend().equals("cpu"))
            .map(Session.Node::name);
    assertEquals(List.of("layer/Exp", "layer_1/Neg"), names.toList());
  }

  @Test
  void aBranchIsGivenByName() {
    var call =
        OPS.scope
            .call("If")
            .input(Tensor.scalar(false))
            .attribute("then_branch", Scope.graph().build(Map.of("y", floats(1))))
            .attribute("else_branch", Scope.graph().build(Map.of("y", floats(2))));
    assertFloats(call.run().get(0).as(ElementType.F32), 2);
  }

  @Test
  void aViewTimesItsOps() {
    Profile profile = new Profile();
    new Ops(OPS.scope.profiled(profile)).math.neg(matrix);
    assertEquals(List.of("Neg"), profile.timings().stream().map(Profile.Timing::op).toList());
    assertTrue(profile.trace().contains("traceEvents"));
  }
}

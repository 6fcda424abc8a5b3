package tenon;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static tenon.Support.HOST;
import static tenon.Support.OPS;
import static tenon.Support.assertSays;
import static tenon.Support.floats;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tenon.ops.Ops;

class StateTest {
  /** It keeps each x, and gives the sum of all so far. */
  private static Session summing() {
    Scope graph = Scope.graph();
    Ops ops = new Ops(graph);
    Operand<Types.F32> all =
        ops.array.concat(
            List.of(
                graph.input("past", ElementType.F32, 1, -1),
                graph.input("x", ElementType.F32, 1, -1)),
            1);
    return Session.create(
        HOST, graph.build(Map.of("present", all, "sum", ops.math.reduceSum(all))));
  }

  private static float add(Session session, State state, float... values) {
    Operand<Types.F32> x = OPS.array.reshape(floats(values), Tensor.of(new long[] {1, -1}));
    try (Outputs outputs = session.run(Map.of("x", x), new RunOptions().state(state))) {
      assertNull(outputs.get("present"));
      return outputs.get("sum").toFloats()[0];
    }
  }

  @Test
  void aStateCarriesACacheAndCanBeReadCutBackAndReset() {
    try (Session session = summing();
        State state = session.state()) {
      assertEquals(Map.of("present", "past"), state.carries());
      assertEquals(3, add(session, state, 1, 2));
      assertEquals(7, add(session, state, 4));
      assertEquals(3, state.length());
      state.truncate(1);
      assertEquals(9, add(session, state, 8));
      assertArrayEquals(new float[] {1, 8}, state.read("past").toFloats(), 0);
      state.reset();
      assertEquals(16, add(session, state, 16));
      assertSays(TenonException.class, "can't be cut back to 2", () -> state.truncate(2));
      assertSays(TenonException.class, "no input", () -> session.state(Map.of("sum", "y"), 0));
    }
  }
}

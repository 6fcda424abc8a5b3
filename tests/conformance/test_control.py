"""Branches, loops, sequences, optionals and functions."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from onnx import AttributeProto, helper

from tests.conformance.harness import Case, Comparison, lowered, open_session
from tests.models import Graph, assert_same, reference
from tools.tenon_ctypes import TenonError


def branch(name, build):
    graph = Graph(prefix=name)
    return graph.body(build(graph))


def loop_body(name, carried, build):
    """`build(graph, count, *carried)` gives the condition and the other outputs."""
    graph = Graph(shapes="unknown", prefix=name)
    count, _ = graph.input(np.int64(0), dims=[]), graph.input(np.True_, dims=[])
    return graph.body(*build(graph, count, *map(graph.input, carried)))


def guarded_squeeze(case):
    """As PyTorch exports a squeeze of an axis whose size is free."""
    x = case.input(np.ones([1, 3], "f"), "x", [None, 3])
    is_one = case.op("Equal", case.op("Shape", x, end=1), case.ints([1]))
    squeezed = branch("then", lambda g: g.op("Squeeze", x, g.ints([0])))
    y = case.op("If", is_one, then_branch=squeezed, else_branch=branch("else", lambda g: g.op("Identity", x)))
    return case.model(case.op("Einsum", y, y, equation="...i,...i->...")).SerializeToString()


class Control(Comparison):
    @lowered
    def test_branches_read_outer_values_at_any_depth(self, case):
        x, weights = case.input(case.array([3, 4])), case.constant(case.array([4, 4]))
        first, second = case.either(case.pick(True, False)), case.input(np.bool_(case.pick(True, False)))
        doubled = case.op("Add", x, x)
        inner = {
            "then_branch": branch("a", lambda g: g.op("MatMul", doubled, weights)),
            "else_branch": branch("b", lambda g: g.op("Concat", x, x, axis=0)),
        }
        outer = {
            "then_branch": branch("c", lambda g: g.op("If", second, **inner)),
            "else_branch": branch("d", lambda g: g.op("MatMul", x, weights)),
        }
        return case.op("Relu", case.op("If", first, **outer))

    @lowered
    def test_a_loop_carries_growing_values_and_stacks_the_rest(self, case):
        x, limit = case.array([1, 3]), case.input(np.int64(case.number(1, 4)))
        step = case.input(case.array([1, 3]))

        def body(g, count, rows, total):
            total = g.op("Add", total, step)
            return g.op("Less", count, limit), g.op("Concat", rows, total, axis=0), total, g.op("Neg", total)

        most = case.pick("", case.either(case.number(1, 5)))
        return case.op(
            "Loop",
            most,
            case.constant(True),
            case.input(x),
            case.input(x),
            body=loop_body("b", [x, x], body),
            outputs=3,
        )

    def test_a_loop_of_no_steps_gives_its_inputs_back(self):
        case = Case(0)
        x = case.array([2, 3])
        body = loop_body("b", [x], lambda g, _, value: (g.constant(True), g.op("Neg", value), g.op("Abs", value)))
        outputs = case.op("Loop", case.input(np.int64(0)), "", case.input(x, dims=x.shape), body=body, outputs=2)
        self.compare(case, outputs, [x, np.zeros([0, 2, 3], "f")])

    @lowered
    def test_scan_along_any_axis_in_either_direction(self, case):
        g = Graph(shapes="unknown", prefix="b")
        total = g.op("Add", g.input(np.float32(0)), g.input(np.float32(0)))
        settings = {f"scan_{side}_axes": [case.axis(3)] for side in ("input", "output")}
        settings |= {f"scan_{side}_directions": [case.number(0, 1)] for side in ("input", "output")}
        inputs = [case.input(case.array(shape)) for shape in ([3, 3], [3, 3, 3])]
        return case.op(
            "Scan",
            *inputs,
            body=g.body(total, g.op("Tanh", total), dims=[3, 3]),
            num_scan_inputs=1,
            outputs=2,
            **settings,
        )

    @lowered
    def test_sequences(self, case):
        x = case.input(case.array([4, 6]))
        parts = case.op("SplitToSequence", x, *case.pick([], [case.either(4)], [case.either([1, 0, 5])]), axis=1)
        longer = case.op("SequenceInsert", parts, x, *case.pick([], [case.either(case.number(-2, 2))]))
        shorter = case.op("SequenceErase", longer, *case.pick([], [case.either(case.number(-2, 2))]))
        g = Graph(shapes="unknown", prefix="b")
        mapped = case.op("SequenceMap", shorter, body=g.body(g.op("Neg", g.input(np.float32(0))), dims=[4, None]))
        stacked = case.op("ConcatFromSequence", case.op("SequenceConstruct", x, x), axis=case.axis(3), new_axis=1)
        picked = case.op("SequenceAt", case.op("OptionalGetElement", case.op("Optional", longer)), case.either(-1))
        return [case.op("ConcatFromSequence", mapped, axis=-1), stacked, picked, case.op("SequenceLength", longer)]

    def test_one_session_takes_each_branch_from_several_threads(self):
        model = guarded_squeeze(Case(0))
        ours, theirs = open_session(model), reference(model)

        def check(rows):
            feeds = {"x": np.arange(3 * rows, dtype="f").reshape(rows, 3)}
            assert_same(ours.run(feeds), theirs.run(None, feeds))

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(check, [1, 2, 1, 5] * 10))

    def test_a_branch_that_suits_other_shapes_only_fails_if_it_is_taken(self):
        case = Case(0)
        x = case.input(case.array([2, 3]), dims=[2, 3])
        branches = {
            "then_branch": branch("a", lambda g: g.op("Squeeze", x, g.ints([0]))),
            "else_branch": branch("b", lambda g: g.op("Abs", x)),
        }
        y = case.op("If", case.input(np.False_, "taken"), **branches)
        self.compare(case, y, [np.abs(case.feeds[x])])
        case.feeds["taken"] = np.True_
        self.assert_refused(case, y, r"\(If\).*\(Squeeze\).*size 1 on axis 0")

    def test_a_position_outside_a_sequence_and_an_empty_optional_are_errors(self):
        case = Case(0)
        pair = case.op("SequenceConstruct", *[case.input(case.array([2]))] * 2)
        self.assert_refused(case, case.op("SequenceAt", pair, case.input(np.int64(2))), r"\(SequenceAt\).*out of range")
        nothing = case.op("Optional", type=helper.make_tensor_type_proto(1, None))
        self.assert_refused(case, case.op("OptionalGetElement", nothing), r"\(OptionalGetElement\).*empty")
        self.assert_refused(case, case.op("Relu", pair), r"\(Relu\).*a sequence of f32")

    def test_functions_nest_and_take_attributes_with_defaults(self):
        def function(name, node, **defaults):
            opsets = [helper.make_opsetid("", 21), helper.make_opsetid("local", 1)]
            protos = [helper.make_attribute(*each) for each in defaults.items()]
            return helper.make_function("local", name, ["a"], ["b"], [node], opsets, attribute_protos=protos)

        def referring(op, attribute, to, domain=""):
            node = helper.make_node(op, ["a"], ["b"], domain=domain)
            node.attribute.append(AttributeProto(name=attribute, ref_attr_name=to, type=AttributeProto.FLOAT))
            return node

        case = Case(0)
        x = case.input(np.array([-1, 2], "f"))
        model = case.model(case.op("local.Outer", x), case.op("local.Outer", x, leak=0.25), case.op("local.Inner", x))
        model.functions.append(function("Outer", referring("Inner", "slope", "leak", "local"), leak=0.5))
        model.functions.append(function("Inner", referring("LeakyRelu", "alpha", "slope")))
        assert_same(
            open_session(model.SerializeToString()).run(case.feeds),
            [np.array([-leak, 2], "f") for leak in (0.5, 0.25, 0.01)],
        )
        model.functions[1].CopyFrom(function("Inner", helper.make_node("Outer", ["a"], ["b"], domain="local")))
        with self.assertRaisesRegex(TenonError, "nested more than 64 deep"):
            open_session(model.SerializeToString())

    def test_sparse_weights_are_filled_in(self):
        case = Case(0)
        model = case.model(case.op("Add", case.input(np.ones([2, 2], "f")), "sparse"))
        values, places = helper.make_tensor("sparse", 1, [2], [5, 7]), helper.make_tensor("", 7, [2, 2], [0, 1, 1, 0])
        model.graph.sparse_initializer.append(helper.make_sparse_tensor(values, places, [2, 2]))
        assert_same(open_session(model.SerializeToString()).run(case.feeds), [np.array([[1, 6], [8, 1]], "f")])

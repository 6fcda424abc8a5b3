"""What the host does around the ops: old opsets, folding, recognition, and shapes that change between runs."""

import math

import numpy as np

from tests.conformance.harness import Case, Comparison, open_session, seeded
from tests.models import Graph, assert_same, reference
from tools.tenon_ctypes import TenonError


def spelled_layer_norm(graph, x, width, rng):
    def mean(value):
        return graph.op("ReduceMean", value, axes=[-1])

    centred = graph.op("Sub", x, mean(x))
    variance = mean(graph.op("Pow", centred, graph.constant(2, "f")))
    normal = graph.op("Div", centred, graph.op("Sqrt", graph.op("Add", variance, graph.constant(1e-5, "f"))))
    scaled = graph.op("Mul", normal, graph.constant(rng.standard_normal(width), "f"))
    return graph.op("Add", scaled, graph.constant(rng.standard_normal(width), "f"))


def spelled_rms_norm(case, x, width, squared=None):
    mean = case.op("ReduceMean", case.op("Pow", squared or x, case.constant(2, "f")), axes=[-1])
    factor = case.op("Div", case.constant(1, "f"), case.op("Sqrt", case.op("Add", mean, case.constant(1e-2, "f"))))
    return case.op("Mul", case.constant(case.array([width])), case.op("Mul", x, factor))


def spelled_group_norm(case, x, channels, groups, first_axis=0, first_scale=1):
    plain = [case.constant(np.full(groups, value), "f") for value in (first_scale, 0)]
    normal = case.op("InstanceNormalization", case.op("Reshape", x, case.ints([first_axis, groups, -1])), *plain)
    scale, bias = (case.constant(case.array([channels, 1, 1])) for _ in range(2))
    return case.op("Add", case.op("Mul", case.op("Reshape", normal, case.op("Shape", x)), scale), bias)


def spelled_gelu(graph, x, root=2**0.5):
    gate = graph.op("Add", graph.op("Erf", graph.op("Div", x, graph.constant(root, "f"))), graph.constant(1, "f"))
    return graph.op("Mul", graph.op("Mul", x, gate), graph.constant(0.5, "f"))


def encoder(rng, width=24, heads=3):
    """One BERT layer, as exporters write it in opset 11."""
    g = Graph(opset=11)
    ids = g.input(np.zeros([1, 1], np.int64), "ids", ["batch", "length"])
    mask = g.input(np.zeros([1, 1], np.int64), "mask", ["batch", "length"])

    def dense(x, rows, columns):
        product = g.op("MatMul", x, g.constant(rng.standard_normal([rows, columns]) / math.sqrt(rows), "f"))
        return g.op("Add", g.constant(rng.standard_normal(columns), "f"), product)

    def reshaped(x, *tail):
        sizes = [g.op("Unsqueeze", g.op("Gather", g.op("Shape", x), g.ints(axis)), axes=[0]) for axis in (0, 1)]
        return g.op("Reshape", x, g.op("Concat", *sizes, g.ints(tail), axis=0))

    def split(x, perm):
        return g.op("Transpose", reshaped(dense(x, width, width), heads, width // heads), perm=perm)

    x = spelled_layer_norm(g, g.op("Gather", g.constant(rng.standard_normal([100, width]), "f"), ids), width, rng)
    hidden = g.op("Sub", g.constant(1, "f"), g.op("Cast", g.op("Unsqueeze", mask, axes=[1, 2]), to=1))
    scores = g.op("Div", g.op("MatMul", split(x, [0, 2, 1, 3]), split(x, [0, 2, 3, 1])), g.constant(3, "f"))
    weights = g.op("Softmax", g.op("Add", scores, g.op("Mul", hidden, g.constant(-3.4e38, "f"))), axis=3)
    mixed = reshaped(g.op("Transpose", g.op("MatMul", weights, split(x, [0, 2, 1, 3])), perm=[0, 2, 1, 3]), width)
    x = spelled_layer_norm(g, g.op("Add", dense(mixed, width, width), x), width, rng)
    return g.model(g.op("Add", dense(spelled_gelu(g, dense(x, width, 50)), 50, width), x))


class ChangingShapes(Comparison):
    def check_runs(self, model, runs):
        model = model.SerializeToString()
        ours, theirs = open_session(model), reference(model)
        for feeds in runs:
            assert_same(ours.run(feeds), theirs.run(None, feeds))

    def test_one_session_serves_any_batch_and_length(self):
        rng = np.random.default_rng(0)
        shapes = [(1, 7), (3, 20), (3, 20), (1, 1), (2, 70), (1, 7)]
        runs = [{"ids": rng.integers(0, 100, shape), "mask": rng.integers(0, 2, shape)} for shape in shapes]
        self.check_runs(encoder(rng), runs)

    def test_a_shape_follows_the_contents_of_an_input(self):
        g = Graph()
        x, sizes = g.input(np.arange(12, dtype="f")), g.input(np.array([3, 4]))
        doubled = g.op("Reshape", g.op("Concat", x, x, axis=0), g.op("Mul", sizes, g.ints([2, 1])))
        model = g.model(g.op("Transpose", g.op("Reshape", x, sizes)), g.op("Transpose", doubled))
        self.check_runs(model, [g.feeds | {sizes: np.array(each)} for each in ([3, 4], [4, 3], [4, 3], [1, 12])])

    def test_a_shape_follows_how_many_elements_were_found(self):
        g = Graph()
        x = g.input(np.zeros(6, "f"))
        found = g.op("Gather", x, g.op("NonZero", x))
        model = g.model(g.op("Exp", found), g.op("Shape", found), g.op("ConstantOfShape", g.op("Shape", found)))
        self.check_runs(model, [{x: np.arange(6, dtype="f") * (np.arange(6) < count)} for count in (3, 6, 0, 3)])

    def test_a_session_works_again_after_bad_data(self):
        g = Graph(shapes="ranked")
        picks = g.input(np.array([1]))
        model = g.model(g.op("Reshape", g.op("Gather", g.constant([5, 6, 7], "f"), picks), g.ints([2, -1])))
        session = open_session(model.SerializeToString())
        for bad, cause in [([0, 3], r"\(Gather\): .*index.* is out of range"), ([0, 1, 2], "can't reshape")]:
            with self.assertRaisesRegex(TenonError, cause):
                session.run({picks: np.array(bad)})
            assert_same(session.run({picks: np.array([2, 0])}), [np.array([[7], [5]], "f")])


class Rewriting(Comparison):
    @seeded
    def test_attributes_that_became_inputs(self, case):
        case.opset = case.number(7, 9)
        x = case.input(case.array([2, 1, 6]))
        return [
            case.op("Clip", x, **case.pick({"min": -0.5}, {"max": 0.5}, {"min": 0.0, "max": 0.3})),
            case.op("Pad", x, pads=case.numbers(6, 0, 2), value=1.5),
            case.op("Slice", x, starts=[1], ends=[-1], axes=[2]),
            case.op("ReduceMax", x, axes=[case.number(0, 2)], keepdims=case.number(0, 1)),
            case.op("Unsqueeze", case.op("Squeeze", x, axes=[1]), axes=[0, 3]),
            case.op("Dropout", x, ratio=0.5),
            *case.op("Split", x, axis=2, outputs=2, **case.pick({}, {"split": [1, 5]})),
        ]

    def test_every_opset_is_read(self):
        for opset in range(6, 27):
            case = Case(0, opset)
            x = case.array([2, 3])
            self.compare(case, case.op("Relu", case.input(x)), [np.maximum(x, 0)])

    def test_a_lookalike_is_not_taken_for_gelu(self):
        case = Case(0)
        self.compare(case, spelled_gelu(case, case.input(case.array([50])), root=1.4))

    def test_spelled_out_norms_and_their_lookalikes(self):
        for dims in ([2, 6, 3, 5], [None, 6, None, 5]):
            case = Case(0, 17)
            x, other = (case.input(case.array([2, 6, 3, 5]), dims=dims) for _ in range(2))
            outputs = [spelled_rms_norm(case, x, 5, squared) for squared in (x, other)]
            outputs += [spelled_group_norm(case, x, 6, 3, *firsts) for firsts in [(0, 1), (1, 1), (0, 2)]]
            self.compare(case, outputs)

    def test_outputs_that_no_device_computes(self):
        case = Case(0)
        x = case.input(case.array([2, 3]))
        y = case.op("Relu", x)
        folded = case.op("Transpose", case.op("Exp", case.constant(case.array([40, 50]))))
        self.compare(case, [case.op("Identity", x), y, case.op("Identity", y), folded, case.op("Size", x)])

    def test_nodes_may_be_in_any_order(self):
        case = Case(0)
        x = case.array([5])
        y = case.op("Neg", case.op("Abs", case.input(x)))
        case.nodes.reverse()
        self.compare(case, y, [-np.abs(x)])

    def test_large_weights_may_lie_at_any_alignment(self):
        for padding in range(4):
            case = Case(0)
            x = case.input(case.array([40, 40]), name="x" * (padding + 1))
            weights = case.constant(case.array([40, 40]))
            picked = case.op("Gather", weights, case.input(np.array([3, 39])))
            self.compare(case, [picked, case.op("MatMul", x, weights), case.op("Max", x, weights)])

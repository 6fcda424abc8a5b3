"""Scatters and sorting, and the errors that bad data gives."""

import numpy as np

from tests.conformance.harness import Case, Comparison, lowered

REDUCTIONS = ("none", "add", "mul", "max", "min")


class Indexing(Comparison):
    @lowered
    def test_scatter_elements(self, case):
        shape, dtype, reduction = case.shape(1, 4), case.pick(np.float32, np.int64), case.pick(*REDUCTIONS)
        axis = case.axis(len(shape))
        places = (
            case.rng.random(shape).argsort(axis) if reduction == "none" else case.rng.integers(0, shape[axis], shape)
        )
        places = places[tuple(slice(case.number(1, size)) for size in shape)] - case.pick(0, shape[axis])
        indices, updates = (
            case.either(places, case.pick(np.int32, np.int64)),
            case.input(case.array(places.shape, dtype)),
        )
        return case.op("ScatterElements", case.data(shape, dtype), indices, updates, axis=axis, reduction=reduction)

    @lowered
    def test_scatter_nd(self, case):
        shape, reduction = case.shape(1, 4), case.pick(*REDUCTIONS)
        picked = shape[: case.number(1, len(shape))]
        rows = case.rng.choice(np.prod(picked), min(4, np.prod(picked)), replace=reduction != "none")
        tuples = np.stack(np.unravel_index(rows, picked), -1) - case.pick(0, np.array(picked))
        updates = case.input(case.array([len(rows), *shape[len(picked) :]]))
        return case.op("ScatterND", case.data(shape), case.either(tuples), updates, reduction=reduction)

    @lowered
    def test_top_k_puts_the_first_of_equals_first(self, case):
        shape = case.pick(case.shape(1, 4), [2, 300])
        axis = case.axis(len(shape))
        x = case.input(case.array(shape, np.int64).astype(case.pick("f", "i", "l")))
        return case.op(
            "TopK", x, case.either([case.number(1, shape[axis])]), axis=axis, largest=case.number(0, 1), outputs=2
        )

    @lowered
    def test_unique_and_compress(self, case):
        shape = case.shape(1, 3)
        x = case.input(case.rng.integers(0, 2, shape).astype("f"))
        axis = case.pick({}, {"axis": case.axis(len(shape))})
        kept = case.input(case.array([shape[axis.get("axis", 0)]], np.bool_))
        return [
            *case.op("Unique", x, sorted=case.number(0, 1), outputs=4, **axis),
            case.op("Compress", x, kept, **axis),
        ]

    @lowered
    def test_running_products(self, case):
        case.opset = 26
        x = 1 + case.array([3, case.pick(5, 200)]) / 50
        return case.op("CumProd", case.input(x), case.ints(1)), [x.astype("d").cumprod(1).astype("f")]

    def test_many_updates_of_few_places_all_count(self):
        case = Case(0)
        places = case.rng.integers(0, 3, 70_000)
        y = case.op(
            "ScatterElements",
            case.input(np.zeros(3, "l")),
            case.input(places),
            case.input(np.full(70_000, 2**33)),
            reduction="add",
        )
        self.compare(case, y, [np.bincount(places) * 2**33])


class BadInput(Comparison):
    def test_each_error_names_the_node_and_its_op(self):
        def reals(*shape):
            return np.ones(shape, "f")

        def text(*elements):
            return np.array(elements, object)

        cases = [
            ("ScatterElements", [reals(3), [3], reals(1)], {}, "out of range"),
            ("ScatterElements", [reals(3), [-4], reals(1)], {"reduction": "add"}, "out of range"),
            ("ScatterND", [reals(2, 2), [[0, 2]], reals(1)], {}, "out of range"),
            ("ScatterND", [reals(2, 2), [[0, 1]], reals(2)], {}, "expected"),
            ("TensorScatter", [reals(1, 1, 4, 2), reals(1, 1, 2, 2), [3]], {}, "out of range"),
            ("NegativeLogLikelihoodLoss", [reals(2, 3), [0, 3]], {}, "out of range"),
            ("RoiAlign", [reals(1, 1, 4, 4), reals(1, 4), [1]], {}, "out of range"),
            ("ReverseSequence", [reals(3, 1), [5]], {}, "out of range"),
            ("MaxUnpool", [reals(1, 1, 1), [[[2]]]], {"kernel_shape": [2]}, "out of range"),
            ("tenon.SegmentSum", [reals(2), [0, 2], 2], {}, "out of range"),
            ("Div", [[2**40], [0]], {}, "division by zero"),
            ("Mod", [np.array([1], "B"), np.array([0], "B")], {}, "division by zero"),
            ("TopK", [reals(3), [4]], {"outputs": 2}, "K is 4"),
            ("ConvTranspose", [reals(1, 1, 3), reals(1, 1, 2)], {"strides": [0]}, "strides must be"),
            ("tenon.StridedSlice", [reals(3), [0], [2], [0]], {}, "step is zero"),
            ("STFT", [reals(1, 8, 1), 0, reals(4)], {}, "zero"),
            ("DepthToSpace", [reals(1, 3, 2, 2)], {"blocksize": 2}, "can't reshape"),
            ("Einsum", [reals(2, 3), reals(4, 2)], {"equation": "ij,jk"}, "don't broadcast"),
            ("LSTM", [reals(1, 1, 2), reals(1, 8, 3), reals(1, 8, 2)], {}, "expected"),
            ("tenon.FromPixels", [np.zeros(15, "B"), [2, 2, 8]], {}, "needs 16 bytes"),
            ("StringNormalizer", [text(b"ok", b"a\xff")], {}, "element 1 is not UTF-8"),
            ("RegexFullMatch", [text("a")], {"pattern": "("}, "pattern"),
            ("Cast", [text("1", "one")], {"to": 1}, 'element 1 is "one"'),
        ]
        for op, arrays, attributes, cause in cases:
            for shapes in ("static", "ranked", "unknown"):
                with self.subTest(op=op, shapes=shapes):
                    case = Case(0, 24)
                    case.shapes = shapes
                    case.op(op, *map(case.input, arrays), **attributes)
                    case.nodes[0].name = "culprit"
                    self.assert_refused(case, case.nodes[0].output[0], rf'node "culprit" \({op}\).*{cause}')

"""Old and unusual forms that published models have, and ONNX Runtime runs."""

import numpy as np

from tests.conformance.harness import BACKEND, Case, Comparison, lowered, seeded
from tests.conformance.test_fused_ops import MS


class Resampling(Comparison):
    @seeded
    def test_nearest_pixels_for_a_scale_that_f32_cannot_hold(self, case):
        case.opset = 19
        x = case.input(case.array([1, 1, case.number(20, 90), case.number(20, 200)]))
        scales = case.either([1, 1, case.pick(1 / 3, 0.1, 0.2, 0.4, 0.8), case.number(2, 50) / 20], "f")
        mode, rounding = case.pick(
            ("asymmetric", "floor"), ("asymmetric", "ceil"), ("half_pixel", "round_prefer_floor")
        )
        return case.op("Resize", x, "", scales, coordinate_transformation_mode=mode, nearest_mode=rounding)

    @lowered
    def test_aligned_corners_at_a_fractional_length(self, case):
        x, scales = case.input(case.array([1, 2, 9, 11])), case.constant([1, 1, *case.rng.uniform(0.3, 3, 2)], "f")
        settings = {"coordinate_transformation_mode": "align_corners", "mode": case.pick("linear", "cubic")}
        return case.op("Resize", x, "", scales, **settings), None, 1e-4

    @lowered
    def test_nearest_pixels_in_opset_10(self, case):
        case.opset = 10
        scales = [1, 1, *[case.pick(0.75, 0.6, 1 / 3, 1, 1.5, 2.2) for _ in range(2)]]
        return case.op("Resize", case.input(case.array([1, 2, 8, 13])), case.either(scales, "f"))

    @lowered
    def test_unpooling_to_an_odd_size(self, case):
        shape = [2, 3, case.pick(5, 7), case.pick(6, 9)]
        window = {"kernel_shape": [2, 2], "strides": [2, 2]}
        pooled = case.op("MaxPool", case.input(case.array(shape)), outputs=2, **window)
        return case.op("MaxUnpool", *pooled, case.either(shape), **window)

    @lowered
    def test_crops(self, case):
        boxes = case.input(case.rng.uniform(-0.1, 1.1, [5, 4]).astype("f"))
        inputs = [case.input(case.array([2, 3, 7, 9])), boxes, case.input(case.rng.integers(0, 2, [5], "i"))]
        settings = {"mode": case.pick("bilinear", "nearest"), "extrapolation_value": 3.0}
        return case.op(MS + "CropAndResize", *inputs, case.either(case.numbers(2, 1, 4), "i"), **settings)


class Products(Comparison):
    @lowered
    def test_einsum_sums_over_an_axis_that_broadcasts(self, case):
        equation, *shapes = case.pick(("ij,ij->i", [4, 1], [4, 3]), ("ijk,jkl->il", [2, 1, 3], [3, 1, 5]))
        arrays = [case.array(shape) for shape in shapes]
        return case.op("Einsum", *map(case.input, arrays), equation=equation), [np.einsum(equation, *arrays)]

    def test_very_long_sums_of_bytes(self):
        for depth in (33_000, 300_000) if BACKEND == "cpu" else (33_000,):
            case = Case(depth)
            a, b = case.rng.integers(0, 256, [2, depth], "B"), case.rng.integers(0, 256, [depth, 3], "B")
            zero = case.constant(100, "B")
            sums = ((a.astype("q") - 100) @ (b.astype("q") - 100)).astype("i")
            product = case.op("MatMulInteger", case.input(a), case.constant(b), zero, zero)
            images, filters = a.reshape(2, -1, 2, 5), b.T.reshape(3, -1, 2, 5)
            filtered = case.op("ConvInteger", case.input(images), case.constant(filters), zero, zero)
            self.compare(case, [product, filtered], [sums, sums[..., None, None]])

    @lowered
    def test_weights_from_bitsandbytes(self, case):
        columns, depth, block = case.pick(3, 8), case.pick(7, 32, 100), case.pick(16, 64)
        codes = case.constant(case.rng.integers(0, 256, [(columns * depth + 1) // 2], "B"))
        scales = case.constant(case.rng.random([-(-columns * depth // block)], "f"))
        settings = {"K": depth, "N": columns, "block_size": block, "quant_type": case.number(0, 1)}
        return case.op(MS + "MatMulBnb4", case.input(case.array([2, 3, depth])), codes, scales, **settings)

    @lowered
    def test_inverses(self, case):
        side = case.number(1, 5)
        x = case.array([3, side, side]) / 4 + 2 * case.rng.permutation(np.eye(side, dtype="f"))
        return case.op(MS + "Inverse", case.input(x)), [np.linalg.inv(x)]


class OldForms(Comparison):
    def test_batch_normalization_with_five_outputs_uses_the_batch(self):
        case = Case(0, 12)
        parameters = [case.constant(case.rng.random([3], "f") + 0.5) for _ in range(4)]
        outputs = case.op("BatchNormalization", case.input(case.array([2, 3, 4, 5])), *parameters, outputs=5)
        self.compare(case, outputs[:4])

    @lowered
    def test_the_experimental_ops(self, case):
        case.opset, case.shapes = 7, case.pick("static", "ranked")
        x, curve = case.input(case.array([1, 3, 6, 7])), {"alpha": 1.5, "beta": 0.25}
        return [
            case.op("ImageScaler", x, scale=0.5, bias=[1.0, 2.0, 3.0]),
            case.op("Crop", x, border=[1, 2, 0, 1], **case.pick({}, {"scale": [2, 3]})),
            case.op("Scale", x, scale=3.0),
            case.op("DynamicSlice", x, case.ints([1]), case.ints([-2]), case.ints([3])),
            *[case.op(op, x, **curve) for op in ("Affine", "ScaledTanh", "ParametricSoftplus")],
        ]

    def test_what_no_output_needs_is_never_looked_at(self):
        case = Case(0)
        x, scale = case.input(case.array([2, 3, 8])), case.constant(case.array([8]))
        y, *_, total = case.op(MS + "SkipSimplifiedLayerNormalization", x, x, scale, outputs=4)
        outputs = [y, total, case.op("SimplifiedLayerNormalization", x, scale, outputs=2)[0]]
        nodes = list(case.nodes)
        expected = self.expected(case, outputs)
        case.nodes += nodes
        case.op("Relu", case.op("com.example.Unknown", y))
        self.compare(case, outputs, expected)


class OnnxRuntimeCopies(Comparison):
    def codes(self, case, shape):
        return [case.input(case.rng.integers(0, 256, shape, "B")), case.constant(0.25, "f"), case.constant(120, "B")]

    @lowered
    def test_ops_of_reals(self, case):
        x, y = case.input(case.array([3, 4])), case.input(case.array([5, 4]))
        return [
            case.op(MS + "TransposeMatMul", x, y, transB=1, alpha=0.5),
            case.op(MS + "CDist", x, y, metric=case.pick("euclidean", "sqeuclidean")),
            case.op(MS + "ExpandDims", x, case.constant(case.number(-3, 2), "i")),
            case.op(MS + "Pad", x, case.ints([1, 0, 0, 2]), mode=case.pick("constant", "edge")),
            case.op(MS + "Range", case.constant(2, "f"), case.constant(7, "f")),
            case.op(MS + "GatherND", x, case.input(np.array([[2, 1], [0, 3]], "i"))),
            case.op(MS + "MatMulInteger16", *[case.input(case.array([4, 4], np.int16) * 999) for _ in range(2)]),
        ]

    @lowered
    def test_quantised_ops(self, case):
        case.shapes = case.pick("static", "ranked")
        x, y, result = (
            self.codes(case, [1, 5, 6, 4]),
            self.codes(case, [6, 4]),
            [case.constant(0.25, "f"), case.constant(128, "B")],
        )
        filters = [
            case.constant(case.rng.integers(0, 3, [2, 4, 2, 2], "B")),
            case.constant(1, "f"),
            case.constant(1, "B"),
        ]
        return [
            case.op(MS + "QLinearWhere", case.input(case.array([5, 1, 4], np.bool_)), *x, *y, *result),
            case.op(MS + "NhwcMaxPool", x[0], kernel_shape=[2, 3]),
            case.op(MS + "QLinearConv", *x, *filters, *result, channels_last=1),
        ]

    def test_quantised_embeddings(self):
        case = Case(0)
        ids, segments = (case.input(case.rng.integers(0, count, [2, 4], "i")) for count in (9, 2))
        tables = [case.constant(case.rng.integers(0, 256, shape, "B")) for shape in ([9, 8], [6, 8], [2, 8], [8], [8])]
        parameters = [
            *[case.constant(0.01 * i, "f") for i in range(1, 6)],
            *[case.constant(i, "B") for i in range(126, 131)],
        ]
        self.compare(case, case.op(MS + "QEmbedLayerNormalization", ids, segments, *tables, "", *parameters, outputs=2))

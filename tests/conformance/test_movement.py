"""Ops that move, pick or make elements."""

import numpy as np

from tests.conformance.harness import Case, Comparison, seeded

TYPES = (np.float32, np.float32, np.float32, np.int64, np.uint8, np.float16)


class Movement(Comparison):
    @seeded
    def test_transpose(self, case):
        shape = [int(size) for size in case.rng.permutation([*case.shape(0, 4), case.pick(0, 17, 40, 40), 19])]
        return case.op("Transpose", case.data(shape, case.pick(*TYPES)), perm=case.rng.permutation(len(shape)))

    def test_transpose_of_very_many_rows(self):
        for dtype in TYPES:
            case = Case(0)
            x = case.array([2, 2 * 4096 + 3, 19], dtype)
            self.compare(case, [case.op("Transpose", case.input(x), perm=[0, 2, 1])], [x.transpose(0, 2, 1)])

    @seeded
    def test_concat_then_split(self, case):
        shape, dtype = case.shape(1), case.pick(*TYPES)
        axis, sizes = case.axis(len(shape)), case.numbers(3, 0, 4)
        parts = [case.data([*shape[:axis], size, *shape[axis:][1:]], dtype) for size in sizes]
        whole = case.op("Concat", *parts, axis=axis)
        return [whole, *case.op("Split", whole, case.either(sizes[::-1], np.int64), axis=axis, outputs=3)]

    @seeded
    def test_slice(self, case):
        shape = case.shape(1)
        axes = case.axes(len(shape))
        x = case.array(shape, case.pick(*TYPES))
        cuts = [slice(None)] * len(shape)
        for axis in axes:
            start = case.number(-shape[axis], 10)
            cuts[axis] = slice(start, case.pick(case.number(-10, 10), 2**62, -(2**62)), case.pick(1, 1, 2, -1, -3))
        limits = [[getattr(cuts[axis], part) for axis in axes] for part in ("start", "stop", "step")]
        lists = [case.either(each, np.int64) for each in (limits[0], limits[1], axes, limits[2])]
        return case.op("Slice", case.input(x), *lists), [x[tuple(cuts)]]

    @seeded
    def test_expand_and_tile(self, case):
        shape = case.shape(1, 4)
        x = case.data(shape, case.pick(*TYPES))
        target = [*case.shape(0, 1), *[case.pick(1, 4 if size == 1 else size) for size in shape]]
        repeats = case.numbers(len(shape), case.pick(0, 1, 1), 3)
        return [case.op("Expand", x, case.either(target, np.int64)), case.op("Tile", x, case.either(repeats, np.int64))]

    def test_a_value_to_pad_with_that_is_computed(self):
        case = Case(0)
        value = case.op("Neg", case.input(case.array([])))
        self.compare(case, case.op("Pad", case.input(case.array([2, 3])), case.ints([1, 0, 0, 2]), value))

    @seeded
    def test_pad(self, case):
        x = case.array([size + 2 for size in case.shape(1, 4)], case.pick(*TYPES))
        before, after = case.numbers(x.ndim, -1, 7), case.numbers(x.ndim, -1, 7)
        mode = case.pick("constant", "edge", "reflect", "wrap")
        kept = x[tuple(slice(max(-b, 0), size + min(a, 0)) for b, a, size in zip(before, after, x.shape, strict=True))]
        amounts = np.maximum([before, after], 0).T
        expected = np.pad(kept, amounts, mode, **({"constant_values": 3} if mode == "constant" else {}))
        inputs = [case.input(x), case.either(before + after, np.int64), case.either(3, x.dtype)]
        return case.op("Pad", *inputs, mode=mode), [expected]

    @seeded
    def test_slice_and_pad_with_channels_last(self, case):
        x = case.op("MaxPool", case.data([2, 5, 4, 6]), kernel_shape=[1, 1])
        padded = case.op("Pad", x, case.ints(case.numbers(8, 0, 1)), mode=case.pick("constant", "edge", "reflect"))
        return case.op("Slice", padded, case.ints([1]), case.ints([9]), case.ints([case.axis(4)]), case.ints([2]))

    @seeded
    def test_gather(self, case):
        shape = case.shape(1, 4)
        axis, x = case.axis(len(shape)), case.either(case.array(shape, case.pick(*TYPES)))

        def indices(dims):
            return case.input(case.rng.integers(-shape[axis], shape[axis], dims).astype(case.pick(np.int32, np.int64)))

        inside = [case.number(1, size) for size in shape]
        return [
            case.op("Gather", x, indices(case.shape(0, 2)), axis=axis),
            case.op("GatherElements", x, indices(inside), axis=axis),
        ]

    @seeded
    def test_gather_nd(self, case):
        shape = case.shape(2, 4)
        batch = case.number(0, 1)
        picked = shape[batch : case.number(batch + 1, len(shape))]
        tuples = case.rng.integers(0, picked, [*shape[:batch], *case.shape(0, 2), len(picked)])
        return case.op("GatherND", case.data(shape), case.input(tuples), batch_dims=batch)

    @seeded
    def test_triangles_and_non_zero(self, case):
        x = case.op(
            "Trilu", case.data(case.shape(2, 4)), case.either(case.number(-6, 6), np.int64), upper=case.number(0, 1)
        )
        return [x, case.op("Neg", case.op("NonZero", x))]

    @seeded
    def test_resize(self, case):
        x = case.data([2, 3, case.number(2, 9), case.number(2, 9)])
        mode = case.pick("nearest", "linear", "cubic")
        places = case.pick("half_pixel", "asymmetric", "pytorch_half_pixel", "align_corners")
        # Scales that f32 holds exactly, so that no tie depends on rounding.
        sizes = [2, 3, *[size * case.pick(1, 2, 4) for size in case.feeds["x0"].shape[2:]]]
        if places == "align_corners" and mode == "nearest":
            places = "asymmetric"
        given = case.pick([case.either(np.divide(sizes, case.feeds["x0"].shape), "f")], ["", case.ints(sizes)])
        return case.op("Resize", x, "", *given, mode=mode, coordinate_transformation_mode=places)

    @seeded
    def test_upsample_and_the_first_resize(self, case):
        case.opset = case.pick(7, 9, 10)
        x, mode = case.input(case.array([1, 2, 3, 4])), case.pick("nearest", "linear")
        scales = [1.0, 1.0, case.pick(1.0, 2.0), case.pick(2.0, 2.5)]
        if case.opset == 7:
            return case.op("Upsample", x, scales=scales, mode=mode)
        return case.op("Upsample" if case.opset == 9 else "Resize", x, case.either(scales, "f"), mode=mode)

    @seeded
    def test_reshaping_chains(self, case):
        shape = case.shape(2, 4)
        wide = case.op("Unsqueeze", case.data(shape), case.either([0, -1], np.int64))
        narrow = case.op("Squeeze", case.op("Relu", wide), case.either([0], np.int64))
        flat = case.op("Flatten", narrow, axis=case.axis(len(shape)))
        return [wide, narrow, flat, case.op("Reshape", flat, case.either([0, 1, -1], np.int64))]

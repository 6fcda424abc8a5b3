"""The ops of the tenon domain, against NumPy."""

import numpy as np

from tests.conformance.harness import Case, Comparison, lowered


class AppOps(Comparison):
    @lowered
    def test_quarter_turns_are_numpys(self, case):
        x = case.rng.integers(0, 256, [2, 3, *[case.number(1, 6)] * 2]).astype(case.pick("f", "B"))
        turns = case.numbers(2, -2, 4)
        y = case.op(
            "tenon.Rotate",
            case.input(x),
            case.either(np.array(turns) * np.pi / 2, "f"),
            mode=case.pick("linear", "nearest", "cubic"),
        )
        return y, [np.stack([np.rot90(image, count, (1, 2)) for image, count in zip(x, turns, strict=True)])]

    def test_a_turn_about_a_corner_shows_the_fill(self):
        case = Case(0)
        x = np.arange(8, dtype="f").reshape(1, 2, 2, 2)
        y = case.op(
            "tenon.Rotate", case.input(x), case.constant(np.pi / 2, "f"), center=[0.25, 0.25], fill=[10.0, 20.0]
        )
        self.compare(case, y, [np.array([[[[0, 2], [10, 10]], [[4, 6], [20, 20]]]], "f")])

    @lowered
    def test_segment_sum(self, case):
        x = case.array(case.shape(2, 4), case.pick(np.float32, np.int64))
        ids = case.rng.integers(-2, 4, x.shape[: case.number(1, 2)])
        sums = np.stack([x[ids == each].sum(0) for each in range(5)])
        return case.op("tenon.SegmentSum", case.input(x), case.either(ids), case.either(5)), [sums]

    @lowered
    def test_space_to_batch_and_back(self, case):
        x, (high, wide) = case.array([2, 5, 4, 3]), case.pick((2, 3), (3, 1), (6, 6))
        padded = np.pad(x, [(0, 0), (1, 0), (0, 2), (0, 0)])
        expected = np.concatenate([padded[:, row::high, column::wide] for row in range(high) for column in range(wide)])
        y = case.op("tenon.SpaceToBatch", case.input(x), block_shape=[high, wide], pads=[1, 0, 0, 2])
        return [y, case.op("tenon.BatchToSpace", y, block_shape=[high, wide], crops=[1, 0, 0, 2])], [expected, x]

    @lowered
    def test_strided_slice(self, case):
        def bound():
            return case.pick(None, case.number(-6, 6))

        x = case.array([4, 5, 3, 4])
        index = [
            case.pick(None, case.number(-3, 2), *[slice(bound(), bound(), case.pick(1, 2, -1))] * 2)
            for _ in range(case.number(1, 3))
        ]
        index.insert(case.number(0, len(index)), case.pick(..., slice(None, None, 1)))
        ranges = [
            each if isinstance(each, slice) else slice(each if isinstance(each, int) else 0, 0, 1) for each in index
        ]
        lists = [case.either([getattr(each, part) or 0 for each in ranges]) for part in ("start", "stop", "step")]
        flags = {
            "begin_mask": [each.start is None for each in ranges],
            "end_mask": [each.stop is None for each in ranges],
            "ellipsis_mask": [each is ... for each in index],
            "new_axis_mask": [each is None for each in index],
            "shrink_axis_mask": [isinstance(each, int) for each in index],
        }
        masks = {name: sum(bit << i for i, bit in enumerate(bits)) for name, bits in flags.items()}
        return case.op("tenon.StridedSlice", case.input(x), *lists, **masks), [np.asarray(x[tuple(index)])]

    @lowered
    def test_complex_numbers_merge_move_and_split(self, case):
        dtype = case.pick(np.float32, np.float64)
        real, imaginary = case.array([3, 4], dtype), case.array([4], dtype)
        turned = case.op("Transpose", case.op("tenon.Complex", case.input(real), case.either(imaginary)))
        numbers = (real + 1j * imaginary).T
        return [turned, case.op("tenon.Real", turned), case.op("tenon.Imag", turned)], [
            numbers,
            numbers.real,
            numbers.imag,
        ]

    @lowered
    def test_fused_products(self, case):
        name, parameters = case.pick(
            ("Relu", {}), ("LeakyRelu", {"alpha": 0.3}), ("HardSigmoid", {"alpha": 0.1, "beta": 0.4}), ("Elu", {})
        )
        a, b, bias = case.input(case.array([2, 3, 4])), case.either(case.array([5, 4])), case.either(case.array([5]))
        x, filters, skip = (
            case.input(case.array([1, 2, 4, 4])),
            case.either(case.array([5, 2, 3, 3])),
            case.input(case.array([1, 5, 4, 4])),
        )
        sums = [
            case.op("Add", case.op("MatMul", a, case.op("Transpose", b)), bias),
            case.op("Add", case.op("Conv", x, filters, bias, pads=[1] * 4), skip),
        ]
        expected = self.expected(case, [case.op(name, each, **parameters) for each in sums])
        fused = {"activation": name} | ({"activation_params": list(parameters.values())} if parameters else {})
        return [
            case.op("tenon.FusedMatMul", a, b, bias, transB=1, **fused),
            case.op("tenon.FusedConv", x, filters, bias, skip, pads=[1] * 4, **fused),
        ], expected

    @lowered
    def test_pixels_with_a_stride_go_there_and_back(self, case):
        height, width, channels, spare = case.number(1, 4), case.number(1, 5), case.pick(1, 3, 4), case.pick(0, 3, 8)
        stride = 4 * width + spare
        rows = case.rng.integers(0, 256, [height, stride], np.uint8)
        pixels = rows[:, : 4 * width].reshape(height, width, 4)
        image = case.op(
            "tenon.FromPixels",
            case.input(rows.ravel()[: rows.size - case.pick(0, spare)]),
            case.either([height, width, stride]),
            channels=channels,
        )
        back = pixels.copy()
        if channels < 4:
            back[..., :3], back[..., 3] = pixels[..., :channels], 255
        expected = [
            pixels[..., :channels].transpose(2, 0, 1)[None].astype("f") / 255,
            np.pad(back.reshape(height, -1), [(0, 0), (0, spare)]),
        ]
        return [image, case.op("tenon.ToPixels", image, case.either(stride))], expected

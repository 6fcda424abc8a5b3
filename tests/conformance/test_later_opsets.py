"""What opsets 27 to 29 added, beside ONNX's own evaluator."""

import numpy as np
from onnx.reference.ops.op_dequantize_packed import GGUF_BLOCK_SIZES, GGUF_FORMATS

from tests.conformance.harness import Case, Comparison, evaluated, lowered


class LaterOpsets(Comparison):
    @lowered
    def test_gemm_of_any_rank(self, case):
        case.opset, case.shapes = 29, case.pick("static", "ranked")
        shape, flips = case.shape(1, 4), case.numbers(2, 0, 1)
        a = case.array(shape)
        rows = (a.swapaxes(-1, -2) if flips[0] and a.ndim > 1 else a).shape
        b, c = case.array([rows[-1], 4]), case.array(case.pick([], [4], [*rows[:-1], 1], [*rows[1:-1], 4]))
        inputs = case.input(a), case.either(b.T.copy() if flips[1] else b), case.either(c)
        return evaluated(case, case.op("Gemm", *inputs, transA=flips[0], transB=flips[1], alpha=0.5, beta=2.0))

    @lowered
    def test_signed_shifts(self, case):
        case.opset = 28
        dtype = case.pick(np.int8, np.int16, np.int32, np.int64)
        x = case.rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, [40], dtype)
        by = case.rng.integers(-2, 8 * x.itemsize + 3, [40], dtype)
        return evaluated(case, case.op("BitShift", case.input(x), case.input(by), direction=case.pick("LEFT", "RIGHT")))

    @lowered
    def test_scattered_means(self, case):
        case.opset = 29
        dtype = case.pick(np.float32, np.int8, np.int32)
        data, updates = (case.input(case.array([rows, 3], dtype) * dtype(12)) for rows in (4, 9))
        rows, places = (case.input(case.rng.integers(-4, 4, [9, size], "i")) for size in (1, 3))
        means = [
            case.op(op, data, at, updates, reduction="mean")
            for op, at in [("ScatterND", rows), ("ScatterElements", places)]
        ]
        return evaluated(case, *means, case.op("GatherND", data, rows))

    @lowered
    def test_running_log_sum_exp(self, case):
        case.opset = 29
        x = case.array([3, case.pick(1, 2, 37)]) * 200
        x.flat[case.numbers(3, 0, x.size - 1)] = [-np.inf, case.pick(0, np.inf), -np.inf]
        return case.op("LogCumSumExp", case.input(x), axis=-1), [np.logaddexp.accumulate(x, 1)]

    @lowered
    def test_packing_both_ways(self, case):
        case.opset = 29
        radix, size = case.pick((3, 5), (6, 3), (255, 7), (5, 27), (2 ** case.number(1, 8), 1))
        settings = {"radix": radix, "group_size": size} if size > 1 else {"bits": radix.bit_length() - 1}
        x, axis = case.rng.integers(0, radix, [case.number(1, 40), case.number(1, 40)], "B"), case.number(-2, 1)
        words = case.op("Pack", case.input(x), axis=axis, output_type=case.pick(2, 12), **settings)
        back = case.op("Unpack", words, case.either(x.shape[axis]), axis=axis, **settings)
        return [words, back], [evaluated(case, words)[1][0], x]

    def test_each_gguf_format(self):
        for name, kind in GGUF_FORMATS.items():
            case, (elements, size) = Case(kind, 29), GGUF_BLOCK_SIZES[kind]
            data = case.rng.integers(0, 256, [6 * size], "B")
            y = case.op("DequantizePacked", case.input(data), format=name, shape=[2, 3 * elements])
            with self.subTest(name):
                if name.startswith(("gguf:iq1", "gguf:iq2", "gguf:iq3")):
                    self.assert_refused(case, y, f'the format "{name}" is not supported')
                else:
                    # A random scale may be huge, and would hide the other blocks.
                    y = case.op("Asinh", y)
                    self.compare(case, *evaluated(case, y))

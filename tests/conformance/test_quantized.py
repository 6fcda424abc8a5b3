"""Quantised ops: ONNX's, and ONNX Runtime's own."""

import numpy as np
from onnx import helper

from tests.conformance.harness import Case, Comparison, lowered

MS = "com.microsoft."


def codes(case, shape, dtype=np.uint8):
    """Signed ones have 7 bits: without VNNI, ONNX Runtime's sums of pairs overflow."""
    return case.rng.integers(-64, 64, shape, dtype) if dtype is np.int8 else case.rng.integers(0, 256, shape, dtype)


def quantized(case, shape, dtype=np.uint8):
    """A tensor, its scale and its zero point. The scale is a power of two, so that every runtime rounds alike."""
    return [case.input(codes(case, shape, dtype)), *target(case, 2**-5, dtype)]


def target(case, scale, dtype=np.uint8):
    return [case.constant(scale, "f"), case.constant(codes(case, [], dtype))]


class Quantized(Comparison):
    def within_a_step(self, case, outputs):
        """A result that is halfway may round either way."""
        return [case.op("Cast", each, to=1) for each in outputs], None, 1.01 / 100

    @lowered
    def test_there_and_back_by_tensor_axis_or_block(self, case):
        dtype, axis = case.pick(np.uint8, np.int8), case.pick(0, 1, -1)
        shape = [4, 6, 8]
        blocked = shape.copy()
        blocked[axis] //= 2
        size, settings = case.pick(
            ([], {}), ([shape[axis]], {"axis": axis}), (blocked, {"axis": axis, "block_size": 2})
        )
        parameters = [case.either(2.0 ** -case.rng.integers(3, 8, size), "f"), case.either(codes(case, size, dtype))]
        y = case.op("QuantizeLinear", case.input(case.array(shape)), *parameters, **settings)
        return [y, case.op("DequantizeLinear", y, *parameters, **settings)]

    def test_long_integer_products_are_exact(self):
        for depth in (5, 300, 5000, 20000):
            case = Case(depth)
            a, b = codes(case, [3, depth]) | 0xC1, codes(case, [depth, 20]) | 0xC1
            zeros = codes(case, [20]) >> 4
            y = case.op("MatMulInteger", case.input(a), case.constant(b), case.input(np.uint8(3)), case.constant(zeros))
            self.compare(case, y, [((a.astype("l") - 3) @ (b.astype("l") - zeros)).astype("i")])

    @lowered
    def test_integer_convolution(self, case):
        x, _, zero = quantized(case, [2, 40, 5, 5])
        filters = case.either(codes(case, [6, 20, 3, 3]))
        return case.op(
            "ConvInteger", x, filters, zero, case.constant(codes(case, [])), group=2, pads=case.numbers(4, 0, 1)
        )

    @lowered
    def test_quantized_products(self, case):
        dtype = case.pick(np.uint8, np.int8)
        bias = case.constant(case.rng.integers(-999, 999, 4), "i")
        return self.within_a_step(
            case,
            [
                case.op(
                    "QLinearMatMul", *quantized(case, [2, 5, 9]), *quantized(case, [9, 4], dtype), *target(case, 0.25)
                ),
                case.op(
                    "QLinearConv",
                    *quantized(case, [1, 3, 6, 6]),
                    *quantized(case, [4, 3, 3, 3], dtype),
                    *target(case, 0.5),
                    bias,
                    pads=[1] * 4,
                ),
                case.op(
                    MS + "QGemm",
                    *quantized(case, [5, 9]),
                    *quantized(case, [4, 9], dtype),
                    bias,
                    *target(case, 0.125),
                    transB=1,
                    alpha=0.5,
                ),
            ],
        )

    @lowered
    def test_ops_between_quantizers(self, case):
        x, other = quantized(case, [2, 3, 4, 4]), quantized(case, [2, 3, 4, 4])
        middle = [case.constant(2**-5, "f"), case.constant(128, "B")]
        fine = [case.constant(2**-8, "f"), case.constant(0, "B")]
        last = {"channels_last": case.number(0, 1)}
        return self.within_a_step(
            case,
            [
                case.op(MS + "QLinearAdd", *x, *other, *middle),
                case.op(MS + "QLinearMul", *x, *other, *middle),
                case.op(MS + "QLinearSigmoid", *x, *fine),
                case.op(MS + "QLinearSoftmax", *x, *fine, opset=13, axis=1),
                case.op(MS + "QLinearLeakyRelu", *x, *middle, alpha=0.2),
                case.op(MS + "QLinearGlobalAveragePool", *x, *middle, **last),
                case.op(MS + "QLinearAveragePool", *x, *middle, kernel_shape=[2, 2], **last),
                case.op(MS + "QLinearConcat", *middle, *x, *other, axis=1),
            ],
        )

    @lowered
    def test_dynamic_quantization(self, case):
        dtype, columns = case.pick(np.uint8, np.int8), case.pick(7, 70)
        each = case.pick([], [columns])
        x = case.input(case.array([2, case.pick(1, 9), 37]))
        b, scale, zero = (
            case.either(codes(case, [37, columns], dtype)),
            case.constant(case.rng.random(each), "f"),
            case.constant(codes(case, each, dtype)),
        )
        bias = case.pick([], [case.constant(case.array([columns]))])
        a, a_scale, a_zero = case.op("DynamicQuantizeLinear", x, outputs=3)
        spelled = case.op(
            "Mul", case.op("Cast", case.op("MatMulInteger", a, b, a_zero, zero), to=1), case.op("Mul", a_scale, scale)
        )
        fused = [
            case.op(MS + "DynamicQuantizeMatMul", x, b, scale, zero, *bias),
            case.op(MS + "MatMulIntegerToFloat", a, b, a_scale, scale, a_zero, zero, *bias),
        ]
        return [spelled, *fused]

    @lowered
    def test_weights_of_a_few_bits(self, case):
        depth, columns, block, bits = case.pick(32, 80), case.pick(5, 70), case.pick(16, 32), case.pick(4, 4, 8)
        blocks = -(-depth // block)
        packed, scales = codes(case, [columns, blocks, block * bits // 8]), case.rng.random([columns, blocks], "f")
        zeros = codes(case, [columns, -(-blocks * bits // 8)])

        def unpack(array, count):
            numbers = array if bits == 8 else np.stack([array & 15, array >> 4], -1)
            return numbers.reshape(columns, -1)[:, :count].astype("f")

        has_zeros, x = case.pick(True, False), case.array([2, case.pick(1, 9), depth])
        offsets = unpack(zeros, blocks).repeat(block, 1)[:, :depth] if has_zeros else 2 ** (bits - 1)
        weights = (unpack(packed, depth) - offsets) * scales.repeat(block, 1)[:, :depth]
        rest = [case.constant(each) for each in (packed, scales, zeros)[: 2 + has_zeros]]
        return case.op(MS + "MatMulNBits", case.input(x), *rest, K=depth, N=columns, bits=bits, block_size=block), [
            x @ weights.T
        ]

    @lowered
    def test_a_quantized_table_of_embeddings(self, case):
        table = codes(case, [9, 32]) >> 4
        stored = case.pick(table.astype(helper.tensor_dtype_to_np_dtype(21)), table[:, ::2] | table[:, 1::2] << 4)
        scales = case.constant(case.rng.random([9, 2], "f"))
        return case.op(
            MS + "GatherBlockQuantized", case.constant(stored), case.input(np.array([[3, 0, 8]])), scales, block_size=16
        )

    @lowered
    def test_an_lstm_with_quantized_weights(self, case):
        dtype, size = case.pick(np.uint8, np.int8), case.pick(6, 21)
        direction, count = case.pick(({}, 1), ({"direction": "reverse"}, 1), ({"direction": "bidirectional"}, 2))
        weights = [case.constant(codes(case, [count, rows, 4 * size], dtype)) for rows in (5, size)]
        each = case.pick([count], [count, 4 * size])
        scales = case.constant((1 + case.rng.random(each)) / 500, "f")
        parameters = [scales, case.constant(np.full(each, 120 if dtype is np.uint8 else 0, dtype))] * 2
        x, bias = case.input(case.array([3, case.pick(1, 2, 30), 5])), case.constant(case.array([count, 8 * size]))
        op = MS + "DynamicQuantizeLSTM"
        return (
            case.op(op, x, *weights, bias, *[""] * 4, *parameters, hidden_size=size, outputs=3, **direction),
            None,
            0.03,
        )

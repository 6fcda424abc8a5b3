"""Graphs with QuantizeLinear and DequantizeLinear around each op. Scales are powers of two, so all sums are exact."""

import numpy as np

from tests.conformance.harness import Case, Comparison, lowered


def any_codes(case, shape, dtype):
    return case.rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max + 1, shape, dtype)


def bell_codes(case, shape, dtype):
    """As trained weights lie, so that a few pairs are too large for 16 bits."""
    middle = 128 if dtype is np.uint8 else 0
    return (np.clip(case.array(shape) * case.pick(12, 20, 32), -128, 127) + middle).astype(dtype)


class Network:
    """Each layer takes the last one's result, and some take an earlier one's too."""

    def __init__(self, case):
        self.case, self.dtype = case, case.pick(np.uint8, np.int8)
        self.shape = [case.number(1, 2), case.pick(3, 8, 17, 24), case.number(3, 12), case.number(3, 19)]
        self.codes = []
        self.x = self.requantized(case.data(self.shape))
        self.earlier = {}

    def parameters(self, scale):
        zero = self.case.pick(0, 101, 128) - (128 if self.dtype is np.int8 else 0)
        return self.case.constant(scale, "f"), self.case.constant(zero, self.dtype)

    def requantized(self, x):
        parameters = self.parameters(self.case.pick(2**-5, 2**-5, 2**-4))
        self.codes.append(self.case.op("QuantizeLinear", x, *parameters))
        return self.case.op("DequantizeLinear", self.codes[-1], *parameters)

    def weights(self, shape, axis, depth):
        case, dtype = self.case, self.case.pick(np.int8, np.int8, np.uint8)
        each = case.pick([], [shape[axis]])
        scales = 2.0 ** -(case.rng.integers(5, 7, each) + depth.bit_length() // 2)
        zeros = case.pick(np.full(each, 128 if dtype is np.uint8 else 0, dtype), bell_codes(case, each, dtype))
        codes = case.constant(case.pick(any_codes, bell_codes)(case, shape, dtype))
        return case.op("DequantizeLinear", codes, case.constant(scales, "f"), case.constant(zeros), axis=axis)

    def conv(self, is_depthwise=False):
        case, channels = self.case, self.shape[1]
        groups = channels if is_depthwise else case.pick(1, 1, 2 - channels % 2)
        outputs = channels if is_depthwise else groups * case.pick(4, 9, 12)
        side = case.pick(3, 3, 5) if is_depthwise else case.pick(1, 3) if channels <= 24 else 1
        stride, dilation = case.pick((1, 1), (1, 1), (2, 1), (1, 2), (1, 5))
        shape = [outputs, channels // groups, side, side]
        bias = case.constant(case.rng.integers(-64, 64, outputs) / 64, "f")
        settings = {"strides": [stride] * 2, "dilations": [dilation] * 2, "pads": [side // 2 * dilation] * 4}
        y = case.op("Conv", self.x, self.weights(shape, 0, shape[1] * side * side), bias, group=groups, **settings)
        self.shape = [self.shape[0], outputs, *[-(-size // stride) for size in self.shape[2:]]]
        return case.op("Relu", y) if case.pick(True, False) else y

    def depthwise(self):
        return self.conv(is_depthwise=True)

    def dense(self):
        depth, self.shape[3] = self.shape[3], self.case.pick(5, 19)
        return self.case.op("MatMul", self.x, self.weights([depth, self.shape[3]], 1, depth))

    def gated(self):
        gate = self.requantized(self.case.op("HardSigmoid", self.x, alpha=0.25))
        return self.case.op("Mul", self.x, gate)

    def with_a_number(self):
        case = self.case
        coded = case.op("DequantizeLinear", case.constant(any_codes(case, [], self.dtype)), *self.parameters(2**-7))
        operands = [self.x, case.pick(coded, case.constant(-0.75, "f"))]
        return case.op(case.pick("Add", "Sub", "Mul", "Max"), *operands[:: case.pick(1, -1)])

    def with_another(self):
        case = self.case
        other = self.earlier.get(tuple(self.shape))
        if other in (None, self.x) or case.pick(True, False):
            other = self.requantized(case.data([case.pick(size, 1) for size in self.shape]))
        return case.op(case.pick("Add", "Mul"), self.x, other)

    def joined(self):
        axis = self.case.pick(1, 1, 3)
        other = self.requantized(self.case.data(self.shape))
        self.shape[axis] *= 3
        return self.case.op("Concat", self.x, other, self.x, axis=axis)

    def pooled(self):
        op = self.case.pick("MaxPool", "MaxPool", "AveragePool")
        return self.case.op(op, self.x, kernel_shape=[2, 2], pads=[0, 1, 1, 0])

    def enlarged(self):
        self.shape[2:] = [2 * size for size in self.shape[2:]]
        return self.case.op("Resize", self.x, "", self.case.constant([1, 1, 2, 2], "f"))

    def turned(self):
        order = self.case.pick([0, 2, 3, 1], [0, 3, 1, 2], [0, 1, 3, 2])
        self.shape = [self.shape[axis] for axis in order]
        return self.case.op("Transpose", self.x, perm=order)

    def reshaped(self):
        self.shape[2:] = self.shape[:1:-1]
        return self.case.op("Reshape", self.x, self.case.ints(self.shape))

    def cut(self):
        self.shape[1] = -(-self.shape[1] // 2)
        return self.case.op("Slice", self.x, *[self.case.ints([each]) for each in (0, 999, 1, 2)])

    def grow(self):
        layers = [self.conv, self.conv, self.depthwise, self.dense, self.gated, self.with_a_number, self.with_another]
        layers += [self.pooled, self.turned, self.reshaped, self.cut]
        layers += [self.joined, self.enlarged] if max(self.shape) < 25 else []
        self.earlier[tuple(self.shape)] = self.x
        self.x = self.requantized(self.case.pick(*layers)())


class Qdq(Comparison):
    @lowered
    def test_random_networks(self, case):
        network = Network(case)
        for _ in range(case.number(2, 9)):
            network.grow()
        ends = [network.x, case.op("GlobalAveragePool", network.x), case.op("Sigmoid", network.x)]
        return [*ends, case.pick(*network.codes)]

    def test_one_tensor_of_codes_under_two_shapes(self):
        case = Case(0)
        x = case.op("DequantizeLinear", case.input(any_codes(case, [1, 9], np.int8)), case.constant(0.5, "f"))
        self.compare(case, case.op("Sub", x, case.op("Reshape", x, case.ints([9, 1]))))

    @lowered
    def test_integer_convolutions_are_exact_for_any_bytes(self, case):
        x_type, w_type = case.pick(np.uint8, np.int8), case.pick(np.uint8, np.int8)
        channels, side = case.pick(1, 3, 16, 70), case.pick(1, 3, 5)
        groups = case.pick(1, 1, channels)
        shape = [channels if groups > 1 else case.pick(1, 20, 70), channels // groups, side, side]
        x = case.pick(any_codes(case, [1, channels, 7, 11], x_type), np.full([1, channels, 5, 5], -1).astype(x_type))
        weights = case.pick(any_codes, bell_codes)(case, shape, w_type)
        x_zero, w_zero = any_codes(case, [], x_type), case.pick(any_codes, bell_codes)(case, [], w_type)
        padded = np.pad(x.astype("l") - x_zero, [(0, 0), (0, 0), (1, 0), (0, 2)])
        windows = np.lib.stride_tricks.sliding_window_view(padded, (side, side), (2, 3))
        sums = np.einsum(
            "nchwij,fcij->nfhw" if groups == 1 else "nchwij,ckij->nchw", windows, weights - w_zero.astype("l")
        )
        operands = [case.input(x), case.constant(weights), case.input(x_zero), case.constant(w_zero)]
        return case.op("ConvInteger", *operands, group=groups, pads=[1, 0, 0, 2]), [sums.astype("i")]

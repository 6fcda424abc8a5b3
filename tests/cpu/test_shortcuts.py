"""The patterns that the CPU plugin fuses or does with less arithmetic, against ONNX Runtime's plain kernels."""

import numpy as np

from tests.conformance.harness import Case, Comparison, hosts, open_session, seeded
from tests.conformance.test_quantized import codes


class Winograd(Comparison):
    """The method serves only learned filters that feed a learned layer."""

    def mixed(self, case, y, channels):
        return case.op("Conv", y, case.constant(case.array([9, channels, 1, 1])))

    @seeded
    def test_any_size_and_padding(self, case):
        channels, filters = case.pick(16, 35, 150), case.pick(24, 64, 81)
        x = case.data([case.number(1, 2), channels, *case.numbers(2, 7, 33)])
        weights = case.constant(case.array([filters, channels, 3, 3]))
        y = case.op("Conv", x, weights, case.constant(case.array([filters])), pads=case.numbers(4, 0, 2))
        if case.pick(True, False):
            y = case.op("Add", case.op("Conv", y, case.constant(case.array([filters, filters, 3, 3])), pads=[1] * 4), y)
        return self.mixed(case, case.op(case.pick("Relu", "Identity", "HardSwish"), y), filters)

    def test_one_infinity_spoils_only_the_windows_that_hold_it(self):
        for bad in (np.inf, np.nan, 3e38):
            case = Case(0)
            x = case.array([1, 32, 20, 20])
            x[0, 3, 9, 9] = bad
            y = case.op("Conv", case.input(x), case.constant(case.array([32, 32, 3, 3]) / 9), pads=[1] * 4)
            self.compare(case, self.mixed(case, case.op("Tanh", y), 32))


class Slices(Comparison):
    @seeded
    def test_a_product_deeper_than_a_slice(self, case):
        depth, columns = case.pick(1025, 2049, 5000), case.pick(5, 70)
        x, weights = case.array([case.pick(1, 5, 30), depth]), case.array([depth, columns]) / 32
        y = case.op("Gemm", case.input(x), case.either(weights), case.constant(case.array([columns])))
        return case.op(case.pick("Relu", "Identity"), y)


class Separable(Comparison):
    def conv(self, case, x, shape, **attributes):
        bias = case.pick([], [case.constant(case.array(shape[:1]))])
        y = case.op("Conv", x, case.constant(case.array(shape) / 4), *bias, **attributes)
        return case.op(case.pick("Relu", "Identity", "HardSwish"), y)

    @seeded
    def test_any_block_in_one_band_or_many(self, case):
        narrow, wide = case.pick(3, 16), case.pick(6, 40, 200)
        expands = case.pick(True, True, False)
        x = case.input(case.array([case.number(1, 2), narrow if expands else wide, case.pick(9, 31), case.pick(9, 90)]))
        expanded = self.conv(case, x, [wide, narrow, 1, 1]) if expands else x
        geometry = {"strides": case.numbers(2, 1, 3), "dilations": case.numbers(2, 1, 2), "pads": case.numbers(4, 0, 4)}
        y = filtered = self.conv(case, expanded, [wide, 1, *case.numbers(2, 1, 5)], group=wide, **geometry)
        if case.pick(True, True, False):
            y = self.conv(case, y, [narrow, wide, 1, 1], strides=[case.pick(1, 1, 1, 2)] * 2)
        return list(dict.fromkeys([y, case.pick(y, y, y, filtered)]))

    @seeded
    def test_with_a_residual(self, case):
        x = case.input(case.array([2, 8, case.pick(3, 40), 60]))
        y = self.conv(case, self.conv(case, x, [150, 8, 1, 1]), [150, 1, 3, 3], group=150, pads=[1] * 4)
        y = case.op("Conv", y, case.constant(case.array([8, 150, 1, 1])))
        return case.op("Relu", case.op("Add", y, case.pick(x, case.input(case.array([2, 8, 1, 1])))))


class Attention(Comparison):
    @seeded
    def test_however_it_is_spelled(self, case):
        batch, heads, depth = case.number(1, 2), case.number(1, 3), case.pick(4, 32, 70)
        queries, keys = case.pick(1, 7, 60), case.pick(1, 16, 75)
        scale = case.constant(depth**-0.25, "f")
        q = case.op("Transpose", case.input(case.array([batch, queries, heads, depth])), perm=[0, 2, 1, 3])
        k = case.op("Transpose", case.input(case.array([batch, keys, case.pick(1, heads), depth])), perm=[0, 2, 3, 1])
        v = case.input(case.array([batch, heads, keys, case.pick(depth, 5)]))
        if case.pick(True, False):
            scores = case.op("MatMul", case.op("Mul", q, scale), case.op("Mul", scale, k))
        else:
            scores = case.op("Div", case.op("MatMul", q, k), case.constant(depth**0.5, "f"))
        if shape := case.pick(None, [batch, 1, 1, keys], [queries, keys], [heads, queries, 1]):
            scores = case.op("Add", *case.rng.permutation([scores, case.either(case.array(shape))]))
        weights = case.op("Softmax", scores, axis=case.pick(-1, -1, 3, 2))
        y = case.op("MatMul", weights, v)
        y = case.op("Transpose", y, perm=case.pick([0, 2, 1, 3], [0, 1, 3, 2]))
        return [y, *case.pick([], [], [weights], [scores])]

    def test_a_query_with_every_key_masked(self):
        for zeroes in (False, True):
            case = Case(1)
            q, k, v = (case.input(case.array([2, 20, 20])) for _ in range(3))
            mask = np.triu(np.full([20, 20], -np.inf, "f"))
            weights = case.op("Softmax", case.op("Add", case.op("MatMul", q, k), case.input(mask)))
            if zeroes:
                weights = case.op("Where", case.op("IsNaN", weights), case.constant(0, "f"), weights)
            self.compare(case, case.op("MatMul", weights, v))


class Chains(Comparison):
    @seeded
    def test_any_chain_with_any_broadcast(self, case):
        shape = [*case.shape(0, 3), case.pick(1, 7, 40, 1100)]
        values = [case.data(shape)]
        for _ in range(case.number(2, 9)):
            op = case.pick("Add", "Sub", "Mul", "Max", "Min", "Relu", "Tanh", "Sigmoid", "Abs", "Neg", "Elu", "Sin")
            operands = [values[-1]]
            if op in ("Add", "Sub", "Mul", "Max", "Min"):
                other = [case.pick(1, size) for size in shape[case.number(0, len(shape)) :]]
                operands.insert(case.number(0, 1), case.pick(case.either(case.array(other)), case.pick(*values)))
            values.append(case.op(op, *operands))
        return list(dict.fromkeys([values[-1], case.pick(*values[1:])]))

    @seeded
    def test_swish_and_its_lookalikes(self, case):
        x, other = case.data([2, 3, 9]), case.data([2, 3, 9])
        gate = case.op("Sigmoid", case.pick(x, x, other, case.op("Mul", x, case.constant(1.702, "f"))))
        return [case.op("Mul", *case.rng.permutation([x, gate])), *case.pick([], [gate])]


class Integers(Comparison):
    def dequantized(self, case, values, axis=None):
        each = [] if axis is None else [values.shape[axis]]
        scale = case.constant(2.0 ** -case.rng.integers(5, 8, each), "f")
        zero = case.constant(codes(case, each, values.dtype.type) * case.number(0, 1))
        given = case.input(values) if axis is None else case.constant(values)
        return case.op("DequantizeLinear", given, scale, zero, axis=axis or 0)

    @seeded
    def test_a_convolution_between_quantizers(self, case):
        groups, kernel = case.pick(1, 1, 2), case.numbers(2, 1, 3)
        channels, filters = case.pick(1, 3, 16, 37), groups * case.pick(1, 9, 70)
        x = self.dequantized(case, codes(case, [2, groups * channels, 7, 9], case.pick(np.uint8, np.int8)))
        weights = codes(case, [filters, channels, *kernel], case.pick(np.uint8, np.int8))
        bias = case.pick([], [case.constant(case.array([filters]))])
        geometry = {"group": groups, "pads": case.numbers(4, 0, 1), "strides": case.numbers(2, 1, 2)}
        y = case.op("Conv", x, self.dequantized(case, weights, case.pick(0, 0, 1)), *bias, **geometry)
        return case.op(case.pick("Relu", "Identity"), y)

    @seeded
    def test_a_matrix_product_between_quantizers(self, case):
        depth, columns, turned = case.pick(1, 37, 300), case.pick(1, 9, 70), case.number(0, 1)
        x = self.dequantized(case, codes(case, [case.pick(1, 13), depth], case.pick(np.uint8, np.int8)))
        weights = codes(case, [columns, depth] if turned else [depth, columns], case.pick(np.uint8, np.int8))
        w = self.dequantized(case, weights, case.number(0, 1))
        return case.op("Gemm", x, w, case.constant(case.array([columns])), transB=turned)

    def test_the_extremes_do_not_saturate(self):
        for low in (-128, 127):
            case = Case(0)
            a, b = np.full([7, 4000], 255, np.uint8), np.full([4000, 20], low, np.int8)
            self.compare(case, case.op("MatMulInteger", case.input(a), case.constant(b)), [a.astype("i") @ b])

    @seeded
    def test_constant_filters_give_the_same_bytes_as_given_ones(self, case):
        filters, zeros = codes(case, [20, 9, 3, 3], np.int8), np.full(20, codes(case, [], np.int8))
        x = [case.input(codes(case, [1, 9, 6, 6])), case.constant(2**-5, "f"), case.constant(codes(case, []))]
        rest = [case.constant(2.0 ** -case.rng.integers(5, 8, 20), "f"), case.constant(zeros)]
        rest += [case.constant(1, "f"), case.constant(128, "B"), case.constant(case.rng.integers(-999, 999, 20), "i")]
        outputs = [case.op("QLinearConv", *x, w(filters), *rest, pads=[1] * 4) for w in (case.constant, case.input)]
        for host in hosts().values():
            np.testing.assert_array_equal(*open_session(case.model(*outputs).SerializeToString(), host).run(case.feeds))
        return outputs[0]

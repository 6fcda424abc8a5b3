"""Convolution, pooling and matrix products, and the nodes that they absorb."""

import itertools
import math

import numpy as np

from tests.conformance.harness import Case, Comparison, lowered, seeded
from tests.conformance.test_compact import with_tail


def window(case, rank):
    """An input's spatial size, a kernel that fits it, and the other attributes."""
    kernel = case.numbers(rank, 1, 4 if rank < 3 else 2)
    attributes = {"strides": case.numbers(rank, 1, 3), "dilations": [1] * rank}
    if case.pick(True, True, False):
        attributes["pads"] = [case.number(0, size - 1) for size in kernel * 2]
        attributes["dilations"] = case.numbers(rank, 1, 2)
    else:
        attributes["auto_pad"] = case.pick("SAME_UPPER", "SAME_LOWER", "VALID")
        # ONNX Runtime shifts a window that is narrower than its stride, where ONNX pads nothing.
        attributes["strides"] = list(map(min, attributes["strides"], kernel))
    size = [(k - 1) * d + case.number(1, 20 // rank) for k, d in zip(kernel, attributes["dilations"], strict=True)]
    return size, kernel, attributes


def activation(case, value):
    op = case.pick("Relu", "Clip", "LeakyRelu", "HardSigmoid", "HardSwish", "Sigmoid", "Tanh", "Gelu", "Identity")
    bounds = [case.either(-0.5, np.float32), case.either(0.7, np.float32)] if op == "Clip" else []
    return case.op(op, value, *bounds)


def convolution(case, x, channels, filters, kernel, groups=1, **attributes):
    weights = case.array([filters, channels // groups, *kernel])
    bias = [case.either(case.array([filters]))] if case.pick(True, False) else []
    scaled = weights / np.float32(np.sqrt(weights[0].size))
    return case.op("Conv", x, case.either(scaled), *bias, group=groups, **attributes)


def plain_convolution(x, weights, pads):
    padded = np.pad(x.astype(float), [(0, 0), (0, 0), *zip(pads[: x.ndim - 2], pads[x.ndim - 2 :], strict=True)])
    size = [n - k + 1 for n, k in zip(padded.shape[2:], weights.shape[2:], strict=True)]
    y = np.zeros([len(x), len(weights), *size])
    for tap in itertools.product(*map(range, weights.shape[2:])):
        part = padded[(..., *[slice(k, k + n) for k, n in zip(tap, size, strict=True)])]
        y += np.einsum("nc...,fc->nf...", part, weights[(..., *tap)])
    return y.astype(np.float32)


class Convolution(Comparison):
    @seeded
    def test_dense_and_grouped(self, case):
        size, kernel, attributes = window(case, case.pick(1, 2, 2, 3))
        groups = case.pick(1, 1, 2, 3)
        channels, filters = groups * case.pick(1, 3, 8, 50), groups * case.pick(1, 2, 16, 21, 70)
        x = case.data([case.number(1, 3), channels, *size])
        return convolution(case, x, channels, filters, kernel, groups, **attributes)

    @seeded
    def test_depthwise(self, case):
        size, kernel, attributes = window(case, case.pick(1, 2, 2, 3))
        channels = case.pick(2, 8, 19, 48)
        x = case.data([case.number(1, 2), channels, *size])
        return activation(case, convolution(case, x, channels, channels, kernel, channels, **attributes))

    @seeded
    def test_absorbed_nodes(self, case):
        shape = [2, case.pick(4, 5, 24), 4, case.pick(4, 5)]
        channels = shape[1]
        x = case.data(shape)
        values = [convolution(case, x, channels, channels, [3, 3], case.pick(1, 1, channels), pads=[1] * 4)]
        for _ in range(case.number(0, 3)):
            op = case.pick("BatchNormalization", "Add", "Mul")
            if op == "BatchNormalization":
                others = [case.constant(np.abs(case.array([channels])) + 0.5) for _ in range(4)]
                values.append(case.op(op, values[-1], *others))
            else:
                # Only some of these are one value for each channel.
                dims = case.pick([], [channels, 1, 1], [1, channels, 1, 1], [shape[3]], [4, 1], [1, 1, channels, 1, 1])
                values.append(case.op(op, *case.rng.permutation([values[-1], case.constant(case.array(dims))])))
                if len(dims) == 5:
                    break
        residual = case.pick(x, case.data(shape), case.data([1, channels, 1, 1]), values[0])
        total = activation(case, case.op("Add", *case.rng.permutation([values[-1], residual])))
        return [total, *case.pick([], [], [case.pick(*values)])]

    def test_a_residual_larger_than_the_result_broadcasts_it(self):
        case = Case(0)
        case.shapes = "ranked"
        y = convolution(case, case.data([1, 3, 3, 3]), 3, 5, [3, 3])
        self.compare(case, case.op("Relu", case.op("Add", y, case.data([2, 5, 4, 6]))))

    def test_sizes_beyond_one_cache_block(self):
        for channels, filters, side, kernel in [(300, 40, 15, 3), (3, 24, 61, 7), (900, 130, 5, 1)]:
            case = Case(side)
            x = case.data([2, channels, side, side])
            self.compare(case, convolution(case, x, channels, filters, [kernel] * 2, pads=[kernel // 2] * 4))

    def test_padding_wider_than_the_kernel_and_four_spatial_axes(self):
        for size, pads in [([3, 2], [5, 0, 1, 6]), ([3, 4, 2, 3], [1, 0, 1, 0, 0, 1, 1, 1])]:
            case = Case(1)
            x, weights = case.array([2, 3, *size]), case.array([5, 3] + [2] * len(size))
            y = case.op("Conv", case.input(x), case.constant(weights), pads=pads)
            self.compare(case, y, [plain_convolution(x, weights, pads)])

    def test_an_infinite_scale_is_not_folded_into_the_weights(self):
        case = Case(0)
        y = case.op("Conv", case.input(np.ones([1, 2, 1, 1], "f")), case.constant([[[[1]], [[0]]]], "f"))
        self.compare(case, case.op("Mul", y, case.constant(np.inf, "f")))


def windows_of(size, kernel, attributes):
    """For each axis and output position, where the taps lie that are inside the input or its padding."""
    rank = len(size)
    for axis, (length, taps) in enumerate(zip(size, kernel, strict=True)):
        stride, dilation = attributes["strides"][axis], attributes["dilations"][axis]
        extent = (taps - 1) * dilation + 1
        before, after = attributes.get("pads", [0] * 2 * rank)[axis::rank]
        if attributes.get("auto_pad", "").startswith("SAME"):
            total = (math.ceil(length / stride) - 1) * stride + extent - length
            before = total // 2 if attributes["auto_pad"] == "SAME_UPPER" else total - total // 2
            after = total - before
        last = length + after - extent + (stride - 1 if attributes["ceil_mode"] else 0)
        starts = range(-before, min(last + 1, length), stride)
        yield [range(start, min(start + extent, length + after), dilation) for start in starts]


def plain_pool(x, kernel, attributes):
    """Maxima, their indexes and means. ONNX Runtime departs from ONNX on uneven padding, and on indexes in u8."""
    axes = list(windows_of(x.shape[2:], kernel, attributes))
    indexes = np.arange(x[0, 0].size).reshape(x.shape[2:], order="F" if attributes.get("storage_order") else "C")
    planes = np.arange(x.shape[0] * x.shape[1]).reshape(x.shape[:2]) * indexes.size
    results = []
    for ranges in itertools.product(*axes):
        inside = np.ix_(*[[at for at in taps if 0 <= at < n] for taps, n in zip(ranges, x.shape[2:], strict=True)])
        values = x[(..., *inside)].reshape(*x.shape[:2], -1)
        count = math.prod(map(len, ranges)) if attributes.get("count_include_pad") else values.shape[-1]
        results.append((values.max(-1), planes + indexes[inside].ravel()[values.argmax(-1)], values.sum(-1) / count))
    return [np.stack(each, -1).reshape(*x.shape[:2], *map(len, axes)) for each in zip(*results, strict=True)]


class Pooling(Comparison):
    def pool(self, case, op, dtype, outputs=1, **more):
        size, kernel, attributes = window(case, case.number(1, 3))
        attributes |= {"ceil_mode": case.number(0, 1) if "pads" in attributes else 0, **more}
        y = case.op(
            op, case.data([2, case.pick(1, 3, 20), *size], dtype), outputs=outputs, kernel_shape=kernel, **attributes
        )
        return y, plain_pool(case.feeds["x0"], kernel, attributes)

    @seeded
    def test_max(self, case):
        dtype, count = case.pick(np.float32, np.float32, np.uint8, np.float64), case.number(1, 2)
        outputs, expected = self.pool(case, "MaxPool", dtype, count, storage_order=case.number(0, 1))
        return outputs, expected[:count]

    @seeded
    def test_average(self, case):
        output, expected = self.pool(case, "AveragePool", np.float32, count_include_pad=case.number(0, 1))
        return output, expected[2:]

    @seeded
    def test_global(self, case):
        return case.op(
            case.pick("GlobalAveragePool", "GlobalMaxPool"), case.data([2, case.pick(3, 70), *case.shape(1, 3)])
        )

    def test_a_long_signal_is_shared_between_threads(self):
        case = Case(0)
        self.compare(case, case.op("AveragePool", case.data([1, 4, 5000]), kernel_shape=[5], pads=[2, 2]))


class MatrixProducts(Comparison):
    @seeded
    def test_mat_mul(self, case):
        rows, depth, columns = case.pick(1, 5, 7, 13, 200), case.pick(1, 8, 33, 800), case.pick(1, 8, 17, 64, 100)
        left, right = case.pick(([], []), ([2], []), ([], [3]), ([2, 1], [3]), ([3], [3]), ([2], [1, 1]))
        a, b = [*left, *case.pick([rows], [rows], [rows] if left else []), depth], [*right, depth]
        dtype = case.pick(np.float32, np.float32, np.float32, np.float64, np.int32, np.uint64)
        b += case.pick([columns], [columns], [columns] if right else [])
        x, weights = case.array(a, dtype), case.array(b, dtype)
        # One sum may cancel to nearly nothing, and so has no scale to compare by.
        if len(a) + len(b) < 4 or rows * columns < 9:
            x, weights = np.abs(x), np.abs(weights)
        return case.op("MatMul", case.input(x), case.either(weights))

    @lowered
    def test_a_few_rows_meet_a_matrix_that_may_be_turned(self, case):
        rows, depth, columns = case.pick(1, 1, 2, 6, 7), case.pick(1, 9, 64), case.pick(9, 40, 150, 1100)
        batch, order = case.pick(([], None), ([], [1, 0]), ([3], None), ([3], [0, 2, 1]), ([2], [1, 2, 0]))
        weights = case.array([*batch, depth, columns])
        b = case.either(weights.transpose(np.argsort(order))) if order else case.either(weights)
        x = case.array([*batch, rows, depth])
        y = case.op("MatMul", case.input(x), case.op("Transpose", b, perm=order) if order else b)
        return with_tail(case, y, x.astype("d") @ weights)

    @seeded
    def test_gemm(self, case):
        rows, depth, columns = case.pick(1, 4, 9), case.pick(1, 7, 40), case.pick(9, 16, 35)
        flags = {"transA": case.number(0, 1), "transB": case.number(0, 1)}
        a = case.data([depth, rows] if flags["transA"] else [rows, depth])
        b = case.either(case.array([columns, depth] if flags["transB"] else [depth, columns]))
        c = case.pick(None, [], [1], [columns], [1, columns], [rows, 1], [rows, columns])
        c = [] if c is None else [case.either(case.array(c))]
        return case.op("Gemm", a, b, *c, alpha=case.pick(1.0, -0.5), beta=case.pick(1.0, 0.0, 2.5), **flags)

    @seeded
    def test_absorbed_nodes(self, case):
        rows, columns = case.pick(4, 7), case.pick(4, 7, 40)
        y = case.op("MatMul", case.data([2, rows, 9]), case.either(case.array([9, columns]) / np.float32(3)))
        for _ in range(case.number(0, 2)):
            y = case.op(case.pick("Add", "Mul"), y, case.constant(case.array(case.pick([], [columns], [rows, 1]))))
        return activation(case, case.op("Add", y, case.data(case.pick([2, rows, columns], [2, 1, columns]))))

    @seeded
    def test_attention_with_a_past_and_shared_heads(self, case):
        case.opset, case.shapes = 23, case.pick("static", "ranked")
        past, length, shared = case.number(0, 5), case.number(1, 6), case.pick(1, 2, 4)
        q, k, v = (
            case.array([2, 4, length, 8]),
            case.array([2, shared, past + length, 8]),
            case.array([2, shared, past + length, 5]),
        )
        new, old = (
            [case.input(each[:, :, past:]) for each in (k, v)],
            [case.input(each[:, :, :past]) for each in (k, v)],
        )
        scores = q @ np.repeat(k, 4 // shared, 1).swapaxes(2, 3) / np.float32(math.sqrt(8))
        weights = np.tril(np.exp(scores), past)
        y = weights / weights.sum(-1, keepdims=True) @ np.repeat(v, 4 // shared, 1)
        return case.op("Attention", case.input(q), *new, "", *old, is_causal=1, outputs=3), [y, k, v]

    def test_empty_operands(self):
        for a, b in [([0, 3], [3, 4]), ([2, 0], [0, 4]), ([2, 3], [3, 0]), ([0, 2, 3], [1, 3, 4])]:
            for place in ("input", "constant"):
                case = Case(0)
                x, weights = case.array(a), case.array(b)
                self.compare(case, case.op("MatMul", case.input(x), getattr(case, place)(weights)), [x @ weights])

"""Weights in half floats and in a few bits, however they are spelled. The expected values are NumPy's, in f64."""

import ml_dtypes
import numpy as np

from tests.conformance.harness import BACKEND, SEEDS, Case, Comparison, hosts, lowered, open_session, seeded
from tests.models import assert_same, reference

MS = "com.microsoft."
ROWS = (1, 1, 2, 3, 4, 5, 13, 50)
CODES = {
    np.uint8: (0, 256),
    np.int8: (-128, 128),
    ml_dtypes.uint4: (0, 16),
    ml_dtypes.int4: (-8, 8),
    ml_dtypes.uint2: (0, 4),
    ml_dtypes.int2: (-2, 2),
}


def packed(codes, bits):
    """Along the last axis, the first in the low bits."""
    each = 8 // bits
    padded = np.pad(codes, [(0, 0)] * (codes.ndim - 1) + [(0, -codes.shape[-1] % each)])
    return (padded.reshape(*codes.shape[:-1], -1, each) << np.arange(each) * bits).sum(-1).astype("B")


def n_bits(case, x, columns, bits, block, zeros="none", **settings):
    """Adds a MatMulNBits of the array `x`. Gives its output and its weights."""
    depth = x.shape[-1]
    blocks = -(-depth // block)
    codes = case.rng.integers(0, 2**bits, [columns, blocks, block])
    scales = (case.array([columns, blocks]) / 2**bits).astype(x.dtype)
    centres = case.rng.integers(0, 2**bits, scales.shape) if zeros != "none" else np.full(scales.shape, 2 ** (bits - 1))
    centres = (centres + 0.25).astype(x.dtype) if zeros == "floats" else centres
    inputs = [case.input(x), case.constant(packed(codes, bits)), case.constant(scales)]
    if zeros != "none":
        inputs.append(case.constant(centres if zeros == "floats" else packed(centres, bits)))
    weights = ((codes - centres[..., None].astype("d")) * scales[..., None]).reshape(columns, -1)[:, :depth].T
    return case.op(MS + "MatMulNBits", *inputs, K=depth, N=columns, bits=bits, block_size=block, **settings), weights


def dequantized(case, shape, axis):
    """A matrix from DequantizeLinear, whose blocks, if it has any, lie along `axis`. Gives its name and its value."""
    case.opset = 25
    dtype = case.pick(*CODES)
    block = case.pick(16, 32, 48, 8, 3)
    blocked = [-(-size // block) if i == axis else size for i, size in enumerate(shape)]
    size, settings = case.pick(
        ([], {}),
        ([shape[1 - axis]], {"axis": 1 - axis}),
        ([shape[axis]], {"axis": axis}),
        *[(blocked, {"axis": axis - case.pick(0, 2), "block_size": block})] * 4,
    )
    codes, scales = case.rng.integers(*CODES[dtype], shape), case.array(size)
    zeros = case.rng.integers(*CODES[dtype], size) if case.pick(True, False) else None

    def spread(parameter):
        if "block_size" in settings:
            return np.repeat(parameter, block, axis).take(range(shape[axis]), axis)
        return np.expand_dims(parameter, 1 - settings["axis"]) if settings else parameter

    inputs = [case.constant(codes, dtype), case.constant(scales)] + (
        [] if zeros is None else [case.constant(zeros, dtype)]
    )
    value = (codes - (0 if zeros is None else spread(zeros))) * spread(scales).astype("d")
    return case.op("DequantizeLinear", *inputs, **settings), value


def halves(case, shape):
    """A Cast of a constant, and its value."""
    narrow = case.array(shape).astype(case.pick(np.float16, ml_dtypes.bfloat16))
    return case.op("Cast", case.constant(narrow), to=1), narrow.astype("f")


def with_tail(case, y, value):
    """What a product does itself: a scale and a shift for each column, a residual and an activation."""
    for op, apply, shape in (("Mul", np.multiply, value.shape[-1:]), ("Add", np.add, value.shape[-1:])):
        if case.pick(True, False):
            other = case.array(shape)
            y, value = case.op(op, y, case.constant(other)), apply(value, other)
    if case.pick(True, False):
        other = case.array(value.shape)
        y, value = case.op("Add", y, case.input(other)), value + other
    y, value = case.pick((y, value), (case.op("Relu", y), np.maximum(value, 0)), (case.op("Abs", y), np.abs(value)))
    return y, [value.astype("f")]


class Coded(Comparison):
    @lowered
    def test_any_width_and_block_meets_any_number_of_rows(self, case):
        x = case.array([*case.pick([], [2]), case.pick(*ROWS), case.pick(16, 40, 77, 128, 600)])
        zeros = case.pick("none", "bytes", "floats")
        y, weights = n_bits(case, x, case.pick(1, 16, 37, 70), case.pick(2, 4, 8), case.pick(16, 32, 128), zeros)
        return with_tail(case, y, x @ weights)

    @lowered
    def test_a_model_in_f16_keeps_its_scales(self, case):
        x = case.array([case.pick(*ROWS), 96], np.float16)
        y, weights = n_bits(case, x, 21, case.pick(2, 4, 8), 32, case.pick("none", "bytes", "floats"))
        return y, [(x @ weights).astype("e")], 1e-3

    @lowered
    def test_bytes_lose_nothing_of_rows_that_they_can_hold(self, case):
        """Each group of 32 is a multiple of whole numbers that reach 127, as do all of the first, to fill the sums."""
        rows, groups = case.pick(*ROWS), case.pick(1, 2, 5, 19)
        whole = case.rng.integers(-127, 128, [rows, groups, 32])
        whole[:, :, 0], whole[0, 0] = -127, 127
        x = (whole * case.array([rows, groups, 1])).reshape(rows, -1)[:, : 32 * groups - case.pick(0, 0, 5)].astype("f")
        zeros, bits = case.pick("none", "bytes", "floats"), case.pick(2, 4, 8)
        y, weights = n_bits(case, x, case.pick(5, 16, 70), bits, case.pick(32, 64, 256), zeros, accuracy_level=4)
        return with_tail(case, y, x @ weights)

    def test_bytes_err_no_more_than_onnx_runtimes(self):
        for bits, block in ((4, 32), (4, 128), (8, 32)):
            case = Case(bits + block)
            x = case.array([9, 512]) * np.exp(case.array([512]))
            y, weights = n_bits(case, x, 200, bits, block, accuracy_level=4)
            model = case.model(y).SerializeToString()
            theirs = np.linalg.norm(reference(model).run(None, case.feeds)[0] - x @ weights)
            # Where ONNX Runtime has no such kernel, half a step of the largest is what rounding may cost.
            limit = 1.01 * theirs if theirs > 1e-2 else np.abs(x).max() / 254 * np.linalg.norm(weights) * 3
            for host in hosts().values():
                self.assertLess(np.linalg.norm(open_session(model, host).run(case.feeds)[0] - x @ weights), limit)

    def test_bytes_keep_a_nan_or_an_infinity_to_its_row(self):
        case = Case(0)
        x = case.array([4, 64])
        x[0, 3], x[1, 40], x[2] = np.nan, np.inf, 0
        y, weights = n_bits(case, x, 9, 4, 32, accuracy_level=4)
        for host in hosts().values():
            (result,) = open_session(case.model(y).SerializeToString(), host).run(case.feeds)
            self.assertFalse(np.isfinite(result[:2]).any())
            assert_same([result[2:]], [(x[2:] @ weights).astype("f")], 0.02)

    @lowered
    def test_a_product_of_dequantised_weights(self, case):
        x, columns = case.array([case.pick(*ROWS), case.pick(16, 50, 96)]), case.pick(3, 16, 35)
        form = case.pick("MatMul", "MatMul", "Transpose", "Gemm")
        if form == "MatMul":
            name, weights = dequantized(case, [x.shape[1], columns], 0)
            return case.op("MatMul", case.input(x), name), [(x @ weights).astype("f")]
        name, weights = dequantized(case, [columns, x.shape[1]], 1)
        if form == "Transpose":
            return case.op("MatMul", case.input(x), case.op("Transpose", name)), [(x @ weights.T).astype("f")]
        bias, alpha = case.array(case.pick([columns], [1])), case.pick(1.0, 1.0, 2.0)
        y = case.op("Gemm", case.input(x), name, case.either(bias), transB=1, alpha=alpha)
        return y, [(alpha * x @ weights.T + bias).astype("f")]

    @lowered
    def test_a_dequantised_table_that_is_also_the_last_layer(self, case):
        name, table = dequantized(case, [30, case.pick(32, 96, 20)], 1)
        ids = case.rng.integers(-30, 30, case.pick([], [5], [2, 3]))
        x = case.array([2, table.shape[1]])
        outputs = [
            case.op("Gather", name, case.input(ids)),
            case.op("MatMul", case.input(x), case.op("Transpose", name)),
        ]
        return outputs, [table[ids].astype("f"), (x @ table.T).astype("f")]

    def test_a_table_in_blocks_of_any_width_and_bits(self):
        for seed, (bits, block, blocks, has_zeros) in enumerate(
            [
                (4, 32, 3, False),
                (4, 16, 1, True),
                (2, 16, 5, True),
                (8, 16, 3, False),
                (8, 64, 2, True),
                (4, 48, 2, True),
            ]
        ):
            case = Case(seed)
            codes, scales = case.rng.integers(0, 2**bits, [37, blocks, block]), case.array([37, blocks])
            zeros = case.rng.integers(0, 2**bits, scales.shape) if has_zeros else np.full(scales.shape, 2 ** (bits - 1))
            ids = case.rng.integers(-37, 37, [2, 3])
            inputs = [case.constant(packed(codes.reshape(37, -1), bits)), case.input(ids), case.constant(scales)]
            inputs += [case.constant(packed(zeros, bits))] if has_zeros else []
            table = ((codes - zeros[..., None]) * scales[..., None]).reshape(37, -1).astype("f")
            self.compare(case, case.op(MS + "GatherBlockQuantized", *inputs, bits=bits, block_size=block), [table[ids]])

    def test_a_cast_of_bytes_with_any_scale(self):
        for seed, shape in enumerate([None, [], [130], [1, 130], [144, 1], [144, 130]]):
            case = Case(seed)
            x, codes = case.array([3, 144]), case.rng.integers(-128, 128, [144, 130], "b")
            name, scales = case.op("Cast", case.constant(codes), to=1), case.array(shape or [])
            name = name if shape is None else case.op("Mul", name, case.constant(scales))
            expected = x.astype("d") @ (codes * (1 if shape is None else scales))
            self.compare(case, case.op("MatMul", case.input(x), name), [expected.astype("f")])

    @lowered
    def test_the_codebooks_of_bitsandbytes(self, case):
        x, columns, block = case.array([case.pick(*ROWS), 320]), case.pick(3, 40), case.pick(16, 64)
        codes, scales = case.rng.integers(0, 256, columns * 160, "B"), case.array([columns * 320 // block])
        settings = {"K": 320, "N": columns, "block_size": block, "quant_type": case.number(0, 1)}
        return case.op(MS + "MatMulBnb4", case.input(x), case.constant(codes), case.constant(scales), **settings)


class Narrow(Comparison):
    @lowered
    def test_products(self, case):
        x, columns = case.array([case.pick(*ROWS), case.pick(64, 129, 600)]), case.pick(16, 37, 70)
        form = case.pick("MatMul", "MatMul", "Gemm", "turned")
        name, weights = halves(case, [columns, x.shape[1]] if form == "turned" else [x.shape[1], columns])
        if form == "MatMul":
            return with_tail(case, case.op("MatMul", case.input(x), name), x.astype("d") @ weights)
        bias = case.array(case.pick([columns], [len(x), columns]))
        y = case.op("Gemm", case.input(x), name, case.either(bias), transB=int(form == "turned"), alpha=0.5)
        return with_tail(case, y, 0.5 * x.astype("d") @ (weights.T if form == "turned" else weights) + bias)

    @lowered
    def test_convolutions(self, case):
        channels, groups, side = case.pick((24, 1, 3), (40, 1, 1), (32, 2, 3), (128, 128, 3))
        filters = channels if groups == channels else case.pick(28, 48)
        x = case.input(case.array([1, channels, *case.pick([1, 2], [5, 4], [17, 20])]))
        name, weights = halves(case, [filters, channels // groups, side, side])
        bias, factors = case.either(case.array([filters])), case.constant(case.array([filters, 1, 1]))

        def layers(own):
            y = case.op("Mul", case.op("Conv", x, own, bias, group=groups, pads=[side // 2] * 4), factors)
            return case.op("InstanceNormalization", y, *[case.constant(np.ones(filters, "f"))] * 2, epsilon=1e4)

        cast = case.nodes.pop()
        expected = self.expected(case, [layers(case.constant(weights))])
        case.nodes.append(cast)
        return layers(name), expected, 1e-4

    def test_a_table_that_is_also_the_last_layer_in_either_order(self):
        for seed, dtype in enumerate(2 * [np.float32, np.float16, ml_dtypes.bfloat16]):
            case = Case(seed)
            table, ids, x = case.array([70, 30]).astype(dtype), case.rng.integers(-70, 70, [2, 3]), case.array([2, 30])
            stored = case.constant(np.ascontiguousarray(table.T) if seed < 3 else table)
            both = [stored, case.op("Transpose", stored)]
            rows, weights = both[::-1] if seed < 3 else both
            outputs = [
                case.op("Gather", case.op("Cast", rows, to=1), case.input(ids)),
                case.op("Cast", case.op("Gather", rows, case.input(ids)), to=1),
                case.op("MatMul", case.input(x), case.op("Cast", weights, to=1)),
            ]
            self.compare(
                case, outputs, [*2 * [table[ids].astype("f")], (x.astype("d") @ table.T.astype("d")).astype("f")]
            )

    def test_a_table_gives_every_half_float_exactly(self):
        for dtype in (np.float16, ml_dtypes.bfloat16):
            case, table = Case(0), np.arange(2**16, dtype="H").view(dtype).reshape(-1, 4)
            ids = np.arange(len(table))[::-1]
            y = case.op("Gather", case.op("Cast", case.constant(table), to=1), case.input(ids))
            self.compare(case, y, [table[ids].astype("f")], 0)


def decoding_step(_self, case):
    """Long enough for several pieces and spans of keys, with a cache in f32 or in f16."""
    dtype, batch, shared, size = case.pick("f", "f", "e"), case.pick(1, 1, 2), case.number(1, 2), case.pick(8, 40, 64)
    heads, past = shared * case.pick(1, 3, 4), case.pick(0, 255, 700, 1300)
    tokens = 1 if batch == 2 and past else case.pick(1, 1, 3, 70, 270)
    settings = case.pick({}, {}, {"local_window_size": 300}, {"softcap": 2.0}, {"smooth_softmax": 1})
    inputs = [case.input(case.array([batch, tokens, count * size], dtype)) for count in (heads, shared, shared)]
    inputs += [case.input(case.array([batch, shared, past, size], dtype)) for _ in range(2)]
    inputs += [case.input(np.full(batch, past + tokens - 1, "i")), case.input(np.array(past + tokens, "i"))]
    outputs = case.op(MS + "GroupQueryAttention", *inputs, outputs=3, num_heads=heads, kv_num_heads=shared, **settings)
    return outputs, None, 1e-5 if dtype == "f" else 2e-3


class LongContexts(Comparison):
    test_a_step_of_group_query_attention = seeded(decoding_step, SEEDS // 2 if BACKEND == "cpu" else 3)

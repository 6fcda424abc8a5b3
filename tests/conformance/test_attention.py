"""ONNX's Attention, and the forms of it that ONNX Runtime's exporters and its model builder write."""

import numpy as np
from onnx import helper

from tests.conformance.harness import Case, Comparison, evaluated, lowered, open_session
from tests.conformance.test_fused_ops import MS, rotary_tables
from tests.models import assert_same, reference

GQA = MS + "GroupQueryAttention"
HEADS = {"num_heads": 4, "kv_num_heads": 2}


def tokens(case, batch, length, keys=None):
    sizes = [(length, 64), *[(length if keys is None else keys, 32)] * 2]
    return [case.input(case.array([batch, *size])) for size in sizes]


def caches(case, batch, length):
    return [case.input(case.array([batch, 2, length, 16]), name) for name in ("past_key", "past_value")]


def counts(case, ends):
    return [case.input(np.array(ends, "i") - 1, "last"), case.input(np.int32(max(ends)), "total")]


class Attention(Comparison):
    @lowered
    def test_masks_caches_windows_and_caps_together(self, case):
        case.opset = 25
        queries, keys, past = case.number(1, 5), case.number(1, 6), case.pick(0, 0, 3)
        parts = [case.input(case.array(shape)) for shape in ([2, 4, queries, 8], [2, 2, keys, 8], [2, 2, keys, 3])]
        seen = case.rng.random(case.pick([2, 1, queries, past + keys], [queries, past + keys])) < 0.4
        mask = case.pick("", case.input(seen), case.input(np.where(seen, case.array(seen.shape), -np.inf).astype("f")))
        rest = [case.input(case.array([2, 2, past, size])) for size in (8, 3)] if past else []
        rest = rest or case.pick([], ["", "", case.input(np.array(case.numbers(2, 0, keys)))])
        settings = case.pick({"is_causal": 1}, {}, {"right_window_size": 1}) | case.pick({}, {"left_window_size": 1})
        settings |= {"softcap": case.pick(0.0, 0.5), "qk_matmul_output_mode": case.number(1, 3)}
        y, *_, scores = case.op("Attention", *parts, mask, *rest, outputs=4, **settings)
        return evaluated(case, *case.pick([y], [y, scores]))

    def test_a_query_that_sees_no_key_gives_zeros_and_a_nan_in_the_data_stays(self):
        case = Case(0, 23)
        q, k, v = (case.array([1, 1, 3, 4]) for _ in range(3))
        q[0, 0, 2, 0] = np.nan
        mask = np.array([[0, 0, 0], [0, 1, 0], [0, 1, 1]], bool)
        y = case.op("Attention", *map(case.input, [q, k, v, mask]))
        self.compare(case, y, [np.array([[[np.zeros(4), v[0, 0, 1], np.full(4, np.nan)]]], "f")])

    def test_graphs_that_change_the_scores_and_the_weights(self):
        case = Case(0, 26)
        q, k, v = (case.array(shape) for shape in ([2, 4, 3, 8], [2, 2, 5, 8], [2, 2, 5, 6]))
        outer = case.input(case.array([5]))

        def graph(op, *more):
            ports = [[helper.make_tensor_value_info(name, 1, None)] for name in ("given", "changed")]
            return helper.make_graph([helper.make_node(op, ["given", *more], ["changed"])], op, *ports)

        changes = {"score_mod": graph("Add", case.op("Neg", outer)), "prob_mod": graph("Sqrt")}
        y = case.op("ai.onnx.preview.FlexAttention", *map(case.input, [q, k, v]), scale=0.5, **changes)
        weights = np.exp(q @ k.repeat(2, 1).swapaxes(2, 3) / 2 - case.feeds[outer])
        self.compare(case, y, [np.sqrt(weights / weights.sum(3, keepdims=True)) @ v.repeat(2, 1)])


class MultiHead(Comparison):
    def test_a_mask_with_a_last_axis_of_1_broadcasts(self):
        case = Case(0)
        parts = case.input(case.array([2, 3, 8])), case.constant(case.array([8, 24])), case.constant(case.array([24]))
        expected = self.expected(case, [case.op(MS + "Attention", *parts, num_heads=2)])
        self.compare(case, case.op(MS + "Attention", *parts, case.input(np.ones([2, 1], "i")), num_heads=2), expected)

    def test_the_scores_of_cross_attention(self):
        case = Case(0)
        parts = [case.input(case.array(shape)) for shape in ([1, 2, 16], [1, 2, 5, 8], [1, 2, 5, 8])]
        case.op(MS + "MultiHeadAttention", *parts, outputs=["y", "", "", "scores"], num_heads=2)
        q, k, v = (case.feeds[name] for name in parts)
        scores = q.reshape(1, 2, 2, 8).swapaxes(1, 2) @ k.swapaxes(2, 3) / np.float32(8**0.5)
        y = np.exp(scores) / np.exp(scores).sum(3, keepdims=True) @ v
        self.compare(case, ["y", "scores"], [y.swapaxes(1, 2).reshape(1, 2, 16), scores])

    @lowered
    def test_beams_that_share_a_cache_of_fixed_size(self, case):
        filled = case.number(1, 5)
        fresh = [case.input(case.array([4, 1, 64])) for _ in range(3)]
        pasts = [case.array([4, 2, 7, 32]) for _ in range(2)]
        beams = case.rng.integers(0, 2, [2, 2, 7], "i")
        sources = beams.reshape(4, 7)[:, :filled] + np.array([[0], [0], [2], [2]])
        gathered = [case.constant(np.take_along_axis(x[:, :, :filled], sources[:, None, :, None], 0)) for x in pasts]
        plain = case.op(MS + "MultiHeadAttention", *fresh, "", "", "", *gathered, num_heads=2, outputs=3)
        y, *grown = self.expected(case, plain)
        presents = [
            np.concatenate([x[:, :, :filled], new[:, :, -1:], x[:, :, filled + 1 :]], 2)
            for x, new in zip(pasts, grown, strict=True)
        ]
        shared = [*map(case.input, pasts), case.input(np.array([filled], "i"))]
        if case.pick(True, False):
            op, rest, settings = "MultiHeadAttention", ["", *shared, case.input(beams)], {}
        else:
            rest = [*shared, case.input(np.array([2], "i")), case.input(beams)]
            op, settings = "DecoderMaskedMultiHeadAttention", {"past_present_share_buffer": 1}
        return case.op(MS + op, *fresh, "", "", *rest, num_heads=2, outputs=3, **settings), [y, *presents]

    def test_a_projection_with_a_past_of_fixed_size(self):
        case = Case(0)
        parts = case.input(case.array([2, 2, 8])), case.constant(case.array([8, 24])), case.constant(case.array([24]))
        past, settings = case.array([2, 2, 2, 9, 4]), {"num_heads": 2, "unidirectional": 1, "outputs": 2}
        y, grown = self.expected(case, case.op(MS + "Attention", *parts, "", case.input(past[:, :, :, :3]), **settings))
        shared = [case.input(past), "", case.input(np.int32(3))]
        outputs = case.op(
            MS + "Attention", *parts, "", *shared, past_present_share_buffer=1, rotary_embedding_dim=0, **settings
        )
        self.compare(case, outputs, [y, np.concatenate([grown, past[:, :, :, 5:]], 3)])

    @lowered
    def test_rotary_embedding_by_time_row_and_column(self, case):
        x, positions = case.input(case.array(case.pick([2, 3, 32], [2, 2, 3, 16]))), case.rng.integers(0, 20, [3, 2, 3])
        pairs, settings = case.pick((8, {"num_heads": 2}), (6, {"rotary_embedding_dim": 12, "num_heads": 2}))
        settings |= {
            "mrope_section": [pairs - 3, 2, 1],
            "mrope_layout": case.number(0, 1),
            "interleaved": case.number(0, 1),
        }
        return case.op(MS + "MRotaryEmbedding", x, case.input(positions), *rotary_tables(case, pairs), **settings)


class GroupQuery(Comparison):
    @lowered
    def test_sinks_biases_and_scores(self, case):
        batch, past, length = case.pick((2, 0, 4), (2, 5, 1), (1, 3, 2))
        inputs = [*tokens(case, batch, length), *caches(case, batch, past), *counts(case, [past + length] * batch)]
        bias = case.pick("", case.input(case.array([batch, case.pick(1, 4), length, past + length])))
        sink, settings = case.pick((case.either(case.array([4])), {}), ("", {"smooth_softmax": 1}), ("", {}))
        settings |= case.pick({}, {"softcap": 1.5}, {"local_window_size": 2}, {"causal": 0})
        settings |= case.pick({"outputs": 3}, {"outputs": 4, "qk_output": 1}, {"outputs": 4, "qk_output": 2})
        return case.op(GQA, *inputs, "", "", "", bias, sink, **HEADS, **settings)

    def test_a_layer_that_reads_the_cache_of_another_and_has_no_present(self):
        case = Case(0)
        inputs = [*tokens(case, 1, 2, keys=0), *caches(case, 1, 6), *counts(case, [6]), *rotary_tables(case, 8)]
        self.compare(case, case.op(GQA, *inputs, do_rotary=1, **HEADS))

    def test_heads_are_normalised_before_they_turn(self):
        case = Case(0, 23)
        fresh, weights = tokens(case, 1, 3), [case.constant(case.array([16])) for _ in range(2)]
        rest = [fresh[2], *caches(case, 1, 2), *counts(case, [5]), *rotary_tables(case, 8)]
        normal = [
            case.op("RMSNormalization", case.op("Reshape", x, case.ints([1, 3, -1, 16])), weight, epsilon=0.5)
            for x, weight in zip(fresh[:2], weights, strict=True)
        ]
        normal = [case.op("Reshape", x, case.ints([1, 3, -1])) for x in normal]
        expected = self.expected(case, case.op(GQA, *normal, *rest, do_rotary=1, outputs=3, **HEADS))
        fused = case.op(
            GQA, *fresh[:2], *rest, *[""] * 5, *weights, do_rotary=1, qk_norm_epsilon=0.5, outputs=3, **HEADS
        )
        self.compare(case, fused, expected)

    def test_chunks_that_are_padded(self):
        case = Case(0)
        inputs = [*tokens(case, 2, 4), *caches(case, 2, 10), *counts(case, [6, 10]), *rotary_tables(case, 8)]
        case.feeds["last"] = np.array([5, 2], "i")
        y = case.op(GQA, *inputs, *[""] * 7, case.input(np.array([4, 2], "i")), do_rotary=1, outputs=3, **HEADS)[0]
        self.compare(case, case.op("Slice", y, case.ints([0]), case.ints([2]), case.ints([1])))

    def test_a_sliding_cache_through_many_steps(self):
        for capacity in (4, 7):
            case = Case(capacity)
            case.shapes = "ranked"
            inputs = [*tokens(case, 1, 1), *caches(case, 1, capacity), *counts(case, [1]), *rotary_tables(case, 8)]
            inputs += ["", case.input(case.array([1, 4, 1, 1]), "bias"), case.constant(case.array([4]))]
            outputs = case.op(
                GQA, *inputs, do_rotary=1, local_window_size=4, sliding_window_cache=1, outputs=3, **HEADS
            )
            model, total = case.model(*outputs).SerializeToString(), 0
            ours, theirs = open_session(model), reference(model)
            own = dict.fromkeys(["past_key", "past_value"], np.full([1, 2, capacity, 16], np.nan, "f"))
            for length in (2, 1, 1, 1, 9, 1, 1, 3):
                total += length
                feeds = {name: case.array([1, length, case.feeds[name].shape[2]]) for name in inputs[:3]}
                feeds |= {"last": np.array([total - 1], "i"), "total": np.array(total, "i")}
                case.feeds |= feeds | {"bias": case.array([1, 4, length, total])}
                results, expected = ours.run(case.feeds | own), theirs.run(None, case.feeds)
                assert_same(results[:1], expected[:1])
                assert_same(*[[x[:, :, : min(total, 4)] for x in each[1:]] for each in (results, expected)])
                own = dict(zip(own, results[1:], strict=True))
                case.feeds |= dict(zip(own, expected[1:], strict=True))
        with self.assertRaisesRegex(Exception, "GroupQueryAttention.*out of range"):
            ours.run(case.feeds | {name: x[:, :, :3] for name, x in own.items()})

    @lowered
    def test_a_quantised_cache(self, case):
        bits, kind = case.pick(4, 8), case.pick("PER_TENSOR", "PER_CHANNEL")
        scale = 2.0 ** case.rng.integers(-4, -2, [1] if kind == "PER_TENSOR" else [1, 2, 1, 16])
        # ONNX Runtime rounds new keys before it uses them, so these need no rounding.
        exact = [(case.rng.integers(-8, 8, [1, 2, 1, 16]) * scale).astype("f").reshape(1, 1, 32) for _ in range(2)]
        shape, dtype = ([1, 2, 3, 8], np.uint8) if bits == 4 else ([1, 2, 3, 16], np.int8)
        pasts = [case.input(case.rng.integers(0, 256, shape).astype(dtype)) for _ in range(2)]
        inputs = [*map(case.input, [case.array([1, 1, 64]) / 4, *exact]), *pasts, *counts(case, [4]), *[""] * 5]
        settings = {"k_quant_type": kind, "v_quant_type": kind, "kv_cache_bit_width": bits}
        return case.op(GQA, *inputs, *[case.constant(scale, "f")] * 2, outputs=3, **HEADS, **settings)

    @lowered
    def test_blocks_that_are_left_out(self, case):
        past, length = case.pick((0, 50), (52, 1))
        layouts = np.tril(case.rng.random([2, 4, 4]) < 0.5) | np.eye(4, dtype=bool)
        starts = np.pad(layouts.sum(2).cumsum(1), [(0, 0), (1, 0)])
        columns = [np.pad(each.nonzero()[1], (0, 10 - each.sum()), constant_values=-1) for each in layouts]
        fresh, pasts, (last, total) = tokens(case, 1, length), caches(case, 1, 64), counts(case, [past + length])
        seen = np.tile(layouts, [2, 1, 1]).repeat(16, 1).repeat(16, 2)[None, :, past : past + length, : past + length]
        bias = case.constant(np.where(seen, 0, -1e9), "f")
        dense = case.op(GQA, *fresh, *pasts, last, total, "", "", "", bias, outputs=3, **HEADS)
        expected = self.expected(case, dense[:1])
        rest = [
            case.constant(starts, "i"),
            case.constant(columns, "i"),
            total,
            case.input(np.array([past + length], "i")),
        ]
        return case.op(MS + "SparseAttention", *fresh, *pasts, *rest, sparse_block_size=16, outputs=3, **HEADS)[
            :1
        ], expected

"""The fused ops of the com.microsoft domain."""

import numpy as np

from tests.conformance.harness import Case, Comparison, lowered

MS = "com.microsoft."


def rotary_tables(case, pairs):
    angles = np.arange(20)[:, None] * 0.7 ** np.arange(pairs)
    return [case.constant(np.cos(angles), "f"), case.constant(np.sin(angles), "f")]


class FusedOps(Comparison):
    @lowered
    def test_activations_and_normalizations(self, case):
        x, skip = case.input(case.array([2, 3, 8])), case.input(case.array([2, 3, 8]))
        scale, shift, bias = (case.either(case.array([8])) for _ in range(3))
        normal, _, _, total = case.op(
            MS + "SkipLayerNormalization", x, skip, scale, shift, bias, outputs=["normal", "", "", "total"]
        )
        return [
            *[case.op(MS + op, x) for op in ("Gelu", "FastGelu", "QuickGelu")],
            *[case.op(MS + op, x, bias) for op in ("BiasGelu", "FastGelu")],
            normal,
            total,
            case.op(MS + "SkipSimplifiedLayerNormalization", x, skip, scale, bias),
            case.op("SimplifiedLayerNormalization", x, scale),
        ]

    def test_the_ops_of_diffusion_models(self):
        """ONNX Runtime has these for GPUs only, so it runs their definitions."""
        case = Case(0)
        x, skip, filters = (case.input(case.array(shape)) for shape in ([2, 3, 3, 8], [2, 3, 3, 8], [4, 2, 2, 8]))
        scale, shift, bias = (case.constant(case.array([8])) for _ in range(3))

        def first(value):
            return case.op("Transpose", value, perm=[0, 3, 1, 2])

        def last(value):
            return case.op("Transpose", value, perm=[0, 2, 3, 1])

        total = case.op("Sum", x, bias, skip)
        normals = [last(case.op("GroupNormalization", first(each), scale, shift, num_groups=2)) for each in (x, total)]
        left, right = case.op("Split", case.op("Add", x, bias), axis=3, num_outputs=2, outputs=2)
        spelled = [
            total,
            normals[0],
            case.op("Mul", normals[1], case.op("Sigmoid", normals[1])),
            case.op("Mul", left, case.op("Gelu", right)),
        ]
        expected = self.expected(case, [*spelled, last(case.op("Conv", first(x), first(filters)))])
        fused = [
            case.op(MS + "BiasAdd", x, bias, skip),
            case.op(MS + "GroupNorm", x, scale, shift, groups=2, activation=0),
            case.op(MS + "SkipGroupNorm", x, scale, shift, skip, bias, groups=2, activation=1),
            case.op(MS + "BiasSplitGelu", x, bias),
            case.op(MS + "NhwcConv", x, filters),
        ]
        self.compare(case, fused, expected)

    @lowered
    def test_products(self, case):
        a, b = case.input(case.array([4, 4, 4])), case.either(case.array([4, 4, 4]))
        flags = {name: case.number(0, 1) for name in ("transA", "transB", "transBatchA", "transBatchB")}
        x, filters = case.input(case.array([1, 2, 5, 5])), case.constant(case.array([3, 2, 3, 3]))
        matrices = [case.either(case.array(shape)) for shape in ([3, 4], [4, 5], [5])]
        return [
            case.op(MS + "FusedMatMul", a, b, alpha=0.5, **flags),
            case.op(MS + "FusedConv", x, filters, activation="Clip", activation_params=[-1.0, 2.0]),
            case.op(MS + "FusedGemm", *matrices, activation="LeakyRelu", activation_alpha=0.3),
        ]

    @lowered
    def test_embeddings(self, case):
        ids, segments = (
            case.input(case.rng.integers(0, 9, [2, 4], "i")),
            case.input(case.rng.integers(0, 2, [2, 4], "i")),
        )
        tables = [case.constant(case.array(shape)) for shape in ([9, 8], [6, 8], [2, 8], [8], [8])]
        return case.op(
            MS + "EmbedLayerNormalization",
            ids,
            segments,
            *tables,
            case.input(np.array([[1, 1, 1, 0], [1, 0, 0, 0]], "i")),
            outputs=2,
        )

    @lowered
    def test_attention_with_its_projection(self, case):
        past = case.pick(0, 2)
        keys = 3 + past
        masks = [np.array([keys, 2]), np.array([keys, 3, 0, 0]), np.arange(keys) < np.array([[keys], [2]])]
        mask = case.pick("", case.input(case.pick(*masks).astype("i")))
        rest = [case.input(case.array([2, 2, 2, past, 4]))] if past else []
        settings = {"num_heads": 2, "unidirectional": case.number(0, 1), "outputs": 2 if past else 1}
        x, weights, bias = (
            case.input(case.array([2, 3, 8])),
            case.constant(case.array([8, 24]) / 3),
            case.constant(case.array([24])),
        )
        if case.pick(True, False):
            return case.op(MS + "Attention", x, weights, bias, mask, *rest, **settings)
        codes = [
            case.input(case.rng.integers(0, 256, [2, 3, 8], "B")),
            case.constant(case.rng.integers(-60, 60, [8, 24], "b")),
        ]
        scales, zeros = [case.constant(0.01, "f")] * 2, [case.constant(128, "B"), case.constant(0, "b")]
        return case.op(MS + "QAttention", *codes, bias, *scales, mask, *zeros, *rest, **settings)

    @lowered
    def test_multi_head_attention(self, case):
        past = case.pick(0, 2)
        tokens = [case.input(case.array([2, 3, 8])) for _ in range(3)]
        bias = case.pick("", case.constant(case.array([24])))
        mask = case.pick("", case.input((np.arange(3 + past) < np.array([[9], [2]])).astype("i")))
        extra = case.pick("", case.input(case.array([1, 2, 3, 3 + past])))
        caches = [case.input(case.array([2, 2, past, 4])) for _ in range(2 if past else 0)]
        settings = {"num_heads": 2, "unidirectional": case.number(0, 1), "outputs": 1 + len(caches)}
        return case.op(MS + "MultiHeadAttention", *tokens, bias, mask, extra, *caches, **settings)

    @lowered
    def test_group_query_attention(self, case):
        batch, past, length = case.pick((2, 0, 4), (2, 5, 1), (1, 3, 2))
        tokens = [case.input(case.array([batch, length, 16 * heads])) for heads in (4, 2, 2)]
        tokens = case.pick(tokens, [case.op("Concat", *tokens, axis=2), "", ""])
        caches = [case.input(case.array([batch, 2, past, 16])) for _ in range(2)]
        counts = [case.input(np.full(batch, past + length - 1, "i")), case.input(np.int32(past + length))]
        settings = {"num_heads": 4, "kv_num_heads": 2} | case.pick(
            {}, {"local_window_size": 2}, {"softcap": 1.5}, {"scale": 0.1}
        )
        tables = case.pick([], rotary_tables(case, 8))
        settings |= {"do_rotary": 1, "rotary_interleaved": case.number(0, 1)} if tables else {}
        return case.op(MS + "GroupQueryAttention", *tokens, *caches, *counts, *tables, outputs=3, **settings)

    @lowered
    def test_rotary_embedding(self, case):
        x = case.input(case.array(case.pick([2, 3, 16], [2, 2, 3, 8])))
        positions = case.input(case.pick(np.array([4]), case.rng.integers(0, 20, [2, 3])))
        pairs, settings = case.pick((4, {}), (2, {"rotary_embedding_dim": 4, "num_heads": 2}))
        return case.op(
            MS + "RotaryEmbedding", x, positions, *rotary_tables(case, pairs), interleaved=case.number(0, 1), **settings
        )

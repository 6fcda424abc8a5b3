"""Mixtures of experts, and the layers that carry a state from token to token."""

import numpy as np

from tests.conformance.harness import Case, Comparison, evaluated, lowered, open_session
from tests.conformance.test_fused_ops import MS
from tests.models import assert_same, reference

RULES = ("linear", "gated", "delta", "gated_delta")
SWIGLU = {"activation_type": "swiglu", "swiglu_fusion": 1, "activation_alpha": 1.702, "activation_beta": 1.0}


def gates(case, rule, steps, heads, size):
    decay = case.input(-case.rng.random([2, steps, heads * case.pick(1, size)], "f")) if "gated" in rule else ""
    return decay, case.input(case.rng.random([2, steps, case.pick(1, heads)], "f")) if "delta" in rule else ""


def packed(codes, bits):
    each = 8 // bits
    codes = np.pad(codes, [(0, 0)] * (codes.ndim - 1) + [(0, -codes.shape[-1] % each)])
    return (codes.reshape(*codes.shape[:-1], -1, each) << bits * np.arange(each)).sum(-1).astype("B")


class Recurrences(Comparison):
    @lowered
    def test_linear_attention(self, case):
        case.opset = 29
        rule, steps, (queries, keys, values) = case.pick(*RULES), case.pick(0, 1, 4), case.pick((4, 2, 0), (2, 2, 6))
        heads = values or keys
        parts = [case.input(case.array([2, steps, width]) / 2) for width in (queries * 3, keys * 3, heads * 19)]
        past = case.pick("", case.input(case.array([2, heads, 3, 19])))
        settings = {"q_num_heads": queries, "kv_num_heads": keys, "v_num_heads": values, "update_rule": rule}
        outputs = case.op("LinearAttention", *parts, past, *gates(case, rule, steps, heads, 3), outputs=3, **settings)
        return evaluated(case, *outputs[: case.number(1, 3)])

    @lowered
    def test_linear_attention_with_fewer_heads_and_a_window_of_states(self, case):
        rule, steps, (queries, keys, heads) = (
            case.pick(*RULES),
            case.number(1, 4),
            case.pick((4, 2, 2), (2, 2, 4), (4, 2, 4)),
        )
        parts = [case.array([2, steps, width]) / 2 for width in (queries * 4, keys * 4, heads * 5)]
        past, rest = case.array([2, heads, 4, 5]), gates(case, rule, steps, heads, 4)
        settings = {"q_num_heads": queries, "kv_num_heads": heads, "update_rule": rule, "outputs": 2}
        if case.pick(True, False):
            return case.op(MS + "LinearAttention", *map(case.input, [*parts, past]), *rest, **settings)
        # ONNX Runtime has no window on the CPU, so it runs each prefix.
        states = [np.zeros_like(past)] * 2
        for end in range(1, steps + 1):
            arrays = [*parts, *[case.feeds[name] if name else None for name in rest]]
            q, k, v, decay, beta = ("" if x is None else case.constant(x[:, :end]) for x in arrays)
            y, state = self.expected(
                case, case.op(MS + "LinearAttention", q, k, v, case.constant(past), decay, beta, **settings)
            )
            states.append(state)
        inputs = map(case.input, [*parts, np.stack([past * 9, past * 9, past])])
        return case.op(MS + "LinearAttention", *inputs, *rest, state_window=3, **settings), [y, np.stack(states[-3:])]

    @lowered
    def test_gated_delta_net(self, case):
        rows = case.pick([2, 3], [6])
        q, k, v = (case.input(case.array([*rows, *shape])) for shape in ([2, 8], [2, 8], [4, 16]))
        activation = case.pick("none", "softplus", "sigmoid")
        decay, beta = (case.input(sign * case.rng.random([*rows, 4], "f")) for sign in (-1, 1))
        learned = [case.constant(case.array([4])) for _ in range(0 if activation == "none" else 2)]
        settings = {"gate_activation": activation, "beta_activation": case.pick("none", "sigmoid"), "qk_l2_norm": 1}
        state = case.input(case.array([2, 4, 16, 8]))
        return case.op(MS + "GatedDeltaNet", q, k, v, "", decay, beta, state, *learned, outputs=2, **settings)

    @lowered
    def test_gates(self, case):
        x, y, gate = (case.input(case.array([2, 3, width])) for width in (8, 8, 1))
        lists = [case.constant(case.array([size])) for size in (8, 8, 4)]
        return [
            *case.op(MS + "LinearAttentionGate", x, *lists[:2], y, outputs=2),
            case.op(MS + "GatedRMSNorm", x, lists[2], y, activation=case.pick("silu", "sigmoid")),
            case.op(MS + "GatedAdd", x, y, gate),
        ]

    @lowered
    def test_causal_convolution(self, case):
        taps, dilation, length, is_last = case.number(2, 4), case.number(1, 2), case.pick(1, 2, 9), case.number(0, 1)
        x, past = (case.array([2, size, 5] if is_last else [2, 5, size]) for size in (length, (taps - 1) * dilation))
        inputs = [case.input(x), case.either(case.array([5, 1, taps])), case.pick("", case.constant(case.array([5])))]
        settings = {"activation": case.pick("none", "silu"), "dilation": dilation, "channels_last": is_last, "ndim": 1}
        return case.op(MS + "CausalConvWithState", *inputs, case.pick("", case.input(past)), outputs=2, **settings)

    def test_a_window_of_convolution_states(self):
        case = Case(0)
        x, past, filters = case.array([1, 4, 2]), case.array([3, 1, 4, 2]), case.constant(case.array([4, 1, 3]))
        _, present = case.op(
            MS + "CausalConvWithState", case.input(x), filters, "", case.input(past), state_window=3, outputs=2
        )
        whole = np.concatenate([past[2], x], 2)
        self.compare(case, present, [np.stack([0 * x, whole[..., 1:3], x])])


class Experts(Comparison):
    @lowered
    def test_grouped_products(self, case):
        case.opset = 29
        rows, transposed = case.pick(0, 1, 9), case.number(0, 1)
        x, weights = case.input(case.array([rows, 5])), case.either(case.array([4, 7, 5] if transposed else [4, 5, 7]))
        groups, bias = case.either(case.rng.integers(0, 4, [rows, 2])), case.pick("", case.constant(case.array([4, 7])))
        return evaluated(case, case.op("GroupedMatMul", x, weights, groups, bias, transB=transposed))

    def mixture(self, case, op, tokens, *inputs, **settings):
        x, scores = case.input(case.array([*tokens, 32]), "x"), case.input(case.array([np.prod(tokens), 5]), "scores")
        return case.op(MS + op, x, scores, *inputs, **settings)

    @lowered
    def test_a_mixture(self, case):
        settings = case.pick(
            SWIGLU, SWIGLU | {"swiglu_limit": 1.0}, *[{"activation_type": name} for name in ("relu", "silu", "gelu")]
        )
        shapes = [5, 32 if "swiglu_fusion" in settings else 16, 32], [5, 32, 16]
        layers = [
            (case.constant(case.array(shape) / 4), case.pick("", case.constant(case.array(shape[:2]))))
            for shape in shapes
        ]
        settings = settings | {"k": case.number(1, 3), "normalize_routing_weights": case.number(0, 1)}
        return self.mixture(case, "MoE", case.pick([1], [2, 7]), *layers[0], *layers[1], **settings)

    @lowered
    def test_a_quantised_mixture_is_that_of_its_decoded_weights(self, case):
        """ONNX Runtime rounds the activations for some of these forms."""
        bits, block, has_zeros = case.pick(2, 4, 8), case.pick(0, 16), case.pick(True, False)
        plain, coded, zeros = [], [], []
        for shape in ([5, 64, 32], [5, 32, 32]):
            codes, parts = case.rng.integers(0, 2**bits, shape), [*shape[:2], 32 // (block or 32)]
            scales = case.rng.random(parts, "f") / 2**bits
            points = case.rng.integers(0, 2**bits, parts) if has_zeros else np.full(parts, 2 ** (bits - 1))
            weights = (codes - points.repeat(block or 32, 2)) * scales.repeat(block or 32, 2)
            bias = case.constant(case.array(shape[:2]))
            plain += [case.constant(weights, "f"), bias]
            coded += [case.constant(packed(codes, bits)), case.constant(scales if block else scales[..., 0]), bias]
            zeros += [case.constant(packed(points if block else points[..., 0], bits))] * has_zeros
        settings = SWIGLU | {"k": 2, "normalize_routing_weights": 1}
        expected = self.expected(case, [self.mixture(case, "MoE", [6], *plain, **settings)])
        settings |= {"expert_weight_bits": bits} | ({"block_size": block} if block else {})
        return case.op(MS + "QMoE", "x", "scores", *coded, "", "", "", *zeros, **settings), expected

    def test_one_session_serves_any_tokens_and_routes(self):
        case = Case(0)
        case.shapes = "unknown"
        layers = [
            (
                case.constant(case.rng.integers(0, 256, [5, 32, size], "B")),
                case.constant(case.rng.random([5, 32], "f") / 20),
                "",
            )
            for size in (16, 8)
        ]
        y = self.mixture(case, "QMoE", [1], *layers[0], *layers[1], k=2, normalize_routing_weights=1, **SWIGLU)
        model = case.model(y).SerializeToString()
        ours, theirs = open_session(model), reference(model)
        for count in (9, 1, 1, 1, 40):
            feeds = {"x": case.array([count, 32]), "scores": case.array([count, 5])}
            assert_same(ours.run(feeds), theirs.run(None, feeds), 1e-4)

    def test_the_sparse_mixer_weighs_an_expert_against_its_near_rivals(self):
        case = Case(0)
        biases = case.array([4, 2])
        scores = np.array([[5, 1, 2, 3], [2, 1.99, 0, 1.98]], "f")
        layers = [
            case.constant(np.zeros([4, 2, 2], "f")),
            "",
            case.constant(np.zeros([4, 2, 2], "f")),
            case.constant(biases),
        ]
        y = case.op(MS + "MoE", case.input(case.array([2, 2])), case.input(scores), *layers, k=2, use_sparse_mixer=1)
        first, second = (np.exp(each[0]) / np.exp(each).sum() for each in ([2, 1.99, 1.98], [1.99, 1.98]))
        self.compare(case, y, [np.array([biases[0] + biases[3], first * biases[0] + second * biases[1]], "f")])

"""Recurrent layers, spectra, Einsum and the other ops of language and audio models."""

import numpy as np

from tests.conformance.harness import Case, Comparison, lowered, open_session
from tests.models import assert_same, reference

EQUATIONS = [
    "ij,jk",
    "bij,bjk->bik",
    "bhqd,bhkd->bhqk",
    "i,j->ji",
    "ii->i",
    "ij->",
    "...ij,...jk",
    "ab,bc,cd->da",
    "aab,bc->ca",
    "Ba,a...->...B",
]


def layer(case, op, steps, **settings):
    gates, directions = {"RNN": 1, "GRU": 3, "LSTM": 4}[op], 2 if settings.get("direction") == "bidirectional" else 1
    size, batch = case.pick(3, 20), 3
    x = case.input(case.array([steps, batch, 4]), "x", [None, batch, 4] if case.shapes == "ranked" else None)
    weights = [case.either(case.array([directions, gates * size, width]) / 3) for width in (4, size)]
    bias = case.pick("", case.constant(case.array([directions, 2 * gates * size])))
    lengths = case.pick("", case.either([steps, 1, max(steps - 1, 1)], np.int32))
    states = [case.pick("", case.input(case.array([directions, batch, size]))) for _ in range(2 if op == "LSTM" else 1)]
    peepholes = case.pick([], [], [case.constant(case.array([directions, 3 * size]))]) if op == "LSTM" else []
    return case.op(
        op, x, *weights, bias, lengths, *states, *peepholes, outputs=len(states) + 1, hidden_size=size, **settings
    )


class SequenceModels(Comparison):
    @lowered
    def test_recurrent_layers(self, case):
        op = case.pick("RNN", "GRU", "LSTM")
        settings = {"direction": case.pick("forward", "reverse", "bidirectional")}
        settings |= {"linear_before_reset": case.number(0, 1)} if op == "GRU" else {}
        if op == "LSTM" and settings["direction"] != "bidirectional":
            unusual = {
                "activations": ["HardSigmoid", "LeakyRelu", "Softsign"],
                "activation_alpha": [0.3, 0.1],
                "activation_beta": [0.4],
            }
            settings |= case.pick({}, {"input_forget": 1}, {"clip": 0.5}, unusual)
        return layer(case, op, case.number(1, 4), **settings)

    def test_a_lowered_layer_serves_any_length_with_one_session(self):
        case = Case(0)
        case.shapes = "ranked"
        model = case.model(*layer(case, "GRU", 3, clip=2.0)).SerializeToString()
        ours, theirs = open_session(model), reference(model)
        for steps in [3, 4, 3, *range(5, 15), 3]:
            feeds = case.feeds | {"x": case.array([steps, 3, 4])}
            assert_same(ours.run(feeds), theirs.run(None, feeds))

    @lowered
    def test_dft(self, case):
        length = case.pick(1, 7, 16, 400, 521, 1024, 1042)
        x = case.array([2, case.pick(length, length + 3, max(length - 2, 1)), 3, case.number(1, 2)])
        numbers = x[..., 0] + 1j * x[..., 1] if x.shape[-1] == 2 else x[..., 0]
        inverse = case.number(0, 1)
        half = case.number(0, 1) if x.shape[-1] == 1 + inverse else 0
        transform = [[np.fft.fft, np.fft.rfft], [np.fft.ifft, np.fft.irfft]][inverse][half]
        y = transform(numbers.astype(np.result_type(numbers, "d")), length, axis=1)
        parts = np.stack([y] if inverse and half else [y.real, y.imag], -1).astype("f")
        return case.op("DFT", case.input(x), case.either(length), case.ints(1), inverse=inverse, onesided=half), [parts]

    @lowered
    def test_stft(self, case):
        length, step = case.pick(8, 30, 64), case.number(1, 20)
        x, window = case.array([2, 150, 1]), np.hanning(length + 1)[:-1]
        frames = np.lib.stride_tricks.sliding_window_view(x[..., 0], length, 1)[:, ::step]
        y = np.fft.rfft(frames * window)
        spectra = case.op("STFT", case.input(x), case.either(step), case.op("HannWindow", case.either(length)))
        return spectra, [np.stack([y.real, y.imag], -1).astype("f")]

    @lowered
    def test_einsum(self, case):
        equation = case.pick(*EQUATIONS)
        sizes = {letter: case.number(1, 5) for letter in sorted(set(equation))}
        terms = equation.split("->")[0].replace("...", "..").split(",")
        arrays = [case.array([sizes[letter] for letter in term]) for term in terms]
        return case.op("Einsum", *map(case.either, arrays), equation=equation), [
            np.asarray(np.einsum(equation, *arrays))
        ]

    @lowered
    def test_determinant(self, case):
        side = case.number(1, 6)
        x = case.array([3, side, side])
        x[0, :, 0] = 0
        x[1, 0, 0] = 0
        return case.op("Det", case.input(x)), [np.linalg.det(x)]

    @lowered
    def test_normalizations(self, case):
        x = case.data([2, 6, *case.shape(1, 2)])
        channels = [case.either(case.array([6])) for _ in range(2)]
        return (
            [
                case.op("InstanceNormalization", x, *channels, epsilon=0.1),
                case.op("GroupNormalization", x, *channels, num_groups=case.pick(1, 2, 3)),
                case.op("SimplifiedLayerNormalization", x, case.constant([1.5], "f"), axis=case.pick(1, -1)),
                case.op("LpNormalization", x, axis=case.pick(0, 1, -1), p=case.number(1, 2)),
                case.op("Hardmax", x, axis=case.pick(0, 1, -1)),
                case.op(
                    "ReduceLogSumExp",
                    case.op("Mul", x, case.constant(100, "f")),
                    case.ints([1]),
                    keepdims=case.number(0, 1),
                ),
            ],
            None,
            1e-4,
        )

    def test_a_group_far_from_zero_keeps_its_variance(self):
        case = Case(0)
        x = case.array([1, 2, 5000]) + 1000
        exact = x.astype("d")
        y = case.op(
            "GroupNormalization", case.input(x), case.constant([1, 1], "f"), case.constant([0, 0], "f"), num_groups=1
        )
        self.compare(case, y, [((exact - exact.mean()) / exact.std()).astype("f")], 1e-4)

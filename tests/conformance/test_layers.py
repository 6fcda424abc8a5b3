"""Layers of real networks, at the sizes where a plugin takes a quicker way than its general one."""

import numpy as np

from tests.conformance.harness import Case, Comparison, lowered


def learned(case, shape):
    return case.constant(case.array(shape) / np.sqrt(np.prod(shape[1:]), dtype="f"))


class Layers(Comparison):
    @lowered
    def test_dilated_convolutions(self, case):
        channels, outputs = case.pick(8, 40), case.pick(7, 40, 70)
        sizes, dilations = case.numbers(2, 5, 25), [case.pick(1, 2, 2, 3, 7, 30) for _ in range(2)]
        stride = case.pick(1, 1, 1, 2)
        pads = [each + case.pick(0, 0, 1) for each in dilations * 2]
        x = case.data([case.number(1, 2), channels, *sizes])
        settings = {"dilations": dilations, "pads": pads, "strides": [stride] * 2}
        first, second = (
            case.op(
                "Conv", x, learned(case, [outputs, channels, 3, 3]), case.constant(case.array([outputs])), **settings
            )
            for _ in range(2)
        )
        return case.op("Conv", case.op("Relu", case.op("Add", first, second)), learned(case, [3, outputs, 1, 1]))

    @lowered
    def test_depthwise_convolutions(self, case):
        channels, rank = case.pick(16, 20, 35), case.pick(1, 2, 2, 2)
        kernel = [case.pick(1, 3, 5, 7) for _ in range(rank)]
        strides, dilations = case.numbers(rank, 1, 2), [case.pick(1, 1, 2, 3) for _ in range(rank)]
        pads = [case.number(0, side) for side in kernel * 2]
        sizes = [
            max((kernel[i] - 1) * dilations[i] + 1 - pads[i] - pads[rank + i], 1) + case.number(0, 25)
            for i in range(rank)
        ]
        x = case.data([case.number(1, 2), channels, *sizes])
        if case.pick(True, False):
            x = case.op("Conv", x, learned(case, [channels, channels, *[1] * rank]))
        filters, bias = learned(case, [channels, 1, *kernel]), case.constant(case.array([channels]))
        y = case.op("Conv", x, filters, bias, group=channels, strides=strides, dilations=dilations, pads=pads)
        return case.op(case.pick("Relu", "HardSwish"), y)

    @lowered
    def test_squeeze_and_excite(self, case):
        channels, outputs = case.pick(9, 80), case.pick(2, 9, 70)
        shape = [case.number(1, 2), channels, case.pick(1, 5, 21), case.number(1, 21)]
        x = case.op("Relu", case.op("Conv", case.data(shape), learned(case, [channels, channels, 1, 1])))
        gate = case.op(
            "Sigmoid", case.op("Conv", case.op("GlobalAveragePool", x), learned(case, [channels, channels, 1, 1]))
        )
        gate = case.pick(gate, gate, case.input(case.array([case.pick(1, 2), channels, 1, 1])))
        y = case.op("Conv", case.op("Mul", *[x, gate][:: case.pick(1, -1)]), learned(case, [outputs, channels, 1, 1]))
        return case.op("Add", y, case.data([shape[0], outputs, *shape[2:]]))

    @lowered
    def test_convolutions_with_few_outputs(self, case):
        channels, outputs, side = case.pick(5, 32), case.number(1, 8), case.pick(1, 3, 5)
        filters, bias = learned(case, [outputs, channels, side, side]), case.constant(case.array([outputs]))
        y = case.op("Conv", case.data([1, channels, 9, 13]), filters, bias, pads=[side // 2] * 4)
        return case.op(case.pick("Relu", "Sigmoid"), case.op("Add", y, case.data([1, outputs, 9, 13])))

    @lowered
    def test_hard_swish_as_exporters_spell_it(self, case):
        def number(value):
            return case.constant(value, "f")

        x = case.op("Conv", case.data([1, 4, 5, 6]), case.constant(case.array([20, 4, 1, 1])))
        three, six = case.pick((3, 6), (3, 6), (3, 6), (2, 6), (3, 5))
        clipped = case.op("Clip", case.op("Add", x, number(three)), number(0), number(six))
        y = case.pick(
            lambda: case.op("Div", case.op("Mul", x, clipped), number(6)),
            lambda: case.op("Mul", number(1 / 6), case.op("Mul", clipped, x)),
            lambda: case.op("Mul", case.op("Div", clipped, number(6)), x),
            lambda: case.op("Mul", x, case.op("HardSigmoid", x, alpha=1 / six)),
        )()
        for op in case.pick(["Mul", "Add"], ["Add", "Mul"], ["Add"]):
            y = case.op(op, y, number(case.pick(-1.5, [0.25], [[[[[2]]]]])))
        return y

    @lowered
    def test_a_transpose_between_reshapes(self, case):
        batch, channels, height, width = case.number(1, 2), case.pick(1, 6, 20), 2 * case.number(1, 9), case.pick(3, 70)
        parts, order, result = case.pick(
            ([channels, 2, 2, height, width], [1, 4, 2, 5, 3], [channels, 2 * height, 2 * width]),
            ([2, 2, channels, height, width], [3, 4, 1, 5, 2], [channels, 2 * height, 2 * width]),
            ([4, channels, height, width], [2, 1, 3, 4], [4 * channels, height, width]),
            ([width, 4, channels, height], [3, 1, 4, 2], [height, channels * width, 4]),
        )
        x = case.op("Reshape", case.data([batch, 4 * channels, height, width]), case.ints([batch, *parts]))
        y = case.op("Reshape", case.op("Transpose", x, perm=[0, *order]), case.ints([batch, *result]))
        return case.pick(y, case.op("Abs", y))

    @lowered
    def test_recurrent_layers_with_many_rows_or_columns(self, case):
        op, gates = case.pick(("RNN", 1), ("GRU", 3), ("GRU", 3), ("LSTM", 4))
        batch, size = case.pick((1, 70), (1, 150), (5, 33), (50, 9))
        direction, count = case.pick(("forward", 1), ("reverse", 1), ("bidirectional", 2))
        weights = [case.constant(case.array([count, gates * size, each]) / size) for each in (6, size)]
        bias = case.pick("", case.constant(case.array([count, 2 * gates * size])))
        lengths = case.pick("", case.input(np.array(case.numbers(batch, 1, 4), "i")))
        settings = {"linear_before_reset": case.number(0, 1)} if op == "GRU" else {}
        operands = [
            case.input(case.array([4, batch, 6])),
            *weights,
            bias,
            lengths,
            case.input(case.array([count, batch, size])),
        ]
        return case.op(op, *operands, hidden_size=size, direction=direction, outputs=2, **settings)

    def test_suppression_of_many_boxes(self):
        for seed, (most, overlap) in enumerate([(5, 0.1), (70, 0.0), (999, 0.5), (999, 1.0)]):
            case = Case(seed)
            boxes = np.concatenate([case.array([2, 500, 2]) * 2, 1 + case.rng.random([2, 500, 2], "f")], -1)
            scores = case.rng.permutation(3000).reshape(2, 3, 500).astype("f")
            limits = [case.ints([most]), case.constant([overlap], "f"), case.constant([300], "f")]
            self.compare(
                case,
                case.op("NonMaxSuppression", case.input(boxes), case.input(scores), *limits, center_point_box=seed % 2),
            )

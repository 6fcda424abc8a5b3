"""Elementwise ops, reductions and normalisation."""

import math

import numpy as np
from onnx import helper

from tests.conformance.harness import BACKEND, Case, Comparison, hosts, open_session, seeded

NUMBERS = (np.float32, np.float32, np.float64, np.int32, np.int64)
ALL_TYPES = (*NUMBERS[1:], np.bool_, np.float16, np.int8, np.int16, np.uint8, np.uint16, np.uint32, np.uint64)


def broadcastable(case, shape):
    return [case.pick(size, size, 1) for size in shape[case.pick(0, 0, case.number(0, len(shape))) :]]


class Elementwise(Comparison):
    @seeded
    def test_binary(self, case):
        op = case.pick("Add", "Sub", "Mul", "Max", "Min", "Less", "GreaterOrEqual", "Equal")
        shape, dtype = [*case.shape(0, 4), case.pick(0, 1, 4, 37, 300)], case.pick(*NUMBERS)
        count = case.number(1, 3) if op in ("Max", "Min") else 2
        return case.op(op, *[case.data(broadcastable(case, shape), dtype) for _ in range(count)])

    @seeded
    def test_division_and_powers(self, case):
        shape, dtype = case.shape(), case.pick(*NUMBERS)
        op = case.pick("Div", "Mod", "Pow")
        right = case.rng.choice([0, 1, 2, 3] if op == "Pow" else [-3, -1, 2, 5], broadcastable(case, shape))
        flags = {"fmod": 1 if np.dtype(dtype).kind == "f" else case.number(0, 1)} if op == "Mod" else {}
        return case.op(op, case.data(shape, dtype), case.either(right, dtype), **flags)

    @seeded
    def test_where(self, case):
        shape, dtype = case.shape(), case.pick(*NUMBERS)
        return case.op("Where", *[case.data(broadcastable(case, shape), each) for each in (np.bool_, dtype, dtype)])

    def test_cast_between_every_pair_of_types(self):
        for source in ALL_TYPES:
            case = Case(0)
            x = np.array([0, 1, 2.5, 100.75, 127]).astype(source)
            value = case.input(x)
            casts = [case.op("Cast", value, to=helper.np_dtype_to_tensor_dtype(np.dtype(to))) for to in ALL_TYPES]
            self.compare(case, casts, [x.astype(to) for to in ALL_TYPES])

    def test_vector_functions_keep_their_precision_everywhere(self):
        erf = np.vectorize(math.erf)
        functions = {
            "Exp": np.exp,
            "Erf": erf,
            "Tanh": np.tanh,
            "Sigmoid": lambda x: 1 / (1 + np.exp(-x)),
            "Sqrt": np.sqrt,
            "Relu": lambda x: np.maximum(x, 0),
            "Gelu": lambda x: x * (1 + erf(x / math.sqrt(2))) / 2,
        }
        if BACKEND == "cpu":
            functions |= {"Log": np.log, "Sin": np.sin, "Cos": np.cos, "Round": np.round, "Floor": np.floor}
            functions |= {
                "Ceil": np.ceil,
                "Reciprocal": np.reciprocal,
                "Elu": lambda x: np.where(x < 0, np.expm1(x), x),
            }
        magnitudes = np.concatenate([np.geomspace(1e-30, 3e38, 3000), np.linspace(0, 110, 9000), [np.inf, np.nan]])
        x = np.concatenate([magnitudes, -magnitudes]).astype(np.float32)
        for op, function in functions.items():
            case = Case(0)
            model = case.model(case.op(op, case.input(x))).SerializeToString()
            with np.errstate(all="ignore"):
                expected = function(x.astype(float)).astype(np.float32)
            for isa, host in hosts().items():
                with self.subTest(op=op, isa=isa):
                    # 1 + erf cancels, a sine may be near zero, and a denormal may be flushed.
                    floor = {"Gelu": 2e-6, "Sigmoid": 1e-37, "Sin": 2e-7, "Cos": 2e-7}.get(op, 2e-38)
                    # Vulkan lets exp lose two bits for each unit of its argument.
                    limits = {"rtol": 1e-6 if BACKEND == "cpu" else 3e-5, "atol": floor}
                    np.testing.assert_allclose(open_session(model, host).run(case.feeds)[0], expected, **limits)


class Reduction(Comparison):
    @seeded
    def test_reduce(self, case):
        op = "Reduce" + case.pick("Sum", "Mean", "Max", "Min", "L1", "SumSquare")
        shape = [*case.shape(0, 3), case.pick(1, 7, 150)]
        x = case.op("Abs", case.data(shape, case.pick(*NUMBERS)))
        axes = case.either(case.axes(len(shape), least=0), np.int64)
        return case.op(op, x, axes, keepdims=case.number(0, 1), noop_with_empty_axes=case.number(0, 1))

    @seeded
    def test_arg_and_cumulative(self, case):
        shape, dtype = case.shape(1), case.pick(np.float32, np.int32)
        x, axis = case.data(shape, dtype), case.axis(len(shape))
        flag = case.number
        return [
            case.op(case.pick("ArgMax", "ArgMin"), x, axis=axis, keepdims=flag(0, 1), select_last_index=flag(0, 1)),
            case.op("CumSum", x, case.either(axis, np.int64), exclusive=flag(0, 1), reverse=flag(0, 1)),
        ]

    def test_long_rows_lose_no_precision(self):
        case = Case(0)
        x = (case.array([1, 1_000_003]) * 0.1 + 10).astype(np.float32)
        value, wide = case.input(x), x.astype(float)
        outputs = [case.op("ReduceSum", value), case.op("Softmax", value)]
        expected = [wide.sum(keepdims=True), np.exp(wide) / np.exp(wide).sum()]
        self.compare(case, outputs, [each.astype(np.float32) for each in expected], tolerance=2e-6)

    def test_nan_spreads_through_every_maximum(self):
        case = Case(0)
        x = np.ones([1, 20, 4], np.float32)
        x[0, :, 1] = np.nan
        value = case.input(x)
        outputs = [
            case.op("MaxPool", value, kernel_shape=[4]),
            case.op("GlobalMaxPool", value),
            case.op("Softmax", value),
        ]
        self.compare(case, outputs, [np.full([1, 20, width], np.nan, np.float32) for width in (1, 1, 4)])


class Normalization(Comparison):
    @seeded
    def test_softmax_in_each_opset(self, case):
        case.opset = case.pick(7, 11, 13, 21)
        shape = [*case.shape(0, 1), *case.shape(1, 1), case.pick(2, 8, 45)]
        x = case.op("Mul", case.input(case.array(shape)), case.constant(case.pick(1, 30), np.float32))
        return case.op(case.pick("Softmax", "LogSoftmax"), x, axis=case.number(0, len(shape) - 1))

    @seeded
    def test_layer_normalization(self, case):
        shape = [*case.shape(0, 2), case.pick(7, 16, 45)]
        axis = case.axis(len(shape))
        parameters = [case.either(case.array(shape[axis:])) for _ in range(case.number(1, 2))]
        return case.op("LayerNormalization", case.data(shape), *parameters, axis=axis, outputs=case.pick(1, 1, 3))

    @seeded
    def test_batch_normalization(self, case):
        case.opset = case.pick(7, 9, 15)
        shape = case.shape(2)
        parameters = [case.either(np.abs(case.array(shape[1:2])) + 0.1) for _ in range(4)]
        return case.op("BatchNormalization", case.input(case.array(shape)), *parameters, epsilon=1e-3)

"""Seeded graphs that mix every family, so that views, layouts, fusions and lowerings meet in every order."""

import numpy as np

from tests.conformance.harness import Comparison, seeded

SMOOTH = [
    "Abs",
    "Neg",
    "Relu",
    "Tanh",
    "Sigmoid",
    "Erf",
    "Softplus",
    "Softsign",
    "Elu",
    "Selu",
    "Mish",
    "Gelu",
    "Atan",
    "Asinh",
    "Sin",
    "HardSwish",
]


def unary(case, x, shape, _earlier):
    return case.op(case.pick(*SMOOTH), x), shape


def binary(case, x, shape, earlier):
    alike = [value for value, other in earlier if other == shape]
    spread = case.either(case.array([case.pick(1, size) for size in shape[case.number(0, len(shape)) :]]))
    return case.op(case.pick("Add", "Sub", "Mul", "Max", "PRelu"), x, case.pick(spread, case.pick(*alike))), shape


def transpose(case, x, shape, _earlier):
    order = case.rng.permutation(len(shape)).tolist()
    return case.op("Transpose", x, perm=order), [shape[axis] for axis in order]


def reshape(case, x, shape, _earlier):
    merged = [shape[0] * shape[1], *shape[2:]] if len(shape) > 2 else shape
    result = case.pick(merged, [1, *merged])
    return case.op("Reshape", x, case.ints(result)), result


def along_an_axis(case, x, shape, _earlier):
    axis = case.axis(len(shape))
    size, axes = shape[axis], case.ints([axis])
    build, length = case.pick(
        (lambda: case.op(case.pick("Softmax", "LogSoftmax"), x, axis=axis), size),
        (lambda: case.op("CumSum", x, case.ints(axis)), size),
        (lambda: case.op(case.pick("ReduceMean", "ReduceMax", "ReduceL2", "ReduceLogSumExp"), x, axes), 1),
        (lambda: case.op("Concat", x, x, axis=axis), 2 * size),
        (lambda: case.op("Slice", x, case.ints([-1]), case.ints([-99]), axes, case.ints([-2])), (size + 1) // 2),
        (lambda: case.op("Pad", x, case.ints([1, 1]), "", axes, mode=case.pick("constant", "edge")), size + 2),
        (lambda: case.op("Gather", x, case.either(case.numbers(3, -size, size - 1)), axis=axis), 3),
        (lambda: case.op("TopK", x, case.ints([min(size, 2)]), axis=axis, outputs=2)[0], min(size, 2)),
    )
    result = shape.copy()
    result[axis] = length
    return build(), result


def product(case, x, shape, _earlier):
    columns = case.number(1, 20)
    weights = case.either(case.array([shape[-1], columns]) / shape[-1] ** 0.5, "f")
    y = (
        case.op("MatMul", x, weights)
        if case.pick(True, False)
        else case.op("Einsum", x, weights, equation="...i,ij->...j")
    )
    return y, [*shape[:-1], columns]


def window(case, x, shape, earlier):
    rank = len(shape) - 2
    if not 1 <= rank <= 3:
        return unary(case, x, shape, earlier)
    op, same = (
        case.pick("Conv", "ConvTranspose", "MaxPool", "AveragePool"),
        {"kernel_shape": [3] * rank, "pads": [1] * (2 * rank)},
    )
    if op.endswith("Pool"):
        return case.op(op, x, **same), shape
    filters = case.number(1, 6)
    channels = [filters, shape[1]] if op == "Conv" else [shape[1], filters]
    return case.op(op, x, case.constant(case.array(channels + [3] * rank) / 4), **same), [shape[0], filters, *shape[2:]]


class RandomGraphs(Comparison):
    @seeded
    def test_any_mix_of_ops_agrees_with_onnx_runtime(self, case):
        shape = case.numbers(case.number(1, 4), 1, 6)
        values = [(case.input(case.array(shape)), shape)]
        for _ in range(case.number(3, 12)):
            step = case.pick(unary, binary, binary, transpose, reshape, along_an_axis, along_an_axis, product, window)
            values.append(step(case, *case.pick(values[-1], values[-1], case.pick(*values)), values))
        # Adding one keeps the tolerance from shrinking with a result that cancels to nothing.
        return (
            [case.op("Add", value, case.constant(np.float32(1))) for value, _ in (values[-1], case.pick(*values))],
            None,
            1e-4,
        )

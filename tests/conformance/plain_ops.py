"""One op of each family, beside a plain reference in f64. The edge tests and `./dev bench --ops` both run this table.

An entry takes a Case and an input, adds its op, and returns the output's name and a function for the expected value.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tests.models import assert_same

GUARD_BYTES = 256


def unary(op, plain, **attributes):
    return lambda case, x: (case.op(op, case.input(x), **attributes), lambda: plain(x.astype("d")))


def binary(op, plain):
    def build(case, x):
        y = case.array([case.pick(1, size) for size in x.shape[case.number(0, x.ndim) :]])
        return case.op(op, case.input(x), case.input(y)), lambda: plain(x.astype("d"), y)

    return build


def reduction(op, plain):
    def build(case, x):
        axis = int(np.argmax(x.shape))
        return case.op(op, case.input(x), case.ints([axis])), lambda: plain(x.astype("d"), axis=axis, keepdims=True)

    return build


def softmax(x):
    powers = np.exp(x - x.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def layer_norm(case, x):
    scale = case.array(x.shape[-1:])

    def plain():
        centred = x - x.mean(-1, "d", keepdims=True)
        return centred / np.sqrt((centred**2).mean(-1, keepdims=True) + 1e-5) * scale

    return case.op("LayerNormalization", case.input(x), case.constant(scale)), plain


def cum_sum(case, x):
    axis = int(np.argmax(x.shape))
    return case.op("CumSum", case.input(x), case.ints(axis)), lambda: x.cumsum(axis, "d")


def gather(case, x):
    indices = case.rng.integers(-x.shape[-1], x.shape[-1], min(x.shape[-1], 1001))
    return case.op("Gather", case.input(x), case.input(indices), axis=-1), lambda: x[..., indices]


def concat(case, x):
    return case.op("Concat", case.input(x), case.input(-x), axis=-1), lambda: np.concatenate([x, -x], -1)


def mat_mul(case, x):
    weights = case.array([x.shape[-1], x.shape[-1] if x.shape[-1] <= 1024 else 3])
    return case.op("MatMul", case.input(x), case.constant(weights)), lambda: x.astype("d") @ weights


def as_image(x):
    """[batch, channels, height, width], and its 3 by 3 windows with a border of zeros."""
    shape = (1,) * (4 - x.ndim) + x.shape
    image = x.reshape(int(np.prod(shape[:-3])), *shape[-3:])
    return image, lambda: sliding_window_view(np.pad(image.astype("d"), [(0, 0)] * 2 + [(1, 1)] * 2), (3, 3), (2, 3))


def conv(case, x):
    image, windows = as_image(x)
    weights = case.array([image.shape[1], image.shape[1], 3, 3])
    name = case.op("Conv", case.input(image), case.constant(weights), pads=[1] * 4)
    return name, lambda: np.tensordot(windows(), weights, [(1, 4, 5), (1, 2, 3)]).transpose(0, 3, 1, 2)


def depthwise(case, x):
    image, windows = as_image(x)
    weights = case.array([image.shape[1], 1, 3, 3])
    name = case.op("Conv", case.input(image), case.constant(weights), pads=[1] * 4, group=image.shape[1])
    return name, lambda: np.einsum("nchwij,cij->nchw", windows(), weights[:, 0])


def average_pool(case, x):
    image, windows = as_image(x)
    name = case.op("AveragePool", case.input(image), kernel_shape=[3, 3], pads=[1] * 4, count_include_pad=1)
    return name, lambda: windows().mean((4, 5))


OPS = {
    "Relu": unary("Relu", lambda x: np.maximum(x, 0)),
    "Sigmoid": unary("Sigmoid", lambda x: 1 / (1 + np.exp(-x))),
    "Tanh": unary("Tanh", np.tanh),
    "Exp": unary("Exp", np.exp),
    "Transpose": unary("Transpose", np.transpose),
    "Softmax": unary("Softmax", softmax),
    "Add": binary("Add", np.add),
    "Div": binary("Div", np.divide),
    "Max": binary("Max", np.maximum),
    "ReduceSum": reduction("ReduceSum", np.sum),
    "ReduceMean": reduction("ReduceMean", np.mean),
    "ReduceMax": reduction("ReduceMax", np.max),
    "CumSum": cum_sum,
    "LayerNormalization": layer_norm,
    "Gather": gather,
    "Concat": concat,
    "MatMul": mat_mul,
    "Conv": conv,
    "Depthwise": depthwise,
    "AveragePool": average_pool,
}


def guarded(array):
    """A copy of `array` between bytes that read as NaN, and a function that says if they are still there."""
    memory = np.full(array.nbytes + 2 * GUARD_BYTES, 0xFF, np.uint8)
    inside = memory[GUARD_BYTES:-GUARD_BYTES].view(array.dtype).reshape(array.shape)
    inside[...] = array
    return inside, lambda: (memory[:GUARD_BYTES] == 0xFF).all() and (memory[-GUARD_BYTES:] == 0xFF).all()


def check(session, feeds, plain):
    """Runs with guards around every input and the output. Returns a function that runs it again."""
    with np.errstate(all="ignore"):
        expected = plain().astype("f")
    inputs = {name: guarded(array)[0] for name, array in feeds.items()}
    output, is_intact = guarded(np.full_like(expected, 12345))
    session.run_into(inputs, [output])
    assert is_intact(), "the run wrote beside its output"
    assert_same([output], [expected], 3e-5)
    for name, array in feeds.items():
        np.testing.assert_array_equal(inputs[name], array, "the run changed an input")
    return lambda: session.run_into(inputs, [output])

"""Each tile of the product, and each kernel that shares work between invocations, on odd shapes.

test_every_kernel.py runs this on each driver. TENON_TEST_TILES is a pattern for the tiles to take,
TENON_TEST_SPECIALIZE the value of that option, and TENON_TEST_MASKED a feature to do without.
"""

import functools
import os
import re
import subprocess
import unittest

import numpy as np

from tests.conformance.harness import BACKEND, Case, gpu_host
from tests.conformance.test_compact import MS, halves, n_bits
from tests.models import assert_same, reference
from tools.tenon_ctypes import BUILD, Session

SPECIALIZE = os.environ.get("TENON_TEST_SPECIALIZE", "never")
OTHERS_OFF = [f"--set=backends.{name}.enabled=no" for name in ("vulkan", "opencl") if name != BACKEND]
MASKED = os.environ.get("TENON_TEST_MASKED", "")
PRECISIONS = {"f32": 1e-5, "f16": 4e-3}


@functools.cache
def tiles():
    """As the plugin lists them, where it refuses another name."""
    words = [BUILD / "bin/tenon", "devices", f"--set=backends.{BACKEND}.options.product=unknown", *OTHERS_OFF]
    names = re.findall(
        r"\b[a-z]+_\d+x\d+\w*", subprocess.run(words, capture_output=True, text=True, check=False).stderr
    )
    return [name for name in dict.fromkeys(names) if re.search(os.environ.get("TENON_TEST_TILES", ""), name)]


@functools.cache
def card(precision, schedule="gpu", **options):
    return gpu_host(MASKED, schedule=schedule, check="guards", specialize=SPECIALIZE, precision=precision, **options)


def products(case):
    """Sizes pass every tile's edge, and no depth is a whole round."""
    dense = case.op("MatMul", case.input(case.array([131, 67])), case.constant(case.array([67, 133])))
    batched = case.op("MatMul", case.input(case.array([2, 1, 19, 41])), case.input(case.array([3, 41, 23])))
    x = case.op("Relu", case.input(case.array([2, 8, 9, 11])))
    weights = [case.constant(case.array(shape)) for shape in ([8, 8, 3, 3], [8], [7, 8, 2, 3])]
    same = case.op("Relu", case.op("Add", case.op("Conv", x, *weights[:2], pads=[1] * 4), x))
    return [dense, batched, case.op("Conv", same, weights[2], pads=[1, 2, 0, 1], strides=[1, 2], dilations=[2, 1])]


def compact_products(case):
    """Bytes hold the rows exactly. The expected values are NumPy's."""
    whole = case.rng.integers(-127, 128, [67, 77])
    whole[:, ::32] = 127
    x = (whole / 64).astype("f")
    codings = [(4, 32, "none"), (8, 64, "bytes"), (2, 32, "floats"), (4, 16, "bytes")]
    layers = [n_bits(case, x, 69, *coding, accuracy_level=4) for coding in codings]
    for _ in range(2):
        name, weights = halves(case, [77, 69])
        layers.append((case.op("MatMul", case.input(x), name), weights))
    return [name for name, _ in layers], [(x @ weights).astype("f") for _, weights in layers]


def decoding(case):
    """One query shares out many keys, and then a prompt meets a sink. The cache has room to spare."""

    def step(tokens, past, *more, **settings):
        inputs = [case.input(case.array([1, tokens, count * 16])) for count in (6, 2, 2)]
        inputs += [case.input(case.array([1, 2, past + tokens + 9, 16])) for _ in range(2)]
        inputs += [case.input(np.array([past + tokens - 1], "i")), case.input(np.array(past + tokens, "i"))]
        inputs += [case.constant(turn(np.arange(700 * 8).reshape(700, 8)), "f") for turn in (np.cos, np.sin)]
        settings |= {"num_heads": 6, "kv_num_heads": 2, "do_rotary": 1}
        return case.op(MS + "GroupQueryAttention", *inputs, *more, outputs=3, **settings)[0]

    return [step(1, 600), step(21, 40, local_window_size=30), step(5, 3, "", "", case.constant(case.array([6])))]


def attentions(case):
    def attention(queries, keys, size, width, mask=None, **settings):
        shapes = [2, 4, queries, size], [2, 2, keys, size], [2, 2, keys, width]
        parts = [case.input(case.array(shape)) for shape in shapes]
        return case.op("Attention", *parts, "" if mask is None else case.input(mask), **settings)

    return [
        attention(37, 37, 20, 12, is_causal=1),
        attention(70, 131, 20, 12, case.array([2, 1, 70, 131]), softcap=2.0),
        attention(1, 301, 64, 70, case.rng.random([1, 301]) < 0.7),
    ]


def lines(case):
    x, scale = case.input(case.array([3, 6, 5, 301])), case.constant(case.array([301]))
    summed = case.op("Add", x, case.input(case.array([5, 301])))
    affine = [case.constant(case.array([6])) for _ in range(2)]
    return [
        case.op("Sigmoid", case.op("LayerNormalization", summed, scale, scale)),
        case.op("RMSNormalization", x, scale),
        case.op("GroupNormalization", x, *affine, num_groups=2),
        case.op("GlobalAveragePool", x),
        *[case.op("Softmax", x, axis=axis) for axis in (1, 3)],
    ]


def cells(case):
    x = case.input(case.array([7, 3, 5]))

    def cell(op, gates, **settings):
        shapes = [2, gates * 37, 5], [2, gates * 37, 37], [2, 2 * gates * 37]
        weights = [case.constant(case.array(shape) / 6) for shape in shapes]
        return case.op(op, x, *weights, hidden_size=37, direction="bidirectional", **settings)

    return [cell("LSTM", 4), cell("GRU", 3), cell("GRU", 3, linear_before_reset=1)]


class EveryKernel(unittest.TestCase):
    def check(self, build, precision, **options):
        case = Case(0, 23)
        case.shapes = "static"
        outputs, expected = built if isinstance(built := build(case), tuple) else (built, None)
        model = case.model(*outputs).SerializeToString()
        with self.subTest(build.__name__, precision=precision, **options):
            ours = Session(card(precision, **options), model, BACKEND).run(case.feeds)
            assert_same(ours, expected or reference(model).run(None, case.feeds), PRECISIONS[precision])

    def test_tiles(self):
        self.assertTrue(tiles())
        for tile in tiles():
            for precision in {"matrix": ["f16"], "bytes": []}.get(tile.split("_")[0], PRECISIONS):
                self.check(products, precision, product=tile)
            self.check(compact_products, "f16" if tile.startswith("matrix") else "f32", product=tile)

    def test_others(self):
        for build in (attentions, decoding, lines, cells):
            for precision in PRECISIONS:
                self.check(build, precision, tuning="none")

    def test_a_long_sum_with_an_infinity(self):
        case = Case(0)
        x = case.array([3, 9001])
        x[1, 77] = np.inf
        y = case.op("MatMul", case.input(x), case.constant(case.array([9001, 5])))
        model = case.model(y).SerializeToString()
        ours = Session(card("f32", tuning="none"), model, BACKEND).run(case.feeds)
        assert_same(ours, reference(model).run(None, case.feeds))

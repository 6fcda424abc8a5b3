"""Seeded cases that run on every instruction set of this machine, and are compared with ONNX Runtime."""

import functools
import json
import os
import subprocess
import unittest

import numpy as np

from tests.models import Graph, assert_same, reference
from tools.tenon_ctypes import BUILD, Session, make_host

SEEDS = int(os.environ.get("TENON_TEST_SEEDS", "60"))


@functools.cache
def hosts():
    report = subprocess.run([BUILD / "bin/tenon", "devices", "--json"], check=True, capture_output=True).stdout
    isas = next(each for each in json.loads(report)["devices"] if each["backend"] == "cpu")["facts"]["features"]
    return {isa: make_host(f"backends.cpu.options.isa={isa}", "threads=3") for isa in isas}


def best_host():
    return next(iter(hosts().values()))


class Case(Graph):
    """A graph, and the random choices that go into it."""

    def __init__(self, seed, opset=21):
        self.rng = np.random.default_rng(seed)
        super().__init__(opset, self.pick("static", "ranked", "unknown"))

    def pick(self, *choices):
        return choices[self.rng.integers(len(choices))]

    def number(self, least, most):
        return int(self.rng.integers(least, most + 1))

    def numbers(self, count, least, most):
        return [self.number(least, most) for _ in range(count)]

    def shape(self, least_rank=0, most_rank=5):
        return [self.pick(1, 2, 3, 3, 5, 9) for _ in range(self.number(least_rank, most_rank))]

    def axis(self, rank):
        return self.number(-rank, rank - 1)

    def axes(self, rank, least=1):
        return [int(axis) - self.pick(0, rank) for axis in self.rng.permutation(rank)[: self.number(least, rank)]]

    def array(self, shape, dtype=np.float32):
        if np.dtype(dtype).kind == "f":
            return self.rng.standard_normal(shape).astype(dtype)
        if dtype is np.bool_:
            return np.asarray(self.rng.random(shape) < 0.5)
        return self.rng.integers(-9 if np.dtype(dtype).kind == "i" else 0, 10, shape).astype(dtype)

    def either(self, array, dtype=None):
        """As a constant or as an input."""
        return self.pick(self.constant, self.constant, self.input)(np.asarray(array, dtype))

    def data(self, shape, dtype=np.float32):
        """An input. A pool that changes nothing may come after it, which has the plugin put its channels last."""
        value = self.input(self.array(shape, dtype))
        if dtype is np.float32 and 3 <= len(shape) <= 5 and 0 not in shape and self.pick(True, False):
            return self.op("MaxPool", value, kernel_shape=[1] * (len(shape) - 2))
        return value


class Comparison(unittest.TestCase):
    def compare(self, graph, outputs, expected=None, tolerance=1e-5):
        model = graph.model(*([outputs] if isinstance(outputs, str) else outputs)).SerializeToString()
        if expected is None:
            expected = reference(model).run(None, graph.feeds)
        for isa, host in hosts().items():
            try:
                assert_same(Session(host, model).run(graph.feeds), expected, tolerance)
            except Exception as error:
                steps = [(node.op_type, *node.input, *node.attribute) for node in graph.nodes]
                error.add_note(f"{isa}, {graph.shapes}: {steps} on { {k: v.shape for k, v in graph.feeds.items()} }")
                raise


def seeded(build):
    """Turns `build(case)`, which returns the outputs and perhaps their expected values, into a test of many seeds."""

    def test(self):
        for seed in range(SEEDS):
            with self.subTest(seed=seed):
                case = Case(seed)
                result = build(self, case)
                self.compare(case, *(result if isinstance(result, tuple) else (result,)))

    return test

"""Long use leaves memory, threads and descriptors flat, in the app and in its workers."""

import re
import tempfile
import time
import unittest
from pathlib import Path

import numpy as np

from tests.models import Graph
from tools.tenon_ctypes import Session, make_host

WEIGHTS = np.random.default_rng(0).standard_normal((8, 8)).astype("f")


def model():
    graph = Graph()
    x = graph.input(np.ones((1, 1, 8), "f"), "x", ["a", "b", 8])
    return graph.model(graph.op("Relu", graph.op("MatMul", x, graph.constant(WEIGHTS)))).SerializeToString()


def check_run(session, random):
    x = random.random((*random.integers(1, 120, 2), 8), "f")
    assert np.abs(session.run({"x": x})[0] - np.maximum(x @ WEIGHTS, 0)).max() < 1e-4


def use():
    """Megabytes, threads and descriptors, of this process and its children."""
    time.sleep(1)  # a worker that has been let go takes a moment to end
    children = "".join(file.read_text() for file in Path("/proc/self/task").glob("*/children")).split()
    total = np.zeros(3)
    for process in [Path("/proc", name) for name in ("self", *children)]:
        kilobytes = sum(map(int, re.findall(r"VmRSS:\s*(\d+)", (process / "status").read_text())))
        total += [kilobytes / 1024, len(list(process.glob("task/*"))), len(list(process.glob("fd/*")))]
    return total


class Soak(unittest.TestCase):
    def setUp(self):
        self.settings = [f"cache_dir={self.enterContext(tempfile.TemporaryDirectory())}", "threads=2"]
        self.random = np.random.default_rng(1)

    def assert_flat(self, step, times):
        for _ in range(times // 10):
            step()
        before = use()
        for _ in range(times):
            step()
        megabytes, threads, descriptors = use() - before
        self.assertLess(megabytes, 4)
        self.assertLessEqual(max(threads, descriptors), 0, (threads, descriptors))

    def test_runs_with_changing_shapes(self):
        for backend, setting, runs in [
            ("cpu", "backends.cpu.isolation=none", 100_000),
            ("cpu", "backends.cpu.isolation=process", 100_000),
            ("vulkan", "backends.opencl.enabled=false", 10_000),
            ("opencl", "backends.vulkan.enabled=false", 10_000),
        ]:
            with self.subTest(backend=backend, setting=setting):
                others = [f"backends.{name}.enabled=false" for name in ("vulkan", "opencl") if name != backend]
                session = Session(make_host(*self.settings, *others, setting), model(), backend)
                self.assert_flat(lambda session=session: check_run(session, self.random), runs)

    def test_hosts_made_and_destroyed(self):
        for isolation in ("none", "process"):
            with self.subTest(isolation):
                settings = [*self.settings, f"backends.cpu.isolation={isolation}"]
                self.assert_flat(lambda own=settings: check_run(Session(make_host(*own), model()), self.random), 1000)

    def test_a_leak_would_show(self):
        kept = []
        with self.assertRaises(AssertionError):
            self.assert_flat(lambda: kept.append(bytearray(b"x" * 64)), 100_000)

"""How much memory a session holds. The tensors are large, so that the process's own noise is lost in the margins."""

import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from tests.conformance.harness import NO_GPUS
from tests.memory import forget_peak, peak_mb, resident_mb
from tests.models import Graph
from tools.tenon_ctypes import Session, make_host


def widening_session(width, depth=1):
    """Each row of the input becomes `width` numbers, and then their sum."""
    graph = Graph(shapes="ranked")
    wide = graph.op("MatMul", graph.input(np.ones([1, depth], "f"), "x"), graph.constant(np.ones([depth, width], "f")))
    return Session(make_host(*NO_GPUS), graph.model(graph.op("ReduceSum", wide, graph.ints([1]))).SerializeToString())


class Memory(unittest.TestCase):
    def run_rows(self, session, rows, width, depth=1):
        np.testing.assert_array_equal(session.run({"x": np.ones([rows, depth], "f")})[0], width * depth)

    def test_ever_changing_shapes_keep_the_largest_need_until_a_trim(self):
        width = 2**14  # 16 rows take a megabyte
        session = widening_session(width)
        before = resident_mb()
        for rows in [*range(1, 1600, 40), *np.random.default_rng(0).integers(1, 1600, 40)]:
            self.run_rows(session, rows, width)
        self.assertTrue(90 < resident_mb() - before < 140, resident_mb() - before)
        session.trim()
        self.assertLess(resident_mb() - before, 15)
        self.run_rows(session, 7, width)

    def test_a_file_and_its_packed_weights_are_never_in_memory_together(self):
        graph = Graph()
        y = graph.input(np.ones([1, 1024], "f"), "x")
        for _ in range(32):  # 128 MB
            y = graph.op("MatMul", y, graph.constant(np.full([1024, 1024], 2**-10, "f")))
        with tempfile.NamedTemporaryFile() as file:
            Path(file.name).write_bytes(graph.model(y).SerializeToString())
            host = make_host(*NO_GPUS)
            forget_peak()
            before = resident_mb()
            np.testing.assert_array_equal(Session(host, Path(file.name)).run(graph.feeds)[0], 1)
            self.assertLess(peak_mb() - before, 160)

    def test_threads_share_the_weights_and_may_trim_at_any_time(self):
        width = depth = 4096  # 64 MB
        session = widening_session(width, depth)
        before = resident_mb()
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(lambda rows: self.run_rows(session, rows, width, depth), range(1, 17)))
            self.assertLess(resident_mb() - before, 32)
            list(threads.map(lambda i: self.run_rows(session, i, width, depth) if i % 2 else session.trim(), range(24)))

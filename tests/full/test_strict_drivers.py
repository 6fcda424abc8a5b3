"""The GPU plugins on drivers that allow no more than the specifications promise. tests/gpu/strict_*.c describe them."""

import signal

import numpy as np

from tests.cli.harness import CliTest
from tests.gpu.test_loose_arithmetic import conformance_when_strict, strict
from tests.models import Graph, assert_same, reference

FEATURES = {"vulkan": ["fp16", "subgroups", "integer_dot", "host_memory"], "opencl": ["fp16", "subgroups"]}


class StrictDrivers(CliTest):
    needs_drivers = True

    def assert_right(self, backend, subgroup, graph, output):
        self.env |= strict(backend, subgroup)
        model = graph.model(output).SerializeToString()
        words = [f"--backend={backend}", "--strict", f"--cache-dir={self.folder / backend / str(subgroup)}"]
        words += [f"--set=backends.{name}.enabled=false" for name in ("vulkan", "opencl") if name != backend]
        words += [f"--set=backends.{backend}.self_test=false"]  # PoCL compiles it for a minute, for each size
        facts = self.json("devices", *words[2:])["devices"]
        facts = next(row["facts"] for row in facts if row["backend"] == backend)
        self.assertEqual((facts["device_type"], facts["features"]), ("discrete_gpu", FEATURES[backend]))
        self.write("x.npy", graph.feeds["x"])
        report = self.json("run", self.write("m.onnx", model), "-i", "x.npy", "-o", "out", *words)
        ours = np.load(self.folder / "out" / report["outputs"][0]["file"])
        assert_same([ours], reference(model).run(None, graph.feeds))

    def test_both_plugins_conform(self):
        for backend in ("vulkan", "opencl"):
            with self.subTest(backend):
                result = conformance_when_strict(backend)
                self.assertEqual(result.returncode, 0, result.stdout[-6000:])

    def test_the_drivers_notice_a_limit_that_is_passed(self):
        graph = Graph()
        x = graph.input(np.ones((200, 200), "f"))
        self.write("m.onnx", graph.model(graph.op("MatMul", x, x)))
        for backend in ("vulkan", "opencl"):
            self.env |= strict(backend, 8) | {"STRICT_IN_SECRET": "1"}
            settings = ["isolation=none", "self_test=false", "options.product=tiled_128x128"]
            words = [f"--backend={backend}", *[f"--set=backends.{backend}.{each}" for each in settings]]
            said = self.tenon("bench", "m.onnx", *words, status=-signal.SIGABRT).stderr
            self.assertIn("the strict driver requires", said)

    def test_rows_are_summed_in_subgroups_of_each_size(self):
        graph, random = Graph(), np.random.default_rng(0)
        x = graph.input(random.standard_normal((5, 1301), "f"), "x")
        output = graph.op("Softmax", graph.op("LayerNormalization", x, graph.constant(random.random(1301, "f"))))
        for backend, size in [("vulkan", 4), ("vulkan", 8), *[("opencl", 4 << i) for i in range(6)]]:
            with self.subTest(backend=backend, size=size):
                self.assert_right(backend, size, graph, output)

    def test_more_groups_than_one_dispatch_may_have(self):
        graph = Graph()
        x = graph.input(np.random.default_rng(0).standard_normal((3001, 3001), "f"), "x")
        self.assert_right("vulkan", 8, graph, graph.op("Sin", graph.op("Transpose", x)))

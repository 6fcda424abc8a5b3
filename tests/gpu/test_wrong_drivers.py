"""A driver that calls itself an integrated GPU, and is wrong, slow or hung. No test here has any config."""

import json

import numpy as np

from tests.cli.harness import CliTest
from tests.gpu.test_bad_drivers import FAKE
from tests.models import Graph, assert_same, reference


class WrongDrivers(CliTest):
    def setUp(self):
        super().setUp()
        manifest = {"file_format_version": "1.0.0", "ICD": {"library_path": str(FAKE), "api_version": "1.3.0"}}
        self.env["VK_DRIVER_FILES"] = str(self.folder / self.write("fake.json", json.dumps(manifest)))

    def write_model(self, name, looks_up=False):
        """Over 10 MFLOP with no large product, which would take a software driver long to tune for."""
        rng = np.random.default_rng(len(name))
        graph = Graph()
        x = graph.input(rng.uniform(1, 4, (1, 1, 600, 600)).astype("f"), "x")
        y = graph.op("Sqrt", graph.op("AveragePool", x, kernel_shape=[6, 6]))
        if looks_up:
            rows = graph.op("Cast", graph.op("Floor", graph.op("Mul", y, graph.constant(0.99, "f"))), to=7)
            y = graph.op("Gather", graph.constant([5, 7], "f"), rows)
        model = graph.model(graph.op("Mul", y, graph.constant(len(name), "f"), outputs=["y"]))
        self.write("x.npy", graph.feeds[x])
        self.write(name, model)
        return reference(model.SerializeToString()).run(None, graph.feeds)

    def run_rightly(self, name, *words, looks_up=False):
        expected = self.write_model(name, looks_up)
        result = self.tenon("run", name, "-i", "x.npy", "-o", "out", "--json", *words)
        assert_same([np.load(self.folder / "out/y.npy")], expected)
        return list(json.loads(result.stdout)["nodes_by_backend"]), result.stderr

    def gpu(self, *words):
        return next(row for row in self.json("devices", *words)["devices"] if row["backend"] == "vulkan")

    def test_the_self_test_finds_a_wrong_root_and_dropped_workgroups(self):
        for fault in ("sqrt", "drop"):
            self.env["FAKE_DRIVER"] = f"gpu {fault}"
            self.assertRegex(self.gpu("--retest")["reason"], "the self-test of .* gave a wrong answer")
            self.assertEqual(self.run_rightly("model.onnx")[0], ["cpu"])

    def test_a_trial_finds_what_the_self_test_has_missed(self):
        self.env["FAKE_DRIVER"] = "gpu"
        self.assertEqual((self.gpu()["status"], self.gpu()["priority"]), ("ready", 30))
        self.assertEqual(self.run_rightly("sound.onnx", "--backend=vulkan"), (["vulkan"], ""))
        for name, fault, looks_up in [
            ("a.onnx", "sqrt", False),
            ("bb.onnx", "drop", False),
            ("ccc.onnx", "sqrt", True),
        ]:
            self.env["FAKE_DRIVER"] = f"gpu {fault}"
            backends, warnings = self.run_rightly(name, looks_up=looks_up)
            self.assertEqual(backends, ["cpu"])
            self.assertRegex(warnings, "vulkan:.* disagrees with cpu:0 at")
            strict = ("run", name, "-i", "x.npy", "-o", "strict", "--backend=vulkan", "--strict")
            self.fails(*strict, saying=["disagrees with cpu:0"])

    def test_a_slow_or_hung_one_is_passed_over_once_and_for_all(self):
        self.env["FAKE_DRIVER"] = "gpu"
        self.assertEqual(self.gpu()["status"], "ready")
        for name, fault in [("a.onnx", "slow"), ("bb.onnx", "hang")]:
            self.env["FAKE_DRIVER"] = f"gpu {fault}"
            self.assertEqual(self.run_rightly(name)[0], ["cpu"])
            (trial,) = self.json("explain", name)["trials"]
            self.assertEqual((trial["backend"], trial["verdict"], trial["reference"]), ("vulkan", "slower", "cpu:0"))
            self.assertGreater(trial["ms"], 1.25 * trial["reference_ms"])
            self.assertRegex(
                self.tenon("explain", name).stdout, r"Trial of vulkan.*: slower, .* ms against .* ms on cpu"
            )
            # It would say that the device was lost, if it were tried again.
            self.env["FAKE_DRIVER"] = "gpu lost"
            self.assertEqual(self.run_rightly(name), (["cpu"], ""))

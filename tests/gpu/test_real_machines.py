"""What users' machines do that the test drivers don't. quirks.c gives the drivers those habits."""

import json
from pathlib import Path

import numpy as np

from tests.cli.harness import DIGITS, TENON, CliTest
from tests.gpu.test_devices import UNTUNED
from tests.models import Graph
from tools.tenon_ctypes import BUILD

LAVAPIPE = next(Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json"))


class RealMachines(CliTest):
    needs_drivers = True

    def only(self, backend, quirk=None):
        if quirk:
            self.env |= {"LD_PRELOAD": str(BUILD / "tests/gpu/libquirks.so"), "QUIRK": quirk}
        other = "opencl" if backend == "vulkan" else "vulkan"
        return [f"--set=backends={{{backend}: {{self_test: no}}, {other}: {{enabled: no}}}}"]

    def rows(self, backend, *words):
        return [row for row in self.json("devices", *words)["devices"] if row["backend"] == backend]

    def test_an_integrated_gpu_may_use_all_its_heaps(self):
        self.env["VK_DRIVER_FILES"] = str(LAVAPIPE)
        settings = self.only("vulkan", "small_local_heap")
        self.assertEqual(self.rows("vulkan", *settings)[0]["facts"]["memory_mb"], 8 + 490 + 8)
        graph, table = Graph(), np.arange(5 << 20, dtype="f")  # more than both local heaps
        x = graph.input(np.int64([0, len(table) - 1]), "x")
        self.write("m.onnx", graph.model(graph.op("Gather", graph.constant(table), x, outputs=["y"])))
        self.write("x.npy", graph.feeds[x])
        report = self.json("run", "m.onnx", "-i", "x.npy", "-o", "out", "--backend=vulkan", "--strict", *settings)
        self.assertEqual(report["nodes_by_backend"], {"vulkan": 1})
        np.testing.assert_array_equal(np.load(self.folder / "out/y.npy"), table[[0, -1]])

    def test_opencl_that_stays_out_of_resources_is_lost_and_one_that_is_only_full_is_not(self):
        words = ["run", self.write_negation(), "-i", "x.npy", "-o", "out", "--backend=opencl"]
        for quirk, is_lost in [("low_memory", False), ("hung", True)]:
            said = self.tenon(*words, *self.only("opencl", quirk)).stderr
            self.assertIn("ran out of resources", said)
            self.assertEqual("was lost" in said, is_lost, said)
            self.assertEqual(np.load(self.folder / "out/y.npy").tolist(), [[-1, 2, -3]])

    def test_an_input_that_exhausts_memory_is_not_held_against_the_device(self):
        graph = Graph(shapes="ranked")
        x = graph.input(np.ones([23_000, 1], "f"), "x")
        square = graph.op("MatMul", x, graph.op("Transpose", x))  # 2 GB
        self.write("m.onnx", graph.model(graph.op("MatMul", graph.op("Sigmoid", square), x)))
        self.write("x.npy", graph.feeds[x])
        settings = [*self.only("opencl"), "--set=quarantine_after=1"]
        words = ["run", "m.onnx", "-i", "x.npy", "-o", "out", "--backend=opencl", "--strict", *settings, "--threads=1"]
        words.append("--set=backends.opencl.options.product=direct_32x32")
        self.env["POCL_DEVICES"] = "basic"
        limited = ["sh", "-c", 'ulimit -v 2000000 && exec "$0" "$@"', TENON]
        # Without that feature, PoCL allocates at the first use, and aborts.
        late = "--set=rules=[{id: late, then: {disable_features: [unified_memory]}}]"
        for more, is_lost in [([], False), ([late], True)]:
            said = self.tenon(*words, *more, status=1, program=limited).stderr
            self.assertIn("ran out of memory", said)
            self.assertEqual("was lost" in said, is_lost, said)
            self.assertEqual(self.rows("opencl", *settings)[0]["status"], "ready")

    def test_a_profile_goes_by_the_gpus_own_clock_where_it_has_one(self):
        self.env["VK_DRIVER_FILES"] = str(LAVAPIPE)
        for backend, quirk in [("vulkan", "slow_clock"), ("opencl", "slow_clock"), ("vulkan", "no_timestamps")]:
            words = [DIGITS / "digits.onnx", "--runs=2", "--profile=trace.json", f"--backend={backend}", "--strict"]
            report = self.json("bench", *words, *self.only(backend, quirk), *UNTUNED)
            times = {each["op"]: each["ms"] for each in report["op_totals"]}
            self.assertLessEqual({"Conv", "MaxPool", "Softmax"}, times.keys())
            self.assertEqual(times["Softmax"] == 1000 and times["Conv"] >= 2000, quirk == "slow_clock", times)

    def test_several_manifests_of_one_driver_give_one_device(self):
        manifest = json.loads(LAVAPIPE.read_text())
        self.write("icd/a.json", json.dumps(manifest))
        manifest["ICD"]["library_path"] = Path(manifest["ICD"]["library_path"]).name
        self.write("icd/b.json", json.dumps(manifest))
        for name in ("a", "b"):
            self.write(f"vendors/{name}.icd", Path("/etc/OpenCL/vendors/pocl.icd").read_text())
        self.env["VK_DRIVER_FILES"] = f"{self.folder}/icd/a.json:{self.folder}/icd/b.json"
        self.env |= {"OCL_ICD_VENDORS": str(self.folder / "vendors"), "POCL_DEVICES": "pthread pthread"}
        for backend, count in [("vulkan", 1), ("opencl", 2)]:
            for isolation in ("process", "none"):
                rows = self.rows(backend, *self.only(backend), f"--set=backends.{backend}.isolation={isolation}")
                self.assertEqual([row["status"] for row in rows], ["ready"] * count, (backend, isolation))

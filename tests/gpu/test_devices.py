"""Finding GPUs, sharing a model between them, and what happens at their limits."""

import json
from pathlib import Path

import numpy as np

from tests.cli.harness import DIGITS, CliTest
from tests.models import assert_same, reference
from tools.tenon_ctypes import BUILD

BACKENDS = ("vulkan", "opencl")
UNTUNED = [f"--set=backends.{backend}.options.product=direct_32x32" for backend in BACKENDS]


class GpuDevices(CliTest):
    needs_drivers = True

    def setUp(self):
        super().setUp()
        self.images = np.load(DIGITS / "images.npy")[:8]
        self.write("images.npy", self.images)

    def rows(self, backend, *words):
        return [row for row in self.json("devices", *words)["devices"] if row["backend"] == backend]

    def classify(self, *words):
        """Checks the answer, and returns where the nodes ran and the warnings."""
        result = self.tenon("run", DIGITS / "digits.onnx", "-i", "images.npy", "-o", "out", "--json", *UNTUNED, *words)
        expected = reference(DIGITS / "digits.onnx").run(None, {"images": self.images})
        assert_same([np.load(self.folder / "out/probabilities.npy")], expected)
        return json.loads(result.stdout)["nodes_by_backend"], result.stderr

    def test_a_software_gpu_has_its_facts_and_ranks_below_the_cpu(self):
        for backend, priority in [("vulkan", -970), ("opencl", -980)]:
            row = next(row for row in self.rows(backend) if row["facts"].get("device_type") == "cpu")
            self.assertEqual((row["status"], row["priority"], row["rules"]), ("ready", priority, ["software-gpu"]))
            wanted = {
                "vendor",
                "vendor_id",
                "device_name",
                "driver_name",
                "driver_version",
                "api_version",
                "memory_mb",
                "features",
            }
            self.assertLessEqual(wanted, set(row["facts"]))

    def test_a_machine_with_no_driver_or_no_device_says_which_and_runs_on_the_cpu(self):
        (self.folder / "empty").mkdir()
        self.env |= {"VK_DRIVER_FILES": "/nonexistent", "POCL_DEVICES": "none"}
        self.assertEqual([row["reason"] for row in self.rows("vulkan")], ["no Vulkan driver is installed"])
        self.assertEqual([row["reason"] for row in self.rows("opencl")], ["the OpenCL drivers have no device"])
        self.env["OCL_ICD_VENDORS"] = str(self.folder / "empty")
        self.assertEqual([row["reason"] for row in self.rows("opencl")], ["no OpenCL driver is installed"])
        self.assertEqual(self.classify(), ({"cpu": 8}, ""))

    def test_a_machine_with_no_loader_says_so(self):
        for backend, loader in [("vulkan", b"libvulkan.so.1"), ("opencl", b"libOpenCL.so.1")]:
            plugin = (BUILD / f"lib/tenon/plugins/libtenon_{backend}.so").read_bytes()
            self.write(f"plugins/libtenon_{backend}.so", plugin.replace(loader, b"libabsent.so.1"))
            self.assertIn("libabsent.so.1: cannot open", self.rows(backend, "--plugin-dir", "plugins")[0]["reason"])

    def test_a_model_may_be_split_between_backends(self):
        routes = "--set=routes=[{ops: [Relu, Softmax], backend: opencl}, {ops: [MaxPool], backend: cpu}]"
        self.assertEqual(self.classify("--backend=vulkan", routes)[0], {"vulkan": 4, "opencl": 3, "cpu": 1})

    def test_a_model_may_be_split_between_two_devices_of_one_backend(self):
        lavapipe = next(Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json"))
        wrapper = {"library_path": str(BUILD / "tests/libfake_drivers.so"), "api_version": "1.3.0"}
        self.write("other.json", json.dumps({"file_format_version": "1.0.0", "ICD": wrapper}))
        self.env |= {"VK_DRIVER_FILES": f"{lavapipe}:{self.folder}/other.json", "FAKE_DRIVER": "3:1"}
        self.env["POCL_DEVICES"] = "pthread basic"
        for backend in BACKENDS:
            first, second = [row["id"] for row in self.rows(backend)]
            route = f"--set=routes=[{{ops: [Relu], backend: '{backend}:{second}'}}]"
            self.assertEqual(self.classify(f"--backend={backend}:{first}", route)[0], {backend: 8})

    def test_a_device_that_is_full_hands_over_to_the_next(self):
        for backend in BACKENDS:
            flags = [f"--backend={backend}", f"--set=backends.{backend}.options.max_memory_mb=0.05"]
            nodes, warnings = self.classify(*flags)
            self.assertEqual(nodes, {"cpu": 8})
            self.assertIn("budget", warnings)

    def test_temporaries_spread_over_several_allocations(self):
        # The two convolutions' results take 24 and 48 KB, and live at once.
        for backend in BACKENDS:
            flags = [f"--backend={backend}", "--strict", f"--set=backends.{backend}.options.max_allocation_mb=0.05"]
            self.assertEqual(self.classify(*flags), ({backend: 8}, ""))

    def test_a_misspelt_or_mistyped_option_is_an_error_even_with_no_driver(self):
        self.env["VK_DRIVER_FILES"] = "/nonexistent"
        for option, saying in [("precison=f16", 'did you mean "precision"?'), ("precision=f8", 'unknown value "f8"')]:
            self.assertIn(saying, self.tenon("devices", f"--set=backends.vulkan.options.{option}", status=1).stderr)

    def test_a_profile_tells_a_gpus_nodes_apart(self):
        for backend in BACKENDS:
            words = [DIGITS / "digits.onnx", "--runs=2", "--profile=trace.json", f"--backend={backend}", *UNTUNED]
            ops = [each["op"] for each in self.json("bench", *words)["slowest_ops"]]
            self.assertEqual((ops.count("Conv"), ops.count("Softmax")), (2, 1))

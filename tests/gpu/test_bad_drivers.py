"""Drivers that fail inside the real loaders."""

import json
from pathlib import Path

from tests.cli.harness import DIGITS, CliTest
from tools.tenon_ctypes import BUILD

FAKE = BUILD / "tests/libfake_drivers.so"
LAVAPIPE = next(Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json"))
RUN = ("run", DIGITS / "digits.onnx", "-i", DIGITS / "images.npy", "-o", "out")


class BadDrivers(CliTest):
    def setUp(self):
        super().setUp()
        manifest = {"file_format_version": "1.0.0", "ICD": {"library_path": str(FAKE), "api_version": "1.3.0"}}
        self.env["VK_DRIVER_FILES"] = str(self.folder / self.write("fake.json", json.dumps(manifest)))
        self.env["OCL_ICD_VENDORS"] = str(self.folder / "vendors")
        self.write("vendors/fake.icd", str(FAKE))

    def rows(self, backend, *words):
        return [row for row in self.json("devices", *words)["devices"] if row["backend"] == backend]

    def test_one_that_crashes_or_hangs_does_not_hide_a_good_one(self):
        self.env["VK_DRIVER_FILES"] += f":{LAVAPIPE}"
        self.write("vendors/pocl.icd", Path("/etc/OpenCL/vendors/pocl.icd").read_text())
        quick = ["--set=probe_timeout_ms=3000", "--set=backends={vulkan: {self_test: no}, opencl: {self_test: no}}"]
        for fault, saying in [("crash", r"crashed \(SIGSEGV\)"), ("hang", "timed out after 3000 ms")]:
            self.env["FAKE_DRIVER"] = fault
            for backend in ("vulkan", "opencl"):
                good, bad = self.rows(backend, *quick)
                self.assertEqual((good["status"], bad["status"]), ("ready", "failed"))
                self.assertRegex(bad["reason"], rf"the driver .*fake\.\w+: the worker {saying} while listing devices")
                self.assertEqual(self.json(*RUN, f"--backend={backend}", *quick)["nodes_by_backend"], {backend: 8})

    def test_a_device_that_is_lost_after_its_test_hands_the_run_over(self):
        self.assertEqual(self.rows("vulkan")[0]["status"], "ready")
        self.env["FAKE_DRIVER"] = "lost"
        result = self.tenon(*RUN, "--backend=vulkan", "--json")
        self.assertEqual(json.loads(result.stdout)["nodes_by_backend"], {"cpu": 8})
        self.assertRegex(result.stderr, "was lost: .*vkQueueSubmit failed")
        self.assertIn("self-test of MatMul failed", self.rows("vulkan", "--retest")[0]["reason"])

    def test_each_vendors_version_is_decoded(self):
        for driver, packed, name, version in [
            (4, 550 << 22 | 54 << 14 | 14 << 6 | 1, "nvidia_proprietary", "550.54.14.1"),
            (5, 101 << 14 | 8509, "intel_proprietary_windows", "101.8509"),
            (14, 10211, "moltenvk", "1.2.11"),
            (3, 24 << 22 | 2 << 12 | 8, "mesa_radv", "24.2.8"),
        ]:
            self.env["FAKE_DRIVER"] = f"{driver}:{packed}"
            facts = self.rows("vulkan", "--set=backends.vulkan.self_test=no")[0]["facts"]
            self.assertEqual((facts["driver_name"], facts["driver_version"]), (name, version))

    def test_a_cached_list_gives_way_when_the_drivers_change(self):
        self.env["VK_DRIVER_FILES"] = str(LAVAPIPE)
        self.assertEqual(self.json(*RUN, "--backend=vulkan")["nodes_by_backend"], {"vulkan": 8})
        self.env["VK_DRIVER_FILES"] = "/nonexistent"
        self.assertIn(
            "no Vulkan driver is installed", self.tenon(*RUN, "--backend=vulkan", "--strict", status=1).stderr
        )

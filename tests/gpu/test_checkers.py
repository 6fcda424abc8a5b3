"""The conformance tests on each GPU backend, under the Vulkan validation layer and oclgrind.

Both checkers exit with 0 whatever they find, so their output is read. Each is also shown a planted fault.
"""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from tools.tenon_ctypes import BUILD

ROOT = Path(__file__).parents[2]
IS_THOROUGH = "TENON_TEST_SAMPLE" in os.environ
VALIDATION = {
    "TENON_TEST_IN_PROCESS": "1",
    "TENON_TEST_BACKEND": "vulkan",
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
}
OCLGRIND = {
    "TENON_TEST_IN_PROCESS": "1",
    "TENON_TEST_BACKEND": "opencl",
    "OCL_ICD_VENDORS": str(next(Path("/usr/lib").glob("**/oclgrind/liboclgrind-rt-icd.so"), "oclgrind is missing")),
    # It gives wrong results for the optimised form of our kernels, and right ones for this.
    "OCLGRIND_BUILD_OPTIONS": "-cl-opt-disable",
    "OCLGRIND_DATA_RACES": "1",
    "OCLGRIND_UNIFORM_WRITES": "1",
    "OCLGRIND_MAX_ERRORS": "3",
    "TENON_TEST_SEEDS": "2" if IS_THOROUGH else "1",
}
PLANTED = {"LD_PRELOAD": str(BUILD / "tests/libsabotage.so"), "TENON_TEST_SEEDS": "1"}
FINDING = re.compile(
    r"Validation (Error|Warning|Performance)|Invalid (read|write)|data race|divergence|OCLGRIND FATAL|Unaligned"
)

# oclgrind is an interpreter, so it gets the tests with small tensors. They reach three of the product kernels.
SMALL = ("Convolution.test_absorbed_nodes", "Normalization", "arg_and", "test_gather", "test_top_k", "test_where")
if IS_THOROUGH:
    SMALL += (
        "absorbed_nodes",
        "test_gemm",
        "test_depthwise",
        "test_average",
        "test_scatter",
        "test_resize",
        "test_pad",
    )


def unit_tests(settings, *words):
    env = {"TENON_TEST_SEEDS": "12"} | os.environ | settings
    options = {"cwd": ROOT, "env": env, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.run([sys.executable, "-m", "unittest", *words], check=False, **options)


def conformance(settings, *names):
    return unit_tests(settings, "discover", "-t", ".", "-s", "tests/conformance", *[f"-k{name}" for name in names])


def output_with_a_fault(settings, name):
    """The fault's losses go in a cache of their own. In the shared one, a few runs would quarantine the device."""
    with tempfile.TemporaryDirectory() as cache:
        return conformance(settings | PLANTED | {"TENON_TEST_CACHE": cache}, name).stdout


def assert_clean(test, result):
    test.assertEqual(result.returncode, 0, result.stdout[-6000:])
    finding = FINDING.search(result.stdout)
    test.assertIsNone(finding, finding and result.stdout[finding.start() :][:2000])


class Checkers(unittest.TestCase):
    def test_vulkan_conforms_and_the_validation_layer_finds_nothing(self):
        assert_clean(self, conformance(VALIDATION))

    def test_opencl_conforms(self):
        assert_clean(self, conformance({"TENON_TEST_BACKEND": "opencl"}))

    def test_oclgrind_finds_nothing(self):
        assert_clean(self, conformance(OCLGRIND, *SMALL))

    def test_the_validation_layer_finds_a_missing_barrier(self):
        output = output_with_a_fault(VALIDATION, "test_arg_and")
        self.assertRegex(output, FINDING)
        self.assertIn("SYNC-HAZARD", output)

    def test_oclgrind_finds_a_stray_write(self):
        output = output_with_a_fault(OCLGRIND, "test_where")
        self.assertRegex(output, FINDING)
        self.assertIn("Invalid write", output)

    def test_the_guards_find_a_write_just_past_a_tensor(self):
        settings = {"TENON_TEST_BACKEND": "opencl", "TENON_TEST_IN_PROCESS": "1", "SABOTAGE_SLIGHTLY": "1"}
        self.assertIn("past the end of a tensor", output_with_a_fault(settings, "test_rank_6"))

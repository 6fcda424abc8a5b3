"""Tensors on a GPU, lent contexts and their examples: the C++ programs that need a driver, under its checker."""

import os
import subprocess
import unittest

from tests.gpu.test_checkers import FINDING, OCLGRIND, VALIDATION
from tools.tenon_ctypes import BUILD

CACHES = dict.fromkeys(("POCL_CACHE_DIR", "MESA_SHADER_CACHE_DIR"), str(BUILD / "test-cache/drivers"))


class Buffers(unittest.TestCase):
    def check(self, backend, settings, count=2):
        for words, saying in [
            ([BUILD / "tests/gpu/buffer_tests", f"--gtest_filter=*/{backend}_*"], r"PASSED  \] [1-9]"),
            ([BUILD / f"docs/examples/example_{backend}"], f"Ran on {backend}:"),
        ][:count]:
            options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "timeout": 300}
            result = subprocess.run(words, env=os.environ | CACHES | settings, check=False, **options)
            self.assertEqual(result.returncode, 0, result.stdout[-6000:])
            self.assertRegex(result.stdout, saying)
            self.assertNotRegex(result.stdout, FINDING)

    def test_vulkan_under_the_validation_layer(self):
        self.check("vulkan", VALIDATION)

    def test_opencl(self):
        self.check("opencl", {})

    def test_opencl_under_oclgrind(self):
        """The example is left out, since an interpreter takes minutes over its self-test."""
        self.check("opencl", OCLGRIND, 1)

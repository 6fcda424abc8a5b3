"""Exact results on drivers whose quotients, roots and denormals are the least that the specifications allow."""

import tempfile
import unittest

from tests.gpu.test_checkers import conformance
from tools.tenon_ctypes import BUILD


def strict(backend, subgroup):
    """The environment of such a driver. strict_*.c describe them."""
    return {
        "LD_PRELOAD": str(BUILD / f"tests/gpu/libstrict_{backend}.so"),
        "STRICT_SUBGROUP": str(subgroup),
        "LP_NATIVE_VECTOR_WIDTH": str(min(32 * subgroup, 512)),
    }


def conformance_when_strict(backend, *names):
    with tempfile.TemporaryDirectory() as cache:
        own = {"TENON_TEST_BACKEND": backend, "TENON_TEST_IN_PROCESS": "1", "TENON_TEST_CACHE": cache}
        return conformance(strict(backend, 8) | own, *names)


class LooseArithmetic(unittest.TestCase):
    def test_both_plugins_are_exact(self):
        for backend in ("vulkan", "opencl"):
            with self.subTest(backend):
                result = conformance_when_strict(
                    backend, "rounded_once", "exact_multiple", "test_roots", "test_powers", "a_fade"
                )
                self.assertEqual(result.returncode, 0, result.stdout[-6000:])

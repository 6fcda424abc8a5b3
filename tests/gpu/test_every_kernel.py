"""every_kernel.py under each API's checker, and on the drivers that have matrices and subgroups of each size.

With TENON_TEST_SAMPLE set, every driver gets every kernel, and specialised too.
"""

import unittest

from tests.gpu.test_checkers import IS_THOROUGH, VALIDATION, assert_clean, unit_tests
from tests.gpu.test_new_drivers import DRIVERS, needs_new_drivers, new_drivers

OPENCL = {"TENON_TEST_IN_PROCESS": "1", "TENON_TEST_BACKEND": "opencl"}


class EveryKernel(unittest.TestCase):
    def check(self, settings, tiles):
        """A quick run takes only those tiles."""
        for specialize in ("never", "always")[: 1 + IS_THOROUGH]:
            own = {"TENON_TEST_SPECIALIZE": specialize, "TENON_TEST_TILES": "" if IS_THOROUGH else tiles}
            assert_clean(self, unit_tests(settings | own, "tests.gpu.every_kernel"))

    @needs_new_drivers
    def test_vulkan_with_subgroups_of_4_8_and_16_under_the_validation_layer(self):
        # Debian's layer is older than cooperative matrices.
        layer = {"VK_LAYER_PATH": f"{DRIVERS}/layers/share/vulkan/explicit_layer.d"}
        layer |= {"LD_LIBRARY_PATH": f"{DRIVERS}/layers/lib", "VK_LAYER_ENABLES": "", "VK_LAYER_VALIDATE_SYNC": "1"}
        for size, tiles in [(4, "direct|bytes"), (8, "matrix"), (16, "tiled")]:
            with self.subTest(size):
                own = {"LP_NATIVE_VECTOR_WIDTH": str(32 * size)}
                # Lavapipe offers its matrices with subgroups of 16 too, and then crashes while it compiles them.
                own["TENON_TEST_MASKED"] = "cooperative_matrix" if size == 16 else ""
                self.check(VALIDATION | new_drivers() | layer | own, tiles)

    def test_opencl(self):
        self.check(OPENCL, "direct_4x32|tiled_32x32_deep")

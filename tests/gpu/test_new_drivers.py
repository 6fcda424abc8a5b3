"""The features that only conda-forge's drivers have: cooperative matrices on lavapipe, and subgroups on PoCL.

These two drivers crash each other in one process, so every test here also shows that they never share one.
"""

import os
import unittest
from pathlib import Path

import numpy as np

from tests.cli.harness import CliTest
from tests.conformance.harness import Case
from tests.conformance.test_compact import n_bits
from tests.models import assert_same, reference
from tools.tenon_ctypes import BUILD

DRIVERS = Path(os.environ.get("TENON_NEW_DRIVERS", "/nonexistent"))
needs_new_drivers = unittest.skipUnless(
    DRIVERS.exists() or os.environ.get("CI"), "./dev test installs these drivers with micromamba"
)


def new_drivers():
    return {
        "VK_DRIVER_FILES": str(next(DRIVERS.glob("vulkan/share/vulkan/icd.d/lvp*.json"))),
        "OCL_ICD_VENDORS": str(DRIVERS / "opencl/etc/OpenCL/vendors"),
    }


def halves(case, shape):
    """Values that f16 holds exactly, so that only the order of a sum can differ."""
    return case.array(shape).astype(np.float16).astype("f")


@needs_new_drivers
class NewDrivers(CliTest):
    def setUp(self):
        super().setUp()
        self.env |= new_drivers()

    def run_case(self, case, output, backend, masked="", **options):
        model = case.model(output).SerializeToString()
        words = [f"--set=backends.{backend}.options.{name}={value}" for name, value in options.items()]
        words += [f"-i{name}={self.write(name + '.npy', array)}" for name, array in case.feeds.items()]
        words += [f"--set=rules=[{{id: test, then: {{disable_features: [{masked}]}}}}]", "--strict"]
        words += [f"--backend={backend}", f"--cache-dir={BUILD / 'test-cache'}"]
        report = self.json("run", self.write("model.onnx", model), "-o", "out", *words)
        return [np.load(self.folder / "out" / report["outputs"][0]["file"])], reference(model).run(None, case.feeds)

    def test_activations_beyond_the_range_of_f16_stay_finite(self):
        case = Case(0, 23)
        x = halves(case, [1, 8, 14, 13])
        x[0, 3, 12, 5] = 1e5
        x = case.input(x)
        y = case.op("Conv", x, case.constant(halves(case, [24, 8, 3, 3])), pads=[1] * 4)
        assert_same(*self.run_case(case, y, "vulkan", precision="f16", product="matrix_64x64"), 1e-6)
        case.nodes.clear()
        assert_same(*self.run_case(case, case.op("Attention", x, x, x), "vulkan", precision="f16", schedule="gpu"))

    def test_they_round_the_activations_unless_a_rule_masks_them(self):
        case = Case(0)
        x = case.array([40, 50])
        y = case.op("MatMul", case.input(x), case.constant(halves(case, [50, 29])))
        options = {"precision": "f16", "product": "matrix_64x64"}
        ours, exact = self.run_case(case, y, "vulkan", **options)
        assert_same(ours, exact, 2e-3)
        self.assertGreater(np.abs(ours[0] - exact[0]).max(), 1e-3)
        assert_same(*self.run_case(case, y, "vulkan", "cooperative_matrix", **options))

    def test_integer_dot_products_round_the_rows_unless_a_rule_masks_them(self):
        case = Case(0)
        x = case.array([40, 64])
        y, weights = n_bits(case, x, 29, 4, 32, accuracy_level=4)
        for masked, least, most in [("", 1e-3, 0.1), ("integer_dot", 0, 1e-5)]:
            (ours,), _ = self.run_case(case, y, "vulkan", masked, product="bytes_64x64")
            self.assertTrue(least <= np.abs(ours - x @ weights).max() < most, masked)

    def test_opencl_sums_rows_with_subgroups(self):
        self.assertIn("subgroups", self.device("opencl")["facts"]["features"])
        case = Case(0)
        x = case.op("LayerNormalization", case.input(case.array([5, 301])), case.constant(case.array([301])))
        assert_same(*self.run_case(case, case.op("Softmax", x), "opencl", schedule="gpu"))

    def device(self, backend):
        return next(row for row in self.json("devices")["devices"] if row["backend"] == backend)

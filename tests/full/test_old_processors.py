"""One build runs on any x86-64 processor, and picks the best kernels that it has."""

import platform
import unittest

import numpy as np

from tests.cli.harness import DIGITS, TENON, CliTest
from tests.models import assert_same, reference


@unittest.skipUnless(platform.machine() == "x86_64", "these are x86 processors")
class OldProcessors(CliTest):
    def test_each_gives_the_right_answers(self):
        expected = reference(DIGITS / "digits.onnx").run(None, {"images": np.load(DIGITS / "images.npy")})
        for processor, best in [("qemu64", "baseline"), ("Nehalem", "ssse3"), ("Haswell", "avx2")]:
            with self.subTest(processor):
                program = ["qemu-x86_64", "-cpu", processor, TENON]
                cpu = next(row for row in self.json("devices", program=program)["devices"] if row["backend"] == "cpu")
                self.assertEqual(cpu["facts"]["features"][0], best)
                self.tenon("run", DIGITS / "digits.onnx", "-i", DIGITS / "images.npy", "-o", "out", program=program)
                assert_same([np.load(self.folder / "out/probabilities.npy")], expected)

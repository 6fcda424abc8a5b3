"""The archive of `./dev build arm64`, under QEMU."""

import shutil
import subprocess

import numpy as np

from tests.cli.harness import DIGITS, CliTest
from tests.conformance.onnx_cases import check_cases, sample_of_cases
from tests.models import assert_same, reference
from tools.model_cache import TOLERANCES, model_path, sample_inputs

ARM64 = DIGITS.parents[1] / "build-arm64"
WORKER = "lib/tenon/tenon-worker"


class Arm64(CliTest):
    def setUp(self):
        super().setUp()
        subprocess.run(
            ["tar", "xf", next(ARM64.glob("packages/*.tar.gz")), "--strip-components=1"], cwd=self.folder, check=True
        )
        (self.folder / WORKER).rename(self.folder / f"{WORKER}.arm64")
        self.emulate()
        self.settings = [f"--set=backends.{name}.enabled=false" for name in ("vulkan", "opencl")]

    def emulate(self, *options):
        """The kernel can't start an arm64 program by itself, so a script stands in for the worker."""
        self.qemu = [shutil.which("qemu-aarch64"), "-L", "/usr/aarch64-linux-gnu", *options]
        (self.folder / self.write(WORKER, f'#!/bin/sh\nexec {" ".join(self.qemu)} "$0.arm64" "$@"\n')).chmod(0o755)

    def tenon(self, *words, **options):
        return super().tenon(*words, *self.settings, program=[*self.qemu, self.folder / "bin/tenon"], **options)

    def assert_right(self, model, feeds, tolerance=1e-4):
        inputs = [f"--input={name}={self.write(name + '.npy', array)}" for name, array in feeds.items()]
        report = self.json("run", model, *inputs, "-o", "out", "--threads=2")
        ours = [np.load(self.folder / "out" / output["file"]) for output in report["outputs"]]
        assert_same(ours, reference(model).run(None, feeds), tolerance)

    def test_the_cpu_plugin_picks_what_each_processor_has(self):
        for processor, best in (("max", "neoni8mm"), ("cortex-a76", "neondot"), ("cortex-a53", "neon")):
            self.emulate("-cpu", processor)
            cpu = next(row for row in self.json("devices")["devices"] if row["backend"] == "cpu")
            self.assertEqual((cpu["facts"]["arch"], cpu["facts"]["features"][0]), ("arm64", best))

    def test_a_sample_of_onnxs_cases(self):
        check_cases(self, sample_of_cases("arm64", 200), self.run_onnx_case)

    def test_real_models(self):
        for name in ("resnet18", "mobilenetv2", "minilm-int8"):
            with self.subTest(name):
                self.assert_right(model_path(name), sample_inputs(name)["bench"], TOLERANCES.get(name, 1e-4))

    def test_the_apis_tests(self):
        """Debian's C library for cross builds comes without iconv's tables."""
        self.env["LD_LIBRARY_PATH"] = str(self.folder / "lib")
        words = [*self.qemu, ARM64 / "tests/api_tests", "--gtest_brief=1", "--gtest_filter=-*Iconv"]
        result = subprocess.run(words, env=self.env, capture_output=True, text=True, timeout=900, check=False)
        self.assertEqual(result.returncode, 0, result.stdout)

    def test_a_worker_with_pages_of_each_size(self):
        self.settings.append("--set=backends.cpu.isolation=process")
        for page in ("4096", "16384", "65536"):
            with self.subTest(page):
                self.emulate("-p", page)
                self.assert_right(DIGITS / "digits.onnx", {"images": np.load(DIGITS / "images.npy")})

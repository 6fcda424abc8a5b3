"""Each product kernel, the f16 option, 64-bit integers, and the cache."""

import signal
import tempfile
import unittest
from pathlib import Path

import numpy as np

from tests.conformance.harness import Case, gpu_host
from tests.models import assert_same, reference
from tools.tenon_ctypes import Session, make_host

BACKENDS = ("vulkan", "opencl")
PRODUCTS = (
    "direct_1x256",
    "direct_64x16",
    "direct_32x32",
    "direct_64x32",
    "tiled_32x32",
    "tiled_64x64",
    "tiled_128x128",
)


def run(case, outputs, host, backend):
    model = case.model(*outputs).SerializeToString()
    return Session(host, model, backend).run(case.feeds), reference(model).run(None, case.feeds)


def product(rows=37, depth=50, columns=29):
    case = Case(0)
    return case, [case.op("MatMul", case.input(case.array([rows, depth])), case.constant(case.array([depth, columns])))]


class Kernels(unittest.TestCase):
    def test_each_product_kernel_handles_ragged_edges_and_long_sums(self):
        for backend in BACKENDS:
            for name in PRODUCTS:
                host = gpu_host(backend=backend, product=name)
                with self.subTest(backend=backend, product=name):
                    assert_same(*run(*product(131, 67, 261), host, backend))
                    case = Case(1)
                    x, weights = case.input(case.array([2, 6, 9, 11])), case.constant(case.array([7, 6, 3, 3]))
                    assert_same(
                        *run(case, [case.op("Conv", x, weights, pads=[1, 2, 0, 1], strides=[1, 2])], host, backend)
                    )
            # More steps than lavapipe lets one invocation loop.
            assert_same(
                *run(*product(2, 300_000, 3), gpu_host(backend=backend, product=PRODUCTS[0]), backend), tolerance=1e-4
            )

    def test_f16_rounds_the_weights_unless_a_rule_masks_it(self):
        case, outputs = product()
        rounded = np.frombuffer(case.constants[0].raw_data, "f").reshape(50, 29).astype(np.float16)
        for backend in BACKENDS:
            ours, exact = run(case, outputs, gpu_host(backend=backend, precision="f16", product=PRODUCTS[2]), backend)
            assert_same(ours, [case.feeds["x0"] @ rounded.astype("f")])
            self.assertGreater(np.abs(ours[0] - exact[0]).max(), 1e-3)
            assert_same(*run(case, outputs, gpu_host("fp16", backend, precision="f16", product=PRODUCTS[2]), backend))

    def test_all_64_bits_of_an_integer_count(self):
        case = Case(0)
        edges = [0, -1, 2**31, -(2**31), 2**32 - 1, 2**32, 2**63 - 1, -(2**63)]
        a = np.concatenate([np.repeat(edges, 8), case.rng.integers(-(2**63), 2**63 - 1, 200)])
        b = np.concatenate([np.tile(edges, 8), case.rng.integers(-(2**40), 2**40, 200)])
        x, y = case.input(a), case.input(b)
        outputs = [case.op(op, x, y) for op in ("Add", "Sub", "Mul", "Max", "Less", "Equal")]
        outputs += [
            case.op("CumSum", x, case.ints(0)),
            case.op("ArgMin", x),
            case.op("Cast", case.op("Cast", y, to=1), to=7),
        ]
        reals = b.astype("f")
        back = np.where(reals < 2**63, reals, 0).astype(np.int64) + (reals >= 2**63) * (2**63 - 1)
        expected = [a + b, a - b, a * b, np.maximum(a, b), a < b, a == b, a.cumsum(), a.argmin(keepdims=True), back]
        for backend in BACKENDS:
            assert_same(
                Session(gpu_host(backend=backend), case.model(*outputs).SerializeToString(), backend).run(case.feeds),
                expected,
            )

    def test_the_apps_signal_handlers_survive_the_opencl_driver(self):
        run(*product(), make_host("backends={vulkan: {enabled: no}, opencl: {isolation: none}}"), "opencl")
        self.assertIn("libpocl", Path("/proc/self/maps").read_text())
        caught = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("SigCgt"))
        self.assertEqual(int(caught.split()[1], 16) & 1 << signal.SIGFPE - 1, 0)

    def test_a_warm_start_builds_and_tunes_nothing_and_a_damaged_cache_costs_only_time(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

        def start(cache=folder):
            lines = []
            assert_same(
                *run(
                    *product(64, 64, 64),
                    make_host(f"cache_dir='{cache}'", "backends.vulkan.enabled=no", log=lines),
                    "opencl",
                )
            )
            return [any(word in line for line in lines) for word in ("from source", "tuned")]

        self.assertEqual(start(), [True, True])
        self.assertEqual(start(), [False, False])
        files = [file for file in folder.rglob("*") if file.is_file()]
        for file in files:
            file.write_bytes(file.read_bytes()[:-9])
        self.assertEqual(start(), [True, True])
        self.assertEqual(start(files[0] / "not a folder"), [True, True])

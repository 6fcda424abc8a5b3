"""Long sums, f16, 64-bit integers, tuning and the cache."""

import signal
import tempfile
import time
import unittest
from pathlib import Path

import numpy as np

from tests.conformance.harness import Case, gpu_host
from tests.models import assert_same, reference
from tools.tenon_ctypes import Session, make_host

BACKENDS = ("vulkan", "opencl")


def run(case, outputs, host, backend):
    model = case.model(*outputs).SerializeToString()
    return Session(host, model, backend).run(case.feeds), reference(model).run(None, case.feeds)


def product(rows=37, depth=50, columns=29):
    case = Case(0)
    return case, [case.op("MatMul", case.input(case.array([rows, depth])), case.constant(case.array([depth, columns])))]


class Kernels(unittest.TestCase):
    def test_a_sum_of_more_steps_than_lavapipe_lets_one_invocation_loop(self):
        for backend in BACKENDS:
            host = gpu_host(backend=backend, product="direct_1x256")
            assert_same(*run(*product(2, 300_000, 3), host, backend), tolerance=1e-4)

    def test_an_overflow_of_f16_is_redone_in_f32_in_any_run(self):
        for backend in BACKENDS:
            for real, options in [("f", {"precision": "f16"}), (np.float16, {})]:
                case = Case(0)
                x = case.array([5, 16], real)
                weights = [case.array([16, 16], np.float16) * scale for scale in (64, 1 / 1024)]
                hidden = case.op("Relu", case.op("MatMul", case.input(x), case.constant(weights[0], real)))
                model = case.model(case.op("MatMul", hidden, case.constant(weights[1], real))).SerializeToString()
                session = Session(gpu_host(backend=backend, product="direct_32x32", **options), model, backend)
                for scale, is_rounded in [(1, True), (1, True), (1024, False)]:
                    exact = np.maximum(x.astype("d") * scale @ weights[0], 0) @ weights[1]
                    ours = session.run({"x0": x * scale})
                    assert_same(ours, [exact.astype(real)], 2e-3)
                    if real == "f":
                        self.assertEqual(np.abs(ours[0] - exact).max() > 1e-5 * np.abs(exact).max(), is_rounded)

    def test_a_worker_tunes_after_the_runs_and_the_answers_stay_right(self):
        case, outputs = product(192, 192, 192)
        model, lines = case.model(*outputs).SerializeToString(), []
        host = make_host("backends={opencl: {enabled: no}, vulkan: {self_test: no}}", "verify=none", log=lines)
        session, expected = Session(host, model, "vulkan"), reference(model).run(None, case.feeds)
        counts = []
        while len(counts) < 600 and max(counts, default=0) < 2:
            assert_same(session.run(case.feeds), expected)
            counts.append(sum("tuned" in line for line in lines))
            time.sleep(0.2)
        self.assertEqual(counts[0], 0)
        self.assertGreaterEqual(counts[-1], 2)

    def test_f16_rounds_the_weights_unless_a_rule_masks_it(self):
        case, outputs = product()
        rounded = np.frombuffer(case.constants[0].raw_data, "f").reshape(50, 29).astype(np.float16)
        for backend in BACKENDS:
            ours, exact = run(
                case, outputs, gpu_host(backend=backend, precision="f16", product="direct_32x32"), backend
            )
            assert_same(ours, [case.feeds["x0"] @ rounded.astype("f")])
            self.assertGreater(np.abs(ours[0] - exact[0]).max(), 1e-3)
            assert_same(
                *run(case, outputs, gpu_host("fp16", backend, precision="f16", product="direct_32x32"), backend)
            )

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
                    *product(192, 192, 192),
                    make_host(
                        f"cache_dir='{cache}'",
                        "backends={vulkan: {enabled: no}, opencl: {self_test: no, options: {tuning: first_run}}}",
                        log=lines,
                    ),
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

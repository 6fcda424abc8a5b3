"""Seeded cases that run on each setup of one backend, and are compared with ONNX Runtime.

TENON_TEST_BACKEND names the backend. For the CPU the setups are this machine's instruction sets, and a worker.
"""

import functools
import json
import os
import re
import subprocess
import unittest

import numpy as np
from onnx.reference import ReferenceEvaluator

from tests.models import Graph, assert_same, reference
from tools.tenon_ctypes import BUILD, UNSUPPORTED, Session, TenonError, make_host

SEEDS = int(os.environ.get("TENON_TEST_SEEDS", "60"))
BACKEND = os.environ.get("TENON_TEST_BACKEND", "cpu")
# A checker prints its findings in the process that has the driver, and a planted fault would fail the self-test.
CHECKED = ("isolation=none", "self_test=false") if os.environ.get("TENON_TEST_IN_PROCESS") else ()
CACHE = os.environ.get("TENON_TEST_CACHE", BUILD / "test-cache")
NO_GPUS = ("backends.vulkan.enabled=false", "backends.opencl.enabled=false")

# All that a GPU may leave to the CPU. Any other refusal fails a test.
LEFT_TO_THE_CPU = re.compile(
    r"\b(f64|u64|c128|string|f[48]e\w+)\b.* is not supported|only integers|indices are wanted|more than 3 spatial"
    r"|exponent is neither"
    r"|\b(Pow|Reduce\w+|Cum\w+|MatMul|MaxPool|OneHot|Range|Resize|Scatter\w+)\b.*\b[iu]\d+ is not supported"
    r"|^(NonZero|Compress|Unique|NonMaxSuppression|String\w+|RegexFullMatch|TfIdfVectorizer)\b"
)


def gpu_host(masked="", backend=BACKEND, trial_log=None, **options):
    """Only the CPU and one GPU backend are loaded. Compiled kernels are kept between runs.

    Unless it is to be logged, no trial stands between a kernel and the test: a fault must show as its wrong value.
    """
    others = [f"backends.{name}.enabled=false" for name in ("vulkan", "opencl") if name != backend]
    settings = [f"backends.{backend}.options.{name}={value}" for name, value in options.items()]
    settings += [f"backends.{backend}.{setting}" for setting in CHECKED]
    rule = f"rules=[{{id: test, then: {{disable_features: [{masked}]}}}}]"
    settings += ["verify=none"] if trial_log is None else []
    return make_host(f"cache_dir='{CACHE}'", rule, *others, *settings, log=trial_log)


def gpu_hosts():
    """A software device picks the schedules that suit a CPU, so the others have it act as a card would."""
    tight = {"max_groups": 7, "max_submission_flops": 1e5}
    return {
        "as it comes": gpu_host(product="direct_32x32"),
        "as a card": gpu_host("unified_memory", schedule="gpu", product="tiled_64x64", check="guards"),
        "with no features and tight limits": gpu_host("subgroups", schedule="gpu", product="direct_1x256", **tight),
    }


@functools.cache
def hosts():
    if BACKEND != "cpu":
        return gpu_hosts()
    report = subprocess.run(
        [BUILD / "bin/tenon", "devices", "--json", *[f"--set={each}" for each in NO_GPUS]],
        check=True,
        capture_output=True,
    ).stdout
    isas = next(each for each in json.loads(report)["devices"] if each["backend"] == "cpu")["facts"]["features"]
    made = {isa: make_host(f"backends.cpu.options.isa={isa}", "threads=3", *NO_GPUS) for isa in isas}
    return made | {"in a worker": make_host("backends.cpu.isolation=process", *NO_GPUS)}


def open_session(model, host=None):
    """On BACKEND alone, unless the model has something that is known to be left to the CPU."""
    host = host or next(iter(hosts().values()))
    try:
        return Session(host, model, BACKEND)
    except TenonError as error:
        lines = [line.strip() for line in str(error).splitlines()[1:]]
        if BACKEND == "cpu" or error.status != UNSUPPORTED or not lines or not all(map(LEFT_TO_THE_CPU.search, lines)):
            raise
    return Session(host, model, BACKEND, strict=False)


class Case(Graph):
    """A graph, and the random choices that go into it."""

    def __init__(self, seed, opset=21):
        self.rng = np.random.default_rng(seed)
        super().__init__(opset, self.pick("static", "ranked", "unknown"))

    def pick(self, *choices):
        return choices[self.rng.integers(len(choices))]

    def number(self, least, most):
        return int(self.rng.integers(least, most + 1))

    def numbers(self, count, least, most):
        return [self.number(least, most) for _ in range(count)]

    def shape(self, least_rank=0, most_rank=5):
        return [self.pick(1, 2, 3, 3, 5, 9) for _ in range(self.number(least_rank, most_rank))]

    def axis(self, rank):
        return self.number(-rank, rank - 1)

    def axes(self, rank, least=1):
        return [int(axis) - self.pick(0, rank) for axis in self.rng.permutation(rank)[: self.number(least, rank)]]

    def array(self, shape, dtype=np.float32):
        if np.dtype(dtype).kind == "f":
            return self.rng.standard_normal(shape).astype(dtype)
        if dtype is np.bool_:
            return np.asarray(self.rng.random(shape) < 0.5)
        return self.rng.integers(-9 if np.dtype(dtype).kind == "i" else 0, 10, shape).astype(dtype)

    def either(self, array, dtype=None):
        """As a constant or as an input."""
        return self.pick(self.constant, self.constant, self.input)(np.asarray(array, dtype))

    def data(self, shape, dtype=np.float32):
        """An input. A pool that changes nothing may come after it, which has the plugin put its channels last."""
        value = self.input(self.array(shape, dtype))
        if dtype is np.float32 and 3 <= len(shape) <= 5 and 0 not in shape and self.pick(True, False):
            return self.op("MaxPool", value, kernel_shape=[1] * (len(shape) - 2))
        return value


class Comparison(unittest.TestCase):
    def expected(self, graph, outputs):
        """ONNX Runtime's results. The nodes so far are then dropped, and the inputs stay."""
        results = reference(graph.model(*outputs).SerializeToString()).run(None, graph.feeds)
        graph.nodes.clear()
        return results

    def assert_refused(self, graph, output, saying):
        for host in hosts().values():
            with self.assertRaisesRegex(TenonError, saying):
                open_session(graph.model(output).SerializeToString(), host).run(graph.feeds)

    def compare(self, graph, outputs, expected=None, tolerance=1e-5):
        model = graph.model(*([outputs] if isinstance(outputs, str) else outputs)).SerializeToString()
        if expected is None:
            expected = reference(model).run(None, graph.feeds)
        for isa, host in hosts().items():
            try:
                assert_same(open_session(model, host).run(graph.feeds), expected, tolerance)
            except Exception as error:
                steps = [(node.op_type, *node.input, *node.attribute) for node in graph.nodes]
                error.add_note(f"{isa}, {graph.shapes}: {steps} on { {k: v.shape for k, v in graph.feeds.items()} }")
                raise


def evaluated(case, *outputs):
    """The outputs, and what ONNX's own evaluator gives for them. For `seeded`, where ONNX Runtime lacks an op."""
    with np.errstate(all="ignore"):
        return list(outputs), [np.asarray(y) for y in ReferenceEvaluator(case.model(*outputs)).run(None, case.feeds)]


def seeded(build, count=SEEDS):
    """Turns `build(case)`, which returns the outputs and perhaps their expected values, into a test of many seeds."""

    def test(self):
        for seed in range(count):
            with self.subTest(seed=seed):
                case = Case(seed)
                result = build(self, case)
                self.compare(case, *(result if isinstance(result, tuple) else (result,)))

    return test


def lowered(build):
    """The same for ops whose parts have tests of their own. On a GPU, which compiles each chain, it takes fewer."""
    return seeded(build, SEEDS if BACKEND == "cpu" else -(-SEEDS // 10))

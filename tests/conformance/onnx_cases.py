"""ONNX's cases that have only tensors at the boundary, and those that are known to fail."""

import functools
import os
import random
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, numpy_helper

from tests.conformance.onnx_data import data_folder
from tools.tenon_ctypes import TenonError

SUITES = ("node", "pytorch-converted", "pytorch-operator", "simple")
PLAIN_TYPES = set(range(TensorProto.FLOAT, TensorProto.INT64 + 1)) | {
    TensorProto.BOOL,
    TensorProto.UINT32,
    TensorProto.UINT64,
}
DYNAMIC_OPS = {"NonZero", "Unique", "Compress", "NonMaxSuppression"}


def read_list(name):
    """Each paragraph is a reason, as a comment, and then the cases that it applies to."""
    reasons = {}
    for paragraph in (Path(__file__).parent / name).read_text().strip().split("\n\n"):
        reason, *cases = paragraph.splitlines()
        reasons |= dict.fromkeys(cases, reason)
    return reasons


FAILING = read_list("failing_cases.txt")
NOT_ON_GPUS = read_list("cases_not_on_gpus.txt")
# With activations in f16, a few of their elements miss ONNX's tolerance, which is one unit in the last place.
IN_F32_ON_GPUS = {"node/test_attention_4d_causal_fp16_expanded", "node/test_linear_attention_fp16"}


class OnnxCase:
    def __init__(self, folder):
        self.name, self.suite, self.file = (
            f"{folder.parent.name}/{folder.name}",
            folder.parent.name,
            folder / "model.onnx",
        )
        graph = onnx.load(self.file).graph
        weights = {each.name for each in graph.initializer}
        self.inputs = [port.name for port in graph.input if port.name not in weights]
        ports = [*graph.input, *graph.output]
        self.has_only_tensors = all(port.type.HasField("tensor_type") for port in ports)
        types = {port.type.tensor_type.elem_type for port in ports}
        self.suits_gpus = (
            self.suite == "node" and types <= PLAIN_TYPES and not DYNAMIC_OPS & {node.op_type for node in graph.node}
        )

    def files(self, prefix):
        found = (self.file.parent / "test_data_set_0").glob(f"{prefix}_*.pb")
        return sorted(found, key=lambda file: int(file.stem.split("_")[1]))

    def feeds(self):
        return dict(zip(self.inputs, map(load, self.files("input")), strict=True))

    def check(self, outputs):
        """With the tolerance of ONNX's own runner, but for a little more room around zero."""
        for ours, expected in zip(outputs, map(load, self.files("output")), strict=True):
            assert (ours.dtype, ours.shape) == (expected.dtype, expected.shape), (
                ours.dtype,
                ours.shape,
                expected.shape,
            )
            if expected.dtype.kind in "iubO":
                np.testing.assert_array_equal(ours, expected)
            else:
                rtol = 2**-6 if expected.dtype.name == "bfloat16" else 1e-3
                np.testing.assert_allclose(ours.astype(complex), expected.astype(complex), rtol=rtol, atol=1e-6)


def load(file):
    return numpy_helper.to_array(onnx.load_tensor(file))


@functools.cache
def all_cases():
    cases = [OnnxCase(folder) for suite in SUITES for folder in sorted((data_folder() / suite).iterdir())]
    return [case for case in cases if case.has_only_tensors]


def sample_of_cases(seed, count):
    """TENON_TEST_SAMPLE overrides the count."""
    count = int(os.environ.get("TENON_TEST_SAMPLE", count))
    return random.Random(seed).sample(all_cases(), min(count, len(all_cases())))


def check_cases(test, cases, run, excused=FAILING):
    """`run(case)` gives its outputs. A case must pass unless it is excused, and then it must not."""
    for case in cases:
        with test.subTest(case.name):
            if case.name not in excused:
                case.check(run(case))
                continue
            if "random" in excused[case.name]:
                run(case)  # it may match by chance
                continue
            with test.assertRaises((AssertionError, TenonError), msg="it passes now, so take it off the list"):
                case.check(run(case))

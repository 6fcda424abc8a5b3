"""ONNX's own node tests. One that uses only ops and types that Tenon has must pass; any other must be refused."""

import re
import unittest
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, numpy_helper

from tests.conformance.harness import open_session
from tools.tenon_ctypes import UNSUPPORTED, TenonError

SUITE = Path(onnx.__file__).parent / "backend/test/data/node"
DEFINITIONS = Path(__file__).parents[2] / "plugin_api/ops"
OPS = {"Constant", "Dropout", "CastLike", "Upsample"} | {
    name for file in DEFINITIONS.glob("*.yaml") for name in re.findall(r"\bname: (\w+)", file.read_text())
}
HALVES = {TensorProto.FLOAT16, TensorProto.BFLOAT16}
TYPES = set(range(TensorProto.FLOAT, TensorProto.UINT64 + 1)) - {TensorProto.STRING} | HALVES


def must_run(name, model):
    ops = {node.op_type for node in model.graph.node}
    types = {port.type.tensor_type.elem_type for port in [*model.graph.input, *model.graph.output]}
    opset = max((entry.version for entry in model.opset_import if entry.domain == ""), default=0)
    halves_only_move = not types & HALVES or ops <= {"Cast", "CastLike"}
    return ops <= OPS and types <= TYPES and halves_only_move and opset >= 7 and "training_dropout" not in name


def tensors(folder, prefix):
    files = sorted(folder.glob(f"{prefix}_*.pb"), key=lambda file: int(file.stem.split("_")[1]))
    return [numpy_helper.to_array(onnx.load_tensor(file)) for file in files]


class OnnxSuite(unittest.TestCase):
    def check(self, folder, model):
        session = open_session(folder / "model.onnx")
        for data in folder.glob("test_data_set_*"):
            feeds = dict(zip([port.name for port in model.graph.input], tensors(data, "input"), strict=True))
            for ours, expected in zip(session.run(feeds), tensors(data, "output"), strict=True):
                self.assertEqual((ours.dtype, ours.shape), (expected.dtype, expected.shape))
                if expected.dtype.kind in "iub":
                    np.testing.assert_array_equal(ours, expected)
                else:
                    np.testing.assert_allclose(ours.astype(float), expected.astype(float), rtol=1e-3, atol=1e-6)

    def test_each_case_passes_or_is_refused(self):
        passed = 0
        for folder in sorted(SUITE.iterdir()):
            with self.subTest(folder.name):
                model = onnx.load(folder / "model.onnx")
                try:
                    self.check(folder, model)
                    passed += 1
                except TenonError as error:
                    if error.status != UNSUPPORTED or must_run(folder.name, model):
                        raise
        self.assertGreaterEqual(passed, 980)

"""Puts ONNX's test cases into folders, each with a model and its tensors, once for a Python environment."""

import functools
import shutil
import subprocess
import sys
import tempfile
import warnings
import zipfile
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

# The last release with the cases that PyTorch exported at opset 6.
OLD_RELEASE = "onnx==1.21.0"
OLD_SUITES = ("pytorch-converted", "pytorch-operator")


def write_node_cases(folder):
    from onnx.backend.test.case.node import collect_testcases

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        cases = collect_testcases()
    for case in cases:
        tensors = folder / case.name / "test_data_set_0"
        tensors.mkdir(parents=True)
        onnx.save(case.model, tensors.parent / "model.onnx")
        ((inputs, outputs),) = case.data_sets
        for prefix, ports, values in [
            ("input", case.model.graph.input, inputs),
            ("output", case.model.graph.output, outputs),
        ]:
            for index, (port, value) in enumerate(zip(ports, values, strict=True)):
                if port.type.HasField("tensor_type"):
                    is_proto = isinstance(value, onnx.TensorProto)
                    tensor = value if is_proto else numpy_helper.from_array(np.asarray(value), port.name)
                    onnx.save_tensor(tensor, tensors / f"{prefix}_{index}.pb")


def fetch_old_suites(folder):
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(
            [sys.executable, "-m", "pip", "download", "-qq", "--no-deps", OLD_RELEASE], cwd=scratch, check=True
        )
        with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
            wheel.extractall(scratch, [name for name in wheel.namelist() if "/data/pytorch-" in name])
        for suite in OLD_SUITES:
            shutil.move(Path(scratch) / "onnx/backend/test/data" / suite, folder)


@functools.cache
def data_folder():
    folder = Path(sys.prefix) / f"onnx-cases-{onnx.__version__}"
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=sys.prefix) as scratch:
            made = Path(scratch) / "cases"
            write_node_cases(made / "node")
            shutil.copytree(Path(onnx.__file__).parent / "backend/test/data/simple", made / "simple")
            fetch_old_suites(made)
            made.rename(folder)
    return folder

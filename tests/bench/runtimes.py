"""Opens a model on the CPU in Tenon or in a peer, in f32 and otherwise with each one's own settings."""

import functools
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from tests.models import Graph, reference
from tools.model_cache import BENCHMARKED, Feeds, model_path
from tools.tenon_ctypes import Session, make_host

# OpenVINO's converter reports each import to its makers, unless this module is missing.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
import openvino  # noqa: E402

Run = Callable[[Feeds], Sequence[NDArray[Any]]]


def open_file_in_tenon(file: Path, threads: int, *settings: str) -> Run:
    no_gpus = [f"backends.{backend}.enabled=false" for backend in ("vulkan", "opencl")]
    return Session(make_host(f"threads={threads}", *no_gpus, *settings), file).run


@functools.cache
def sums_saturate() -> bool:
    """Those of bytes do in ONNX Runtime without VNNI, unless it is in its exact mode. With VNNI that only slows it."""
    graph = Graph()
    y = graph.op("MatMulInteger", graph.input(np.full([4, 16], 255, "B")), graph.constant(np.full([16, 16], 127, "b")))
    return bool((reference(graph.model(y).SerializeToString()).run(None, graph.feeds)[0] != 16 * 255 * 127).any())


def open_file_in_onnx_runtime(file: Path, threads: int) -> Run:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    if sums_saturate():
        options.add_session_config_entry("session.x64quantprecision", "1")
    session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
    return lambda feeds: session.run(None, feeds)


def open_file_in_openvino(file: Path, threads: int) -> Run:
    settings = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": threads, "PERFORMANCE_HINT": "LATENCY"}
    request = openvino.Core().compile_model(file, "CPU", settings).create_infer_request()
    return lambda feeds: request.infer(feeds, share_inputs=True, share_outputs=True).to_tuple()


def open_tenon(name: str, threads: int, *settings: str) -> Run:
    return open_file_in_tenon(model_path(name), threads, *settings)


def open_onnx_runtime(name: str, threads: int) -> Run:
    return open_file_in_onnx_runtime(model_path(name), threads)


def open_openvino(name: str, threads: int) -> Run:
    return open_file_in_openvino(model_path(name), threads)


OPENERS: dict[str, Callable[[str, int], Run]] = {
    "Tenon": open_tenon,
    "ONNX Runtime": open_onnx_runtime,
    "OpenVINO": open_openvino,
}


def runtimes_for(name: str) -> list[str]:
    """OpenVINO's sums of bytes saturate without VNNI, and it refuses pyannote's If."""
    if (name in BENCHMARKED["Quantised"] and sums_saturate()) or name.startswith("pyannote"):
        return ["Tenon", "ONNX Runtime"]
    return ["Tenon", "ONNX Runtime", "OpenVINO"]

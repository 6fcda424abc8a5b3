"""Opens a model on the CPU in Tenon or in a peer, in f32 and otherwise with each one's own settings."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

import ncnn
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from tools.model_cache import Feeds, folder_of, model_path
from tools.tenon_ctypes import Session, make_host

# OpenVINO's converter reports each import to its makers, unless this module is missing.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
import openvino  # noqa: E402

Run = Callable[[Feeds], Sequence[NDArray[Any]]]


def open_tenon(name: str, threads: int, *settings: str) -> Run:
    no_gpus = [f"backends.{backend}.enabled=false" for backend in ("vulkan", "opencl")]
    return Session(make_host(f"threads={threads}", *no_gpus, *settings), model_path(name)).run


def open_onnx_runtime(name: str, threads: int) -> Run:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(model_path(name), options, providers=["CPUExecutionProvider"])
    return lambda feeds: session.run(None, feeds)


def open_openvino(name: str, threads: int) -> Run:
    settings = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": threads, "PERFORMANCE_HINT": "LATENCY"}
    request = openvino.Core().compile_model(model_path(name), "CPU", settings).create_infer_request()
    return lambda feeds: request.infer(feeds, share_inputs=True, share_outputs=True).to_tuple()


def open_ncnn(name: str, threads: int) -> Run:
    network = ncnn.Net()
    network.opt.num_threads = threads
    network.opt.use_vulkan_compute = network.opt.use_bf16_storage = False
    network.opt.use_fp16_packed = network.opt.use_fp16_storage = network.opt.use_fp16_arithmetic = False
    network.load_param(str(folder_of(name) / "model.ncnn.param"))
    network.load_model(str(folder_of(name) / "model.ncnn.bin"))

    def run(feeds: Feeds) -> Sequence[NDArray[Any]]:
        with network.create_extractor() as extractor:
            extractor.input("in0", ncnn.Mat(feeds["image"][0]).clone())
            return [np.array(extractor.extract("out0")[1])[None]]

    return run


OPENERS: dict[str, Callable[[str, int], Run]] = {
    "Tenon": open_tenon,
    "ONNX Runtime": open_onnx_runtime,
    "OpenVINO": open_openvino,
    "ncnn": open_ncnn,
}


def runtimes_for(name: str) -> list[str]:
    return [each for each in OPENERS if each != "ncnn" or (folder_of(name) / "model.ncnn.param").exists()]

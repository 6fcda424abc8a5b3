"""Times the best OpenCL device beside CLBlast, and the best Vulkan device beside ncnn, in turns."""

import json
import subprocess
from collections.abc import Callable
from typing import Any

import ncnn
import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from tests.bench.clblast import SquareProduct
from tests.bench.timing import checked_error, in_turns
from tools.model_cache import folder_of, model_path, sample_inputs
from tools.tenon_ctypes import BUILD, Session, make_host

SIDE = 1024
ROUNDS = 3
RUNS_PER_TURN = 2

Run = Callable[[], NDArray[Any]]


def best_device(backend: str) -> str:
    report = json.loads(
        subprocess.run([BUILD / "bin/tenon", "devices", "--json"], check=True, capture_output=True).stdout
    )
    row = next(row for row in report["devices"] if row["backend"] == backend)
    if row["status"] != "ready":
        raise SystemExit(f"{backend}: {row['reason']}")
    return str(row["facts"]["device_name"])


def compare(what: str, backend: str, ours: Run, peer_name: str, peer: Run, expected: NDArray[Any]) -> None:
    error = checked_error(f"{what} on {backend}", ours(), expected, 1e-3)
    checked_error(f"{what} on {peer_name}", peer(), expected, 1e-3)
    our_time, peer_time = in_turns([ours, peer], ROUNDS, RUNS_PER_TURN)
    times = f"{our_time:9.1f} {peer_name:8} {peer_time:9.1f} {our_time / peer_time:6.2f}"
    print(f"{what:12} {backend:8} {times} {error:8.1e}", flush=True)


def compare_product(host: Any) -> None:
    left, right = np.random.default_rng(0).standard_normal([2, SIDE, SIDE], np.float32)
    ports = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, [SIDE, SIDE])] for name in "ac"]
    node = helper.make_node("MatMul", ["a", "b"], ["c"])
    graph = helper.make_graph([node], "product", ports[0], ports[1], [numpy_helper.from_array(right, "b")])
    ours = Session(host, helper.make_model(graph).SerializeToString(), "opencl")
    peer = SquareProduct(best_device("opencl"), right)
    compare(f"gemm {SIDE}", "opencl", lambda: ours.run({"a": left})[0], "CLBlast", lambda: peer.run(left), left @ right)


def load_ncnn(name: str, device_name: str) -> Any:
    """In f32 throughout, as Tenon is by default, and otherwise with ncnn's own settings."""
    folder = folder_of(name)
    network = ncnn.Net()
    network.opt.use_vulkan_compute = True
    network.opt.use_fp16_packed = network.opt.use_fp16_storage = network.opt.use_fp16_arithmetic = False
    names = [ncnn.get_gpu_info(i).device_name() for i in range(ncnn.get_gpu_count())]
    network.set_vulkan_device(names.index(device_name))
    network.load_param(str(folder / "model.ncnn.param"))
    network.load_model(str(folder / "model.ncnn.bin"))
    return network


def compare_model(host: Any, name: str) -> None:
    feeds = sample_inputs(name)["bench"]
    ours = Session(host, model_path(name), "vulkan")
    network = load_ncnn(name, best_device("vulkan"))

    def peer() -> NDArray[Any]:
        with network.create_extractor() as extractor:
            extractor.input("in0", ncnn.Mat(feeds["image"][0]).clone())
            return np.array(extractor.extract("out0")[1])

    expected = onnxruntime.InferenceSession(model_path(name)).run(None, feeds)[0]
    compare(name, "vulkan", lambda: ours.run(feeds)[0], "ncnn", peer, expected)


def main() -> None:
    print(f"\nOpenCL: {best_device('opencl')}\nVulkan: {best_device('vulkan')}")
    print(f"{'WORK':12} {'BACKEND':8}  TENON ms {'PEER':8}   PEER ms  RATIO    ERROR", flush=True)
    host = make_host(f"cache_dir='{BUILD / 'test-cache'}'")
    compare_product(host)
    for name in ("resnet18", "mobilenetv2"):
        compare_model(host, name)


if __name__ == "__main__":
    main()

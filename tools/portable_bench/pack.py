"""Makes build/portable: Tenon, the libraries that a bare Linux lacks, models without weights, and the benchmarks."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.transformers.float16 import convert_float_to_float16
from onnxruntime.transformers.onnx_model import OnnxModel

from tools.model_cache import RACED, model_path, sample_inputs
from tools.portable_bench.products import LONG_CHAIN, SIDE
from tools.tenon_ctypes import BUILD

COMPONENTS = ("runtime", "opencl", "vulkan")  # ./dev portable builds no other
NOT_CARRIED = ("libc.", "libm.", "libstdc++.", "libgcc_s.", "libtenon.")
LOADERS = ("libvulkan.so.1", "libOpenCL.so.1")
LEAST_SEEDED = 4096  # elements


def carry_libraries(folder: Path) -> None:
    """The loaders are kept apart, and serve only a machine that has none."""
    binaries = [folder / "bin/tenon", *folder.glob("lib/**/*.so")]
    listing = subprocess.run(["ldd", *binaries], check=True, capture_output=True, text=True).stdout
    known = subprocess.run(["/sbin/ldconfig", "-p"], check=True, capture_output=True, text=True).stdout
    (folder / "loaders").mkdir()
    for name in LOADERS:
        shutil.copy(re.findall(rf"=> (\S+/{name})$", known, re.M)[0], folder / "loaders")
    for name, path in set(re.findall(r"(\S+) => (/\S+)", listing)):
        if not name.startswith(NOT_CARRIED):
            shutil.copy(path, folder / "lib" / name)


def save_chain(folder: Path, length: int) -> None:
    """`length` products, one after another. The weights keep the values near 1, and lie in one shared file."""
    weights = np.random.default_rng(0).standard_normal([SIDE, SIDE], np.float32) / np.float32(SIDE**0.5)
    nodes = [helper.make_node("MatMul", [f"x{i}", "weights"], [f"x{i + 1}"]) for i in range(length)]
    ends = [[helper.make_tensor_value_info(f"x{i}", TensorProto.FLOAT, ["rows", SIDE])] for i in (0, length)]
    graph = helper.make_graph(nodes, "chain", ends[0], ends[1], [numpy_helper.from_array(weights, "weights")])
    (folder / "weights").unlink(missing_ok=True)
    onnx.save(helper.make_model(graph), folder / f"chain{length}.onnx", save_as_external_data=True, location="weights")


def save_hollow(model: onnx.ModelProto, folder: Path, precision: str) -> list[tuple[str, int, float]]:
    """Its large tensors point into a file that seeded.py makes. Returns the type, count and deviation of each."""
    recipe: list[tuple[str, int, float]] = []
    offset = 0
    for tensor in model.graph.initializer:
        array = numpy_helper.to_array(tensor)
        if array.dtype.kind != "f" or array.size < LEAST_SEEDED:
            continue
        # Trained filters partly cancel, and random ones of their size would make a deep network's values grow.
        most = (array[0].size ** -0.5) if array.ndim > 2 and len(array) > 1 else np.inf
        recipe.append((array.dtype.char, array.size, float(min(array.astype("f").std(), most))))
        tensor.CopyFrom(TensorProto(name=tensor.name, data_type=tensor.data_type, dims=tensor.dims))
        tensor.data_location = TensorProto.EXTERNAL
        for key, value in {"location": f"{precision}.weights", "offset": offset, "length": array.nbytes}.items():
            tensor.external_data.add(key=key, value=str(value))
        offset += array.nbytes
    (folder / f"{precision}.onnx").write_bytes(model.SerializeToString())
    return recipe


def save_raced(name: str, folder: Path) -> None:
    """An input of integers is carried, and has no shape in the recipe."""
    folder.mkdir()
    model = onnx.load(model_path(name))
    half = OnnxModel(convert_float_to_float16(onnx.load(model_path(name)), keep_io_types=True))
    half.topological_sort()
    feeds, inputs = sample_inputs(name)["bench"], {}
    for port in model.graph.input:
        array = feeds[port.name]
        inputs[port.name] = array.shape if array.dtype.kind == "f" else None
        if array.dtype.kind != "f":
            np.save(folder / port.name, array)
    weights = {"f32": save_hollow(model, folder, "f32"), "f16": save_hollow(half.model, folder, "f16")}
    (folder / "recipe.json").write_text(json.dumps({"inputs": inputs, "weights": weights}))


def main() -> None:
    folder = BUILD / "portable"
    shutil.rmtree(folder, ignore_errors=True)
    for component in COMPONENTS:
        install = ["cmake", "--install", str(BUILD), "--strip", "--prefix", str(folder), "--component", component]
        subprocess.run(install, check=True, stdout=subprocess.DEVNULL)
    carry_libraries(folder)
    (folder / "models").mkdir()
    for length in (1, LONG_CHAIN):
        save_chain(folder / "models", length)
    for name in RACED:
        save_raced(name, folder / "models" / name)
    (folder / "models/raced.json").write_text(json.dumps(RACED))
    own = Path(__file__).parent
    shutil.copytree(own, folder / "tools/portable_bench", ignore=shutil.ignore_patterns("pack.py", "__pycache__"))
    (folder / "tools/__init__.py").touch()
    (folder / "tools/portable_bench/bench-gpu").rename(folder / "bench-gpu")
    (folder / "tools/portable_bench/products.py").rename(folder / "bench-product")
    print(f"Copy {folder} to a machine, and run its bench-gpu.")


if __name__ == "__main__":
    main()

"""Makes build/portable: Tenon, the libraries that a bare Linux lacks, two models, and bench_gpu.py to time them."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from tools.bench_gpu import LONG_CHAIN, ROWS, SIDE
from tools.tenon_ctypes import BUILD

NOT_CARRIED = ("libc.", "libm.", "libstdc++.", "libgcc_s.", "libtenon.")
LOADERS = ("libvulkan", "libOpenCL")


def carry_libraries(folder: Path) -> None:
    """The loaders are kept apart, and serve only a machine that has none."""
    binaries = [folder / "bin/tenon", *folder.glob("lib/**/*.so")]
    listing = subprocess.run(["ldd", *binaries], check=True, capture_output=True, text=True).stdout
    (folder / "loaders").mkdir()
    for name, path in set(re.findall(r"(\S+) => (/\S+)", listing)):
        if not name.startswith(NOT_CARRIED):
            shutil.copy(path, folder / ("loaders" if name.startswith(LOADERS) else "lib") / name)


def save_chain(folder: Path, length: int) -> None:
    """`length` products, one after another. The weights keep the values near 1, and lie in one shared file."""
    weights = np.random.default_rng(0).standard_normal([SIDE, SIDE], np.float32) / np.float32(SIDE**0.5)
    nodes = [helper.make_node("MatMul", [f"x{i}", "weights"], [f"x{i + 1}"]) for i in range(length)]
    ends = [[helper.make_tensor_value_info(f"x{i}", TensorProto.FLOAT, ["rows", SIDE])] for i in (0, length)]
    graph = helper.make_graph(nodes, "chain", ends[0], ends[1], [numpy_helper.from_array(weights, "weights")])
    (folder / "weights").unlink(missing_ok=True)
    onnx.save(helper.make_model(graph), folder / f"chain{length}.onnx", save_as_external_data=True, location="weights")


def main() -> None:
    folder = BUILD / "portable"
    shutil.rmtree(folder, ignore_errors=True)
    subprocess.run(["cmake", "--install", BUILD, "--prefix", folder, "--strip"], check=True, capture_output=True)
    carry_libraries(folder)
    (folder / "models").mkdir()
    for length in (1, LONG_CHAIN):
        save_chain(folder / "models", length)
    shutil.copy(Path(__file__).with_name("bench_gpu.py"), folder / "bench-gpu")
    print(f"Copy {folder} to a machine, and run its bench-gpu, which multiplies {ROWS} by {SIDE} by {SIDE}.")


if __name__ == "__main__":
    main()

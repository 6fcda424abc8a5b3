#!/usr/bin/env python3
"""Times Tenon's matrix product on each GPU, beside cuBLAS or rocBLAS. It needs only Python and the folder it is in."""

from __future__ import annotations

import argparse
import array
import ctypes as c
import json
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

ROWS, SIDE, LONG_CHAIN, CHECKED_ROWS = 4096, 2048, 17, 256
HERE = Path(__file__).resolve().parent

# A runtime and its prefix; a BLAS, its two functions, and its value for "not transposed".
VENDORS = {
    "nvidia": ("libcudart", "cuda", "libcublas", "cublasCreate_v2", "cublasSgemm_v2", 0),
    "amd": ("libamdhip64", "hip", "librocblas", "rocblas_create_handle", "rocblas_sgemm", 111),
}


def load(stem: str) -> c.CDLL | None:
    for suffix in ["", *(f".{version}" for version in range(14, -1, -1))]:
        try:
            return c.CDLL(f"{stem}.so{suffix}")
        except OSError:
            continue
    return None


def tenon(*words: object) -> Any:
    paths = [HERE / "lib", *([] if load("libvulkan") and load("libOpenCL") else [HERE / "loaders"])]
    search = os.pathsep.join(filter(None, [os.environ.get("LD_LIBRARY_PATH"), *map(str, paths)]))
    command = [str(HERE / "bin/tenon"), *map(str, words), "--json"]
    env = {**os.environ, "LD_LIBRARY_PATH": search}
    return json.loads(subprocess.run(command, env=env, check=True, stdout=subprocess.PIPE).stdout)


def random_rows(rows: int) -> bytes:
    block = array.array("f", (random.gauss(0, 1) for _ in range(min(rows, 67) * SIDE))).tobytes()
    return (block * (rows // 67 + 1))[: rows * SIDE * 4]


def save_input(path: Path, rows: int) -> Path:
    header = f"{{'descr': '<f4', 'fortran_order': False, 'shape': ({rows}, {SIDE})}}".ljust(117) + "\n"
    path.write_bytes(b"\x93NUMPY\x01\x00\x76\x00" + header.encode() + random_rows(rows))
    return path


def result_of(inputs: Path, *flags: str) -> array.array[float]:
    report = tenon("run", HERE / "models/chain1.onnx", "-i", inputs, "-o", inputs.parent / "out", *flags)
    saved = (inputs.parent / "out" / report["outputs"][0]["file"]).read_bytes()
    return array.array("f", saved[-CHECKED_ROWS * SIDE * 4 :])


def vendor_seconds(vendor: str, rows: int) -> float | None:
    """Of one f32 product on the vendor's first card, or None if its library is missing."""
    if vendor not in VENDORS:
        return None
    runtime_name, prefix, blas_name, create, sgemm, plain = VENDORS[vendor]
    runtime, blas = load(runtime_name), load(blas_name)
    if runtime is None or blas is None:
        return None

    def call(function: Any, *arguments: object) -> None:
        if status := function(*arguments):
            raise SystemExit(f"{function.__name__} failed with {status}")

    handle, left, right, result = (c.c_void_p() for _ in range(4))
    call(blas[create], c.byref(handle))
    for buffer, content in ((left, random_rows(rows)), (right, random_rows(SIDE)), (result, random_rows(rows))):
        call(runtime[prefix + "Malloc"], c.byref(buffer), c.c_size_t(len(content)))
        call(runtime[prefix + "Memcpy"], buffer, content, c.c_size_t(len(content)), 1)
    one, zero = c.byref(c.c_float(1)), c.byref(c.c_float(0))
    times = []
    for _ in range(5):
        start = time.perf_counter()
        for _ in range(LONG_CHAIN):
            call(blas[sgemm], handle, plain, plain, SIDE, rows, SIDE, one, right, SIDE, left, SIDE, zero, result, SIDE)
        call(runtime[prefix + "DeviceSynchronize"])
        times.append((time.perf_counter() - start) / LONG_CHAIN)
    return sorted(times)[2]


def tenon_seconds(inputs: Path, flags: list[str]) -> float:
    """Of one product. Two chains move the same bytes, so their difference is all arithmetic."""
    short, long = (
        tenon("bench", HERE / f"models/chain{length}.onnx", "-i", inputs, *flags)["median_ms"]
        for length in (1, LONG_CHAIN)
    )
    return float(long - short) / 1000 / (LONG_CHAIN - 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--software", action="store_true", help="also take devices that are really a CPU")
    parser.add_argument("--rows", type=int, default=ROWS, help="of the left matrix")
    arguments = parser.parse_args()
    rows = [row for row in tenon("devices")["devices"] if row["backend"] != "cpu"]
    devices = [
        row for row in rows if row["status"] == "ready" and (arguments.software or row["facts"]["device_type"] != "cpu")
    ]
    if not devices:
        raise SystemExit(
            "\n  ".join(["No GPU is ready.", *(f"{r['backend']}: {r['reason'] or r['id']}" for r in rows)])
        )
    gigaflop = 2e-9 * arguments.rows * SIDE * SIDE
    with tempfile.TemporaryDirectory() as folder:
        timed = save_input(Path(folder, "timed.npy"), arguments.rows)
        checked = save_input(Path(folder, "checked.npy"), CHECKED_ROWS)
        expected = result_of(checked, "--backend=cpu")
        for device in devices:
            print(f"{device['backend']}: {device['facts']['device_name']}", flush=True)
            for precision, limit in (("f32", 1e-4), ("f16", 1e-2)):
                flags = [f"--backend={device['backend']}:{device['id']}", "--strict"]
                flags.append(f"--set=backends.{device['backend']}.options.precision={precision}")
                actual = result_of(checked, *flags)
                if not all(abs(value - expected[i]) <= limit for i, value in enumerate(actual)):
                    raise SystemExit(f"{precision} differs from the CPU by over {limit}, so a time would mean nothing")
                ours = tenon_seconds(timed, flags)
                peer = vendor_seconds(device["facts"]["vendor"], arguments.rows)
                beside = f"{peer / ours:.0%} of the vendor's f32" if peer else "no vendor library was found"
                print(f"  {precision} {gigaflop / ours:9.1f} GFLOP/s; {beside}", flush=True)


if __name__ == "__main__":
    main()

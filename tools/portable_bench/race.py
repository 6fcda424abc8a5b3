"""Races whole models on each GPU, host to host, beside ONNX Runtime's WebGPU provider and PyTorch's CUDA graphs."""

from __future__ import annotations

import argparse
import json
import math
import os
import statistics
import subprocess
import time
from collections.abc import Callable
from typing import Any

from tools.portable_bench.runners import HERE, Run, Tenon, cuda_graph, webgpu
from tools.portable_bench.seeded import unpack

TURNS = 3
TURN_SECONDS = 0.3
MOST_ERROR = {"f32": 1e-3, "f16": 5e-2}  # of the largest result
PEERS = ("WEBGPU", "CUDA")


def ready_devices(takes_software: bool, backends: list[str]) -> list[dict[str, Any]]:
    words = [str(HERE / "bin/tenon"), "devices", "--json", f"--cache-dir={HERE}/cache"]
    rows = json.loads(subprocess.run(words, check=True, stdout=subprocess.PIPE).stdout)["devices"]
    rows = [row for row in rows if row["backend"] in backends]
    ready = [
        row for row in rows if row["status"] == "ready" and (takes_software or row["facts"]["device_type"] != "cpu")
    ]
    if not ready:
        raise SystemExit(
            "\n  ".join(["No GPU is ready.", *(f"{r['backend']}: {r['reason'] or r['id']}" for r in rows)])
        )
    return ready


def spread_of(result: Any) -> list[float]:
    """Up to a million of its elements, from all over."""
    elements = memoryview(result).cast("B").cast("f")
    return list(elements[:: len(elements) // 1_000_000 | 1])


def error_of(run: Run, expected: list[float]) -> float:
    errors = [abs(ours - theirs) for ours, theirs in zip(spread_of(run()), expected, strict=True)]
    return math.inf if any(map(math.isnan, errors)) else max(errors) / max(map(abs, expected))


def in_turns(runs: list[Run], turns: int) -> list[float]:
    """Each one's median, in milliseconds. Each has run once already."""
    times: list[list[float]] = [[] for _ in runs]
    for _ in range(turns):
        for run, own in zip(runs, times, strict=True):
            end = time.perf_counter() + TURN_SECONDS
            while (start := time.perf_counter()) < end:
                run()
                own.append(time.perf_counter() - start)
    return [1000 * statistics.median(own) for own in times]


def started(peer: str, make: Callable[[], Run | None]) -> Run | None:
    """After its first run. A peer that can't run here costs only its own column."""
    try:
        run = make()
        if run is not None:
            run()
    except Exception as error:
        print(f"{peer} failed: {str(error).strip()[-200:]}", flush=True)
        return None
    return run


def race(name: str, precision: str, devices: list[dict[str, Any]], turns: int) -> list[list[float | None]]:
    """Prints a row for each device, and returns its time over each peer's."""
    model, inputs = unpack(HERE / "models" / name, precision)
    reference = Tenon(model, inputs, "cpu", [f"backends.{each}.enabled=no" for each in ("vulkan", "opencl")])
    expected = spread_of(reference())
    del reference
    ours: list[Run] = [
        Tenon(model, inputs, f"{row['backend']}:{row['id']}", [f"backends.{row['backend']}.options.tuning=first_run"])
        for row in devices
    ]
    makers = [lambda: webgpu(model, inputs), lambda: cuda_graph(name, inputs, precision == "f16")]
    peers = [started(peer, make) for peer, make in zip(PEERS, makers, strict=True)]
    errors = [error_of(run, expected) for run in ours]
    if max(errors) > MOST_ERROR[precision]:
        raise RuntimeError(f"the results differ from the CPU's by {errors}, so a time would mean nothing")
    present = [run for run in peers if run is not None]
    times = dict(zip(ours + present, in_turns(ours + present, turns), strict=True))
    ratios = [[times[run] / times[peer] if peer else None for peer in peers] for run in ours]
    for row, run, error, own in zip(devices, ours, errors, ratios, strict=True):
        cells = [
            f"{times[peer]:10.2f} {ratio:6.2f}" if peer else f"{'-':>10} {'-':>6}"
            for peer, ratio in zip(peers, own, strict=True)
        ]
        print(
            f"{name:16} {precision:4} {row['backend']:7} {times[run]:10.2f} {' '.join(cells)} {error:8.1e}", flush=True
        )
    return ratios


def main() -> None:
    names = json.loads((HERE / "models/raced.json").read_text())
    parser = argparse.ArgumentParser(prog="bench-gpu", description=__doc__)
    parser.add_argument("models", nargs="*", metavar="MODEL", help=f"any of {', '.join(names)}; all by default")
    parser.add_argument("--software", action="store_true", help="also take devices that are really a CPU")
    parser.add_argument("--backend", choices=["vulkan", "opencl"], help="by default both")
    parser.add_argument("--precision", choices=list(MOST_ERROR), help="by default both")
    parser.add_argument("--turns", type=int, default=TURNS)
    given = parser.parse_args()
    if unknown := set(given.models) - set(names):
        parser.error(f"there is no model {min(unknown)}")
    if given.software:
        os.environ["ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER"] = "1"
    devices = ready_devices(given.software, [given.backend] if given.backend else ["vulkan", "opencl"])
    for row in devices:
        print(f"{row['backend']}: {row['facts']['device_name']}")
    print(f"{'MODEL':21} BACKEND {'TENON ms':>10}", *[f"{peer + ' ms':>10}  RATIO" for peer in PEERS], "   ERROR")
    failed = False
    for precision in [given.precision] if given.precision else MOST_ERROR:
        results = []
        for name in given.models or names:
            try:
                results.append(race(name, precision, devices, given.turns))
            except Exception as error:  # time on a GPU is scarce, so the others go on
                failed = True
                print(f"{name:16} {precision:4} failed: {error}", flush=True)
        for row, own in zip(devices, zip(*results, strict=True), strict=False):
            known = [[each for each in ratios if each] for ratios in zip(*own, strict=True)]
            cells = [f"{statistics.geometric_mean(each):17.2f}" if each else f"{'-':>17}" for each in known]
            print(f"{'geometric mean':16} {precision:4} {row['backend']:18}", *cells)
    raise SystemExit(int(failed))


if __name__ == "__main__":
    main()

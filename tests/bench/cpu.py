"""Times Tenon and its peers on the CPU, in turns, in one process. docs/performance.md describes the method."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from functools import partial
from statistics import geometric_mean
from typing import Any

import onnx

from tests.bench import chart, footprint, habits, layers
from tests.bench.runtimes import OPENERS, open_onnx_runtime, runtimes_for
from tests.bench.timing import PAUSE_SECONDS, checked_error, in_turns, milliseconds
from tests.models import loss_beside_peer
from tools.model_cache import BENCHMARKED, HELD_OUT, QUANTIZED, TOLERANCES, model_path, original_of, sample_inputs
from tools.tenon_ctypes import BUILD

THREADS = (1, 2)
ROUNDS = 5
MILLISECONDS_PER_TURN = 100
STARTED = ("resnet50", "resnet50-qdq", "mobilenetv3", "minilm", "minilm-int8", "distilgpt2", "whisper-encoder")


def ask_tenon(*words: str) -> Any:
    no_gpus = [f"--set=backends.{backend}.enabled=false" for backend in ("vulkan", "opencl")]
    return json.loads(subprocess.check_output([BUILD / "bin/tenon", *words, "--json", *no_gpus]))


def count_flops(name: str) -> float:
    """As the model is written: Winograd and integer products can pass 100% of the peak."""
    model, feeds = onnx.load(model_path(name)), sample_inputs(name)["bench"]
    for port in model.graph.input:
        for dim, size in zip(port.type.tensor_type.shape.dim, feeds[port.name].shape, strict=True):
            dim.dim_value = size
    with tempfile.NamedTemporaryFile(suffix=".onnx") as file:
        onnx.save(model, file.name)
        return float(sum(part["flops"] for part in ask_tenon("explain", file.name)["partitions"]))


def check(name: str, results: dict[str, Any]) -> None:
    expected = results["ONNX Runtime"]
    if name in QUANTIZED:
        original = open_onnx_runtime(original_of(name), 1)(sample_inputs(name)["bench"])[0]
        if not (loss := loss_beside_peer(results["Tenon"], expected, original)) < 1.5:
            raise SystemExit(f"{name}: Tenon is {loss:.1f} times as far from the original as ONNX Runtime is")
        return
    for runtime, result in results.items():
        checked_error(
            f"{name} in {runtime}", result, expected, TOLERANCES.get(name, 1e-4) if runtime == "Tenon" else 0.2
        )


def compare(name: str, threads: int, milliseconds_at_peak: float) -> float:
    """Returns Tenon's time over the faster peer's."""
    feeds = sample_inputs(name)["bench"]
    runs = {runtime: partial(OPENERS[runtime](name, threads), feeds) for runtime in runtimes_for(name)}
    check(name, {runtime: run()[0] for runtime, run in runs.items()})
    count = max(1, round(MILLISECONDS_PER_TURN / milliseconds(runs["ONNX Runtime"])))
    ours, *theirs = in_turns(list(runs.values()), ROUNDS, count, PAUSE_SECONDS if threads > 1 else 0)
    times = " ".join(f"{time:8.2f}" for time in (ours, *theirs))
    print(
        f"{name:24} {threads:7} {times:26} {ours / min(theirs):6.2f} {milliseconds_at_peak / threads / ours:7.0%}",
        flush=True,
    )
    return ours / min(theirs)


def print_means(group: str, models: dict[str, dict[int, float]]) -> None:
    for threads in THREADS:
        ratios = {name: each[threads] for name, each in models.items()}
        worst = max(ratios, key=lambda name: ratios[name])
        mean = geometric_mean(ratios.values())
        print(f"{group}, threads={threads}: {mean:.2f}, at worst {ratios[worst]:.2f} for {worst}")


def race(names: list[str]) -> None:
    facts = next(each["facts"] for each in ask_tenon("devices")["devices"] if each["backend"] == "cpu")
    peak = float(subprocess.check_output(BUILD / "tests/peak"))
    title = f"{facts['device_name']} ({facts['features'][0]}), {peak:.0f} GFLOP/s a core"
    print(f"\n{title}\nMODEL                    THREADS TENON MS      ORT OPENVINO  RATIO OF PEAK")
    ratios: dict[str, dict[str, dict[int, float]]] = {}
    for name in names:
        at_peak = count_flops(name) / peak / 1e6
        group = "Quantised" if name in BENCHMARKED["Quantised"] else "f32"
        ratios.setdefault(group, {})[name] = {threads: compare(name, threads, at_peak) for threads in THREADS}
    for group, models in ratios.items():
        print_means(group, models)
    if set(HELD_OUT) <= set(names):
        print_means("Held out", {name: ratios["f32"][name] for name in HELD_OUT})
    chart.draw(ratios, title, BUILD / "cpu-speed.svg")
    print(f"The chart is in {BUILD / 'cpu-speed.svg'}")


def print_footprints() -> None:
    print("\nMODEL            RUNTIME      LOAD MS FIRST MS PEAK MB")
    for name in STARTED:
        for runtime in ("Tenon", "ONNX Runtime"):
            load, first, peak = footprint.measure(runtime, name, 1)
            print(f"{name:16} {runtime:12} {load:7.0f} {first:8.1f} {peak:7.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--layers", action="store_true", help="time single layers in place of models")
    parser.add_argument("--avx2", action="store_true", help="hide what the processor has beyond AVX2")
    given = parser.parse_args()
    if given.avx2:
        words = [sys.executable, "-m", "tests.bench.cpu", *[word for word in sys.argv[1:] if word != "--avx2"]]
        os.execve(sys.executable, words, os.environ | {"LD_PRELOAD": str(BUILD / "tests/libonly_avx2.so")})
    if given.layers:
        layers.main()
        return
    race(given.names or [name for names in BENCHMARKED.values() for name in names])
    if not given.names:
        print_footprints()
        habits.main()


if __name__ == "__main__":
    main()

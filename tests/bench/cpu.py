"""Times Tenon and its peers on the CPU, in turns, in one process. docs/performance.md describes the method."""

import argparse
import json
import subprocess
import tempfile
from functools import partial
from statistics import geometric_mean
from typing import Any

import onnx

from tests.bench import chart, footprint, habits
from tests.bench.runtimes import OPENERS, runtimes_for
from tests.bench.timing import checked_error, in_turns, milliseconds
from tools.model_cache import BENCHMARKED, TOLERANCES, model_path, sample_inputs
from tools.tenon_ctypes import BUILD

THREADS = (1, 2)
ROUNDS = 8
MILLISECONDS_PER_TURN = 150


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


def compare(name: str, threads: int, milliseconds_at_peak: float) -> dict[str, float]:
    feeds = sample_inputs(name)["bench"]
    runs = {runtime: partial(OPENERS[runtime](name, threads), feeds) for runtime in runtimes_for(name)}
    expected = runs["ONNX Runtime"]()[0]
    limits = {runtime: TOLERANCES.get(name, 1e-4) if runtime == "Tenon" else 0.2 for runtime in runs}
    errors = {each: checked_error(f"{name} in {each}", runs[each]()[0], expected, limits[each]) for each in runs}
    count = max(2, round(MILLISECONDS_PER_TURN / milliseconds(runs["ONNX Runtime"])))
    times = dict(zip(runs, in_turns(list(runs.values()), ROUNDS, count), strict=True))
    for runtime, time in times.items():
        load, first, peak = footprint.measure(runtime, name, threads)
        print(
            f"{name:16} {threads:7} {runtime:13} {time:8.2f} {times['Tenon'] / time:8.2f} "
            f"{milliseconds_at_peak / threads / time:7.0%} {load:7.0f} {first:8.1f} {peak:7.0f} {errors[runtime]:8.1e}",
            flush=True,
        )
    return times


def print_means(times: dict[int, dict[str, dict[str, float]]]) -> None:
    for group, names in BENCHMARKED.items():
        for threads, models in times.items():
            for peer in ("ONNX Runtime", "OpenVINO") if set(names) <= set(models) else ():
                ratios = [models[name]["Tenon"] / models[name][peer] for name in names]
                print(f"{group}, threads={threads}: {geometric_mean(ratios):.2f} of {peer}, at worst {max(ratios):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME")
    given = parser.parse_args().names
    facts = next(each["facts"] for each in ask_tenon("devices")["devices"] if each["backend"] == "cpu")
    peak = float(subprocess.check_output(BUILD / "tests/peak"))
    title = f"{facts['device_name']} ({facts['features'][0]}), {peak:.0f} GFLOP/s a core"
    print(f"\n{title}")
    print("MODEL            THREADS RUNTIME             MS TENON/IT OF PEAK LOAD MS FIRST MS PEAK MB    ERROR")
    times: dict[int, dict[str, dict[str, float]]] = {threads: {} for threads in THREADS}
    for name in given or [name for names in BENCHMARKED.values() for name in names]:
        flops = count_flops(name)
        for threads in THREADS:
            times[threads][name] = compare(name, threads, flops / peak / 1e6)
    print_means(times)
    chart.draw(times, title, BUILD / "cpu-speed.svg")
    print(f"The chart is in {BUILD / 'cpu-speed.svg'}")
    if not given:
        habits.main()


if __name__ == "__main__":
    main()

"""What it costs to open a model and run it for the first time, in a process that has done neither before."""

import json
import subprocess
import sys
from typing import NamedTuple

from tests.bench.runtimes import OPENERS, Run
from tests.bench.timing import milliseconds
from tests.memory import forget_peak, peak_mb, resident_mb
from tools.model_cache import sample_inputs


class Footprint(NamedTuple):
    load_ms: float
    first_run_ms: float
    peak_mb: float


def measure(runtime: str, name: str, threads: int) -> Footprint:
    """The median of three new processes."""
    words = [sys.executable, "-m", __name__, runtime, name, str(threads)]
    tries = [json.loads(subprocess.run(words, check=True, stdout=subprocess.PIPE).stdout) for _ in range(3)]
    return Footprint(*(sorted(each)[1] for each in zip(*tries, strict=True)))


def measure_here(runtime: str, name: str, threads: int) -> Footprint:
    feeds = sample_inputs(name)["bench"]
    forget_peak()
    before = resident_mb()
    opened: list[Run] = []
    load = milliseconds(lambda: opened.append(OPENERS[runtime](name, threads)))
    first, *_ = [milliseconds(lambda: opened[0](feeds)) for _ in range(3)]
    return Footprint(load, first, peak_mb() - before)


if __name__ == "__main__":
    print(json.dumps(measure_here(sys.argv[1], sys.argv[2], int(sys.argv[3]))))

"""Times several runtimes in turns. docs/performance.md describes the method."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

# ONNX Runtime's workers spin on after a run, and would take a core from whoever came next.
PAUSE_SECONDS = 0.25


def milliseconds(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return (time.perf_counter() - start) * 1000


def in_turns(
    runs: list[Callable[[], Any]], rounds: int, runs_per_turn: int, pause: float = PAUSE_SECONDS
) -> list[float]:
    """Each one's median time. The first run of a turn only warms the caches."""
    times: list[list[float]] = [[] for _ in runs]
    for _ in range(rounds):
        for run, own in zip(runs, times, strict=True):
            time.sleep(pause)
            run()
            own.extend(milliseconds(run) for _ in range(runs_per_turn))
    return [statistics.median(own) for own in times]


def checked_error(what: str, actual: NDArray[Any], expected: NDArray[Any], limit: float) -> float:
    error = float(np.abs(actual - expected).max() / np.abs(expected).max())
    if not error <= limit:
        raise SystemExit(f"{what}: the results differ by {error:.1e}, so the times would mean nothing")
    return error

"""Runs folders and files of Python tests side by side, each in a process of its own and under a time limit."""

import argparse
import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path


def passes(path: Path, limit: float) -> bool:
    """Prints one line, and before that all the output of a failure."""
    where = ["-s", str(path)] if path.is_dir() else ["-s", str(path.parent), "-p", path.name]
    start = time.monotonic()
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        words = [sys.executable, "-m", "unittest", "discover", "-t", ".", *where]
        process = subprocess.Popen(words, stdout=output, stderr=output, stdin=subprocess.DEVNULL)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(limit)
        verdict = "timed out" if process.poll() is None else "passed" if process.returncode == 0 else "FAILED"
        process.kill()
        process.wait()
        output.seek(0)
        said = "" if verdict == "passed" else output.read()
    print(f"{said}{path}: {verdict} after {time.monotonic() - start:.0f} s", flush=True)
    return verdict == "passed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="the slowest first")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--limit", type=float, default=1200, help="in seconds, for each path")
    given = parser.parse_args()
    if missing := [path for path in given.paths if not path.exists()]:
        parser.error(f"there is no {missing[0]}")
    # A shell ignores SIGINT in a background job. The tests would inherit that, and some interrupt a command.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with ThreadPoolExecutor(given.jobs) as pool:
        results = list(pool.map(partial(passes, limit=given.limit), given.paths))
    if failed := [str(path) for path, result in zip(given.paths, results, strict=True) if not result]:
        raise SystemExit("These failed: " + ", ".join(failed))


if __name__ == "__main__":
    main()

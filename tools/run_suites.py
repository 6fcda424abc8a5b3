"""Runs folders and files of Python tests side by side, each in a process of its own and under time limits."""

import argparse
import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

SUITE_SECONDS = 1200
TEST_SECONDS = 600


@dataclass(frozen=True)
class Suite:
    path: Path
    only: Sequence[str] = ()  # tests' names, as CLASS.METHOD; by default all

    def unittest_words(self) -> list[str]:
        where = ["-s", str(self.path)] if self.path.is_dir() else ["-s", str(self.path.parent), "-p", self.path.name]
        return ["discover", "-t", ".", *where, *(f"-k*.{name}" for name in self.only)]


def passes(suite: Suite, limit: float, test_limit: float, interrupted: threading.Event) -> bool:
    """Prints one line, and before that all the output of a failure."""
    if interrupted.is_set():
        return False
    start = time.monotonic()
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        words = [sys.executable, "-m", "tools.timed_unittest", str(test_limit), *suite.unittest_words()]
        process = subprocess.Popen(words, stdout=output, stderr=output, stdin=subprocess.DEVNULL, process_group=0)
        # It isn't reaped yet, so the group's number can't have become another's.
        while not (has_ended := os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)):
            if interrupted.wait(0.1) or time.monotonic() - start > limit:
                break
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        unfinished = "was interrupted" if interrupted.is_set() else "timed out"
        verdict = "passed" if process.wait() == 0 else "FAILED" if has_ended else unfinished
        output.seek(0)
        said = "" if verdict == "passed" else output.read()
    print(f"{said}{suite.path}: {verdict} after {time.monotonic() - start:.0f} s", flush=True)
    return verdict == "passed"


def run_suites(suites: list[Suite], jobs: int, limit: float = SUITE_SECONDS, test_limit: float = TEST_SECONDS) -> None:
    # The suites are in process groups of their own, which the terminal's signals don't reach. A handler also undoes
    # what a shell does to a background job: the tests would inherit an ignored SIGINT, and some interrupt a command.
    interrupted = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: interrupted.set())
    with ThreadPoolExecutor(jobs) as pool:
        results = list(pool.map(lambda suite: passes(suite, limit, test_limit, interrupted), suites))
    if failed := [str(suite.path) for suite, result in zip(suites, results, strict=True) if not result]:
        raise SystemExit("These didn't pass: " + ", ".join(failed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="the slowest first")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--limit", type=float, default=SUITE_SECONDS, help="in seconds, for each path")
    parser.add_argument("--test-limit", type=float, default=TEST_SECONDS, help="in seconds, for each test")
    given = parser.parse_args()
    if missing := [path for path in given.paths if not path.exists()]:
        parser.error(f"there is no {missing[0]}")
    run_suites([Suite(path) for path in given.paths], given.jobs, given.limit, given.test_limit)


if __name__ == "__main__":
    main()

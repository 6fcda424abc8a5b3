"""Workers, seen from outside the app."""

import contextlib
import os
import signal
import subprocess
import time
from pathlib import Path

from tests.cli.harness import TENON, CliTest
from tools.tenon_ctypes import BUILD


def children_of(parent):
    return [int(word) for file in Path(f"/proc/{parent}/task").glob("*/children") for word in file.read_text().split()]


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rsplit(")")[-1].split()[0] != "Z"
    except OSError:
        return False


class Workers(CliTest):
    def setUp(self):
        super().setUp()
        self.write("plugins/libtenon_bad.so", (BUILD / "tests/faults/libtenon_fault.so").read_bytes())
        self.words = ["run", self.write_negation(), "-i", "x.npy", "-o", "out", "--plugin-dir=plugins", "--backend=bad"]

    def soon(self, condition):
        deadline = time.monotonic() + 20
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def test_killing_the_app_ends_a_hung_or_frozen_worker(self):
        calls = self.folder / "plugins/libtenon_bad.so.calls"
        self.write("plugins/libtenon_bad.so.fault", "hang run")
        for frozen in (False, True):
            calls.write_text("")
            with subprocess.Popen([TENON, *self.words], cwd=self.folder, env=self.env, start_new_session=True) as app:
                self.soon(lambda: "run faulted" in calls.read_text())
                workers = children_of(app.pid)
                self.assertTrue(workers)
                for worker in workers if frozen else []:
                    os.kill(worker, signal.SIGSTOP)
                    self.soon(lambda worker=worker: ") T " in Path(f"/proc/{worker}/stat").read_text())
                app.kill()
            self.soon(lambda workers=workers: not any(map(is_running, workers)))

    def test_a_pause_of_the_app_and_its_worker_is_no_time_out(self):
        self.tenon(*self.words)
        calls = self.folder / "plugins/libtenon_bad.so.calls"
        self.write("plugins/libtenon_bad.so.fault", "crawl run")
        words = [TENON, *self.words, "--strict", "--set=run_timeout_ms=1500"]
        with subprocess.Popen(
            words, cwd=self.folder, env=self.env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        ) as app:
            self.soon(lambda: "run faulted" in calls.read_text())
            workers = children_of(app.pid)
            for processes, what, seconds in [
                (workers, signal.SIGSTOP, 0.1),
                ([app.pid], signal.SIGSTOP, 2),
                ([app.pid], signal.SIGCONT, 0.1),
                (workers, signal.SIGCONT, 0),
            ]:
                for process in processes:
                    with contextlib.suppress(ProcessLookupError):
                        os.kill(process, what)
                time.sleep(seconds)
            self.assertEqual((app.communicate(timeout=60)[1], app.returncode), (b"", 0))

    def test_what_a_plugin_prints_never_reaches_the_apps_streams(self):
        self.write("plugins/libtenon_bad.so.fault", "print run")
        result = self.tenon(*self.words)
        self.assertIn("1 on bad", result.stdout)
        self.assertNotIn("chatter", result.stdout + result.stderr)

    def test_a_crash_costs_one_line(self):
        self.tenon(*self.words)
        self.write("plugins/libtenon_bad.so.fault", "crash run")
        result = self.tenon(*self.words)
        self.assertIn("1 on cpu", result.stdout)
        self.assertEqual(result.stderr, "tenon: warning: bad:0 was lost: the worker crashed (SIGSEGV) while running\n")
        self.assertIn("crashed", self.tenon(*self.words, "--strict", status=1).stderr)

    def test_it_works_with_the_standard_streams_closed(self):
        self.tenon(*self.words, "--strict", program=["sh", "-c", '"$0" "$@" <&- 2>&-', TENON])

    def test_the_worker_tells_a_user_what_it_is(self):
        self.assertIn("a part of Tenon", self.tenon(program=[BUILD / "lib/tenon/tenon-worker"], status=2).stderr)

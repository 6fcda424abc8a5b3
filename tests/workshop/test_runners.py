"""The programs behind `./dev test`, on suites that misbehave."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

from tools.run_matching import python_suites
from tools.run_suites import Suite

ROOT = Path(__file__).parents[2]
HANGS = 'Path("child").write_text(str(subprocess.Popen(["sleep", "600"]).pid)); time.sleep(600)'


class Runners(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.file = self.folder / "test_planted.py"

    def plant(self, **tests):
        head = (
            "import signal, subprocess, time, unittest\nfrom pathlib import Path\nclass Planted(unittest.TestCase):\n"
        )
        self.file.write_text(head + "".join(f"    def test_{name}(self): {body}\n" for name, body in tests.items()))

    def run_suites(self, *words, **options):
        options |= {"cwd": self.folder, "env": os.environ | {"PYTHONPATH": str(ROOT)}, "timeout": 120}
        words = [sys.executable, "-m", "tools.run_suites", *words, self.file.name]
        return subprocess.run(words, capture_output=True, text=True, check=False, **options)

    def test_a_limit_ends_a_suite_and_what_it_has_started(self):
        self.plant(hangs=HANGS)
        for limit, saying in [("--test-limit=5", r"(?s)in test_hangs.*FAILED"), ("--limit=5", "timed out")]:
            result = self.run_suites(limit)
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stdout, saying)
            deadline = time.monotonic() + 30
            while Path("/proc", (self.folder / "child").read_text(), "exe").exists():
                self.assertLess(time.monotonic(), deadline)
                time.sleep(0.05)

    def test_a_background_job_does_not_pass_on_its_ignored_interrupt(self):
        self.plant(interrupts="self.assertNotEqual(signal.getsignal(signal.SIGINT), signal.SIG_IGN)")
        result = self.run_suites(preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_IGN))
        self.assertEqual(result.returncode, 0, result.stdout)

    def test_a_pattern_chooses_files_or_tests(self):
        self.plant(convolves="pass", pools="pass")
        for pattern, chosen in [
            ("test_planted", [Suite(self.file)]),
            (r"Planted\.test_conv", [Suite(self.file, ["test_convolves"])]),
            ("nothing of the kind", []),
        ]:
            self.assertEqual(python_suites(re.compile(pattern), [self.folder]), chosen)

"""A full disk, a read-only home, no home, and signals lose nothing, and break no later start."""

import itertools
import signal
import subprocess
import time
from pathlib import Path

import numpy as np

from tests.cli.harness import DIGITS, TENON, CliTest
from tools.tenon_ctypes import BUILD

ON_A_GPU = ["--backend=vulkan", "--strict"]


class BadMachines(CliTest):
    needs_drivers = True

    def setUp(self):
        super().setUp()
        self.home = self.folder / "home"
        self.home.mkdir()
        self.env |= {"HOME": str(self.home), "OCL_ICD_VENDORS": "/nonexistent"}
        del self.env["XDG_CACHE_HOME"]
        self.command = ["run", self.write_negation(), "-i", "x.npy", "-o", self.folder / "out", *ON_A_GPU]

    def on_bad_disk(self, mode, folder):
        library = BUILD / "tests/libbad_disk.so"
        return ["env", f"LD_PRELOAD={library}", f"BAD_DISK={mode}", f"BAD_DISK_FOLDER={folder}", TENON]

    def assert_runs(self, **options):
        (self.folder / "out/y.npy").unlink(missing_ok=True)
        self.assertEqual(self.json(*self.command, **options)["nodes_by_backend"], {"vulkan": 1})
        self.assertEqual(np.load(self.folder / "out/y.npy").tolist(), [[-1, 2, -3]])

    def files(self, folder):
        return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}

    def test_a_home_that_cannot_be_written(self):
        for mode in ("read-only", "full"):
            self.assert_runs(program=self.on_bad_disk(mode, self.home))
            self.assertEqual(self.files(self.home), {})
        self.assert_runs()
        cached = self.files(self.home)
        self.assertTrue(cached)
        for mode in ("read-only", "full"):
            self.assert_runs(program=self.on_bad_disk(mode, self.home))
            self.assertEqual(self.files(self.home), cached)

    def test_no_home(self):
        self.assert_runs(program=["env", "-u", "HOME", TENON])
        for home in ("", "/dev/null"):
            self.assert_runs(program=["env", f"HOME={home}", TENON])
        self.assertEqual({file.name for file in self.folder.iterdir()}, {"home", "out", "neg.onnx", "x.npy"})

    def test_a_full_disk_keeps_the_old_outputs(self):
        self.write("out/y.npy", "old")
        self.fails(*self.command, "--cache-dir", self.home, saying=["y.npy", "No space"], program=self.bad_outputs())
        self.assertEqual((self.folder / "out/y.npy").read_text(), "old")

    def bad_outputs(self):
        self.tenon(*self.command[:4], "-o", "warm", *ON_A_GPU, "--cache-dir", self.home)
        return self.on_bad_disk("full", self.folder / "out")

    def test_a_kill_during_each_write_to_the_cache(self):
        self.command.append("--set=backends.vulkan.isolation=none")
        for write in itertools.count(1):
            cache = self.env["XDG_CACHE_HOME"] = str(self.home / str(write))
            words = [*self.on_bad_disk(write, cache), *self.command]
            status = subprocess.run(words, env=self.env, cwd=self.folder, capture_output=True, check=False).returncode
            if status == 0:
                break
            self.assertEqual(status, -signal.SIGKILL)
            self.assert_runs()
        self.assertGreater(write, 4)

    def test_ctrl_c_ends_the_command_and_its_workers(self):
        words = [TENON, "bench", DIGITS / "digits.onnx", "--runs=1000000", *ON_A_GPU]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(words, env=self.env, cwd=self.folder, **pipes) as cli:
            self.addCleanup(cli.kill)
            workers = []
            while not workers and cli.poll() is None:
                time.sleep(0.5)
                workers = "".join(file.read_text() for file in Path(f"/proc/{cli.pid}/task").glob("*/children")).split()
            cli.send_signal(signal.SIGINT)
            self.assertEqual((cli.communicate(timeout=30)[0], cli.returncode), (b"", -signal.SIGINT))
        deadline = time.monotonic() + 30
        while any(Path(f"/proc/{worker}/exe").exists() for worker in workers):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)
        self.assertEqual(list(self.home.rglob("*.tmp")), [])
        self.assert_runs()

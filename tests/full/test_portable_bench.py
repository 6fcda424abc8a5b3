"""The folder that `./dev portable` makes."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from tools.portable_bench import pack
from tools.tenon_ctypes import BUILD


class PortableBench(unittest.TestCase):
    def test_it_takes_only_the_runtime_and_races_from_another_place(self):
        pack.main()
        folder = Path(shutil.move(BUILD / "portable", self.enterContext(tempfile.TemporaryDirectory())))
        self.assertEqual([program.name for program in (folder / "bin").iterdir()], ["tenon"])
        result = subprocess.run(
            [folder / "bench-gpu", "--software", "--precision=f32", "--turns=1", "mobilenetv2"],
            cwd=folder,
            env=os.environ | {"PYTHON": sys.executable},
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        for backend in ("vulkan", "opencl"):
            self.assertRegex(result.stdout, rf"mobilenetv2 +f32 +{backend} +\d")

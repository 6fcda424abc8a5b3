"""Runs the languages' own tools in a folder outside the checkout."""

import subprocess
import tempfile
import unittest
from pathlib import Path

from tools.tenon_ctypes import BUILD

ROOT = Path(__file__).parents[2]
NODE = ROOT / "bindings/node"
JAR = BUILD / "java/tenon.jar"
TSC = [NODE / "node_modules/.bin/tsc", "--strict", "--noEmit", "--target", "es2022", "--module", "nodenext"]


class ToolTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def tool(self, *words, status=0, **options):
        options = {"cwd": self.folder, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT} | options
        result = subprocess.run(words, text=True, timeout=300, check=False, **options)
        self.assertEqual(result.returncode, status, result.stdout[-4000:])
        return result.stdout

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

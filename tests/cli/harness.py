"""Runs the command line in a folder of its own, away from the user's config."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

from tests.conformance.onnx_cases import load
from tests.models import Graph
from tools.tenon_ctypes import BUILD

TENON = BUILD / "bin/tenon"
CPU_PLUGIN = BUILD / "lib/tenon/plugins/libtenon_cpu.so"
DIGITS = Path(__file__).parents[2] / "examples/digits"


class CliTest(unittest.TestCase):
    needs_drivers = False

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("TENON_", "XDG_"))}
        self.env["HOME"] = str(self.folder)
        # GPU drivers write caches of their own, which are no output of a test, and save the next one some compiling.
        self.env["POCL_CACHE_DIR"] = self.env["MESA_SHADER_CACHE_DIR"] = str(BUILD / "test-cache/drivers")
        self.env["XDG_CACHE_HOME"] = self.enterContext(tempfile.TemporaryDirectory())
        if not self.needs_drivers:
            self.env |= {"VK_DRIVER_FILES": "/nonexistent", "OCL_ICD_VENDORS": "/nonexistent"}

    def tenon(self, *words, status=0, program=(TENON,), **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": self.folder} | options
        result = subprocess.run([*program, *words], env=self.env, text=True, timeout=300, check=False, **options)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def json(self, *words, **options):
        return json.loads(self.tenon(*words, "--json", **options).stdout)

    def fails(self, *words, saying, status=1, **options):
        """The command fails, says each of `saying`, and leaves no file behind."""
        before = set(self.folder.rglob("*"))
        result = self.tenon(*words, status=status, **options)
        for part in saying:
            self.assertIn(part, result.stderr)
        self.assertEqual(result.stdout, "")
        self.assertEqual(set(self.folder.rglob("*")), before)

    def run_onnx_case(self, case, *words):
        inputs = [f"--input={name}={file}" for name, file in zip(case.inputs, case.files("input"), strict=True)]
        report = self.json("run", case.file, *inputs, "-o", "out", "--format=pb", *words)
        return [load(self.folder / "out" / output["file"]) for output in report["outputs"]]

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(contents, np.ndarray):
            np.save(path, contents)
        elif hasattr(contents, "SerializeToString"):
            path.write_bytes(contents.SerializeToString())
        else:
            path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return name

    def write_negation(self):
        """neg.onnx takes x.npy, and gives y."""
        graph = Graph()
        x = graph.input(np.array([[1, -2, 3]], "f"), "x", ["batch", 3])
        self.write("x.npy", graph.feeds[x])
        return self.write("neg.onnx", graph.model(graph.op("Neg", x, outputs=["y"])))

    def write_copier(self, dtype="f", **inputs):
        """copy.onnx has an input of each name, with those declared sizes, and gives each back as NAME_out."""
        graph = Graph()
        names = [graph.input(np.zeros([], dtype), name, dims) for name, dims in inputs.items()]
        return self.write("copy.onnx", graph.model(*[graph.op("Identity", x, outputs=[x + "_out"]) for x in names]))

    def received(self, *words):
        """What copy.onnx gets for its input x. What the command says is left in `self.said`."""
        self.said = self.tenon("run", "copy.onnx", "-o", "out", *words).stdout
        return np.load(self.folder / "out/x_out.npy")

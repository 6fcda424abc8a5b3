"""A short pass of each fuzzing target, which is the same each time."""

import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.fuzz.seeds import PROGRAMS, write_seeds
from tools.tenon_ctypes import BUILD


class Seeded(unittest.TestCase):
    def test_damaged_inputs_give_errors_and_good_ones_get_through(self):
        for target in PROGRAMS:
            with self.subTest(target), tempfile.TemporaryDirectory() as folder:
                program, env = write_seeds(target, Path(folder), BUILD)
                words = [program, f"-runs={20000 if target == 'onnx' else 2000}", "-seed=1", folder]
                result = subprocess.run(words, env=env, capture_output=True, timeout=900, check=False)
                self.assertEqual(result.returncode, 0, result.stderr[-3000:])
                good = int(re.findall(rb"good inputs: (\d+)", result.stderr)[0])
                self.assertGreater(good, len(list(Path(folder).iterdir())))

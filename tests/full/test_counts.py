"""What real models ask of a card."""

import unittest

from tests.gpu.counting import counts_of
from tools.model_cache import folder_of

MOST_DISPATCHES = {"resnet50": 66, "mobilenetv2": 62, "minilm": 70, "minilm-fp16": 70}
# About one for each product, norm, pool and attention. The last two have layers that are cut into several.
MOST_DISPATCHES |= {"vit": 95, "whisper-encoder": 36, "efficientnet": 105, "llama": 76, "upscaler": 26, "segmenter": 42}


class Counts(unittest.TestCase):
    def test_dispatches_recordings_and_allocations(self):
        for (name, most), counts in zip(
            MOST_DISPATCHES.items(), counts_of(*map(folder_of, MOST_DISPATCHES)), strict=True
        ):
            with self.subTest(name):
                self.assertIn(counts["warm"]["dispatches"], range(1, most + 1))
                self.assertEqual([counts["warm"][kind] for kind in ("recordings", "pipelines", "allocations")], [0] * 3)
                self.assertIn(counts["load"]["allocations"], range(1, 17))

    def test_a_token_of_a_language_model(self):
        folders = [folder_of(name) for name in ("smollm2", "smollm2-q4")]
        for folder, token in zip(folders, counts_of(*folders), strict=True):
            with self.subTest(folder.name):
                self.assertIn(token["dispatches"], range(1, 341))
                self.assertEqual([token[kind] for kind in ("recordings", "pipelines", "allocations")], [0] * 3)
                self.assertLess(token["peak_bytes"], 1.3 * sum(file.stat().st_size for file in folder.glob("model.*")))

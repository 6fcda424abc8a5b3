"""The command line, from a photo and a recording to the answers of trained models."""

import numpy as np
from PIL import Image

from tests.cli import media
from tests.cli.harness import CliTest
from tests.cli.test_inputs import readme_command
from tests.full import test_real_models
from tests.models import reference
from tools.model_cache import folder_of, model_path, sample_inputs


class RealInputs(CliTest):
    def test_the_readmes_command_takes_a_pagoda_that_was_shot_sideways_for_a_building(self):
        shares = sample_inputs("resnet18")["both"]["image"][1].transpose(1, 2, 0) * [0.229, 0.224, 0.225]
        photo = Image.fromarray(np.round(np.add(shares, [0.485, 0.456, 0.406]) * 255).clip(0, 255).astype("u1"))
        self.write("photo.jpg", media.saved(photo.rotate(90), "JPEG", quality=95, exif=media.exif(6)))
        report = self.json(*readme_command(model_path("resnet18")))
        self.assertIn(report["outputs"][0]["top"][0]["index"], test_real_models.BUILDINGS)

    def test_silero_hears_a_recording_at_another_rate_as_onnx_runtime_hears_the_original(self):
        speech, model = np.load(folder_of("silero-vad") / "speech.npy"), model_path("silero-vad")
        tripled = np.fft.irfft(np.fft.rfft(speech), 3 * len(speech)) * 3
        heard, expected = [], []
        for start in (0, 17000, 24000, 30000):
            self.write("a.wav", media.wav(tripled[3 * start :, None], 48000, bits=32, tag=media.FLOAT))
            inputs = ["-i", "input=a.wav", "-i", "state=0", "-i", "sr=16000", "--shape=input=1x576"]
            self.tenon("run", model, *inputs, "-o", "out")
            heard.append(np.load(self.folder / "out/output.npy").item())
            feeds = {
                "input": speech[None, start : start + 576],
                "state": np.zeros([2, 1, 128], "f"),
                "sr": np.array(16000),
            }
            expected.append(reference(model).run(None, feeds)[0].item())
        self.assertGreater(np.ptp(expected), 0.2)
        np.testing.assert_allclose(heard, expected, atol=0.03)

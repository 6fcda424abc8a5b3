"""Recordings in, and sound out."""

import wave

import numpy as np
from onnx import helper

from tests.cli import media
from tests.cli.harness import CliTest
from tests.models import Graph


class Recordings(CliTest):
    def heard(self, contents, *words):
        return self.received("-i", "x=" + self.write("a.wav", contents), *words)

    def test_each_way_to_save_one_gives_the_same_samples(self):
        self.write_copier(x=[1, 2, "samples"])
        sound = np.round(media.tone(101, 8000, channels=2) * 128) / 128
        for name, options in media.WAV_FORMS.items():
            with self.subTest(name):
                np.testing.assert_array_equal(self.heard(media.wav(sound, 8000, **options))[0], sound.T)
        with wave.open(str(self.folder / "b.wav"), "wb") as file:
            file.setparams((2, 2, 8000, 0, "NONE", ""))
            file.writeframes((sound * 32768).astype("<i2").tobytes())
        np.testing.assert_array_equal(self.received("-i", "b.wav")[0], sound.T)

    def test_it_takes_the_inputs_channels_length_and_type(self):
        sound = np.round(media.tone(100, 8000, channels=2) * 1024) / 1024
        mono = sound.mean(1)
        for dtype, dims, words, expected, said in [
            ("f", [None, None], [], mono[None], "0.0125 s at 8000 Hz, mixed from 2 channels"),
            ("f", ["n", None], ["--dim=n=2"], np.stack([mono, mono]), "repeated 2 times"),
            ("f", [1, 64], [], mono[None, :64], "cut to the first 64 of 100 samples"),
            ("f", [1, 1, None], ["--shape=1x1x120"], np.pad(mono, (0, 20))[None, None], "padded with silence"),
            ("i2", [None, 2], [], sound * 32768, "8000 Hz\n"),
        ]:
            with self.subTest(said):
                self.write_copier(dtype, x=dims)
                np.testing.assert_array_equal(
                    self.heard(media.wav(sound, 8000), *words), expected.astype(dtype), strict=True
                )
                self.assertIn(said, self.said)

    def test_resampling_keeps_a_tone_and_drops_one_that_would_alias(self):
        self.write_copier(x=[None])
        for old, new in [(44100, 16000), (48000, 16000), (8000, 22050), (44101, 16000)]:
            sound = media.tone(old // 4, old, 1000) + (media.tone(old // 4, old, 9000) / 2 if old > new else 0)
            samples = self.heard(media.wav(sound, old, bits=32), f"--rate={new}")
            self.assertAlmostEqual(len(samples), new / 4, delta=1)
            np.testing.assert_allclose(samples[200:-200], media.tone(len(samples), new, 1000)[200:-200, 0], atol=1e-3)

    def test_the_rate_comes_from_the_models_input_or_metadata_or_goes_to_that_input(self):
        graph, file = Graph(), media.wav(media.tone(480, 48000), 48000)
        x, rate = graph.input(np.zeros(1, "f"), "x", [None]), graph.input(np.int64(0), "sr")
        model = graph.model(graph.op("Identity", x, outputs=["x_out"]), graph.op("Identity", rate, outputs=["rate"]))
        self.write("copy.onnx", model)
        self.assertEqual(len(self.heard(file)), 480)
        self.assertIn("rate = 48000", self.said)
        self.assertEqual(len(self.heard(file, "-i", "sr=16000")), 160)
        helper.set_model_props(model, {"sample_rate": "8000"})
        self.write("copy.onnx", model)
        self.assertEqual(len(self.heard(file)), 80)
        self.assertIn("rate = 8000", self.said)

    def test_a_damaged_or_foreign_one_is_refused_by_name(self):
        self.write_copier(x=[None])
        sound = media.tone(100, 8000)
        good = media.wav(sound, 8000)
        for contents, cause in [
            (good[:-50], "it has 150 of its 200 bytes"),
            (good[:30], "cut short"),
            (good[:22] + bytes(2) + good[24:], "0 channels"),
            (media.wav(sound[:0], 8000), "no samples"),
            (media.wav(sound, 1), "rate is 1 Hz"),
            (media.wav(sound, 8000, bits=8, tag=7), "mu-law; save it as PCM"),
            (b"ID3\4" + bytes(99), "MP3 recording; save it as WAV"),
            (b"fLaC" + bytes(99), "FLAC"),
        ]:
            self.fails("run", "copy.onnx", "-i", self.write("a.wav", contents), "-o", "out", saying=["a.wav", cause])
        words = ["run", self.write_copier(x=[1, 80, 3000]), "-i", self.write("a.wav", good), "-o", "out"]
        self.fails(*words, saying=["is f32[1,80,3000], which is no waveform"])


class Results(CliTest):
    def played(self, *words):
        report = self.json("run", "copy.onnx", "-o", "out", "--format=wav", *words)
        with wave.open(str(self.folder / "out" / report["outputs"][0]["file"])) as file:
            samples = np.frombuffer(file.readframes(9999), "<i2").reshape(-1, file.getnchannels()) / 32768
            return samples, file.getframerate(), report["outputs"][0]["how"]

    def test_a_recording_comes_back_as_it_went_in(self):
        self.write_copier(x=[1, 2, None])
        sound = np.round(media.tone(300, 22050, channels=2) * 32768) / 32768
        samples, rate, _ = self.played("-i", self.write("a.wav", media.wav(sound, 22050)))
        np.testing.assert_array_equal(samples, sound)
        self.assertEqual(rate, 22050)

    def test_the_rate_is_never_guessed_and_a_loud_result_is_not_clipped(self):
        self.write_copier(x=[1, 1, 1, None])
        sound = media.tone(400, 8000, 500)
        file = self.write("x.npy", (sound * 8).astype("f").reshape(1, 1, 1, -1))
        self.fails("run", "copy.onnx", "-i", file, "-o", "out", "--format=wav", status=2, saying=["--rate"])
        samples, rate, how = self.played("-i", file, "--rate=8000")
        np.testing.assert_allclose(samples, sound * 2, atol=1e-4)
        self.assertEqual((rate, how), (8000, "0.05 s at 8000 Hz, divided by 4 to fit"))

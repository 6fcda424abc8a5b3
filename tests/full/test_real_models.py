"""The models of `./dev models` on real inputs, on the CPU. One session serves every shape."""

import unittest

import numpy as np

from tests.models import assert_same, loss_beside_peer, reference
from tools.model_cache import (
    DESCRIPTIONS,
    QUANTIZED,
    SURVEYED,
    TOLERANCES,
    folder_of,
    model_path,
    original_of,
    sample_inputs,
)
from tools.tenon_ctypes import Session, State, make_host

BUILDINGS = {442: "bell cote", 483: "castle", 663: "monastery", 698: "palace", 832: "stupa"}  # in ImageNet

# Kokoro's vocoder adds up phases, so that a last bit changes every sample.
MATCHED = [name for name in DESCRIPTIONS if name != "kokoro" and name not in QUANTIZED]
WITH_ONE_SAMPLE = {*SURVEYED, "pyannote", "basic-pitch", "ocr-detector", "ocr-reader", "crnn", "yolox"}


def check(name, session, peer, feeds):
    outputs = session.run(feeds)
    assert_same(outputs, peer.run(None, feeds), TOLERANCES.get(name, 1e-4))
    return outputs


def on_cpu(name, *settings):
    return name, Session(make_host(*settings), model_path(name)), reference(model_path(name))


class RealModels(unittest.TestCase):
    def test_each_matches_onnx_runtime_as_its_shapes_change(self):
        for name in MATCHED:
            samples = sample_inputs(name)
            self.assertGreaterEqual(len(samples), 1 if name in WITH_ONE_SAMPLE else 3)
            for threads in (1, 2):
                with self.subTest(name=name, threads=threads):
                    runtimes = on_cpu(name, f"threads={threads}")
                    for label in [*samples, "bench"]:
                        check(*runtimes, samples[label])

    def test_quantised_ones_stay_as_close_to_their_originals_as_in_onnx_runtime(self):
        for name in QUANTIZED:
            feeds = sample_inputs(name)["bench"]
            theirs, original = (reference(model_path(each)).run(None, feeds)[0] for each in (name, original_of(name)))
            for threads in (1, 2):
                with self.subTest(name=name, threads=threads):
                    ours = Session(make_host(f"threads={threads}"), model_path(name)).run(feeds)[0]
                    self.assertLess(loss_beside_peer(ours, theirs, original), 1.5)

    def test_a_state_gives_what_onnx_runtime_makes_of_the_whole_text(self):
        for name in ("smollm2", "smollm2-q4", "whisper-merged"):
            with self.subTest(name):
                _, session, peer = on_cpu(name)
                state, feeds = State(session), sample_inputs(name)["bench"]
                heard = {port: array for port, array in feeds.items() if port == "encoder_hidden_states"}
                pieces = np.split(feeds["input_ids"][:, :15], range(4, 15), 1)
                logits = np.concatenate([state.run(heard | {"input_ids": piece})[0] for piece in pieces], 1)
                assert_same([logits], [peer.run(None, feeds)[0][:, : state.length]], TOLERANCES.get(name, 1e-4))

    def test_the_classifiers_take_the_pagoda_for_a_building(self):
        for name in ("resnet18", "vit"):
            logits = Session(make_host(), model_path(name)).run(sample_inputs(name)["both"])[0]
            self.assertIn(logits[1].argmax(), BUILDINGS)

    def test_each_minilm_puts_the_two_sentences_about_a_cat_closest(self):
        for name in filter(lambda name: name.startswith("minilm"), DESCRIPTIONS):
            feeds = sample_inputs(name)["all"]
            states = Session(make_host(), model_path(name)).run(feeds)[0]
            sentences = (states * feeds["attention_mask"][..., None]).sum(1)
            sentences /= np.linalg.norm(sentences, axis=1, keepdims=True)
            self.assertEqual((sentences[1:] @ sentences[0]).argmax(), 0, name)

    def test_distilgpt2_writes_fifty_tokens_from_its_own_cache(self):
        _, session, peer = on_cpu("distilgpt2")
        ours = theirs = sample_inputs("distilgpt2")["prompt"]
        for _ in range(50):
            both = session.run(ours), peer.run(None, theirs)
            assert_same(*both, tolerance=1e-4)
            ours, theirs = (
                {"input_ids": logits[:, -1:].argmax(-1)} | {f"past_{i}": each for i, each in enumerate(cache)}
                for logits, *cache in both
            )
            self.assertEqual(ours["input_ids"], theirs["input_ids"])

    def test_whisper_hears_what_the_voice_said(self):
        samples = sample_inputs("whisper-decoder")
        states = check(*on_cpu("whisper-encoder"), sample_inputs("whisper-encoder")["bench"])[0]
        decoder, tokens, said = on_cpu("whisper-decoder"), samples["start"]["tokens"], samples["bench"]["tokens"]
        while tokens.size < said.size:
            tokens = np.append(tokens, check(*decoder, {"tokens": tokens, "states": states})[0][:, -1:].argmax(-1), 1)
        # This small model takes the voice's "cat sat" for "captain", in ONNX Runtime too.
        said[0, 5:7] = 8260, 992
        np.testing.assert_array_equal(tokens, said)

    def test_silero_carries_its_state_from_silence_into_speech(self):
        _, session, peer = on_cpu("silero-vad")
        sound = np.load(folder_of("silero-vad") / "speech.npy")
        our_state = their_state = np.zeros([2, 1, 128], "f")
        chances = []
        for start in range(0, len(sound) - 576, 512):
            feeds = {"input": sound[None, start : start + 576], "sr": np.array(16000)}
            chance, our_state = session.run(feeds | {"state": our_state})
            expected, their_state = peer.run(None, feeds | {"state": their_state})
            np.testing.assert_allclose(chance, expected, atol=1e-4)
            chances.append(chance.item())
        assert_same([our_state], [their_state], tolerance=1e-4)
        self.assertLess(max(chances[:30]), 0.1)
        self.assertGreater(np.median(chances[35:]), 0.9)

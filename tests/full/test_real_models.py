"""The models of `./dev models` on real inputs. One session serves every shape."""

import unittest

import numpy as np

from tests.conformance.harness import gpu_host
from tests.models import assert_same, reference
from tools.model_cache import DESCRIPTIONS, model_path, sample_inputs
from tools.tenon_ctypes import Session, make_host

BUILDINGS = {442: "bell cote", 483: "castle", 663: "monastery", 698: "palace", 832: "stupa"}  # in ImageNet


class RealModels(unittest.TestCase):
    def test_each_matches_onnx_runtime_as_its_shapes_change(self):
        for name in DESCRIPTIONS:
            peer, samples = reference(model_path(name)), sample_inputs(name)
            self.assertGreaterEqual(len(samples), 3)
            for threads in (1, 2):
                session = Session(make_host(f"threads={threads}"), model_path(name))
                for label in [*samples, *samples]:
                    with self.subTest(name=name, threads=threads, sample=label):
                        assert_same(session.run(samples[label]), peer.run(None, samples[label]), tolerance=1e-4)

    def test_each_runs_whole_on_each_gpu_backend(self):
        for backend in ("vulkan", "opencl"):
            host = gpu_host(backend=backend)
            for name in DESCRIPTIONS:
                peer, session = reference(model_path(name)), Session(host, model_path(name), backend, strict=True)
                for label, feeds in sample_inputs(name).items():
                    with self.subTest(backend=backend, name=name, sample=label):
                        assert_same(session.run(feeds), peer.run(None, feeds), tolerance=1e-4)

    def test_resnet_takes_the_pagoda_for_a_building(self):
        logits = Session(make_host(), model_path("resnet18")).run(sample_inputs("resnet18")["both"])[0]
        self.assertIn(logits[1].argmax(), BUILDINGS)

    def test_minilm_puts_the_two_sentences_about_a_cat_closest(self):
        feeds = sample_inputs("minilm")["all"]
        states = Session(make_host(), model_path("minilm")).run(feeds)[0]
        sentences = (states * feeds["attention_mask"][..., None]).sum(1)
        sentences /= np.linalg.norm(sentences, axis=1, keepdims=True)
        self.assertEqual((sentences[1:] @ sentences[0]).argmax(), 0)

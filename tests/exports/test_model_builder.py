"""Tiny language models with seeded weights, as onnxruntime-genai's builder writes them, beside ONNX Runtime."""

import functools
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
import onnx
import safetensors.torch
import torch
import transformers

from tests.conformance.harness import open_session
from tests.models import assert_same, reference

SIZES = {
    "vocab_size": 128,
    "hidden_size": 64,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 16,
    "max_position_embeddings": 64,
    "initializer_range": 0.1,
    "pad_token_id": 0,
    "bos_token_id": 1,
    "eos_token_id": 2,
}
ALTERNATING = {"sliding_window": 4, "layer_types": ["sliding_attention", "full_attention"]}
LINEAR = {
    "linear_key_head_dim": 16,
    "linear_value_head_dim": 16,
    "linear_num_key_heads": 2,
    "linear_num_value_heads": 4,
}
LINEAR |= {"rope_parameters": {"rope_type": "default", "partial_rotary_factor": 1.0, "mrope_section": [4, 2, 2]}}
EXPERTS = {
    "num_experts": 4,
    "num_experts_per_tok": 2,
    "moe_intermediate_size": 32,
    "shared_expert_intermediate_size": 32,
}

# The architecture's settings, the builder's precision, and an op or an attribute that the model must have.
MODELS = {
    "qwen3": ({}, "int4", b"MatMulNBits"),
    "gemma2": (ALTERNATING, "fp32", b"sliding_window_cache"),
    "gpt_oss": (ALTERNATING | {"num_local_experts": 4, "num_experts_per_tok": 2}, "int4", b"QMoE"),
    "lfm2": ({"layer_types": ["conv", "full_attention"]}, "fp32", b"CausalConvWithState"),
    "qwen3_5_moe": (
        LINEAR | EXPERTS | {"layer_types": ["linear_attention", "full_attention"]},
        "fp32",
        b"LinearAttention",
    ),
}


def add_mxfp4_experts(file):
    """The builder reads gpt-oss's experts in the form that they were published in."""
    weights = safetensors.torch.load_file(file)
    for name in [name for name in weights if name.endswith("_proj") and ".experts." in name]:
        experts, inputs, outputs = weights[name].shape
        weights[f"{name}_blocks"] = torch.randint(0, 256, [experts, outputs, inputs // 32, 16], dtype=torch.uint8)
        weights[f"{name}_scales"] = torch.randint(120, 123, [experts, outputs, inputs // 32], dtype=torch.uint8)
    safetensors.torch.save_file(weights, file, {"format": "pt"})


def build(name, folder):
    settings, precision, _ = MODELS[name]
    torch.manual_seed(0)
    kind, settings = transformers.AutoModelForCausalLM, SIZES | settings
    if name == "qwen3_5_moe":
        eyes = {"depth": 1, "hidden_size": 16, "intermediate_size": 16, "num_heads": 1, "out_hidden_size": 64}
        kind, settings = transformers.AutoModelForImageTextToText, {"text_config": settings, "vision_config": eyes}
    kind.from_config(transformers.AutoConfig.for_model(name, **settings)).save_pretrained(folder / "source")
    if name == "gpt_oss":
        add_mxfp4_experts(folder / "source/model.safetensors")
    transformers.ByT5Tokenizer().save_pretrained(folder / "source")
    words = ["-i", "source", "-o", "built", "-c", "cache", "-p", precision, "-e", "cpu"]
    words += ["--extra_options", "hf_token=false", "accuracy_level=0", "exclude_embeds=false"]
    # PyTorch comes first, since conda-forge's needs a newer C++ library than the one that ONNX Runtime would load.
    start = "import torch, runpy; runpy.run_module('onnxruntime_genai.models.builder', run_name='__main__')"
    command = [sys.executable, "-c", start, *words]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr[-3000:]
    return next((folder / "built").glob("*.onnx"))


def first_states(graph):
    """Caches that grow start empty, and all others at zero."""
    free = {"batch_size": 1, "past_sequence_length": 0, "kv_cache_dim": SIZES["head_dim"]}
    return {
        port.name: np.zeros(
            [dim.dim_value or free.get(dim.dim_param, 6) for dim in port.type.tensor_type.shape.dim], "f"
        )
        for port in graph.input
        if port.name.startswith("past")
    }


class ModelBuilder(unittest.TestCase):
    def check(self, file):
        graph, rng = onnx.load(file, load_external_data=False).graph, np.random.default_rng(0)
        ranks = {port.name: len(port.type.tensor_type.shape.dim) for port in graph.input}
        runs = [open_session(file).run, functools.partial(reference(file).run, None)]
        states, total = [first_states(graph)] * 2, 0
        for length in (5, 1, 1, 1, 1):
            feeds = {
                "input_ids": rng.integers(0, 128, [1, length]),
                "attention_mask": np.ones([1, total + length], "q"),
            }
            if "position_ids" in ranks:
                feeds["position_ids"] = np.tile(total + np.arange(length), [3, 1, 1][-ranks["position_ids"] :])
            results = [run(feeds | own) for run, own in zip(runs, states, strict=True)]
            assert_same(results[0][:1], results[1][:1], 1e-4)
            pasts = {name.partition(".")[2]: name for name in states[0]}
            names = [pasts[port.name.partition(".")[2]] for port in graph.output[1:]]
            states, total = [dict(zip(names, each[1:], strict=True)) for each in results], total + length

    def test_each_decodes_from_its_own_state(self):
        for name, (*_, mark) in MODELS.items():
            with self.subTest(name), tempfile.TemporaryDirectory() as folder:
                file = build(name, Path(folder))
                self.assertIn(mark, file.read_bytes())
                self.check(file)

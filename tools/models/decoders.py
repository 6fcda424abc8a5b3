"""Decoders with a cache, as onnxruntime-genai's builder and Optimum write them."""

import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from tools.models import exported
from tools.models.published import download
from tools.models.samples import SENTENCES

LANGUAGE_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def build(folder: Path, precision: str, *options: str) -> None:
    words = ["-m", LANGUAGE_MODEL, "-o", str(folder), "-c", str(folder / "cache"), "-p", precision, "-e", "cpu"]
    words += ["--extra_options", "hf_token=false", *options]
    # PyTorch comes first, since conda-forge's needs a newer C++ library than the one that ONNX Runtime would load.
    start = "import torch, runpy; runpy.run_module('onnxruntime_genai.models.builder', run_name='__main__')"
    subprocess.run([sys.executable, "-c", start, *words], check=True, capture_output=True)
    shutil.rmtree(folder / "cache", ignore_errors=True)


def smollm2(precision: str, folder: Path) -> None:
    from transformers import AutoTokenizer

    build(folder, precision)
    ids = np.array([AutoTokenizer.from_pretrained(LANGUAGE_MODEL)(" ".join(SENTENCES))["input_ids"][:32]])
    empty = np.zeros([1, 3, 0, 64], "f")
    pasts = {f"past_key_values.{layer}.{part}": empty for part in ("key", "value") for layer in range(30)}
    for label, own in {"bench": ids, "short": ids[:, :5], "one": ids[:, :1]}.items():
        np.savez(folder / label, allow_pickle=False, input_ids=own, attention_mask=np.ones_like(own), **pasts)


def merged_whisper(folder: Path) -> None:
    """Its samples are those of the decoder with no cache, under Optimum's names."""
    exported.whisper("decoder", folder)
    download("Xenova/whisper-tiny", "onnx/decoder_model_merged.onnx", folder)
    parts = [
        f"{layer}.{side}.{part}" for layer in range(4) for side in ("decoder", "encoder") for part in ("key", "value")
    ]
    first = {f"past_key_values.{part}": np.zeros([1, 6, 0, 64], "f") for part in parts}
    first["use_cache_branch"] = np.array([False])
    for file in folder.glob("*.npz"):
        plain = dict(np.load(file))
        np.savez(file, allow_pickle=False, input_ids=plain["tokens"], encoder_hidden_states=plain["states"], **first)


MAKERS: dict[str, Callable[[Path], None]] = {
    "smollm2": partial(smollm2, "fp32"),
    "smollm2-q4": partial(smollm2, "int4"),
    "whisper-merged": merged_whisper,
}

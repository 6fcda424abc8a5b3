"""The real models that `./dev models` keeps outside the checkout, and their sample inputs."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Feeds = dict[str, NDArray[Any]]

DESCRIPTIONS = {
    "minilm": "Xenova/all-MiniLM-L6-v2, as published",
    "minilm-opset17": "sentence-transformers/all-MiniLM-L6-v2, exported by PyTorch",
    "resnet18": "timm/resnet18.a1_in1k, exported by PyTorch",
    "mobilenetv2": "torchvision's MobileNetV2 with SEEDED WEIGHTS: its speed is real, and its answers mean nothing",
}


def folder_of(name: str) -> Path:
    return Path(os.environ["TENON_MODELS"]) / name


def model_path(name: str) -> Path:
    return folder_of(name) / "model.onnx"


def sample_inputs(name: str) -> dict[str, Feeds]:
    """Real inputs of several shapes, by label. The one called "bench" is for timing."""
    return {file.stem: dict(np.load(file)) for file in sorted(folder_of(name).glob("*.npz"))}

"""The real models that `./dev models` keeps outside the checkout, and their sample inputs."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Feeds = dict[str, NDArray[Any]]

ARCHITECTURES = [
    "efficientnet",
    "convnext",
    "swin",
    "shufflenet",
    "densenet",
    "deeplab",
    "raft",
    "mask-rcnn",
    "llama",
    "t5",
    "wav2vec2",
    "denoiser",
    "unet",
]
SURVEYED = [name + exporter for name in ARCHITECTURES for exporter in ("", "-dynamo")]
SURVEYED.remove("mask-rcnn-dynamo")  # PyTorch can't export it that way
QUANTIZABLE = ["resnet50", "mobilenetv3", "efficientnet-b0", "deeplab", "yolox", "ocr-detector", "ocr-reader", "crnn"]
QUANTIZABLE += ["pyannote", "basic-pitch"]
QUANTIZED = {
    f"{name}-{form}": f"{name}, {how}"
    for name in QUANTIZABLE
    for form, how in (("qdq", "in QDQ form"), ("dynamic", "with dynamic quantisation"))
}
del QUANTIZED["basic-pitch-qdq"]  # the quantiser makes a model that is not valid
SEEDED = "SEEDED WEIGHTS: its speed is real, and its answers mean nothing"
DESCRIPTIONS = {
    "minilm": "Xenova/all-MiniLM-L6-v2, as published",
    "minilm-int8": "the same, as published with dynamic quantisation",
    "minilm-fp16": "the same, converted to f16 by ONNX Runtime",
    "minilm-fused": "the same, with ONNX Runtime's fused ops",
    "minilm-q4": "the same, with 4-bit weights by ONNX Runtime",
    "kokoro": "onnx-community/Kokoro-82M-v1.0-ONNX, as published",
    "piper": "rhasspy/piper-voices' en_US-ljspeech-medium, as published",
    "silero-vad": "Silero VAD 6.2, as published",
    "pyannote": "onnx-community/pyannote-segmentation-3.0, which tells speakers apart, as published",
    "basic-pitch": "Spotify's Basic Pitch 0.4, which hears notes, as published",
    "ocr-detector": "PaddleOCR's PP-OCRv4, which marks the pixels of text, as RapidOCR 1.4 publishes it",
    "ocr-reader": "PaddleOCR's PP-OCRv4, which reads a line, as RapidOCR 1.4 publishes it",
    "crnn": "ddddocr 1.6's reader of a line, with an LSTM, as published",
    "yolox": "ddddocr 1.6's YOLOX, which finds characters, as published",
    "minilm-opset17": "sentence-transformers/all-MiniLM-L6-v2, exported by PyTorch",
    "resnet18": "timm/resnet18.a1_in1k, exported by PyTorch",
    "resnet50": "timm/resnet50.a1_in1k, exported by PyTorch",
    "mobilenetv3": "timm/mobilenetv3_large_100.ra_in1k, exported by PyTorch",
    "efficientnet-b0": "timm/efficientnet_b0.ra_in1k, exported by PyTorch",
    "mobilenetv2": f"torchvision's MobileNetV2 with {SEEDED}",
    "vit": "google/vit-base-patch16-224, exported by PyTorch",
    "distilgpt2": "distilbert/distilgpt2 with its KV cache, exported by PyTorch",
    "whisper-encoder": "openai/whisper-tiny's encoder, exported by PyTorch",
    "whisper-decoder": "openai/whisper-tiny's decoder, exported by PyTorch",
    "upscaler": f"17 layers that enlarge a picture four times, with {SEEDED}",
    "segmenter": f"a U-Net of five levels, with {SEEDED}",
    "whisper-merged": "Xenova/whisper-tiny's decoder with its caches, in both branches of an If, as published",
    "smollm2": "HuggingFaceTB/SmolLM2-135M-Instruct, from onnxruntime-genai's builder",
    "smollm2-q4": "the same, with 4-bit weights and accuracy_level=4",
}
DESCRIPTIONS |= dict.fromkeys(SURVEYED, SEEDED) | QUANTIZED

# Never profile these: they show whether gains carry over.
HELD_OUT = ["convnext", "densenet", "whisper-encoder", "t5", "wav2vec2"]
BENCHMARKED = {
    "f32": [
        *QUANTIZABLE,
        "resnet18",
        "mobilenetv2",
        "unet",
        "denoiser",
        "minilm",
        "distilgpt2",
        "vit",
        "swin",
        *HELD_OUT,
    ],
    "Quantised": ["minilm-int8", *QUANTIZED],
}

# On GPUs, by the portable bench.
RACED = ["resnet50", "mobilenetv2", "minilm", "vit", "whisper-encoder", "upscaler", "segmenter"]

# Of the largest result, where 1e-4 is too tight. A last bit can flip the rounding of an activation to 8 or 16 bits.
TOLERANCES = {"minilm-int8": 0.1, "smollm2-q4": 0.1, "minilm-fp16": 2e-3}
# These amplify f32's rounding: ONNX Runtime itself is 2.4e-4 from PyTorch's f64 result on Whisper's encoder.
TOLERANCES |= dict.fromkeys(["whisper-encoder", "piper", "mask-rcnn", "ocr-detector", "ocr-reader"], 1e-3)


def original_of(name: str) -> str:
    """The model that this one is quantised from, or else itself."""
    return name.rpartition("-")[0] if name in QUANTIZED else name


def folder_of(name: str) -> Path:
    return Path(os.environ["TENON_MODELS"]) / name


def model_path(name: str) -> Path:
    return folder_of(name) / "model.onnx"


def sample_inputs(name: str) -> dict[str, Feeds]:
    """Real inputs of several shapes, by label. The one called "bench" is for timing."""
    return {file.stem: dict(np.load(file)) for file in sorted(folder_of(name).glob("*.npz"))}

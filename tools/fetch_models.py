"""Fetches or exports real models by name. A model that is already in the cache is left alone."""

import argparse
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from tools.model_cache import DESCRIPTIONS, folder_of, model_path

SENTENCES = [
    "The cat sat on the windowsill and watched the rain.",
    "A kitten was looking out of the window at the wet street.",
    "Interest rates rose by a quarter of a point on Thursday.",
    "Cut the tenon a little thick, then pare it until it slides into the mortise by hand.",
    "Yes.",
]
TEXT_INPUTS = ["input_ids", "attention_mask", "token_type_ids"]


def save_sentences(repository: str, folder: Path) -> None:
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(repository, "tokenizer.json"))
    tokenizer.enable_padding()
    tokenizer.enable_truncation(128)
    batches = {"one": SENTENCES[:1], "all": SENTENCES, "short": SENTENCES[4:] * 2, "bench": [" ".join(SENTENCES * 3)]}
    for label, texts in batches.items():
        encodings = tokenizer.encode_batch(texts)
        fields = np.array([[each.ids, each.attention_mask, each.type_ids] for each in encodings], dtype=np.int64)
        np.savez(folder / label, allow_pickle=False, **{name: fields[:, i] for i, name in enumerate(TEXT_INPUTS)})


def save_photos(folder: Path) -> None:
    """The two CC BY 2.0 photos that scikit-learn ships: a flower, and a pagoda."""
    from sklearn.datasets import load_sample_image
    from torchvision.transforms import functional as transforms

    def photo(file: str, side: int) -> Any:
        image = transforms.to_tensor(load_sample_image(file).copy())
        image = transforms.center_crop(transforms.resize(image, [side]), [side, side])
        return transforms.normalize(image, [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]).numpy()

    np.savez(folder / "bench", image=photo("flower.jpg", 224)[None])
    np.savez(folder / "both", image=np.stack([photo("flower.jpg", 224), photo("china.jpg", 224)]))
    np.savez(folder / "odd", image=photo("china.jpg", 161)[None])


def export(network: Any, folder: Path, axes: dict[str, dict[int, str]], output: str) -> None:
    import torch

    example = np.load(folder / "bench.npz")
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            tuple(torch.from_numpy(example[name]) for name in axes),
            folder / "model.onnx",
            input_names=list(axes),
            output_names=[output],
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )


def export_classifier(network: Any, folder: Path) -> None:
    save_photos(folder)
    export(network, folder, {"image": {0: "batch", 2: "height", 3: "width"}}, "logits")
    # A copy for ncnn, which the GPU benchmark runs beside ours.
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(folder / "model.onnx", scratch)
        converter = [str(Path(sys.executable).parent / "pnnx"), "model.onnx", "inputshape=[1,3,224,224]", "fp16=0"]
        subprocess.run(converter, cwd=scratch, check=True, capture_output=True)
        for name in ("model.ncnn.param", "model.ncnn.bin"):
            shutil.copy(Path(scratch) / name, folder)


def minilm(folder: Path) -> None:
    from huggingface_hub import hf_hub_download

    shutil.copyfile(hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"), folder / "model.onnx")
    save_sentences("Xenova/all-MiniLM-L6-v2", folder)


def minilm_opset17(folder: Path) -> None:
    import torch
    from transformers import BertModel

    repository = "sentence-transformers/all-MiniLM-L6-v2"

    class Encoder(torch.nn.Module):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.bert = BertModel.from_pretrained(repository)

        def forward(self, *inputs: Any) -> Any:
            return self.bert(**dict(zip(TEXT_INPUTS, inputs, strict=True))).last_hidden_state

    save_sentences(repository, folder)
    export(Encoder(), folder, {name: {0: "batch", 1: "length"} for name in TEXT_INPUTS}, "last_hidden_state")


def resnet18(folder: Path) -> None:
    import timm

    export_classifier(timm.create_model("hf_hub:timm/resnet18.a1_in1k", pretrained=True), folder)


def mobilenetv2(folder: Path) -> None:
    import torch
    import torchvision

    torch.manual_seed(0)
    network = torchvision.models.mobilenet_v2()
    # With its first statistics the signal dies out, and any runtime would match any other.
    with torch.no_grad():
        for _ in range(30):
            network(torch.randn(2, 3, 96, 96))
    export_classifier(network, folder)


MAKERS: dict[str, Callable[[Path], None]] = {
    "minilm": minilm,
    "minilm-opset17": minilm_opset17,
    "resnet18": resnet18,
    "mobilenetv2": mobilenetv2,
}


def make(name: str) -> None:
    """The model's folder appears whole or not at all."""
    target = folder_of(name)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        staged = Path(scratch) / name
        staged.mkdir()
        MAKERS[name](staged)
        shutil.rmtree(target, ignore_errors=True)
        staged.rename(target)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev models", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(MAKERS)}; all by default")
    names = parser.parse_args().names or list(MAKERS)
    if unknown := [name for name in names if name not in MAKERS]:
        parser.error(f"there is no model {unknown[0]}; the models are {', '.join(MAKERS)}")
    for name in names:
        if not model_path(name).exists():
            make(name)
        print(f"{model_path(name)}: {DESCRIPTIONS[name]}", flush=True)


if __name__ == "__main__":
    main()

"""Models that PyTorch exports, with free sizes."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tools.models.exporting import export, module_of, with_live_statistics
from tools.models.samples import SENTENCES, TEXT_INPUTS, photo, save_photos, save_sentences, speech


def export_classifier(network: Any, folder: Path) -> None:
    save_photos(folder)
    export(network, folder, {"image": {0: "batch", 2: "height", 3: "width"}}, ["logits"])
    # A copy for ncnn, which the GPU benchmark runs beside ours.
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(folder / "model.onnx", scratch)
        converter = [str(Path(sys.executable).parent / "pnnx"), "model.onnx", "inputshape=[1,3,224,224]", "fp16=0"]
        subprocess.run(converter, cwd=scratch, check=True, capture_output=True)
        for name in ("model.ncnn.param", "model.ncnn.bin"):
            shutil.copy(Path(scratch) / name, folder)


def minilm_opset17(folder: Path) -> None:
    from transformers import BertModel

    repository = "sentence-transformers/all-MiniLM-L6-v2"
    bert = BertModel.from_pretrained(repository)
    save_sentences(repository, folder)
    encoder = module_of(bert, lambda *inputs: bert(**dict(zip(TEXT_INPUTS, inputs, strict=True))).last_hidden_state)
    export(encoder, folder, {name: {0: "batch", 1: "length"} for name in TEXT_INPUTS}, ["last_hidden_state"])


def from_timm(name: str, folder: Path) -> None:
    import timm

    export_classifier(timm.create_model(f"hf_hub:timm/{name}", pretrained=True), folder)


def mobilenetv2(folder: Path) -> None:
    import torchvision

    export_classifier(with_live_statistics(torchvision.models.mobilenet_v2()), folder)


def vit(folder: Path) -> None:
    from transformers import ViTForImageClassification

    network = ViTForImageClassification.from_pretrained("google/vit-base-patch16-224")
    save_photos(folder, odd_side=224)
    export(module_of(network, lambda image: network(image).logits), folder, {"image": {0: "batch"}}, ["logits"])


def distilgpt2(folder: Path) -> None:
    """It takes and gives the keys and the values of each layer, as past_N and present_N."""
    import torch
    from transformers import AutoTokenizer, DynamicCache, GPT2LMHeadModel

    network = GPT2LMHeadModel.from_pretrained("distilbert/distilgpt2")
    ids = np.array([AutoTokenizer.from_pretrained("distilbert/distilgpt2")(" ".join(SENTENCES))["input_ids"]])

    def step(tokens: Any, *past: Any) -> tuple[Any, ...]:
        cache = DynamicCache()
        for layer in range(len(past) // 2):
            cache.update(past[2 * layer], past[2 * layer + 1], layer)
        known = torch.arange(past[0].shape[2] + tokens.shape[1])
        positions = known[past[0].shape[2] :]
        mask = torch.where(known <= positions[:, None], 0.0, -1e30)[None, None]
        logits = network(tokens, past_key_values=cache, position_ids=positions[None], attention_mask=mask).logits
        return logits, *[each for layer in cache.layers for each in (layer.keys, layer.values)]

    def save(label: str, tokens: Any, past: Any) -> None:
        cache: dict[str, Any] = {f"past_{i}": np.asarray(each) for i, each in enumerate(past)}
        np.savez(folder / label, input_ids=tokens, **cache)

    empty = [torch.zeros(1, 12, 0, 64)] * 12
    with torch.no_grad():
        _, *cache = step(torch.from_numpy(ids[:, :32]), *empty)
    save("prompt", ids[:, :6], empty)
    save("several", ids[:, 32:35], cache)
    save("bench", ids[:, 32:35], cache)
    axes = {"input_ids": {1: "length"}} | {f"past_{i}": {2: "past"} for i in range(12)}
    export(module_of(network, step), folder, axes, ["logits", *[f"present_{i}" for i in range(12)]])
    save("bench", ids[:, 32:33], cache)


def whisper(part: str, folder: Path) -> None:
    import torch
    from transformers import WhisperForConditionalGeneration, WhisperProcessor

    network = WhisperForConditionalGeneration.from_pretrained("openai/whisper-tiny")
    processor = WhisperProcessor.from_pretrained("openai/whisper-tiny")
    features = processor.feature_extractor([speech(), speech()[::-1]], sampling_rate=16000).input_features
    if part == "encoder":
        for label, batch in {"bench": features[:1], "reversed": features[1:], "both": features}.items():
            np.savez(folder / label, features=np.array(batch))
        encoder = module_of(network, lambda batch: network.model.encoder(batch).last_hidden_state)
        export(encoder, folder, {"features": {0: "batch"}}, ["states"])
        return

    def decode(tokens: Any, states: Any) -> Any:
        known = torch.arange(tokens.shape[1])
        mask = torch.where(known <= known[:, None], 0.0, -1e30)[None, None]
        hidden = network.model.decoder(tokens, mask, states, use_cache=False).last_hidden_state
        return network.proj_out(hidden)

    with torch.no_grad():
        heard = network.model.encoder(torch.from_numpy(np.array(features[:1]))).last_hidden_state.numpy()
    start = processor.tokenizer.convert_tokens_to_ids(
        ["<|startoftranscript|>", "<|en|>", "<|transcribe|>", "<|notimestamps|>"]
    )
    said = start + processor.tokenizer.encode(
        " The cat sat on the window and watched the rain.", add_special_tokens=False
    )
    for label, tokens in {"start": start, "one": start[:1], "bench": said}.items():
        np.savez(folder / label, tokens=np.array([tokens]), states=heard)
    export(module_of(network, decode), folder, {"tokens": {1: "length"}, "states": {}}, ["logits"])


def picture_to_picture(name: str, side: int, folder: Path) -> None:
    import torch

    from tools.portable_bench.networks import NETWORKS

    network = NETWORKS[name]()
    # With PyTorch's own first weights the signal dies out.
    for weights in network.parameters():
        if weights.ndim == 4:
            torch.nn.init.kaiming_normal_(weights)
    np.savez(folder / "bench", image=photo("flower.jpg", 64)[None])
    export(network, folder, {"image": {0: "batch", 2: "height", 3: "width"}}, ["result"])
    np.savez(folder / "bench", image=photo("flower.jpg", side)[None])
    np.savez(folder / "both", image=np.stack([photo("flower.jpg", 64), photo("china.jpg", 64)]))
    np.savez(folder / "odd", image=photo("china.jpg", 80)[None, :, :48])


MAKERS: dict[str, Callable[[Path], None]] = {
    "minilm-opset17": minilm_opset17,
    "resnet18": partial(from_timm, "resnet18.a1_in1k"),
    "resnet50": partial(from_timm, "resnet50.a1_in1k"),
    "mobilenetv3": partial(from_timm, "mobilenetv3_large_100.ra_in1k"),
    "efficientnet-b0": partial(from_timm, "efficientnet_b0.ra_in1k"),
    "mobilenetv2": mobilenetv2,
    "vit": vit,
    "upscaler": partial(picture_to_picture, "upscaler", 512),
    "segmenter": partial(picture_to_picture, "segmenter", 1024),
    "distilgpt2": distilgpt2,
    "whisper-encoder": partial(whisper, "encoder"),
    "whisper-decoder": partial(whisper, "decoder"),
}

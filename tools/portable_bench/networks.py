"""The raced models in plain PyTorch, with seeded weights. The last two are also where their ONNX files come from."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch
from torch import nn
from torch.nn import functional


class Network(nn.Module):  # type: ignore[misc]
    """Holds `parts`, and calls `forward(*inputs)`."""

    def __init__(self, parts: list[Any], forward: Callable[..., Any]) -> None:
        super().__init__()
        self.parts, self.forward = nn.ModuleList(parts), forward


def residual(branch: Any, shortcut: Any = None) -> Any:
    shortcut = shortcut or nn.Identity()
    return Network([branch, shortcut], lambda x: branch(x) + shortcut(x))


def conv(before: int, after: int, size: int = 1, stride: int = 1, groups: int = 1) -> Any:
    """Its bias stands for a batch normalisation that has been folded in."""
    return nn.Conv2d(before, after, size, stride, size // 2, groups=groups)


def classifier(layers: list[Any], width: int) -> Any:
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(width, 1000))


def resnet50() -> Any:
    layers, before = [conv(3, 64, 7, 2), nn.ReLU(), nn.MaxPool2d(3, 2, 1)], 64
    for width, count in ((64, 3), (128, 4), (256, 6), (512, 3)):
        for index in range(count):
            stride = 2 if index == 0 and width != 64 else 1
            branch = [conv(before, width), nn.ReLU(), conv(width, width, 3, stride), nn.ReLU(), conv(width, 4 * width)]
            shortcut = conv(before, 4 * width, 1, stride) if index == 0 else None
            layers += [residual(nn.Sequential(*branch), shortcut), nn.ReLU()]
            before = 4 * width
    return classifier(layers, before)


def mobilenetv2() -> Any:
    layers, before = [conv(3, 32, 3, 2), nn.ReLU6(), conv(32, 32, 3, groups=32), nn.ReLU6(), conv(32, 16)], 16
    for after, count, stride in ((24, 2, 2), (32, 3, 2), (64, 4, 2), (96, 3, 1), (160, 3, 2), (320, 1, 1)):
        for index in range(count):
            wide = 6 * before
            depthwise = conv(wide, wide, 3, stride if index == 0 else 1, wide)
            block = nn.Sequential(conv(before, wide), nn.ReLU6(), depthwise, nn.ReLU6(), conv(wide, after))
            layers.append(block if index == 0 else residual(block))
            before = after
    return classifier([*layers, conv(before, 1280), nn.ReLU6()], 1280)


def encoder(width: int, heads: int, count: int, normalizes_first: bool) -> Any:
    def layer() -> Any:
        inward, outward = nn.Linear(width, 3 * width), nn.Linear(width, width)

        def attend(x: Any) -> Any:
            q, k, v = inward(x).unflatten(-1, (3, heads, -1)).permute(2, 0, 3, 1, 4)
            return outward(functional.scaled_dot_product_attention(q, k, v).transpose(1, 2).flatten(2))

        dense = nn.Sequential(nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width))
        halves = [(half, nn.LayerNorm(width)) for half in (Network([inward, outward], attend), dense)]
        if normalizes_first:
            return nn.Sequential(*[residual(nn.Sequential(norm, half)) for half, norm in halves])
        return nn.Sequential(*[nn.Sequential(residual(half), norm) for half, norm in halves])

    return nn.Sequential(*[layer() for _ in range(count)])


def minilm() -> Any:
    words, kinds, places = nn.Embedding(30522, 384), nn.Embedding(2, 384), nn.Embedding(512, 384)
    body = nn.Sequential(nn.LayerNorm(384), encoder(384, 12, 6, False))
    return Network(
        [words, kinds, places, body],
        lambda ids, _mask, types: body(words(ids) + kinds(types) + places.weight[: ids.shape[1]]),
    )


def vit() -> Any:
    patches, places = nn.Conv2d(3, 768, 16, 16), nn.Embedding(197, 768)
    body, head = nn.Sequential(encoder(768, 12, 12, True), nn.LayerNorm(768)), nn.Linear(768, 1000)

    def forward(image: Any) -> Any:
        tokens = functional.pad(patches(image).flatten(2).transpose(1, 2), (0, 0, 1, 0))
        return head(body(tokens + places.weight)[:, 0])

    return Network([patches, places, body, head], forward)


def whisper_encoder() -> Any:
    stem = nn.Sequential(nn.Conv1d(80, 384, 3, 1, 1), nn.GELU(), nn.Conv1d(384, 384, 3, 2, 1), nn.GELU())
    places, body = nn.Embedding(1500, 384), nn.Sequential(encoder(384, 6, 4, True), nn.LayerNorm(384))
    return Network([stem, places, body], lambda features: body(stem(features).transpose(1, 2) + places.weight))


def upscaler() -> Any:
    """Four times each way, with the layers of Real-ESRGAN's compact network."""
    layers = [each for before in [3] + [64] * 16 for each in (conv(before, 64, 3), nn.PReLU(64))]
    return residual(nn.Sequential(*layers, conv(64, 48, 3), nn.PixelShuffle(4)), nn.Upsample(scale_factor=4))


def segmenter() -> Any:
    """A U-Net of five levels, from 16 channels to 256."""

    def block(before: int, after: int) -> Any:
        return nn.Sequential(conv(before, after, 3), nn.ReLU(), conv(after, after, 3), nn.ReLU())

    def level(before: int, width: int) -> Any:
        if width == 256:
            return block(before, width)
        down, up = block(before, width), block(2 * width, width)
        below = nn.Sequential(nn.MaxPool2d(2), level(width, 2 * width), nn.ConvTranspose2d(2 * width, width, 2, 2))

        def forward(x: Any) -> Any:
            fine = down(x)
            return up(torch.cat([fine, below(fine)], 1))

        return Network([down, below, up], forward)

    return nn.Sequential(level(3, 16), conv(16, 2))


NETWORKS: dict[str, Callable[[], Any]] = {
    "resnet50": resnet50,
    "mobilenetv2": mobilenetv2,
    "minilm": minilm,
    "vit": vit,
    "whisper-encoder": whisper_encoder,
    "upscaler": upscaler,
    "segmenter": segmenter,
}

"""Varied architectures with seeded weights and fixed sizes, from each of PyTorch's exporters."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tools.model_cache import SURVEYED
from tools.models.exporting import export, module_of, with_live_statistics
from tools.models.samples import photo, speech

Example = tuple[Any, dict[str, Any]]
TOKENS = np.random.default_rng(0).integers(3, 1000, [1, 64])


def from_torchvision(name: str, side: int = 224, **settings: Any) -> Example:
    import torch
    import torchvision

    network = torchvision.models.get_model(name, **settings)
    if any(isinstance(each, torch.nn.BatchNorm2d) for each in network.modules()):
        with_live_statistics(network)
    return network, {"image": photo("flower.jpg", side)[None]}


def deeplab() -> Example:
    network, feeds = from_torchvision("deeplabv3_mobilenet_v3_large", weights_backbone=None)
    return module_of(network, lambda image: network(image)["out"]), feeds


def raft() -> Example:
    import torchvision

    network = torchvision.models.optical_flow.raft_small()
    image = photo("china.jpg", 136)[None]
    feeds = {"before": image[..., :128, :128].copy(), "after": image[..., 3:131, 5:133].copy()}
    return module_of(network, lambda before, after: network(before, after, num_flow_updates=3)[-1]), feeds


def mask_rcnn() -> Example:
    from torchvision.models.detection import MaskRCNN
    from torchvision.models.detection.backbone_utils import resnet_fpn_backbone

    backbone = resnet_fpn_backbone(backbone_name="resnet18", weights=None, trainable_layers=5)
    network = MaskRCNN(backbone, 3, min_size=128, max_size=128, rpn_post_nms_top_n_test=8, box_detections_per_img=4)
    return module_of(network, lambda image: tuple(network([image])[0].values())), {"image": photo("china.jpg", 128) / 5}


def from_transformers(kind: str, feeds: dict[str, Any], **settings: Any) -> Example:
    from transformers import AutoConfig, AutoModel

    network = AutoModel.from_config(AutoConfig.for_model(kind, use_cache=False, **settings))
    return module_of(network, lambda *inputs: network(**dict(zip(feeds, inputs, strict=True)))[0]), feeds


def llama() -> Example:
    mask = np.triu(np.full([1, 1, 64, 64], -1e30, "f"), 1)
    sizes = {"hidden_size": 576, "intermediate_size": 1536, "num_attention_heads": 9, "num_key_value_heads": 3}
    return from_transformers(
        "llama", {"input_ids": TOKENS, "attention_mask": mask}, vocab_size=1000, num_hidden_layers=4, **sizes
    )


def t5() -> Example:
    feeds = {"input_ids": TOKENS, "decoder_input_ids": TOKENS[:, :16].copy()}
    return from_transformers("t5", feeds, vocab_size=1000, num_layers=3)


def wav2vec2() -> Example:
    return from_transformers("wav2vec2", {"input_values": speech()[None, 16000:48000]}, num_hidden_layers=2)


def denoiser() -> Example:
    """A spectrogram through recurrent layers, and a transposed convolution back to sound."""
    import torch
    from torch import nn

    layers = nn.ModuleList(
        [
            nn.LSTM(257, 128, 2, batch_first=True, bidirectional=True),
            nn.GRU(256, 256, batch_first=True),
            nn.PReLU(),
            nn.ConvTranspose1d(256, 1, 512, 128),
        ]
    )

    def forward(sound: Any) -> Any:
        spectra = torch.stft(sound, 512, 128, window=torch.hann_window(512), center=False, return_complex=False)
        states = layers[1](layers[0](spectra.square().sum(-1).log1p().transpose(1, 2))[0])[0]
        return layers[3](layers[2](states.transpose(1, 2)))

    return module_of(layers, forward), {"sound": speech()[None, 16000:32000]}


def unet() -> Example:
    import torch
    from torch import nn

    def block(before: int, after: int) -> Any:
        first, second = (
            nn.Conv2d(before, after, 3, padding=1, padding_mode="reflect"),
            nn.Conv2d(after, after, 3, padding=1),
        )
        return nn.Sequential(first, nn.GroupNorm(8, after), nn.SiLU(), second, nn.InstanceNorm2d(after), nn.ELU())

    head = nn.Sequential(nn.Conv2d(32, 12, 1), nn.PixelShuffle(2))
    layers = nn.ModuleList([block(3, 32), block(32, 64), nn.ConvTranspose2d(64, 32, 2, 2), block(64, 32), head])

    def forward(image: Any) -> Any:
        fine = layers[0](image)
        return layers[4](layers[3](torch.cat([fine, layers[2](layers[1](nn.functional.max_pool2d(fine, 2)))], 1)))

    return module_of(layers, forward), {"image": photo("flower.jpg", 128)[None]}


EXAMPLES: dict[str, Callable[[], Example]] = {
    "efficientnet": partial(from_torchvision, "efficientnet_b0"),
    "convnext": partial(from_torchvision, "convnext_tiny", layer_scale=0.1),
    "swin": partial(from_torchvision, "swin_t"),
    "shufflenet": partial(from_torchvision, "shufflenet_v2_x1_0"),
    "densenet": partial(from_torchvision, "densenet121"),
    "deeplab": deeplab,
    "raft": raft,
    "mask-rcnn": mask_rcnn,
    "llama": llama,
    "t5": t5,
    "wav2vec2": wav2vec2,
    "denoiser": denoiser,
    "unet": unet,
}


def make(name: str, folder: Path) -> None:
    network, feeds = EXAMPLES[name.removesuffix("-dynamo")]()
    np.savez(folder / "bench", **feeds)
    export(network, folder, {each: {} for each in feeds}, [], dynamo=name.endswith("-dynamo"))


MAKERS: dict[str, Callable[[Path], None]] = {name: partial(make, name) for name in SURVEYED}

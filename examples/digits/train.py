"""Trains digits.onnx, and saves sample digits that it never saw. README.md says how to run it."""

from pathlib import Path

import numpy as np
import torch
from sklearn.datasets import load_digits
from torch import nn

FOLDER = Path(__file__).parent
SAMPLES = 100
EPOCHS = 60
BATCH = 64


def make_network() -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(1, 12, 3, padding=1),
        nn.BatchNorm2d(12),
        nn.ReLU(),
        nn.Conv2d(12, 24, 3, padding=1),
        nn.BatchNorm2d(24),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Flatten(),
        nn.Dropout(0.3),
        nn.Linear(24 * 4 * 4, 10),
    )


def train(network: nn.Module, images: torch.Tensor, labels: torch.Tensor) -> None:
    optimizer = torch.optim.AdamW(network.parameters(), lr=3e-3)
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(images)).split(BATCH):
            optimizer.zero_grad()
            nn.functional.cross_entropy(network(images[batch]), labels[batch]).backward()
            optimizer.step()


def main() -> None:
    torch.manual_seed(0)
    digits = load_digits()
    images = torch.tensor(digits.images[:, None] / 16, dtype=torch.float32)
    labels = torch.tensor(digits.target)
    network = make_network()
    train(network, images[SAMPLES:], labels[SAMPLES:])
    torch.onnx.export(
        nn.Sequential(network, nn.Softmax(dim=1)).eval(),
        (images[:1],),
        FOLDER / "digits.onnx",
        input_names=["images"],
        output_names=["probabilities"],
        dynamic_axes={"images": {0: "batch"}, "probabilities": {0: "batch"}},
        opset_version=17,
        dynamo=False,
    )
    np.save(FOLDER / "images.npy", images[:SAMPLES].numpy())
    np.save(FOLDER / "labels.npy", labels[:SAMPLES].numpy().astype(np.uint8))


if __name__ == "__main__":
    main()

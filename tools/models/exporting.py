"""PyTorch's two exporters."""

import contextlib
import io
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

Axes = dict[str, dict[int, str]]


def module_of(network: Any, forward: Callable[..., Any]) -> Any:
    """A module that has the network's weights, and calls `forward(*inputs)`."""
    import torch

    class Wrapper(torch.nn.Module):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.network = network

        def forward(self, *inputs: Any) -> Any:
            return forward(*inputs)

    return Wrapper()


def export(network: Any, folder: Path, axes: Axes, outputs: list[str], dynamo: bool = False) -> None:
    """The example is the sample called "bench". `axes` has the free axes of each input; dynamo gets none."""
    import torch

    example = np.load(folder / "bench.npz")
    inputs = tuple(torch.from_numpy(example[name]) for name in axes)
    settings = {"external_data": False} if dynamo else {"dynamic_axes": axes, "opset_version": 17}
    with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(io.StringIO()), torch.no_grad():
        torch.onnx.export(
            network.eval(),
            inputs,
            folder / "model.onnx",
            input_names=list(axes),
            output_names=outputs,
            dynamo=dynamo,
            **settings,
        )


def with_live_statistics(network: Any, side: int = 96) -> Any:
    """With its first statistics a seeded network's signal dies out, and any runtime would match any other."""
    import torch

    with torch.no_grad():
        for _ in range(30):
            network(torch.randn(2, 3, side, side))
    return network

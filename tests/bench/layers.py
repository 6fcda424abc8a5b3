"""Times single layers of the shapes that real models have, and lists those where Tenon loses, by the time lost."""

import logging
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from types import SimpleNamespace
from typing import Any

import numpy as np
import onnx
from onnxruntime import quantization

from tests.bench.runtimes import open_file_in_onnx_runtime, open_file_in_openvino, open_file_in_tenon
from tests.bench.timing import PAUSE_SECONDS, checked_error, in_turns, milliseconds
from tests.models import Graph

RANDOM = np.random.default_rng(0)
COPIES = 4

# Channels in and out, the input's side, the kernel's, the stride and the dilation.
DENSE = [(3, 32, 224, 3, 2, 1), (3, 64, 224, 7, 2, 1), (16, 96, 112, 1, 1, 1), (144, 24, 56, 1, 1, 1)]
DENSE += [(112, 672, 14, 1, 1, 1), (1152, 192, 7, 1, 1, 1), (256, 512, 56, 1, 2, 1), (16, 16, 160, 3, 1, 1)]
DENSE += [(64, 64, 56, 3, 1, 1), (512, 512, 7, 3, 1, 1), (48, 96, 104, 3, 2, 1), (64, 3, 128, 3, 1, 1)]
DENSE += [(32, 1, 160, 3, 1, 1), (32, 32, 64, 5, 1, 1), (16, 16, 20, 3, 1, 2), (16, 16, 10, 3, 1, 8)]
DENSE += [(128, 128, 64, 3, 1, 2), (256, 256, 20, 3, 1, 4), (256, 256, 10, 3, 1, 8), (320, 256, 33, 3, 1, 12)]
DENSE += [(960, 256, 14, 3, 1, 12)]
# The same, with one number of channels.
DEPTHWISE = [(32, 112, 3, 1, 1), (96, 112, 3, 2, 1), (144, 56, 3, 1, 1), (240, 28, 5, 1, 1), (672, 14, 5, 2, 1)]
DEPTHWISE += [(1152, 7, 5, 1, 1), (960, 33, 3, 1, 2), (96, 56, 7, 1, 1)]
# The op, the steps, the batch, and the sizes of the input and the state.
RECURRENT = [("LSTM", 300, 1, 64, 128), ("LSTM", 40, 1, 512, 512), ("LSTM", 50, 32, 64, 64)]
RECURRENT += [("GRU", 200, 1, 256, 256), ("GRU", 500, 1, 32, 48), ("GRU", 60, 8, 128, 128)]


def weights(graph: Graph, *shape: int) -> Any:
    return graph.constant(RANDOM.standard_normal(shape) / np.sqrt(np.prod(shape[1:])), "f")


def convolution(graph: Graph, sizes: tuple[int, ...], groups: int) -> Any:
    """A few copies share the cost of turning the input. A learned layer follows them, as in a network."""
    inputs, outputs, side, kernel, stride, dilation = sizes
    x = graph.input(RANDOM.random([1, inputs, side, side], "f"))
    settings = {"strides": [stride] * 2, "dilations": [dilation] * 2, "pads": [kernel // 2 * dilation] * 4}
    means = []
    for _ in range(COPIES):
        y = graph.op("Conv", x, weights(graph, outputs, inputs // groups, kernel, kernel), group=groups, **settings)
        means.append(graph.op("GlobalAveragePool", graph.op("Relu", y)))
    return graph.op("Conv", graph.op("Concat", *means, axis=1), weights(graph, 8, COPIES * outputs, 1, 1))


def recurrent(graph: Graph, op: str, steps: int, batch: int, inputs: int, size: int) -> Any:
    gates, settings = (4, {}) if op == "LSTM" else (3, {"linear_before_reset": 1})
    x = graph.input(RANDOM.random([steps, batch, inputs], "f"))
    matrices = [weights(graph, 1, gates * size, each) for each in (inputs, size)]
    return graph.op(op, x, *matrices, weights(graph, 1, 2 * gates * size), hidden_size=size, **settings)


def suppression(graph: Graph, boxes: int, classes: int, most: int) -> Any:
    corners = RANDOM.random([1, boxes, 2], "f") * 600
    given = [np.concatenate([corners, corners + 20 + RANDOM.random([1, boxes, 2], "f") * 80], -1)]
    given.append(RANDOM.permutation(classes * boxes).reshape(1, classes, boxes).astype("f"))
    return graph.op("NonMaxSuppression", *map(graph.input, given), graph.ints([most]), graph.constant([0.5], "f"))


def layers() -> Iterator[tuple[str, str, Callable[[Graph], Any]]]:
    """Each one's label, its form, and what builds it."""
    convolutions = [(sizes, 1) for sizes in DENSE] + [((sizes[0], *sizes), sizes[0]) for sizes in DEPTHWISE]
    for sizes, groups in convolutions:
        label = "{} to {} at {}, {} wide, stride {}, dilation {}".format(*sizes)
        for form in ("f32", "QDQ"):
            yield (
                f"{'Conv' if groups == 1 else 'Depthwise'} {label}",
                form,
                partial(convolution, sizes=sizes, groups=groups),
            )
    for op, steps, batch, inputs, size in RECURRENT:
        build = partial(recurrent, op=op, steps=steps, batch=batch, inputs=inputs, size=size)
        for form in ("f32", "dynamic") if op == "LSTM" else ("f32",):
            yield f"{op} {inputs} to {size}, {steps} steps of {batch}", form, build
    for boxes, classes, most in ((4000, 1, 4000), (4000, 1, 100), (1000, 20, 50)):
        build = partial(suppression, boxes=boxes, classes=classes, most=most)
        yield f"NonMaxSuppression of {boxes} by {classes} to {most}", "f32", build


def save(graph: Graph, output: str, form: str, file: Path) -> None:
    onnx.save(onnx.shape_inference.infer_shapes(graph.model(output)), file)
    if form == "dynamic":
        quantization.quantize_dynamic(file, file)
    if form == "QDQ":
        reader = SimpleNamespace(get_next=partial(next, iter([graph.feeds]), None))
        quantization.quantize_static(
            file, file, reader, per_channel=True, activation_type=quantization.QuantType.QUInt8
        )


def main() -> None:
    logging.disable(logging.WARNING)
    rows: list[tuple[float, float, str]] = []
    with tempfile.TemporaryDirectory() as folder:
        for label, form, build in layers():
            graph, file = Graph(17), Path(folder, f"{len(rows)}.onnx")
            save(graph, build(graph), form, file)
            openers = [open_file_in_tenon, open_file_in_onnx_runtime] + [open_file_in_openvino] * (form == "f32")
            for threads in (1, 2):
                runs = [partial(opener(file, threads), graph.feeds) for opener in openers]
                checked_error(label, runs[0]()[0], runs[1]()[0], 1e-4 if form == "f32" else 0.05)
                count = max(2, round(10 / milliseconds(runs[1])))
                ours, *theirs = in_turns(list(runs), 3, count, PAUSE_SECONDS / 4 * (threads - 1))
                rows.append((ours - min(theirs), ours / min(theirs), f"{label}, {form}, threads={threads}"))
    losses = sorted((row for row in rows if row[0] > 0), reverse=True)
    print(f"\n{len(rows)} layers: {geometric_mean(row[1] for row in rows):.2f} of the faster peer. {len(losses)} lose:")
    print("MS LOST TENON/IT LAYER")
    for lost, ratio, label in losses:
        print(f"{lost:7.2f} {ratio:8.2f} {label}")

"""Makes a model's large tensors where it is raced, so that the folder stays small enough to carry anywhere."""

from __future__ import annotations

import json
import math
import random
import struct
from pathlib import Path

# It is prime, so no row of a matrix repeats the one before.
PERIOD = 10007
NOISE = [random.Random(seed).gauss(0, 1) for seed in range(PERIOD)]


def normal(code: str, count: int, deviation: float, start: int) -> bytes:
    """`code` is struct's, for f32 or f16."""
    values = [deviation * each for each in NOISE[start % PERIOD :] + NOISE[: start % PERIOD]]
    return (struct.pack(f"<{PERIOD}{code}", *values) * (count // PERIOD + 1))[: count * struct.calcsize(code)]


def unpack(folder: Path, precision: str) -> tuple[Path, dict[str, Path]]:
    """The model, and its inputs in their order. pack.py describes them in recipe.json."""
    recipe = json.loads((folder / "recipe.json").read_text())
    weights = folder / f"{precision}.weights"
    if not weights.exists():
        tensors = enumerate(recipe["weights"][precision])
        parts = [normal(code, count, deviation, 997 * index) for index, (code, count, deviation) in tensors]
        weights.with_suffix(".part").write_bytes(b"".join(parts))
        weights.with_suffix(".part").rename(weights)
    for name, shape in recipe["inputs"].items():
        if shape is not None:
            header = f"{{'descr': '<f4', 'fortran_order': False, 'shape': {tuple(shape)}}}".ljust(117) + "\n"
            elements = normal("f", math.prod(shape), 1, 0)
            (folder / f"{name}.npy").write_bytes(b"\x93NUMPY\x01\x00\x76\x00" + header.encode() + elements)
    return folder / f"{precision}.onnx", {name: folder / f"{name}.npy" for name in recipe["inputs"]}

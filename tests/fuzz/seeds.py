"""Good inputs for each fuzzing target."""

import io
import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

from tests.cli import media
from tests.conformance.onnx_data import data_folder

ROOT = Path(__file__).parents[2]
PROGRAMS = dict.fromkeys(["onnx", "npy", "config", "report", "jpeg", "png", "wav", "npz", "values"], "fuzz_api")
PROGRAMS |= dict.fromkeys(["cache", "worker", "definitions"], "fuzz_core")


def models():
    """ONNX's small cases. All inputs but the first become weights, so that a mutation reaches their values."""
    for folder in sorted([*(data_folder() / "node").iterdir(), *(data_folder() / "pytorch-operator").iterdir()]):
        model = onnx.load(folder / "model.onnx")
        for index, port in list(enumerate(model.graph.input))[:0:-1]:
            file = folder / f"test_data_set_0/input_{index}.pb"
            if port.type.HasField("tensor_type") and file.exists():
                model.graph.initializer.append(onnx.load_tensor(file))
                model.graph.initializer[-1].name = port.name
                del model.graph.input[index]
        if model.ByteSize() < 4000:
            yield model.SerializeToString()


def tensors():
    for dtype in ["?", "i1", ">u2", "<i8", "f2", ">f4", "c8", "U3", "S2"]:
        for shape, order, version in [((), "C", 1), ((2, 3), "F", 2), ((0, 2), "C", 3)]:
            stream = io.BytesIO()
            np.lib.format.write_array(stream, np.ones(shape, dtype, order), (version, 0))
            yield stream.getvalue()
    for kind in range(1, 27):
        yield onnx.helper.make_tensor("x", kind, [2, 1], [b"a", b"b"] if kind == 8 else [1, 1]).SerializeToString()
    yield numpy_helper.from_array(np.ones([2, 2], "f")).SerializeToString()


def jpegs():
    for mode in ("RGB", "L", "CMYK"):
        for progressive in (False, True):
            yield media.saved(media.photo(9, 17).convert(mode), "JPEG", progressive=progressive, exif=media.exif(6))


def pngs():
    for mode in ("RGB", "RGBA", "L", "LA", "P", "1", "I;16"):
        yield media.saved(
            media.photo(5, 7).convert("L" if mode == "I;16" else mode).convert(mode), "PNG", exif=media.exif(5)
        )
    yield media.png(np.ones([5, 7, 3], ">u2"), interlaced=True)


def wavs():
    return [media.wav(media.tone(40, 8000, channels=2), 8000, **options) for options in media.WAV_FORMS.values()]


def archives():
    for save in (np.savez, np.savez_compressed):
        stream = io.BytesIO()
        save(stream, x=np.ones([2, 3], "f"), y=np.array(["text"]))
        yield stream.getvalue()


def typed_values():
    return [b"0.667,1,0.8", b"16000", b"[[1, 2], [3, -4e0]]", b"true", "\u22121, +2".encode(), b"[]"]


def yaml_in(page):
    return [text.encode() for text in re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)]


def configs():
    yield from yaml_in("configuration.md")
    yield (ROOT / "config/tenon.yaml").read_text().encode("utf-16")
    yield b"backends: {a: &x {priority: 1}, b: {<<: *x, options: {k: v}}}"
    for rule in (ROOT / "config/compatibility.yaml").read_text().split("\n  - id: ")[1:]:
        yield f"rules:\n  - id: own-{rule}".encode()


def reports():
    facts = {"os": "windows", "vendor": "intel", "driver_version": "100.9466", "vendor_id": 32902, "features": ["fp16"]}
    rows = [{"backend": "vulkan", "id": "0", "default_priority": 30, "facts": facts | {"uuid": "ab", "memory_mb": 8}}]
    rows += [
        {"backend": "opencl", "id": "", "status": "failed", "reason": "no driver", "facts": {}},
        {"backend": "cpu"},
    ]
    return [json.dumps({"devices": rows}).encode(encoding) for encoding in ("utf-8", "utf-16")]


def definitions():
    yield from yaml_in("writing-a-plugin.md")
    inputs = "{x: T, k: {type: i64, at_bind: true}, r: {type: T, variadic: true, optional: true}}"
    shape = "broadcast(x, value(k))[n:], product(x) % max(1, n), ?"
    yield f"""ops: [{{name: A, domain: b, version: 1, doc: c, dynamic: true, types: {{T: [number]}}, inputs: {inputs},
      attributes: {{n: {{type: int, default: 1}}, m: {{type: text, values: [a], required: true}}}}, example: 'x=1,2',
      requires: ['x[0] <= 1'], outputs: {{y: {{type: T, type_from: n, shape: '{shape}'}}}}}}]""".encode()


def write_seeds(target, folder, build):
    """Returns the target's program, and the environment to run it in."""
    folder.mkdir(parents=True, exist_ok=True)
    makers = {"onnx": models, "npy": tensors, "config": configs, "report": reports, "definitions": definitions}
    makers |= {"jpeg": jpegs, "png": pngs, "wav": wavs, "npz": archives, "values": typed_values}
    for number, seed in enumerate(makers.get(target, list)()):
        (folder / f"seed-{number}").write_bytes(seed)
    program, env = build / "tests/fuzz" / PROGRAMS[target], os.environ | {"TENON_FUZZ_TARGET": target}
    subprocess.run([program], env=env | {"TENON_FUZZ_SEEDS": str(folder)}, check=True)
    return program, env

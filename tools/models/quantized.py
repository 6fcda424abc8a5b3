"""Other models of the cache, as ONNX Runtime's tools quantise them."""

import logging
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from tools.model_cache import QUANTIZED, folder_of, model_path, original_of, sample_inputs

WITH_DEFAULTS = ("pyannote", "crnn")


def quantize(name: str, folder: Path) -> None:
    """The original has to be in the cache."""
    import onnx
    from onnxruntime import quantization as tools

    logging.disable(logging.WARNING)
    original, file = original_of(name), folder / "model.onnx"
    for sample in folder_of(original).glob("*.npz"):
        shutil.copy(sample, folder)
    model = onnx.load(model_path(original))
    # A scale for each channel needs opset 13.
    if next(each.version for each in model.opset_import if not each.domain) < 13:
        model = onnx.version_converter.convert_version(model, 13)
    onnx.save(model, file)
    tools.quant_pre_process(file, file, skip_symbolic_shape=True)
    if name.endswith("-dynamic"):
        tools.quantize_dynamic(file, file, weight_type=tools.QuantType.QUInt8)
        return
    reader = SimpleNamespace(get_next=partial(next, iter(sample_inputs(original).values()), None))
    # The tool's defaults are signed activations, and one scale for all of a layer's weights.
    settings = {} if original in WITH_DEFAULTS else {"per_channel": True, "activation_type": tools.QuantType.QUInt8}
    tools.quantize_static(file, file, reader, **settings)


MAKERS: dict[str, Callable[[Path], None]] = {name: partial(quantize, name) for name in QUANTIZED}

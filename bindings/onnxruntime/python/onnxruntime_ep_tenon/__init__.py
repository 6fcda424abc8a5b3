"""Tenon as an execution provider for ONNX Runtime 1.24 or later.

import onnxruntime
import onnxruntime_ep_tenon as tenon

onnxruntime.register_execution_provider_library(tenon.get_ep_name(), tenon.get_library_path())
devices = [device for device in onnxruntime.get_ep_devices() if device.ep_name == tenon.get_ep_name()]
options = onnxruntime.SessionOptions()
options.add_provider_for_devices(devices, {})
session = onnxruntime.InferenceSession("model.onnx", options)
"""

import sys
from pathlib import Path


def get_library_path() -> str:
    """The provider's library. The rest of Tenon is beside it."""
    name = "onnxruntime_providers_tenon.dll" if sys.platform == "win32" else "libonnxruntime_providers_tenon.so"
    return str(Path(__file__).resolve().with_name(name))


def get_ep_name() -> str:
    return "TenonExecutionProvider"


def get_ep_names() -> list[str]:
    return [get_ep_name()]

"""Each runtime as a function that takes a model's inputs from host memory, and leaves its first output there."""

from __future__ import annotations

import ctypes as c
import importlib.util
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

HERE = Path(os.environ["TENON_PORTABLE"])
Run = Callable[[], Any]  # the result has the buffer protocol


class Input(c.Structure):
    _fields_ = (("name", c.c_char_p), ("tensor", c.c_void_p))


class HostOptions(c.Structure):
    _fields_ = (("struct_size", c.c_uint32), ("config", c.c_void_p))


class SessionOptions(c.Structure):
    _fields_ = (("struct_size", c.c_uint32), ("strict", c.c_int32), ("backend", c.c_char_p))


class Tenon:
    """One session, in a host of its own. It needs nothing but Python."""

    library = c.CDLL(str(HERE / "lib/libtenon.so.1"))
    library.tenon_error_message.restype = c.c_char_p
    library.tenon_tensor_data.restype = c.c_void_p
    library.tenon_tensor_bytes.restype = c.c_size_t

    def __init__(self, model: Path, inputs: dict[str, Path], backend: str, settings: list[str]) -> None:
        self.handles: list[tuple[str, c.c_void_p]] = []
        config = self.create("config", "create")
        for setting in ["startup_wait_ms=600000", "run_timeout_ms=600000", f"cache_dir='{HERE}/cache'", *settings]:
            self.call("config_set", config, setting.encode())
        host = self.create("host", "create", c.byref(HostOptions(c.sizeof(HostOptions), config)))
        options = SessionOptions(c.sizeof(SessionOptions), 1, backend.encode())
        loaded = self.create("model", "load", bytes(model), None)
        self.session = self.create("session", "create", host, loaded, c.byref(options))
        tensors = [Input(name.encode(), self.create("tensor", "load", bytes(file))) for name, file in inputs.items()]
        self.inputs = (Input * len(tensors))(*tensors)
        self.output = c.c_void_p()
        self.handles.append(("tensor", self.output))

    def call(self, function: str, *arguments: object) -> None:
        error = c.c_void_p()
        if self.library[f"tenon_{function}"](*arguments, c.byref(error)) != 0:
            raise RuntimeError(self.library.tenon_error_message(error).decode())

    def create(self, kind: str, verb: str, *arguments: object) -> c.c_void_p:
        made = c.c_void_p()
        self.call(f"{kind}_{verb}", *arguments, c.byref(made))
        self.handles.append((kind, made))
        return made

    def __call__(self) -> Any:
        """Each run after the first writes over the last one's result."""
        count = c.c_size_t(len(self.inputs))
        self.call("session_run", self.session, self.inputs, count, c.byref(self.output), c.c_size_t(1), None)
        size = self.library.tenon_tensor_bytes(self.output)
        return (c.c_byte * size).from_address(self.library.tenon_tensor_data(self.output))

    def __del__(self) -> None:
        for kind, handle in reversed(self.handles):
            self.library[f"tenon_{kind}_release"](handle)


def webgpu(model: Path, inputs: dict[str, Path]) -> Run | None:
    """ONNX Runtime's provider, on the device that it prefers. None if it isn't installed."""
    if not importlib.util.find_spec("onnxruntime_ep_webgpu"):
        return None
    import numpy as np
    import onnxruntime
    import onnxruntime_ep_webgpu as provider

    def devices() -> list[Any]:
        return [each for each in onnxruntime.get_ep_devices() if each.ep_name == provider.get_ep_name()]

    if not devices():
        onnxruntime.register_execution_provider_library("webgpu", provider.get_library_path())
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.add_provider_for_devices(devices()[:1], {})
    session = onnxruntime.InferenceSession(model, options)
    feeds = {name: np.load(file) for name, file in inputs.items()}
    return lambda: session.run(None, feeds)[0]


def cuda_graph(name: str, inputs: dict[str, Path], is_half: bool) -> Run | None:
    """The same layers in PyTorch, with weights of their own. None without PyTorch or a card of NVIDIA's."""
    if not importlib.util.find_spec("torch"):
        return None
    import numpy as np
    import torch

    from tools.portable_bench.networks import NETWORKS

    if not torch.cuda.is_available():
        return None
    torch.set_grad_enabled(False)
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = False
    real = torch.float16 if is_half else torch.float32
    network = NETWORKS[name]().eval().to("cuda", real).to(memory_format=torch.channels_last)
    given = [torch.from_numpy(np.load(file)).pin_memory() for file in inputs.values()]
    placed = [each.cuda() for each in given]

    def forward() -> Any:
        return network(*[each.to(real) if each.is_floating_point() else each for each in placed]).float().contiguous()

    # A capture wants its first runs on a stream of their own.
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        result = [forward() for _ in range(3)][-1].cpu().pin_memory()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        output = forward()

    def run(_keep: Any = network) -> Any:
        for there, here in zip(placed, given, strict=True):
            there.copy_(here, non_blocking=True)
        graph.replay()
        result.copy_(output, non_blocking=True)
        torch.cuda.synchronize()
        return result.numpy()

    return run

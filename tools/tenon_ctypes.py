"""Just enough of tenon.h, through ctypes, for the tests and the benchmark. TENON_BUILD names the build folder."""

import ctypes as c
import os
import weakref
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import helper

BUILD = Path(os.environ.get("TENON_BUILD", Path(__file__).parent.parent / "build")).resolve()
UNSUPPORTED = 3


class Shape(c.Structure):
    _fields_ = (("rank", c.c_int64), ("dims", c.POINTER(c.c_int64)))


class Input(c.Structure):
    _fields_ = (("name", c.c_char_p), ("tensor", c.c_void_p))


class String(c.Structure):
    _fields_ = (("data", c.c_void_p), ("bytes", c.c_size_t))


LogFunction = c.CFUNCTYPE(None, c.c_void_p, c.c_int32, c.c_char_p)
log_functions: list[Any] = []  # a host may call one for as long as any of its sessions lives


class HostOptions(c.Structure):
    _fields_ = (("struct_size", c.c_uint32), ("config", c.c_void_p), ("log", LogFunction), ("context", c.c_void_p))


class SessionOptions(c.Structure):
    _fields_ = (("struct_size", c.c_uint32), ("strict", c.c_int32), ("backend", c.c_char_p))


class RunOptions(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        *[(name, c.c_void_p) for name in ("cancel", "profile", "keep_on_device", "wanted_outputs", "state")],
    )


class Carry(c.Structure):
    _fields_ = (("output", c.c_char_p), ("input", c.c_char_p))


class StateOptions(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        ("carries", c.POINTER(Carry)),
        ("count", c.c_size_t),
        ("capacity", c.c_int64),
    )


class MemoryUse(c.Structure):
    _fields_ = (
        ("struct_size", c.c_uint32),
        *[(name, c.c_uint64) for name in ("tensors", "tensor_bytes", "bytes", "peak_bytes")],
    )


library = c.CDLL(str(BUILD / "lib" / "libtenon.so"))
library.tenon_error_message.restype = c.c_char_p
library.tenon_tensor_shape.restype = Shape
library.tenon_tensor_data.restype = c.c_void_p
library.tenon_tensor_bytes.restype = c.c_size_t
library.tenon_model_output_count.restype = c.c_size_t
library.tenon_state_length.restype = c.c_int64


class TenonError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def call(function: str, *arguments: object) -> None:
    error = c.c_void_p()
    status = getattr(library, f"tenon_{function}")(*arguments, c.byref(error))
    if status != 0:
        message = library.tenon_error_message(error).decode()
        library.tenon_error_release(error)
        raise TenonError(status, message)


def adopt(kind: str, address: int | None) -> c.c_void_p:
    """A handle that is released when Python lets go of it."""
    handle = c.c_void_p(address)
    weakref.finalize(handle, getattr(library, f"tenon_{kind}_release"), c.c_void_p(address))
    return handle


def create(kind: str, verb: str, *arguments: object) -> c.c_void_p:
    made = c.c_void_p()
    call(f"{kind}_{verb}", *arguments, c.byref(made))
    return adopt(kind, made.value)


def make_host(*settings: str, log: list[str] | None = None) -> c.c_void_p:
    """Its sessions wait for the verdicts that they need."""
    config = create("config", "create")
    for setting in ("startup_wait_ms=600000", *settings):
        call("config_set", config, setting.encode())
    options = HostOptions(c.sizeof(HostOptions), config)
    if log is not None:
        log_functions.append(LogFunction(lambda _context, _level, text: log.append(text.decode())))
        options.log = log_functions[-1]
    return create("host", "create", c.byref(options))


def memory_use(host: c.c_void_p, place: str | None = None) -> MemoryUse:
    use = MemoryUse(c.sizeof(MemoryUse))
    call("host_memory_use", host, place and place.encode(), c.byref(use))
    return use


def reset_peaks(host: c.c_void_p) -> None:
    library.tenon_host_reset_peaks(host)


def borrow(array: NDArray[Any]) -> c.c_void_p:
    shape = Shape(array.ndim, (c.c_int64 * array.ndim)(*array.shape))
    if array.dtype == object:
        texts = [each if isinstance(each, bytes) else each.encode() for each in array.flat]
        elements = (String * len(texts))(*[String(c.cast(c.c_char_p(text), c.c_void_p), len(text)) for text in texts])
        return create("tensor", "create_strings", shape, elements, c.c_size_t(len(texts)))
    dtype = helper.np_dtype_to_tensor_dtype(array.dtype)
    return create("tensor", "wrap", dtype, shape, c.c_void_p(array.ctypes.data), c.c_size_t(array.nbytes), None, None)


def to_numpy(tensor: c.c_void_p) -> NDArray[Any]:
    shape = library.tenon_tensor_shape(tensor)
    dtype = helper.tensor_dtype_to_np_dtype(library.tenon_tensor_dtype(tensor))
    size = library.tenon_tensor_bytes(tensor)
    if dtype.hasobject or size == 0:
        array = np.empty(shape.dims[: shape.rank], dtype)
        elements = (String * array.size).from_address(library.tenon_tensor_data(tensor) or 0)
        array.flat[:] = [c.string_at(each.data or 0, each.bytes).decode() if each.bytes else "" for each in elements]
        return array
    memory: Any = (c.c_byte * size).from_address(library.tenon_tensor_data(tensor))
    memory.owner = tensor
    return np.ndarray(shape.dims[: shape.rank], dtype, memory)


class Session:
    def __init__(
        self, host: c.c_void_p, model: bytes | Path | c.c_void_p, backend: str = "cpu", strict: bool = True
    ) -> None:
        if isinstance(model, Path):
            model = create("model", "load", bytes(model), None)
        elif isinstance(model, bytes):
            model = create("model", "load_bytes", model, c.c_size_t(len(model)), None)
        self.model = model
        self.output_count: int = library.tenon_model_output_count(model)
        self.handle = create(
            "session",
            "create",
            host,
            model,
            c.byref(SessionOptions(c.sizeof(SessionOptions), strict, backend.encode())),
        )

    def run(self, feeds: Mapping[str, NDArray[Any]], options: RunOptions | None = None) -> Sequence[NDArray[Any]]:
        outputs = (c.c_void_p * self.output_count)()
        self._run(feeds, outputs, options)
        return [to_numpy(adopt("tensor", output)) for output in outputs if output]

    def run_into(self, feeds: Mapping[str, NDArray[Any]], arrays: Sequence[NDArray[Any]]) -> None:
        tensors = [borrow(array) for array in arrays]
        self._run(feeds, (c.c_void_p * len(tensors))(*tensors))

    def trim(self) -> None:
        call("session_trim", self.handle)

    def _run(
        self, feeds: Mapping[str, NDArray[Any]], outputs: "c.Array[c.c_void_p]", options: RunOptions | None = None
    ) -> None:
        arrays = [np.asarray(array, order="C") for array in feeds.values()]
        tensors = [borrow(array) for array in arrays]
        inputs = (Input * len(feeds))(*map(Input, [name.encode() for name in feeds], tensors))
        call(
            "session_run",
            self.handle,
            inputs,
            c.c_size_t(len(inputs)),
            outputs,
            c.c_size_t(len(outputs)),
            options and c.byref(options),
        )


class State:
    def __init__(self, session: Session, capacity: int = 0, **carries: str) -> None:
        pairs = (Carry * len(carries))(*[Carry(output.encode(), name.encode()) for output, name in carries.items()])
        options = StateOptions(c.sizeof(StateOptions), pairs, len(pairs), capacity)
        self.session, self.handle = session, create("state", "create", session.handle, c.byref(options))

    def run(self, feeds: Mapping[str, NDArray[Any]], cancel: c.c_void_p | None = None) -> Sequence[NDArray[Any]]:
        """Gives the outputs that aren't carried."""
        return self.session.run(feeds, RunOptions(c.sizeof(RunOptions), cancel, state=self.handle))

    @property
    def length(self) -> int:
        return int(library.tenon_state_length(self.handle))

    def truncate(self, length: int) -> None:
        call("state_truncate", self.handle, c.c_int64(length))

    def read(self, name: str) -> NDArray[Any]:
        tensor = c.c_void_p()
        call("state_read", self.handle, name.encode(), c.byref(tensor))
        return to_numpy(adopt("tensor", tensor.value))

"""CLBlast's SGEMM through ctypes, from host arrays to a host array."""

import ctypes as c
from typing import Any

import numpy as np
from numpy.typing import NDArray

DEVICE_TYPE_ALL, DEVICE_NAME, READ_WRITE = 0xFFFFFFFF, 0x102B, 1
ROW_MAJOR, NO_TRANSPOSE = 101, 111

opencl = c.CDLL("libOpenCL.so.1")
clblast = c.CDLL("libclblast.so.1")
for maker in (opencl.clCreateContext, opencl.clCreateCommandQueue, opencl.clCreateBuffer):
    maker.restype = c.c_void_p


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(f"OpenCL or CLBlast failed with {status}")


def device_named(name: str) -> c.c_void_p:
    platforms, count = (c.c_void_p * 16)(), c.c_uint()
    check(opencl.clGetPlatformIDs(16, platforms, c.byref(count)))
    for platform in platforms[: count.value]:
        devices, found = (c.c_void_p * 16)(), c.c_uint()
        opencl.clGetDeviceIDs(c.c_void_p(platform), c.c_uint64(DEVICE_TYPE_ALL), 16, devices, c.byref(found))
        for device in map(c.c_void_p, devices[: found.value]):
            text = c.create_string_buffer(256)
            check(opencl.clGetDeviceInfo(device, DEVICE_NAME, c.c_size_t(256), text, None))
            if text.value.decode().strip() == name:
                return device
    raise RuntimeError(f"there is no OpenCL device {name}")


class SquareProduct:
    """Keeps `right` on the device, as Tenon keeps a model's weights."""

    def __init__(self, device_name: str, right: NDArray[Any]) -> None:
        device = device_named(device_name)
        context = c.c_void_p(opencl.clCreateContext(None, 1, c.byref(device), None, None, None))
        self.queue = c.c_void_p(opencl.clCreateCommandQueue(context, device, c.c_uint64(0), None))
        flags, size = c.c_uint64(READ_WRITE), c.c_size_t(right.nbytes)
        self.buffers = [c.c_void_p(opencl.clCreateBuffer(context, flags, size, None, None)) for _ in range(3)]
        self.transfer(opencl.clEnqueueWriteBuffer, self.buffers[1], right)
        self.transfer(opencl.clEnqueueWriteBuffer, self.buffers[2], np.zeros_like(right))

    def transfer(self, function: Any, buffer: c.c_void_p, array: NDArray[Any]) -> None:
        check(
            function(
                self.queue,
                buffer,
                1,
                c.c_size_t(0),
                c.c_size_t(array.nbytes),
                c.c_void_p(array.ctypes.data),
                0,
                None,
                None,
            )
        )

    def run(self, left: NDArray[Any]) -> NDArray[Any]:
        side = c.c_size_t(len(left))
        a, b, result = [(buffer, c.c_size_t(0), side) for buffer in self.buffers]
        self.transfer(opencl.clEnqueueWriteBuffer, self.buffers[0], left)
        shape = (ROW_MAJOR, NO_TRANSPOSE, NO_TRANSPOSE, side, side, side)
        check(clblast.CLBlastSgemm(*shape, c.c_float(1), *a, *b, c.c_float(0), *result, c.byref(self.queue), None))
        product = np.empty_like(left)
        self.transfer(opencl.clEnqueueReadBuffer, self.buffers[2], product)
        return product

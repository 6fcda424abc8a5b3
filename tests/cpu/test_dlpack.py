"""DLPack in and out, with NumPy on the other side."""

import ctypes as c
import gc
import unittest
import weakref

import numpy as np

from tests.conformance.harness import NO_GPUS
from tests.models import Graph
from tools.tenon_ctypes import Session, TenonError, borrow, call, create, make_host, to_numpy

TYPES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]
FRESH, USED = b"dltensor_versioned", b"used_dltensor_versioned"
capsule_pointer = c.PYFUNCTYPE(c.c_void_p, c.py_object, c.c_char_p)(("PyCapsule_GetPointer", c.pythonapi))
rename_capsule = c.PYFUNCTYPE(c.c_int, c.py_object, c.c_char_p)(("PyCapsule_SetName", c.pythonapi))
new_capsule = c.PYFUNCTYPE(c.py_object, c.c_void_p, c.c_char_p, c.c_void_p)(("PyCapsule_New", c.pythonapi))


def import_array(array):
    capsule = array.__dlpack__(max_version=(1, 0))
    tensor = create("tensor", "from_dlpack", c.c_void_p(capsule_pointer(capsule, FRESH)))
    rename_capsule(capsule, USED)
    return tensor


class Exported:
    def __init__(self, tensor):
        self.tensor = tensor

    def __dlpack__(self, **_):
        managed = c.c_void_p()
        call("tensor_to_dlpack", self.tensor, c.byref(managed))
        return new_capsule(managed, FRESH, None)


class DlPack(unittest.TestCase):
    def test_each_type_is_shared_both_ways(self):
        for dtype in TYPES:
            for shape in [(), (5,), (2, 1, 3), (0, 4)]:
                array = np.random.default_rng(1).integers(0, 100, shape).astype(dtype)
                for seen in (to_numpy(import_array(array)), np.from_dlpack(Exported(borrow(array)))):
                    np.testing.assert_array_equal(seen, array, strict=True)
                    self.assertEqual(np.shares_memory(seen, array), array.size != 0)

    def test_strided_elements_arrive_in_order(self):
        array = np.arange(120, dtype="i2").reshape(4, 5, 6)
        for view in (array.T, array[::-1, 1::2, ::-3], array[2, :, 3], np.broadcast_to(array[1, :, :1], (3, 5, 2))):
            np.testing.assert_array_equal(to_numpy(import_array(view)), view, strict=True)

    def test_memory_lives_until_the_last_side_lets_go(self):
        array = np.arange(4.0)
        alive = weakref.ref(array)
        back = np.from_dlpack(Exported(import_array(array)))
        del array
        gc.collect()
        self.assertIsNotNone(alive())
        self.assertEqual(list(back), [0, 1, 2, 3])
        del back
        self.assertIsNone(alive())

    def test_a_read_only_tensor_stays_so(self):
        array = np.zeros(3, "f")
        array.flags.writeable = False
        tensor = import_array(array)
        self.assertFalse(np.from_dlpack(Exported(tensor)).flags.writeable)
        graph = Graph()
        model = graph.model(graph.op("Neg", graph.input(np.ones(3, "f"))))
        session = Session(make_host(*NO_GPUS), model.SerializeToString())
        with self.assertRaisesRegex(TenonError, "read-only"):
            session._run(graph.feeds, (c.c_void_p * 1)(tensor))
        with self.assertRaisesRegex(TenonError, "read-only"):
            call("tensor_copy", borrow(graph.feeds["x0"]), tensor)
        self.assertEqual(list(array), [0, 0, 0])

    def test_strings_are_refused(self):
        with self.assertRaisesRegex(TenonError, "no strings"):
            Exported(borrow(np.array(["a"], object))).__dlpack__()

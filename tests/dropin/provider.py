"""Sessions of Python's ONNX Runtime on Tenon's provider."""

import functools
import os
import tempfile
import unittest
from unittest import mock

import onnxruntime

from tests.dropin.harness import FOLDER
from tests.models import assert_same, reference

NAME = "TenonExecutionProvider"
AS_A_MACHINE_WITH_NO_GPU = {"VK_DRIVER_FILES": "/nonexistent", "OCL_ICD_VENDORS": "/nonexistent"}


@functools.cache
def devices():
    onnxruntime.register_execution_provider_library(NAME, str(FOLDER / "libonnxruntime_providers_tenon.so"))
    return [device for device in onnxruntime.get_ep_devices() if device.ep_name == NAME]


def open_session(model, is_alone=True, **provider_options):
    options = onnxruntime.SessionOptions()
    options.add_provider_for_devices(devices(), provider_options)
    options.add_session_config_entry("session.disable_cpu_ep_fallback", str(int(is_alone)))
    options.add_session_config_entry("session.record_ep_graph_assignment_info", "1")
    return onnxruntime.InferenceSession(model, options, enable_fallback=False)


def ops_left(session):
    """To ONNX Runtime."""
    parts = [part for part in session.get_provider_graph_assignment_info() if part.ep_name != NAME]
    return sorted(node.op_type for part in parts for node in part.get_nodes())


class ProviderTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        home = cls.enterClassContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        variables = {"XDG_CACHE_HOME": home, "XDG_CONFIG_HOME": home, "TENON_CONFIG": ""} | AS_A_MACHINE_WITH_NO_GPU
        cls.enterClassContext(mock.patch.dict(os.environ, variables))

    def compare(self, model, *all_feeds, left=(), tolerance=1e-5):
        ours, theirs = open_session(model, is_alone=not left), reference(model)
        self.assertEqual(ops_left(ours), sorted(left))
        for feeds in all_feeds:
            assert_same(ours.run(None, feeds), theirs.run(None, feeds), tolerance)

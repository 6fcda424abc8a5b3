"""Builds small ONNX models for tests, and runs them on ONNX Runtime for the expected values."""

import numpy as np
import onnxruntime
from onnx import helper, numpy_helper

onnxruntime.set_default_logger_severity(4)


class Graph:
    """`shapes` says what the model declares of its inputs: "static", "ranked" or "unknown"."""

    def __init__(self, opset=21, shapes="static", prefix=""):
        self.opset, self.shapes, self.prefix = opset, shapes, prefix
        self.nodes, self.inputs, self.constants, self.feeds = [], [], [], {}

    def input(self, array, name=None, dims=None):
        array = np.asarray(array)
        name = name or f"{self.prefix}x{len(self.inputs)}"
        if dims is None:
            dims = {"static": array.shape, "ranked": [None] * array.ndim, "unknown": None}[self.shapes]
        self.inputs.append(helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(array.dtype), dims))
        self.feeds[name] = array
        return name

    def constant(self, array, dtype=None):
        self.constants.append(numpy_helper.from_array(np.asarray(array, dtype), f"{self.prefix}c{len(self.constants)}"))
        return self.constants[-1].name

    def ints(self, values):
        return self.constant(values, np.int64)

    def op(self, op, /, *inputs, outputs=1, **attributes):
        """`outputs` is their number, or their names."""
        names = (
            [f"{self.prefix}v{len(self.nodes)}_{i}" for i in range(outputs)] if isinstance(outputs, int) else outputs
        )
        domain, _, op = op.rpartition(".")
        self.nodes.append(helper.make_node(op, inputs, names, domain=domain, **attributes))
        return names[0] if len(names) == 1 else names

    def body(self, *outputs, dims=None):
        """With `dims` the outputs are declared, as f32."""
        declared = [
            helper.make_tensor_value_info(name, 1, dims) if dims else helper.make_empty_tensor_value_info(name)
            for name in outputs
        ]
        return helper.make_graph(self.nodes, "test", self.inputs, declared, self.constants)

    def model(self, *outputs):
        others = sorted({node.domain for node in self.nodes} - {""})
        opsets = [helper.make_opsetid("", self.opset), *[helper.make_opsetid(domain, 1) for domain in others]]
        return helper.make_model(self.body(*outputs), opset_imports=opsets, ir_version=10)


def field_head(number, size):
    """What precedes bytes or a message in protobuf's format, for models that its library refuses to make."""
    head = [number << 3 | 2]
    while size >= 128:
        head.append(size & 127 | 128)
        size >>= 7
    return bytes([*head, size])


def reference(model):
    """With no graph rewriting, so that each op is checked against its plain kernel."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def assert_same(actual, expected, tolerance=1e-5):
    """Reals may differ by `tolerance` of the tensor's largest magnitude; all else must be equal."""
    for ours, theirs in zip(actual, expected, strict=True):
        assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape), (
            ours.dtype,
            ours.shape,
            theirs.dtype,
            theirs.shape,
        )
        if theirs.dtype.kind != "f":
            np.testing.assert_array_equal(ours, theirs)
            continue
        scale = float(np.abs(theirs[np.isfinite(theirs)]).max(initial=0))
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance * scale + 1e-30)


def loss_beside_peer(ours, theirs, original):
    """How far our result of a quantised model is from its original's, over how far the peer's is.

    The two can't be compared more closely: a last bit tips one rounding, and the layers that follow amplify that.
    """
    return float(np.abs(ours - original).mean() / np.abs(theirs - original).mean())

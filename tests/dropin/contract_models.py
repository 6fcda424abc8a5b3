"""The models of the program in contract/."""

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from tests.cli.harness import DIGITS
from tests.models import Graph

WEIGHTS = np.array([1, 2, 3], "f")


def scale(is_overridable=True):
    graph = Graph()
    x = graph.input(np.ones([1, 3], "f"), "x", ["batch", 3])
    graph.constants.append(numpy_helper.from_array(WEIGHTS, "w"))
    if is_overridable:
        graph.input(WEIGHTS, "w")
    graph.op("Mul", x, "w", outputs=["y"])
    graph.op("Add", x, "w", outputs=["sum"])
    model = graph.model("y", "sum")
    for output in model.graph.output:
        output.type.CopyFrom(model.graph.input[0].type)
    declared = model.graph.input[0].type
    declared.denotation = "TENSOR"
    for dim, denotation in zip(declared.tensor_type.shape.dim, ["DATA_BATCH", "DATA_FEATURE"], strict=True):
        dim.denotation = denotation
    model.producer_name, model.producer_version, model.domain, model.model_version = "maker", "2", "org.example", 7
    model.doc_string, model.graph.doc_string = "of the model", "of the graph"
    helper.set_model_props(model, {"rate": "22050"})
    return model


def of_one_op(op, x, *others, dims=None, **attributes):
    graph = Graph()
    graph.op(op, graph.input(x, "x", dims), *map(graph.constant, others), outputs=["y"], **attributes)
    return graph.model("y")


def picker():
    graph = Graph()
    return graph.model(graph.op("Gather", graph.constant(WEIGHTS), graph.input([0], "x", [None]), outputs=["y"]))


def endless():
    body, graph = Graph(shapes="unknown", prefix="body_"), Graph(shapes="unknown")
    _, going, state = body.input(0, dims=[]), body.input(True, dims=[]), body.input(WEIGHTS)
    turn = body.body(body.op("Identity", going), body.op("Sin", state))
    inputs = [graph.constant(2**60), graph.constant(True), graph.input(WEIGHTS, "x")]
    return graph.model(graph.op("Loop", *inputs, body=turn, outputs=["y"]))


def decoder():
    graph = Graph()
    query, token = (graph.input(np.ones([1, 1, 8], "f"), name) for name in ("query", "token"))
    pasts = [graph.input(np.ones([1, 1, 4, 8], "f"), name) for name in ("past_key", "past_value")]
    counts = [graph.input(np.zeros(1, "i"), "last"), graph.input(np.int32(1), "total")]
    settings = {"num_heads": 1, "kv_num_heads": 1, "outputs": ["y", "present_key", "present_value"]}
    return graph.model(*graph.op("com.microsoft.GroupQueryAttention", query, token, token, *pasts, *counts, **settings))


def varied():
    """The digits' CNN, then a branch, and attributes of each kind."""
    model, graph = onnx.load(DIGITS / "digits.onnx"), Graph(prefix="more_")
    graph.op("Identity", "x", outputs=[model.graph.input[0].name])
    model.graph.input[0].name = "x"
    chances = model.graph.output[0].name
    bodies = {}
    for name, op in (("then_branch", "Sin"), ("else_branch", "Cos")):
        body = Graph(prefix=name)
        bodies[name] = body.body(body.op("Add", body.op(op, chances), body.constant(WEIGHTS[1])), dims=[None, 10])
    chosen = graph.op("If", graph.op("Cast", graph.op("Size", chances), to=TensorProto.BOOL), **bodies)
    halves = graph.op("ConstantOfShape", graph.op("Shape", chosen), value=numpy_helper.from_array(WEIGHTS[:1] / 2))
    padded = graph.op("Pad", graph.op("Sub", halves, chosen), graph.ints([0, 1, 0, 0]), mode="edge")
    graph.op("LeakyRelu", padded, alpha=0.25, outputs=["y"])
    model.graph.node.insert(0, graph.nodes[0])
    model.graph.node.extend(graph.nodes[1:])
    model.graph.initializer.extend(graph.constants)
    model.graph.output[0].CopyFrom(helper.make_empty_tensor_value_info("y"))
    return model


def save_in_the_ort_format(file):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(file.with_suffix(".ort"))
    onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])


def write_models(folder):
    old = scale()
    old.ir_version, old.opset_import[0].version = 3, 8
    models = {"scale": scale(), "old": old, "pick": picker(), "slow": endless(), "decoder": decoder()}
    models["varied"] = varied()
    models["mistyped"] = of_one_op("Sin", np.ones(1, "q"))
    models["foreign"] = of_one_op("org.example.Unheard", WEIGHTS)
    for number in set(range(1, 27)) - {TensorProto.COMPLEX64, TensorProto.COMPLEX128}:
        models[f"transpose{number}"] = of_one_op("Transpose", np.zeros([2, 3], helper.tensor_dtype_to_np_dtype(number)))
        models[f"transpose{number}"].opset_import[0].version = 21 if number <= TensorProto.INT4 else 25
    for name, model in models.items():
        onnx.save(model, folder / f"{name}.onnx")
    for name in ("scale", "varied"):
        save_in_the_ort_format(folder / f"{name}.onnx")
    (folder / "data").mkdir()
    external = {"save_as_external_data": True, "location": "weights", "size_threshold": 0}
    onnx.save(scale(is_overridable=False), folder / "data/external.onnx", **external)

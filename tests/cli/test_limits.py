"""Past each limit the refusal is clear, and fits in 4 GB. Within it, or with the limit raised, the work is done."""

import resource

import numpy as np
from onnx import TensorProto, helper

from tests.cli.harness import CliTest
from tests.models import Graph, field_head


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))  # a refusal that never comes is a failure, not a hang


def chain(nodes):
    graph = Graph()
    value = graph.input(np.ones(1, "f"), "x")
    for _ in range(nodes):
        value = graph.op("Neg", value)
    return graph.model(value)


def field(number, payload):
    return field_head(number, len(payload)) + payload


def nested_ifs(depth):
    def output(name):
        return helper.make_graph([], "g", [], [helper.make_empty_tensor_value_info(name)]).SerializeToString()

    def leaf(name):
        return output(name) + field(1, helper.make_node("Neg", ["x"], [name]).SerializeToString())

    def branch(name, body):
        return field(5, field(1, name.encode()) + field(6, body) + b"\xa0\x01\x05")

    body = leaf("y0")
    for level in range(1, depth + 1):
        node = helper.make_node("If", ["c"], [f"y{level}"]).SerializeToString()
        body = output(f"y{level}") + field(1, node + branch("then_branch", body) + branch("else_branch", leaf("e")))
    outer = Graph()
    outer.input(np.ones(1, "f"), "x")
    outer.input(np.array(True), "c")
    model = outer.model()
    inputs = model.graph.SerializeToString()
    model.ClearField("graph")
    return model.SerializeToString() + field(7, inputs + body)


def calling(callees):
    """Function f{i} calls each of callees[i] in turn, and the model calls f0."""
    graph = Graph()
    model = graph.model(graph.op("my.f0", graph.input(np.ones(1, "f"), "x")))
    for i, own in enumerate(callees):
        body, value = Graph(), "x"
        for callee in own:
            value = body.op(f"my.f{callee}", value)
        model.functions.append(
            helper.make_function("my", f"f{i}", ["x"], [body.op("Neg", value)], body.nodes, model.opset_import)
        )
    return model


class Capped(CliTest):
    def tenon(self, *words, **options):
        return super().tenon(*words, "--threads=2", preexec_fn=cap_memory, **options)

    def bench(self, model, *words):
        self.tenon("bench", self.write("m.onnx", model), "--runs=1", *words)

    def refuses(self, model, saying, *words):
        self.fails("bench", self.write("m.onnx", model), "--runs=1", *words, saying=[saying])


class Configs(Capped):
    def refuses_config(self, text, saying):
        self.fails("devices", "--config", self.write("my.yaml", text), saying=["my.yaml", saying])

    def test_size(self):
        self.tenon("devices", "--config", self.write("my.yaml", "# padding\n" * 1_500_000))
        self.refuses_config("# padding\n" * 1_700_000, "max_config_mb")
        with (self.folder / "my.yaml").open("wb") as file:
            file.truncate(8 << 30)
        self.fails("devices", "--config=my.yaml", saying=["max_config_mb"])

    def test_nesting(self):
        for opening in ("[", "{a: "):
            self.refuses_config("facts: " + opening * 100_000, "max_config_depth")

    def test_aliases_that_multiply(self):
        levels = [f"  a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 10)}]" for i in range(1, 30)]
        self.refuses_config("\n".join(["facts:", "  a0: &a0 x", *levels]), "max_config_values")


class Models(Capped):
    def test_nesting(self):
        self.bench(nested_ifs(60))
        self.refuses(nested_ifs(70), "max_graph_depth")
        self.refuses(nested_ifs(3000), "max_graph_depth", "--set=max_graph_depth=256")
        self.bench(nested_ifs(250), "--set=max_graph_depth=256")

    def test_functions_that_call_themselves(self):
        self.bench(calling([[1], [2], []]))
        self.refuses(calling([[0]]), "max_graph_depth")
        self.refuses(calling([[1], [0, 0]]), "max_graph_depth")

    def test_functions_that_multiply(self):
        self.refuses(calling([[i + 1] * 10 for i in range(30)] + [[]]), "max_nodes")

    def test_nodes(self):
        self.bench(chain(100), "--set=max_nodes=100")
        self.refuses(chain(101), "max_nodes", "--set=max_nodes=100")

    def test_rank_of_an_input_or_a_result(self):
        def declared(rank):
            graph = Graph()
            return graph.model(graph.op("Neg", graph.input(np.ones(1, "f"), dims=[1] * rank)))

        def reshaped(rank):
            graph = Graph()
            return graph.model(graph.op("Reshape", graph.input(np.ones(1, "f")), graph.ints([1] * rank)))

        for model in (declared, reshaped):
            self.bench(model(64))
            self.refuses(model(65), "max_rank")
            self.refuses(model(100_000), "max_rank")
            self.bench(model(65), "--set=max_rank=65")

    def test_tensor_bytes(self):
        def expanded(*dims):
            graph = Graph()
            return graph.model(graph.op("Expand", graph.input(np.ones(1, "f")), graph.ints(dims)))

        self.bench(expanded(1 << 18), "--set=max_tensor_mb=1")
        self.refuses(expanded((1 << 18) + 1), "max_tensor_mb", "--set=max_tensor_mb=1")
        self.refuses(expanded(1 << 40), "max_tensor_mb")
        self.refuses(expanded(1 << 31), "can't allocate")
        for wraps_to_zero in ([1 << 32, 1 << 32], [1 << 62], [1 << 16] * 4):
            self.refuses(expanded(*wraps_to_zero), "too large")

    def test_a_constant_that_claims_more_than_it_holds(self):
        model = chain(1)
        model.graph.initializer.append(TensorProto(name="w", data_type=1, dims=[1 << 31], raw_data=b"1234"))
        model.graph.node[0].input[0] = "w"
        self.refuses(model, '"w"')

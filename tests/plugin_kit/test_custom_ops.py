"""Ops that plugins define, in ONNX models."""

import json
import re

import numpy as np

from tests.models import Graph
from tests.plugin_kit.harness import EXAMPLE, KitTest

DEFINITION = re.search(r'"ops:\\n".*?(?=;\n)', EXAMPLE.read_text(), re.S)[0]
X = np.random.default_rng(0).standard_normal([2, 3, 10]).astype("f")


def loudness(x, window):
    whole = x[..., : x.shape[-1] // window * window]
    return np.sqrt((whole.reshape(*x.shape[:-1], -1, window) ** 2).mean(-1))


class CustomOps(KitTest):
    def write_model(self, shapes="static", **attributes):
        graph = Graph(shapes=shapes)
        self.write("x.npy", X)
        own = graph.op("com.example.Loudness", graph.op("Abs", graph.input(X, "x")), **attributes)
        return self.write("model.onnx", graph.model(graph.op("Exp", own, outputs=["y"])))

    def run_model(self, *words, **options):
        return self.json("run", "model.onnx", "-i", "x.npy", "-o", "out", "--plugin-dir=.", *words, **options)

    def define(self, shape, requires=(), **more):
        """The example, with another definition. Its kernel writes nothing."""
        op = {
            "name": "Loudness",
            "domain": "com.example",
            "version": 1,
            "doc": "A test.",
            "inputs": {"x": "f32", "k": {"type": "i64", "at_bind": True, "optional": True}},
            "attributes": {"n": {"type": "int", "default": 4}, "steps": {"type": "ints"}},
            "requires": list(requires),
            "outputs": {"y": {"type": "f32", "shape": shape}},
        } | more
        return self.example_with(
            (DEFINITION, json.dumps(json.dumps({"ops": [op]}))),
            ("i < count;", "i < count && chosen->element != loudness;"),
        )

    def test_a_model_uses_one_in_a_worker_and_in_process_with_any_knowledge_of_shapes(self):
        self.build("example", EXAMPLE)
        for shapes, isolation in [("static", "process"), ("ranked", "none"), ("unknown", "process")]:
            self.write_model(shapes, window=3)
            report = self.run_model(f"--set=backends.example.isolation={isolation}")
            self.assertEqual(report["nodes_by_backend"], {"cpu": 2, "example": 1})
            np.testing.assert_allclose(np.load(self.folder / "out/y.npy"), np.exp(loudness(X, 3)), rtol=1e-5)
        ops = {op["name"]: op["backends"] for op in self.json("ops", "--plugin-dir=.")["ops"]}
        self.assertEqual(
            [ops["com.example.Loudness"][name]["support"] for name in ("example", "cpu")], ["kernel", "no"]
        )

    def test_a_node_that_breaks_the_definition_or_lacks_the_plugin_is_refused(self):
        words = ["run", self.write_model(), "-i", "x.npy", "-o", "out"]
        self.fails(*words, saying=["com.example.Loudness", "no plugin defines it"])
        self.build("example", EXAMPLE)
        self.write_model(window=0)
        self.fails(*words, "--plugin-dir=.", saying=["it requires window >= 1", "x is [2,3,10]"])
        self.write_model(windows=1)
        self.fails(*words, "--plugin-dir=.", saying=['attribute "windows"'])
        self.write_model()
        rule = "--set=rules=[{id: r, when: {backend: example}, then: {disable_ops: [com.example.Loudness]}}]"
        self.fails(*words, "--plugin-dir=.", rule, saying=["a rule disables this op"])

    def test_only_a_plugin_whose_definition_agrees_is_a_fallback(self):
        self.write_model()
        self.build("first", EXAMPLE)
        self.example_with(("default: 2", "default: 5"), name="second")
        self.example_with(("The root mean", "Its root mean"), name="third")
        self.assertIn("third", self.run_model("--backend=third")["nodes_by_backend"])
        self.assertIn("first", self.run_model("--backend=second")["nodes_by_backend"])

    def test_a_model_of_an_earlier_version_is_refused(self):
        self.define("x", version=2)
        self.fails("run", self.write_model(), "-i", "x.npy", "-o", "out", "--plugin-dir=.", saying=["from version 2"])

    def test_shapes_are_as_python_computes_them(self):
        x, n, steps, k = list(X.shape), 4, [1, 2, 3], [5, 1]
        cases = {
            "": [],
            "x[-1], x[:-1], n": [x[-1], *x[:-1], n],
            "product(x[1:]), rank(steps)": [x[1] * x[2], len(steps)],
            "(x + steps - 1) / steps": [(a + b - 1) // b for a, b in zip(x, steps, strict=True)],
            "-(-x[2] / n), -7 % n, 1 + 2 * 3": [-(-x[2] // n), -7 % n, 7],
            "min(x, n), max(0, x[0] - n)": [*[min(a, n) for a in x], 0],
            "broadcast(x[:1], value(k))": list(np.broadcast_shapes(x[:1], k)),
            "x[n - 3:][5:], x[2:1], x[-9:1]": x[-9:1],
        }
        for shapes in ("static", "unknown"):
            graph = Graph(shapes=shapes)
            node = graph.op("com.example.Loudness", graph.input(X), graph.ints(k), steps=steps, outputs=["y"])
            self.write(f"{shapes}.onnx", graph.model(node))
        self.write("x.npy", X)
        for text, shape in cases.items():
            self.define(text, ["x[:2] == 2, 3", "x > 1", "steps <= x", "n < 5"])
            for model in ("static.onnx", "unknown.onnx"):
                report = self.json("run", model, "-i", "x.npy", "-o", "out", "--plugin-dir=.")
                self.assertEqual(report["outputs"][0]["shape"], shape, text)

    def test_a_shape_that_cant_be_is_an_error_of_the_model(self):
        self.write_model()
        cases = {
            "x[3]": "out of range",
            "x[0] - n": "gives the size -2",
            "x / (n - 4)": "divided by zero",
            "x + (1, 2)": "lists of 3 and 2 sizes",
            "99999999999 * 99999999999": "too large",
        }
        for text, saying in cases.items():
            self.define(text)
            self.fails("run", "model.onnx", "-i", "x.npy", "-o", "out", "--plugin-dir=.", saying=[text, saying])

    def test_a_bad_definition_fails_its_plugin_alone(self):
        cases = {
            "expected ], got the end": {"shape": "x[1"},
            'did you mean "product"': {"shape": "prodcut(x)"},
            "marked at_bind": {"shape": "value(x)"},
            "only a dynamic op": {"shape": "?"},
            "longer than 1000": {"shape": "(" * 2000},
            "expected ==": {"shape": "x", "requires": ["n"]},
            "has no shape": {"shape": None},
            "a domain of its own": {"shape": "x", "domain": None},
        }
        for saying, definition in cases.items():
            self.define(**definition)
            rows = {row["backend"]: row for row in self.json("devices", "--plugin-dir=.")["devices"]}
            self.assertEqual((rows["cpu"]["status"], rows["changed"]["status"]), ("ready", "failed"))
            self.assertIn(saying, rows["changed"]["reason"])

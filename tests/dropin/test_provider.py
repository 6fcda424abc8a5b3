"""Python's ONNX Runtime with Tenon's provider, against ONNX Runtime alone; and the wheel."""

import re
import shutil
import sys

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from tests.cli.harness import DIGITS
from tests.conformance.harness import Case
from tests.conformance.test_in_place import Decoder
from tests.dropin.contract_models import of_one_op, picker, scale
from tests.dropin.harness import ClientTest
from tests.dropin.provider import ProviderTest, open_session, ops_left
from tests.models import Graph, assert_same, reference
from tools.tenon_ctypes import BUILD
from tools.wheel import make_wheel

FOREIGN = "ai.onnx.ml.Binarizer"  # ONNX Runtime has it, and Tenon doesn't


def branch(prefix, op, *inputs):
    body = Graph(prefix=prefix)
    return body.body(body.op("Mul", body.op(op, *inputs), body.constant(np.full(3, 2, "f"))), dims=[3])


class Provider(ProviderTest):
    def test_a_cnn_whose_batch_changes(self):
        images = np.load(DIGITS / "images.npy")
        self.compare(DIGITS / "digits.onnx", {"images": images}, {"images": images[:1]}, {"images": images[:7]})

    def test_decoders(self):
        for decoder in map(Decoder, range(4)):
            self.compare(decoder.model(), decoder.step(0, decoder.capacity) | decoder.caches)

    def test_each_kind_of_attribute_and_element(self):
        graph = Graph()
        x = graph.input(np.arange(6, dtype="f").reshape(1, 1, 2, 3))
        words = graph.input(np.array(["The", "Mortise", "", "é"], object))
        seven = numpy_helper.from_array(np.array([7], "i"))
        codes = helper.make_tensor("codes", TensorProto.INT4, [3], [-8, 7, 1])
        graph.constants.append(codes)
        outputs = [
            graph.op("LeakyRelu", graph.op("Neg", x), alpha=0.25),
            graph.op("Pad", graph.op("Transpose", x, perm=[0, 1, 3, 2]), graph.ints([0, 0, 1, 1] * 2), mode="reflect"),
            graph.op("ConstantOfShape", graph.input(np.array([2, 0, 1])[::2].copy()), value=seven),
            graph.op("StringNormalizer", words, stopwords=["The", "An"], is_case_sensitive=1, locale="C"),
            graph.op("StringConcat", words, graph.constant(np.array("!", object))),
            graph.op("DequantizeLinear", "codes", graph.input(np.float32(2))),
            graph.op("NonZero", x),
        ]
        self.compare(graph.model(*outputs).SerializeToString(), graph.feeds)

    def test_packed_elements_cross_its_edge(self):
        for dtype in (TensorProto.INT4, TensorProto.UINT2, TensorProto.INT2):
            graph = Graph(25)
            x, step = graph.input(np.arange(-3, 2, dtype="f")), graph.input(np.float32(0.5))
            codes = graph.op("QuantizeLinear", x, step, output_dtype=dtype)
            y = graph.op("DequantizeLinear", codes, graph.op(FOREIGN, step))
            self.compare(graph.model(y).SerializeToString(), graph.feeds, left=["Binarizer"])

    def test_random_graphs_of_which_it_takes_a_part(self):
        for seed in range(25):
            case = Case(seed)
            values = [case.input(case.array([2, 3])) for _ in range(2)]
            unread = set()
            for _ in range(case.number(3, 14)):
                op, count = case.pick((FOREIGN, 1), ("Sin", 1), ("Sub", 2), ("Max", 2), ("Sum", 3))
                inputs = [case.pick(*values) for _ in range(count)]
                values.append(case.op(op, *inputs, **{"threshold": len(values) / 20} if op == FOREIGN else {}))
                unread = unread - set(inputs) | {values[-1]}
            left = [node.op_type for node in case.nodes if node.domain]
            with self.subTest(seed=seed):
                self.compare(case.model(*sorted(unread)).SerializeToString(), case.feeds, left=left)

    def test_control_flow_is_taken_whole_or_in_parts(self):
        for op, left in (("Cos", []), (FOREIGN, ["Binarizer", "If", "Mul", "Sin"])):
            graph = Graph()
            x = graph.op("Neg", graph.input(np.array([-1, 2, 3], "f")))
            bodies = {"then_branch": branch("then", "Sin", x), "else_branch": branch("else", op, x)}
            model = graph.model(graph.op("If", graph.input(True, "which"), **bodies))
            model.opset_import.append(helper.make_opsetid("ai.onnx.ml", 1))
            self.compare(model.SerializeToString(), graph.feeds, graph.feeds | {"which": np.array(False)}, left=left)

    def test_sequences_at_a_models_edge_are_left(self):
        graph = Graph()
        parts = graph.op("SplitToSequence", graph.op("Sin", graph.input(np.ones([2, 3], "f"))))
        model = graph.model(parts).SerializeToString()
        session = open_session(model, is_alone=False)
        self.assertEqual(ops_left(session), ["SplitToSequence"])
        assert_same(session.run(None, graph.feeds)[0], reference(model).run(None, graph.feeds)[0])

    def test_an_initializer_may_be_overridden(self):
        feeds = {"x": np.ones([2, 3], "f")}
        self.compare(scale().SerializeToString(), feeds, feeds | {"w": np.array([4, 5, 6], "f")})

    def test_stale_shapes_in_the_model_are_not_believed(self):
        graph = Graph(shapes="ranked")
        middle = graph.op(FOREIGN, graph.input(np.ones([5, 3], "f")))
        model = graph.model(graph.op("Sin", middle))
        model.graph.value_info.append(helper.make_tensor_value_info(middle, TensorProto.FLOAT, [1, 3]))
        self.compare(model.SerializeToString(), graph.feeds, left=["Binarizer"])

    def test_bad_data_and_options_are_errors_that_name_the_cause(self):
        session = open_session(picker().SerializeToString(), threads="1", backend="cpu")
        with self.assertRaisesRegex(Exception, "Gather.*index 3"):
            session.run(None, {"x": np.array([3])})
        self.assertEqual(session.run(None, {"x": np.array([2])})[0].tolist(), [3])
        for options, saying in (({"threds": "1"}, 'no option "threds"'), ({"threads": "two"}, 'threads is "two"')):
            with self.assertRaisesRegex(Exception, saying):
                open_session(picker().SerializeToString(), **options)
        with self.assertRaisesRegex(Exception, "fallback to CPU EP has been explicitly disabled"):
            open_session(of_one_op(FOREIGN, np.ones(1, "f")).SerializeToString())


class Wheel(ClientTest):
    def test_it_installs_and_runs_the_manuals_example_with_a_worker_and_external_data(self):
        wheel = make_wheel(BUILD, self.folder)
        self.client(sys.executable, "-m", "pip", "install", "-q", "--no-index", "--target=site", wheel)
        external = {"save_as_external_data": True, "location": "weights"}
        onnx.save(onnx.load(DIGITS / "digits.onnx"), self.folder / "digits.onnx", **external)
        shutil.copy(DIGITS / "images.npy", self.folder)
        (example,) = re.findall(r"```python\n(.*?)```", (DIGITS.parents[1] / "docs/onnxruntime.md").read_text(), re.S)
        use = "import numpy; numpy.save('y', session.run(None, {'images': numpy.load('images.npy')})[0])"
        self.write("app.py", f"{example}\n{use}\nprint(session.get_providers()[0], open('/proc/self/maps').read())")
        self.env["TENON_CONFIG"] = self.write("tenon.yaml", "backends: {cpu: {isolation: process}}")
        said = self.client(sys.executable, "app.py", PYTHONPATH="site").stdout
        self.assertTrue(said.startswith("TenonExecutionProvider"))
        self.assertIn("site/onnxruntime_ep_tenon/libtenon.so.1", said)
        expected = reference(DIGITS / "digits.onnx").run(None, {"images": np.load(DIGITS / "images.npy")})
        assert_same([np.load(self.folder / "y.npy")], expected, 1e-4)

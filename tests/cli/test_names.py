"""What a model names stays inside its folder, and stays text wherever it is shown."""

import json
import re
import subprocess

import numpy as np
from onnx import TensorProto

from tests.cli.harness import CliTest
from tests.models import Graph

HOSTILE = '\x1b]0;title\x07\r\n\x9b2J\u202e"]; planted [label="<b>\\'
CONTROLS = "[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e]"


class ExternalData(CliTest):
    def setUp(self):
        super().setUp()
        for name in ("secret.bin", "model-too/secret.bin", "model/below/own.bin"):
            self.write(name, np.float32([7]).tobytes())
        (self.folder / "model/file-link").symlink_to("../secret.bin")
        (self.folder / "model/folder-link").symlink_to("..")
        (self.folder / "model/inner-link").symlink_to("below/own.bin")

    def model(self, **entries):
        graph = Graph()
        graph.constants.append(TensorProto(name="w", data_type=1, dims=[1], data_location=TensorProto.EXTERNAL))
        for key, value in entries.items():
            graph.constants[0].external_data.add(key=key, value=value)
        return self.write("model/m.onnx", graph.model(graph.op("Neg", "w", outputs=["y"])))

    def test_it_may_lie_below_the_model(self):
        for location in ("below/own.bin", "inner-link"):
            self.tenon("run", self.model(location=location), "-o", "out")
            self.assertEqual(np.load(self.folder / "out/y.npy").tolist(), [-7])

    def test_it_cannot_leave_the_folder(self):
        ways = [
            "../secret.bin",
            "below/../../secret.bin",
            "../model-too/secret.bin",
            "file-link",
            "folder-link/secret.bin",
        ]
        for location in [*ways, str(self.folder / "secret.bin")]:
            with self.subTest(location):
                self.fails("run", self.model(location=location), "-o", "out", saying=["folder"])

    def test_it_cannot_leave_the_file(self):
        for offset in ("1", "-4", str(2**64 - 2), str(2**63 - 1)):
            with self.subTest(offset):
                self.fails("run", self.model(location="below/own.bin", offset=offset), "-o", "out", saying=['"w"'])


class Names(CliTest):
    def setUp(self):
        super().setUp()
        graph = Graph()
        x = graph.input(np.ones(2, "f"), "x" + HOSTILE, ["n" + HOSTILE])
        self.model = graph.model(graph.op("Neg", x, outputs=["y" + HOSTILE], name="node" + HOSTILE))
        self.model.producer_name = self.model.graph.name = HOSTILE
        self.model.metadata_props.add(key=HOSTILE, value=HOSTILE)
        self.write("m.onnx", self.model)
        self.write("x.npy", np.ones(2, "f"))

    def assert_inert(self, *words, status=0):
        with (self.folder / "shown").open("wb") as file:
            self.tenon(*words, status=status, stdout=file, stderr=file)
        self.assertNotRegex(shown := (self.folder / "shown").read_bytes().decode(), CONTROLS)
        return shown

    def test_a_terminal_gets_no_control_character(self):
        self.assertIn("planted", self.assert_inert("inspect", "m.onnx"))
        self.assertIn("planted", self.assert_inert("run", "m.onnx", "-i", "x.npy", "-o", "out"))
        self.assertIn("planted", self.assert_inert("run", "m.onnx", "-o", "out", status=1))
        self.assert_inert("explain", "m.onnx")
        self.assert_inert("bench", "m.onnx", "--runs=1", "--profile=trace.json")
        self.model.graph.node[0].op_type = HOSTILE
        self.assertIn("planted", self.assert_inert("inspect", self.write("m.onnx", self.model)))
        self.assertIn("planted", self.assert_inert("bench", "m.onnx", status=1))

    def test_json_and_traces_keep_the_name(self):
        self.assertEqual(self.json("inspect", "m.onnx")["outputs"][0]["name"], "y" + HOSTILE)
        self.tenon("bench", "m.onnx", "--runs=1", "--profile=trace.json")
        self.assertIn(json.dumps(HOSTILE)[1:-1], json.dumps(json.loads((self.folder / "trace.json").read_text())))

    def test_bytes_that_are_no_text_still_give_json(self):
        self.write("m.onnx", self.model.SerializeToString().replace(b"planted", b"pl\xff\xc0ted"))
        self.assertIn("pl\ufffd", self.json("inspect", "m.onnx")["outputs"][0]["name"])

    def test_dot_gains_no_node(self):
        self.write("graph.dot", self.tenon("explain", "m.onnx", "--dot").stdout)
        plain = subprocess.run(
            ["dot", "-Tplain", self.folder / "graph.dot"], capture_output=True, text=True, check=True
        )
        self.assertIn("planted", plain.stdout)
        self.assertNotIn("planted", re.findall(r"^node (\S+)", plain.stdout, re.MULTILINE))

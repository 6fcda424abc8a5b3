import os
import pty
import re
import resource
import subprocess

import numpy as np
import onnx
from onnx import numpy_helper

from tests.cli.harness import DIGITS, CliTest
from tests.models import Graph, assert_same, reference
from tools.tenon_ctypes import BUILD

TYPES = ("f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "?")


class Run(CliTest):
    def test_an_optional_input_may_be_given_and_an_output_left_out(self):
        graph = Graph()
        x = graph.input(np.array([1, 2], "f"), "x")
        gain = graph.input(np.array([3], "f"), graph.constant([3], "f"))
        outputs = graph.op("Mul", x, gain, outputs=["y"]), graph.op("Neg", x, outputs=["z"])
        run = ("run", self.write("m.onnx", graph.model(*outputs)), "-i", self.write("x.npy", graph.feeds[x]))
        self.assertEqual([each["name"] for each in self.json("inspect", "m.onnx")["optional_inputs"]], [gain])
        self.tenon(*run, "-o", "usual")
        self.assertEqual(np.load(self.folder / "usual/y.npy").tolist(), [3, 6])
        report = self.json(*run, "-i", f"{gain}={self.write('g.npy', np.array([5], 'f'))}", "--only=y", "-o", "some")
        self.assertEqual(np.load(self.folder / "some/y.npy").tolist(), [5, 10])
        self.assertEqual(
            ([each["name"] for each in report["outputs"]], report["nodes_by_backend"]), (["y"], {"cpu": 1})
        )
        self.fails(*run, "--only=w", "-o", "none", saying=['no output "w"'])

    def test_the_digits_match_onnx_runtime(self):
        report = self.json("run", DIGITS / "digits.onnx", "-i", f"images={DIGITS}/images.npy", "-o", "new/out")
        output = {"name": "probabilities", "dtype": "f32", "shape": [100, 10], "file": "probabilities.npy"}
        self.assertEqual(report, {"outputs": [output], "nodes_by_backend": {"cpu": 8}})
        expected = reference(DIGITS / "digits.onnx").run(None, {"images": np.load(DIGITS / "images.npy")})
        assert_same([np.load(self.folder / "new/out/probabilities.npy")], expected)
        right = (expected[0].argmax(1) == np.load(DIGITS / "labels.npy")).sum()
        self.assertIn(f"Read {right} of 100", self.tenon(DIGITS, program=[BUILD / "bin/tenon-digits"]).stdout)

    def test_tensors_survive_each_format(self):
        graph = Graph()
        arrays = [(np.arange(24).reshape(2, 3, 4) % 7).astype(each) for each in TYPES]
        arrays += [np.array(2.5, "f"), np.zeros([0, 2], "f")]
        names = [graph.input(array) for array in arrays]
        model = self.write("copy.onnx", graph.model(*[graph.op("Identity", name) for name in names]))
        forms = {
            "plain.npy": lambda array: array,
            "swapped.npy": lambda array: array.astype(array.dtype.newbyteorder(">"), order="F"),
            "raw.pb": numpy_helper.from_array,
            "typed.pb": lambda a: onnx.helper.make_tensor(
                "", onnx.helper.np_dtype_to_tensor_dtype(a.dtype), a.shape, a.ravel()
            ),
        }
        for form, convert in forms.items():
            inputs = [f"-i{name}={self.write(name + form, convert(graph.feeds[name]))}" for name in names]
            kind = form.split(".")[1]
            files = [
                self.folder / "out" / each["file"]
                for each in self.json("run", model, *inputs, "-o", "out", "--format", kind)["outputs"]
            ]
            load = np.load if kind == "npy" else lambda file: numpy_helper.to_array(onnx.load_tensor(file))
            assert_same([load(file) for file in files], arrays, tolerance=0)

    def test_external_data_lies_beside_the_model(self):
        graph = Graph()
        x, weights = np.ones([2, 50], "f"), np.arange(2500, dtype="f").reshape(50, 50)
        model = graph.model(graph.op("MatMul", graph.input(x), graph.constant(weights), outputs=["y"]))
        (self.folder / "modèle").mkdir()
        onnx.save(model, self.folder / "modèle/m.onnx", save_as_external_data=True, location="m.data")
        words = ["run", "modèle/m.onnx", "-i", self.write("x.npy", x), "-o", "out"]
        self.tenon(*words)
        assert_same([np.load(self.folder / "out/y.npy")], [x @ weights])

        os.truncate(self.folder / "modèle/m.data", 100)
        self.fails(*words, saying=["m.onnx", "m.data"])
        (self.folder / "modèle/m.data").rename(self.folder / "m.data")
        self.fails(*words, saying=["m.onnx", "m.data", "No such file"])
        model.graph.initializer[0].external_data[0].value = "../m.data"
        self.write("modèle/m.onnx", model)
        self.fails(*words, saying=["m.onnx", "../m.data", "folder"])

    def test_any_output_name_gets_its_own_file_inside_the_folder(self):
        graph = Graph()
        x = graph.input(np.zeros(1, "f"))
        names = ["../up", "/root", "a:0", "a/0", "A_0", ".", "n" * 400]
        model = graph.model(
            *[graph.op("Add", x, graph.constant(i, "f"), outputs=[name]) for i, name in enumerate(names)]
        )
        report = self.json("run", self.write("m.onnx", model), "-i", self.write("x.npy", graph.feeds[x]), "-o", "out")
        self.assertEqual([each["name"] for each in report["outputs"]], names)
        self.assertEqual([np.load(self.folder / "out" / each["file"])[0] for each in report["outputs"]], list(range(7)))
        self.assertEqual(len({file.name.lower() for file in (self.folder / "out").iterdir()}), len(names))

    def test_a_failed_write_leaves_the_old_outputs_alone(self):
        graph = Graph()
        small = graph.op("Neg", graph.input(np.zeros(1, "f")), outputs=["small"])
        model = self.write(
            "m.onnx", graph.model(small, graph.op("Expand", small, graph.ints([99999]), outputs=["large"]))
        )
        words = ["run", model, "-i", self.write("x.npy", np.zeros(1, "f")), "-o"]
        self.write("out/small.npy", "old")
        for folder in ("out", "new/deeper"):
            limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999))}
            self.fails(*words, folder, saying=["large.npy", "too large"], **limit)
        (self.folder / "out/large.npy").mkdir()
        self.fails(*words, "out", saying=["large.npy", "a folder is in the way"])
        self.fails(*words, "x.npy", saying=["x.npy: can't write to this folder"])
        self.assertEqual((self.folder / "out/small.npy").read_text(), "old")


class Bench(CliTest):
    def test_it_makes_up_missing_inputs_and_reports_the_contracts_fields(self):
        report = self.json("bench", DIGITS / "digits.onnx", "--runs", "7", "--threads", "1")
        self.assertEqual(report["runs"], 7)
        self.assertTrue(0 < report["median_ms"] <= report["p95_ms"])
        self.assertTrue(report["load_ms"] > 0 and report["first_run_ms"] > 0)

    def test_progress_shows_on_a_terminal_only(self):
        words = ["bench", DIGITS / "digits.onnx", "-i", DIGITS / "images.npy"]
        self.assertEqual(self.tenon(*words).stderr, "")
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        result = self.tenon(*words, stderr=theirs)
        os.close(theirs)
        self.assertRegex(os.read(ours, 4096).decode(), r"Run \d+ \(\d s\)")
        self.assertIn("Input images: f32[100,1,8,8]", result.stdout)


class Usage(CliTest):
    def test_each_command_has_help_with_an_example(self):
        commands = re.findall(r"^  (\w+)  ", self.tenon("--help").stdout, re.MULTILINE)
        self.assertLessEqual({"devices", "run", "bench", "inspect"}, set(commands))
        for command in commands:
            self.assertIn(f"Example:\n  tenon {command}", self.tenon(command, "--help").stdout)

    def test_bad_usage_exits_with_2(self):
        model = self.write_negation()
        for words, cause in [
            ([], "Usage"),
            (["rnu"], '"rnu"'),
            (["run", "-o", "out"], "model's file is missing"),
            (["run", model], "--output"),
            (["run", model, model, "-o", "out"], "unexpected argument"),
            (["run", model, "-o", "out", "--format", "csv"], "npy or pb or png or wav"),
            (["run", model, "-o", "out", "-i", "x=x.npy", "-i", "x=x.npy"], "twice"),
            (["bench", model, "--runs", "0"], "--runs"),
            (["devices", "--threads", "two"], "--threads"),
            (["devices", "--set", "threads"], "KEY=VALUE"),
            (["devices", "--strict"], "--strict"),
        ]:
            with self.subTest(words):
                self.fails(*words, status=2, saying=[cause])

    def test_a_full_standard_output_is_a_failure(self):
        with open("/dev/full", "w") as full:  # noqa: PTH123
            self.assertIn(
                "standard output", self.tenon("devices", status=1, stdout=full, stderr=subprocess.PIPE).stderr
            )

"""`tenon compare` and `tenon report`, with a plugin that poses as a GPU and goes wrong where it is told to."""

import json
import re
import shutil

import numpy as np

from tests.cli.harness import CliTest
from tests.models import Graph, reference
from tools.tenon_ctypes import BUILD

OPS = ["Abs", "Sqrt", "Exp", "Log", "Sin", "Tanh", "Neg"]


class WithAGpu(CliTest):
    def setUp(self):
        super().setUp()
        (self.folder / "plugins").mkdir()
        shutil.copy(BUILD / "tests/miscompiled/libtenon_miscompiled.so", self.folder / "plugins/libtenon_gpu.so")
        self.words = ["m.onnx", "-i", "x.npy", f"--plugin-dir={self.folder}/plugins", "--runs=1"]
        self.words += ["--set=backends.gpu.self_test=no"]
        graph = Graph()
        self.x = np.random.default_rng(0).normal(size=[4, 50]).astype("f")
        value = graph.input(self.x, "secret_input")
        for op in OPS:
            value = graph.op(op, value, outputs=[f"secret_{op}"])
        self.write("m.onnx", graph.model(graph.op("Add", value, "secret_Abs", outputs=["secret_output"])))
        self.write("x.npy", self.x)

    def plant(self, orders):
        self.write("plugins/libtenon_gpu.so.fault", orders)

    def results(self, *words, status=0):
        return {each["backend"]: each for each in self.json("compare", *self.words, *words, status=status)["results"]}


class Compare(WithAGpu):
    def test_a_sound_device_agrees_and_has_its_own_figures(self):
        self.plant("round any")
        cpu, gpu = self.results("--set=routes=[{ops: [Exp], backend: cpu}]").values()
        self.assertEqual(
            (cpu["verdict"], gpu["verdict"], gpu["own_nodes"], gpu["nodes"]), ("reference", "agrees", 8, 8)
        )
        self.assertTrue(0 < gpu["error"] < 1e-5 and gpu["median_ms"] > 0 and gpu["peak_bytes"] >= self.x.nbytes, gpu)
        self.assertEqual(self.results("--tolerance=0", status=1)["gpu"]["verdict"], "differs")
        self.assertEqual(list(self.results("--backend=cpu")), ["cpu"])
        self.fails("compare", *self.words, "--backend=gup", saying=['"gup"'])

    def test_the_first_node_that_differs_is_named_whichever_it_is(self):
        for op, mode in zip([*OPS, "Add"], ["scale", "drop", "nan", "spikes"] * 2, strict=True):
            with self.subTest(op):
                self.plant(f"{mode} {op}")
                gpu = self.results(status=1)["gpu"]
                self.assertEqual((gpu["verdict"], gpu["first_node"]["op"]), ("differs", op))
        self.plant("scale Exp")
        said = self.tenon("compare", *self.words, status=1)
        self.assertRegex(said.stdout, r"gpu:0 +DIFFERS")
        self.assertIn('The first node that differs from cpu:0\'s is Exp "secret_Exp"', said.stdout)
        self.assertIn("the comparison fails on gpu:0", said.stderr)

    def test_the_reference_never_stands_in_for_a_device_that_is_wrong_or_fails(self):
        self.plant("scale Sqrt")
        self.assertIn("gpu:0", self.tenon("run", *self.words[:4], self.words[5], "--backend=gpu", "-o", "out").stderr)
        self.assertEqual(self.results(status=1)["gpu"]["verdict"], "differs")
        for mode in ("reject", "lost", "crash"):
            self.plant(f"{mode} Exp")
            gpu = self.results(f"--cache-dir={self.folder / mode}", status=1)["gpu"]
            self.assertEqual((gpu["verdict"], gpu["median_ms"]), ("failed", None), mode)
            self.assertTrue(gpu["reason"])

    def test_it_compares_with_outputs_from_elsewhere(self):
        (right,) = reference(self.folder / "m.onnx").run(None, {"secret_input": self.x})
        np.savez(self.folder / "right.npz", secret_output=right.astype("f8"))
        self.assertEqual([each["verdict"] for each in self.results("--expect=right.npz").values()], ["agrees"] * 2)
        wrong = right.copy()
        wrong[1, 3] -= np.sign(wrong[1, 3]) * np.abs(right).max() / 10
        cpu, gpu = self.results("--expect", "secret_output=" + self.write("wrong.npy", wrong), status=1).values()
        self.assertAlmostEqual(cpu["error"], np.abs(right - wrong).max() / np.abs(wrong).max(), places=4)
        self.assertEqual((cpu["detail"].split()[1], gpu["verdict"], gpu["first_node"]), ("53", "differs", None))
        cpu = self.results("--expect", self.write("flat.npy", right.ravel()), status=1)["cpu"]
        self.assertEqual((cpu["error"], cpu["detail"]), (None, "it is f32[4,50], not f32[200]"))

    def test_an_index_must_be_the_same_and_a_mask_hides_nothing(self):
        for dtype, values, expected in [("i8", "1000,501", [1000, 500]), ("f", "-3e38,1", [-3e38, 2])]:
            file = self.write("y.npy", np.array(expected, dtype))
            self.tenon("compare", self.write_copier(dtype, x=[2]), "-i", f"x={values}", "--expect", file, status=1)
            self.tenon("compare", "copy.onnx", "-i", file, "--expect", file)

    def test_a_random_model_is_called_that_and_no_device_is_blamed(self):
        graph = Graph()
        x = graph.input(self.x)
        self.write("m.onnx", graph.model(graph.op("Add", x, graph.op("RandomNormalLike", x))))
        self.assertEqual(self.results(status=1)["gpu"]["verdict"], "random")


class Report(WithAGpu):
    def report(self, *words):
        self.tenon("report", *words)
        text = (self.folder / "tenon-report.json").read_text()
        return text, json.loads(text)

    def test_it_has_the_verdicts_and_none_of_the_models_data_or_the_users_name(self):
        home = self.folder / "Alice Jones"
        self.env |= {"HOME": str(home), "USER": "ajones", "XDG_CACHE_HOME": str(self.folder / "cache-of-ajones")}
        self.write("Alice Jones/.config/tenon/tenon.yaml", "min_offload_flops: 0\nplugin_dirs: [/home/bob/plugins]\n")
        (self.folder / "m.onnx").rename(home / "secret.onnx")
        (self.folder / "x.npy").rename(home / "secret.npy")
        words = [home / "secret.onnx", "-i", home / "secret.npy", *self.words[3:]]
        for orders, verdict in [("scale Exp", "differs"), ("reject Exp", "failed")]:
            self.plant(orders)
            text, report = self.report(*words)
            self.assertEqual(re.findall(r"(?i)secret|alice|jones|bob|element \d", text), [])
            self.assertEqual(
                [each["verdict"] for each in report["model"]["comparison"]["results"]], ["reference", verdict]
            )
            self.assertEqual(
                [(each["backend"], each["verdict"]) for each in report["model"]["trials"]], [("gpu", "wrong")]
            )
        setting = next(each for each in report["config"] if each["name"] == "min_offload_flops")
        self.assertEqual((setting["value"], setting["set_by"].split(":")[0]), (0, "~/.config/tenon/tenon.yaml"))

    def test_device_info_reads_it(self):
        _, report = self.report(self.words[3])
        self.assertNotIn("model", report)
        self.write("retyped.json", json.dumps(json.loads(json.dumps(report), parse_int=float)))
        saved = [self.json("devices", "--device-info", file) for file in ("retyped.json", "tenon-report.json")]
        self.assertEqual(*saved)
        rows = self.json("devices", "--device-info=tenon-report.json", "--set=backends.cpu.priority=99")["devices"]
        self.assertEqual([row["backend"] for row in rows if row["status"] == "ready"], ["cpu", "gpu"])

    def test_a_model_that_cannot_run_is_reported_and_a_missing_file_is_an_error(self):
        graph = Graph()
        self.write("m.onnx", graph.model(graph.op("Unheard", graph.input(self.x))))
        self.fails("report", "none.onnx", saying=["none.onnx", "No such file"])
        self.fails("report", "m.onnx", "-i", "none.npy", saying=["none.npy", "No such file"])
        model = self.report("m.onnx")[1]["model"]
        self.assertEqual((model["error"][:7], model["unsupported"]), ("MODEL: ", ["Unheard"]))

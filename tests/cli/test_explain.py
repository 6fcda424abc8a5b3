"""`tenon explain`, `tenon flags` and `tenon bench --profile`."""

import json
import subprocess

import numpy as np

from tests.cli.harness import CPU_PLUGIN, DIGITS, CliTest
from tests.models import Graph

CONFIG = """\
plugin_dirs: [plugins]
min_offload_flops: 0
backends: {extra: {priority: 40}}
rules:
  - id: no-exp
    when: {backend: extra}
    then: {adjust: 2, disable_ops: [Exp], options: {isa: baseline}}
    reason: Its Exp is slow.
"""


class Explain(CliTest):
    def setUp(self):
        super().setUp()
        self.write("plugins/libtenon_extra.so", CPU_PLUGIN.read_bytes())
        self.env["TENON_CONFIG"] = self.write("my.yaml", CONFIG)
        graph = Graph()
        x = graph.op("Neg", graph.input(np.ones([5, 10], "f")), name='a "quoted" \\ name')
        self.write("model.onnx", graph.model(graph.op("Abs", graph.op("Exp", x, name="exp"))))

    def test_each_device_has_its_base_priority_and_the_place_of_each_rule(self):
        text = self.tenon("explain").stdout
        self.assertRegex(text, r"1\. extra:0 .*: ready, priority 42\n +base priority 40, from my.yaml:3:30\n")
        self.assertIn(
            "rule no-exp, at my.yaml:5:9: adjust +2, disable_ops Exp, options isa=baseline\n      Its Exp", text
        )

    def test_a_saved_report_is_explained_too(self):
        facts = {"os": "windows", "vendor": "intel", "driver_version": "100.9466"}
        saved = self.write("saved.json", json.dumps({"devices": [{"backend": "vulkan", "id": "a", "facts": facts}]}))
        self.assertRegex(self.tenon("explain", "--device-info", saved).stdout, r"compatibility.yaml:\d+:\d+: deny")

    def test_a_model_has_its_partitions_fallbacks_and_bytes(self):
        report = self.json("explain", "model.onnx")
        parts = [(part["backend"], part["nodes"], part["bytes_in"], part["bytes_out"]) for part in report["partitions"]]
        self.assertEqual(parts, [("extra", [0], 200, 200), ("cpu", [1], 200, 200), ("extra", [2], 200, 200)])
        self.assertEqual(report["bytes_transferred"], 800)
        text = self.tenon("explain", "model.onnx").stdout
        self.assertIn('1 Exp "exp", passed on by extra:0: a rule disables this op', text)

    def test_graphviz_reads_the_drawing(self):
        drawing = self.tenon("explain", "model.onnx", "--dot").stdout
        graph = json.loads(
            subprocess.run(["dot", "-Tjson"], input=drawing, text=True, capture_output=True, check=True).stdout
        )
        self.assertEqual([each["label"] for each in graph["objects"][:3]], ["extra:0", "cpu:0", "extra:0"])
        self.assertEqual([edge["label"] for edge in graph["edges"]], ["200 bytes"] * 2)

    def test_each_flag_has_its_value_and_the_layer_that_set_it(self):
        flags = {flag["name"]: flag for flag in self.json("flags", "--set", "verify=first_run")["flags"]}
        for name, value, layer in [
            ("verify", "first_run", 'setting "verify=first_run"'),
            ("min_offload_flops", 0, "my.yaml:2:20"),
            ("run_timeout_ms", 60000, "built-in tenon.yaml"),
            ("backends.extra.isolation", "process", "default"),
            ("backends.extra.options.isa", "baseline", "rule no-exp"),
            ("backends.cpu.options.isa", None, "computed"),
        ]:
            self.assertEqual(flags[name]["value"], value)
            self.assertIn(layer, flags[name]["set_by"])
        self.assertGreater(flags["threads"]["value"], 0)
        self.assertTrue(all(flag["description"] for flag in flags.values()))
        self.assertRegex(self.tenon("flags").stdout, r"backends.extra.priority +40 +my.yaml:3:30 ")

    def test_a_profile_has_each_node_inside_its_partition_in_either_process(self):
        for backend in ("cpu", "extra"):
            words = ["bench", DIGITS / "digits.onnx", "--runs=3", "--profile=trace.json", f"--backend={backend}"]
            report = self.json(*words)
            slowest = report["slowest_ops"]
            self.assertEqual([op["ms"] for op in slowest], sorted((op["ms"] for op in slowest), reverse=True))
            self.assertAlmostEqual(sum(op["share"] for op in slowest), 1)
            events = [
                each
                for each in json.loads((self.folder / "trace.json").read_text())["traceEvents"]
                if each["ph"] == "X"
            ]
            parts = [each for each in events if each["cat"] == "partition"]
            self.assertEqual((len(parts), [each["name"] for each in events].count("Conv")), (3, 6))
            for each in events:
                self.assertTrue(any(p["ts"] <= each["ts"] <= p["ts"] + p["dur"] - each["dur"] + 0.01 for p in parts))
            totals = {each["op"]: each["ms"] for each in report["op_totals"]}
            self.assertEqual(list(totals.values()), sorted(totals.values(), reverse=True))
            for op, milliseconds in totals.items():
                self.assertAlmostEqual(milliseconds, sum(each["dur"] for each in events if each["name"] == op) / 3000)
        self.assertRegex(self.tenon(*words).stdout, r"TOTAL BY OP[\s\S]*SLOWEST OP[\s\S]*Conv .* extra:0")
        self.assertIn("none/t.json: can't write", self.tenon(*words[:3], "--profile=none/t.json", status=1).stderr)

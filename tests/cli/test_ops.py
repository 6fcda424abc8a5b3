"""The op catalogue, as the command line shows and runs it."""

import numpy as np
import onnx

from tests.cli.harness import CliTest
from tests.conformance.harness import NO_GPUS
from tests.conformance.onnx_cases import all_cases, check_cases
from tests.models import Graph

REPLACED_ON_IMPORT = {"Constant", "CastLike", "Upsample", "Scatter", "Expm1", "Log1p"}


class Ops(CliTest):
    def test_onnxs_own_cases_pass_unless_they_are_listed(self):
        check_cases(self, all_cases(), lambda case: self.run_onnx_case(case, *[f"--set={each}" for each in NO_GPUS]))

    def test_the_table_has_all_of_onnx_and_the_cpu_runs_each(self):
        ops = {op["name"]: op["backends"]["cpu"] for op in self.json("ops")["ops"]}
        standard = {schema.name for schema in onnx.defs.get_all_schemas() if schema.domain == ""}
        self.assertEqual(standard - set(ops) - REPLACED_ON_IMPORT, {"ImageDecoder"})
        self.assertEqual({name: answer["reason"] for name, answer in ops.items() if answer["support"] == "no"}, {})
        self.assertEqual([ops[name]["support"] for name in ("Conv", "Einsum", "Loop")], ["kernel", "lowered", "host"])
        self.assertRegex(self.tenon("ops").stdout, r"\nGridSample +resampling +lowered\n")

    def test_the_table_follows_the_rules(self):
        report = self.json("ops", "--set=rules=[{id: test, then: {disable_ops: [Erf, Gelu]}}]")
        answers = {op["name"]: op["backends"]["cpu"] for op in report["ops"]}
        self.assertEqual([answers[name]["support"] for name in ("Erf", "Gelu", "Tanh")], ["no", "no", "kernel"])
        self.assertIn("a rule disables this op", answers["Erf"]["reason"])

    def test_text_and_complex_numbers_pass_through_npy_files(self):
        graph = Graph()
        words = np.array([["grüße", ""], ["日本", "a b"]])
        numbers = np.array([1 + 2j, -3j], ">c8")
        joined = graph.op(
            "StringConcat", graph.input(words.astype(object), "words"), graph.constant("!", object), outputs=["joined"]
        )
        self.write(
            "m.onnx",
            graph.model(joined, graph.op("tenon.Imag", graph.input(numbers.astype("c8"), "numbers"), outputs=["imag"])),
        )
        self.write("words.npy", np.asfortranarray(words))
        self.write("numbers.npy", numbers)
        self.tenon("run", "m.onnx", "-i", "words=words.npy", "-i", "numbers=numbers.npy", "-o", "out")
        self.assertEqual(np.load(self.folder / "out/joined.npy").tolist(), [["grüße!", "!"], ["日本!", "a b!"]])
        self.assertEqual(np.load(self.folder / "out/imag.npy").tolist(), [2, -3])

"""tenon decode."""

import subprocess
from pathlib import Path

from tests.cli.harness import CliTest
from tests.decoders import FORMS, Decoder
from tools.tenon_ctypes import BUILD


class Decode(CliTest):
    def test_it_gives_the_greedy_tokens_of_each_form(self):
        prompt = [(7 * i) % 50 for i in range(300)]
        for form in FORMS:
            with self.subTest(form):
                decoder = Decoder(form)
                words = ["decode", self.write("model.onnx", decoder.model), "--tokens", ",".join(map(str, prompt))]
                report = self.json(*words, "--count", "6", "--threads", "2")
                self.assertEqual(report["tokens"], decoder.greedy(prompt, 6))
                for field in ("prefill_tokens_per_second", "tokens_per_second", "peak_bytes"):
                    self.assertGreater(report[field], 0)

    def test_tokens_may_be_typed_as_a_tokenizer_prints_them(self):
        decoder = Decoder("grouped")
        text = self.tenon(
            "decode", self.write("model.onnx", decoder.model), "--tokens", "[1, 2, 3]", "--count=1"
        ).stdout
        self.assertEqual(text.splitlines()[0], str(decoder.greedy([1, 2, 3], 1)[0]))

    def test_the_manuals_example_gives_them_too(self):
        docs, decoder = Path(__file__).parents[2] / "docs", Decoder("grouped")
        self.assertIn((docs / "examples/decoder.cpp").read_text(), (docs / "decoders.md").read_text())
        self.write("model.onnx", decoder.model)
        text = subprocess.check_output(BUILD / "docs/examples/example_decoder", cwd=self.folder, text=True)
        self.assertEqual(list(map(int, text.split())), decoder.greedy([1, 2, 3], 16))

    def test_mistakes_are_named(self):
        words = ["decode", self.write("model.onnx", Decoder("grouped").model)]
        self.fails(*words, saying=["--tokens"], status=2)
        self.fails(*words, "--tokens", "1,two", saying=['"two"'], status=2)
        self.fails(*words, "--tokens", "1", "--count", "0", saying=["--count"], status=2)
        self.fails(*words, "--tokens", "1,50", saying=["model.onnx", "50"])
        self.fails("decode", self.write_negation(), "--tokens", "1", saying=["neg.onnx", "usual names"])

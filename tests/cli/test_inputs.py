"""Typed values, .npz files, free sizes, and results that are printed."""

import re
import shlex
import struct
import zipfile

import numpy as np
from PIL import Image

from tests.cli import media
from tests.cli.harness import DIGITS, CliTest
from tests.models import Graph, reference


def readme_command(model):
    """The README's first, with another model in place of its URL, and without the program."""
    screen = (DIGITS.parents[1] / "README.md").read_text().split("\n## ")[0].replace("\\\n", "")
    words = shlex.split(re.search(r"^\S*tenon (run .*https://.*)", screen, re.M)[1])
    return [model if word.startswith("https://") else word for word in words]


def as_for_imagenet(file):
    with Image.open(file) as photo:
        side, (width, height) = min(photo.size), photo.size
        middle = ((width - side) / 2, (height - side) / 2, (width + side) / 2, (height + side) / 2)
        shares = np.asarray(photo.resize((224, 224), Image.Resampling.BILINEAR, middle)) / 255
    return ((shares - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]).astype("f").transpose(2, 0, 1)[None]


class TypedValues(CliTest):
    def test_they_take_the_inputs_type_and_shape(self):
        for dtype, dims, text, expected in [
            ("f", [3], "0.667,1,0.8", [0.667, 1, 0.8]),
            ("f", [3], " [.5, \u22121e-1,\u00a0+2.] ", [0.5, -0.1, 2]),
            ("f", [2], "-inf 3", [-np.inf, 3]),
            ("i8", [], "16000", 16000),
            ("i8", [1], "1.6e4", [16000]),
            ("i8", ["batch", "tokens"], "101,9007199254740993,", [[101, 2**53 + 1]]),
            ("i4", [None, 2], "1,2,3,4", [[1, 2], [3, 4]]),
            ("u1", [None, None], "[[1, 2], [3, 4], [5, 6]]", [[1, 2], [3, 4], [5, 6]]),
            ("f2", [2, None, 2], "0.5", np.full([2, 1, 2], 0.5)),
            ("?", [2], "True,false", [True, False]),
            ("f", [None], "[]", []),
            ("U6", [1], "a, b=c", ["a, b=c"]),
        ]:
            with self.subTest(text):
                self.write_copier(dtype, x=dims)
                np.testing.assert_array_equal(self.received("-i", f"x={text}"), np.array(expected, dtype), strict=True)

    def test_one_value_fills_the_sizes_that_another_input_has_and_a_file_comes_first(self):
        self.write_copier("i8", x=["batch", "tokens"], ids=["batch", "tokens"])
        self.assertEqual(self.received("-i", "x=1", "-i", "ids=5,6,7").tolist(), [[1, 1, 1]])
        (self.folder / self.write("a.npy", np.int64([[8]]))).rename(self.folder / "1")
        self.assertEqual(self.received("-i", "x=1", "-i", "ids=5").tolist(), [[8]])

    def test_a_slip_is_named(self):
        for dtype, dims, text, cause in [
            ("f", [], "0,5", "a decimal has a point"),
            ("f", [None], "0,5;1,5", "a decimal has a point"),
            ("f", [3], "1,2", "f32[3], which 2 values don't fill"),
            ("f", [None], "1,two", '"two" is not a number'),
            ("f", [None, None], "[[1,2],[3]]", "different lengths"),
            ("f2", [], "70000", "doesn't fit f16"),
            ("u1", [], "256", "doesn't fit u8"),
            ("u8", [], "-1", "doesn't fit u64"),
            ("i8", [], "9223372036854775808", "doesn't fit i64"),
            ("i4", [], "1.5", "doesn't fit i32"),
            ("f", [], "1.npy", "No such file"),
            ("U1", [], "words.npy", "No such file"),
        ]:
            with self.subTest(text):
                self.fails(
                    "run", self.write_copier(dtype, x=dims), "-i", f"x={text}", "-o", "out", saying=[text, cause]
                )
        self.fails("run", "copy.onnx", "-i", "y=1", "-o", "out", saying=['no input "y"; it has x'])


class Archives(CliTest):
    def test_each_array_goes_to_the_input_of_its_name(self):
        self.write_copier(x=[None, 3], y=[])
        x = np.asfortranarray(np.arange(6, dtype=">f4").reshape(2, 3))
        for save in (np.savez, np.savez_compressed):
            save(self.folder / "all.npz", y=np.float32(7), x=x, notes=np.array([None]))
            np.testing.assert_array_equal(self.received("-i", "all.npz"), x)
            self.assertIn("y_out = 7\n", self.said)
        np.testing.assert_array_equal(self.received("-i", "x=all.npz", "-i", "y=1"), x)
        self.assertEqual(self.received("-i", "all.npz", "-i", "x=1,2,3").tolist(), [[1, 2, 3]])
        self.write_copier(x=[None, 3])
        np.savez(self.folder / "one.npz", x)
        np.testing.assert_array_equal(self.received("-i", "one.npz"), x)

    def test_a_damaged_huge_or_foreign_one_is_refused_by_name(self):
        self.write_copier(x=[None])
        np.savez(self.folder / "a.npz", x=np.zeros(99, "f"))
        good = (self.folder / "a.npz").read_bytes()
        size = good.index(b"PK\1\2") + 24
        np.savez(self.folder / "b.npz", a=1, b=2)
        with zipfile.ZipFile(self.folder / "c.npz", "w") as file:
            file.writestr("data.pkl", "")
        for contents, cause in [
            (good[:300], "cut short"),
            (good[:300] + b"!" + good[301:], 'array "x" is damaged'),
            (good[:size] + struct.pack("<I", 4000 << 20) + good[size + 4 :], "4000 MB, and the limit"),
            ((self.folder / "b.npz").read_bytes(), "a, b"),
            ((self.folder / "c.npz").read_bytes(), "holds no .npy array"),
        ]:
            self.fails("run", "copy.onnx", "-i", self.write("a.npz", contents), "-o", "out", saying=["a.npz", cause])


class FreeSizes(CliTest):
    def setUp(self):
        super().setUp()
        graph = Graph()
        x = graph.input(np.zeros(1, "f"), "x", ["batch", 3, None, None])
        self.write(
            "m.onnx", graph.model(graph.op("Conv", x, graph.constant(np.ones([5, 3, 3, 3]), "f"), outputs=["y"]))
        )

    def test_every_command_with_a_model_takes_them(self):
        shape = ["m.onnx", "--shape", "x=2x3x10x12"]
        self.assertEqual(self.json("inspect", *shape)["outputs"][0]["shape"], [2, 5, 8, 10])
        self.assertEqual(self.json("inspect", "m.onnx", "--dim=batch=4")["outputs"][0]["shape"], [4, 5, None, None])
        routing = self.json("explain", *shape)
        self.assertEqual(
            (routing["has_free_sizes"], routing["partitions"][0]["bytes_in"]), (False, 2 * 3 * 10 * 12 * 4)
        )
        self.assertEqual(self.json("run", *shape, "-i", "x=1", "-o", "out")["outputs"][0]["shape"], [2, 5, 8, 10])
        for command in ("bench", "compare"):
            (x,) = self.json(command, *shape, "--runs=1")["inputs"]
            self.assertEqual((x["shape"], x["made_up"], x["guessed_axes"]), ([2, 3, 10, 12], True, []))

    def test_bench_says_which_sizes_it_guessed_whether_or_not_they_work(self):
        self.fails("bench", "m.onnx", saying=["Conv", "Input x: f32[1,3,1,1], made up", "--shape x=Nx3xNxN"])
        words = ["bench", self.write_negation(), "--runs=1"]
        self.assertIn("Free sizes were taken as 1. Set each N with: --dim batch=N", self.tenon(*words).stdout)
        self.assertEqual(self.json(*words)["inputs"][0]["guessed_axes"], [0])
        self.assertNotIn("Free sizes", self.tenon(*words, "--dim", "batch=4").stdout)

    def test_sizes_that_do_not_suit_are_refused(self):
        for words, cause in [
            (["--shape=x=1x4x9x9"], "is f32[?,3,?,?], so its shape can't be [1,4,9,9]"),
            (["--shape=x=9x9"], "can't be [9,9]"),
            (["--shape=x=1x3x-9x9"], '"-9" is no size'),
            (["--shape=z=1"], 'no input "z"; it has x'),
            (["--dim=bacth=4"], 'no free size called "bacth"; it has batch'),
            (["--dim=4"], "NAME=SIZE"),
            (["--dim=batch=4", "--shape=x=1x3x9x9"], "is f32[4,3,?,?]"),
        ]:
            self.fails("bench", "m.onnx", *words, status=2, saying=[cause])
        self.fails("inspect", "m.onnx", "--shape=1x3x1x1", saying=["m.onnx", "Conv"])
        self.fails("bench", "m.onnx", "--shape=99999x3x999999x999999", saying=["99999"])
        self.fails("bench", self.write_negation(), "-i", "x.npy", "--dim=batch=4", saying=["x.npy", "set to f32[4,3]"])


class PrintedResults(CliTest):
    def test_the_top_five_take_their_names_from_a_file_however_it_was_saved(self):
        self.write_copier(x=[1, 7])
        scores, text = np.float32([0, 5, -1, 3, 4, 2, 1]), "zero\none\ntwo\nthree\nfür\nfive\nsix\n"
        for contents in [
            text,
            text.strip(),
            (text + "\n").replace("\n", " \r\n").encode("utf-8-sig"),
            text.encode("utf-16"),
        ]:
            self.write("labels.txt", contents)
            self.received("-i", "x=0,5,-1,3,4,2,1")
            rows = [line.split() for line in self.said.split("SOFTMAX\n")[1].splitlines()[:5]]
            chances = np.exp(scores) / np.exp(scores).sum()
            names = text.split()
            self.assertEqual(rows, [[str(i), names[i], f"{scores[i]:g}", f"{chances[i]:.1%}"] for i in (1, 4, 3, 5, 6)])
        self.assertIn("x_out = 0, 5, -1, 3, 4, 2, 1\n", self.said)
        words = ["run", "copy.onnx", "-i", "x=1", "-o", "out", "--labels"]
        self.assertIn("has 2 labels", self.tenon(*words, self.write("two.txt", "a\nb")).stderr)
        self.fails(*words, "none.txt", saying=["none.txt", "No such file"])

    def test_the_readmes_command_goes_from_a_photo_to_its_classes(self):
        """The model has the published one's input and output. tests/full runs the command with trained weights."""
        graph, weights = Graph(opset=8), np.random.default_rng(0).normal(size=[3 * 7 * 7, 1000]).astype("f")
        x = graph.input(np.zeros(1, "f"), "data", ["N", 3, 224, 224])
        pooled = graph.op("Flatten", graph.op("AveragePool", x, kernel_shape=[32, 32], strides=[32, 32]))
        self.write("m.onnx", graph.model(graph.op("MatMul", pooled, graph.constant(weights), outputs=["scores"])))
        self.write("photo.jpg", media.saved(media.photo(300, 400), "JPEG"))
        said = self.tenon(*readme_command((self.folder / "m.onnx").as_uri())).stdout
        scores = reference(self.folder / "m.onnx").run(None, {x: as_for_imagenet(self.folder / "photo.jpg")})[0][0]
        self.assertEqual(re.findall(r"^(\d+) ", said, re.M), [str(i) for i in np.argsort(-scores)[:5]])

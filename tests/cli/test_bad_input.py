import numpy as np

from tests.cli.harness import DIGITS, CliTest
from tests.models import Graph

LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:" + "0" * 64 + "\nsize 90387606\n"


def with_unsupported_ops():
    graph = Graph()
    x = graph.input(np.zeros([1, 3], "f"), "x", ["batch", 3])
    novel = graph.op("Relu", graph.op("org.example.Novel", graph.op("org.example.Novel", x)))
    return graph.model(novel, graph.op("Unheard", novel), graph.op("Identity", graph.op("Exp", x)))


class BadModels(CliTest):
    def refuses(self, contents, *causes):
        self.write_negation()
        self.fails("run", self.write("bad.onnx", contents), "-i", "x=x.npy", "-o", "out", saying=["bad.onnx", *causes])

    def test_a_file_that_is_no_model(self):
        whole = (DIGITS / "digits.onnx").read_bytes()
        self.refuses(LFS_POINTER, "Git LFS pointer", "git lfs pull")
        self.refuses("", "empty")
        self.refuses("<!DOCTYPE html><html>", "web page")
        self.refuses(b"PK\x03\x04" + bytes(99), "zip")
        self.refuses(whole[: len(whole) // 2], "cut short")
        self.fails("inspect", "none.onnx", saying=["none.onnx", "No such file"])
        self.fails("inspect", DIGITS, saying=["digits", "Is a directory"])

    def test_every_unsupported_op_is_named_at_once(self):
        self.refuses(with_unsupported_ops(), "org.example.Novel (2 nodes)", "Unheard")

    def test_inspect_lists_them_and_succeeds(self):
        model = self.write("m.onnx", with_unsupported_ops())
        report = self.json("inspect", model)
        self.assertEqual(report["inputs"], [{"name": "x", "dtype": "f32", "shape": ["batch", 3]}])
        self.assertEqual(report["ops"], {"Exp": 1, "Relu": 1, "Unheard": 1, "org.example.Novel": 2})
        self.assertEqual(
            {each["op"]: each["nodes"] for each in report["unsupported"]}, {"Unheard": 1, "org.example.Novel": 2}
        )
        self.assertRegex(self.tenon("inspect", model).stdout, r"x +f32\[batch,3\][\s\S]*Unheard +1 +UNSUPPORTED")

    def test_an_opset_out_of_range(self):
        for opset in (5, 30):
            graph = Graph(opset)
            self.refuses(graph.model(graph.op("Neg", graph.input(np.zeros(1, "f"), "x"))), f"opset {opset}", "6 to 29")

    def test_a_graph_that_breaks_the_rules(self):
        for build, cause in [
            (lambda g: g.op("Add", "x", "nothing"), 'nothing defines its input "nothing"'),
            (lambda g: g.op("Add", "x", "y", outputs=["y"]), "cycle"),
            (lambda g: g.op("Add", "x", g.ints([1])), "is i64; expected f32"),
            (
                lambda g: g.op("MatMul", "x", g.constant(np.zeros([4, 2]), "f"), name="fc"),
                '"fc" (MatMul): can\'t multiply [1,3] by [4,2]',
            ),
            (lambda g: g.op("Softmax", "x", axis=2), "axis 2 is out of range"),
            (lambda g: g.op("Expand", "x", g.ints([2**40, 2**40, 3])), "too large"),
            (lambda g: g.op("Expand", "x", g.ints([2**44, 3])), "max_tensor_mb"),
        ]:
            with self.subTest(cause):
                graph = Graph()
                graph.input(np.zeros([1, 3], "f"), "x")
                self.refuses(graph.model(build(graph)), cause)


class BadInputs(CliTest):
    def refuses(self, name, contents, *causes):
        self.fails(
            "run", self.write_negation(), "-i", f"x={self.write(name, contents)}", "-o", "out", saying=[name, *causes]
        )

    def test_the_expected_and_the_given_type(self):
        self.refuses("photo.npy", np.zeros([3, 2], "u1"), 'input "x": expected f32[batch,3], got u8[3,2]')

    def test_a_file_that_is_no_tensor(self):
        self.write_negation()
        self.refuses("pointer.npy", LFS_POINTER, "Git LFS pointer")
        self.refuses("cut.npy", (self.folder / "x.npy").read_bytes()[:-1], "bytes")
        self.refuses("dates.npy", np.array(["2020"], "M8[Y]"), "<M8")
        self.refuses("table.csv", "1,2,3\n", "not a .npy or .pb tensor")

    def test_a_missing_or_misspelt_input(self):
        model = self.write_negation()
        self.fails("run", model, "-o", "out", saying=['neg.onnx: missing input "x" (f32[batch,3])'])
        self.fails("run", model, "-i", "X=x.npy", "-o", "out", saying=['no input "X"; did you mean "x"?'])
        self.fails("run", model, "-i", "x=none.npy", "-o", "out", saying=["none.npy", "No such file"])
        self.fails("run", model, "-i", "x=x.npy", "-o", "out", "--backend", "cpo", saying=['did you mean "cpu"?'])

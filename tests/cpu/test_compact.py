"""The memory that compact weights and long contexts take, and what a device gets that declines such weights."""

import re
import tempfile
import unittest
from pathlib import Path

import ml_dtypes
import numpy as np

from tests.conformance import test_compact as forms
from tests.conformance.harness import NO_GPUS, Case
from tests.memory import forget_peak, peak_mb, resident_mb
from tests.models import Graph, assert_same, reference
from tools.tenon_ctypes import Session, TenonError, make_host, memory_use

SIDE = 1024
COMPACT_OPS = [f"tenon.Narrow{op}" for op in ("MatMul", "Gemm", "Conv", "Gather")]
COMPACT_OPS += [forms.MS + "MatMulNBits", forms.MS + "GatherBlockQuantized"]
DECLINING = f"rules=[{{id: test, then: {{disable_ops: [{', '.join(COMPACT_OPS)}]}}}}]"


def blocked(dtype):
    def layer(case, x):
        codes = case.constant(case.rng.integers(*forms.CODES[dtype], [SIDE, SIDE], "h"), dtype)
        scales = case.constant(case.array([SIDE // 64, SIDE]) / 100)
        return case.op("MatMul", x, case.op("DequantizeLinear", codes, scales, axis=0, block_size=64))

    return layer


def cast(dtype):
    return lambda case, x: case.op("MatMul", x, case.op("Cast", case.constant(case.array([SIDE, SIDE]), dtype), to=1))


def microsofts(op, shape, **settings):
    def layer(case, x):
        codes, scales = case.rng.integers(0, 256, shape, "B"), case.array([SIDE * SIDE // 64])
        inputs = x, case.constant(codes), case.constant(scales)
        return case.op(forms.MS + op, *inputs, K=SIDE, N=SIDE, block_size=64, **settings)

    return layer


SPELLINGS = {
    "f16": cast(np.float16),
    "bf16": cast(ml_dtypes.bfloat16),
    "int8": blocked(np.int8),
    "int4": blocked(ml_dtypes.int4),
    "uint2": blocked(ml_dtypes.uint2),
    "MatMulNBits": microsofts("MatMulNBits", [SIDE, SIDE // 64, 32]),
    "MatMulBnb4": microsofts("MatMulBnb4", [SIDE * SIDE // 2], quant_type=1),
}


def layers(spelling, count=1):
    """A model's bytes, and its inputs."""
    case = Case(0, opset=25)
    case.shapes = "static"
    y = case.input(case.array([1, SIDE]))
    for _ in range(count):
        y = SPELLINGS[spelling](case, y)
    return case.model(y).SerializeToString(), case.feeds


def shared_mappings(process):
    """The size of each by its number, of those that could hold a layer in f32."""
    found = re.findall(r"^(\w+)-(\w+) .* (\d+) +/memfd:tenon", Path(f"/proc/{process}/maps").read_text(), re.MULTILINE)
    sizes = {number: int(end, 16) - int(start, 16) for start, end, number in found}
    return {number: size for number, size in sizes.items() if size >= 4 * SIDE**2}


def children():
    return {pid for file in Path("/proc/self/task").glob("*/children") for pid in file.read_text().split()}


class Sizes(unittest.TestCase):
    def test_each_spelling_keeps_its_size(self):
        for spelling in SPELLINGS:
            with self.subTest(spelling):
                (model, feeds), host = layers(spelling), make_host(*NO_GPUS)
                Session(host, model).run(feeds)
                self.assertTrue(0.9 < memory_use(host).peak_bytes / len(model) < 1.1)

    def test_two_branches_that_turn_one_table_share_its_packing(self):
        case, branches = Case(0), {}
        x, table = case.input(case.array([1, SIDE]), "x"), case.array([SIDE, SIDE])
        name, choice = case.constant(table), case.input(np.array(True), "choice")
        for label, op in (("then_branch", "Abs"), ("else_branch", "Neg")):
            body = Graph(prefix=label)
            branches[label] = body.body(body.op(op, body.op("MatMul", x, body.op("Transpose", name))))
        host = make_host(*NO_GPUS)
        session = Session(host, case.model(case.op("If", choice, **branches)).SerializeToString())
        for taken, finish in ((True, np.abs), (False, np.negative)):
            assert_same(session.run(case.feeds | {choice: np.array(taken)}), [finish(case.feeds[x] @ table.T)])
        self.assertLess(memory_use(host).peak_bytes, 1.1 * table.nbytes)

    def test_a_process_holds_only_the_packed_form_of_onnxs_own_int4(self):
        model, feeds = layers("int4", 40)
        with tempfile.NamedTemporaryFile() as file:
            Path(file.name).write_bytes(model)
            host = make_host(*NO_GPUS)
            forget_peak()
            before = resident_mb()
            Session(host, Path(file.name)).run(feeds)
            self.assertLess(peak_mb() - before, 1.7 * len(model) / 2**20)

    def test_attention_never_holds_a_heads_scores(self):
        tokens, heads = 1024, {"num_heads": 2}
        for op, settings in (
            ("Attention", {"is_causal": 1, "q_num_heads": 2, "kv_num_heads": 2}),
            (forms.MS + "MultiHeadAttention", heads),
            (forms.MS + "MultiHeadAttention", heads | {"unidirectional": 1}),
            (forms.MS + "GroupQueryAttention", heads | {"kv_num_heads": 2}),
        ):
            with self.subTest(op, **settings):
                case, host = Case(0, opset=23), make_host("threads=2", *NO_GPUS)
                case.shapes, is_grouped = "ranked", "Group" in op
                inputs = [case.input(case.array([1, tokens, 32])) for _ in range(3)]
                if is_grouped:
                    inputs += ["", "", case.input(np.array([tokens - 1], "i")), case.input(np.array(tokens, "i"))]
                y = case.op(op, *inputs, outputs=3, **settings)[0] if is_grouped else case.op(op, *inputs, **settings)
                model = case.model(y).SerializeToString()
                assert_same(Session(host, model).run(case.feeds), reference(model).run(None, case.feeds))
                self.assertLess(memory_use(host).peak_bytes, 4 * tokens**2 / 2)


class Widening(unittest.TestCase):
    def test_it_counts_against_the_budget(self):
        for spelling in ("f16", "int4"):
            model, feeds = layers(spelling)
            Session(make_host("memory_budget_mb=3", *NO_GPUS), model).run(feeds)
            with self.assertRaisesRegex(TenonError, "widening the weights.*budget"):
                Session(make_host("memory_budget_mb=3", DECLINING, *NO_GPUS), model)

    def test_so_does_a_cast_that_no_layer_reads(self):
        case = Case(0)
        y = case.op("Add", case.input(case.array([SIDE])), forms.halves(case, [SIDE, SIDE])[0])
        with self.assertRaisesRegex(TenonError, "widening the weights.*budget"):
            Session(make_host("memory_budget_mb=3", *NO_GPUS), case.model(y).SerializeToString())

    def test_sessions_share_it_and_a_worker_maps_it_where_it_lies(self):
        (model, feeds), others = layers("f16", 2), children()
        host = make_host("backends.cpu.isolation=process", DECLINING, *NO_GPUS)
        first = Session(host, model)
        second = Session(host, first.model)
        assert_same(second.run(feeds), reference(model).run(None, feeds))
        self.assertAlmostEqual(memory_use(host, "host").peak_bytes / (8 * SIDE**2), 1, delta=0.01)
        mapped = [shared_mappings(worker) for worker in children() - others]
        (theirs,) = filter(None, mapped)
        self.assertEqual(list(theirs.values()).count(8 * SIDE**2), 1)
        self.assertLessEqual({n for n, size in theirs.items() if size == 8 * SIDE**2}, set(shared_mappings("self")))


class Declined(forms.Coded, forms.Narrow):
    """The same cases on a device that has no op for compact weights, as the plugins of Tenon 1.0 have none."""

    @classmethod
    def setUpClass(cls):
        cls.host = make_host(DECLINING, *NO_GPUS)

    def compare(self, graph, outputs, expected=None, tolerance=1e-5):
        model = graph.model(*([outputs] if isinstance(outputs, str) else outputs)).SerializeToString()
        expected = reference(model).run(None, graph.feeds) if expected is None else expected
        assert_same(Session(self.host, model).run(graph.feeds), expected, tolerance)

    # These don't compare.
    test_bytes_err_no_more_than_onnx_runtimes = test_bytes_keep_a_nan_or_an_infinity_to_its_row = None

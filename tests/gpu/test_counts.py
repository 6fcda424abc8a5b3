"""What the usual blocks of CNNs and transformers ask of a card. tests/full has the same for real models."""

import tempfile
import unittest
from pathlib import Path

import numpy as np

from tests.conformance.harness import Case
from tests.conformance.test_graphs import encoder, spelled_group_norm, spelled_rms_norm
from tests.decoders import Decoder
from tests.gpu.counting import counts_of


def conv(case, x, before, after, size=1, group=1):
    weights = [case.constant(case.array(shape)) for shape in ([after, before // group, size, size], [after])]
    return case.op("Conv", x, *weights, pads=[size // 2] * 4, group=group)


def dense(case, x, before, after):
    return case.op("MatMul", x, case.constant(case.array([before, after])))


def swish(case, x):
    return case.op("Mul", x, case.op("Sigmoid", x))


def mobile(case):
    """The input's layout, four layers, and a pool and two layers that squeeze and excite; and the output's layout."""
    x = case.op("Relu", conv(case, case.input(case.array([1, 3, 17, 17])), 3, 16, 3))
    wide = swish(case, conv(case, case.op("HardSwish", conv(case, x, 16, 64)), 64, 64, 5, 64))
    squeezed = swish(case, conv(case, case.op("GlobalAveragePool", wide), 64, 8))
    excited = case.op("Mul", wide, case.op("Sigmoid", conv(case, squeezed, 8, 64)))
    return case.op("Add", conv(case, excited, 64, 16), x)


def diffusion(case):
    """Two layouts, two layers and a norm."""
    x = conv(case, case.input(case.array([1, 4, 16, 16])), 4, 32, 3)
    return conv(case, swish(case, spelled_group_norm(case, x, 32, 8)), 32, 4, 3)


def gated(case):
    """A norm and three layers."""
    x = case.input(case.array([1, 9, 64]))
    normal = spelled_rms_norm(case, x, 64)
    gate = case.op("Mul", swish(case, dense(case, normal, 64, 128)), dense(case, normal, 64, 128))
    return case.op("Add", dense(case, gate, 128, 64), x)


def recurrent(case):
    """The inputs' product, and all the steps."""
    weights = [case.constant(case.array([1, 128, size])) for size in (16, 32)]
    return case.op("LSTM", case.input(case.array([50, 1, 16])), *weights, hidden_size=32)


def heavy(case):
    return dense(case, case.input(case.array([1, 1024])), 1024, 1024)


def tied(case):
    """As onnxruntime-genai's builder writes it: 4 MB of codes are the embeddings, and the last layer."""
    codes, scales = (
        case.constant(case.rng.integers(0, 256, [16384, 16, 16], "B")),
        case.constant(case.array([16384, 16])),
    )
    table, ids = case.op("Reshape", codes, case.ints([16384, 256])), case.input(np.array([[3]]))
    x = case.op("com.microsoft.GatherBlockQuantized", table, ids, scales, block_size=32)
    return case.op("com.microsoft.MatMulNBits", x, codes, scales, K=512, N=16384, block_size=32)


def tied_floats(case):
    """The same in f32, as PyTorch exports it."""
    table = case.constant(case.array([2000, 576]))
    return case.op("MatMul", case.op("Gather", table, case.input(np.array([[3]]))), case.op("Transpose", table))


class Counts(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        root = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        ids = np.ones([2, 11], np.int64)
        models = {"encoder": (encoder(np.random.default_rng(0)), {"ids": ids, "mask": ids})}
        models["decoder"] = Decoder("grouped").model, {"past_key_values.0.key": np.zeros(0)}
        models["attention"] = Decoder("Attention").model, {"past_key_values.0.key": np.zeros(0)}
        for build in (mobile, diffusion, gated, recurrent, heavy, tied, tied_floats):
            case = Case(0, 17)
            case.shapes = "static"
            models[build.__name__] = case.model(build(case)), case.feeds
        for name, (model, feeds) in models.items():
            (root / name).mkdir()
            (root / name / "model.onnx").write_bytes(model.SerializeToString())
            np.savez(root / name / "bench", **feeds)
        cls.counts = dict(zip(models, counts_of(*[root / name for name in models]), strict=True))
        cls.token, cls.attention = cls.counts.pop("decoder"), cls.counts.pop("attention")
        cls.tied = [cls.counts.pop(name) for name in ("tied", "tied_floats")]

    def test_a_layer_takes_one_dispatch_with_all_that_follows_it(self):
        dispatches = {name: counts["warm"]["dispatches"] for name, counts in self.counts.items()}
        # The encoder has a lookup, a mask, two norms, attention, four products, and a copy that pads 50 columns.
        self.assertEqual(
            dispatches, {"encoder": 10, "mobile": 9, "diffusion": 5, "gated": 4, "recurrent": 2, "heavy": 1}
        )

    def test_a_warm_run_waits_once_and_makes_nothing(self):
        for name, counts in self.counts.items():
            made = [counts["warm"][kind] for kind in ("waits", "recordings", "pipelines", "allocations")]
            self.assertEqual(made, [1, 0, 0, 0], name)

    def test_a_token_copies_no_cache_and_makes_nothing(self):
        token = self.token
        self.assertEqual([token[kind] for kind in ("waits", "recordings", "pipelines", "allocations")], [1, 0, 0, 0])
        # The lookup, four for the mask's length, and the last layer; and in each layer a product, an append, attention
        # and an addition.
        self.assertEqual(token["dispatches"], 6 + 2 * 4)
        self.assertLess(token["copied_bytes"], 1024)

    def test_nor_does_one_of_a_model_whose_attention_concatenates_its_caches(self):
        self.assertEqual([self.attention[kind] for kind in ("recordings", "pipelines", "allocations")], [0, 0, 0])
        self.assertLess(self.attention["copied_bytes"], 1024)

    def test_a_table_that_is_also_the_last_layer_is_uploaded_once(self):
        for counts in self.tied:
            self.assertIn(counts["load"]["copied_bytes"] >> 20, (4, 5))

    def test_operands_cross_the_bus_once_at_their_own_size(self):
        self.assertEqual(self.counts["heavy"]["warm"]["copied_bytes"], 2 * 1024 * 4)

    def test_a_load_allocates_a_few_blocks_and_a_second_shares_the_weights(self):
        for name, counts in self.counts.items():
            self.assertIn(counts["load"]["allocations"], range(1, 17), name)
        weights = 1024 * 1024 * 4
        self.assertGreater(self.counts["heavy"]["load"]["allocated_bytes"], weights)
        self.assertLess(self.counts["heavy"]["second load"]["allocated_bytes"], weights / 4)

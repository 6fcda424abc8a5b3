"""Small modules through both of PyTorch's exporters, at several opsets, beside PyTorch itself.

TENON_TEST_SEEDS is the number of seeds for each kind of module.
"""

import contextlib
import io
import logging
import os
import unittest
import warnings

import onnx
import torch
import transformers

from tests.conformance.harness import Case, hosts, open_session
from tests.exports.modules import MAKERS
from tests.models import assert_same, reference
from tools.models.exporting import module_of

SEEDS = int(os.environ.get("TENON_TEST_SEEDS", "6"))
OPSETS = {False: (10, 11, 13, 16, 17, 20), True: (18, 20, 21, 23)}  # by whether the exporter is dynamo
TOLERANCE = 1e-4


def exported(module, inputs, dynamo, opset):
    names = [f"x{i}" for i in range(len(inputs))]
    settings = {"input_names": names, "opset_version": opset, "dynamo": dynamo}
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        file = None if dynamo else io.BytesIO()
        program = torch.onnx.export(module, tuple(inputs), file, **settings)
    model = program.model_proto.SerializeToString() if dynamo else file.getvalue()
    kept = {port.name for port in onnx.load_from_string(model).graph.input}
    return model, {name: x.numpy() for name, x in zip(names, inputs, strict=True) if name in kept}


class Sweep(unittest.TestCase):
    def setUp(self):
        self.enterContext(torch.no_grad())
        self.enterContext(warnings.catch_warnings(action="ignore"))
        logging.disable(logging.CRITICAL)
        self.addCleanup(logging.disable, logging.NOTSET)

    def check(self, name, seed):
        """Returns whether the export means what the module does. If not, ONNX Runtime tells what it does mean."""
        case, dynamo = Case([seed, *name.encode()]), seed % 2 == 1
        torch.manual_seed(seed)
        function, *inputs = MAKERS[name](case)
        module = module_of(function, function).eval()
        right = [y.numpy() for y in torch.utils._pytree.tree_leaves(module(*inputs))]
        try:
            model, feeds = exported(module, inputs, dynamo, case.pick(*OPSETS[dynamo]))
            theirs = reference(model).run(None, feeds)
        except Exception:
            return False
        ours = open_session(model).run(feeds)
        try:
            assert_same(ours, right, TOLERANCE)
        except AssertionError:
            assert_same(ours, theirs, TOLERANCE)
            return False
        return True

    def test_each_kind_of_module(self):
        faithful = []
        for name in MAKERS:
            for seed in range(SEEDS):
                with self.subTest(name, seed=seed):
                    faithful += [name] * self.check(name, seed)
        self.assertEqual(set(faithful), set(MAKERS))
        self.assertGreater(len(faithful), 0.6 * SEEDS * len(MAKERS))

    def test_a_batch_that_is_padded_on_the_left_through_llama(self):
        torch.manual_seed(0)
        sizes = {"hidden_size": 32, "intermediate_size": 48, "num_attention_heads": 4, "num_key_value_heads": 2}
        llama = transformers.LlamaModel(transformers.LlamaConfig(vocab_size=50, num_hidden_layers=2, **sizes))
        module = module_of(llama, lambda ids, mask: llama(ids, mask, use_cache=False).last_hidden_state).eval()
        inputs = [torch.randint(0, 50, [2, 6]), (torch.arange(6) >= torch.tensor([[0], [3]])).long()]
        model, feeds = exported(module, inputs, True, 23)
        self.assertIn(b"Attention", model)
        for host in hosts().values():
            assert_same(open_session(model, host).run(feeds), [module(*inputs).numpy()], TOLERANCE)

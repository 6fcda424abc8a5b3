"""One buffer as an input and as an output, as a decoder's cache is."""

import numpy as np

from tests.conformance.harness import BACKEND, SEEDS, Case, Comparison, hosts, open_session
from tests.conformance.test_attention import GQA
from tests.models import Graph, assert_same, reference

CACHES = ("past_key", "past_value")


class Decoder:
    """One layer with a cache of a fixed size, in a random form."""

    def __init__(self, seed):
        case = self.case = Case(seed)
        case.shapes = "ranked"
        self.batch, self.shared, self.size = case.pick(1, 1, 2), case.number(1, 3), case.pick(8, 16, 48, 80)
        self.heads = self.shared * case.pick(1, 2, 3, 5)
        self.is_packed, self.capacity = case.pick(True, False), case.pick(40, 70)
        self.settings = {"num_heads": self.heads, "kv_num_heads": self.shared}
        self.settings |= case.pick({}, {}, {"local_window_size": 3}, {"softcap": 2.0}, {"scale": 0.1})
        self.tables = []
        if self.size % 16 == 0 and case.pick(True, True, False):
            angles = case.array([self.capacity, case.pick(8, self.size // 2)])
            self.tables = [case.constant(np.cos(angles)), case.constant(np.sin(angles))]
            self.settings |= {"do_rotary": 1, "rotary_interleaved": case.number(0, 1)}
        shape = [self.batch, self.shared, self.capacity, self.size]
        self.caches = {name: case.array(shape) for name in CACHES}
        names = {name: case.input(array, name) for name, array in (self.step(0, 1) | self.caches).items()}
        order = ["query", "key", "value", *CACHES, "last", "total"]
        self.outputs = case.op(GQA, *[names.get(name, "") for name in order], *self.tables, outputs=3, **self.settings)

    def step(self, start, length):
        widths = {"query": self.heads, "key": self.shared, "value": self.shared}
        widths = {"query": sum(widths.values())} if self.is_packed else widths
        feeds = {name: self.case.array([self.batch, length, heads * self.size]) for name, heads in widths.items()}
        return feeds | {"last": np.full(self.batch, start + length - 1, "i"), "total": np.array(start + length, "i")}

    def model(self, *more):
        return self.case.model(*self.outputs, *more).SerializeToString()


class InPlace(Comparison):
    def test_a_cache_is_appended_to_and_its_other_rows_stay(self):
        """For a GPU the host copies, so one case shows as much as many, each of which it would have to compile."""
        for seed in range(SEEDS // 3 if BACKEND == "cpu" else 1):
            decoder = Decoder(seed)
            theirs, start, steps = reference(decoder.model()), 0, []
            caches = dict(decoder.caches)
            for length in (decoder.case.pick(1, 6, 33), 1, 3 if decoder.batch == 1 else 1, 1):
                feeds = decoder.step(start, length)
                y, *presents = theirs.run(None, feeds | caches)
                start += length
                # With buffers apart, ONNX Runtime clears the rows that aren't in use.
                for name, present in zip(CACHES, presents, strict=True):
                    caches[name] = np.concatenate([present[:, :, :start], caches[name][:, :, start:]], 2)
                steps.append((feeds, [y, *caches.values()]))
            for label, host in list(hosts().items())[: None if BACKEND == "cpu" else 1]:
                with self.subTest(seed=seed, host=label):
                    ours, own = open_session(decoder.model(), host), {k: v.copy() for k, v in decoder.caches.items()}
                    for feeds, expected in steps:
                        results = [np.empty_like(expected[0]), *own.values()]
                        ours.run_into(feeds | own, results)
                        assert_same(results, expected)

    def test_any_output_may_replace_any_input(self):
        graph = Graph()
        a, b = np.arange(9, dtype="f").reshape(3, 3), np.ones([3, 3], "f")
        names = [graph.input(a), graph.input(b)]
        model = graph.model(graph.op("MatMul", *names), graph.op("Transpose", names[0])).SerializeToString()
        for host in hosts().values():
            own = [a.copy(), b.copy()]
            open_session(model, host).run_into(dict(zip(names, own, strict=True)), own)
            assert_same(own, [a @ b, a.T])

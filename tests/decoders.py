"""Tiny decoders with seeded weights, in the forms that exporters write, and ONNX Runtime's way through them."""

import numpy as np
from onnx import helper

from tests.conformance.test_compact import packed
from tests.models import Graph, reference

VOCABULARY, SIZE, HEADS = 50, 16, 2
WIDTH = SIZE * HEADS
FORMS = ("grouped", "grouped in f16", "joined", "joined in f16", "spelled", "Attention", "MultiHeadAttention", "merged")


class Decoder:
    """Two layers. `grouped` is as onnxruntime-genai's builder writes it, `joined` grows its cache by Concat, and
    `merged` has that in both branches of an If, as Optimum does. `spelled` is as PyTorch exports it, with shared heads
    and a mask that it makes from the cache's shape. The others give their caches to the op of that name."""

    def __init__(self, form, seed=0):
        self.form, self.rng, self.dtype = form, np.random.default_rng(seed), "e" if "f16" in form else "f"
        self.cache_heads = 1 if form == "spelled" else HEADS
        graph = self.graph = Graph(23)
        graph.input(np.zeros([], "q"), "input_ids", ["batch", "tokens"])
        if not form.endswith("Attention"):
            graph.input(np.zeros([], "q"), "attention_mask", ["batch", "total"])
        self.caches = [f"{layer}.{part}" for layer in range(2) for part in ("key", "value")]
        for name in self.caches:
            graph.input(np.zeros([], self.dtype), f"past_key_values.{name}", ["batch", self.cache_heads, "past", SIZE])
        if not form.startswith("grouped"):
            graph.input(np.zeros([], "q"), "position_ids", ["batch", "tokens"])
        names = ["logits", *[f"present.{name}" for name in self.caches]]
        if form == "merged":
            branches = {}
            for label in ("then", "else"):
                self.rng, body = np.random.default_rng(seed), Graph(23, prefix=label)
                branches[f"{label}_branch"] = body.body(*self.layers(body, has_past=label == "then"))
            graph.op("If", graph.input(np.zeros([1], "?"), "use_cache_branch"), outputs=names, **branches)
        else:
            for result, name in zip(self.layers(graph), names, strict=True):
                graph.op("Identity", result, outputs=[name])
        self.model = graph.model(*names)
        if form == "merged":
            self.model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
        self.bytes = self.model.SerializeToString()
        self.theirs = reference(self.bytes)

    def reals(self, graph, *shape):
        return graph.constant(self.rng.standard_normal(shape), self.dtype)

    def dense(self, graph, x, columns):
        codes = graph.constant(packed(self.rng.integers(0, 16, [columns, 1, WIDTH]), 4))
        scales = graph.constant(self.rng.uniform(0.02, 0.05, [columns, 1]), self.dtype)
        return graph.op("com.microsoft.MatMulNBits", x, codes, scales, K=WIDTH, N=columns, bits=4, block_size=WIDTH)

    def layers(self, graph, has_past=True):
        x, presents = graph.op("Gather", self.reals(graph, VOCABULARY, WIDTH), "input_ids"), []
        if not self.form.startswith("grouped"):
            x = graph.op("Add", x, graph.op("Gather", self.reals(graph, 400, WIDTH), "position_ids"))
        for layer in range(2):
            parts = [self.dense(graph, x, heads * SIZE) for heads in (HEADS, self.cache_heads, self.cache_heads)]
            pasts = [f"past_key_values.{layer}.{part}" for part in ("key", "value")]
            ways = {"grouped": self.grouped, "spelled": self.spelled, "joined": self.joined, "merged": self.joined}
            attend = ways.get(self.form.split()[0], self.by_one_op)
            y, *caches = attend(graph, parts, pasts if has_past else [])
            x, presents = graph.op("Add", x, y), presents + caches
        return [self.dense(graph, x, VOCABULARY), *presents]

    def grouped(self, graph, parts, pasts):
        count = graph.op("ReduceSum", "attention_mask", graph.ints([1]), keepdims=0)
        last = graph.op("Cast", graph.op("Sub", count, graph.ints([1])), to=6)
        total = graph.op("Cast", graph.op("Gather", graph.op("Shape", "attention_mask"), graph.ints(1)), to=6)
        angles = self.rng.uniform(0, 6, [400, SIZE // 2])
        tables = [graph.constant(turn(angles), self.dtype) for turn in (np.cos, np.sin)]
        settings = {"num_heads": HEADS, "kv_num_heads": HEADS, "do_rotary": 1}
        return graph.op(
            "com.microsoft.GroupQueryAttention", *parts, *pasts, last, total, *tables, outputs=3, **settings
        )

    def joined(self, graph, parts, pasts):
        shape = graph.ints([0, 0, HEADS, SIZE])
        q, *caches = [graph.op("Transpose", graph.op("Reshape", x, shape), perm=[0, 2, 1, 3]) for x in parts]
        if pasts:
            caches = [graph.op("Concat", past, new, axis=2) for past, new in zip(pasts, caches, strict=True)]
        keys = graph.op("Sub", graph.op("CumSum", "attention_mask", graph.ints(1)), graph.ints(1))
        seen = graph.op(
            "LessOrEqual",
            graph.op("Unsqueeze", keys, graph.ints([1, 2])),
            graph.op("Unsqueeze", "position_ids", graph.ints([1, 3])),
        )
        y = graph.op("Transpose", graph.op("Attention", q, *caches, seen), perm=[0, 2, 1, 3])
        return [graph.op("Reshape", y, graph.ints([0, 0, WIDTH])), *caches]

    def by_one_op(self, graph, parts, pasts):
        if self.form == "Attention":
            heads = {"q_num_heads": HEADS, "kv_num_heads": HEADS}
            return graph.op("Attention", *parts, "", *pasts, outputs=3, is_causal=1, **heads)
        op = "com.microsoft.MultiHeadAttention"
        return graph.op(op, *parts, "", "", "", *pasts, outputs=3, num_heads=HEADS, unidirectional=1)

    def spelled(self, graph, parts, pasts):
        def size(x, axis):
            return graph.op("Gather", graph.op("Shape", x), graph.ints(axis))

        def listed(*sizes):
            entries = [
                graph.ints([x]) if isinstance(x, int) else graph.op("Unsqueeze", x, graph.ints([0])) for x in sizes
            ]
            return graph.op("Concat", *entries, axis=0)

        def repeated(x):
            wide = graph.op(
                "Expand", graph.op("Unsqueeze", x, graph.ints([2])), listed(size(x, 0), 1, HEADS, size(x, 2), SIZE)
            )
            return graph.op("Reshape", wide, listed(size(x, 0), HEADS, size(x, 2), SIZE))

        shape, pasts = graph.ints([0, 0, -1, SIZE]), [graph.op("Concat", past, axis=-2) for past in pasts]
        q, *fresh = [graph.op("Transpose", graph.op("Reshape", x, shape), perm=[0, 2, 1, 3]) for x in parts]
        caches = [graph.op("Concat", past, new, axis=-2) for past, new in zip(pasts, fresh, strict=True)]
        keys, values = map(repeated, caches)
        total, one = size(keys, 2), graph.ints(1)
        queries = graph.op("Unsqueeze", graph.op("Range", size(pasts[0], 2), total, one), graph.ints([1]))
        seen = graph.op("LessOrEqual", graph.op("Range", graph.ints(0), total, one), queries)
        mask = graph.op("Where", seen, graph.constant(0, "f"), graph.constant(np.finfo("f").min, "f"))
        scores = graph.op("MatMul", q, graph.op("Transpose", keys, perm=[0, 1, 3, 2]))
        weights = graph.op("Softmax", graph.op("Add", graph.op("Div", scores, graph.constant(3, "f")), mask), axis=-1)
        y = graph.op("Transpose", graph.op("MatMul", weights, values), perm=[0, 2, 1, 3])
        return [graph.op("Reshape", y, graph.ints([0, 0, WIDTH])), *caches]

    def whole(self, tokens):
        """ONNX Runtime's logits and caches for all the tokens at once, which owe nothing to any carrying."""
        tokens = np.atleast_2d(tokens)
        feeds = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "use_cache_branch": np.array([False])}
        feeds["position_ids"] = np.ones_like(tokens).cumsum(1) - 1
        shape = [len(tokens), self.cache_heads, 0, SIZE]
        feeds |= {f"past_key_values.{x}": np.zeros(shape, self.dtype) for x in self.caches}
        return self.theirs.run(None, {name: feeds[name] for name in self.graph.feeds})

    def greedy(self, prompt, count):
        tokens = list(prompt)
        for _ in range(count):
            tokens.append(int(self.whole(tokens)[0][0, -1].argmax()))
        return tokens[len(prompt) :]

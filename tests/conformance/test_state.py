"""Outputs that a session carries into its next run."""

import numpy as np

from tests.conformance.harness import BACKEND, Comparison, hosts, open_session
from tests.decoders import FORMS, HEADS, SIZE, VOCABULARY, Decoder
from tests.models import Graph, assert_same, reference
from tools.tenon_ctypes import State, TenonError, memory_use, reset_peaks

# A GPU compiles each form's kernels, and all that become GroupQueryAttention are alike to it.
TESTED_FORMS = FORMS if BACKEND == "cpu" else ("grouped", "grouped in f16", "joined", "merged")


def counter(before="state", after="stateN", dims=(2, "batch")):
    """It adds each x to its state, and gives the sum."""
    graph = Graph()
    x, state = graph.input(np.zeros([], "f"), "x", [None, 1]), graph.input(np.zeros([], "f"), before, dims)
    total = graph.op("Add", state, graph.op("Transpose", x), outputs=[after])
    return graph.model(graph.op("Neg", total), total).SerializeToString()


class Decoding(Comparison):
    def test_any_steps_and_cuts_give_what_the_whole_text_does(self):
        for seed, form in enumerate(TESTED_FORMS):
            decoder, tolerance = Decoder(form), 5e-3 if "f16" in form else 1e-5
            for label, host in hosts().items():
                with self.subTest(form=form, host=label):
                    rng, state = np.random.default_rng(seed), State(open_session(decoder.bytes, host))
                    tokens = np.zeros([1 + seed % 2, 0], "q")
                    for count in (5, 1, 1, -3, 70, 1, -76, 2, 1) if BACKEND == "cpu" else (5, 1, -2, 70, 1):
                        if count < 0:
                            tokens = tokens[:, : max(tokens.shape[1] + count, 0)]
                            state.truncate(tokens.shape[1])
                            continue
                        new = rng.integers(0, VOCABULARY, [len(tokens), count])
                        tokens = np.concatenate([tokens, new], 1)
                        logits, *caches = decoder.whole(tokens)
                        assert_same(state.run({"input_ids": new}), [logits[:, -count:]], tolerance)
                        assert_same([state.read(f"present.{name}") for name in decoder.caches], caches, tolerance)
                        self.assertEqual(state.length, tokens.shape[1])

    def test_a_saved_cache_starts_another_state_which_shares_nothing(self):
        for form in ("grouped", "joined", "merged"):
            decoder = Decoder(form)
            session = open_session(decoder.bytes)
            first, second = State(session), State(session, capacity=5)
            first.run({"input_ids": np.array([[1, 2, 3]])})
            saved = {name: first.read(name) for name in decoder.graph.feeds if name.startswith("past")}
            copies = [each.copy() for each in saved.values()]
            second.run({"input_ids": np.array([[4]])} | saved)
            for state, tokens in ((first, [1, 2, 3, 9]), (second, [1, 2, 3, 4, 8]), (second, [1, 2, 3, 4, 8, 7])):
                feeds = {"input_ids": np.array([tokens[-1:]]), "attention_mask": np.ones([1, len(tokens)], "q")}
                assert_same(state.run(feeds), [decoder.whole(tokens)[0][:, -1:]])
            assert_same(list(saved.values()), copies, 0)

    def test_every_form_without_an_if_appends_in_place(self):
        for form in FORMS[:-1] if BACKEND == "cpu" else ["Attention"]:
            host, prompt = next(iter(hosts().values())), {"input_ids": np.ones([1, 300], "q")}
            session = open_session(Decoder(form).bytes, host)
            state = State(session, capacity=320)
            for feeds in (prompt, *[{"input_ids": np.array([[1]])}] * 2):
                reset_peaks(host)
                before = memory_use(host).bytes
                state.run(feeds)
            # Each of the four caches is larger than this.
            self.assertLess(memory_use(host).peak_bytes - before, 300 * SIZE * 4, form)

    def test_a_cache_that_another_node_reads_or_that_outgrows_the_tokens_gets_no_spare_rows(self):
        for copies, is_read in ((1, True), (2, False)):
            graph = Graph(23)
            x = graph.input(np.zeros([], "f"), "inputs_embeds", ["batch", "tokens", 4])
            pasts = [graph.input(np.zeros([], "f"), f"past_{part}", ["batch", 1, "past", 4]) for part in "kv"]
            x = graph.op("Tile", graph.op("Unsqueeze", x, graph.ints([1])), graph.ints([1, 1, copies, 1]))
            y, keys, values = graph.op("Attention", x, x, x, "", *pasts, outputs=["y", "present_k", "present_v"])
            if is_read:
                y = graph.op("Add", y, graph.op("ReduceMean", keys))
            model = graph.model(y, keys, values).SerializeToString()
            state, caches = State(open_session(model)), dict.fromkeys(pasts, np.zeros([1, 1, 0, 4], "f"))
            for step in np.random.default_rng(0).random([3, 1, 2, 4], "f"):
                expected, *presents = reference(model).run(None, caches | {"inputs_embeds": step})
                assert_same(state.run({"inputs_embeds": step}), [expected])
                caches = dict(zip(pasts, presents, strict=True))

    def test_a_step_that_is_refused_leaves_it_as_it_was(self):
        decoder = Decoder("grouped")
        state, one = State(open_session(decoder.bytes)), {"input_ids": np.array([[3]])}
        state.run({"input_ids": np.array([[1, 2]])})
        for feeds, saying in (
            ({"input_ids": np.array([[VOCABULARY]])}, "Gather"),
            ({"input_ids": np.ones([1, 399], "q")}, "GroupQueryAttention"),
            ({"input_ids": np.ones([2, 1], "q")}, "batch"),
            (one | {"attention_mask": np.ones([1, 2], "q")}, "has 2 columns; expected 3"),
            (one | {"past_key_values.0.key": state.read("present.0.key")}, "only be given while that is empty"),
            ({}, 'missing input "input_ids"'),
        ):
            with self.assertRaisesRegex(TenonError, saying):
                state.run(feeds)
        assert_same(state.run(one), [decoder.whole([1, 2, 3])[0][:, -1:]])

    def test_a_batch_with_padding_gives_what_feeding_back_does(self):
        decoder, ids = Decoder("joined"), np.arange(12).reshape(2, 6)
        mask = np.array([[1] * 6, [0, 0, 1, 1, 1, 1]])
        positions = np.maximum(mask.cumsum(1) - 1, 0)
        empty = {name: np.zeros([2, HEADS, 0, SIZE], "f") for name in decoder.graph.feeds if name.startswith("past")}
        state, pasts = State(open_session(decoder.bytes)), empty
        for start, end in ((0, 4), (4, 5), (5, 6)):
            feeds = {"input_ids": ids[:, start:end], "position_ids": positions[:, start:end]}
            feeds["attention_mask"] = mask[:, :end]
            logits, *presents = decoder.theirs.run(None, feeds | pasts)
            assert_same(state.run(feeds), [logits])
            pasts = dict(zip(pasts, presents, strict=True))

    def test_it_makes_no_mask_after_one_that_hid_a_token(self):
        state = State(open_session(Decoder("grouped").bytes))
        state.run({"input_ids": np.ones([2, 2], "q"), "attention_mask": np.array([[1, 1], [1, 0]])})
        with self.assertRaisesRegex(TenonError, "once a mask has hidden a token"):
            state.run({"input_ids": np.ones([2, 1], "q")})

    def test_an_encoders_cache_outlasts_the_empty_one_that_later_steps_give(self):
        graph, then, otherwise = Graph(), Graph(prefix="t"), Graph(prefix="e")
        graph.input(np.zeros([], "q"), "input_ids", ["batch", "tokens"])
        heard = graph.input(np.zeros([], "f"), "encoder_hidden_states", ["batch", 1, "frames", 2])
        past = graph.input(np.zeros([], "f"), "past_key_values.0.encoder.key", ["batch", 1, "frames_out", 2])
        branches = {
            "then_branch": then.body(then.op("Neg", past), then.op("Neg", then.constant(np.zeros([0, 1, 1, 2], "f")))),
            "else_branch": otherwise.body(otherwise.op("Neg", heard), otherwise.op("Identity", heard)),
        }
        names = ["y", "present.0.encoder.key"]
        graph.op("If", graph.input(np.zeros([1], "?"), "use_cache_branch"), outputs=names, **branches)
        state, sound = State(open_session(graph.model(*names).SerializeToString())), np.ones([1, 1, 3, 2], "f")
        for step in range(4):
            assert_same(state.run({"input_ids": np.array([[1]]), heard: sound * (1 + step)}), [-sound])
            state.truncate(1)


class Streams(Comparison):
    def test_each_usual_pair_of_names_is_found(self):
        pairs = [("state", "stateN"), ("h", "hn"), ("c0", "c_n"), ("states", "new_states"), ("cache_in", "cache_out")]
        for before, after in [*pairs, ("past_conv.3", "present_conv.3"), ("input_state", "output_state")]:
            state, x = State(open_session(counter(before, after))), np.array([[1], [2], [3]], "f")
            for count in (1, 2):
                assert_same(state.run({"x": x}), [-count * np.tile(x.T, [2, 1])])

    def test_other_names_are_the_apps_to_pair(self):
        session = open_session(counter("image_in", "image_out"))
        for carries, saying in (({}, "usual names"), ({"image_out": "image_inn"}, 'did you mean "image_in"')):
            with self.assertRaisesRegex(TenonError, saying):
                State(session, **carries)
        state = State(session, image_out="image_in")
        with self.assertRaisesRegex(TenonError, "empty"):
            state.read("image_in")
        for _ in range(2):
            state.run({"x": np.ones([1, 1], "f")})
        with self.assertRaisesRegex(TenonError, "can only be reset"):
            state.truncate(1)
        assert_same([state.read("image_in")], [np.full([2, 1], 2, "f")])
        state.truncate(0)
        assert_same(state.run({"x": np.ones([4, 1], "f")}), [-np.ones([2, 4], "f")])

    def test_a_first_value_that_cannot_be_told_is_asked_for(self):
        state, x = State(open_session(counter(dims=[None, None]))), np.ones([1, 1], "f")
        with self.assertRaisesRegex(TenonError, "can't tell its first value"):
            state.run({"x": x})
        state.run({"x": x, "state": np.array([[5, 6]], "f")})
        assert_same(state.run({"x": x}), [np.array([[-7, -8]], "f")])

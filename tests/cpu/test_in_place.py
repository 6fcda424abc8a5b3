"""Where the CPU plugin must not append to a cache in place."""

import unittest

import numpy as np

from tests.conformance.harness import hosts, open_session
from tests.conformance.test_in_place import Decoder
from tests.models import assert_same, reference
from tools.tenon_ctypes import TenonError


class Appending(unittest.TestCase):
    def test_a_past_that_has_another_reader_keeps_its_rows_for_that(self):
        decoder = Decoder(0)
        later = decoder.case.op("Add", "past_key", decoder.case.op("ReduceMax", decoder.outputs[0]))
        feeds = decoder.step(0, 4)
        expected = reference(decoder.model(later)).run(None, feeds | decoder.caches)
        for host in hosts().values():
            own = {name: cache.copy() for name, cache in decoder.caches.items()}
            results = [np.empty_like(expected[0]), *own.values(), np.empty_like(expected[3])]
            open_session(decoder.model(later), host).run_into(feeds | own, results)
            assert_same(results[::3], expected[::3])
            assert_same([results[1][:, :, :4]], [expected[1][:, :, :4]])

    def test_caches_that_are_crossed_or_too_small_are_never_wrong(self):
        decoder = Decoder(1)
        feeds = decoder.step(5, 1)
        expected = reference(decoder.model()).run(None, feeds | decoder.caches)
        for host in hosts().values():
            session, own = open_session(decoder.model(), host), {k: v.copy() for k, v in decoder.caches.items()}
            y = np.empty_like(expected[0])
            short = {name: cache[:, :, :5].copy() for name, cache in own.items()}
            with self.assertRaisesRegex(TenonError, "the result is .* but the tensor given for it is"):
                session.run_into(feeds | short, [y, *short.values()])
            with self.assertRaisesRegex(TenonError, "GroupQueryAttention"):
                session.run_into(feeds | own | {"last": feeds["last"] + decoder.capacity}, [y, *own.values()])
            assert_same(
                [*short.values(), *own.values()], [x[:, :, :n] for n in (5, 99) for x in decoder.caches.values()], 0
            )
            session.run_into(feeds | own, [y, own["past_value"], own["past_key"]])
            assert_same([y, own["past_value"][:, :, :6]], [expected[0], expected[1][:, :, :6]])

"""Each family of ops on awkward tensors, beside a plain reference and between guard bytes."""

import unittest

import numpy as np

from tests.conformance.harness import SEEDS, Case, hosts, open_session
from tests.conformance.plain_ops import OPS, check


def odd(case, rank):
    return case.array([case.pick(1, 3, 5, 7, 17, 33)] + [case.pick(1, 3, 5) for _ in range(rank - 1)]).T.copy()


def with_specials(case):
    x = case.array([3, 5, 7, 19])
    x.flat[case.numbers(6, 0, x.size - 1)] = [np.nan, np.inf, -np.inf] * 2
    return x


class Edges(unittest.TestCase):
    def check_every_op(self, make_input):
        for name, build in OPS.items():
            for seed in range(1 + SEEDS // 20):
                case = Case(seed)
                output, plain = build(case, make_input(case))
                for setup, host in hosts().items():
                    with self.subTest(op=name, seed=seed, setup=setup):
                        check(open_session(case.model(output).SerializeToString(), host), case.feeds, plain)

    def test_odd_sizes(self):
        self.check_every_op(lambda case: odd(case, case.number(1, 4)))

    def test_rank_6(self):
        self.check_every_op(lambda case: odd(case, 6))

    def test_empty_tensors(self):
        self.check_every_op(lambda case: case.array([0, 3, 5, 7]))

    def test_very_long_rows_whose_mean_is_not_zero(self):
        self.check_every_op(lambda case: case.array([1, case.number(140_000, 200_000)]) + np.float32(3))

    def test_nan_and_infinity(self):
        self.check_every_op(with_specials)

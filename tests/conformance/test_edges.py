"""Each family of ops on awkward tensors, beside a plain reference and between guard bytes."""

import unittest

import numpy as np

from tests.conformance.harness import SEEDS, Case, Comparison, hosts, open_session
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


class LongRows(Comparison):
    def test_rows_too_long_for_one_kernel(self):
        case = Case(0)
        x = case.array([1, 2**22 + 5])
        wide = x.astype(np.float64)
        row = case.input(x)
        results = [case.op("Softmax", row), case.op("LayerNormalization", row, case.input(np.ones_like(x[0])))]
        right = [np.exp(wide) / np.exp(wide).sum(), (wide - wide.mean()) / np.sqrt(wide.var() + 1e-5)]
        self.compare(case, results, [each.astype(np.float32) for each in right])

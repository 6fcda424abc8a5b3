"""What the CPU plugin's options change, and what they leave alone."""

import unittest
from pathlib import Path

import numpy as np

from tests.conformance.harness import NO_GPUS, Case, hosts
from tests.models import assert_same
from tools.tenon_ctypes import Session, make_host


def run(case, output, option):
    host = make_host(f"backends.cpu.options.{option}", *NO_GPUS)
    return Session(host, case.model(output).SerializeToString()).run(case.feeds)[0]


def convolve(x, weights):
    windows = np.lib.stride_tricks.sliding_window_view(x.astype(float), (3, 3), (2, 3))
    return np.einsum("nchwij,fcij->nfhw", windows, weights.astype(float), optimize=True)


def as_bf16(array):
    bits = array.view(np.uint32)
    return ((bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000).view(np.float32)


class Options(unittest.TestCase):
    def test_winograd_has_a_bounded_error_and_can_be_turned_off(self):
        for channels in (32, 512):
            case = Case(channels)
            x, weights = case.array([1, channels, 18, 18]), case.array([64, channels, 3, 3])
            mix = case.array([18 - 2, 40])
            y = case.op("MatMul", case.op("Conv", case.input(x), case.constant(weights)), case.constant(mix))
            exact = convolve(x, weights) @ mix
            fastest, direct = (run(case, y, f"convolution={way}") for way in ("fastest", "direct"))
            self.assertFalse(np.array_equal(fastest, direct))
            for result in (fastest, direct):
                np.testing.assert_allclose(result, exact, rtol=0, atol=1e-5 * np.abs(exact).max())

    def test_bf16_rounds_the_factors_and_not_the_sums(self):
        has_bf16 = "avx512vnni" in hosts() and "avx512_bf16" in Path("/proc/cpuinfo").read_text()
        rounded = as_bf16 if has_bf16 else np.asarray
        for channels in (1, 16, 37):
            case = Case(channels)
            x, weights = case.array([2, channels, 6, 7]), case.array([70, channels, 3, 3])
            a, b = case.array([5, channels]), case.array([channels, 70])
            for y, exact in (
                (case.op("Conv", case.input(x), case.constant(weights)), convolve(rounded(x), rounded(weights))),
                (case.op("MatMul", case.input(a), case.constant(b)), rounded(a).astype(float) @ rounded(b)),
            ):
                np.testing.assert_allclose(run(case, y, "precision=bf16"), exact, rtol=0, atol=1e-4)

    def test_denormals_are_zero_only_between_learned_layers_and_unless_they_are_kept(self):
        case = Case(0)
        tiny, first, second = np.full([50, 32], 1e-40, "f"), case.array([32, 32]), case.array([32, 32]) * 1e30
        x = case.input(tiny)
        hidden = case.op("MatMul", x, case.constant(first))
        y, exact = case.op("MatMul", hidden, case.constant(second)), tiny.astype("d") @ first @ second
        np.testing.assert_array_equal(run(case, y, "denormals=flush"), 0)
        assert_same([run(case, y, "denormals=keep")], [exact.astype("f")], 1e-3)
        self.assertGreater((tiny + tiny)[0, 0], 0, "the app's own arithmetic is as it was")
        np.testing.assert_allclose(run(case, hidden, "denormals=flush"), tiny.astype("d") @ first, atol=1e-43)
        np.testing.assert_array_equal(run(case, case.op("Add", x, x), "denormals=flush"), tiny + tiny)

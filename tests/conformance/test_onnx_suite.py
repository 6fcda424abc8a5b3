"""ONNX's own tests, through the library. tests/cli and tests/gpu run them through the command line."""

import unittest

from tests.conformance.harness import BACKEND, gpu_host, hosts
from tests.conformance.onnx_cases import FAILING, IN_F32_ON_GPUS, NOT_ON_GPUS, all_cases, check_cases, sample_of_cases
from tools.tenon_ctypes import Session


def runner(host, strict):
    return lambda case: Session(host, case.file, BACKEND, strict).run(case.feeds())


class OnnxSuite(unittest.TestCase):
    def test_each_case_passes_unless_it_is_listed(self):
        first, *_, last = hosts().values()
        if BACKEND == "cpu":
            for host in (first, last):
                check_cases(self, all_cases(), runner(host, True))
            return
        cases = sample_of_cases(BACKEND, 150)
        whole = [case for case in cases if case.suits_gpus]
        check_cases(self, whole, runner(first, True), FAILING | NOT_ON_GPUS)
        rest = [case for case in cases if not case.suits_gpus or case.name in NOT_ON_GPUS]
        check_cases(self, [case for case in rest if case.name not in IN_F32_ON_GPUS], runner(first, False))
        wide = [case for case in rest if case.name in IN_F32_ON_GPUS]
        check_cases(self, wide, runner(gpu_host(precision="f32"), False))

    def test_the_lists_name_real_cases_and_stay_short(self):
        def share_passing(cases, excused):
            return sum(case.name not in excused for case in cases) / len(cases)

        cases = all_cases()
        self.assertLessEqual(set(FAILING), {case.name for case in cases})
        self.assertLessEqual(set(NOT_ON_GPUS), {case.name for case in cases if case.suits_gpus} - set(FAILING))
        self.assertLessEqual(len(FAILING), 40)
        self.assertLessEqual(len(NOT_ON_GPUS), 46)
        self.assertGreaterEqual(share_passing([case for case in cases if case.suite == "node"], FAILING), 0.97)
        self.assertGreaterEqual(share_passing([case for case in cases if "pytorch" in case.suite], FAILING), 0.9)
        self.assertGreaterEqual(share_passing([case for case in cases if case.suits_gpus], FAILING | NOT_ON_GPUS), 0.85)

"""ONNX's own cases through the command line, with each GPU plugin first."""

from tests.cli.harness import CliTest
from tests.conformance.onnx_cases import FAILING, IN_F32_ON_GPUS, NOT_ON_GPUS, check_cases, sample_of_cases
from tools.tenon_ctypes import BUILD


class OnnxCases(CliTest):
    needs_drivers = True

    def test_a_sample_passes_and_stays_on_the_gpu_unless_it_is_listed(self):
        for backend, other in [("vulkan", "opencl"), ("opencl", "vulkan")]:
            words = [
                f"--backend={backend}",
                f"--set=backends.{other}.enabled=false",
                f"--cache-dir={BUILD / 'test-cache'}",
            ]

            def run(case, words=words, backend=backend):
                is_whole = case.suits_gpus and case.name not in NOT_ON_GPUS
                wide = [f"--set=backends.{backend}.options.precision=f32"] * (case.name in IN_F32_ON_GPUS)
                return self.run_onnx_case(case, *words, *wide, *["--strict"] * is_whole)

            check_cases(self, sample_of_cases(f"{backend} first", 40), run, FAILING)

    def test_the_gpus_take_every_op_but_those_whose_size_or_text_needs_the_cpu(self):
        ops = self.json("ops", f"--cache-dir={BUILD / 'test-cache'}")["ops"]
        for backend in ("vulkan", "opencl"):
            missing = {
                op["name"] for op in ops if op["backends"][backend]["support"] == "no" and op["family"] != "text"
            }
            self.assertEqual(missing, {"NonZero", "Compress", "Unique", "NonMaxSuppression"})

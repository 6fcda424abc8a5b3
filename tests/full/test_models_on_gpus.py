"""The models of `./dev models` on each GPU backend, with their trials."""

import unittest

from tests.conformance.harness import gpu_host
from tests.full.test_real_models import MATCHED, check
from tests.models import reference
from tools.model_cache import model_path, sample_inputs
from tools.tenon_ctypes import Session, make_host

# These need NonZero.
NOT_WHOLE_ON_GPUS = {"mask-rcnn", "piper"}

# A software device takes minutes for the upscaler's large picture. The segmenter's is larger still, and is kept.
FIRST_SAMPLE = {"upscaler": "both"}


class ModelsOnGpus(unittest.TestCase):
    def check_each(self, backend):
        log = []
        host = gpu_host(backend=backend, trial_log=log)
        for name in MATCHED:
            with self.subTest(name):
                session = Session(host, model_path(name), backend, strict=name not in NOT_WHOLE_ON_GPUS)
                samples, peer = sample_inputs(name), reference(model_path(name))
                for label in sorted({FIRST_SAMPLE.get(name, "bench"), max(samples)}):
                    check(name, session, peer, samples[label])
        self.assertEqual([line for line in log if "disagrees" in line], [])

    def test_each_passes_its_trials_and_runs_whole_on_vulkan(self):
        self.check_each("vulkan")

    def test_each_passes_its_trials_and_runs_whole_on_opencl(self):
        self.check_each("opencl")

    def test_a_gpu_passes_its_trial_of_an_lstm_that_the_cpu_rounds(self):
        log = []
        Session(gpu_host(backend="vulkan", trial_log=log), model_path("pyannote-dynamic"), "vulkan").run(
            sample_inputs("pyannote-dynamic")["bench"]
        )
        self.assertNotRegex("\n".join(map(str, log)), "disagrees")

    def test_kokoro_speaks_as_loud_as_it_does_in_onnx_runtime(self):
        file, feeds = model_path("kokoro"), sample_inputs("kokoro")["bench"]
        theirs = reference(file).run(None, feeds)[0]
        for backend in ("cpu", "vulkan", "opencl"):
            host = make_host() if backend == "cpu" else gpu_host(backend=backend)
            ours = Session(host, file, backend, strict=False).run(feeds)[0]
            self.assertEqual(ours.shape, theirs.shape)
            self.assertAlmostEqual(ours.std() / theirs.std(), 1, delta=0.1, msg=backend)

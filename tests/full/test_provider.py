"""Real CNNs and transformers in Python's ONNX Runtime, on Tenon's provider alone."""

from tests.dropin import provider
from tools.model_cache import TOLERANCES, model_path, sample_inputs

MODELS = [
    "resnet18",
    "resnet50",
    "mobilenetv2",
    "minilm",
    "minilm-int8",
    "vit",
    "distilgpt2",
    "whisper-decoder",
    "silero-vad",
]


class RealModels(provider.ProviderTest):
    def test_each_gives_onnx_runtimes_results_with_no_fallback(self):
        for name in MODELS:
            with self.subTest(name):
                self.compare(model_path(name), *sample_inputs(name).values(), tolerance=TOLERANCES.get(name, 1e-4))

"""The npm package and the jar, on a larger model."""

from tests.bindings import test_packages
from tools.model_cache import model_path, sample_inputs


class Packages(test_packages.Packages):
    model = model_path("resnet18")

    def sample(self):
        return next(iter(sample_inputs("resnet18")["bench"].values()))

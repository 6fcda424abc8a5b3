"""The GPU plugins pass the conformance kit."""

from tests.cli.harness import CPU_PLUGIN
from tests.plugin_kit.harness import KitTest


class GpuPlugins(KitTest):
    needs_drivers = True

    def test_both_pass(self):
        for backend in ("vulkan", "opencl"):
            self.assert_passes(CPU_PLUGIN.with_name(f"libtenon_{backend}.so"))

"""Builds plugins as their authors would."""

import subprocess

from tests.cli.harness import DIGITS, CliTest

ROOT = DIGITS.parents[1]
HEADERS = ROOT / "plugin_api/include"
EXAMPLE = ROOT / "plugin_api/example/example.c"


class KitTest(CliTest):
    def build(self, name, source, *flags, compiler="cc", headers=HEADERS):
        """`source` is a file, or C."""
        file = self.write(f"{name}.c", source) if isinstance(source, str) else source
        words = [compiler, "-shared", "-fPIC", f"-I{headers}", file, *flags, "-lm", "-o", f"libtenon_{name}.so"]
        subprocess.run(words, cwd=self.folder, check=True)
        return f"libtenon_{name}.so"

    def example_with(self, *changes, name="changed"):
        """Each change is a piece of the example's source, and what replaces it."""
        source = EXAMPLE.read_text()
        for old, new in changes:
            self.assertEqual(source.count(old), 1, old)
            source = source.replace(old, new)
        return self.build(name, source)

    def failures(self, plugin, *words):
        """As lines of "check: detail". Each must say what to mend."""
        report = self.json("check-plugin", plugin, *words, status=1)
        failed = [each for each in report["findings"] if each["status"] == "failed"]
        self.assertFalse(report["passed"])
        self.assertTrue(all(each["mend"] for each in failed), failed)
        return "\n".join(f"{each['check']}: {each['detail']}" for each in failed)

    def assert_passes(self, plugin, *words):
        findings = self.json("check-plugin", plugin, *words)["findings"]
        passed = {each["check"] for each in findings if each["status"] == "passed"}
        self.assertLessEqual({"self-test", "ops", "empty tensors", "rebinding", "threads", "cancellation"}, passed)

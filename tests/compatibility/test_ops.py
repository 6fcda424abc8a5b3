"""A plugin that was written for a release goes on getting the nodes that it took, in the form that it knows."""

import json
import unittest
from pathlib import Path

import yaml

from tests.compatibility.test_abi import RECORDS


def first_forms(folder):
    """Each op's version, and the names and defaults that it has at that version."""
    forms = {}
    for file in sorted(folder.glob("*.yaml")):
        for op in yaml.safe_load(file.read_text())["ops"]:
            words = [str(op["version"])]
            for part in ("inputs", "outputs", "attributes"):
                entries = {name: each if isinstance(each, dict) else {} for name, each in op.get(part, {}).items()}
                listed = [
                    name + "?" * each.get("optional", False) + (f"={each['default']}" if "default" in each else "")
                    for name, each in entries.items()
                    if "since" not in each
                ]
                words.append(" ".join(sorted(listed) if part == "attributes" else listed))
            forms[".".join(filter(None, [op.get("domain"), op["name"]]))] = "; ".join(words)
    return forms


class Ops(unittest.TestCase):
    def test_a_released_op_grows_only_by_what_has_a_later_version(self):
        today = first_forms(Path(__file__).parents[2] / "plugin_api/ops")
        for record in RECORDS:
            released = json.loads((record / "ops.json").read_text())
            self.assertEqual({name: today.get(name) for name in released}, released)

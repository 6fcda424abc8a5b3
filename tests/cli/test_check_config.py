"""`tenon check-config`, and that the schema and the manual keep step with the parser."""

import json
import re
from pathlib import Path

import jsonschema
import yaml

from tests.cli.harness import CliTest

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "config/tenon.schema.json").read_text())
MANUAL = (ROOT / "docs/configuration.md").read_text()

# For each map with fixed keys: its schema, and a config with a % where one of its keys goes.
MAPS = [
    (SCHEMA, "{%}"),
    (SCHEMA["definitions"]["backend"], "backends: {cpu: {%}}"),
    (SCHEMA["definitions"]["route"], "routes: [{%}]"),
    (SCHEMA["definitions"]["rule"], "rules: [{%}]"),
    (SCHEMA["definitions"]["test"], "rules: [{id: a, when: {os: {%}}}]"),
    (SCHEMA["definitions"]["then"], "rules: [{id: a, then: {%}}]"),
]


class CheckConfig(CliTest):
    def warnings(self, text):
        return self.json("check-config", self.write("my.yaml", text))["warnings"]

    def test_suspect_things_are_warnings_with_their_place(self):
        text = "backends: {vulcan: {priority: 1}}\ndisable_rules: [sofware-gpu]\nrules:\n"
        text += "- {id: a, when: {memory_mb: {min: 9, max: 1}}}\n- {id: b, when: {vendr: amd}}"
        wanted = [
            "my.yaml:4:.*never match",
            'my.yaml:5:.*"vendor"',
            'my.yaml:1:.*"vulkan"',
            'my.yaml:2:.*"software.gpu"',
        ]
        for warning, pattern in zip(self.warnings(text), wanted, strict=True):
            self.assertRegex(warning, pattern)

    def test_a_value_that_no_device_reports_is_a_warning_here_and_in_every_host(self):
        text = "rules:\n- {id: a, when: {vendor: NVIDIA Corporation}, then: {deny: true}}"
        (warning,) = self.warnings(text)
        self.assertRegex(warning, "my.yaml:2:.*write nvidia")
        self.assertIn(warning, self.tenon("devices", "--config=my.yaml").stderr)

    def test_mistakes_are_errors_with_their_place(self):
        for text, cause in [
            ("rules: [{id: a, when: {os: {abvoe: 1}}}]", "unknown key"),
            ("rules: [{id: a, when: {driver_version: 1..2}}]", "no number or version"),
            ("rules: [{id: a}, {id: a}]", "already a rule"),
            ("routes: [{ops: [Sofmax], backend: cpu}]", '"Softmax"?'),
            ("backends: {cpu: {options: {ias: avx2}}}", 'unknown cpu option "ias"'),
            ("rules: [{id: a, when: {backend: cpu, os: macos}, then: {options: {isa: mmx}}}]", '"mmx"'),
        ]:
            self.fails("check-config", self.write("my.yaml", "\n" + text), saying=["my.yaml:2:", cause])

    def test_the_schema_has_the_very_keys_of_the_parser_and_the_manual_names_them(self):
        for schema, config in MAPS:
            error = self.tenon(
                "check-config", self.write("my.yaml", config.replace("%", "zzzzzzzzzzzzzzzz: 1")), status=1
            )
            self.assertEqual(set(re.findall(r"\w+", error.stderr.split("one of")[1])), set(schema["properties"]))
            for key in schema["properties"]:
                self.assertRegex(MANUAL, rf"[`{{., ]{key}[`:.]")

    def test_the_schema_has_the_hosts_types_and_choices_and_only_facts_that_somebody_supplies(self):
        for flag in self.json("flags")["flags"]:
            if "." not in flag["name"]:
                rule = SCHEMA["properties"][flag["name"]]
                jsonschema.validate(flag["value"], rule)
                self.assertEqual((rule.get("enum", []), rule["description"]), (flag["choices"], flag["description"]))
        facts = {name: {"exists": True} for name in SCHEMA["definitions"]["when"]["properties"] if name != "any"}
        self.assertEqual(self.warnings(json.dumps({"rules": [{"id": "a", "when": facts}]})), [])

    def test_the_shipped_files_and_the_manuals_examples_pass_both(self):
        examples = re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)
        self.assertGreaterEqual(len(examples), 5)
        for text in [*examples, *(file.read_text() for file in (ROOT / "config").glob("*.yaml"))]:
            jsonschema.validate(yaml.safe_load(text), SCHEMA)
            self.assertEqual(self.warnings(text), [], text)

    def test_the_manuals_examples_do_what_their_last_line_says(self):
        """That line is a comment which ranks the devices of the laptop that the manual describes."""
        laptop = json.loads(re.search(r"```json\n(.*?)```", MANUAL, re.DOTALL)[1])
        self.write("laptop.json", json.dumps(laptop))
        examples = re.findall(r"```yaml\n([^`]*?)# Gives: (.*?)\n```", MANUAL)
        self.assertGreaterEqual(len(examples), 5)
        for text, promise in examples:
            rows = self.json("devices", "--device-info=laptop.json", "--config", self.write("my.yaml", text))["devices"]
            ranked = [f"{row['id']} {row['priority'] if row['status'] == 'ready' else row['status']}" for row in rows]
            self.assertEqual(", ".join(ranked), promise)

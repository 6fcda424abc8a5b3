import json

import numpy as np

from tests.cli.harness import CPU_PLUGIN, CliTest


class Devices(CliTest):
    def backends(self, *words):
        rows = self.json("devices", *words)["devices"]
        return [row["backend"] for row in rows if row["backend"] in ("cpu", "extra")]

    def cpu(self, *words):
        return next(row for row in self.json("devices", *words)["devices"] if row["backend"] == "cpu")

    def test_the_report_has_the_contracts_fields(self):
        cpu = self.cpu()
        self.assertEqual(
            [cpu[key] for key in ("id", "status", "priority", "rules", "reason")], ["0", "ready", 10, [], ""]
        )
        self.assertEqual((cpu["facts"]["device_type"], cpu["facts"]["os"]), ("cpu", "linux"))
        self.assertGreater(cpu["facts"]["memory_mb"], 0)
        self.assertRegex(self.tenon("devices").stdout, r"RANK +BACKEND[\s\S]*\d +cpu +0 +ready +10")

    def test_a_dropped_in_copy_wins_or_loses_by_one_line(self):
        self.write("plugins/libtenon_extra.so", CPU_PLUGIN.read_bytes())
        model = self.write_negation()
        for priority, order in [(11, ["extra", "cpu"]), (9, ["cpu", "extra"])]:
            flags = [
                "--plugin-dir",
                "plugins",
                "--config",
                self.write("a.yaml", f"min_offload_flops: 0\nbackends: {{extra: {{priority: {priority}}}}}"),
            ]
            self.assertEqual(self.backends(*flags), order)
            self.assertEqual(
                self.json("run", model, "-i", "x=x.npy", "-o", "out", *flags)["nodes_by_backend"], {order[0]: 1}
            )
            np.testing.assert_array_equal(np.load(self.folder / "out/y.npy"), [[-1, 2, -3]])

    def test_folders_are_searched_in_order_and_never_the_working_directory(self):
        for folder in ("flag", "variable", "settings/listed", "."):
            self.write(f"{folder}/libtenon_cpu.so", CPU_PLUGIN.read_bytes())
        config = ["--config", self.write("settings/tenon.yaml", "plugin_dirs: [listed]")]
        self.env["TENON_PLUGIN_PATH"] = ":"
        self.assertEqual(self.cpu()["plugin_file"], str(CPU_PLUGIN))
        self.assertIn("settings/listed/", self.cpu(*config)["plugin_file"])
        self.env["TENON_PLUGIN_PATH"] = f":{self.folder}/variable"
        self.assertIn("variable/", self.cpu(*config)["plugin_file"])
        self.assertIn("flag/", self.cpu(*config, "--plugin-dir", "flag")["plugin_file"])

    def test_a_later_layer_of_config_wins(self):
        for name, priority in [(".config/tenon/tenon.yaml", 1), ("variable.yaml", 2), ("flag.yaml", 3)]:
            self.write(name, f"backends: {{cpu: {{priority: {priority}}}}}")
        self.assertEqual(self.cpu()["priority"], 1)
        self.env["TENON_CONFIG"] = "variable.yaml"
        self.assertEqual(self.cpu()["priority"], 2)
        self.assertEqual(self.cpu("--config", "flag.yaml")["priority"], 3)
        self.assertEqual(self.cpu("--set", "backends.cpu.priority=4", "--config", "flag.yaml")["priority"], 4)

    def test_a_bad_config_names_its_file_and_line(self):
        self.fails("devices", "--config", self.write("my.yaml", "\nthread: 2"), saying=["my.yaml:2:1", '"threads"?'])
        self.fails("devices", "--config", "none.yaml", saying=["none.yaml", "No such file"])
        self.fails("devices", "--plugin-dir", "none", saying=["none: there is no such plugin folder"])

    def test_a_bad_option_is_an_error(self):
        self.fails("devices", "--set", "backends.cpu.options.isa=mmx", saying=['unknown value "mmx" for isa'])

    def test_a_saved_report_is_ranked_again(self):
        rows = [
            {"backend": "cpu", "id": "0", "facts": {"device_type": "cpu"}},
            {"backend": "opencl", "id": "", "status": "failed", "reason": "no driver", "facts": {}},
            {"backend": "vulkan", "id": "a", "facts": {"device_type": "integrated_gpu", "features": ["fp16", "x"]}},
            {"backend": "vulkan", "id": "b", "facts": {"device_type": "discrete_gpu", "memory_mb": 8192}},
        ]
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            saved = self.write("saved.json", json.dumps({"devices": rows}).encode(encoding))
            ranked = self.json("devices", "--device-info", saved, "--set", "backends.cpu.priority=25")["devices"]
            self.assertEqual(
                [(row["id"], row["priority"]) for row in ranked], [("b", 45), ("a", 30), ("0", 25), ("", 20)]
            )
            self.assertEqual([row["facts"] for row in ranked[:2]], [rows[3]["facts"], rows[2]["facts"]])
            self.assertEqual(ranked[3]["reason"], "no driver")

    def test_a_bad_report_is_named(self):
        for text in ("", "{", "[]", '{"devices": [{}]}', '{"devices": [{"backend": "a", "facts": 1}]}', "[" * 100000):
            self.fails("devices", "--device-info", self.write("bad.json", text), saying=["bad.json: not a report"])

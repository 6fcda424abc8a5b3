"""Programs and files of a release, and programs of a later one, on today's host."""

import json
import re
import subprocess

import numpy as np

from tests.cli.harness import DIGITS
from tests.compatibility.test_abi import RECORDS
from tests.models import Graph
from tests.plugin_kit.harness import ROOT, KitTest
from tools import abi
from tools.tenon_ctypes import BUILD


def assert_has(test, present, recorded):
    """JSON may gain fields, and nothing else may differ."""
    if isinstance(recorded, dict):
        for name, value in recorded.items():
            assert_has(test, present[name], value)
    elif isinstance(recorded, list):
        for ours, theirs in zip(present, recorded, strict=True):
            assert_has(test, ours, theirs)
    else:
        test.assertEqual(present, recorded)


def with_a(name):
    """The first record has every kind of file. A later one leaves out those to which it adds nothing."""
    records = [record for record in RECORDS if (record / name).exists()]
    assert records[0] == RECORDS[0]
    return records


class Released(KitTest):
    def check_plugin(self, source, headers):
        plugin = self.build("example", source, headers=headers)
        self.assert_passes(plugin)
        graph = Graph()
        x = graph.input(np.float32([-1, 2]), "x")
        self.write("m.onnx", graph.model(graph.op("Relu", x, outputs=["y"])))
        for isolation in ("none", "process"):
            words = ["--plugin-dir=.", "--backend=example", "--strict", f"--set=backends.example.isolation={isolation}"]
            report = self.json("run", "m.onnx", "-i", self.write("x.npy", graph.feeds[x]), "-o", "out", *words)
            self.assertEqual(report["nodes_by_backend"], {"example": 1})
            self.assertEqual(np.load(self.folder / "out/y.npy").tolist(), [0, 2])

    def check_app(self, source, *includes):
        compiler = ["cc", "-std=c11"] if source.suffix == ".c" else ["c++", "-std=c++20"]
        link = [f"-L{BUILD}/lib", "-ltenon", f"-Wl,-rpath,{BUILD}/lib", "-o", self.folder / "app"]
        subprocess.run([*compiler, *[f"-I{folder}" for folder in includes], source, *link], check=True)
        said = self.tenon(program=[self.folder / "app"], cwd=DIGITS).stdout
        self.assertEqual(said, f"The last image is a {np.load(DIGITS / 'labels.npy')[-1]}\n")

    def test_its_plugin_and_apps_work_as_built_then_and_as_built_now(self):
        today = abi.copy_headers(BUILD, self.folder / "today")
        for record in with_a("app.c"):
            for headers in (record / "include", today):
                self.check_plugin(record / "example.c", headers)
                self.check_app(record / "app.c", headers)
            self.check_app(record / "app.cpp", today, ROOT / "framework/include", ROOT / "plugin_api/include")

    def test_a_plugin_and_an_app_with_longer_structs_work(self):
        future = abi.copy_headers(BUILD, self.folder / "future")
        grown = 0
        for file in future.rglob("*.h"):
            text, count = re.subn(r"(uint32_t struct_size;[^}]*)}", r"\1  uint64_t later[5];\n}", file.read_text())
            file.write_text(re.sub(r"(TENON_ABI_VERSION 0x0001)\w+", r"\g<1>0063u", text))
            grown += count
        self.assertGreater(grown, 30)
        self.check_plugin(with_a("example.c")[-1] / "example.c", future)
        self.check_app(with_a("app.c")[-1] / "app.c", future)

    def test_its_config_and_device_report_mean_the_same(self):
        for record in with_a("devices.json"):
            config = f"--config={record / 'tenon.yaml'}"
            report = self.json("devices", config, f"--device-info={record / 'devices.json'}")
            assert_has(self, report, json.loads((record / "ranked.json").read_text()))
        for record in with_a("tenon.yaml"):
            config = f"--config={record / 'tenon.yaml'}"
            present = {flag["name"]: flag["value"] for flag in self.json("flags", config)["flags"]}
            assert_has(self, present, json.loads((record / "flags.json").read_text()))

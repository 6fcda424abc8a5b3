"""ONNX Runtime's own bindings for Node and Java, unchanged, on their own library and then on the drop-in."""

import json
import shutil

import numpy as np

from tests.cli.harness import DIGITS
from tests.dropin.contract_models import of_one_op
from tests.dropin.harness import DROP_IN, ON_VULKAN, SOURCES, ClientTest, from_npm, installed
from tests.models import assert_same, reference

NODE_PACKAGE = "onnxruntime-node@1.31.1"
JAR = "com.microsoft.onnxruntime:onnxruntime:1.29.0"
MODEL = DIGITS / "digits.onnx"
IMAGES = np.load(DIGITS / "images.npy")


class NodeClientTest(ClientTest):
    def setUp(self):
        super().setUp()
        self.link_tree(from_npm(NODE_PACKAGE) / "node_modules", "node_modules")
        shutil.copy(SOURCES / "node.cjs", self.folder)
        self.write("input.json", json.dumps({"dims": IMAGES.shape, "data": IMAGES.ravel().tolist()}))

    def switch(self):
        for file in self.folder.glob("node_modules/onnxruntime-node/bin/*/linux/*/libonnxruntime.so.1"):
            self.replace(file)

    def run_app(self, *words):
        result = self.client(shutil.which("node"), "node.cjs", MODEL, "input.json", *words)
        report = json.loads(result.stdout)
        expected = reference(MODEL).run(None, {"images": IMAGES})[0].ravel()
        assert_same(np.array(report.pop("results"), "f"), [expected] * 2, 1e-4)
        return report, result.stderr


class Node(NodeClientTest):
    def test_it_gives_the_same_results_ports_and_errors_and_prints_nothing(self):
        theirs, _ = self.run_app()
        self.assertFalse(self.has_used_tenon())
        next(self.folder.glob("profile*.json")).unlink()
        self.switch()
        self.assertEqual(self.run_app(), (theirs, ""))
        self.assertEqual(self.profiled_backends("profile"), ["cpu"])


class NodeOnVulkan(NodeClientTest):
    needs_drivers = True

    def test_it_runs_there_and_survives_its_workers_death(self):
        self.switch()
        self.env["TENON_CONFIG"] = self.write("tenon.yaml", ON_VULKAN)
        _, log = self.run_app("kill")
        self.assertEqual(self.profiled_backends("profile"), ["vulkan", "cpu"])
        self.assertRegex(log, r"\[W:tenon:.*\] vulkan:\S+ was lost")


class Java(ClientTest):
    def test_it_gives_the_same_results_ports_metadata_and_errors(self):
        copy = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy"
        (jar,) = installed(JAR, "mvn", "-B", "-q", copy, f"-Dartifact={JAR}", "-DoutputDirectory=.").glob("*.jar")
        files = [
            self.write("images", IMAGES.tobytes()),
            self.write("strings.onnx", of_one_op("Transpose", np.full([2, 3], "", object))),
        ]
        self.client("javac", "-cp", jar, "-d", ".", SOURCES / "App.java")

        def run_app(*options):
            chances, *rest = self.client("java", *options, "-cp", f"{jar}:.", "App", MODEL, *files).stdout.splitlines()
            return [np.array(json.loads(chances))], rest

        theirs = run_app()
        self.assertFalse(self.has_used_tenon())
        ours = run_app(f"-Donnxruntime.native.onnxruntime.path={DROP_IN}")
        self.assertTrue(self.has_used_tenon())
        assert_same(ours[0], theirs[0], 1e-4)
        self.assertEqual(ours[1], theirs[1])
        self.assertEqual(ours[1][1:], ["[[a, d], [b, ], [c, f]]", "ORT_NO_SUCHFILE"])

"""The npm package and the jar, in an empty folder with nothing on the path."""

import json
import re
import shutil

import numpy as np

from tests.bindings.harness import JAR, NODE, ROOT, TSC, ToolTest
from tests.cli.harness import CPU_PLUGIN, DIGITS
from tests.models import reference


class Packages(ToolTest):
    model = DIGITS / "digits.onnx"
    jar = JAR
    runtime = "node_modules/tenon/runtime"
    own_libraries = 5

    def sample(self):
        return np.load(DIGITS / "images.npy")

    def check_app(self, program, *words):
        """A second copy of the CPU plugin gets a worker, which the app kills."""
        (self.folder / "plugins").mkdir()
        shutil.copy(CPU_PLUGIN, self.folder / "plugins/libtenon_spare.so")
        np.save(self.folder / "input.npy", self.sample())
        bare = {
            "PATH": "",
            "XDG_CACHE_HOME": str(self.folder / "cache"),
            "LD_DEBUG": "libs",
            "LD_DEBUG_OUTPUT": "loaded",
        }
        self.assertEqual(
            self.tool(shutil.which(program), *words, self.model, "input.npy", "plugins", env=bare), "spare\n"
        )
        peer = reference(self.model.read_bytes())
        right = peer.run(None, {peer.get_inputs()[0].name: self.sample()})[0]
        for name in ("before.npy", "after.npy"):
            np.testing.assert_allclose(np.load(self.folder / name), right, rtol=1e-3, atol=1e-4)
        app = min(self.folder.glob("loaded.*"), key=lambda log: int(log.suffix[1:])).read_text()
        libraries = re.findall(r"calling init: (.*lib(?:tenon|yaml-cpp|hwy|re2)[._].*)", app)
        self.assertEqual([path for path in libraries if not path.startswith(str(self.folder))], [])
        self.assertGreaterEqual(len(libraries), self.own_libraries)

    def install_tarball(self):
        tarball = self.tool("npm", "pack", "--silent", NODE).strip()
        self.write("package.json", "{}")
        self.tool("npm", "install", "--offline", "--no-audit", tarball)
        shutil.copy(NODE / "test/installed.mjs", self.folder)

    def test_the_tarball_runs_a_model_and_survives_a_killed_worker(self):
        self.install_tarball()
        self.check_app("node", "installed.mjs")

    def test_native_files_are_found_beside_an_asar(self):
        self.install_tarball()
        for name in ("node_modules", "installed.mjs"):
            (self.folder / "app.asar").mkdir(exist_ok=True)
            shutil.move(self.folder / name, self.folder / "app.asar")
        shutil.move(self.folder / "app.asar" / self.runtime, self.folder / "app.asar.unpacked" / self.runtime)
        self.check_app("node", "app.asar/installed.mjs")

    def test_the_jar_runs_a_model_and_survives_a_killed_worker(self):
        shutil.copy(self.jar, self.folder / "tenon.jar")
        self.tool("javac", "-cp", "tenon.jar", "-d", ".", ROOT / "bindings/java/src/test/app/Installed.java")
        self.check_app("java", "-cp", "tenon.jar:.", "Installed")


class Declarations(ToolTest):
    def test_the_manuals_examples_run(self):
        """The chances of the ten digits add up to one."""
        blocks = dict(re.findall(r"```(js|java)\n(.*?)```", (ROOT / "docs/bindings.md").read_text(), re.S))
        shutil.copy(DIGITS / "digits.onnx", self.folder)
        Packages.install_tarball(self)
        self.write("app.mjs", blocks["js"])
        imports = "import java.nio.file.Path; import java.util.Map; import tenon.*; import tenon.ops.Ops;"
        self.write("App.java", f"{imports} class App {{ public static void main(String[] w) {{ {blocks['java']} }} }}")
        for words in (["node", "app.mjs"], ["java", "-cp", JAR, "App.java"]):
            self.assertAlmostEqual(float(re.findall(r"[\d.]+", self.tool(*words))[-1]), 1, places=4)

    def test_the_types_pass_strict_tsc_and_catch_mistakes(self):
        Packages.install_tarball(self)
        shutil.copy(NODE / "test/types.mts", self.folder)
        self.tool(*TSC, "types.mts")

    def test_javac_catches_mistakes(self):
        for mistake in ("ops.math.add(x, k)", "ops.nn.softmax(k)", "ops.nn.conv(x, x, k)", "ops.array.topK(x, x)"):
            parameters = "tenon.ops.Ops ops, Tensor<Types.F32> x, Tensor<Types.I64> k"
            self.write("App.java", f"import tenon.*; class App {{ void f({parameters}) {{ {mistake}; }} }}")
            self.assertRegex(
                self.tool("javac", "-cp", JAR, "App.java", status=1),
                "no suitable method|cannot be applied|incompatible types",
            )

    def test_each_has_the_librarys_version(self):
        version = self.tool("node", "-p", "require('./bindings/node').version", cwd=ROOT).strip()
        self.assertEqual(json.loads((NODE / "package.json").read_text())["version"], version)
        self.assertIn(f"\n  <version>{version}</version>", (ROOT / "bindings/java/pom.xml").read_text())

    def test_the_addon_makes_no_external_buffer(self):
        (addon,) = NODE.glob("runtime/*/tenon.node")
        imports = self.tool("nm", "-D", "--undefined-only", addon)
        self.assertIn("napi_create_arraybuffer", imports)
        self.assertNotRegex(imports, "napi_create_external_(array)?buffer")

"""Plugins as other people build them."""

import re
import subprocess

import numpy as np

from tests.plugin_kit.harness import EXAMPLE, HEADERS, ROOT, KitTest
from tools.tenon_ctypes import BUILD

SDK_PLUGIN = ROOT / "tests/plugin_kit/sdk_plugin.cpp"
CPP = [SDK_PLUGIN, "-std=c++20", f"-Wl,--version-script={HEADERS}/../plugin.map"]


class Authors(KitTest):
    def test_the_tutorial_goes_from_an_empty_folder_to_a_winner(self):
        page = (ROOT / "docs/writing-a-plugin.md").read_text()
        blocks = dict(re.findall(r"```(c|sh|yaml)\n(.*?)```", page, re.S))
        prefix = self.folder / "a prefix"
        subprocess.run(["cmake", "--install", BUILD, "--prefix", prefix], check=True, capture_output=True)
        self.env |= {"PATH": f"{prefix}/bin:{self.env['PATH']}", "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"}
        self.write("mine.c", blocks["c"])
        output = self.tenon("-ec", blocks["sh"], program=["bash"]).stdout
        self.assertIn("The plugin passes.", output)
        self.assertRegex(output, r"\n1 +mine +0 +ready")
        self.assertIn("2 on mine", output)
        example = "".join(re.findall(r'^ +"(.*)\\n"', EXAMPLE.read_text(), re.M))
        self.assertEqual(blocks["yaml"].replace("\n", ""), example)

    def test_plugins_of_other_compilers_and_cpp_libraries_load_into_this_process(self):
        builds = {
            "clang": ("clang-16", [EXAMPLE], b"clang version"),
            "libcpp": ("clang++-16", [*CPP, "-stdlib=libc++"], b"libc++.so"),
            "oldabi": ("g++", [*CPP, "-D_GLIBCXX_USE_CXX11_ABI=0"], b"_ZNSs"),
        }
        model = self.write_negation()
        for name, (compiler, arguments, mark) in builds.items():
            with self.subTest(name):
                plugin = self.build(name, *arguments, compiler=compiler)
                self.assertIn(mark, (self.folder / plugin).read_bytes())
                self.assert_passes(plugin)
                if SDK_PLUGIN in arguments:
                    self.assertIn("Minus", self.tenon("ops", "--plugin-dir=.").stdout)
                words = ["run", model, "-i", "x.npy", "-o", name, "--plugin-dir=.", f"--backend={name}", "--strict"]
                words.append(f"--set=backends.{name}.isolation=none")
                self.assertEqual(self.json(*words)["nodes_by_backend"], {name: 1})
                (result,) = (self.folder / name).iterdir()
                np.testing.assert_array_equal(np.load(result), [[-1, 2, -3]])
                if name != "clang":
                    self.fails(*words, f"--set=backends.{name}.options.x=1", saying=["thrown within the plugin"])

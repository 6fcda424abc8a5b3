"""The shipped files: what they export, what they link, and that they work wherever they are moved."""

import subprocess

from tests.cli.harness import CPU_PLUGIN, DIGITS, CliTest
from tools.tenon_ctypes import BUILD

LIBRARY = BUILD / "lib/libtenon.so"


def output_of(*words):
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


def exports(library):
    return output_of("nm", "-D", "--defined-only", "--format=just-symbols", library).split()


class Install(CliTest):
    def test_the_readme_shows_the_example_that_is_run(self):
        root = DIGITS.parents[1]
        self.assertIn((root / "docs/examples/first.cpp").read_text(), (root / "README.md").read_text())

    def test_only_the_c_entry_points_are_exported(self):
        for plugin in CPU_PLUGIN.parent.iterdir():
            self.assertEqual(exports(plugin), ["tenon_plugin_entry"])
        self.assertEqual([name for name in exports(LIBRARY) if not name.startswith("tenon_")], [])

    def test_the_host_and_the_plugin_do_not_link_each_other(self):
        for library in (LIBRARY, CPU_PLUGIN):
            self.assertNotRegex(output_of("readelf", "-d", library), r"NEEDED.*libtenon")

    def test_the_host_and_the_cpu_plugin_are_small_and_link_no_gpu_loader(self):
        output_of("cmake", "--install", BUILD, "--prefix", self.folder, "--strip")
        shipped = [self.folder / "lib/libtenon.so", self.folder / "lib/tenon/plugins/libtenon_cpu.so"]
        shipped += [self.folder / "lib/tenon/tenon-worker", *self.folder.glob("lib/tenon/*.so.*")]
        self.assertLess(sum(file.stat().st_size for file in shipped), 10_000_000)
        self.assertNotRegex(output_of("ldd", *shipped), "vulkan|OpenCL")

    def test_an_installed_tree_can_be_moved(self):
        output_of("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        moved = (self.folder / "first").rename(self.folder / "second place")
        rows = self.json("devices", program=[moved / "bin/tenon"])["devices"]
        self.assertIn(str(moved / "lib/tenon/plugins/libtenon_cpu.so"), [row["plugin_file"] for row in rows])

        isolated = self.json("devices", "--set=backends.cpu.isolation=process", program=[moved / "bin/tenon"])
        self.assertEqual(isolated["devices"][0]["status"], "ready")

        app, lib = self.folder / "app", moved / "lib"
        output_of(
            "c++",
            "-std=c++20",
            DIGITS / "classify.cpp",
            f"-I{moved}/include",
            f"-L{lib}",
            "-ltenon",
            f"-Wl,-rpath,{lib}",
            "-o",
            app,
        )
        self.assertIn("of 100 digits", self.tenon(DIGITS, program=[app]).stdout)

"""What each package of `./dev package` holds, whichever system it is for."""

import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

PACKAGES = Path(__file__).parents[2] / "build/packages"
# Each pattern, with how many packages match it, and how many systems' runtimes one of them holds.
KINDS = {"*.tar.gz": (3, 1), "*.zip": (1, 1), "*.whl": (3, 1), "tenon-[ldw]*.tgz": (4, 1), "*.jar": (1, 4)}
LINKED = ["Boost", "fmt", "Highway", "JSON for Modern C++", "protozero", "RE2", "yaml-cpp", "libpng", "zlib", "Tenon"]


def output_of(*words):
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


class Contents(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        for pattern in KINDS:
            for package in PACKAGES.glob(pattern):
                kind = "gztar" if package.suffix.endswith("gz") else "zip"
                shutil.unpack_archive(package, cls.folder / package.name, kind)
        for deb in PACKAGES.glob("*.deb"):
            output_of("dpkg-deb", "-x", deb, cls.folder / "debs")
        cls.runtimes = [plugins.parent for plugins in cls.folder.glob("**/tenon/plugins")]

    def test_each_system_has_each_kind_of_package(self):
        for pattern, (count, systems) in KINDS.items():
            found = [len(list(package.glob("**/tenon/plugins"))) for package in self.folder.glob(pattern)]
            self.assertEqual(found, [systems] * count, pattern)
        self.assertIn(self.folder / "debs/usr/lib/tenon", self.runtimes)

    def test_each_has_the_matrix_kernels(self):
        """A module of SPIR-V names the extensions that it uses."""
        for runtime in self.runtimes:
            (plugin,) = runtime.glob("plugins/*tenon_vulkan.*")
            self.assertGreaterEqual(plugin.read_bytes().count(b"SPV_KHR_cooperative_matrix"), 3, plugin)

    def test_the_notices_cover_what_is_shipped_and_nothing_else(self):
        for runtime in self.runtimes:
            text = (runtime / "THIRD-PARTY-NOTICES.txt").read_text()
            titles = re.findall(r"^======== (.*?)(?:,.*)? ========$", text, re.M)
            is_deb = "debs" in runtime.parts
            self.assertEqual(set(LINKED) - set(titles), {"libpng", "zlib"} if is_deb else set(), runtime)
            for words in ("Boost Software License", "Victor Zverovich", "Lucent", "END OF TERMS AND CONDITIONS"):
                self.assertIn(words, text, runtime)
            self.assertNotRegex(text, r"License: .*GPL|debian/", runtime)
            self.assertLess(len(text), 100_000, runtime)

    def test_what_an_app_deploys_is_under_15_mb(self):
        for runtime in self.runtimes:
            files = [file for file in [*runtime.iterdir(), *runtime.glob("plugins/*")] if file.is_file()]
            files = [file for file in files if "tenon-checker" not in file.name]
            library = [*runtime.parent.glob("libtenon.*"), *runtime.parent.parent.glob("bin/libtenon.dll")][0]
            self.assertLess(sum(file.stat().st_size for file in [library, *files]), 15_000_000, runtime)

    def test_linux_binaries_need_only_glibc_2_28(self):
        files = [file for file in self.folder.rglob("*") if file.is_file() and "debs" not in file.parts]
        binaries = [file for file in files if file.read_bytes().startswith(b"\x7fELF")]
        self.assertGreater(len(binaries), 25)
        for file in binaries:
            listing = output_of("readelf", "-dV", file)
            needed = set(re.findall(r"\(NEEDED\).*\[(.*?)[.]so", listing))
            glibc = {"libc", "libm", "libdl", "libpthread", "librt", "ld-linux-x86-64", "ld-linux-aarch64"}
            self.assertLessEqual(needed, glibc | {"libtenon"}, file)
            self.assertLessEqual(max(map(int, re.findall(r"Name: GLIBC_2\.(\d+)", listing))), 28, file)
            self.assertNotRegex(listing, r"R(UN)?PATH.*[\[:]/", file)

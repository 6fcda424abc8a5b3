"""The files of `./dev build macos`. Nothing here can run them, so this reads them as dyld and the kernel would."""

import hashlib
import re
import shutil
import struct
import subprocess
import tarfile
import tempfile
import unittest
from pathlib import Path

from tools import abi

ROOT = Path(__file__).parents[2]
MACOS = ROOT / "build-macos"
TOOLCHAIN = ROOT / "cmake/toolchains/macos.cmake"
LIBRARY = "@rpath/libtenon.1.dylib"
SYSTEM = "/usr/lib/libSystem.B.dylib"
PLUGINS = ["libtenon_cpu.dylib", "libtenon_vulkan.dylib"]


def run(*words):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def commands(file):
    return run("llvm-objdump-16", "--macho", "--private-headers", file)


def needed_by(file):
    return set(re.findall(r"LC_LOAD_DYLIB\n.*\n +name (\S+)", commands(file)))


def run_paths(file):
    return re.findall(r"LC_RPATH\n.*\n +path (\S+)", commands(file))


def exports(file):
    names = re.findall(r"^0x\w+ +_(\S+)", run("llvm-objdump-16", "--macho", "--exports-trie", file), re.M)
    return set(names) - {"_mh_dylib_header", "__dso_handle"}  # the linker's own


def binaries_in(folder):
    files = [file for file in folder.rglob("*") if file.is_file() and not file.is_symlink()]
    return [file for file in files if file.read_bytes().startswith(b"\xcf\xfa\xed\xfe")]


def has_valid_signature(file):
    """An ad hoc signature is a SHA-256 of each page before it. On arm64, macOS runs nothing without one."""
    data = file.read_bytes()
    start = int(re.search(r"LC_CODE_SIGNATURE\n.*\n +dataoff (\d+)", commands(file))[1])
    outer_magic, _, _, slot, offset = struct.unpack_from(">5I", data, start)
    directory = start + offset
    magic, _, _, flags, hashes, _, _, count, limit, size, kind, _, shift = struct.unpack_from(">9I4B", data, directory)
    pages = [data[at : min(at + (1 << shift), limit)] for at in range(0, limit, 1 << shift)]
    recorded = data[directory + hashes :][: count * size]
    is_ad_hoc = (outer_magic, slot, magic, kind, flags & 2, limit) == (0xFADE0CC0, 0, 0xFADE0C02, 2, 2, start)
    return is_ad_hoc and recorded == b"".join(hashlib.sha256(page).digest() for page in pages)


class MacOs(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        with tarfile.open(next(MACOS.glob("packages/*.tar.gz"))) as archive:
            archive.extractall(self.folder)
        (self.root,) = self.folder.iterdir()
        self.bindings = [*binaries_in(MACOS / "bindings/node/runtime"), *binaries_in(MACOS / "bindings/java/resources")]
        self.binaries = binaries_in(self.root) + self.bindings

    def assert_finds_its_libraries(self, file):
        folders = [file.parent / path.removeprefix("@loader_path").lstrip("/") for path in run_paths(file)]
        self.assertEqual([path for path in run_paths(file) if not path.startswith("@loader_path")], [], file)
        for name in needed_by(file) - {SYSTEM}:
            self.assertRegex(name, "^@rpath/", file)
            self.assertTrue(any((folder / name.removeprefix("@rpath/")).is_file() for folder in folders), (file, name))

    def test_each_part_is_there_for_arm64_and_macos_13(self):
        parts = {"tenon", "tenon-worker", "tenon-checker", "tenon.node", "libtenon_jni.dylib", *PLUGINS}
        self.assertLessEqual(parts, {file.name for file in self.binaries})
        for file in self.binaries:
            self.assertRegex(commands(file), r"(?s)MH_MAGIC_64 +ARM64 .* platform macos\n.* minos 13\.0\n", file)

    def test_install_names_and_run_paths_lead_to_the_library(self):
        self.assertEqual(run("llvm-otool-16", "-D", self.root / "lib/libtenon.dylib").split()[-1], LIBRARY)
        self.assertIn(LIBRARY, needed_by(self.root / "bin/tenon"))
        for file in self.binaries:
            self.assertLessEqual(needed_by(file), {SYSTEM, LIBRARY}, file)
            self.assert_finds_its_libraries(file)

    def test_only_the_c_entry_points_are_exported(self):
        declared = set(abi.functions_of(self.root / "include")) - {"tenon_plugin_entry"}
        self.assertEqual(exports(self.root / "lib/libtenon.dylib"), declared)
        for name in PLUGINS:
            self.assertEqual(exports(self.root / "lib/tenon/plugins" / name), {"tenon_plugin_entry"})
        named = {file.name: file for file in self.bindings}
        self.assertEqual(
            exports(named["tenon.node"]), {"napi_register_module_v1", "node_api_module_get_api_version_v1"}
        )
        self.assertEqual({name.split("_")[0] for name in exports(named["libtenon_jni.dylib"])}, {"Java", "JNI"})

    def test_only_node_api_is_left_for_the_process_to_supply(self):
        for file in self.binaries:
            binds = run("llvm-objdump-16", "--macho", "--bind", "--lazy-bind", file)
            names = re.findall(r"flat-namespace +_(\S+)", binds)
            self.assertEqual([name for name in names if not name.startswith(("napi_", "node_api_"))], [], file)
            self.assertEqual(bool(names), file.name == "tenon.node", file)

    def test_each_signature_covers_its_file_as_it_is(self):
        for file in self.binaries:
            self.assertTrue(has_valid_signature(file), file)
        changed = bytearray((self.root / "bin/tenon").read_bytes())
        changed[100_000] ^= 1
        (self.folder / "changed").write_bytes(changed)
        self.assertFalse(has_valid_signature(self.folder / "changed"))

    def test_the_vulkan_plugin_names_a_loader_and_moltenvk(self):
        plugin = (self.root / "lib/tenon/plugins/libtenon_vulkan.dylib").read_bytes()
        for name in (b"@rpath/libvulkan.1.dylib\0", b"@rpath/libMoltenVK.dylib\0"):
            self.assertIn(name, plugin)

    def build(self, lists, *settings):
        cache = (MACOS / "CMakeCache.txt").read_text()
        prefix = re.search(r"^TENON_CROSS_PREFIX:\w+=(.*)", cache, re.M)[1]
        (self.folder / "CMakeLists.txt").write_text(f"cmake_minimum_required(VERSION 3.25)\nproject(App C)\n{lists}")
        shutil.copy(ROOT / "docs/examples/first.c", self.folder)
        build = self.folder / "build"
        words = ["-G", "Ninja", "--toolchain", TOOLCHAIN, f"-DTENON_CROSS_PREFIX={prefix}", *settings]
        run("cmake", "-S", self.folder, "-B", build, "-DCMAKE_BUILD_TYPE=Release", *words)
        run("cmake", "--build", build)
        return build

    def test_an_app_and_a_plugin_build_against_the_archive_and_are_deployed(self):
        build = self.build(
            "find_package(Tenon REQUIRED)\nadd_executable(app first.c)\ntarget_link_libraries(app Tenon::c)\n"
            f"tenon_deploy(app)\ntenon_add_plugin(example {self.root}/share/tenon/example/example.c)\n",
            f"-DTenon_DIR={self.root}/lib/cmake/Tenon",
        )
        self.assertEqual(exports(build / "libtenon_example.dylib"), {"tenon_plugin_entry"})
        self.assertEqual(sorted(file.name for file in (build / "tenon/plugins").iterdir()), PLUGINS)
        for file in [build / "app", build / "libtenon.1.dylib", *binaries_in(build / "tenon")]:
            self.assert_finds_its_libraries(file)
            self.assertTrue(has_valid_signature(file), file)

    def test_a_shared_dependency_is_carried_under_its_install_name(self):
        build = self.build(
            f"include({ROOT}/cmake/Build.cmake)\ninclude({ROOT}/cmake/Carrying.cmake)\n"
            "add_library(other UNKNOWN IMPORTED)\n"
            f"set_target_properties(other PROPERTIES IMPORTED_LOCATION {self.root}/lib/libtenon.dylib)\n"
            "tenon_carry_library(other)\n"
        )
        self.assertEqual([file.name for file in binaries_in(build / "lib/tenon")], ["libtenon.1.dylib"])

"""The zip of `./dev build windows`, unpacked in a folder with an awkward name, under Wine."""

import os
import re
import shutil
import struct
import subprocess
import zipfile
from pathlib import Path

import numpy as np

from tests.cli.harness import DIGITS, CliTest
from tests.dropin.contract_models import write_models
from tests.models import Graph, assert_same, reference
from tools.model_cache import model_path, sample_inputs

ROOT = DIGITS.parents[1]
WINDOWS = ROOT / "build-windows"
PACKAGES = ROOT / "build/packages"
SYSTEM_DLLS = {"advapi32.dll", "cfgmgr32.dll", "kernel32.dll", "msvcrt.dll", "ole32.dll", "shell32.dll", "psapi.dll"}


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


class Windows(CliTest):
    needs_drivers = True

    def setUp(self):
        super().setUp()
        self.assertIn("WINEPREFIX", os.environ)
        with zipfile.ZipFile(next(WINDOWS.glob("packages/*.zip"))) as package:
            package.extractall(self.folder / "Prógram Files 日本")
        self.root = next((self.folder / "Prógram Files 日本").iterdir())
        self.plugins = self.root / "lib/tenon/plugins"
        self.env |= {"LC_ALL": "C.UTF-8", "WINEDEBUG": "-all"}
        self.cache = f"--cache-dir={on_windows(self.folder / 'cachè')}"
        self.backends = []

    def tenon(self, *words, program="tenon.exe", **options):
        others = [f"--set=backends.{name}.enabled=false" for name in ("vulkan", "opencl") if name not in self.backends]
        shared = [self.cache, *others] if program == "tenon.exe" else []
        return super().tenon(*words, *shared, program=["wine", self.root / "bin" / program], **options)

    def rows(self, *words):
        return {row["backend"]: row for row in self.json("devices", *words)["devices"]}

    def run_model(self, model, feeds, *words):
        inputs = [f"--input={name}={self.write(f'ïn{i}.npy', array)}" for i, (name, array) in enumerate(feeds.items())]
        report = self.json("run", on_windows(model), *inputs, "-o", "résults", *words)
        ours = [np.load(self.folder / "résults" / output["file"]) for output in report["outputs"]]
        assert_same(ours, reference(model).run(None, feeds), 1e-4)
        return report["nodes_by_backend"]

    def run_digits(self, *words):
        return self.run_model(DIGITS / "digits.onnx", {"images": np.load(DIGITS / "images.npy")}, *words)

    def test_the_demo(self):
        said = self.tenon(on_windows(self.root / "share/tenon/digits"), program="tenon-digits.exe").stdout
        chances = reference(DIGITS / "digits.onnx").run(None, {"images": np.load(DIGITS / "images.npy")})[0]
        right = chances.argmax(1) == np.load(DIGITS / "labels.npy")
        self.assertIn(f"Read {right.sum()} of {right.size} digits", said)

    def test_resnet18_in_the_app_and_in_a_worker(self):
        for isolation in ("none", "process"):
            feeds = sample_inputs("resnet18")["bench"]
            self.run_model(model_path("resnet18"), feeds, f"--set=backends.cpu.isolation={isolation}")

    def test_a_dropped_plugin_is_found_and_passes_the_kit(self):
        example = [ROOT / "plugin_api/example/example.c", f"-I{self.root}/include"]
        compiler = "x86_64-w64-mingw32-gcc-posix"
        subprocess.run(
            [compiler, "-std=c11", "-shared", *example, "-o", self.plugins / "tenon_example.dll"], check=True
        )
        self.assertEqual(set(self.run_digits("--backend=example")), {"example", "cpu"})
        self.assertTrue(self.json("check-plugin", on_windows(self.plugins / "tenon_example.dll"))["passed"])

    def test_each_gpu_plugin_runs_through_wines_loader(self):
        for backend in ("vulkan", "opencl"):
            with self.subTest(backend):
                self.backends = [backend]
                self.assertEqual(set(self.run_digits(f"--backend={backend}", "--strict")), {backend})

    def build_driver(self, file, macro, *more):
        prefix = re.findall(r"TENON_CROSS_PREFIX:\w+=(.*)", (WINDOWS / "CMakeCache.txt").read_text())[0]
        options = ["-shared", f"-I{prefix}/include", "-DCL_TARGET_OPENCL_VERSION=120", f"-D{macro}", *more]
        subprocess.run(
            ["x86_64-w64-mingw32-gcc-posix", ROOT / "tests/cross/drivers.c", *options, "-o", file], check=True
        )
        return file

    def register(self, key, file, number=0):
        where = [f"HKLM\\SOFTWARE\\Khronos\\{key}", "/v", on_windows(file), "/f"]
        super().tenon("add", *where, "/t", "REG_DWORD", "/d", str(number), program=["wine", "reg"])
        self.addCleanup(super().tenon, "delete", *where, program=["wine", "reg"])

    def reports_of(self, backend):
        self.backends = [backend]
        return [row for row in self.json("devices")["devices"] if row["backend"] == backend]

    def test_an_opencl_driver_that_crashes_hides_no_other(self):
        self.register("OpenCL\\Vendors", self.build_driver(self.folder / "bad.dll", "CRASHING_OPENCL"))
        self.register("OpenCL\\Vendors", self.build_driver(self.folder / "sound é.dll", "SOUND_OPENCL"))
        self.register("OpenCL\\Vendors", shutil.copy(self.folder / "bad.dll", self.folder / "disabled.dll"), 1)
        self.register("OpenCL\\Vendors", self.folder / "removed.dll")
        bad, sound = sorted(self.reports_of("opencl"), key=lambda row: row["facts"].get("device_name", ""))
        self.assertEqual((sound["facts"]["device_name"], sound["facts"]["driver_name"]), ("Sound Graphics", "Sound"))
        self.assertRegex(bad["reason"], r"the driver .*bad\.dll: the worker crashed .* while listing devices")

    def test_a_vulkan_driver_that_crashes_hides_no_other(self):
        names = re.findall(r"X\((vk\w+)\)", (ROOT / "plugins/vulkan/functions.hpp").read_text())
        forwards = self.write("loader.def", "EXPORTS\n" + "".join(f"{name} = winevulkan.{name}\n" for name in names))
        self.build_driver(self.plugins / "vulkan-1.dll", "VULKAN_LOADER", self.folder / forwards)
        self.env["WINEDLLOVERRIDES"] += ";vulkan-1=n"
        for name in ("bad.json", "sound.json"):
            self.register("Vulkan\\Drivers", self.folder / self.write(name, "{}"))
        rows = self.reports_of("vulkan")
        self.assertRegex(" ".join(row["reason"] for row in rows), r"bad\.json: the worker crashed")
        self.assertEqual(set(self.run_digits("--backend=vulkan", "--strict")), {"vulkan"})

    def assert_app_reads_digits(self, *words):
        """The app runs in a worker, which a second copy of the CPU plugin gets, and saves its result."""
        (self.folder / "plugins").mkdir()
        shutil.copy(self.plugins / "tenon_cpu.dll", self.folder / "plugins/tenon_spare.dll")
        files = [on_windows(DIGITS / name) for name in ("digits.onnx", "images.npy")]
        with (self.folder / "said").open("w") as said:  # Node can't take Wine's pipes
            options = {"stdin": subprocess.DEVNULL, "stdout": said, "stderr": said}
            result = subprocess.run(
                ["wine", *words, *files, "plugins"], cwd=self.folder, env=self.env, timeout=300, check=False, **options
            )
        text = (self.folder / "said").read_text()
        self.assertEqual((result.returncode, text.split()[-1:]), (0, ["spare"]), text)
        right = reference(DIGITS / "digits.onnx").run(None, {"images": np.load(DIGITS / "images.npy")})
        for name in ("before.npy", "after.npy"):
            assert_same([np.load(self.folder / name)], right, 1e-4)

    def test_the_jar_runs_a_model_and_survives_a_killed_worker(self):
        jar = shutil.copy(next(PACKAGES.glob("*.jar")), self.folder / "tenon.jar")
        app = ROOT / "bindings/java/src/test/app/Installed.java"
        subprocess.run(["javac", "-cp", jar, "-d", self.folder, app], check=True)
        java = Path(os.environ["TENON_WINDOWS_RUNTIMES"], "Library/lib/jvm/bin/java.exe")
        self.assert_app_reads_digits(java, "--enable-native-access=ALL-UNNAMED", "-cp", "tenon.jar;.", "Installed")

    def test_the_addon_loads_into_a_program_of_any_name(self):
        """Electron's apps rename theirs."""
        for pattern, name in [("tenon-[0-9]*.tgz", "tenon"), ("tenon-win32-x64-*.tgz", "@tenon/win32-x64")]:
            (self.folder / "node_modules" / name).mkdir(parents=True)
            words = ["tar", "xf", next(PACKAGES.glob(pattern)), "--strip-components=1"]
            subprocess.run(words, cwd=self.folder / "node_modules" / name, check=True)
        shutil.copy(ROOT / "bindings/node/test/installed.mjs", self.folder)
        shutil.copy(Path(os.environ["TENON_WINDOWS_RUNTIMES"], "node.exe"), self.folder / "my-app.exe")
        self.assert_app_reads_digits("my-app.exe", "installed.mjs")

    def test_semicolons_in_the_plugin_path_and_backslashes_in_yaml(self):
        for name in ("one", "two", "three"):
            (self.folder / name).mkdir()
            shutil.copy(WINDOWS / "tests/example/tenon_example.dll", self.folder / name / f"tenon_{name}.dll")
        self.env["TENON_PLUGIN_PATH"] = ";".join(on_windows(self.folder / name) for name in ("one", "two"))
        rows = self.rows("--config", self.write("my.yaml", f"plugin_dirs: ['{on_windows(self.folder / 'three')}']"))
        self.assertEqual([rows[name]["status"] for name in ("one", "two", "three")], ["ready"] * 3)

    def test_a_bad_dll_gets_a_reason_in_the_app_and_in_a_worker(self):
        dll = bytearray((WINDOWS / "tests/example/tenon_example.dll").read_bytes())
        struct.pack_into("<H", dll, struct.unpack_from("<I", dll, 0x3C)[0] + 4, 0x14C)
        (self.plugins / "tenon_narrow.dll").write_bytes(dll)
        (self.plugins / "tenon_text.dll").write_text("not a DLL")
        shutil.copy(WINDOWS / "tests/broken/tenon_missing_symbol.dll", self.plugins / "tenon_needy.dll")
        shutil.copy(WINDOWS / "tests/broken/newer_driver.dll", self.folder)  # the working directory
        causes = {"narrow": "32-bit", "text": "tenon_text.dll", "needy": "newer_driver.dll"}
        for isolation in ("none", "process"):
            rows = self.rows("--retest", *[f"--set=backends.{name}.isolation={isolation}" for name in causes])
            self.assertEqual(rows["cpu"]["status"], "ready")
            for name, cause in causes.items():
                self.assertEqual(rows[name]["status"], "failed")
                self.assertIn(cause, rows[name]["reason"])

    def test_a_path_of_over_260_letters(self):
        graph = Graph()
        name = "/".join(["long" * 20] * 4) + "/módel.onnx"
        self.write(name, graph.model(graph.op("Neg", graph.input(np.float32([1, -2])))))
        self.run_model(self.folder / name, graph.feeds)

    def test_the_drop_in_keeps_onnx_runtimes_contract_and_its_clients_ordinals(self):
        drop_in = self.root / "lib/tenon/onnxruntime/onnxruntime.dll"
        listing = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", drop_in], text=True)
        ordinals = {int(index) + 1: name for index, name in re.findall(r"\[ *(\d+)\] (Ort\w+)", listing)}
        # The jar imports 1 and 2, and Node's addon 1 and 4.
        self.assertEqual([ordinals[i].rpartition("_")[2] for i in (1, 2, 4)], ["OrtGetApiBase", "CPU", "DML"])
        for file in (drop_in, WINDOWS / "tests/dropin/contract_tests.exe"):
            shutil.copy(file, self.root / "bin")
        write_models(self.folder)
        no_gpus = "backends: {vulkan: {enabled: no}, opencl: {enabled: no}}"
        self.env["TENON_CONFIG"] = self.write("my.yaml", f"cache_dir: cache\n{no_gpus}")
        self.assertRegex(self.tenon("--gtest_brief=1", program="contract_tests.exe").stdout, r"PASSED  \] \d\d tests")

    def test_it_needs_only_the_systems_dlls(self):
        files = [*self.root.rglob("*.dll"), *self.root.rglob("*.exe")]
        files += [next(WINDOWS.glob(f"bindings/**/{name}")) for name in ("tenon.node", "tenon_jni.dll")]
        self.assertGreaterEqual(len(files), 7)
        for file in files:
            lines = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", file], text=True).lower().splitlines()
            needed = {line.split()[-1] for line in lines if "dll name:" in line}
            self.assertEqual(needed - SYSTEM_DLLS - {"libtenon.dll"}, set(), file.name)

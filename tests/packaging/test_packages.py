"""What `./dev package` made, used outside the checkout. The Debian root needs root's rights."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.cli.harness import DIGITS
from tools.tenon_ctypes import BUILD

ROOT = DIGITS.parents[1]
PACKAGES = BUILD / "packages"
FINDING, FETCHING = re.findall(r"```cmake\n(.*?)```", (ROOT / "docs/packages.md").read_text(), re.S)
ANSWER = "The last image is a 1\n"
AS_ROOT = [] if os.geteuid() == 0 else ["sudo"]


def run(*words, **options):
    result = subprocess.run(words, text=True, capture_output=True, timeout=1800, check=False, **options)
    assert result.returncode == 0, f"{words}\n{result.stdout[-3000:]}\n{result.stderr[-3000:]}"
    return result.stdout


def names_in(folder):
    return {file.name for file in folder.iterdir()}


def unpack_archive(folder):
    (archive,) = PACKAGES.glob("*-linux-x86_64.tar.gz")
    folder.mkdir(parents=True)
    run("tar", "xf", archive, "-C", folder, "--strip-components=1")
    return folder


class Packages(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def build_app(self, lists, *settings, source="first.cpp"):
        """Returns a folder with nothing but the app and what was deployed beside it."""
        project, build = self.folder / "project", self.folder / "build"
        project.mkdir()
        (project / "CMakeLists.txt").write_text(lists)
        shutil.copy(ROOT / "docs/examples" / source, project / source.replace("first", "main"))
        run("cmake", "-S", project, "-B", build, "-G", "Ninja", *settings)
        run("cmake", "--build", build, "-j", str(os.cpu_count()))
        app = self.folder / "shipped"
        app.mkdir()
        for name in ("my_app", "libtenon.so.1", "tenon"):
            shutil.move(build / name, app)
        return app

    def assert_runs_alone(self, app):
        self.assertEqual(run(app / "my_app", cwd=DIGITS), ANSWER)
        for library in re.findall(
            r"lib(?:tenon|yaml|hwy|re2)\S* => (.*) \(",
            run("ldd", app / "my_app", app / "tenon/plugins/libtenon_cpu.so"),
        ):
            self.assertTrue(library.startswith(str(app)), library)
        self.assertLessEqual({"tenon-worker", "tenon.yaml", "THIRD-PARTY-NOTICES.txt"}, names_in(app / "tenon"))

    def moved_archive(self):
        return unpack_archive(self.folder / "first").rename(self.folder / "ein Ördner 名")

    def test_find_package_in_a_moved_archive(self):
        prefix = self.moved_archive()
        more = f"tenon_add_plugin(example [[{prefix}/share/tenon/example/example.c]])\n"
        more += "target_link_libraries(tenon_example PRIVATE m)"
        app = self.build_app(FINDING.replace("CXX", "C CXX") + more, f"-DCMAKE_PREFIX_PATH={prefix}")
        run(
            prefix / "bin/tenon",
            "check-plugin",
            self.folder / "build/libtenon_example.so",
            f"--cache-dir={self.folder}",
        )
        shutil.rmtree(prefix)
        self.assert_runs_alone(app)

    def test_a_c_app_installs_its_own_config_and_choice_of_plugins(self):
        config = self.folder / "mine.yaml"
        config.write_text("threads: 1\n")
        lists = FINDING.replace("CXX", "C").replace(".cpp", ".c").replace("Tenon::tenon", "Tenon::c")
        lists = lists.replace("deploy(my_app", f"deploy(my_app PLUGINS cpu CONFIG {config} DESTINATION bin")
        self.build_app(
            lists + "install(TARGETS my_app)", f"-DCMAKE_PREFIX_PATH={self.moved_archive()}", source="first.c"
        )
        run("cmake", "--build", self.folder / "build")
        run("cmake", "--install", self.folder / "build", "--prefix", self.folder / "installed")
        app = self.folder / "installed/bin"
        self.assert_runs_alone(app)
        self.assertEqual(names_in(app / "tenon/plugins"), {"libtenon_cpu.so"})
        self.assertEqual((app / "tenon/tenon.yaml").read_text(), "threads: 1\n")

    def test_pkg_config_in_a_moved_archive(self):
        prefix = self.moved_archive()
        command = 'eval c++ -std=c++20 "$0" "$(pkg-config --cflags --libs tenon)" -o app'
        env = os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig"), "LD_LIBRARY_PATH": str(prefix / "lib")}
        run("bash", "-c", command, ROOT / "docs/examples/first.cpp", cwd=self.folder, env=env)
        self.assertEqual(run(self.folder / "app", cwd=DIGITS, env=env), ANSWER)

    def test_fetch_content_builds_no_tests_and_changes_no_flag(self):
        lists = FINDING.replace("find_package(Tenon 1.0 REQUIRED)\n", FETCHING) + "enable_testing()\n"
        commit = run("git", "rev-parse", "HEAD", cwd=ROOT).strip()
        app = self.build_app(
            lists,
            f"-DTENON_URL={ROOT.as_uri()}",
            f"-DTENON_TAG={commit}",
            "-DTENON_BUILD_VULKAN=OFF",
            "-DTENON_BUILD_OPENCL=OFF",
        )
        build = self.folder / "build"
        self.assertIn("Total Tests: 0", run("ctest", "-N", cwd=build))
        (compiling,) = re.findall(r".*-c \S*project/main.cpp", run("ninja", "-t", "commands", "my_app", cwd=build))
        self.assertEqual(re.findall(r" -[OWfD]\S*", compiling), [])
        self.assertIn("\nCMAKE_BUILD_TYPE:STRING=\n", (build / "CMakeCache.txt").read_text())
        run("cmake", "--install", build, "--prefix", self.folder / "installed")
        self.assertFalse((self.folder / "installed").exists())
        shutil.rmtree(build)
        self.assertEqual(names_in(app / "tenon/plugins"), {"libtenon_cpu.so"})
        self.assert_runs_alone(app)

    def test_the_archive_runs_on_glibc_2_28_with_nothing_else(self):
        root = self.folder / "root"
        self.addCleanup(run, *AS_ROOT, "rm", "-rf", root)
        unpack_archive(root / "tenon")
        (root / "lib64").mkdir()
        (root / "dev").mkdir()
        run(*AS_ROOT, "cp", "-a", "/dev/null", "/dev/urandom", root / "dev")
        glibc = Path(os.environ["TENON_OLD_GLIBC"])
        self.assertEqual((glibc / "libc.so.6").resolve().name, "libc-2.28.so")
        for name in ("ld-linux-x86-64.so.2", "libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1"):
            shutil.copy(glibc / name, root / "lib64")
        # Without /proc, the loader has to be told where the program is.
        tenon = [*AS_ROOT, "env", "LD_ORIGIN_PATH=/tenon/bin", "chroot", root, "/tenon/bin/tenon"]
        digits = "/tenon/share/tenon/digits"
        for isolation in ("none", "process"):
            setting = f"--set=backends.cpu.isolation={isolation}"
            said = run(*tenon, "run", f"{digits}/digits.onnx", "-i", f"{digits}/images.npy", "-o", "/out", setting)
            self.assertIn("8 on cpu", said)

    def test_a_minimal_debian_runs_the_archive_and_then_the_debs(self):
        root = self.folder / "root"
        self.addCleanup(run, *AS_ROOT, "rm", "-rf", root)
        mirror = run("apt-get", "indextargets", "--format=$(REPO_URI)", "Codename: bookworm").split()[0]
        run(*AS_ROOT, "debootstrap", "--variant=minbase", "bookworm", root, mirror)

        def inside(command):
            # Without /proc, the loader has to be told where the program is.
            return run(*AS_ROOT, "chroot", root, "sh", "-ec", command)

        def classify(prefix):
            digits = f"{prefix}/share/tenon/digits"
            tenon = f"LD_ORIGIN_PATH={prefix}/bin {prefix}/bin/tenon"
            self.assertIn("8 on cpu", inside(f"{tenon} run {digits}/digits.onnx -i {digits}/images.npy -o /tmp/out"))
            return inside(f"{tenon} devices")

        self.assertEqual(
            [file for name in ("vulkan", "OpenCL", "yaml") for file in root.glob(f"usr/lib/*/lib{name}*")], []
        )
        unpack_archive(root / "tmp/tenon")
        self.assertRegex(classify("/tmp/tenon"), r"vulkan +failed .*libvulkan.so.1")
        shutil.rmtree(root / "tmp/tenon")

        for deb in PACKAGES.glob("*.deb"):
            shutil.copy(deb, root / "tmp")
        run(*AS_ROOT, "cp", "-r", "/etc/apt/apt.conf.d", root / "etc/apt")
        install = "DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends"
        inside(f"apt-get update; {install} /tmp/tenon_*.deb /tmp/tenon-dev_*.deb")
        self.assertNotIn("vulkan", classify("/usr"))
        app = self.build_app(FINDING, f"-DCMAKE_PREFIX_PATH={root}/usr")
        self.assert_runs_alone(app)
        shutil.copy(app / "my_app", root / "tmp")
        self.assertEqual(inside("cd /usr/share/tenon/digits; /tmp/my_app"), ANSWER)

        inside(f"{install} /tmp/tenon-vulkan_*.deb /tmp/tenon-opencl_*.deb /tmp/tenon-studio_*.deb")
        self.assertRegex(classify("/usr"), "(?s)no OpenCL driver.*no Vulkan driver|no Vulkan driver.*no OpenCL driver")
        inside("QT_QPA_PLATFORM=offscreen timeout 3 tenon-studio || test $? = 124")
        inside("test -s /usr/share/man/man1/tenon.1; grep -q RE2 /usr/share/doc/tenon-vulkan/copyright")
        inside(
            f"{install} /tmp/tenon-onnxruntime_*.deb; ldconfig; ldconfig -p >/tmp/known; ! grep onnxruntime /tmp/known"
        )
        inside(
            "cp /usr/lib/tenon/onnxruntime/libonnxruntime.so.1 /tmp; ldd /tmp/libonnxruntime.so.1 | grep 'lib/libtenon'"
        )
        inside("apt-get remove -y tenon; test ! -e /usr/lib/tenon")

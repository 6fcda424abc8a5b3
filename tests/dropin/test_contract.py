"""The C++ program in contract/, on the drop-in and on ONNX Runtime; and the files that the drop-in reads and is."""

import re
import shutil

from tests.cli.harness import DIGITS
from tests.dropin.contract_models import write_models
from tests.dropin.harness import DROP_IN, FOLDER, ClientTest, peer_folder
from tools.tenon_ctypes import BUILD

PROGRAM = BUILD / "tests/dropin/contract_tests"
ONE_SESSION = "--gtest_filter=Sessions.TellTheirMetadata*"


class Contract(ClientTest):
    def setUp(self):
        super().setUp()
        write_models(self.folder)

    def passed(self, library_folder, *words):
        result = self.client(PROGRAM, "--gtest_brief=1", *words, LD_LIBRARY_PATH=library_folder)
        self.assertEqual(result.stderr, "")
        return int(re.findall(r"PASSED  \] (\d+)", result.stdout)[0])

    def test_it_holds_for_onnx_runtime_itself(self):
        self.assertGreater(self.passed(peer_folder() / "lib", "--gtest_filter=-Tenon*"), 30)
        self.assertFalse(self.has_used_tenon())

    def test_it_holds_for_the_drop_in(self):
        self.assertGreater(self.passed(FOLDER), 35)
        self.assertTrue(self.has_used_tenon())

    def test_the_config_beside_it_is_read_and_then_the_named_one(self):
        (self.folder / "app/tenon").mkdir(parents=True)
        shutil.copy(DROP_IN, self.folder / "app")
        self.write("app/tenon/tenon.yaml", "cache_dir: first")
        self.passed(self.folder / "app", ONE_SESSION)
        self.assertTrue((self.folder / "app/tenon/first").exists())
        self.env["TENON_CONFIG"] = str(self.write("named.yaml", "cache_dir: second"))
        self.passed(self.folder / "app", ONE_SESSION)
        self.assertTrue((self.folder / "second").exists())
        self.assertFalse(self.has_used_tenon())
        self.write("named.yaml", "threds: 2")
        said = self.client(PROGRAM, ONE_SESSION, status=1, LD_LIBRARY_PATH=self.folder / "app").stdout
        self.assertRegex(said, r"named.yaml:1:1: unknown key .*threds")

    def test_an_installed_copy_shadows_nothing_and_works_beside_libtenon(self):
        prefix, app = self.folder / "prefix", self.folder / "app"
        for component in ("runtime", "carried", "onnxruntime"):
            self.client("cmake", "--install", BUILD, "--prefix", prefix, "--component", component)
        self.assertEqual({file.parent for file in prefix.rglob("libonnxruntime*")}, {prefix / "lib/tenon/onnxruntime"})
        self.assertEqual(self.passed(prefix / "lib/tenon/onnxruntime", ONE_SESSION), 1)
        app.mkdir()
        for file in (prefix / "lib/libtenon.so.1", prefix / "lib/tenon/onnxruntime/libonnxruntime.so.1"):
            shutil.copy(file, app)
        shutil.move(prefix / "lib/tenon", app)
        shutil.rmtree(prefix)
        # Both libraries are beside it, and a rule that was read twice would be an error.
        self.write("app/tenon/tenon.yaml", "rules: [{id: mine, when: {vendor: intel}, then: {adjust: 1}}]")
        self.assertEqual(self.passed(app, ONE_SESSION), 1)

    def test_it_exports_only_onnx_runtimes_functions(self):
        lines = self.client("nm", "-D", "--defined-only", DROP_IN).stdout.splitlines()
        names = {line.split()[-1] for line in lines if " A VERS_" not in line}
        listed = (DIGITS.parents[1] / "bindings/onnxruntime/library/exports.def").read_text()
        self.assertEqual(names, set(re.findall(r"(\w+) @\d", listed)))
        self.assertIn("OrtSessionOptionsAppendExecutionProvider_CPU", names)

"""Today's headers and library against each record in this folder, and the planted breaks that this would catch."""

import re
import subprocess
from pathlib import Path

from tests.cli.harness import CliTest
from tools import abi
from tools.tenon_ctypes import BUILD

RECORDS = sorted(Path(__file__).parent.glob("v[0-9]*"))
LIBRARY = BUILD / "lib/libtenon.so"
TABLE_END = "} tenon_plugin;"


class Abi(CliTest):
    def setUp(self):
        super().setUp()
        self.headers = abi.copy_headers(BUILD, self.folder / "include")
        self.assertTrue(RECORDS)

    def objections(self, record):
        words = ["cc", "-std=c11", "-pedantic-errors", "-fsyntax-only", f"-I{self.headers}", record / "layout.c"]
        layout = subprocess.run(words, capture_output=True, text=True, check=False).stderr
        names = re.findall(r'#define TENON_\w+_EXTENSION "[^"]*"', abi.text_of(record / "include"))
        lost = [name for name in names if name not in abi.text_of(self.headers)]
        return layout + "\n".join(lost) + abi.changes(record, self.headers)

    def objections_with(self, file, old, new):
        path = self.headers / "tenon" / file
        before = path.read_text()
        self.assertIn(old, before)
        path.write_text(before.replace(old, new, 1))
        try:
            return self.objections(RECORDS[-1])
        finally:
            path.write_text(before)

    def test_the_headers_keep_what_was_recorded(self):
        for record in RECORDS:
            self.assertEqual(self.objections(record), "")

    def test_each_systems_compiler_lays_them_out_alike(self):
        """Clang follows MSVC's rules for that target, and the headers need no C library."""
        targets = ["x86_64-pc-windows-msvc", "aarch64-pc-windows-msvc", "arm64-apple-macos13", "aarch64-linux-gnu"]
        for record in RECORDS:
            for target in [*targets, "i686-pc-windows-msvc"]:
                words = ["clang-16", f"--target={target}", "-ffreestanding", "-std=c11", "-pedantic-errors"]
                words += ["-fsyntax-only", f"-I{self.headers}", record / "layout.c"]
                said = subprocess.run(words, capture_output=True, text=True, check=False).stderr
                if target in targets:
                    self.assertEqual(said, "", target)
                else:
                    self.assertIn("static assertion failed", said)  # the record is for 64 bits

    def test_the_library_keeps_its_soname_and_exports_what_the_headers_declare(self):
        self.assertIn("[libtenon.so.1]", subprocess.check_output(["readelf", "-d", LIBRARY], text=True))
        exported = set(subprocess.check_output(["nm", "-Dj", "--defined-only", LIBRARY], text=True).split())
        declared = set(abi.functions_of(self.headers)) - {"tenon_plugin_entry"}
        self.assertEqual(declared - exported, set())
        self.assertEqual(exported - declared, {"tenon_worker_main"} & exported)

    def test_planted_breaks_fail(self):
        for what, file, old, new in [
            (
                "default_priority",
                "abi/plugin.h",
                "  int32_t default_priority;",
                "  int64_t new;\n  int32_t default_priority;",
            ),
            ("default_priority", "abi/plugin.h", "int32_t default_priority", "float default_priority"),
            ("create_buffer", "abi/plugin.h", "uint64_t bytes, tenon_buffer**", "uint32_t bytes, tenon_buffer**"),
            ("tenon_shape", "abi/base.h", "} tenon_shape;", "  int64_t new;\n} tenon_shape;"),
            ("TENON_CANCELLED", "abi/base.h", "TENON_CANCELLED = 6", "TENON_CANCELLED = 60"),
            ("tenon.cache", "abi/ext/cache.h", '"tenon.cache"', '"tenon.store"'),
            ("tenon_text_bytes", "c/base.h", "tenon_text_bytes(", "tenon_text_size("),
            ("tenon_text_create", "c/base.h", "const void* data, size_t bytes,", "const void* data, int bytes,"),
            # An older writer leaves its padding unset, and its size can't tell the reader so.
            (
                "tenon_session_options",
                "c/session.h",
                "} tenon_session_options;",
                "  int32_t new;\n} tenon_session_options;",
            ),
        ]:
            with self.subTest(new):
                self.assertIn(what, self.objections_with(file, old, new))

    def test_growth_passes(self):
        self.assertEqual(self.objections_with("abi/plugin.h", TABLE_END, "  void (*new)(void);\n" + TABLE_END), "")
        end = "\nTENON_END_DECLARATIONS\n"
        self.assertEqual(self.objections_with("c/base.h", end, "\nTENON_API int TENON_CALL tenon_new(void);" + end), "")

"""`tenon check-plugin` passes good plugins, and names what is wrong with each bad one."""

import re
import shutil

from tests.cli.harness import CPU_PLUGIN
from tests.plugin_kit.harness import EXAMPLE, ROOT, KitTest
from tools.tenon_ctypes import BUILD

FALLIBLE = "create_backend list_devices open_device supports prepare create_execution bind run wait"
FALLIBLE = [*FALLIBLE.split(), "create_buffer", "upload", "download"]
RELEASES = [f"release_{part}" for part in ("backend", "device", "program", "execution", "buffer")]
CALLS = ["load", "entry", "get_extension", *FALLIBLE, *RELEASES]

# For each mode, the calls to plant it at, and what the report says.
MODES = {
    "crash": (CALLS, r"crashed \(SIGSEGV\) in or after .*{call}"),
    "exit": (CALLS, "exited with status 0 in or after .*{call}"),
    "hang": (["load", "prepare", "release_buffer"], "hung for 1000 ms .* in or after .*{call}"),
    "starve": (["run"], r"crashed \(SIGABRT\) in or after run"),
    "slow": ([], "a moment's delay is no fault"),
    "leak": (CALLS, r"it leaks \d+ handles"),
    "print": (CALLS, "it printed much"),
    "garble": (CALLS, "wrote to the worker's channel in or after .*{call}"),
    "lost": (FALLIBLE, "the planted loss"),
    "full": (FALLIBLE, "the planted lack of memory"),
    "fail": (FALLIBLE, "the planted failure"),
    "cancel": (FALLIBLE, "the planted cancellation"),
    "spin": (["run"], "hung for 1000 ms .* in or after run"),
    "crawl": (["run"], "takes over a second"),
    "lie": (["run"], "self-test: .*wrong answer"),
    "nan": (["run"], "self-test: .*is nan"),
    "scribble": (["run"], "self-test: .*wrong answer"),
    "relapse": (["run"], r"crashed \(SIGSEGV\) in or after run"),
    "lie_if_fancy": (["run"], "self-test: .*wrong answer"),
    "crash_if_fancy": (["run"], "crashed .* in or after run"),
}

LOOP = "for (int64_t i = 0; i < count; ++i) {"
STORE = "y[i] = chosen->element(&given, i);"
START = "int64_t count = 1;"
SLEEP = "#include <threads.h>\n#define NAP(ns) thrd_sleep(&(struct timespec){.tv_nsec = ns}, NULL)\n#include <math.h>"
WITH_NAP = ("#include <math.h>", SLEEP)
MISTAKES = {
    "verdicts: .*a version that doesn't exist": [("node->version == each->version", "1")],
    "verdicts: .*another domain": [("strcmp(node->domain, each->domain) == 0", "1")],
    "verdicts: .*without a reason": [('"the example only has Relu, Neg and Loudness"', '""')],
    "devices: .*device_type": [('"accelerator"', '"npu"')],
    "devices: .*an extension that doesn't exist": [("strcmp(name, TENON_CUSTOM_OPS_EXTENSION) == 0", "name")],
    "table: .*later minor": [("TENON_ABI_MAJOR(host_abi_version) == TENON_ABI_MAJOR(", "host_abi_version == (")],
    "table: .*neither compute nor prepare": [(".compute = compute,", "")],
    'table: its op definitions:2:5: Loudness: .*"windw" is no input': [("x[-1] / window", "x[-1] / windw")],
    r"ops: Neg of f32\[2,2\]: in output 0, element": [("return -given->x[at];", "return given->x[at];")],
    "ops: Neg of i8": [
        ("->dtype != TENON_F32", "->dtype == TENON_F64"),
        (START, START + "if (outputs->dtype != TENON_F32) return 0;"),
    ],
    "ops: .*wrote outside": [(LOOP, "y[count] = 0;" + LOOP)],
    "ops: .*changed input 0": [(STORE, STORE + "if (chosen->element == negative) *(float*)(given.x + i) = 9;")],
    "ops: com.example.Loudness .*unwritten": [(STORE, "if (chosen->element != loudness || i) " + STORE)],
    "ops: .*: 16 bytes": [
        (START, START + 'if ((size_t)y % 16 && y != NULL) return strcpy(message->text, "16 bytes"), 1;')
    ],
    "empty tensors: .*wrote outside": [(LOOP, "if (!count && inputs->shape.dims[0] == 0) *y = 0;" + LOOP)],
    "rebinding: ": [(LOOP, "if (given.x_width == 67 && chosen->element != loudness) count = 64;" + LOOP)],
    "threads: ": [
        WITH_NAP,
        (
            STORE,
            "static float shared; shared = chosen->element(&given, i); if (i % 500 == 1) NAP(1000); y[i] = shared;",
        ),
    ],
    "cancellation: .*still ran": [
        WITH_NAP,
        ("control->is_cancelled(control->context)", "count > 99999 && (NAP(60000000), 0)"),
    ],
    "leaks: .*KB in 200 runs": [
        ("#include <math.h>", "#include <math.h>\n#include <stdlib.h>"),
        (START, START + "static void* volatile kept; kept = malloc(2000);"),
    ],
}


class CheckPlugin(KitTest):
    def test_the_example_and_the_cpu_plugin_pass(self):
        self.assert_passes(self.build("example", EXAMPLE, "-std=c11", "-Wall", "-Wextra", "-pedantic", "-Werror"))
        self.assert_passes(CPU_PLUGIN)

    def test_each_mode_of_the_fault_plugin_is_caught(self):
        heading = (ROOT / "tests/faults/fault_plugin.cpp").read_text()
        self.assertEqual(set(re.findall(r'mode == "(\w+)"', heading)), set(MODES))
        plugin = shutil.copy(BUILD / "tests/faults/libtenon_fault.so", self.folder)
        self.assert_passes(plugin)
        for mode, (calls, saying) in MODES.items():
            for call in calls:
                with self.subTest(mode=mode, call=call):
                    self.write("libtenon_fault.so.fault", f"{mode} {call}")
                    words = ["--set=probe_timeout_ms=1000"] if "hung" in saying else []
                    self.assertRegex(self.failures(plugin, *words), saying.format(call=call))

    def test_each_mistake_in_the_example_is_named(self):
        for saying, changes in MISTAKES.items():
            with self.subTest(saying):
                self.assertRegex(self.failures(self.example_with(*changes)), saying)

    def test_a_file_that_is_no_plugin_is_named(self):
        self.fails("check-plugin", "libtenon_absent.so", saying=["there is no such file"])
        self.fails("check-plugin", self.write("mine.so", "x"), saying=["libtenon_NAME.so"])
        self.fails("check-plugin", saying=["file is missing"], status=2)
        self.assertIn("not a shared library", self.failures(self.write("libtenon_text.so", "text")))
        self.assertIn("does not export", self.failures(BUILD / "tests/broken/libtenon_no_entry.so"))

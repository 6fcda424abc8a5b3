"""tenon-opgen on a third party's files, with each language's compiler as the judge."""

import re

from tests.bindings.harness import JAR, NODE, ROOT, TSC, ToolTest
from tools.tenon_ctypes import BUILD

SHIPPED = ["--ops", ROOT / "plugin_api/ops", "--overlay", ROOT / "plugin_api/overlays"]
TARGETS = ["--cpp=out/ops.hpp", "--java=out/java", "--typescript=out/ops.mts", "--markdown=out/ops.md"]
BLUR = """ops:
  - name: Blur
    domain: com.acme
    version: 1
    doc: Softens.
    types: {T: [float]}
    inputs: {X: T}
    outputs: {Y: T}
    attributes: {radius: {type: int, required: true}, sigma: {type: float, default: 1}}
"""
AWKWARD = r"""ops:
  - name: Delete
    version: 1
    doc: &nasty "Ends */ /* a <b> & \\u000a {@link X} @return | ??/\nnew line é \\"
    types: {class: [float], String: [any]}
    inputs:
      class: {type: class, doc: *nasty}
      _class: String
      scope: {type: class, optional: true, doc: *nasty}
      options: {type: String, optional: true, variadic: true}
    outputs: {new: class, tensor: {type_from: int}, getClass: {type: bool, optional: true, doc: *nasty}}
    attributes:
      int: {type: int, default: 6, doc: *nasty}
      wait: {type: int, doc: *nasty}
      default: {type: text, required: true, values: [a, b]}
      __proto__: {type: ints}
      _: {type: floats, required: true}
      tenon: {type: tensor}
      call: {type: texts}
  - {name: String, version: 1, doc: a, inputs: {}, outputs: {count: f32, iterator: {type: f32, variadic: true}}}
  - {name: Options, version: 1, doc: a, inputs: {this: f32}, outputs: {close: f32}, attributes: {put: {type: int}}}
  - {name: Ops, version: 1, doc: a, inputs: {x: f32}, outputs: {y: f32}}
  - {name: T, version: 1, doc: a, types: {T: [any]}, inputs: {x: T}, outputs: {y: T}}
  - {name: Loop, version: 1, doc: a, inputs: {}, outputs: {y: f32}, attributes: {body: {type: graph}}}
"""


class Opgen(ToolTest):
    def generate(self, *words, status=0):
        return self.tool(BUILD / "bin/tenon-opgen", *words, *TARGETS, status=status)

    def written(self):
        files = sorted(path for path in (self.folder / "out").rglob("*") if path.is_file())
        return {str(path.relative_to(self.folder / "out")): path.read_text() for path in files}

    def compile_cpp(self, code="", status=0):
        """Each function is named, since a template that isn't used is hardly checked."""
        uses, owner, root = [], "", ""
        for line in (lines := (self.folder / "out/ops.hpp").read_text().splitlines()):
            if opened := re.match(r"(?:namespace|class) ([\w:]+) {", line):
                root, owner = root or opened[1], opened[1]
            if function := re.match(r"(?:inline|  \S).* (\w+)\(.*\)(?: const)? {$", line):
                is_template = any(each.strip().startswith("template") for each in lines[lines.index(line) - 2 :][:2])
                chosen = "<TENON_I32>" if "TypedOr" in line else "<>" if is_template else ""
                uses.append(f"(void)&{root}::{owner}::{function[1]}{chosen};")
        self.assertTrue(uses)
        self.write("all.cpp", '#include "out/ops.hpp"\n' + "void all() {\n" + "\n".join(uses) + "}\n")
        self.write("app.cpp", f'#include "out/ops.hpp"\n{code}')
        includes = [
            f"-I{path}" for path in (ROOT / "framework/include", ROOT / "plugin_api/include", BUILD / "include")
        ]
        compiler = ["c++", "-std=c++20", "-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic", "-Werror", *includes]
        if code:
            return self.tool(*compiler, "app.cpp", status=status)
        return self.tool(*compiler, "-Wno-deprecated-declarations", "all.cpp")

    def compile_java(self, code="", status=0):
        self.write("out/java/App.java", f"class App {{ {code} }}")
        checks = ["-encoding", "UTF-8", "-Xlint:all", "-Xdoclint:all,-missing", "-Werror"]
        return self.tool("javac", *checks, "-cp", JAR, "-d", "classes", *self.folder.rglob("*.java"), status=status)

    def compile_typescript(self, code="", status=0):
        if not (self.folder / "node_modules").exists():
            (self.folder / "node_modules").mkdir()
            (self.folder / "node_modules/tenon").symlink_to(NODE)
        self.write("app.mts", f"import * as tenon from 'tenon'; import * as acme from './out/ops.mjs'; {code}")
        return self.tool(*TSC, "app.mts", status=status)

    def test_every_cpp_wrapper_compiles_with_no_warning(self):
        self.assertEqual(self.generate(*SHIPPED), "Skipped: If, Loop, Scan, SequenceMap\n")
        self.compile_cpp()
        self.assertGreater((self.folder / "all.cpp").read_text().count("&"), 480)

    def test_the_output_is_the_same_each_time_and_says_not_to_edit_it(self):
        self.write("licence.txt", "Copyright Acme */\nAll rights reserved")
        self.generate(*SHIPPED, "--licence=licence.txt")
        first = self.written()
        self.generate(*SHIPPED, "--licence=licence.txt")
        self.assertEqual(self.written(), first)
        for text in first.values():
            self.assertRegex(text, r"\A.*Copyright Acme.*\n.*All rights reserved.*\n.*Do not edit")

    def test_a_new_op_appears_everywhere_with_no_other_edit(self):
        self.write("more/activation.yaml", BLUR)
        self.generate(*SHIPPED, "--ops=more")
        files = self.written()
        self.assertIn("::tenon::ops::nn::blur(scope_, x, radius, options)", files["ops.hpp"])
        self.assertIn("Blur.create(scope, x, radius, options)", files["java/tenon/ops/NnOps.java"])
        self.assertIn("functions.nn.blur(this.#scope, x, radius, options)", files["ops.mts"])
        self.assertIn("By name it is `com.acme.Blur`", files["ops.md"])

    def test_reserved_words_and_comment_ends_are_harmless(self):
        self.write("ops/import.yaml", AWKWARD)
        self.write("ops/2-d ops.yaml", BLUR)
        self.write(
            "overlay/a.yaml",
            "ops: {String: {endpoints: [import.String, scope.new]}, Ops: {endpoints: [ops.Ops, scope.String]}}",
        )
        self.assertEqual(
            self.generate("--ops=ops", "--overlay=overlay", "--java-package=com.acme", "--cpp-namespace=acme"),
            "Skipped: Loop\n",
        )
        self.assertIn("`Loop`: it has a graph attribute", self.written()["ops.md"])
        self.compile_cpp()
        self.compile_java()
        self.compile_typescript()

    def test_overlays_rename_describe_and_deprecate_and_a_later_one_wins(self):
        self.write("ops/filters.yaml", BLUR)
        self.write(
            "first/a.yaml",
            """ops:
          com.acme.Blur:
            doc: First.
            endpoints: [image.Smooth, photo.Blur, {name: old.Blur, deprecated: image.Soften}]
            inputs: {X: {name: picture, doc: Any picture.}}
            attributes: {sigma: {name: width}}
            outputs: {Y: {name: soft_picture}}""",
        )
        self.write("second/a.yaml", "ops: {com.acme.Blur: {name: Soften, doc: Second.}}")
        self.generate("--ops=ops", "--overlay=first", "--overlay=second", "--java-package=acme", "--cpp-namespace=acme")
        for name in ("ops.hpp", "java/acme/image/Soften.java", "ops.mts", "ops.md"):
            self.assertRegex(self.written()[name], r"(?s)Second\..*Any picture\.")
            self.assertNotIn("First.", self.written()[name])
        self.assertIn("@deprecated Use image.soften.", self.written()["ops.mts"])
        self.compile_typescript(
            "export const f = (o: acme.Ops<'graph'>, x: tenon.Tensor<'f32'>) =>"
            "o.photo.blur(o.image.soften(x, 1), 2, {width: 1});"
        )
        cpp = "void f(acme::Ops o, tenon::Tensor x) { o.%s.blur(o.image.soften(x, 1), 2, {.width = 1}); }"
        java = "void f(acme.Ops o, tenon.Tensor<tenon.Types.F32> x) {"
        java += "o.%s.blur(x, 2, acme.image.Soften.options().width(1)).softPicture(); }"
        self.compile_cpp(cpp % "photo")
        self.compile_java(java % "photo")
        self.assertIn("deprecated: use image.soften", self.compile_cpp(cpp % "old", status=1))
        self.assertIn("has been deprecated", self.compile_java(java % "old", status=1))

    def test_a_hidden_op_is_only_left_out_of_the_facade_and_a_skipped_one_of_all(self):
        self.write("ops/filters.yaml", BLUR)
        mine = self.write("out/java/tenon/ops/Mine.java", "class Mine {}")
        for visibility, classes in [
            ("visible", "FiltersOps Mine Ops Blur"),
            ("hidden", "Mine Ops Blur"),
            ("skipped", "Mine Ops"),
        ]:
            self.write("overlay/a.yaml", f"ops: {{com.acme.Blur: {{visibility: {visibility}}}}}")
            self.generate("--ops=ops", "--overlay=overlay")
            self.assertCountEqual([path.stem for path in mine.parent.rglob("*.java")], classes.split())
            for name in ("ops.hpp", "ops.mts"):
                self.assertEqual("FiltersOps" in self.written()[name], visibility == "visible")
                self.assertEqual("com.acme.Blur" in self.written()[name], visibility != "skipped")

    def test_a_mistake_gets_its_file_and_line(self):
        twin = BLUR + "  - {name: blur, version: 1, doc: a, inputs: {}, outputs: {y: f32}}"
        for ops, overlay, message in [
            (BLUR.replace("[float]", "[flaot]"), "", 'ops/a.yaml:6:.*did you mean "float"'),
            (BLUR.replace("{X: T}", "{X-ray: T}"), "", "ops/a.yaml:7:.*must be an identifier"),
            (BLUR.replace("{Y: T}", "{}"), "", "ops/a.yaml:8:.*needs an output"),
            (BLUR.replace("{Y: T}", "{Y: {type_from: sigma}}"), "", "ops/a.yaml:8:.*an element type"),
            (BLUR.replace("com.acme", 'a"b'), "", "ops/a.yaml:3:.*a domain must be"),
            (twin, "", "ops/a.yaml:.*would both be a.blur"),
            (BLUR, "ops:\n  com.acme.Blurr: {}", 'overlay/a.yaml:2:.*did you mean "com.acme.Blur"'),
            (BLUR, "ops:\n  com.acme.Blur:\n    inputs: {Z: {}}", 'overlay/a.yaml:3:.*no input "Z"'),
            (BLUR, "ops:\n  com.acme.Blur:\n    endpoints: [blur]", "overlay/a.yaml:3:.*GROUP.NAME"),
            (BLUR, "ops:\n  com.acme.Blur:\n    deprecated: a.b", 'overlay/a.yaml:3:.*no endpoint "a.b"'),
        ]:
            self.write("ops/a.yaml", ops)
            self.write("overlay/a.yaml", overlay)
            self.assertRegex(self.generate("--ops=ops", "--overlay=overlay", status=1), message)
            self.assertFalse((self.folder / "out").exists())
        self.assertIn("--java-package must be", self.generate("--ops=ops", "--java-package=../up", status=2))

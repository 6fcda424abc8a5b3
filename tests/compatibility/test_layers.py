"""Includes point one way between the folders that docs/architecture.md lists."""

import graphlib
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]

# Each may include itself and those on earlier lines.
HOST = [
    ["base"],
    ["platform"],
    ["resources"],
    ["rules", "graph"],
    ["config"],
    ["formats", "loading"],
    ["remote"],
    ["registry"],
    ["routing"],
    ["runtime"],
    ["device_tests"],
    ["api"],
]
ABI, SDK, API = "plugin_api/include/tenon/abi", "plugin_api/include/tenon/sdk", "framework/include"
PUBLIC = [ABI, SDK, API]
ALLOWED = {
    ABI: [],
    SDK: [ABI],
    API: [ABI, SDK],
    "plugin_api/example": [ABI],
    "plugins/cpu": [ABI, SDK],
    "plugins/gpu_common": [ABI, SDK],
    **{f"plugins/{name}": [ABI, SDK, "plugins/gpu_common"] for name in ("opencl", "vulkan")},
    **{f"apps/{name}": [*PUBLIC, "apps/toolkit"] for name in ("cli", "studio")},
    **dict.fromkeys(["apps/toolkit", "bindings", "docs/examples", "examples"], PUBLIC),
    **{f"apps/{name}": [*PUBLIC, "framework/src"] for name in ("checker", "opgen", "worker")},
    **{
        f"framework/src/{name}": [*PUBLIC, *(f"framework/src/{lower}" for line in HOST[:level] for lower in line)]
        for level, names in enumerate(HOST)
        for name in names
    },
}
SEARCHED = ["plugin_api/include", API, "framework/src", "plugins/gpu_common", "plugins/cpu", "apps/cli", "apps", "."]
SYSTEM = r"<(unistd\.h|windows\.h|dlfcn\.h|fcntl\.h|pthread\.h|poll\.h|spawn\.h|sched\.h|sys/\w+\.h|linux/\w+\.h)>"


def wrong_includes(file, text):
    folder = next(name for name in ALLOWED if file.is_relative_to(ROOT / name))
    wrong = re.findall(SYSTEM, text) if folder.startswith("framework/") and not folder.endswith("/platform") else []
    for name in re.findall(r'#\s*include\s*["<]([^">]+)', text):
        places = [file.parent / name, ROOT / folder / name, *(ROOT / base / name for base in SEARCHED)]
        found = next((place.resolve() for place in places if place.is_file()), None)
        if found and not any(found.is_relative_to(ROOT / other) for other in [folder, *ALLOWED[folder]]):
            wrong.append(name)
    return wrong


class Layers(unittest.TestCase):
    def test_every_source_keeps_to_them(self):
        tops = ("apps", "bindings", "docs", "examples", "framework", "plugin_api", "plugins")
        files = [file for top in tops for file in (ROOT / top).rglob("*.[ch]*") if "node_modules" not in file.parts]
        files = [file for file in files if file.suffix in (".c", ".h", ".cpp", ".hpp")]
        self.assertGreater(len(files), 300)
        self.assertEqual({file: wrong for file in files if (wrong := wrong_includes(file, file.read_text()))}, {})

    def test_the_node_packages_modules_import_one_another_in_no_circle(self):
        files = [file.resolve() for file in (ROOT / "bindings/node/src").rglob("*.ts")]
        imports = {
            file: {
                (file.parent / f"{name}.ts").resolve()
                for name in re.findall(r"(?:from |import\()'(\.[^']*)'", file.read_text())
            }
            for file in files
        }
        self.assertGreater(sum(map(len, imports.values())), 40)
        graphlib.TopologicalSorter(imports).prepare()

    def test_planted_includes_are_found(self):
        for file, name in [
            ("framework/src/graph/new.cpp", '"runtime/session.hpp"'),
            ("framework/src/rules/new.cpp", '"../graph/graph.hpp"'),
            ("framework/src/runtime/new.cpp", "<unistd.h>"),
            ("plugins/cpu/new.cpp", "<tenon/tenon.h>"),
            ("apps/cli/new.cpp", '"base/error.hpp"'),
        ]:
            self.assertEqual(wrong_includes(ROOT / file, f"#include {name}\n"), [name[1:-1]])

"""Builds and runs the tests whose file or name matches a regular expression, in which case doesn't matter.

A name is SUITE.TEST in C++, and CLASS.METHOD in Python. Node's and Java's tests are chosen by their files.
"""

import argparse
import ast
import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path

from tools.run_suites import Suite, run_suites

BUILD = Path("build")
GTEST = re.compile(r"^TEST(?:_[FP])?\(\s*(\w+),\s*(\w+)\)", re.M)


def run(*words: object) -> None:
    if status := subprocess.run([str(word) for word in words], check=False).returncode:
        raise SystemExit(status)


def cpp_tests(pattern: re.Pattern[str]) -> dict[str, set[str]]:
    """The matching tests of each program. tests/CMakeLists.txt lists each program's sources."""
    found = defaultdict(set)
    for listing in BUILD.glob("tests/sources/*"):
        for source in listing.read_text().split(";"):
            text = Path(source).read_text() if source.endswith("_test.cpp") else ""
            for name in map(".".join, GTEST.findall(text)):
                if pattern.search(name) or pattern.search(source):
                    found[listing.name].add(name)
    return found


def run_with_ctest(names: set[str], jobs: int) -> None:
    """A test with parameters is listed once for each, as PREFIX/SUITE.TEST/PARAMETER."""
    listing = subprocess.check_output(["ctest", "--preset", "default", "--show-only=json-v1"], text=True)
    tests = json.loads(listing[listing.index("{") :])["tests"]
    numbers = [str(i) for i, test in enumerate(tests, 1) if names & set(re.split("[/ ]", test["name"]))]
    run("ctest", "--preset", "default", "-j", jobs, "-I", ",".join(["0", "0", "0", *numbers]))


def python_suites(pattern: re.Pattern[str], paths: list[Path]) -> list[Suite]:
    suites = []
    for file in (file for path in paths for file in (sorted(path.glob("test_*.py")) if path.is_dir() else [path])):
        classes = [node for node in ast.parse(file.read_text()).body if isinstance(node, ast.ClassDef)]
        methods = [(owner, node) for owner in classes for node in owner.body if isinstance(node, ast.FunctionDef)]
        # A class may inherit its tests, so one that matches is taken whole, and a method is taken in any class.
        only = [f"{owner.name}.*" for owner in classes if pattern.search(owner.name)]
        only += [
            method.name
            for owner, method in methods
            if method.name.startswith("test") and pattern.search(f"{owner.name}.{method.name}")
        ]
        if pattern.search(str(file)):
            suites.append(Suite(file))
        elif only:
            suites.append(Suite(file, only))
    return suites


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, required=True)
    parser.add_argument("pattern")
    parser.add_argument("paths", nargs="+", type=Path, help="Python's suites")
    given = parser.parse_args()
    try:
        pattern = re.compile(given.pattern, re.I)
    except re.error as error:
        parser.error(f'"{given.pattern}" is no regular expression: {error}')

    cpp = cpp_tests(pattern)
    suites = python_suites(pattern, given.paths)
    node = [file for file in Path("bindings/node/test").glob("*.test.mjs") if pattern.search(str(file))]
    java = [file.stem for file in Path("bindings/java/src/test").rglob("*Test.java") if pattern.search(str(file))]
    targets = {*cpp, *(f"needed_by_{suite.path.parent.name}" for suite in suites)}
    targets |= {target for target, files in (("tenon_node", node), ("tenon_java", java)) if files}
    if not targets:
        raise SystemExit(f'No quick test\'s file or name matches "{given.pattern}"')

    run("cmake", "--build", BUILD, "-j", given.jobs, "--target", *sorted(targets))
    if studio := cpp.pop("studio_tests", None):
        run("tools/test_apps.sh", "studio", ":".join(sorted(studio)))
    if cpp:
        run_with_ctest(set().union(*cpp.values()), given.jobs)
    if node:
        run("tools/test_apps.sh", "node", *node)
    if java:
        run("tools/test_apps.sh", "java", ",".join(java))
    run_suites(suites, given.jobs)


if __name__ == "__main__":
    main()

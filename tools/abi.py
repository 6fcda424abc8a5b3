"""Records the C ABI, and compares headers with a record. Usage: python -m tools.abi FOLDER, to record there.

A record has the C headers, abidw's description of them, and assertions of their layout for any compiler.
"""

import re
import shutil
import subprocess
import sys
import tempfile
import xml.etree.ElementTree as ET
from pathlib import Path

ROOT = Path(__file__).parent.parent


def copy_headers(build: Path, folder: Path) -> Path:
    """Today's C headers, of the plugin ABI and the app's API, as one tree."""
    shutil.copytree(ROOT / "plugin_api/include/tenon/abi", folder / "tenon/abi")
    shutil.copytree(ROOT / "framework/include/tenon/c", folder / "tenon/c")
    shutil.copy(ROOT / "framework/include/tenon/tenon.h", folder / "tenon")
    shutil.copy(build / "include/tenon/version.h", folder / "tenon")
    return folder


def text_of(headers: Path) -> str:
    return re.sub(r"/\*.*?\*/", "", "".join(file.read_text() for file in sorted(headers.rglob("*.h"))), flags=re.DOTALL)


def includes_of(headers: Path) -> list[str]:
    return [f'#include "{file.relative_to(headers)}"' for file in sorted(headers.rglob("*.h"))]


def functions_of(headers: Path) -> list[str]:
    return re.findall(r"TENON_CALL\s+(tenon_\w+)\(", text_of(headers))


def describe(headers: Path) -> ET.Element:
    """abidw sees only what a library's symbols reach, so it gets one with a variable for each function and struct."""
    lines = includes_of(headers)
    lines += [f"__typeof__({name})* function_{name};" for name in functions_of(headers)]
    lines += [f"{name}* struct_{name};" for name in re.findall(r"typedef struct (\w+) \{", text_of(headers))]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "abi.c").write_text("\n".join(lines) + "\n")
        subprocess.run(
            ["cc", "-g", "-shared", "-fPIC", f"-I{headers}", "abi.c", "-o", "abi.so"], cwd=folder, check=True
        )
        plain = ["--no-corpus-path", "--no-comp-dir-path", "--no-show-locs", "--no-architecture", "--no-elf-needed"]
        return ET.fromstring(subprocess.check_output(["abidw", *plain, "abi.so"], cwd=folder))


def structs_of(description: ET.Element) -> dict[str, ET.Element]:
    return {each.attrib["name"]: each for each in description.iter("class-decl") if len(each)}


def fields_of(struct: ET.Element) -> list[tuple[str, int]]:
    return [(member[0].attrib["name"], int(member.attrib["layout-offset-in-bits"]) // 8) for member in struct]


def may_grow(struct: ET.Element) -> bool:
    return fields_of(struct)[0][0] == "struct_size"


def changes(record: Path, headers: Path) -> str:
    """What abidiff objects to. It isn't shown the fields that a struct with a size has gained beyond its old end."""
    present = describe(headers)
    recorded = structs_of(ET.parse(record / "abi.xml").getroot())
    for name, struct in structs_of(present).items():
        if name in recorded and may_grow(recorded[name]):
            bits = int(recorded[name].attrib["size-in-bits"])
            struct[:] = [member for member in struct if int(member.attrib["layout-offset-in-bits"]) < bits]
            struct.set("size-in-bits", str(min(bits, int(struct.attrib["size-in-bits"]))))
    with tempfile.NamedTemporaryFile(suffix=".xml") as file:
        write_description(present, Path(file.name))
        words = ["abidiff", "--no-added-syms", "--no-default-suppression", str(record / "abi.xml"), file.name]
        result = subprocess.run(words, capture_output=True, text=True, check=False)
    return f"{result.stdout}{result.stderr}abidiff exits with {result.returncode}" if result.returncode else ""


def write_description(description: ET.Element, file: Path) -> None:
    file.write_text(ET.tostring(description, encoding="unicode").replace('"', "'") + "\n")


def layout_assertions(headers: Path, description: ET.Element) -> str:
    text = text_of(headers)
    lines = [
        "/* Recorded by tools/abi.py. Every 64-bit target has this layout and these constants. */",
        *includes_of(headers),
        "",
        "#define KEPT(fact) _Static_assert(fact, #fact)",
        "",
    ]
    for name, struct in sorted(structs_of(description).items()):
        lines.append(
            f"KEPT(sizeof({name}) {'>=' if may_grow(struct) else '=='} {int(struct.attrib['size-in-bits']) // 8});"
        )
        lines += [f"KEPT(offsetof({name}, {field}) == {offset});" for field, offset in fields_of(struct)]
    constants = re.findall(r"\b(TENON_\w+) = ([^,}\n]+)", text)
    constants += re.findall(r"#define (TENON_\w+) (\(-1\)|\d\w*|UINT32_MAX)\s", text)
    for name, value in constants:
        if not name.startswith("TENON_VERSION"):
            lines.append(
                f"KEPT({name} {'>=' if name.endswith(('_REVISION', '_VERSION')) else '=='} ({value.strip()}));"
            )
    return "\n".join(lines) + "\n"


def record_into(folder: Path) -> None:
    headers = copy_headers(ROOT / "build", folder / "include")
    description = describe(headers)
    write_description(description, folder / "abi.xml")
    (folder / "layout.c").write_text(layout_assertions(headers, description))


if __name__ == "__main__":
    record_into(Path(sys.argv[1]).resolve())

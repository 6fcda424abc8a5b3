"""Packs the Node package and the jar for release. Usage: pack_bindings.py BUILD OUT CROSS_BUILD...

BUILD gives the JavaScript and the classes, and each CROSS_BUILD one platform's native files.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
NODE = ROOT / "bindings/node"


def npm_pack(manifest: dict[str, Any], folders: dict[str, Path], out: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name, folder in folders.items():
            shutil.copytree(folder, Path(scratch, name))
        shutil.copy(ROOT / "LICENSE", scratch)
        Path(scratch, "package.json").write_text(json.dumps(manifest | {"files": list(folders)}, indent=2) + "\n")
        subprocess.run(["npm", "pack", "--silent", "--pack-destination", out.resolve()], cwd=scratch, check=True)


def pack_for_npm(cross_builds: list[Path], out: Path) -> None:
    """npm installs only the optional dependency whose os, cpu and libc are the machine's."""
    main = json.loads((NODE / "package.json").read_text())
    del main["devDependencies"]
    main["optionalDependencies"] = {}
    for build in cross_builds:
        (runtime,) = (build / "bindings/node/runtime").iterdir()
        system, processor = runtime.name.split("-")
        manifest = {
            "name": f"@tenon/{runtime.name}",
            "version": main["version"],
            "description": f"The native files of the package tenon, for {runtime.name}",
            "license": main["license"],
            "os": [system],
            "cpu": [processor],
            **({"libc": ["glibc"]} if system == "linux" else {}),
            "preferUnplugged": True,  # Yarn would keep the worker inside a zip
        }
        npm_pack(manifest, {"runtime": runtime.parent}, out)
        main["optionalDependencies"][manifest["name"]] = main["version"]
    npm_pack(main, {"dist": NODE / "dist"}, out)


def pack_jar(build: Path, cross_builds: list[Path], out: Path) -> None:
    version = json.loads((NODE / "package.json").read_text())["version"]
    with (
        zipfile.ZipFile(build / "java/tenon.jar") as classes,
        zipfile.ZipFile(out / f"tenon-{version}.jar", "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as jar,
    ):
        for entry in classes.infolist():
            if not entry.filename.startswith("tenon/runtime/"):
                jar.writestr(entry, classes.read(entry))
        for cross_build in cross_builds:
            resources = cross_build / "bindings/java/resources"
            (index,) = resources.glob("tenon/runtime/*/index")
            for file in sorted(file for file in index.parent.rglob("*") if file.is_file()):
                jar.write(file, file.relative_to(resources))


def main() -> None:
    build, out, *cross_builds = map(Path, sys.argv[1:])
    out.mkdir(parents=True, exist_ok=True)
    pack_for_npm(cross_builds, out)
    pack_jar(build, cross_builds, out)


if __name__ == "__main__":
    main()

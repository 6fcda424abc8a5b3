"""Packs the provider for ONNX Runtime, with the rest of Tenon beside it, as a wheel. Usage: wheel.py BUILD OUT"""

import base64
import hashlib
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGE = "onnxruntime_ep_tenon"
COMPONENTS = ["runtime", "carried", "opencl", "vulkan", "onnxruntime"]
METADATA = """\
Metadata-Version: 2.4
Name: onnxruntime-ep-tenon
Version: {version}
Summary: Tenon as an execution provider for ONNX Runtime 1.24 or later
License-Expression: Apache-2.0
Requires-Python: >=3.9
"""


def platform_tag(build: Path) -> str:
    config = (build / "CPackConfig.cmake").read_text()
    system, processor = re.findall(r'CPACK_PACKAGE_FILE_NAME "tenon-[\d.]+-(\w+)-(\w+)"', config)[0]
    if system == "windows":
        return "win_amd64"
    # Only a cross build is made for an old C library.
    is_portable = "\nTENON_CROSS_PREFIX:" in (build / "CMakeCache.txt").read_text()
    return f"{'manylinux_2_28' if is_portable else system}_{processor}"


def lay_out(build: Path, package: Path) -> None:
    """As tenon_deploy does for an app."""
    shutil.copytree(ROOT / "bindings/onnxruntime/python" / PACKAGE, package, ignore=shutil.ignore_patterns("*.pyc"))
    with tempfile.TemporaryDirectory() as prefix:
        for component in COMPONENTS:
            install = ["cmake", "--install", str(build), "--strip", "--prefix", prefix, "--component", component]
            subprocess.run(install, check=True, stdout=subprocess.DEVNULL)
        unneeded = shutil.ignore_patterns("onnxruntime", "tenon-checker*")
        shutil.copytree(Path(prefix, "lib/tenon"), package / "tenon", ignore=unneeded)
        for pattern in ("lib/libtenon.so.?", "bin/libtenon.dll", "lib/tenon/onnxruntime/*providers_tenon*"):
            for file in Path(prefix).glob(pattern):
                shutil.copy(file, package)


def record_of(file: Path, root: Path) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(file.read_bytes()).digest()).rstrip(b"=").decode()
    return f"{file.relative_to(root).as_posix()},sha256={digest},{file.stat().st_size}\n"


def make_wheel(build: Path, out: Path) -> Path:
    version = re.findall(r'TENON_VERSION "(.+)"', (build / "include/tenon/version.h").read_text())[0]
    tag = f"py3-none-{platform_tag(build)}"
    wheel = out / f"{PACKAGE}-{version}-{tag}.whl"
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        lay_out(build, root / PACKAGE)
        info = root / f"{PACKAGE}-{version}.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(METADATA.format(version=version))
        (info / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: tenon\nRoot-Is-Purelib: false\nTag: {tag}\n")
        files = sorted(file for file in root.rglob("*") if file.is_file())
        (info / "RECORD").write_text("".join(record_of(file, root) for file in files) + f"{info.name}/RECORD,,\n")
        out.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for file in [*files, info / "RECORD"]:
                archive.write(file, file.relative_to(root))
    return wheel


if __name__ == "__main__":
    print(make_wheel(Path(sys.argv[1]), Path(sys.argv[2])))

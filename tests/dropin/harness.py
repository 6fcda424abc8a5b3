"""Runs clients of ONNX Runtime in a folder of their own, away from the user's config."""

import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.cli.harness import CliTest
from tools.tenon_ctypes import BUILD

FOLDER = BUILD / "lib/tenon/onnxruntime"
DROP_IN = FOLDER / "libonnxruntime.so.1"
CLIENTS = BUILD / "test-cache/clients"
SOURCES = Path(__file__).parent / "clients"

# A software device ranks last and loses on time, unless the config says otherwise, and small models stay on the CPU.
ON_VULKAN = """
backends: {vulkan: {priority: 99}, opencl: {enabled: no}}
disable_rules: [software-gpu]
verify: first_run
min_offload_flops: 0
startup_wait_ms: 60000
retry_after_ms: 60000
"""


def peer_folder():
    """Of the ONNX Runtime whose header the build has."""
    return Path(re.findall(r"TENON_PEER_DIR:\w+=(.+)", (BUILD / "CMakeCache.txt").read_text())[0])


def fetched(name, fetch):
    """The folder that `fetch(folder)` fills, once for each name. It appears whole or not at all."""
    folder = CLIENTS / re.sub(r"[^\w.]+", "-", name)
    if not folder.exists():
        CLIENTS.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CLIENTS) as scratch:
            (Path(scratch) / "staged").mkdir()
            fetch(Path(scratch) / "staged")
            (Path(scratch) / "staged").rename(folder)
    return folder


def installed(name, *command):
    return fetched(name, lambda folder: subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL))


def from_npm(package):
    return installed(package, "npm", "install", "--silent", "--ignore-scripts", "--no-audit", "--prefix=.", package)


class ClientTest(CliTest):
    def client(self, *command, status=0, **variables):
        variables = self.env | {name: str(value) for name, value in variables.items()}
        options = {"cwd": self.folder, "env": variables, "text": True, "timeout": 900, "capture_output": True}
        result = subprocess.run(command, check=False, **options)
        self.assertEqual(result.returncode, status, result.stdout[-6000:] + result.stderr[-3000:])
        return result

    def link_tree(self, source, name):
        """A copy of a client in which files can be replaced, and that costs no room."""
        return Path(shutil.copytree(source, self.folder / name, symlinks=True, copy_function=link_or_copy))

    def replace(self, file):
        """All that a user does."""
        file.unlink()
        shutil.copy(DROP_IN, file)

    def has_used_tenon(self):
        return (Path(self.env["XDG_CACHE_HOME"]) / "tenon").exists()

    def profiled_backends(self, prefix):
        """In the order of their use, without repeats in a row."""
        (file,) = self.folder.glob(f"{prefix}*.json")
        names = [event["args"]["device"].partition(":")[0] for event in json.loads(file.read_text())]
        return [name for name, before in zip(names, [None, *names], strict=False) if name != before]


def link_or_copy(source, target):
    try:
        Path(target).hardlink_to(source)
    except OSError:
        shutil.copy2(source, target)

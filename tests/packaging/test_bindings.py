"""npm's packages and the jar of `./dev package`, installed as a user would."""

import json
import os
import shutil
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

from tests.bindings import test_packages
from tests.bindings.harness import NODE
from tests.packaging.test_contents import PACKAGES


class Registry(BaseHTTPRequestHandler):
    """As much of an npm registry as an install needs."""

    def do_GET(self):
        name = unquote(self.path[1:])
        body = None
        for tarball in PACKAGES.glob("*.tgz"):
            with tarfile.open(tarball) as archive:
                manifest = json.load(archive.extractfile("package/package.json"))
            manifest["dist"] = {"tarball": f"http://{self.headers['Host']}/{tarball.name}"}
            versions = {"dist-tags": {"latest": manifest["version"]}, "versions": {manifest["version"]: manifest}}
            if name == manifest["name"]:
                body = json.dumps({"name": name, **versions}).encode()
            elif name == tarball.name:
                body = tarball.read_bytes()
        self.send_response(200 if body else 404)
        self.end_headers()
        self.wfile.write(body or b"{}")

    def log_message(self, *_):
        pass


class Released(test_packages.Packages):
    """The tests of a build from source, and then what only a release has."""

    runtime = "node_modules/@tenon/linux-x64/runtime"
    own_libraries = 2  # the library and the plugin, with the rest linked into them

    def setUp(self):
        super().setUp()
        (self.jar,) = PACKAGES.glob("*.jar")

    def install_tarball(self, *options):
        with ThreadingHTTPServer(("127.0.0.1", 0), Registry) as server:
            threading.Thread(target=server.serve_forever).start()
            try:
                self.write("package.json", "{}")
                registry = f"--registry=http://127.0.0.1:{server.server_port}"
                quiet = ["--no-audit", "--no-update-notifier", "--no-package-lock", "--noproxy=127.0.0.1"]
                env = os.environ | {"npm_config_cache": str(self.folder / "npm-cache")}
                self.tool("npm", "install", registry, *quiet, *options, "tenon", env=env)
            finally:
                server.shutdown()
        shutil.copy(NODE / "test/installed.mjs", self.folder)

    def test_npm_installs_only_the_machines_own_package(self):
        for system, processor in [("linux", "x64"), ("linux", "arm64"), ("win32", "x64"), ("darwin", "arm64")]:
            shutil.rmtree(self.folder / "node_modules", ignore_errors=True)
            self.install_tarball(f"--os={system}", f"--cpu={processor}")
            addons = [str(file.relative_to(self.folder)) for file in self.folder.rglob("tenon.node")]
            platform = f"{system}-{processor}"
            self.assertEqual(addons, [f"node_modules/@tenon/{platform}/runtime/{platform}/tenon.node"])

    def test_a_missing_package_is_named(self):
        self.install_tarball("--omit=optional")
        said = self.tool("node", "-e", "require('tenon')", status=1)
        self.assertIn("@tenon/linux-x64, which isn't installed", said)

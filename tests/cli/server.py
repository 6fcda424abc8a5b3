"""A web server on loopback, which a test starts for itself and can make misbehave."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np

from tests.cli.harness import CliTest
from tests.models import Graph


class Handler(BaseHTTPRequestHandler):
    """The first part of a path says how to serve the rest, unless the server's `choose(name)` says otherwise."""

    def do_GET(self):
        _, manner, name = self.path.split("?")[0].split("/", 2)
        manner = self.server.choose(name) or manner
        body = self.server.files.get(name)
        tag = f'"{hash(body)}"'
        if manner in ("moved", "local"):
            return self.answer(302, Location=f"/plain/{name}" if manner == "moved" else f"file:///{name}")
        if manner.isdigit() or body is None:
            return self.answer(int(manner) if manner.isdigit() else 404, **{"Retry-After": self.server.retry_after})
        if manner == "portal":
            body = b"\r\n<head><title>Welcome to the hotel's network</title></head>"
            self.answer(200, len(body), **{"Content-Type": "text/html"})
            return self.wfile.write(body)
        if self.headers["If-None-Match"] == tag:
            return self.answer(304)
        if self.headers["Range"] and manner != "cut" and (self.headers["If-Range"] == tag or manner == "careless"):
            start = int(self.headers["Range"][len("bytes=") : -1])
            place = {"Content-Range": f"bytes {start}-{len(body) - 1}/{len(body)}"}
            self.answer(206, len(body) - start, ETag=tag, **place)
            return self.wfile.write(body[start:])
        self.answer(200, None if manner == "endless" else len(body), ETag=tag)
        self.wfile.write(body[: len(body) // 2])
        while manner == "endless":
            self.wfile.write(bytes(1 << 16))
        if manner == "held":
            self.server.may_go_on.wait(60)
        return self.wfile.write(body[len(body) // 2 :] if manner != "cut" else b"")

    def answer(self, status, length=0, **headers):
        self.server.statuses.append(status)
        self.send_response(status)
        for name, value in (headers | ({} if length is None else {"Content-Length": length})).items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


def adder(number, count=999):
    graph = Graph()
    return graph.model(
        graph.op("Add", graph.input(np.zeros(1, "f"), "x"), graph.constant([number] * count, "f"), outputs=["y"])
    )


def sha256(data):
    return hashlib.sha256(data).hexdigest()


class UrlTest(CliTest):
    """The server has m.onnx, which adds 2 to the 10 in x.npy."""

    scheme = "http"

    def setUp(self):
        super().setUp()
        self.env |= {"no_proxy": "*", "NO_PROXY": "*"}
        self.server = self.enterContext(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        self.server.files = {"m.onnx": adder(2).SerializeToString()}
        self.server.statuses, self.server.may_go_on = [], threading.Event()
        self.server.choose, self.server.retry_after = lambda _: None, 0
        self.server.handle_error = lambda *_: None  # a client that is interrupted hangs up
        self.prepare_server()
        threading.Thread(target=self.server.serve_forever, args=(0.01,)).start()
        self.addCleanup(self.server.shutdown)
        self.addCleanup(self.server.may_go_on.set)
        self.sha256 = sha256(self.server.files["m.onnx"])
        self.write("x.npy", np.array([10], "f"))
        self.cache = Path(self.env["XDG_CACHE_HOME"]) / "tenon/downloads"

    def prepare_server(self):
        pass

    def serve_next(self, *manners):
        """The next requests get these, whatever their paths say."""
        remaining = iter(manners)
        self.server.choose = lambda _: next(remaining, None)
        self.server.statuses.clear()

    def words(self, path, *more):
        url = f"{self.scheme}://127.0.0.1:{self.server.server_port}/{path}"
        return ["run", url, "-i", "x.npy", "-o", "out", *more]

    def result(self, path, *more, **options):
        self.tenon(*self.words(path, *more), **options)
        return set(np.load(self.folder / "out/y.npy"))

    def downloads(self):
        return [file.read_bytes() for file in self.cache.glob("*") if file.suffix != ".record"]

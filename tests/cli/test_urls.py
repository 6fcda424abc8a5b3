"""Models from a URL."""

import hashlib
import os
import pty
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import onnx

from tests.cli.harness import TENON
from tests.cli.server import UrlTest, adder


class Urls(UrlTest):
    def test_a_redirect_is_followed_and_the_download_is_kept(self):
        self.assertEqual(self.result("moved/m.onnx"), {12})
        self.assertEqual(self.server.statuses, [302, 200])
        self.assertEqual(self.downloads(), [self.server.files["m.onnx"]])

    def test_a_kept_download_serves_until_the_server_has_another(self):
        self.assertEqual([self.result("plain/m.onnx") for _ in range(2)], [{12}, {12}])
        self.server.files["m.onnx"] = adder(5).SerializeToString()
        self.assertEqual(self.result("plain/m.onnx"), {15})
        self.assertEqual(self.server.statuses, [200, 304, 200])
        self.assertEqual(self.downloads(), [self.server.files["m.onnx"]])

    def test_a_kept_download_serves_when_the_server_is_gone(self):
        self.result("plain/m.onnx")
        self.server.shutdown()
        self.server.server_close()
        self.assertEqual(self.result("plain/m.onnx"), {12})

    def test_with_its_checksum_a_kept_download_needs_no_request_unless_it_is_damaged(self):
        for checksum in (self.sha256, self.sha256.upper()):
            self.assertEqual(self.result("plain/m.onnx", "--sha256", checksum), {12})
        self.assertEqual(self.server.statuses, [200])
        next(Path(self.env["XDG_CACHE_HOME"]).rglob("*.download")).write_bytes(adder(7).SerializeToString())
        self.assertEqual(self.result("plain/m.onnx", "--sha256", self.sha256), {12})

    def test_checksums_agree_with_hashlib_around_the_end_of_a_block(self):
        for length in (0, 1, 55, 56, 63, 64, 65, 119, 120, 100_003):
            self.server.files["any"] = body = np.random.default_rng(length).bytes(length)
            self.fails(*self.words("plain/any", "--sha256", self.sha256), saying=[hashlib.sha256(body).hexdigest()])

    def test_a_failure_names_its_cause_and_leaves_no_file(self):
        self.server.files["page"] = b"<html>Please sign in</html>"
        for words, cause in [
            (["plain/absent.onnx"], "404"),
            (["500/m.onnx"], "500"),
            (["cut/m.onnx"], "cut off"),
            (["plain/m.onnx", "--sha256", "0" * 64], self.sha256),
            (["plain/page"], "ONNX"),
            ([f"local/{self.folder}/x.npy"], "file"),
        ]:
            with self.subTest(words):
                self.fails(*self.words(*words), saying=[words[0], cause])
                self.assertEqual(list(Path(self.env["XDG_CACHE_HOME"]).glob("tenon/downloads/*")), [])

    def test_a_message_keeps_secrets_in_the_url_to_itself(self):
        command, url, *rest = self.words("plain/absent.onnx?token=secret")
        said = self.tenon(command, url.replace("://", "://me:secret@"), *rest, status=1).stderr
        self.assertIn("absent.onnx", said)
        self.assertNotIn("secret", said)

    def test_external_data_comes_from_beside_the_model(self):
        onnx.save(adder(3), self.folder / "e.onnx", save_as_external_data=True, location="e w.bin", size_threshold=0)
        self.server.files["deep/e.onnx"] = (self.folder / "e.onnx").read_bytes()
        self.fails(*self.words("plain/deep/e.onnx"), saying=["e%20w.bin", "404"])
        self.assertEqual(self.downloads(), [])
        self.server.files["deep/e%20w.bin"] = (self.folder / "e w.bin").read_bytes()
        self.assertEqual(self.result("plain/deep/e.onnx"), {13})

    def test_a_terminal_shows_a_bar_and_ctrl_c_leaves_no_file(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        with subprocess.Popen([TENON, *self.words("held/m.onnx")], env=self.env, cwd=self.folder, stderr=theirs) as cli:
            os.close(theirs)
            shown, deadline = b"", time.monotonic() + 30
            while b"Downloading [" + b"#" * 14 not in shown and time.monotonic() < deadline:
                shown += os.read(ours, 4096)
            self.assertEqual(len(self.downloads()), 1, shown)
            cli.send_signal(signal.SIGINT)
            self.assertEqual(cli.wait(30), -signal.SIGINT)
        self.assertEqual(self.downloads(), [])

    def test_inspect_gives_what_the_author_wrote(self):
        model = adder(1)
        model.doc_string, model.model_version = "Fügt eins hinzu", 7
        onnx.helper.set_model_props(model, {"labels": "cat,dog", "empty": ""})
        self.server.files["m.onnx"] = model.SerializeToString()
        report = self.json("inspect", self.words("plain/m.onnx")[1])
        self.assertEqual((report["description"], report["version"]), ("Fügt eins hinzu", 7))
        self.assertEqual(report["metadata"], {"labels": "cat,dog", "empty": ""})

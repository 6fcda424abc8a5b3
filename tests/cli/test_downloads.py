"""Downloads over a bad network, from a server that publishes new versions, into a cache that several apps share."""

import os
import ssl
import subprocess
import time

import numpy as np
from onnx import TensorProto

from tests.cli.harness import TENON
from tests.cli.server import UrlTest, adder, sha256
from tests.models import Graph


def version(added, factor, note=""):
    """The files of (x + added) * factor. The graph's own bytes differ only by `note`."""
    graph, files = Graph(), {}
    for name, number in [("b.bin", added), ("a.bin", factor)]:
        tensor = TensorProto(name=name, data_type=TensorProto.FLOAT, dims=[9], data_location=TensorProto.EXTERNAL)
        tensor.external_data.add(key="location", value=name)
        graph.constants.append(tensor)
        files[name] = np.full(9, number, "f").tobytes()
    total = graph.op("Add", graph.input(np.zeros(1, "f"), "x"), "b.bin")
    model = graph.model(graph.op("Mul", total, "a.bin", outputs=["y"]))
    model.doc_string = note
    return files | {"m.onnx": model.SerializeToString()}


def whole_checksum(files):
    return sha256(files["m.onnx"]) + "+" + sha256(f"{sha256(files['a.bin'])}\n{sha256(files['b.bin'])}\n".encode())


OLD, NEW = version(1, 2, "old"), version(5, 3, "new")  # 22 and 45


class Versions(UrlTest):
    def setUp(self):
        super().setUp()
        self.server.files = OLD

    def publish_at(self, name, files):
        def choose(asked):
            if asked == name:
                self.server.files = files

        self.server.choose = choose

    def test_a_graphs_checksum_keeps_the_data_that_came_with_it(self):
        pin = ["--sha256", sha256(OLD["m.onnx"])]
        self.assertEqual(self.result("plain/m.onnx", *pin), {22})
        self.server.files = NEW
        self.serve_next()
        self.assertEqual((self.result("plain/m.onnx", *pin), self.server.statuses), ({22}, []))
        self.tenon(*self.words("plain/m.onnx?another=url", *pin), status=1)
        (self.cache / f"{sha256(OLD['a.bin'])}.download").write_bytes(NEW["a.bin"])
        self.assertIn(sha256(NEW["m.onnx"]), self.tenon(*self.words("plain/m.onnx", *pin), status=1).stderr)

    def test_a_checksum_of_the_whole_tells_apart_versions_with_one_graph(self):
        self.server.files = retrained = version(7, 7, "old")
        pin = ["--sha256", whole_checksum(OLD)]
        self.fails(*self.words("plain/m.onnx", *pin), saying=["its data", whole_checksum(retrained).split("+")[1]])
        self.assertEqual(self.downloads(), [])
        self.server.files = OLD
        self.assertEqual(self.result("plain/m.onnx", *pin), {22})
        for name, contents in retrained.items():
            self.write(name, contents)
        local = ["run", "m.onnx", "-i", "x.npy", "-o", "out", "--sha256"]
        self.tenon(*local, whole_checksum(retrained))
        self.fails(*local, whole_checksum(OLD), saying=["its data"])

    def test_a_version_that_appears_in_the_middle_is_taken_whole_or_refused(self):
        for program in ([TENON], ["env", "-u", "HOME", "-u", "XDG_CACHE_HOME", TENON]):
            self.server.files = OLD
            self.publish_at("a.bin", NEW)
            self.tenon(*self.words("plain/m.onnx", "--sha256", sha256(OLD["m.onnx"])), status=1, program=program)
            self.server.files = OLD
            self.assertEqual(self.result("plain/m.onnx", program=program), {45})

    def test_new_weights_for_the_same_graph_are_taken_whole_too(self):
        self.publish_at("a.bin", version(5, 3, "old"))
        self.assertEqual(self.result("plain/m.onnx", "--sha256", sha256(OLD["m.onnx"])), {45})

    def test_a_server_that_fails_in_the_middle_leaves_the_old_version_whole(self):
        self.result("plain/m.onnx")
        self.server.files = NEW
        self.server.choose = lambda name: "503" if name == "a.bin" else None
        self.assertEqual(self.result("plain/m.onnx"), {22})
        self.assertCountEqual(self.downloads(), OLD.values())
        self.serve_next()
        self.assertEqual(self.result("plain/m.onnx"), {45})
        self.assertCountEqual(self.downloads(), NEW.values())

    def test_a_new_version_at_one_url_spares_the_files_of_another(self):
        for url in ("plain/m.onnx", "plain/m.onnx?another"):
            self.result(url)
        self.server.files = NEW
        self.result("plain/m.onnx")
        self.serve_next("503")
        self.assertEqual(self.result("plain/m.onnx?another"), {22})

    def test_any_run_of_troubles_gives_one_whole_version(self):
        random = np.random.default_rng(0)
        versions = iter(version(i, i + 1, str(i // 3)) for i in range(99))  # most share their graph with the one before
        self.result("plain/m.onnx")

        def choose(_):
            if random.random() < 0.15:
                self.server.files = next(versions)
            return random.choice(["plain", "503", "portal", "cut"], p=[0.85, 0.05, 0.05, 0.05])

        self.server.choose = choose
        answers = set()
        for _ in range(20):
            said = subprocess.run(
                [TENON, *self.words("plain/m.onnx")], env=self.env, cwd=self.folder, capture_output=True, check=False
            )
            self.assertTrue(said.returncode == 0 or b"kept changing" in said.stderr, said.stderr)
            answers |= set(np.load(self.folder / "out/y.npy"))
        self.assertLessEqual(answers, {22} | {(10 + i) * (i + 1) for i in range(99)})
        self.assertGreater(len(answers), 2)


class Network(UrlTest):
    def test_a_kept_download_serves_whatever_keeps_the_server_from_answering(self):
        self.result("plain/m.onnx")
        for manner in ("429", "503", "511", "403", "portal"):
            self.serve_next(manner)
            self.assertEqual((self.result("plain/m.onnx"), len(self.server.statuses)), ({12}, 1), manner)
        self.serve_next("404")
        self.tenon(*self.words("plain/m.onnx"), status=1)

    def test_a_portals_page_is_never_taken_for_weights(self):
        self.server.files = OLD
        self.server.choose = lambda name: "portal" if name == "a.bin" else None
        self.fails(*self.words("plain/m.onnx"), saying=["a.bin", "web page"])

    def test_a_passing_failure_is_tried_again_after_the_wait_that_the_server_asks(self):
        self.serve_next("429", "502")
        self.server.retry_after, start = 1, time.monotonic()
        self.assertEqual((self.result("plain/m.onnx"), self.server.statuses), ({12}, [429, 502, 200]))
        self.assertGreaterEqual(time.monotonic() - start, 2)

    def test_a_lasting_failure_is_not(self):
        for status, wait in [("403", 0), ("429", 3600)]:
            self.serve_next()
            self.server.retry_after = wait
            self.fails(*self.words(f"{status}/m.onnx"), saying=[status])
            self.assertEqual(len(self.server.statuses), 1)

    def test_a_download_that_is_cut_off_goes_on_from_there(self):
        self.serve_next("cut")
        self.assertEqual(self.result("plain/m.onnx", "--sha256", self.sha256), {12})
        self.assertEqual(self.server.statuses, [200, 206])

    def test_it_starts_again_if_the_file_has_changed_meanwhile(self):
        for number, manner in [(3, "plain"), (4, "careless")]:

            def choose(_, number=number, manner=manner):
                if not self.server.statuses:
                    return "cut"
                self.server.files["m.onnx"] = adder(number).SerializeToString()
                return manner

            self.serve_next()
            self.server.choose = choose
            self.assertEqual(self.result(f"plain/m.onnx?{manner}"), {10 + number})

    def test_a_download_has_a_limit_whether_or_not_it_tells_its_size(self):
        self.server.files["big.onnx"] = adder(1, 1 << 19).SerializeToString()
        for path in ("held/big.onnx", "endless/m.onnx"):
            self.fails(*self.words(path, "--set=max_download_mb=1"), saying=["max_download_mb"])
        self.assertEqual(self.downloads(), [])


class Cache(UrlTest):
    def test_the_models_that_were_used_longest_ago_make_room(self):
        models = {f"{i}.onnx": adder(i, 100_000).SerializeToString() for i in range(3)}  # 0.4 MB each
        self.server.files = models
        self.cache.mkdir(parents=True)
        (self.cache / "mine.download").write_bytes(b"mine")
        os.utime(self.cache / "mine.download", (0, 0))
        for name in ("0.onnx", "1.onnx", "0.onnx", "2.onnx"):
            self.result(f"plain/{name}", "--set=max_download_mb=1")
        self.assertCountEqual(self.downloads(), [models["0.onnx"], models["2.onnx"], b"mine"])

    def test_no_other_user_can_read_it(self):
        self.result("plain/m.onnx", umask=0)
        self.assertEqual({file.stat().st_mode & 0o077 for file in [self.cache, *self.cache.iterdir()]}, {0})
        (kept,) = self.cache.glob("*.download")
        kept.chmod(0o644)
        self.result("plain/m.onnx")
        self.assertEqual(kept.stat().st_mode & 0o777, 0o600)

    def test_damage_is_found_though_the_size_and_the_date_are_the_same(self):
        self.result("plain/m.onnx", "--sha256", self.sha256)
        (kept,) = self.cache.glob("*.download")
        before = kept.stat()
        kept.write_bytes(adder(7).SerializeToString())
        os.utime(kept, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual(self.result("plain/m.onnx", "--sha256", self.sha256), {12})

    def test_two_sandboxes_whose_processes_have_one_number_download_at_once(self):
        self.server.files = {f"{i}.onnx": adder(i, 1 << 16).SerializeToString() for i in (1, 2)}
        apps = {}
        for name, body in self.server.files.items():
            words = self.words(f"held/{name}", "--sha256", sha256(body))
            words[words.index("out")] = name
            sandbox = ["unshare", "--user", "--map-current-user", "--pid", "--fork", "--mount-proc"]
            apps[name] = self.enterContext(
                subprocess.Popen([*sandbox, TENON, *words], env=self.env, cwd=self.folder, stdout=subprocess.DEVNULL)
            )
        deadline = time.monotonic() + 20
        while len(list(self.cache.glob(".*"))) < len(apps) and time.monotonic() < deadline:
            time.sleep(0.01)
        self.server.may_go_on.set()
        for name, app in apps.items():
            self.assertEqual(app.wait(60), 0)
            self.assertEqual(set(np.load(self.folder / name / "y.npy")), {10 + int(name[0])})
        self.assertCountEqual(self.downloads(), self.server.files.values())


class Https(UrlTest):
    scheme = "https"

    def prepare_server(self):
        self.certificate, key = self.folder / "authority.pem", self.folder / "key.pem"
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test"
        more = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", self.certificate]
        subprocess.run([*request.split(), *more], check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.certificate, key)
        self.server.socket = context.wrap_socket(self.server.socket, server_side=True)

    def test_a_server_is_believed_only_where_a_variable_names_its_authority(self):
        for name in ("CURL_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR"):
            self.env.pop(name, None)
        self.fails(*self.words("plain/m.onnx"), saying=["certificate"])
        for name in ("CURL_CA_BUNDLE", "SSL_CERT_FILE"):
            self.serve_next()
            program = ["env", f"{name}={self.certificate}", TENON]
            self.assertEqual(
                (self.result(f"plain/m.onnx?{name}", program=program), self.server.statuses), ({12}, [200])
            )

"""Models where people keep them, and what the command does to files that aren't its own."""

import os
import stat

import numpy as np
from onnx import TensorProto

from tests.cli.harness import CPU_PLUGIN, TENON, CliTest
from tests.models import Graph
from tools.tenon_ctypes import BUILD


def sum_of_files(locations, count=1):
    graph = Graph()
    total = graph.input(np.zeros(1, "f"), "x")
    for i, location in enumerate(locations):
        tensor = TensorProto(
            name=f"w{i}", data_type=TensorProto.FLOAT, dims=[count], data_location=TensorProto.EXTERNAL
        )
        tensor.external_data.add(key="location", value=location)
        graph.constants.append(tensor)
        total = graph.op("Add", total, tensor.name)
    return graph.model(graph.op("Identity", total, outputs=["y"]))


class UsersFiles(CliTest):
    def setUp(self):
        super().setUp()
        self.write("zero.npy", np.zeros(1, "f"))

    def answer(self, model, *words, **options):
        self.tenon("run", model, "-i", "zero.npy", "-o", "out", *words, **options)
        return set(np.load(self.folder / "out/y.npy"))

    def link(self, name, target):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.symlink_to(os.path.relpath(self.folder / target, path.parent))
        return name

    def test_hugging_faces_cache_serves_and_a_link_out_of_it_does_not(self):
        repository, weights = "hub/models--a--b", np.float32(7).tobytes()
        snapshot = f"{repository}/snapshots/rev/onnx"
        self.write("hub/blobs/.huggingface-shared-blobs", "")
        self.link(f"{repository}/blobs/graph", self.write("hub/blobs/11/graph", sum_of_files(["m.onnx_data"])))
        self.link(f"{repository}/blobs/shared", self.write("hub/blobs/22/shared", weights))
        model = self.link(f"{snapshot}/m.onnx", f"{repository}/blobs/graph")
        for target in (f"{repository}/blobs/shared", self.write(f"{repository}/blobs/own", weights)):
            self.link(f"{snapshot}/m.onnx_data", target)
            self.assertEqual(self.answer(model), {7})

        def refused(file=model):
            self.fails("run", file, "-i", "zero.npy", "-o", "out", saying=["outside the model's folder"])

        self.link(f"{repository}/blobs/escape", self.write("secret", weights))
        for target in ("secret", self.write("hub/token", weights), f"{repository}/blobs/escape"):
            self.link(f"{snapshot}/m.onnx_data", target)
            refused()
        refused(self.write(f"{snapshot}/climbs.onnx", sum_of_files(["../../../../blobs/22/shared"])))
        self.link(f"{snapshot}/m.onnx_data", f"{repository}/blobs/shared")
        (self.folder / "hub/blobs/.huggingface-shared-blobs").unlink()
        refused()

    def test_1500_data_files_load_under_a_limit_of_256_descriptors(self):
        count = 2048  # so that most are past what is kept in memory
        names = [self.write(f"data/{i}", np.full(count, i, "f").tobytes()) for i in range(1500)]
        self.write("m.onnx", sum_of_files(names, count))
        limited = ["sh", "-c", 'ulimit -n 256 && exec "$0" "$@"', TENON]
        for access in ("copy", "map"):
            for isolation in ("none", "process"):
                settings = [f"--set=model_files={access}", f"--set=backends.cpu.isolation={isolation}"]
                self.assertEqual(self.answer("m.onnx", *settings, program=limited), {1500 * 1499 // 2})

    def test_a_large_model_loads_where_no_copy_can_be_written(self):
        self.write("m.onnx", sum_of_files([self.write("w", np.full(2 << 20, 3, "f").tobytes())]))
        self.assertEqual(self.answer("m.onnx", program=["sh", "-c", 'ulimit -f 100 && exec "$0" "$@"', TENON]), {3})

    def test_no_large_tensor_comes_from_the_apps_allocator(self):
        graph, ones = Graph(), np.ones(11 << 20, "f")
        weights = TensorProto(
            name="w", data_type=TensorProto.FLOAT, dims=ones.shape, data_location=TensorProto.EXTERNAL
        )
        weights.external_data.add(key="location", value=self.write("w", b"." + ones.tobytes()))
        weights.external_data.add(key="offset", value="1")  # so that it has to be aligned
        graph.constants.append(weights)
        total = graph.op("Add", graph.input(ones, "x"), "w", outputs=["y"])
        self.write("m.onnx", graph.model(total, graph.op("NonZero", total, outputs=["places"])))
        self.env["LD_PRELOAD"] = str(BUILD / "tests/libsmall_allocator.so")
        self.tenon("run", "m.onnx", "-i", self.write("x.npy", ones), "-o", "out")
        np.testing.assert_array_equal(np.load(self.folder / "out/y.npy"), 2 * ones)
        np.testing.assert_array_equal(np.load(self.folder / "out/places.npy")[0], np.arange(len(ones)))

    def test_an_ort_file_is_called_by_its_name(self):
        self.fails("inspect", self.write("m.ort", b"\x14\0\0\0ORTM" + bytes(100)), saying=["m.ort", ".ort format"])
        model = sum_of_files([])
        model.producer_name = "ORTModule"
        self.assertEqual(self.json("inspect", self.write("m.onnx", model))["producer"], "ORTModule")

    def test_a_replaced_output_keeps_its_readers(self):
        self.write("m.onnx", sum_of_files([]))
        output = self.folder / "out/y.npy"
        self.answer("m.onnx", umask=0o022)
        self.assertEqual(stat.S_IMODE(output.stat().st_mode), 0o644)
        for mode in (0o600, 0o664):
            output.chmod(mode)
            self.answer("m.onnx", umask=0o022)
            self.assertEqual((stat.S_IMODE(output.stat().st_mode), output.stat().st_nlink), (mode, 1))

    def test_a_retest_deletes_only_what_tenon_wrote(self):
        mine = [self.write(name, "mine") for name in ("health/notes.txt", "health/cpu/123.bin", "health/x/y/z")]
        self.tenon("devices", "--cache-dir=.")
        (self.folder / "health/cpu").rename(self.folder / "health/gone")
        self.assertTrue(list(self.folder.glob("health/gone/*.tenon-cache")))
        self.tenon("devices", "--cache-dir=.", "--retest")
        self.assertEqual(list(self.folder.glob("health/gone/*.tenon-cache")), [])
        for name in mine:
            self.assertEqual((self.folder / name.replace("cpu", "gone")).read_text(), "mine")

    def test_a_tilde_is_the_home_folder(self):
        self.env["HOME"] = str(self.folder / "home")
        config = self.write("my.yaml", "cache_dir: ~/a")
        for name, words in [("a", ["--config", config]), ("b", ["--set=cache_dir=~/b"]), ("c", ["--cache-dir=~/c"])]:
            self.tenon("devices", *words)
            self.assertTrue((self.folder / "home" / name / "health").is_dir())
        self.assertFalse((self.folder / "~").exists())

    def test_a_damaged_cpu_plugin_that_comes_first_ends_no_app(self):
        whole = CPU_PLUGIN.read_bytes()
        self.write("m.onnx", sum_of_files([self.write("w", np.float32(3).tobytes())]))
        words = ["run", "m.onnx", "-i", "zero.npy", "-o", "out", "--plugin-dir=plugins"]
        size = len(whole)
        for start, end, cause in [(size // 2, size, "zeros"), (size - 9999, size, "zeros"), (9999, size // 2, "trial")]:
            self.write("plugins/libtenon_cpu.so", whole[:start] + bytes(end - start) + whole[end:])
            self.fails(*words, saying=["plugins/libtenon_cpu.so", cause])
        self.write("plugins/libtenon_cpu.so", whole)
        self.assertEqual(self.answer("m.onnx", "--plugin-dir=plugins"), {3})

"""A model of over 2 GB, which is more than protobuf's own library reads, in one file and with external data."""

import numpy as np
from onnx import TensorProto

from tests.cli.harness import CliTest
from tests.models import Graph, field_head

ROWS, WIDTH = 600_000, 1024
BYTES = ROWS * WIDTH * 4
PLACES = [0, 2**31 // (WIDTH * 4), ROWS - 1]


class LargeModel(CliTest):
    def setUp(self):
        super().setUp()
        self.graph = Graph()
        self.output = self.graph.op("Gather", "table", self.graph.input(np.int64(PLACES), "x"), outputs=["y"])
        self.table = TensorProto(name="table", data_type=TensorProto.FLOAT, dims=[ROWS, WIDTH])
        self.rows = np.random.default_rng(0).random((len(PLACES), WIDTH), "f")

    def write_table(self, name, head):
        """Only the rows that are looked up take room on the disk."""
        with (self.folder / name).open("wb") as file:
            file.write(head)
            for place, row in zip(PLACES, self.rows, strict=True):
                file.seek(len(head) + place * row.nbytes)
                file.write(row.tobytes())

    def assert_right(self):
        self.tenon("run", "m.onnx", "-i", self.write("x.npy", np.int64(PLACES)), "-o", "out")
        np.testing.assert_array_equal(np.load(self.folder / "out/y.npy"), self.rows)

    def test_in_one_file(self):
        model = self.graph.model(self.output)
        head = self.table.SerializeToString() + field_head(9, BYTES)
        head = model.graph.SerializeToString() + field_head(5, len(head) + BYTES) + head
        model.ClearField("graph")
        self.write_table("m.onnx", model.SerializeToString() + field_head(7, len(head) + BYTES) + head)
        self.assert_right()

    def test_with_external_data(self):
        self.table.data_location = TensorProto.EXTERNAL
        self.table.external_data.add(key="location", value="m.data")
        self.graph.constants.append(self.table)
        self.write("m.onnx", self.graph.model(self.output))
        self.write_table("m.data", b"")
        self.assert_right()

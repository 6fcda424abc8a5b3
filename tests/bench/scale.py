"""Times the loading of graphs of 10,000 and 100,000 nodes, each in a new process, to show that the cost is linear."""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from tests.models import Graph
from tools.tenon_ctypes import BUILD


def chain(graph: Graph, x: str, nodes: int) -> str:
    for i in range(nodes):
        x = graph.op(("Sin", "Abs")[i % 2], x)
    return x


def layers(graph: Graph, x: str, nodes: int) -> str:
    for i in range(nodes // 4):
        product = graph.op("MatMul", x, graph.constant(np.full((8, 8), i, "f")))
        x = graph.op("Softmax", graph.op("Add", graph.op("Relu", product), x))
    return x


def fan(graph: Graph, x: str, nodes: int) -> str:
    branches = [graph.op("Add", x, graph.constant(i, "f")) for i in range(nodes - 1)]
    return str(graph.op("Concat", *branches, axis=0))


def measure(shape: Callable[[Graph, str, int], str], nodes: int) -> str:
    graph = Graph()
    model = graph.model(shape(graph, graph.input(np.ones((1, 8), "f")), nodes))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "m.onnx")
        file.write_bytes(model.SerializeToString())
        alone = [f"--set=backends.{name}.enabled=false" for name in ("vulkan", "opencl")]
        words = ["/usr/bin/time", "-f%M", str(BUILD / "bin/tenon"), "bench", str(file), "--runs=1", "--json", *alone]
        result = subprocess.run(words, env=os.environ | {"HOME": folder}, capture_output=True, text=True, check=True)
    report = json.loads(result.stdout)
    return f"{report['load_ms']:.0f} ms, {report['first_run_ms']:.0f} ms, {int(result.stderr) / 1024:.0f} MB"


if __name__ == "__main__":
    print("| Load, first run and peak | 10,000 nodes | 100,000 nodes |\n|---|---|---|")
    for each in (chain, layers, fan):
        print(f"| {each.__name__} | {measure(each, 10_000)} | {measure(each, 100_000)} |", flush=True)

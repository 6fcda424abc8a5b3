"""Times small calls from Node and Java beside ONNX Runtime's own bindings. Usage: bindings.py PEER_FOLDER"""

import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx

from tests.models import Graph
from tools.tenon_ctypes import BUILD

BINDINGS = Path(__file__).parents[2] / "bindings"
NODE_PEER = "onnxruntime-node@1.24.2"
JAVA_PEER = "com.microsoft.onnxruntime:onnxruntime:1.24.2"
INPUT_COUNTS = {"Add": 2, "Relu": 1, "MatMul": 2, "Softmax": 1}


def output_of(*words: str | Path) -> str:
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def save_model(op: str, folder: Path) -> Path:
    graph = Graph()
    inputs = [graph.input(np.ones([8, 8], np.float32)) for _ in range(INPUT_COUNTS[op])]
    onnx.save(graph.model(graph.op(op, *inputs)), folder / f"{op}.onnx")
    return folder / f"{op}.onnx"


def show(language: str, lines: str) -> None:
    for row in [f"{language} EAGER SESSION PEER", *lines.splitlines()]:
        print("{:10}{:>10}{:>10}{:>10}".format(*row.split()))


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    models = [save_model(op, folder) for op in INPUT_COUNTS]
    output_of("npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, NODE_PEER)
    output_of(
        "mvn",
        "-q",
        "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy",
        f"-Dartifact={JAVA_PEER}",
        f"-DoutputDirectory={folder}",
        "-Dmdep.stripVersion",
    )
    print("Microseconds for one call. The peer is ONNX Runtime's session.")
    show("NODE", output_of("node", BINDINGS / "node/bench/calls.mjs", folder, *models))
    jars = f"{BUILD}/java/tenon.jar:{folder}/onnxruntime.jar"
    show("JAVA", output_of("java", "-cp", jars, BINDINGS / "java/bench/Calls.java", *models))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

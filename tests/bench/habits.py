"""How the CPU plugin decodes, batches, waits and meets denormals, and what bf16 gains."""

import time
from functools import partial

import numpy as np

from tests.bench.runtimes import Run, open_onnx_runtime, open_tenon
from tests.bench.timing import checked_error, in_turns
from tests.models import Graph
from tools.model_cache import sample_inputs
from tools.tenon_ctypes import Session, make_host

TOKENS = 50


def decode(run: Run) -> None:
    feeds = sample_inputs("distilgpt2")["prompt"]
    for _ in range(TOKENS):
        logits, *cache = run(feeds)
        feeds = {"input_ids": logits[:, -1:].argmax(-1)} | {f"past_{i}": each for i, each in enumerate(cache)}


def report_decoding(threads: int) -> None:
    runs = [opener("distilgpt2", threads) for opener in (open_tenon, open_onnx_runtime)]
    ours, theirs = (1000 * TOKENS / each for each in in_turns([partial(decode, run) for run in runs], 3, 2))
    print(f"distilgpt2, threads={threads}: {ours:.0f} tokens a second, and {theirs:.0f} in ONNX Runtime")


def report_batching(name: str, threads: int) -> None:
    run, one = open_tenon(name, threads), sample_inputs(name)["bench"]
    ten = {key: np.repeat(value, 10, 0) for key, value in one.items()}
    small, large = in_turns([partial(run, one), partial(run, ten)], 6, 4)
    print(f"{name}, threads={threads}: batch 10 costs {large / small:.1f} times batch 1")


def report_bf16(name: str) -> None:
    feeds = sample_inputs(name)["bench"]
    exact, rounded = (open_tenon(name, 1, f"backends.cpu.options.precision={each}") for each in ("f32", "bf16"))
    error = checked_error(name, rounded(feeds)[0], exact(feeds)[0], 0.1)
    before, after = in_turns([partial(exact, feeds), partial(rounded, feeds)], 6, 4)
    print(f"{name}, threads=1: bf16 takes {after / before:.2f} of f32's time, and differs by {error:.0e}")


def layer(threads: int) -> Session:
    graph = Graph()
    weights = graph.constant(np.random.default_rng(0).random([256, 256], np.float32))
    model = graph.model(graph.op("Tanh", graph.op("MatMul", graph.input(np.ones([32, 256], "f"), "x"), weights)))
    return Session(make_host(f"threads={threads}"), model.SerializeToString())


def report_waiting() -> None:
    session, feeds = layer(2), {"x": np.ones([32, 256], "f")}
    session.run(feeds)
    for runs in (0, 1):
        start = time.process_time()
        for _ in range(90):
            for _ in range(runs):
                session.run(feeds)
            time.sleep(1 / 30)
        print(f"{30 * runs} small runs a second: {(time.process_time() - start) / 3:.1%} of a core, the runs included")


def learned_layers() -> Session:
    graph, random = Graph(), np.random.default_rng(0)
    y = graph.input(np.ones([32, 256], "f"), "x")
    for _ in range(2):
        y = graph.op("Tanh", graph.op("MatMul", y, graph.constant(random.standard_normal([256, 256], np.float32))))
    return Session(make_host("threads=1"), graph.model(y).SerializeToString())


def report_denormals() -> None:
    session = learned_layers()
    usual, tiny = in_turns([partial(session.run, {"x": np.full([32, 256], x, "f")}) for x in (1e-3, 1e-42)], 4, 200)
    print(f"Denormal inputs take {tiny / usual:.2f} of the usual time")


def main() -> None:
    report_waiting()
    report_denormals()
    for threads in (1, 2):
        report_decoding(threads)
        for name in ("resnet18", "mobilenetv2", "minilm"):
            report_batching(name, threads)
    for name in ("resnet50", "minilm", "vit"):
        report_bf16(name)


if __name__ == "__main__":
    main()

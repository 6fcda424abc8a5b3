"""Times Tenon and ONNX Runtime in turns, in one process. docs/performance.md describes the method."""

import argparse

import onnxruntime

from tests.bench.timing import checked_error, in_turns
from tools.model_cache import DESCRIPTIONS, model_path, sample_inputs
from tools.tenon_ctypes import Session, make_host

THREADS = (1, 2)
ROUNDS = 10
RUNS_PER_TURN = 8


def compare(name: str, threads: int) -> str:
    feeds = sample_inputs(name)["bench"]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    peer = onnxruntime.InferenceSession(model_path(name), options, providers=["CPUExecutionProvider"])
    ours = Session(make_host(f"threads={threads}"), model_path(name))
    error = checked_error(name, ours.run(feeds)[0], peer.run(None, feeds)[0], 1e-4)
    our_time, peer_time = in_turns([lambda: ours.run(feeds), lambda: peer.run(None, feeds)], ROUNDS, RUNS_PER_TURN)
    shape = "x".join(map(str, next(iter(feeds.values())).shape))
    return f"{name:15} {shape:12} {threads:7} {our_time:9.2f} {peer_time:9.2f} {our_time / peer_time:6.2f} {error:8.1e}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME")
    names = parser.parse_args().names or list(DESCRIPTIONS)
    print(f"\nMedians of {ROUNDS * RUNS_PER_TURN} runs, beside ONNX Runtime {onnxruntime.__version__}")
    print(f"{'MODEL':15} {'INPUT':12} THREADS  TENON ms    ORT ms  RATIO    ERROR")
    for name in names:
        for threads in THREADS:
            print(compare(name, threads), flush=True)


if __name__ == "__main__":
    main()

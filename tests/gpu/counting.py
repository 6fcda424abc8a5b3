"""Counts what models ask of a card. counting_card.c is preloaded into a process of its own, which runs this file."""

import ctypes
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from tools.tenon_ctypes import BUILD, Session, State, make_host, memory_use

CARD = BUILD / "tests/gpu/libcounting_card.so"
KINDS = ("dispatches", "copied_bytes", "waits", "recordings", "pipelines", "allocations", "allocated_bytes")


def counts_of(*folders):
    """Each has model.onnx and bench.npz. Gives each one's counts for a load and run, a warm run and a second load.

    For a decoder, whose inputs have caches, it gives those of a token with session state.
    """
    words = [sys.executable, "-m", __name__, *folders]
    env = os.environ | {"LD_PRELOAD": str(CARD)}
    return json.loads(subprocess.run(words, env=env, check=True, stdout=subprocess.PIPE, timeout=600).stdout)


def counted(work):
    counts = (ctypes.c_longlong * len(KINDS)).in_dll(ctypes.CDLL(str(CARD)), "counts")
    before = list(counts)
    work()
    return {kind: now - then for kind, now, then in zip(KINDS, counts, before, strict=True)}


def count_a_token(host, model):
    state = State(Session(host, model, "vulkan"))
    for count in (8, 1, 1, 1):
        state.run({"input_ids": np.ones([1, count], "q")})
    token = counted(lambda: state.run({"input_ids": np.array([[2]])}))
    return token | {"peak_bytes": memory_use(host).peak_bytes}


def count(folder):
    vulkan = "{isolation: none, self_test: no, options: {tuning: none}}"
    host = make_host(f"backends={{vulkan: {vulkan}, opencl: {{enabled: no}}}}", "verify=none")
    feeds, sessions = dict(np.load(folder / "bench.npz")), []
    if "past_key_values.0.key" in feeds and "position_ids" not in feeds:
        return count_a_token(host, folder / "model.onnx")

    def load():
        sessions.append(Session(host, sessions[0].model if sessions else folder / "model.onnx", "vulkan"))
        sessions[-1].run(feeds)

    first = counted(load)
    sessions[0].run(feeds)
    return {"load": first, "warm": counted(lambda: sessions[0].run(feeds)), "second load": counted(load)}


if __name__ == "__main__":
    print(json.dumps([count(Path(each)) for each in sys.argv[1:]]))

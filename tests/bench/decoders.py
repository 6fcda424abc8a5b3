"""Times decoders in turns with ONNX Runtime and llama.cpp. docs/performance.md has the method."""

import argparse
import statistics
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from tests.bench.llama_cpp import LlamaCpp
from tests.bench.timing import PAUSE_SECONDS, checked_error, in_turns
from tools.model_cache import TOLERANCES, Feeds, folder_of, model_path, sample_inputs
from tools.tenon_ctypes import BUILD, Session, State, make_host

CAPACITY = 4096
CHUNK = 256
STEPS = 12
FORMS = ["state", "plain", "f32", "whisper"]


class Decoder(ABC):
    length = 0
    first_logits: NDArray[Any] | None = None

    @abstractmethod
    def run(self, feeds: Feeds) -> NDArray[Any]: ...

    def truncate(self, length: int) -> None:
        self.length = length

    def next(self, tokens: list[int]) -> int:
        for start in range(0, len(tokens), CHUNK):
            ids = np.array([tokens[start : start + CHUNK]])
            self.length += ids.size
            logits = self.run({"input_ids": ids, "attention_mask": np.ones([1, self.length], "q")})[0, -1]
        if self.first_logits is None:
            self.first_logits = logits.copy()
        return int(logits.argmax())

    def decode(self, length: int, prompt: list[int], count: int) -> tuple[list[int], list[float]]:
        """Keeps so many tokens, and adds the prompt and then `count` more. Gives the time of each of those steps."""
        self.truncate(length)
        tokens: list[int] = []
        seconds = []
        for _ in range(count + 1):
            start = time.perf_counter()
            tokens.append(self.next(tokens[-1:] or prompt))
            seconds.append(time.perf_counter() - start)
        return tokens, seconds


class WithState(Decoder):
    def __init__(self, session: Session) -> None:
        self.state = State(session, CAPACITY)

    def truncate(self, length: int) -> None:
        super().truncate(length)
        self.state.truncate(length)

    def run(self, feeds: Feeds) -> NDArray[Any]:
        return self.state.run({"input_ids": feeds["input_ids"]})[0]


class SharedBuffers(Decoder):
    """ONNX Runtime at its best: one buffer is bound as past and as present."""

    def __init__(self, session: onnxruntime.InferenceSession, pasts: Feeds) -> None:
        self.session, self.binding = session, session.io_binding()
        self.binding.bind_output("logits")
        for (name, empty), present in zip(pasts.items(), session.get_outputs()[1:], strict=True):
            cache = onnxruntime.OrtValue.ortvalue_from_numpy(
                np.zeros([*empty.shape[:2], CAPACITY, empty.shape[3]], "f")
            )
            self.binding.bind_ortvalue_input(name, cache)
            self.binding.bind_ortvalue_output(present.name, cache)
            pasts[name] = cache
        self.caches = pasts
        self.logits = np.zeros([1, CHUNK, session.get_outputs()[0].shape[2]], "f")

    def run(self, feeds: Feeds) -> NDArray[Any]:
        for name, array in feeds.items():
            self.binding.bind_cpu_input(name, array)
        logits = self.logits[:, : feeds["input_ids"].size]
        self.binding.bind_output("logits", "cpu", 0, np.float32, logits.shape, logits.ctypes.data)
        self.session.run_with_iobinding(self.binding)
        return logits


class FedBack(Decoder):
    """Plain runs, with each present fed back as the next past."""

    def __init__(self, run: Callable[[Feeds], Sequence[NDArray[Any]]], pasts: Feeds) -> None:
        self.run_model, self.pasts = run, pasts

    def truncate(self, length: int) -> None:
        super().truncate(length)
        self.pasts = {name: cache[:, :, :length].copy() for name, cache in self.pasts.items()}

    def run(self, feeds: Feeds) -> NDArray[Any]:
        logits, *presents = self.run_model(feeds | self.pasts)
        self.pasts = dict(zip(self.pasts, presents, strict=True))
        return logits


def open_both(name: str, threads: int) -> tuple[Session, onnxruntime.InferenceSession]:
    no_gpus = [f"backends.{backend}.enabled=false" for backend in ("vulkan", "opencl")]
    ours = Session(make_host(f"threads={threads}", *no_gpus), model_path(name))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    return ours, onnxruntime.InferenceSession(model_path(name), options, providers=["CPUExecutionProvider"])


def open_decoders(name: str, threads: int, is_plain: bool) -> dict[str, Decoder]:
    ours, theirs = open_both(name, threads)
    names = [port.name.replace("present", "past_key_values") for port in theirs.get_outputs()[1:]]
    sample = sample_inputs(name)["bench"]
    pasts = {each: sample[each] for each in names}
    if is_plain:
        return {
            "Tenon": FedBack(ours.run, pasts),
            "ONNX Runtime": FedBack(lambda feeds: theirs.run(None, feeds), pasts),
        }
    return {"Tenon": WithState(ours), "ONNX Runtime": SharedBuffers(theirs, pasts)}


def share_of_bandwidth(name: str, threads: int, context: int, rate: float) -> str:
    """A token reads every weight and the whole cache."""
    pasts = [array for port, array in sample_inputs(name)["bench"].items() if port.startswith("past")]
    size = (folder_of(name) / "model.onnx.data").stat().st_size
    size += sum(past.shape[1] * context * past.shape[3] * past.itemsize for past in pasts)
    most = float(subprocess.check_output([BUILD / "tests/bandwidth", str(threads), str(size)]))
    return f"{size * rate / 1e9 / most:.0%} of {most:.0f} GB/s"


def race(name: str, threads: int, decoders: dict[str, Any], given: argparse.Namespace) -> None:
    text = np.resize(sample_inputs(name)["bench"]["input_ids"][0], CAPACITY).tolist()
    for decoder in decoders.values():
        decoder.decode(0, text[:32], 1)
    logits = [decoders[label].first_logits for label in ("Tenon", "ONNX Runtime")]
    checked_error(name, logits[0], logits[1], TOLERANCES.get(name, 1e-4))
    length = 1
    for context in given.contexts:
        prefill, steps, tokens = {}, {label: list[float]() for label in decoders}, {}
        for label, decoder in decoders.items():
            time.sleep(PAUSE_SECONDS)
            prefill[label] = (context - length) / decoder.decode(length, text[length:context], 0)[1][0]
        for _ in range(given.rounds):
            for label, decoder in decoders.items():
                time.sleep(PAUSE_SECONDS)
                tokens[label], seconds = decoder.decode(context - 1, text[context - 1 : context], STEPS)
                steps[label] += seconds[1:]
        rates = {label: 1 / statistics.median(own) for label, own in steps.items()}
        print(
            f"{name}, {threads} threads, a context of {context}:",
            share_of_bandwidth(name, threads, context, rates["Tenon"]),
        )
        for label, rate in rates.items():
            print(
                f"  {label:14}{rate:8.1f} tokens/s, prefill {prefill[label]:6.0f}; begins {tokens[label][:4]}",
                flush=True,
            )
        length = context


def race_whisper(threads: int, rounds: int) -> None:
    """One token after a sentence, which reads the caches that the sentence has left."""
    ours, theirs = open_both("whisper-merged", threads)
    first = sample_inputs("whisper-merged")["bench"]
    pasts = [name for name in first if name.startswith("past")]
    presents = theirs.run([name.replace("past_key_values", "present") for name in pasts], first)
    later = first | dict(zip(pasts, presents, strict=True))
    later |= {"input_ids": first["input_ids"][:, -1:], "use_cache_branch": np.array([True])}
    for label, feeds, count in (("the first run", first, 2), ("a later token", later, STEPS)):
        checked_error("whisper-merged", ours.run(feeds)[0], theirs.run(None, feeds)[0], 1e-4)
        times = in_turns([partial(ours.run, feeds), partial(theirs.run, None, feeds)], rounds, count)
        print(f"whisper-merged, {threads} threads, {label}: {times[0]:.2f} ms; ONNX Runtime {times[1]:.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", type=Path, help="a folder for llama.cpp")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--contexts", type=int, nargs="+", default=[32, 1000, 4000])
    parser.add_argument("--forms", nargs="+", choices=FORMS, default=FORMS)
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    for form in given.forms:
        print("With state" if form == "state" else "With present fed back as past")
        name = "smollm2" if form == "f32" else "smollm2-q4"
        for threads in given.threads:
            if form == "whisper":
                race_whisper(threads, given.rounds)
            elif form == "state":
                with closing(LlamaCpp(given.peers, threads, CAPACITY)) as peer:
                    race(name, threads, open_decoders(name, threads, False) | {"llama.cpp": peer}, given)
            else:
                race(name, threads, open_decoders(name, threads, True), given)


if __name__ == "__main__":
    main()

"""Checks and times single ops on the best device of each backend, in turns."""

import argparse

from tests.bench.timing import in_turns
from tests.conformance.harness import Case
from tests.conformance.plain_ops import OPS, check
from tools.tenon_ctypes import BUILD, Session, make_host

BACKENDS = ("cpu", "vulkan", "opencl")
SHAPE = [1, 32, 96, 256]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench --ops", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="OP", help=", ".join(OPS))
    names = parser.parse_args().names or list(OPS)
    if unknown := set(names) - set(OPS):
        parser.error(f"{', '.join(unknown)}: expected {', '.join(OPS)}")
    host = make_host(f"cache_dir='{BUILD / 'test-cache'}'")
    print(f"Milliseconds on f32{SHAPE}, from host memory to host memory")
    print(f"{'OP':20}" + "".join(f"{backend:>10}" for backend in BACKENDS))
    for name in names:
        case = Case(0)
        output, plain = OPS[name](case, case.array(SHAPE))
        model = case.model(output).SerializeToString()
        runs = [check(Session(host, model, backend), case.feeds, plain) for backend in BACKENDS]
        print(f"{name:20}" + "".join(f"{time:10.2f}" for time in in_turns(runs, 2, 5)), flush=True)


if __name__ == "__main__":
    main()

"""Fetches or exports real models by name. A model that is already in the cache is left alone."""

import argparse
import shutil
import tempfile
from pathlib import Path

from tools.model_cache import BENCHMARKED, DESCRIPTIONS, RACED, folder_of, model_path, original_of
from tools.models import decoders, exported, published, quantized, survey

MAKERS = published.MAKERS | exported.MAKERS | decoders.MAKERS | survey.MAKERS | quantized.MAKERS


def make(name: str) -> None:
    """The model's folder appears whole or not at all."""
    import torch

    torch.manual_seed(0)
    target = folder_of(name)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        staged = Path(scratch) / name
        staged.mkdir()
        MAKERS[name](staged)
        shutil.rmtree(target, ignore_errors=True)
        staged.rename(target)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev models", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(MAKERS)}; all by default")
    parser.add_argument("--benchmarked", action="store_true", help="those that ./dev bench times")
    parser.add_argument("--raced", action="store_true", help="those that ./dev portable takes")
    given = parser.parse_args()
    names = [name for group in BENCHMARKED.values() for name in group] if given.benchmarked else given.names
    names = RACED if given.raced else names or list(MAKERS)
    if unknown := [name for name in names if name not in MAKERS]:
        parser.error(f"there is no model {unknown[0]}; the models are {', '.join(MAKERS)}")
    for name in names:
        for needed in (original_of(name), name):
            if not model_path(needed).exists():
                make(needed)
        print(f"{model_path(name)}: {DESCRIPTIONS[name]}", flush=True)


if __name__ == "__main__":
    main()

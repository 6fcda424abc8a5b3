"""Fuzzes with libFuzzer. Usage: campaign.py SECONDS [TARGET]... Corpora and findings stay in build/fuzz."""

import subprocess
import sys

from tests.fuzz.seeds import PROGRAMS, ROOT, write_seeds

BUILD = ROOT / "build/fuzz"


def fuzz(target, seconds):
    corpus = BUILD / "corpus" / target
    program, env = write_seeds(target, corpus, BUILD)
    env["ASAN_OPTIONS"] = "allocator_may_return_null=1:quarantine_size_mb=64"
    options = [f"-max_total_time={seconds}", "-timeout=20", "-max_len=4096", f"-artifact_prefix={BUILD}/{target}-"]
    log = BUILD / f"{target}.log"
    with log.open("w") as stream:
        status = subprocess.run([program, *options, corpus], env=env, stderr=stream, check=False).returncode
    print(f"{target}: {'passed' if status == 0 else 'FAILED'}; see {log}", flush=True)
    return status


if __name__ == "__main__":
    sys.exit(max(fuzz(target, int(sys.argv[1])) != 0 for target in sys.argv[2:] or PROGRAMS))

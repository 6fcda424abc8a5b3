"""Fuzzes with libFuzzer. Usage: campaign.py JOBS SECONDS [TARGET]... Corpora and findings stay in build/fuzz."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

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
    jobs, seconds, *targets = sys.argv[1:]
    if unknown := [target for target in targets if target not in PROGRAMS]:
        sys.exit(f"There is no target {unknown[0]}. The targets are: {' '.join(PROGRAMS)}")
    with ThreadPoolExecutor(int(jobs)) as pool:
        statuses = list(pool.map(lambda target: fuzz(target, int(seconds)), targets or PROGRAMS))
    sys.exit(any(statuses))

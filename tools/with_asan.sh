#!/usr/bin/env bash
# Runs a Python command against the sanitizer build. Python itself wasn't built with it, and leaks by design.
set -euo pipefail
TENON_BUILD=$(dirname "$0")/../build/asan
LD_PRELOAD="$(c++ -print-file-name=libasan.so) $(c++ -print-file-name=libstdc++.so)"
export TENON_BUILD LD_PRELOAD ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1
exec "$@"

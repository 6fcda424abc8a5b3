#!/usr/bin/env bash
# Part of ./dev: the tests that have a runner of their own, each under a time limit.
# Usage: test_apps.sh studio [GTEST_FILTER] | node FILE... | java [CLASS,...]
set -euo pipefail
case $1 in
  studio)
    xvfb-run -a -s "-screen 0 1400x900x24" timeout 600 build/tests/studio/studio_tests --gtest_brief=1 "--gtest_filter=${2:-*}"
    ;;
  node) node --expose-gc --test --test-concurrency=1 --test-timeout=300000 --test-reporter=dot "${@:2}" ;;
  java) mvn -B -q -Dstyle.color=never -f bindings/java -Dsurefire.timeout=600 ${2:+"-Dtest=$2"} test ;;
  *) exit 2 ;;
esac

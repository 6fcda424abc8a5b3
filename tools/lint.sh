#!/usr/bin/env bash
# Part of ./dev. Usage: lint.sh PYTHON JOBS [--fix]
#
# clang-tidy is slow, so it takes the sources that changed since TENON_LINT_BASE, or that include a header that did.
# That is the merge base with origin/main by default, or the last commit's parent on main itself. "all" takes every one.
set -euo pipefail
python=$1
jobs=$2

existing() { while read -r file; do [[ ! -f $file ]] || echo "$file"; done; }
tracked() { git ls-files --cached --others --exclude-standard -- "$@" ':!tests/compatibility/v[0-9]*' | existing; }

lint_base() {
  local base
  base=$(git merge-base HEAD origin/main 2>/dev/null) || base=$(git rev-parse HEAD)
  [[ $base != "$(git rev-parse HEAD)" ]] || base=$(git rev-parse -q --verify HEAD~1) || base=all
  echo "${TENON_LINT_BASE:-$base}"
}

tidy_sources() {
  local base changed header
  base=$(lint_base)
  changed=$([[ $base == all ]] && echo .clang-tidy || git diff --name-only "$base" && git ls-files --others --exclude-standard)
  if grep -qx '\.clang-tidy' <<<"$changed"; then
    tracked '*.c' '*.cpp'
    return
  fi
  grep -E '\.(c|cpp)$' <<<"$changed" | existing || true
  grep -E '\.(h|hpp)$' <<<"$changed" | while read -r header; do
    git grep -lE "#include \"(.*/)?$(basename "$header")\"" -- '*.c' '*.cpp' || true
  done || true
}

node_tool() { (cd bindings/node && "node_modules/.bin/$1" "${@:2}"); }
spotless() { mvn -B -q -Dstyle.color=never -f bindings/java "spotless:$1"; }
scripts=(--ignore-path ../../.gitignore '**/*.{ts,mts,mjs}')

mapfile -t native < <(tracked '*.c' '*.h' '*.cpp' '*.hpp')
if [[ ${3:-} == --fix ]]; then
  clang-format-16 -i "${native[@]}"
  "$python" -m ruff check -q --fix-only .
  "$python" -m ruff format -q .
  node_tool prettier --log-level warn --write "${scripts[@]}"
  spotless apply
fi

clang-format-16 --dry-run -Werror "${native[@]}"
"$python" -m ruff format -q --check .
"$python" -m ruff check -q .
"$python" -m mypy
node_tool prettier --log-level warn --check "${scripts[@]}"
node_tool eslint .
node_tool tsc --noEmit
spotless check
tracked dev .ci/run '*/bench-gpu' '*.sh' '*.bash' | xargs shellcheck -x
# build/lint is only configured. The generated headers are those of build/.
sed -i -E '/"command":/s#/build/lint/#/build/#g' build/lint/compile_commands.json
is_built() { while read -r file; do ! grep -qF "/$file\"" build/lint/compile_commands.json || echo "$file"; done; }
tidy_sources | sort -u | is_built | xargs -r -n 1 -P "$jobs" clang-tidy-16 -p build/lint --quiet 2>&1 | { grep -v ' generated\.$' || true; }
echo "Lint passed."

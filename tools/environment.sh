# shellcheck shell=bash
# Part of ./dev: installs system packages and Python environments, when they are missing.

cache=${TENON_DEV_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/tenon-dev}
conda_packages=(python=3.13 pip pytorch-cpu=2.10.0 torchvision=0.25.0 timm=1.0.27)

say() { printf '==> %s\n' "$*" >&2; }

is_debian_12() {
  # shellcheck disable=SC1091
  [[ -r /etc/os-release && $(. /etc/os-release && echo "$ID ${VERSION_ID:-}") == "debian 12" ]]
}

# need_packages GROUP...
need_packages() {
  local wanted missing=() package sudo=()
  mapfile -t wanted < <(awk -v groups=" $* " 'index(groups, " " $1 " ") { for (i = 2; i <= NF; i++) print $i }' \
    packaging/debian-packages.txt)
  if ! is_debian_12; then
    say "This is not Debian 12, so nothing is installed. You need your system's versions of: ${wanted[*]}"
    return
  fi
  for package in "${wanted[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      say "There is no sudo. As root, run: apt-get install ${missing[*]}"
      exit 1
    fi
    sudo=(sudo)
  fi
  say "Installing with ${sudo[*]:+sudo }apt-get: ${missing[*]}"
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# need_conda NAME PACKAGE... installs programs that Debian lacks into $cache/NAME. It fails if it can't.
need_conda() {
  local folder=$cache/$1
  shift
  [[ $(cat "$folder/stamp" 2>/dev/null) != "$*" ]] || return 0
  command -v micromamba >/dev/null || return 1
  say "Installing from conda-forge into $folder: $*"
  rm -rf "$folder"
  micromamba create -q -y -p "$folder" -c conda-forge "$@" >&2 && echo "$*" >"$folder/stamp"
}

# need_python NAME sets $python to an interpreter that has tools/requirements-NAME.txt.
need_python() {
  local name=$1 folder stamp
  need_packages python
  folder=$cache/python-$name
  python=$folder/bin/python
  stamp=$(cat "tools/requirements-$name.txt" tools/requirements-test.txt | cksum)
  [[ -x $python && $(cat "$folder/stamp" 2>/dev/null) == "$stamp" ]] && return
  say "Making a Python environment in $folder"
  rm -rf "$folder"
  # pip's PyTorch comes with several gigabytes of CUDA, and conda-forge's with none.
  if [[ $name == models ]] && command -v micromamba >/dev/null; then
    micromamba create -q -y -p "$folder" -c conda-forge "${conda_packages[@]}"
  else
    python3 -m venv "$folder"
  fi
  "$python" -m pip install -q --disable-pip-version-check --root-user-action ignore -r "tools/requirements-$name.txt"
  echo "$stamp" >"$folder/stamp"
}

has_node() { command -v npm >/dev/null && node -e 'process.exit(Symbol.dispose ? 0 : 1)' 2>/dev/null; }
has_java() { command -v javac >/dev/null && command -v mvn >/dev/null; }

# Debian 12's Node is too old.
need_bindings_tools() {
  has_java || need_packages java
  has_node && return
  need_conda node nodejs=20 || {
    say "The Node package needs Node 20.5 or later, with npm"
    return 1
  }
  PATH=$cache/node/bin:$PATH
}

# Debian 12's Rust is too old for the crate that is tried on the drop-in.
need_cargo() {
  command -v cargo >/dev/null && cargo --version | awk -F '[ .]' '{ exit $3 < 92 }' && return
  need_conda rust 'rust>=1.92' && PATH=$cache/rust/bin:$PATH
}

# Node and Java for Windows, to run under Wine.
need_windows_runtimes() {
  export TENON_WINDOWS_RUNTIMES=$cache/windows-runtimes
  need_conda windows-runtimes --platform win-64 nodejs=22.22.2 openjdk=17.0.18  # Java 24 crashes in Wine 8
}

need_npm() {
  local folder=bindings/node stamp
  stamp=$(cksum <$folder/package-lock.json)
  [[ $(cat $folder/node_modules/stamp 2>/dev/null) != "$stamp" ]] || return 0
  say "Installing the Node package's build tools into $folder/node_modules"
  npm ci --prefix $folder --silent --ignore-scripts --no-audit --no-fund && echo "$stamp" >$folder/node_modules/stamp
}

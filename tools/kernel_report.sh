#!/usr/bin/env bash
# Part of ./dev. Usage: kernel_report.sh PROGRAM FOLDER [CHIP]...
#
# Runs PROGRAM on Mesa's compilers for real GPUs, each over a shim that fakes the kernel's device. They come from a
# later Debian, and are unpacked into FOLDER with their own C library, so nothing is installed.
set -euo pipefail
program=$1
folder=$2
shift 2

fetch_mesa() {
  local mirror suite
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State=$folder/state" -o "Dir::State::status=$folder/state/status" -o "Dir::Cache=$folder/state"
    -o APT::Sandbox::User=root)
  rm -rf "$folder"
  mkdir -p "$folder"/state/{lists,archives}/partial
  touch "$folder/state/status"
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' | sed -n 1p)
  for suite in trixie trixie-backports; do
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
  done >"$folder/sources.list"
  "${apt[@]}" update
  "${apt[@]}" install -y --download-only --no-install-recommends -t trixie-backports mesa-vulkan-drivers mesa-drm-shim
  for package in "$folder"/state/archives/*.deb; do dpkg-deb -x "$package" "$folder"; done
  rm -rf "$folder/state"
  touch "$folder/stamp"
}

# report DRIVER SHIM [VARIABLE]
report() {
  local libraries=$folder/usr/lib/x86_64-linux-gnu
  env VK_DRIVER_FILES="$folder/usr/share/vulkan/icd.d/$1_icd.json" MESA_SHADER_CACHE_DISABLE=1 "${@:3}" \
    "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries" --preload "$libraries/lib$2_noop_drm_shim.so" "$program"
}

[[ -f $folder/stamp ]] || fetch_mesa >&2
(($#)) || set -- rdna3 ampere m1 adreno
status=0
for chip in "$@"; do
  case $chip in
    rdna3) report radeon amdgpu AMDGPU_GPU_ID=navi31 ;;
    ampere) report nouveau nouveau NOUVEAU_CHIPSET=172 ;;
    m1) report asahi asahi ;;
    adreno) report freedreno freedreno FD_GPU_ID=740 ;;
    *) echo "There is no chip $chip. The chips are rdna3, ampere, m1 and adreno." >&2 && exit 2 ;;
  esac || status=1
done
exit $status

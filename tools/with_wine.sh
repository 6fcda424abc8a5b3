#!/usr/bin/env bash
# Runs a command that starts Windows programs, in WINEPREFIX. Wine's Vulkan loader needs a display.
set -euo pipefail
[[ -n ${TENON_HAS_DISPLAY:-} ]] || TENON_HAS_DISPLAY=1 exec xvfb-run -a "$0" "$@"
wineserver -w
wineserver -p
trap 'wineserver -k' EXIT
# Wine's services would otherwise start with the first test, and keep its pipes open.
wineboot </dev/null &>/dev/null
wine reg add 'HKCU\Software\Wine' /v Version /d win10 /f >/dev/null  # Node refuses the default, which is Windows 7
"$@"

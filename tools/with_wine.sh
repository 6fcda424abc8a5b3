#!/usr/bin/env bash
# Runs a command that starts Windows programs, in WINEPREFIX. Wine's Vulkan loader needs a display.
set -euo pipefail
if [[ -z ${TENON_HAS_DISPLAY:-} ]]; then
  # Debian's Wine has no preloader, so now and then a process fails to start: its randomised heap covers a page
  # whose address Windows fixes. The tests start thousands of workers. A container may forbid fixed addresses.
  fixed_addresses=(setarch --addr-no-randomize)
  "${fixed_addresses[@]}" true || fixed_addresses=()
  TENON_HAS_DISPLAY=1 exec "${fixed_addresses[@]}" xvfb-run -a "$0" "$@"
fi
wineserver -w
wineserver -p
trap 'wineserver -k' EXIT
# Wine's services would otherwise start with the first test, and keep its pipes open.
wineboot </dev/null &>/dev/null
wine reg add 'HKCU\Software\Wine' /v Version /d win10 /f >/dev/null  # Node refuses the default, which is Windows 7
"$@"

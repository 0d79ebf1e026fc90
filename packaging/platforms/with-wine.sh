#!/bin/sh
# Runs a command with a Windows of its own in the folder PREFIX, and shuts that Windows down afterwards.
#
#   with-wine.sh PREFIX COMMAND...
set -eu

export WINEPREFIX="$1" WINEDEBUG="${WINEDEBUG:--all}"
shift
# Wine reads file names in the locale's encoding.
export LC_ALL=C.UTF-8
# No window, no desktop entry, no offer to install a browser engine, and no debugger that waits after a crash.
export WINEDLLOVERRIDES="mshtml,winemenubuilder.exe,winedbg.exe="
unset DISPLAY WAYLAND_DISPLAY DOTNET_ROOT

mkdir -p "$WINEPREFIX"
trap 'wineserver --kill; wineserver --wait' EXIT
# Left to the first program, Wine's services would start anew for each test, and hold its output open.
wineserver --persistent
if ! WINEDLLOVERRIDES="mscoree,$WINEDLLOVERRIDES" wine wineboot >"$WINEPREFIX/boot.log" 2>&1; then
    cat "$WINEPREFIX/boot.log" >&2
    exit 1
fi
"$@"

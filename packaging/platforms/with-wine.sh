#!/bin/sh
# Runs a command with a Windows of its own, and removes that Windows afterwards.
#
#   with-wine.sh COMMAND...
set -eu

# Outside the checkout: it holds a link to the root folder, which tools that walk the checkout would follow.
WINEPREFIX=$(mktemp -d)
export WINEPREFIX WINEDEBUG="${WINEDEBUG:--all}"
# Wine reads file names in the locale's encoding.
export LC_ALL=C.UTF-8
# No window, no desktop entry, no offer to install a browser engine, and no debugger that waits after a crash.
export WINEDLLOVERRIDES="mshtml,winemenubuilder.exe,winedbg.exe="
unset DISPLAY WAYLAND_DISPLAY DOTNET_ROOT

trap 'wineserver --kill; wineserver --wait; rm -rf "$WINEPREFIX"' EXIT
# Left to the first program, Wine's services would start anew for each test, and hold its output open.
wineserver --persistent
if ! WINEDLLOVERRIDES="mscoree,$WINEDLLOVERRIDES" wine wineboot >"$WINEPREFIX/boot.log" 2>&1; then
    cat "$WINEPREFIX/boot.log" >&2
    exit 1
fi
"$@"

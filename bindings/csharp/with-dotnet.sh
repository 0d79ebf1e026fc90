#!/bin/sh
# Runs a command with the .NET SDK on PATH and the native library in reach. Without an SDK the command is skipped.
#
#   with-dotnet.sh SDK_FOLDER NETSTANDARD_PACKS BUILD_FOLDER LIBRARY_FOLDER COMMAND...
set -eu

if [ -x "$1/dotnet" ]; then
    export DOTNET_ROOT="$1" PATH="$1:$PATH"
elif ! command -v dotnet >/dev/null 2>&1; then
    exec sh "$(dirname "$0")/../../tools/setup.sh" skip "a C# step, because the .NET 10 SDK is missing: see docs/csharp.md"
fi
[ ! -d "$2/NETStandard.Library.Ref" ] || export NetStandardPacks="$2"
export WorldbitBuild="$3"
export LD_LIBRARY_PATH="$4${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" DYLD_LIBRARY_PATH="$4"

export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_NOLOGO=1
export DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 MSBUILDDISABLENODEREUSE=1
# The compiler runs for seconds, which is too short for profile-guided recompilation to pay.
case "$5 ${6:-}" in "dotnet build" | "dotnet format") export DOTNET_TieredPGO=0 DOTNET_gcServer=0 ;; esac
shift 4
exec "$@"

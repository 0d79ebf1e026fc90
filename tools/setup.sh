#!/bin/sh
# Installs what a make target needs and does not find, and says what it installs.
#
#   setup.sh apt PACKAGE[,OLDER_NAME][:COMMAND_OR_HEADER]...
#   setup.sh pip VENV REQUIREMENT...
#   setup.sh conda PREFIX PACKAGE...
#   setup.sh skip REASON                 reports a step that cannot run; in CI that is a failure
set -eu

fail() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

skip() {
    [ -z "${CI:-}" ] || fail "$*"
    printf 'skipped: %s\n' "$*" >&2
}

have() {
    command -v "$1" >/dev/null 2>&1
}

have_header() {
    for compiler in "${CXX:-c++} -x c++" "${CC:-cc} -x c"; do
        # shellcheck disable=SC2086 # each of these is a list of words
        echo "#include <$1>" | $compiler ${CPPFLAGS:-} -E - >/dev/null 2>&1 && return 0
    done
    # Homebrew and the macOS SDK keep headers where CMake looks and the compiler does not.
    [ -e "/opt/homebrew/include/$1" ] || [ -e "$(xcrun --show-sdk-path 2>/dev/null)/usr/include/ffi/$1" ]
}

is_present() {
    case $1 in
    *:*.h) have_header "${1#*:}" ;;
    *:*) have "${1#*:}" ;;
    *) [ "$(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null)" = installed ] ;;
    esac
}

apt_get() {
    set -- env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@"
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Prints the first of a package's comma-separated names that this release of the distribution has.
available_name() {
    for name in $(echo "${1%%:*}" | tr , ' '); do
        if LC_ALL=C apt-cache policy "$name" 2>/dev/null | grep -q 'Candidate: [0-9]'; then break; fi
    done
    echo "$name"
}

# Without apt, a package that has no command or header to look for may well be there under another name.
name_missing() {
    absent=
    for package in "$@"; do
        case $package in
        *:*) absent="$absent
  ${package#*:} (Debian calls its package ${package%%[,:]*})" ;;
        *) echo "note: this step needs what Debian calls $package" >&2 ;;
        esac
    done
    [ -z "$absent" ] || fail "install these with your system's package manager, then run make again:$absent"
}

install_apt() {
    missing=
    for package in "$@"; do
        is_present "$package" || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    # shellcheck disable=SC2086 # a list of words
    set -- $missing
    if ! have apt-get; then
        name_missing "$@"
        return
    fi
    if [ "$(id -u)" != 0 ] && ! have sudo; then
        fail "there is no sudo here. As root, run: apt-get install$(for p in "$@"; do printf ' %s' "$(available_name "$p")"; done)"
    fi
    echo "Some system packages are missing: updating apt's package lists"
    # One broken source fails the update, and the packages may still be had from the others.
    apt_get update || echo "note: apt-get update failed; trying the lists as they are" >&2
    names=$(for package in "$@"; do printf ' %s' "$(available_name "$package")"; done)
    echo "Installing with apt:$names"
    # shellcheck disable=SC2086 # a list of words
    apt_get install --yes --no-install-recommends $names
}

find_python() {
    for python in python3 python3.14 python3.13 python3.12 python3.11; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then return 0; fi
    done
    return 1
}

create_venv() {
    install_apt python3:python3
    if ! find_python; then
        # Ubuntu 22.04 has a newer Python beside its default one.
        if have apt-get; then install_apt python3.11-venv python3.11-dev || true; fi
        find_python || fail "Python 3.11 or later is needed, and python3 is $(python3 --version)"
    fi
    "$python" -c 'import ensurepip' 2>/dev/null || install_apt "$python-venv"
    echo "Creating a Python environment in $1"
    "$python" -m venv "$1"
}

install_pip() {
    venv=$1
    shift
    [ $# -gt 0 ] || return 0
    [ -x "$venv/bin/pip" ] || create_venv "$venv"
    # Asking pip takes seconds, so it is not asked again for any part of the last request.
    if [ -f "$venv/.requested" ] && ! printf '%s\n' "$@" | grep -qvxFf "$venv/.requested"; then return 0; fi
    : >"$venv/.requested"
    export PIP_DISABLE_PIP_VERSION_CHECK=1
    if ! "$venv/bin/python" -m pip install --quiet --no-index "$@" >/dev/null 2>&1; then
        echo "Installing from PyPI into $venv: $*"
        "$venv/bin/python" -m pip install --quiet "$@"
    fi
    printf '%s\n' "$@" >"$venv/.requested"
}

install_conda() {
    prefix=$1
    shift
    [ $# -gt 0 ] || return 0
    [ "$(cat "$prefix/.requested" 2>/dev/null)" != "$*" ] || return 0
    for client in micromamba mamba conda; do
        have "$client" || continue
        echo "Installing from conda-forge into $prefix: $*"
        action=create
        [ ! -d "$prefix/conda-meta" ] || action=install
        "$client" "$action" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
        echo "$*" >"$prefix/.requested"
        return
    done
    skip "installing $* from conda-forge, because micromamba, mamba and conda are all missing." \
        "Put one of them on PATH (micromamba is a single file), or install the package yourself: see docs/building.md"
}

command=${1:-}
[ $# -eq 0 ] || shift
case $command in
apt | pip | conda) "install_$command" "$@" ;;
skip) skip "$@" ;;
*) fail "usage: setup.sh apt|pip|conda|skip ..." ;;
esac

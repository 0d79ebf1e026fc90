#!/bin/sh
# Unpacks the distribution's source packages, with its patches, as FOLDER/<package>, unless they are there already.
#
#   fetch-sources.sh FOLDER PACKAGE...
#
# Few machines list source packages. So apt runs on a private copy of the machine's sources, with deb-src for deb, and
# keeps its state in FOLDER/.apt. That needs no root, changes nothing in the system, and still checks signatures.
set -eu

mkdir -p "$1"
folder=$(cd "$1" && pwd)
state=$folder/.apt
shift

missing=
for package in "$@"; do
    [ -d "$folder/$package" ] || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
    echo "error: release builds take these from the source packages of Debian or Ubuntu:$missing." \
        "Build on one of those, or unpack each yourself as $folder/<name>" >&2
    exit 1
fi

copy_sources() {
    list='' parts=''
    eval "$(apt-config shell list Dir::Etc::SourceList/f parts Dir::Etc::SourceParts/d)"
    for file in "$list" "$parts"*.list; do
        [ ! -f "$file" ] || sed -nE 's/^[[:space:]]*deb(-src)?[[:space:]]/deb-src /p' "$file"
    done | awk '!seen[$0]++' >"$state/sources.list"
    for file in "$parts"*.sources; do
        [ ! -f "$file" ] || sed 's/^[Tt]ypes:.*/Types: deb-src/' "$file" >"$state/parts/${file##*/}"
    done
}

private() {
    program=$1
    shift
    "$program" -qq -o "Dir::Etc::SourceList=$state/sources.list" -o "Dir::Etc::SourceParts=$state/parts" \
        -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state/cache" -o "APT::Sandbox::User=$(id -un)" "$@"
}

# Downloads the newest version that the mirror has, into the current folder. A mirror may list more than it holds.
download() {
    for version in $(private apt-cache madison "$1" | awk '/Sources$/ { print $3 }' | sort --version-sort --reverse --unique); do
        if private apt-get source --download-only --only-source "$1=$version"; then return 0; fi
        echo "warning: $1 $version cannot be fetched. An older version, if there is one, may lack security fixes" >&2
        rm -f ./*.dsc
    done
    echo "error: none of apt's sources gave the source package $1" >&2
    return 1
}

echo "Fetching source packages with apt:$missing"
rm -rf "$state"
mkdir -p "$state/parts" "$state/lists/partial" "$state/cache/archives/partial"
copy_sources
# A third party's repository may have no source packages, and ours can still be had from the others.
private apt-get update || echo "note: apt-get update failed; trying the lists as they are" >&2
for package in $missing; do
    mkdir "$state/$package"
    (cd "$state/$package" && download "$package")
    dpkg-source --extract -q --no-check --no-copy "$state/$package"/*.dsc "$state/$package/unpacked"
    mv "$state/$package/unpacked" "$folder/$package"
done
rm -rf "$state"

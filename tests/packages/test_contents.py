"""Every binary package stands alone: it needs only what each system has, and carries its licences."""

import re

import pytest
from users import LINUX, NUGET, ROOT, UNITY, WHEEL, WINDOWS, WINDOWS_WHEEL, run, unpack

GLIBC = {"libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1", "ld-linux-x86-64.so.2"}
# A phrase from the licence of each dependency.
LICENSORS = {
    "chipmunk": "Scott Lembcke",
    "expat": "Expat maintainers",
    "libffi": "Anthony Green",
    "lz4": "LZ4 Library",
    "mingw-w64": "mingw-w64 project",
    "msgpack-c": "Boost Software License",
    "xxhash": "xxHash Library",
}
# The number of binaries for Linux and for Windows.
BINARIES = {WHEEL: (3, 0), WINDOWS_WHEEL: (0, 3), NUGET: (2, 2), UNITY: (2, 2), LINUX: (2, 0), WINDOWS: (0, 2)}


@pytest.fixture(scope="module", params=BINARIES, ids=lambda path: path.name)
def package(request, tmp_path_factory):
    folder = unpack(request.param, tmp_path_factory.mktemp("package"))
    files = [path for path in folder.rglob("*") if path.is_file() and not path.is_symlink()]
    return request.param, files


def test_its_linux_binaries_need_only_an_old_glibc(package):
    name, files = package
    binaries = [path for path in files if path.read_bytes().startswith(b"\x7fELF")]
    assert len(binaries) == BINARIES[name][0]
    for binary in binaries:
        report = run("readelf", "--wide", "--dynamic", "--version-info", "--dyn-syms", binary)
        assert set(re.findall(r"NEEDED.*\[(.*)\]", report)) <= GLIBC | {"libworldbit.so.1"}, binary
        assert set(re.findall(r"R(?:UN)?PATH.*\[(.*)\]", report)) <= {"$ORIGIN"}, binary
        assert max(int(minor) for minor in re.findall(r"GLIBC_2\.(\d+)", report)) <= 17, binary
        unversioned = re.findall(r"GLOBAL +DEFAULT +UND (\w+)$", report, re.MULTILINE)
        assert all(symbol.startswith(("wb_", "Py", "_Py")) for symbol in unversioned), binary
        assert "libworldbit.so.1]" in report, "it is the library, under its soname, or it links that"


def test_its_windows_binaries_need_only_the_system(package):
    name, files = package
    binaries = [path for path in files if re.fullmatch(r"worldbit.*\.dll|.*\.pyd", path.name)]
    assert len(binaries) == BINARIES[name][1]
    for binary in binaries:
        imported = set(re.findall(r"DLL Name: (\S+)", run("objdump", "--private-headers", binary)))
        assert {"KERNEL32.dll"} <= imported <= {"KERNEL32.dll", "msvcrt.dll", "worldbit.dll", "python3.dll"}, binary


def test_it_carries_our_licence_and_those_of_the_dependencies(package):
    _, files = package
    assert any(path.read_bytes() == (ROOT / "LICENSE").read_bytes() for path in files if "LICENSE" in path.name)
    notices = next(path for path in files if re.fullmatch(r"third.party.notices\.\w+", path.name.lower()))
    parts = re.split(r"\n=+ (\S+) =+\n", notices.read_text())
    texts = dict(zip(parts[1::2], parts[2::2], strict=True))
    assert [name for name, phrase in LICENSORS.items() if phrase not in texts.get(name, "")] == []


def test_it_names_no_folder_of_the_machine_that_built_it(package):
    _, files = package
    assert [path.name for path in files if f"{ROOT}/".encode() in path.read_bytes()] == []

"""The release builds need nothing but the system, export only the ABI, and work from any folder."""

import re
import shutil
import sys

import pytest
from builds import BUILD, ROOT, output_of

sys.path.insert(0, str(ROOT / "tools"))
import check_exports
import public_api

LINUX = BUILD / "linux-x64"
WINDOWS = BUILD / "win-x64"
C_LIBRARY = {"libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "ld-linux-x86-64.so.2"}


@pytest.mark.parametrize("name", ["libworldbit.so", "worldbit_physics.so"])
def test_linux_needs_only_glibc_2_17(name):
    headers = output_of("objdump", "--private-headers", LINUX / name)
    assert set(re.findall(r"NEEDED +(\S+)", headers)) - {"libworldbit.so.1"} <= C_LIBRARY
    assert max(int(minor) for minor in re.findall(r"GLIBC_2\.(\d+)", headers)) <= 17


def test_linux_exports_the_abi_and_nothing_else():
    assert check_exports.exported_names("nm", str(LINUX / "libworldbit.so")) == public_api.read().names


def test_windows_needs_only_its_own_dlls_and_exports_the_abi():
    library, physics = (
        output_of("x86_64-w64-mingw32-objdump", "--private-headers", WINDOWS / name)
        for name in ("worldbit.dll", "worldbit_physics.dll")
    )
    assert set(re.findall(r"DLL Name: (\S+)", library)) == {"KERNEL32.dll", "msvcrt.dll"}
    assert set(re.findall(r"DLL Name: (\S+)", physics)) == {"KERNEL32.dll", "msvcrt.dll", "worldbit.dll"}
    exported = library.split("[Ordinal/Name Pointer] Table")[1].split("\n\n")[0]
    assert set(re.findall(r"(\w+)$", exported, re.MULTILINE)) - {"Name"} == public_api.read().names


def test_windows_never_counts_on_32_aligned_bytes_of_stack():
    code = output_of("x86_64-w64-mingw32-objdump", "--disassemble", "--no-show-raw-insn", WINDOWS / "worldbit.dll")
    moves = set(re.findall(r"\t(vmov[ad]\w+|vmovu\w+) .*%ymm.*\(|\t(vmov[ad]\w+|vmovu\w+) .*\(.*%ymm", code))
    assert {load or store for load, store in moves} - {"vmovups", "vmovupd"} == {"vmovdqu"}


@pytest.mark.parametrize("depth", [1, 12], ids=["short", "beyond MAX_PATH"])
@pytest.mark.parametrize(
    ("runner", "host", "files"),
    [
        ([], LINUX / "platform_host", ["libworldbit.so.1", "worldbit_physics.so"]),
        (["wine"], WINDOWS / "platform_host.exe", ["worldbit.dll", "worldbit_physics.dll"]),
    ],
    ids=["linux", "windows"],
)
def test_a_host_loads_the_library_saves_and_bakes_in_any_folder(tmp_path, runner, host, files, depth):
    game = "jeu é 道 🎲"
    data = "/".join(["сохранения и эффекты 存档 🎲"] * depth)
    (tmp_path / game).mkdir()
    for name in files:
        shutil.copy(host.with_name(name), tmp_path / game)
    shutil.copytree(ROOT / "examples/effects", tmp_path / data / "in")
    paths = [f"./{game}/{files[0]}", f"{data}/слот.wb", f"{data}/in", f"{data}/out/neuf é"]
    output_of(*runner, shutil.copy(host, tmp_path), cwd=tmp_path, given="\n".join(paths) + "\n")
    assert sorted(path.name for path in (tmp_path / data).iterdir()) == ["in", "out", "слот.wb"]
    assert (tmp_path / data / "out/neuf é/fireworks.wbspk").stat().st_size > 0

"""The library's source stays acceptable to compilers that do not run here: Apple's clang and MSVC."""

import subprocess
from pathlib import Path

import pytest
from builds import BUILD, ROOT

SOURCES = sorted([*(ROOT / "src").rglob("*.c"), *(ROOT / "capi").glob("*.c")])
# ISO C11 hides POSIX's names, and refuses GNU's extensions. MSVC has no arrays of variable length.
STRICT = ["-std=c11", "-pedantic-errors", "-Werror", "-Wall", "-Wgnu", "-Wvla", "-DWB_BUILDING", '-DWB_VERSION_TEXT=""']


def clang(platform, *arguments):
    folders = [
        f"-I{ROOT / 'src'}",
        f"-I{ROOT / 'capi/include'}",
        f"-isystem{BUILD}/platforms/{platform}/prefix/include",
    ]
    result = subprocess.run(["clang", *STRICT, *folders, *arguments], capture_output=True, text=True, check=False)
    assert (result.returncode == 0) == (result.stderr == "")
    return result.stderr


@pytest.fixture(scope="module")
def as_apple_clang():
    return lambda sources: clang("linux-arm64", "--target=aarch64-linux-gnu", "-fsyntax-only", *sources)


@pytest.fixture(scope="module")
def as_msvc(tmp_path_factory):
    # MSVC allows any intrinsic in any function.
    flags = ["--target=x86_64-w64-windows-gnu", "-fms-extensions", "-march=haswell", "-Wno-language-extension-token"]
    compiled = tmp_path_factory.mktemp("msvc") / "as_msvc.pch"
    assert clang("win-x64", *flags, "-xc-header", Path(__file__).with_name("as_msvc.h"), "-o", compiled) == ""
    return lambda sources: clang("win-x64", *flags, "-include-pch", compiled, "-fsyntax-only", *sources)


def test_clang_for_arm64_accepts_every_source_as_iso_c(as_apple_clang):
    assert as_apple_clang(SOURCES) == ""


def test_every_source_compiles_over_the_branches_for_msvc(as_msvc):
    assert as_msvc([source for source in SOURCES if source != ROOT / "src/base/cpu.c"]) == ""


@pytest.mark.parametrize(
    "body",
    ["return ({ 1; });", "int a[n]; return *a = 0;", "return n ?: 1;", "return (int)M_PI;", 'return *strdup("");'],
)
def test_an_extension_is_caught(as_apple_clang, tmp_path, body):
    source = tmp_path / "slip.c"
    source.write_text(f"#include <math.h>\n#include <string.h>\nint f(int n) {{ {body} }}\n")
    assert "slip.c:3" in as_apple_clang([source])


def test_the_branches_for_msvc_are_the_ones_taken(as_msvc, tmp_path):
    source = tmp_path / "slip.c"
    source.write_text('#include "base/compiler.h"\nvoid f(int n) { wbi_atomic_swap32(1.0, n); }\n')
    assert "_InterlockedExchange" in as_msvc([source])

"""The floor rule passes what it should and fails what it should."""

import subprocess
import sys

import check_floors
import pytest

HEADERS = ["capi/include/worldbit/core.h", "capi/check.h", "src/base/error.h", "src/query/batch.h", "src/world/world.h"]


def check(root, source, include):
    for path in [*HEADERS, source]:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).touch()
    (root / source).write_text(f"// A file.\n{include}\n")
    return subprocess.run([sys.executable, check_floors.__file__, root], capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("source", "include"),
    [
        ("src/world/a.c", '#include "query/batch.h"'),
        ("src/world/a.c", '#include "world/world.h"'),
        ("src/base/a.c", "#include <pthread.h>"),
        ("src/base/a.c", '#include "worldbit/core.h"'),
        ("src/query/a.c", "#include <immintrin.h>"),
        ("src/snapshot/a.c", "#include <msgpack.h>"),
        ("src/plugins/tween/a.c", '#include "base/error.h"'),
        ("capi/a.c", '#include "check.h"'),
        ("examples/c/a.c", "#include <dlfcn.h>"),
    ],
)
def test_a_floor_may_include_what_is_below_it(tmp_path, source, include):
    result = check(tmp_path, source, include)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(
    ("source", "include", "culprit"),
    [
        ("src/query/a.c", '#include "world/world.h"', "src/world/world.h"),
        ("src/query/a.h", "  #  include <world/world.h>", "src/world/world.h"),
        ("src/query/a.c", '#include "../world/world.h"', "src/world/world.h"),
        ("src/world/a.c", '#include "../../capi/check.h"', "capi/check.h"),
        ("src/world/a.c", "#include <unistd.h>", "unistd.h"),
        ("src/world/a.c", '#include "windows.h"', "windows.h"),
        ("capi/a.c", "#include <stdatomic.h>", "stdatomic.h"),
        ("capi/include/worldbit/a.h", '#include "base/error.h"', "src/base/error.h"),
        ("capi/include/worldbit/a.h", "#include <ffi.h>", "ffi.h"),
        ("src/plugins/tween/a.c", '#include "world/world.h"', "src/world/world.h"),
        ("bindings/lua/a.c", '#include "base/error.h"', "src/base/error.h"),
    ],
)
def test_a_breach_fails_and_is_located(tmp_path, source, include, culprit):
    result = check(tmp_path, source, include)
    assert result.returncode == 1
    assert result.stdout.startswith(f"{source}:2: ")
    assert f"may not include {culprit}" in result.stdout


def test_a_folder_that_is_no_floor_fails(tmp_path):
    result = check(tmp_path, "src/attic/a.c", "")
    assert result.returncode == 1
    assert "not a floor" in result.stdout


@pytest.mark.parametrize(
    "line", ["int n = __builtin_ctz(x);", "__attribute__((unused)) int n;", "#ifdef _WIN32", "_Atomic int n;"]
)
def test_only_the_base_may_use_what_is_particular_to_a_compiler(tmp_path, line):
    assert check(tmp_path, "src/base/a.c", line).returncode == 0
    assert check(tmp_path, "src/world/a.c", f'f(__func__, "{line}"); // {line}').returncode == 0
    assert "src/world/a.c:2: not every compiler has _" in check(tmp_path, "src/world/a.c", line).stdout

"""Each public header compiles alone, and twice over, in the oldest languages that are promised."""

import os
import subprocess
import sys

import generate_loader
import public_api
import pytest

LANGUAGES = {
    "C99": (os.environ.get("CC", "cc"), "-xc", "-std=c99", "-Wstrict-prototypes"),
    "C++11": (os.environ.get("CXX", "c++"), "-xc++", "-std=c++11"),
}


@pytest.mark.parametrize("compiler", LANGUAGES.values(), ids=LANGUAGES)
def test_each_header_compiles_alone(compiler, tmp_path):
    loader = tmp_path / "worldbit" / "loader.h"
    subprocess.run([sys.executable, generate_loader.__file__, loader], check=True)
    sources = []
    for number, header in enumerate([*sorted(public_api.HEADERS.rglob("*.h")), loader]):
        sources.append(tmp_path / f"{number}-{header.stem}.c")
        sources[-1].write_text(f'#include "{header}"\n' * 2)
    options = ["-fsyntax-only", "-pedantic-errors", "-Wall", "-Wextra", "-Wshadow", "-Wundef", "-Werror"]
    result = subprocess.run([*compiler, *options, f"-I{public_api.HEADERS.parent}", *sources], capture_output=True)
    assert result.returncode == 0, result.stderr.decode()

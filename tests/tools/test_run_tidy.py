"""Files that are checked as one translation unit give the findings that each would give alone."""

import json
import re
import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "tools" / "run_tidy.py"


def findings(folder, files):
    """Checks the files as a unity build lists them. Returns the exit status, and each finding's place and check."""
    tree = folder / "tree"
    (tree / "Unity").mkdir(parents=True)
    (folder / "shared.h").write_text("#pragma once\n")
    for name, text in files.items():
        (folder / name).write_text(f'#include "shared.h"\n{text}\n')
    unity = tree / "Unity" / "unity_0"
    unity.write_text("".join(f'#include "{folder / name}"\n' for name in files))
    (tree / "compile_commands.json").write_text(json.dumps([{"file": str(unity), "command": "cc -o unity.o"}]))
    result = subprocess.run([sys.executable, SCRIPT, tree, folder], capture_output=True, text=True, check=False)
    return result.returncode, re.findall(r"/(\w+\.\w+:\d+):\d+: error: .*\[([\w.-]+)", result.stdout)


def test_files_may_include_the_same_header(tmp_path):
    assert findings(tmp_path, {"a.cpp": "int a;", "b.cpp": "int b;"}) == (0, [])


def test_checks_of_the_main_file_reach_every_file(tmp_path):
    files = {"a.cpp": '#include "shared.h"', "b.cpp": "namespace n { int f(); }\nusing n::f;"}
    expected = [("a.cpp:2", "readability-duplicate-include"), ("b.cpp:3", "misc-unused-using-decls")]
    assert findings(tmp_path, files) == (1, expected)


def test_the_analyzer_reaches_every_file(tmp_path):
    files = {"a.c": "int a;", "b.c": "int f(void) {\n    int *p = 0;\n    return *p;\n}"}
    assert findings(tmp_path, files) == (1, [("b.c:4", "clang-analyzer-core.NullDereference")])

"""What the CMake files say when something is wrong."""

import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def cmake(*arguments):
    return subprocess.run(["cmake", *arguments], capture_output=True, text=True, check=False)


def test_missing_libraries_are_named_with_their_packages(tmp_path):
    nowhere = [f"-DCMAKE_FIND_ROOT_PATH={tmp_path}", "-DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY"]
    result = cmake("-S", ROOT, "-B", tmp_path, "-DWB_TESTS=OFF", *nowhere)
    assert result.returncode == 1
    assert "apt-get install libmsgpack-dev liblz4-dev libxxhash-dev libffi-dev" in result.stderr


@pytest.mark.parametrize(
    ("program", "ending", "passes"),
    [
        ("echo", "// Output:\n// hello\n", True),
        ("echo", "// Output:\n// goodbye\n", False),
        ("echo", "// hello\n", False),
        ("false", "// Output:\n", False),
    ],
)
def test_an_example_must_succeed_and_print_what_its_comment_says(tmp_path, program, ending, passes):
    source = tmp_path / "example.c"
    source.write_text(f"int main(void);\n{ending}")
    script = ROOT / "cmake" / "CheckOutput.cmake"
    result = cmake(f"-DPROGRAM={program}", "-DARGUMENT=hello", f"-DSOURCE={source}", "-P", script)
    assert (result.returncode == 0) == passes, result.stderr

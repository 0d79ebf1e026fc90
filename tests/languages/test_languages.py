"""Runs the scenario of README.md in every language, and compares the results. WB_TREE names the CMake tree."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
TREE = Path(os.environ.get("WB_TREE", HERE.parent.parent / "build" / "release")).resolve()
LANGUAGES = ["c", "python", "csharp", "lua", "luajit"]

# Saved games and deltas depend on it, so it changes only if the scenario does.
FINAL_HASH = "7ca614703465f267"


def lua_program(interpreter, version):
    package = TREE / "lua" / version
    return [interpreter, HERE / "scenario.lua"], {"LUA_PATH": f"{package}/?.lua", "LUA_CPATH": f"{package}/?.so"}


def program(language):
    if language == "csharp":
        if "WB_SCENARIO_CSHARP" not in os.environ:
            pytest.fail("WB_SCENARIO_CSHARP must hold the C# program's command: run `make test-languages`")
        return ["env", *shlex.split(os.environ["WB_SCENARIO_CSHARP"])], {}
    return {
        "c": ([TREE / "tests" / "languages" / "scenario"], {}),
        "python": ([sys.executable, HERE / "scenario.py"], {"PYTHONPATH": str(TREE / "python"), "PYTHONUTF8": "1"}),
        "lua": lua_program("lua5.4", "5.4"),
        "luajit": lua_program("luajit", "jit"),
    }[language]


def output_of(command, variables):
    result = subprocess.run(command, env=os.environ | variables, capture_output=True, encoding="utf-8", timeout=300)
    assert result.returncode == 0, result.stderr
    return result.stdout.splitlines()


def lines(language, *arguments):
    command, variables = program(language)
    return output_of([*command, *arguments], variables)


@pytest.fixture(scope="module")
def saved_by(tmp_path_factory):
    """Gives the snapshot that a language saves, and what it printed."""
    folder, runs = tmp_path_factory.mktemp("snapshots"), {}

    def run(language):
        path = folder / f"{language} sauvegardé.wb"
        if language not in runs:
            runs[language] = lines(language, "run", path)
        return path, runs[language]

    return run


@pytest.fixture(scope="module")
def continued(saved_by):
    """What C prints when it goes on from its own snapshot."""
    loaded, later = lines("c", "load", saved_by("c")[0])
    assert re.fullmatch("[0-9a-f]{16}", later)
    assert loaded == FINAL_HASH != later
    return [loaded, later]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_scenario_ends_in_the_same_hash(language, saved_by):
    assert saved_by(language)[1] == [FINAL_HASH]


@pytest.mark.parametrize("loader", LANGUAGES)
@pytest.mark.parametrize("saver", LANGUAGES)
def test_a_snapshot_loads_in_every_language_and_plays_on_alike(saver, loader, saved_by, continued):
    assert lines(loader, "load", saved_by(saver)[0]) == continued


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_c_plugins_methods_are_called(language):
    *results, failure = lines(language, "plugin", TREE / "tests" / "languages" / "abacus.so")
    assert results == ["add 42", "greet hello, wörld", "scale 3.0 -4.0", "sum 6.5", "squares 0 1 4 9"]
    assert failure.startswith("divide failed: ")
    assert "cannot divide by zero" in failure

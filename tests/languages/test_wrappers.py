"""`worldbit wrap`: what it writes for oddity.c compiles and runs, and what is kept with the sources is up to date.

The C# suite runs the C# wrappers, so that they meet every runtime.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from test_languages import HERE, TREE

ROOT = HERE.parent.parent
INCLUDE = ROOT / "capi" / "include"
MODULE = TREE / "tests" / "languages" / "oddity.so"
LIBRARY = TREE / f"libworldbit.{'dylib' if sys.platform == 'darwin' else 'so'}"
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Wcast-qual", "-Werror"]
COMPILERS = {"c": ["cc", "-std=c99"], "c++": ["c++", "-std=c++11", "-x", "c++"]}


def run(*command, **variables):
    environment = os.environ | {"PYTHONPATH": str(TREE / "python"), "PYTHONUTF8": "1"} | variables
    return subprocess.run(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")


def output_of(*command, **variables):
    result = run(*command, **variables)
    assert result.returncode == 0, result.stdout
    return result.stdout


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wrappers")
    files = [folder / f"oddity.{extension}" for extension in ("h", "py", "cs", "lua")]
    output_of(sys.executable, "-m", "worldbit", "wrap", MODULE, *files)
    return folder


def test_the_wrappers_of_the_library_are_up_to_date():
    assert output_of(sys.executable, ROOT / "tools" / "wrap_plugins.py", "--check") == ""


def test_the_csharp_suite_has_what_is_written_today(written):
    kept = ROOT / "tests" / "csharp" / "Suite" / "Oddity.g.cs"
    assert kept.read_bytes() == (written / "oddity.cs").read_bytes(), f"run `worldbit wrap {MODULE} {kept}`"


@pytest.mark.parametrize("language", COMPILERS)
@pytest.mark.parametrize("with_loader", [False, True], ids=["linked", "loaded"])
def test_the_header_runs_beside_all_of_the_library_s(written, tmp_path, language, with_loader):
    source = tmp_path / "all.c"
    headers = [HERE / "wrapped" / "use.c", *sorted(INCLUDE.glob("worldbit/plugins/*.h"))]
    source.write_text("".join(f'#include "{header}"\n' for header in headers), encoding="utf-8")
    folders = [f"-I{folder}" for folder in (written, INCLUDE, TREE / "include")]
    linking = ["-DWITH_LOADER", "-ldl"] if with_loader else [f"-L{TREE}", f"-Wl,-rpath,{TREE}", "-lworldbit"]
    output_of(*COMPILERS[language], *WARNINGS, *folders, source, *linking, "-o", tmp_path / "use")
    assert output_of(tmp_path / "use", MODULE, LIBRARY) == "ok\n"


def test_the_python_module_runs_and_is_typed(written):
    script = HERE / "wrapped" / "use.py"
    assert output_of(sys.executable, script, MODULE, PYTHONPATH=f"{TREE / 'python'}{os.pathsep}{written}") == "ok\n"
    slips = written / "slips.py"
    slips.write_text(
        "import worldbit as wb\nwb.App().resource(wb.Transform).position('one')\nwb.LocalTransform(size=2)\nwb.Twin\n",
        encoding="utf-8",
    )
    mypy = [sys.executable, "-m", "mypy", "--strict", f"--cache-dir={TREE / 'mypy'}", script, slips]
    found = run(*mypy, MYPYPATH=f"{ROOT / 'bindings' / 'python'}{os.pathsep}{written}", PYTHONPATH="").stdout
    errors = [Path(line.partition(": ")[0]).name for line in found.splitlines() if ": error: " in line]
    assert errors == ["slips.py:2", "slips.py:3", "slips.py:4"], found


@pytest.mark.parametrize(("interpreter", "version"), [("lua5.4", "5.4"), ("luajit", "jit")])
def test_the_lua_module_runs(written, interpreter, version):
    package = TREE / "lua" / version
    paths = {"LUA_PATH": f"{package}/?.lua;{written}/?.lua", "LUA_CPATH": f"{package}/?.so"}
    assert output_of(interpreter, HERE / "wrapped" / "use.lua", MODULE, **paths) == "ok\n"


def test_a_module_without_docs_is_wrapped_whole(tmp_path):
    abacus = MODULE.with_stem("abacus")
    files = [tmp_path / "new" / "abacus.py", tmp_path / "abacus.cs"]
    output_of(sys.executable, "-m", "worldbit", "wrap", abacus, *files, "--needs", MODULE, "--namespace", "My.Beads")
    use = f"import abacus, worldbit as wb; app = wb.App(); app.load_plugin({str(abacus)!r})\n"
    use += "beads = app.resource(abacus.Abacus); beads.add(3); print(beads.total, abacus.__all__)"
    printed = output_of(sys.executable, "-c", use, PYTHONPATH=f"{TREE / 'python'}{os.pathsep}{files[0].parent}")
    assert printed == "3 ['Abacus', 'Vec2']\n"
    assert "\nnamespace My.Beads\n" in files[1].read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("module", "outputs", "words"),
    [
        (MODULE, ["odd.h", "odd.rs"], "odd.rs: the language goes by the file's extension"),
        ("absent", ["odd.h"], "absent"),
        (HERE / "oddity.c", ["odd.h"], "oddity.c"),
    ],
)
def test_a_mistake_is_explained_and_nothing_is_written(tmp_path, module, outputs, words):
    result = run(sys.executable, "-m", "worldbit", "wrap", module, *(tmp_path / name for name in outputs))
    assert (result.returncode, list(tmp_path.iterdir())) == (2, [])
    assert words in result.stdout
    assert "Traceback" not in result.stdout

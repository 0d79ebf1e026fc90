"""The Linux wheel, installed by pip in an environment of its own."""

import sys

import pytest
from users import VERSION, WHEEL, attempt, cmake_build, foreign_library, install_python, run, run_python_example, take

ROLL = "import sys, worldbit as wb; a = wb.App(); a.load_plugin(sys.argv[1]); print(a.resource('Dice').roll(3, 1)[1])"


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    return install_python(tmp_path_factory.mktemp("environment"), WHEEL, "--only-binary=:all:")


def config(programs, option):
    return run(programs / "worldbit", "config", option).strip()


def test_auditwheel_agrees_with_its_tag():
    report = " ".join(run(sys.executable, "-m", "auditwheel", "show", WHEEL).split())
    assert 'is consistent with the following platform tag: "manylinux_2_17_x86_64"' in report


def test_an_example_runs(programs, tmp_path):
    run_python_example(programs, tmp_path)
    assert run(programs / "worldbit", "--version") == f"worldbit {VERSION}\n"


def test_the_command_bakes_with_both_backends(programs, tmp_path):
    run(programs / "worldbit", "bake", take(tmp_path / "sources", "examples/effects"), tmp_path / "baked")
    assert {"fire.wbefk", "fireworks.wbspk"} <= {path.name for path in (tmp_path / "baked").iterdir()}


def test_physics_loads_into_the_packages_one_library(programs):
    program = "import worldbit as wb; wb.App().load_plugin('physics'); print(open('/proc/self/maps').read())"
    mapped = {line.split()[-1] for line in run(programs / "python", "-c", program).splitlines() if line}
    assert {path for path in mapped if "libworldbit" in path} == {config(programs, "--library")}


def test_a_side_module_builds_against_it_with_the_compiler_alone(programs, tmp_path):
    take(tmp_path, "examples/side_module/dice.c")
    include, library = config(programs, "--include"), config(programs, "--library")
    run("cc", "-shared", "-fPIC", "-I", include, "dice.c", library, "-o", "dice.so", cwd=tmp_path)
    assert run(programs / "python", "-c", ROLL, tmp_path / "dice.so") == "3\n"


def test_a_side_module_builds_against_it_with_cmake(programs, tmp_path):
    built = cmake_build(
        take(tmp_path, "examples/side_module"), f"-DCMAKE_PREFIX_PATH={config(programs, '--cmake-dir')}"
    )
    assert run(programs / "python", "-c", ROLL, built / "worldbit_dice.so") == "3\n"


@pytest.mark.parametrize(("alone", "words"), [(False, "(9.9.9) has ABI version 99"), (True, "has another ABI version")])
def test_a_library_of_another_abi_version_is_explained(programs, tmp_path, alone, words):
    result = attempt(programs / "python", "-c", "import worldbit", LD_PRELOAD=foreign_library(tmp_path / "a.so", alone))
    assert result.stdout.splitlines()[-1].startswith("ImportError: ")
    assert words in result.stdout

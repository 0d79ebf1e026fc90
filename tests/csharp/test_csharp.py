"""Runs the C# suite on .NET, on Mono and ahead-of-time compiled, and checks the examples and the generator.

`make test-csharp` builds the programs and sets the environment.
"""

import filecmp
import importlib.util
import os
import shutil
import signal
import subprocess
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["WB_CSHARP_BUILD"])
SUITE = BUILD / "bin" / "Suite" / "release" / "Worldbit.Tests.dll"
EXAMPLES = BUILD / "bin" / "Examples" / "release" / "Examples.dll"
FRAMEWORK = "mscorlib System System.Core System.Numerics System.Xml System.Configuration System.Security Mono.Security"


def run(*command, **environment):
    command = [str(word) for word in command]
    return subprocess.run(
        command, env=os.environ | environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=600
    )


def output_of(*command, **environment):
    result = run(*command, **environment)
    assert result.returncode == 0, result.stdout
    return result.stdout


@pytest.fixture(scope="module")
def generate():
    spec = importlib.util.spec_from_file_location("generate_csharp", ROOT / "bindings" / "csharp" / "generate.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_the_suite_passes_on_dotnet():
    assert " 0 failed" in output_of("dotnet", SUITE)


def test_the_suite_passes_on_mono_with_app_domains():
    assert "ok LifetimeTests.AHundredDomainUnloads" in output_of("mono", SUITE, WB_TEST_APP_DOMAINS="1")


@pytest.mark.parametrize("runtime", ["dotnet", "mono"])
def test_a_program_may_exit_inside_a_system(runtime):
    result = run(runtime, SUITE, "--exit")
    assert (result.returncode, result.stdout) == (7, "")


@pytest.mark.parametrize("runtime", ["dotnet", "mono"])
def test_ctrl_c_leaves_a_save_whole_and_a_handler_may_go_on(runtime, tmp_path):
    def interrupt():
        with subprocess.Popen(
            [runtime, SUITE, "--save-until-interrupted", tmp_path / "game.wb"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job ignores it.
        ) as program:
            try:
                count = int(program.stdout.readline())
                program.send_signal(signal.SIGINT)
                return count, program.wait(60)
            finally:
                program.kill()

    ended = [(100_000, -signal.SIGINT), (100_000, 128 + signal.SIGINT)]
    assert interrupt() in ended
    # Mono calls a handler only on a terminal, so there the second run just shows that the save loads.
    assert interrupt() in ([(100_000, 8)] if runtime == "dotnet" else ended)


def test_the_suite_passes_without_a_jit():
    # Without a JIT, Mono's trampolines come from pools that are fixed now. The suite outgrows the defaults.
    option = "--aot=full,ntrampolines=16384,nimt-trampolines=2048"
    folder = BUILD / "aot" / f"{zlib.crc32(option.encode()):08x}"
    folder.mkdir(parents=True, exist_ok=True)
    framework = Path(shutil.which("mono")).resolve().parents[1] / "lib" / "mono" / "4.5"
    assemblies = [framework / f"{name}.dll" for name in FRAMEWORK.split()]
    assemblies += [framework / "Facades" / "netstandard.dll", *SUITE.parent.glob("*.dll")]
    # An image is tied to the assemblies that it refers to, so ours are compiled again whenever one changed.
    stale = [path for path in assemblies if not (folder / f"{path.name}.so").exists()]
    stale += [path for path in assemblies if path not in stale and not filecmp.cmp(path, folder / path.name, False)]
    if any(path.parent != SUITE.parent for path in stale):
        stale = assemblies
    elif stale:
        stale = list(SUITE.parent.glob("*.dll"))
    for path in stale:
        (folder / f"{path.name}.so").unlink(missing_ok=True)
        shutil.copyfile(path, folder / path.name)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda path: output_of("mono", option, folder / path.name, MONO_PATH=str(folder)), stale))
    assert " 0 failed" in output_of("mono", "--full-aot", folder / SUITE.name, MONO_PATH=str(folder))


@pytest.mark.parametrize("runtime", ["dotnet", "mono"])
@pytest.mark.parametrize(
    "source",
    sorted(path for path in (ROOT / "examples" / "csharp").glob("*.cs") if path.stem != "Program"),
    ids=lambda path: path.stem,
)
def test_an_example_prints_what_it_says(runtime, source):
    promised = source.read_text(encoding="utf-8").split("// Output:\n")[1]
    assert output_of(runtime, EXAMPLES, source.stem).splitlines() == [line[3:] for line in promised.splitlines()]


@pytest.mark.parametrize("runtime", ["dotnet", "mono"])
def test_a_missing_or_foreign_library_is_explained(runtime, tmp_path):
    only_here = {"LD_LIBRARY_PATH": str(tmp_path), "DYLD_LIBRARY_PATH": str(tmp_path)}
    (tmp_path / "future.c").write_text(
        'unsigned wb_abi_version(void) { return 99; }\nconst char *wb_version(void) { return "9.9.9"; }\n'
    )
    assert "native library cannot be loaded" in run(runtime, EXAMPLES, "Movement", **only_here).stdout
    output_of("cc", "-shared", "-fPIC", tmp_path / "future.c", "-o", tmp_path / os.environ["WB_LIBRARY_NAME"])
    assert "release 9.9.9 with ABI version 99: take both" in run(runtime, EXAMPLES, "Movement", **only_here).stdout


def test_a_function_missing_from_the_generated_layer_is_found(generate):
    layer = (BUILD / "generated" / "Abi.g.cs").read_text(encoding="utf-8")
    assert generate.missing_functions(layer) == []
    assert generate.missing_functions(layer.replace("extern int wb_spawn(", "int wb_spawn(")) == ["wb_spawn"]


def test_a_template_repeats_per_generic_argument(generate):
    template = "F<[[T$i]]>($n) {\n  @ a$i = b[$k];\n}"
    assert generate.expand(template, 2) == "F<T1, T2>(2) {\n  a1 = b[0];\n  a2 = b[1];\n}"

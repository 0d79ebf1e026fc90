"""The C# suite and the wheel, on .NET and Python for Windows."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from builds import BUILD, ROOT, output_of

WINDOWS = BUILD / "win-x64"
RUNTIMES = Path(os.environ["WB_WINDOWS_RUNTIMES"])
# The tests that throw from a method which the library calls by reflection.
THROWING = ["MethodTests.", "CallbackTests.AnExceptionComesOutOfEveryOuterCall"]


# .NET has two ways to call a method by reflection, and under Wine 8 each has a fatal fault: an exception cannot leave
# an interpreted call, and an emitted one cannot be collected. The tests that throw there collect nothing.
@pytest.mark.parametrize(("way", "choice"), [("Emit", THROWING), ("Interpreted", ["--except", *THROWING])])
def test_the_csharp_suite_passes(tmp_path, way, choice):
    game = shutil.copytree(BUILD / "csharp/bin/Suite/release", tmp_path / "jeu é 道")
    for built in (
        "worldbit.dll",
        "worldbit_physics.dll",
        "tests/platforms/worldbit_relay.dll",
        "tests/languages/oddity.dll",
    ):
        shutil.copy(WINDOWS / built, game)
    settings = game / "Worldbit.Tests.runtimeconfig.json"
    config = json.loads(settings.read_text())
    config["runtimeOptions"]["configProperties"][f"Switch.System.Reflection.Force{way}Invoke"] = True
    settings.write_text(json.dumps(config))
    modules = {"WB_TEST_RELAY": game / "worldbit_relay.dll", "WB_TEST_ODDITY": game / "oddity.dll"}
    suite = ["wine", RUNTIMES / "dotnet/dotnet.exe", game / "Worldbit.Tests.dll", *choice]
    assert " 0 failed" in output_of(*suite, DOTNET_TieredCompilation=0, DOTNET_EnableDiagnostics=0, **modules)


def test_the_wheel_installs_and_runs_an_example(tmp_path):
    (wheel,) = (BUILD / "packages").glob("worldbit-*-cp311-abi3-win_amd64.whl")
    # The dependencies are fetched and unpacked from outside, which is far quicker. Windows' pip installs our wheel.
    wheels = tmp_path / "wheels"
    for_windows = ["--platform=win_amd64", "--python-version=3.11", "--only-binary=:all:"]
    output_of(sys.executable, "-m", "pip", "download", *for_windows, "--dest", wheels, wheel)
    site = tmp_path / "jeu é 道"
    for dependency in {*wheels.iterdir()} - {wheels / wheel.name}:
        shutil.unpack_archive(dependency, site, "zip")
    python = ["wine", RUNTIMES / "python.exe"]
    # Wine's C runtime lacks functions that NumPy calls, so Python gets Microsoft's, which it brings.
    environment = {"PYTHONPATH": f"Z:{site}", "WINEDLLOVERRIDES": os.environ["WINEDLLOVERRIDES"] + ";ucrtbase=n,b"}
    install = ["install", "--no-index", "--no-compile", "--no-deps", f"--target=Z:{site}", f"Z:{wheel}"]
    (pip,) = (RUNTIMES / "Lib/ensurepip/_bundled").glob("pip-*.whl")
    output_of(*python, f"Z:{pip}/pip", *install, **environment)

    example = ROOT / "examples/python/streamed_zones.py"
    printed = output_of(*python, f"Z:{example}", TMP=f"Z:{site}", **environment)
    assert re.match(r"there: picked (\d{5}), the basket holds \1\n.*\nback: picked 0, the basket holds \1\n", printed)
    physics = "import worldbit as wb; app = wb.App(); app.load_plugin('physics'); app.step(1); print(app.plugins())"
    assert "Physics" in output_of(*python, "-c", physics, **environment)

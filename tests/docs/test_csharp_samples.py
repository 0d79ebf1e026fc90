"""Each page's C# samples run on .NET, as one program of top-level statements in C# 9.

`make test-csharp` sets the environment. The compiler is called directly, since a project takes many times as long.
"""

import os
import re
import shutil
from pathlib import Path

import pytest
from pages import ROOT, having
from programs import output_of, program

BINDING = Path(os.environ["WB_CSHARP_BUILD"]) / "bin" / "Worldbit" / "release" / "Worldbit.Managed.dll"
USING = re.compile(r"^using [\w.]+;\n", re.MULTILINE)
TYPE = re.compile(r"^public ", re.MULTILINE)


def source_of(page):
    """C# wants the directives first and the types last. In a block, the types follow the statements."""
    directives, statements, types = set(), [], []
    for block in program(page, "csharp"):
        directives.update(USING.findall(block.code))
        code = USING.sub("\n", block.code)
        cut = found.start() if (found := TYPE.search(code)) else len(code)
        later = block.line + code[:cut].count("\n")
        statements.append(f'#line {block.line} "{block.path}"\n{code[:cut]}')
        types.append(f'#line {later} "{block.path}"\n{code[cut:]}')
    return "".join([*sorted(directives), *statements, *types])


@pytest.fixture(scope="module")
def compiler():
    version, sdks = output_of("dotnet", "--list-sdks").splitlines()[-1].split(" ", 1)
    sdk = Path(sdks.strip("[]")) / version
    *_, framework = sorted(sdk.parents[1].glob(f"packs/Microsoft.NETCore.App.Ref/{version.split('.')[0]}.*/ref/*"))
    references = [f"-reference:{path}" for path in (BINDING, *framework.glob("*.dll"))]
    return ["dotnet", sdk / "Roslyn" / "bincore" / "csc.dll", "-nologo", "-langversion:9", "-warnaserror", *references]


@pytest.mark.parametrize("page", having("csharp"))
def test_the_samples_run(page, compiler, folder):
    (folder / "samples.cs").write_text(source_of(page), encoding="utf-8")
    output_of(*compiler, "samples.cs", DOTNET_TieredPGO="0", DOTNET_gcServer="0")
    shutil.copy(BINDING, folder)
    shutil.copy(ROOT / "bindings" / "csharp" / "runtimeconfig.json", folder / "samples.runtimeconfig.json")
    output_of("dotnet", "samples.exe")

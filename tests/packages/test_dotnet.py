"""The NuGet package from a local feed, and the Unity package as far as it can be tried without Unity."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
import yaml
from users import NUGET, UNITY, VERSION, promised, run, take, unpack

PROGRAM = """
Worldbit.Examples.Game.Run();
using var app = new Worldbit.App();
app.LoadPlugin("physics");
System.Console.WriteLine(Worldbit.Library.Version);
"""
PRINTED = f"{promised('examples/csharp/Game.cs')}{VERSION}\n"
QUIETLY = ("--nologo", "--verbosity", "quiet", "--disable-build-servers")


def write_project(folder, name, properties, items):
    properties += "<NuGetAudit>false</NuGetAudit><RunAnalyzers>false</RunAnalyzers><UseAppHost>false</UseAppHost>"
    groups = f"<PropertyGroup>{properties}</PropertyGroup><ItemGroup>{items}</ItemGroup>"
    take(folder, "bindings/csharp/nuget.config")
    (folder / f"{name}.csproj").write_text(f'<Project Sdk="Microsoft.NET.Sdk">{groups}</Project>')


def write_game(folder, properties, items):
    write_project(folder, "Game", f"{properties}<OutputType>Exe</OutputType><Nullable>enable</Nullable>", items)
    (folder / "Program.cs").write_text(PROGRAM)
    take(folder, "examples/csharp/Game.cs", "examples/csharp/Movement.cs")


def test_a_project_takes_the_nuget_package_from_a_local_feed(tmp_path):
    feed, project = take(tmp_path / "feed"), take(tmp_path / "game")
    shutil.copy(NUGET, feed)
    reference = f'<PackageReference Include="Worldbit" Version="{VERSION}" />'
    write_game(project, "<TargetFramework>net10.0</TargetFramework>", reference)
    cache = {"NUGET_PACKAGES": tmp_path / "cache"}
    run("dotnet", "publish", *QUIETLY, "--source", feed, "--output", tmp_path / "out", cwd=project, **cache)
    shutil.rmtree(tmp_path / "cache")
    assert run("dotnet", tmp_path / "out" / "Game.dll") == PRINTED
    assert {path.name for path in (tmp_path / "out/runtimes/win-x64/native").iterdir()} == {
        "worldbit.dll",
        "worldbit_physics.dll",
    }


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    return unpack(UNITY, tmp_path_factory.mktemp("unity"))


def meta(asset):
    return yaml.safe_load(Path(f"{asset}.meta").read_text())


def test_the_unity_packages_sources_compile_as_unity_would_and_run_on_mono(package, tmp_path):
    properties = "<TargetFramework>netstandard2.1</TargetFramework><LangVersion>9.0</LangVersion>"
    properties += "<TreatWarningsAsErrors>true</TreatWarningsAsErrors>"
    if packs := os.environ.get("NetStandardPacks"):  # noqa: SIM112
        properties += f"<NetCoreTargetingPackRoot>{packs}</NetCoreTargetingPackRoot>"

    definition = json.loads((package / "Runtime" / "Worldbit.Managed.asmdef").read_text())
    own = f"<AllowUnsafeBlocks>{definition['allowUnsafeCode']}</AllowUnsafeBlocks>"
    own += f"<CompilerResponseFile>{package}/Runtime/csc.rsp</CompilerResponseFile>"
    runtime = take(tmp_path / "runtime", "tests/csharp/Suite/UnityEngine.cs")
    write_project(runtime, definition["name"], properties + own, f'<Compile Include="{package}/Runtime/**/*.cs" />')
    items = f'<Compile Include="{package}/Samples~/**/*.cs" /><ProjectReference Include="{runtime}/*.csproj" />'
    write_game(tmp_path / "game", properties, items)
    run("dotnet", "build", *QUIETLY, "--output", tmp_path / "out", cwd=tmp_path / "game")
    shutil.copytree(package / "Runtime/Plugins/Linux/x86_64", tmp_path / "out", dirs_exist_ok=True)
    assert run("mono", tmp_path / "out" / "Game.dll") == PRINTED


def test_the_unity_manifest_names_what_is_there(package):
    manifest = json.loads((package / "package.json").read_text())
    assert (package.name, manifest["version"]) == ("package", VERSION)
    assert (package / manifest["samples"][0]["path"] / "SwarmBehaviour.cs").is_file()
    rules = re.search(r'"Packages/([^/]+)/(.*)"', (package / "Editor" / "KeepWorldbit.cs").read_text())
    assert rules[1] == manifest["name"]
    assembly = json.loads((package / "Runtime/Worldbit.Managed.asmdef").read_text())["name"]
    assert f'<assembly fullname="{assembly}" preserve="all" />' in (package / rules[2]).read_text()


def test_no_two_files_of_a_windows_program_have_one_name(package, tmp_path):
    nuget = unpack(NUGET, tmp_path)
    assemblies = {f"{path.stem}.dll" for path in (*nuget.glob("lib/*/*.dll"), *package.rglob("*.asmdef"))}
    assert {name.lower() for name in assemblies} == {"worldbit.managed.dll", "worldbit.editor.dll"}


def test_each_unity_asset_has_a_guid_of_its_own_that_never_changes(package):
    assets = [path for path in package.rglob("*") if not path.name.endswith((".meta", "~"))]
    guids = {str(meta(asset)["guid"]) for asset in assets}
    assert len(guids) == len(assets) == len(list(package.rglob("*.meta")))
    assert meta(package / "Runtime/Worldbit.Managed.asmdef")["guid"] == "b893299889495525b04a4fd7face9ae3"
    assert meta(package / "Samples~/Swarm/SwarmBehaviour.cs")["guid"] == "8b27025cfa3e5aafb3eda30784b98e82"


@pytest.mark.parametrize(("system", "player"), [("Linux", "Linux64"), ("Windows", "Win64")])
def test_each_unity_plugin_is_for_one_system(package, system, player):
    plugins = [path for path in (package / "Runtime/Plugins" / system / "x86_64").iterdir() if path.suffix != ".meta"]
    assert len(plugins) == 2
    for plugin in plugins:
        entries = [entry for entry in meta(plugin)["PluginImporter"]["platformData"] if entry["second"]["enabled"]]
        assert [entry["first"] for entry in entries] == [{"Editor": "Editor"}, {"Standalone": player}]
        assert entries[0]["second"]["settings"]["OS"] == system

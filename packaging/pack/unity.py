"""The package for Unity's Package Manager.

It holds the binding as source, so that Unity compiles it for each platform with that platform's symbols.
"""

import json
import shutil
import uuid
from pathlib import Path

from files import NOTICES, ROOT, VERSION, copy, stage_natives, write_tar

SKELETON = ROOT / "packaging" / "unity"
BINDING = ROOT / "bindings" / "csharp"
SAMPLE = ROOT / "examples" / "unity"
# Every user needs this file of the sample, so it goes with the binding.
LIFETIME = "WorldbitLifetime.cs"
# For each CMake tree: the editor's name for its system, which is also its folder, and the player's.
PLATFORMS = {"linux-x64": ("Linux", "Linux64"), "win-x64": ("Windows", "Win64")}
IMPORTERS = {".cs": "MonoImporter", ".asmdef": "AssemblyDefinitionImporter", ".md": "TextScriptImporter"}
IMPORTERS |= {".xml": "TextScriptImporter"}


def platform_entry(group: str, name: str, enabled: bool, **settings: str) -> str:
    lines = "".join(f"\n        {key}: {value}" for key, value in settings.items()) or " {}"
    return f"  - first:\n      {group}: {name}\n    second:\n      enabled: {enabled:d}\n      settings:{lines}\n"


def plugin_settings(system: str) -> str:
    """Gives a native library to the editor and the player of one system, and to no others."""
    entries = [
        platform_entry("Any", "", False),
        platform_entry("Editor", "Editor", True, CPU="x86_64", DefaultValueInitialized="true", OS=system),
        *(
            platform_entry("Standalone", player, other == system, CPU="x86_64" if other == system else "None")
            for other, player in PLATFORMS.values()
        ),
    ]
    return f"PluginImporter:\n  serializedVersion: 2\n  isPreloaded: 0\n  platformData:\n{''.join(entries)}"


def write_meta(package: Path, name: str, asset: Path) -> None:
    """Scenes refer to an asset by its GUID, so that depends on its path alone and is the same in each release."""
    guid = uuid.uuid5(uuid.NAMESPACE_URL, f"{name}/{asset.relative_to(package).as_posix()}").hex
    if asset.is_dir():
        settings = "folderAsset: yes\nDefaultImporter:\n  externalObjects: {}\n"
    elif asset.suffix in (".so", ".dll"):
        settings = plugin_settings(asset.parents[1].name)
    else:
        known = "PackageManifestImporter" if asset.name == "package.json" else IMPORTERS.get(asset.suffix)
        settings = f"{known or 'DefaultImporter'}:\n  externalObjects: {{}}\n"
    Path(f"{asset}.meta").write_text(f"fileFormatVersion: 2\nguid: {guid}\n{settings}", encoding="utf-8")


def write_package(generated: Path, trees: list[Path], scratch: Path, output: Path) -> Path:
    package = Path(shutil.copytree(SKELETON, scratch / "package"))
    manifest = json.loads((package / "package.json").read_text(encoding="utf-8"))
    manifest = {"name": manifest["name"], "version": VERSION, **manifest}
    (package / "package.json").write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
    copy(ROOT / "LICENSE", package / "LICENSE.md")
    copy(trees[0] / NOTICES, package / "Third Party Notices.md")

    runtime = package / "Runtime"
    for source in BINDING.rglob("*.cs"):
        copy(source, runtime / source.relative_to(BINDING))
    for source in generated.glob("*.g.cs"):
        copy(source, runtime / "Generated" / source.name)
    for source in SAMPLE.iterdir():
        copy(source, (runtime if source.name == LIFETIME else package / manifest["samples"][0]["path"]) / source.name)
    for tree in trees:
        stage_natives(tree, scratch, runtime / "Plugins" / PLATFORMS[tree.name][0] / "x86_64")

    for asset in list(package.rglob("*")):
        if not asset.name.endswith("~"):
            write_meta(package, manifest["name"], asset)
    return write_tar(package, output / f"{manifest['name']}-{VERSION}.tgz")

"""Packs what is built into the files of a release, for packaging/packages.mk. A tree is named for its platform."""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

import python
import unity
from files import NOTICES, ROOT, VERSION, copy, install, stage_natives, write_tar, write_zip


def write_archive(tree: Path, scratch: Path, output: Path) -> Path:
    name = f"worldbit-{VERSION}-{tree.name}"
    prefix = install(tree, scratch / name, "runtime", "development")
    if tree.name.startswith("win"):
        return write_zip(scratch, output / f"{name}.zip")
    return write_tar(prefix, output / f"{name}.tar.gz")


def write_rock(scratch: Path, output: Path) -> Path:
    """A source rock: the sdist, which holds the whole project, and the rockspec with this release's version."""
    name, sdist = f"worldbit-{VERSION}-1", f"worldbit-{VERSION}.tar.gz"
    rockspec = (ROOT / "packaging" / "lua" / "worldbit-dev-1.rockspec").read_text(encoding="utf-8")
    rockspec = rockspec.replace('"dev-1"', f'"{VERSION}-1"')
    rockspec = re.sub(r"source = .*", f'source = {{ url = "file://{sdist}", dir = "worldbit-{VERSION}" }}', rockspec)
    (scratch / f"{name}.rockspec").write_text(rockspec, encoding="utf-8")
    copy(output / sdist, scratch / sdist)
    return write_zip(scratch, output / f"{name}.src.rock")


def write_nuget(trees: list[Path], scratch: Path, output: Path) -> Path:
    content = scratch / "content"
    for tree in trees:
        stage_natives(tree, scratch, content / "runtimes" / tree.name / "native")
    for source in (ROOT / "LICENSE", ROOT / "packaging" / "nuget" / "README.md", trees[0] / NOTICES):
        copy(source, content / source.name)
    command: list[str | Path] = ["dotnet", "pack", ROOT / "bindings" / "csharp" / "Worldbit.csproj", "--output", output]
    command += ["--nologo", "--verbosity", "quiet", "--disable-build-servers", "-p:RunAnalyzers=false"]
    command += [f"-p:ArtifactsPath={scratch / 'build'}", f"-p:WorldbitContent={content}"]
    subprocess.run([*command, f"-p:CustomBeforeMicrosoftCommonTargets={ROOT}/packaging/nuget/Pack.props"], check=True)
    return output / f"Worldbit.{VERSION}.nupkg"


def main() -> None:
    def absolute(text: str) -> Path:
        return Path(text).absolute()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=absolute)
    kinds = parser.add_subparsers(dest="kind", required=True)
    kinds.add_parser("sdist")
    kinds.add_parser("rock")
    kinds.add_parser("archive").add_argument("tree", type=absolute)
    kinds.add_parser("nuget").add_argument("trees", type=absolute, nargs="+")
    wheel = kinds.add_parser("wheel")
    wheel.add_argument("tree", type=absolute)
    wheel.add_argument("platform")
    upm = kinds.add_parser("unity")
    upm.add_argument("generated", type=absolute, help="the folder of the generated C# sources")
    upm.add_argument("trees", type=absolute, nargs="+")
    given = parser.parse_args()

    given.output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        match given.kind:
            case "sdist":
                written = python.write_sdist(given.output)
            case "wheel":
                written = python.write_wheel(install(given.tree, scratch, "python"), given.platform, given.output)
            case "archive":
                written = write_archive(given.tree, scratch, given.output)
            case "nuget":
                written = write_nuget(given.trees, scratch, given.output)
            case "unity":
                written = unity.write_package(given.generated, given.trees, scratch, given.output)
            case _:
                written = write_rock(scratch, given.output)
    print(f"Packed {written} ({written.stat().st_size // 1024:,} KiB)")


if __name__ == "__main__":
    main()

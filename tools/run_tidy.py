"""Runs clang-tidy over the hand-written files of a CMake tree, in parallel.

Files that the tree compiles as one translation unit are checked as one, which parses their headers once.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Clang cannot read GCC's precompiled headers.
PRECOMPILED_HEADER = re.compile(r"""-Winvalid-pch|-include ("[^"]*|\S*)cmake_pch\.h\w*"?""")
# A change of macros makes readability-duplicate-include start afresh.
FILE_BREAK = "#undef WB_NEXT_FILE"

Unit = tuple[Path, ...]


def compiler_flags(tree: Path, paths: list[Path]) -> dict[Unit, list[str]]:
    """The flags of each translation unit that has a hand-written file under one of the paths."""
    flags: dict[Unit, list[str]] = {}
    for entry in json.loads((tree / "compile_commands.json").read_text(encoding="utf-8")):
        compiled = Path(entry["file"])
        names = [str(compiled)]
        if compiled.parent.name == "Unity":
            names = re.findall(r'#include "(.*)"', compiled.read_text(encoding="utf-8"))
        unit = tuple(Path(name).resolve() for name in names)
        if any(file.is_relative_to(path) and not file.is_relative_to(tree) for file in unit for path in paths):
            words = shlex.split(PRECOMPILED_HEADER.sub("", entry["command"]))
            flags.setdefault(unit, words[1 : words.index("-o")])
    return flags


def faults(program: str, source: Path, flags: list[str]) -> str:
    """What is wrong with a file, or nothing."""
    command = [program, "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(source)]
    if source.suffix != ".c":
        # Following every path through GoogleTest's macros takes minutes, and the sanitizers run those paths anyway.
        command.append("--checks=-clang-analyzer-*")
    # The compiler that builds the tree judges the warnings.
    result = subprocess.run([*command, "--", *flags, "-w"], capture_output=True, text=True, check=False)
    return f"{result.stdout}{result.stderr}{program} failed on {source}\n" if result.returncode else ""


def joined_faults(program: str, unit: Unit, flags: list[str]) -> str:
    """What is wrong with several files. Their text is joined, since some checks pass over what is only included."""
    lines: list[str] = []
    origins: list[str] = []
    for file in unit:
        text = [*file.read_text(encoding="utf-8").split("\n"), FILE_BREAK]
        lines += text
        origins += [f"{file}:{number}" for number in range(1, len(text) + 1)]
    folders = [f"-iquote{folder}" for folder in sorted({file.parent for file in unit})]
    with tempfile.TemporaryDirectory() as scratch:
        joined = Path(scratch, unit[0].parent.name + unit[0].suffix)
        joined.write_text("\n".join(lines), encoding="utf-8")
        report = faults(program, joined, flags + folders)
    return re.sub(rf"{re.escape(str(joined))}:(\d+)", lambda place: origins[int(place[1]) - 1], report)


def passes(program: str, unit: Unit, flags: list[str]) -> bool:
    """Checks one translation unit, and prints what is wrong with it."""
    report = faults(program, unit[0], flags) if len(unit) == 1 else joined_faults(program, unit, flags)
    print(report, end="", flush=True)
    return not report


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="a configured CMake build folder")
    parser.add_argument("paths", type=Path, nargs="*", default=[ROOT], help="files or folders to check (default: all)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()

    flags = compiler_flags(arguments.tree.resolve(), [path.resolve() for path in arguments.paths])
    if not flags:
        sys.exit(f"{arguments.tree} compiles none of those files")
    # The longest go first, so that no core waits at the end.
    units = sorted(flags, key=lambda unit: -sum(file.stat().st_size for file in unit))
    # The command that pip installs is a script, which takes a tenth of a second to start this program.
    in_wheel = Path(sysconfig.get_path("platlib"), "clang_tidy/data/bin/clang-tidy")
    program = str(in_wheel) if in_wheel.exists() else "clang-tidy"
    with ThreadPoolExecutor(arguments.jobs) as pool:
        failures = list(pool.map(partial(passes, program), units, (flags[unit] for unit in units))).count(False)
    print(f"clang-tidy: {sum(map(len, units))} files in {len(units)} translation units, {failures} with faults")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

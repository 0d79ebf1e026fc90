"""Runs clang-tidy over the hand-written files of a CMake tree, in parallel."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Clang cannot read GCC's precompiled headers.
PRECOMPILED_HEADER = re.compile(r"""-Winvalid-pch|-include ("[^"]*|\S*)cmake_pch\.h\w*"?""")


def compiler_flags(tree: Path) -> dict[Path, list[str]]:
    """The flags of each file that a tree compiles, generated files aside."""
    flags: dict[Path, list[str]] = {}
    for entry in json.loads((tree / "compile_commands.json").read_text(encoding="utf-8")):
        source = Path(entry["file"]).resolve()
        if source.is_relative_to(ROOT) and not source.is_relative_to(tree):
            words = shlex.split(PRECOMPILED_HEADER.sub("", entry["command"]))
            flags.setdefault(source, words[1 : words.index("-o")])
    return flags


def passes(program: str, source: Path, flags: list[str]) -> bool:
    """Checks one file, and prints what is wrong with it."""
    command = [program, "--quiet", str(source)]
    if source.suffix != ".c":
        # Following every path through GoogleTest's macros takes minutes, and the sanitizers run those paths anyway.
        command.append("--checks=-clang-analyzer-*")
    # The compiler that builds the tree judges the warnings.
    result = subprocess.run([*command, "--", *flags, "-w"], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, end="", flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="a configured CMake build folder")
    parser.add_argument("paths", type=Path, nargs="*", default=[ROOT], help="files or folders to check (default: all)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()

    flags = compiler_flags(arguments.tree.resolve())
    sources = [file for file in flags if any(file.is_relative_to(path.resolve()) for path in arguments.paths)]
    if not sources:
        sys.exit(f"{arguments.tree} compiles none of those files")
    beside_python = Path(sys.executable).with_name("clang-tidy")
    program = str(beside_python) if beside_python.exists() else "clang-tidy"
    with ThreadPoolExecutor(arguments.jobs) as pool:
        failures = list(pool.map(partial(passes, program), sources, (flags[file] for file in sources))).count(False)
    print(f"clang-tidy: {len(sources)} files, {failures} with faults")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

"""Sums up gcov's line counts of a CMake tree by floor, and fails if too few lines of src and capi ran."""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ("src", "capi")
TARGET = 90

# For each file, from the root: whether each line of code ran.
Lines = dict[Path, dict[int, bool]]


def read_lines(tree: Path) -> Lines:
    """A line of a header, or of a file that is compiled twice, counts once. A file that never ran counts too."""
    notes = sorted(str(path) for path in (tree / "CMakeFiles").rglob("*.gcno"))
    if not notes:
        sys.exit(f"{tree} has no gcov notes: build it with --coverage")
    command = ["gcov", "--json-format", "--stdout", *notes]
    lines: Lines = defaultdict(dict)
    for text in subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines():
        unit = json.loads(text)
        for file in unit["files"]:
            path = (Path(unit["current_working_directory"]) / file["file"]).resolve()
            if not any(path.is_relative_to(ROOT / folder) for folder in FOLDERS):
                continue
            ran = lines[path.relative_to(ROOT)]
            for line in file["lines"]:
                ran[line["line_number"]] = ran.get(line["line_number"], False) or line["count"] > 0
    return lines


def floor_of(path: Path) -> str:
    return "/".join(path.parts[:2]) if path.parts[0] == "src" else path.parts[0]


def percent(ran: list[bool]) -> float:
    return 100 * sum(ran) / len(ran)


def write_missed(lines: Lines, output: Path) -> None:
    with output.open("w", encoding="utf-8") as missed:
        for path, ran in sorted(lines.items()):
            source = (ROOT / path).read_text(encoding="utf-8").split("\n")
            missed.writelines(f"{path}:{at}: {source[at - 1].strip()}\n" for at in sorted(ran) if not ran[at])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="a tree that was built with --coverage, and whose tests have run")
    tree = parser.parse_args().tree
    lines = read_lines(tree)
    floors: dict[str, list[bool]] = defaultdict(list)
    for path, ran in sorted(lines.items()):
        floors[floor_of(path)] += ran.values()
    total = [ran for floor in floors.values() for ran in floor]
    for name, floor in [*floors.items(), ("all", total)]:
        print(f"{name:<14}{sum(floor):>7} of {len(floor):>5} lines  {percent(floor):5.1f}%")
    write_missed(lines, tree / "missed.txt")
    print(f"The lines that did not run are in {tree / 'missed.txt'}")
    if percent(total) < TARGET:
        sys.exit(f"Coverage is under {TARGET}%")


if __name__ == "__main__":
    main()

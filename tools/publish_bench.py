"""Puts the saved output of `make bench` into the performance page, and draws the page's chart from it.

The output is a series of sections, each under a "### Title". The page has a place for each, between the lines
"<!-- bench: Title -->" and "<!-- /bench -->". The chart goes beside the page, with the suffix .svg.
"""

import argparse
import re
import sys
from pathlib import Path

from bench_chart import Comparison, draw

SECTION = re.compile(r"^### ([^\n]+)\n\n(.*?)(?=^### |\Z)", re.MULTILINE | re.DOTALL)
PLACE = re.compile(r"^(<!-- bench: (.+?) -->\n).*?^(<!-- /bench -->)$", re.MULTILINE | re.DOTALL)
# The section that is gathered from all others.
MISSES = "Misses"
# Each peer, with the columns of its forms.
PEERS = {"flecs": ["flecs"], "EnTT": ["EnTT", "EnTT group"]}
UNFIT = {
    ", flecs not found": "flecs is missing from the run: install it where CMake finds it",
    ", EnTT not found": "EnTT is missing from the run: install it where CMake finds it",
    "A quick run": "the times of a quick run mean little: run without QUICK",
    "**mismatch**": "two libraries did different work in the run",
}

Sections = dict[str, list[str]]


def cells_of(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip()[1:-1].split("|")]


def line_of(cells: list[str]) -> str:
    return "|" + "".join(f" {cell} |" if cell else " |" for cell in cells)


def read_sections(output: str) -> Sections:
    """A section is a caption, a table or both. What follows is the noise of make and the compilers."""
    sections: Sections = {}
    for title, body in SECTION.findall(output):
        lines = body.splitlines()
        table = [cells_of(line) for line in lines if line.startswith("|")]
        if table and table[0][-1] == "Checksum":
            table = [cells[:-1] for cells in table]
        caption = [] if body.startswith("|") else lines[:1]
        sections[title] = caption + [""] * bool(caption and table) + [line_of(cells) for cells in table]
    return sections


def rows_of(section: list[str]) -> list[dict[str, str]]:
    table = [cells_of(line) for line in section if line.startswith("|")]
    return [dict(zip(table[0], cells, strict=True)) for cells in table[2:]]


def list_misses(sections: Sections) -> list[str]:
    misses = []
    for title, section in sections.items():
        for row in rows_of(section):
            name = ", ".join(filter(None, [next(iter(row.values())), row.get("Entities")]))
            verdicts = [each for cell in row.values() for each in cell.split("; ") if "**missed**" in each]
            misses += [f"- {title}: {name}: {each.replace(', **missed**', '')}" for each in verdicts]
    met = sum(line.count(", met)") for section in sections.values() for line in section)
    tally = f"The run met {met} of {met + len(misses)} targets."
    return [f"{tally} It missed:", "", *misses] if misses else [tally]


def compare(section: list[str]) -> list[Comparison]:
    """The workloads that peers run too, each at its first size and against each peer's best form."""
    found: dict[str, Comparison] = {}
    for row in rows_of(section):
        name = row.get("Workload", "")
        forms = {peer: [float(row[each]) for each in columns if row.get(each)] for peer, columns in PEERS.items()}
        if all(forms.values()) and name not in found and not name.endswith((", median", ", p99")):
            gains = {peer: min(figures) / float(row["Worldbit"]) for peer, figures in forms.items()}
            found[name] = Comparison(name, gains, is_size=bool(re.match(r"K?B\b", row["Unit"])))
    return list(found.values())


def publish(output: str, page: str) -> tuple[str, str]:
    """The new page, and its chart."""
    sections = read_sections(output)
    for sign, fault in UNFIT.items():
        if sign in output:
            raise ValueError(fault)
    chart = {title: rows for title, section in sections.items() if (rows := compare(section))}
    sections[MISSES] = list_misses(sections)
    places = [match[2] for match in PLACE.finditer(page)]
    if absent := [title for title in places if title not in sections]:
        raise ValueError(f"the run has no section '{absent[0]}': give the whole output of make bench")
    if homeless := [title for title in sections if title not in places]:
        raise ValueError(f"the page has no place for '{homeless[0]}': add <!-- bench: {homeless[0]} --> to it")
    new_page = PLACE.sub(lambda match: "\n".join([match[1], *sections[match[2]], "", match[3]]), page)
    return new_page, draw(chart, list(PEERS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="what make bench printed")
    parser.add_argument("page", type=Path)
    arguments = parser.parse_args()
    try:
        page, chart = publish(arguments.output.read_text("utf-8"), arguments.page.read_text("utf-8"))
    except (OSError, ValueError) as error:
        sys.exit(f"publish_bench.py: {error}")
    arguments.page.write_text(page, "utf-8")
    arguments.page.with_suffix(".svg").write_text(chart, "utf-8")


if __name__ == "__main__":
    main()

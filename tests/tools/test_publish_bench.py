"""A saved run of the benchmark becomes the performance page's tables and its chart."""

import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import bench_chart
import publish_bench
import pytest

ROOT = Path(__file__).resolve().parents[2]
OUTPUT = """cmake --build build/release
### The run

Worldbit 1.0.0, flecs 4.1.6, EnTT 3.16.0.

Less is better.

### Work

| Workload | Entities | Unit | Worldbit | flecs | EnTT | EnTT group | Worldbit against its target | Checksum |
| --- | ---: | --- | ---: | ---: | ---: | ---: | --- | --- |
| a & b | 1,000 | ns | 2 | 8 | 6 | 1 | 0.25x flecs (target 0.5, met); 2x EnTT (target 1, **missed**) | 00ff |
| a & b | 9,000 | ns | 2 | 6 | 6 | 6 | 0.333x flecs (target 0.5, met) | 00ff |
| a & b, p99 | 1,000 | ns | 3 | 9 | 9 | 9 | | |
| a world | | KB | 4 | 1000 | 4.1 | | | 0000 |
| alone | | ns | 4 | | | | | 0000 |

Targets: 2 met, 1 missed, 0 not judged.
ninja: no work to do.

### Python

Python 3.11; ns per entity.

| Workload | Worldbit |
|---|--:|
| spawn | 5 |
lua5.4 tests/bench/lua_rows.lua
"""
PAGE = "Prose.\n" + "".join(
    f"<!-- bench: {title} -->\nold\n<!-- /bench -->\nAfter {title}.\n"
    for title in ("The run", "Misses", "Work", "Python")
)


def run(folder, output):
    (folder / "bench.txt").write_text(output)
    (folder / "page.md").write_text(PAGE)
    command = [sys.executable, publish_bench.__file__, folder / "bench.txt", folder / "page.md"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_each_place_gets_its_section_without_checksums_or_noise(tmp_path):
    assert run(tmp_path, OUTPUT).returncode == 0
    page = (tmp_path / "page.md").read_text()
    assert "<!-- bench: The run -->\n\nWorldbit 1.0.0, flecs 4.1.6, EnTT 3.16.0.\n\n<!-- /bench -->\nAfter" in page
    assert "| alone | | ns | 4 | | | | |\n\n<!-- /bench -->\nAfter Work." in page
    assert "ns per entity.\n\n| Workload | Worldbit |\n| --- | --: |\n| spawn | 5 |\n\n<!-- /bench -->" in page
    assert "met 2 of 3 targets. It missed:\n\n- Work: a & b, 1,000: 2x EnTT (target 1)\n" in page
    assert not re.search("old|00ff|Checksum|ninja|lua", page)
    assert publish_bench.publish(OUTPUT, page) == (page, (tmp_path / "page.svg").read_text())


def test_the_chart_shows_gains_and_losses_against_each_peers_best_form():
    chart = ElementTree.fromstring(publish_bench.publish(OUTPUT, PAGE)[1])
    words = [each.text for each in chart.findall("{*}text")]
    assert words[words.index("Work") + 1 :] == [
        "a & b",
        "4.0x faster",
        "2.0x slower",
        "a world",
        "250x smaller",
        "even",
    ]
    ends = [float(each.get("points").split()[1].split(",")[0]) for each in chart.findall("{*}polygon")]
    doublings = [(end - bench_chart.TIE) / bench_chart.DOUBLING for end in ends]
    assert doublings == pytest.approx([2, -1, bench_chart.GAIN_DOUBLINGS, 0.036], abs=0.01)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("flecs 4.1.6", "flecs not found", "flecs is missing"),
        ("Less is better.", "A quick run checks the checksums.", "quick run"),
        ("0000", "**mismatch**", "different work"),
        ("### Python", "make: *** Error 1\n### Lua", "no section 'Python'"),
        ("ninja: no work to do.", "### New\n\nA caption.", "no place for 'New'"),
    ],
)
def test_an_unfit_run_is_refused_and_changes_nothing(tmp_path, old, new, cause):
    result = run(tmp_path, OUTPUT.replace(old, new))
    assert result.returncode == 1
    assert cause in result.stderr
    assert (tmp_path / "page.md").read_text() == PAGE
    assert not (tmp_path / "page.svg").exists()


def test_the_page_has_a_place_for_every_table_of_the_c_benchmark():
    titles = re.findall(r'(?:return|table =) \{"(.+?)", \{', (ROOT / "tests/bench/rows.cpp").read_text("utf-8"))
    places = [match[2] for match in publish_bench.PLACE.finditer((ROOT / "docs/performance.md").read_text("utf-8"))]
    assert "A frame" in titles
    assert set(titles) <= set(places)

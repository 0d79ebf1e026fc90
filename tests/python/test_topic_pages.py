"""The Python samples on the manual's topic pages run, as one program."""

import re
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"
PAGES = ["types", "worlds", "entities", "queries", "observers", "relations", "clusters", "events", "threads"]


def test_the_samples_run(capsys):
    names = {"__name__": __name__}
    for page in PAGES:
        (sample,) = re.findall(r"```python\n(.*?)```", (DOCS / f"{page}.md").read_text(encoding="utf-8"), re.DOTALL)
        exec(compile(sample, f"{page}.md", "exec"), names)
    assert "Health(points=50.0) Health(points=40.0)" in capsys.readouterr().out

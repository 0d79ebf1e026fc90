"""Every standard plugin has a page in the table of plugins.md, and the Python samples of those pages run."""

import re
from pathlib import Path

import pytest
import worldbit as wb

DOCS = Path(__file__).resolve().parents[2] / "docs"
TABLE = dict(
    re.findall(r"^\| \[(\w+)\]\(([\w-]+\.md)", (DOCS / "plugins.md").read_text(encoding="utf-8"), re.MULTILINE)
)
# The samples of particles.md need baked files; test_particles.py has their like.
PAGES = sorted({*TABLE.values(), "plugins.md", "wrappers.md"} - {"particles.md"})


def test_the_table_has_every_plugin():
    with wb.App() as app:
        app.load_plugin("physics")
        assert sorted(TABLE) == sorted(app.plugins())


@pytest.mark.parametrize("page", PAGES)
def test_the_samples_run(page, tmp_path, monkeypatch):
    samples = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)
    assert samples
    monkeypatch.chdir(tmp_path)
    exec(compile("\n".join(samples), page, "exec"), {"__name__": __name__})

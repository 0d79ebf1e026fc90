"""The demo runs, and the samples of python.md type-check as a user's code would."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
pytestmark = pytest.mark.slow


def python(*arguments, cwd, **environment):
    command = [sys.executable, *map(str, arguments)]
    result = subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def samples(tmp_path):
    """The manual's samples as one program."""
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.DOTALL)
    assert len(blocks) > 5
    (tmp_path / "samples.py").write_text("\n".join(blocks), encoding="utf-8")
    return tmp_path / "samples.py"


def test_the_samples_type_check_and_mistakes_do_not(samples):
    # Under --strict, an ignore that is not needed is an error.
    checks = """
from typing import assert_type

for row in world.query(wb.Entity, wb.Mut[Position], Health):
    assert_type(row, tuple[int, Position, Health])


def filtered(query: wb.Query[wb.Entity, Health, wb.With[Enemy], wb.Changed[Health]]) -> None:
    assert_type(list(query), list[tuple[int, Health]])


assert_type(world.get(np.uint64(1), Position).x, float)
assert_type(world.reader(Damaged).read(), list[Damaged])
assert_type(world.save(cluster=1), bytes)
Position(x="far")  # type: ignore[arg-type]
world.mut(1, Health).hp = 1  # type: ignore[attr-defined]
world.query(Position, withuot=Enemy)  # type: ignore[call-overload]
"""
    samples.write_text(samples.read_text(encoding="utf-8") + checks, encoding="utf-8")
    python("-m", "mypy", "--strict", samples, cwd=samples.parent, MYPYPATH=str(ROOT / "bindings/python"), PYTHONPATH="")


def test_the_demo_resumes_to_the_same_end_and_draws(tmp_path):
    printed = python(ROOT / "examples/python/predator_prey.py", "--agents", 5000, "--steps", 40, cwd=tmp_path)
    assert "Both runs end alike" in printed
    assert (tmp_path / "predator_prey.png").read_bytes().startswith(b"\x89PNG")

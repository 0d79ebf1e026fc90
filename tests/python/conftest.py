import subprocess
import sys
import textwrap
from pathlib import Path

import game
import pytest
import worldbit as wb


@pytest.fixture
def world():
    """A world of the shared types, whose invariants are checked after the test."""
    made = wb.World(game, track_created=True)
    yield made
    if made.state is wb.WorldState.INITIALIZED:
        made.validate()
        made.close()


@pytest.fixture
def app():
    """An app of the shared types, whose world's invariants are checked after the test."""
    with wb.App(game) as made:
        yield made
        if not made.closed:
            made.world.validate()


@pytest.fixture
def run_script():
    """Runs code in a fresh interpreter, expects a clean exit, and returns what it printed."""

    def run(code):
        source = "import numpy as np\nimport worldbit as wb\nimport game\nfrom game import *\n" + textwrap.dedent(code)
        command = [
            sys.executable,
            "-X",
            "dev",
            "-c",
            f"import sys; sys.path.insert(0, {str(Path(__file__).parent)!r})\n{source}",
        ]
        result = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    return run

"""The examples of streaming, replication and sharding."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


def run(name, *arguments):
    script = Path(__file__).parents[2] / "examples" / "python" / name
    result = subprocess.run([sys.executable, script, *arguments], capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_a_player_walks_through_streamed_zones():
    there, there_state, back, back_state = run("streamed_zones.py").splitlines()
    picked = int(re.fullmatch(r"there: picked (\d+), the basket holds \1", there)[1])
    assert picked > 10_000
    assert back == f"back: picked 0, the basket holds {picked}"  # What was picked stays gone across a reload.
    assert re.fullmatch(r"  at most [23] zones loaded; home is unloaded", there_state)
    assert re.fullmatch(r"  at most [23] zones loaded; home is loaded", back_state)


def test_two_predicting_clients_end_in_step_with_the_server():
    output = run("replication.py")
    assert "west: agrees with the server in zones (1, 2)" in output
    assert "east: agrees with the server in zones (3, 2)" in output
    assert output.count("8 coins, 8 local sparkles") == 2
    assert sum(map(int, re.findall(r"(\d+) predictions corrected", output))) == 4  # One per gust.


def test_shards_on_dask_workers_end_as_one_world_does():
    handed, verdict = run("dask_shards.py", "--ships", "2000", "--steps", "10").splitlines()
    assert handed == "4 shards on 2 workers handed over 80 groups of ships"
    assert verdict == "2000 ships, as in one world"

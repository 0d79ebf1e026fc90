"""Where the builds for each platform are, and how to run a program. `make check-platforms` sets them up."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["WB_BUILD"])


def output_of(*command, cwd=None, given="", **environment):
    # Every stream is a pipe: under Wine, Python does not start on a redirected file.
    result = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        input=given,
        env=os.environ | {name: str(value) for name, value in environment.items()},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=600,
        check=False,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout

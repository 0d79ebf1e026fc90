"""What running a page's samples takes in any language. WB_TREE names the CMake tree."""

import os
import subprocess
from pathlib import Path

from pages import PAGES, Block

HERE = Path(__file__).resolve().parent
TREE = Path(os.environ["WB_TREE"]).resolve()
EXTENSIONS = {"python": "py", "lua": "lua", "csharp": "cs"}


def program(page: str, language: str) -> list[Block]:
    """A page's samples, behind the file in setup/ that has the page's name, if there is one."""
    setup = HERE / "setup" / f"{page}.{EXTENSIONS[language]}"
    first = [Block(language, "", setup, 1, setup.read_text(encoding="utf-8"))] if setup.exists() else []
    return first + PAGES[page].samples(language)


def output_of(*command: str | Path, **variables: str) -> str:
    result = subprocess.run(command, env=os.environ | variables, capture_output=True, encoding="utf-8", timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout

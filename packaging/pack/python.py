"""The sdist, and a wheel of a CMake tree that is built already. Their metadata is pyproject.toml's."""

import contextlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from files import EPOCH, NOTICES, ROOT, copy
from scikit_build_core import build as backend

WITHOUT_CMAKE: dict[str, str | list[str]] = {"wheel.cmake": "false", "wheel.platlib": "true"}


def write_sdist(output: Path) -> Path:
    with contextlib.chdir(ROOT):
        return output / backend.build_sdist(str(output), {"logging.level": "ERROR"})


def write_wheel(stage: Path, platform: str, output: Path) -> Path:
    """Packs a folder in which the component `python` is installed. `platform` is one tag, or several between dots."""
    sources = ROOT / "bindings" / "python" / "worldbit"
    shutil.copytree(sources, stage / "worldbit", ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True)
    with contextlib.chdir(ROOT):
        info = stage / backend.prepare_metadata_for_build_wheel(str(stage), WITHOUT_CMAKE)
    copy(stage / "worldbit" / NOTICES, info / "licenses" / NOTICES)
    tags = "".join(f"Tag: cp311-abi3-{tag}\n" for tag in platform.split("."))
    (info / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: worldbit\nRoot-Is-Purelib: false\n{tags}", "utf-8")
    command: list[str | Path] = [sys.executable, "-m", "wheel", "pack", "--dest-dir", output, stage]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env={"SOURCE_DATE_EPOCH": str(EPOCH), **os.environ})
    return output / f"{info.stem}-cp311-abi3-{'.'.join(sorted(platform.split('.')))}.whl"

"""The generator of typed wrappers: `model` reads a live app's descriptors, and a module per language writes them."""

from collections.abc import Callable

from . import c, csharp, lua, python
from .model import Unit, read_plugins

__all__ = ["LANGUAGES", "Unit", "read_plugins"]

LANGUAGES: dict[str, Callable[[Unit], str]] = {
    ".h": c.write,
    ".py": python.write,
    ".cs": csharp.write,
    ".lua": lua.write,
}
"""By the extension of their files."""

"""Names, comments and literals for generated source. A descriptor's names and docs may be any text."""

import re
import textwrap
from collections.abc import Iterable, Sequence

import numpy as np

WIDTH = 120
NOTICE = "Generated from the plugin's descriptors by `worldbit wrap`. Do not edit."


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z])", " ", name)
    return re.findall(r"[A-Za-z0-9]+", spaced) or ["n"]


def _lettered(name: str, letter: str) -> str:
    return name if name[0].isalpha() else letter + name


def snake_case(name: str) -> str:
    return _lettered("_".join(_words(name)).lower(), "n")


def pascal_case(name: str) -> str:
    words = _words(name.lower() if name.isupper() and "_" in name else name)
    return _lettered("".join(word[0].upper() + word[1:] for word in words), "N")


def camel_case(name: str) -> str:
    first, *rest = snake_case(name).split("_")
    return first + "".join(word.capitalize() for word in rest)


class Scope:
    """Hands out names that differ from one another and from the reserved ones."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._taken = set(reserved)

    def take(self, name: str) -> str:
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return name


def one_line(doc: str) -> str:
    """Without anything that some language takes for the end of a line."""
    return " ".join("".join(each if each.isprintable() else " " for each in doc).split())


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def comment(doc: str, prefix: str, hanging: str = "") -> list[str]:
    return textwrap.wrap(
        one_line(doc),
        WIDTH,
        initial_indent=prefix,
        subsequent_indent=prefix + hanging,
        break_long_words=False,
        break_on_hyphens=False,
    )


def listed(head: str, items: Sequence[str], tail: str, indent: str = "") -> list[str]:
    """`head`, the items with commas between them, and `tail`: on one line, or on as few as will hold them."""
    whole = f"{indent}{head}{', '.join(items)}{tail}"
    if len(whole) <= WIDTH or not items:
        return [whole]
    lines = [f"{indent}{head}".rstrip()]
    for index, item in enumerate(items):
        piece = item + ("," if index < len(items) - 1 else tail)
        if index and len(lines[-1]) + len(piece) < WIDTH:
            lines[-1] += f" {piece}"
        else:
            lines.append(f"{indent}    {piece}")
    return lines


def indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" if line else line for line in lines]


def blocks(parts: Iterable[Sequence[str]], gap: int = 1) -> list[str]:
    """The parts that are not empty, with blank lines between them."""
    lines: list[str] = []
    for part in filter(None, parts):
        lines += [*([""] * gap if lines else []), *part]
    return lines


def source(lines: Iterable[str]) -> str:
    return "\n".join(lines) + "\n"


def quoted_bytes(text: str | bytes, escape: str) -> str:
    """A string literal of printable ASCII. `escape` formats any other byte."""
    encoded = text.encode() if isinstance(text, str) else text
    is_plain = (32 <= byte < 127 and chr(byte) not in '"\\?' for byte in encoded)
    return (
        '"' + "".join(chr(b) if plain else escape.format(b) for b, plain in zip(encoded, is_plain, strict=True)) + '"'
    )


def decimal(value: float, scalar: str) -> str:
    """The shortest text that gives this f32 or f64 back, or "nan", "inf" or "-inf"."""
    return repr(float(str(np.float32(value))) if scalar == "f32" else value)

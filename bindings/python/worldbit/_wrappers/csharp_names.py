"""How C# spells a unit's types, names, values and docs."""

import html
import json
import math
from collections.abc import Sequence
from typing import Any

from .._reflection import TypeInfo
from .._schema import Category
from .model import Unit, short_name
from .text import Scope, comment, decimal, listed, one_line, pascal_case

INHERITED = ("Equals", "Finalize", "GetHashCode", "GetType", "MemberwiseClone", "ReferenceEquals", "ToString")

_SCALARS = {
    "bool": "bool",
    "i8": "sbyte",
    "u8": "byte",
    "i16": "short",
    "u16": "ushort",
    "i32": "int",
    "u32": "uint",
    "i64": "long",
    "u64": "ulong",
    "f32": "float",
    "f64": "double",
    "entity": "Entity",
    "string": "WorldString",
}
_KEYWORDS = """
    abstract as base bool break byte case catch char checked class const continue decimal default delegate do double
    else enum event explicit extern false finally fixed float for foreach goto if implicit in int interface internal is
    lock long namespace new null object operator out override params private protected public readonly ref return sbyte
    sealed short sizeof stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe
    ushort using virtual void volatile while
"""
# What generated code means by these must not be hidden by a plugin's types.
_USED = """
    App Argument ArrayOf Defaults DefaultText Entity Items LayoutKind Matrix4x4 MemoryMarshal Methods Named Quaternion
    ReadOnlySpan Span Text TypeId Vector2 Vector3 Vector4 Was WorldList WorldString Wrapped
"""


def literal(text: str) -> str:
    return json.dumps(text)


def summary(doc: str, depth: int, tag: str = "summary") -> list[str]:
    """A doc comment for something that will be indented `depth` times."""
    if not one_line(doc):
        return []
    indent = "    " * depth
    lines = comment(f"<{tag}>{html.escape(doc, quote=False)}</{tag.split()[0]}>", f"{indent}/// ")
    return [line.removeprefix(indent) for line in lines]


def signature(head: str, items: Sequence[str], tail: str, depth: int = 2) -> list[str]:
    indent = "    " * depth
    return [line.removeprefix(indent) for line in listed(head, items, tail, indent)]


class Names:
    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self.namespace = ".".join(map(pascal_case, unit.namespace.split(".")))
        self.scope = Scope(_USED.split())
        # No type has the bare name of a plugin's resource, since Unity has a Transform, an Input and a Physics.
        self._own = {
            each.info.id: self.scope.take(pascal_case(short_name(each.info)) + "Data" * bool(each.methods))
            for each in unit.wrapped
        }

    @staticmethod
    def scalar(name: str) -> str:
        return _SCALARS[name]

    @staticmethod
    def escaped(name: str) -> str:
        return f"@{name}" if name in _KEYWORDS.split() else name

    @staticmethod
    def members(info: TypeInfo) -> dict[str, str]:
        """An enum's members by their stored names."""
        scope = Scope()
        return {name: scope.take(pascal_case(name)) for name in info.enumerators}

    def own(self, info: TypeInfo) -> str:
        return self._own[info.id]

    def stored(self, info: TypeInfo) -> str:
        if info.category is Category.SCALAR:
            return _SCALARS[info.name]
        home = self._unit.imported.get(info.id)
        return f"global::{home.namespace}.{Names(home).own(info)}" if home else self._own[info.id]

    def constant(self, info: TypeInfo, value: Any) -> str | None:
        """A parameter's default, if C# can write it."""
        if value is None or info.name == "entity":
            return "default" if value == 0 else None
        if info.underlying:
            name = next((name for name, number in info.enumerators.items() if number == value), None)
            # A method of the enum's name would hide it.
            whole = (
                self.stored(info) if info.id in self._unit.imported else f"global::{self.namespace}.{self.own(info)}"
            )
            return f"{whole}.{self.members(info)[name]}" if name else f"({whole})({value})"
        if isinstance(value, float):
            text = decimal(value, info.name)
            special = {"nan": "NaN", "inf": "PositiveInfinity", "-inf": "NegativeInfinity"}
            return text + "f" * (info.name == "f32") if math.isfinite(value) else f"{self.stored(info)}.{special[text]}"
        return literal(value) if isinstance(value, str) else str(value).lower()

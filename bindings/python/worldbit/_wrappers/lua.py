"""Lua wrappers: a module of type objects, with annotations for the Lua language server."""

import math
from typing import Any

from .._reflection import FieldInfo, TypeInfo
from .._schema import Category
from .model import Method, Parameter, Unit, Wrapped, is_struct, short_name
from .text import (
    NOTICE,
    Scope,
    blocks,
    comment,
    decimal,
    listed,
    one_line,
    pascal_case,
    quoted_bytes,
    sentences,
    snake_case,
    source,
)

_KEYWORDS = (
    "and break do else elseif end false for function goto if in local nil not or repeat return then true until while"
)
_SCALARS = {"bool": "boolean", "f32": "number", "f64": "number", "entity": "worldbit.Entity", "string": "string"}


def module_of(unit: Unit) -> str:
    """Where the library keeps one of its own units."""
    return f"worldbit.{'standard.' if unit.is_standard else ''}{snake_case(unit.name)}"


def _text(text: str | bytes) -> str:
    return quoted_bytes(text, "\\{:03d}")


def _doc(doc: str) -> list[str]:
    """A line that began with @ or | would be an annotation."""
    return [f"---\\{line[3:]}" if line[3] in "@|" else line for line in comment(doc, "---")]


def _key(name: str) -> str:
    return name if name.isascii() and name.isidentifier() and name not in _KEYWORDS.split() else f"[{_text(name)}]"


def _names(unit: Unit) -> dict[int, str]:
    scope = Scope()
    return {each.info.id: scope.take(pascal_case(short_name(each.info))) for each in unit.wrapped}


def _shown(info: TypeInfo, value: Any) -> str:
    name = next((name for name, number in info.enumerators.items() if number == value), None)
    if name or isinstance(value, str):
        return _text(name or value)
    if isinstance(value, float) and math.isfinite(value):
        return decimal(value, info.name).removesuffix(".0")
    return str(value).lower()


class _Writer:
    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._names = _names(unit)

    def _class(self, info: TypeInfo) -> str:
        home = self._unit.imported.get(info.id, self._unit)
        space = "worldbit" if home.is_standard else module_of(home) if home.is_library else snake_case(home.name)
        return f"{space}.{_names(home)[info.id]}"

    def _object(self, info: TypeInfo) -> str:
        if info.category is Category.SCALAR:
            return _text(info.name)
        home = self._unit.imported.get(info.id)
        return f'require("{module_of(home)}").{_names(home)[info.id]}' if home else f"plugin.{self._names[info.id]}"

    def _annotation(self, info: TypeInfo) -> str:
        return _SCALARS.get(info.name, "integer") if info.category is Category.SCALAR else self._class(info)

    def _parameter(self, parameter: Parameter) -> str:
        if parameter.signature:
            given = ", ".join(
                f"{snake_case(each.name)}: {self._parameter(each)}" for each in parameter.signature.inputs
            )
            results = ", ".join(map(self._parameter, parameter.signature.results))
            return f"(fun({given}){f': {results}' * bool(results)})"
        if parameter.is_object:
            return "any"
        if parameter.is_bytes:
            return "string" if parameter.is_result else "string|integer[]"
        if parameter.info is None:
            return "any[]" if parameter.is_result else "any"
        if parameter.is_type:
            return "worldbit.Type?" if parameter.is_result else "worldbit.TypeName"
        item = self._annotation(parameter.info)
        if not parameter.is_buffer:
            return item + "?" * (parameter.is_result and parameter.info.name == "entity")
        if parameter.width == 1:
            return f"{item}[]"
        return f"{item}[][]" if parameter.is_result else f"{item}[]|{item}[][]"

    def _method(self, owner: str, method: Method) -> list[str]:
        scope, lines, declared = Scope([*_KEYWORDS.split(), "self"]), _doc(method.doc), [f"self: {owner}"]
        for each in method.inputs:
            name = scope.take(snake_case(each.name))
            declared.append(f"{name}{'?' * each.is_optional}: {self._parameter(each)}")
            usual = f"Default: {_shown(each.info, each.default)}." if each.info and each.default else ""
            lines += _doc(f"- `{name}`: {sentences(each.doc, usual)}") if each.doc or usual else []
        for each in method.results:
            lines += _doc(f"- Returns `{snake_case(each.name)}`: {each.doc}") if each.doc else []
        results = ", ".join(f"{scope.take(snake_case(each.name))}: {self._parameter(each)}" for each in method.results)
        return [*lines, f"---@field {_key(method.name)} fun({', '.join(declared)}){f': ({results})' * bool(results)}"]

    def _field(self, field: FieldInfo) -> list[str]:
        info = self._unit.types[field.element]
        annotation = self._annotation(info) + "[]" * (field.is_list + bool(field.count))
        items = field.default if field.count else [field.default]
        usual = ""
        if not field.is_list and not is_struct(info) and any(items):
            shown = ", ".join(_shown(info, each) for each in items)
            usual = f"Default: {{ {shown} }}." if field.count else f"Default: {shown}."
        return [*_doc(sentences(field.doc, usual)), f"---@field {_key(field.name)}? {annotation}"]

    def _annotations(self, wrapped: Wrapped) -> list[str]:
        """A class for the values, and one for the type object. A resource has one for both, as App:resource needs."""
        info, name = wrapped.info, self._class(wrapped.info)
        members = [line for field in wrapped.fields for line in self._field(field)]
        members += [line for method in wrapped.methods for line in self._method(name, method)]
        made = f"---@overload fun(fields?: {name}): {name}"
        if info.category is Category.RESOURCE:
            return [*_doc(wrapped.doc), f"---@class {name}: worldbit.Type", *members]
        if not info.underlying:
            callable_type = [f"---@class {name}.Type: worldbit.Type", made, "", f"---@type {name}.Type"]
            return [*_doc(wrapped.doc), f"---@class {name}", *members, "", *callable_type]
        lines = [*_doc(wrapped.doc), f"---@alias {name}", "---| integer"]
        lines += [
            f"---| {_text(each)} {one_line(doc) and '# '}{one_line(doc)}".rstrip()
            for each, doc in info.enumerator_docs.items()
        ]
        lines += ["", f"---@class {name}.Type: worldbit.Type"]
        return lines + [f"---@field {_key(each)} integer" for each in info.enumerators]

    def _descriptor(self, wrapped: Wrapped) -> list[str]:
        info = wrapped.info
        numbers = {"flags": info.flags, "version": info.version, "capacity": info.event_capacity}
        given = [f"name = {_text(info.name)}", f"category = {int(info.category)}", f"size = {info.size}"]
        given += [f"{name} = {value}" for name, value in numbers.items() if value]
        given += [f"underlying = {_text(info.underlying)}"] if info.underlying else []
        given += [f"was = {{ {', '.join(map(_text, info.was))} }}"] * bool(info.was)
        lines = [f"    {', '.join(given)},"]
        if wrapped.fields and any(info.default_bytes):
            lines.append(f"    default = {_text(info.default_bytes.rstrip(bytes(1)))},")
        for field in wrapped.fields:
            text = field.default[0] if field.count else field.default
            options = [_text(field.name), self._object(self._unit.types[field.element]), f"offset = {field.offset}"]
            options += [f"count = {field.count}"] * bool(field.count) + ["list = true"] * field.is_list
            options += [f"text = {_text(text)}"] if text and isinstance(text, str) else []
            options += [f"was = {{ {', '.join(map(_text, field.was))} }}"] * bool(field.was)
            lines += listed("{ ", options, " },", "    ")
        return lines + [f"    {{ {_text(name)}, {value} }}," for name, value in info.enumerators.items()]

    def declare(self, wrapped: Wrapped) -> list[str]:
        return [
            *self._annotations(wrapped),
            f"{self._object(wrapped.info)} = declare {{",
            *self._descriptor(wrapped),
            "}",
        ]


def _module(title: str, head: list[str], parts: list[list[str]], result: str) -> str:
    opening = [
        *comment(f"{title} {NOTICE}", "-- "),
        "-- luacheck: no max line length",
        "-- stylua: ignore start",
        *head,
    ]
    return source(blocks([opening, *parts, [f"return {result}"]]))


def write(unit: Unit) -> str:
    head = ['local declare = require "worldbit.wrapping"', "", "local plugin = {}"]
    return _module(f"The plugin {unit.name}.", head, list(map(_Writer(unit).declare, unit.wrapped)), "plugin")


def write_index(units: list[Unit]) -> str:
    """The table that `require "worldbit"` fills up, with the types of all the standard plugins."""
    parts = []
    for unit in sorted(units, key=lambda each: each.name):
        local = snake_case(unit.name)
        names = (f"wb.{name} = {local}.{name}" for name in _names(unit).values())
        parts.append([f'local {local} = require "{module_of(unit)}"', *names])
    return _module("The types of the standard plugins.", ["---@class worldbit", "local wb = {}"], parts, "wb")

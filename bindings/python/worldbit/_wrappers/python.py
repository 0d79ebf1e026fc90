"""Python wrappers: dataclasses, IntEnums, and resources whose methods have signatures and docstrings."""

import builtins
import dataclasses
import json
import math
import re
from typing import Any

import numpy as np

from .._fields import SCALARS
from .._method_calls import identifier
from .._native import WB_ARG_RESULT
from .._reflection import FieldInfo, TypeInfo, identifiers, match_key
from .._schema import Category
from .model import Method, Parameter, Unit, Wrapped, is_struct, scalar_of, short_name
from .text import (
    NOTICE,
    WIDTH,
    Scope,
    blocks,
    comment,
    decimal,
    indented,
    listed,
    one_line,
    sentences,
    snake_case,
    source,
)

_IMPORTS = {
    "builtins": "import builtins",
    "enum": "import enum",
    "math": "import math",
    "Sequence": "from collections.abc import Sequence",
    "Literal": "from typing import Literal",
    "np": "import numpy as np",
    "npt": "import numpy.typing as npt",
    "wb": "import worldbit as wb",
    "wrapping": "from worldbit import wrapping",
}
_LONGEST_TUPLE = 4
_PATH = re.compile("path|file|folder|root|source|output", re.IGNORECASE)


def module_of(unit: Unit) -> str:
    """Where the library keeps one of its own units."""
    return f"worldbit.{'plugins.' if unit.is_standard else ''}{snake_case(unit.name)}"


def _text(text: str) -> str:
    return json.dumps(text) if text.isascii() else ascii(text)


def _docstring(doc: str, details: list[str], indent: str) -> list[str]:
    def escaped(text: str) -> str:
        return one_line(text).replace("\\", "\\\\").replace('"', '\\"')

    if not one_line(doc) and not details:
        return []
    if not details and len(line := f'{indent}"""{escaped(doc)}"""') <= WIDTH:
        return [line]
    parts = [
        comment(escaped(doc), indent),
        [line for each in details for line in comment(escaped(each), indent, "    ")],
    ]
    return [f'{indent}"""', *blocks(parts), f'{indent}"""']


def _members(info: TypeInfo) -> dict[str, str]:
    """An enum's members by their stored names."""
    names = identifiers(snake_case(name).upper() for name in info.enumerators)
    return dict(zip(info.enumerators, names, strict=True))


def _attributes(info: TypeInfo) -> list[str]:
    scope = Scope(_IMPORTS)
    return [scope.take(name) for name in identifiers(field.name for field in info.fields)]


class _Writer:
    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._used: set[str] = set()
        self._shadowed: set[str] = set()
        """The members of the class at hand, which hide built-in names."""
        scope = Scope([*_IMPORTS, *dir(builtins)])
        every = [*(unit.types[each] for each in unit.imported), *(each.info for each in unit.wrapped)]
        self.names = {info.id: scope.take(identifiers([short_name(info)])[0]) for info in every}

    def _use(self, name: str) -> str:
        self._used.add(name.partition(".")[0])
        return name

    def _builtin(self, name: str) -> str:
        return self._use(f"builtins.{name}") if name in self._shadowed else name

    def _value(self, info: TypeInfo, value: Any) -> str:
        if is_struct(info):
            named = zip(_attributes(info), info.fields, strict=True)
            given = [f"{name}={self._default(f, value[f.name])}" for name, f in named if value[f.name] != f.default]
            return f"{self.names[info.id]}({', '.join(given)})"
        if info.underlying:
            name = next((name for name, number in info.enumerators.items() if number == value), None)
            return (
                f"{self.names[info.id]}.{_members(info)[name]}" if name else f"{self._use('wrapping')}.unnamed({value})"
            )
        if isinstance(value, float):
            text = decimal(value, info.name)
            return text if math.isfinite(value) else text.replace("inf", "math.inf").replace("nan", "math.nan")
        return _text(value) if isinstance(value, str) else repr(value)

    def _default(self, field: FieldInfo, value: Any) -> str:
        items = [
            "[]" if field.is_list else self._value(self._unit.types[field.element], each)
            for each in (value if field.count else [value])
        ]
        if any("math." in each for each in items):
            self._use("math")
        if not field.count:
            return items[0]
        if field.count <= _LONGEST_TUPLE:
            return f"({', '.join(items)}{',' if field.count == 1 else ''})"
        if len(set(items)) == 1:
            return f"[{items[0]} for _ in range({field.count})]"
        return f"[{', '.join(items)}]"

    def _stored(self, info: TypeInfo) -> str:
        if info.category is not Category.SCALAR:
            return self.names[info.id]
        plain = {"bool": "bool", "string": "str"}.get(info.name)
        return self._builtin(plain) if plain else self._use("wb.Entity" if info.name == "entity" else f"wb.{info.name}")

    def _field(self, attribute: str, field: FieldInfo) -> list[str]:
        info = self._unit.types[field.element]
        annotation = f"{self._builtin('list')}[{self._stored(info)}]" if field.is_list else self._stored(info)
        if field.count > _LONGEST_TUPLE:
            annotation = f"{self._use('wb.Array')}[{annotation}, {self._use('Literal')}[{field.count}]]"
        elif field.count:
            annotation = f"{self._builtin('tuple')}[{', '.join([annotation] * field.count)}]"
        default = self._default(field, field.default)
        is_mutable = field.is_list or is_struct(info) or field.count > _LONGEST_TUPLE
        options = [f"default_factory=lambda: {default}" if is_mutable else f"default={default}"]
        options += [f"name={_text(field.name)}"] * (match_key(attribute) != match_key(field.name))
        options += [f"was=[{', '.join(map(_text, field.was))}]"] * bool(field.was)
        if is_mutable or len(options) > 1:
            lines = listed(f"{attribute}: {annotation} = {self._use('wb.field')}(", options, ")", "    ")
        else:
            lines = [f"    {attribute}: {annotation} = {default}"]
        return lines + _docstring(field.doc, [], "    ")

    def _buffer(self, parameter: Parameter) -> str:
        info = parameter.info
        if info is None:
            return self._use("wrapping.Items")
        if parameter.is_bytes:
            return self._builtin("bytes") if parameter.is_result else self._use("wrapping.Bytes")
        if info.category is Category.SCALAR or (info.underlying and parameter.is_result):
            if not parameter.is_result and not parameter.is_writable:
                return self._use("npt.ArrayLike")
            name = np.dtype(SCALARS[scalar_of(info)].code).name.replace("bool", "bool_")
            return f"{self._use('npt.NDArray')}[{self._use(f'np.{name}')}]"
        if parameter.is_result:
            return f"{self._use('wb.Records')}[{self.names[info.id]}]"
        return f"{self._use('Sequence')}[{self.names[info.id]}] | {self._use('wrapping.Items')}"

    def _function(self, signature: Method) -> str:
        """What goes into a function comes out of the library, and the other way round."""
        turned = [dataclasses.replace(each, flags=each.flags ^ WB_ARG_RESULT) for each in signature.parameters]
        given = ", ".join(self._annotation(each) for each in turned if each.is_result)
        results = [self._annotation(each) for each in turned if not each.is_result] or [self._builtin("object")]
        returned = results[0] if len(results) == 1 else f"{self._builtin('tuple')}[{', '.join(results)}]"
        return f"{self._use('wrapping.Callable')}[[{given}], {returned}]"

    def _annotation(self, parameter: Parameter) -> str:
        info, is_input = parameter.info, not parameter.is_result
        if parameter.signature:
            return self._function(parameter.signature)
        if parameter.is_overrides or parameter.is_object:
            return self._use("wrapping.Overrides" if parameter.is_overrides else "wrapping.Object")
        if info is None or parameter.is_buffer:
            return self._buffer(parameter)
        if parameter.is_type:
            return f"{self._builtin('type')} | {self._builtin('str') if is_input else None}"
        if info.category is not Category.SCALAR:
            if not is_input:
                return self.names[info.id]
            return (
                f"{self.names[info.id]} | {self._builtin('str') if info.underlying else self._use('wrapping.Fields')}"
            )
        if parameter.is_text and is_input and _PATH.search(parameter.name):
            return self._use("wrapping.Path")
        plain = {"f": "float", "i": "int", "u": "int"}.get(info.name[0])
        return self._builtin(plain) if plain else self._stored(info)

    def _parameter(self, parameter: Parameter) -> str:
        declared = f"{identifier(parameter.name)}: {self._annotation(parameter)}"
        if not parameter.is_optional:
            return declared
        is_none = parameter.is_type or (parameter.type == SCALARS["entity"].id and not parameter.default)
        if parameter.info is None or parameter.default is None or is_none:
            return f"{declared} | None = None"
        if isinstance(parameter.default, float) and not math.isfinite(parameter.default):
            self._use("math")
        return f"{declared} = {self._value(parameter.info, parameter.default)}"

    def _method(self, method: Method) -> list[str]:
        parameters = ["self"]
        for index, each in enumerate(method.inputs):
            if "*" not in parameters and index and method.inputs[index - 1].is_optional and not each.is_optional:
                parameters.append("*")
            parameters.append(self._parameter(each))
        results = [self._annotation(each) for each in method.results] or ["None"]
        returned = results[0] if len(results) == 1 else f"{self._builtin('tuple')}[{', '.join(results)}]"
        details = [f"{identifier(each.name)}: {each.doc}" for each in method.inputs if each.doc]
        details += [f"Returns ({', '.join(each.name for each in method.results)})."] * (len(results) > 1)
        details += [f"{each.name} (result): {each.doc}" for each in method.results if each.doc]
        return [
            *listed(f"def {identifier(method.name)}(", parameters, f") -> {returned}:", "    "),
            *_docstring(method.doc, details, " " * 8),
            f"        raise {self._use('wrapping.unbound')}(self)",
        ]

    def _decorator(self, wrapped: Wrapped) -> list[str]:
        info = wrapped.info
        options = {
            "flags": info.flags,
            "version": info.version,
            "capacity": info.event_capacity,
            "opaque": wrapped.opaque,
        }
        given = [f"{name}={value}" for name, value in options.items() if value]
        given += [f"was=[{', '.join(map(_text, info.was))}]"] * bool(info.was)
        if wrapped.fields and not self._unit.is_natural(info):
            given.append(f"layout={[each.offset for each in info.fields], info.size, self._unit.alignment(info)}")
        if renamed := [(ours, name) for name, ours in _members(info).items() if match_key(ours) != match_key(name)]:
            given.append(f"stored_names={{{', '.join(f'{_text(ours)}: {_text(name)}' for ours, name in renamed)}}}")
        if info.underlying:
            function, sort = "wrapping.declare_values", _text(info.underlying)
        else:
            function, sort = "wrapping.declare_type", self._use(f"wrapping.Category.{info.category.name}")
        return listed(f"@{self._use(function)}(", [_text(info.name), sort, *given], ")")

    def declare(self, wrapped: Wrapped) -> list[str]:
        info, head = wrapped.info, f"class {self.names[wrapped.info.id]}:"
        attributes = _attributes(info)[: len(wrapped.fields)]
        methods = [each for each in wrapped.methods if identifier(each.name) not in (*attributes, *_IMPORTS)]
        self._shadowed = {*attributes, *(identifier(each.name) for each in methods)}
        members = [line for each in zip(attributes, wrapped.fields, strict=True) for line in self._field(*each)]
        if info.underlying:
            head = f"{head[:-1]}({self._use('enum.IntEnum')}):"
            for name, member in _members(info).items():
                members += [
                    f"    {member} = {info.enumerators[name]}",
                    *_docstring(info.enumerator_docs[name], [], "    "),
                ]
        body = blocks([_docstring(wrapped.doc, [], "    "), members, *map(self._method, methods)])
        return [*self._decorator(wrapped), head, *(body or indented(["pass"]))]

    def imports(self) -> list[str]:
        lines = [
            [_IMPORTS[name] for name in group if name in self._used]
            for group in (("builtins", "enum", "math", "Sequence", "Literal"), ("np", "npt"), ("wb", "wrapping"))
        ]
        for type_id, home in self._unit.imported.items():
            theirs, ours = _Writer(home).names[type_id], self.names[type_id]
            lines[-1].append(f"from {module_of(home)} import {theirs}{f' as {ours}' * (ours != theirs)}")
        return blocks(lines)


def write(unit: Unit) -> str:
    writer = _Writer(unit)
    classes = [writer.declare(each) for each in unit.wrapped]
    exported = sorted(_text(writer.names[each.info.id]) for each in unit.wrapped)
    head = [
        *_docstring(sentences(f"The plugin {unit.name}.", NOTICE), [], ""),
        "# ruff: noqa",
        "# fmt: off",
    ]
    return source(blocks([blocks([head, writer.imports(), listed("__all__ = [", exported, "]")]), *classes], gap=2))


def write_index(units: list[Unit]) -> str:
    """The package of the standard plugins, which has the classes of them all."""
    lines = []
    for unit in sorted(units, key=lambda each: each.name):
        names = sorted(_Writer(unit).names[each.info.id] for each in unit.wrapped)
        lines.append((listed(f"from .{snake_case(unit.name)} import (", names, ")"), names))
    head = [
        *_docstring(f"The classes of the standard plugins. {NOTICE}", [], ""),
        "# ruff: noqa",
        "# fmt: off",
    ]
    exported = [line for _, names in lines for line in comment(" ".join(f'"{name}",' for name in names), "    ")]
    return source(blocks([head, [line for each, _ in lines for line in each], ["__all__ = [", *exported, "]"]]))

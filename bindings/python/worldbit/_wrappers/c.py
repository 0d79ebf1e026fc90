"""C wrappers: a header of structs, enums and inline functions over wb_method_call, for C99 and C++."""

import math
import re
from typing import Any

from .._reflection import FieldInfo, TypeInfo
from .._schema import LIBRARY_PREFIX, Category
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
    quoted_bytes,
    sentences,
    snake_case,
    source,
)

_SCALARS = {
    **{f"{sign}{bits}": f"{word}{bits}_t" for sign, word in (("i", "int"), ("u", "uint")) for bits in (8, 16, 32, 64)},
    "bool": "bool",
    "f32": "float",
    "f64": "double",
    "entity": "wb_entity",
    "string": "wb_string",
}
# The keywords of both languages, and lower-case macros of common system headers.
_KEYWORDS = """
    alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char char8_t char16_t char32_t class
    co_await co_return co_yield compl complex concept const const_cast consteval constexpr constinit continue decltype
    default delete do double dynamic_cast else enum errno explicit export extern false far float for friend goto if
    inline int interface linux long mutable namespace near new noexcept not not_eq nullptr offsetof operator or or_eq
    private protected public register reinterpret_cast requires restrict return short signed sizeof small static
    static_assert static_cast stderr stdin stdout struct switch template this thread_local throw true try typedef typeid
    typename typeof union unix unsigned using virtual void volatile wchar_t while xor xor_eq
"""
_RESERVED = [*_KEYWORDS.split(), *_SCALARS.values(), "wb_app", "wb_argument", "wb_list", "wb_status", "wb_type"]


def header_of(unit: Unit) -> str:
    """Where the library keeps one of its own units."""
    return f"worldbit/plugins/{snake_case(unit.name)}.h"


def _text(text: str) -> str:
    return quoted_bytes(text, "\\{:03o}")


def _doc(doc: str, indent: str = "", hanging: str = "") -> list[str]:
    """A backslash at the end, or its trigraph, would take the next line into the comment."""
    lines = comment(re.sub(r"\?(?=\?)", "? ", doc), f"{indent}/// ", hanging)
    return [f"{line} ." if line.endswith("\\") else line for line in lines]


def _documented(line: str, doc: str) -> list[str]:
    above = _doc(doc, "    ")
    beside = f"{line} ///<{above[0][7:]}" if len(above) == 1 else ""
    return [beside] if 0 < len(beside) <= WIDTH else [*above, line]


def _prefix(info: TypeInfo) -> str:
    return ("wb_" if info.name.startswith(LIBRARY_PREFIX) else "") + snake_case(short_name(info))


def _number(scalar: str, value: Any) -> str:
    if isinstance(value, float):
        text = decimal(value, scalar)
        return text + "f" * (scalar == "f32") if math.isfinite(value) else text.upper().replace("INF", "INFINITY")
    if -(2**31) < value < 2**31:
        return str(int(value))
    return (
        "INT64_MIN"
        if value == -(2**63)
        else f"{value}{'ll' if scalar[0] == 'i' else 'u' if scalar == 'u32' else 'ull'}"
    )


class _Writer:
    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._scope = Scope(_RESERVED)
        every = [*(unit.types[each] for each in unit.imported), *(each.info for each in unit.wrapped)]
        self._names = {info.id: self._scope.take(self._preferred_name(info)) for info in every}
        self._constants = {
            (info.id, name): self._scope.take(f"{_prefix(info)}_{snake_case(f'n_{name}')[2:]}".upper())
            for info in every
            for name in info.enumerators
        }

    @staticmethod
    def _preferred_name(info: TypeInfo) -> str:
        """Another plugin's struct has its type's name, as WB_COMPONENT and its like expect."""
        return info.name if re.fullmatch(r"[A-Za-z]\w*", info.name, re.ASCII) else _prefix(info)

    def _type(self, info: TypeInfo) -> str:
        return _SCALARS[info.name] if info.category is Category.SCALAR else self._names[info.id]

    def _value(self, info: TypeInfo, value: Any) -> str:
        if is_struct(info):
            return f"{{{', '.join(self._initializers(info, value))}}}"
        name = next((name for name, number in info.enumerators.items() if number == value), None)
        return (
            self._constants[info.id, name] if name else _number(scalar_of(info), value if info.name != "string" else 0)
        )

    def _initializers(self, info: TypeInfo, values: dict[str, Any]) -> list[str]:
        def initializer(field: FieldInfo) -> str:
            given = values[field.name] if field.count else [values[field.name]]
            items = ["0" if field.is_list else self._value(self._unit.types[field.element], each) for each in given]
            return f"{{{', '.join(items)}}}" if field.count else items[0]

        return ["{0}" if isinstance(each, int) else initializer(each) for each in self._unit.members(info)]

    def _enum(self, info: TypeInfo) -> list[str]:
        lines = [f"typedef {_SCALARS[scalar_of(info)]} {self._names[info.id]};"]
        fits = all(-(2**31) < value < 2**31 for value in info.enumerators.values())
        members = []
        for name, value in info.enumerators.items():
            constant, doc = self._constants[info.id, name], info.enumerator_docs[name]
            if fits:
                members += _documented(f"    {constant} = {value},", doc)
            else:
                members += [*_doc(doc), f"#define {constant} (({self._names[info.id]}){_number('i64', value)})"]
        return lines + (["enum {", *members, "};"] if fits and members else members)

    def _struct(self, info: TypeInfo) -> list[str]:
        name, scope, members = self._names[info.id], Scope([*_RESERVED, *self._names.values()]), []
        for each in self._unit.members(info):
            if isinstance(each, int):
                members.append(f"    uint8_t {scope.take('padding')}[{each}];")
                continue
            held = self._type(self._unit.types[each.element])
            stored = "wb_list" if each.is_list else "uint8_t" if held == "bool" else held
            note = f"Of {held}." if each.is_list else "A bool." if held == "bool" else ""
            line = f"    {stored} {scope.take(snake_case(each.name))}{f'[{each.count}]' * bool(each.count)};"
            members += _documented(line, sentences(note, each.doc))
        lines = [f"typedef struct {name} {{", *members, f"}} {name};"]
        return ["#pragma pack(push, 1)", *lines, "#pragma pack(pop)"] if self._unit.is_packed(info) else lines

    def _default(self, info: TypeInfo) -> list[str]:
        if not any(info.default_bytes):
            return []
        name, values = self._names[info.id], {field.name: field.default for field in info.fields}
        return [
            f"/// The default {name}, with empty strings.",
            f"static inline {name} {self._scope.take(f'{_prefix(info)}_default')}(void) {{",
            *listed(f"const {name} value = {{", self._initializers(info, values), "};", "    "),
            "    return value;",
            "}",
        ]

    def _type_id(self, info: TypeInfo, *, exact: bool) -> str:
        """An enum may go as its number, except in a buffer."""
        if is_struct(info) or (exact and info.underlying):
            return f"wb_wrapper_type(&call, {_text(info.name)}, {info.size})"
        return f"WB_{scalar_of(info).upper()}"

    def _input(self, parameter: Parameter, name: str, scope: Scope) -> tuple[list[str], str]:
        """The declarations for a parameter that goes in, and its wb_argument."""
        info, at = parameter.info, "options->" * parameter.is_optional
        if parameter.signature:
            return [f"const wb_callback *{name}"], f"wb_wrapper_value(WB_OPAQUE, {name})"
        if parameter.is_overrides:
            count = scope.take(f"{name}_count")
            declared = [f"const wb_override *{name}", f"uint64_t {count}"]
            return declared, f"wb_wrapper_buffer(WB_OPAQUE, {at}{name}, {at}{count})"
        if info is None:
            return [f"wb_argument {name}"], f"wb_wrapper_any({at}{name})"
        held = "wb_type" if parameter.is_type else "char" if parameter.is_text else self._type(info)
        type_id = self._type_id(info, exact=parameter.is_buffer)
        if parameter.is_buffer:
            count = scope.take(f"{name}_count")
            declared = [f"{'' if parameter.is_writable else 'const '}{held} *{name}", f"uint64_t {count}"]
            return declared, f"wb_wrapper_buffer({type_id}, {at}{name}, {at}{count})"
        # Where the default is not zero, zero must still be possible.
        if parameter.is_text or is_struct(info) or parameter.default:
            return [f"const {held} *{name}"], f"wb_wrapper_value({type_id}, {at}{name})"
        return [f"{held} {name}"], f"wb_wrapper_value({type_id}, &{at}{name})"

    def _result(self, parameter: Parameter, name: str, scope: Scope, place: str) -> tuple[list[str], str, list[str]]:
        """The declarations for a result, its wb_argument, and what follows a call that ran."""
        info = parameter.info
        if parameter.is_object:
            return [f"wb_object *{name}"], f"wb_wrapper_value(WB_OPAQUE, {name})", []
        if info is None:
            return [f"wb_argument *{name}"], "wb_wrapper_result(WB_U8)", [f"if ({name}) *{name} = {place};"]
        held = "wb_type" if parameter.is_type else "char" if parameter.is_text else self._type(info)
        type_id = self._type_id(info, exact=parameter.is_buffer)
        if not parameter.is_buffer and not parameter.is_text:
            return [f"{held} *{name}"], f"wb_wrapper_value({type_id}, {name})", []
        declared, after = [f"const {held} **{name}"], [f"if ({name}) *{name} = (const {held} *){place}.data;"]
        if parameter.is_buffer:
            count = scope.take(f"{name}_count")
            declared.append(f"uint64_t *{count}")
            after.append(f"if ({count}) *{count} = {place}.count;")
        return declared, f"wb_wrapper_result({type_id})", after

    def _note(self, parameter: Parameter) -> str:
        rows = f"Rows of {parameter.width}; the count is of items." if parameter.width > 1 else ""
        if parameter.signature:
            names = ", ".join(f"`{each.name}`" for each in parameter.signature.parameters)
            return sentences(parameter.doc, f"Its `args` are {names}." * bool(names))
        if parameter.is_object:
            return sentences(parameter.doc, "Set its `struct_size` first.")
        if parameter.info is None or not parameter.default:
            return sentences(parameter.doc, rows)
        usual = _text(parameter.default) if parameter.is_text else self._value(parameter.info, parameter.default)
        return sentences(parameter.doc, f"NULL means {usual}.")

    def _function(self, resource: TypeInfo, method: Method) -> list[str]:
        """The optional parameters are a struct, so that a later release can add to them."""
        function = self._scope.take(f"{_prefix(resource)}_{snake_case(method.name)}")
        scope = Scope([*_RESERVED, *self._names.values(), "app", "args", "call", "options", "usual"])
        docs, declared = _doc(method.doc), ["wb_app app"]
        members: list[str] = []
        results: list[str] = []
        arguments: list[str] = []
        after: list[str] = []
        for index, parameter in enumerate(method.parameters):
            name, note = scope.take(snake_case(parameter.name)), self._note(parameter)
            if parameter.is_result:
                own, argument, lines = self._result(parameter, name, scope, f"args[{index}]")
                results, after = results + own, after + lines
            else:
                own, argument = self._input(parameter, name, scope)
                declared += [] if parameter.is_optional else own
            arguments.append(argument)
            if parameter.is_optional:
                members += [*_documented(f"    {own[0]};", note), *(f"    {each};" for each in own[1:])]
            elif note:
                docs += _doc(f"- `{name}`: {note}", hanging="  ")
        options, body = [], ["wb_wrapper call = {app, WB_OK};"]
        if members:
            struct = self._scope.take(f"{function}_options")
            options = [f"typedef struct {struct} {{", *members, f"}} {struct};", ""]
            declared.append(f"const {struct} *options")
            body += [f"{struct} usual;", f"if (!options) options = ({struct} *)memset(&usual, 0, sizeof usual);"]
        table = f"args, {len(arguments)}" if arguments else "NULL, 0"
        call = f"wb_wrapper_call(&call, {_text(resource.name)}, {_text(method.name)}, {table})"
        checked = [f"if ({call} < WB_OK) return call.status;", *after, "return call.status;"]
        return [
            *options,
            *docs,
            *listed(f"static inline wb_status {function}(", declared + results, ") {"),
            *indented(body),
            *(listed("wb_argument args[] = {", arguments, "};", "    ") if arguments else []),
            *indented(checked if after else [f"return {call};"]),
            "}",
        ]

    def declare(self, wrapped: Wrapped) -> list[str]:
        info, name = wrapped.info, self._names[wrapped.info.id]
        noun = {Category.LIST: "list component", Category.KIND: "entity kind"}.get(info.category)
        doc = sentences(f'The {noun or info.category.name.lower()} "{info.name}".', wrapped.doc)
        functions = [self._function(info, method) for method in wrapped.methods]
        if info.underlying:
            return _doc(doc) + self._enum(info)
        if name in self._unit.declared_in_c:
            return blocks([_doc(f"{doc} worldbit.h declares {name}."), *functions])
        if not wrapped.fields:
            return blocks([_doc(doc), *functions])
        return blocks([_doc(doc) + self._struct(info), self._default(info), *functions])


def write(unit: Unit) -> str:
    writer = _Writer(unit)
    body = blocks(map(writer.declare, unit.wrapped))
    guard = f"{'WORLDBIT_PLUGINS' if unit.is_library else 'WORLDBIT_WRAPPED'}_{snake_case(unit.name).upper()}_H"
    head = [
        *_doc(f"The plugin {unit.name}; see wrapper.h. {NOTICE}"),
        "// clang-format off",
        "// NOLINTBEGIN",
        f"#ifndef {guard}",
        f"#define {guard}",
    ]
    includes = [f"#include <{name}>" for name in (*map(header_of, unit.imports), "worldbit/wrapper.h")]
    return source(blocks([head, includes, body, ["#endif", "// NOLINTEND"]]))

"""Reflection: what a world says about its types, and classes for those that no Python code declared."""

import dataclasses
import difflib
import enum
import keyword
import re
import struct
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from . import _native
from ._abi import StructAt, structs_at, texts_at
from ._errors import RangeError
from ._fields import SCALAR_BY_ID, STRING, FieldType, Repeat, Scalar, field
from ._schema import LIBRARY_PREFIX, Category, Schema, declare, declare_enum, repeat_name, schema_of


@dataclass(frozen=True)
class FieldInfo:
    """One field of a registered type."""

    name: str
    offset: int
    type: str
    """Such as "f32", "Vec2", "List<string>" or "Array<i32,4>"."""
    element: int
    """The id of the field's type, or of its items' type."""
    element_name: str
    count: int
    """The length of a fixed array; 0 for anything else."""
    is_list: bool
    default: Any
    """A nested struct's is a dict."""
    was: tuple[str, ...]
    doc: str = dataclasses.field(default="", compare=False)


@dataclass(frozen=True)
class TypeInfo:
    """A registered type, whichever language declared it."""

    id: int
    name: str
    category: Category
    size: int
    fields: tuple[FieldInfo, ...]
    version: int
    was: tuple[str, ...]
    flags: int
    underlying: str | None
    """The integer type of an enum."""
    enumerators: Mapping[str, int]
    event_capacity: int
    default_bytes: bytes = dataclasses.field(repr=False)
    doc: str = dataclasses.field(default="", compare=False)
    enumerator_docs: Mapping[str, str] = dataclasses.field(default_factory=dict, compare=False, repr=False)

    @property
    def tracked(self) -> bool:
        """Whether queries may have change terms for it."""
        return bool(self.flags & _native.WB_TYPE_TRACKED)

    @property
    def transient(self) -> bool:
        """Whether it is left out of snapshots and hashes."""
        return bool(self.flags & _native.WB_TYPE_TRANSIENT)

    @property
    def many(self) -> bool:
        """Whether a relation's source may have several targets."""
        return bool(self.flags & _native.WB_TYPE_MANY_TARGETS)

    @property
    def _is_wrapper(self) -> bool:
        """Whether it is the struct that stores a list or an array inside another."""
        return len(self.fields) == 1 and self.name == self.fields[0].type and self.name.endswith(">")


Describe = Callable[[StructAt], StructAt]
"""Gives the `wb_type_desc` of the struct or enum that a `wb_field_desc` has."""


def read_type(desc: StructAt, type_id: int, describe: Describe) -> TypeInfo:
    """Copies a `wb_type_desc`."""
    category = Category(desc.category)
    default = bytes(_native.memory_at(desc.default_value, desc.size)) or bytes(desc.size)
    members = list(structs_at("wb_enumerator_desc", desc.enumerators, desc.enumerator_count))
    return TypeInfo(
        id=type_id,
        name=desc.name,
        category=category,
        size=desc.size,
        fields=tuple(_read_field(describe, each, default) for each in _fields_of(desc)),
        version=desc.version,
        was=texts_at(desc.former_names, desc.former_name_count),
        flags=desc.flags,
        underlying=SCALAR_BY_ID[desc.underlying].name if category is Category.ENUM else None,
        enumerators={member.name: member.value for member in members},
        event_capacity=desc.event_capacity,
        default_bytes=default,
        doc=desc.doc or "",
        enumerator_docs={member.name: member.doc or "" for member in members},
    )


def _fields_of(desc: StructAt) -> Iterable[StructAt]:
    return structs_at("wb_field_desc", desc.fields, desc.field_count)


def _read_field(describe: Describe, desc: StructAt, default: bytes) -> FieldInfo:
    element, count, is_list = desc.type, desc.count, bool(desc.flags & _native.WB_FIELD_LIST)
    element_name = SCALAR_BY_ID[element].name if element in SCALAR_BY_ID else desc.type_name
    name = repeat_name(element_name, 0) if is_list else element_name
    return FieldInfo(
        name=desc.name,
        offset=desc.offset,
        type=repeat_name(name, count) if count else name,
        element=element,
        element_name=element_name,
        count=count,
        is_list=is_list,
        default=_unpack_field(describe, desc, memoryview(default)),
        was=texts_at(desc.former_names, desc.former_name_count),
        doc=desc.doc or "",
    )


def _unpack_field(describe: Describe, desc: StructAt, whole: memoryview) -> Any:
    count = max(desc.count, 1)
    at = whole[desc.offset :]
    items: tuple[Any, ...]
    if desc.flags & _native.WB_FIELD_LIST:
        items = ((),) * count
    elif desc.type == STRING.id:
        items = (desc.default_text or "",) * count
    elif desc.type in SCALAR_BY_ID or (inner := describe(desc)).category == Category.ENUM:
        scalar = SCALAR_BY_ID.get(desc.type) or SCALAR_BY_ID[inner.underlying]
        items = struct.unpack_from(f"={count}{scalar.code}", at)
    else:
        items = tuple(
            {each.name: _unpack_field(describe, each, at[i * inner.size :]) for each in _fields_of(inner)}
            for i in range(count)
        )
    return items if desc.count else items[0]


def adopt(info: TypeInfo, field_types: Iterable[FieldType]) -> type:
    """Makes a class for a type that came from a snapshot or from another language."""
    schema = Schema(info.name, info.category, info.flags, info.version, info.was, info.event_capacity, adopted=True)
    name = identifiers([info.name.removeprefix(LIBRARY_PREFIX)])[0]
    if info.underlying:
        schema.underlying = next(scalar for scalar in SCALAR_BY_ID.values() if scalar.name == info.underlying)
        members = zip(identifiers(info.enumerators), info.enumerators.values(), strict=True)
        make_enum: Any = enum.IntEnum
        return declare_enum(make_enum(name, list(members), module=__package__), schema).cls
    namespace: dict[str, Any] = {"__annotations__": {}, "__module__": __package__, "__doc__": info.doc or None}
    attributes = identifiers(each.name for each in info.fields)
    for attribute, each, field_type in zip(attributes, info.fields, field_types, strict=True):
        namespace["__annotations__"][attribute] = field_type
        namespace[attribute] = field(default=_instantiate(field_type, each.default), was=each.was, name=each.name)
    cls: type = declare(type(name, (), namespace), schema)
    return cls


def identifiers(names: Iterable[str]) -> list[str]:
    """Distinct Python names for stored ones, which may be any text."""
    taken: dict[str, None] = {}
    for name in names:
        identifier = re.sub(r"\W", "_", name, flags=re.ASCII).lstrip("_")
        identifier = identifier if identifier[:1].isalpha() else f"n{identifier}"
        while identifier in taken or keyword.iskeyword(identifier) or identifier == "mro":
            identifier += "_"
        taken[identifier] = None
    return list(taken)


def _instantiate(field_type: FieldType, default: Any) -> object:
    if isinstance(field_type, Scalar):
        return default
    if isinstance(field_type, Repeat):
        items = default["items"] if isinstance(default, dict) else default
        return [_instantiate(field_type.item, item) for item in items]
    schema = schema_of(field_type)
    if schema.underlying:
        return to_member(field_type, default)
    values = {match_key(name): value for name, value in default.items()}
    return field_type(**{f.attribute: _instantiate(f.type, values[match_key(f.name)]) for f in schema.fields})


def to_member(cls: type, number: int) -> object:
    """An enum's member; or the number itself, if other code stored one that has no name."""
    try:
        return cls(number)
    except ValueError:
        return number


def member_named(cls: Any, name: str) -> object:
    """An enum's member by its name, ignoring case and underscores."""
    renamed = schema_of(cls).stored_names
    members: dict[str, object] = {renamed.get(each, each): member for each, member in cls.__members__.items()}
    if (exact := members.get(name)) is not None:
        return exact
    wanted = name.lower().replace("_", "")
    for each, member in members.items():
        if each.lower().replace("_", "") == wanted:
            return member
    close = difflib.get_close_matches(name.lower(), [each.lower() for each in members], cutoff=0.5)
    advice = f"did you mean {' or '.join(map(repr, close))}?" if close else f"it has {', '.join(members):.400}"
    raise RangeError(f"{cls.__name__} has no value {name!r:.80}: {advice}")


def match_key(name: str) -> bytes:
    """Field names that have the same key are the same field."""
    return name.encode().lower().replace(b"_", b"")

"""Classes into the descriptor tables that the library registers. Values are laid out as a C compiler would."""

import enum
import math
import struct
import types
import weakref
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from . import _native
from ._abi import Struct, pointer_table, struct_table
from ._errors import ArgumentTypeError, DefinitionError
from ._fields import SCALAR_BY_ID, SCALARS, STRING, FieldType, Repeat, Scalar
from ._reflection import FieldInfo, TypeInfo
from ._schema import Category, Field, Schema, schema_of, type_name, zero

_TOKEN_SIZE = 8

# What a descriptor holds refers to no class, so an entry goes when its class does.
_descriptors: weakref.WeakKeyDictionary[Schema, Struct] = weakref.WeakKeyDictionary()


def collect(sources: Iterable[object]) -> list[Schema]:
    """The schemas of classes, of the classes in modules and collections, and of all that their fields use."""
    given = [schema_of(cls) for cls in _classes_in(sources)]
    known = {schema.cls.__name__: schema.cls for schema in given}
    found: dict[Schema, None] = {}

    def visit(schema: Schema, inside: tuple[Schema, ...]) -> None:
        if schema in inside:
            raise DefinitionError(f"{schema.name} contains itself: refer to another entity instead")
        if schema in found or schema.builtin or (schema.wrapped and schema.category is Category.RESOURCE):
            return
        for field in schema.resolve(known):
            innermost = field.type
            while isinstance(innermost, Repeat):
                innermost = innermost.item
            if isinstance(innermost, type):
                visit(schema_of(innermost), (*inside, schema))
        found[schema] = None

    for schema in given:
        visit(schema, ())
    return list(found)


def _classes_in(sources: Iterable[object]) -> Iterator[object]:
    for source in sources:
        if isinstance(source, types.ModuleType):
            source = vars(source)
        if isinstance(source, Mapping):
            yield from (cls for cls in list(source.values()) if isinstance(cls, type) and "_wb_schema" in vars(cls))
        elif isinstance(source, Iterable) and not isinstance(source, type | str | bytes):
            yield from _classes_in(source)
        elif not isinstance(source, type) and hasattr(source, "_wb_schema"):
            raise ArgumentTypeError(
                f"give the class {type(source).__name__} here, and set the value {source!r:.80} later"
            )
        else:
            yield source


def descriptors(schemas: Iterable[Schema]) -> list[Struct]:
    """One `wb_type_desc` per schema, and one for each list or array that stands inside another."""
    wrappers: dict[str, Struct] = {}
    schemas = list(schemas)
    for schema in schemas:
        for field in schema.fields:
            inner = field.type
            while isinstance(inner, Repeat) and isinstance(inner := inner.item, Repeat):
                wrappers[type_name(inner)] = _wrapper_descriptor(inner)
        if schema not in _descriptors:
            _descriptors[schema] = _type_descriptor(schema)
    return [*(_descriptors[schema] for schema in schemas), *wrappers.values()]


def _measure(field_type: FieldType) -> tuple[int, int]:
    """The size and the alignment."""
    if isinstance(field_type, Scalar):
        size = struct.calcsize("=" + field_type.code)
        return size, size
    if isinstance(field_type, Repeat):
        size, alignment = _measure(field_type.item) if field_type.count else (_TOKEN_SIZE, _TOKEN_SIZE)
        return size * max(field_type.count, 1), alignment
    schema = schema_of(field_type)
    return _measure(schema.underlying) if schema.underlying else _lay_out(schema)[1:]


def _lay_out(schema: Schema) -> tuple[list[int], int, int]:
    """The fields' offsets, and the size and alignment of the whole."""
    if schema.layout:
        return schema.layout
    offsets, end, widest = [], 0, 1
    for field in schema.fields:
        size, alignment = _measure(field.type)
        offsets.append(math.ceil(end / alignment) * alignment)
        end, widest = offsets[-1] + size, max(widest, alignment)
    return offsets, math.ceil(end / widest) * widest, widest


def _pack(field_type: FieldType, value: Any) -> bytes:
    """A default value's bytes. Strings and lists are left empty, since their tokens belong to a world."""
    if field_type is STRING or (isinstance(field_type, Repeat) and not field_type.count):
        return bytes(_TOKEN_SIZE)
    if isinstance(field_type, Scalar):
        return struct.pack("=" + field_type.code, 0 if value is None and field_type.name == "entity" else value)
    if isinstance(field_type, Repeat):
        if len(value) != field_type.count:
            raise ValueError(f"expected exactly {field_type.count} items")
        return b"".join(_pack(field_type.item, item) for item in value)
    schema = schema_of(field_type)
    if schema.underlying:
        return _pack(schema.underlying, value)
    return _pack_fields(schema, [getattr(value, field.attribute) for field in schema.fields])


def _pack_fields(schema: Schema, values: list[object]) -> bytes:
    offsets, size, _ = _lay_out(schema)
    if size > _native.WB_MAX_TYPE_SIZE:
        raise DefinitionError(f"{schema.name} takes {size} bytes, and the limit is {_native.WB_MAX_TYPE_SIZE}")
    packed = bytearray(size)
    for field, offset, value in zip(schema.fields, offsets, values, strict=True):
        try:
            part = _pack(field.type, value)
            if field.type is STRING and not isinstance(value, str):
                raise TypeError("expected a str")
        except (struct.error, TypeError, ValueError, AttributeError, OverflowError) as error:
            raise DefinitionError(
                f"the default of {schema.name}.{field.attribute}, {value!r:.80}, is no {type_name(field.type)}: {error}"
            ) from None
        packed[offset : offset + len(part)] = part
    return bytes(packed)


def _field_descriptor(field: Field, offset: int, default: object) -> Struct:
    repeat = field.type if isinstance(field.type, Repeat) else None
    element = repeat.item if repeat else field.type
    return Struct(
        "wb_field_desc",
        name=field.name,
        offset=offset,
        type=element.id if isinstance(element, Scalar) else None,
        type_name=None if isinstance(element, Scalar) else type_name(element),
        count=repeat.count if repeat else None,
        flags=_native.WB_FIELD_LIST if repeat and not repeat.count else None,
        default_text=default if field.type is STRING and default else None,
        **_former_names(field.was),
    )


def _wrapper_descriptor(repeat: Repeat) -> Struct:
    items = _field_descriptor(Field("items", "items", repeat, (), lambda: zero(repeat)), 0, None)
    return Struct(
        "wb_type_desc",
        name=type_name(repeat),
        category=Category.STRUCT,
        size=_measure(repeat)[0],
        fields=items,
        field_count=1,
    )


def _enum_members(schema: Schema, underlying: Scalar) -> dict[str, object]:
    assert issubclass(schema.cls, enum.Enum)
    values = {schema.stored_names.get(name, name): each.value for name, each in schema.cls.__members__.items()}
    return {"size": _measure(underlying)[0], "underlying": underlying.id, **_enumerators(values)}


def _struct_members(schema: Schema) -> dict[str, object]:
    offsets, size, _ = _lay_out(schema)
    defaults = [field.make_default() for field in schema.fields]
    default_value = _pack_fields(schema, defaults)
    fields = [_field_descriptor(*each) for each in zip(schema.fields, offsets, defaults, strict=True)]
    if not fields:
        return {}
    return {"size": size, "fields": struct_table(fields), "field_count": len(fields), "default_value": default_value}


def _type_descriptor(schema: Schema) -> Struct:
    # A component without fields is what other libraries' users write for a tag.
    is_tag = schema.category is Category.COMPONENT and not schema.fields
    return Struct(
        "wb_type_desc",
        name=schema.name,
        category=Category.TAG if is_tag else schema.category,
        flags=schema.flags,
        version=schema.version,
        **_former_names(schema.was),
        event_capacity=schema.event_capacity,
        **(_enum_members(schema, schema.underlying) if schema.underlying else _struct_members(schema)),
    )


def redescribe(info: TypeInfo) -> Struct:
    """The descriptor of a type that another world reflected."""
    fields = [
        Struct(
            "wb_field_desc",
            name=field.name,
            offset=field.offset,
            type=field.element if field.element in SCALAR_BY_ID else None,
            type_name=None if field.element in SCALAR_BY_ID else field.element_name,
            count=field.count,
            flags=_native.WB_FIELD_LIST if field.is_list else None,
            default_text=_default_text(field) or None,
            **_former_names(field.was),
        )
        for field in info.fields
    ]
    return Struct(
        "wb_type_desc",
        name=info.name,
        category=info.category,
        size=info.size,
        fields=struct_table(fields) or None,
        field_count=len(fields),
        flags=info.flags,
        version=info.version,
        default_value=info.default_bytes if fields else None,
        underlying=info.underlying and SCALARS[info.underlying].id,
        event_capacity=info.event_capacity,
        **_enumerators(info.enumerators),
        **_former_names(info.was),
    )


def _default_text(field: FieldInfo) -> str:
    if field.element != STRING.id or field.is_list:
        return ""
    return str(field.default[0] if field.count else field.default)


def _former_names(was: tuple[str, ...]) -> dict[str, object]:
    return {"former_names": pointer_table(was) or None, "former_name_count": len(was)}


def _enumerators(values: Mapping[str, int]) -> dict[str, object]:
    members = [Struct("wb_enumerator_desc", name=name, value=value) for name, value in values.items()]
    return {"enumerators": struct_table(members) or None, "enumerator_count": len(members)}

"""Layouts: a registered type's bytes, matched by name with the Python class that stands for it."""

import dataclasses
import functools
import importlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from . import _native
from ._errors import ArgumentTypeError, DefinitionError, FieldError
from ._fields import SCALAR_BY_ID, SCALARS, FieldType, Repeat, Scalar
from ._reflection import FieldInfo, TypeInfo, adopt, match_key, member_named, to_member
from ._schema import LIBRARY_PREFIX, Category, Schema, schema_of, type_name
from ._views import LiveArray, LiveList, ReadOnlyList, blame, live_class, read_only_class

# The forms of native.h, beside the scalars.
STRUCT, ARRAY, LIST = 100, 101, 102


class Layout(_native.Codec):
    """A whole type of one world, or a part of one. The codec underneath encodes and decodes single values."""

    # Only a whole type has these two.
    info: TypeInfo
    cls: type

    def __init__(
        self,
        form: int,
        size: int,
        field_type: FieldType,
        *,
        whole: tuple[TypeInfo, int] | None = None,
        fields: Mapping[str, "tuple[Layout, int]"] | None = None,
        item: "tuple[Layout, int] | None" = None,
        dtype: np.dtype[Any] | None = None,
    ) -> None:
        """`whole` is the type and its descriptor's address, `fields` have offsets, and `item` has its type id."""
        self.field_type = field_type
        self.fields = fields or {}
        self.item = item[0] if item else None
        self.dtype = dtype
        """Of a number."""
        if whole:
            self.info = whole[0]
        placed = [(item[0], 0)] if item else list(self.fields.values())
        count = field_type.count if isinstance(field_type, Repeat) else len(placed)
        super().__init__(
            *(form, size, count, whole[0].id if whole else 0, item[1] if item else 0, whole[1] if whole else 0),
            *(tuple(self.fields), tuple(part for part, _ in placed), tuple(offset for _, offset in placed)),
            *self._classes(form),
        )

    def _classes(self, form: int) -> tuple[object, object, object, object]:
        """The codec's `plain`, `make`, `live` and `convert`."""
        field_type = self.field_type
        if isinstance(field_type, Repeat):
            return None, None if field_type.as_tuple else ReadOnlyList, LiveList if form == LIST else LiveArray, None
        if isinstance(field_type, Scalar):
            return None, None, None, None
        if form != STRUCT:
            return None, functools.partial(to_member, field_type), None, functools.partial(member_named, field_type)
        schema = schema_of(field_type)
        live = live_class(schema, tuple(self.fields))
        return field_type, read_only_class(schema), live, functools.partial(_convert, schema)

    @property
    def name(self) -> str:
        return self.info.name if self.id else type_name(self.field_type)

    @functools.cached_property
    def uniform(self) -> tuple[np.dtype[Any], int] | None:
        """The dtype and the number of its items, if the value is nothing but numbers of one type, side by side."""
        if self.dtype is not None:
            return self.dtype, 1
        if self.holds_token:
            return None
        if self.item:
            return self.item.uniform and (self.item.uniform[0], self.item.uniform[1] * self.count)
        dtypes, end = set(), 0
        for part, offset in self.fields.values():
            if not part.uniform or offset != end:
                return None
            dtypes.add(part.uniform[0])
            end += part.uniform[0].itemsize * part.uniform[1]
        dtype = dtypes.pop() if len(dtypes) == 1 else None
        return None if dtype is None else (dtype, end // dtype.itemsize)

    def blame(self, error: BaseException, index: int) -> None:
        """The codec calls this when a field cannot be encoded."""
        blame(error, self.name, list(self.fields)[index])

    def no_field(self, attribute: object) -> FieldError:
        return FieldError(f"{self.name} has no field {attribute!r}; it has {', '.join(self.fields) or 'none'}")


def _convert(schema: Schema, value: Any) -> object:
    """Makes an instance from its fields, by name or in order; or from the value of its only field."""
    attributes = [field.attribute for field in schema.fields]
    other = getattr(value, "_wb_schema", None)
    is_sequence = isinstance(value, Iterable) and not isinstance(value, str | bytes) and not isinstance(value, type)
    if isinstance(other, Schema) and other.name == schema.name and not isinstance(value, type):
        value = {field.attribute: getattr(value, field.attribute) for field in other.fields}
    if isinstance(value, Mapping):
        if unknown := [key for key in value if key not in attributes]:
            raise FieldError(f"{schema.name} has no field {unknown[0]!r}; it has {', '.join(attributes) or 'none'}")
        return schema.cls(**value)
    if len(attributes) == 1 and value is not None and (not is_sequence or isinstance(schema.fields[0].type, Repeat)):
        return schema.cls(**{attributes[0]: value})
    if is_sequence and len(items := tuple(value)) == len(attributes):
        return schema.cls(**dict(zip(attributes, items, strict=True)))
    is_surplus = isinstance(other, Schema) and other.category is schema.category is Category.COMPONENT
    advice = ": add and set take one component in a call" if is_surplus else ""
    raise ArgumentTypeError(f"expected a {schema.name}, or its {len(attributes)} fields, not {value!r:.80}{advice}")


@functools.cache
def scalar_layout(scalar: Scalar) -> Layout:
    dtype = np.dtype(np.dtype(scalar.code).str)
    return Layout(scalar.id, dtype.itemsize, scalar, dtype=None if scalar.name == "string" else dtype)


def _repeat_layout(item: Layout, item_id: int, count: int, declared: FieldType | None, **more: Any) -> Layout:
    repeat = Repeat(item.field_type, count, isinstance(declared, Repeat) and declared.as_tuple)
    return Layout(ARRAY if count else LIST, item.size * count or 8, repeat, item=(item, item_id), **more)


def matches(info: TypeInfo, schema: Schema) -> bool:
    """Whether the class has the registered type's fields, in any order and spelling."""
    if (schema.category is Category.ENUM) != (info.category is Category.ENUM):
        return False
    declared = {match_key(field.name): type_name(field.type) for field in schema.fields}
    return schema.opaque or declared == {match_key(field.name): field.type for field in info.fields}


WRAPPED: dict[str, type] = {}
"""The generated classes that have been imported, by their types' names."""


def _wrapped_class(name: str) -> type | None:
    if name.startswith(LIBRARY_PREFIX):
        importlib.import_module(".plugins", __package__)
    return WRAPPED.get(name)


class LayoutBuilder:
    """Builds layouts from a world's reflection. `describe` gives a type and the address of its descriptor."""

    def __init__(self, describe: Callable[[int], tuple[TypeInfo, int]], classes: dict[str, type]) -> None:
        self._describe = describe
        self._classes = classes

    def whole(self, type_id: int, cls: type | None) -> Layout:
        """A type's layout for a class: by default the last one seen with its name, a generated or an adopted one."""
        info, _ = whole = self._describe(type_id)
        known = self._classes.get(info.name)
        if cls is None:
            usual = (known, None if known and not schema_of(known).adopted else _wrapped_class(info.name))
            cls = next((each for each in reversed(usual) if each and matches(info, schema_of(each))), None)
        if cls and schema_of(cls).opaque:
            info, _ = whole = dataclasses.replace(info, fields=()), whole[1]
        if cls and not matches(info, schema_of(cls)):
            fields = ", ".join(f"{field.name}: {field.type}" for field in info.fields) or "no fields"
            advice = f"call world.redefine({cls.__name__}) to change the world's"
            if schema_of(cls).wrapped:
                advice = "generate it again with `worldbit wrap`"
            raise DefinitionError(f"this class differs from the {info.name} that the world has ({fields}): {advice}")
        declared = {match_key(field.name): field.type for field in schema_of(cls).fields} if cls else {}
        parts = [self._field(field, declared.get(match_key(field.name))) for field in info.fields]
        cls = cls or adopt(info, (part.field_type for part in parts))
        if known is None or schema_of(known).adopted or not matches(info, schema_of(known)):
            self._classes[info.name] = cls
        layout = self._assemble(whole, cls, parts)
        layout.cls = cls
        return layout

    def _assemble(self, whole: tuple[TypeInfo, int], cls: type, parts: list[Layout]) -> Layout:
        info = whole[0]
        if info.underlying:
            number = scalar_layout(SCALARS[info.underlying])
            return Layout(number.form, number.size, cls, whole=whole, dtype=number.dtype)
        if info.category is Category.RELATION:
            # A relation's column holds its target, or a list of them.
            entity = scalar_layout(SCALARS["entity"])
            if info.many:
                return _repeat_layout(entity, entity.form, 0, None, whole=whole)
            return Layout(entity.form, entity.size, entity.field_type, whole=whole, dtype=entity.dtype)
        # The class's order, since rows of an array follow it.
        placed = {match_key(each.name): (part, each.offset) for each, part in zip(info.fields, parts, strict=True)}
        fields = {field.attribute: placed[match_key(field.name)] for field in schema_of(cls).fields}
        return Layout(STRUCT, info.size, cls, whole=whole, fields=fields)

    def _field(self, field: FieldInfo, declared: FieldType | None) -> Layout:
        levels = [count for count, present in ((field.count, field.count), (0, field.is_list)) if present]
        declared_levels = [declared]
        for _ in levels:
            outer = declared_levels[-1]
            declared_levels.append(outer.item if isinstance(outer, Repeat) else None)
        layout = self._element(field.element, declared_levels.pop())
        for count in reversed(levels):
            layout = _repeat_layout(layout, field.element, count, declared_levels.pop())
        return layout

    def _element(self, type_id: int, declared: FieldType | None) -> Layout:
        if type_id in SCALAR_BY_ID:
            return scalar_layout(SCALAR_BY_ID[type_id])
        info, _ = self._describe(type_id)
        if info._is_wrapper:
            inner = self._field(info.fields[0], declared)
            if inner.size == info.size:
                return inner
        return self.whole(type_id, declared if isinstance(declared, type) else None)

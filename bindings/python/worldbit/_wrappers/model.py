"""What there is to wrap: the public types and the methods of plugins, read from a live app."""

import dataclasses
import os
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import _abi, _native
from .._abi import StructAt
from .._app import App
from .._errors import ArgumentError
from .._fields import SCALARS, STRING
from .._method_values import MethodParameter
from .._reflection import FieldInfo, TypeInfo
from .._schema import LIBRARY_PREFIX, Category
from .text import pascal_case


@dataclass(frozen=True, eq=False)
class Parameter(MethodParameter):
    info: TypeInfo | None = None
    """Its type, or its items'. None for a buffer whose caller chooses."""
    default: Any = None
    """Of an optional number, bool, enum or string."""

    signature: "Method | None" = None
    """Of a function."""

    @property
    def is_overrides(self) -> bool:
        return bool(self.flags & _native.WB_ARG_OVERRIDES)

    @property
    def is_object(self) -> bool:
        return bool(self.flags & _native.WB_ARG_OBJECT)

    @property
    def is_optional(self) -> bool:
        return bool(self.flags & _native.WB_ARG_OPTIONAL) and not self.is_result

    @property
    def is_text(self) -> bool:
        return self.type == STRING.id


@dataclass(frozen=True)
class Method:
    name: str
    doc: str
    inputs: tuple[Parameter, ...]
    results: tuple[Parameter, ...]

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.inputs + self.results


@dataclass(frozen=True)
class Wrapped:
    """A type that gets a wrapper."""

    info: TypeInfo
    doc: str
    methods: tuple[Method, ...] = ()
    opaque: bool = False
    """A resource whose fields are its plugin's own business."""

    @property
    def fields(self) -> tuple[FieldInfo, ...]:
        return () if self.opaque else self.info.fields


@dataclass(eq=False)
class Unit:
    """What one file per language holds: a standard plugin, or all the plugins of a side module."""

    name: str
    is_standard: bool
    types: dict[int, TypeInfo]
    """All that the app has, by id."""
    namespace: str = ""
    wrapped: list[Wrapped] = dataclasses.field(default_factory=list)
    """Each comes after those that its fields hold."""
    imported: dict[int, "Unit"] = dataclasses.field(default_factory=dict)
    """The types that it uses from the wrappers that come with the library."""
    declared_in_c: frozenset[str] = frozenset()
    """Structs that worldbit.h has already."""

    @property
    def is_library(self) -> bool:
        """Whether its wrappers come with the library."""
        return bool(self.wrapped) and all(each.info.name.startswith(LIBRARY_PREFIX) for each in self.wrapped)

    @property
    def imports(self) -> list["Unit"]:
        return sorted(set(self.imported.values()), key=lambda unit: unit.name)

    def element_size(self, field: FieldInfo) -> int:
        return 8 if field.is_list else self.types[field.element].size

    def field_size(self, field: FieldInfo) -> int:
        return self.element_size(field) * max(field.count, 1)

    def field_alignment(self, field: FieldInfo) -> int:
        return 8 if field.is_list else self.alignment(self.types[field.element])

    def alignment(self, info: TypeInfo) -> int:
        if not info.fields:
            return info.size or 1
        return 1 if self.is_packed(info) else max(map(self.field_alignment, info.fields))

    def is_packed(self, info: TypeInfo) -> bool:
        """Whether a field is not aligned, in the type or in an array of it."""
        return any(place % self.field_alignment(each) for each in info.fields for place in (each.offset, info.size))

    def is_natural(self, info: TypeInfo) -> bool:
        """Whether a C compiler would lay out the fields, in their order, as they are."""
        return not self.is_packed(info) and tuple(self.members(info)) == info.fields

    def members(self, info: TypeInfo) -> Iterator[FieldInfo | int]:
        """The fields by offset, and among them the size of each gap that a C compiler would not leave by itself."""
        end, packed = 0, self.is_packed(info)
        for field in sorted(info.fields, key=lambda each: each.offset):
            if field.offset - end >= (1 if packed else self.field_alignment(field)):
                yield field.offset - end
            yield field
            end = field.offset + self.field_size(field)
        if info.size - end >= self.alignment(info):
            yield info.size - end


def is_struct(info: TypeInfo) -> bool:
    return info.category not in (Category.SCALAR, Category.ENUM)


def scalar_of(info: TypeInfo) -> str:
    """The name of a scalar, or of the one that stores an enum."""
    return info.underlying or info.name


def short_name(info: TypeInfo) -> str:
    return info.name.removeprefix(LIBRARY_PREFIX)


def read_plugins(modules: Sequence[str] = ()) -> list[Unit]:
    """A unit per standard plugin, and then one per side module."""
    with App() as app:
        groups = [([name], True) for name in app.plugins()]
        for module in modules:
            known = app.plugins()
            app.load_plugin(os.path.abspath(module) if os.path.isfile(module) else module)
            groups.append(([name for name in app.plugins() if name not in known], False))
            if not groups[-1][0]:
                raise ArgumentError(f"{module} adds no plugin, or it is named twice")
        ids = _abi.listing(app.world._call, np.uint32, _native.wb_type_list, app.world._handle).tolist()
        types = {each: app.world._read_type(each)[0] for each in ids}
        units: list[Unit] = []
        for names, is_standard in groups:
            unit = Unit(names[0], is_standard, types)
            _Reader(app, unit, units).read(names)
            own = f"Worldbit.{pascal_case(unit.name)}" if unit.is_library else f"{pascal_case(unit.name)}Plugin"
            unit.namespace = "Worldbit" if is_standard else own
            units.append(unit)
        return units


class _Reader:
    """Fills a unit with its plugins' public types, and with all that those use."""

    def __init__(self, app: App, unit: Unit, earlier: list[Unit]) -> None:
        self._app = app
        self._unit = unit
        self._homes = {each.info.id: home for home in earlier if home.is_library for each in home.wrapped}
        self._seen: set[int] = set()
        self._is_documented = False

    def read(self, plugins: list[str]) -> None:
        """A type without a doc is private, unless it is another's plugin that documents none."""
        listings = (_abi.listing(self._app._call, np.uint32, _native.wb_plugin_types, name) for name in plugins)
        own = [self._unit.types[each] for listing in listings for each in listing.tolist()]
        self._is_documented = any(info.doc or info.name.startswith(LIBRARY_PREFIX) for info in own)
        for info in own:
            wrapped = self._wrap(info)
            if wrapped.doc or wrapped.methods or not self._is_documented:
                self._add(info)

    def _add(self, info: TypeInfo) -> None:
        if info.category is Category.SCALAR or info.id in self._seen:
            return
        self._seen.add(info.id)
        if info.id in self._homes:
            self._unit.imported[info.id] = self._homes[info.id]
            return
        wrapped = self._wrap(info)
        for field in wrapped.fields:
            self._add(self._unit.types[field.element])
        for method in wrapped.methods:
            for parameter in method.parameters:
                for each in parameter.signature.parameters if parameter.signature else (parameter,):
                    self._add(each.info or self._unit.types[STRING.id])
        self._unit.wrapped.append(wrapped)

    def _wrap(self, info: TypeInfo) -> Wrapped:
        if info.category is not Category.RESOURCE:
            return Wrapped(info, info.doc)
        desc = StructAt("wb_resource_desc", self._app._ask(_native.wb_app_resource_describe, info.id))
        every = map(self._method, _abi.structs_at("wb_method_desc", desc.methods, desc.method_count))
        methods = tuple(every)
        opaque = bool(methods and info.fields) and self._is_documented and not info.doc
        return Wrapped(info, " ".join(dict.fromkeys(filter(None, (desc.doc, info.doc)))), methods, opaque)

    def _method(self, desc: StructAt) -> Method:
        every = list(map(self._parameter, _abi.structs_at("wb_method_param_desc", desc.params, desc.param_count)))
        inputs = tuple(each for each in every if not each.is_result)
        return Method(desc.name, desc.doc, inputs, tuple(every[len(inputs) :]))

    def _parameter(self, desc: StructAt) -> Parameter:
        info, default = self._unit.types.get(desc.type), desc.default_text
        if info and desc.default_value and not is_struct(info):
            code = SCALARS[scalar_of(info)].code
            default = struct.unpack(f"={code}", _native.memory_at(desc.default_value, info.size))[0]
        signature = self._method(StructAt("wb_method_desc", desc.signature)) if desc.signature else None
        described = {"doc": desc.doc, "info": info, "default": default, "signature": signature}
        return Parameter(desc.name, desc.type, desc.flags, desc.width, **described)

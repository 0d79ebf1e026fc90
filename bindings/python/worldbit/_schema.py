"""Schemas: what a decorated class says about its type, whatever world it is registered in."""

import copy
import dataclasses
import enum
import functools
import inspect
import sys
from collections import ChainMap
from collections.abc import Callable, Mapping
from dataclasses import MISSING, dataclass
from types import FrameType
from typing import Any

from . import _native
from ._errors import DefinitionError, UnknownTypeError
from ._fields import SCALARS, STRING, FieldType, Repeat, Scalar, parse

LIBRARY_PREFIX = "wb."
"""The names of the types of the library's own plugins begin with it."""


class Category(enum.IntEnum):
    """What a type is for."""

    COMPONENT = _native.WB_CATEGORY_COMPONENT
    TAG = _native.WB_CATEGORY_TAG
    EVENT = _native.WB_CATEGORY_EVENT
    RELATION = _native.WB_CATEGORY_RELATION
    LIST = _native.WB_CATEGORY_LIST
    KIND = _native.WB_CATEGORY_KIND
    RESOURCE = _native.WB_CATEGORY_RESOURCE
    STRUCT = _native.WB_CATEGORY_STRUCT
    ENUM = _native.WB_CATEGORY_ENUM
    SCALAR = _native.WB_CATEGORY_SCALAR


@dataclass(frozen=True)
class Field:
    attribute: str
    name: str
    """As it is stored."""
    type: FieldType
    was: tuple[str, ...]
    make_default: Callable[[], object]


@dataclass(eq=False)
class Schema:
    """Kept in a class's `_wb_schema`."""

    name: str
    category: Category
    flags: int = 0
    version: int = 0
    was: tuple[str, ...] = ()
    event_capacity: int = 0
    underlying: Scalar | None = None
    hooks: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    """The keywords of `World.set_hooks`."""
    builtin: bool = False
    adopted: bool = False
    """The class was made from a world's reflection, and no module holds it."""
    wrapped: bool = False
    """The class was generated from a plugin's descriptor, and the plugin registers the type."""
    opaque: bool = False
    """It is wrapped without its fields, which are the plugin's own business."""
    layout: tuple[list[int], int, int] | None = None
    """The offsets, size and alignment of a wrapped type, if they are not those that C would choose."""
    stored_names: Mapping[str, str] = dataclasses.field(default_factory=dict)
    """Of the members of a wrapped enum that Python had to rename."""
    cls: type = object
    _fields: tuple[Field, ...] | None = None
    _scope: Mapping[str, Any] | None = None

    @property
    def fields(self) -> tuple[Field, ...]:
        return self.resolve({}) if self._fields is None else self._fields

    def resolve(self, known: Mapping[str, type]) -> tuple[Field, ...]:
        """Reads the annotations. `known` supplies classes that were defined after this one, in the same function."""
        if self._fields is None:
            try:
                self._read_fields(known)
            except NameError as error:
                raise DefinitionError(f"an annotation of {self.name} names something unknown: {error}") from None
        return self._fields or ()

    def _read_fields(self, known: Mapping[str, type]) -> None:
        scope = {**known, **(self._scope or {})}
        fields = []
        for declared in dataclasses.fields(self.cls):
            try:
                field_type = self._inherited(declared.name) or parse(declared.type, lambda text: eval(text, scope))
            except (DefinitionError, AttributeError, SyntaxError) as error:
                raise DefinitionError(f"{self.name}.{declared.name}: {error}") from None
            name, was = declared.metadata.get("name") or declared.name, declared.metadata.get("was", ())
            fields.append(Field(declared.name, name, field_type, was, _default_maker(declared, field_type)))
        self._fields, self._scope = tuple(fields), None

    def _inherited(self, attribute: str) -> FieldType | None:
        """A base class's field is read by its own schema, which knows the names of its module."""
        if attribute in inspect.get_annotations(self.cls):
            return None
        bases = (vars(base).get("_wb_schema") for base in self.cls.__mro__[1:])
        fields: list[Field] = [field for schema in bases if schema for field in schema.fields]
        return next((field.type for field in fields if field.attribute == attribute), None)

    def zero_of(self, attribute: str) -> object:
        return zero(next(field.type for field in self.fields if field.attribute == attribute))


def _default_maker(declared: "dataclasses.Field[Any]", field_type: FieldType) -> Callable[[], object]:
    if declared.default_factory is not MISSING:
        return declared.default_factory
    return functools.partial(zero, field_type) if declared.default is MISSING else lambda: declared.default


def zero(field_type: FieldType) -> object:
    """The value of a field that was given no default."""
    if isinstance(field_type, Scalar):
        return "" if field_type is STRING else {"?": False, "f": 0.0, "d": 0.0}.get(field_type.code, 0)
    if isinstance(field_type, Repeat):
        items = [zero(field_type.item) for _ in range(field_type.count)]
        return tuple(items) if field_type.as_tuple else items
    if issubclass(field_type, enum.Enum):
        return next((member for member in field_type if member.value == 0), next(iter(field_type), 0))
    return field_type(**{field.attribute: field.make_default() for field in schema_of(field_type).fields})


def schema_of(cls: object) -> Schema:
    """The schema of a decorated class or an IntEnum."""
    schema = getattr(cls, "_wb_schema", None)
    if isinstance(schema, Schema):
        return schema
    if isinstance(cls, type) and issubclass(cls, enum.Enum) and issubclass(cls, int):
        return declare_enum(cls, Schema(cls.__name__, Category.ENUM))
    name = getattr(cls, "__name__", cls)
    raise UnknownTypeError(f"{name!s:.80} is not a Worldbit type: declare it with @wb.component, @wb.tag or the like")


def type_name(field_type: FieldType) -> str:
    """Names a field's type. A list or an array inside another is stored as a struct of this name."""
    if isinstance(field_type, Scalar):
        return field_type.name
    if isinstance(field_type, Repeat):
        return repeat_name(type_name(field_type.item), field_type.count)
    return schema_of(field_type).name


def repeat_name(item: str, count: int) -> str:
    return f"Array<{item},{count}>" if count else f"List<{item}>"


def declare_enum(cls: Any, schema: Schema) -> Schema:
    if not (isinstance(cls, type) and issubclass(cls, enum.Enum) and issubclass(cls, int)):
        raise DefinitionError(f"@wb.enum needs an IntEnum or an IntFlag, not {cls!r}")
    if schema.underlying is None:
        fits = all(-(2**31) <= member.value < 2**31 for member in cls.__members__.values())
        schema.underlying = SCALARS["i32" if fits else "i64"]
    schema.cls, schema._fields = cls, ()
    type.__setattr__(cls, "_wb_schema", schema)
    return schema


def declare(cls: Any, schema: Schema) -> Any:
    """Makes a class a dataclass with this schema, and returns the class to use in its place."""
    if not isinstance(cls, type):
        raise DefinitionError(f"a Worldbit decorator takes a class, and its options as keywords, not {cls!r}")
    if "__dataclass_fields__" not in vars(cls):
        cls = _make_dataclass(cls, schema)
    schema.cls, schema._scope = cls, _caller_scope()
    cls._wb_schema = schema
    try:
        schema._read_fields({})
    except NameError:
        return cls  # A forward reference, which is read when the class is first needed.
    return cls


def _check_annotated(cls: type, schema: Schema) -> None:
    """`x = 0` declares no field, so a class with nothing else would hold no data. A name in capitals is a constant."""
    holds_data = schema.category not in (Category.TAG, Category.RELATION, Category.KIND)
    if not holds_data or inspect.get_annotations(cls) or dataclasses.is_dataclass(cls):
        return
    for attribute, value in vars(cls).items():
        if attribute[0].islower() and isinstance(value, int | float | str):
            example = f"{attribute}: {type(value).__name__} = {value!r}"
            raise DefinitionError(f"{schema.name}.{attribute} needs an annotation to be a field, as in `{example}`")


def _make_dataclass(cls: type, schema: Schema) -> type:
    _check_annotated(cls, schema)
    for attribute, annotation in inspect.get_annotations(cls).items():
        if not any(word in str(annotation) for word in ("ClassVar", "KW_ONLY", "InitVar")):
            setattr(cls, attribute, _with_default(vars(cls).get(attribute, MISSING), attribute, schema))
    try:
        made: type = dataclass(slots="__slots__" not in vars(cls))(cls)
    except (TypeError, ValueError) as error:
        raise DefinitionError(f"{schema.name}: {error}") from None
    # Adding slots makes a new class, which methods that call super() must be told of.
    for member in vars(made).values():
        function = getattr(member, "fget", None) or getattr(member, "__func__", member)
        if inspect.isfunction(function) and function.__closure__ and "__class__" in function.__code__.co_freevars:
            function.__closure__[function.__code__.co_freevars.index("__class__")].cell_contents = made
    return made


def _with_default(given: Any, attribute: str, schema: Schema) -> Any:
    """Gives every field a default, and each instance its own copy of a mutable one."""
    declared = given if isinstance(given, dataclasses.Field) else dataclasses.field(default=given)
    default = declared.default
    if default is MISSING and declared.default_factory is MISSING:
        declared.default_factory = functools.partial(schema.zero_of, attribute)
    elif default is not MISSING and type(default).__hash__ is None:
        declared.default, declared.default_factory = MISSING, functools.partial(copy.deepcopy, default)
    return declared


def _caller_scope() -> Mapping[str, Any]:
    """The names that a string annotation may use: the declaring functions', then their module's or notebook's."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    module = frame.f_globals if frame else {}
    scopes = []
    while frame and frame.f_globals is module:
        scopes.append(frame.f_locals)
        frame = frame.f_back
    return ChainMap(*scopes, module)

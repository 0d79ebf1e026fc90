"""The types that a field can have, and how annotations spell them."""

import dataclasses
import enum
import typing
from collections.abc import Callable, Iterable
from dataclasses import MISSING, dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias, TypeVar

import numpy as np

from . import _native
from ._errors import DefinitionError


@dataclass(frozen=True, repr=False)
class Scalar:
    name: str
    id: int
    code: str
    """For the `struct` module and for NumPy."""

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        """Scalars are compared by identity, and cloudpickle sends a script's classes to Dask or Ray by value."""
        return _scalar_named, (self.name,)


def _scalar_named(name: str) -> Scalar:
    return SCALARS[name]


@dataclass(frozen=True)
class Repeat:
    """A fixed array, or a list if `count` is 0."""

    item: "FieldType"
    count: int = 0
    as_tuple: bool = False


FieldType: TypeAlias = Scalar | Repeat | type
"""A class is an enum, or a struct of any category."""

SCALARS = {
    name: Scalar(name, getattr(_native, f"WB_{name.upper()}"), code)
    for name, code in zip(
        ("bool", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64", "entity", "string"),
        "?bBhHiIqQfdQQ",
        strict=True,
    )
}
SCALAR_BY_ID = {scalar.id: scalar for scalar in SCALARS.values()}
STRING = SCALARS["string"]

i8: TypeAlias = Annotated[int, SCALARS["i8"]]
u8: TypeAlias = Annotated[int, SCALARS["u8"]]
i16: TypeAlias = Annotated[int, SCALARS["i16"]]
u16: TypeAlias = Annotated[int, SCALARS["u16"]]
i32: TypeAlias = Annotated[int, SCALARS["i32"]]
u32: TypeAlias = Annotated[int, SCALARS["u32"]]
i64: TypeAlias = Annotated[int, SCALARS["i64"]]
u64: TypeAlias = Annotated[int, SCALARS["u64"]]
f32: TypeAlias = Annotated[float, SCALARS["f32"]]
f64: TypeAlias = Annotated[float, SCALARS["f64"]]

if TYPE_CHECKING:
    from typing_extensions import TypeAliasType

    _T = TypeVar("_T")
    _N = TypeVar("_N")
    Array = TypeAliasType("Array", list[_T], type_params=(_T, _N))
    # As a plain class, it can be a query's argument as well as an annotation.
    Entity: TypeAlias = int
else:
    Entity = Annotated[int, SCALARS["entity"]]

    class Array:
        """A fixed array: `Array[f32, 16]`, or `Array[f32, Literal[16]]` to please a type checker."""

        __class_getitem__ = classmethod(type(list[int]))


_PLAIN: dict[object, Scalar] = {
    bool: SCALARS["bool"],
    int: SCALARS["i64"],
    float: SCALARS["f64"],
    str: STRING,
    **{np.dtype(s.code).type: s for s in SCALARS.values() if s.name not in ("entity", "string")},
    np.int64: SCALARS["i64"],
    np.uint64: SCALARS["u64"],
}


def field(
    *,
    default: Any = MISSING,
    default_factory: Callable[[], Any] | None = None,
    was: str | Iterable[str] = (),
    name: str | None = None,
) -> Any:
    """Says more about a field: `was` gives its former names, and `name` the stored one if that is not its own."""
    if default is not MISSING and default_factory is not None:
        raise DefinitionError("a field takes default or default_factory, not both")
    metadata = {"was": former_names(was), "name": name}
    if default_factory is not None:
        return dataclasses.field(default_factory=default_factory, metadata=metadata)
    return dataclasses.field(default=default, metadata=metadata)


def former_names(was: str | Iterable[str]) -> tuple[str, ...]:
    names = tuple(was) if isinstance(was, Iterable) and not isinstance(was, str) else (was,)
    if not all(isinstance(name, str) for name in names):
        raise DefinitionError(f"was= takes a name or several, not {was!r}")
    return names


def parse(annotation: Any, evaluate: Callable[[str], object]) -> FieldType:
    """The field type that an annotation spells. `evaluate` looks up what is written as a string."""
    if isinstance(annotation, typing.ForwardRef):
        annotation = annotation.__forward_arg__
    if isinstance(annotation, str):
        return parse(evaluate(annotation), evaluate)
    if isinstance(annotation, Scalar | Repeat):
        return annotation
    origin, args = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        return next((arg for arg in args[1:] if isinstance(arg, Scalar)), None) or parse(args[0], evaluate)
    if origin is list and len(args) == 1:
        return Repeat(parse(args[0], evaluate))
    if origin is tuple and args:
        return _parse_tuple(args, evaluate)
    if origin is Array and len(args) == 2:
        return Repeat(parse(args[0], evaluate), _parse_length(args[1]))
    if isinstance(annotation, type):
        if annotation in _PLAIN:
            return _PLAIN[annotation]
        if hasattr(annotation, "_wb_schema") or (issubclass(annotation, enum.Enum) and issubclass(annotation, int)):
            return annotation
    raise DefinitionError(
        f"{annotation!r} cannot be stored: use bool, int, float, str, wb.i32, wb.f32 and the like, wb.Entity, an "
        "IntEnum, a @wb.struct, list[T], tuple[T, T] or wb.Array[T, n]; or give the object to world.attach"
    )


def _parse_tuple(args: tuple[Any, ...], evaluate: Callable[[str], object]) -> Repeat:
    if len(args) == 2 and args[1] is Ellipsis:
        return Repeat(parse(args[0], evaluate), as_tuple=True)
    items = {parse(arg, evaluate) for arg in args}
    if len(items) != 1:
        raise DefinitionError("a tuple's items must have one type: use a @wb.struct to mix types")
    return Repeat(items.pop(), len(args), as_tuple=True)


def _parse_length(length: Any) -> int:
    if typing.get_origin(length) is Literal:
        length = typing.get_args(length)[0]
    if not isinstance(length, int | np.integer) or length < 1:
        raise DefinitionError(f"an array's length must be a positive integer, not {length!r}")
    return int(length)

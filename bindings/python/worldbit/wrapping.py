"""What the modules that `worldbit wrap` writes are built on. Other code has no use for it."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias, dataclass_transform

import numpy.typing as npt

from ._decorators import Decorator
from ._errors import StateError
from ._fields import SCALARS, field
from ._layout import WRAPPED
from ._schema import Category, Schema, declare, declare_enum

__all__ = [
    "Bytes",
    "Callable",
    "Category",
    "Fields",
    "Items",
    "Object",
    "Overrides",
    "Path",
    "declare_type",
    "declare_values",
    "unbound",
    "unnamed",
]

Fields: TypeAlias = Sequence[Any] | Mapping[str, Any]
"""In place of a struct: its fields, in order or by name."""
Items: TypeAlias = Any
"""A buffer: an array, a column, a list of values, or one value."""
Bytes: TypeAlias = bytes | bytearray | memoryview | npt.ArrayLike
Object: TypeAlias = Any
"""Whatever a function of the user's has made."""
Overrides: TypeAlias = object
"""A component, a tag, a `wb.Override`, a dict from classes to their values for each entity, or a list of those."""
Path: TypeAlias = str | os.PathLike[str]


def _remembering(schema: Schema) -> Any:
    def apply(cls: Any) -> Any:
        made = declare_enum(cls, schema).cls if schema.category is Category.ENUM else declare(cls, schema)
        WRAPPED[schema.name] = made
        return made

    return apply


@dataclass_transform(field_specifiers=(field,))
def declare_type(
    name: str,
    category: Category,
    *,
    flags: int = 0,
    version: int = 0,
    was: Iterable[str] = (),
    capacity: int = 0,
    opaque: bool = False,
    layout: tuple[list[int], int, int] | None = None,
) -> Decorator:
    """Declares the class of a plugin's type. An `opaque` one leaves out the fields."""
    decorator: Decorator = _remembering(
        Schema(name, category, flags, version, tuple(was), capacity, wrapped=True, opaque=opaque, layout=layout)
    )
    return decorator


def declare_values(
    name: str,
    underlying: str,
    *,
    flags: int = 0,
    version: int = 0,
    was: Iterable[str] = (),
    stored_names: Mapping[str, str] | None = None,
) -> Decorator:
    """Declares the IntEnum of a plugin's enum."""
    schema = Schema(name, Category.ENUM, flags, version, tuple(was), underlying=SCALARS[underlying], wrapped=True)
    schema.stored_names = stored_names or {}
    decorator: Decorator = _remembering(schema)
    return decorator


def unnamed(number: int) -> Any:
    """A value of an enum that has no name, such as a union of flags."""
    return number


def unbound(resource: object) -> StateError:
    """What a generated method raises. In an app's live resource, the plugin's own method stands in its place."""
    name = type(resource).__name__
    return StateError(
        f"this {name} belongs to no app: get it with app.resource({name}), or as a system's wb.Res[{name}]"
    )

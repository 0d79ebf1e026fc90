"""The values of a bulk call, from any of the forms that users have them in, into one packed array."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from . import _columns, _native
from ._errors import ArgumentError, ArgumentTypeError
from ._layout import STRUCT, Layout

if TYPE_CHECKING:
    from ._registry import Registry


class Packed:
    """Values in the library's layout. Use it in a `with`, inside `World._locked`, to release strings and lists."""

    __slots__ = ("_encoded", "_world", "layout", "memory", "stride")

    def __init__(self, world: "Registry", component: Any, values: Any = None, count: int | None = None) -> None:
        """`component` is a class, a name or a value. With a `count`, `values` may be one per entity."""
        if not isinstance(component, type | str) and values is None:
            values = component
        self._world = world
        self.layout = layout = world._layout(component)
        self._encoded: bytearray | None = None
        self.memory: Any = None
        self.stride = 0
        if values is None or values is layout.cls:
            values = layout.cls() if layout.holds_token and layout.form == STRUCT else None
        if values is None or (not layout.size and _is_presence(layout, values)):
            return
        if not layout.size and count is not None:
            raise ArgumentTypeError(f"{layout.name} has no value to give: pass the class, for the entities that get it")
        if count is None or hasattr(values, "_wb_schema") or _is_one_value(layout, values):
            self.memory = self._encoded = layout.encode(world, (values,))
        else:
            self._pack_many(values, count)

    def _pack_many(self, values: Any, count: int) -> None:
        layout = self.layout
        self.stride = layout.size
        values = _from_table(layout, values)
        if _is_packed(layout, values, count):
            self.memory = values
            return
        if not hasattr(values, "keys") and not hasattr(values, "__array__"):
            if not isinstance(values, Iterable):
                raise ArgumentTypeError(f"expected one {layout.name}, or an array or list of them, not {values!r:.80}")
            values = list(values)
        elif not layout.holds_token:
            self.memory = self._pack_arrays(values, count)
            return
        elif hasattr(values, "keys") or isinstance(values, _columns.Column) or np.asarray(values).dtype.names:
            values = _rows_of(layout, values, count)
        if len(values) != count:
            raise ArgumentError(f"{layout.name} needs {count} values, one per entity, not {len(values)}")
        self.memory = self._encoded = layout.encode(self._world, values)

    def _pack_arrays(self, values: Any, count: int) -> bytearray:
        layout, world = self.layout, self._world
        default = bytearray(layout.size)
        world._call(_native.wb_value_copy, world._handle, layout.id, default, None)
        memory = default * count
        try:
            _columns.fill(_columns.view(_columns.Rows(None, layout, memory, count, True)), values)
        except ArgumentError as error:
            raise ArgumentError(f"{layout.name}, for {count} entities: {error}") from None
        return memory

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._encoded is not None:
            self.layout.release(self._world, self._encoded)


def _is_presence(layout: Layout, values: Any) -> bool:
    """Whether it says no more than that a type without data is there. A mask says more, and must not be ignored."""
    if isinstance(values, list | tuple):
        return all(_is_presence(layout, value) for value in values)
    if isinstance(values, Mapping):
        return not values
    return values is True or values is layout.cls or isinstance(values, (layout.cls, _columns.Column))


def _from_table(layout: Layout, values: Any) -> Any:
    """Unwraps a Series and a DataFrame without column names, and picks a type's fields out of `Query.columns`."""
    if not hasattr(values, "keys"):
        return values
    keys = list(values.keys())
    if hasattr(values, "__array__") and not any(isinstance(key, str) for key in keys):
        return np.asarray(values)
    fields = {key: values[key] for key in keys if isinstance(key, str) and key.startswith(f"{layout.name}.")}
    return _columns.unflatten(layout.name, fields) if fields else values


def _is_one_value(layout: Layout, values: Any) -> bool:
    """Whether it is one value for all: a number, a str, or a number for each of several fields."""
    scalars = int | float | str | np.generic
    if isinstance(values, scalars):
        return len(layout.fields) == 1
    return (
        isinstance(values, tuple | list)
        and len(values) == len(layout.fields) > 1
        and all(isinstance(value, scalars) for value in values)
    )


def _is_packed(layout: Layout, values: Any, count: int) -> bool:
    if not isinstance(values, np.ndarray) or not layout.uniform or not values.flags.c_contiguous:
        return False
    dtype, width = layout.uniform
    shapes = ((count, width), (count,)) if width == 1 else ((count, width),)
    return values.dtype == dtype and values.shape in shapes and values.nbytes == count * layout.size


def _rows_of(layout: Layout, values: Any, count: int) -> list[dict[str, Any]]:
    """Turns values that are given field by field into one dict per entity."""
    fields: dict[str, list[Any]] = {}
    for attribute, field in _columns.split(layout, values).items():
        if attribute not in layout.fields:
            raise layout.no_field(attribute)
        if isinstance(field, _columns.Column | Mapping):
            fields[attribute] = _rows_of(layout.fields[attribute][0], field, count)
        else:
            fields[attribute] = (
                list(field) if isinstance(field, Iterable) and not isinstance(field, str) else [field] * count
            )
        if len(fields[attribute]) != count:
            raise ArgumentError(f"{layout.name}.{attribute} needs {count} values, not {len(fields[attribute])}")
    return [{attribute: field[index] for attribute, field in fields.items()} for index in range(count)]


def components_of(given: Iterable[Any]) -> list[tuple[Any, Any]]:
    """(component, values) pairs from a mix of values, classes, lists of them, and dicts from class to values."""
    pairs: list[tuple[Any, Any]] = []
    for item in given:
        if isinstance(item, Mapping):
            pairs += item.items()
        elif isinstance(item, list | tuple | set):
            pairs += components_of(item)
        else:
            pairs.append((item, None))
    return pairs

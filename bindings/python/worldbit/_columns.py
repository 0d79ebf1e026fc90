"""Columns: many values of one type, as NumPy arrays field by field."""

import functools
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._abi import Ids
from ._errors import ArgumentError, ArgumentTypeError, Error, FieldError, RangeError, ReadOnlyError
from ._layout import ARRAY, STRUCT, Layout
from ._views import blame

if TYPE_CHECKING:
    from ._registry import Registry


class Rows(NamedTuple):
    """The memory of a column."""

    world: "Registry | None"
    """Needed for strings and lists only. Without it, a kept column does not keep its world open."""
    layout: Layout
    memory: Any
    length: int
    writable: bool
    entities: Ids | None = None
    """Strings and lists are written by id, since only the world knows whether a row is still in use."""
    present: NDArray[np.bool_] | None = None


class _Part(NamedTuple):
    """A field, or all of the value, in every row."""

    rows: Rows
    layout: Layout
    offset: int
    path: tuple[str, ...]
    shape: tuple[int, ...]
    strides: tuple[int, ...]


class Column:
    """One component of many entities. Each field is an attribute: an array, or another Column for a nested struct.

    `array` is all fields as one (n, k) array, if they are numbers of one type. `present` says which rows have an
    optional term. Strings and lists come as read-only arrays of objects; assign to the field to replace them.
    """

    # These are not defined on the class, so that a field of the same name wins. Whatever is looked up is kept in the
    # instance's dict, and costs no call the second time.
    array: NDArray[Any]
    present: NDArray[np.bool_]
    _wb_part: _Part

    def __init__(self, part: _Part) -> None:
        self.__dict__["_wb_part"] = part

    def __len__(self) -> int:
        return self._wb_part.shape[0]

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith(("__", "_wb_")):
            raise AttributeError(attribute)
        part = self._wb_part
        if attribute in part.layout.fields:
            value = _value_of(_field_of(part, attribute))
            if part.layout.fields[attribute][0].holds_token and not isinstance(value, Column):
                return value
        elif attribute == "array":
            value = _matrix_of(part)
        elif attribute == "present":
            value = np.ones(len(self), np.bool_) if part.rows.present is None else part.rows.present
        else:
            raise part.layout.no_field(attribute)
        self.__dict__[attribute] = value
        return value

    def __setattr__(self, attribute: str, value: Any) -> None:
        # `column.x += 1` has changed the array in place, and then assigns it to itself.
        if self.__dict__.get(attribute, self) is not value:
            _assign(self, attribute, value)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        matrix = _matrix_of(self._wb_part)
        return np.array(matrix, dtype) if copy else np.asarray(matrix, dtype)

    def __reduce__(self) -> NoReturn:
        raise ArgumentTypeError("a Column cannot be copied or pickled: do that to its fields, which are arrays")

    def __dir__(self) -> Iterable[str]:
        return sorted({*self._wb_part.layout.fields, "array", "present"})

    def __repr__(self) -> str:
        return f"<Column of {len(self)} {self._wb_part.layout.name}: {', '.join(self._wb_part.layout.fields)}>"


def view(rows: Rows) -> Any:
    """A Column; or for a relation, the array of its targets."""
    layout = rows.layout
    return _value_of(_Part(rows, layout, 0, (), (rows.length,), (layout.size,)))


def owned(world: "Registry", layout: Layout, memory: bytearray, count: int) -> Any:
    """A view of a copy, whose strings and lists are borrowed and therefore decoded at once."""
    result = view(Rows(world if layout.holds_token else None, layout, memory, count, True))
    pending = [result] if layout.holds_token and isinstance(result, Column) else []
    while pending:
        column = pending.pop()
        for attribute, (field, _) in column._wb_part.layout.fields.items():
            if field.holds_token:
                value = column.__dict__[attribute] = getattr(column, attribute)
                if isinstance(value, Column):
                    pending.append(value)
                else:
                    value.flags.writeable = True
    return result


def fields_of(column: Column) -> dict[str, Any]:
    return {attribute: getattr(column, attribute) for attribute in column._wb_part.layout.fields}


def flatten(name: str, value: Any) -> Iterator[tuple[str, NDArray[Any]]]:
    """One-dimensional copies of every field, named like "Body.bounds.size[1]"."""
    if isinstance(value, Column):
        for attribute, field in fields_of(value).items():
            yield from flatten(f"{name}.{attribute}", field)
    elif value.ndim == 1:
        yield name, value.copy()
    else:
        for index in range(value.shape[1]):
            yield from flatten(f"{name}[{index}]", value[:, index])


def unflatten(name: str, flat: dict[str, Any]) -> Any:
    """Undoes `flatten`: nested dicts of fields, with the items of fixed arrays side by side again."""
    if name in flat:
        return flat[name]
    inner = [key.removeprefix(name) for key in flat if key.startswith((f"{name}.", f"{name}["))]
    if attributes := dict.fromkeys(rest[1:].split(".")[0].split("[")[0] for rest in inner if rest[0] == "."):
        return {attribute: unflatten(f"{name}.{attribute}", flat) for attribute in attributes}
    if not inner:
        raise ArgumentError(f"the table has no column {name}")
    count = len({rest.split("]")[0] for rest in inner})
    return _side_by_side([unflatten(f"{name}[{index}]", flat) for index in range(count)])


def _side_by_side(items: list[Any]) -> Any:
    if isinstance(items[0], dict):
        return {key: _side_by_side([item[key] for item in items]) for key in items[0]}
    return np.stack(items, axis=1)


def _field_of(part: _Part, attribute: str) -> _Part:
    layout, offset = part.layout.fields[attribute]
    return _Part(part.rows, layout, part.offset + offset, (*part.path, attribute), part.shape, part.strides)


def _value_of(part: _Part) -> Any:
    layout = part.layout
    if layout.form == STRUCT:
        return Column(part)
    if layout.dtype is not None:
        return _array(part, layout.dtype, part.shape, part.strides)
    if layout.form == ARRAY and layout.item and not layout.holds_token:
        shape, strides = (*part.shape, layout.count), (*part.strides, layout.item.size)
        return _value_of(part._replace(layout=layout.item, shape=shape, strides=strides))
    assert part.rows.world is not None
    return part.rows.world._locked(_decode_objects, part)


def _array(part: _Part, dtype: np.dtype[Any], shape: tuple[int, ...], strides: tuple[int, ...]) -> NDArray[Any]:
    if part.rows.length:
        return np.ndarray(shape, dtype, part.rows.memory, part.offset, strides)
    empty = np.empty(shape, dtype)
    empty.flags.writeable = part.rows.writable
    return empty


def _matrix_of(part: _Part) -> NDArray[Any]:
    if not part.layout.uniform:
        names = ", ".join(part.layout.fields) or "none"
        raise FieldError(
            f"{part.layout.name} has no `array`, as its fields are not numbers of one type; use them: {names}"
        )
    dtype, width = part.layout.uniform
    return _array(part, dtype, (*part.shape, width), (*part.strides, dtype.itemsize))


def _decode_objects(part: _Part) -> NDArray[Any]:
    rows = part.rows
    assert rows.world is not None
    objects = np.empty(rows.length, object)
    start = _native.address_of(rows.memory) + part.offset
    for index in range(rows.length):
        # A row that has gone since the batch was handed out has released its strings, and reads as empty.
        try:
            objects[index] = part.layout.decode(rows.world, start + index * rows.layout.size)
        except Error:
            if not _native.wb_world_state(rows.world._handle):
                raise
            objects[index] = part.layout.decode(rows.world, None)
    objects.flags.writeable = False
    return objects


def _assign(column: Column, attribute: str, value: Any) -> None:
    part = column._wb_part
    if attribute not in part.layout.fields and attribute != "array":
        raise part.layout.no_field(attribute)
    if not part.rows.writable:
        raise ReadOnlyError(f"this query only reads {part.rows.layout.name}: ask for wb.Mut[...] to write it")
    try:
        if attribute not in part.layout.fields:
            fill(column.array, value)
        elif (field := _field_of(part, attribute)).layout.holds_token and field.layout.form != STRUCT:
            _assign_objects(column, field, value)
        else:
            fill(getattr(column, attribute), value)
    except Error as error:
        blame(error, part.layout.name, attribute)
        raise


def _assign_objects(column: Column, field: _Part, values: Any) -> None:
    rows = field.rows
    values = [values] * rows.length if isinstance(values, str) else list(values)
    if len(values) != rows.length:
        raise ArgumentError(f"{'.'.join(field.path)} needs {rows.length} values, one per row, not {len(values)}")
    if rows.entities is None or rows.world is None:
        column.__dict__[field.path[-1]] = np.fromiter(values, object, rows.length)
        return
    for entity, value in zip(rows.entities.tolist(), values, strict=True):
        if rows.world._locked(_native.wb_has, rows.world._handle, entity, rows.layout.id):
            holder = functools.reduce(getattr, field.path[:-1], rows.world.mut(entity, rows.layout.cls))
            setattr(holder, field.path[-1], value)


def fill(target: Any, value: Any) -> None:
    """Copies into an array or a Column, broadcasting as NumPy does but refusing a number that would not survive."""
    if isinstance(target, Column):
        for attribute, each in split(target._wb_part.layout, value).items():
            _assign(target, attribute, each)
        return
    source = _exact(_as_array(value), target.dtype)
    try:
        target[...] = source
    except ValueError:
        raise ArgumentError(f"expected an array of shape {target.shape}, not {source.shape}") from None


def split(layout: Layout, value: Any) -> dict[str, Any]:
    """A struct's fields, from anything that has them by name or as the columns of a matrix."""
    if isinstance(value, Column):
        return fields_of(value)
    if hasattr(value, "keys"):
        return {key: value[key] for key in value.keys()}  # noqa: SIM118 - a DataFrame iterates, a Series does not
    if hasattr(value, "_wb_schema"):
        return {attribute: getattr(value, attribute) for attribute in layout.fields}
    array = _as_array(value)
    if array.dtype.names:
        return {name: array[name] for name in array.dtype.names}
    width = layout.uniform[1] if layout.uniform else len(layout.fields)
    if layout.uniform and (array.ndim == 0 or array.shape[-1] == width):
        return {"array": array} if "array" not in layout.fields else _by_position(layout, array)
    if array.ndim and array.shape[-1] == len(layout.fields) > 1:
        return _by_position(layout, array)
    if len(layout.fields) == 1:
        return {next(iter(layout.fields)): array[:, 0] if array.shape[1:] == (1,) else array}
    raise ArgumentError(f"{layout.name} takes an array of shape (n, {width}), not {array.shape}")


def _by_position(layout: Layout, array: NDArray[Any]) -> dict[str, Any]:
    if len(layout.fields) == 1:
        return {"array": array}
    return {attribute: array[..., index] for index, attribute in enumerate(layout.fields)}


def _as_array(value: Any) -> NDArray[Any]:
    try:
        return np.asarray(value)
    except ValueError:
        raise ArgumentError("expected an array, or lists that all have one length") from None


def _exact(source: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    if source.dtype == dtype:
        return source
    if source.dtype.kind not in "biufO":
        raise ArgumentTypeError(f"expected numbers, not {source.dtype} values")
    try:
        with np.errstate(over="raise", invalid="raise"):
            converted = source.astype(dtype)
    except (FloatingPointError, OverflowError):
        raise RangeError(f"a value does not fit the type {dtype}") from None
    except (TypeError, ValueError):
        raise ArgumentTypeError("expected numbers") from None
    if dtype.kind != "f" and not np.can_cast(source.dtype, dtype) and (lost := converted != source).any():
        raise RangeError(f"{source[lost].flat[0]} does not fit the type {dtype}")
    return converted


def as_ids(entities: Any) -> Ids:
    """Ids from an array of any integer type, from any iterable, or from one id."""
    if isinstance(entities, Iterable) and not hasattr(entities, "__array__"):
        entities = list(entities)
    try:
        array = np.atleast_1d(entities)
    except ValueError:
        raise ArgumentTypeError("expected a flat list of entity ids") from None
    if array.ndim != 1 or array.dtype.kind == "b":
        raise ArgumentTypeError(f"expected a flat list of entity ids, not {array.dtype} values of shape {array.shape}")
    return np.ascontiguousarray(_exact(array, np.dtype(np.uint64)))

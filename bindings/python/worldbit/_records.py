"""Records: the structs that a reflected method gives in a buffer."""

from collections.abc import Iterator
from typing import Any, Generic, SupportsIndex, TypeVar

from . import _columns, _native
from ._errors import ArgumentTypeError
from ._layout import Layout
from ._registry import Registry

T = TypeVar("T")


class Records(_columns.Column, Generic[T]):
    """A copy of several structs. It has an array per field, like any `Column`, and also the values one by one."""

    _wb_values: list[T] | None = None

    def __iter__(self) -> Iterator[T]:
        return iter(self._wb_decode(Registry(), range(len(self))) if self._wb_values is None else self._wb_values)

    def __getitem__(self, index: SupportsIndex) -> T:
        if not isinstance(index, SupportsIndex):
            raise ArgumentTypeError(f"records go by one integer, not {index!r:.80}: index a field, which is an array")
        if not -len(self) <= index.__index__() < len(self):
            raise IndexError(f"index {index} is out of range for {len(self)} records")
        row = index.__index__() % len(self)
        return self._wb_decode(Registry(), range(row, row + 1))[0] if self._wb_values is None else self._wb_values[row]

    def __reduce__(self) -> tuple[Any, ...]:  # type: ignore[override]
        """Copied or pickled, they are a list, which a method takes as well."""
        return list, (list(self),)

    def _wb_decode(self, world: Registry, rows: range) -> list[T]:
        """Only strings and lists need a real world."""
        layout, start = self._wb_part.layout, _native.address_of(self._wb_part.rows.memory)
        return [layout.decode(world, start + row * layout.size) for row in rows]


def records_of(world: Registry, layout: Layout, memory: bytearray, count: int) -> Any:
    """Records; or an array, for enums. Strings and lists are borrowed, and therefore decoded at once."""
    column = _columns.owned(world, layout, memory, count)
    if not isinstance(column, _columns.Column):
        return column
    records: Records[Any] = Records(column._wb_part)
    vars(records).update(vars(column))
    if layout.holds_token:
        vars(records)["_wb_values"] = records._wb_decode(world, range(count))
    return records

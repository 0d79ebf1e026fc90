"""Event channels: one per event type, read at its own pace by each reader."""

from array import array
from collections.abc import Iterator
from typing import Generic, TypeVar

import numpy as np

from . import _columns, _native
from ._columns import Column
from ._layout import Layout
from ._owned import Owned
from ._registry import Registry, locked

T = TypeVar("T")


class Reader(Owned, Generic[T]):
    """A cursor into a channel, which sees the events sent after `World.reader` made it."""

    missed = 0
    """How many events the channel had dropped before the last read, because this reader fell behind."""

    def __init__(self, world: Registry, event: type[T] | str, handle: int | None = None) -> None:
        """Given a `handle`, it stands for a reader that something else owns."""
        self._world = world
        self._event = world._id(event)
        if handle is None:
            self._create(world, _native.wb_reader_create, _native.wb_reader_destroy, self._event)
        else:
            self._handle = handle

    @property
    def pending(self) -> int:
        """How many events the next read would return."""
        return self._world._ask(_native.wb_reader_pending, self._handle)

    def _take(self) -> tuple[Layout, bytearray, int]:
        layout = self._world._codec(self._event)
        pointer, count, missed = np.zeros(1, np.uintp), array("I", (0,)), array("Q", (0,))
        self._world._call(_native.wb_reader_read, self._handle, pointer, count, missed)
        self.missed = missed[0]
        return layout, bytearray(_native.memory_at(int(pointer[0]), count[0] * layout.size)), count[0]

    @locked
    def read(self) -> list[T]:
        """Takes the unread events, oldest first."""
        layout, memory, count = self._take()
        start = _native.address_of(memory)
        return [layout.decode(self._world, start + i * layout.size) for i in range(count)]

    @locked
    def read_many(self) -> Column:
        """Takes the unread events as arrays, field by field."""
        column: Column = _columns.owned(self._world, *self._take())
        return column

    def __iter__(self) -> Iterator[T]:
        return iter(self.read())

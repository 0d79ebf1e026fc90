"""The part of `World` that works on many entities in one call. Each checks every id first, and changes all or none."""

import contextlib
import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _abi, _columns, _native
from ._abi import Ids
from ._columns import Column, as_ids
from ._entities import place
from ._errors import ArgumentError, ArgumentTypeError, RangeError
from ._packing import Packed, components_of
from ._registry import Registry, locked

Many: TypeAlias = NDArray[np.integer[Any]] | Iterable[SupportsIndex]
"""Entity ids: an array of any integer type, or any iterable."""


def check_count(count: SupportsIndex, what: str) -> int:
    try:
        number = operator.index(count)
    except TypeError:
        raise ArgumentTypeError(f"the number of {what} must be an integer, not {count!r:.80}") from None
    if not 0 <= number < 2**32:
        raise RangeError(f"the number of {what} must be between 0 and {2**32 - 1}, not {count}")
    return number


class Bulk(Registry):
    """Values for many entities can be one value for all; a list of values; an (n, k) or a structured array; a Column;
    or a dict or DataFrame with an array per field, where missing fields get their defaults.
    """

    @locked
    def spawn_many(
        self,
        count: SupportsIndex,
        *components: object,
        kind: type | str | None = None,
        cluster: SupportsIndex | None = None,
        chunk: SupportsIndex | None = None,
    ) -> Ids:
        """Creates `count` entities and returns their ids.

        A component is a class or a value, as for `spawn`, or a dict from classes to their values for each entity.
        """
        count = check_count(count, "entities")
        where = place(self, kind, cluster, chunk)
        with contextlib.ExitStack() as stack:
            packed = [stack.enter_context(Packed(self, *pair, count)) for pair in components_of(components)]
            types = _abi.numbers((each.layout.id for each in packed), "types")
            values = _abi.pointer_table([each.memory for each in packed])
            strides = _abi.numbers((each.stride for each in packed), "strides")
            ids = np.empty(count, np.uint64)
            self._call(_native.wb_spawn_many, self._handle, where, types, values, strides, len(packed), ids, count)
        return ids

    @locked
    def get_many(self, entities: Many, type: type | str) -> Column:
        """Copies one component of each entity. Changing the copy does not change the world: give it to `set_many`."""
        ids, layout = as_ids(entities), self._layout(type)
        memory = bytearray(len(ids) * layout.size)
        self._call(_native.wb_get_many, self._handle, ids, len(ids), layout.id, memory)
        column: Column = _columns.owned(self, layout, memory, len(ids))
        return column

    def add_many(self, entities: Many, component: object, values: object = None) -> None:
        """Adds a component or tag to each entity that lacks it. `component` may be a dict, as for `spawn_many`."""
        self._write_many(_native.wb_add_many, entities, component, values)

    def set_many(self, entities: Many, component: object, values: object = None) -> None:
        """Writes a component of each entity, adding it if need be. `component` may be a dict, as for `spawn_many`."""
        self._write_many(_native.wb_set_many, entities, component, values)

    @locked
    def _write_many(self, write: Callable[..., int], entities: Many, component: object, values: object) -> None:
        ids = as_ids(entities)
        if isinstance(component, Column):
            component, values = component._wb_part.layout.cls, component
        if values is not None and isinstance(component, Mapping):
            raise ArgumentError("give the values in the dict or after the class, not both")
        pairs = components_of([component]) if values is None else [(component, values)]
        with contextlib.ExitStack() as stack:
            for packed in [stack.enter_context(Packed(self, given, each, len(ids))) for given, each in pairs]:
                self._call(write, self._handle, ids, len(ids), packed.layout.id, packed.memory, packed.stride)

    def remove_many(self, entities: Many, type: type | str) -> None:
        """Removes a component, a tag or a relation's links from each entity."""
        ids = as_ids(entities)
        self._call(_native.wb_remove_many, self._handle, ids, len(ids), self._id(type))

    def link_many(self, sources: Many, relation: type | str, targets: Many | SupportsIndex) -> None:
        """Links source i to target i, or all of them to one target."""
        ids, ends = as_ids(sources), as_ids(targets)
        self._call(_native.wb_link_many, self._handle, ids, len(ids), self._id(relation), ends, len(ends))

    def destroy_many(self, entities: Many) -> None:
        """Destroys the entities. One that is listed twice, or dies with another, is destroyed once."""
        ids = as_ids(entities)
        self._call(_native.wb_destroy_many, self._handle, ids, len(ids))

    def unload_many(self, entities: Many) -> None:
        """Frees the entities' data and keeps their ids reserved."""
        ids = as_ids(entities)
        self._forget_views()
        self._call(_native.wb_unload_many, self._handle, ids, len(ids))

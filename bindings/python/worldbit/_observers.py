"""Observers: code that runs when something happens to an entity, or a queue of what happened."""

import typing
from array import array
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from . import _abi, _native
from ._abi import Ids, Struct, StructAt
from ._errors import ArgumentTypeError
from ._guest import Guest, guest_handle
from ._notices import Notice, On
from ._registry import Registry, locked
from ._terms import Filters, Selection


def _is_function(given: object) -> bool:
    return callable(given) and not isinstance(given, type) and typing.get_origin(given) is None


class Observer:
    """`World.observe` makes one. It lives until it, its guest or its world is closed, whether or not it is kept."""

    def __init__(
        self,
        world: Registry,
        on: On | type | str,
        terms: tuple[Any, ...],
        filters: Filters,
        callback: Callable[[Notice], object] | None,
        type: type | str | None,
        streaming: bool,
        guest: Guest | None,
    ) -> None:
        self._world = world
        if callback is None and terms and _is_function(terms[-1]):
            callback, terms = terms[-1], terms[:-1]
        selection = Selection(terms, filters)
        if callback is not None and not callable(callback):
            raise ArgumentTypeError(f"callback must be a function of one notice, not {callback!r:.80}")
        observed = type if isinstance(on, On) else on
        members = {
            "on": on if isinstance(on, On) else On.TRIGGER,
            "type": None if observed is None else world._id(observed),
            "flags": _native.WB_OBSERVE_STREAMING if streaming else 0,
            "query": selection.descriptor(world),
            "guest": guest_handle(guest, world),
        }

        def create(**more: object) -> int:
            return self._create(Struct("wb_observer_desc", **members, **more))

        if callback is None:
            self._handle = create()
        else:
            self._handle = world._hand_over(
                (callback, Notice, selection.plan(world)),
                lambda cell: create(callback=_native.ON_NOTICE, user=cell, release=_native.RELEASE_CELL),
            )

    def _create(self, desc: Struct) -> int:
        return _abi.result(self._world._call, _native.wb_observer_create, self._world._handle, desc.memory)

    @property
    def enabled(self) -> bool:
        """A disabled observer misses what happens meanwhile."""
        return bool(self._world._ask(_native.wb_observer_is_enabled, self._handle))

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        self._world._call(_native.wb_observer_set_enabled, self._handle, bool(enabled))

    def _take(self) -> tuple[int, int, int]:
        """The address of the queued notices, their stride and their count."""
        pointer, count = np.zeros(1, np.uintp), array("I", (0,))
        self._world._call(_native.wb_observer_drain, self._handle, pointer, count)
        address = int(pointer[0])
        return address, StructAt("wb_notice", address).struct_size if count[0] else 0, count[0]

    @locked
    def drain(self) -> list[Notice]:
        """Takes the notices of an observer that has no callback, oldest first."""
        address, stride, count = self._take()
        return [Notice(_native.read_notice(self._world, address + i * stride)) for i in range(count)]

    @locked
    def drain_entities(self) -> Ids:
        """As `drain`, but only each notice's entity, at the speed of an array."""
        address, stride, count = self._take()
        if not count:
            return np.empty(0, np.uint64)
        memory: Any = _native.memory_at(address, stride * count)
        ids: Ids = np.ndarray(count, np.uint64, memory, _native.NOTICE_ENTITY_OFFSET, (stride,)).copy()
        return ids

    @locked
    def close(self) -> None:
        """Removes the observer, from its own callback too. Closing it again does nothing."""
        status = _native.wb_observer_destroy(self._handle)
        _native.check(_native.WB_OK if status == _native.WB_ERROR_HANDLE else status)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

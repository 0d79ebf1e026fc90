"""Guests: owners of observers, hooks, attached objects and worlds, which go when their guest is closed."""

import functools
import weakref
from collections.abc import Callable
from typing import Self

from . import _abi, _native
from ._errors import ArgumentTypeError


class Guest:
    """Stands for one script or mod. Give it as `guest=`, and close it to remove all that the script added."""

    def __init__(self) -> None:
        """Creates a guest that owns nothing yet."""
        self._handle = _abi.result(_abi.call, _native.wb_guest_create)
        self._worlds: weakref.WeakSet[_native.WorldHandle] = weakref.WeakSet()
        self._closed = False

    def close(self) -> None:
        """Removes all that the guest owns, newest first. Closing it again does nothing."""
        close: Callable[[], None] = self._destroy
        for world in list(self._worlds):
            close = functools.partial(world._locked, close)
        close()

    def _destroy(self) -> None:
        if not self._closed:
            status = _native.wb_guest_destroy(self._handle)
            self._closed = status >= 0
            _native.check(status)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


# It keeps Python's attached objects apart from those of a host that shares the world, and is never closed.
_INTERPRETER = Guest()


def guest_handle(guest: Guest | None, world: _native.WorldHandle) -> int:
    """The handle to pass for something that is being added to this world."""
    if guest is None:
        return _INTERPRETER._handle
    if not isinstance(guest, Guest):
        raise ArgumentTypeError(f"guest must be a wb.Guest, not {guest!r:.80}")
    guest._worlds.add(world)
    return guest._handle

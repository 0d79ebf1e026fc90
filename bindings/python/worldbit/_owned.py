"""The life of a handle that was made from a world: a query, a reader, a command buffer or a checkpoint."""

from collections.abc import Callable
from typing import NoReturn, Self

from . import _abi, _native
from ._errors import ArgumentTypeError


class Owned:
    """Freed by `close`, by the end of a `with`, by the garbage collector, or with its world."""

    _owns = False
    _handle = 0

    def _create(
        self, world: _native.WorldHandle, create: Callable[..., int], destroy: Callable[[int], int], *args: object
    ) -> None:
        """Calls `create(world, *args, &handle)`. An object that only borrows its handle sets `_handle` instead."""
        self._handle = _abi.result(world._call, create, world._handle, *args)
        self._home, self._destroy, self._owns = world, destroy, True

    def __del__(self) -> None:
        # A finalizer may run on any thread, in the middle of any call.
        if self._owns:
            self._home._release_later(self._destroy, self._handle)

    def close(self) -> None:
        """Frees it without waiting for the garbage collector. Closing it again does nothing."""
        if self._owns and _native.wb_world_state(self._home._handle):
            self._home._call(self._destroy, self._handle)
        self._owns = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        name = type(self).__name__
        raise ArgumentTypeError(f"a {name} cannot be copied or pickled: do that to its world, and ask that for another")

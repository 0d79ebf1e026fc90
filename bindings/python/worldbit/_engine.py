"""`Engine`: the apps of a process, side by side."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import Self

import numpy as np

from . import _abi, _native
from ._app import App, seconds
from ._errors import ArgumentTypeError, Error, MissingError
from ._world import World


def _handle_of(app: object) -> int:
    if not isinstance(app, App):
        raise ArgumentTypeError(f"an engine lists apps, not {app!r:.80}")
    return app._handle


class Engine:
    """The apps of a process, side by side, as an editor and the games that it plays."""

    _handle = 0

    def __init__(self, *apps: App) -> None:
        """Creates an engine that lists these apps."""
        self._handle = _abi.result(_abi.call, _native.wb_engine_create, 0)
        self._apps: dict[int, App] = {}
        for app in apps:
            self.add(app)

    def add(self, app: App) -> App:
        """Lists an app, and returns it. Those that play in it join too."""
        self._call(_native.wb_engine_add, _handle_of(app))
        self._apps[app._handle], app._engine = app, self
        return app

    def remove(self, app: App) -> None:
        """Takes an app out of the engine, and leaves it alive."""
        self._call(_native.wb_engine_remove, _handle_of(app))
        self._apps.pop(app._handle)._engine = None

    def _call(self, function: Callable[..., int], *args: object) -> None:
        """Calls a function whose first parameter is the engine, while other threads are kept out of every app."""
        self._apps = {handle: app for handle, app in self._apps.items() if not app.closed}
        locks = [lock._locked for app in self._apps.values() for lock in (app._keeper, app.world)]
        call: list[Callable[..., object]] = [*locks, _abi.call]
        call[0](*call[1:], function, self._handle, *args)

    @property
    def apps(self) -> list[App]:
        """In the order that they were added."""
        return [self._apps[handle] for handle in _abi.listing(self._call, np.uint64, _native.wb_engine_list).tolist()]

    def __iter__(self) -> Iterator[App]:
        return iter(self.apps)

    def app_of(self, world: World) -> App:
        """The app that a world belongs to."""
        if not isinstance(world, World):
            raise ArgumentTypeError(f"app_of takes a world, not {world!r:.80}")
        handle = world._ask(_native.wb_world_app, world._handle)
        if handle not in self._apps:
            raise MissingError("the world belongs to no app of this engine")
        return self._apps[handle]

    def update(self, delta: float) -> None:
        """Runs a frame of each app. One that raises does not stop the others."""
        self._call(_native.wb_engine_update, seconds(delta, "delta"))

    def close(self) -> None:
        """Closes the engine and its apps, newest first. Closing it again does nothing."""
        if self._handle:
            for app in reversed(self.apps):
                app.close()
            self._call(_native.wb_engine_destroy)
            self._handle = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __del__(self) -> None:
        if not sys.is_finalizing():
            with contextlib.suppress(Error):
                self.close()

"""`App`: its life, its frames and its context."""

import enum
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Self, SupportsFloat, SupportsIndex, Unpack

import numpy as np

from . import _abi, _native
from ._abi import Struct
from ._app_base import Keeper, app_locked
from ._bulk import check_count
from ._descriptors import collect
from ._errors import ArgumentError, ArgumentTypeError, BusyError
from ._guest import Guest
from ._notices import Notice, On
from ._observers import Observer
from ._plugins import Plugins
from ._registry import Registry
from ._resources import Resources
from ._schema import Category
from ._systems import Systems
from ._terms import Filters
from ._travel import Levels
from ._world import WorldConfig, world_config

if TYPE_CHECKING:
    from ._engine import Engine

_STEPS_PER_CALL = 64


class Context(enum.IntEnum):
    """What an app is for."""

    GAME = _native.WB_CONTEXT_GAME
    EDITOR = _native.WB_CONTEXT_EDITOR
    """Runs only `in_editor` systems, and its time stands still."""
    PLAY_IN_EDITOR = _native.WB_CONTEXT_PLAY_IN_EDITOR
    EDITOR_PREVIEW = _native.WB_CONTEXT_EDITOR_PREVIEW
    GAME_PREVIEW = _native.WB_CONTEXT_GAME_PREVIEW
    INACTIVE = _native.WB_CONTEXT_INACTIVE
    """Its frames do nothing."""


def seconds(given: object, what: str) -> float:
    if not isinstance(given, SupportsFloat) or (isinstance(given, np.ndarray) and given.ndim):
        raise ArgumentTypeError(f"{what} must be a number of seconds, not {given!r:.80}")
    return float(given)


class _Follower(Observer):
    """An observer that follows its app from world to world."""

    def __init__(self, app: "App") -> None:
        self._app = app

    @property
    def _world(self) -> Registry:
        return self._app._keeper if self._app.closed else self._app.world

    @_world.setter
    def _world(self, world: Registry) -> None:
        """It is always the app's."""

    def _create(self, desc: Struct) -> int:
        return _abi.result(self._app._call, _native.wb_app_observe, desc.memory)


class App(Systems, Resources, Plugins, Levels):
    """A current world, the systems that run on it frame by frame, and all that outlives a level."""

    def __init__(
        self,
        *types: object,
        context: Context = Context.GAME,
        fixed_delta: float = 1 / 60,
        max_steps: SupportsIndex = 8,
        default_level: str | None = None,
        standard_plugins: bool = True,
        **config: Unpack[WorldConfig],
    ) -> None:
        """Creates an app with the standard plugins, and registers `types`. The other keywords are those of `World`."""
        if not seconds(fixed_delta, "fixed_delta") or not max_steps:
            raise ArgumentError(f"fixed_delta and max_steps must be above 0, not {fixed_delta} and {max_steps}")
        keeper = Keeper()
        world = world_config(config, keeper)
        settings = {"context": context, "max_steps": max_steps, "default_level": default_level}
        desc = Struct("wb_app_config", world=world, fixed_delta=float(fixed_delta), guest=world.guest, **settings)
        self._take(_abi.result(_abi.call, _native.wb_app_create, desc.memory), keeper)
        if standard_plugins:
            self._call(_native.wb_plugin_add_standard)
        self.register_all(*types)

    @app_locked
    def register_all(self, *types: object) -> Self:
        """Registers types in the app's world, at any time. Its later worlds have them too."""
        schemas = collect(types)
        self.world.register_all(schema.cls for schema in schemas)
        self._resources.clear()  # A new type may have the short name of a plugin's.
        for schema in schemas:
            if schema.category is Category.RESOURCE:
                self._declare_resource(schema.cls)
        return self

    def update(self, delta: float) -> None:
        """Runs one frame of `delta` seconds. If anything in it raises, the rest still runs, and then this raises."""
        self._call(_native.wb_app_update, seconds(delta, "delta"))

    def step(self, count: SupportsIndex = 1) -> None:
        """Runs `count` frames of exactly one fixed step each, paused or not."""
        # Native systems never look for Ctrl-C, so the interpreter gets a turn between short runs.
        left = check_count(count, "steps")
        while left > _STEPS_PER_CALL:
            self._call(_native.wb_app_step, _STEPS_PER_CALL)
            left -= _STEPS_PER_CALL
        self._call(_native.wb_app_step, left)

    @property
    def in_fixed_step(self) -> bool:
        """Whether a fixed step is running."""
        return bool(self._describe().in_fixed_step)

    @property
    def paused(self) -> bool:
        """While paused, time stands still and only Startup, Last and `while_paused` systems run."""
        return bool(self._describe().paused)

    @paused.setter
    def paused(self, paused: bool) -> None:
        self._call(_native.wb_app_set_paused, bool(paused))

    @property
    def context(self) -> Context:
        """What the app is for, which decides what its frames run."""
        return Context(self._describe().context)

    @context.setter
    def context(self, context: Context) -> None:
        self._call(_native.wb_app_set_context, context)

    @app_locked
    def observe(
        self,
        on: On | type | str,
        *terms: object,
        callback: Callable[[Notice], object] | None = None,
        type: type | str | None = None,
        streaming: bool = False,
        guest: Guest | None = None,
        **filters: Unpack[Filters],
    ) -> Observer:
        """As `World.observe`, but the observer follows the app from world to world."""
        follower = _Follower(self)
        Observer.__init__(follower, self.world, on, terms, filters, callback, type, streaming, guest)
        return follower

    @app_locked
    def play_in_editor(self) -> "App":
        """A second app over a clone of this one's world, with its plugins, systems and levels. Close it to stop.

        Its app-scoped resources are its own. A Startup system that has run here does not run again.
        """
        play = self._keeper.app(_abi.result(self._call, _native.wb_app_play_in_editor))
        play._system_names.update(self._system_names)
        play._plugins.update(self._plugins)
        play._engine = self._engine
        if self._engine:
            self._engine._apps[play._handle] = play
        return play

    _engine: "Engine | None" = None

    @property
    def closed(self) -> bool:
        """Whether it was closed: by `close`, or with its engine or its guest. Any thread may ask."""
        try:
            return not self._keeper._locked(_native.wb_app_world, self._handle)
        except BusyError:
            return self._handle not in self._keeper.apps

    def close(self) -> None:
        """Runs the shutdown hooks and the plugins' cleanups, and frees the app. Closing it again does nothing."""
        try:
            if not self.closed:
                self._call(_native.wb_app_destroy)
        finally:
            if self._handle and self.closed:
                self._keeper.apps.pop(self._handle, None)
                self._resources.clear()
                self._worlds.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __del__(self) -> None:
        if self._handle and not sys.is_finalizing():
            self.close()

    def __reduce__(self) -> tuple[object, ...]:
        raise ArgumentTypeError("an app cannot be pickled or copied: make another, and give it app.world.save()")

    def __repr__(self) -> str:
        return "<App, closed>" if self.closed else f"<App, {self.context.name}, of {len(self.world)} entities>"

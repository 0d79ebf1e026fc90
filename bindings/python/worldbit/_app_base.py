"""The ground floor of `App`: its handle, its worlds, and the keeper of the objects that the library holds for it."""

import contextlib
import functools
import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Concatenate, Self, TypeVar, cast

import numpy as np

from . import _abi, _native
from ._decorators import BUILTINS, resource
from ._fields import u64
from ._guest import Guest, guest_handle
from ._registry import P, R, Registry
from ._world import World

if TYPE_CHECKING:
    from ._app import App


@resource(scope="world")
class Time:
    """Simulation time. It is saved and rolled back with the world, so a restored world takes the same steps again."""

    delta: float = 0.0
    """Scaled seconds in this frame; in a fixed step, `fixed_delta`. 0 while paused."""
    elapsed: float = 0.0
    fixed_delta: float = 0.0
    """Seconds in a fixed step. This, `scale` and `max_steps` may be changed at any time."""
    scale: float = 0.0
    accumulator: float = 0.0
    """Seconds that no fixed step has used yet."""
    alpha: float = 0.0
    """How far the frame lies between the last fixed step and the next, from 0 to below 1."""
    frame: u64 = 0
    step: u64 = 0
    max_steps: u64 = 0
    """The most fixed steps in one frame."""


class Keeper(Registry):
    """Holds the callbacks of an app and of those that play in it, which outlive any one world.

    It is no world, but it is their gate: one thread at a time is inside any of these apps and their worlds.
    """

    def __init__(self) -> None:
        self.apps: dict[int, AppBase] = {}
        self.guests: set[int] = set()
        """Those under which Python has inserted objects."""

    def app(self, handle: int) -> "App":
        """The object for an app. One that is being made to play in another gets its object here."""
        if handle not in self.apps:
            info = _abi.Struct("wb_app_info")
            _abi.call(_native.wb_app_describe, handle, info.memory)
            editor = self.apps.get(info.editor) or next(iter(self.apps.values()))
            type(editor).__new__(type(editor))._take(handle, self, dict(editor._classes))
        return cast("App", self.apps[handle])

    def _world_of_notice(self, handle: int) -> World:
        """The extension calls this to find the world that an observer or hook is told of."""
        return self.app(_native.wb_world_app(handle))._world_at(handle)


A = TypeVar("A", bound="AppBase")


def app_locked(method: Callable[Concatenate[A, P], R]) -> Callable[Concatenate[A, P], R]:
    """As `locked`, for a method of an app."""

    @functools.wraps(method)
    def call(self: A, /, *args: P.args, **keywords: P.kwargs) -> R:
        return self._keeper._locked(functools.partial(method, self, *args, **keywords))

    return call


class AppBase:
    _handle = 0

    def _take(self, handle: int, keeper: Keeper, classes: dict[str, type] | None = None) -> Self:
        self._handle = handle
        self._keeper = keeper
        self._classes = classes or {**BUILTINS, "Time": Time}
        self._worlds: dict[int, World] = {}
        self._system_names: weakref.WeakKeyDictionary[object, str] = weakref.WeakKeyDictionary()
        self._plugins: dict[str, object] = {}
        self._resources: dict[tuple[object, bool], tuple[int, object, Any]] = {}
        self._results: dict[int, contextlib.ExitStack] = {}
        keeper.apps[handle] = self
        return self

    @property
    def world(self) -> World:
        """The current world. Travel closes it and makes another, so do not keep it across frames."""
        return self._world_at(self._ask(_native.wb_app_world))

    def _world_at(self, handle: int) -> World:
        world = self._worlds.get(handle)
        if world is None:
            self._worlds = {known: each for known, each in self._worlds.items() if _native.wb_world_state(known)}
            world = self._worlds[handle] = World._wrap(handle, owns=False)
            world._classes = self._classes
            world._keeper = self._keeper
        return world

    def _call(self, function: Callable[..., int], *args: object) -> None:
        """Calls a function whose first parameter is the app, while other threads are kept out of it and its worlds."""
        self._keeper._locked(self.world._call, function, self._handle, *args)

    def _ask(self, function: Callable[..., int], *args: object) -> int:
        return self._keeper._ask(function, self._handle, *args)

    def _describe(self) -> _abi.Struct:
        info = _abi.Struct("wb_app_info")
        self._call(_native.wb_app_describe, info.memory)
        return info

    def _guest(self, guest: Guest | None) -> int:
        return guest_handle(guest, self._keeper)

    def _list_names(self, function: Callable[..., int], *args: object) -> list[str]:
        def read() -> list[str]:
            return [_native.text_at(int(each)) for each in _abi.listing(self._call, np.uintp, function, *args)]

        return self._keeper._locked(read)

    def _hand_over(self, held: object, give: Callable[[int], object]) -> None:
        """As `World._hand_over`. A callback's cell holds a tuple of functions of three numbers; see app.c."""
        self._keeper._hand_over(held, give)

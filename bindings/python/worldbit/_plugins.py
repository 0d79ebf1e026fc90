"""The part of `App` that adds plugins and hooks."""

import enum
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from . import _abi, _native
from ._abi import Struct, StructAt
from ._app_base import AppBase, app_locked
from ._errors import ArgumentTypeError, Error, make_error
from ._guest import Guest
from ._travel import Url, read_url
from ._world import World

if TYPE_CHECKING:
    from ._app import App


class Plugin:
    """A named part of an app. It may be built into several apps, so keep each one's state in a resource."""

    name: str | None = None
    """By default the class's."""
    dependencies: Iterable[object] = ()
    """Plugins and inserted resources that must be there first, by name or by class."""

    def build(self, app: "App") -> None:
        """Runs at once. What it adds belongs to the plugin, and is taken back if it raises."""

    def finish(self, app: "App") -> None:
        """Runs before the next frame, when the other plugins are there too."""

    def cleanup(self, app: "App") -> None:
        """Runs when the plugin or the app goes."""


AnyPlugin: TypeAlias = "Plugin | type[Plugin] | Callable[[App], object]"


class AppOn(enum.IntEnum):
    """When a hook runs."""

    INIT = _native.WB_APP_INIT
    SHUTDOWN = _native.WB_APP_SHUTDOWN
    BEFORE_TRAVEL = _native.WB_APP_BEFORE_TRAVEL
    """An exception calls the travel off."""
    WORLD_CHANGED = _native.WB_APP_WORLD_CHANGED
    """Another world is current: the destination, a transition level, or the origin again."""
    AFTER_TRAVEL = _native.WB_APP_AFTER_TRAVEL
    TRAVEL_FAILED = _native.WB_APP_TRAVEL_FAILED
    CONNECT = _native.WB_APP_CONNECT
    """The URL names a host. Connect to it and fill the notice's world, which then becomes current."""


@dataclass(frozen=True)
class AppNotice:
    """What an app's hook is told."""

    on: AppOn
    app: "App"
    world: World
    url: Url
    """The destination; empty for INIT and SHUTDOWN."""
    error: Error | None
    """Why the travel failed."""


class AppHook:
    """`App.add_hook` makes one. It lives until it, its guest or its app is closed, whether or not it is kept."""

    def __init__(self, app: AppBase, handle: int) -> None:
        self._app = app
        self._handle = handle

    def close(self) -> None:
        """Removes the hook. Closing it again does nothing."""
        status = self._app._keeper._locked(_native.wb_app_hook_remove, self._handle)
        _native.check(_native.WB_OK if status == _native.WB_ERROR_HANDLE else status)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _name_of(given: Any) -> str:
    """The name of a plugin, or of a resource's class."""
    if isinstance(given, str):
        return given
    name = getattr(getattr(given, "_wb_schema", given), "name", None)
    return name if isinstance(name, str) else str(getattr(given, "__name__", type(given).__name__))


class Plugins(AppBase):
    @app_locked
    def add_plugin(self, *plugins: AnyPlugin, guest: Guest | None = None) -> None:
        """Builds all of the plugins or none, each after those that it depends on. One that the app has is skipped.

        A plugin is a `Plugin`, any object with a `build` method, such a class, or a function of the app.
        """
        present = set(self.plugins())
        new = {
            id(each): each
            for each in plugins
            if _name_of(each) not in present or self._plugins.get(_name_of(each)) is not each
        }.values()
        cells: list[int] = []

        def add(handle: int, descs: list[Struct]) -> int:
            # Only the status says whether the library took the cells: any exception may come out of a build.
            offered, cells[:] = cells[:], []
            status: int = _native.wb_plugin_add(handle, _abi.struct_table(descs), len(descs))
            cells[:] = offered if status < 0 else []
            return status

        try:
            self._call(add, [self._plugin_descriptor(each, cells, guest) for each in new])
        finally:
            for cell in cells:
                _native.cell_release(cell)
            self._resources.clear()
        self._plugins.update((_name_of(each), each) for each in new)

    def _plugin_descriptor(self, given: Any, cells: list[int], guest: Guest | None) -> Struct:
        plugin = given() if isinstance(given, type) else given
        stages = (getattr(plugin, "build", plugin), getattr(plugin, "finish", None), getattr(plugin, "cleanup", None))
        if not callable(stages[0]):
            raise ArgumentTypeError(f"a plugin is an object with a build method, or a function, not {given!r:.80}")
        name, keeper = _name_of(given), self._keeper
        needs = getattr(plugin, "dependencies", ())
        dependencies = [_name_of(each) for each in ((needs,) if isinstance(needs, str | type) else needs)]

        def run(app: int, stage: int, unused: int) -> None:
            try:
                if function := stages[stage]:
                    function(keeper.app(app))
            except BaseException as error:
                error.add_note(f"in plugin {name!r}")
                raise

        cells.append(_native.cell_create(keeper, (run,)))
        return Struct(
            "wb_plugin_desc",
            name=name,
            build=_native.ON_BUILD,
            finish=_native.ON_FINISH,
            cleanup=_native.ON_CLEANUP,
            dependencies=_abi.pointer_table(dependencies) or None,
            dependency_count=len(dependencies),
            user=cells[-1],
            release=_native.RELEASE_CELL,
            guest=self._guest(guest),
        )

    def load_plugin(self, module: str | os.PathLike[str]) -> None:
        """Loads a side module by its path, or by a name such as "physics", and adds its plugins."""
        if not isinstance(module, str | os.PathLike):
            raise ArgumentTypeError(f"a side module goes by its name or its path, not by {module!r:.80}")
        self._resources.clear()
        self._call(_native.wb_plugin_load, module if isinstance(module, str) else os.path.abspath(module))

    def remove_plugin(self, plugin: "AnyPlugin | str") -> None:
        """Runs a plugin's cleanup and removes what it added."""
        self._resources.clear()
        self._call(_native.wb_plugin_remove, _name_of(plugin))
        self._plugins.pop(_name_of(plugin), None)

    def plugins(self) -> list[str]:
        """The names of the plugins, in the order that they were added."""
        return self._list_names(_native.wb_plugin_list)

    def add_hook(self, on: AppOn, callback: Callable[[AppNotice], object], *, guest: Guest | None = None) -> AppHook:
        """Calls back at the app's start or end, or at a stage of each travel."""
        if not callable(callback):
            raise ArgumentTypeError(f"callback must be a function of one notice, not {callback!r:.80}")
        keeper, handles = self._keeper, []

        def tell(handle: int, world: int, address: int) -> None:
            app, notice = keeper.app(handle), StructAt("wb_app_notice", address)
            error = make_error(notice.status, notice.message) if notice.status else None
            callback(AppNotice(AppOn(notice.on), app, app._world_at(world), read_url(notice.url), error))

        def give(cell: int) -> None:
            owner = {"user": cell, "release": _native.RELEASE_CELL, "guest": self._guest(guest)}
            desc = Struct("wb_app_hook_desc", on=on, callback=_native.ON_APP_NOTICE, **owner)
            handles.append(_abi.result(self._call, _native.wb_app_hook_add, desc.memory))

        self._hand_over((tell,), give)
        return AppHook(self, handles[0])

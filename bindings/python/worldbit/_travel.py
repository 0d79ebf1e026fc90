"""The part of `App` that knows levels, URLs and travel."""

import enum
import inspect
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, SupportsIndex, TypeAlias

from . import _abi, _native
from ._abi import Struct, StructAt
from ._app_base import AppBase
from ._bulk import Many
from ._columns import as_ids
from ._errors import ArgumentTypeError, MissingError
from ._guest import Guest
from ._world import World

Build: TypeAlias = "Callable[[World], object] | Callable[[World, Url], object]"


class Travel(enum.IntEnum):
    """What a URL takes over from the last one."""

    ABSOLUTE = _native.WB_TRAVEL_ABSOLUTE
    """Nothing."""
    PARTIAL = _native.WB_TRAVEL_PARTIAL
    """The options."""
    RELATIVE = _native.WB_TRAVEL_RELATIVE
    """The options, protocol, host, port, level and portal."""


class TravelState(enum.IntEnum):
    """How far a travel has come."""

    IDLE = _native.WB_TRAVEL_IDLE
    REQUESTED = _native.WB_TRAVEL_REQUESTED
    """It begins with the next frame."""
    LOADING = _native.WB_TRAVEL_LOADING
    """A seamless one is reading its level."""


class UrlOptions(Mapping[str, str]):
    """A URL's options. Keys ignore case, and a flag's value is empty."""

    def __init__(self, options: dict[str, str]) -> None:
        self._options = options
        self._by_folded_key = {key.encode().lower(): value for key, value in options.items()}

    def __getitem__(self, key: str) -> str:
        if not isinstance(key, str) or key.encode().lower() not in self._by_folded_key:
            raise MissingError(f"the URL has no option {key!r}; it has {', '.join(self._options) or 'none'}")
        return self._by_folded_key[key.encode().lower()]

    def __iter__(self) -> Iterator[str]:
        return iter(self._options)

    def __len__(self) -> int:
        return len(self._options)

    def __repr__(self) -> str:
        return repr(self._options)


@dataclass(frozen=True)
class Url:
    """`[protocol://][host[:port]/]level?key=value?flag#portal`. A part that is absent is empty."""

    text: str
    protocol: str
    host: str
    port: int
    level: str
    options: UrlOptions
    portal: str

    def __str__(self) -> str:
        return self.text


def read_url(address: int) -> Url:
    """The `wb_url` at an address; an empty one for NULL."""
    if not address:
        return Url("", "", "", 0, "", UrlOptions({}), "")
    url = StructAt("wb_url", address)
    texts = _abi.texts_at(url.options, 2 * url.option_count)
    options = UrlOptions(dict(zip(texts[::2], texts[1::2], strict=True)))
    return Url(url.text, url.protocol, url.host, url.port, url.level, options, url.portal)


def _takes_url(build: Any) -> bool:
    parameters = inspect.signature(build).parameters.values()
    positional = (each for each in parameters if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD))
    return sum(each.default is each.empty for each in positional) > 1


def _snapshot_members(source: object) -> dict[str, object]:
    if isinstance(source, World):
        source = source.save()
    if isinstance(source, bytes | bytearray | memoryview):
        data = bytes(source)
        return {"data": data, "size": len(data)}
    if isinstance(source, str | os.PathLike):
        return {"path": os.fsencode(os.path.abspath(source)) + b"\0"}
    if source is not None:
        raise ArgumentTypeError(f"a level is a path, bytes, a world or a function, not {source!r:.80}")
    return {}


class Levels(AppBase):
    def add_level(
        self,
        name: str,
        source: "str | os.PathLike[str] | bytes | bytearray | memoryview | World | Build | None" = None,
        build: "Build | None" = None,
        *,
        guest: Guest | None = None,
    ) -> None:
        """Adds a level, in place of any with that name: a snapshot's path or bytes, or a function, or both in turn.

        The function gets the new world, which is not current yet, and the URL if it takes a second parameter.
        """
        if not isinstance(name, str):
            raise ArgumentTypeError(f"add_level takes the level's name first, not {name!r:.80}")
        if callable(source) and build is None:
            source, build = None, source
        if build is not None and not callable(build):
            raise ArgumentTypeError(f"build must be a function of the new world, not {build!r:.80}")
        members, keeper = _snapshot_members(source), self._keeper
        function: Any = build
        takes_url = build is not None and _takes_url(build)

        def fill(app: int, world: int, url: int) -> None:
            try:
                function(keeper.app(app)._world_at(world), *([read_url(url)] if takes_url else []))
            except BaseException as error:
                error.add_note(f"in level {name!r}")
                raise

        def give(cell: int) -> None:
            owner = {"user": cell, "release": _native.RELEASE_CELL, "guest": self._guest(guest)}
            desc = Struct("wb_level_desc", name=name, build=build and _native.ON_LEVEL, **members, **owner)
            self._call(_native.wb_level_add, desc.memory)

        self._hand_over((fill,), give)

    def remove_level(self, name: str) -> None:
        """Removes a level. The current world stays."""
        self._call(_native.wb_level_remove, name)

    def levels(self) -> list[str]:
        """The names of the levels."""
        return self._list_names(_native.wb_level_list)

    def travel(
        self,
        url: str | Url,
        mode: Travel = Travel.ABSOLUTE,
        *,
        carry: Many | SupportsIndex = (),
        seamless: bool = False,
        transition: str | None = None,
    ) -> None:
        """Requests a travel, which happens when the next frame begins. If it fails, that frame runs and then raises.

        The entities in `carry` go along with their children; `carried` gives their new ids. A `seamless` travel reads
        the level on another thread while frames go on, in the `transition` level if one is named.
        """
        if not isinstance(url, str | Url):
            raise ArgumentTypeError(f"travel takes a URL such as 'arena?mode=ctf', not {url!r:.80}")
        ids = as_ids([carry] if isinstance(carry, SupportsIndex) and not hasattr(carry, "__len__") else carry)
        flags = _native.WB_TRAVEL_SEAMLESS if seamless or transition is not None else 0
        members = {"mode": mode, "flags": flags, "transition": transition, "carry": ids, "carry_count": len(ids)}
        desc = Struct("wb_travel_desc", url=str(url), **members)
        self._call(_native.wb_travel, desc.memory)

    def reconnect(self) -> None:
        """Requests a travel to the last remote URL."""
        self._call(_native.wb_travel_reconnect)

    def wait_for_travel(self) -> None:
        """Blocks until the level that is loading, if any, is ready. The next frame then ends the travel."""
        self._call(_native.wb_travel_wait)

    def carried(self, entity: SupportsIndex) -> int | None:
        """The new id of an entity that the last travel carried, or None."""
        return self._ask(_native.wb_travel_carried, entity) or None

    @property
    def travel_state(self) -> TravelState:
        """Whether a travel is requested or under way."""
        return TravelState(self._describe().travel)

    def _url(self, which: int) -> Url:
        return self._keeper._locked(lambda: read_url(self._ask(_native.wb_app_url, which)))

    @property
    def url(self) -> Url:
        """That of the last travel that arrived; empty before the first."""
        return self._url(_native.WB_URL_LAST)

    @property
    def remote_url(self) -> Url | None:
        """That of the last travel that arrived at a remote host."""
        url = self._url(_native.WB_URL_LAST_REMOTE)
        return url if url.text else None

    @property
    def pending_url(self) -> Url | None:
        """That of the travel that is requested or under way."""
        url = self._url(_native.WB_URL_PENDING)
        return url if url.text else None

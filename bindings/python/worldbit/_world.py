"""`World`: its life, its resources and random streams, and the things that are made from it."""

import contextlib
import enum
from collections.abc import Callable, Iterator, Mapping, Sized
from dataclasses import dataclass
from typing import Any, Literal, Self, SupportsIndex, TypedDict, TypeVar, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from . import _abi, _native
from ._abi import Struct
from ._bulk import Bulk, Many, check_count
from ._channels import Reader
from ._clusters import Clusters
from ._columns import as_ids
from ._commands import Commands
from ._entities import Entities
from ._errors import ArgumentError, ArgumentTypeError, BusyError, check_keywords
from ._guest import Guest, guest_handle
from ._notices import Notice, On
from ._observers import Observer
from ._packing import Packed
from ._pickling import importable_classes, register_reflected
from ._query import Query
from ._reflection import TypeInfo
from ._registry import locked
from ._rollback import Rollback
from ._saving import Saving
from ._schema import schema_of
from ._snapshot import Snapshot, Source
from ._terms import Filters, Selection

T = TypeVar("T")
A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
D = TypeVar("D")


class WorldState(enum.IntEnum):
    """Where a world is in its life."""

    NOT_CREATED = _native.WB_WORLD_NOT_CREATED
    CREATED = _native.WB_WORLD_CREATED
    INITIALIZED = _native.WB_WORLD_INITIALIZED


class WorldConfig(TypedDict, total=False):
    """The keywords that create a world."""

    seed: SupportsIndex
    """Seeds the random streams."""
    threads: SupportsIndex | Literal["all"]
    """Threads in a parallel run, the caller's included. By default none is ever started."""
    dependent: bool
    """The world creates entities only in chunks that it was given."""
    open_types: bool
    """Types may register after `initialize`."""
    track_created: bool
    """Allows `created=True` in queries."""
    type_capacity: SupportsIndex
    cluster_capacity: SupportsIndex
    spin_count: SupportsIndex
    """How often an idle worker polls before it sleeps."""
    cascade_limit: SupportsIndex
    """How many changes observers may set off, beyond what the size of the world explains. Default 100,000."""
    guest: Guest | None
    """Closing this guest closes the world."""


_FLAGS = {
    "dependent": _native.WB_WORLD_DEPENDENT,
    "open_types": _native.WB_WORLD_OPEN_TYPES,
    "track_created": _native.WB_WORLD_TRACK_CREATED,
}


def world_config(config: WorldConfig, world: _native.WorldHandle) -> Struct:
    """The `wb_world_config` for the keywords."""
    check_keywords(config, WorldConfig, "a world has no option")
    given: dict[str, Any] = dict(config)
    flags = sum(flag for keyword, flag in _FLAGS.items() if given.pop(keyword, False))
    threads, guest = given.pop("threads", None), given.pop("guest", None)
    return Struct(
        "wb_world_config",
        flags=flags,
        thread_count=_native.WB_ALL_CORES if isinstance(threads, str) and threads == "all" else threads,
        guest=guest and guest_handle(guest, world),
        **given,
    )


@dataclass(frozen=True)
class WorldInfo:
    """A world's counts and configuration."""

    seed: int
    entity_count: int
    """Loaded and unloaded."""
    loaded_count: int
    capacity: int
    """Slots that have memory for their ids."""
    threads: int
    dependent: bool
    open_types: bool
    track_created: bool
    frozen: bool


class World(Entities, Bulk, Clusters, Saving, Rollback):
    """Entities and their components. One thread at a time uses a world; separate worlds share nothing."""

    _options: WorldConfig = WorldConfig()

    def __init__(self, *types: object, capacity: SupportsIndex = 0, **config: Unpack[WorldConfig]) -> None:
        """Creates a world, registers `types` (a module stands for all the types in it) and initializes it."""
        self._create(config)
        self.register_all(*types).initialize(capacity)

    @classmethod
    def create(cls, **config: Unpack[WorldConfig]) -> Self:
        """A world that awaits `register_all` and `initialize`."""
        world = cls.__new__(cls)
        world._create(config)
        return world

    @classmethod
    def open(cls, source: Source | Snapshot, *types: object, **config: Unpack[WorldConfig]) -> Self:
        """A new world with what a snapshot holds. Stored types that are not among `types` are adopted."""
        snapshot = source if isinstance(source, Snapshot) else Snapshot(source)
        stored: WorldConfig = {"seed": snapshot.info.seed, "dependent": snapshot.info.dependent}
        world = cls.create(**(stored | config)).register_all(*types).initialize()
        world.load(snapshot, unknown="adopt")
        return world

    def _create(self, config: WorldConfig) -> None:
        if self._handle:
            raise ArgumentError("this world has been created already: make another with wb.World(...)")
        desc = world_config(config, self)
        self._take(_abi.result(_abi.call, _native.wb_world_create, desc.memory), owns=True)
        self._options = config

    def initialize(self, capacity: SupportsIndex = 0) -> Self:
        """Ends registration, and makes room for the ids of `capacity` entities."""
        self._call(_native.wb_world_initialize, self._handle, capacity)
        return self

    def clone(self, **config: Unpack[WorldConfig]) -> Self:
        """An equal world with the same types and next ids. Queries, observers and attached objects are not copied.

        Hooks that the classes declare are. Keywords override the original's configuration, but for its seed.
        """
        clone = type(self).__new__(type(self))
        desc = world_config(self._config() | config, clone) if config else None
        clone._take(_abi.result(self._call, _native.wb_world_clone, self._handle, desc and desc.memory), owns=True)
        clone._classes = dict(self._classes)
        clone._options = self._options | config
        clone._install_hooks(map(schema_of, self._classes.values()))
        return clone

    def __copy__(self) -> Self:
        return self.clone()

    def __deepcopy__(self, memo: object) -> Self:
        return self.clone()

    def __reduce__(self) -> tuple[object, ...]:
        """A pickle holds what a snapshot does, and the world's types and configuration."""
        return self._unpickle, (self.save(), self.types(), importable_classes(self), self._config())

    @classmethod
    def _unpickle(cls, snapshot: bytes, types: list[TypeInfo], classes: list[type], config: WorldConfig) -> Self:
        world = cls.create(**config)
        register_reflected(world, types, classes)
        world.initialize().load(snapshot)
        return world

    def _config(self) -> WorldConfig:
        info = self.info
        reported: WorldConfig = {
            "dependent": info.dependent,
            "open_types": info.open_types,
            "track_created": info.track_created,
        }
        return {"threads": info.threads, **self._options, **reported, "seed": info.seed, "guest": None}

    def close(self) -> None:
        """Frees the world and all that was made from it. No observer fires. Closing it again does nothing."""
        if self.state is WorldState.NOT_CREATED:
            return
        if self._depth:
            raise BusyError("a world cannot be closed in the middle of a call on it: close it when that has returned")
        self._call(_native.wb_world_destroy, self._handle)
        self._forget_views()
        self._codecs.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def state(self) -> WorldState:
        """Where the world is in its life. A closed one is NOT_CREATED."""
        return WorldState(self._locked(_native.wb_world_state, self._handle))

    @property
    def info(self) -> WorldInfo:
        """Its counts and its configuration."""
        info = self._describe()
        flags = {keyword: bool(info.flags & flag) for keyword, flag in _FLAGS.items()}
        counts = (info.entity_count, info.loaded_count, info.capacity, info.thread_count)
        return WorldInfo(info.seed, *counts, **flags, frozen=bool(info.frozen))

    def _describe(self) -> Struct:
        info = Struct("wb_world_info")
        self._call(_native.wb_world_describe, self._handle, info.memory)
        return info

    def __len__(self) -> int:
        """The number of loaded entities."""
        return int(self._describe().loaded_count)

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return "<World, closed>" if self.state is WorldState.NOT_CREATED else f"<World of {len(self)} entities>"

    def trim(self) -> None:
        """Frees columns that hold no value, and caches. Refused while a loop is open."""
        self._forget_views()
        self._call(_native.wb_world_trim, self._handle)

    def validate(self) -> None:
        """Checks every internal invariant. A `CorruptError` names the first that is broken."""
        self._call(_native.wb_world_validate, self._handle)

    def freeze(self) -> None:
        """Lets any thread read by id and work on batches that were handed out. Changes are refused until `thaw`."""
        self._call(_native.wb_world_freeze, self._handle)
        self._frozen = True

    def thaw(self) -> None:
        """Ends `freeze`. The other threads must have finished."""
        self._call(_native.wb_world_thaw, self._handle)
        self._frozen = False

    @contextlib.contextmanager
    def frozen(self) -> Iterator[Self]:
        """`freeze` and `thaw` around a `with`."""
        self.freeze()
        try:
            yield self
        finally:
            self.thaw()

    # fmt: off
    @overload
    def query(self, a: type[A], /, **filters: Unpack[Filters]) -> Query[A]: ...
    @overload
    def query(self, a: type[A], b: type[B], /, **filters: Unpack[Filters]) -> Query[A, B]: ...
    @overload
    def query(self, a: type[A], b: type[B], c: type[C], /, **filters: Unpack[Filters]) -> Query[A, B, C]: ...
    @overload
    def query(self, a: type[A], b: type[B], c: type[C], d: type[D], /, **filters: Unpack[Filters],
              ) -> Query[A, B, C, D]: ...
    @overload
    def query(self, /, *terms: object, **filters: Unpack[Filters]) -> Query[*tuple[Any, ...]]: ...
    # fmt: on
    def query(self, /, *terms: object, **filters: Unpack[Filters]) -> Query[*tuple[Any, ...]]:
        """The entities that have every term and pass the filters.

        A term is a class, which is read; `Mut[Class]`, which is written; `Class | None`, which may be absent; `Entity`,
        the id; or `(relation, target)`. The keywords are those of `Filters`.
        """
        return Query(self, Selection(terms, filters))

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
        """Calls back when `on` (OnAdd, OnSet and so on, or an event's class) happens to an entity that matches.

        The built-in events concern every type that a term, `with_` or `any_of` names, or only `type`. Without a
        callback, notices are queued for `drain`. With `streaming`, what is loaded and unloaded is reported too.
        A callback's changes are applied, and its exception is raised, before the call that caused it returns.
        """
        return self._locked(Observer, self, on, terms, filters, callback, type, streaming, guest)

    def commands(self) -> Commands:
        """An empty buffer of changes to apply later."""
        return Commands(self)

    @overload
    def reader(self, event: type[T]) -> Reader[T]: ...
    @overload
    def reader(self, event: str) -> Reader[Any]: ...
    def reader(self, event: type[T] | str) -> Reader[T]:
        """A reader of the events that are sent from now on."""
        return Reader(self, event)

    @locked
    def send(self, event: object, value: object = None) -> None:
        """Puts an event into its channel, for every reader that exists. It fires no observer."""
        with Packed(self, event, value) as packed:
            self._call(_native.wb_event_send, self._handle, packed.layout.id, packed.memory, 1)

    @locked
    def send_many(self, event: type | str, values: Any) -> None:
        """Sends several events, all or none, given in any of the forms that `spawn_many` takes."""
        count = _count_values(values)
        with Packed(self, event, values, count) as packed:
            memory = packed.memory if packed.stride or packed.memory is None else packed.memory * count
            self._call(_native.wb_event_send, self._handle, packed.layout.id, memory, count)

    @overload
    def resource(self, type: type[T]) -> T: ...
    @overload
    def resource(self, type: str) -> Any: ...
    def resource(self, type: type[T] | str) -> Any:
        """A read-only copy of one of the world's resources: its default until it is first changed."""
        layout = self._layout(type)
        return self._locked(lambda: layout.decode(self, self._ask(_native.wb_resource_get, self._handle, layout.id)))

    @overload
    def mut_resource(self, type: type[T]) -> T: ...
    @overload
    def mut_resource(self, type: str) -> Any: ...
    def mut_resource(self, type: type[T] | str) -> Any:
        """A live view of one of the world's resources."""
        layout = self._layout(type)

        def locate(writable: bool) -> int:
            return self._ask(_native.wb_resource_mut if writable else _native.wb_resource_get, self._handle, layout.id)

        locate(True)
        return layout.view(self, locate)

    @locked
    def set_resource(self, resource: object, value: object = None) -> None:
        """Replaces a resource by a value, or by the default if given its class."""
        with Packed(self, resource, value) as packed:
            self._call(_native.wb_resource_set, self._handle, packed.layout.id, packed.memory)

    def rng(self, stream: SupportsIndex = 0) -> np.random.Generator:
        """A NumPy generator seeded by one of the world's random streams, which advances.

        Streams are saved and restored with the world and a generator is not, so ask for a new one each step.
        """
        return np.random.Generator(np.random.PCG64(self.random(2, stream=stream)))

    def random(self, count: SupportsIndex, *, stream: SupportsIndex = 0) -> NDArray[np.uint64]:
        """Uniform 64-bit numbers from a stream, which advances. They are the same in every language."""
        numbers = np.empty(check_count(count, "random numbers"), np.uint64)
        self._call(_native.wb_random, self._handle, stream, numbers, len(numbers))
        return numbers

    def random_by_entity(
        self, entities: Many, *, stream: SupportsIndex = 0, draw: SupportsIndex = 0
    ) -> NDArray[np.uint64]:
        """One number per entity, without advancing the stream, so parallel and frozen code may call it."""
        ids = as_ids(entities)
        numbers = np.empty(len(ids), np.uint64)
        self._call(_native.wb_random_by_entity, self._handle, stream, draw, ids, len(ids), numbers)
        return numbers


def _count_values(values: Any) -> int:
    if isinstance(values, Mapping):
        return max(
            (len(each) for each in values.values() if isinstance(each, Sized) and not isinstance(each, str)), default=1
        )
    if not isinstance(values, Sized):
        raise ArgumentTypeError(f"expected a list or an array of events, not {values!r:.80}")
    return len(values)

"""The extension module. Its hand-written part is declared here; what SWIG generates from the C headers is `Any`."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self, SupportsIndex, TypeVar, overload

from ._layout import Layout

_T = TypeVar("_T")

def __getattr__(name: str) -> Any: ...
def wb_version() -> str: ...
def address_of(buffer: object, /) -> int: ...
def memory_at(address: object, size: int, /) -> memoryview: ...
def text_at(address: int, /) -> str: ...
def check(status: int, /) -> None: ...
def cell_create(world: WorldHandle, held: object, /) -> int: ...
def cell_release(cell: int, /) -> None: ...

class WorldHandle:
    _handle: int
    _owns: bool
    _frozen: bool
    @property
    def _codecs(self) -> dict[object, Layout]: ...
    @property
    def _depth(self) -> int: ...
    def _locked(self, function: Callable[..., _T], /, *args: object) -> _T: ...
    def _call(self, function: Callable[..., int], /, *args: object) -> None: ...
    def _ask(self, function: Callable[..., int], /, *args: object) -> int: ...
    def _codec(self, key: object, /) -> Layout: ...
    def _release_later(self, function: Callable[[int], int], handle: int, /) -> None: ...
    def spawn(
        self,
        /,
        *components: object,
        kind: type | str | None = None,
        cluster: SupportsIndex | None = None,
        chunk: SupportsIndex | None = None,
        entity: SupportsIndex | None = None,
    ) -> int:
        """Creates an entity from values, and from classes that stand for their defaults. Returns its id."""

    def add(self, entity: SupportsIndex, component: object, value: object = None, /) -> None:
        """Adds a component or tag. Does nothing if the entity has it already."""

    def set(self, entity: SupportsIndex, component: object, value: object = None, /) -> None:
        """Writes a component, adding it if need be, and fires OnSet."""

    def trigger(self, entity: SupportsIndex, event: object, value: object = None, /) -> None:
        """Fires the observers of an event for one entity."""

    def remove(self, entity: SupportsIndex, type: type | str, /) -> None:
        """Removes a component, a tag, or all links of a relation. Does nothing if the entity lacks it."""

    def has(self, entity: SupportsIndex, type: type | str, /) -> bool:
        """Whether the entity has the component, tag or relation, enabled or not."""

    @overload
    def get(self, entity: SupportsIndex, type: type[_T], /) -> _T:
        """A read-only copy of a component."""

    @overload
    def get(self, entity: SupportsIndex, type: str, /) -> Any: ...
    @overload
    def try_get(self, entity: SupportsIndex, type: type[_T], /) -> _T | None:
        """A read-only copy of a component, or None if the entity lacks it."""

    @overload
    def try_get(self, entity: SupportsIndex, type: str, /) -> Any: ...
    @overload
    def mut(self, entity: SupportsIndex, type: type[_T], /) -> _T:
        """A live view of a component. It marks the component changed, and fires no observer."""

    @overload
    def mut(self, entity: SupportsIndex, type: str, /) -> Any: ...
    def destroy(self, entity: SupportsIndex, /) -> None:
        """Destroys an entity, loaded or not, and whatever dies with it."""

class Codec:
    form: int
    size: int
    count: int
    id: int
    holds_token: int
    def __init__(self, *members: object) -> None: ...
    def encode(self, world: WorldHandle, values: Iterable[object], /) -> bytearray: ...
    def release(self, world: WorldHandle, packed: bytearray | memoryview, /) -> None: ...
    def decode(self, world: WorldHandle, address: object, /) -> Any: ...
    def view(self, world: WorldHandle, locate: Callable[[bool], int], /) -> Any: ...

class Ref:
    def read(self, index: int, /) -> Any: ...
    def write(self, index: int, value: object, /) -> None: ...
    def insert(self, index: int, items: Iterable[object], /) -> None: ...
    def erase(self, index: int, count: int, /) -> None: ...
    def copy(self) -> Any: ...
    def length(self) -> int: ...

class Loop(Iterator[_T]):
    def __new__(
        cls,
        world: WorldHandle,
        query: object,
        handle: int,
        mode: int,
        plan: tuple[tuple[object, int], ...],
        views: list[object] | None = ...,
        /,
    ) -> Self: ...
    def __next__(self) -> _T: ...
    def collect(self) -> list[_T]: ...
    def close(self) -> None: ...

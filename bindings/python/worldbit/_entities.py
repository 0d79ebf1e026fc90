"""The part of `World` that works on one entity. The most frequent calls are in the extension."""

import copy
import enum
import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from types import EllipsisType
from typing import Any, SupportsIndex

import numpy as np

from . import _abi, _native
from ._abi import Ids, Struct
from ._errors import ArgumentError, ArgumentTypeError, FieldError, RangeError, check_target
from ._guest import Guest, guest_handle
from ._reflection import match_key
from ._registry import Registry, locked
from ._schema import schema_of


class EntityStatus(enum.IntEnum):
    """Whether an entity exists, and its data is in memory."""

    DEAD = _native.WB_ENTITY_DEAD
    LOADED = _native.WB_ENTITY_LOADED
    UNLOADED = _native.WB_ENTITY_UNLOADED


@dataclass(frozen=True)
class EntityInfo:
    """Where an entity lives."""

    kind: Any
    """The class of its kind."""
    cluster: int
    chunk: int


def place(world: Registry, kind: object, cluster: object, chunk: object, entity: object = None) -> bytearray | None:
    """A `wb_place`, or None if nothing was asked for."""
    if kind is None and cluster is None and chunk is None and entity is None:
        return None
    return Struct(
        "wb_place",
        kind=None if kind is None else world._id(kind),
        cluster=cluster,
        flags=None if chunk is None else _native.WB_PLACE_IN_CHUNK,
        chunk=chunk,
        entity=entity,
    ).memory


class Entities(Registry):
    """Status, copying, disabling, fields by name, links and attached objects."""

    def status(self, entity: SupportsIndex | None) -> EntityStatus:
        """Whether the entity is loaded, unloaded or dead. None, and any integer that is no id, is dead."""
        try:
            return EntityStatus(self._ask(_native.wb_entity_status, self._handle, 0 if entity is None else entity))
        except RangeError:
            return self.status(0)

    def __contains__(self, entity: SupportsIndex | None) -> bool:
        return self.alive(entity)

    def describe_entity(self, entity: SupportsIndex) -> EntityInfo:
        """The kind, cluster and chunk of a loaded or unloaded entity."""
        info = Struct("wb_entity_info")
        self._call(_native.wb_entity_describe, self._handle, entity, info.memory)
        return EntityInfo(self._codec(info.kind).cls, info.cluster, info.chunk)

    def types_of(self, entity: SupportsIndex) -> list[Any]:
        """The classes of the entity's components, tags and relations, in order of registration."""
        ids = _abi.listing(self._call, np.uint32, _native.wb_entity_types, self._handle, entity)
        return [self._codec(each).cls for each in ids.tolist()]

    def clone_entity(
        self,
        original: SupportsIndex,
        *,
        kind: type | str | None = None,
        cluster: SupportsIndex | None = None,
        chunk: SupportsIndex | None = None,
        entity: SupportsIndex | None = None,
    ) -> int:
        """Copies an entity's components, tags and outgoing links, but not its children or attached objects."""
        if cluster is None and (kind is not None or entity is not None):
            cluster = self.describe_entity(original).cluster
        where = place(self, kind, cluster, chunk, entity)
        return _abi.result(self._call, _native.wb_clone, self._handle, original, where)

    def set_enabled(self, entity: SupportsIndex, type: type | str, enabled: bool) -> None:
        """Queries treat a disabled component or tag as absent. To disable a whole entity, add `Disabled`."""
        self._call(_native.wb_set_enabled, self._handle, entity, self._id(type), bool(enabled))

    def is_enabled(self, entity: SupportsIndex, type: type | str) -> bool:
        """Whether the entity has the component or tag, and it is enabled."""
        return bool(self._ask(_native.wb_is_enabled, self._handle, entity, self._id(type)))

    def get_field(self, entity: SupportsIndex, type: type | str, path: str) -> Any:
        """Reads a field by a path such as "x", "bounds.min.y" or "slots[2].count". Case and underscores are ignored."""
        return functools.reduce(_step_into, list(_steps(path)), self.get(entity, type))

    @locked
    def set_field(self, entity: SupportsIndex, type: type | str, path: str, value: object) -> None:
        """Writes one field of a component that the entity has, and fires OnSet."""
        self.set(entity, _replaced(self.get(entity, type), list(_steps(path)), value))

    def link(self, source: SupportsIndex, relation: type | str, target: SupportsIndex) -> None:
        """Links a source to a loaded or unloaded target. With one target allowed, it replaces the previous link."""
        self._call(_native.wb_link, self._handle, source, self._id(relation), target)

    def unlink(self, source: SupportsIndex, relation: type | str, target: SupportsIndex | EllipsisType = ...) -> None:
        """Removes the link to `target`, or else all of the relation's links. Does nothing if there is none."""
        self._call(_native.wb_unlink, self._handle, source, self._id(relation), check_target(target))

    def target(self, source: SupportsIndex, relation: type | str) -> int | None:
        """The source's target, the first in slot order if it has many; None if it has none."""
        return self._ask(_native.wb_target, self._handle, source, self._id(relation)) or None

    def targets(self, source: SupportsIndex, relation: type | str) -> list[int]:
        """The source's targets in slot order."""
        return self._list_ids(_native.wb_targets, source, self._id(relation))

    def sources(self, relation: type | str, target: SupportsIndex) -> list[int]:
        """The loaded entities that link to `target`, in slot order."""
        return self._list_ids(_native.wb_sources, self._id(relation), target)

    def _list_ids(self, function: Any, *args: object) -> list[int]:
        ids: Ids = _abi.listing(self._call, np.uint64, function, self._handle, *args)
        listed: list[int] = ids.tolist()
        return listed

    @locked
    def attach(self, entity: SupportsIndex, value: object, *, guest: Guest | None = None) -> None:
        """Keeps any Python object with an entity until the entity goes, in place of the previous one. None detaches.

        It is never saved or cloned. Each guest has an object of its own.
        """
        attach = functools.partial(self._call, _native.wb_attach, self._handle, entity, guest_handle(guest, self))
        if value is None:
            attach(None, None)
        else:
            self._hand_over(value, lambda cell: attach(cell, _native.RELEASE_CELL))

    @locked
    def attached(self, entity: SupportsIndex, *, guest: Guest | None = None) -> Any:
        """The object that `attach` gave the entity, or None."""
        return _native.cell_object(self._ask(_native.wb_attached, self._handle, entity, guest_handle(guest, self)))


def _steps(path: str) -> Iterator[str | int]:
    if not isinstance(path, str):
        raise ArgumentTypeError(f"a field's path must be a str, not {path!r:.80}")
    for part in path.split("."):
        parsed = re.fullmatch(r"([^\[\]]+)((?:\[[0-9]+\])*)", part)
        if not parsed:
            raise ArgumentError(f"{path!r} is not a field's path, such as 'x' or 'slots[2].count'")
        yield parsed[1]
        yield from map(int, re.findall(r"[0-9]+", parsed[2]))


def _resolve(holder: Any, step: str | int) -> Any:
    """The attribute or the index that a step means."""
    if isinstance(step, int):
        if not isinstance(holder, list | tuple) or step >= len(holder):
            raise RangeError(f"there is no item {step} in {holder!r:.80}")
        return step
    fields = schema_of(holder).fields if hasattr(holder, "_wb_schema") else ()
    for field in fields:
        if match_key(step) in (match_key(field.name), match_key(field.attribute)):
            return field.attribute
    names = ", ".join(field.attribute for field in fields) or "none"
    raise FieldError(f"{type(holder).__name__} has no field {step!r}; it has {names}")


def _step_into(holder: Any, step: str | int) -> Any:
    key = _resolve(holder, step)
    return holder[key] if isinstance(key, int) else getattr(holder, key)


def _replaced(holder: Any, steps: list[str | int], value: object) -> object:
    """A copy of `holder` with `value` at the end of the steps."""
    if not steps:
        return value
    key, inner = _resolve(holder, steps[0]), _replaced(_step_into(holder, steps[0]), steps[1:], value)
    if isinstance(key, int):
        return [*holder[:key], inner, *holder[key + 1 :]]
    changed = copy.copy(holder)
    object.__setattr__(changed, key, inner)
    return changed

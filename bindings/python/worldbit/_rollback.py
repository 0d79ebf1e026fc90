"""The part of `World` that treats it as a value: hashes, comparisons, checkpoints, deltas and transfers."""

import enum
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, SupportsIndex, TypedDict, Unpack

from . import _abi, _native
from ._abi import Struct
from ._bulk import Many
from ._columns import as_ids
from ._errors import ArgumentError, ArgumentTypeError, check_keywords
from ._migration import Report, reported
from ._owned import Owned
from ._registry import Registry, locked
from ._snapshot import byte_view, take_bytes
from ._terms import one_or_several


class Scope(TypedDict, total=False):
    """The keywords that choose a part of a world. Given `cluster` or `types`, all that is not asked for is left out."""

    cluster: SupportsIndex | Iterable[SupportsIndex] | None
    types: type | str | Iterable[type | str] | None
    """Components, tags, relations, resources and events. Ids and kinds always count."""
    resources: bool
    random: bool
    """The seed and the random streams."""


def _scope_descriptor(world: Registry, scope: Scope) -> Struct:
    check_keywords(scope, Scope, "a scope has no keyword")
    clusters = _abi.numbers(one_or_several(scope.get("cluster")), "clusters")
    types = _abi.numbers([world._id(each) for each in one_or_several(scope.get("types"))], "types")
    if (scope.get("cluster") is not None and not clusters) or (scope.get("types") is not None and not types):
        raise ArgumentError("a scope's list cannot be empty: leave the keyword out to cover everything")
    return Struct(
        "wb_scope",
        flags=(_native.WB_SCOPE_RESOURCES if scope.get("resources") else 0)
        | (_native.WB_SCOPE_RANDOM if scope.get("random") else 0),
        clusters=clusters,
        cluster_count=len(clusters),
        types=types,
        type_count=len(types),
    )


class Differs(enum.IntEnum):
    """Where two worlds differ."""

    IN_CLUSTER = _native.WB_DIFFERS_IN_CLUSTER
    IN_CHUNK = _native.WB_DIFFERS_IN_CHUNK
    IN_ENTITY = _native.WB_DIFFERS_IN_ENTITY
    IN_PRESENCE = _native.WB_DIFFERS_IN_PRESENCE
    IN_VALUE = _native.WB_DIFFERS_IN_VALUE
    IN_RANDOM = _native.WB_DIFFERS_IN_RANDOM


@dataclass(frozen=True)
class Difference:
    """The first place where two worlds differ. What does not apply is None."""

    what: Differs
    entity: int | None
    type_name: str | None
    field: str | None
    """A path such as "slots[2].count"."""
    text: str
    """A sentence that says it all, with both values."""

    def __str__(self) -> str:
        return self.text


class Checkpoint(Owned):
    """A world's state in memory, for `restore` and `diff`. `World.checkpoint` makes one."""

    def __init__(self, world: Registry, scope: Scope) -> None:
        self._world = world
        desc = _scope_descriptor(world, scope)
        self._create(world, _native.wb_checkpoint_create, _native.wb_checkpoint_destroy, desc.memory)

    def update(self) -> None:
        """Records the same scope again, reusing the memory."""
        self._world._call(_native.wb_checkpoint_update, self._handle)


def _handle_of(checkpoint: Any) -> int:
    if not isinstance(checkpoint, Checkpoint):
        raise ArgumentTypeError(f"expected what world.checkpoint() returns, not {checkpoint!r:.80}")
    return checkpoint._handle


class Rollback(Registry):
    """The keywords of `hash`, `compare` and `checkpoint` are those of `Scope`."""

    def hash(self, **scope: Unpack[Scope]) -> int:
        """64 bits that are the same for equal worlds, on every platform and in every language."""
        desc = _scope_descriptor(self, scope)
        return _abi.result(self._call, _native.wb_world_hash, self._handle, desc.memory)

    @locked
    def compare(self, other: Registry, **scope: Unpack[Scope]) -> Difference | None:
        """The first place, in slot order, where two worlds differ in what `hash` covers; None if there is none."""
        if not isinstance(other, Registry):
            raise ArgumentTypeError(f"a world compares with another world, not with {other!r:.80}")
        desc, found = _scope_descriptor(self, scope), Struct("wb_difference")
        other._call(_native.wb_world_compare, self._handle, other._handle, desc.memory, found.memory)
        if found.what == _native.WB_DIFFERS_NOWHERE:
            return None
        return Difference(
            Differs(found.what), found.entity or None, found.type_name or None, found.field or None, found.text
        )

    def checkpoint(self, **scope: Unpack[Scope]) -> Checkpoint:
        """Records all that a system can observe, pending events and change marks included."""
        return Checkpoint(self, scope)

    def restore(self, checkpoint: Checkpoint, *, report: bool = False) -> None:
        """Puts a checkpoint's scope back, any number of times, and ends open loops. Later ids will be issued again.

        No observer fires, unless `report` asks that they be told the net difference.
        """
        self._call(_native.wb_restore, self._handle, _handle_of(checkpoint), _native.WB_RESTORE_REPORT if report else 0)

    def diff(self, base: Checkpoint, *, compress: bool = False) -> bytes:
        """A delta that turns the state in `base` into the present one, within the checkpoint's scope."""
        flags = _native.WB_SAVE_COMPRESS if compress else 0
        return take_bytes(self._call, _native.wb_delta_create, self._handle, _handle_of(base), flags)

    def apply(self, delta: bytes | bytearray | memoryview, *, report: bool = False) -> None:
        """Applies a delta, all or nothing. It is a `MismatchError` unless the world is in the delta's base state."""
        with byte_view(delta, "the bytes of a delta") as data:
            flags = _native.WB_RESTORE_REPORT if report else 0
            self._call(_native.wb_delta_apply, self._handle, data, data.nbytes, flags)

    def transfer(self, entities: Many | SupportsIndex, cluster: SupportsIndex) -> Report:
        """Moves entities and their descendants to another cluster. They get the new ids in the report's `ids`.

        Links, entity fields and attached objects follow.
        """
        ids = as_ids(entities)
        return reported(self, _native.wb_transfer, ids, len(ids), cluster)

"""Commands: changes that are recorded now and applied later, in order."""

from types import EllipsisType
from typing import TYPE_CHECKING, SupportsIndex

import numpy as np

from . import _abi, _native
from ._abi import Ids
from ._errors import check_target
from ._owned import Owned
from ._packing import Packed
from ._registry import locked

if TYPE_CHECKING:
    from ._registry import Registry


class Commands(Owned):
    """A buffer of changes. `World.commands` makes one; as a `with` it is applied at the end, unless that is an error.

    Each method records the `World` call of the same name. Types and values are checked now, entities when applied.
    """

    def __init__(self, world: "Registry", handle: int | None = None) -> None:
        """Given a `handle`, it stands for a buffer that something else owns."""
        self._world = world
        if handle is None:
            self._create(world, _native.wb_commands_create, _native.wb_commands_destroy)
        else:
            self._handle = handle

    def __exit__(self, *exception: object) -> None:
        if exception[0] is None:
            self.apply()
        elif _native.wb_world_state(self._world._handle):
            self.clear()

    def spawn(
        self,
        *components: object,
        kind: type | str | None = None,
        cluster: SupportsIndex | None = None,
        chunk: SupportsIndex | None = None,
        entity: SupportsIndex | None = None,
    ) -> int:
        """Returns a provisional id, good in this buffer as an entity, as a link's target, and in entity fields."""
        return self._world._record_spawn(
            self._handle, *components, kind=kind, cluster=cluster, chunk=chunk, entity=entity
        )

    def destroy(self, entity: SupportsIndex) -> None:
        """Records destroying an entity and whatever dies with it."""
        self._world._call(_native.wb_commands_destroy_entity, self._handle, entity)

    def add(self, entity: SupportsIndex, component: object, value: object = None) -> None:
        """Records adding a component or tag, unless the entity has it by then."""
        self._world._record_write(self._handle, _native.WB_COMMAND_ADD, entity, component, value)

    def set(self, entity: SupportsIndex, component: object, value: object = None) -> None:
        """Records writing a component, which is added if need be."""
        self._world._record_write(self._handle, _native.WB_COMMAND_SET, entity, component, value)

    def remove(self, entity: SupportsIndex, type: type | str) -> None:
        """Records removing a component, a tag or a relation's links."""
        self._world._call(_native.wb_commands_remove, self._handle, entity, self._world._id(type))

    def set_enabled(self, entity: SupportsIndex, type: type | str, enabled: bool) -> None:
        """Records enabling or disabling a component or tag."""
        self._world._call(_native.wb_commands_set_enabled, self._handle, entity, self._world._id(type), bool(enabled))

    def link(self, source: SupportsIndex, relation: type | str, target: SupportsIndex) -> None:
        """Records a link from a source to a target."""
        self._world._call(_native.wb_commands_link, self._handle, source, self._world._id(relation), target)

    def unlink(self, source: SupportsIndex, relation: type | str, target: SupportsIndex | EllipsisType = ...) -> None:
        """Records removing the link to `target`, or else all of the relation's links."""
        self._world._call(
            _native.wb_commands_unlink, self._handle, source, self._world._id(relation), check_target(target)
        )

    def trigger(self, entity: SupportsIndex, event: object, value: object = None) -> None:
        """Records firing an event's observers for one entity."""
        self._world._record_write(self._handle, _native.WB_COMMAND_TRIGGER, entity, event, value)

    @locked
    def send(self, event: object, value: object = None) -> None:
        """Records putting an event into its channel."""
        with Packed(self._world, event, value) as packed:
            self._world._call(_native.wb_commands_send, self._handle, packed.layout.id, packed.memory)

    def apply(self) -> Ids:
        """Applies the commands in order and empties the buffer. Returns `spawned`.

        A command that fails is skipped, and `CommandsError` then tells of the first. Destroying, removing from or
        unlinking a dead entity is no failure.
        """
        self._world._call(_native.wb_commands_apply, self._handle)
        return self.spawned

    @property
    def spawned(self) -> Ids:
        """The real ids of the last apply: that of provisional id n is at index n - 1, and is 0 if the spawn failed."""
        ids: Ids = _abi.listing(self._world._call, np.uint64, _native.wb_commands_spawned, self._handle)
        return ids

    def clear(self) -> None:
        """Drops the recorded commands."""
        self._world._call(_native.wb_commands_clear, self._handle)

"""Notices: what observers and hooks are told."""

import enum
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from . import _native

if TYPE_CHECKING:
    from ._world import World


class On(enum.IntEnum):
    """What happened to an entity."""

    ADD = _native.WB_ON_ADD
    SET = _native.WB_ON_SET
    REMOVE = _native.WB_ON_REMOVE
    RELATION_SET = _native.WB_ON_RELATION_SET
    RELATION_REMOVE = _native.WB_ON_RELATION_REMOVE
    TRIGGER = _native.WB_ON_TRIGGER


OnAdd = On.ADD
OnSet = On.SET
OnRemove = On.REMOVE
OnRelationSet = On.RELATION_SET
OnRelationRemove = On.RELATION_REMOVE


class Reason(enum.IntEnum):
    """Why it happened."""

    CHANGE = _native.WB_REASON_CHANGE
    DESTROY = _native.WB_REASON_DESTROY
    LOAD = _native.WB_REASON_LOAD
    UNLOAD = _native.WB_REASON_UNLOAD
    RESTORE = _native.WB_REASON_RESTORE


class Notice:
    """One thing that happened to one entity. It holds copies, and can be kept."""

    __slots__ = ("_raw",)

    def __init__(self, raw: tuple[Any, ...]) -> None:
        self._raw: Any = raw  # See unpack_notice in callback.c.

    @property
    def world(self) -> "World":
        """The world that it happened in."""
        world: World = self._raw[0]
        return world

    @property
    def on(self) -> On:
        """What happened."""
        return On(self._raw[1])

    @property
    def entity(self) -> int:
        """The entity that it happened to; for a relation, the link's source."""
        entity: int = self._raw[2]
        return entity

    @property
    def type(self) -> Any:
        """The class of the component, tag, relation, event or entity kind."""
        return self._raw[3].cls

    @property
    def reason(self) -> Reason:
        """Why it happened."""
        return Reason(self._raw[4])

    @property
    def value(self) -> Any:
        """The component or the event; None for a type without data. It is live if the observer's term is `Mut`."""
        value = self._raw[5]
        for term in self._raw[9]:
            if hasattr(term, "_wb_ref") and term._wb_schema.name == self._raw[3].name:
                return term
        return value

    @property
    def previous(self) -> Any:
        """For OnSet, the value before; None on a first set."""
        return self._raw[6]

    @property
    def old_target(self) -> int | None:
        """For relations; None when a link is added."""
        return self._raw[7] or None

    @property
    def new_target(self) -> int | None:
        """For relations; None when a link is removed."""
        return self._raw[8] or None

    @property
    def terms(self) -> tuple[Any, ...]:
        """The entity's values for the observer's terms, as in a query's row. Empty in hooks and queues."""
        terms: tuple[Any, ...] = self._raw[9]
        return terms

    def __repr__(self) -> str:
        details = {"value": self._raw[5], "previous": self.previous, "old": self.old_target, "new": self.new_target}
        shown = "".join(f", {name}={detail!r}" for name, detail in details.items() if detail is not None)
        return f"Notice({self.on.name} {self._raw[3].name} on {self.entity}{shown})"


def dispatcher(hooks: Mapping[On, Callable[[Notice], object] | None]) -> Callable[[Notice], object]:
    """One callback for a type's three hooks."""
    return lambda notice: (hook := hooks[notice._raw[1]]) and hook(notice)

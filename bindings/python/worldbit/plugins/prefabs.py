"""The plugin Prefabs. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit."""
# ruff: noqa
# fmt: off

import numpy as np
import numpy.typing as npt

import worldbit as wb
from worldbit import wrapping

__all__ = ["Prefab", "Prefabs"]


@wrapping.declare_type("wb.Prefab", wrapping.Category.COMPONENT, flags=32)
class Prefab:
    """Names the root of a template. Instances do not get it."""

    name: str = ""


@wrapping.declare_type("wb.Prefabs", wrapping.Category.RESOURCE, flags=32)
class Prefabs:
    """Trees of entities, or snapshots of them, that are copied with overrides."""

    def define(self, root: wb.Entity, name: str = "") -> None:
        """
        Makes a tree a template: Abstract, and perhaps named.

        root: The top of a tree by ChildOf.
        name: Taken from any template that has it.
        """
        raise wrapping.unbound(self)

    def add_snapshot(self, name: str, data: wrapping.Bytes) -> None:
        """Adds a prefab from a snapshot's bytes, in place of any with that name."""
        raise wrapping.unbound(self)

    def add_file(self, name: str, path: wrapping.Path) -> None:
        """
        Adds a prefab from a snapshot file. It follows the asset's reloads.

        path: Under a root of Assets.
        """
        raise wrapping.unbound(self)

    def remove(self, name: str) -> None:
        """Takes the name from a template, or else removes a snapshot's prefab."""
        raise wrapping.unbound(self)

    def has(self, name: str) -> bool:
        """Whether a template or a snapshot's prefab has this name."""
        raise wrapping.unbound(self)

    def find(self, name: str) -> wb.Entity:
        """The root of the template with this name, or 0."""
        raise wrapping.unbound(self)

    def members(self, name: str) -> npt.NDArray[np.uint64]:
        """A prefab's entities, parents first. A snapshot's have the ids that they were saved with."""
        raise wrapping.unbound(self)

    def instantiate(
        self, root: wb.Entity, overrides: wrapping.Overrides | None = None, parent: wb.Entity | None = None,
        cluster: int = -1) -> wb.Entity:
        """
        Copies a tree, and gives the copy's root.

        root: The top of a tree by ChildOf.
        overrides: Components, tags or fields, for the root or for a member.
        cluster: By default the parent's, or else 0.
        """
        raise wrapping.unbound(self)

    def instantiate_many(
        self, root: wb.Entity, count: int, overrides: wrapping.Overrides | None = None, parent: wb.Entity | None = None,
        cluster: int = -1) -> npt.NDArray[np.uint64]:
        """
        Makes copies of a tree, all or none. An override may have a value for each.

        root: The top of a tree by ChildOf.
        overrides: Components, tags or fields, for the root or for a member.
        cluster: By default the parent's, or else 0.
        """
        raise wrapping.unbound(self)

    def spawn(
        self, name: str, overrides: wrapping.Overrides | None = None, parent: wb.Entity | None = None,
        cluster: int = -1) -> wb.Entity:
        """
        Instantiates the prefab with this name.

        overrides: Components, tags or fields, for the root or for a member.
        cluster: By default the parent's, or else 0.
        """
        raise wrapping.unbound(self)

    def spawn_many(
        self, name: str, count: int, overrides: wrapping.Overrides | None = None, parent: wb.Entity | None = None,
        cluster: int = -1) -> npt.NDArray[np.uint64]:
        """
        Instantiates the prefab with this name many times.

        overrides: Components, tags or fields, for the root or for a member.
        cluster: By default the parent's, or else 0.
        """
        raise wrapping.unbound(self)

    def copies_of(self, member: wb.Entity) -> npt.NDArray[np.uint64]:
        """What a member became in each of the instances that the last call made."""
        raise wrapping.unbound(self)

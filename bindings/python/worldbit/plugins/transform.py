"""The plugin Transform. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit."""
# ruff: noqa
# fmt: off

from typing import Literal

import numpy as np
import numpy.typing as npt

import worldbit as wb
from worldbit import wrapping

__all__ = ["LocalTransform", "Transform", "WorldTransform"]


@wrapping.declare_type("wb.LocalTransform", wrapping.Category.COMPONENT, flags=34)
class LocalTransform:
    """Scale, then rotate by the quaternion x, y, z, w, then move. It is relative to the parent if that has one too."""

    position: tuple[wb.f32, wb.f32, wb.f32] = (0.0, 0.0, 0.0)
    rotation: tuple[wb.f32, wb.f32, wb.f32, wb.f32] = (0.0, 0.0, 0.0, 1.0)
    scale: tuple[wb.f32, wb.f32, wb.f32] = (1.0, 1.0, 1.0)


@wrapping.declare_type("wb.WorldTransform", wrapping.Category.COMPONENT, flags=34)
class WorldTransform:
    """Where an entity with a LocalTransform was at the last update, column-major. Only the plugin writes it."""

    matrix: wb.Array[wb.f32, Literal[16]] = wb.field(
        default_factory=lambda: [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0])


@wrapping.declare_type("wb.Transform", wrapping.Category.RESOURCE, flags=32)
class Transform:
    """Places entities in space along ChildOf."""

    def update(self) -> None:
        """Brings every WorldTransform up to date now."""
        raise wrapping.unbound(self)

    def position(self, entity: wb.Entity) -> tuple[float, float, float]:
        """
        Where an entity is in the world.

        Returns (x, y, z).
        """
        raise wrapping.unbound(self)

    def rotation(self, entity: wb.Entity) -> tuple[float, float, float, float]:
        """
        An entity's rotation in the world, as a quaternion of length 1.

        Returns (x, y, z, w).
        """
        raise wrapping.unbound(self)

    def angle(self, entity: wb.Entity) -> float:
        """
        An entity's heading in the world, from -pi to pi.

        angle (result): In radians about z, from x towards y.
        """
        raise wrapping.unbound(self)

    def scale(self, entity: wb.Entity) -> tuple[float, float, float]:
        """
        The lengths of an entity's axes in the world. A mirrored one is negative.

        Returns (x, y, z).
        """
        raise wrapping.unbound(self)

    def to_world(self, entity: wb.Entity, x: float, y: float, z: float = 0.0) -> tuple[float, float, float]:
        """
        Where a point of an entity's own space is in the world.

        Returns (world_x, world_y, world_z).
        """
        raise wrapping.unbound(self)

    def to_local(self, entity: wb.Entity, x: float, y: float, z: float = 0.0) -> tuple[float, float, float]:
        """
        Where a point of the world is in an entity's own space.

        Returns (local_x, local_y, local_z).
        """
        raise wrapping.unbound(self)

    def position_many(self, entities: npt.ArrayLike) -> npt.NDArray[np.float32]:
        """Where each entity is in the world."""
        raise wrapping.unbound(self)

    def angle_many(self, entities: npt.ArrayLike) -> npt.NDArray[np.float32]:
        """Each entity's heading in the world."""
        raise wrapping.unbound(self)

    def set_position(self, entity: wb.Entity, x: float, y: float, z: float = 0.0) -> None:
        """Moves an entity to a point of the world."""
        raise wrapping.unbound(self)

    def set_position_many(self, entities: npt.ArrayLike, positions: npt.ArrayLike) -> None:
        """Moves each entity to its point of the world; all of them or none."""
        raise wrapping.unbound(self)

    def set_rotation(self, entity: wb.Entity, x: float, y: float, z: float, w: float) -> None:
        """Gives an entity a rotation in the world, as a quaternion of any length."""
        raise wrapping.unbound(self)

    def set_angle(self, entity: wb.Entity, angle: float) -> None:
        """
        Gives an entity a heading in the world.

        angle: In radians about z, from x towards y.
        """
        raise wrapping.unbound(self)

    def place_2d(self, entity: wb.Entity, x: float, y: float, angle: float = 0.0, scale: float = 1.0) -> None:
        """
        Sets or adds an entity's LocalTransform, which is relative to its parent. It keeps its z.

        angle: In radians about z, from x towards y.
        """
        raise wrapping.unbound(self)

    def reparent(self, entity: wb.Entity, parent: wb.Entity | None = None) -> None:
        """
        Gives an entity another parent, and keeps its pose in the world.

        parent: By default, none.
        """
        raise wrapping.unbound(self)

"""The plugin Transform. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit."""
# ruff: noqa
# fmt: off

from typing import Literal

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
        Where an entity was in the world at the last update.

        Returns (x, y, z).
        """
        raise wrapping.unbound(self)

"""The plugin Spatial. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit."""
# ruff: noqa
# fmt: off

import math

import numpy as np
import numpy.typing as npt

import worldbit as wb
from worldbit import wrapping

__all__ = ["Spatial"]


@wrapping.declare_type("wb.Spatial", wrapping.Category.RESOURCE, flags=32)
class Spatial:
    """Finds entities by position: in a radius or a box, nearest, and in pairs."""

    def add_index(
        self, name: str, component: type | str, field: str = "", with_: type | str | None = None,
        without: type | str | None = None, wrap: npt.ArrayLike | None = None, cell_size: float = 0.0) -> None:
        """
        Indexes entities by position, in place of any index of that name.

        component: The one that holds the position.
        field: An array, a struct, or numbers with commas between them. By default x, y and z, or position.
        with_: Only entities of this tag, component or kind.
        without: Only entities that are not.
        wrap: For each axis, the length after which it repeats; 0 if it does not.
        cell_size: It affects only speed. By default it follows the density.
        """
        raise wrapping.unbound(self)

    def remove_index(self, index: str) -> None:
        """Frees an index."""
        raise wrapping.unbound(self)

    def entities(self, index: str) -> npt.NDArray[np.uint64]:
        """All of an index's entities, in slot order, as a query with the same terms has them."""
        raise wrapping.unbound(self)

    def rows(self, index: str, entities: npt.ArrayLike) -> npt.NDArray[np.int32]:
        """Where each entity is among the index's entities; -1 if it is not."""
        raise wrapping.unbound(self)

    def radius(self, index: str, point: npt.ArrayLike, radius: float) -> npt.NDArray[np.uint64]:
        """
        The entities within a distance of a point, in slot order.

        point: As many numbers as the index has coordinates.
        radius: A distance of exactly this counts.
        """
        raise wrapping.unbound(self)

    def radius_many(
        self, index: str, points: npt.ArrayLike, radius: float) -> tuple[npt.NDArray[np.uint64], npt.NDArray[np.int32]]:
        """
        The entities within a distance of each point, one answer after another.

        points: A row of coordinates for each.
        radius: A distance of exactly this counts.
        Returns (entities, offsets).
        offsets (result): The answer to query i is from offsets[i] up to offsets[i + 1].
        """
        raise wrapping.unbound(self)

    def box(self, index: str, low: npt.ArrayLike, high: npt.ArrayLike) -> npt.NDArray[np.uint64]:
        """
        The entities in a box, its faces included, in slot order.

        low: As many numbers as the index has coordinates.
        high: As many numbers as the index has coordinates.
        """
        raise wrapping.unbound(self)

    def box_many(
        self, index: str, lows: npt.ArrayLike,
        highs: npt.ArrayLike) -> tuple[npt.NDArray[np.uint64], npt.NDArray[np.int32]]:
        """
        The entities in each box, one answer after another.

        lows: A row of coordinates for each.
        highs: A row of coordinates for each.
        Returns (entities, offsets).
        offsets (result): The answer to query i is from offsets[i] up to offsets[i + 1].
        """
        raise wrapping.unbound(self)

    def nearest(
        self, index: str, point: npt.ArrayLike, count: int = 1, max_distance: float = math.inf,
        exclude: wb.Entity | None = None) -> tuple[npt.NDArray[np.uint64], npt.NDArray[np.float64]]:
        """
        Up to `count` entities, the nearest to a point first. Ties are in slot order.

        point: As many numbers as the index has coordinates.
        exclude: One to pass over.
        Returns (entities, distances).
        """
        raise wrapping.unbound(self)

    def nearest_many(
        self, index: str, points: npt.ArrayLike, count: int = 1,
        max_distance: float = math.inf) -> tuple[npt.NDArray[np.uint64], npt.NDArray[np.float64]]:
        """
        A row of the `count` nearest for each point. A short row ends in zeros and infinities.

        points: A row of coordinates for each.
        Returns (entities, distances).
        """
        raise wrapping.unbound(self)

    def neighbors(
        self, index: str, count: int = 1, max_distance: float = math.inf,
        other: str = "") -> tuple[npt.NDArray[np.uint64], npt.NDArray[np.float64]]:
        """
        The same for each of the index's own entities, which is never its own neighbor.

        other: A second index, in which to look.
        Returns (entities, distances).
        """
        raise wrapping.unbound(self)

    def pairs(
        self, index: str, radius: float, other: str = "") -> tuple[npt.NDArray[np.uint64], npt.NDArray[np.uint64]]:
        """
        The pairs within a distance, in slot order of the first and then of the second. Without `other`, each comes
        once, with the lower slot first.

        radius: A distance of exactly this counts.
        other: A second index, in which to look.
        Returns (first, second).
        """
        raise wrapping.unbound(self)

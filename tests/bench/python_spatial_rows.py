"""The benchmark's rows for the Spatial plugin: a frame's queries beside SciPy's cKDTree, as ratios within one run.

Every point moves before every frame, so both sides build their index anew inside the time. Each figure is the best
frame in thread CPU time, in ms. SciPy's is that of the fastest of its ways to get the answer, in whatever order that
gives it; the answers are compared in full afterwards.
"""

import argparse
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib import metadata
from typing import Any

import numpy as np
import worldbit as wb
from numpy.typing import NDArray
from scipy.spatial import cKDTree  # type: ignore[import-untyped]

NEIGHBORS = 10  # Within the radius of a point, on average, where points lie evenly.
NEAREST = 8
TARGET = 3

Array = NDArray[Any]


@wb.component
class Point2:
    x: float = 0
    y: float = 0


@wb.component
class Point3:
    x: float = 0
    y: float = 0
    z: float = 0


class Scene:
    """Points at a density of 1, in an app and in an array."""

    def __init__(self, count: int, dimensions: int, *, wraps: bool = False, clusters: int = 0) -> None:
        self.rng = np.random.default_rng(1)
        self.side = count ** (1 / dimensions)
        self.period = self.side if wraps else None
        self.radius = (NEIGHBORS / (np.pi if dimensions == 2 else 4 / 3 * np.pi)) ** (1 / dimensions)
        self.points = self.rng.random((count, dimensions)) * self.side
        if clusters:
            homes = self.rng.random((clusters, dimensions)) * self.side * 100
            self.points = homes[self.rng.integers(clusters, size=count)]
            self.points += self.rng.normal(0, self.side / (4 * np.pi * clusters) ** 0.5, (count, dimensions))
        self.component: Any = Point2 if dimensions == 2 else Point3
        self.app = wb.App(self.component)
        self.ids = self.app.world.spawn_many(count, self.component)
        self.spatial = self.app.resource(wb.Spatial)
        self.spatial.add_index("all", self.component, wrap=[self.side] * dimensions if wraps else None)
        self.move()

    def move(self) -> None:
        self.probes = self.points[self.rng.permutation(len(self.points))] + 0.3
        self.points = self.points + self.rng.normal(0, 0.05, self.points.shape)
        if self.period:
            self.points %= self.period
            self.probes %= self.period
        self.app.world.set_many(self.ids, self.component, self.points)

    def tree(self, points: Array | None = None) -> Any:
        """These two options make for the fastest build."""
        points = self.points if points is None else points
        return cKDTree(points, balanced_tree=False, compact_nodes=False, boxsize=self.period)

    def rows(self, ids: Array) -> Array:
        return np.asarray(self.spatial.rows("all", ids), np.int64)

    def codes(self, first: Array, second: Array) -> Array:
        return np.asarray(first * len(self.points) + second)


@dataclass
class Way:
    ask: Callable[[Scene], Any]
    """What is timed."""
    read: Callable[[Scene, Any], Array]
    """Puts its answer into a form that all ways share."""


def repeated(lengths: Any) -> Array:
    return np.repeat(np.arange(len(lengths)), lengths)


# Worldbit's way first. Its answers are not sorted for the comparison, since they must be in order already.
QUERIES = {
    "all pairs": [
        Way(lambda s: s.spatial.pairs("all", s.radius), lambda s, a: s.codes(s.rows(a[0]), s.rows(a[1]))),
        Way(lambda s: s.tree().query_pairs(s.radius, output_type="ndarray"), lambda s, a: np.sort(s.codes(*a.T))),
    ],
    "radius": [
        Way(
            lambda s: s.spatial.radius_many("all", s.probes, s.radius),
            lambda s, a: s.codes(repeated(np.diff(a[1])), s.rows(a[0])),
        ),
        Way(
            lambda s: s.tree().query_ball_point(s.probes, s.radius, return_sorted=False),
            lambda s, a: np.sort(s.codes(repeated([len(each) for each in a]), np.concatenate(a).astype(np.int64))),
        ),
        Way(
            lambda s: s.tree(s.probes).sparse_distance_matrix(s.tree(), s.radius, output_type="ndarray"),
            lambda s, a: np.sort(s.codes(a["i"], a["j"])),
        ),
    ],
    "the nearest": [
        Way(lambda s: s.spatial.nearest_many("all", s.probes), lambda s, a: s.rows(a[0])[:, 0]),
        Way(lambda s: s.tree().query(s.probes), lambda s, a: a[1]),
    ],
    f"the {NEAREST} nearest": [
        Way(lambda s: s.spatial.nearest_many("all", s.probes, NEAREST), lambda s, a: s.rows(a[0])),
        Way(lambda s: s.tree().query(s.probes, NEAREST), lambda s, a: a[1]),
    ],
}


def measure(title: str, scene: Scene, ways: list[Way], frames: int) -> str:
    best = [float("inf")] * len(ways)
    answers: list[Any] = [None] * len(ways)
    for _ in range(frames):
        scene.move()
        for i, way in enumerate(ways):
            answers[i] = None
            started = time.thread_time()
            answers[i] = way.ask(scene)
            best[i] = min(best[i], (time.thread_time() - started) * 1e3)
    ours, *theirs = (way.read(scene, answer) for way, answer in zip(ways, answers, strict=True))
    if not all(np.array_equal(ours, each) for each in theirs):
        sys.exit(f"{title}: the answers differ")
    ratio = min(best[1:]) / best[0]
    verdict = f"{ratio:.3g}x as fast (target {TARGET}, {'met' if ratio >= TARGET else '**missed**'})"
    return f"| {title} | {len(scene.points):,} | {best[0]:.3g} | {min(best[1:]):.3g} | {verdict} | {ours.size:,} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="two frames of 5,000 points")
    count, frames = (5_000, 2) if parser.parse_args().quick else (100_000, 6)
    scenes = {
        "2D": Scene(count, 2),
        "3D": Scene(count, 3),
        "2D, wrapping": Scene(count, 2, wraps=True),
        "2D, 20 distant clusters": Scene(count, 2, clusters=20),
    }
    print(f"\n### Spatial\n\nSciPy {metadata.version('scipy')}; ms per frame, the index built anew.\n")
    print("| Workload | Points | Worldbit | cKDTree | Ratio | Results |\n|---|--:|--:|--:|---|--:|")
    for space, scene in scenes.items():
        for query, ways in QUERIES.items():
            print(measure(f"{query}, {space}", scene, ways, frames), flush=True)


if __name__ == "__main__":
    main()

"""The benchmark's Python rows: Worldbit beside esper and plain NumPy arrays, as ratios within one run.

Each figure is the best of several rounds of thread CPU time, in ns per entity. The rounds of a row's contenders
alternate, and a checksum of the final values shows that all did the same work.
"""

import argparse
import gc
import platform
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib import metadata

import esper
import numpy as np
import worldbit as wb

STEP = 0.016
PASSES = 10


@wb.component
class Position:
    x: wb.f32 = 0
    y: wb.f32 = 0


@wb.component
class Velocity:
    x: wb.f32 = 0
    y: wb.f32 = 0


@dataclass(slots=True)
class PlainPosition:
    x: float = 0
    y: float = 0


@dataclass(slots=True)
class PlainVelocity:
    x: float = 0
    y: float = 0


# A trial takes the number of entities, and returns its seconds per entity and its checksum.
Trial = Callable[[int], tuple[float, float]]


def timed(work: Callable[[], object], count: int, passes: int = 1) -> float:
    best = float("inf")
    for _ in range(passes):
        started = time.thread_time()
        work()
        best = min(best, time.thread_time() - started)
    return best / count


def filled_world(count: int, *more: object) -> tuple[wb.World, list[int]]:
    world = wb.World(Position, Velocity)
    return world, world.spawn_many(count, {Position: {"x": np.arange(count) % 1000}}, *more).tolist()


def filled_esper(count: int, *, moving: bool = False) -> list[int]:
    esper.clear_database()
    if moving:
        return [esper.create_entity(PlainPosition(i % 1000, 0), PlainVelocity(1, 2)) for i in range(count)]
    return [esper.create_entity(PlainPosition(i % 1000, 0)) for i in range(count)]


def world_sum(world: wb.World) -> float:
    return sum(float(position.array.sum(dtype=np.float64)) for (position,) in world.query(Position).batches())


def esper_sum() -> float:
    return sum(position.x + position.y for _, position in esper.get_component(PlainPosition))


def shuffled(ids: list[int]) -> list[int]:
    return [ids[i] for i in np.random.default_rng(1).permutation(len(ids))]


def batches_worldbit(count: int) -> tuple[float, float]:
    world, _ = filled_world(count, Velocity(1, 2))
    moving = world.query(wb.Mut[Position], Velocity)

    def move() -> None:
        for position, velocity in moving.batches():
            position.array += velocity.array * STEP

    return timed(move, count, PASSES), world_sum(world)


def batches_numpy(count: int) -> tuple[float, float]:
    position, velocity = np.zeros((count, 2), np.float32), np.tile(np.array([1, 2], np.float32), (count, 1))
    position[:, 0] = np.arange(count) % 1000
    seconds = timed(lambda: np.add(position, velocity * STEP, out=position), count, PASSES)
    return seconds, float(position.sum(dtype=np.float64))


def batches_esper(count: int) -> tuple[float, float]:
    filled_esper(count, moving=True)

    def move() -> None:
        for _, (position, velocity) in esper.get_components(PlainPosition, PlainVelocity):
            position.x += velocity.x * STEP
            position.y += velocity.y * STEP

    return timed(move, count, PASSES), esper_sum()


def spawn_worldbit(count: int) -> tuple[float, float]:
    world = wb.World(Position, Velocity)
    seconds = timed(lambda: [world.spawn(Position(i % 1000, 0), Velocity(1, 2)) for i in range(count)], count)
    return seconds, world_sum(world)


def spawn_esper(count: int) -> tuple[float, float]:
    esper.clear_database()
    return timed(lambda: filled_esper(count, moving=True), count), esper_sum()


def toggle_worldbit(count: int) -> tuple[float, float]:
    world, ids = filled_world(count)

    def toggle() -> None:
        for entity in ids:
            world.add(entity, Velocity(1, 2))
        for entity in ids:
            world.remove(entity, Velocity)

    return timed(toggle, count), world_sum(world) + world.query(Velocity).count()


def toggle_esper(count: int) -> tuple[float, float]:
    ids = filled_esper(count)

    def toggle() -> None:
        for entity in ids:
            esper.add_component(entity, PlainVelocity(1, 2))
        for entity in ids:
            esper.remove_component(entity, PlainVelocity)

    return timed(toggle, count), esper_sum() + len(esper.get_component(PlainVelocity))


def get_worldbit(count: int) -> tuple[float, float]:
    world, ids = filled_world(count)
    order = shuffled(ids)

    def read() -> float:
        return sum(world.get(entity, Position).x for entity in order)

    return timed(read, count), read()


def get_esper(count: int) -> tuple[float, float]:
    order = shuffled(filled_esper(count))

    def read() -> float:
        return sum(esper.component_for_entity(entity, PlainPosition).x for entity in order)

    return timed(read, count), read()


# Per row: Worldbit's trial, and each peer's with the most that Worldbit may take of its time.
ROWS: dict[str, tuple[Trial, dict[str, tuple[Trial, float]]]] = {
    "Python batches, dense": (batches_worldbit, {"NumPy": (batches_numpy, 2), "esper": (batches_esper, 1 / 50)}),
    "Python spawn": (spawn_worldbit, {"esper": (spawn_esper, 1)}),
    "Python add and remove": (toggle_worldbit, {"esper": (toggle_esper, 1)}),
    "Python get, shuffled": (get_worldbit, {"esper": (get_esper, 1)}),
}


def figure(value: float) -> str:
    return f"{value:.3g}" if value < 999.5 else f"{value:.0f}"


def measure(name: str, count: int, rounds: int) -> str:
    ours, peers = ROWS[name]
    trials = {"Worldbit": ours} | {peer: trial for peer, (trial, _) in peers.items()}
    best, checksums = dict.fromkeys(trials, float("inf")), {}
    for _ in range(rounds):
        for contender, trial in trials.items():
            gc.collect()
            seconds, checksums[contender] = trial(count)
            best[contender] = min(best[contender], seconds * 1e9)
    # esper computes in doubles, so its sum differs by the rounding of floats.
    if not np.allclose(list(checksums.values()), checksums["Worldbit"], rtol=1e-6):
        sys.exit(f"{name}: the contenders did different work: {checksums}")
    figures = [figure(best[each]) if each in best else "" for each in ("Worldbit", "NumPy", "esper")]
    ratios = {peer: (best["Worldbit"] / best[peer], limit) for peer, (_, limit) in peers.items()}
    verdicts = "; ".join(
        f"{ratio:.3g}x {peer} (target {limit:.3g}, {'met' if ratio <= limit else '**missed**'})"
        for peer, (ratio, limit) in ratios.items()
    )
    return f"| {name} | {count:,} | {' | '.join(figures)} | {verdicts} | {checksums['Worldbit']:.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="two rounds of 10,000 entities")
    count, rounds = (10_000, 2) if parser.parse_args().quick else (100_000, 7)
    versions = f"Python {platform.python_version()}, NumPy {np.__version__}, esper {metadata.version('esper')}"
    print(f"\n### Python\n\n{versions}; ns per entity.\n")
    print("| Workload | Entities | Worldbit | NumPy | esper | Ratio | Checksum |\n|---|--:|--:|--:|--:|---|--:|")
    for name in ROWS:
        print(measure(name, count, rounds), flush=True)


if __name__ == "__main__":
    main()

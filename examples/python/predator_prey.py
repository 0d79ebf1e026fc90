"""Predators and prey: 200,000 agents that are born and die, in waves that chase each other across a field.

The run is saved halfway and then resumed from the file, to show that both end in the very same world.
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np
import worldbit as wb
from numpy.typing import NDArray

AGENTS_PER_CELL = 11
SPEED = 0.3  # Cells per step.
CROWD = 22  # So many prey in a cell leave no grass for young.
PREY_BIRTH_RATE = 0.16
APPETITE = 0.42  # A predator's chance of a meal per step, where prey abound.
HALF_APPETITE = 6  # The prey in a cell that make it half as great.
HUNGER = 0.15  # Energy spent per step. A meal gives 1.
BIRTH_ENERGY = 3.2


@wb.component
class Position:
    x: wb.f32 = 0
    y: wb.f32 = 0


@wb.component
class Heading:
    angle: wb.f32 = 0


@wb.component
class Energy:
    level: wb.f32 = 0


@wb.kind
class PreyKind: ...


@wb.kind
class PredatorKind: ...


@wb.tag
class Prey: ...


@wb.tag
class Predator: ...


@wb.resource(scope="world")
class Field:
    """Its side in cells, and the populations after each step. Like all the state of the run, it is in the world."""

    side: int
    prey: list[int]
    predators: list[int]
    births: int
    deaths: int


TYPES = (Position, Heading, Energy, PreyKind, PredatorKind, Prey, Predator, Field)


class Simulation:
    """The rules. It holds only queries and observers, so it can take up any world where another left off."""

    def __init__(self, world: wb.World) -> None:
        self.world = world
        self.side = world.resource(Field).side
        self.walkers = world.query(wb.Mut[Position], wb.Mut[Heading])
        self.prey = world.query(wb.Entity, Position, with_=Prey)
        self.predators = world.query(wb.Entity, Position, wb.Mut[Energy])
        self.census = {tag: (world.observe(wb.OnAdd, tag), world.observe(wb.OnRemove, tag)) for tag in (Prey, Predator)}

    def populate(self, agents: int) -> None:
        """Prey everywhere, and predators in a few packs."""
        rng, hunters = self.world.rng(), agents // 10
        self.spawn_prey(rng.random((agents - hunters, 2)) * self.side, rng)
        dens = rng.random((9, 2)) * self.side
        places = (dens[rng.integers(len(dens), size=hunters)] + rng.normal(0, self.side / 14, (hunters, 2))) % self.side
        self.spawn_predators(places, rng.uniform(0.5, BIRTH_ENERGY, hunters), rng)
        self.count()

    def spawn_prey(self, places: NDArray[np.floating], rng: np.random.Generator) -> None:
        values = {Position: places, Heading: rng.random(len(places)) * 2 * np.pi}
        self.world.spawn_many(len(places), values, Prey, kind=PreyKind)

    def spawn_predators(
        self, places: NDArray[np.floating], energy: NDArray[np.floating], rng: np.random.Generator
    ) -> None:
        values = {Position: places, Heading: rng.random(len(places)) * 2 * np.pi, Energy: energy}
        self.world.spawn_many(len(places), values, Predator, kind=PredatorKind)

    def wander(self, rng: np.random.Generator) -> None:
        """Moves every agent over a field whose edges wrap."""
        for position, heading in self.walkers.batches():
            heading.angle += (rng.random(len(heading), np.float32) - 0.5) * 3
            position.x += np.cos(heading.angle) * SPEED
            position.y += np.sin(heading.angle) * SPEED
            position.array -= np.floor(position.array / self.side) * self.side

    def cells(self, position: wb.Column) -> NDArray[np.intp]:
        cell = np.minimum(position.array.astype(np.intp), self.side - 1)
        return np.asarray(cell[:, 1] * self.side + cell[:, 0])

    def step(self) -> None:
        world, rng = self.world, self.world.rng()
        self.wander(rng)
        with self.prey.arrays() as (prey, at), self.predators.arrays() as (hunters, den, energy):
            prey_cell, hunter_cell = self.cells(at), self.cells(den)
            crowd = np.bincount(prey_cell, minlength=self.side**2)
            pack = np.bincount(hunter_cell, minlength=self.side**2)

            eaten = rng.random(len(prey)) < (APPETITE * pack / (crowd + HALF_APPETITE))[prey_cell]
            meals = np.bincount(prey_cell[eaten], minlength=self.side**2)
            energy.level += (meals / np.maximum(pack, 1))[hunter_cell] - HUNGER

            mothers = ~eaten & (rng.random(len(prey)) < (PREY_BIRTH_RATE * (1 - crowd / CROWD))[prey_cell])
            thriving = energy.level > BIRTH_ENERGY
            energy.level[thriving] /= 2

            world.destroy_many(prey[eaten])
            world.destroy_many(hunters[energy.level <= 0])
            self.spawn_prey(at.array[mothers], rng)
            self.spawn_predators(den.array[thriving], energy.level[thriving], rng)
        self.count()

    def count(self) -> None:
        """Keeps the populations from what the observers saw, without looking at the agents."""
        field = self.world.mut_resource(Field)
        for history, (born, died) in zip((field.prey, field.predators), self.census.values(), strict=True):
            births, deaths = len(born.drain_entities()), len(died.drain_entities())
            history.append((history[-1] if history else 0) + births - deaths)
            field.births += births
            field.deaths += deaths

    def run(self, until: int, label: str) -> None:
        field = self.world.mut_resource(Field)
        for step in range(len(field.prey), until + 1):
            self.step()
            if step % 50 == 0 or step == until:
                print(
                    f"  {label} step {step:4}: {field.prey[-1]:7,} prey {field.predators[-1]:7,} predators", flush=True
                )


def draw(world: wb.World, saved_at: int, path: Path) -> None:
    from matplotlib.figure import Figure

    field = world.resource(Field)
    figure = Figure((12, 5.4), dpi=110, layout="constrained")
    ground, chart = figure.subplots(1, 2, width_ratios=(1, 1.25))
    ground.set(xlim=(0, field.side), ylim=(0, field.side), xticks=[], yticks=[], aspect=1, facecolor="#10151c")
    ground.set_title(f"The field after {len(field.prey) - 1} steps")
    for tag, history, colour in ((Prey, field.prey, "#3fb8af"), (Predator, field.predators, "#ff8c42")):
        agents = world.query(Position, with_=tag).columns()
        ground.plot(agents["Position.x"], agents["Position.y"], ",", color=colour, alpha=0.7)
        chart.plot(history, color=colour, linewidth=2, label=tag.__name__)
    chart.axvline(saved_at, color="grey", linestyle=":", label="Saved and resumed")
    chart.set(title="Populations, as the observers counted them", xlabel="Step", xlim=(0, len(field.prey) - 1))
    chart.set_ylim(bottom=0)
    chart.yaxis.set_major_formatter("{x:,.0f}")
    chart.spines[["top", "right"]].set_visible(False)
    chart.legend(frameon=False)
    figure.savefig(path)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, default=200_000, help="at the start (default: %(default)s)")
    parser.add_argument("--steps", type=int, default=500, help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=1, help="default: %(default)s")
    parser.add_argument("--out", type=Path, default=Path(), help="the folder for the snapshot and the picture")
    options = parser.parse_args()
    if options.agents < 10 or options.steps < 2 or options.seed < 0:
        parser.error("it takes at least 10 agents, at least 2 steps, and a seed that is not negative")
    options.out.mkdir(parents=True, exist_ok=True)
    snapshot, picture = options.out / "predator_prey.wb", options.out / "predator_prey.png"
    started, half = time.perf_counter(), options.steps // 2

    print(f"Predators and prey: {options.agents:,} agents, {options.steps} steps")
    world = wb.World(*TYPES, seed=options.seed)
    world.mut_resource(Field).side = max(1, round((options.agents / AGENTS_PER_CELL) ** 0.5))
    first = Simulation(world)
    first.populate(options.agents)
    first.run(half, "first run")
    world.save(snapshot)
    print(f"Saved {len(world):,} agents to {snapshot} ({snapshot.stat().st_size / 1e6:.1f} MB)")
    first.run(options.steps, "first run")

    print(f"Resuming from {snapshot}")
    resumed = wb.World.open(snapshot, *TYPES)
    Simulation(resumed).run(options.steps, "resumed  ")

    field = world.resource(Field)
    print(f"Observers counted {field.births:,} births and {field.deaths:,} deaths; {len(world):,} agents are left")
    if field.births - field.deaths != len(world):
        print("The observers' counts do not add up", file=sys.stderr)
        return 1
    if difference := world.compare(resumed):
        print(f"The two runs differ: {difference}", file=sys.stderr)
        return 1
    draw(world, half, picture)
    print(f"Both runs end alike: their hashes are {world.hash():016x} and {resumed.hash():016x}")
    print(f"Wrote {picture}, after {time.perf_counter() - started:.0f} s in all")
    return 0


if __name__ == "__main__":
    sys.exit(main())

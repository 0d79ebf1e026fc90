"""A reinforcement-learning environment with Gymnasium's interface. It resets by restoring a checkpoint.

An agent steers after drifting targets. Episodes run in worker processes, and equal those that are run here.
"""

import argparse
import multiprocessing
from typing import Any

import numpy as np
import worldbit as wb
from numpy.typing import NDArray

TARGETS = 20
EPISODE_STEPS = 200
REACH = 0.1

Vector = NDArray[np.float32]


@wb.component
class Position:
    x: wb.f32 = 0
    y: wb.f32 = 0


@wb.component
class Velocity:
    x: wb.f32 = 0
    y: wb.f32 = 0


@wb.tag
class Target: ...


@wb.resource(scope="world")
class Episode:
    agent: wb.Entity = 0
    caught: int = 0


def move(bodies: wb.Query[wb.Mut[Position], Velocity], time: wb.Res[wb.Time]) -> None:
    for position, velocity in bodies.batches():
        position.array += velocity.array * time.delta


def catch(
    targets: wb.Query[wb.Entity, Position, wb.With[Target]],
    episode: wb.ResMut[Episode],
    world: wb.World,
    commands: wb.Commands,
) -> None:
    agent = world.get(episode.agent, Position)
    for ids, position in targets.batches():
        for target in ids[np.hypot(position.x - agent.x, position.y - agent.y) < REACH]:
            commands.destroy(target)
            episode.caught += 1


class Chase:
    """The observation is the way to the nearest target, and the action is a velocity."""

    def __init__(self) -> None:
        self.app = wb.App(Position, Velocity, Target, Episode, fixed_delta=0.05)
        self.app.add_system(wb.FixedUpdate, move)
        self.app.add_system(wb.FixedUpdate, catch)
        self.world = self.app.world
        self.episode = self.app.resource(Episode)
        self.episode.agent = self.world.spawn(Position, Velocity)
        self.world.spawn_many(TARGETS, Position, Velocity, Target)
        self.targets = self.world.query(wb.Mut[Position], wb.Mut[Velocity], with_=Target)
        self.start = self.world.checkpoint()
        self.random = np.random.default_rng()

    def reset(self, *, seed: int | None = None, options: object = None) -> tuple[Vector, dict[str, Any]]:
        if seed is not None:
            self.random = np.random.default_rng(seed)
        self.world.restore(self.start)  # The caught targets, the count and the time all come back.
        with self.targets.arrays() as (position, velocity):
            position.array[:] = self.random.uniform(-2, 2, (TARGETS, 2))
            velocity.array[:] = self.random.normal(0, 0.1, (TARGETS, 2))
        return self.observe(), {}

    def step(self, action: Vector) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        before = self.episode.caught
        self.world.set(self.episode.agent, Velocity(*np.clip(action, -1, 1)))
        self.app.step()
        out_of_time = self.app.resource(wb.Time).step >= EPISODE_STEPS
        return self.observe(), self.episode.caught - before, self.episode.caught == TARGETS, out_of_time, {}

    def observe(self) -> Vector:
        agent = self.world.get(self.episode.agent, Position)
        with self.targets.arrays() as (position, _):
            ways: Vector = position.array - np.array([agent.x, agent.y], np.float32)
        return ways[np.argmin(np.hypot(*ways.T))] if len(ways) else np.zeros(2, np.float32)

    def close(self) -> None:
        self.app.close()


# A forked worker inherits this one, and a spawned worker makes its own when it imports this file.
ENVIRONMENT = Chase()


def play(seed: int) -> tuple[float, int]:
    """One greedy episode: its reward, and the hash of the world at its end."""
    observation, _ = ENVIRONMENT.reset(seed=seed)
    total, done = 0.0, False
    while not done:
        observation, reward, terminated, truncated, _ = ENVIRONMENT.step(observation * 20)
        total, done = total + reward, terminated or truncated
    return total, ENVIRONMENT.world.hash()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--start-method", choices=multiprocessing.get_all_start_methods(), default="spawn")
    seeds = range(6)
    here = [play(seed) for seed in seeds]
    with multiprocessing.get_context(parser.parse_args().start_method).Pool(2) as pool:
        there = pool.map(play, reversed(seeds))[::-1]
    print("Rewards:", *(f"{reward:.0f}" for reward, _ in here))
    print("The workers' episodes end", "alike" if here == there else "differently")


if __name__ == "__main__":
    main()

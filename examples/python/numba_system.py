"""A Numba function as a system. The library calls it on two threads, and neither needs the interpreter or its GIL."""

import math
from typing import Any

import numba
import numpy as np
import worldbit as wb

BODIES = 100_000
SUBSTEPS = 20


@wb.component
class Position:
    x: wb.f32 = 0
    y: wb.f32 = 0


@wb.component
class Velocity:
    x: wb.f32 = 0
    y: wb.f32 = 0


def orbit(count: int, positions: Any, velocities: Any, time: Any) -> None:
    position = numba.carray(positions, (count, 2))  # type: ignore[attr-defined]
    velocity = numba.carray(velocities, (count, 2))  # type: ignore[attr-defined]
    delta = time[0] / SUBSTEPS  # The first field of wb.Time.
    for _ in range(SUBSTEPS):
        for i in range(count):
            pull = delta / math.hypot(position[i, 0], position[i, 1]) ** 3
            for axis in range(2):
                velocity[i, axis] -= position[i, axis] * pull
                position[i, axis] += velocity[i, axis] * delta


def simulate(system: object, threads: int) -> int:
    with wb.App(Position, Velocity, threads=threads) as app:
        angles = app.world.rng().uniform(0, math.tau, BODIES)
        ring = np.column_stack([np.cos(angles), np.sin(angles)])
        app.world.spawn_many(BODIES, {Position: ring, Velocity: ring[:, ::-1] * (-1, 1)})
        params = [wb.Columns[wb.Mut[Position], wb.Mut[Velocity]], wb.Res[wb.Time]]
        name = app.add_system(wb.FixedUpdate, system, params=params, parallel=True)
        app.step(10)

        radii = np.hypot(*(app.world.query(Position).columns()[f"Position.{axis}"] for axis in "xy"))
        seconds = app.describe_system(name).total_seconds
        print(f"{threads} thread(s): {seconds * 1000:.0f} ms, radii from {radii.min():.2f} to {radii.max():.2f}")
        return app.world.hash()


def main() -> None:
    system = numba.cfunc("void(uint32, CPointer(float32), CPointer(float32), CPointer(float64))")(orbit)
    print("Both runs end", "alike" if simulate(system, 1) == simulate(system, 2) else "differently")


if __name__ == "__main__":
    main()

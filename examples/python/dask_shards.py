"""One simulation cut into strips, each a world on a Dask worker. Entities that leave a strip are handed to the next.

It needs the extra `dask`. Without an address it starts a local cluster, and checks the result against a single world.
"""

import argparse
from typing import Any

import numpy as np
import worldbit as wb
from distributed import Client, LocalCluster
from numpy.typing import NDArray

STRIPS = 4
"""Each is one unit wide, and the last is next to the first."""


@wb.component
class Motion:
    x: float = 0
    speed: float = 0


@wb.component
class Cargo:
    label: str = ""


class Shard:
    """The ships whose `x` is from `low` up to `high`. As a Dask actor it stays on its worker between steps."""

    def __init__(self, low: int, high: int, ships: NDArray[np.float64]) -> None:
        self.low, self.high = low, high
        self.world = wb.World(Motion, Cargo)
        mine = ships[(low <= ships[:, 0]) & (ships[:, 0] < high)]
        ids = self.world.spawn_many(len(mine), {Motion: mine})
        cargo = self.world.spawn_many(len(mine), {Cargo: [Cargo(repr(speed)) for speed in mine[:, 1].tolist()]})
        self.world.link_many(cargo, wb.ChildOf, ids)
        self.ships = self.world.query(wb.Entity, wb.Mut[Motion])

    def step(self, arrivals: list[bytes]) -> dict[int, bytes]:
        """Takes ships in, moves all, and returns those that left, with their cargo, by the strip that they entered."""
        self.receive(arrivals)
        with self.ships.arrays() as (ids, motion):
            motion.x = (motion.x + motion.speed) % STRIPS
            strips = motion.x.astype(int) % STRIPS
            left = (strips < self.low) | (strips >= self.high)
            leaving = {int(strip): ids[left & (strips == strip)] for strip in np.unique(strips[left])}
        departures = {strip: self.world.save(entities=group, children=True) for strip, group in leaving.items()}
        for group in leaving.values():
            self.world.destroy_many(group)
        return departures

    def receive(self, arrivals: list[bytes]) -> None:
        for snapshot in arrivals:
            self.world.load(snapshot, as_new=True)

    def manifest(self) -> list[tuple[str, float]]:
        """Each cargo, and where its ship is."""
        return [
            (self.world.get(cargo, Cargo).label, motion.x)
            for ship, motion in self.world.query(wb.Entity, Motion)
            for cargo in self.world.sources(wb.ChildOf, ship)
        ]


def run_sharded(client: Client, ships: NDArray[np.float64], steps: int) -> list[tuple[str, float]]:
    workers = sorted(client.nthreads())  # type: ignore[no-untyped-call]
    futures = [
        client.submit(Shard, strip, strip + 1, ships, actor=True, workers=workers[strip % len(workers)])
        for strip in range(STRIPS)
    ]
    shards: list[Any] = [future.result() for future in futures]
    mail: list[list[bytes]] = [[] for _ in shards]
    handed = 0
    for _ in range(steps):
        running = [shard.step(arrivals) for shard, arrivals in zip(shards, mail, strict=True)]
        sent = [each.result() for each in running]
        mail = [[departures[strip] for departures in sent if strip in departures] for strip in range(STRIPS)]
        handed += sum(map(len, mail))
    for shard, arrivals in zip(shards, mail, strict=True):
        shard.receive(arrivals).result()
    print(f"{STRIPS} shards on {len(workers)} workers handed over {handed} groups of ships")
    return [line for shard in shards for line in shard.manifest().result()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scheduler", help="the address of a running cluster")
    parser.add_argument("--ships", type=int, default=20_000)
    parser.add_argument("--steps", type=int, default=50)
    arguments = parser.parse_args()
    random = np.random.default_rng(1)
    ships = np.column_stack((random.uniform(0, STRIPS, arguments.ships), random.uniform(-0.1, 0.1, arguments.ships)))

    if arguments.scheduler:
        with Client(arguments.scheduler) as client:  # type: ignore[no-untyped-call]
            print(f"{len(run_sharded(client, ships, arguments.steps))} ships at the end")
        return
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,  # type: ignore[no-untyped-call]
        Client(cluster) as client,  # type: ignore[no-untyped-call]
    ):
        sharded = run_sharded(client, ships, arguments.steps)
    whole = Shard(0, STRIPS, ships)
    for _ in range(arguments.steps):
        whole.step([])
    print(f"{len(sharded)} ships, {'as' if sorted(sharded) == sorted(whole.manifest()) else 'NOT AS'} in one world")


if __name__ == "__main__":
    main()

"""A player walks along a strip of zones and back. Only the zones next to the player are in memory.

Each zone is a cluster. One that is left behind is saved and unloaded; one that lies ahead is read on another thread, so
the frame pays only for copying it in. Ids, and so links into a zone, stay valid meanwhile.
"""

import tempfile
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import worldbit as wb

ZONES = range(1, 7)
ZONE_WIDTH = 100
BERRIES_PER_ZONE = 5000
STRIDE = 5


@wb.component
class Position:
    x: wb.f32 = 0


@wb.component
class Basket:
    berries: int = 0


@wb.tag
class Berry: ...


@wb.relation
class Home: ...


def zone_at(x: float) -> int:
    return ZONES.start + int(x // ZONE_WIDTH)


class Streamer:
    """Keeps a zone and its neighbours loaded, and the rest on disk."""

    def __init__(self, world: wb.World, folder: Path, reader: ThreadPoolExecutor) -> None:
        self.world = world
        self.folder = folder
        self.reader = reader
        self.loaded = set(ZONES)
        self.arriving: dict[int, Future[wb.Snapshot]] = {}

    def follow(self, centre: int) -> None:
        wanted = {zone for zone in ZONES if abs(zone - centre) <= 1}
        for zone in self.loaded - wanted:
            self.world.save(self.folder / f"{zone}.wb", cluster=zone, compress=True)
            self.world.unload(cluster=zone)
            self.loaded.remove(zone)
        for zone in wanted - self.loaded - self.arriving.keys():
            self.arriving[zone] = self.reader.submit(wb.Snapshot, self.folder / f"{zone}.wb")
        for zone, future in list(self.arriving.items()):
            if future.done() or zone == centre:  # The player can outrun the disk, and must then wait.
                with self.arriving.pop(zone).result() as snapshot:
                    self.world.load(snapshot)
                self.loaded.add(zone)


def pick_berries(world: wb.World, zone: int, x: float) -> int:
    with world.query(wb.Entity, Position, with_=[Berry], cluster=zone).arrays() as (ids, position):
        near = ids[np.abs(position.x - x) < 1]
    world.destroy_many(near)
    return len(near)


def walk(world: wb.World, streamer: Streamer) -> None:
    house = world.spawn(Position(0), cluster=ZONES.start)
    player = world.spawn(Position(0), cluster=ZONES.start)
    world.link(player, Home, house)
    world.link(world.spawn(Basket(), cluster=ZONES.start), wb.ChildOf, player)

    there = range(0, len(ZONES) * ZONE_WIDTH, STRIDE)
    for way, steps in (("there", there), ("back", reversed(there))):
        most_loaded = picked = 0
        for x in steps:
            zone = zone_at(x)
            world.set(player, Position(x))
            if zone != world.describe_entity(player).cluster:
                if zone not in streamer.loaded:
                    streamer.follow(zone)
                player = world.transfer(player, zone).ids[player]  # The basket comes along.
            streamer.follow(zone)
            picked += pick_berries(world, zone, x)
            most_loaded = max(most_loaded, len(streamer.loaded))
        (basket,) = world.sources(wb.ChildOf, player)
        world.mut(basket, Basket).berries += picked
        print(f"{way}: picked {picked}, the basket holds {world.get(basket, Basket).berries}")
        print(f"  at most {most_loaded} zones loaded; home is {world.status(world.target(player, Home)).name.lower()}")


def main() -> None:
    world = wb.World(Position, Basket, Berry, Home, seed=1)
    for index, zone in enumerate(ZONES):
        world.register_cluster(zone)
        places = (index + world.rng().random((BERRIES_PER_ZONE, 1))) * ZONE_WIDTH
        world.spawn_many(BERRIES_PER_ZONE, {Position: places}, Berry, cluster=zone)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1) as reader:
        walk(world, Streamer(world, Path(folder), reader))


if __name__ == "__main__":
    main()

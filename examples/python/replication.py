"""A server and two clients on the loopback interface, with prediction and rollback.

Each client is a dependent world that holds only its own zones, and a chunk of local entities that the server never
sees. It runs a few ticks ahead on its own inputs. When the server's delta for a tick arrives, it restores the last
confirmed state, applies the delta, and simulates the unconfirmed inputs again.
"""

import socket
import struct
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import worldbit as wb

TICKS = 120
LAG = 4
"""How many ticks a client is ahead of what the server has confirmed."""
LOCAL = 100
"""The cluster of the clients' own entities."""
ZONES = {"west": (1, 2), "east": (3, 2)}
"""What each client sees. Its avatar is in the first."""


@wb.component
class Position:
    x: wb.f32 = 0


@wb.component
class Velocity:
    x: wb.f32 = 0


@wb.tag
class Coin: ...


@wb.tag
class Sparkle: ...


TYPES = (Position, Velocity, Coin, Sparkle)


def step(world: wb.World, pushes: dict[int, float]) -> None:
    """The simulation that both sides run."""
    for avatar, push in pushes.items():
        world.mut(avatar, Velocity).x += push
    for position, velocity in world.query(wb.Mut[Position], wb.Mut[Velocity]).batches():
        position.x += velocity.x
        velocity.x *= 0.9


class Link:
    """Whole messages over a TCP connection."""

    def __init__(self, connection: socket.socket) -> None:
        connection.settimeout(30)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.connection = connection

    def send(self, message: bytes) -> None:
        self.connection.sendall(struct.pack("<I", len(message)) + message)

    def receive(self) -> bytes:
        (size,) = struct.unpack("<I", self._read(4))
        return self._read(size)

    def _read(self, size: int) -> bytes:
        data = b""
        while len(data) < size:
            if not (piece := self.connection.recv(size - len(data))):
                raise ConnectionError("the other side has gone")
            data += piece
        return data


@dataclass
class Player:
    link: Link
    avatar: int
    sent: wb.Checkpoint
    """Its zones as it last heard of them."""


def welcome(world: wb.World, link: Link, avatars: dict[str, int]) -> Player:
    name = link.receive().decode()
    chunk = world.find_free_chunk(unused=True)
    world.register_chunk(chunk, LOCAL, wb.ChunkOwner.OTHER)  # The server will never issue these ids.
    link.send(struct.pack("<QI", avatars[name], chunk))
    for zone in ZONES[name]:
        link.send(world.save(cluster=zone))
    return Player(link, avatars[name], world.checkpoint(cluster=ZONES[name]))


def surprise(world: wb.World, tick: int, avatars: list[int]) -> None:
    """What only the server decides, so the clients mispredict it."""
    if tick % 10 == 0:
        world.spawn(Position(tick), Coin, cluster=2)
    if tick % 30 == 15:
        world.destroy(world.query(with_=[Coin]).entities()[0])
        world.mut(world.rng().choice(avatars), Velocity).x -= 5


def serve(listener: socket.socket) -> dict[str, int]:
    """Returns the final hash of each client's zones."""
    world = wb.World(*TYPES, seed=1)
    for cluster in (1, 2, 3, LOCAL):
        world.register_cluster(cluster)
    for zone in (1, 2, 3):
        world.spawn_many(2000, {Position: world.rng().random((2000, 1))}, cluster=zone)  # Scenery.
    avatars = {name: world.spawn(Position(), Velocity(), cluster=zones[0]) for name, zones in ZONES.items()}
    players = [welcome(world, Link(listener.accept()[0]), avatars) for _ in ZONES]
    for tick in range(TICKS):
        step(world, {player.avatar: struct.unpack("<f", player.link.receive())[0] for player in players})
        surprise(world, tick, list(avatars.values()))
        for player in players:
            player.link.send(world.diff(player.sent))
            player.sent.update()
    for player in players:
        player.link.connection.close()
    return {name: world.hash(cluster=zones) for name, zones in ZONES.items()}


class Client:
    def __init__(self, name: str, link: Link) -> None:
        self.link = link
        self.zones = ZONES[name]
        self.world = world = wb.World(*TYPES, dependent=True)
        link.send(name.encode())
        self.avatar, chunk = struct.unpack("<QI", link.receive())
        world.register_cluster(LOCAL)
        world.register_chunk(chunk, LOCAL, wb.ChunkOwner.SELF)
        for _ in self.zones:
            world.load(link.receive())
        world.observe(wb.OnAdd, Coin, callback=self.decorate)
        self.confirmed = world.checkpoint(cluster=self.zones)
        self.pushes: deque[float] = deque()
        self.corrections = 0

    def decorate(self, notice: wb.Notice) -> None:
        """A local entity for each of the server's coins. As its child, it goes when the coin does."""
        self.world.link(self.world.spawn(Sparkle, cluster=LOCAL), wb.ChildOf, notice.entity)

    def predict(self, push: float) -> None:
        self.link.send(struct.pack("<f", push))
        self.pushes.append(push)
        step(self.world, {self.avatar: push})

    def reconcile(self) -> None:
        predicted = self.world.get(self.avatar, Velocity)
        self.world.restore(self.confirmed)
        self.world.apply(self.link.receive(), report=True)
        self.confirmed.update()
        self.pushes.popleft()
        for push in self.pushes:
            step(self.world, {self.avatar: push})
        self.corrections += self.world.get(self.avatar, Velocity) != predicted


def play(name: str, address: tuple[str, int]) -> Client:
    with socket.create_connection(address) as connection:
        client = Client(name, Link(connection))
        for tick in range(TICKS + LAG):
            if tick < TICKS:
                client.predict(0.5 if tick // 20 % 2 else -0.25)
            if tick >= LAG:
                client.reconcile()
    return client


def main() -> None:
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(len(ZONES)) as threads:
        listener.settimeout(30)
        clients = {name: threads.submit(play, name, listener.getsockname()) for name in ZONES}
        hashes = serve(listener)
    for name, future in clients.items():
        client = future.result()
        world = client.world
        agrees = world.hash(cluster=client.zones) == hashes[name]
        coins, sparkles = (world.query(with_=[tag]).count() for tag in (Coin, Sparkle))
        print(f"{name}: {'agrees with' if agrees else 'DIFFERS FROM'} the server in zones {client.zones}")
        print(f"  {client.corrections} predictions corrected; {coins} coins, {sparkles} local sparkles")


if __name__ == "__main__":
    main()

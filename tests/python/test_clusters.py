"""Clusters, chunks and ownership."""

import game
import pytest
import worldbit as wb
from game import Position


def test_a_clusters_life(world):
    with pytest.raises(wb.MissingError):
        world.spawn(cluster=65535)
    world.register_cluster(65535)
    with pytest.raises(wb.ExistsError):
        world.register_cluster(65535)
    ids = world.spawn_many(5000, Position, cluster=65535)
    assert (world.clusters(), len(world.chunks(65535))) == ([0, 65535], 2)
    world.set_cluster_active(65535, False)
    assert world.cluster_state(65535) is wb.ClusterState.INACTIVE
    assert (world.query(Position).count(), world.query(Position, include_inactive=True).count()) == (0, 5000)
    world.unload(cluster=65535)
    assert (world.status(ids[0]), world.loaded_chunks(65535)) == (wb.EntityStatus.UNLOADED, [])
    world.clear(cluster=65535)
    assert not world.alive(ids[0])
    world.free_cluster(65535)
    assert world.cluster_state(65535) is wb.ClusterState.UNREGISTERED


def test_a_chunks_life(world):
    world.register_cluster(1)
    chunk = world.find_free_chunk()
    world.register_chunk(chunk)
    kept, unloaded = world.spawn_many(2, Position(1, 2), chunk=chunk)
    world.unload(unloaded)
    world.set_chunk_cluster(chunk, 1)
    assert world.describe_chunk(chunk) == wb.ChunkInfo(True, 1, wb.ChunkOwner.SELF, chunk * wb.CHUNK_SLOTS, 2, 1)
    assert (world.describe_entity(kept).cluster, world.get(kept, Position)) == (1, Position(1, 2))
    world.set_chunk_owner(chunk, "other")
    with pytest.raises(wb.OwnerError):
        world.spawn(chunk=chunk)
    world.unload(chunk=chunk)
    world.clear(chunk=chunk)
    world.free_chunk(chunk)
    assert (world.describe_chunk(chunk).registered, world.alive(kept)) == (False, False)


def test_a_client_and_a_server_never_issue_the_same_id():
    server, client = wb.World(game), wb.World(game, dependent=True)
    with pytest.raises(wb.FullError):
        client.spawn()
    lent = server.find_free_chunk(unused=True)
    server.register_chunk(lent, owner=wb.ChunkOwner.OTHER)
    client.register_chunk(lent)
    theirs, mine = server.spawn_many(5000).tolist(), client.spawn_many(100).tolist()
    assert not set(theirs) & set(mine)
    assert client.spawn(Position(1, 1), entity=theirs[-1]) == theirs[-1]
    assert server.spawn(entity=mine[0]) == mine[0]
    with pytest.raises(wb.ExistsError):
        server.spawn(entity=mine[0])


def test_bad_scopes_are_refused(world):
    for call in (world.unload, lambda: world.clear(cluster=0, chunk=0), lambda: world.register_chunk(9, owner="mine")):
        with pytest.raises(wb.ArgumentError):
            call()
    with pytest.raises(ValueError, match="65536"):
        world.register_cluster(65536)

"""A world as a value: hashes, clones, pickles, checkpoints, deltas and transfers."""

import copy
import pickle

import game
import pytest
import worldbit as wb
from game import Damaged, Enemy, Health, Inventory, Item, Name, Position, Targets, Velocity, Weather


@pytest.fixture
def ids(world):
    ids = world.spawn_many(300, {Position: world.rng().random((300, 2))}, Health, Inventory([Item("a")]))
    world.link_many(ids[:10], Targets, ids[10])
    world.mut_resource(Weather).warnings.append("storm")
    return ids


@pytest.mark.parametrize(
    "duplicate", [wb.World.clone, copy.copy, copy.deepcopy, lambda w: pickle.loads(pickle.dumps(w))]
)
def test_a_duplicate_is_equal_and_independent(world, ids, duplicate):
    other = duplicate(world)
    assert (other.hash(), other.compare(world), other.types()) == (world.hash(), None, world.types())
    assert (other.find_type("Position"), other.info.track_created) == (Position, True)
    assert other.spawn(Velocity(1, 1)) == world.spawn(Velocity(1, 1))
    other.mut(ids[5], Inventory).items[0].label = "b"
    difference = world.compare(other)
    assert (difference.what, difference.entity, difference.type_name) == (wb.Differs.IN_VALUE, ids[5], "Inventory")
    assert (difference.field, world.get(ids[5], Inventory).items) == ("items[0].label", [Item("a")])
    assert other.hash() != world.hash()


def test_a_world_of_local_classes_pickles():
    @wb.component
    class Local:
        n: wb.u8 = 3
        text: str = "x"

    @wb.tag
    class Unused: ...

    world = wb.World(Local, Unused)
    entity = world.spawn(Local(4))
    other = pickle.loads(pickle.dumps(world))
    assert other.get(entity, Local) == Local(4)
    assert other.get(other.spawn("Local", Unused), Local) == Local()


def test_a_clone_keeps_the_classes_hooks_and_takes_options():
    seen = []

    @wb.tag(on_add=lambda notice: seen.append(notice.world))
    class Hooked: ...

    clone = wb.World(Hooked, open_types=True).clone(threads=2)
    clone.spawn(Hooked)
    assert (seen, clone.info.threads, clone.info.open_types) == ([clone], 2, True)


def test_running_again_from_a_checkpoint_gives_equal_hashes(world, ids):
    hurt, damage = world.query(wb.Entity, changed=Health), world.reader(Damaged)

    def frame():
        rng = world.rng()
        for event in damage:
            world.spawn(Name(event.cause))
        for (entity,) in hurt:
            world.send(Damaged(1, str(entity)))
        world.mut(rng.choice(ids), Health).points -= 1
        world.destroy_many(world.query(with_=Name).entities()[::2])
        return world.hash()

    frame()
    mark = world.checkpoint()
    first = [frame() for _ in range(120)]
    world.restore(mark)
    assert [frame() for _ in range(120)] == first
    assert len(set(first)) == 120
    mark.update()
    frame()
    world.restore(mark)
    assert world.hash() == first[-1]


def test_a_restore_ends_loops_and_reports_only_when_asked(world, ids):
    mark, removals = world.checkpoint(), world.observe(wb.OnRemove, Enemy)
    world.add(ids[0], Enemy)
    with pytest.raises(wb.Error):
        for _ in world.query(Position):
            world.restore(mark)
    assert removals.drain() == []
    world.add(ids[0], Enemy)
    world.restore(mark, report=True)
    assert [(notice.entity, notice.reason) for notice in removals.drain()] == [(ids[0], wb.Reason.RESTORE)]


def test_a_delta_fits_only_its_base(world, ids):
    mark, replica = world.checkpoint(), world.clone()
    world.set(ids[3], Name("new"))
    world.destroy(ids[10])
    delta = world.diff(mark, compress=True)
    with pytest.raises(wb.CorruptError):
        replica.apply(delta[:-1])
    replica.apply(delta)
    assert replica.hash() == world.hash()
    with pytest.raises(wb.MismatchError):
        replica.apply(delta)
    with pytest.raises(wb.MismatchError):
        replica.restore(mark)
    with pytest.raises(wb.ArgumentTypeError):
        world.restore(delta)
    mark.close()
    with pytest.raises(wb.HandleError):
        world.restore(mark)


def test_a_scope_leaves_the_rest_alone(world, ids):
    world.register_cluster(1)
    local = world.spawn(Position, cluster=1)
    mark, positions = world.checkpoint(cluster=0), world.hash(types=Position)
    world.set(ids[0], Health(1))
    assert world.hash(types=[Position]) == positions
    world.set(local, Position(5, 5))
    world.restore(mark)
    assert (world.get(ids[0], Health), world.get(local, Position)) == (Health(100), Position(5, 5))
    with pytest.raises(wb.ArgumentError):
        world.hash(cluster=[])


def test_a_transfer_rewrites_references(world, ids):
    world.register_cluster(1)
    world.attach(ids[10], "sprite")
    moved = world.transfer(ids[10], cluster=1).ids[ids[10]]
    assert (world.describe_entity(moved).cluster, world.attached(moved), world.alive(ids[10])) == (1, "sprite", False)
    assert world.target(ids[0], Targets) == moved


def test_registration_order_does_not_change_the_hash():
    worlds = wb.World(Position, Velocity), wb.World(Velocity, game)
    for world in worlds:
        world.spawn(Position(1, 2), Velocity(3, 4))
    assert worlds[0].hash() == worlds[1].hash()

"""Recorded changes, and runs on one thread or several."""

import threading
from concurrent.futures import ThreadPoolExecutor

import game
import numpy as np
import pytest
import worldbit as wb
from game import Bullet, Damaged, Enemy, Health, Inventory, Likes, Name, Position, Velocity


def test_commands_wait_and_provisional_ids_become_real(world):
    old, doomed = world.spawn(Enemy, Health), world.spawn()
    triggered, sent = world.observe(Damaged), world.reader(Damaged)
    with world.commands() as commands:
        parent = commands.spawn(Name("parent"), kind=Bullet)
        child = commands.spawn(Inventory(owner=parent))
        commands.link(child, wb.ChildOf, parent)
        commands.link(old, Likes, child)
        commands.link(old, Likes, parent)
        commands.unlink(old, Likes, child)
        commands.set(old, Position(1, 2))
        commands.add(old, Velocity)
        commands.remove(old, Enemy)
        commands.set_enabled(old, Health, False)
        commands.add(child, wb.Disabled)
        commands.trigger(parent, Damaged(1))
        commands.send(Damaged(2))
        commands.destroy(doomed)
        assert world.types_of(old) == [Health, Enemy]
    parent, child = commands.spawned.tolist()
    assert world.get(child, Inventory).owner == world.target(child, wb.ChildOf) == world.target(old, Likes) == parent
    assert set(world.types_of(old)) == {Position, Velocity, Health, Likes}
    assert (world.is_enabled(old, Health), world.alive(doomed)) == (False, False)
    assert world.has(child, wb.Disabled)
    assert ([ev.entity for ev in triggered.drain()], sent.read()) == ([parent], [Damaged(2)])


def test_a_failed_command_is_skipped_and_reported(world):
    dead = world.spawn()
    world.destroy(dead)
    commands = world.commands()
    commands.set(dead, Position())
    commands.spawn(Enemy)
    with pytest.raises(wb.CommandsError, match=str(dead)):
        commands.apply()
    assert (len(world), commands.apply().tolist()) == (1, [])


def test_an_exception_drops_the_commands(world):
    with pytest.raises(KeyError), world.commands() as commands:
        commands.spawn()
        raise KeyError
    commands.apply()
    assert len(world) == 0


def simulate(threads):
    world = wb.World(game, threads=threads, seed=3)
    world.spawn_many(30_000, {Position: world.rng().random((30_000, 2)), Velocity: Velocity(1, 2)})
    query = world.query(wb.Entity, wb.Mut[Position], Velocity)

    def step(batch, commands):
        ids, position, velocity = batch
        position.array += velocity.array * 0.5
        for entity in ids[world.random_by_entity(ids) % 200 == 0]:
            commands.destroy(entity)
            commands.spawn(Position(entity % 97, 0), world.get(entity, Velocity), Name(str(entity)))

    for _ in range(3):
        world.random(1)
        query.run(step, parallel=True)
    world.validate()
    return {name: values.tolist() for name, values in world.query(Position, Name | None).columns().items()}


def test_one_two_and_eight_threads_give_identical_worlds():
    alone = simulate(1)
    assert sum(alone["Name"]) > 100
    assert alone == simulate(2) == simulate(8)


def test_a_parallel_run_uses_several_threads_and_refuses_changes():
    world = wb.World(game, threads=2)
    world.spawn_many(2 * wb.CHUNK_SLOTS, Position)
    both = threading.Barrier(2, timeout=60)

    def meet(batch, commands):
        both.wait()
        with pytest.raises(wb.BusyError):
            world.spawn()

    world.query(Position).run(meet, parallel=True)
    assert len(world) == 2 * wb.CHUNK_SLOTS


@pytest.mark.parametrize("parallel", [False, True])
def test_a_failed_run_raises_the_first_failure_and_drops_its_commands(parallel):
    world = wb.World(game, threads=4)
    ids = world.spawn_many(20_000, Position)
    kept = []

    def fail(batch, commands):
        commands.spawn()
        kept.append(commands)
        raise LookupError(int(batch[0][0]))

    with pytest.raises(LookupError, match=str(ids[0])):
        world.query(wb.Entity, with_=Position).run(fail, parallel=parallel)
    assert len(world) == 20_000
    with pytest.raises(wb.HandleError):
        kept[0].spawn()


def test_a_run_can_leave_its_commands_to_the_caller(world):
    world.spawn_many(3, Position)
    later = world.commands()
    world.query(Position).run(lambda batch, commands: commands.spawn(Health(len(batch[0]))), commands=later)
    assert len(world) == 3
    assert world.get(later.apply()[0], Health) == Health(3)


def test_collected_batches_go_to_threads_of_the_hosts_own(world):
    ids = world.spawn_many(20_000, Position, Velocity(1, 2))
    world.remove_many(ids[::3], Velocity)

    def work(batch):
        entities, position = batch
        position.y += world.get_many(entities, Velocity).y

    with world.query(wb.Entity, wb.Mut[Position], with_=Velocity).collect() as batches, ThreadPoolExecutor(4) as pool:
        list(pool.map(work, batches))
        assert world.info.frozen
        for change in (world.spawn, world.close):
            with pytest.raises(wb.BusyError):
                change()
    assert world.get_many(ids, Position).y.tolist() == np.where(np.arange(20_000) % 3, 2, 0).tolist()

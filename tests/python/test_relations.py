"""Links between entities."""

import numpy as np
import pytest
import worldbit as wb
from game import BoundTo, Likes, Targets


def test_one_target_replaces_and_many_accumulate(world):
    source, a, b = world.spawn_many(3).tolist()
    assert world.target(source, Targets) is None
    for relation in (Targets, Likes):
        world.link(source, relation, b)
        world.link(source, relation, a)
    assert (world.targets(source, Targets), world.targets(source, Likes)) == ([a], [a, b])
    assert (world.sources(Targets, b), world.sources(Likes, b)) == ([], [source])
    world.unlink(source, Likes, a)
    world.unlink(source, Targets)
    assert (world.targets(source, Likes), world.has(source, Targets)) == ([b], False)


def test_a_dead_source_leaves_no_incoming_link(world):
    target, sources = world.spawn(), world.spawn_many(100)
    world.link_many(sources, Targets, target)
    world.destroy(sources[0])
    assert world.sources(Targets, target) == sources[1:].tolist()


def test_a_targets_death_unlinks_or_destroys(world):
    target, unlinked, destroyed = world.spawn_many(3)
    world.link(unlinked, Targets, target)
    world.link(destroyed, BoundTo, target)
    world.destroy(target)
    assert (world.target(unlinked, Targets), world.alive(destroyed)) == (None, False)


def test_destroying_a_million_deep_chain_of_children_finishes(world):
    ids = world.spawn_many(1_000_000)
    world.link_many(ids[1:], wb.ChildOf, ids[:-1])
    world.destroy(ids[0])
    assert len(world) == 0


def test_destroying_a_cycle_of_destroy_with_target_relations_finishes(world):
    ids = world.spawn_many(1000)
    world.link_many(ids, BoundTo, np.roll(ids, 1))
    world.destroy(ids[5])
    assert len(world) == 0


def test_child_of_refuses_a_cycle(world):
    parent, child = world.spawn_many(2)
    world.link(child, wb.ChildOf, parent)
    with pytest.raises(wb.CycleError):
        world.link(parent, wb.ChildOf, child)
    assert world.target(parent, wb.ChildOf) is None

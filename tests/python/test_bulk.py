"""Calls over arrays of ids."""

import numpy as np
import pandas as pd
import pytest
import worldbit as wb
from game import Enemy, Health, Inventory, Item, Name, Position, Targets, Velocity

POINTS = [[0, 1], [2, 3], [4, 5]]


@pytest.mark.parametrize(
    "values",
    [
        np.array(POINTS, np.float32),
        np.array(POINTS, np.float64),
        np.asfortranarray(POINTS, np.float32),
        np.array(POINTS, ">i2"),
        POINTS,
        [Position(*point) for point in POINTS],
        {"y": [1, 3, 5], "x": np.array([0, 2, 4])},
        np.array([(1, 0), (3, 2), (5, 4)], [("y", "f8"), ("x", "i4")]),
        pd.DataFrame(POINTS, columns=["x", "y"]),
    ],
)
def test_values_come_in_every_form(world, values):
    ids = world.spawn_many(3, {Position: values})
    world.set_many(ids, Velocity, values if not isinstance(values, list) else POINTS)
    assert ids.dtype == np.uint64
    assert world.get_many(ids, Position).array.tolist() == world.get_many(ids, Velocity).array.tolist() == POINTS


def test_one_value_serves_all_and_missing_fields_get_their_defaults(world):
    ids = world.spawn_many(2, Enemy, Name("twin"), {Position: (1, 2), Velocity: {"y": [3, 4]}, Health: None})
    assert [world.get(ids[1], cls) for cls in (Name, Position, Velocity, Health)] == [
        Name("twin"),
        Position(1, 2),
        Velocity(0, 4),
        Health(100),
    ]
    world.set_many(ids, Health, np.array([5, 6]))
    world.set_many(ids, {Name: ["a", "b"], Position: Position(7, 7)})
    assert world.get_many(ids, Health).points.tolist() == [5, 6]
    assert world.get_many(ids, Name).text.tolist() == ["a", "b"]


def test_a_copy_can_be_edited_and_written_back(world):
    ids = world.spawn_many(2, {Inventory: [Inventory(best=Item("a")), Inventory([Item("b")], slots=[1, 2, 3])]})
    copy = world.get_many(ids, Inventory)
    world.set_many(ids, Inventory())
    copy.slots += 1
    copy.best.label = ["x", "y"]
    assert world.get(ids[1], Inventory) == Inventory()
    world.set_many(ids, Inventory, copy)
    assert world.get(ids[1], Inventory) == Inventory([Item("b")], Item("y"), slots=[2, 3, 4])


@pytest.mark.parametrize(
    ("components", "culprit"),
    [
        ({Position: np.zeros((4, 2))}, "Position"),
        ({Position: np.zeros((3, 5))}, "Position"),
        ({Position: [Position()] * 2}, "Position"),
        ({Position: {"z": [1, 2, 3]}}, "z"),
        ({Position: np.full((3, 2), 1e300)}, "Position"),
        ({Position: np.full((3, 2), "a")}, "Position"),
        ({Position: {"x": [[1], [2, 3], 4]}}, "Position"),
        ({Position: {1: 2}}, "Position"),
        ({Position: object()}, "Position"),
        ({Name: ["a", "b", 3]}, "Name.text"),
        ({Inventory: {"slots": np.full((3, 3), 0.5)}}, "slots"),
    ],
)
def test_bad_values_are_named_and_spawn_nothing(world, components, culprit):
    with pytest.raises(wb.Error, match=culprit):
        world.spawn_many(3, components)
    assert len(world) == 0


def test_numbers_that_would_not_survive_are_refused():
    @wb.component
    class Counts:
        low: wb.u8 = 0
        high: wb.i32 = 0

    world = wb.World(Counts)
    ids = world.spawn_many(1, {Counts: np.array([[255.0, -1.0]])})
    for row in ([256, 0], [-1, 0], [0, 0.5], [0, np.nan]):
        with pytest.raises(wb.RangeError):
            world.set_many(ids, Counts, np.array([row]))
    assert world.get(ids[0], Counts) == Counts(255, -1)
    with pytest.raises(wb.FieldError, match="low, high"):
        _ = world.get_many(ids, Counts).array


def test_ids_come_as_any_iterable(world):
    ids = world.spawn_many(6)
    world.add_many(ids[::2], Enemy)
    world.add_many(ids[:2].astype(np.int64), Health(1))
    world.remove_many((each for each in ids[:1]), Enemy)
    world.link_many(ids[:3].tolist(), Targets, ids[5])
    world.link_many(ids[3:5], Targets, ids[:2])
    world.destroy_many([])
    assert world.query(with_=Enemy).entities().tolist() == ids[[2, 4]].tolist()
    assert [world.target(each, Targets) for each in ids[2:5]] == ids[[5, 0, 1]].tolist()
    with pytest.raises(wb.ArgumentTypeError):
        world.destroy_many(ids > 0)


def test_one_dead_id_stops_the_whole_call(world):
    ids = world.spawn_many(3, Position)
    world.destroy(ids[2])
    for call in (lambda: world.destroy_many(ids), lambda: world.set_many(ids, Position(1, 1))):
        with pytest.raises(wb.DeadError):
            call()
    assert world.get_many(ids[:2], Position).x.tolist() == [0, 0]


def test_an_id_kept_across_a_bulk_destroy_stays_dead_after_its_slot_is_reused(world):
    old = world.spawn_many(5000, Position)
    world.destroy_many(old)
    new = world.spawn_many(5000, Position)
    assert set((old & 0xFFFFFFFF).tolist()) & set((new & 0xFFFFFFFF).tolist())
    assert not any(map(world.alive, old))


def test_empty_and_impossible_counts(world):
    none = world.spawn_many(0, {Position: np.zeros((0, 2)), Name: []})
    assert world.get_many(none, Position).array.shape == (0, 2)
    with pytest.raises(wb.RangeError):
        world.spawn_many(-1)
    with pytest.raises(wb.ArgumentTypeError):
        world.spawn_many(Position)

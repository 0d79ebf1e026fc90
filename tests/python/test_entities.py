"""Calls on one entity."""

import dataclasses
import gc
import random
import weakref

import numpy as np
import pytest
import worldbit as wb
from game import Bullet, Enemy, Health, Inventory, Item, Name, Position, Route, Targets, Velocity, Weather


def test_components_are_added_set_and_removed(world):
    entity = world.spawn(Position(1, 2), Enemy)
    world.add(entity, Position(9, 9))
    world.set(entity, Velocity(3, 4))
    assert (world.get(entity, Position), world.get(entity, Velocity)) == (Position(1, 2), Velocity(3, 4))
    world.remove(entity, Enemy)
    world.remove(entity, Enemy)
    assert world.types_of(entity) == [Position, Velocity]
    assert (world.has(entity, Enemy), world.try_get(entity, Health)) == (False, None)


def test_a_value_may_follow_its_class_as_a_tuple_or_a_dict(world):
    entity = world.spawn()
    world.set(entity, Position, (1, 2))
    world.set(entity, "Velocity", {"y": 5})
    world.set(entity, Health, 3)
    assert [world.get(entity, cls) for cls in (Position, Velocity, Health)] == [
        Position(1, 2),
        Velocity(0, 5),
        Health(3),
    ]
    with pytest.raises(wb.FieldError, match="z"):
        world.set(entity, Position, {"z": 1})


def test_numpy_numbers_work_wherever_python_ones_do(world):
    world.register_cluster(np.int16(1))
    entity = np.uint64(world.spawn(Position(np.float32(1), np.int64(2)), cluster=np.uint8(1)))
    world.set(entity, Inventory(slots=np.arange(3), owner=entity, open=np.True_))
    world.link(entity, Targets, entity)
    assert world.get(entity, Inventory) == Inventory(slots=[0, 1, 2], owner=int(entity), open=True)
    assert (world.target(entity, Targets), world.describe_entity(entity).cluster) == (entity, 1)
    world.destroy(entity)
    assert entity not in world


def test_many_components_fit_in_one_spawn():
    classes = [wb.component(type(f"C{i}", (), {"__annotations__": {"n": wb.Array[int, 20]}})) for i in range(30)]
    world = wb.World(classes)
    entity = world.spawn(*(cls([i] * 20) for i, cls in enumerate(classes)))
    assert [world.get(entity, cls).n[19] for cls in classes] == list(range(30))


def test_get_is_a_read_only_copy(world):
    entity = world.spawn(Position(1, 2), Inventory(items=[Item()]))
    position, inventory = world.get(entity, Position), world.get(entity, Inventory)
    with pytest.raises(AttributeError, match="mut"):
        position.x = 5
    with pytest.raises(wb.ReadOnlyError, match="mut"):
        inventory.items.append(Item())
    with pytest.raises(wb.ReadOnlyError):
        inventory.items[0].count = 2
    world.set(entity, dataclasses.replace(position, y=7))
    assert (position, world.get(entity, Position)) == (Position(1, 2), Position(1, 7))


def test_mut_is_live_and_raises_once_the_entity_is_gone(world):
    entity = world.spawn(Position(1, 2))
    live = world.mut(entity, Position)
    live.x += 4
    world.mut(entity, Position).y = 0
    assert live == world.get(entity, Position) == Position(5, 0)
    with pytest.raises(wb.FieldError, match="z"):
        live.z = 1
    with pytest.raises(TypeError, match=r"Position\.x"):
        live.x = "far"
    world.destroy(entity)
    successor = world.spawn(Position(8, 8))
    with pytest.raises(wb.DeadError):
        live.x = 1
    with pytest.raises(wb.DeadError):
        _ = live.x
    assert world.get(successor, Position) == Position(8, 8)


EDITS = [
    lambda items: items.append(9),
    lambda items: items.insert(1, 9),
    lambda items: items.insert(-100, 9),
    lambda items: items.extend(items),
    lambda items: items.pop(),
    lambda items: items.pop(0),
    lambda items: items.remove(1),
    lambda items: items.reverse(),
    lambda items: items.sort(),
    lambda items: items.clear(),
    lambda items: items.__setitem__(-1, 9),
    lambda items: items.__setitem__(slice(1, 3), [7, 8, 9]),
    lambda items: items.__delitem__(slice(0, None, 2)),
    lambda items: (items[-1], items[1:], 2 in items, items.index(2), len(items)),
]


@pytest.mark.parametrize("edit", EDITS)
def test_a_live_list_behaves_like_a_list(world, edit):
    model = [3, 1, 2]
    entity = world.spawn(Inventory(grid=[model]))
    assert edit(world.mut(entity, Inventory).grid[0]) == edit(model)
    assert world.get(entity, Inventory).grid == [model]


def test_live_views_reach_into_structs_lists_and_arrays(world):
    entity = world.spawn(Inventory(items=[Item("a"), Item("b"), Item("c")]), Route)
    live = world.mut(entity, Inventory)
    live.items[1].label += "!"
    live.best = live.items[1]
    live.best.count = 9
    live.slots[2] = 5
    live.grid += [[1]]
    assert live.items.swap_remove(0) == Item("a")
    world.mut(entity, Route).stops.append(Position(1, 1))
    assert live == Inventory([Item("c"), Item("b!")], Item("b!", 9), [[1]], [0, 0, 5])
    assert world.get(entity, Route).stops == [Position(1, 1)]
    for misuse in (lambda: live.items[2], lambda: live.slots.append(1), lambda: live.slots[-4], live.slots.clear):
        with pytest.raises(IndexError):
            misuse()


@pytest.mark.parametrize("seed", range(20))
def test_live_items_behave_as_those_of_a_python_list(world, seed):
    def play(get_list):
        draw, held = random.Random(seed), []
        for step in range(60):
            items = get_list()
            i, j = draw.randrange(len(items)), draw.randrange(len(items))
            held.append(items[i])
            match draw.randrange(7):
                case 0:
                    get_list()[i], get_list()[j] = get_list()[j], get_list()[i]
                case 1:
                    draw.shuffle(items)
                case 2:
                    items.insert(j, Item(f"new {step}"))
                case 3:
                    items.remove(held[-1])
                    items.append(held[-1])
                case 4:
                    items[j] = Item(f"other {step}")
                case 5:
                    items.sort(key=lambda item: item.label)
                case 6:
                    items[:j] = [*items[:j], Item(f"sliced {step}")]
        return list(get_list()), held

    model = [Item(letter) for letter in "abcdef"]
    entity = world.spawn(Inventory(items=model))
    assert play(lambda: world.mut(entity, Inventory).items) == play(lambda: model)


def test_a_live_item_follows_its_shifts_and_is_read_only_once_it_has_left(world):
    mine, yours = (world.mut(world.spawn(Inventory([Item("a"), Item("b")], grid=[[1], [2]])), Inventory) for _ in "12")
    items, second, others = mine.items, mine.items[1], yours.items[1]
    mine.items.insert(0, Item("first"))
    mine.items += [Item("last")]
    second.count = others.count = 7
    assert [(item.label, item.count) for item in items if item.count == 7] == [("b", 7)]
    assert yours.items[1] == Item("b", 7)
    del items[2]
    assert second == Item("b", 7)
    with pytest.raises(wb.ReadOnlyError, match="overwritten or removed"):
        second.count = 8
    mine.best, items[0] = items[0], mine.best
    assert (mine.best, items[0]) == (Item("first"), Item())
    grid, row = mine.grid, mine.grid[1]
    mine.grid, yours.grid = [], mine.grid
    assert (len(grid), grid, row, row[0], mine.grid) == (2, [[1], [2]], [2], 2, [])
    with pytest.raises(wb.ReadOnlyError):
        row.append(3)
    with pytest.raises(IndexError):
        row[1]


@pytest.mark.parametrize("nobody", [None, 0, np.uint64(0)])
def test_a_missing_target_never_means_every_target(world, nobody):
    source, target, commands = world.spawn(), world.spawn(), world.commands()
    world.link(source, Targets, target)
    for caller in (world, commands):
        with pytest.raises(wb.ArgumentError, match="leave it out"):
            caller.unlink(source, Targets, nobody)
    with pytest.raises(wb.Error):
        world.query(with_=(Targets, nobody)).destroy()
    assert world.target(source, Targets) == target


def test_a_clone_shares_nothing_with_its_original(world):
    target = world.spawn()
    original = world.spawn(Inventory(items=[Item("a")]), Enemy, kind=Bullet)
    world.link(original, Targets, target)
    clone = world.clone_entity(original)
    world.mut(clone, Inventory).items[0].label = "b"
    assert world.get(original, Inventory).items == [Item("a")]
    assert (world.has(clone, Enemy), world.target(clone, Targets), world.describe_entity(clone).kind) == (
        True,
        target,
        Bullet,
    )
    world.register_cluster(2)
    elsewhere = world.describe_entity(world.clone_entity(original, cluster=2))
    assert (elsewhere.cluster, elsewhere.kind) == (2, Bullet)


def test_fields_are_reached_by_path(world):
    entity = world.spawn(Inventory(items=[Item("a")]))
    sets = world.observe(wb.OnSet, Inventory)
    world.set_field(entity, "Inventory", "Items[0].count", 4)
    world.set_field(entity, Inventory, "slots[1]", 6)
    assert (world.get_field(entity, Inventory, "items[0].count"), len(sets.drain())) == (4, 2)
    assert world.get(entity, Inventory) == Inventory([Item("a", 4)], slots=[0, 6, 0])
    for path, error in (("best.colour", wb.MissingError), ("slots[3]", wb.RangeError), ("a..b", wb.ArgumentError)):
        with pytest.raises(error):
            world.get_field(entity, Inventory, path)


def test_entities_and_components_are_disabled(world):
    entity = world.spawn(Position(1, 1), Health)
    world.set_enabled(entity, Health, False)
    assert (world.has(entity, Health), world.is_enabled(entity, Health), world.query(Health).count()) == (
        True,
        False,
        0,
    )
    assert world.query(wb.WithDisabled[Health]).count() == world.query(with_=wb.OnlyDisabled[Health]).count() == 1
    world.set_enabled(entity, Health, True)
    world.add(entity, wb.Disabled)
    assert (world.has(entity, Health), world.query(Health).count()) == (True, 0)
    assert world.query(Health, include_disabled=True).count() == world.query(with_=wb.Disabled).count() == 1
    world.remove(entity, wb.Disabled)
    world.add(entity, wb.Abstract)
    assert (world.query(Health).count(), world.query(Health, include_abstract=True).count()) == (0, 1)


def test_status_follows_an_entity_through_its_life(world):
    entity = world.spawn(Name("a"))
    assert world.status(entity) is wb.EntityStatus.LOADED
    world.unload(entity)
    assert (world.status(entity), world.alive(entity), len(world)) == (wb.EntityStatus.UNLOADED, True, 0)
    with pytest.raises(wb.UnloadedError):
        world.get(entity, Name)
    world.destroy(entity)
    assert [world.status(each) for each in (entity, None, 0, -1, 2**70)] == [wb.EntityStatus.DEAD] * 5


@pytest.mark.parametrize(
    "call",
    [
        lambda world, entity: world.get(entity, Position),
        lambda world, entity: world.mut(entity, Position),
        lambda world, entity: world.set(entity, Name("a")),
        lambda world, entity: world.add(entity, Enemy),
        lambda world, entity: world.remove(entity, Enemy),
        lambda world, entity: world.destroy(entity),
        lambda world, entity: world.clone_entity(entity),
        lambda world, entity: world.link(entity, Targets, entity),
        lambda world, entity: world.attach(entity, object()),
        lambda world, entity: world.set_many([entity], Position()),
    ],
)
def test_every_call_refuses_a_dead_id_a_wrong_one_and_a_closed_world(world, call):
    dead, living = world.spawn(Position), world.spawn(Position)
    world.destroy(dead)
    with pytest.raises(wb.DeadError, match=str(dead)):
        call(world, dead)
    for wrong in ("one", None, 1.5, -1):
        with pytest.raises(wb.Error):
            call(world, wrong)
    assert len(world) == 1
    world.close()
    with pytest.raises(wb.HandleError):
        call(world, living)


def test_unknown_and_missing_types_are_named():
    world = wb.World(Position, Health, Targets)
    entity = world.spawn(Position)
    with pytest.raises(wb.UnknownTypeError, match="Velocity is not registered"):
        world.spawn(Position, Velocity())
    with pytest.raises(KeyError, match="Health"):
        world.get(entity, Health)
    with pytest.raises(TypeError, match="Targets"):
        world.add(entity, Targets)
    with pytest.raises(wb.UnknownTypeError):
        world.spawn(5)
    with pytest.raises(wb.ArgumentTypeError, match="clutser"):
        world.spawn(clutser=1)
    assert len(world) == 1


class Sprite:
    pass


@pytest.mark.parametrize(
    "remove",
    [
        lambda world, entity: world.destroy(entity),
        lambda world, entity: world.attach(entity, None),
        lambda world, entity: world.attach(entity, Sprite()),
        lambda world, entity: world.clear(),
        lambda world, entity: world.close(),
    ],
)
def test_an_attached_object_is_released_by_any_route(world, remove):
    entity, sprite = world.spawn(), Sprite()
    world.attach(entity, sprite)
    watch = weakref.ref(sprite)
    del sprite
    gc.collect()
    assert world.attached(entity) is watch() is not None
    assert world.attached(world.clone_entity(entity)) is None
    remove(world, entity)
    assert watch() is None


def test_resources_start_from_their_default(world):
    assert world.resource(Weather) == Weather(1.5, [])
    world.mut_resource(Weather).warnings.append("storm")
    assert world.resource("Weather").warnings == ["storm"]
    world.set_resource(Weather(3))
    assert world.mut_resource(Weather) == Weather(3, [])


def test_random_streams_follow_from_the_seed_and_advance():
    first, same, other = wb.World(seed=1), wb.World(seed=1), wb.World(seed=2)
    same.random(10, stream=5)
    drawn = first.rng().normal(size=3).tolist()
    assert drawn == same.rng().normal(size=3).tolist()
    assert drawn != other.rng().normal(size=3).tolist()
    assert drawn != first.rng().normal(size=3).tolist()
    ids = first.spawn_many(4)
    assert first.random_by_entity(ids).tolist() == first.random_by_entity(ids[::-1]).tolist()[::-1]
    assert first.random_by_entity(ids).tolist() != first.random_by_entity(ids, draw=1).tolist()

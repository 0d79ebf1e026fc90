"""Terms, rows, batches and whole-query operations."""

import numpy as np
import pandas as pd
import pytest
import worldbit as wb
from game import Bullet, Enemy, Health, Inventory, Item, Likes, Name, Position, Targets, Velocity


@pytest.fixture(params=["adjacent", "scattered"])
def movers(request, world):
    """Entities with a position and a velocity, of which a batch is a view or a copy."""
    ids = world.spawn_many(10_000, Position)
    ids = ids if request.param == "adjacent" else ids[np.random.default_rng(1).random(len(ids)) < 0.5]
    world.add_many(ids, Velocity(1, 2))
    return ids


def ids_of(query):
    return [row[0] for row in query]


def test_batches_write_through_pass_after_pass(world, movers):
    moving = world.query(wb.Mut[Position], Velocity)
    for _ in range(3):
        for position, velocity in moving.batches():
            position.array += velocity.array * 2
            position.x -= 1
    assert (world.get_many(movers, Position).array == [3, 12]).all()
    assert world.query(Position).columns()["Position.y"].sum() == 12 * len(movers)


def test_batches_follow_the_world_between_passes(world, movers):
    query = world.query(wb.Entity, wb.Mut[Position], with_=Velocity)
    expected = dict.fromkeys(movers.tolist(), 0)
    for turn in range(4):
        for _, position in query.batches():
            position.x += 1
        expected = {entity: x + 1 for entity, x in expected.items()}
        world.destroy(movers[turn * 7])
        del expected[int(movers[turn * 7])]
        expected[world.spawn(Position, Velocity)] = 0
        if turn == 2:
            world.trim()
    seen = {e: x for ids, position in query.batches() for e, x in zip(ids.tolist(), position.x.tolist(), strict=True)}
    assert seen == expected


def test_read_terms_are_read_only(world, movers):
    for (velocity,) in world.query(Velocity).batches():
        with pytest.raises(ValueError, match="read-only"):
            velocity.x[0] = 5
        with pytest.raises(ValueError, match="WRITEABLE"):
            velocity.array.flags.writeable = True
        with pytest.raises(wb.ReadOnlyError, match="Mut"):
            velocity.x = 5
        with pytest.raises(wb.FieldError, match="x, y"):
            _ = velocity.z


def test_leaving_a_loop_writes_back_and_closes_it(world, movers):
    query = world.query(wb.Mut[Velocity])
    for (velocity,) in query.batches():
        velocity.x = 7
        break
    world.trim()
    try:
        for (velocity,) in query.batches():
            velocity.y = 8
            raise KeyError
    except KeyError:
        world.trim()
    assert (world.get(movers[0], Velocity), world.get(movers[-1], Velocity)) == (Velocity(7, 8), Velocity(1, 2))


def test_calls_by_id_and_the_batch_agree(world, movers):
    for ids, velocity in world.query(wb.Entity, wb.Mut[Velocity]).batches():
        velocity.x[0] = 5
        world.set(ids[1], Velocity(6, 6))
        assert (world.get(ids[0], Velocity).x, velocity.x[1]) == (5, 6)
        with pytest.raises(wb.BusyError, match="Velocity"):
            next(world.query(wb.Mut[Velocity]).batches())


def test_arrays_holds_all_matches_and_allows_spawning_and_destroying(world, movers):
    with world.query(wb.Entity, wb.Mut[Velocity]).arrays() as (ids, velocity):
        assert ids.tolist() == movers.tolist()
        world.destroy(ids[0])
        newborn = world.spawn(Velocity(-1, -1))
        velocity.x = np.arange(len(velocity))
    assert world.get(newborn, Velocity) == Velocity(-1, -1)
    assert world.get_many(movers[1:], Velocity).x.tolist() == list(range(1, len(movers)))


def test_a_query_without_matches_gives_empty_arrays(world):
    query = world.query(wb.Entity, wb.Mut[Position], Name, Health | None)
    with query.arrays() as (ids, position, name, health):
        position.array += 1
        assert (ids.shape, position.array.shape, name.text.shape, health.present.shape) == ((0,), (0, 2), (0,), (0,))
    assert (list(query), list(query.batches()), len(pd.DataFrame(query.columns()))) == ([], [], 0)


def test_rows_are_tuples_of_copies_and_live_views(world):
    first, second = world.spawn(Position(1, 0), Health(5), Enemy), world.spawn(Position(2, 0))
    assert list(world.query(Health)) == [(Health(5),)]
    assert list(world.query(Health | None, wb.Entity, Enemy | None)) == [
        (Health(5), first, Enemy()),
        (None, second, None),
    ]
    for position, health in world.query(wb.Mut[Position], wb.Mut[Health] | None):
        position.y = health.points if health else -1
    assert world.get_many([first, second], Position).y.tolist() == [5, -1]


def test_spawning_one_match_per_visit_over_ten_entities_gives_ten_visits(world):
    world.spawn_many(10, Position)
    assert len([world.spawn(Position) for _ in world.query(Position)]) == 10
    assert len(world) == 20


def test_a_row_that_stopped_matching_is_not_visited(world):
    ids = world.spawn_many(4, Position).tolist()
    visited = []
    for entity, _ in world.query(wb.Entity, Position):
        visited.append(entity)
        if entity == ids[0]:
            world.destroy(ids[1])
            world.remove(ids[2], Position)
    assert visited == [ids[0], ids[3]]


def test_optional_terms_say_who_has_them(world):
    ids = world.spawn_many(3, Position)
    world.set(ids[1], Health(5))
    world.add(ids[2], Enemy)
    for _, health, enemy in world.query(Position, wb.Mut[Health] | None, Enemy | None).batches():
        assert (health.present.tolist(), enemy.present.tolist()) == ([False, True, False], [False, False, True])
        health.points += 1
    assert [world.try_get(each, Health) for each in ids] == [None, Health(6), None]


def test_filters(world):
    world.register_cluster(1)
    plain, enemy = world.spawn(Position), world.spawn(Position, Enemy)
    bullet, far = world.spawn(Velocity, kind=Bullet), world.spawn(Health, Enemy, cluster=1)
    world.link(enemy, Targets, plain)
    world.link(bullet, Targets, far)

    def matches(*terms, **filters):
        return set(world.query(*terms, **filters).entities().tolist())

    assert matches(Position, without=[Enemy]) == matches(Position, wb.Without[Enemy]) == {plain}
    assert matches(with_=Enemy) == matches("Enemy") == {enemy, far}
    assert matches(any_of=[Velocity, Health]) == {bullet, far}
    assert matches(any_of=[[Position, Velocity], [Enemy, Health]]) == {enemy}
    assert matches(kind=Bullet) == matches(with_=(Targets, far)) == {bullet}
    assert matches(with_=Targets, without=[(Targets, np.uint64(far))]) == {enemy}
    assert matches(cluster=1) == matches(chunk=[world.describe_entity(far).chunk]) == {far}
    for keyword in ("cluster", "chunk", "kind", "any_of"):
        assert matches(**{keyword: []}) == set()
        assert matches(**{keyword: None}) == {plain, enemy, bullet, far}
    assert matches(any_of=[[Position], []]) == set()
    assert far in world.query(Health)


def test_a_relation_term_yields_its_targets(world):
    a, b, c = world.spawn_many(3).tolist()
    world.link(a, Targets, b)
    world.link(a, Likes, c)
    world.link(a, Likes, b)
    assert list(world.query(Targets, Likes)) == [(b, [b, c])]
    with world.query(Targets, Likes).arrays() as (targets, likes):
        assert (targets.tolist(), likes.tolist()) == ([b], [[b, c]])


@pytest.mark.parametrize("first", ["changed", "removed"])
def test_change_terms_report_exactly_what_changed_once(world, first):
    ids = world.spawn_many(1000, Health).tolist()
    queries = {"changed": world.query(wb.Entity, changed=[Health]), "removed": world.query(wb.Entity, removed=Health)}
    assert (len(ids_of(queries["changed"])), ids_of(queries["removed"])) == (1000, [])
    world.mut(ids[3], Health).points = 1
    world.remove(ids[900], Health)
    order = sorted(queries, key=lambda name: name != first)
    assert {name: ids_of(queries[name]) for name in order} == {"changed": [ids[3]], "removed": [ids[900]]}
    assert [ids_of(queries[name]) for name in order] == [[], []]


def test_added_and_created(world):
    added, created = world.query(wb.Entity, wb.Added[Health]), world.query(wb.Entity, created=True)
    entity = world.spawn()
    assert (ids_of(added), ids_of(created)) == ([], [entity])
    world.add(entity, Health)
    assert (added.count(), ids_of(added), ids_of(created)) == (1, [entity], [])
    world.set(entity, Health(1))
    assert ids_of(added) == []


def test_columns_are_flat_owned_arrays_and_mark_nothing(world):
    ids = world.spawn_many(2, Health(3), Inventory([Item("a")], Item("b"), slots=[1, 2, 3]))
    world.set(ids[1], Position(4, 5))
    changed = world.query(changed=Health)
    list(changed)
    columns = world.query(wb.Mut[Health], Inventory, Position | None).columns()
    assert changed.count() == 0
    world.clear()
    row = pd.DataFrame(columns).set_index("entity").loc[ids[1]]
    assert row[["Health.points", "Inventory.best.label", "Inventory.slots[2]", "Position.x"]].tolist() == [3, "b", 3, 4]
    assert (row["Inventory.items"], columns["Position"].tolist()) == ([Item("a")], [False, True])


def test_batches_reach_nested_fields_and_strings(world):
    ids = world.spawn_many(3, Inventory(best=Item("old")))
    for (inventory,) in world.query(wb.Mut[Inventory]).batches():
        inventory.best.count += 2
        inventory.slots[:, 1] = 7
        world.destroy(ids[0])
        inventory.best.label = [label + "er" for label in inventory.best.label]
    assert world.get(ids[2], Inventory) == Inventory(best=Item("older", 3), slots=[0, 7, 0])


def test_whole_query_operations(world):
    world.spawn_many(5, Position)
    enemies = world.spawn_many(3, Position, Enemy)
    world.query(Position).add(Name("all"))
    world.query(with_=[Enemy]).set(Name("foe"))
    assert sorted(name.text for (name,) in world.query(Name)) == ["all"] * 5 + ["foe"] * 3
    world.query(without=Enemy).remove(Name)
    world.query(Name).unload()
    world.query(Position).destroy()
    assert (len(world), world.info.entity_count, world.status(enemies[0])) == (0, 3, wb.EntityStatus.UNLOADED)


@pytest.mark.parametrize(
    ("terms", "filters", "culprit"),
    [
        ((5,), {}, "5"),
        ((Position(),), {}, "Position"),
        ((wb.Mut[Enemy],), {}, "Enemy"),
        ((Bullet,), {}, "kind=Bullet"),
        (("Nothing",), {}, "Nothing"),
        ((), {"changed": [Position]}, "tracked=True"),
        ((), {"withuot": Enemy}, "withuot"),
        ((), {"cluster": -1}, "cluster"),
    ],
)
def test_bad_terms_are_named(world, terms, filters, culprit):
    with pytest.raises(wb.Error, match=culprit):
        world.query(*terms, **filters)


def test_a_closed_query_refuses_work(world):
    world.spawn_many(2, Position)
    with world.query(Position) as query:
        rows = iter(query)
        next(rows)
    for use in (query.count, query.batches, lambda: next(rows)):
        with pytest.raises(wb.HandleError):
            use()

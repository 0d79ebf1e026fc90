"""Saving, loading, migrating and redefining."""

import io
from concurrent.futures import ThreadPoolExecutor

import game
import pytest
import worldbit as wb
from game import Enemy, Health, Inventory, Item, Likes, Name, Position, Rarity, Targets, Weather

STOCK = Inventory([Item("剑", 2, Rarity.RARE)], Item("best"), [[1], []], [1, 2, 3])


@pytest.fixture
def hero(world):
    ids = world.spawn_many(50, Position(1, 2), Enemy)
    world.destroy_many(ids[::3])
    hero = world.spawn(Name("hero"), STOCK, Health(5))
    world.link(hero, Targets, ids[1])
    world.link(hero, Likes, ids[2])
    world.mut_resource(Weather).warnings.append("storm")
    world.rng()
    return hero


@pytest.mark.parametrize("compress", [False, True])
def test_a_loaded_world_goes_on_as_the_saved_one_does(world, hero, compress):
    fresh = wb.World(game)
    for _ in range(2):
        report = fresh.load(world.save(compress=compress))
    assert (report.loaded_count, report.dropped, report.defaulted) == (len(world), [], [])
    assert (fresh.get(hero, Inventory), fresh.resource(Weather).warnings) == (STOCK, ["storm"])
    assert fresh.save() == world.save()
    assert (fresh.spawn(), fresh.rng().random()) == (world.spawn(), world.rng().random())


def test_files_streams_and_buffers_hold_the_same_bytes(world, hero, tmp_path):
    path, stream, data = tmp_path / "spiel stand é.wb", io.BytesIO(), world.save()
    world.save(path)
    world.save(stream)
    assert path.read_bytes() == stream.getvalue() == data
    followed = io.BytesIO(data + b"more")
    for source in (path, str(path), bytearray(data), memoryview(data), followed):
        assert wb.World(game).load(source).loaded_count == len(world)
    assert followed.read() == b"more"


def test_a_streams_exception_comes_out_as_it_is(world, hero):
    class Broken(io.RawIOBase):
        def write(self, data):
            raise BrokenPipeError

    with pytest.raises(BrokenPipeError):
        world.save(Broken())
    with pytest.raises(wb.ArgumentTypeError, match="binary"):
        world.load(io.StringIO("text"))


def test_open_adopts_the_types_and_meets_the_real_classes_later(world, hero):
    opened = wb.World.open(world.save())
    adopted = opened.get(hero, "Inventory")
    assert (adopted.items[0].label, adopted.items[0].rarity.name, adopted.grid) == ("剑", "RARE", [[1], []])
    assert (opened.find_type("Health")().points, opened.find_type("Name")().text) == (100, "nobody")
    assert opened.get(hero, Inventory) == opened.get(hero, "Inventory") == STOCK
    assert opened.save() == world.save()


def test_stored_names_that_are_no_python_names_are_only_text():
    @wb.component(name="odd type=1")
    class Odd:
        first: int = wb.field(default=1, name="class")
        second: int = wb.field(default=2, name="x=print()")

    world = wb.World(Odd)
    entity = world.spawn(Odd)
    opened = wb.World.open(world.save())
    assert (opened.get_field(entity, "odd type=1", "class"), opened.get_field(entity, "odd type=1", "x=print()")) == (
        1,
        2,
    )


def test_damaged_data_is_refused_and_changes_nothing(world, hero, tmp_path):
    data = world.save()
    world.spawn()
    before = world.save()
    flipped = (data[:i] + bytes([data[i] ^ 0x55]) + data[i + 1 :] for i in range(0, len(data), 7))
    for damaged in (*(data[:size] for size in range(0, len(data), 7)), *flipped):
        with pytest.raises((wb.CorruptError, wb.VersionError)):
            world.load(damaged)
    for call in (lambda: world.load(tmp_path / "absent.wb"), lambda: world.save(tmp_path / "absent" / "a.wb")):
        with pytest.raises(FileNotFoundError, match="absent") as caught:
            call()
        assert isinstance(caught.value, wb.Error)
    for call in (lambda: world.load(None), lambda: world.save(5), lambda: world.save(cluster=0, chunk=0)):
        with pytest.raises((wb.ArgumentError, wb.ArgumentTypeError)):
            call()
    assert world.save() == before


def test_unknown_types_are_refused_skipped_or_adopted(world, hero):
    data, small = world.save(), wb.World(Position)
    with pytest.raises(wb.Error):
        small.load(data)
    assert "Name" in small.load(data, unknown="skip").dropped
    assert "Name" in small.load(data, unknown="adopt").adopted
    assert small.get(hero, Name) == Name("hero")


def test_a_zone_is_saved_unloaded_and_decoded_on_another_thread(world, hero):
    world.register_cluster(1)
    ids = world.spawn_many(10, Name("villager"), cluster=1)
    world.link(hero, Targets, ids[0])
    zone = world.save(cluster=1)
    world.unload(cluster=1)
    world.destroy(ids[9])
    with ThreadPoolExecutor(1) as pool, pool.submit(wb.Snapshot, zone).result() as snapshot:
        assert (snapshot.info.scope, snapshot.info.cluster, snapshot.types["Name"].count) == (
            wb.SnapshotScope.CLUSTER,
            1,
            10,
        )
        report = world.load(snapshot)
    assert (report.loaded_count, report.destroyed_count) == (9, 1)
    assert world.get(world.target(hero, Targets), Name) == Name("villager")


def test_loading_as_new_remaps_references(world, hero):
    child = world.spawn(Inventory(owner=hero))
    world.link(child, wb.ChildOf, hero)
    family = world.save(entities=[hero], children=True)
    ids = world.load(family, as_new=True).ids
    assert ids.keys() == {hero, child}
    assert world.get(ids[child], Inventory).owner == world.target(ids[child], wb.ChildOf) == ids[hero]
    assert world.target(ids[hero], Targets) is None
    world.register_cluster(4)
    again = world.load(family, as_new=True, keep_outsiders=True, cluster=4).ids[hero]
    assert (world.target(again, Targets), world.describe_entity(again).cluster) == (world.target(hero, Targets), 4)


def test_an_id_store_loads_every_entity_as_unloaded(world, hero):
    fresh = wb.World(game)
    fresh.load(world.save(ids_only=True))
    assert fresh.status(hero) is wb.EntityStatus.UNLOADED


@wb.component(name="Stats", version=1)
class OldStats:
    hp: wb.i32 = 0
    title: str = ""


@wb.component(name="Stats", version=2)
class NewStats:
    points: wb.f32 = wb.field(was="hp")
    armor: int = 5
    words: list[str]


def split_title(migration):
    assert migration.stored_version == 1
    migration.value.words = migration.stored.title.split()


def test_values_migrate_by_name_and_by_hook():
    old, new = wb.World(OldStats), wb.World(NewStats)
    entity = old.spawn(OldStats(42, "the bold"))
    report = new.load(old.save())
    assert (report.dropped, sorted(report.defaulted)) == (["Stats.title"], ["Stats.armor", "Stats.words"])
    assert new.get(entity, NewStats) == NewStats(42, 5, [])
    with pytest.raises(ZeroDivisionError):
        new.load(old.save(), migrations={NewStats: lambda migration: 1 / 0})
    new.load(old.save(), migrations={NewStats: split_title})
    assert new.get(entity, NewStats) == NewStats(42, 5, ["the", "bold"])
    new.validate()


@pytest.mark.parametrize(("migrations", "words"), [(None, []), ({NewStats: split_title}, ["the", "bold"])])
def test_redefining_keeps_values_queries_and_observers(migrations, words):
    world = wb.World(OldStats)
    entity = world.spawn(OldStats(42, "the bold"))
    query, sets, live = world.query("Stats"), world.observe(wb.OnSet, "Stats"), world.mut(entity, OldStats)
    assert [stats.hp.tolist() for (stats,) in query.batches()] == [[42]]
    world.redefine(NewStats, migrations=migrations)
    assert list(query) == [(NewStats(42, 5, words),)]
    assert [stats.armor.tolist() for (stats,) in query.batches()] == [[5]]
    world.set(entity, NewStats(1))
    assert [notice.value for notice in sets.drain()] == [NewStats(1)]
    with pytest.raises(wb.StateError, match="redefined"):
        live.hp = 1
    with pytest.raises(wb.DefinitionError, match="redefine"):
        world.get(entity, OldStats)
    world.validate()


def test_a_query_made_with_a_class_follows_its_redefinition():
    world = wb.World(OldStats)
    world.spawn(OldStats(42))
    query = world.query(OldStats)
    world.redefine(NewStats)
    assert list(query) == [(NewStats(42),)]

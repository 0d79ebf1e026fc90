"""Prefabs, SceneManager and Assets, in what Python adds to them: overrides, loaders and level functions."""

import gc
import threading
import weakref
from pathlib import PureWindowsPath

import numpy as np
import pytest
import worldbit as wb


@wb.component
class Spot:
    x: wb.f32 = 0
    y: wb.f32 = 0


@wb.component
class Blade:
    name: str = ""
    damage: int = 1
    owner: wb.Entity = 0


@wb.tag
class Boss: ...


@pytest.fixture
def app(tmp_path):
    with wb.App(Spot, Blade, Boss) as made:
        made.resource(wb.Assets).add_root(tmp_path)
        yield made


def knight(world):
    root = world.spawn(Spot(1, 2))
    sword = world.spawn(Blade("rusty", 3, root))
    world.link(sword, wb.ChildOf, root)
    return root, sword


def test_overrides_are_values_tags_and_fields_of_any_member(app):
    world, prefabs = app.world, app.resource(wb.Prefabs)
    root, sword = knight(world)
    prefabs.define(root, "knight")
    assert world.query(Blade).count() == 0
    one = prefabs.spawn("knight", [Spot(5, 6), Boss, wb.Override(Blade(name="Tyrfing"), "name", member=sword)])
    (blade,) = world.sources(wb.ChildOf, one)
    assert (world.get(one, Spot), world.has(one, Boss)) == (Spot(5, 6), True)
    assert world.get(blade, Blade) == Blade("Tyrfing", 3, one)
    assert world.get(prefabs.instantiate(root, Spot(7, 8)), Spot) == Spot(7, 8)


def test_many_instances_take_a_value_each(app):
    world, prefabs = app.world, app.resource(wb.Prefabs)
    root, sword = knight(world)
    damage = wb.Override({Blade: {"damage": [7, 8, 9]}}, "damage", member=sword)
    made = prefabs.instantiate_many(root, 3, [{Spot: np.arange(6).reshape(3, 2)}, damage])
    assert world.get_many(made, Spot).y.tolist() == [1, 3, 5]
    blades = [world.get(each, Blade) for each in prefabs.copies_of(sword)]
    assert blades == [Blade("rusty", 7 + i, made[i]) for i in range(3)]
    assert world.get_many(prefabs.instantiate_many(root, 2, {Spot: (4, 5)}), Spot).x.tolist() == [4, 4]
    assert len(prefabs.instantiate_many(root, 0, {Spot: np.zeros((0, 2))})) == 0
    for wrong in (0, 1, 2):
        with pytest.raises(wb.Error, match=f"{wrong} values for 3"):
            prefabs.instantiate_many(root, 3, {Spot: np.zeros((wrong, 2))})


def test_a_scene_function_builds_into_its_scene_and_a_failing_one_changes_nothing(app):
    prefabs, scenes = app.resource(wb.Prefabs), app.resource(wb.SceneManager)
    prefabs.define(knight(app.world)[0], "knight")
    app.add_level("castle", lambda world, url: prefabs.spawn_many("knight", int(url.options["guards"])))
    app.add_level("ruin", lambda world: [world.spawn(Spot()), 1 / 0])
    scenes.load("castle?guards=3")
    assert {scenes.scene_of(entity) for (entity,) in app.world.query(wb.Entity, with_=[Blade])} == {"castle"}
    before = app.world.hash()
    with pytest.raises(ZeroDivisionError):
        scenes.switch_to("ruin")
    assert (app.world.hash(), scenes.active()) == (before, "castle")
    boss = scenes.spawn([Spot(1, 1), Boss])
    scenes.unload()
    assert (app.world.alive(boss), app.world.query(Spot).count()) == (False, 0)


class Picture:
    def __init__(self, path, data):
        self.path, self.data, self.thread = path, data, threading.get_ident()


def test_a_loader_runs_on_the_apps_thread_and_its_object_lives_as_long_as_the_asset(app, tmp_path):
    assets = app.resource(wb.Assets)
    (tmp_path / "héros.PNG").write_bytes(b"\0pixels")
    assets.add_loader(".png", Picture)
    handle = assets.load_in_background("héros.PNG")
    while assets.pending():
        app.update(0)
    picture = assets.get_object(handle)
    assert (picture.path, picture.data, picture.thread) == ("héros.PNG", b"\0pixels", threading.get_ident())
    alive = weakref.ref(picture)
    del picture
    gc.collect()
    assert alive() is assets.get_object(handle)
    assets.release(handle)
    assert alive() is None


def test_a_loader_may_give_bytes_and_its_exception_comes_back(app, tmp_path):
    assets = app.resource(wb.Assets)
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.rev").write_bytes(b"olleh")
    assets.add_bytes_loader("rev", lambda path, data: data[::-1])
    handle = assets.load(PureWindowsPath("in", "a.rev"))
    assert (assets.get_text(handle), assets.get_bytes(handle)) == ("hello", b"hello")
    assets.add_bytes_loader("rev", lambda path, data: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        assets.reload(handle)
    assert assets.get_text(handle) == "hello"


def test_a_loader_is_let_go_when_it_is_refused_or_removed(app):
    assets = app.resource(wb.Assets)
    loaders = [lambda path, data: None, lambda path, data: None]
    alive = [weakref.ref(each) for each in loaders]
    with pytest.raises(wb.Error, match="no extension"):
        assets.add_loader("", loaders.pop())
    assets.add_loader(".x", loaders.pop())
    app.update(0)
    gc.collect()
    assert [each() is not None for each in alive] == [True, False]
    assets.remove_loader(".x")
    gc.collect()
    assert alive[0]() is None

"""Levels, travel, contexts and engines, and the examples that use them."""

import gc
import multiprocessing
import pickle
import re
import subprocess
import sys
import weakref
from pathlib import Path

import game
import pytest
import worldbit as wb
from game import Enemy, Name, Position

ROOT = Path(__file__).resolve().parents[2]


@wb.resource
class Player:
    hero: wb.Entity = 0
    score: int = 0


def level_of(count):
    world = wb.World(game)
    world.spawn_many(count, Position)
    return world


def go(app, *args, **keywords):
    app.travel(*args, **keywords)
    app.update(1 / 60)


def test_a_level_is_a_path_bytes_a_world_or_a_function(app, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    level_of(1).save("é.wb")
    app.add_level("path", "é.wb")
    monkeypatch.undo()
    app.add_level("bytes", level_of(2).save())
    app.add_level("world", level_of(3))
    app.add_level("function", lambda world: world.spawn_many(4, Enemy))
    app.add_level("both", tmp_path / "é.wb", lambda world, url: world.spawn_many(int(url.options["n"]), Enemy))
    for count, level in enumerate(app.levels(), 1):
        go(app, f"{level}?n=4")
        assert len(app.world) == count


def test_urls_and_what_they_inherit(app):
    app.add_level("arena")
    assert (app.url.level, app.pending_url, app.remote_url) == ("", None, None)
    go(app, "arena?Mode=ctf?listen#north")
    assert (app.url.options["mode"], app.url.portal) == ("ctf", "north")
    assert app.url.options == {"Mode": "ctf", "listen": ""}
    go(app, "arena?x=1", wb.Travel.PARTIAL)
    go(app, "?-listen#south", wb.Travel.RELATIVE)
    assert str(app.url) == "arena?Mode=ctf?x=1#south"
    hosts = []
    app.add_hook(wb.AppOn.CONNECT, lambda notice: hosts.append((notice.url.host, notice.url.port)))
    go(app, "play.example:7777/lobby")
    go(app, "arena")
    app.reconnect()
    assert app.pending_url == app.remote_url
    app.update(0)
    assert hosts == [("play.example", 7777)] * 2


def test_systems_observers_and_hooks_follow():
    hooked, observed, counts = [], [], []

    @wb.component(on_add=lambda notice: hooked.append((notice.world, notice.value.text)))
    class Sign:
        text: str = ""

    def count(q: wb.Query[Sign]):
        counts.append(q.count())

    app = wb.App(Sign)
    app.add_system(wb.Update, count)
    app.add_level("town", lambda world, url: world.spawn(Sign(url.portal)))
    watch = app.observe(wb.OnAdd, Sign, lambda notice: observed.append(notice.value.text))
    queue = app.observe(wb.OnAdd, Sign)
    first = app.world
    go(app, "town#north")
    assert first.state is wb.WorldState.NOT_CREATED
    del first
    gc.collect()
    watch.enabled = False
    go(app, "town#south")
    assert [text for _, text in hooked] == ["north", "south"]
    assert hooked[1][0] is app.world
    assert (observed, counts) == (["north"], [1, 1])
    assert [notice.value.text for notice in queue.drain()] == ["south"]
    app.close()
    watch.close()


@pytest.mark.parametrize("options", [{}, {"seamless": True}, {"transition": "loading"}])
def test_carried_entities_keep_their_children_references_and_objects(app, options):
    app.register_all(Player).add_level("arena", level_of(10))
    app.add_level("loading")
    sprite = object()
    stranger, hero, sword = (app.world.spawn(Name(text)) for text in ("stranger", "hero", "sword"))
    app.world.link(sword, wb.ChildOf, hero)
    app.world.attach(hero, sprite)
    app.resource(Player).hero = hero
    go(app, "arena", carry=hero, **options)
    app.wait_for_travel()
    app.update(0)
    gc.collect()
    arrived = app.resource(Player).hero
    assert (len(app.world), app.carried(hero), app.carried(stranger)) == (12, arrived, None)
    assert [app.world.get(child, Name).text for child in app.world.sources(wb.ChildOf, arrived)] == ["sword"]
    assert app.world.attached(arrived) is sprite


def test_a_failed_travel_leaves_the_level_running(app, tmp_path):
    failures = []
    hook = app.add_hook(wb.AppOn.TRAVEL_FAILED, lambda notice: failures.append(type(notice.error)))
    app.add_level("damaged", level_of(5).save()[:-3])
    app.add_level("absent", tmp_path / "absent.wb")
    app.add_level("cursed", lambda world: 1 / 0)
    world = app.world
    for level, error in {"damaged": wb.TravelError, "absent": wb.TravelError, "cursed": ZeroDivisionError}.items():
        with pytest.raises(error, match=f"level '{level}'"):
            go(app, level)
    for url in ("nowhere", "damaged??", 5):
        with pytest.raises(wb.Error, match=re.escape(str(url))):
            app.travel(url)
    hook.close()
    assert (app.world, app.resource(wb.Time).frame) == (world, 3)
    assert failures == [wb.CorruptError, wb.FileError, wb.CallbackError]


def test_old_worlds_are_collected(app):
    def system(q: wb.Query[Position], commands: wb.Commands, time: wb.Res[wb.Time]): ...

    app.add_system(wb.Update, system)
    app.add_level("arena", lambda world: world.spawn(Position))
    worlds = weakref.WeakSet()
    for _ in range(30):
        go(app, "arena")
        worlds.add(app.world)
    gc.collect()
    assert len(worlds) <= 2


def test_an_apps_world_is_an_ordinary_value(app):
    app.world.spawn(Name("kept"))
    app.step(3)
    copies = [app.world.clone(), pickle.loads(pickle.dumps(app.world)), wb.World.open(app.world.save(), wb.Time)]
    assert {copy.hash() for copy in copies} == {app.world.hash()}
    with pytest.raises(wb.Error, match="cannot be pickled"):
        pickle.dumps(app)


def test_a_play_app_is_independent_and_may_outlive_its_editor(app):
    def score(player: wb.ResMut[Player], commands: wb.Commands):
        player.score += 1
        commands.spawn(Enemy)

    app.register_all(Player).add_system(wb.Update, score)
    engine = wb.Engine(app)
    engine.update(0)
    before = app.world.hash()
    play = app.play_in_editor()
    play.step(5)
    assert (app.world.hash(), app.resource(Player).score, play.resource(Player).score) == (before, 1, 5)
    assert (engine.apps, engine.app_of(play.world), play.context) == ([app, play], play, wb.Context.PLAY_IN_EDITOR)
    app.close()
    engine.update(0)
    assert (engine.apps, len(play.world)) == ([play], 7)
    with pytest.raises(wb.MissingError):
        engine.app_of(wb.World())
    engine.close()
    assert play.closed


def test_an_app_keeps_its_engine_alive_until_it_is_removed(app):
    engine = weakref.ref(wb.Engine(app))
    gc.collect()
    engine().remove(app)
    gc.collect()
    assert (engine(), app.closed) == (None, False)


def example(name, *arguments):
    command = [sys.executable, ROOT / "examples/python" / name, *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, timeout=300, check=True).stdout.splitlines()


def test_the_editor_example_keeps_its_score():
    assert example("editor_and_play.py") == [
        "EDITOR is at menu with 0 points",
        "Playing a copy of 2 entities",
        "PLAY_IN_EDITOR is at arena?coins=3 with 0 points",
        "PLAY_IN_EDITOR is at menu with 30 points",
        "The editor's world is unchanged",
    ]


@pytest.mark.slow
@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
def test_the_environment_example_replays_in_other_processes(method):
    rewards, verdict = example("environment.py", "--start-method", method)
    assert min(map(int, rewards.split()[1:])) > 5
    assert verdict == "The workers' episodes end alike"


@pytest.mark.slow
def test_the_numba_example_keeps_its_orbits_on_any_number_of_threads():
    *runs, verdict = example("numba_system.py")
    assert [run.endswith("radii from 1.00 to 1.00") for run in runs] == [True, True]
    assert verdict == "Both runs end alike"

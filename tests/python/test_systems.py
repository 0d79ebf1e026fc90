"""Systems in Python: their parameters, order, conditions and failures, and native functions."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import gc
import itertools
import random
import threading
import types
import weakref

import numpy as np
import pytest
import worldbit as wb
from game import Damaged, Enemy, Health, Position, Velocity


@wb.resource
class Score:
    value: int = 0


def move(q: wb.Query[wb.Mut[Position], Velocity], time: wb.Res[wb.Time]) -> None:
    for pos, vel in q.batches():
        pos.array += vel.array * time.delta


def reward(score: wb.ResMut[Score], commands: wb.Commands) -> None:
    score.value += 1
    commands.spawn(Position(), Enemy)


def test_systems_get_what_their_annotations_ask_for(app):
    app.register_all(Score)
    app.add_system(wb.Update, move)
    app.add_system(wb.FixedUpdate, reward)
    ball = app.world.spawn(Position(), Velocity(20, 0))
    app.update(0.05)
    assert app.world.get(ball, Position).x == pytest.approx(1)
    assert app.resource(Score).value == 3
    app.step(4)
    assert app.world.query(with_=Enemy).count() == app.resource(wb.Time).step == 7


def test_any_callable_will_do_and_plain_names_need_no_annotation(app):
    seen = []

    class Counter:
        def method(self, world: wb.World):
            seen.append(world)

        def __call__(self, *, the_app: wb.App):
            seen.append(the_app)

    def scaled(factor, time: wb.Res[wb.Time]):
        seen.append(factor * time.frame)

    counter = Counter()
    systems = [counter.method, counter, functools.partial(scaled, 7), lambda commands, n=3: seen.append(n)]
    systems.append(lambda world, app: seen.append((world, app)))
    names = [app.add_system(wb.Update, system) for system in systems]
    app.update(0)
    assert seen == [app.world, app, 7, 3, (app.world, app)]
    assert names == ["method", "Counter", "scaled", "<lambda>", "<lambda>#2"]
    app.remove_system(counter.method)
    assert "method" not in app.systems()


def test_string_annotations_find_classes_declared_in_a_function():
    @wb.component
    class Local:
        n: int = 5

    def total(q: wb.Query[Local]):
        seen.extend(local.n for (local,) in q)

    seen = []
    app = wb.App(Local)
    app.world.spawn(Local)
    app.add_system(wb.Update, total)
    app.update(0)
    assert seen == [5]


def test_change_terms_and_readers_remember_their_place(app):
    seen = []

    def send(writer: wb.Writer[Damaged], time: wb.Res[wb.Time]):
        writer.send(Damaged(time.frame))

    def watch(q: wb.Query[wb.Entity, wb.Changed[Health]], reader: wb.Reader[Damaged]):
        seen.append(([entity for (entity,) in q], [event.amount for event in reader]))

    hero = app.world.spawn(Health)
    app.add_system(wb.First, send)
    app.add_system(wb.FixedUpdate, watch)
    app.update(0)
    app.update(2 / 60)
    assert seen == [([hero], [1, 2]), ([], [])]


def test_order_sets_conditions_and_own_schedules(app):
    log = []

    def first():
        log.append("first")

    def second():
        log.append("second")

    def is_even(time: wb.Res[wb.Time]):
        return time.frame % 2 == 0

    late = app.add_schedule("Late", after=wb.Update)
    app.add_system(late, lambda: log.append("late"), name="late", run_if=lambda: np.bool_(len(log) < 3))
    app.add_system(wb.Update, lambda: log.append("even"), name="even", sets="rare")
    app.add_system(wb.Update, second, after=first)
    app.add_system(wb.Update, first)
    app.add_system_set("rare", after=[second], run_if=is_even)
    app.step(2)
    assert log == ["first", "second", "late", "first", "second", "even"]
    assert app.systems(wb.Update) == ["first", "second", "even"]
    app.replace_system(first, lambda: log.append("new"))
    app.set_system_enabled("second", False)
    app.run_schedule(wb.Update)
    assert log[6:] == ["new", "even"]
    info = app.describe_system(second)
    assert (info.runs, info.enabled, info.schedule) == (2, False, wb.Update)
    assert info.total_seconds > info.last_seconds > 0


def test_a_failing_system_is_named_and_the_app_goes_on(app):
    def broken(commands: wb.Commands):
        commands.spawn(Enemy)
        raise ZeroDivisionError("oops")

    app.add_system(wb.Update, broken)
    app.add_system(wb.Last, lambda commands: commands.spawn(Position))
    with pytest.raises(ZeroDivisionError) as caught:
        app.update(0)
    assert caught.value.__notes__ == ["in system 'broken'"]
    assert caught.traceback[-1].name == "broken"
    app.remove_system("broken")
    app.update(0)
    assert (len(app.world), app.world.query(with_=Enemy).count()) == (2, 0)


def test_mistakes_name_the_culprit(app):
    async def lazy(): ...

    def needs_score(score: wb.Res[Score]): ...

    def wrong(position: Position): ...

    def lost(x: Nowhere): ...  # noqa: F821

    app.add_system(wb.Update, lambda: None, name="a", before="b")
    mistakes = {
        "'a' is to run before 'b'": lambda: app.update(0),
        "a -> b -> a": lambda: app.add_system(wb.Update, lambda: None, name="b", before="a"),
        "no system named 'ghost'": lambda: app.remove_system("ghost"),
        "no schedule named 'Updat'": lambda: app.add_system("Updat", move),
        "Score is not registered": lambda: app.add_system(wb.Update, needs_score),
        "wrong, parameter 'position'": lambda: app.add_system(wb.Update, wrong),
        "'Nowhere' is not defined": lambda: app.add_system(wb.Update, lost),
        "parameter 'dt': annotate it": lambda: app.add_system(wb.Update, lambda dt: None),
        "lazy is a coroutine": lambda: app.add_system(wb.Update, lazy),
        "no option befor=": lambda: app.add_system(wb.Update, move, befor="a"),
        "a schedule such as": lambda: app.add_system(move, wb.Update),
        "for native ones": lambda: app.add_system(wb.Update, move, parallel=True),
        "cannot last -1": lambda: app.update(-1),
        "number of seconds": lambda: app.update("1"),
        "must be above 0": lambda: wb.App(fixed_delta=0),
    }
    for culprit, mistake in mistakes.items():
        with pytest.raises(wb.Error, match=culprit):
            mistake()
    assert app.systems(wb.Update) == ["a"]


def test_pausing_and_rolling_back(app):
    app.register_all(Score).add_system(wb.FixedUpdate, reward)
    app.update(0.01)
    mark = app.world.checkpoint()
    app.update(0.03)
    ended = app.world.hash()
    app.world.restore(mark)
    app.paused = True
    app.update(5)
    app.paused = False
    app.update(0.03)
    assert app.world.hash() == ended


def test_a_native_function_runs_on_the_worlds_threads():
    floats = ctypes.POINTER(ctypes.c_float)

    @ctypes.CFUNCTYPE(None, ctypes.c_uint32, floats, floats)
    def push(count, position, velocity):
        np.ctypeslib.as_array(position, (count, 2))[:] += np.ctypeslib.as_array(velocity, (count, 2))

    app = wb.App(Position, Velocity, threads=2)
    ids = app.world.spawn_many(20_000, Position, Velocity(1, 2))
    with pytest.raises(wb.DefinitionError, match="takes 3 arguments, but its params= make 2"):
        app.add_system(wb.Update, push, params=[wb.Columns[Position]])
    app.add_system(wb.Update, push, params=[wb.Columns[wb.Mut[Position], Velocity]], parallel=True)
    app.step(2)
    assert (app.world.get_many(ids, Position).y == 4).all()


def test_another_thread_is_kept_out_during_a_frame(app):
    errors = []

    def intrude(world):
        for attempt in (lambda: app.update(0), lambda: world.spawn()):
            try:
                attempt()
            except wb.BusyError as error:
                errors.append(error)

    def system(world):
        thread = threading.Thread(target=intrude, args=(world,))
        thread.start()
        thread.join()

    app.add_system(wb.Update, system)
    app.update(0)
    assert len(errors) == 2


def test_a_parallel_run_reads_its_systems_resources():
    both_inside, seen = threading.Barrier(2, timeout=60), []

    def system(query: wb.Query[Position], time: wb.Res[wb.Time], score: wb.Res[Score]):
        def work(batch, commands):
            both_inside.wait()
            seen.append((time.delta, score.value))

        query.run(work, parallel=True)

    with wb.App(Position, Score, threads=2) as app:
        app.world.spawn_many(2 * wb.CHUNK_SLOTS, Position)
        app.add_system(wb.Update, system)
        app.update(0.125)
    assert seen == [(0.125, 0)] * 2


def test_a_write_to_a_read_term_is_explained(app):
    def system(query: wb.Query[Position]):
        for (position,) in query.batches():
            position.x += 1

    app.world.spawn(Position)
    app.add_system(wb.Update, system)
    with pytest.raises(ValueError, match=r"unless their term is wb\.Mut"):
        app.update(0)


def test_a_guest_takes_its_systems_along(app):
    with wb.Guest() as script:
        app.add_system(wb.Update, move, guest=script)
    assert app.systems(wb.Update) == []


def test_an_app_that_its_systems_refer_to_is_collected():
    log = []

    def make():
        app = wb.App(Position)
        app.add_system(wb.Update, lambda: app.world.spawn(Position))
        app.add_hook(wb.AppOn.SHUTDOWN, lambda notice: log.append(len(notice.world)))
        app.update(0)
        return weakref.ref(app)

    reference = make()
    gc.collect()
    assert (reference(), log) == (None, [1])


def test_a_world_keeps_its_app_alive_and_a_closed_app_raises():
    world = wb.App(Position).world
    gc.collect()
    assert world.alive(world.spawn(Position))
    with pytest.raises(wb.BusyError, match="an app"):
        world.close()
    with wb.App() as app:
        time = app.resource(wb.Time)
    for use in (lambda: app.update(0), lambda: app.world, lambda: time.delta):
        with pytest.raises(wb.HandleError):
            use()


def test_the_interpreter_may_exit_with_apps_open(run_script):
    code = """
        app = wb.App(game)
        app.add_level("a", app.world)
        app.add_system(wb.Update, lambda: print("ran"))
        app.travel("a", seamless=True)
        engine = wb.Engine(app, app.play_in_editor())
        app.update(0)
    """
    assert run_script(code) == "ran\n"


@pytest.mark.parametrize("seed", range(5))
def test_callbacks_may_do_anything_to_their_app(seed):
    """Every sort of callback adds, removes, fails and travels at random. Errors are allowed, and nothing else is."""
    choose = random.Random(seed).choice
    apps, guests, things, calls = [wb.App(Position, Damaged, Score)], [wb.Guest()], [], itertools.count()

    def meddle(*unused):
        if next(calls) > 1500:
            return
        apps[:] = [each for each in apps if not each.closed]
        app, name, owner = choose(apps), choose("abc"), {"guest": choose([None, *guests[-2:]])}
        plugin = types.SimpleNamespace(name=name, build=meddle, finish=meddle, cleanup=meddle)
        order = {"sets": choose([None, "s"]), "run_if": choose([None, lambda: meddle() or True]), **owner}
        actions = [
            lambda: app.add_system(choose([wb.Update, wb.FixedUpdate, "own"]), system, name=name, **order),
            lambda: app.replace_system(name, system, **order),
            lambda: app.remove_system(choose([name, "s"])),
            lambda: app.add_system_set("s", run_if=lambda: meddle() or True, **owner),
            lambda: app.add_schedule("own", after=wb.First),
            lambda: app.run_schedule("own"),
            lambda: app.add_plugin(plugin, **owner),
            lambda: app.remove_plugin(name),
            lambda: app.add_level(name, choose([None, app.world]), meddle, **owner),
            lambda: app.remove_level(name),
            lambda: app.travel(name, carry=app.world.spawn(Position), transition=choose([None, "a"])),
            lambda: things.append(app.add_hook(choose(list(wb.AppOn)), meddle, **owner)),
            lambda: things.append(app.observe(wb.OnAdd, Position, callback=meddle, **owner)),
            lambda: things and choose(things).close(),
            lambda: app.insert_resource(choose([Score(), plugin]), **owner),
            lambda: (guests.append(wb.Guest()), guests[-2].close()),
            lambda: len(apps) < 3 and apps.append(app.play_in_editor()),
            lambda: app is not apps[0] and app.close(),
            *[app.step] * 4,
        ]
        for _ in range(2):
            with contextlib.suppress(wb.Error, ZeroDivisionError):
                choose(actions)()
        return 1 / choose(range(6))

    def system(q: wb.Query[Position], reader: wb.Reader[Damaged], score: wb.ResMut[Score], commands: wb.Commands):
        commands.spawn(Position)
        meddle()

    for _ in range(300):
        with contextlib.suppress(ZeroDivisionError):
            meddle()
    calls = itertools.count(2000)
    for app in [each for each in apps if not each.closed]:
        app.world.validate()
        app.close()
        assert app.closed

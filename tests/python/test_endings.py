"""Programs that end untidily: by Ctrl-C, by an exit in the middle of something, or as the child of a fork."""

import ctypes
import functools
import operator
import random
import signal
import sys

import game
import pytest
import worldbit as wb
from game import Enemy, Inventory, Item, Name, Position

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and timers")


@pytest.fixture(autouse=True)
def _python_hears_ctrl_c():
    """A shell makes its background jobs ignore the signal."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def ctrl_c(*unused):
    signal.raise_signal(signal.SIGINT)


def test_ctrl_c_does_not_wait_for_the_remaining_notices(world):
    heard = []
    watch = world.observe(wb.OnAdd, Enemy, callback=lambda notice: ctrl_c(heard.append(notice.entity)))
    with pytest.raises(KeyboardInterrupt):
        world.spawn_many(1000, Enemy)
    assert (len(heard), len(world)) == (1, 1000)
    watch.close()
    queue = []
    world.observe(wb.OnAdd, Enemy, callback=queue.append)
    world.spawn_many(2, Enemy)
    assert len(queue) == 2


@pytest.mark.parametrize("parallel", [False, True])
def test_ctrl_c_ends_a_run_and_drops_its_commands(parallel):
    world, begun = wb.World(Position, threads=2), []
    world.spawn_many(20 * wb.CHUNK_SLOTS, Position)

    def work(batch, commands):
        begun.append(commands.spawn())
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        world.query(Position).run(work, parallel=parallel)
    assert len(begun) <= 2
    assert len(world) == 20 * wb.CHUNK_SLOTS


@posix
@pytest.mark.filterwarnings("error")
def test_ctrl_c_between_a_bakes_files_is_not_lost(tmp_path, monkeypatch):
    """The signal is there before the callback's first line, as it is when it comes during the library's work."""
    if not wb.particles.backends():
        pytest.skip("needs a backend")
    (tmp_path / f"bad{wb.particles.backends()[0].source_extension}").write_text("no effect")
    send, bake = functools.partial(ctypes.CDLL(None)["raise"], signal.SIGINT), wb._native.wb_particle_bake

    def signal_then_bake(*args):
        return list(map(operator.call, (send, functools.partial(bake, *args))))[1]

    monkeypatch.setattr(wb._native, "wb_particle_bake", signal_then_bake)
    with pytest.raises(KeyboardInterrupt):
        wb.particles.bake(tmp_path, tmp_path / "baked", check=False)


@posix
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")  # Python drops one inside a __del__.
def test_ctrl_c_at_any_moment_leaves_the_app_whole(tmp_path):
    app, delay = wb.App(game, threads=2), random.Random(1).uniform
    assets = app.resource(wb.Assets)
    app.add_level("next", lambda world: world.spawn_many(10, Position, Name))
    app.observe(wb.OnAdd, Name, callback=lambda notice: notice.world.attach(notice.entity, []))
    app.add_system(wb.Update, lambda commands: commands.spawn(Inventory([Item("a")])))
    app.world.save(tmp_path / "slot.wb")
    chores = [
        lambda: app.travel("next"),
        app.step,
        lambda: assets.add_loader(".map", lambda path, data: data),
        lambda: app.world.query(wb.Mut[Position]).run(lambda batch, commands: commands.spawn(), parallel=True),
        lambda: [position.array for (position,) in app.world.query(wb.Mut[Position]).batches()],
        lambda: app.world.save(tmp_path / "slot.wb"),
    ]
    before, interrupts = signal.signal(signal.SIGALRM, signal.default_int_handler), 0
    try:
        for chore in chores * 40:
            try:
                signal.setitimer(signal.ITIMER_REAL, delay(1e-6, 3e-4))
                for _ in range(100):
                    chore()
                signal.setitimer(signal.ITIMER_REAL, 0)
            except KeyboardInterrupt:
                interrupts += 1
    finally:
        signal.signal(signal.SIGALRM, before)
    assert interrupts > 100
    app.world.validate()
    app.world.load(tmp_path / "slot.wb")
    app.close()


@posix
@pytest.mark.slow  # AddressSanitizer's own allocator can deadlock in the child of a fork.
def test_a_program_may_exit_or_fork_in_the_middle_of_anything(run_script, tmp_path):
    printed = run_script(f"""
        import os, signal, threading, time

        def busy_app():
            app = wb.App(game, threads=2)
            app.world.spawn_many(9000, Position, Name)
            app.world.query(Position).run(lambda batch, commands: None, parallel=True)
            app.world.save({str(tmp_path / "level.wb")!r})
            assets = app.resource(wb.Assets)
            assets.add_root({str(tmp_path)!r})
            assets.load_in_background("level.wb")
            app.add_level("next", {str(tmp_path / "level.wb")!r})
            app.travel("next", seamless=True)
            app.update(0)
            return app

        def leave(*unused):
            sys.exit(0)

        def with_loading_under_way(app):
            pass

        def from_a_system(app):
            app.add_system(wb.Update, leave)
            app.update(0)

        def from_a_parallel_run(app):
            app.world.query(Position).run(leave, parallel=True)

        def from_inside_loops(app):
            with app.world.query(wb.Mut[Position]).collect():
                leave()

        def while_threads_play_on(app):
            def spin(work):
                threading.Thread(target=lambda: [work() for _ in iter(int, 1)], daemon=True).start()

            world = wb.World(Position, threads=2)
            world.spawn_many(9000, Position)
            app.add_system(wb.Update, lambda: None)
            spin(app.step)
            spin(lambda: world.query(Position).run(lambda batch, commands: None, parallel=True))
            time.sleep(0.02)

        def going_on_with_the_parents_app(app):
            inherited.resource(wb.Assets).wait_all()
            inherited.wait_for_travel()
            inherited.update(0)
            inherited.world.query(Position).run(lambda batch, commands: commands.spawn(), parallel=True)
            assert (inherited.url.level, len(inherited.world)) == ("next", 9003)
            inherited.close()

        for ending in (with_loading_under_way, from_a_system, from_a_parallel_run, from_inside_loops,
                       while_threads_play_on, going_on_with_the_parents_app):
            inherited = busy_app()
            if not os.fork():
                signal.alarm(60)
                ending(kept := busy_app())
                break
            print(os.wait()[1], flush=True)
    """)
    assert printed.split() == ["0"] * 6

"""Every sort of callback, against all that a careless one does: raise, close things, and let another thread in."""

import contextlib
import io
import types
from concurrent.futures import ThreadPoolExecutor

import game
import pytest
import worldbit as wb
from game import Damaged, Enemy, Health, Name, Position
from test_resources import through_c


@wb.resource
class Bell:
    note: str = ""

    @wb.method
    def ring(self) -> str:
        Scene.current.call_back()
        return self.note


@wb.component(name="Health", version=3)
class Hardier:
    points: wb.f32 = 0
    armor: wb.f32 = 0


class Scene:
    """An app, and one of all that can be made from it. A callback does `deed` once."""

    current = None

    def __init__(self, folder, deed):
        Scene.current, self.folder, self.deeds = self, folder, [deed]
        self.guest = wb.Guest()
        self.app = app = wb.App(game, Bell, threads=2, guest=self.guest)
        self.engine, self.world = wb.Engine(app), app.world
        self.ids = self.world.spawn_many(3, Position, Name, Health)
        self.world.register_cluster(1)
        self.world.spawn(Position, cluster=1)
        self.query, self.commands = self.world.query(wb.Mut[Position]), self.world.commands()
        self.reader, self.checkpoint = self.world.reader(Damaged), self.world.checkpoint()
        self.snapshot, self.bell = wb.Snapshot(self.world.save()), app.resource(Bell)
        self.closable = [self.query, self.commands, self.reader, self.checkpoint, self.snapshot]
        self.stage = wb.particles.Stage.of(app)
        app.add_level("next")

    def call_back(self, *unused):
        for deed in [self.deeds.pop()] if self.deeds else []:
            deed(self)
        return True


def in_observer(scene):
    scene.closable.append(scene.world.observe(wb.OnAdd, Enemy, callback=scene.call_back))
    scene.commands.add(scene.ids[0], Enemy)
    scene.commands.spawn(Name("second"))
    scene.commands.apply()


def in_hook(scene):
    scene.world.set_hooks(Position, on_remove=scene.call_back)
    scene.query.destroy()


def in_restore(scene):
    scene.world.destroy_many(scene.ids)
    scene.world.observe(wb.OnAdd, Name, callback=scene.call_back)
    scene.world.restore(scene.checkpoint, report=True)


def in_run(scene):
    scene.query.run(scene.call_back, commands=scene.commands)


def in_parallel_run(scene):
    scene.query.run(scene.call_back, parallel=True, commands=scene.commands)


def in_migration(scene):
    scene.world.redefine(Hardier)
    scene.world.load(scene.snapshot, migrations={Hardier: scene.call_back})


def in_redefinition(scene):
    scene.world.redefine(Hardier, migrations={Hardier: scene.call_back})


def in_writing_stream(scene):
    scene.world.save(types.SimpleNamespace(write=lambda data: scene.call_back() and None))


def in_reading_stream(scene):
    stream = io.BytesIO(scene.world.save())
    scene.world.load(types.SimpleNamespace(read=lambda size: scene.call_back() and stream.read(size)))


def in_system(scene):
    def own(query: wb.Query[Position], reader: wb.Reader[Damaged], commands: wb.Commands):
        scene.closable += [query, reader, commands]
        for _ in query:
            scene.call_back()

    scene.app.add_system(wb.Update, own)
    scene.engine.update(0)


def in_condition(scene):
    scene.app.add_system(wb.Update, lambda: None, name="own", run_if=scene.call_back)
    scene.app.update(0)


def in_method(scene):
    through_c(scene.app, "Bell").ring()


def in_loader(scene):
    assets = scene.app.resource(wb.Assets)
    (scene.folder / "a.map").write_bytes(b"map")
    assets.add_root(scene.folder)
    assets.add_loader(".map", scene.call_back)
    assets.wait(assets.load_in_background("a.map"))


def in_level(scene):
    scene.app.add_level("own", lambda world: scene.closable.append(world) or scene.call_back())
    scene.app.travel("own")
    scene.app.update(0)


def in_travel_hook(scene):
    scene.closable.append(scene.app.add_hook(wb.AppOn.WORLD_CHANGED, scene.call_back))
    scene.app.travel("next")
    scene.app.update(0)


def in_shutdown_hook(scene):
    scene.app.add_hook(wb.AppOn.SHUTDOWN, scene.call_back)
    scene.app.update(0)
    scene.app.close()


def in_plugin(stage):
    def run(scene):
        scene.app.add_plugin(types.SimpleNamespace(**{"name": "own", "build": id, stage: scene.call_back}))
        scene.app.update(0)
        scene.app.remove_plugin("own")

    run.__name__ = f"in_plugin_{stage}"
    return run


CALLBACKS = [each for name, each in list(globals().items()) if name.startswith("in_") and each is not in_plugin]
CALLBACKS += map(in_plugin, ["build", "finish", "cleanup"])


@pytest.fixture
def play(tmp_path):
    """Does a deed inside a sort of callback. Afterwards the app must be whole, unless it was closed."""
    scenes = []

    def run(callback, deed):
        scenes.append(Scene(tmp_path, deed))
        callback(scenes[-1])

    yield run
    for scene in scenes:
        assert not scene.deeds
        if not scene.app.closed:
            with contextlib.suppress(wb.StateError, wb.BusyError):
                scene.app.world.thaw()
            scene.app.update(0)
            scene.app.world.validate()
        scene.engine.close()
        assert scene.app.closed


@pytest.mark.parametrize("callback", CALLBACKS)
def test_an_exception_comes_out_of_the_outer_call(play, callback):
    for error in (ZeroDivisionError(), KeyboardInterrupt(), SystemExit(3), wb.DeadError("of the callback")):

        def fail(scene, error=error):
            raise error

        with pytest.raises(type(error)) as caught:
            play(callback, fail)
        assert caught.value is error


# A redefinition's hooks run on a clone.
@pytest.mark.parametrize("callback", [each for each in CALLBACKS if each is not in_redefinition])
def test_the_app_cannot_be_closed_under_its_callback(play, callback):
    def close(scene):
        for owner in (scene.app, scene.engine):
            with pytest.raises(wb.BusyError):
                owner.close()

    play(callback, close)


RASH = {
    "close": lambda scene: [each.close for each in scene.closable],
    "guest": lambda scene: [scene.guest.close],
    "remove": lambda scene: [
        lambda: scene.app.remove_system("own"),
        lambda: scene.app.remove_level("own"),
        lambda: scene.app.remove_plugin("own"),
        lambda: scene.app.remove_plugin("Assets"),
        lambda: scene.app.define_resource(Bell),
        lambda: scene.world.set_hooks(Position),
    ],
    "free": lambda scene: [scene.world.clear, lambda: scene.world.free_cluster(1), scene.world.trim],
    "replace": lambda scene: [lambda: scene.world.load(scene.snapshot), lambda: scene.world.restore(scene.checkpoint)],
    "redefine": lambda scene: [lambda: scene.world.redefine(Hardier), lambda: scene.app.world.redefine(Hardier)],
    "travel": lambda scene: [lambda: scene.app.travel("next"), lambda: scene.app.update(0)],
    "thaw": lambda scene: [scene.world.thaw, scene.world.clear],
    "freeze": lambda scene: [lambda: scene.app.world.freeze()],
}


@pytest.mark.parametrize("callback", CALLBACKS)
def test_rash_calls_work_or_raise_and_leave_the_app_whole(play, callback):
    for calls in RASH.values():

        def try_each(scene, calls=calls):
            for call in calls(scene):
                with contextlib.suppress(wb.Error):
                    call()

        with contextlib.suppress(wb.Error):
            play(callback, try_each)


@pytest.mark.parametrize("callback", CALLBACKS)
def test_another_thread_is_kept_out_of_all_of_the_app(play, callback):
    def intrude(scene):
        uses = [scene.app.systems, scene.guest.close, lambda: scene.bell.note, lambda: scene.app.resource(Bell)]
        uses += [scene.stage.draw]
        uses += [each.spawn for each in (scene.world, *scene.closable) if isinstance(each, wb.World)]
        with ThreadPoolExecutor(1) as other:
            assert {type(other.submit(use).exception()) for use in uses} == {wb.BusyError}
            assert not other.submit(lambda: scene.app.closed).result()

    play(callback, intrude)

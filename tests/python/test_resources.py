"""An app's resources, their reflected methods, and the plugins that publish them."""

import inspect
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import worldbit as wb
from game import Damaged, Item, Position, Rarity, Weather
from numpy.typing import NDArray
from worldbit import _abi, _method_calls, _native

ROOT = Path(__file__).resolve().parents[2]


@wb.resource
class Score:
    value: int = 0
    names: list[str]

    @wb.method
    def add(self, points: wb.i32, times: int = 1) -> int:
        """Adds points."""
        self.value += points * times
        return self.value


class Audio:
    def __init__(self):
        self.played = []

    @wb.method
    def play(self, path: str = "beep.wav", at: Position = None, rarity: Rarity = Rarity.RARE) -> tuple[str, Item]:
        self.played.append((path, at.x, rarity))
        return path.upper(), Item(path, 2)

    @wb.method
    def amplify(self, samples: wb.Mut[NDArray[np.float32]], by: NDArray[np.int16], of: type) -> NDArray[np.float64]:
        samples *= by
        self.played.append(of)
        return np.cumsum(samples)


def through_c(app, name):
    """A resource's methods as another language reaches them."""
    type_id = app.world._id(name)
    desc = _abi.StructAt("wb_resource_desc", _native.wb_app_resource_describe(app._handle, type_id))
    return type(name, (), {each.__name__: each for each in _method_calls.reflected_methods(app, type_id, desc)})()


def test_each_app_has_its_own_live_value():
    first, second = wb.App(Score), wb.App(Score)
    score = first.resource(Score)
    score.names.append("Ada")
    assert score.add(5) == 5
    assert score is first.resource(Score)
    assert first.resource("Score") == Score(5, ["Ada"])
    assert second.resource(Score) == Score()


def test_res_is_live_and_res_mut_marks_a_change():
    def quiet(score: wb.Res[Score]):
        score.value += 1

    def loud(score: wb.ResMut[Score]):
        assert score.get().value == 1
        score.set(Score(10, ["x"]))
        score.modify(lambda live: live.add(5))
        score.modify(lambda live: Score(live.value * 2))
        score.value += 1

    app = wb.App(Score)
    app.add_system(wb.Startup, quiet)
    app.update(0)
    assert app.resource_changes(Score) == 0
    app.add_system(wb.Startup, loud)
    app.update(0)
    assert app.resource_changes(Score) > 0
    assert app.resource(Score) == Score(31, [])
    app.set_resource(Score)
    assert app.resource(Score).value == 0


def test_a_kept_view_of_a_world_resource_follows_the_app(app):
    weather = app.resource(Weather)
    weather.wind = 9
    warnings = weather.warnings
    assert app.world.resource(Weather).wind == 9
    app.add_level("next")
    app.travel("next")
    app.update(0)
    assert weather.wind == 1.5
    with pytest.raises(wb.HandleError, match="Weather"):
        warnings.append("gale")


def test_a_live_object_is_the_same_for_systems_and_the_host(app):
    seen = []

    def listen(audio: wb.Res[Audio], handle: wb.ResMut[Audio]):
        seen.extend([audio, handle.get()])

    app.add_system(wb.Update, listen)
    with pytest.raises(wb.Error, match=r"'listen'.*Audio"):
        app.update(0)
    audio = Audio()
    app.insert_resource(audio)
    app.update(0)
    assert seen == [audio, audio]
    assert app.resource(Audio) is app.resource("Audio") is audio
    app.set_resource(other := Audio())
    assert app.resource(Audio) is other
    app.remove_resource(Audio)
    assert not app.resource_inserted(Audio)
    with pytest.raises(wb.MissingError, match="Audio"):
        app.resource(Audio)


def test_an_event_resource_gives_fixed_steps_each_event_once(app):
    @wb.resource(scope="world", transient=True)
    class Hits:
        events: list[Damaged]

    def count(hits: wb.Res[Hits]):
        seen.append([hit.cause for hit in hits.events])

    seen = []
    app.register_all(Hits).define_resource(Hits, events=True)
    app.add_system(wb.FixedUpdate, count)
    app.world.send(Damaged(cause="fire"))
    app.update(0)
    app.world.send(Damaged(cause="ice"))
    app.update(2 / 60)
    assert seen == [["fire", "ice"], []]
    assert [hit.cause for hit in app.resource(Hits).events] == ["ice"]


def test_python_methods_can_be_called_through_c(app):
    app.register_all(Score).insert_resource(audio := Audio())
    assert through_c(app, "Score").add(np.int8(4), times=2) == app.resource(Score).value == 8
    remote = through_c(app, "Audio")
    assert remote.play() == ("BEEP.WAV", Item("beep.wav", 2))
    assert remote.play(Path("ü"), (3, 4), Rarity.COMMON)[0] == "Ü"
    samples = np.ones(3, np.float32)
    assert remote.amplify(samples, [1, 2, 3], Position).tolist() == [1, 3, 6]
    assert samples.tolist() == [1, 2, 3]
    assert audio.played == [("beep.wav", 0, Rarity.RARE), ("ü", 3, Rarity.COMMON), Position]


def test_plain_arguments_mean_the_same_by_position_as_by_keyword(app):
    @wb.resource
    class Echo:
        @wb.method
        def back(
            self, text: str, small: wb.i8, on: bool = True, ratio: wb.f32 = 0.5
        ) -> tuple[int, wb.i8, bool, wb.f32]:
            inner = echo.back("", 0)[0] if text else 0
            return len(text) + inner, small, on, ratio

    echo = through_c(app.register_all(Echo), "Echo")
    for args in (("é", -128), ("abc", np.int8(3), False), ("", 2.0, np.True_, 3), (Path("a"), True, None, None)):
        by_keyword = echo.back(**dict(zip(("text", "small", "on", "ratio"), args, strict=False)))
        assert repr(echo.back(*args)) == repr(by_keyword)
    assert echo.back("é", -128) == (1, -128, True, 0.5)
    for args in ((7, 1), ("", 128), ("", 1.5), ("", 1, 2), ("", 1, "no"), ("", 1, True, 1e39), ("",)):
        with pytest.raises(wb.Error, match=r"Echo\.back"):
            echo.back(*args)


def test_wrong_arguments_are_named(app):
    app.register_all(Score).insert_resource(Audio())
    score, audio, floats = through_c(app, "Score"), through_c(app, "Audio"), np.ones(1, np.float32)
    mistakes = {
        "Score.add: missing a required argument: 'points'": lambda: score.add(),
        "unexpected keyword argument 'tims'": lambda: score.add(1, tims=2),
        "'points': expected an integer": lambda: score.add("1"),
        "'points': 4294967296": lambda: score.add(2**32),
        "'path': expected a str": lambda: audio.play(5),
        "'path': .* zero character": lambda: audio.play("a\0b"),
        "'rarity'.*3": lambda: audio.play(rarity=3),
        "'samples': it is written in place": lambda: audio.amplify([1.0], [1], Position),
        "'by': a value does not fit int16": lambda: audio.amplify(floats, [70000], Position),
        "'by': expected an array of numbers": lambda: audio.amplify(floats, ["a"], Position),
    }
    for culprit, mistake in mistakes.items():
        with pytest.raises(wb.Error, match=culprit):
            mistake()
    with pytest.raises(ValueError, match="broadcast"):
        audio.amplify(floats, [1, 2], Position)

    class Vague:
        @wb.method
        def f(self, x): ...

    with pytest.raises(wb.DefinitionError, match=r"Vague\.f, 'x'"):
        app.insert_resource(Vague())


@pytest.mark.slow
def test_a_side_modules_methods_are_ordinary_methods(app, tmp_path):
    package = Path(_native.__file__).parent
    library = next(
        path for folder in (package, package.parents[1]) for path in sorted(folder.glob("libworldbit.[sd]*"))
    )
    source = ROOT / "examples/side_module/dice.c"
    command = [shutil.which("cc"), "-shared", "-fPIC", f"-I{ROOT}/capi/include", source, library]
    subprocess.run([*command, "-o", tmp_path / "dice.so"], check=True)
    app.load_plugin(tmp_path / "dice.so")

    dice = app.resource("Dice")
    assert (dice.__doc__, dice.roll.__doc__) == ("A cup of dice.", "Rolls some dice.\n\nsides: Of each die.")
    assert str(inspect.signature(dice.roll)).startswith("(count: int, sides: int = 6) -> tuple[")
    mark = app.world.checkpoint()
    faces, total = dice.roll(100)
    assert (faces.dtype, set(faces), faces.sum()) == (np.int32, {1, 2, 3, 4, 5, 6}, total)
    app.world.restore(mark)

    def gamble(dice: wb.Res["Dice"]):  # noqa: F821
        rolls.append(dice.roll(count=100)[1])

    rolls = []
    app.add_system(wb.Update, gamble)
    app.update(0)
    assert rolls == [total]
    with pytest.raises(wb.RangeError, match=r"Dice\.roll: roll at most"):
        dice.roll(1, sides=0)
    with pytest.raises(wb.FileError, match="worldbit_absent"):
        app.load_plugin("absent")


def test_plugins_build_in_order_and_go_with_what_they_added():
    log = []

    class Sound(wb.Plugin):
        def build(self, app):
            app.insert_resource(Audio())
            app.add_system(wb.Update, lambda: log.append("mix"))

        def finish(self, app):
            log.append("finish")

        def cleanup(self, app):
            log.append(("cleanup", app.resource(Audio).played))

    class Music(wb.Plugin):
        name = "music"
        dependencies = (Sound, Audio)

    with wb.App(standard_plugins=False) as app:
        with pytest.raises(wb.MissingError, match="'music' depends on 'Sound'"):
            app.add_plugin(Music)
        app.add_plugin(Music(), Sound)
        app.add_plugin(Sound)
        app.update(0)
        assert app.plugins() == ["Sound", "music"]
        with app.play_in_editor() as play:
            assert play.resource(Audio) is not app.resource(Audio)
        app.remove_plugin(Music)
        app.remove_plugin("Sound")
        assert (app.systems(), app.resource_inserted(Audio)) == ([], False)
    assert log == ["finish", "mix", ("cleanup", []), ("cleanup", [])]


def test_a_plugin_that_raises_leaves_nothing_behind(app):
    def broken(app):
        app.insert_resource(Score(5))
        app.add_system(wb.Update, lambda: None)
        app.world.spawn(Position)
        raise LookupError("no device")

    before = (app.world.hash(), app.plugins(), app.systems())
    with pytest.raises(LookupError, match="in plugin 'broken'"):
        app.add_plugin(broken)
    assert (app.world.hash(), app.plugins(), app.systems()) == before
    assert app.resource(Score).value == 0


def test_a_redefinition_gives_an_app_scoped_resource_to_its_hook() -> None:
    @wb.resource(name="Purse")
    class Coins:
        owner: str = ""
        amount: int = 0

    @wb.resource(name="Purse")
    class Notes:
        owner: str = ""
        amount: wb.u8 = 0

    def exchange(migration: wb.Migration) -> None:
        migration.value.amount = migration.stored.amount // 10

    app = wb.App(Coins, standard_plugins=False)
    app.set_resource(Coins("Ada", 300))
    with pytest.raises(wb.MigrationError, match="amount is 300"):
        app.world.redefine(Notes)
    app.world.redefine(Notes, migrations={Notes: exchange})
    assert (app.resource(Notes).owner, app.resource(Notes).amount) == ("Ada", 30)

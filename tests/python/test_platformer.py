"""The example game, played from recorded input with no display."""

import itertools
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pygame
import pytest
import worldbit as wb

EXAMPLES = Path(__file__).parents[2] / "examples" / "python"
sys.path.append(str(EXAMPLES))

from platformer import __main__ as program  # noqa: E402
from platformer import controls, drawing, scenes, things  # noqa: E402
from platformer.game import Game  # noqa: E402
from platformer.state import Hero, Phase, Score, Stage  # noqa: E402

WALKTHROUGH = controls.read_recording(EXAMPLES / "platformer" / "walkthrough.txt")


def tick_of(control, value):
    (tick,) = (tick for tick, changes in WALKTHROUGH.items() if (control, value) in changes)
    return tick


def scene_of(game):
    return game.app.resource(wb.SceneManager).active()


def hero_of(game):
    ((hero, place),) = game.app.world.query(Hero, wb.LocalTransform)
    return hero, place.position


def run(game, ticks, *changes):
    game.tick(changes)
    for _ in range(ticks - 1):
        game.tick()


def pixels_of(color, picture):
    return np.argwhere((picture == tuple(color.to_bytes(3))).all(axis=2))


@pytest.fixture(scope="module", autouse=True)
def no_display():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SDL_VIDEODRIVER", "dummy")
        pygame.display.init()
        pygame.font.init()
        yield
        pygame.quit()


@pytest.fixture
def game(tmp_path):
    made = Game(tmp_path / "quicksave.wb")
    with made.app:
        yield made
        made.app.world.validate()


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """The whole walkthrough: what there was after each tick, and a picture of every 220th."""
    game = Game(tmp_path_factory.mktemp("platformer") / "quicksave.wb")
    screen = pygame.Surface((drawing.WIDTH, drawing.HEIGHT))
    painter, moments = drawing.Painter(game, screen), []
    with game.app:
        for tick in range(max(WALKTHROUGH) + 1):
            game.tick(WALKTHROUGH.get(tick, ()))
            stage = game.app.resource(Stage)
            moment = SimpleNamespace(hash=game.app.world.hash(), scene=scene_of(game), phase=stage.phase, picture=None)
            if tick % 220 == 0:
                painter.draw()
                moment.picture = pygame.surfarray.array3d(screen)
                x, y, _ = hero_of(game)[1]
                moment.hero = np.array([x - stage.camera, y]) * drawing.TILE
            moments.append(moment)
        game.app.world.validate()
        return SimpleNamespace(moments=moments, coins=game.app.resource(Score).coins, save_file=game.save_file)


@pytest.mark.slow
def test_the_walkthrough_leads_from_the_menu_to_the_end(played):
    assert [stretch for stretch, _ in itertools.groupby((each.scene, each.phase) for each in played.moments)] == [
        ("menu", Phase.MENU),
        ("meadow", Phase.PLAYING),
        ("meadow", Phase.LOST),  # to the beetle
        ("meadow", Phase.PLAYING),  # rewound
        ("meadow", Phase.WON),
        ("night", Phase.PLAYING),
        ("meadow", Phase.PLAYING),  # loaded
        ("meadow", Phase.WON),
        ("night", Phase.PLAYING),
        ("night", Phase.WON),
        ("ending", Phase.MENU),
    ]
    assert played.coins == 24


@pytest.mark.slow
def test_rewinding_passes_through_the_earlier_states(played):
    hashes = [each.hash for each in played.moments]
    start, end = tick_of("r", 1), tick_of("r", 0)
    assert hashes[start:end] == hashes[start - 1 :: -1][: end - start]
    assert len(set(hashes[start:end])) == end - start > 60


@pytest.mark.slow
def test_a_quick_load_leads_back_from_another_level(played):
    saved, loaded = tick_of("f5", 1), tick_of("f9", 1)
    assert (played.moments[saved].scene, played.moments[loaded - 1].scene) == ("meadow", "night")
    assert played.moments[loaded].hash == played.moments[saved].hash


@pytest.mark.slow
def test_a_second_run_agrees(played, game, monkeypatch):
    monkeypatch.setattr("platformer.game.MEMORY", 100)  # so that it rewinds through checkpoints that were used before
    for tick, moment in enumerate(played.moments):
        game.tick(WALKTHROUGH.get(tick, ()))
        assert game.app.world.hash() == moment.hash, tick


@pytest.mark.slow
def test_another_process_goes_on_from_a_quick_save_as_the_first_did(played):
    saved = tick_of("f5", 1)
    script = """
import sys, pathlib, platformer.game
game = platformer.game.Game(pathlib.Path(sys.argv[1]))
game.tick([("f9", 1), ("right", 1)])
for _ in range(int(sys.argv[2])):
    game.tick()
print(game.app.world.hash())
"""
    ticks = tick_of("f9", 1) - saved - 40  # to the flag, with only "right" held
    command = [sys.executable, "-c", script, played.save_file, str(ticks)]
    path = os.pathsep.join([str(Path(wb.__file__).parents[1]), str(EXAMPLES)])
    result = subprocess.run(command, env=os.environ | {"PYTHONPATH": path}, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, "")
    assert played.moments[saved + ticks].phase == Phase.WON
    assert int(result.stdout.split()[-1]) == played.moments[saved + ticks].hash


@pytest.mark.slow
def test_frames_show_the_scene_and_the_hero_where_it_is(played):
    drawn = [each for each in played.moments if each.picture is not None]
    tinted = range(tick_of("r", 1), tick_of("r", 0))
    assert {each.scene for each in drawn} == {"menu", "meadow", "night", "ending"}
    for tick, each in zip(itertools.count(0, 220), drawn):
        fur = pixels_of(things.CORAL, each.picture)
        if tick in tinted:
            assert len(fur) == 0
        else:
            assert (np.abs(fur - each.hero) < drawing.TILE).all(axis=1).sum() > 300, tick
            zenith = (drawing.NIGHT if each.scene in ("night", "ending") else drawing.DAY)[0]
            assert pygame.Color(each.picture[0, 0].tolist()) == pygame.Color(zenith)


def test_a_gamepad_chooses_a_level_and_a_fall_starts_it_again(game):
    devices = controls.Devices()

    def send(kind, ticks=1, **members):
        run(game, ticks, *devices.changes(pygame.Event(kind, members)))

    for button in (pygame.CONTROLLER_BUTTON_DPAD_DOWN, pygame.CONTROLLER_BUTTON_A):
        send(pygame.CONTROLLERBUTTONDOWN, button=button)
        send(pygame.CONTROLLERBUTTONUP, button=button)
    assert scene_of(game) == "night"
    start = hero_of(game)[1][0]
    send(pygame.CONTROLLERAXISMOTION, 90, axis=pygame.CONTROLLER_AXIS_LEFTX, value=32767)
    assert game.app.resource(Stage).phase == Phase.LOST
    send(pygame.CONTROLLERDEVICEREMOVED, 190)
    assert (game.app.resource(Stage).phase, hero_of(game)[1][0]) == (Phase.PLAYING, pytest.approx(start))


def test_rewinding_stops_at_the_start(game):
    first = game.app.world.hash()
    run(game, 5, ("return", 1))
    assert scene_of(game) == "meadow"
    run(game, 20, ("r", 1))
    assert game.app.world.hash() == first


def test_a_missing_or_damaged_save_is_told_and_the_game_goes_on(game):
    run(game, 2, ("f9", 1), ("f9", 0))
    assert game.message == "Nothing is saved yet: press F5"
    game.save_file.write_bytes(b"not a snapshot")
    run(game, 2, ("f9", 1), ("return", 1))
    assert game.message.startswith("Not loaded: ") and scene_of(game) == "meadow"


def test_an_unknown_tile_is_named():
    with pytest.raises(ValueError, match=r"cave\.toml has the tile '\?'"):
        scenes.parse_map("cave.toml", b'tiles = "#?#"')


def test_a_file_that_is_no_map_is_named():
    with pytest.raises(ValueError, match=r"cave\.toml is no map: .*'tiles'"):
        scenes.parse_map("cave.toml", b"")


def test_a_map_and_a_recording_are_read_as_an_editor_saves_them(tmp_path):
    assert scenes.parse_map("cave.toml", 'tiles = "#.#"\r\n'.encode("utf-8-sig")).tiles == "#.#"
    file = tmp_path / "input.txt"
    file.write_bytes("3 1 left shift \r\n\r\n5 0 left shift\r\n ".encode("utf-8-sig"))
    assert controls.read_recording(file) == {3: [("left shift", 1)], 5: [("left shift", 0)]}
    file.write_bytes(b"\n")
    with pytest.raises(ValueError, match=r"input\.txt is empty"):
        controls.read_recording(file)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:no fast renderer")
def test_the_program_replays_what_it_recorded(tmp_path, monkeypatch, capsys):
    def main(*arguments):
        monkeypatch.setattr(sys, "argv", ["platformer", *map(str, arguments)])
        program.main()
        return capsys.readouterr().out

    keys = [[pygame.Event(pygame.KEYDOWN, key=key)] for key in (pygame.K_RETURN, pygame.K_RIGHT, pygame.K_SPACE)]
    frames = iter([*keys, [], [pygame.Event(pygame.QUIT)]])
    monkeypatch.setattr(pygame.event, "get", lambda: next(frames, []))
    file = tmp_path / "input.txt"
    recorded = main("--record", file)
    assert [line.split()[2] for line in file.read_text().splitlines()] == ["return", "right", "space", "quit"]
    assert "hash" in recorded and main("--replay", file) == recorded

    file.write_text("soon 1 space")
    with pytest.raises(SystemExit):
        main("--replay", file)
    assert "input.txt, line 1" in capsys.readouterr().err

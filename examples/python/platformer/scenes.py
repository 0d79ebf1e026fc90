"""The menu, the levels and the ending. Each is a scene, built from a text file in maps/."""

import functools
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

import worldbit as wb
from worldbit.physics import Physics, Shape

from .state import VIEW, Cursor, Figure, Form, Goal, Label, Phase, Score, Stage
from .things import GOLD, at

MAPS = Path(__file__).parent / "maps"
MENU_TOP, MENU_SPACING = 5.4, 1.1

# A map's letter: its prefab, and its layer. The ground, "#", is in layer 3.
LEGEND = {
    "T": ("tree", 0),
    ",": ("flower", 1),
    "F": ("flag", 1),
    "^": ("spikes", 2),
    "S": ("spring", 2),
    "=": ("plank", 2),
    "x": ("brittle", 2),
    "~": ("bridge", 2),
    "-": ("ferry", 2),
    "C": ("crate", 4),
    "*": ("mill", 4),
    "o": ("coin", 5),
    "U": ("magnet", 5),
    "B": ("beetle", 6),
    "@": ("hero", 7),
}


@dataclass(frozen=True)
class Map:
    tiles: str
    night: bool = False
    next_scene: str = ""
    signs: list[tuple[float, float, float, str]] = field(default_factory=list)  # x, y, height, text
    choices: dict[str, str] = field(default_factory=dict)  # a menu's texts, and the scenes that they lead to


def parse_map(path: str, data: bytes) -> Map:
    try:
        plan = Map(**tomllib.loads(data.decode("utf-8-sig")))
    except (TypeError, ValueError) as error:  # a key that is missing or unknown; no TOML
        raise ValueError(f"{path} is no map: {error}") from None
    if unknown := set(plan.tiles) - {*LEGEND, "#", ".", "\n"}:
        raise ValueError(f"{path} has the tile {min(unknown)!r}: use '#', '.' or one of {''.join(LEGEND)}")
    return plan


def add_scenes(app: wb.App) -> None:
    assets = app.resource(wb.Assets)
    assets.add_root(MAPS)
    assets.add_loader(".toml", parse_map)
    for file in sorted(MAPS.glob("*.toml")):
        app.add_level(file.stem, functools.partial(build, app, assets.load(file.name)))


def build(app: wb.App, asset: int, world: wb.World) -> None:
    """All that this spawns belongs to the scene, and goes with it."""
    plan: Map = app.resource(wb.Assets).get_object(asset)
    rows = plan.tiles.split()
    app.set_resource(Stage(Phase.MENU if plan.choices else Phase.PLAYING, plan.night, len(rows[0])))
    app.set_resource(Physics(gravity=(0, 45), substeps=2))
    lay_ground(world, rows, plan.night)

    prefabs = app.resource(wb.Prefabs)
    for y, row in enumerate(rows):
        for x, letter in enumerate(row):
            if letter in LEGEND:
                name, layer = LEGEND[letter]
                goal = [Goal(plan.next_scene)] if name == "flag" else []
                prefabs.spawn(name, [at(x + 0.5, y + 0.5, layer), *goal])

    for left, top, height, text in plan.signs:
        sign = world.spawn(at(left, -2), Label(text.format(coins=app.resource(Score).coins), height))
        app.resource(wb.Tween).to(sign, wb.LocalTransform, "position[1]", top, 0.9, wb.Easing.OUT_BOUNCE)
    if plan.choices:
        lay_menu(world, plan.choices)


def lay_ground(world: wb.World, rows: list[str], night: bool) -> None:
    """One box for each run of tiles, with grass where the sky is above it, and a wall at either end."""
    soil, pebble, grass, shade = (
        (0x241F3D, 0x372F57, 0x46B5A0, 0x2E8583) if night else (0x9A6748, 0xB07B57, 0x7BD66A, 0x4DB36B)
    )
    for y, row in enumerate(rows):
        for run in re.finditer("#+", row):
            size = (len(run[0]), 1)
            world.spawn(at(run.start() + size[0] / 2, y + 0.5, 3), Shape(size=size), Figure(Form.BOX, size, soil))
            for x in range(run.start(), run.end()):
                if (x * 3 + y * 5) % 7 < 2:
                    world.spawn(at(x + 0.5, y + 0.55 + x % 3 / 9, 3.1), Figure(Form.ROUNDED, (0.4, 0.22), pebble))
        bare = "".join(tile if above != "#" else "." for tile, above in zip(row, rows[max(y - 1, 0)], strict=True))
        for run in re.finditer("#+", bare):
            middle, width = (run.start() + run.end()) / 2, len(run[0]) + 0.12
            world.spawn(at(middle, y + 0.2, 3.2), Figure(Form.BOX, (width, 0.4), shade))
            world.spawn(at(middle, y + 0.12, 3.3), Figure(Form.BOX, (width, 0.26), grass))
    for edge in (-0.5, len(rows[0]) + 0.5):
        world.spawn(at(edge, 0), Shape(size=(1, 100)))


def lay_menu(world: wb.World, choices: dict[str, str]) -> None:
    middle = VIEW[0] / 2
    for index, text in enumerate(choices):
        world.spawn(at(middle, MENU_TOP + index * MENU_SPACING), Label(text, 1))
    world.spawn(at(middle - 3, MENU_TOP, 8), Cursor(list(choices.values())), Figure(Form.STAR, (0.8, 0.8), GOLD))

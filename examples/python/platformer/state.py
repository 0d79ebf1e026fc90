"""All that the game remembers. It lies in the world, so saving and rewinding need no code of their own.

Lengths are in tiles, and y points down.
"""

import enum

import worldbit as wb

VIEW = (24, 14)


class Form(enum.IntEnum):
    BOX = 0
    ROUNDED = 1
    DISC = 2
    SPIKE = 3
    STAR = 4


@wb.component
class Figure:
    """A flat shape to draw. A thing is a tree of them."""

    form: Form = Form.BOX
    size: tuple[wb.f32, wb.f32] = (1, 1)
    color: wb.u32 = 0xFFFFFF


@wb.component
class Label:
    text: str = ""
    height: wb.f32 = 0.6


@wb.component
class Hero:
    figure: wb.Entity = 0  # the child that turns and stretches
    facing: wb.i8 = 1
    airborne: wb.f32 = 0  # seconds since it last stood
    reach: wb.f32 = 1.2  # from how far it draws coins


@wb.component
class Cursor:
    """A menu. The cursor stands beside one of the scenes that it offers."""

    scenes: list[str]
    index: int = 0


@wb.component
class Goal:
    next_scene: str = ""


@wb.tag
class Coin: ...


@wb.tag
class Magnet: ...


@wb.tag
class Spring: ...


@wb.tag
class Brittle: ...


@wb.tag
class Deadly: ...


@wb.tag
class Beetle: ...


@wb.event
class Touched:
    """The hero has begun to touch this entity."""

    hero: wb.Entity = 0


@wb.event
class Crumble: ...


@wb.event
class Vanish: ...


@wb.event
class Leave: ...


class Phase(enum.IntEnum):
    MENU = 0
    PLAYING = 1
    LOST = 2
    WON = 3


@wb.resource(scope="world")
class Stage:
    """The scene that is showing. Each one starts it anew."""

    phase: Phase = Phase.MENU
    night: bool = False
    width: int = 0
    camera: wb.f32 = 0  # the left edge of the view
    coins: int = 0


@wb.resource(scope="world")
class Score:
    coins: int = 0  # of the levels that were finished

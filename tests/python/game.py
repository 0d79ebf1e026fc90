"""The types that most tests share."""

from __future__ import annotations

import enum

import worldbit as wb


@wb.component
class Position:
    x: wb.f32 = 0
    y: wb.f32 = 0

    def length(self):
        return (self.x**2 + self.y**2) ** 0.5


@wb.component
class Velocity:
    x: wb.f32 = 0
    y: wb.f32 = 0


@wb.component(version=2, tracked=True)
class Health:
    points: wb.f32 = wb.field(default=100, was="hp")


@wb.component
class Name:
    text: str = "nobody"


class Rarity(enum.IntEnum):
    COMMON = 0
    RARE = 7


@wb.struct
class Item:
    label: str = ""
    count: wb.u8 = 1
    rarity: Rarity = Rarity.COMMON


@wb.component
class Inventory:
    items: list[Item]
    best: Item
    grid: list[list[wb.i16]]
    slots: wb.Array[wb.i32, 3]
    owner: wb.Entity = 0
    open: bool = False


@wb.list_component
class Route:
    stops: list[Position]


@wb.tag
class Enemy: ...


@wb.kind
class Bullet: ...


@wb.relation
class Targets: ...


@wb.relation(many=True)
class Likes: ...


@wb.relation(on_target_destroyed="destroy")
class BoundTo: ...


@wb.event
class Damaged:
    amount: wb.f32 = 0
    cause: str = ""


@wb.resource(scope="world")
class Weather:
    wind: float = 1.5
    warnings: list[str]

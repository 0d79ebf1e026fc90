"""The prefabs. Each is a tree of figures, shapes and joints; a tween on it plays in every instance."""

import worldbit as wb
from worldbit.physics import Body, BodyKind, Joint, Shape, ShapeKind

from .state import Beetle, Brittle, Coin, Deadly, Figure, Form, Goal, Hero, Magnet, Spring, Vanish

INK, WHITE, GOLD, AMBER, CORAL, RED = 0x2B2542, 0xFFFFFF, 0xFFD84D, 0xE89B26, 0xFF7A59, 0xE0405A
WOOD, BARK, STEEL, LEAF, PINE, PLUM = 0xD9A066, 0x8F5B3A, 0xC5CEE0, 0x4DB36B, 0x2F8F62, 0x8A4FD0
BOX, ROUNDED, DISC, SPIKE, STAR = Form


def at(x: float, y: float, layer: float = 0) -> wb.LocalTransform:
    """A place. Its z says what is drawn over what."""
    return wb.LocalTransform(position=(x, y, layer))


def sensor(width: float, height: float, down: float = 0) -> Shape:
    return Shape(size=(width, height), offset=(0, down), sensor=True)


class Workshop:
    """Each method that is named after a prefab builds it, and returns its root."""

    def __init__(self, app: wb.App) -> None:
        self.world = app.world
        self.tween = app.resource(wb.Tween)
        self.timers = app.resource(wb.Timers)

    def part(self, parent: wb.Entity, x: float, y: float, *components: object) -> wb.Entity:
        """A child, drawn over its parent and its elder siblings."""
        layer = (1 + len(self.world.sources(wb.ChildOf, parent))) / 64
        child = self.world.spawn(at(x, y, layer), *components)
        self.world.link(child, wb.ChildOf, parent)
        return child

    def sway(self, entity: wb.Entity, field: str, start: float, end: float, duration: float) -> None:
        self.tween.from_to(entity, wb.LocalTransform, field, start, end, duration, "in_out_sine", repeat=-1, yoyo=True)

    def hero(self) -> wb.Entity:
        root = self.world.spawn(at(0, 0), Body(fixed_rotation=True), Shape(size=(0.7, 0.9), radius=0.15, friction=0))
        figure = self.part(root, 0, 0.45)  # at the feet, so that it stretches upwards
        self.world.set(root, Hero(figure))
        for x in (-0.2, 0.2):
            self.part(figure, x, -0.95, Figure(SPIKE, (0.34, 0.36), CORAL))
        self.part(figure, 0, -0.45, Figure(ROUNDED, (0.84, 0.9), CORAL))
        self.part(figure, 0.06, -0.19, Figure(DISC, (0.5, 0.3), 0xFFE3C9))
        for x in (-0.06, 0.24):
            self.part(figure, x, -0.56, Figure(DISC, (0.26, 0.3), WHITE))
            self.part(figure, x + 0.04, -0.55, Figure(DISC, (0.12, 0.16), INK))
        return root

    def beetle(self) -> wb.Entity:
        root = self.world.spawn(at(0, 0))
        walker = self.part(root, 0, 0.2, Beetle, Body(kind=BodyKind.KINEMATIC), sensor(0.8, 0.5))
        self.sway(walker, "position[0]", -1.5, 1.5, 1.6)
        for x in (-0.25, 0.25):
            self.part(walker, x, 0.22, Figure(DISC, (0.28, 0.16), INK))
        self.part(walker, 0, -0.06, Figure(DISC, (0.95, 0.62), PLUM))
        for x in (-0.16, 0.16):
            self.part(walker, x, -0.1, Figure(DISC, (0.22, 0.22), WHITE))
            self.part(walker, x, -0.08, Figure(DISC, (0.1, 0.1), INK))
        return root

    def coin(self) -> wb.Entity:
        root = self.world.spawn(at(0, 0), Coin)
        face = self.part(root, 0, 0, Figure(DISC, (0.56, 0.56), AMBER))
        self.part(face, 0, 0, Figure(DISC, (0.4, 0.4), GOLD))
        self.sway(face, "position[1]", -0.08, 0.08, 0.7)
        self.sway(face, "scale[0]", 1, 0.55, 0.45)
        return root

    def magnet(self) -> wb.Entity:
        root = self.world.spawn(at(0, 0), Magnet, sensor(0.9, 0.9))
        iron = self.part(root, 0, 0)
        self.part(iron, 0, 0.22, Figure(ROUNDED, (0.7, 0.26), RED))
        for x in (-0.23, 0.23):
            self.part(iron, x, 0, Figure(BOX, (0.24, 0.5), RED))
            self.part(iron, x, -0.3, Figure(BOX, (0.24, 0.18), WHITE))
        self.sway(iron, "position[1]", -0.15, 0.1, 0.6)
        return root

    def sparks(self) -> wb.Entity:
        root = self.world.spawn(at(0, 0))
        for x, y in ((0, -0.9), (0.85, -0.3), (0.5, 0.7), (-0.5, 0.7), (-0.85, -0.3)):
            spark = self.part(root, 0, 0, Figure(STAR, (0.45, 0.45), GOLD))
            for field, end in (("position[0]", x), ("position[1]", y)):
                self.tween.to(spark, wb.LocalTransform, field, end, 0.4, "out_cubic")
            for field in ("size[0]", "size[1]"):
                self.tween.to(spark, Figure, field, 0, 0.4, "in_quad")
        self.timers.delay(0.4, root, Vanish, follow=True)
        return root

    def spikes(self) -> wb.Entity:
        root = self.world.spawn(at(0, 0), Deadly, sensor(0.7, 0.3, down=0.35))
        for x in (-0.25, 0.25):
            self.part(root, x, 0.17, Figure(SPIKE, (0.5, 0.66), INK))
            self.part(root, x, 0.27, Figure(SPIKE, (0.32, 0.46), STEEL))
        return root

    def spring(self) -> wb.Entity:
        root = self.world.spawn(at(0, 0), Spring, sensor(0.8, 0.4, down=0.3))
        self.part(root, 0, 0.33, Figure(BOX, (0.3, 0.34), 0xFFE3C9))
        self.part(root, 0, 0.06, Figure(ROUNDED, (1, 0.4), RED))
        for x in (-0.28, 0, 0.28):
            self.part(root, x, 0.04, Figure(DISC, (0.14, 0.14), WHITE))
        return root

    def crate(self) -> wb.Entity:
        root = self.world.spawn(at(0, 0), Body(mass=0.6), Shape(size=(0.96, 0.96), friction=0.3), Figure(color=BARK))
        for y in (-0.27, 0, 0.27):
            self.part(root, 0, y, Figure(BOX, (0.78, 0.2), WOOD))
        return root

    def plank(self) -> wb.Entity:
        root = self.world.spawn(at(0, 0), Shape(size=(1, 0.3), offset=(0, -0.35), one_way=(0, -1)))
        self.part(root, 0, -0.32, Figure(BOX, (1, 0.36), BARK))
        self.part(root, 0, -0.39, Figure(BOX, (0.92, 0.22), WOOD))
        return root

    def brittle(self) -> wb.Entity:
        root = self.world.spawn(at(0, 0), Brittle, Shape(size=(1, 0.5), offset=(0, -0.25)))
        self.part(root, 0, -0.22, Figure(ROUNDED, (0.96, 0.56), 0x7D7A9E))
        self.part(root, 0, -0.35, Figure(ROUNDED, (0.86, 0.26), 0xAAA8C8))
        return root

    def ferry(self) -> wb.Entity:
        """Its velocity is tweened, not its place, so that it carries what stands on it."""
        root = self.world.spawn(at(0, 0), Body(kind=BodyKind.KINEMATIC), Shape(size=(3, 0.4), offset=(0, -0.3)))
        self.part(root, 0, -0.3, Figure(ROUNDED, (3, 0.4), STEEL))
        for x in (-1, 0, 1):
            self.part(root, x, -0.3, Figure(DISC, (0.18, 0.18), CORAL))
        self.tween.from_to(root, Body, "velocity[0]", 3, -3, 2, "in_out_sine", repeat=-1, yoyo=True)
        return root

    def bridge(self) -> wb.Entity:
        """Six tiles of slats, each hung on the one before."""
        root = previous = self.world.spawn(at(0, 0), Body(kind=BodyKind.STATIC))
        hook = (-0.5, -0.35)
        for index in range(8):
            joint = Joint(b=previous, anchor_a=(-0.38, 0), anchor_b=hook)
            slat = Figure(ROUNDED, (0.7, 0.28), WOOD)
            previous = self.part(root, 0.75 * index - 0.125, -0.35, Body(), Shape(size=slat.size), joint, slat)
            hook = (0.38, 0)
            self.part(previous, *hook, Figure(DISC, (0.18, 0.18), BARK))
        self.part(root, 0, 0, Joint(a=previous, b=root, anchor_a=hook, anchor_b=(5.5, -0.35)))
        return root

    def mill(self) -> wb.Entity:
        root = self.world.spawn(at(0, 0), Body(kind=BodyKind.KINEMATIC, angular_velocity=-1.5))
        self.part(root, 0, 0, Figure(BOX, (5, 0.12), 0x7D7A9E))
        self.part(root, 0, 0, Figure(DISC, (0.5, 0.5), STEEL))
        for x in (-2.5, 2.5):
            blade = Shape(kind=ShapeKind.CIRCLE, radius=0.4, sensor=True)
            star = self.part(root, x, 0, Deadly, blade, Figure(STAR, (1.3, 1.3), STEEL))
            self.part(star, 0, 0, Figure(DISC, (0.36, 0.36), RED))
        return root

    def flag(self) -> wb.Entity:
        root = self.world.spawn(at(0, 0), Goal, sensor(0.4, 12, down=-5.5))
        cloth = self.part(root, 0, -1.9)
        self.part(cloth, 0.6, 0, Figure(BOX, (1.2, 0.8), RED))
        self.part(cloth, 0.6, 0, Figure(STAR, (0.55, 0.55), WHITE))
        self.sway(cloth, "scale[0]", 1, 0.8, 0.5)
        self.part(root, 0, -1, Figure(BOX, (0.12, 3), WHITE))
        self.part(root, 0, -2.5, Figure(DISC, (0.3, 0.3), GOLD))
        return root

    def tree(self) -> wb.Entity:
        root = self.world.spawn(at(0, 0))
        self.part(root, 0, 0.1, Figure(BOX, (0.32, 0.8), BARK))
        for y, width, color in ((-0.9, 2.1, PINE), (-1.6, 1.7, 0x3DA166), (-2.25, 1.2, LEAF)):
            self.part(root, 0, y, Figure(SPIKE, (width, 1.4), color))
        return root

    def flower(self) -> wb.Entity:
        root = self.world.spawn(at(0, 0))
        self.part(root, 0, 0.32, Figure(BOX, (0.05, 0.36), PINE))
        head = self.part(root, 0, 0.1, Figure(STAR, (0.42, 0.42), WHITE))
        self.part(head, 0, 0, Figure(DISC, (0.14, 0.14), AMBER))
        return root


def define_prefabs(app: wb.App) -> None:
    shop, prefabs = Workshop(app), app.resource(wb.Prefabs)
    creatures_and_prizes = (shop.hero, shop.beetle, shop.coin, shop.magnet, shop.sparks, shop.flag)
    obstacles = (shop.spikes, shop.spring, shop.crate, shop.plank, shop.brittle, shop.ferry, shop.bridge, shop.mill)
    for build in (*creatures_and_prizes, *obstacles, shop.tree, shop.flower):
        prefabs.define(build(), build.__name__)

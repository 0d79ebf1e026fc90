"""The plugin Physics. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit."""
# ruff: noqa
# fmt: off

import enum

import numpy as np
import numpy.typing as npt

import worldbit as wb
from worldbit import wrapping

__all__ = [
    "Body", "BodyKind", "Contact", "ContactPhase", "Joint", "JointKind", "Movement", "Physics", "PhysicsEvents",
    "RayHit", "Shape", "ShapeKind"]


@wrapping.declare_values("wb.BodyKind", "i32", flags=32)
class BodyKind(enum.IntEnum):
    """What moves a body."""

    DYNAMIC = 0
    """Moved by gravity, forces, contacts and joints."""
    KINEMATIC = 1
    """Moved by its velocity alone. It pushes dynamic bodies."""
    STATIC = 2
    """Never moved by the simulation."""


@wrapping.declare_values("wb.ShapeKind", "i32", flags=32)
class ShapeKind(enum.IntEnum):
    """The outline of a shape."""

    BOX = 0
    """A rectangle of `size`, with corners rounded by `radius`."""
    CIRCLE = 1
    """A disc of `radius`."""
    SEGMENT = 2
    """The line between two `points`, thickened by `radius` into a capsule."""
    POLYGON = 3
    """A convex polygon of 3 to 64 `points`, grown by `radius`."""


@wrapping.declare_values("wb.JointKind", "i32", flags=32)
class JointKind(enum.IntEnum):
    """What a joint does, and which of its fields count."""

    PIVOT = 0
    """A hinge: keeps the anchors together."""
    PIN = 1
    """A rod: keeps the anchors `length` apart."""
    SLIDE = 2
    """A rope: keeps the anchors between `min` and `max` apart."""
    GROOVE = 3
    """Keeps `anchor_a` on the line from `anchor_b` to `groove_end`."""
    SPRING = 4
    """Pulls the anchors to `length` apart, with `stiffness` and `damping`."""
    ROTARY_SPRING = 5
    """Turns `a` to `angle` from `b`, with `stiffness` and `damping`."""
    ROTARY_LIMIT = 6
    """Keeps the angle of `a` from `b` between `min` and `max`."""
    RATCHET = 7
    """Lets `a` turn one way from `b`, with a tooth every `pitch` from `angle`."""
    GEAR = 8
    """Keeps the angle of `a` at `ratio` times that of `b`, plus `angle`."""
    MOTOR = 9
    """Turns `a` at `rate` from `b`."""


@wrapping.declare_values("wb.ContactPhase", "i32", flags=32)
class ContactPhase(enum.IntEnum):
    """What happened to a contact."""

    BEGIN = 0
    """The shapes have come to touch."""
    END = 1
    """They have parted, or one has left the simulation."""


@wrapping.declare_type("wb.Body", wrapping.Category.COMPONENT, flags=34)
class Body:
    """A rigid body, which moves its entity's LocalTransform."""

    kind: BodyKind = BodyKind.DYNAMIC
    mass: wb.f32 = 1.0
    """Spread evenly over its solid shapes."""
    moment: wb.f32 = 0.0
    """Of inertia. 0 takes it from the mass and the shapes."""
    velocity: tuple[wb.f32, wb.f32] = (0.0, 0.0)
    """Of its centre of mass, in the world."""
    angular_velocity: wb.f32 = 0.0
    """In radians per second, from x towards y."""
    force: tuple[wb.f32, wb.f32] = (0.0, 0.0)
    """Acts during the next fixed step, which clears it."""
    torque: wb.f32 = 0.0
    """Acts during the next fixed step, which clears it."""
    damping: wb.f32 = 0.0
    """The rate per second at which it loses velocity."""
    angular_damping: wb.f32 = 0.0
    """The rate per second at which it loses angular velocity."""
    gravity_scale: wb.f32 = 1.0
    """Multiplies gravity."""
    fixed_rotation: bool = False
    """It never turns."""


@wrapping.declare_type("wb.Shape", wrapping.Category.COMPONENT, flags=34)
class Shape:
    """A shape of the Body on its entity or its nearest ancestor. Without one it is static."""

    kind: ShapeKind = ShapeKind.BOX
    size: tuple[wb.f32, wb.f32] = (1.0, 1.0)
    """A box's width and height."""
    radius: wb.f32 = 0.0
    """A circle's radius, or the rounding of another kind."""
    offset: tuple[wb.f32, wb.f32] = (0.0, 0.0)
    """Moves it away from its entity's origin."""
    points: list[wb.f32] = wb.field(default_factory=lambda: [])
    """x, y, x, y and so on: a segment's ends, or a polygon's corners in either direction."""
    friction: wb.f32 = 0.6
    """A contact has the geometric mean of its shapes'."""
    elasticity: wb.f32 = 0.0
    """0 does not bounce, and 1 loses no speed. A contact has the greater of its shapes'."""
    surface_velocity: tuple[wb.f32, wb.f32] = (0.0, 0.0)
    """Makes it a conveyor belt. It turns with the shape."""
    one_way: tuple[wb.f32, wb.f32] = (0.0, 0.0)
    """If not zero, only the side that faces this way is solid. It turns with the shape."""
    category: wb.u32 = 1
    """The bits that it is."""
    mask: wb.u32 = 4294967295
    """Two shapes touch only if the mask of each has a bit of the other's category."""
    group: wb.u32 = 0
    """Shapes of one group other than 0 never touch."""
    sensor: bool = False
    """It reports contacts, and stops nothing."""


@wrapping.declare_type("wb.Joint", wrapping.Category.COMPONENT, flags=34)
class Joint:
    """Ties a body to another, or to the world."""

    kind: JointKind = JointKind.PIVOT
    a: wb.Entity = 0
    """A body. None means the joint's own entity."""
    b: wb.Entity = 0
    """Another body. None means the world."""
    anchor_a: tuple[wb.f32, wb.f32] = (0.0, 0.0)
    """A point relative to `a`."""
    anchor_b: tuple[wb.f32, wb.f32] = (0.0, 0.0)
    """A point relative to `b`."""
    groove_end: tuple[wb.f32, wb.f32] = (0.0, 0.0)
    """A point relative to `b`."""
    length: wb.f32 = 0.0
    """A spring's at rest, or a pin's. A pin of length 0 takes the anchors' distance."""
    angle: wb.f32 = 0.0
    """In radians."""
    min: wb.f32 = 0.0
    """The least distance or angle."""
    max: wb.f32 = 0.0
    """The greatest distance or angle."""
    stiffness: wb.f32 = 0.0
    """Force per unit of distance, or torque per radian."""
    damping: wb.f32 = 0.0
    """Force or torque per unit of speed."""
    rate: wb.f32 = 0.0
    """In radians per second."""
    ratio: wb.f32 = 1.0
    """Turns of `a` per turn of `b`."""
    pitch: wb.f32 = 0.0
    """Radians between teeth. Its sign is the free direction."""
    max_force: wb.f32 = 3.4028235e+38
    """The most force or torque that it uses. Springs have no limit."""
    break_force: wb.f32 = 3.4028235e+38
    """It breaks when `force` exceeds this."""
    collide: bool = False
    """The two bodies still touch each other."""
    broken: bool = False
    """It does nothing. Set by `break_force`, and by the death of a body."""
    force: wb.f32 = 0.0
    """The force or torque that it used in the last step."""


@wrapping.declare_type("wb.Contact", wrapping.Category.EVENT, flags=32, capacity=131072)
class Contact:
    """Two shapes that touch."""

    a: wb.Entity = 0
    """The entity of one shape."""
    b: wb.Entity = 0
    """The entity of the other."""
    body_a: wb.Entity = 0
    """The body of `a`, or `a` itself if it has none."""
    body_b: wb.Entity = 0
    """The body of `b`, or `b` itself if it has none."""
    phase: ContactPhase = ContactPhase.BEGIN
    point: tuple[wb.f32, wb.f32] = (0.0, 0.0)
    """The middle of where they touch, or last touched."""
    normal: tuple[wb.f32, wb.f32] = (0.0, 0.0)
    """The unit vector from `a` towards `b`."""
    impulse: wb.f32 = 0.0
    """What pushed them apart in the step. 0 at the end."""
    sensor: bool = False
    """One of the shapes is a sensor."""


@wrapping.declare_type("wb.RayHit", wrapping.Category.STRUCT, flags=32)
class RayHit:
    """Where a ray meets a shape."""

    entity: wb.Entity = 0
    """The entity of the shape, or none for a miss."""
    body: wb.Entity = 0
    """Its body, or the same entity if it has none."""
    point: tuple[wb.f32, wb.f32] = (0.0, 0.0)
    """On the shape's surface. For a miss, the ray's end."""
    normal: tuple[wb.f32, wb.f32] = (0.0, 0.0)
    """The unit vector out of the surface."""
    fraction: wb.f32 = 0.0
    """How far along the ray, from 0 to 1."""


@wrapping.declare_type("wb.Movement", wrapping.Category.STRUCT, flags=32)
class Movement:
    """What a character met."""

    moved: tuple[wb.f32, wb.f32] = (0.0, 0.0)
    """How far it went."""
    on_ground: bool = False
    """It ended on something that it can stand on."""
    on_wall: bool = False
    """It met something too steep to stand on."""
    on_ceiling: bool = False
    """It met something overhead."""
    ground: wb.Entity = 0
    """The shape that it stands on, if any."""
    ground_normal: tuple[wb.f32, wb.f32] = (0.0, 0.0)
    """The unit vector out of that shape."""


@wrapping.declare_type("wb.PhysicsEvents", wrapping.Category.RESOURCE, flags=49)
class PhysicsEvents:
    """The contacts that began or ended in this frame."""

    contacts: list[Contact] = wb.field(default_factory=lambda: [])
    """Oldest first."""


@wrapping.declare_type("wb.Physics", wrapping.Category.RESOURCE, flags=48)
class Physics:
    """Rigid bodies in two dimensions. The settings of a world's simulation."""

    gravity: tuple[wb.f32, wb.f32] = (0.0, -9.81)
    """In units per second squared."""
    slop: wb.f32 = 0.01
    """How far resting shapes may overlap, which keeps their contact steady."""
    iterations: wb.u32 = 10
    """Solver passes in a step, 1 to 1000. More make stacks stiffer."""
    substeps: wb.u32 = 1
    """Steps in one fixed step, 1 to 64. More catch faster bodies."""

    def set_gravity(self, x: float, y: float) -> None:
        """Sets the current world's gravity."""
        raise wrapping.unbound(self)

    def set_velocity(self, entity: wb.Entity, x: float, y: float) -> None:
        """Sets a body's velocity."""
        raise wrapping.unbound(self)

    def set_angular_velocity(self, entity: wb.Entity, rate: float) -> None:
        """Sets a body's angular velocity, in radians per second."""
        raise wrapping.unbound(self)

    def apply_force(self, entity: wb.Entity, x: float, y: float) -> None:
        """Pushes a dynamic body at its centre of mass during the next fixed step."""
        raise wrapping.unbound(self)

    def apply_force_at(self, entity: wb.Entity, x: float, y: float, at_x: float, at_y: float) -> None:
        """Pushes a dynamic body at a point of the world during the next fixed step."""
        raise wrapping.unbound(self)

    def apply_torque(self, entity: wb.Entity, torque: float) -> None:
        """Twists a dynamic body during the next fixed step."""
        raise wrapping.unbound(self)

    def apply_impulse(self, entity: wb.Entity, x: float, y: float) -> None:
        """Kicks a dynamic body at its centre of mass, now."""
        raise wrapping.unbound(self)

    def apply_impulse_at(self, entity: wb.Entity, x: float, y: float, at_x: float, at_y: float) -> None:
        """Kicks a dynamic body at a point of the world, now."""
        raise wrapping.unbound(self)

    def apply_angular_impulse(self, entity: wb.Entity, impulse: float) -> None:
        """Sets a dynamic body spinning, now."""
        raise wrapping.unbound(self)

    def raycast(
        self, x: float, y: float, to_x: float, to_y: float, radius: float = 0.0, mask: int = 4294967295,
        sensors: bool = False) -> wb.Records[RayHit]:
        """
        Every shape that a ray enters, nearest first. Those that it starts in do not count.

        radius: Casts a circle in place of a point.
        mask: Finds only shapes with one of these bits in their category.
        sensors: Finds sensors too.
        """
        raise wrapping.unbound(self)

    def raycast_many(
        self, rays: npt.ArrayLike, radius: float = 0.0, mask: int = 4294967295,
        sensors: bool = False) -> wb.Records[RayHit]:
        """
        The nearest hit of each ray. That of a miss has no entity.

        rays: Rows of x, y, to_x, to_y.
        radius: Casts a circle in place of a point.
        mask: Finds only shapes with one of these bits in their category.
        sensors: Finds sensors too.
        """
        raise wrapping.unbound(self)

    def overlap_point(self, x: float, y: float, mask: int = 4294967295, sensors: bool = True) -> npt.NDArray[np.uint64]:
        """
        The entities of the shapes that hold a point, in slot order.

        mask: Finds only shapes with one of these bits in their category.
        sensors: Finds sensors too.
        """
        raise wrapping.unbound(self)

    def overlap_circle(
        self, x: float, y: float, radius: float, mask: int = 4294967295,
        sensors: bool = True) -> npt.NDArray[np.uint64]:
        """
        The entities of the shapes that touch a circle, in slot order.

        mask: Finds only shapes with one of these bits in their category.
        sensors: Finds sensors too.
        """
        raise wrapping.unbound(self)

    def overlap_box(
        self, x: float, y: float, width: float, height: float, angle: float = 0.0, mask: int = 4294967295,
        sensors: bool = True) -> npt.NDArray[np.uint64]:
        """
        The entities of the shapes that touch a box around x, y, in slot order.

        angle: In radians.
        mask: Finds only shapes with one of these bits in their category.
        sensors: Finds sensors too.
        """
        raise wrapping.unbound(self)

    def contacts(self, entity: wb.Entity) -> wb.Records[Contact]:
        """What a body or a shape touched in the last step, with itself as `a`."""
        raise wrapping.unbound(self)

    def move_and_slide(self, entity: wb.Entity, x: float, y: float, max_slope: float = 0.8) -> Movement:
        """
        Moves a character by x, y now, sliding along the solid shapes in its way.

        max_slope: The steepest ground, in radians against gravity.
        """
        raise wrapping.unbound(self)

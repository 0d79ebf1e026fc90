"""The plugin Tween. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit."""
# ruff: noqa
# fmt: off

import enum

import numpy as np
import numpy.typing as npt

import worldbit as wb
from worldbit import wrapping
from worldbit.plugins.timers import Clock

__all__ = ["Easing", "Tween", "TweenCompleted", "TweenEvents"]


@wrapping.declare_values("wb.Easing", "i32", flags=32)
class Easing(enum.IntEnum):
    """How a tween's speed changes: in starts gently, and out ends gently."""

    LINEAR = 0
    IN_SINE = 1
    OUT_SINE = 2
    IN_OUT_SINE = 3
    IN_QUAD = 4
    OUT_QUAD = 5
    IN_OUT_QUAD = 6
    IN_CUBIC = 7
    OUT_CUBIC = 8
    IN_OUT_CUBIC = 9
    IN_QUART = 10
    OUT_QUART = 11
    IN_OUT_QUART = 12
    IN_QUINT = 13
    OUT_QUINT = 14
    IN_OUT_QUINT = 15
    IN_EXPO = 16
    OUT_EXPO = 17
    IN_OUT_EXPO = 18
    IN_CIRC = 19
    OUT_CIRC = 20
    IN_OUT_CIRC = 21
    IN_BACK = 22
    OUT_BACK = 23
    IN_OUT_BACK = 24
    IN_ELASTIC = 25
    OUT_ELASTIC = 26
    IN_OUT_ELASTIC = 27
    IN_BOUNCE = 28
    OUT_BOUNCE = 29
    IN_OUT_BOUNCE = 30


@wrapping.declare_type("wb.Tween", wrapping.Category.RESOURCE, flags=32)
class Tween:
    """Moves numeric fields over time."""

    def to(
        self, entity: wb.Entity, component: type | str, field: str, value: float, duration: float,
        easing: Easing | str = Easing.LINEAR, delay: float = 0.0, repeat: int = 0, yoyo: bool = False,
        clock: Clock | str = Clock.FRAME, event: type | str | None = None) -> wb.Entity:
        """
        Moves a field to a value, from the one that it has after the delay.

        field: A path to an integer or a float, such as \"x\" or \"position[0]\".
        duration: In seconds.
        delay: Seconds before the first play.
        repeat: How often it plays again; -1 for no end.
        yoyo: Each play goes there and back, and so takes twice as long.
        clock: Whether frames or fixed steps move it on.
        event: An event type to trigger on the entity at completion, with its default value.
        """
        raise wrapping.unbound(self)

    def by(
        self, entity: wb.Entity, component: type | str, field: str, amount: float, duration: float,
        easing: Easing | str = Easing.LINEAR, delay: float = 0.0, repeat: int = 0, yoyo: bool = False,
        clock: Clock | str = Clock.FRAME, event: type | str | None = None) -> wb.Entity:
        """
        Moves a field by an amount, from the value that it has after the delay.

        field: A path to an integer or a float, such as \"x\" or \"position[0]\".
        duration: In seconds.
        delay: Seconds before the first play.
        repeat: How often it plays again; -1 for no end.
        yoyo: Each play goes there and back, and so takes twice as long.
        clock: Whether frames or fixed steps move it on.
        event: An event type to trigger on the entity at completion, with its default value.
        """
        raise wrapping.unbound(self)

    def from_to(
        self, entity: wb.Entity, component: type | str, field: str, start: float, end: float, duration: float,
        easing: Easing | str = Easing.LINEAR, delay: float = 0.0, repeat: int = 0, yoyo: bool = False,
        clock: Clock | str = Clock.FRAME, event: type | str | None = None) -> wb.Entity:
        """
        Moves a field from one value to another.

        field: A path to an integer or a float, such as \"x\" or \"position[0]\".
        duration: In seconds.
        delay: Seconds before the first play.
        repeat: How often it plays again; -1 for no end.
        yoyo: Each play goes there and back, and so takes twice as long.
        clock: Whether frames or fixed steps move it on.
        event: An event type to trigger on the entity at completion, with its default value.
        """
        raise wrapping.unbound(self)

    def to_many(
        self, entities: npt.ArrayLike, component: type | str, field: str, values: npt.ArrayLike, duration: float,
        easing: Easing | str = Easing.LINEAR, delay: float = 0.0, repeat: int = 0, yoyo: bool = False,
        clock: Clock | str = Clock.FRAME, event: type | str | None = None,
        stagger: float = 0.0) -> npt.NDArray[np.uint64]:
        """
        As `to`, for each of the entities or for none.

        field: A path to an integer or a float, such as \"x\" or \"position[0]\".
        values: One for each entity, or one for all.
        duration: In seconds.
        delay: Seconds before the first play.
        repeat: How often it plays again; -1 for no end.
        yoyo: Each play goes there and back, and so takes twice as long.
        clock: Whether frames or fixed steps move it on.
        event: An event type to trigger on the entity at completion, with its default value.
        stagger: Seconds that each starts after the one before.
        """
        raise wrapping.unbound(self)

    def by_many(
        self, entities: npt.ArrayLike, component: type | str, field: str, amounts: npt.ArrayLike, duration: float,
        easing: Easing | str = Easing.LINEAR, delay: float = 0.0, repeat: int = 0, yoyo: bool = False,
        clock: Clock | str = Clock.FRAME, event: type | str | None = None,
        stagger: float = 0.0) -> npt.NDArray[np.uint64]:
        """
        As `by`, for each of the entities or for none.

        field: A path to an integer or a float, such as \"x\" or \"position[0]\".
        amounts: One for each entity, or one for all.
        duration: In seconds.
        delay: Seconds before the first play.
        repeat: How often it plays again; -1 for no end.
        yoyo: Each play goes there and back, and so takes twice as long.
        clock: Whether frames or fixed steps move it on.
        event: An event type to trigger on the entity at completion, with its default value.
        stagger: Seconds that each starts after the one before.
        """
        raise wrapping.unbound(self)

    def from_to_many(
        self, entities: npt.ArrayLike, component: type | str, field: str, starts: npt.ArrayLike, ends: npt.ArrayLike,
        duration: float, easing: Easing | str = Easing.LINEAR, delay: float = 0.0, repeat: int = 0, yoyo: bool = False,
        clock: Clock | str = Clock.FRAME, event: type | str | None = None,
        stagger: float = 0.0) -> npt.NDArray[np.uint64]:
        """
        As `from_to`, for each of the entities or for none.

        field: A path to an integer or a float, such as \"x\" or \"position[0]\".
        starts: One for each entity, or one for all.
        ends: One for each entity, or one for all.
        duration: In seconds.
        delay: Seconds before the first play.
        repeat: How often it plays again; -1 for no end.
        yoyo: Each play goes there and back, and so takes twice as long.
        clock: Whether frames or fixed steps move it on.
        event: An event type to trigger on the entity at completion, with its default value.
        stagger: Seconds that each starts after the one before.
        """
        raise wrapping.unbound(self)

    def wait(
        self, entity: wb.Entity, duration: float, clock: Clock | str = Clock.FRAME,
        event: type | str | None = None) -> wb.Entity:
        """
        Starts a tween that only takes time: a gap or a cue in a sequence.

        duration: In seconds.
        clock: Whether frames or fixed steps move it on.
        event: An event type to trigger on the entity at completion, with its default value.
        """
        raise wrapping.unbound(self)

    def sequence(
        self, tweens: npt.ArrayLike, delay: float = 0.0, repeat: int = 0, yoyo: bool = False,
        event: type | str | None = None) -> wb.Entity:
        """
        Makes one tween of several, which play one after another.

        tweens: Tweens or groups of one clock that have not begun.
        delay: Seconds before the first play.
        repeat: How often it plays again; -1 for no end.
        yoyo: Each play goes there and back, and so takes twice as long.
        event: An event type to trigger on the entity at completion, with its default value.
        """
        raise wrapping.unbound(self)

    def parallel(
        self, tweens: npt.ArrayLike, delay: float = 0.0, repeat: int = 0, yoyo: bool = False,
        event: type | str | None = None) -> wb.Entity:
        """
        Makes one tween of several, which play together.

        tweens: Tweens or groups of one clock that have not begun.
        delay: Seconds before the first play.
        repeat: How often it plays again; -1 for no end.
        yoyo: Each play goes there and back, and so takes twice as long.
        event: An event type to trigger on the entity at completion, with its default value.
        """
        raise wrapping.unbound(self)

    def pause(self, tween: wb.Entity) -> None:
        """Stops a tween that is in no group until it is resumed."""
        raise wrapping.unbound(self)

    def resume(self, tween: wb.Entity) -> None:
        """Lets a paused tween go on."""
        raise wrapping.unbound(self)

    def cancel(self, tween: wb.Entity) -> None:
        """Ends a tween, with its members, and leaves the fields as they are."""
        raise wrapping.unbound(self)

    def cancel_entity(self, entity: wb.Entity, component: type | str | None = None, field: str = "") -> int:
        """
        Cancels the tweens that belong to an entity, and counts them.

        component: Only those that drive this component.
        field: Only those that drive this field of it.
        """
        raise wrapping.unbound(self)

    def of_entity(
        self, entity: wb.Entity, component: type | str | None = None, field: str = "") -> npt.NDArray[np.uint64]:
        """
        The tweens that belong to an entity.

        component: Only those that drive this component.
        field: Only those that drive this field of it.
        """
        raise wrapping.unbound(self)

    def active(self, tween: wb.Entity) -> bool:
        """Whether a tween has yet to end. Any id may be asked about."""
        raise wrapping.unbound(self)

    def paused(self, tween: wb.Entity) -> bool:
        """Whether a tween, or a group that it is in, is paused."""
        raise wrapping.unbound(self)

    def progress(self, tween: wb.Entity) -> float:
        """How much of its plays a tween has done, from 0 to 1; of the current play, if it has no end."""
        raise wrapping.unbound(self)

    def ease(self, easing: Easing | str, progress: float) -> float:
        """
        The value of an easing, for animations of your own.

        progress: It is clamped to 0 and 1.
        """
        raise wrapping.unbound(self)


@wrapping.declare_type("wb.TweenCompleted", wrapping.Category.EVENT, flags=32, capacity=16777216)
class TweenCompleted:
    """A tween has played to its end."""

    tween: wb.Entity = 0
    entity: wb.Entity = 0
    """The one that it belongs to; null for a group of unrelated entities."""


@wrapping.declare_type("wb.TweenEvents", wrapping.Category.RESOURCE, flags=49)
class TweenEvents:
    """The tweens that completed in this frame."""

    events: list[TweenCompleted] = wb.field(default_factory=lambda: [])

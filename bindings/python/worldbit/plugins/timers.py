"""The plugin Timers. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit."""
# ruff: noqa
# fmt: off

import enum

import numpy as np
import numpy.typing as npt

import worldbit as wb
from worldbit import wrapping

__all__ = ["Clock", "TimerFired", "Timers", "TimersEvents"]


@wrapping.declare_values("wb.Clock", "i32", flags=32)
class Clock(enum.IntEnum):
    """What moves a timer or a tween on."""

    FRAME = 0
    """Moves once in each frame, by the frame's delta."""
    FIXED = 1
    """Moves once in each fixed step."""


@wrapping.declare_type("wb.Timers", wrapping.Category.RESOURCE, flags=32)
class Timers:
    """Delays and intervals, which are saved and rolled back."""

    def delay(
        self, duration: float, entity: wb.Entity | None = None, event: type | str | None = None, tag: int = 0,
        clock: Clock | str = Clock.FRAME, follow: bool = False) -> int:
        """
        Starts a timer that fires once.

        duration: In seconds.
        entity: The timer ends when this entity dies.
        event: An event type to trigger on the entity at each firing, with its default value.
        tag: A number of yours, which each firing carries.
        clock: Whether frames or fixed steps move it on.
        follow: Keep it as a child of the entity, so that it goes along in transfers, travel and saves of that.
        """
        raise wrapping.unbound(self)

    def interval(
        self, interval: float, count: int = 0, entity: wb.Entity | None = None, event: type | str | None = None,
        tag: int = 0, clock: Clock | str = Clock.FRAME, follow: bool = False) -> int:
        """
        Starts a timer that fires again and again.

        interval: Seconds until the first firing, and between firings.
        count: How often it fires in all; 0 for no end.
        entity: The timer ends when this entity dies.
        event: An event type to trigger on the entity at each firing, with its default value.
        tag: A number of yours, which each firing carries.
        clock: Whether frames or fixed steps move it on.
        follow: Keep it as a child of the entity, so that it goes along in transfers, travel and saves of that.
        """
        raise wrapping.unbound(self)

    def pause(self, timer: int) -> None:
        """Stops a timer's time until it is resumed."""
        raise wrapping.unbound(self)

    def resume(self, timer: int) -> None:
        """Lets a paused timer go on."""
        raise wrapping.unbound(self)

    def reset(self, timer: int) -> None:
        """Starts a timer's time and its count anew. A paused one stays paused."""
        raise wrapping.unbound(self)

    def cancel(self, timer: int) -> None:
        """Ends a timer without firing it."""
        raise wrapping.unbound(self)

    def cancel_entity(self, entity: wb.Entity) -> int:
        """Cancels the timers that are tied to an entity, and counts them. It looks at every timer."""
        raise wrapping.unbound(self)

    def of_entity(self, entity: wb.Entity) -> npt.NDArray[np.uint64]:
        """The timers that are tied to an entity. It looks at every timer."""
        raise wrapping.unbound(self)

    def active(self, timer: int) -> bool:
        """Whether a timer is waiting or paused. Any number may be asked about."""
        raise wrapping.unbound(self)

    def paused(self, timer: int) -> bool:
        """Whether a timer is paused."""
        raise wrapping.unbound(self)

    def remaining(self, timer: int) -> float:
        """Seconds until a timer next fires, at a time scale of 1."""
        raise wrapping.unbound(self)

    def set_time_scale(self, scale: float) -> None:
        """
        Sets how fast all timers of this world run, on top of Time.scale.

        scale: 0 stops them all.
        """
        raise wrapping.unbound(self)

    def time_scale(self) -> float:
        """How fast the timers run."""
        raise wrapping.unbound(self)


@wrapping.declare_type("wb.TimerFired", wrapping.Category.EVENT, flags=32, capacity=16777216)
class TimerFired:
    """One firing of a timer."""

    timer: wb.u64 = 0
    entity: wb.Entity = 0
    """The one that it is tied to, or null."""
    tag: wb.u64 = 0
    """As given when it was started."""
    number: wb.u64 = 0
    """Which of its firings this is, from 1."""
    late: wb.f64 = 0.0
    """Seconds since it was due."""
    last: bool = False
    """The timer has ended with it."""


@wrapping.declare_type("wb.TimersEvents", wrapping.Category.RESOURCE, flags=49)
class TimersEvents:
    """This frame's firings, the earliest first."""

    events: list[TimerFired] = wb.field(default_factory=lambda: [])

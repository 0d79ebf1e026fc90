"""The plugin Input. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit."""
# ruff: noqa
# fmt: off

from collections.abc import Sequence

import worldbit as wb
from worldbit import wrapping

__all__ = ["Input", "InputState"]


@wrapping.declare_type("wb.InputState", wrapping.Category.STRUCT, flags=32)
class InputState:
    """What one frame saw of one control or action."""

    control: wb.u64 = 0
    value: wb.f32 = 0.0
    motion: wb.f32 = 0.0
    step_motion: wb.f32 = 0.0
    pressed: bool = False
    released: bool = False
    step_pressed: bool = False
    step_released: bool = False


@wrapping.declare_type("wb.Input", wrapping.Category.RESOURCE, flags=32)
class Input:
    """Keys, buttons, pointers, axes and named actions, fed by the host."""

    def press(self, control: str) -> None:
        """
        Feeds a key or button going down. A repeat changes nothing.

        control: A key, button or axis, by the host's own name for it.
        """
        raise wrapping.unbound(self)

    def release(self, control: str) -> None:
        """
        Feeds a key or button going up.

        control: A key, button or axis, by the host's own name for it.
        """
        raise wrapping.unbound(self)

    def set_axis(self, control: str, value: float) -> None:
        """
        Feeds the position of a stick or trigger.

        control: A key, button or axis, by the host's own name for it.
        value: Clamped to the range from -1 to 1.
        """
        raise wrapping.unbound(self)

    def move_pointer(self, x: float, y: float, pointer: str = "mouse") -> None:
        """
        Feeds a pointer's position, in the host's units.

        pointer: A finger is one too.
        """
        raise wrapping.unbound(self)

    def scroll(self, x: float, y: float, pointer: str = "mouse") -> None:
        """
        Feeds a turn of a pointer's wheel.

        pointer: A finger is one too.
        """
        raise wrapping.unbound(self)

    def release_all(self, prefix: str = "") -> None:
        """
        Lets go of keys, buttons and axes, as when the window or a gamepad is lost.

        prefix: Only those whose names begin with this.
        """
        raise wrapping.unbound(self)

    def down(self, control: str) -> bool:
        """
        Whether a control is held. An axis is, from half way in either direction.

        control: A key, button or axis, by the host's own name for it.
        """
        raise wrapping.unbound(self)

    def pressed(self, control: str) -> bool:
        """
        Whether a control went down for this frame or fixed step.

        control: A key, button or axis, by the host's own name for it.
        """
        raise wrapping.unbound(self)

    def released(self, control: str) -> bool:
        """
        Whether a control went up for this frame or fixed step.

        control: A key, button or axis, by the host's own name for it.
        """
        raise wrapping.unbound(self)

    def axis(self, control: str) -> float:
        """
        A control's value, from -1 to 1.

        control: A key, button or axis, by the host's own name for it.
        """
        raise wrapping.unbound(self)

    def any_pressed(self) -> str:
        """The name of a control that was pressed, or an empty text."""
        raise wrapping.unbound(self)

    def pointer(self, pointer: str = "mouse") -> tuple[float, float]:
        """
        A pointer's position.

        pointer: A finger is one too.
        Returns (x, y).
        """
        raise wrapping.unbound(self)

    def pointer_motion(self, pointer: str = "mouse") -> tuple[float, float]:
        """
        How far a pointer moved for this frame or fixed step.

        pointer: A finger is one too.
        Returns (x, y).
        """
        raise wrapping.unbound(self)

    def wheel(self, pointer: str = "mouse") -> tuple[float, float]:
        """
        How far a pointer's wheel turned for this frame or fixed step.

        pointer: A finger is one too.
        Returns (x, y).
        """
        raise wrapping.unbound(self)

    def bind(self, action: str, control: str, scale: float = 1.0, dead_zone: float = 0.15) -> None:
        """
        Adds a control to an action, which is made if it is new.

        control: A key, button or axis, by the host's own name for it.
        scale: -1 for the opposite direction.
        dead_zone: An axis counts as 0 up to here.
        """
        raise wrapping.unbound(self)

    def unbind(self, action: str, control: str = "") -> None:
        """
        Takes a control from an action. The action stays.

        control: By default, all of the action's.
        """
        raise wrapping.unbound(self)

    def action_down(self, action: str) -> bool:
        """Whether an action's value is 0.5 or more."""
        raise wrapping.unbound(self)

    def action_pressed(self, action: str) -> bool:
        """Whether an action went down for this frame or fixed step."""
        raise wrapping.unbound(self)

    def action_released(self, action: str) -> bool:
        """Whether an action went up for this frame or fixed step."""
        raise wrapping.unbound(self)

    def action_value(self, action: str) -> float:
        """The sum of an action's scaled controls, clamped to the range from -1 to 1."""
        raise wrapping.unbound(self)

    def record(self) -> wb.Records[InputState]:
        """All that this frame, or the last one, sees of the input."""
        raise wrapping.unbound(self)

    def replay(self, states: Sequence[InputState] | wrapping.Items) -> None:
        """Makes the next frame see a record. What the host feeds waits for a frame without one."""
        raise wrapping.unbound(self)

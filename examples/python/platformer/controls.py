"""Input: the actions, pygame's events as changes of controls, and recordings of those changes."""

from collections import defaultdict
from pathlib import Path
from typing import TypeAlias

import pygame
import worldbit as wb
from pygame._sdl2 import controller

Change: TypeAlias = tuple[str, float]
"""A control and its new value. A key is an axis that is 0 or 1."""

Recording: TypeAlias = defaultdict[int, list[Change]]
"""The changes before each tick. The game ends after the last tick that is named."""

ACTIONS = {
    "move": ["right", "d", "pad.right", "pad.x", "-left", "-a", "-pad.left"],
    "jump": ["space", "up", "w", "pad.a"],
    "up": ["up", "w", "pad.up", "-pad.y"],
    "down": ["down", "s", "pad.down", "pad.y"],
    "confirm": ["return", "space", "pad.a"],
    "menu": ["escape", "pad.start"],
    "rewind": ["r", "pad.b"],
    "save": ["f5", "pad.lb"],
    "load": ["f9", "pad.rb"],
}
PAD_BUTTONS = {
    pygame.CONTROLLER_BUTTON_A: "pad.a",
    pygame.CONTROLLER_BUTTON_B: "pad.b",
    pygame.CONTROLLER_BUTTON_START: "pad.start",
    pygame.CONTROLLER_BUTTON_LEFTSHOULDER: "pad.lb",
    pygame.CONTROLLER_BUTTON_RIGHTSHOULDER: "pad.rb",
    pygame.CONTROLLER_BUTTON_DPAD_UP: "pad.up",
    pygame.CONTROLLER_BUTTON_DPAD_DOWN: "pad.down",
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: "pad.left",
    pygame.CONTROLLER_BUTTON_DPAD_RIGHT: "pad.right",
}
PAD_AXES = {pygame.CONTROLLER_AXIS_LEFTX: "pad.x", pygame.CONTROLLER_AXIS_LEFTY: "pad.y"}


def bind_actions(keys: wb.Input) -> None:
    for action, controls in ACTIONS.items():
        for control in controls:
            keys.bind(action, control.removeprefix("-"), scale=-1 if control.startswith("-") else 1)


class Devices:
    """The keyboard, and every gamepad that is plugged in."""

    def __init__(self) -> None:
        controller.init()
        self.pads: list[controller.Controller] = []  # one sends events only while it is open

    def changes(self, event: pygame.Event) -> list[Change]:
        match event.type:
            case pygame.KEYDOWN | pygame.KEYUP if name := pygame.key.name(event.key):
                return [(name, event.type == pygame.KEYDOWN)]
            case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP if event.button in PAD_BUTTONS:
                return [(PAD_BUTTONS[event.button], event.type == pygame.CONTROLLERBUTTONDOWN)]
            case pygame.CONTROLLERAXISMOTION if event.axis in PAD_AXES:
                return [(PAD_AXES[event.axis], event.value / 32768)]
            case pygame.CONTROLLERDEVICEADDED:
                self.pads.append(controller.Controller(event.device_index))
            case pygame.CONTROLLERDEVICEREMOVED:
                return [(control, 0) for control in (*PAD_BUTTONS.values(), *PAD_AXES.values())]
        return []


def write_recording(path: Path, recording: Recording) -> None:
    """A line for each change: its tick, the value, and the control."""
    lines = (f"{tick} {value:.17g} {control}\n" for tick in sorted(recording) for control, value in recording[tick])
    path.write_text("".join(lines), encoding="utf-8")


def read_recording(path: Path) -> Recording:
    recording: Recording = defaultdict(list)
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        if not line.strip():
            continue
        try:
            tick, value, control = line.strip().split(maxsplit=2)
            recording[int(tick)].append((control, float(value)))
        except ValueError:
            raise ValueError(
                f"{path}, line {number}: write a tick, a value and a control, as in '30 1 space'"
            ) from None
    if not recording:
        raise ValueError(f"{path} is empty: make a recording with --record")
    return recording

"""The game without a window: an app that advances a tick at a time, with quick-save, quick-load and rewinding."""

from collections import deque
from collections.abc import Iterable
from pathlib import Path

import worldbit as wb

from . import state
from .controls import Change, bind_actions
from .rules import add_rules
from .scenes import add_scenes
from .things import define_prefabs

RATE = 60  # ticks in a second
MEMORY = 10 * RATE  # how many can be rewound


class Game:
    def __init__(self, save_file: Path) -> None:
        self.app = wb.App(state, fixed_delta=1 / RATE)
        self.app.load_plugin("physics")
        self.keys = self.app.resource(wb.Input)
        bind_actions(self.keys)
        define_prefabs(self.app)
        add_scenes(self.app)
        add_rules(self.app)
        self.app.resource(wb.SceneManager).load("menu")

        # What follows is the player's, not the world's, and so is neither saved nor rewound.
        self.save_file = save_file
        self.past = deque([self.app.world.checkpoint()])  # the last one is the present
        self.ticks = 0
        self.message, self.message_until = "", 0

    def tick(self, changes: Iterable[Change] = ()) -> None:
        for control, value in changes:
            self.keys.set_axis(control, value)
        self.app.update(1 / RATE)
        self.ticks += 1

        if self.keys.action_pressed("save"):
            self.save()
        if self.keys.action_pressed("load"):
            self.load()
        if not self.app.paused:
            self.remember()
        self.app.paused = self.keys.action_down("rewind")  # a paused app still takes in input
        if self.app.paused:
            self.rewind()

    def remember(self) -> None:
        if len(self.past) < MEMORY:
            self.past.append(self.app.world.checkpoint())
        else:
            self.past.rotate(-1)
            self.past[-1].update()  # the oldest one's memory is used again

    def rewind(self) -> None:
        if len(self.past) > 1:
            self.past.pop().close()
        self.app.world.restore(self.past[-1])

    def save(self) -> None:
        try:
            self.app.world.save(self.save_file, compress=True)
            self.say("Saved")
        except wb.FileError as error:
            self.say(f"Not saved: {error}")

    def load(self) -> None:
        try:
            self.app.world.load(self.save_file)
            self.say("Loaded")
        except wb.MissingFileError:
            self.say("Nothing is saved yet: press F5")
        except wb.Error as error:  # the world is as it was
            self.say(f"Not loaded: {error}")

    def say(self, message: str) -> None:
        self.message, self.message_until = message, self.ticks + 2 * RATE

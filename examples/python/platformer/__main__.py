"""Second Chance. Arrows run, Space jumps, R rewinds while it is held, F5 saves, F9 loads, Escape leads to the menu."""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

import pygame

from .controls import Devices, Recording, read_recording, write_recording
from .drawing import HEIGHT, WIDTH, Painter
from .game import RATE, Game


def play(game: Game, recording: Recording, replaying: bool) -> None:
    """Runs until the window is closed or the replay is over. What the player does is added to the recording."""
    pygame.display.set_caption("Second Chance")
    painter = Painter(game, pygame.display.set_mode((WIDTH, HEIGHT), pygame.SCALED | pygame.RESIZABLE))
    devices, clock, due = Devices(), pygame.Clock(), 0.0
    last = max(recording, default=0) if replaying else float("inf")
    while game.ticks <= last:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                recording[game.ticks].append(("quit", 1))
                last = game.ticks
            elif not replaying:
                recording[game.ticks] += devices.changes(event)
        due = min(due + clock.tick(RATE) * RATE / 1000, 4)  # a slow machine draws less often
        while due > 0 and game.ticks <= last:
            game.tick(recording.get(game.ticks, ()))
            due -= 1
        painter.draw()
        pygame.display.flip()


def main() -> None:
    parser = argparse.ArgumentParser("python -m platformer", description=__doc__)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--save", type=Path, default=Path("quicksave.wb"), metavar="FILE", help="for F5 and F9")
    mode.add_argument("--record", type=Path, metavar="FILE", help="write down all input")
    mode.add_argument("--replay", type=Path, metavar="FILE", help="play what was written down")
    options = parser.parse_args()
    try:
        recording = read_recording(options.replay) if options.replay else defaultdict(list)
        if options.record:
            options.record.touch()  # fail now, not after the game
    except (OSError, ValueError) as error:
        parser.error(str(error))

    pygame.display.init()
    pygame.font.init()
    with tempfile.TemporaryDirectory() as scratch:
        # A recording neither depends on the player's own save nor overwrites it.
        game = Game(Path(scratch, "quicksave.wb") if options.record or options.replay else options.save)
        with game.app:
            try:
                play(game, recording, replaying=bool(options.replay))
            finally:
                if options.record:
                    write_recording(options.record, recording)
            print(f"After {game.ticks} ticks the world's hash is {game.app.world.hash():016x}.")


if __name__ == "__main__":
    main()

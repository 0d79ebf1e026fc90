"""`worldbit preview`."""

import argparse
import math
import sys
from pathlib import Path

from .. import particles

HELP = "draw a particle effect to a contact sheet or a GIF"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("effect", metavar="EFFECT", help="a source or a baked file")
    add("-o", "--output", metavar="OUT", help="a .png or a .gif (default: NAME.preview.png, here)")
    add("--seed", type=int, default=0, help="the same seed draws the same particles (default: 0)")
    add("--scale", type=float, default=1, help="the view stays that of scale 1")
    add("--prewarm", type=float, nargs="?", const=True, default=False, metavar="SECONDS", help="start this far in")
    add("--seconds", type=float, help="how long to show (default: until it ends, or 3)")
    add("--frames", type=int, help="how many pictures (default: 12, or 25 a second in a GIF)")
    add("--size", type=int, default=256, metavar="PIXELS", help="of one picture (default: 256)")
    add("--tilt", type=float, default=20, metavar="DEGREES", help="how far the camera looks down (default: 20)")
    add("--turn", type=float, default=25, metavar="DEGREES", help="how far it stands to the right (default: 25)")
    add("--root", metavar="FOLDER", help="the folder of the sources, which holds the textures")


def run(arguments: argparse.Namespace) -> int:
    options = {
        name: getattr(arguments, name) for name in ("seed", "scale", "prewarm", "seconds", "frames", "size", "root")
    }
    # The suffix keeps the picture from replacing a texture of the effect's name.
    output = arguments.output or f"{Path(arguments.effect).stem}.preview.png"
    tilt, turn = math.radians(arguments.tilt), math.radians(arguments.turn)
    made = particles.preview(arguments.effect, output, tilt=tilt, turn=turn, **options)
    for warning in made.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    print(
        f"{output}: {len(made.times)} pictures over {made.times[-1]:.2f} s, with up to {max(made.counts):,} particles"
    )
    return 0

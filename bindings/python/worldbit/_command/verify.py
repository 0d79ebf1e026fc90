"""`worldbit verify`."""

import argparse
from pathlib import Path

from .._errors import Error
from .._world import World

HELP = "check that snapshots are whole and consistent, and print their hashes; exits with 1 if one is not"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--base", metavar="SNAPSHOT", help="the files are deltas: apply them to this, in order")


def run(arguments: argparse.Namespace) -> int:
    base = World.open(arguments.base) if arguments.base else None
    status = 0
    for path in arguments.files:
        try:
            if base is not None:
                base.apply(Path(path).read_bytes())
            world = World.open(path) if base is None else base
            world.validate()
        except (Error, OSError) as error:
            print(f"{path}: FAILED: {error}")
            status = 1
        else:
            print(f"{path}: ok, {len(world):,} entities loaded, hash {world.hash():016x}")
    return status

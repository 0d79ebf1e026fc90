"""The `worldbit` command. Each subcommand is a module with `HELP`, `configure(parser)` and `run(arguments)`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from .. import __version__
from .._errors import Error
from . import bake, config, diff, export, inspect, preview, verify, wrap

SUBCOMMANDS = (inspect, diff, verify, export, bake, preview, wrap, config)
TROUBLE = 2
"""The exit status when a command could not do its job. 1 is an answer: the files differ, or one is damaged."""


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="worldbit", description="Works on snapshots and particle effects.")
    parser.add_argument("--version", action="version", version=f"worldbit {__version__}")
    choices = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for module in SUBCOMMANDS:
        subparser = choices.add_parser(module.__name__.rpartition(".")[2], help=module.HELP, description=module.HELP)
        module.configure(subparser)
        subparser.set_defaults(run=module.run)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    parsed = make_parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # Names and strings are any text, whatever the locale.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status: int = parsed.run(parsed)
        sys.stdout.flush()
    except BrokenPipeError:  # As when piped into `head`. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return TROUBLE
    except (Error, OSError) as error:
        print(f"worldbit: {error}", file=sys.stderr)
        return TROUBLE
    return status

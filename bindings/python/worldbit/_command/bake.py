"""`worldbit bake`."""

import argparse
import sys

from .. import particles
from .._errors import ArgumentError

HELP = "bake the particle sources that are new or changed; exits with 1 if one is refused"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SRC", help="a folder of .spark and .efkproj files, or one of them")
    parser.add_argument("output", metavar="OUT", help="the folder for the baked files")
    parser.add_argument("--force", action="store_true", help="bake what is up to date too")
    parser.add_argument("--strict", action="store_true", help="refuse an effect that has warnings")
    parser.add_argument("--root", metavar="FOLDER", help="for one file: the folder that its paths must stay in")
    parser.add_argument("--quiet", action="store_true", help="print only errors and warnings")


def run(arguments: argparse.Namespace) -> int:
    def show(file: particles.BakedFile, done: int, total: int) -> None:
        if not arguments.quiet:
            print(f"[{done}/{total}] {file.outcome.name.lower():9} {file.source}", flush=True)
        for warning in file.warnings:
            print(f"warning: {warning}", file=sys.stderr)
        if file.error:
            print(f"error: {file.error}", file=sys.stderr)

    options = {"force": arguments.force, "strict": arguments.strict, "root": arguments.root}
    report = particles.bake(arguments.source, arguments.output, check=False, progress=show, **options)
    if not report.files:
        extensions = " or ".join(backend.source_extension for backend in particles.backends())
        raise ArgumentError(f"there is no {extensions} file under {arguments.source}")
    if not arguments.quiet:
        counts = len(report.baked), len(report.unchanged), len(report.removed), len(report.failed)
        print("{} baked, {} unchanged, {} removed, {} failed".format(*counts))
    return 1 if report.failed else 0

"""`worldbit export`."""

import argparse
import os
import sys
from pathlib import Path
from typing import Any, TextIO

from .._errors import ArgumentError
from .._reflection import TypeInfo
from .._snapshot import SnapshotScope
from .contents import Contents, to_json

HELP = "write a snapshot's types, resources and loaded entities as JSON"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="default: standard output")


def run(arguments: argparse.Namespace) -> int:
    contents = Contents(arguments.file)
    output: Path | None = arguments.output
    if output is None:
        _write(contents, sys.stdout)
    elif output.exists() and output.samefile(arguments.file):
        raise ArgumentError(f"{output} is the snapshot itself: choose another output")
    elif output.exists() and not output.is_file():  # A device or a pipe cannot be replaced.
        with output.open("w", encoding="utf-8") as out:
            _write(contents, out)
    else:
        _replace(contents, output.resolve())
    return 0


def _replace(contents: Contents, output: Path) -> None:
    """An export that fails leaves the previous one whole."""
    partial = output.with_name(f"{output.name}.{os.getpid()}.part")
    try:
        with partial.open("w", encoding="utf-8") as out:
            _write(contents, out)
        partial.replace(output)
    finally:
        partial.unlink(missing_ok=True)


def _write(contents: Contents, out: TextIO) -> None:
    """One entity to a line, so that a large world needs no memory and suits line-based tools."""
    info, world = contents.info, contents.world
    head = {
        "format": info.format,
        "scope": info.scope.name.lower(),
        "seed": info.seed if info.scope is SnapshotScope.WORLD else None,
        "clusters": {str(cluster): world.cluster_state(cluster).name.lower() for cluster in world.clusters()},
        "types": {name: _schema(stored.info) for name, stored in contents.types.items()},
        "resources": contents.resources(),
        "unloaded_count": info.entity_count - info.loaded_count,
    }
    out.write("{\n" + "".join(f'"{key}": {to_json(value)},\n' for key, value in head.items()) + '"entities": [')
    for index, entity in enumerate(contents.entities().tolist()):
        out.write(f"{',' if index else ''}\n{to_json(contents.entity(entity))}")
    out.write("\n]}\n")


def _schema(info: TypeInfo) -> dict[str, Any]:
    parts = {"fields": {field.name: field.type for field in info.fields}, "enumerators": dict(info.enumerators)}
    schema = {"category": info.category.name.lower(), "version": info.version}
    return schema | {key: part for key, part in parts.items() if part}

"""`worldbit inspect`."""

import argparse

from .._snapshot import Snapshot, SnapshotInfo, StoredType
from .contents import Contents, to_json

HELP = "show a snapshot's types, counts and sizes, or one entity"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--entity", type=int, metavar="ID", help="show this entity as JSON")


def run(arguments: argparse.Namespace) -> int:
    if arguments.entity is not None:
        print(to_json(Contents(arguments.file).entity(arguments.entity), indent=2))
        return 0
    with Snapshot(arguments.file) as snapshot:
        print(_summary(snapshot.info))
        rows = [("Type", "Category", "Version", "Count", "Bytes", "Fields"), *map(_row, snapshot.types.values())]
    widths = [max(len(row[column]) for row in rows) for column in range(5)]
    for row in rows:
        cells = (f"{cell:{side}{width}}" for cell, side, width in zip(row[:5], "<<>>>", widths, strict=True))
        print("  ".join((*cells, row[5])).rstrip())
    return 0


def _summary(info: SnapshotInfo) -> str:
    which = info.cluster if info.cluster is not None else info.chunk
    return (
        f"Format {info.format}, {info.size:,} bytes{', compressed' if info.compressed else ''}\n"
        f"Scope: {info.scope.name.lower()}{'' if which is None else f' {which}'}\n"
        f"Entities: {info.loaded_count:,} loaded, {info.entity_count - info.loaded_count:,} unloaded\n"
        f"Chunks: {info.chunk_count:,}\n"
    )


def _row(stored: StoredType) -> tuple[str, str, str, str, str, str]:
    info = stored.info
    fields = ", ".join([*(f"{field.name}: {field.type}" for field in info.fields), *info.enumerators])
    category = info.category.name.lower()
    return _shown(info.name), category, str(info.version), f"{stored.count:,}", f"{stored.size:,}", _shown(fields)


def _shown(text: str) -> str:
    """A file's names must not move the cursor or break the table."""
    return text if text.isprintable() else repr(text)

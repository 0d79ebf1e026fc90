"""`worldbit diff`."""

import argparse
from collections.abc import Iterator
from typing import Any

from .contents import Contents, to_json

HELP = "find the first entity and field at which two snapshots differ; exits with 1 if they do"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", metavar="A")
    parser.add_argument("second", metavar="B")
    parser.add_argument("--all", action="store_true", help="then list every difference in entities and resources")


def run(arguments: argparse.Namespace) -> int:
    first, second = Contents(arguments.first), Contents(arguments.second)
    difference = first.world.compare(second.world)
    if difference is None:
        print("The snapshots hold equal worlds.")
        return 0
    print(difference)
    if arguments.all:
        for line in _all_differences(first, second):
            print(line)
    return 1


def _all_differences(first: Contents, second: Contents) -> Iterator[str]:
    before, after = set(first.entities().tolist()), set(second.entities().tolist())
    for entity in sorted(before | after, key=lambda entity: (entity & 0xFFFFFFFF, entity)):
        if entity in before and entity in after:
            yield from _differences(f"{entity}", first.entity(entity), second.entity(entity))
        else:
            yield f"{entity}: loaded only in the {'first' if entity in before else 'second'}"
    yield from _differences("resources", first.resources(), second.resources())


def _differences(path: str, first: Any, second: Any) -> Iterator[str]:
    if isinstance(first, dict) and isinstance(second, dict):
        for key in first | second:
            yield from _differences(f"{path}.{key}", first.get(key), second.get(key))
    elif isinstance(first, list) and isinstance(second, list) and len(first) == len(second):
        for index, pair in enumerate(zip(first, second, strict=True)):
            yield from _differences(f"{path}[{index}]", *pair)
    elif to_json(first) != to_json(second):
        yield f"{path}: {to_json(first)} -> {to_json(second)}"

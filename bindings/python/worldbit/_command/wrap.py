"""`worldbit wrap`."""

import argparse
from pathlib import Path

from .._errors import ArgumentError
from .._wrappers import LANGUAGES, read_plugins

HELP = "write typed wrappers of a side module's plugins for C, Python, C# or Lua; this runs the module's code"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("module", metavar="MODULE", help='a side module, by its path or by a name such as "physics"')
    parser.add_argument("outputs", nargs="+", metavar="OUT", help=f"files to write: {', '.join(LANGUAGES)}")
    parser.add_argument(
        "--needs", action="append", default=[], metavar="MODULE", help="a side module to load first; may be repeated"
    )
    parser.add_argument("--namespace", help="for C#; by default the first plugin's name, with Plugin after it")


def run(arguments: argparse.Namespace) -> int:
    paths = [Path(each) for each in arguments.outputs]
    for path in paths:
        if path.suffix not in LANGUAGES:
            raise ArgumentError(f"{path}: the language goes by the file's extension, one of {', '.join(LANGUAGES)}")
    unit = read_plugins([*arguments.needs, arguments.module])[-1]
    unit.namespace = arguments.namespace or unit.namespace
    texts = [LANGUAGES[path.suffix](unit) for path in paths]
    for path, text in zip(paths, texts, strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
    return 0

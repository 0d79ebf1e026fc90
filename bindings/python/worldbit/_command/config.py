"""`worldbit config`."""

import argparse

from .._installation import get_cmake_dir, get_include, get_library

HELP = "print where the C headers, the library or the CMake package is, to build a side module against them"


def configure(parser: argparse.ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group(required=True)
    for option, find, text in (
        ("--include", get_include, "the folder for a compiler's -I"),
        ("--library", get_library, "the file to link"),
        ("--cmake-dir", get_cmake_dir, "the folder for CMAKE_PREFIX_PATH"),
    ):
        choice.add_argument(option, dest="find", action="store_const", const=find, help=text)


def run(arguments: argparse.Namespace) -> int:
    print(arguments.find())
    return 0

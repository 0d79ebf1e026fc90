"""Reads the functions that the public headers declare, for the generators and checks that must forget none.

As a program it lists them. Usage: public_api.py [--names] [HEADER_FOLDER]
"""

import argparse
import re
from dataclasses import dataclass
from pathlib import Path

HEADERS = Path(__file__).resolve().parent.parent / "capi" / "include" / "worldbit"

COMMENT_OR_DIRECTIVE = re.compile(r"//[^\n]*|/\*.*?\*/|^[ \t]*#(?:\\\n|[^\n])*", re.DOTALL | re.MULTILINE)
DECLARATION = re.compile(r"\bWB_API\b([^;]*)")
FUNCTION = re.compile(r"(?P<result>[\w *]+?) ?\b(?P<name>wb_\w+) ?\( ?(?P<parameters>[\w *,]+?) ?\)")
PARAMETER = re.compile(r"(?P<type>[\w *]+?) ?\b(?P<name>\w+)")


class HeaderError(Exception):
    """A declaration is outside the subset of C that the ABI allows."""


@dataclass(frozen=True)
class Parameter:
    type: str  # as written, such as "const wb_type *"
    name: str


@dataclass(frozen=True)
class Function:
    name: str
    result: str
    parameters: tuple[Parameter, ...]
    header: str  # the file's name, such as "world.h"


@dataclass(frozen=True)
class Api:
    functions: tuple[Function, ...]  # by header, then in the order declared

    @property
    def names(self) -> set[str]:
        return {function.name for function in self.functions}


def parse_function(declaration: str, header: str) -> Function:
    """Parses what stands between WB_API and the semicolon."""
    declaration = " ".join(declaration.split())
    fault = HeaderError(
        f"{header}: cannot read `{declaration}`: a public function is named wb_*, names its parameters, "
        "and takes no arrays, varargs or function pointers without a typedef"
    )
    function = FUNCTION.fullmatch(declaration)
    if function is None:
        raise fault
    parameters = []
    for text in function["parameters"].split(",") if function["parameters"] != "void" else ():
        parameter = PARAMETER.fullmatch(text.strip())
        if parameter is None:
            raise fault
        parameters.append(Parameter(parameter["type"], parameter["name"]))
    return Function(function["name"], function["result"], tuple(parameters), header)


def read(folder: Path = HEADERS) -> Api:
    """The public functions of every header in a folder."""
    functions = tuple(
        parse_function(declaration, header.name)
        for header in sorted(folder.glob("*.h"))
        for declaration in DECLARATION.findall(COMMENT_OR_DIRECTIVE.sub(" ", header.read_text(encoding="utf-8")))
    )
    if not functions:
        raise HeaderError(f"no header in {folder} declares a WB_API function")
    return Api(functions)


def main() -> None:
    parser = argparse.ArgumentParser(description="Prints the functions of the public headers, one a line.")
    parser.add_argument("folder", type=Path, nargs="?", default=HEADERS)
    parser.add_argument("--names", action="store_true", help="print names alone, without their headers")
    arguments = parser.parse_args()
    for function in read(arguments.folder).functions:
        print(function.name if arguments.names else f"{function.header}: {function.name}")


if __name__ == "__main__":
    main()

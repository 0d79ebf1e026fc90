"""Writes the public headers out as the C++ tables of tests/core/faults/api.hpp.

Usage: generate_api_tables.py OUTPUT
"""

import re
import sys
from pathlib import Path

import public_api

STRUCT = re.compile(r"typedef struct (\w+) \{(\s*uint32_t struct_size;.*?)\} \1;", re.DOTALL)
MEMBERS = re.compile(r"(?P<type>[\w *]+?) ?\b(?P<names>\w+(?:\[\w+\])?(?:, \w+(?:\[\w+\])?)*)")
OPAQUE = re.compile(r"typedef uint64_t (\w+);")
CALLBACK = re.compile(r"typedef [\w *]+\(\*(\w+)\)")


def function_row(function: public_api.Function) -> str:
    parameters = ", ".join(f'{{"{parameter.type}", "{parameter.name}"}}' for parameter in function.parameters)
    arguments = ", ".join(f"as<{parameter.type}>(words[{i}])" for i, parameter in enumerate(function.parameters))
    call = f"[](const Word *words) {{ return word({function.name}({arguments})); }}"
    return f'    {{"{function.name}", "{function.result}", {call}, {{{parameters}}}}},'


def struct_row(name: str, body: str) -> str:
    """An array stands for its first item."""
    members = []
    for declaration in body.replace("struct ", "").split(";")[:-1]:
        match = MEMBERS.fullmatch(" ".join(declaration.split()))
        if match is None:
            raise public_api.HeaderError(f"{name}: cannot read the member `{declaration.strip()}`")
        for member in re.sub(r"\[\w+\]", "", match["names"]).split(", "):
            members.append(f'{{"{match["type"]}", "{member}", offsetof({name}, {member})}}')
    return f'    {{"{name}", sizeof({name}), {{{", ".join(members)}}}}},'


def table(declaration: str, rows: list[str]) -> str:
    return "\n".join([f"const {declaration} = {{", *rows, "};", ""])


def generate() -> str:
    headers = sorted(public_api.HEADERS.glob("*.h"))
    text = public_api.COMMENT_OR_DIRECTIVE.sub(" ", "".join(path.read_text(encoding="utf-8") for path in headers))
    functions = [function for function in public_api.read().functions if function.parameters]
    return "".join(
        [
            table("Function all_functions[]", [function_row(function) for function in functions]),
            table("Struct all_structs[]", [struct_row(name, body) for name, body in STRUCT.findall(text)]),
            table("char *const opaque_types[]", [f'    "{name}",' for name in OPAQUE.findall(text)]),
            table("char *const callback_types[]", [f'    "{name}",' for name in CALLBACK.findall(text)]),
        ]
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    Path(sys.argv[1]).write_text(generate(), encoding="utf-8")

"""Writes worldbit/loader.h from loader.h.in and the public headers. Usage: generate_loader.py OUTPUT"""

import sys
from pathlib import Path
from string import Template

import public_api


def declare(c_type: str, name: str) -> str:
    return c_type + name if c_type.endswith("*") else f"{c_type} {name}"


def member_name(function: public_api.Function) -> str:
    return function.name.removeprefix("wb_")


def member(function: public_api.Function) -> str:
    parameters = ", ".join(declare(parameter.type, parameter.name) for parameter in function.parameters)
    return f"    {declare(function.result, f'(*{member_name(function)})')}({parameters or 'void'});"


def generate(api: public_api.Api) -> str:
    template = Template(Path(__file__).with_name("loader.h.in").read_text(encoding="utf-8"))
    return template.substitute(
        members="\n".join(member(function) for function in api.functions),
        symbols="\n".join(
            f'        {{"{function.name}", offsetof(wb_library, {member_name(function)})}},'
            for function in api.functions
        ),
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    output = Path(sys.argv[1])
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(generate(public_api.read()), encoding="utf-8")

"""Holds each face to its list of public names in names/, and to a contract for each. See docs/languages.md."""

import functools
import os
from pathlib import Path

import pytest
from test_languages import lines, output_of, program

NAMES = Path(__file__).resolve().parent / "names"
FACES = ["python", "csharp", "lua"]
NO_CONTRACT = " has no contract"


@functools.cache
def listed(face):
    if face == "csharp":
        return lines(face, "names")
    (interpreter, _), variables = program(face)
    if face == "python":
        return output_of([interpreter, NAMES / "list.py"], variables)
    return output_of([interpreter, NAMES / "list.lua", *(NAMES.parents[2] / "bindings/lua").rglob("*.lua")], variables)


@pytest.mark.parametrize("face", FACES)
def test_every_public_name_has_a_contract(face):
    assert [line for line in listed(face) if line.endswith(NO_CONTRACT)] == []


@pytest.mark.parametrize("face", FACES)
def test_the_public_names_are_those_of_the_list(face):
    path = NAMES / f"{face}.txt"
    present = {line.removesuffix(NO_CONTRACT) for line in listed(face)}
    if os.environ.get("RENEW_NAMES"):
        path.write_text("".join(f"{line}\n" for line in sorted(present)), encoding="utf-8")
    pinned = set(path.read_text(encoding="utf-8").splitlines())
    assert sorted(pinned - present) == [], "released names are gone or have other parameters"
    assert sorted(present - pinned) == [], "record new names with `RENEW_NAMES=1 make test-languages`"

"""Each page's Lua samples run, as one program, on both interpreters."""

import pytest
from pages import having
from programs import TREE, output_of, program


@pytest.mark.parametrize(("interpreter", "version"), [("lua5.4", "5.4"), ("luajit", "jit")])
@pytest.mark.parametrize("page", having("lua"))
def test_the_samples_run(page, interpreter, version, folder):
    # Where the set-up leaves room, a line has the number that it has on the page.
    source = ""
    for block in program(page, "lua"):
        source += "\n" * (block.line - 1 - source.count("\n")) + block.code
    (folder / "samples.lua").write_text(source, encoding="utf-8")
    package = TREE / "lua" / version
    output_of(interpreter, "samples.lua", LUA_PATH=f"{package}/?.lua", LUA_CPATH=f"{package}/?.so")

"""`luarocks make` installs the rock for Lua 5.4 and for LuaJIT, which share one compilation of the library."""

import os
import shutil

import pytest
from users import CHEAPLY, ROCK, TOOLS, VERSION, attempt, foreign_library, promised, run, take, unpack

INTERPRETERS = {"lua5.4": "5.4", "luajit": "5.1"}
FEATURES = """
local wb = require "worldbit"
wb.app():load_plugin("physics")
local C = require("worldbit.native").abi
print(wb.version, C.wb_particle_backend_at(1) ~= nil)
"""


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    """One interpreter gets the source rock's rockspec, and the other the checkout's. Then the source is deleted."""
    folder = tmp_path_factory.mktemp("rock")
    rock = unpack(ROCK, folder / "rock")
    source = unpack(rock / f"worldbit-{VERSION}.tar.gz", folder / "source")
    rockspecs = {"5.4": rock / f"worldbit-{VERSION}-1.rockspec", "5.1": "packaging/lua/worldbit-dev-1.rockspec"}
    tools = {"PATH": f"{TOOLS}{os.pathsep}{os.environ['PATH']}", **CHEAPLY}
    for version, rockspec in rockspecs.items():
        run("luarocks", "--lua-version", version, "--tree", folder / "tree", "make", rockspec, cwd=source, **tools)
    shutil.rmtree(source)
    return folder / "tree"


def paths(tree, lua):
    version = INTERPRETERS[lua]
    return {"LUA_PATH": tree / f"share/lua/{version}/?.lua", "LUA_CPATH": tree / f"lib/lua/{version}/?.so"}


@pytest.mark.parametrize("lua", INTERPRETERS)
def test_an_example_runs_and_every_feature_is_there(tree, lua, tmp_path):
    take(tmp_path, "examples/lua/rollback.lua")
    printed = run(lua, "rollback.lua", cwd=tmp_path, **paths(tree, lua))
    assert printed.split() == promised("examples/lua/rollback.lua").split()
    assert run(lua, "-e", FEATURES, cwd=tmp_path, **paths(tree, lua)) == f"{VERSION}\ttrue\n"


@pytest.mark.parametrize("lua", INTERPRETERS)
def test_a_library_of_another_abi_version_is_explained(tree, lua, tmp_path):
    result = attempt(lua, "-l", "worldbit", "-e", "", LD_PRELOAD=foreign_library(tmp_path / "a.so"), **paths(tree, lua))
    assert "has another ABI version than this Lua module" in result.stdout


def test_it_carries_the_licences(tree):
    documents = tree / f"lib/luarocks/rocks-5.4/worldbit/{VERSION}-1/doc"
    assert "MIT License" in (documents / "LICENSE").read_text()
    assert "Yann Collet" in (documents / "THIRD-PARTY-NOTICES.txt").read_text()

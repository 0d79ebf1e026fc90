"""What the pages refer to exists: files, headings, names and limits."""

import re

import pytest
import worldbit as wb
from pages import PAGES, ROOT, text_of
from programs import HERE, TREE, output_of

RUN = {"c", "python", "csharp", "lua"}
ONLY_SHOWN = {"sh", "cmake", "json", "text"}
HEADERS = text_of("capi/include/**/*.h")
CSHARP = text_of("bindings/csharp/**/*.cs", "bindings/csharp/**/*.cs.in")
LUA = text_of("bindings/lua/**/*.lua")
C_NAME = re.compile(r"\b(?:wb|WB)_\w*")
each_page = pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)


def links(page):
    """Each link within the project, as its file and its anchor."""
    for target in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", page.prose)):
        if "://" not in target:
            file, _, anchor = target.partition("#")
            yield (page.path.parent / file).resolve() if file else page.path, anchor


@pytest.fixture(scope="module")
def c_names():
    """What the headers declare, comments apart, and the build's options."""
    code = re.sub(r"//.*", "", HEADERS + text_of("tools/loader.h.in"))
    build = text_of("CMakeLists.txt", "cmake/*.cmake", "bindings/*/CMakeLists.txt", "tests/*/CMakeLists.txt", ".ci/run")
    libraries = [f"WB_{name}_LIBRARY" for name in re.findall(r"wb_find_library\((\w+)", build)]
    return {*C_NAME.findall(code), *re.findall(r"\bWB_\w+", build), *libraries}


@pytest.fixture(scope="module")
def module_names():
    """What may follow `wb.`: a member of the Python package or of the Lua module, or a plugin's type."""
    package = TREE / "lua" / "5.4"
    listing = "for name in pairs(require 'worldbit') do print(name) end"
    lua = output_of("lua5.4", "-e", listing, LUA_PATH=f"{package}/?.lua", LUA_CPATH=f"{package}/?.so").split()
    with wb.App() as app:
        app.load_plugin("physics")
        return {*dir(wb), *lua, *(each.name.removeprefix("wb.") for each in app.world.types())}


@each_page
def test_a_block_is_in_a_language_that_is_run_or_known_not_to_be(page):
    assert [block.place for block in page.blocks if block.language not in RUN | ONLY_SHOWN] == []


def test_each_set_up_belongs_to_a_page():
    assert [path.name for path in (HERE / "setup").glob("*.*") if path.stem not in PAGES] == []


@each_page
def test_the_links_lead_somewhere(page):
    anchors = {other.path: other.anchors for other in PAGES.values()}
    broken = [(path, at) for path, at in links(page) if not path.exists() or (at and at not in anchors.get(path, ()))]
    assert broken == []


def test_the_readme_lists_every_page():
    listed = {path for path, _ in links(PAGES["README"])}
    assert sorted(set(ROOT.glob("docs/*.md")) - listed) == []


@each_page
def test_the_c_names_exist(page, c_names):
    def exists(name):
        return any(known.startswith(name) for known in c_names) if name.endswith("_") else name in c_names

    assert [name for name in C_NAME.findall(page.path.read_text(encoding="utf-8")) if not exists(name)] == []


@each_page
def test_the_names_of_python_and_lua_exist(page, module_names):
    names = re.findall(r"(?<![\w.])wb\.(\w+)", page.prose)
    assert [name for name in names if name not in module_names and not hasattr(wb, name)] == []


def test_the_table_of_plugins_has_them_all():
    listed = re.findall(r"^\| \[(\w+)\]\(", PAGES["plugins"].prose, re.MULTILINE)
    with wb.App() as app:
        app.load_plugin("physics")
        assert sorted(listed) == sorted(app.plugins())


@each_page
def test_the_members_of_worlds_apps_and_queries_exist(page):
    def exists(owner, separator, name):
        if separator == ":":
            return re.search(rf"^function \w+[.:]{name}\(", LUA, re.MULTILINE)
        if name[0].isupper():
            return re.search(rf"public [^=(]* {name}\b", CSHARP)
        return hasattr(getattr(wb, owner.title()), name)

    used = re.findall(r"`(world|app|query)([.:])(\w\w+)", page.prose)
    assert ["".join(member) for member in used if not exists(*member)] == []


def test_the_page_of_limits_has_each_named_one_with_its_value():
    declared = re.findall(r"\b(WB_(?:\w+_)?MAX_\w+|WB_CHUNK_SLOTS) (?:= )?(0x[0-9A-F]+|\d+)", HEADERS)
    listed = re.findall(r"\| ([\d,]+) \| `(WB_\w+)` \|", PAGES["limits"].prose)
    assert declared
    assert {name: int(value.replace(",", "")) for value, name in listed} == {
        name: int(value, 0) for name, value in declared
    }

"""Every C sample is compiled and run, and the first call that fails in one ends it.

A block with a `main` is a program, and prints what the `text` block after it shows. Any other is written to
`<page>/<heading>.inc`, and what it has for file scope to `<page>/<heading>.h`. A program in c/ includes those, with the
set-up before them and the checks after them. A second block under one heading is `<heading>-2`.
"""

import re
import sys
from collections import Counter

import pytest
from pages import PAGES, ROOT
from programs import HERE, TREE, output_of

sys.path.insert(0, str(ROOT / "tools"))
import public_api

INCLUDE = ROOT / "capi" / "include"
FLAGS = ["-std=c11", "-Wall", "-Wextra", "-Werror", "-Wno-missing-field-initializers", "-Wno-unused-parameter"]
FILE_SCOPE = re.compile(r"^static [^=\n]*\) \{\n.*?^\}\n|^WB_MODULE\([^\n]*\n", re.MULTILINE | re.DOTALL)
PROGRAMS = [
    (page, index)
    for page in PAGES.values()
    for index, block in enumerate(page.blocks)
    if block.language == "c" and "int main(" in block.code
]


def fragments():
    repeats = Counter()
    for page in PAGES.values():
        for block in page.samples("c"):
            if "int main(" not in block.code:
                name = f"{page.name}/{block.anchor}"
                repeats[name] += 1
                yield (f"{name}-{repeats[name]}" if repeats[name] > 1 else name), block


def checked_calls():
    """A header that makes each function of the library, and of the plugins' wrappers, a macro that checks it."""
    wrappers = sorted(INCLUDE.glob("worldbit/plugins/*.h"))
    results = {function.name: function.result for function in public_api.read().functions}
    for header in wrappers:
        names = re.findall(r"^static inline wb_status (\w+)", header.read_text(encoding="utf-8"), re.MULTILINE)
        results |= dict.fromkeys(names, "wb_status")
    lines = [f'#include "{header}"' for header in wrappers]
    for name, result in results.items():
        check = "CHECK_STATUS" if result == "wb_status" else "CHECK_GETTER"
        lines.append(f'#define {name}(...) {check}("{name}", {name}(__VA_ARGS__))')
    return "\n".join(lines) + "\n"


def write_fragment(folder, name, block):
    def located(line, code):
        return f'#line {line} "{block.path}"\n{code}'

    hoisted = [
        located(block.line + block.code[: found.start()].count("\n"), found[0])
        for found in FILE_SCOPE.finditer(block.code)
    ]
    rest = FILE_SCOPE.sub(lambda found: "\n" * found[0].count("\n"), block.code)
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.h").write_text("".join(hoisted), encoding="utf-8")
    (folder / f"{name}.inc").write_text(located(block.line, rest) + f'puts("ran {name}");\n', encoding="utf-8")


def build_and_run(source, folder):
    folders = [f"-I{path}" for path in (INCLUDE, TREE / "include", HERE / "c", folder)]
    output_of("cc", *FLAGS, *folders, source, f"-L{TREE}", f"-Wl,-rpath,{TREE}", "-lworldbit", "-ldl", "-o", "sample")
    return output_of(folder / "sample")


@pytest.fixture
def frame_folder(folder):
    (folder / "checked_calls.h").write_text(checked_calls(), encoding="utf-8")
    (folder / "libworldbit.so").symlink_to(TREE / f"libworldbit.{'dylib' if sys.platform == 'darwin' else 'so'}")
    return folder


def test_every_fragment_runs(frame_folder):
    blocks = dict(fragments())
    for name, block in blocks.items():
        write_fragment(frame_folder, name, block)
    printed = "".join(build_and_run(source, frame_folder) for source in sorted((HERE / "c").glob("*.c")))
    ran = re.findall(r"^ran (\S+)$", printed, re.MULTILINE)
    forgotten = [f'{block.place}: #include "{name}.inc"' for name, block in blocks.items() if name not in ran]
    assert not forgotten, "run these from a program in tests/docs/c"


@pytest.mark.parametrize("call", ["wb_destroy(world, 0)", "wb_get(world, spawn(), health)"])
def test_a_call_that_fails_is_noticed(call, frame_folder):
    source = frame_folder / "failing.c"
    source.write_text(f'#include "setup.h"\nint main(void) {{ new_world(); {call}; }}\n', encoding="utf-8")
    with pytest.raises(AssertionError, match=rf"failing\.c:2: {call.partition('(')[0]} failed"):
        build_and_run(source, frame_folder)


@pytest.mark.parametrize(("page", "index"), PROGRAMS, ids=[page.blocks[index].place for page, index in PROGRAMS])
def test_a_program_prints_what_its_page_shows(page, index, folder):
    block = page.blocks[index]
    (folder / "program.c").write_text(f'#line {block.line} "{block.path}"\n{block.code}', encoding="utf-8")
    shown = next(later for later in page.blocks[index:] if later.language == "text")
    assert build_and_run("program.c", folder) == shown.code

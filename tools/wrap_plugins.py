"""Writes the wrappers of the library's own plugins, which are kept with the sources. `make wrappers` runs it.

It needs the Python package of a build that has every plugin. With --check it only names the files that are stale.
"""

import argparse
import re
import sys
from pathlib import Path

from worldbit._wrappers import c, csharp, lua, python, read_plugins
from worldbit._wrappers.text import pascal_case

ROOT = Path(__file__).resolve().parent.parent
HEADERS = ROOT / "capi" / "include"
PYTHON, CSHARP, LUA = (ROOT / "bindings" / name for name in ("python", "csharp", "lua"))
SIDE_MODULES = ("physics",)
# All that these match is generated.
PATTERNS = {
    HEADERS: "worldbit/plugins/*.h",
    PYTHON: "worldbit/plugins/*.py",
    CSHARP: "Plugins/*.g.cs",
    LUA: "worldbit/standard/*.lua",
}


def generate() -> dict[Path, str]:
    units = read_plugins(SIDE_MODULES)
    by_hand = "".join(path.read_text(encoding="utf-8") for path in HEADERS.glob("worldbit/*.h"))
    standard = [unit for unit in units if unit.is_standard]
    files = {
        PYTHON / "worldbit/plugins/__init__.py": python.write_index(standard),
        LUA / "worldbit/standard.lua": lua.write_index(standard),
    }
    for unit in units:
        unit.declared_in_c = frozenset(re.findall(r"^typedef struct (\w+)", by_hand, re.MULTILINE))
        files[HEADERS / c.header_of(unit)] = c.write(unit)
        files[PYTHON / f"{python.module_of(unit).replace('.', '/')}.py"] = python.write(unit)
        files[CSHARP / f"Plugins/{pascal_case(unit.name)}.g.cs"] = csharp.write(unit)
        files[LUA / f"{lua.module_of(unit).replace('.', '/')}.lua"] = lua.write(unit)
    return files


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing, and exit with 1 if a file is stale")
    check = parser.parse_args().check
    files = generate()
    stale = [path for path, text in files.items() if not path.exists() or path.read_text(encoding="utf-8") != text]
    stale += [path for folder, pattern in PATTERNS.items() for path in folder.glob(pattern) if path not in files]
    for path in stale:
        print(f"{path.relative_to(ROOT)}{' is stale: run `make wrappers`' if check else ''}")
        if not check and path in files:
            path.parent.mkdir(exist_ok=True)
            path.write_text(files[path], encoding="utf-8", newline="\n")
        elif not check:
            path.unlink()
    return 1 if check and stale else 0


if __name__ == "__main__":
    sys.exit(main())

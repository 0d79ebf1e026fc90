"""Checks that each floor of the library includes only itself and the floors below it.

Only src/base may include a header of the operating system, or use what is particular to a compiler.
Usage: check_floors.py [PROJECT_ROOT]
"""

import posixpath
import re
import sys
from collections.abc import Iterator
from pathlib import Path

PUBLIC = "capi/include"
BASE = "src/base"
PLUGINS = "src/plugins"
# From the ground up. The public headers hold declarations only, so every floor may use them.
FLOORS = (PUBLIC, BASE, "src/reflect", "src/storage", "src/query", "src/world", "src/snapshot", "src/app", "capi")
# These stand on the public ABI, and see nothing of the floors between.
CLIENTS = {PLUGINS: (PUBLIC, BASE), "bindings": (PUBLIC,), "examples": (PUBLIC,)}

# ISO C without threads, atomics and signals, which not every supported compiler has.
STANDARD_HEADERS = re.compile(
    r"(assert|ctype|errno|float|inttypes|limits|math|stdalign|stdarg|stdbool|stddef|stdint|stdio|stdlib|string)\.h"
)
DEPENDENCY_HEADERS = re.compile(r"(ffi|lz4|xxhash|expat|chipmunk/\w+|msgpack(/\w+)?)\.h")
VECTOR_HEADERS = re.compile(r"(\w+mmintrin|arm_neon)\.h")
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)[>"]')

# Names that a compiler or a system defines, and the parts of C11 that MSVC or Apple's clang lacks.
PARTICULAR = re.compile(
    r"\b(__(?!func__|VA_ARGS__|FILE__|LINE__|cplusplus|m\d\d\d)\w+|_WIN\d+|_MSC_VER|_Atomic|_Thread_local|_Complex|_Pragma"
    r"|max_align_t|aligned_alloc|long double)\b|#\s*pragma\b"
)
TEXT_OR_COMMENT = re.compile(r"""'(\\.|[^'\\])+'|"(\\.|[^"\\])*"|//.*""")


def floor_of(path: str) -> str | None:
    """The floor that a path from the project's root is on."""
    return next((floor for floor in (*FLOORS, *CLIENTS) if path.startswith(floor + "/")), None)


def visible_from(floor: str) -> tuple[str, ...]:
    """The floors whose headers a floor may include."""
    return (floor, *CLIENTS[floor]) if floor in CLIENTS else FLOORS[: FLOORS.index(floor) + 1]


def resolve(root: Path, source: str, name: str, quoted: bool) -> str | None:
    """The project's file that an include names, if it is one."""
    folders = [posixpath.dirname(source)] if quoted else []
    paths = (posixpath.normpath(f"{folder}/{name}") for folder in (*folders, "src", PUBLIC))
    return next((path for path in paths if (root / path).is_file()), None)


def include_fault(floor: str, name: str, target: str | None) -> str | None:
    """Why a floor may not include a header, which is the project's file `target` or else the system's."""
    if target is not None:
        other = floor_of(target)
        if other in visible_from(floor) or (floor in ("bindings", "examples") and other is None):
            return None
        return f"{floor} may not include {target}: it sees only {', '.join(visible_from(floor))}"
    if floor in (BASE, "bindings", "examples") or STANDARD_HEADERS.fullmatch(name):
        return None
    if floor != PUBLIC and (DEPENDENCY_HEADERS.fullmatch(name) or VECTOR_HEADERS.fullmatch(name)):
        return None
    return f"{floor} may not include {name}: what depends on the system or the compiler belongs in {BASE}"


def faults(root: Path) -> Iterator[str]:
    """Every breach of the rule under a project's root, as `file:line: reason`."""
    for folder in ("src", "capi", "bindings", "examples"):
        for path in sorted((root / folder).rglob("*.[ch]")):
            source = path.relative_to(root).as_posix()
            floor = floor_of(source)
            if floor is None:
                yield f"{source}:1: this folder is not a floor: move the file, or add the floor to check_floors.py"
                continue
            for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
                if match := INCLUDE.match(line):
                    target = resolve(root, source, match[2], quoted=match[1] == '"')
                    if fault := include_fault(floor, match[2], target):
                        yield f"{source}:{number}: {fault}"
                elif floor not in (PUBLIC, BASE, "bindings", "examples") and (
                    match := PARTICULAR.search(TEXT_OR_COMMENT.sub("", line))
                ):
                    yield f"{source}:{number}: not every compiler has {match[0]}: give it a portable name in {BASE}"


def main() -> int:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parent.parent
    if not (root / "src").is_dir():
        sys.exit(f"{root} has no src folder: name the root of the project")
    found = list(faults(root))
    print("\n".join(found) or "Every floor includes only the floors below it.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())

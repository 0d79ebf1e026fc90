"""Where the package keeps what C code is built against: the headers, the library and the CMake package."""

from pathlib import Path

from ._errors import MissingError

_PACKAGE = Path(__file__).absolute().parent


def _find(what: str, *patterns: str) -> str:
    for pattern in patterns:
        for path in _PACKAGE.glob(pattern):
            return str(path)
    raise MissingError(f"the package in {_PACKAGE} has no {what}: install it with pip, which adds them")


def get_include() -> str:
    """The folder that holds `worldbit/worldbit.h`, for a compiler's `-I`."""
    return _find("C headers", "include")


def get_library() -> str:
    """The file to link a side module with: the library that this package loads, or on Windows its import library."""
    return _find("library files", "libworldbit.so*", "libworldbit*.dylib", "*worldbit.dll.a", "worldbit.lib")


def get_cmake_dir() -> str:
    """The folder for `CMAKE_PREFIX_PATH` or `worldbit_DIR` that lets `find_package(worldbit)` find this package."""
    return _find("CMake files", "cmake")

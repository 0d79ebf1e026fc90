"""The C ABI's conventions, on top of what SWIG generates: structs, arrays of them, and calls that list things."""

import functools
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import ArgumentTypeError, RangeError

Ids = NDArray[np.uint64]

VERSION: str = _native.wb_version()


@functools.cache
def _accessor(struct: str, member: str, verb: str) -> Any:
    return getattr(_native, f"{struct}_{member}_{verb}")


class Struct:
    """A C struct in Python's memory, with its `struct_size` set. It keeps alive what its members point to."""

    __slots__ = ("_kept", "_struct", "memory")

    def __init__(self, struct: str, /, **members: object) -> None:
        self.memory: bytearray = getattr(_native, f"new_{struct}")()
        self._struct = struct
        self._kept = members
        _accessor(struct, "struct_size", "set")(self.memory, len(self.memory))
        for member, value in members.items():
            if value is None:
                continue
            try:
                _accessor(struct, member, "set")(self.memory, value.memory if isinstance(value, Struct) else value)
            except (ArgumentTypeError, RangeError) as error:
                raise type(error)(f"{member.replace('_', ' ')}: {error}") from None

    def __getattr__(self, member: str) -> Any:
        return _accessor(self._struct, member, "get")(self.memory)


class StructAt:
    """A C struct in the library's memory. Read it inside `World._locked`, so that no other thread frees it."""

    __slots__ = ("_struct", "address")

    def __init__(self, struct: str, address: int) -> None:
        self._struct = struct
        self.address = address

    def __getattr__(self, member: str) -> Any:
        return _accessor(self._struct, member, "get")(self.address)


class Table(bytearray):
    """A C array that keeps alive what its items point to."""

    __slots__ = ("kept",)
    kept: object


def struct_table(structs: Sequence[Struct]) -> Table:
    table = Table(b"".join(struct.memory for struct in structs))
    table.kept = structs
    return table


def pointer_table(targets: Sequence[object]) -> Table:
    """An array of pointers to buffers or strings. None is NULL."""
    table = Table(np.array([_native.address_of(target) for target in targets], np.uintp).tobytes())
    table.kept = targets
    return table


def structs_at(struct: str, address: int, count: int) -> Iterator[StructAt]:
    """Steps through an array of structs by their `struct_size`."""
    stride = StructAt(struct, address).struct_size if count else 0
    return (StructAt(struct, address + i * stride) for i in range(count))


def pointers_at(address: int, count: int) -> list[int]:
    pointers: list[int] = np.frombuffer(
        _native.memory_at(address, count * np.dtype(np.uintp).itemsize), np.uintp
    ).tolist()
    return pointers


def texts_at(address: int, count: int) -> tuple[str, ...]:
    return tuple(_native.text_at(pointer) for pointer in pointers_at(address, count))


def numbers(values: Iterable[Any], what: str) -> "array[int]":
    """An array of `uint32_t`."""
    try:
        return array("I", list(values))
    except OverflowError:
        raise RangeError(f"{what} must be between 0 and {2**32 - 1}, not {values!r}") from None
    except TypeError:
        raise ArgumentTypeError(f"{what} must be integers, not {values!r}") from None


def result(call: Callable[..., None], function: Callable[..., int], *args: object, code: str = "Q") -> int:
    """Calls a function whose last parameter receives one number: a handle by default."""
    out = array(code, (0,))
    call(function, *args, out)
    return out[0]


def call(function: Callable[..., int], *args: object) -> None:
    """Calls a function that concerns no world, and checks its status. Otherwise use `World._call`."""
    _native.check(function(*args))


def listing(call: Callable[..., None], dtype: type[np.generic], function: Callable[..., int], *args: object) -> Any:
    """Calls a function that ends in `out, capacity, count`, and returns all of the items as an array."""
    capacity = 16
    while True:
        out = np.empty(capacity, dtype)
        count = result(call, function, *args, out, capacity, code="I")
        if count <= capacity:
            return out[:count]
        capacity = count

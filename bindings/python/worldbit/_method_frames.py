"""The short way to call a reflected method that takes only numbers and text, and gives only numbers."""

import struct
from collections.abc import Callable, Sequence
from typing import Any

from . import _native
from ._fields import SCALAR_BY_ID, STRING
from ._method_values import MethodParameter

ARGUMENT = struct.Struct("@IIPQQ")
"""A `wb_argument`: struct_size, type, data, count and width. `Struct` would take most of a call's time."""

_DATA_OFFSET = struct.calcsize("@II")
_CELL_SIZE = 8
_POINTER = struct.Struct("@P")


def is_plain(parameter: MethodParameter) -> bool:
    """Whether a `Frame` can hold it."""
    is_scalar = parameter.type in SCALAR_BY_ID and not parameter.is_buffer and not parameter.is_type
    return is_scalar and not (parameter.is_result and parameter.type == STRING.id)


def _write_text(memory: bytearray, offset: int, value: object) -> None:
    if type(value) is not str:
        raise TypeError
    _POINTER.pack_into(memory, offset, _native.address_of(value))


def _write_bool(memory: bytearray, offset: int, value: object) -> None:
    if type(value) is not bool:
        raise TypeError
    memory[offset] = value


class Frame:
    """The arguments of a call with `given` positional values, and a cell for each number. It serves call after call."""

    def __init__(self, parameters: Sequence[MethodParameter], given: int) -> None:
        cells = len(parameters) * ARGUMENT.size
        self.memory = bytearray(cells + len(parameters) * _CELL_SIZE)
        self._writers: list[tuple[Callable[[bytearray, int, Any], None], int]] = []
        start, results = _native.address_of(self.memory), ""
        for index, each in enumerate(parameters):
            argument, cell, code = index * ARGUMENT.size, cells + index * _CELL_SIZE, SCALAR_BY_ID[each.type].code
            members = (each.type, start + cell) if index < given or each.is_result else (0, 0)
            ARGUMENT.pack_into(self.memory, argument, ARGUMENT.size, *members, 0, 0)
            if each.is_result:
                results += f"{code}{_CELL_SIZE - struct.calcsize('=' + code)}x"
            elif index < given and each.type == STRING.id:
                self._writers.append((_write_text, argument + _DATA_OFFSET))
            elif index < given:
                self._writers.append((_write_bool if code == "?" else struct.Struct("<" + code).pack_into, cell))
        self._results = struct.Struct("<" + results)

    def write(self, args: tuple[object, ...]) -> bool:
        """False if a value needs converting or explaining, which the long way does."""
        try:
            for (write, offset), value in zip(self._writers, args):  # noqa: B905 - the keyword doubles its cost
                write(self.memory, offset, value)
        except (struct.error, TypeError, ValueError, OverflowError):
            return False
        return True

    def read(self) -> tuple[Any, ...]:
        """The results, which are the last parameters."""
        return self._results.unpack_from(self.memory, len(self.memory) - self._results.size)

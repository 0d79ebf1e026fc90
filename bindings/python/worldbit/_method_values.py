"""The parameters of reflected methods, and their values on the way between Python and C, in either direction."""

import contextlib
import functools
import os
from collections.abc import Sized
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import numpy as np

from . import _columns, _native
from ._abi import StructAt
from ._errors import ArgumentError, ArgumentTypeError, RangeError
from ._fields import SCALAR_BY_ID, SCALARS, STRING
from ._layout import Layout, scalar_layout
from ._packing import Packed
from ._records import records_of
from ._world import World

_NUMBERS = {np.dtype(each.code): each.id for each in SCALARS.values() if each.name not in ("entity", "string")}
_SCALAR_LAYOUTS = {each.id: scalar_layout(each) for each in SCALARS.values()}


def layout_of(world: World, type_id: int) -> Layout:
    return _SCALAR_LAYOUTS[type_id] if type_id in _SCALAR_LAYOUTS else world._codec(type_id)


@dataclass(frozen=True)
class MethodParameter:
    name: str
    type: int
    """0 for a buffer whose caller chooses the type."""
    flags: int
    width: int = 1
    doc: str = ""

    @functools.cached_property
    def is_result(self) -> bool:
        return bool(self.flags & _native.WB_ARG_RESULT)

    @functools.cached_property
    def is_buffer(self) -> bool:
        return bool(self.flags & _native.WB_ARG_BUFFER)

    @functools.cached_property
    def is_writable(self) -> bool:
        return bool(self.flags & _native.WB_ARG_WRITABLE)

    @functools.cached_property
    def is_type(self) -> bool:
        return bool(self.flags & _native.WB_ARG_TYPE)

    @functools.cached_property
    def is_bytes(self) -> bool:
        """A plain run of bytes, which Python gets as `bytes`."""
        return self.is_buffer and self.type == _native.WB_U8 and self.width == 1 and not self.is_writable

    def place(self, world: World) -> tuple[int, bytearray]:
        """The `type` and `data` of the argument that takes it as a result."""
        return self.type or _native.WB_U8, bytearray(0 if self.is_buffer else layout_of(world, self.type).size)

    def encode(self, world: World, value: Any, held: contextlib.ExitStack) -> tuple[int, Any, int]:
        """The `type`, `data` and `count` of an argument. Closing `held` releases its strings and lists."""
        if self.is_buffer:
            return self._encode_buffer(world, value, held)
        if self.type == STRING.id:
            text = os.fspath(value) if isinstance(value, os.PathLike) else value
            if isinstance(value, PurePath) and not value.anchor:  # Assets refuses the backslashes of Windows.
                text = value.as_posix()
            if not isinstance(text, str):
                raise ArgumentTypeError(f"expected a str, not {value!r:.80}")
            _native.address_of(text)  # It refuses text that C would cut short.
            return self.type, text, 0
        if self.is_type:
            value = 0 if value is None else world._id(value)
        layout = layout_of(world, self.type)
        memory = layout.encode(world, (value,))
        if layout.holds_token:
            held.callback(layout.release, world, memory)
        return self.type, memory, 0

    def _encode_buffer(self, world: World, value: Any, held: contextlib.ExitStack) -> tuple[int, Any, int]:
        if isinstance(value, bytes | bytearray | memoryview):
            value = np.frombuffer(value, np.uint8)
        items: Any = [value] if hasattr(value, "_wb_schema") and not isinstance(value, _columns.Column) else value
        type_id = self.type
        if not type_id and isinstance(items, list | tuple) and items and hasattr(items[0], "_wb_schema"):
            type_id = world._id(items[0])
        if not type_id or type_id in SCALAR_BY_ID:
            array = self._as_array(items)
            return type_id or _NUMBERS[array.dtype], array, array.size
        if not isinstance(items, Sized):
            raise ArgumentTypeError(f"expected a list or an array, not {value!r:.80}")
        packed = held.enter_context(Packed(world, world._codec(type_id).name, items, len(items)))
        if self.is_writable and packed.memory is not items:
            raise ArgumentTypeError("it is written in place, so it needs a contiguous array of the fields' own type")
        return type_id, packed.memory, len(items) if packed.stride else 1

    def _as_array(self, value: Any) -> np.ndarray[Any, Any]:
        try:
            given = np.asarray(value)
        except ValueError as error:
            raise ArgumentError(f"expected an array of numbers: {error}") from None
        dtype = np.dtype(SCALAR_BY_ID[self.type].code) if self.type else given.dtype
        if (given.dtype not in _NUMBERS and given.dtype.kind != "f") or dtype not in _NUMBERS:
            raise ArgumentTypeError(f"expected an array of numbers, not {value!r:.80}")
        if self.width > 1 and given.ndim > 1 and given.shape[-1] != self.width:
            raise ArgumentError(f"its rows have {self.width} numbers each, but the array's shape is {given.shape}")
        with np.errstate(invalid="ignore", over="ignore"):
            array = given.astype(dtype, order="C", copy=False)
        if self.is_writable and (array is not value or not array.flags.writeable):
            raise ArgumentTypeError(f"it is written in place, so it needs a writable, contiguous array of {dtype}")
        if array is not given and dtype.kind != "f" and not np.array_equal(array, given):
            raise RangeError(f"a value does not fit {dtype}")
        return array

    def decode(self, world: World, address: int) -> Any:
        """A copy of the value at an address: for text that of its first byte, and for a buffer a `wb_argument`'s."""
        if self.is_buffer:
            return self._decode_buffer(world, StructAt("wb_argument", address))
        if self.type == STRING.id:
            return _native.text_at(address)
        value = layout_of(world, self.type).decode(world, address)
        return (world._codec(value).cls if value else None) if self.is_type else value

    def _decode_buffer(self, world: World, buffer: StructAt) -> Any:
        type_id = buffer.type or _native.WB_U8
        layout = layout_of(world, type_id)
        memory = bytearray(_native.memory_at(buffer.data, buffer.count * layout.size))
        if self.is_bytes:
            return bytes(memory)
        if type_id not in SCALAR_BY_ID:
            return records_of(world, layout, memory, buffer.count)
        array = np.frombuffer(memory, layout.dtype)
        width = self.width if self.width > 1 else buffer.width
        return array.reshape(-1, width) if width else array

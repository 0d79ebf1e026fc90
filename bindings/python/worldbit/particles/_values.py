"""Paths, numbers and vectors on their way into and out of the particle calls."""

import os
from typing import Any, SupportsFloat

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _native
from .._errors import ArgumentError, ArgumentTypeError

Floats = NDArray[np.float32]
Vector = tuple[float, float, float]
PathLike = str | os.PathLike[str]


def absolute(path: PathLike) -> str:
    try:
        text = os.fsdecode(path)
    except TypeError:
        raise ArgumentTypeError(f"a path is a str or a Path, not {path!r:.80}") from None
    if not text or "\0" in text:
        raise ArgumentError(f"{text!r} is not a path")
    return os.path.abspath(text)


def number(value: SupportsFloat, what: str) -> float:
    """The value within what C's `float` holds, so that it is the library that refuses one too large."""
    if not isinstance(value, SupportsFloat):
        raise ArgumentTypeError(f"{what} must be a number, not {value!r:.80}")
    return min(max(float(value), -3e38), 3e38)


def floats(value: ArrayLike, shape: tuple[int, ...], what: str) -> Floats:
    try:
        array = np.array(value, np.float32)
    except (TypeError, ValueError):
        raise ArgumentTypeError(f"{what} must be numbers, not {value!r:.80}") from None
    if array.shape != shape:
        raise ArgumentError(f"{what} must have the shape {shape}, not {array.shape}")
    return array


def array_at(address: int, count: int, dtype: Any) -> NDArray[Any]:
    """A view of the library's memory."""
    return np.frombuffer(_native.memory_at(address, count * np.dtype(dtype).itemsize) if count else b"", dtype)


def vector_at(address: int) -> Vector:
    x, y, z = array_at(address, 3, np.float32).tolist()
    return x, y, z

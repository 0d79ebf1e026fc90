"""Writes previews as PNG and GIF, and reads textures where Pillow is installed."""

import importlib
import struct
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ._values import Floats

Picture = NDArray[np.uint8]


def read_texture(path: Path) -> Floats:
    """Rows of RGBA from 0 to 1. Raises `ImportError` without Pillow, and `OSError` for a bad file."""
    with importlib.import_module("PIL.Image").open(path) as image:
        return np.asarray(image.convert("RGBA"), np.float32) / np.float32(255)


def png(picture: Picture) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    height, width, _ = picture.shape
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    rows = b"".join(b"\0" + row.tobytes() for row in picture)
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def _quantize(picture: Picture) -> tuple[bytes, bytes]:
    """A palette of 256 colours, and each pixel's index. Colours are merged more coarsely until they fit."""
    pixels = picture.reshape(-1, 3)
    for step in (1, 2, 4, 6, 8, 12, 16, 24, 32, 43):
        cells, index = np.unique((pixels // step).astype(np.int32) @ [65536, 256, 1], return_inverse=True)
        if len(cells) <= 256:
            break
    sums = np.stack([np.bincount(index, channel, 256) for channel in pixels.T], axis=1)
    palette = sums / np.maximum(np.bincount(index, minlength=256), 1)[:, None]
    return palette.round().astype(np.uint8).tobytes(), index.astype(np.uint8).tobytes()


def _lzw(indices: bytes) -> bytes:
    clear, end, limit = 256, 257, 4096
    codes, widths = [clear], [9]
    table: dict[int, int] = {}

    def emit(code: int) -> None:
        codes.append(code)
        widths.append(min((end + len(table)).bit_length(), 12))

    run = indices[0]
    for index in indices[1:]:
        longer = table.get(run << 8 | index)
        if longer is None:
            emit(run)
            table[run << 8 | index] = end + 1 + len(table)
            if end + 1 + len(table) == limit:
                emit(clear)
                table.clear()
        run = index if longer is None else longer
    emit(run)
    table[-1] = 0  # A decoder adds an entry after the last code too.
    emit(end)
    bits = np.array(codes)[:, None] >> np.arange(12) & 1
    return np.packbits(bits[np.arange(12) < np.array(widths)[:, None]].astype(np.uint8), bitorder="little").tobytes()


def gif(pictures: Sequence[Picture], seconds_each: float) -> bytes:
    """An animation that loops."""
    height, width, _ = pictures[0].shape
    delay = min(max(round(seconds_each * 100), 2), 65535)
    parts = [b"GIF89a", struct.pack("<HHBBB", width, height, 0x70, 0, 0), b"\x21\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"]
    for picture in pictures:
        palette, indices = _quantize(picture)
        data = _lzw(indices)
        parts += [struct.pack("<BBBBHBB", 0x21, 0xF9, 4, 0, delay, 0, 0)]
        parts += [struct.pack("<BHHHHB", 0x2C, 0, 0, width, height, 0x87), palette, b"\x08"]
        parts += [bytes([len(block := data[at : at + 255])]) + block for at in range(0, len(data), 255)]
        parts += [b"\0"]
    return b"".join([*parts, b"\x3b"])

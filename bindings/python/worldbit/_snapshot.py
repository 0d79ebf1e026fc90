"""Snapshots outside a world: where their bytes come from and go to, and one that was read ahead of its load."""

import contextlib
import enum
import functools
import io
import os
from array import array
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NoReturn, Protocol, Self, TypeAlias

from . import _abi, _native
from ._abi import Struct, StructAt
from ._errors import ArgumentError, ArgumentTypeError, FileError, MissingFileError
from ._reflection import TypeInfo, read_type
from ._registry import Registry, locked


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Writable(Protocol):
    def write(self, data: bytes, /) -> object: ...


Path: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = bytes | bytearray | memoryview | Path | Readable
"""A snapshot's bytes, its path, or a binary stream, of which no more is read than the snapshot."""


class SnapshotScope(enum.IntEnum):
    """What a snapshot covers."""

    WORLD = _native.WB_SNAPSHOT_WORLD
    IDS = _native.WB_SNAPSHOT_IDS
    CLUSTER = _native.WB_SNAPSHOT_CLUSTER
    CHUNK = _native.WB_SNAPSHOT_CHUNK
    ENTITIES = _native.WB_SNAPSHOT_ENTITIES


@dataclass(frozen=True)
class StoredType:
    """A type as a snapshot holds it."""

    info: TypeInfo
    count: int
    """Entities that have it, or are of this kind; 1 for a resource; 0 if it is only nested in others."""
    size: int
    """Bytes of its values, uncompressed."""


@dataclass(frozen=True)
class SnapshotInfo:
    """What a snapshot covers, and how large it is."""

    format: int
    scope: SnapshotScope
    compressed: bool
    cluster: int | None
    chunk: int | None
    chunk_count: int
    dependent: bool
    seed: int
    entity_count: int
    """Loaded and unloaded."""
    loaded_count: int
    size: int
    """In bytes, as stored."""


class Snapshot:
    """The slow half of a load: a snapshot that was read, decompressed and checked, without holding the GIL.

    Make one on another thread and give it to `World.load`, any number of times, to stream a zone in without a hitch.
    """

    info: SnapshotInfo
    _handle = 0

    def __init__(self, source: Source) -> None:
        """Reads a snapshot's bytes, its path or a binary stream."""
        self._destroy = _native.wb_snapshot_close
        self._world = Registry()  # No world: it keeps other threads out while the stored types are read.
        functions = (_native.wb_snapshot_open, _native.wb_snapshot_open_file, _native.wb_snapshot_open_stream)
        with reading(source, self._world, *functions) as call:
            self._handle = _abi.result(_abi.call, *call, None)
        described = Struct("wb_snapshot_info")
        _abi.call(_native.wb_snapshot_describe, self._handle, described.memory)
        self.info = _read_info(described)
        self._type_count: int = described.type_count

    @functools.cached_property
    @locked
    def types(self) -> dict[str, StoredType]:
        """The types that it holds, by name."""
        stored = [Struct("wb_stored_type_info") for _ in range(self._type_count)]
        for index, each in enumerate(stored):
            _abi.call(_native.wb_snapshot_describe_type, self._handle, index, each.memory)
        descs = {desc.name: desc for desc in (StructAt("wb_type_desc", each.desc) for each in stored)}
        return {
            name: StoredType(read_type(desc, 0, lambda field: descs[field.type_name]), each.count, each.size)
            for (name, desc), each in zip(descs.items(), stored, strict=True)
        }

    @locked
    def close(self) -> None:
        """Frees it without waiting for the garbage collector. Closing it again does nothing."""
        if self._handle:
            _abi.call(self._destroy, self._handle)
            self._handle = 0

    def __reduce__(self) -> NoReturn:
        raise ArgumentTypeError("a Snapshot cannot be copied or pickled: pass on its bytes or its path")

    def __del__(self) -> None:
        if self._handle:
            self._destroy(self._handle)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _read_info(info: Struct) -> SnapshotInfo:
    scope = SnapshotScope(info.scope)
    return SnapshotInfo(
        format=info.format,
        scope=scope,
        compressed=bool(info.flags & _native.WB_SAVE_COMPRESS),
        cluster=info.cluster if scope is SnapshotScope.CLUSTER else None,
        chunk=info.chunk if scope is SnapshotScope.CHUNK else None,
        chunk_count=info.chunk_count,
        dependent=bool(info.world_flags & _native.WB_WORLD_DEPENDENT),
        seed=info.seed,
        entity_count=info.entity_count,
        loaded_count=info.loaded_count,
        size=info.size,
    )


@contextlib.contextmanager
def reading(
    source: Any, holder: Registry, from_memory: Any, from_file: Any, from_stream: Any
) -> Iterator[tuple[Any, ...]]:
    """Chooses among the three forms of a call, and yields it followed by the arguments that name the source."""
    if isinstance(source, str | os.PathLike):
        with file_path(source, must_exist=True) as path:
            yield from_file, path
    elif hasattr(source, "read"):
        check_binary(source)
        with holder._lending(functools.partial(_read_piece, source)) as cell:
            yield from_stream, _native.ON_READ, cell
    else:
        with byte_view(source, "a snapshot's bytes, its path or a binary stream") as data:
            yield from_memory, data, data.nbytes


def check_binary(stream: object) -> None:
    if isinstance(stream, io.TextIOBase):
        raise ArgumentTypeError("a snapshot is binary, and this stream is for text: open the file with 'rb' or 'wb'")


def _read_piece(stream: Readable, size: int) -> object:
    piece = stream.read(size)
    return bytes(piece) if isinstance(piece, bytearray | memoryview) else piece


def write_piece(stream: Writable, data: bytes) -> None:
    """Writes all of it: a raw stream may take only a part."""
    while isinstance(taken := stream.write(data), int) and 0 < taken < len(data):
        data = data[taken:]
    if isinstance(taken, int) and not taken and data:
        raise FileError("the stream takes no more bytes")


def byte_view(data: Any, wanted: str) -> memoryview:
    """A view, which also keeps a bytearray from being resized while the library reads it."""
    try:
        view = memoryview(data)
    except TypeError:
        raise ArgumentTypeError(f"expected {wanted}, not {data!r:.80}") from None
    return view if view.c_contiguous else memoryview(view.tobytes())


@contextlib.contextmanager
def file_path(path: Path, *, must_exist: bool) -> Iterator[bytes]:
    """The path as the library takes it. If the file or its folder is missing, the error is a FileNotFoundError too."""
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ArgumentError(f"a path cannot hold a zero character: {path!r:.80}")
    try:
        yield encoded + b"\0"
    except FileError as error:
        if os.path.exists(path if must_exist else os.path.dirname(path) or os.curdir):
            raise
        raise MissingFileError(*error.args) from None


def take_bytes(call: Callable[..., None], function: Callable[..., int], *args: object) -> bytes:
    """Calls a function whose last parameter receives a `wb_bytes`, and returns a copy of those."""
    handle = _abi.result(call, function, *args)
    try:
        size = array("Q", (0,))
        return bytes(_native.memory_at(_native.wb_bytes_data(handle, size), size[0]))
    finally:
        _native.wb_bytes_destroy(handle)

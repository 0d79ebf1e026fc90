"""The part of `World` that saves, loads and redefines."""

import functools
import os
from typing import Literal, SupportsIndex, TypeAlias, TypedDict, Unpack, overload

from . import _native
from ._abi import Struct
from ._bulk import Many
from ._columns import as_ids
from ._errors import ArgumentError, ArgumentTypeError, BusyError, check_keywords
from ._migration import Migrations, Report, hook_table, load_hooks, reported
from ._redefining import redefine
from ._registry import Registry, locked
from ._snapshot import (
    Path,
    Snapshot,
    SnapshotScope,
    Source,
    Writable,
    check_binary,
    file_path,
    reading,
    take_bytes,
    write_piece,
)

Unknown: TypeAlias = Literal["refuse", "skip", "adopt"]

_UNKNOWN = {"refuse": 0, "skip": _native.WB_LOAD_SKIP_UNKNOWN, "adopt": _native.WB_LOAD_ADOPT_UNKNOWN}


class SaveOptions(TypedDict, total=False):
    """The keywords of `save`. At most one of the first four chooses a part of the world."""

    cluster: SupportsIndex | None
    chunk: SupportsIndex | None
    entities: Many | None
    ids_only: bool
    """Only ids, kinds, chunks and clusters. Every entity loads as unloaded."""
    children: bool
    """With `entities`: their loaded descendants too."""
    compress: bool


def _save_descriptor(options: SaveOptions) -> Struct:
    check_keywords(options, SaveOptions, "save has no option")
    cluster, chunk, entities = options.get("cluster"), options.get("chunk"), options.get("entities")
    parts = {
        SnapshotScope.CLUSTER: cluster,
        SnapshotScope.CHUNK: chunk,
        SnapshotScope.ENTITIES: entities,
        SnapshotScope.IDS: options.get("ids_only") or None,
    }
    scopes = [scope for scope, part in parts.items() if part is not None] or [SnapshotScope.WORLD]
    if len(scopes) > 1:
        raise ArgumentError("save takes one of cluster=, chunk=, entities= and ids_only=")
    ids = None if entities is None else as_ids(entities)
    return Struct(
        "wb_save_desc",
        scope=scopes[0],
        flags=(_native.WB_SAVE_COMPRESS if options.get("compress") else 0)
        | (_native.WB_SAVE_CHILDREN if options.get("children") else 0),
        cluster=cluster,
        chunk=chunk,
        entities=ids,
        entity_count=None if ids is None else len(ids),
    )


class Saving(Registry):
    """A load is all or nothing."""

    @overload
    def save(self, target: None = None, **options: Unpack[SaveOptions]) -> bytes: ...
    @overload
    def save(self, target: Path | Writable, **options: Unpack[SaveOptions]) -> None: ...
    def save(self, target: Path | Writable | None = None, **options: Unpack[SaveOptions]) -> bytes | None:
        """Saves the world, or a part of it, to bytes, a path or a binary stream. The keywords are `SaveOptions`.

        A file is replaced only once the new one is whole and on the disk.
        """
        desc = _save_descriptor(options)
        if target is None:
            return take_bytes(self._call, _native.wb_save, self._handle, desc.memory)
        if isinstance(target, str | os.PathLike):
            with file_path(target, must_exist=False) as path:
                self._call(_native.wb_save_file, self._handle, desc.memory, path)
        elif hasattr(target, "write"):
            check_binary(target)
            with self._lending(functools.partial(write_piece, target)) as cell:
                self._call(_native.wb_save_stream, self._handle, desc.memory, _native.ON_WRITE, cell)
        else:
            raise ArgumentTypeError(f"save takes a path or a binary stream, not {target!r:.80}")
        return None

    @locked
    def load(
        self,
        source: Source | Snapshot,
        *,
        as_new: bool = False,
        cluster: SupportsIndex | None = None,
        keep_outsiders: bool = False,
        unknown: Unknown = "refuse",
        migrations: Migrations | None = None,
    ) -> Report:
        """Loads a snapshot, and migrates its values to the registered types by name.

        In place, a whole world's snapshot replaces all that this one holds; a part gives its entities their saved
        values. `as_new` adds the entities under new ids, in `cluster` if one is given, and rewrites the references
        among them; references to other entities become null unless `keep_outsiders`. `unknown` says what to do with
        types that are not registered.
        """
        if not isinstance(unknown, str) or unknown not in _UNKNOWN:
            raise ArgumentError(f"unknown must be 'refuse', 'skip' or 'adopt', not {unknown!r}")
        flags = _UNKNOWN[unknown] | (_native.WB_LOAD_AS_NEW if as_new else 0)
        flags |= _native.WB_LOAD_KEEP_OUTSIDERS if keep_outsiders else 0
        flags |= 0 if cluster is None else _native.WB_LOAD_IN_CLUSTER
        with hook_table(self, load_hooks(self, migrations)) as (hooks, count):
            desc = Struct("wb_load_desc", flags=flags, cluster=cluster, migrations=hooks, migration_count=count)
            if isinstance(source, Snapshot):
                return reported(self, _native.wb_load_snapshot, source._handle, desc.memory)
            with reading(source, self, _native.wb_load, _native.wb_load_file, _native.wb_load_stream) as call:
                return reported(self, *call, desc.memory)

    def redefine(self, *types: object, migrations: Migrations | None = None) -> Report:
        """Replaces registered types by these classes of the same or a former name, and migrates their live values.

        It is for notebooks and hot reloading. Ids, queries and observers stay; live views of the types go stale.
        """
        if self._depth:
            raise BusyError("types cannot be redefined in the middle of a call on their world")
        return self._locked(redefine, self, types, migrations)

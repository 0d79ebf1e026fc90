"""Worldbit: entity-component worlds that can be saved, rolled back and replicated exactly."""

import importlib as _importlib
import typing as _typing

from . import _loading, particles  # noqa: F401
from ._abi import VERSION as _VERSION
from ._app import App, Context
from ._app_base import Time
from ._channels import Reader
from ._clusters import CHUNK_SLOTS, ChunkInfo, ChunkOwner, ClusterState
from ._columns import Column
from ._commands import Commands
from ._decorators import (
    Abstract,
    ChildOf,
    DefaultKind,
    Disabled,
    component,
    enum,
    event,
    kind,
    list_component,
    relation,
    resource,
    struct,
    tag,
)
from ._engine import Engine
from ._entities import EntityInfo, EntityStatus
from ._errors import (
    ArgumentError,
    ArgumentTypeError,
    BusyError,
    CallbackError,
    CascadeError,
    CommandsError,
    CorruptError,
    CycleError,
    DeadError,
    DefinitionError,
    Error,
    ExistsError,
    FieldError,
    FileError,
    FullError,
    HandleError,
    MigrationError,
    MismatchError,
    MissingError,
    MissingFileError,
    OutOfMemoryError,
    OwnerError,
    PartialError,
    RangeError,
    ReadOnlyError,
    StateError,
    TravelError,
    UnknownTypeError,
    UnloadedError,
    VersionError,
)
from ._fields import Array, Entity, f32, f64, field, i8, i16, i32, i64, u8, u16, u32, u64
from ._guest import Guest
from ._installation import get_cmake_dir, get_include, get_library
from ._method_exports import method
from ._method_opaque import Override
from ._migration import Migration, Report
from ._notices import Notice, On, OnAdd, OnRelationRemove, OnRelationSet, OnRemove, OnSet, Reason
from ._observers import Observer
from ._parameters import Columns, Res, ResMut, Writer
from ._plugins import AppHook, AppNotice, AppOn, Plugin
from ._query import Batch, Query
from ._records import Records
from ._reflection import FieldInfo, TypeInfo
from ._rollback import Checkpoint, Difference, Differs, Scope
from ._saving import SaveOptions
from ._schema import Category
from ._snapshot import Snapshot, SnapshotInfo, SnapshotScope, StoredType
from ._systems import (
    First,
    FixedPostUpdate,
    FixedPreUpdate,
    FixedUpdate,
    Last,
    PostUpdate,
    PreUpdate,
    Startup,
    SystemInfo,
    SystemOptions,
    Update,
)
from ._terms import Added, Changed, Filters, Mut, OnlyDisabled, Removed, With, WithDisabled, Without
from ._travel import Travel, TravelState, Url, UrlOptions
from ._world import World, WorldConfig, WorldInfo, WorldState

if _typing.TYPE_CHECKING:
    from . import physics as physics
    from . import plugins as plugins
    from .plugins import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        """The classes of the library's plugins are made when the first is asked for, to keep the import short."""
        if name in ("physics", "plugins"):
            return _importlib.import_module(f".{name}", __name__)
        if name[:1].isupper() and name in __getattr__("plugins").__all__:
            return globals().setdefault(name, getattr(__getattr__("plugins"), name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__getattr__("plugins").__all__})


__version__: str = _VERSION

__all__ = [
    "CHUNK_SLOTS",
    "Abstract",
    "Added",
    "App",
    "AppHook",
    "AppNotice",
    "AppOn",
    "ArgumentError",
    "ArgumentTypeError",
    "Array",
    "Batch",
    "BusyError",
    "CallbackError",
    "CascadeError",
    "Category",
    "Changed",
    "Checkpoint",
    "ChildOf",
    "ChunkInfo",
    "ChunkOwner",
    "ClusterState",
    "Column",
    "Columns",
    "Commands",
    "CommandsError",
    "Context",
    "CorruptError",
    "CycleError",
    "DeadError",
    "DefaultKind",
    "DefinitionError",
    "Difference",
    "Differs",
    "Disabled",
    "Engine",
    "Entity",
    "EntityInfo",
    "EntityStatus",
    "Error",
    "ExistsError",
    "FieldError",
    "FieldInfo",
    "FileError",
    "Filters",
    "First",
    "FixedPostUpdate",
    "FixedPreUpdate",
    "FixedUpdate",
    "FullError",
    "Guest",
    "HandleError",
    "Last",
    "Migration",
    "MigrationError",
    "MismatchError",
    "MissingError",
    "MissingFileError",
    "Mut",
    "Notice",
    "Observer",
    "On",
    "OnAdd",
    "OnRelationRemove",
    "OnRelationSet",
    "OnRemove",
    "OnSet",
    "OnlyDisabled",
    "OutOfMemoryError",
    "Override",
    "OwnerError",
    "PartialError",
    "Plugin",
    "PostUpdate",
    "PreUpdate",
    "Query",
    "RangeError",
    "ReadOnlyError",
    "Reader",
    "Reason",
    "Records",
    "Removed",
    "Report",
    "Res",
    "ResMut",
    "SaveOptions",
    "Scope",
    "Snapshot",
    "SnapshotInfo",
    "SnapshotScope",
    "Startup",
    "StateError",
    "StoredType",
    "SystemInfo",
    "SystemOptions",
    "Time",
    "Travel",
    "TravelError",
    "TravelState",
    "TypeInfo",
    "UnknownTypeError",
    "UnloadedError",
    "Update",
    "Url",
    "UrlOptions",
    "VersionError",
    "With",
    "WithDisabled",
    "Without",
    "World",
    "WorldConfig",
    "WorldInfo",
    "WorldState",
    "Writer",
    "component",
    "enum",
    "event",
    "f32",
    "f64",
    "field",
    "get_cmake_dir",
    "get_include",
    "get_library",
    "i8",
    "i16",
    "i32",
    "i64",
    "kind",
    "list_component",
    "method",
    "particles",
    "relation",
    "resource",
    "struct",
    "tag",
    "u8",
    "u16",
    "u32",
    "u64",
]

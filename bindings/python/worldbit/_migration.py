"""Migration hooks, and the report of what a load or a redefinition did."""

import contextlib
import copy
import functools
from array import array
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from . import _abi, _native
from ._abi import Ids, Struct, StructAt
from ._errors import ArgumentTypeError
from ._layout import Layout
from ._registry import Registry


@dataclass
class Migration:
    """One value on its way from a stored type to the registered one."""

    value: Any
    """The new value, as far as it was migrated by name. Edit it, or return another."""
    stored: Any
    """The value as it was stored, with the fields that it had then."""
    stored_version: int
    entity: int | None
    """The id under which it was stored; None for a resource."""
    problem: str | None
    """Why a field could not be migrated and has its default. Returning without an exception settles it."""


Migrations: TypeAlias = Mapping[Any, Callable[[Migration], object]]
"""A hook per type. It runs for each value whose version or fields differ from those stored."""


@dataclass(frozen=True, eq=False)
class Report:
    """What a load or a redefinition did. Names are those of types, or of fields such as "Health.armor"."""

    dropped: list[str]
    defaulted: list[str]
    adopted: list[str]
    loaded_count: int
    destroyed_count: int
    """Entities that were left out, because they were destroyed since the save."""
    old_ids: Ids = field(repr=False)
    """For a load as new, in slot order."""
    new_ids: Ids = field(repr=False)

    @functools.cached_property
    def ids(self) -> dict[int, int]:
        """For a load as new, what each stored id became."""
        return dict(zip(self.old_ids.tolist(), self.new_ids.tolist(), strict=True))


def reported(world: Registry, function: Callable[..., int], *args: object) -> Report:
    """Calls a function whose last parameter receives a `wb_report`."""
    handle = array("Q", (0,))
    try:
        world._call(function, world._handle, *args, handle)
        info = Struct("wb_report_info")
        _abi.call(_native.wb_report_describe, handle[0], info.memory)
        return _read_report(info)
    finally:
        if handle[0]:
            _native.wb_report_destroy(handle[0])


def _read_report(info: Struct) -> Report:
    notes = [(note.what, note.name) for note in _abi.structs_at("wb_note", info.notes, info.note_count)]

    def named(what: int) -> list[str]:
        return [name for each, name in notes if each == what]

    def ids_at(address: int) -> Ids:
        return np.frombuffer(bytearray(_native.memory_at(address, info.id_count * 8)), np.uint64)

    return Report(
        dropped=named(_native.WB_NOTE_DROPPED),
        defaulted=named(_native.WB_NOTE_DEFAULTED),
        adopted=named(_native.WB_NOTE_ADOPTED),
        loaded_count=info.loaded_count,
        destroyed_count=info.destroyed_count,
        old_ids=ids_at(info.old_ids),
        new_ids=ids_at(info.new_ids),
    )


def check_hooks(migrations: Migrations | None) -> Migrations:
    if not isinstance(migrations, Mapping | None) or not all(map(callable, (migrations or {}).values())):
        raise ArgumentTypeError(f"migrations must map classes to functions, not {migrations!r:.80}")
    return migrations or {}


@contextlib.contextmanager
def hook_table(
    world: Registry, hooks: Mapping[int, Callable[[StructAt], object]]
) -> Iterator[tuple[bytearray | None, int]]:
    """An array of `wb_migration_desc` and its length, from a function of a `wb_migration` per type id."""

    def call(hook: Callable[[StructAt], object], address: int) -> None:
        hook(StructAt("wb_migration", address))

    with contextlib.ExitStack() as stack:
        cells = {
            type_id: stack.enter_context(world._lending(functools.partial(call, hook)))
            for type_id, hook in hooks.items()
        }
        descs = [
            Struct("wb_migration_desc", type=type_id, callback=_native.ON_MIGRATE, user=cell)
            for type_id, cell in cells.items()
        ]
        yield _abi.struct_table(descs) or None, len(descs)


def load_hooks(world: Registry, migrations: Migrations | None) -> dict[int, Callable[[StructAt], object]]:
    """The hooks of a load, for `hook_table`."""
    stored_worlds: dict[int, Registry] = {}

    def migrate(layout: Layout, hook: Callable[[Migration], object], given: StructAt) -> None:
        migration = read_migration(given, copy.copy(layout.decode(world, given.value)), stored_worlds)
        overwrite(world, layout, layout.encode(world, (settle(layout, hook, migration),)), given.value)

    layouts = ((world._layout(key), hook) for key, hook in check_hooks(migrations).items())
    return {layout.id: functools.partial(migrate, layout, hook) for layout, hook in layouts}


def read_migration(given: StructAt, value: object, stored_worlds: dict[int, Registry]) -> Migration:
    """`stored_worlds` keeps the classes of the stored types from one value to the next."""
    if given.stored_world not in stored_worlds:
        stored_worlds[given.stored_world] = Registry._wrap(given.stored_world, owns=False)
    world = stored_worlds[given.stored_world]
    stored = world._codec(given.stored_type).decode(world, given.stored_value)
    return Migration(value, stored, given.stored_version, given.entity or None, given.problem)


def settle(layout: Layout, hook: Callable[[Migration], object], migration: Migration) -> object:
    """Runs a hook, and gives the value that it returned or edited."""
    returned = hook(migration)
    return returned if isinstance(returned, layout.cls) else migration.value


def overwrite(world: Registry, layout: Layout, encoded: bytearray, address: int) -> None:
    """Moves an encoded value, with its strings and lists, into the place of another."""
    place = _native.memory_at(address, layout.size)
    layout.release(world, place)
    place[:] = encoded

"""Redefining types in a live world.

While the library redefines a type, the world cannot describe the new layout yet, so a Python hook could not be given
its new value. Hooks therefore run on a rehearsal in a clone, and their results are written once the real one has
succeeded. A hook that raises leaves the world as it was.
"""

import copy
from collections.abc import Callable, Mapping
from typing import Any

from . import _abi, _native
from ._abi import StructAt
from ._descriptors import collect, descriptors
from ._layout import Layout
from ._migration import (
    Migration,
    Migrations,
    Report,
    check_hooks,
    hook_table,
    overwrite,
    read_migration,
    reported,
    settle,
)
from ._registry import Registry
from ._schema import Schema, schema_of


def redefine(world: Registry, types: tuple[object, ...], migrations: Migrations | None) -> Report:
    schemas = collect(types)
    hooks = {
        key if isinstance(key, str) else schema_of(key).name: hook for key, hook in check_hooks(migrations).items()
    }
    results = _rehearse(world, schemas, hooks) if hooks else []
    report = _perform(world, schemas, dict.fromkeys(hooks, lambda given: None))
    for name, entity, value in results:
        holder = _app_holder(world, world._find(name)) if entity is None else None
        _write(world if holder is None else holder, name, entity, value)
    world._install_hooks(schemas)
    return report


def _present_id(world: Registry, schemas: list[Schema], name: str) -> int:
    names = next(((schema.name, *schema.was) for schema in schemas if schema.name == name), (name,))
    return next(filter(None, map(world._find_exactly, names)), 0) or world._find(name)


def _app_holder(world: Registry, type_id: int) -> Registry | None:
    """The world in which an app keeps this type's value, if it is an app-scoped resource."""
    app = _native.wb_world_app(world._handle)
    handle = _native.wb_app_resource_world(app, type_id) if app else 0
    if not handle or handle == world._handle:
        return None
    holder = Registry._wrap(handle, owns=False)
    holder._classes = dict(world._classes)
    return holder


def _write(world: Registry, name: str, entity: int | None, value: object) -> None:
    layout = world._codec(name)
    overwrite(world, layout, layout.encode(world, (value,)), _address(world, layout, entity))


def _lend_app_value(world: Registry, trial: Registry, type_id: int) -> None:
    """A clone lacks the app-scoped resources, so it is given a copy of this one."""
    holder = _app_holder(world, type_id)
    if holder is not None:
        name = holder._read_type(type_id)[0].name
        layout = holder._codec(name)
        _write(trial, name, None, layout.decode(holder, _address(holder, layout, None)))


def _perform(world: Registry, schemas: list[Schema], hooks: Mapping[str, Callable[[StructAt], object]]) -> Report:
    table = descriptors(schemas)
    with hook_table(world, {_present_id(world, schemas, name): hook for name, hook in hooks.items()}) as listed:
        report = reported(world, _native.wb_redefine, _abi.struct_table(table), len(table), *listed)
    world._use_classes(schemas)
    return report


def _rehearse(world: Registry, schemas: list[Schema], hooks: Migrations) -> list[tuple[str, int | None, Any]]:
    """The type's name, the entity and the hook's result for every value that has a hook."""
    trial = Registry._wrap(_abi.result(world._call, _native.wb_world_clone, world._handle, None), owns=True)
    trial._classes = dict(world._classes)
    pending: list[tuple[str, Migration]] = []
    stored_worlds: dict[int, Registry] = {}

    def recorder(name: str) -> Callable[[StructAt], None]:
        return lambda given: pending.append((name, read_migration(given, None, stored_worlds)))

    results = []
    try:
        for name in hooks:
            _lend_app_value(world, trial, _present_id(world, schemas, name))
        _perform(trial, schemas, {name: recorder(name) for name in hooks})
        for name, migration in pending:
            layout = trial._codec(name)
            migration.value = copy.copy(layout.decode(trial, _address(trial, layout, migration.entity)))
            value = settle(layout, hooks[name], migration)
            layout.release(trial, layout.encode(trial, (value,)))
            results.append((name, migration.entity, value))
    finally:
        _native.wb_world_destroy(trial._handle)
    return results


def _address(world: Registry, layout: Layout, entity: int | None) -> int:
    if entity is None:
        return world._ask(_native.wb_resource_mut, world._handle, layout.id)
    return world._ask(_native.wb_mut, world._handle, entity, layout.id)

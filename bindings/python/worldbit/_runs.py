"""Runs: a Python function called for each batch of a query, on one thread or on the world's."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import _native
from ._abi import Struct, StructAt
from ._commands import Commands
from ._errors import BusyError, explain_read_only

if TYPE_CHECKING:
    from ._query import Batch, Query

_INTERRUPT = -1
"""In place of a slot, for Ctrl-C or an exit, after which no batch begins."""


def run_batches(
    query: "Query[*tuple[Any, ...]]",
    callback: "Callable[[Batch, Commands], object]",
    parallel: bool,
    commands: Commands | None,
) -> None:
    world = query._world
    if world._frozen:
        raise BusyError("a query cannot be run while its world is frozen: use collect() for threads of your own")
    failures: dict[int, BaseException] = {}

    def work(address: int, handle: int) -> bool:
        if _INTERRUPT in failures:
            return False
        first_slot = _native.memory_at(StructAt("wb_batch", address).entities, 8).cast("Q")[0] & 0xFFFFFFFF
        recorder = Commands(world, handle)
        try:
            callback(_native.views_at(world, query, query._plan, address), recorder)
        except BaseException as error:
            # The first in slot order is raised, whichever thread got there first; but Ctrl-C goes before all.
            failures[first_slot if isinstance(error, Exception) else _INTERRUPT] = error
            explain_read_only(error)
            return False
        finally:
            recorder._handle = 0
        return True

    try:
        with world._lending(work) as cell:
            desc = Struct(
                "wb_run_desc",
                callback=_native.ON_BATCH,
                user=cell,
                mode=_native.WB_LOOP_PACKED | _native.WB_LOOP_ENTITIES,
                flags=_native.WB_RUN_PARALLEL if parallel else 0,
                commands=commands and commands._handle,
            )
            world._call(_native.wb_query_run, query._handle, desc.memory)
    except Exception:
        if not failures:
            raise
    if failures:
        raise failures.pop(min(failures))

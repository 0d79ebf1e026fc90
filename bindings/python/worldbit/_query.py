"""Queries: their matches as rows, as NumPy batches, or all at once."""

import contextlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Generic, SupportsIndex, TypeAlias, TypeVarTuple, overload

import numpy as np
from numpy.typing import NDArray

from . import _abi, _columns, _native
from ._abi import Ids
from ._columns import Rows
from ._commands import Commands
from ._errors import ArgumentTypeError
from ._layout import Layout
from ._owned import Owned
from ._packing import Packed
from ._registry import locked
from ._runs import run_batches
from ._terms import YIELD_ENTITY, YIELD_WRITE, Selection

if TYPE_CHECKING:
    from ._terms import Filter
    from ._world import World

Ts = TypeVarTuple("Ts")
Row = TypeVarTuple("Row")

Batch: TypeAlias = tuple[Any, ...]
"""One item per term: a `Column`, or an array of ids for `Entity` and for a relation."""


class Query(Owned, Generic[*Ts]):
    """The entities that match some terms. `World.query` makes one.

    Keep it: it caches its matches, and its change terms remember what it has handed out. The world may be changed
    during its loops: a loop visits the entities that matched when it began and still match when their turn comes.
    """

    def __init__(self, world: "World", selection: Selection, handle: int | None = None, *, read_only: bool = False):
        """Given a `handle`, it stands for a query that something else owns."""
        self._world = world
        self._selection = selection
        self._plan = selection.plan(world)
        if handle is None:
            desc = selection.descriptor(world, read_only=read_only)
            self._create(world, _native.wb_query_create, _native.wb_query_destroy, desc.memory)
        else:
            self._handle = handle

    @overload
    def __iter__(self: "Query[*Row, Filter[Any], Filter[Any], Filter[Any], Filter[Any]]") -> Iterator[tuple[*Row]]: ...
    @overload
    def __iter__(self: "Query[*Row, Filter[Any], Filter[Any], Filter[Any]]") -> Iterator[tuple[*Row]]: ...
    @overload
    def __iter__(self: "Query[*Row, Filter[Any], Filter[Any]]") -> Iterator[tuple[*Row]]: ...
    @overload
    def __iter__(self: "Query[*Row, Filter[Any]]") -> Iterator[tuple[*Row]]: ...
    @overload
    def __iter__(self) -> Iterator[tuple[*Ts]]: ...
    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        """A tuple per entity: read-only copies, live views for `Mut` terms, and None for absent optional ones."""
        mode = _native.WB_LOOP_ROWS | _native.WB_LOOP_ENTITIES
        return _native.Loop(self._world, self, self._handle, mode, self._plan)

    def batches(self) -> Iterator[Batch]:
        """Up to 4096 entities at a time, as NumPy arrays that are good until the next batch.

        Writes reach the world at the latest when the loop advances or is left, by `break` and exceptions too.
        """
        return self._open(_native.WB_LOOP_PACKED)

    @contextlib.contextmanager
    def arrays(self) -> Iterator[Batch]:
        """All matches as one batch, which is written back when the `with` ends."""
        loop = self._open(_native.WB_LOOP_WHOLE)
        try:
            yield next(loop)
        finally:
            loop.close()

    @contextlib.contextmanager
    def collect(self) -> Iterator[list[Batch]]:
        """All batches at once, for threads of your own. The world is frozen until the `with` ends."""
        with contextlib.closing(self._open(_native.WB_LOOP_PACKED)) as loop:
            batches = loop.collect()
            with self._world.frozen():
                yield batches

    def _open(self, mode: int) -> "_native.Loop[Batch]":
        return _native.Loop(self._world, self, self._handle, mode | self._ids_flag(), self._plan)

    def _ids_flag(self) -> int:
        """Batches need their ids if they yield them, or if strings or lists can be written."""
        for key, access in self._plan:
            if access == YIELD_ENTITY or (access == YIELD_WRITE and self._world._codec(key).holds_token):
                return int(_native.WB_LOOP_ENTITIES)
        return 0

    def _make_view(
        self, layout: Layout, writable: int, memory: Any, count: int, entities: bytes | None, present: bytes | None
    ) -> Any:
        """The loop calls this for each column that it has no view of yet."""
        return _columns.view(
            Rows(
                self._world if layout.holds_token else None,
                layout,
                memory,
                count,
                bool(writable),
                None if entities is None else np.frombuffer(entities, np.uint64),
                None if present is None else np.frombuffer(present, np.bool_),
            )
        )

    def _make_ids(self, entities: bytes) -> Ids:
        return np.frombuffer(entities, np.uint64)

    @locked
    def columns(self) -> dict[str, NDArray[Any]]:
        """Copies of all matches, ready for `pandas.DataFrame`: "entity", then each field, named like "Position.x".

        An optional term adds a column under the type's own name, which says who has it.
        """
        selection = self._selection
        terms = [item for item in self._plan if item[1] != YIELD_ENTITY]
        # Reading through a twin leaves `Mut` terms unmarked. Change terms have only this query's memory to go by.
        has_twin = not selection.has_change_terms and any(access == YIELD_WRITE for _, access in terms)
        source = Query(self._world, selection, read_only=True) if has_twin else self
        mode = _native.WB_LOOP_WHOLE | _native.WB_LOOP_ENTITIES
        plan = ((None, YIELD_ENTITY), *terms)
        loop: _native.Loop[Batch] = _native.Loop(self._world, source, source._handle, mode, plan)
        with contextlib.closing(loop):
            entities, *views = next(loop)
            columns = {"entity": entities.copy()}
            yielding = (term for term in selection.terms if term.op <= _native.WB_TERM_WRITE)
            for term, (key, _), view in zip(yielding, terms, views, strict=True):
                name = self._world._codec(key).name
                if term.flags & _native.WB_TERM_OPTIONAL and isinstance(view, _columns.Column):
                    present = view._wb_part.rows.present
                    columns[name] = np.zeros(0, np.bool_) if present is None else present.copy()
                columns.update(_columns.flatten(name, view))
        return columns

    def run(
        self, callback: Callable[[Batch, Commands], object], *, parallel: bool = False, commands: Commands | None = None
    ) -> None:
        """Calls `callback(batch, commands)` for each batch, then applies the commands; or drops them, if a call raised.

        With `parallel`, the calls run on the world's threads while it is frozen, and their commands merge in slot
        order, so the result does not depend on the thread count. Given `commands`, they are recorded there instead.
        """
        if not callable(callback):
            raise ArgumentTypeError(f"run takes a function of a batch and commands, not {callback!r:.80}")
        if commands is not None and not isinstance(commands, Commands):
            raise ArgumentTypeError(f"commands must come from world.commands(), not {commands!r:.80}")
        run_batches(self, callback, parallel, commands)

    def count(self) -> int:
        """How many entities match. It hands nothing out, so change terms report them again."""
        return _abi.result(self._world._call, _native.wb_query_count, self._handle)

    __len__ = count

    def entities(self) -> Ids:
        """The matches in slot order, without handing them out."""
        ids: Ids = _abi.listing(self._world._call, np.uint64, _native.wb_query_entities, self._handle)
        return ids

    def matches(self, entity: SupportsIndex) -> bool:
        """Whether the entity is loaded and matches."""
        return bool(self._world._ask(_native.wb_query_matches, self._handle, entity))

    __contains__ = matches

    @locked
    def add(self, component: object, value: object = None) -> None:
        """Adds a component or tag to every match that lacks it."""
        with Packed(self._world, component, value) as packed:
            self._world._call(_native.wb_query_add, self._handle, packed.layout.id, packed.memory)

    @locked
    def set(self, component: object, value: object = None) -> None:
        """Writes a component of every match, adding it if need be."""
        with Packed(self._world, component, value) as packed:
            self._world._call(_native.wb_query_set, self._handle, packed.layout.id, packed.memory)

    def remove(self, type: type | str) -> None:
        """Removes a component, a tag or a relation's links from every match."""
        self._world._call(_native.wb_query_remove, self._handle, self._world._id(type))

    def destroy(self) -> None:
        """Destroys every match."""
        self._world._call(_native.wb_query_destroy_entities, self._handle)

    def unload(self) -> None:
        """Unloads every match."""
        self._world._forget_views()
        self._world._call(_native.wb_query_unload, self._handle)

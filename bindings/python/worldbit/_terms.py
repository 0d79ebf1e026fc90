"""Terms: how queries and observers are spelled, and the descriptor that they become."""

import types
import typing
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Generic, SupportsIndex, TypeAlias, TypedDict, TypeVar

from . import _abi, _native
from ._abi import Struct
from ._errors import ArgumentTypeError, check_keywords, check_target
from ._fields import Entity
from ._schema import Category

if TYPE_CHECKING:
    from ._registry import Registry

T = TypeVar("T")


@dataclass(frozen=True)
class _Mark:
    op: int | None = None
    flags: int = 0


Mut: TypeAlias = Annotated[T, _Mark(_native.WB_TERM_WRITE)]
"""A term that is written: `Mut[Position]`."""
WithDisabled: TypeAlias = Annotated[T, _Mark(flags=_native.WB_TERM_WITH_DISABLED)]
"""A disabled component counts as present."""
OnlyDisabled: TypeAlias = Annotated[T, _Mark(flags=_native.WB_TERM_ONLY_DISABLED)]
"""Only a disabled component counts as present."""

# The filters as terms, for annotations, which have no keywords. They yield nothing.
if TYPE_CHECKING:

    class Filter(Generic[T]):
        """What a type checker takes a filter for, so that it can leave those at the end out of a query's rows."""

    With: TypeAlias = Filter[T]
    Without: TypeAlias = Filter[T]
    Added: TypeAlias = Filter[T]
    Changed: TypeAlias = Filter[T]
    Removed: TypeAlias = Filter[T]
else:
    With = Annotated[T, _Mark(_native.WB_TERM_WITH)]
    Without = Annotated[T, _Mark(_native.WB_TERM_WITHOUT)]
    Added = Annotated[T, _Mark(_native.WB_TERM_ADDED)]
    Changed = Annotated[T, _Mark(_native.WB_TERM_CHANGED)]
    Removed = Annotated[T, _Mark(_native.WB_TERM_REMOVED)]

# How an item of a plan is handed out; see native.h.
YIELD_ENTITY, YIELD_READ, YIELD_WRITE = 0, 1, 2
Plan: TypeAlias = tuple[tuple[object, int], ...]


class Filters(TypedDict, total=False):
    """The keywords of `query` and `observe`. Each takes one item or several; `(relation, target)` is one item."""

    with_: object
    without: object
    any_of: object
    """At least one of these. A list of lists asks for one of each."""
    added: object
    changed: object
    removed: object
    created: bool
    """Entities created or loaded since the query last handed them out. The world needs `track_created`."""
    kind: object
    cluster: SupportsIndex | Iterable[SupportsIndex] | None
    chunk: SupportsIndex | Iterable[SupportsIndex] | None
    include_disabled: bool
    include_abstract: bool
    include_inactive: bool


_OPS = {
    "with_": _native.WB_TERM_WITH,
    "without": _native.WB_TERM_WITHOUT,
    "added": _native.WB_TERM_ADDED,
    "changed": _native.WB_TERM_CHANGED,
    "removed": _native.WB_TERM_REMOVED,
}
_FLAGS = {
    "include_disabled": _native.WB_QUERY_DISABLED,
    "include_abstract": _native.WB_QUERY_ABSTRACT,
    "include_inactive": _native.WB_QUERY_INACTIVE,
}


@dataclass
class Term:
    key: object
    op: int
    flags: int = 0
    target: object = 0
    group: int = 0


class Selection:
    """A query's terms and filters, as a plan of what it yields and a descriptor for any world that has the types."""

    def __init__(self, terms: Iterable[object], filters: Filters) -> None:
        check_keywords(filters, Filters, "there is no filter")
        self._given: dict[str, Any] = dict(filters)
        self.terms: list[Term] = []
        plan: list[tuple[object, int]] = []
        for given in terms:
            if given is Entity:
                plan.append((None, YIELD_ENTITY))
                continue
            self.terms.append(term := _parse(given, _native.WB_TERM_READ))
            if term.op in (_native.WB_TERM_READ, _native.WB_TERM_WRITE):
                plan.append((term.key, YIELD_WRITE if term.op == _native.WB_TERM_WRITE else YIELD_READ))
        self._outputs = plan
        self._add_filters()

    def _add_filters(self) -> None:
        for keyword, op in _OPS.items():
            self.terms += (_parse(item, op, keyword) for item in one_or_several(self._given.get(keyword)))
        groups: list[list[Any]] = []
        if self._given.get("any_of") is not None:
            choices = one_or_several(self._given["any_of"])
            groups = [one_or_several(group) for group in choices] if any(map(_is_several, choices)) else [choices]
        if self._given.get("kind") is not None:
            groups.append(one_or_several(self._given["kind"]))
        self._has_empty_choice = not all(groups)
        for number, group in enumerate(groups):
            for item in group:
                self.terms.append(_parse(item, _native.WB_TERM_ANY, "any_of"))
                self.terms[-1].group = number
        if self._given.get("created"):
            self.terms.append(Term(None, _native.WB_TERM_CREATED))

    @property
    def has_change_terms(self) -> bool:
        return any(term.op >= _native.WB_TERM_ADDED for term in self.terms)

    def plan(self, world: "Registry") -> Plan:
        """What a row or a batch holds. It names types by id where it can, so that it follows their redefinition."""
        plan: list[tuple[object, int]] = []
        for key, access in self._outputs:
            layout = None if access == YIELD_ENTITY else world._layout(key)
            plan.append((layout.id if layout and world._classes.get(layout.name) is layout.cls else key, access))
        return tuple(plan)

    def descriptor(self, world: "Registry", *, read_only: bool = False) -> Struct:
        """The `wb_query_desc`."""
        terms = [_term_descriptor(world, term, read_only) for term in self.terms]
        terms += _contradiction() if self._has_empty_choice else []
        places: dict[str, object] = {}
        for keyword in ("cluster", "chunk"):
            if self._given.get(keyword) is not None:
                listed = _abi.numbers(one_or_several(self._given[keyword]), f"{keyword}s")
                # The library takes an empty list for no filter; here it must match nothing.
                terms += [] if listed else _contradiction()
                places |= {f"{keyword}s": listed, f"{keyword}_count": len(listed)}
        flags = sum(flag for keyword, flag in _FLAGS.items() if self._given.get(keyword))
        return Struct("wb_query_desc", terms=_abi.struct_table(terms), term_count=len(terms), flags=flags, **places)


def _contradiction() -> list[Struct]:
    return [
        Struct("wb_term", type=_native.WB_ABSTRACT, op=op) for op in (_native.WB_TERM_WITH, _native.WB_TERM_WITHOUT)
    ]


def _term_descriptor(world: "Registry", term: Term, read_only: bool) -> Struct:
    op, type_id = term.op, 0
    if op != _native.WB_TERM_CREATED:
        layout = world._layout(term.key)
        type_id = layout.id
        if layout.info.category is Category.KIND and op == _native.WB_TERM_READ:
            raise ArgumentTypeError(
                f"{layout.name} is an entity kind, which has no value: filter by kind={layout.name}"
            )
    op = _native.WB_TERM_READ if read_only and op == _native.WB_TERM_WRITE else op
    return Struct("wb_term", type=type_id, op=op, flags=term.flags, target=term.target, group=term.group)


def _is_link(given: object) -> bool:
    return isinstance(given, tuple) and len(given) == 2 and isinstance(given[0], type | str) and _is_id(given[1])


def _is_id(given: object) -> bool:
    return isinstance(given, SupportsIndex) and not isinstance(given, type)


def _is_several(given: object) -> bool:
    is_one = isinstance(given, type | str) or typing.get_origin(given) is not None or _is_link(given)
    return isinstance(given, Iterable) and not is_one


def one_or_several(given: Any) -> list[Any]:
    return [] if given is None else list(given) if _is_several(given) else [given]


def _parse(given: Any, op: int, keyword: str | None = None) -> Term:
    """`keyword` is that of the filter in which the item stands, whose `op` it cannot change."""
    if _is_link(given):
        return Term(given[0], op, target=check_target(given[1]))
    origin, args = typing.get_origin(given), typing.get_args(given)
    if origin is Annotated and given is not Entity:
        term = _parse(args[0], op, keyword)
        for mark in (arg for arg in args[1:] if isinstance(arg, _Mark)):
            term.op = term.op if mark.op is None or keyword else mark.op
            term.flags |= mark.flags
        return term
    if origin in (typing.Union, types.UnionType) and len(args) == 2 and types.NoneType in args and not keyword:
        term = _parse(args[args[0] is types.NoneType], op)
        term.flags |= _native.WB_TERM_OPTIONAL
        return term
    if isinstance(given, typing.ForwardRef):
        return Term(given.__forward_arg__, op)
    if isinstance(given, type | str):
        return Term(given, op)
    wanted = "classes" if keyword else "a class, wb.Mut[Class], Class | None or wb.Entity"
    raise ArgumentTypeError(f"{keyword or 'a term'} takes {wanted}, not {given!r:.80}")

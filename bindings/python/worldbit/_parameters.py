"""The parameters of systems and run conditions: how annotations spell them, and what each one receives."""

import functools
import inspect
import typing
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Generic, TypeAlias, TypeVar, TypeVarTuple

from . import _native
from ._abi import Struct
from ._app_base import AppBase
from ._channels import Reader
from ._commands import Commands
from ._errors import DefinitionError
from ._query import Query
from ._schema import LIBRARY_PREFIX
from ._terms import Selection
from ._world import World

if TYPE_CHECKING:
    from ._app import App

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

Res: TypeAlias = Annotated[T, "Res"]
"""A system's parameter: the live resource. Writing through it works, but does not count as a change."""


class ResMut(Generic[T]):
    """A system's parameter: a handle to a resource, which counts as changed. It also forwards fields and methods."""

    __slots__ = ("_app", "_type", "_value")
    _app: "App"
    _type: Any
    _value: T

    def __init__(self, app: "App", type: object, value: T) -> None:
        for name, member in zip(self.__slots__, (app, type, value), strict=True):
            object.__setattr__(self, name, member)

    def get(self) -> T:
        """The live resource."""
        return self._value

    def set(self, value: T) -> None:
        """Replaces the resource."""
        self._app.set_resource(self._type, value)
        object.__setattr__(self, "_value", self._app.resource(self._type))

    def modify(self, change: Callable[[T], object]) -> None:
        """Calls `change` with the live resource. If it returns another value of the resource's class, that is set."""
        result = change(self._value)
        if result is not self._value and isinstance(result, self._value.__class__):
            self.set(result)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._value, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._value, name, value)

    def __repr__(self) -> str:
        return f"ResMut({self._value!r})"


class Writer(Generic[T]):
    """A system's parameter: sends events of one type."""

    def __init__(self, world: World, event: Any) -> None:
        self._world = world
        self._event = event

    def send(self, value: T | None = None) -> None:
        """Sends one event; by default, the type's default."""
        self._world.send(self._event, value)

    def send_many(self, values: Any) -> None:
        """Sends several events, given in any of the forms that `spawn_many` takes."""
        self._world.send_many(self._event, values)


class Columns(Generic[*Ts]):
    """A native system's parameter: a count, then a pointer per term. The system is called once per batch."""


@dataclass(frozen=True)
class Parameter:
    op: int
    """A WB_PARAM_*."""
    subject: Any = None
    """A resource's or an event's class or name, or a query's `Selection`."""

    @property
    def is_resource(self) -> bool:
        return self.op in (_native.WB_PARAM_RES, _native.WB_PARAM_RES_MUT)

    def descriptor(self, app: "App") -> Struct:
        if isinstance(self.subject, Selection):
            return Struct("wb_param_desc", op=self.op, query=self.subject.descriptor(app.world))
        if self.is_resource:
            return Struct("wb_param_desc", op=self.op, type=app._declare_resource(self.subject))
        return Struct("wb_param_desc", op=self.op, type=self.subject and app.world._id(self.subject))

    def fetch(self, app: "App") -> object:
        """The argument for a resource, which may be another object at each run."""
        resource = app._resource(self.subject, marks=False)
        return resource if self.op == _native.WB_PARAM_RES else ResMut(app, self.subject, resource)

    def make(self, app: "App", world: World, handle: int | None) -> object:
        """Any other argument, good while the world is. Without a `handle`, a query or a reader is its own."""
        match self.op:
            case _native.WB_PARAM_QUERY:
                return Query(world, self.subject, handle)
            case _native.WB_PARAM_READER:
                return Reader(world, self.subject, handle)
            case _native.WB_PARAM_WRITER:
                return Writer(world, self.subject)
            case _native.WB_PARAM_COMMANDS:
                return Commands(world, handle)
        return world if self.op == _native.WB_PARAM_WORLD else app


_OF_A_TYPE = {ResMut: _native.WB_PARAM_RES_MUT, Reader: _native.WB_PARAM_READER, Writer: _native.WB_PARAM_WRITER}
_OF_TERMS = {Query: _native.WB_PARAM_QUERY, Columns: _native.WB_PARAM_COLUMNS}
_PLAIN = {Commands: _native.WB_PARAM_COMMANDS, World: _native.WB_PARAM_WORLD, AppBase: _native.WB_PARAM_APP}
_BY_NAME: dict[str, type] = {"commands": Commands, "world": World, "app": AppBase}
_CHOICES = "wb.Query[...], wb.Res[T], wb.ResMut[T], wb.Reader[T], wb.Writer[T], wb.Commands, wb.World or wb.App"


def _named(given: Any) -> Any:
    return given.__forward_arg__ if isinstance(given, typing.ForwardRef) else given


def parse(annotation: Any) -> Parameter:
    origin, args = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated and "Res" in args[1:]:
        return Parameter(_native.WB_PARAM_RES, _named(args[0]))
    if origin in _OF_A_TYPE:
        return Parameter(_OF_A_TYPE[origin], _named(args[0]))
    if origin in _OF_TERMS:
        return Parameter(_OF_TERMS[origin], Selection(args, {}))
    for cls, op in _PLAIN.items():
        if isinstance(annotation, type) and issubclass(annotation, cls):
            return Parameter(op)
    raise DefinitionError(f"{annotation!r:.80} is none of {_CHOICES}")


def evaluator(function: Any, known: dict[str, type]) -> Callable[[Any], Any]:
    """Looks up annotations that are strings. `known` supplies classes that were defined inside a function."""
    while isinstance(function, functools.partial):
        function = function.func
    function = inspect.unwrap(function if inspect.isroutine(function) else type(function).__call__)
    own = {cls.__name__: cls for name, cls in known.items() if not name.startswith(LIBRARY_PREFIX)}
    scope = getattr(function, "__globals__", {}) | own

    def evaluate(annotation: Any) -> Any:
        try:
            return evaluate(eval(annotation, scope)) if isinstance(annotation, str) else annotation
        except (NameError, AttributeError, SyntaxError) as error:
            raise DefinitionError(f"its annotation names something unknown: {error}") from None

    return evaluate


def parameters_of(function: Callable[..., object], name: str, known: dict[str, type]) -> dict[str, Parameter]:
    """What a function asks for, by the keyword to pass it with; a position's key is its number."""
    lazy = (inspect.iscoroutinefunction, inspect.isgeneratorfunction, inspect.isasyncgenfunction)
    if any(check(function) for check in lazy):
        raise DefinitionError(f"{name} is a coroutine or a generator, whose body a call would not run")
    evaluate = evaluator(function, known)
    found: dict[str, Parameter] = {}
    for index, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            continue
        try:
            if each.annotation is each.empty and (each.name not in _BY_NAME or each.default is not each.empty):
                raise DefinitionError(f"annotate it as one of {_CHOICES}")
            parameter = parse(_BY_NAME[each.name] if each.annotation is each.empty else evaluate(each.annotation))
            if parameter.op == _native.WB_PARAM_COLUMNS:
                raise DefinitionError("wb.Columns is for native functions: use wb.Query and its batches()")
        except DefinitionError as error:
            if each.default is not each.empty:
                continue
            raise DefinitionError(f"{name}, parameter {each.name!r}: {error}") from None
        is_positional = each.kind is not each.KEYWORD_ONLY and index == len(found)
        found[str(index) if is_positional else each.name] = parameter
    return found

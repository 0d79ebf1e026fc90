"""The part of `App` that adds, orders and inspects systems."""

import contextlib
import ctypes
import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Final, TypeAlias, TypedDict, Unpack

from . import _abi, _native
from ._abi import Struct
from ._app_base import AppBase, Keeper, app_locked
from ._errors import ArgumentTypeError, DefinitionError, check_keywords, explain_read_only
from ._guest import Guest
from ._parameters import Parameter, parameters_of, parse

Startup: Final = "Startup"
First: Final = "First"
FixedPreUpdate: Final = "FixedPreUpdate"
FixedUpdate: Final = "FixedUpdate"
FixedPostUpdate: Final = "FixedPostUpdate"
PreUpdate: Final = "PreUpdate"
Update: Final = "Update"
PostUpdate: Final = "PostUpdate"
Last: Final = "Last"

_C_FUNCTION: Any = ctypes.CFUNCTYPE(None).__base__

Function: TypeAlias = Callable[..., object]
Named: TypeAlias = str | Function
"""A system or a set, by its name; or a system by its function."""


class SystemOptions(TypedDict, total=False):
    """The keywords of `add_system` and `replace_system`."""

    before: Named | Iterable[Named] | None
    after: Named | Iterable[Named] | None
    sets: str | Iterable[str] | None
    run_if: Function | None
    """Asked just before each run. It takes parameters as a system does."""
    in_editor: bool
    while_paused: bool
    params: Sequence[object]
    """For a native function, which has no annotations: its parameters, such as `wb.Columns[...]` and `wb.Res[T]`."""
    parallel: bool
    """For a native function: run its batches on the world's threads."""
    guest: Guest | None


@dataclass(frozen=True)
class SystemInfo:
    """A system's place, and its counts and times since it was added."""

    name: str
    schedule: str
    enabled: bool
    runs: int
    failures: int
    last_seconds: float
    total_seconds: float


class _Call:
    """Calls a Python function with the parameters that it asks for, in whichever app runs it."""

    def __init__(self, keeper: Keeper, function: Function, parameters: dict[str, Parameter], role: str) -> None:
        self._keeper = keeper
        self._function = function
        self._role = role
        self.parameters = list(parameters.values())
        self._keywords = [key for key in parameters if not key.isdigit()]
        self._resources = [(index, each) for index, each in enumerate(self.parameters) if each.is_resource]
        self._prepared: dict[int, list[object]] = {}

    def _prepare(self, app: Any, world: int, address: int) -> list[object]:
        self._prepared = {known: args for known, args in self._prepared.items() if _native.wb_world_state(known)}
        places = _abi.pointers_at(address, len(self.parameters)) if address else [0] * len(self.parameters)
        self._prepared[world] = [
            None if each.is_resource else each.make(app, app._world_at(world), _handle_at(place))
            for each, place in zip(self.parameters, places, strict=True)
        ]
        return self._prepared[world]

    def __call__(self, handle: int, world: int, address: int) -> object:
        try:
            app = self._keeper.app(handle)
            args = self._prepared.get(world)
            if args is None:
                args = self._prepare(app, world, address)
            for index, each in self._resources:
                args[index] = each.fetch(app)
            if not self._keywords:
                return self._function(*args)
            split = len(args) - len(self._keywords)
            return self._function(*args[:split], **dict(zip(self._keywords, args[split:], strict=True)))
        except BaseException as error:
            explain_read_only(error)
            error.add_note(f"in {self._role}")
            raise


def _handle_at(address: int) -> int | None:
    return _native.memory_at(address, 8).cast("Q")[0] if address else None


def _native_function(system: Any) -> tuple[int, bool] | None:
    """The address of a Numba `cfunc` or a ctypes function, and whether it returns a status."""
    function = getattr(system, "ctypes", system)
    if not isinstance(function, _C_FUNCTION):
        return None
    return ctypes.cast(function, ctypes.c_void_p).value or 0, function.restype is not None


def _own_name(function: Any) -> str:
    named = getattr(function, "func", function)
    return str(getattr(named, "__name__", type(named).__name__))


def _identity(function: Any) -> object:
    """A bound method is a new object each time that it is named."""
    return getattr(function, "__func__", function)


class Systems(AppBase):
    def add_system(
        self, schedule: str, system: Any, *, name: str | None = None, **options: Unpack[SystemOptions]
    ) -> str:
        """Adds a function to a schedule, and returns its name: by default the function's, numbered if that is taken.

        Its annotations say what it receives. A Numba `cfunc` or a ctypes function runs without the GIL.
        """
        if not isinstance(schedule, str):
            raise ArgumentTypeError(f"add_system takes a schedule such as wb.Update first, not {schedule!r:.80}")
        if name is None:
            taken, own = set(self.systems()), _own_name(system)
            numbered = (f"{own}#{number}" for number in itertools.count(2))
            name = next(each for each in itertools.chain([own], numbered) if each not in taken)
        self._put_system(_native.wb_system_add, schedule, system, name, options)
        return name

    def replace_system(
        self, old: Named, new: Any, *, schedule: str | None = None, **options: Unpack[SystemOptions]
    ) -> None:
        """Puts a function in a system's place, under its name. It keeps the schedule and order unless it gives any."""
        self._put_system(_native.wb_system_replace, schedule, new, self._name_of(old), options)

    @app_locked
    def _put_system(self, put: Any, schedule: str | None, system: Any, name: str, options: SystemOptions) -> None:
        check_keywords(options, SystemOptions, "a system has no option")
        flags = {
            _native.WB_SYSTEM_IN_EDITOR: options.get("in_editor"),
            _native.WB_SYSTEM_WHILE_PAUSED: options.get("while_paused"),
            _native.WB_SYSTEM_PARALLEL: options.get("parallel"),
        }
        held = system
        if native := _native_function(system):
            flags[_native.WB_SYSTEM_NO_STATUS] = not native[1]
            parameters = [parse(each) for each in options.get("params", ())]
            _check_arity(name, system, parameters)
        else:
            held = self._python_call(system, name, options)
            parameters = [Parameter(_native.WB_PARAM_APP), Parameter(_native.WB_PARAM_WORLD), *held.parameters]
        condition = self._condition(options.get("run_if"), name)
        members = {
            "name": name,
            "schedule": schedule,
            **({"function": native[0]} if native else {"callback": _native.ON_SYSTEM}),
            "params": _abi.struct_table([each.descriptor(self._keeper.app(self._handle)) for each in parameters]),
            "param_count": len(parameters),
            "flags": sum(flag for flag, given in flags.items() if given),
            **self._order(options.get("before"), options.get("after")),
            **self._name_table("sets", "set_count", options.get("sets")),
        }
        self._add_callbacks(put, "wb_system_desc", members, (held, condition), options.get("guest"))
        with contextlib.suppress(TypeError):  # Not every callable can be hashed or weakly referred to.
            self._system_names[_identity(system)] = name

    def _python_call(self, system: Any, name: str, options: SystemOptions) -> _Call:
        if not callable(system):
            raise ArgumentTypeError(f"a system is a function, not {system!r:.80}")
        if "params" in options or options.get("parallel"):
            raise DefinitionError(
                f"{name} is a Python function, and params= and parallel= are for native ones: annotate its "
                "parameters, and use query.run(..., parallel=True) in it"
            )
        return _Call(self._keeper, system, parameters_of(system, name, self._classes), f"system {name!r}")

    def _condition(self, run_if: Function | None, name: str) -> _Call | None:
        if run_if is None:
            return None
        if not callable(run_if):
            raise ArgumentTypeError(f"run_if must be a function, not {run_if!r:.80}")
        role = f"the condition of {name!r}"
        parameters = parameters_of(run_if, role, self._classes)
        if any(each.op in (_native.WB_PARAM_COMMANDS, _native.WB_PARAM_RES_MUT) for each in parameters.values()):
            raise DefinitionError(f"{role} only reads: it cannot take wb.Commands or wb.ResMut")
        return _Call(self._keeper, run_if, parameters, role)

    def _add_callbacks(
        self, add: Any, struct: str, members: dict[str, Any], held: tuple[object, _Call | None], guest: Guest | None
    ) -> None:
        def give(cell: int) -> None:
            owner = {"user": cell, "release": _native.RELEASE_CELL, "guest": self._guest(guest)}
            desc = Struct(struct, **members, condition=held[1] and _native.ON_CONDITION, **owner)
            self._call(add, desc.memory)

        self._hand_over(held, give)

    def _name_of(self, system: Named) -> str:
        if isinstance(system, str):
            return system
        if not callable(system):
            raise ArgumentTypeError(f"expected a system's name or function, not {system!r:.80}")
        with contextlib.suppress(TypeError, KeyError):
            return self._system_names[_identity(system)]
        return _own_name(system)

    def _name_table(self, member: str, count: str, given: Any) -> dict[str, object]:
        several = isinstance(given, Iterable) and not isinstance(given, str)
        names = [self._name_of(each) for each in (given if several else () if given is None else (given,))]
        return {member: _abi.pointer_table(names) or None, count: len(names)}

    def _order(self, before: object, after: object) -> dict[str, object]:
        return self._name_table("before", "before_count", before) | self._name_table("after", "after_count", after)

    def add_system_set(
        self,
        name: str,
        *,
        before: Named | Iterable[Named] | None = None,
        after: Named | Iterable[Named] | None = None,
        run_if: Function | None = None,
        guest: Guest | None = None,
    ) -> None:
        """Gives an order and a condition to all systems that name this set in their `sets`."""
        members = {"name": name, **self._order(before, after)}
        held = (None, self._condition(run_if, name))
        self._add_callbacks(_native.wb_system_set_add, "wb_system_set_desc", members, held, guest)

    def remove_system(self, system: Named) -> None:
        """Removes a system, or what `add_system_set` said of a set."""
        self._call(_native.wb_system_remove, self._name_of(system))

    def set_system_enabled(self, system: Named, enabled: bool) -> None:
        """A disabled system is skipped, and sees what it missed when it runs again."""
        self._call(_native.wb_system_set_enabled, self._name_of(system), bool(enabled))

    def systems(self, schedule: str | None = None) -> list[str]:
        """The names of a schedule's systems, or of all, in running order."""
        return self._list_names(_native.wb_system_list, schedule)

    @app_locked
    def describe_system(self, system: Named) -> SystemInfo:
        """How often a system has run and failed, and for how long."""
        name, info = self._name_of(system), Struct("wb_system_info")
        self._call(_native.wb_system_describe, name, info.memory)
        counts = (info.runs, info.failures, info.last_seconds, info.total_seconds)
        return SystemInfo(name, info.schedule, bool(info.enabled), *counts)

    def add_schedule(self, name: str, *, after: str | None = None) -> str:
        """Adds a schedule that runs right behind another; or, without `after`, only by `run_schedule`."""
        self._call(_native.wb_schedule_add, name, after)
        return name

    def run_schedule(self, name: str) -> None:
        """Runs one schedule now, between frames or from a system of another schedule."""
        self._call(_native.wb_schedule_run, name)


def _check_arity(name: str, system: Any, parameters: list[Parameter]) -> None:
    """A native function that got other arguments than it declares could crash the interpreter."""
    declared = getattr(system, "ctypes", system).argtypes
    columns = (each.subject.terms for each in parameters if each.op == _native.WB_PARAM_COLUMNS)
    count = len(parameters) + sum(term.op <= _native.WB_TERM_WRITE for terms in columns for term in terms)
    if declared is not None and len(declared) != count:
        raise DefinitionError(f"{name} takes {len(declared)} arguments, but its params= make {count}")

"""Python methods as reflected methods, which C and the other languages can call."""

import contextlib
import inspect
import typing
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np

from . import _abi, _fields, _native
from ._abi import Struct
from ._app_base import Keeper
from ._errors import DefinitionError
from ._fields import STRING, Repeat, Scalar
from ._method_values import MethodParameter
from ._parameters import evaluator
from ._terms import Mut
from ._world import World

F = TypeVar("F", bound=Callable[..., object])


def method(function: F, /) -> F:
    """Marks a resource's method as one that other languages can call. Annotate its parameters and its result.

    They may be anything that a field can be but a list; `type`; or `NDArray[np.float32]` and the like for a buffer,
    inside `wb.Mut[...]` if it is changed in place. A tuple stands for several results.
    """
    function._wb_method = True  # type: ignore[attr-defined]
    return function


def is_exported(member: object) -> bool:
    return inspect.isfunction(member) and hasattr(member, "_wb_method")


def _describe(world: World, name: str, annotation: Any, flags: int) -> MethodParameter:
    args = typing.get_args(annotation)
    if typing.get_origin(annotation) is typing.Annotated and typing.get_args(Mut)[1] in args[1:]:
        return _describe(world, name, args[0], flags | _native.WB_ARG_WRITABLE)
    if annotation is type:
        return MethodParameter(name, _native.WB_U32, flags | _native.WB_ARG_TYPE)
    if annotation is bytes:
        return MethodParameter(name, _native.WB_U8, flags | _native.WB_ARG_BUFFER)
    origin = typing.get_origin(annotation)
    if origin is np.ndarray or getattr(origin, "__name__", "") == "NDArray":
        annotation = (typing.get_args(args[-1]) or args)[0]
        flags |= _native.WB_ARG_BUFFER
    held = _fields.parse(annotation, str.encode)
    if isinstance(held, Repeat):
        raise DefinitionError("a method takes no lists: use an NDArray, or a struct that holds the list")
    return MethodParameter(name, held.id if isinstance(held, Scalar) else world.register_all(held)._id(held), flags)


class _Export:
    """One method of a class, for whichever app calls it."""

    def __init__(self, keeper: Keeper, world: World, cls: type, resource: int, name: str) -> None:
        self._keeper = keeper
        self._cls = cls
        self._resource = resource
        self.name = name
        function = getattr(cls, name)
        self.doc = inspect.getdoc(function)
        self._defaults: dict[str, object] = {}
        self._parameters: list[MethodParameter] = []
        evaluate = evaluator(function, world._classes)
        for part, annotation, flags in self._declared(inspect.signature(function), evaluate):
            try:
                if annotation is inspect.Parameter.empty:
                    raise DefinitionError("it needs an annotation")
                self._parameters.append(_describe(world, part, evaluate(annotation), flags))
            except DefinitionError as error:
                raise DefinitionError(f"{cls.__name__}.{name}, {part!r}: {error}") from None

    def _declared(self, signature: inspect.Signature, evaluate: Callable[[Any], Any]) -> Iterator[tuple[str, Any, int]]:
        for each in list(signature.parameters.values())[1:]:
            if each.kind not in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
                raise DefinitionError(f"{self._cls.__name__}.{self.name}: {each.name!r} must be able to go by keyword")
            if each.default is not each.empty:
                self._defaults[each.name] = each.default
            yield each.name, each.annotation, 0 if each.default is each.empty else _native.WB_ARG_OPTIONAL
        returned = evaluate(signature.return_annotation)
        if typing.get_origin(returned) is tuple:
            for number, result in enumerate(typing.get_args(returned), 1):
                yield f"result_{number}", result, _native.WB_ARG_RESULT
        elif returned not in (None, signature.empty):
            yield "result", returned, _native.WB_ARG_RESULT

    def descriptors(self, world: World, held: contextlib.ExitStack) -> list[Struct]:
        structs = []
        for each in self._parameters:
            default = self._defaults.get(each.name)
            encoded = None if default is None or each.is_buffer else each.encode(world, default, held)[1]
            member = "default_text" if each.type == STRING.id else "default_value"
            structs.append(
                Struct("wb_method_param_desc", name=each.name, type=each.type, flags=each.flags, **{member: encoded})
            )
        return structs

    def __call__(self, handle: int, unused: int, address: int) -> None:
        app = self._keeper.app(handle)
        method = getattr(app._resource(self._cls, marks=False), self.name)
        answer(
            app.world,
            self._parameters,
            address,
            lambda given: method(**given),
            lambda: app._keep_results(self._resource),
        )


def answer(
    world: World,
    parameters: list[MethodParameter],
    address: int,
    function: Callable[[dict[str, Any]], Any],
    hold: Callable[[], contextlib.ExitStack],
) -> None:
    """Serves a `wb_method_fn`, whose `args` are at `address`. What `hold` gives keeps the results alive."""
    places = list(zip(parameters, _abi.pointers_at(address, len(parameters)), strict=True))
    given = {each.name: each.decode(world, place) for each, place in places if not each.is_result}
    returned = function(given)
    for each, place in places:
        if each.is_writable:
            changed = given[each.name].tobytes()
            _native.memory_at(_abi.StructAt("wb_argument", place).data, len(changed))[:] = changed
    results = [(each, place) for each, place in places if each.is_result]
    values = returned if len(results) > 1 else (returned,) * len(results)
    held = hold()
    for (each, place), value in zip(results, values, strict=True):
        _store(each, place, *each.encode(world, value, held)[1:], held)


def _store(result: MethodParameter, place: int, data: Any, count: int, held: contextlib.ExitStack) -> None:
    held.callback(id, data)  # The caller borrows it until the resource's next call.
    if result.is_buffer:
        _native.wb_argument_data_set(place, data)
        _native.wb_argument_count_set(place, count)
        return
    written = bytes(_abi.pointer_table([data]) if result.type == STRING.id else data)
    _native.memory_at(place, len(written))[:] = written


def exports_of(keeper: Keeper, world: World, cls: type, resource: int) -> list[_Export]:
    names = [name for name in dir(cls) if is_exported(inspect.getattr_static(cls, name, None))]
    return [_Export(keeper, world, cls, resource, name) for name in names]

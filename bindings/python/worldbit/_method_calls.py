"""A resource's reflected methods as ordinary Python methods, with signatures and docstrings."""

import contextlib
import inspect
import keyword
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _abi, _native
from ._abi import StructAt
from ._app_base import AppBase
from ._errors import ArgumentTypeError, Error
from ._fields import SCALAR_BY_ID, STRING
from ._method_frames import ARGUMENT, Frame, is_plain
from ._method_opaque import Handed, OpaqueParameter, parameter_of
from ._method_values import MethodParameter
from ._schema import LIBRARY_PREFIX
from ._world import World


def identifier(name: str) -> str:
    """Another language's name may be one of Python's keywords."""
    name = "".join(each if f"_{each}".isidentifier() else "_" for each in name)
    return f"{name}_" if keyword.iskeyword(name) or name == "self" else name if name.isidentifier() else f"_{name}"


def _annotation(world: World, parameter: MethodParameter) -> object:
    if isinstance(parameter, OpaqueParameter):
        return parameter.annotation
    scalar = SCALAR_BY_ID.get(parameter.type)
    if parameter.is_bytes:
        return bytes
    if parameter.is_buffer:
        return NDArray[np.dtype(scalar.code).type] if scalar else Any  # type: ignore[misc]
    if parameter.is_type:
        return type
    if scalar is None:
        return world._codec(parameter.type).cls
    return str if scalar is STRING else {"?": bool, "f": float, "d": float}.get(scalar.code, int)


def _default(world: World, parameter: MethodParameter, desc: StructAt) -> object:
    if not parameter.flags & _native.WB_ARG_OPTIONAL:
        return inspect.Parameter.empty
    if parameter.is_buffer or isinstance(parameter, OpaqueParameter):
        return None
    return desc.default_text if parameter.type == STRING.id else parameter.decode(world, desc.default_value)


class _Method:
    def __init__(self, app: AppBase, resource: int, desc: StructAt) -> None:
        world = app.world
        self._app = app
        self._resource = resource
        self._name: str = desc.name
        self.title = f"{world._codec(resource).name.removeprefix(LIBRARY_PREFIX)}.{identifier(self._name)}"
        descs = list(_abi.structs_at("wb_method_param_desc", desc.params, desc.param_count))
        every = [parameter_of(identifier(each.name), each) for each in descs]
        self._inputs = [each for each in every if not each.is_result]
        self._results = [each for each in every if each.is_result]
        details = [f"{each.name}: {each.doc}" for each in every if each.doc]
        self.doc = "\n\n".join(filter(None, (desc.doc, "\n".join(details))))
        self.signature = self._make_signature(world, descs)
        listed = list(self.signature.parameters.values())[1:]
        self._indexes = {each.name: index for index, each in enumerate(listed)}
        self._positional = [each.name for each in listed if each.kind is not each.KEYWORD_ONLY]
        self._required = {each.name for each in listed if each.default is each.empty}
        self._outputs = [(index * ARGUMENT.size, each) for index, each in enumerate(every) if each.is_result]
        self._blank = ARGUMENT.pack(ARGUMENT.size, 0, 0, 0, 0) * len(every)
        self._every = every
        # By the number of positional arguments. A call takes its frame out, since a callback may call again.
        least = max((self._indexes[name] + 1 for name in self._required), default=0)
        counts = range(least, len(self._positional) + 1) if all(map(is_plain, every)) else ()
        self._frames: dict[int, list[Frame]] = {count: [] for count in counts}

    def _make_signature(self, world: World, descs: list[StructAt]) -> inspect.Signature:
        listed = [inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)]
        kind: Any = inspect.Parameter.POSITIONAL_OR_KEYWORD
        for parameter, desc in zip(self._inputs, descs, strict=False):
            default = _default(world, parameter, desc)
            if default is inspect.Parameter.empty and listed[-1].default is not inspect.Parameter.empty:
                kind = inspect.Parameter.KEYWORD_ONLY
            listed.append(
                inspect.Parameter(parameter.name, kind, default=default, annotation=_annotation(world, parameter))
            )
        results = tuple(_annotation(world, each) for each in self._results)
        returned = tuple[results] if len(results) > 1 else next(iter(results), None)  # type: ignore[valid-type]
        return inspect.Signature(listed, return_annotation=returned)

    def _bind(self, args: tuple[object, ...], keywords: dict[str, object]) -> dict[str, object]:
        """The arguments by name. `Signature.bind` is slow, so it only explains a mistake."""
        given = dict(zip(self._positional, args, strict=False), **keywords)
        if len(given) == len(args) + len(keywords) and self._required <= given.keys() <= self._indexes.keys():
            return given
        try:
            return self.signature.bind(None, *args, **keywords).arguments
        except TypeError as error:
            raise ArgumentTypeError(f"{self.title}: {error}") from None

    def call(self, args: tuple[object, ...], keywords: dict[str, object]) -> Sequence[Any]:
        """Gives the results. Make it while other threads are kept out of the app."""
        app, frames = self._app, None if keywords else self._frames.get(len(args))
        if frames is not None:
            frame = frames.pop() if frames else Frame(self._every, len(args))
            try:
                if frame.write(args):
                    count = len(self._every)
                    _native.check(_native.wb_method_call(app._handle, self._resource, self._name, frame.memory, count))
                    return frame.read()
            finally:
                frames.append(frame)
        world = app.world
        return world._locked(self._convert_and_call, world, args, keywords)

    def _convert_and_call(self, world: World, args: tuple[object, ...], keywords: dict[str, object]) -> list[Any]:
        given, size = self._bind(args, keywords), ARGUMENT.size
        table = bytearray(self._blank)
        with Handed() as held:
            kept = [self._pass(world, self._indexes[name], value, table, held) for name, value in given.items()]
            for at, each in self._outputs:
                type_id, place = each.place(world)
                ARGUMENT.pack_into(table, at, size, type_id, _native.address_of(place), 0, 0)
                kept.append(place)
            world._call(held.call, self._app._handle, self._resource, self._name, table, len(table) // size)
            start = _native.address_of(table)
            return [
                each.decode(world, start + at if each.is_buffer else ARGUMENT.unpack_from(table, at)[2])
                for at, each in self._outputs
            ]

    def _pass(self, world: World, index: int, value: object, table: bytearray, held: contextlib.ExitStack) -> object:
        """Writes an argument into the table, and gives what that points at."""
        parameter = self._inputs[index]
        if value is None and parameter.flags & _native.WB_ARG_OPTIONAL:
            return None
        try:
            type_id, data, count = parameter.encode(world, value, held)
        except Error as error:
            error.args = (f"{self.title}, parameter {parameter.name!r}: {error}",)
            raise
        has_rows = type_id in SCALAR_BY_ID and isinstance(data, np.ndarray) and data.ndim > 1
        size, width = ARGUMENT.size, data.shape[-1] if has_rows else 0
        ARGUMENT.pack_into(table, index * size, size, type_id, _native.address_of(data), count, width)
        return data


def _as_function(app: AppBase, method: _Method) -> Callable[..., Any]:
    def function(self: object, /, *args: object, **keywords: object) -> Any:
        results = app._keeper._locked(method.call, args, keywords)
        return tuple(results) if len(results) > 1 else results[0] if results else None

    function.__qualname__ = method.title
    function.__name__ = method.title.rpartition(".")[2]
    function.__doc__ = method.doc
    function.__signature__ = method.signature  # type: ignore[attr-defined]
    return function


def reflected_methods(app: AppBase, resource: int, definition: StructAt) -> Iterator[Callable[..., Any]]:
    """A function per method of a `wb_resource_desc`, ready to be put in a class."""
    for desc in _abi.structs_at("wb_method_desc", definition.methods, definition.method_count):
        yield _as_function(app, _Method(app, resource, desc))

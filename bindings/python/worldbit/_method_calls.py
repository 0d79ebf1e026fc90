"""A resource's reflected methods as ordinary Python methods, with signatures and docstrings."""

import contextlib
import inspect
import keyword
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _abi, _native
from ._abi import Struct, StructAt
from ._app_base import AppBase
from ._errors import ArgumentTypeError, Error
from ._fields import SCALAR_BY_ID, STRING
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

    def call(self, args: tuple[object, ...], keywords: dict[str, object]) -> Any:
        try:
            given = self.signature.bind(None, *args, **keywords).arguments
        except TypeError as error:
            raise ArgumentTypeError(f"{self.title}: {error}") from None
        world = self._app.world
        with Handed() as held:
            inputs = [self._pass(world, each, given, held) for each in self._inputs]
            places = [each.place(world) for each in self._results]
            outputs = [Struct("wb_argument", type=type_id, data=place) for type_id, place in places]
            table = _abi.struct_table(inputs + outputs)
            self._app._call(held.call, self._resource, self._name, table, len(inputs) + len(outputs))
            filled = list(_abi.structs_at("wb_argument", _native.address_of(table), len(inputs) + len(outputs)))
            results = tuple(
                each.decode(world, argument.address if each.is_buffer else argument.data)
                for each, argument in zip(self._results, filled[len(inputs) :], strict=True)
            )
        return results if len(results) > 1 else next(iter(results), None)

    def _pass(
        self, world: World, parameter: MethodParameter, given: dict[str, Any], held: contextlib.ExitStack
    ) -> Struct:
        value = given.get(parameter.name)
        if value is None and parameter.flags & _native.WB_ARG_OPTIONAL:
            return Struct("wb_argument")
        try:
            type_id, data, count = parameter.encode(world, value, held)
        except Error as error:
            error.args = (f"{self.title}, parameter {parameter.name!r}: {error}",)
            raise
        has_rows = type_id in SCALAR_BY_ID and isinstance(data, np.ndarray) and data.ndim > 1
        return Struct("wb_argument", type=type_id, data=data, count=count, width=data.shape[-1] if has_rows else 0)


def _as_function(app: AppBase, method: _Method) -> Callable[..., Any]:
    def function(self: object, /, *args: object, **keywords: object) -> Any:
        return app.world._locked(method.call, args, keywords)

    function.__qualname__ = method.title
    function.__name__ = method.title.rpartition(".")[2]
    function.__doc__ = method.doc
    function.__signature__ = method.signature  # type: ignore[attr-defined]
    return function


def reflected_methods(app: AppBase, resource: int, definition: StructAt) -> Iterator[Callable[..., Any]]:
    """A function per method of a `wb_resource_desc`, ready to be put in a class."""
    for desc in _abi.structs_at("wb_method_desc", definition.methods, definition.method_count):
        yield _as_function(app, _Method(app, resource, desc))

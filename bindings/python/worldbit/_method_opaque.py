"""The parameters of reflected methods that have no type: overrides, functions and objects."""

import contextlib
from collections.abc import Callable, Mapping, Sized
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, SupportsIndex, cast

from . import _abi, _native
from ._abi import Struct, StructAt
from ._app_base import Keeper
from ._errors import ArgumentTypeError
from ._guest import guest_handle
from ._method_exports import answer
from ._method_values import MethodParameter
from ._packing import Packed, components_of
from ._world import World


@dataclass(frozen=True)
class Override:
    """Says which part of a prefab a value is for: `Override(Health(points=5), "points", member=sword)`."""

    value: object
    """A component, a tag, or a dict from a class to its values for each instance."""
    field: str | None = None
    """Take only the field at this path from the value, and keep the prefab's others."""
    _: KW_ONLY
    member: SupportsIndex | None = None
    """The entity in the prefab. By default, its root."""


class Handed(contextlib.ExitStack):
    """Holds the arguments of one call. The functions among them are the library's if the call succeeds."""

    taken = False

    def call(self, *args: Any) -> int:
        self.taken = True  # If Ctrl-C hides the status, a cell must be kept too long rather than freed twice.
        status: int = _native.wb_method_call(*args)
        self.taken = status >= 0
        return status


@dataclass(frozen=True)
class OpaqueParameter(MethodParameter):
    annotation: ClassVar[object] = Any


def _count_of(values: Any) -> int | None:
    """How many entities the values are for, if they are for several."""
    if isinstance(values, Mapping):
        return next(filter(lambda count: count is not None, map(_count_of, values.values())), 1)
    is_many = isinstance(values, Sized) and not isinstance(values, str | type) and getattr(values, "ndim", 1) > 0
    return len(values) if is_many else None


class _Overrides(OpaqueParameter):
    annotation = object

    def encode(self, world: World, value: Any, held: contextlib.ExitStack) -> tuple[int, Any, int]:
        structs = []
        for item, given in components_of((value,)):
            part = item if isinstance(item, Override) else Override({item: given} if given is not None else item)
            for component, values in components_of((part.value,)):
                count = 1 if (found := _count_of(values)) is None else found
                packed = held.enter_context(Packed(world, component, values, count))
                where = {"field": part.field, "member": part.member}
                array = {"values": packed.memory, "stride": packed.stride, "count": count}
                structs.append(Struct("wb_override", type=packed.layout.id, **array, **where))
        return _native.WB_OPAQUE, _abi.struct_table(structs), len(structs)


class _Object(OpaqueParameter):
    def place(self, world: World) -> tuple[int, bytearray]:
        return _native.WB_OPAQUE, Struct("wb_object").memory

    def encode(self, world: World, value: Any, held: contextlib.ExitStack) -> tuple[int, Any, int]:
        cell = _native.cell_create(world._keeper or world, value)
        owned = Struct("wb_object", pointer=cell, release=_native.RELEASE_CELL, guest=guest_handle(None, world))
        return _native.WB_OPAQUE, owned.memory, 0

    def decode(self, world: World, address: int) -> Any:
        found = StructAt("wb_object", address)
        if found.guest != guest_handle(None, world):
            raise ArgumentTypeError(f"{self.name!r} is an object of another language, which Python cannot use")
        value = _native.cell_object(found.pointer)
        if found.release:
            _native.cell_release(found.pointer)
        return value


@dataclass(frozen=True)
class _Function(OpaqueParameter):
    annotation: ClassVar[object] = Callable[..., Any]
    signature: tuple[MethodParameter, ...] = ()

    def encode(self, world: World, value: Any, held: contextlib.ExitStack) -> tuple[int, Any, int]:
        if not callable(value):
            raise ArgumentTypeError(f"expected a function, not {value!r:.80}")
        keeper, results, parameters = cast(Keeper, world._keeper), contextlib.ExitStack(), list(self.signature)

        def hold() -> contextlib.ExitStack:
            results.close()
            return results

        def serve(app: int, unused: int, address: int) -> None:
            answer(keeper.app(app).world, parameters, address, lambda given: value(*given.values()), hold)

        cell = _native.cell_create(keeper, (serve,))
        held.callback(lambda: None if cast(Handed, held).taken else _native.cell_release(cell))
        owner = {"user": cell, "release": _native.RELEASE_CELL, "guest": guest_handle(None, world)}
        return _native.WB_OPAQUE, Struct("wb_callback", call=_native.ON_METHOD, **owner).memory, 0


def parameter_of(name: str, desc: StructAt) -> MethodParameter:
    """The parameter that a `wb_method_param_desc` describes."""
    common = (name, desc.type, desc.flags, desc.width, desc.doc)
    if desc.flags & _native.WB_ARG_FUNCTION:
        signature = StructAt("wb_method_desc", desc.signature)
        inner = _abi.structs_at("wb_method_param_desc", signature.params, signature.param_count)
        return _Function(*common, signature=tuple(parameter_of(each.name, each) for each in inner))
    if desc.flags & _native.WB_ARG_OVERRIDES:
        return _Overrides(*common)
    return _Object(*common) if desc.flags & _native.WB_ARG_OBJECT else MethodParameter(*common)

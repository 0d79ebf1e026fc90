"""The ground floor of `World`: its types, and the classes that stand for them."""

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Concatenate, ParamSpec, Protocol, Self, TypeVar

import numpy as np

from . import _abi, _native
from ._abi import Struct, StructAt
from ._decorators import BUILTINS, Hook
from ._descriptors import collect, descriptors
from ._errors import ArgumentTypeError, Error, UnknownTypeError
from ._fields import SCALAR_BY_ID
from ._guest import Guest, guest_handle
from ._layout import Layout, LayoutBuilder
from ._notices import Notice, On, dispatcher
from ._reflection import TypeInfo, read_type
from ._schema import Schema, schema_of

P = ParamSpec("P")
R = TypeVar("R")


class _InWorld(Protocol):
    @property
    def _world(self) -> _native.WorldHandle: ...


S = TypeVar("S", bound=_InWorld)


def locked(method: Callable[Concatenate[S, P], R]) -> Callable[Concatenate[S, P], R]:
    """Keeps other threads out of the world for a method that takes several steps, or reads the library's memory."""

    @functools.wraps(method)
    def call(self: S, /, *args: P.args, **keywords: P.kwargs) -> R:
        return self._world._locked(functools.partial(method, self, *args, **keywords))

    return call


class Registry(_native.WorldHandle):
    """Registration, reflection and hooks."""

    _classes: dict[str, type]

    @classmethod
    def _wrap(cls, handle: int, *, owns: bool) -> Self:
        """An object for a world that exists already. It destroys the world in the end if it `owns` it."""
        world = cls.__new__(cls)
        world._take(handle, owns=owns)
        return world

    def _take(self, handle: int, *, owns: bool) -> None:
        self._handle, self._owns = handle, owns
        self._classes = dict(BUILTINS)

    @property
    def _world(self) -> Self:
        return self

    @locked
    def register_all(self, *types: object) -> Self:
        """Registers all of the types or none: classes, modules that hold them, and the structs and enums they use.

        After `initialize` only events, structs and enums can be new, unless the world has `open_types`.
        """
        schemas = collect(types)
        is_new = [not self._find_exactly(schema.name) for schema in schemas]
        table = descriptors(schema for schema, new in zip(schemas, is_new, strict=True) if new or not schema.wrapped)
        self._call(_native.wb_register_all, self._handle, _abi.struct_table(table), len(table), None)
        self._use_classes(schemas)
        self._install_hooks(schema for schema, new in zip(schemas, is_new, strict=True) if new)
        return self

    def _use_classes(self, schemas: Iterable[Schema]) -> None:
        """Makes these the classes of the values that the world hands out unasked, as in notices."""
        self._classes.update((schema.name, schema.cls) for schema in schemas)
        self._codecs.clear()
        self._forget_views()

    def _install_hooks(self, schemas: Iterable[Schema]) -> None:
        for schema in schemas:
            if schema.hooks:
                self.set_hooks(schema.name, **schema.hooks)

    def _forget_views(self) -> None:
        """Drops the pins that are kept for later passes, so that freed columns really go."""
        self._views.clear()

    def _bind(self, key: object) -> Layout:
        """The extension calls this for a class, a name or a type id that `_codecs` lacks."""
        schema = None if isinstance(key, int | str) else schema_of(key)
        type_id = key if isinstance(key, int) else self._find(schema or str(key))
        if type_id in SCALAR_BY_ID:
            raise UnknownTypeError(f"{key} is the type of a field: declare a component that has such a field")
        cls = schema.cls if schema else None
        layout = self._codecs.get(cls) if cls is not key else None
        if layout is not None:
            layout = self._codec(cls)
        else:
            before = dict(self._classes)
            layout = LayoutBuilder(self._read_type, self._classes).whole(type_id, cls)
            if any(self._classes[name] is not known for name, known in before.items()):
                self._codecs.clear()
        self._codecs[key] = layout
        return layout

    def _find_exactly(self, name: str) -> int:
        """The id of the type of this very name, and never of a plugin's that it is short for; or 0."""
        type_id: int = _native.wb_type_find(self._handle, name)
        is_exact = type_id and StructAt("wb_type_desc", _native.wb_type_describe(self._handle, type_id)).name == name
        return type_id if is_exact else 0

    def _find(self, key: Schema | str) -> int:
        """A class stands for its own type alone. A name may leave out "wb."."""
        name = key if isinstance(key, str) else key.name
        with contextlib.suppress(UnknownTypeError):
            type_id = self._ask(_native.wb_type_find, self._handle, name)
            if key is name or self._find_exactly(name):
                return type_id
        if self._keeper is None:
            problem = "in this world: give it to wb.World(...), or to register_all()"
        elif isinstance(key, Schema) and key.wrapped:
            problem = "in this app: add or load the plugin that has it"
        else:
            problem = "in this app: give it to wb.App(...) or app.register_all(), or add the plugin that has it"
        raise UnknownTypeError(f"{name} is not registered {problem}")

    def _read_type(self, type_id: int) -> tuple[TypeInfo, int]:
        def describe(each: int) -> StructAt:
            return StructAt("wb_type_desc", self._ask(_native.wb_type_describe, self._handle, each))

        desc = describe(type_id)
        return read_type(desc, type_id, lambda field: describe(field.type)), desc.address

    def _layout(self, given: object) -> Layout:
        """The layout for a class, a name or a value."""
        if isinstance(given, int | np.integer) and not hasattr(given, "_wb_schema"):
            raise UnknownTypeError(f"expected a type, not the number {given}: check the order of the arguments")
        return self._codec(given if isinstance(given, type | str) else type(given))

    def _id(self, given: object) -> int:
        return self._layout(given).id

    @locked
    def types(self) -> list[TypeInfo]:
        """Describes every type, in order of id: the built-in ones too, but not the scalars."""
        ids = _abi.listing(self._call, np.uint32, _native.wb_type_list, self._handle).tolist()
        return [self._read_type(each)[0] for each in ids if each not in SCALAR_BY_ID]

    @locked
    def describe_type(self, type: type | str) -> TypeInfo:
        """What the world knows of a type: its fields with their offsets and defaults, its flags and its version."""
        return self._read_type(self._find(type if isinstance(type, str) else schema_of(type)))[0]

    def find_type(self, name: str) -> Any:
        """The class of the type with this name. One is made if a snapshot or another language declared the type."""
        return self._layout(name).cls

    @locked
    def set_hooks(
        self,
        type: type | str,
        *,
        on_add: Hook = None,
        on_set: Hook = None,
        on_remove: Hook = None,
        streaming: bool = False,
        guest: Guest | None = None,
    ) -> None:
        """Replaces a type's hooks, which run before its observers and see every entity, disabled or not.

        An entity kind has `on_add` for creation and `on_remove` for destruction. A relation has `on_set` and
        `on_remove`. With `streaming` they also run for what is loaded and unloaded.
        """
        hooks = {"on_add": on_add, "on_set": on_set, "on_remove": on_remove}
        given = {name: hook for name, hook in hooks.items() if hook is not None}
        for name, hook in given.items():
            if not callable(hook):
                raise ArgumentTypeError(f"{name} must be a function of one notice, not {hook!r:.80}")
        type_id = self._id(type)
        if not given:
            self._call(_native.wb_type_set_hooks, self._handle, type_id, None)
            return
        by_event = {On.ADD: on_add, On.SET: on_set, On.RELATION_SET: on_set}
        callback = dispatcher({**by_event, On.REMOVE: on_remove, On.RELATION_REMOVE: on_remove})

        def install(cell: int) -> None:
            desc = Struct(
                "wb_hooks_desc",
                flags=_native.WB_OBSERVE_STREAMING if streaming else 0,
                user=cell,
                release=_native.RELEASE_CELL,
                guest=guest_handle(guest, self),
                **dict.fromkeys(given, _native.ON_NOTICE),
            )
            self._call(_native.wb_type_set_hooks, self._handle, type_id, desc.memory)

        self._hand_over((callback, Notice, ()), install)

    def _hand_over(self, held: object, give: Callable[[int], R]) -> R:
        """Gives the library an object as a user pointer, whose release function is `RELEASE_CELL`.

        `give` makes the call. If that fails, the library has not taken the object. In an app the keeper holds it,
        since it may outlive this world.
        """
        cell = _native.cell_create(self._keeper or self, held)
        try:
            return give(cell)
        except Error:
            _native.cell_release(cell)
            raise

    @contextlib.contextmanager
    def _lending(self, held: object) -> Iterator[int]:
        """Makes an object a user pointer for callbacks that end with the `with`."""
        cell = _native.cell_create(self, held)
        try:
            yield cell
        finally:
            _native.cell_release(cell)

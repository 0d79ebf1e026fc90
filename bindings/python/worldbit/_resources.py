"""The part of `App` that holds resources: values, live objects, and their methods."""

import contextlib
import inspect
from typing import Any, TypeVar, overload

from . import _abi, _native
from ._abi import Struct, StructAt
from ._app_base import AppBase, app_locked
from ._errors import ArgumentTypeError, HandleError, UnknownTypeError
from ._guest import Guest
from ._method_calls import reflected_methods
from ._method_exports import exports_of, is_exported
from ._packing import Packed
from ._schema import LIBRARY_PREFIX, Category, schema_of
from ._world import World

T = TypeVar("T")


def _is_declared(cls: object) -> bool:
    return hasattr(cls, "_wb_schema")


class _Cells:
    """Frees the cells of a definition's methods when the library lets go of the definition."""

    def __init__(self) -> None:
        self.addresses: list[int] = []
        self._release = _native.cell_release

    def __del__(self) -> None:
        for address in self.addresses:
            self._release(address)


class Resources(AppBase):
    @overload
    def resource(self, type: type[T]) -> T: ...
    @overload
    def resource(self, type: str) -> Any: ...
    def resource(self, type: type[T] | str) -> Any:
        """The live resource, with its reflected methods: a view of its value, or the object that was inserted."""
        if not inspect.isclass(type) and not isinstance(type, str):
            raise ArgumentTypeError(f"a resource goes by its class or its name, not by {type!r:.80}")
        return self._keeper._locked(self._resource, type, True)

    def _resource_id(self, key: object) -> int:
        if isinstance(key, str):
            layout = self.world._layout(key)
            is_other = layout.info.category is not Category.RESOURCE
            return (is_other and self.world._find_exactly(LIBRARY_PREFIX + key)) or layout.id
        if _is_declared(key):
            return self.world._id(key)
        if not isinstance(key, type):
            raise ArgumentTypeError(f"a resource goes by its class or its name, not by {key!r:.80}")
        if type_id := self.world._find_exactly(key.__name__):
            return type_id
        raise UnknownTypeError(f"the app has no resource {key.__name__}: give one to insert_resource")

    def _full_name(self, key: object, type_id: int) -> object:
        return self.world._codec(type_id).name if isinstance(key, str) else key

    def _holder(self, type_id: int) -> World:
        """The world that a resource's strings and lists belong to."""
        return self._world_at(self._ask(_native.wb_app_resource_world, type_id))

    def _resource(self, key: object, marks: bool) -> Any:
        cached = self._resources.get((key, marks))
        type_id = cached[0] if cached else self._resource_id(key)
        self._ask(_native.wb_app_resource_get, type_id)
        if cell := self._own_object(type_id):
            return _native.cell_object(cell)
        holder = _native.wb_app_resource_world(self._handle, type_id)
        definition = _native.wb_app_resource_describe(self._handle, type_id)
        stamp = (holder, _native.wb_type_describe(holder, type_id), definition)
        if cached is None or cached[1] != stamp:
            cached = self._resources[key, marks] = (type_id, stamp, self._make_view(key, type_id, definition, marks))
        return cached[2]

    def _own_object(self, type_id: int) -> int:
        """The cell of an object that Python inserted, or 0."""
        if not _native.wb_app_resource_object(self._handle, type_id, None):
            return 0
        guest = bytearray(8)
        cell: int = _native.wb_app_resource_object(self._handle, type_id, guest)
        return cell if memoryview(guest).cast("Q")[0] in self._keeper.guests else 0

    def _make_view(self, key: object, type_id: int, definition: int, marks: bool) -> Any:
        holder = self._holder(type_id)
        layout = holder._codec(key if _is_declared(key) else type_id)
        is_in_world = holder is self.world

        def locate(writable: bool) -> int:
            # Through the holder, which lets in the workers of a parallel run. The app itself would not.
            if is_in_world and holder._ask(_native.wb_app_world, self._handle) != holder._handle:
                raise HandleError(f"this part of {layout.name} was in the world that the app has left: get it again")
            if writable and not marks:
                return holder._ask(_native.wb_resource_mut, holder._handle, type_id)
            find = _native.wb_app_resource_mut if writable else _native.wb_app_resource_get
            return holder._ask(find, self._handle, type_id)

        methods = {
            function.__name__: function
            for function in reflected_methods(self, type_id, StructAt("wb_resource_desc", definition))
            if not is_exported(inspect.getattr_static(layout.cls, function.__name__, None))
        }
        view = layout.view(holder, locate)
        members: dict[str, Any] = {
            "__slots__": (),
            "__doc__": StructAt("wb_resource_desc", definition).doc or layout.cls.__doc__,
        }
        if is_in_world:
            members["_wb_ref"] = self._following(key, holder, view._wb_ref, marks)
        if StructAt("wb_resource_desc", definition).flags & _native.WB_RESOURCE_EVENTS:
            members |= {attribute: self._copying(layout.cls, type_id, attribute) for attribute in layout.fields}
        made: Any = object.__new__(type(layout.cls.__name__, (type(view),), members | methods))
        if not is_in_world:
            object.__setattr__(made, "_wb_ref", view._wb_ref)
        return made

    def _copying(self, cls: type, type_id: int, attribute: str) -> property:
        """The events of a frame come out as copies, since a live item that was kept would show a later frame's."""

        def read(world: World) -> object:
            value = world._codec(cls).decode(world, self._ask(_native.wb_app_resource_get, type_id))
            return getattr(value, attribute)

        return property(lambda view: self.world._locked(read, self.world))

    def _following(self, key: object, holder: World, ref: object, marks: bool) -> property:
        """A view of a world-scoped resource that is kept across a travel goes on to the new world's value."""

        def find(view: object) -> object:
            is_current = holder._locked(_native.wb_app_world, self._handle) == holder._handle
            return ref if is_current else self._keeper._locked(self._resource, key, marks)._wb_ref

        return property(find)

    def _declare_resource(self, key: object) -> int:
        """A resource's id. A plain class gets a type without fields, for an object that is yet to be inserted."""
        world = self.world
        if isinstance(key, type) and not _is_declared(key) and not world._find_exactly(key.__name__):
            desc = Struct("wb_type_desc", name=key.__name__, category=_native.WB_CATEGORY_RESOURCE)
            world._call(_native.wb_register_all, world._handle, desc.memory, 1, None)
        type_id = self._resource_id(key)
        if isinstance(key, type):
            known = StructAt("wb_resource_desc", self._ask(_native.wb_app_resource_describe, type_id))
            has_more = not _is_declared(key) or any(is_exported(member) for _, member in inspect.getmembers_static(key))
            if has_more and not known.flags and not known.method_count:
                self._define(key, type_id, 0 if _is_declared(key) else _native.WB_RESOURCE_REQUIRED, None)
        return type_id

    @app_locked
    def define_resource(
        self, type: type, *, required: bool = False, events: bool = False, guest: Guest | None = None
    ) -> None:
        """Says more of a registered resource. Reading a `required` one is an error until it is inserted.

        With `events` it shows this frame's events, and in a fixed step those that no step has seen. Its class is
        world-scoped and transient, its only field is a list of an event, and `world.send` feeds it.
        """
        flags = (_native.WB_RESOURCE_REQUIRED if required else 0) | (_native.WB_RESOURCE_EVENTS if events else 0)
        self._define(type, self.world._id(schema_of(type).cls), flags, guest)

    def _define(self, cls: type, type_id: int, flags: int, guest: Guest | None) -> None:
        world, cells, methods = self.world, _Cells(), []
        with contextlib.ExitStack() as held:
            for export in exports_of(self._keeper, world, cls, type_id):
                cells.addresses.append(_native.cell_create(self._keeper, (export,)))
                params = export.descriptors(world, held)
                members = {"params": _abi.struct_table(params), "param_count": len(params), "user": cells.addresses[-1]}
                methods.append(
                    Struct("wb_method_desc", name=export.name, doc=export.doc, callback=_native.ON_METHOD, **members)
                )
            table = {"methods": _abi.struct_table(methods), "method_count": len(methods), "doc": inspect.getdoc(cls)}

            def give(cell: int) -> None:
                owner = {"user": cell, "release": _native.RELEASE_CELL, "guest": self._guest(guest)}
                desc = Struct("wb_resource_desc", type=type_id, flags=flags, **table, **owner)
                self._call(_native.wb_app_resource_define, desc.memory)

            self._hand_over(cells, give)
        self._resources.clear()

    def _keep_results(self, type_id: int) -> contextlib.ExitStack:
        """Lets go of what a resource's last method returned to another language, and holds what this one does."""
        if type_id in self._results:
            self._results[type_id].close()
        return self._results.setdefault(type_id, contextlib.ExitStack())

    @app_locked
    def insert_resource(self, resource: object, type: type | str | None = None, *, guest: Guest | None = None) -> None:
        """Inserts a resource, under its class or under `type`, in place of an earlier insertion.

        The value of a `@wb.resource` is copied. Any other object is kept as it is, and `resource` gives it back.
        """
        if inspect.isclass(resource):
            raise ArgumentTypeError(f"insert_resource takes a value, such as {resource.__name__}(), not the class")
        key = resource.__class__ if type is None else type
        if _is_declared(resource):
            self.world.register_all(resource.__class__)
        type_id, owner = self._declare_resource(key), self._guest(guest)
        insert = _native.wb_app_resource_insert
        if _is_declared(resource):
            with Packed(self._holder(type_id), key, resource) as packed:
                self._call(insert, type_id, packed.memory, None, None, owner)
        else:
            self._keeper.guests.add(owner)
            self._hand_over(resource, lambda cell: self._call(insert, type_id, None, cell, _native.RELEASE_CELL, owner))

    @app_locked
    def set_resource(self, resource: object, value: object = None) -> None:
        """Replaces a resource by a value, or by the default if given only its class."""
        key = resource if isinstance(resource, type | str) else resource.__class__
        value = value if key is resource else resource
        type_id = self._resource_id(key)
        if self._own_object(type_id):
            if value is None:
                raise ArgumentTypeError(f"{key!r:.80} is a live object, which has no default: give another object")
            self.insert_resource(value, key)
            return
        with Packed(self._holder(type_id), self._full_name(key, type_id), value) as packed:
            self._call(_native.wb_app_resource_set, type_id, packed.memory)

    @app_locked
    def remove_resource(self, type: type | str) -> None:
        """Undoes an insertion, and resets the value to its default."""
        self._call(_native.wb_app_resource_remove, self._resource_id(type))

    @app_locked
    def resource_inserted(self, type: type | str) -> bool:
        """Whether the resource was inserted. A value that was made from the default does not count."""
        try:
            type_id = self._resource_id(type)
        except UnknownTypeError:
            return False
        return bool(self._ask(_native.wb_app_resource_is_inserted, type_id))

    @app_locked
    def resource_changes(self, type: type | str) -> int:
        """How often the resource was changed. Compare it with an earlier answer."""
        return self._ask(_native.wb_app_resource_changes, self._resource_id(type))

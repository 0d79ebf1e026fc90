"""The decorators that turn classes into types, and the types that every world has."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias, TypeVar, dataclass_transform, overload

from . import _native
from ._errors import DefinitionError
from ._fields import Scalar, field, former_names, parse
from ._schema import Category, Schema, declare, declare_enum, schema_of

if TYPE_CHECKING:
    from ._notices import Notice

T = TypeVar("T")
Names: TypeAlias = str | Iterable[str]
Hook: TypeAlias = "Callable[[Notice], object] | None"


class Decorator(Protocol):
    def __call__(self, cls: type[T], /) -> type[T]: ...


def _decorate(cls: Any, category: Category, name: str | None, was: Names, **details: Any) -> Any:
    if name is not None and not isinstance(name, str):
        raise DefinitionError(f"a type's name must be a str, not {name!r}")

    def apply(given: Any) -> Any:
        stored = getattr(given, "__name__", "") if name is None else name
        schema = Schema(stored, category, was=former_names(was), **details)
        return declare_enum(given, schema).cls if category is Category.ENUM else declare(given, schema)

    return apply if cls is None else apply(cls)


def _flags(transient: bool, tracked: bool = False) -> int:
    return (_native.WB_TYPE_TRANSIENT if transient else 0) | (_native.WB_TYPE_TRACKED if tracked else 0)


def _hooks(**hooks: Hook) -> dict[str, Hook]:
    return {name: hook for name, hook in hooks.items() if hook is not None}


def _choice(keyword: str, given: str, flags: dict[str, int]) -> int:
    if not isinstance(given, str) or given not in flags:
        raise DefinitionError(f"{keyword} must be {' or '.join(map(repr, flags))}, not {given!r}")
    return flags[given]


# fmt: off
@overload
def component(cls: type[T], /) -> type[T]: ...
@overload
def component(*, name: str | None = None, was: Names = (), version: int = 0, tracked: bool = False,
              transient: bool = False, on_add: Hook = None, on_set: Hook = None, on_remove: Hook = None,
              ) -> Decorator: ...
@dataclass_transform(field_specifiers=(field,))
def component(cls: Any = None, /, *, name: str | None = None, was: Names = (), version: int = 0, tracked: bool = False,
              transient: bool = False, on_add: Hook = None, on_set: Hook = None, on_remove: Hook = None) -> Any:
    """Declares data that entities can have. The class becomes a dataclass.

    `name` identifies the type in snapshots and other languages, and `was` gives its former names. `tracked` allows
    change terms in queries. A `transient` type is never saved or hashed. The hooks run before any observer.
    """
    return _decorate(cls, Category.COMPONENT, name, was, version=version, flags=_flags(transient, tracked),
                     hooks=_hooks(on_add=on_add, on_set=on_set, on_remove=on_remove))


@overload
def list_component(cls: type[T], /) -> type[T]: ...
@overload
def list_component(*, name: str | None = None, was: Names = (), version: int = 0, tracked: bool = False,
                   transient: bool = False, on_add: Hook = None, on_set: Hook = None, on_remove: Hook = None,
                   ) -> Decorator: ...
@dataclass_transform(field_specifiers=(field,))
def list_component(cls: Any = None, /, *, name: str | None = None, was: Names = (), version: int = 0,
                   tracked: bool = False, transient: bool = False, on_add: Hook = None, on_set: Hook = None,
                   on_remove: Hook = None) -> Any:
    """Declares a component whose only field is a list."""
    return _decorate(cls, Category.LIST, name, was, version=version, flags=_flags(transient, tracked),
                     hooks=_hooks(on_add=on_add, on_set=on_set, on_remove=on_remove))


@overload
def tag(cls: type[T], /) -> type[T]: ...
@overload
def tag(*, name: str | None = None, was: Names = (), tracked: bool = False, transient: bool = False,
        on_add: Hook = None, on_remove: Hook = None) -> Decorator: ...
def tag(cls: Any = None, /, *, name: str | None = None, was: Names = (), tracked: bool = False, transient: bool = False,
        on_add: Hook = None, on_remove: Hook = None) -> Any:
    """Declares a component without data."""
    return _decorate(cls, Category.TAG, name, was, flags=_flags(transient, tracked),
                     hooks=_hooks(on_add=on_add, on_remove=on_remove))


@overload
def relation(cls: type[T], /) -> type[T]: ...
@overload
def relation(*, many: bool = False, on_target_destroyed: Literal["unlink", "destroy"] = "unlink",
             name: str | None = None, was: Names = (), tracked: bool = False, transient: bool = False,
             on_set: Hook = None, on_remove: Hook = None) -> Decorator: ...
def relation(cls: Any = None, /, *, many: bool = False, on_target_destroyed: str = "unlink", name: str | None = None,
             was: Names = (), tracked: bool = False, transient: bool = False, on_set: Hook = None,
             on_remove: Hook = None) -> Any:
    """Declares a link from a source entity to one target, or to `many`."""
    policies = {"unlink": 0, "destroy": _native.WB_TYPE_DESTROY_WITH_TARGET}
    flags = _choice("on_target_destroyed", on_target_destroyed, policies) | _flags(transient, tracked)
    return _decorate(cls, Category.RELATION, name, was, flags=flags | (_native.WB_TYPE_MANY_TARGETS if many else 0),
                     hooks=_hooks(on_set=on_set, on_remove=on_remove))


@overload
def kind(cls: type[T], /) -> type[T]: ...
@overload
def kind(*, name: str | None = None, was: Names = (), on_create: Hook = None, on_destroy: Hook = None,
         ) -> Decorator: ...
def kind(cls: Any = None, /, *, name: str | None = None, was: Names = (), on_create: Hook = None,
         on_destroy: Hook = None) -> Any:
    """Declares an entity kind. Entities of one kind lie together in memory."""
    return _decorate(cls, Category.KIND, name, was, hooks=_hooks(on_add=on_create, on_remove=on_destroy))


@overload
def event(cls: type[T], /) -> type[T]: ...
@overload
def event(*, name: str | None = None, was: Names = (), version: int = 0, capacity: int = 0) -> Decorator: ...
@dataclass_transform(field_specifiers=(field,))
def event(cls: Any = None, /, *, name: str | None = None, was: Names = (), version: int = 0, capacity: int = 0) -> Any:
    """Declares a payload for `trigger` and `send`. Its channel keeps `capacity` unread events: 131,072 by default."""
    return _decorate(cls, Category.EVENT, name, was, version=version, event_capacity=capacity)


@overload
def resource(cls: type[T], /) -> type[T]: ...
@overload
def resource(*, scope: Literal["app", "world"] = "app", name: str | None = None, was: Names = (), version: int = 0,
             transient: bool = False) -> Decorator: ...
@dataclass_transform(field_specifiers=(field,))
def resource(cls: Any = None, /, *, scope: str = "app", name: str | None = None, was: Names = (), version: int = 0,
             transient: bool = False) -> Any:
    """Declares a value of which there is one. In an app it survives travel, unless its `scope` is "world"."""
    flags = _choice("scope", scope, {"app": 0, "world": _native.WB_TYPE_WORLD_SCOPE}) | _flags(transient)
    return _decorate(cls, Category.RESOURCE, name, was, version=version, flags=flags)


@overload
def struct(cls: type[T], /) -> type[T]: ...
@overload
def struct(*, name: str | None = None, was: Names = (), version: int = 0) -> Decorator: ...
@dataclass_transform(field_specifiers=(field,))
def struct(cls: Any = None, /, *, name: str | None = None, was: Names = (), version: int = 0) -> Any:
    """Declares a value for use in fields. It is registered with the types that use it."""
    return _decorate(cls, Category.STRUCT, name, was, version=version)


@overload
def enum(cls: type[T], /) -> type[T]: ...
@overload
def enum(*, name: str | None = None, was: Names = (), underlying: object = None) -> Decorator: ...
def enum(cls: Any = None, /, *, name: str | None = None, was: Names = (), underlying: object = None) -> Any:
    """Gives an IntEnum a stored name or an `underlying` integer type. One that needs neither needs no decorator."""
    stored = None if underlying is None else parse(underlying, str.encode)
    if stored is not None and not (isinstance(stored, Scalar) and stored.name[1:].isdigit() and stored.name[0] != "f"):
        raise DefinitionError(f"underlying must be an integer type such as wb.u8, not {underlying!r}")
    return _decorate(cls, Category.ENUM, name, was, underlying=stored)
# fmt: on


@tag
class Disabled:
    """Queries and observers skip an entity with this tag, unless they ask for it."""


@tag
class Abstract:
    """Marks a template. Queries and observers skip it, unless they ask for it."""


@relation(on_target_destroyed="destroy")
class ChildOf:
    """Links a child to its parent. It refuses cycles, and children die with their parent."""


@kind(name="Default")
class DefaultKind:
    """The kind of an entity that was given no other."""


BUILTINS: dict[str, type] = {schema_of(cls).name: cls for cls in (Disabled, Abstract, ChildOf, DefaultKind)}
for _builtin in BUILTINS.values():
    schema_of(_builtin).builtin = True

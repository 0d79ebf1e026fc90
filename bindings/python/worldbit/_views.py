"""The classes of values that come out of a world: read-only copies, and live views.

Both subclass the user's class and give it as their `__class__`, so its methods, equality and repr work on them.
"""

import copy
from collections.abc import Iterable, Iterator, MutableSequence, Sequence
from typing import Any, NoReturn, SupportsIndex

from . import _native
from ._errors import ArgumentTypeError, Error, FieldError, RangeError, ReadOnlyError
from ._schema import Category, Schema


class _Made(dict[tuple[str, ...] | None, type]):
    """The subclasses made for one class: live ones by their attributes, and the read-only one under None."""

    def __reduce__(self) -> tuple[Any, ...]:
        """They cannot be pickled, and cloudpickle takes along all that a script's class holds."""
        return _Made, ()


def _made_for(cls: type) -> _Made:
    if "_wb_made" not in vars(cls):
        type.__setattr__(cls, "_wb_made", _Made())
    made: _Made = vars(cls)["_wb_made"]
    return made


def _rebuild(cls: type, values: dict[str, object]) -> object:
    instance: object = object.__new__(cls)
    for attribute, value in values.items():
        object.__setattr__(instance, attribute, copy.copy(value))
    return instance


def _subclass(schema: Schema, members: dict[str, object]) -> type:
    cls = schema.cls

    def reduce(self: object, protocol: int) -> tuple[object, ...]:
        """Copying or pickling gives an ordinary, writable instance."""
        return _rebuild, (cls, {field.attribute: getattr(self, field.attribute) for field in schema.fields})

    common = {"__class__": property(lambda self: cls), "__reduce_ex__": reduce, "__module__": cls.__module__}
    return type(cls.__name__, (cls,), {**common, **members})


def read_only_class(schema: Schema) -> type:
    def refuse(self: object, attribute: str, value: object = None) -> NoReturn:
        raise ReadOnlyError(
            f"this {schema.name} is a read-only copy, so the world would not see the new {attribute}: write through "
            + (
                "world.mut_resource(type) or a wb.ResMut[...] parameter, or give set_resource a new value"
                if schema.category is Category.RESOURCE
                else "world.mut(entity, type) or a wb.Mut[...] term, or give world.set a new value"
            )
        )

    made = _made_for(schema.cls)
    if None not in made:
        made[None] = _subclass(schema, {"__slots__": (), "__setattr__": refuse, "__delattr__": refuse})
    return made[None]


def live_class(schema: Schema, attributes: tuple[str, ...]) -> type:
    """`attributes` are in the order of the world's fields."""
    made = _made_for(schema.cls)
    if attributes not in made:
        made[attributes] = _make_live_class(schema, attributes)
    return made[attributes]


def _make_live_class(schema: Schema, attributes: tuple[str, ...]) -> type:
    indexes = {attribute: index for index, attribute in enumerate(attributes)}

    def write(self: Any, attribute: str, value: object) -> None:
        if attribute in indexes:
            try:
                self._wb_ref.write(indexes[attribute], value)
            except Error as error:
                blame(error, schema.name, attribute)
                raise
        elif isinstance(getattr(schema.cls, attribute, None), property):
            object.__setattr__(self, attribute, value)
        else:
            raise FieldError(f"{schema.name} has no field {attribute!r}; it has {', '.join(attributes)}")

    def reader(index: int) -> property:
        return property(lambda self: self._wb_ref.read(index))

    readers = {attribute: reader(index) for attribute, index in indexes.items()}
    return _subclass(schema, {"__slots__": ("_wb_ref",), "__setattr__": write, **readers})


def blame(error: BaseException, name: str, attribute: str) -> None:
    """Says in an error about a value which field the value was meant for."""
    if isinstance(error, ArgumentTypeError | RangeError):
        error.args = (f"{name}.{attribute}: {error}",)


class ReadOnlyList(list[Any]):
    """A list or a fixed array in a read-only copy."""

    __slots__ = ()

    def _refuse(self, *args: object, **keywords: object) -> NoReturn:
        raise ReadOnlyError("this list is a read-only copy: edit the one in world.mut(entity, type) instead")

    append = extend = insert = remove = pop = clear = sort = reverse = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse

    def __eq__(self, other: object) -> bool:
        return super().__eq__(list(other) if isinstance(other, tuple) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return list, ([copy.copy(item) for item in self],)


class LiveList(MutableSequence[Any]):
    """A list in a live view. Its items are live too."""

    __slots__ = ("_wb_ref",)
    _wb_ref: _native.Ref

    def __len__(self) -> int:
        return self._wb_ref.length()

    def _position(self, index: Any) -> int:
        if not isinstance(index, SupportsIndex):
            raise ArgumentTypeError(f"a list's index must be an integer or a slice, not {index!r}")
        position = index.__index__()
        return position + len(self) if -len(self) <= position < 0 else position

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return self.copy()[index]
        return self._wb_ref.read(self._position(index))

    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(index, slice):
            items = self.copy()
            items[index] = value
            self._replace(items)
        else:
            self._wb_ref.write(self._position(index), value)

    def __delitem__(self, index: Any) -> None:
        if isinstance(index, slice):
            items = self.copy()
            del items[index]
            self._replace(items)
        else:
            position = self._position(index)
            self._wb_ref.read(position)
            self._erase(position, 1)

    def __iter__(self) -> Iterator[Any]:
        position = 0
        while position < len(self):
            yield self._wb_ref.read(position)
            position += 1

    def _insert(self, position: int, items: Iterable[object]) -> None:
        self._wb_ref.insert(position, items)

    def _erase(self, position: int, count: int) -> None:
        self._wb_ref.erase(position, count)

    def _replace(self, items: list[Any]) -> None:
        # Inserting comes first, because it is the step that can fail.
        count = len(self)
        self._insert(count, items)
        self._erase(0, count)

    def insert(self, index: int, value: Any) -> None:
        self._insert(min(max(self._position(index), 0), len(self)), (value,))

    def extend(self, values: Iterable[Any]) -> None:
        self._insert(len(self), values)

    def pop(self, index: int = -1) -> Any:
        value = copy.copy(self[index])
        del self[index]
        return value

    def swap_remove(self, index: int) -> Any:
        """Removes an item by moving the last into its place."""
        value = copy.copy(self[index])
        self[index] = self[-1]
        del self[-1]
        return value

    def clear(self) -> None:
        self._erase(0, len(self))

    def reverse(self) -> None:
        self._replace(self.copy()[::-1])

    def sort(self, *, key: Any = None, reverse: bool = False) -> None:
        self._replace(sorted(self.copy(), key=key, reverse=reverse))

    def copy(self) -> list[Any]:
        return [copy.copy(item) for item in self._wb_ref.copy()]

    def __add__(self, other: Iterable[Any]) -> list[Any]:
        return [*self.copy(), *other]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and not isinstance(other, str) and self.copy() == list(other)

    def __repr__(self) -> str:
        return repr(self.copy())

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return list, (self.copy(),)


class LiveArray(LiveList):
    """A fixed array in a live view."""

    __slots__ = ()

    def _insert(self, position: int, items: Iterable[object]) -> NoReturn:
        raise RangeError(f"a fixed array always has {len(self)} items: declare a list[...] to change its length")

    def _erase(self, position: int, count: int) -> NoReturn:
        self._insert(position, ())

    def _replace(self, items: list[Any]) -> None:
        if len(items) != len(self):
            self._insert(0, ())
        for position, item in enumerate(items):
            self[position] = item

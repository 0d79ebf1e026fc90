"""What a pickled world holds beside its snapshot: its types, and those of their classes that a pickle can name."""

import functools
import sys
from collections.abc import Iterable

from . import _abi, _native
from ._descriptors import redescribe
from ._reflection import TypeInfo
from ._registry import Registry
from ._schema import schema_of


def importable_classes(world: Registry) -> list[type]:
    """The others, such as those declared in a function, are met again by name when they are next used."""

    def is_importable(cls: type) -> bool:
        module = sys.modules.get(cls.__module__)
        found: object = functools.reduce(
            lambda holder, name: getattr(holder, name, None), cls.__qualname__.split("."), module
        )
        return found is cls

    return [cls for cls in world._classes.values() if is_importable(cls)]


def register_reflected(world: Registry, types: Iterable[TypeInfo], classes: Iterable[type]) -> None:
    """Registers another world's types, under the same ids."""
    table = [redescribe(info) for info in types if info.id >= _native.WB_FIRST_USER_TYPE]
    world._call(_native.wb_register_all, world._handle, _abi.struct_table(table), len(table), None)
    schemas = [schema_of(cls) for cls in classes]
    world._use_classes(schemas)
    world._install_hooks(schemas)

"""Lists the public names of the Python package, for test_names.py."""

import argparse
import dataclasses
import enum
import importlib
import inspect
import pkgutil
import types

import worldbit
from worldbit import _command

MADE_BY_USERS = {"App", "Engine", "Guest", "Snapshot", "Stage", "World"}
PROTOCOLS = {"__array__", "__contains__", "__enter__", "__getitem__", "__iter__", "__len__"}


def marked(line, doc):
    return line if doc else f"{line} has no contract"


def function_line(name, function):
    """A keyword can be a parameter's name, so those count too."""
    signature = inspect.signature(function)
    bare = [each.replace(annotation=each.empty, default=each.empty) for each in signature.parameters.values()]
    return marked(f"{name}{inspect.Signature(bare)}", function.__doc__)


def class_lines(name, cls):
    # A dataclass and an enum make up a docstring where there is none.
    yield marked(name, cls.__doc__ and not cls.__doc__.startswith((f"{cls.__name__}(", "An enumeration")))
    own = [base for base in reversed(cls.__mro__) if base.__module__.startswith("worldbit")]
    members = dict.fromkeys(key for base in own for key in inspect.get_annotations(base))
    members |= {key: value for base in own for key, value in vars(base).items()}
    members |= dict.fromkeys(cls.__members__ if issubclass(cls, enum.Enum) else ())
    if "__init__" in members and not dataclasses.is_dataclass(cls) and name.rpartition(".")[2] in MADE_BY_USERS:
        yield function_line(name, cls.__init__)
    for key, member in members.items():
        if key.startswith("_"):
            yield from [f"{name}.{key}"] if key in PROTOCOLS else []
            continue
        if inspect.isroutine(member) and not hasattr(member, "func"):
            yield function_line(f"{name}.{key}", getattr(cls, key))
        else:
            is_property = isinstance(member, property) or hasattr(member, "func")
            yield marked(f"{name}.{key}", not is_property or member.__doc__)


def module_lines(module):
    visible = {key for key, value in vars(module).items() if not isinstance(value, types.ModuleType)}
    is_package = hasattr(module, "__path__")
    for key in {*module.__all__, *(key for key in visible if is_package and not key.startswith("_"))}:
        name, value = f"{module.__name__}.{key}", getattr(module, key)
        if inspect.isfunction(value):
            yield function_line(name, value)
        elif inspect.isclass(value) and value.__module__.startswith("worldbit"):
            yield from class_lines(name, value)
        else:
            yield name


def module_names(package):
    for found in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        if "._" not in found.name:
            yield found.name
            yield from module_names(importlib.import_module(found.name)) if found.ispkg else ()


def command_lines():
    (commands,) = (each for each in _command.make_parser()._actions if isinstance(each, argparse._SubParsersAction))
    for name, parser in commands.choices.items():
        yield marked(f"$ worldbit {name}", parser.description)
        for action in parser._actions[1:]:
            yield from (marked(f"$ worldbit {name} {flag}", action.help) for flag in action.option_strings)


modules = (
    worldbit,
    *(importlib.import_module(f"worldbit.{each}") for each in ("particles", "physics", "plugins", "wrapping")),
)
print(
    *{*module_names(worldbit), *command_lines(), *(line for each in modules for line in module_lines(each))}, sep="\n"
)

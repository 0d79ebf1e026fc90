"""The exceptions. Each is an `Error`, and also the builtin that a Python programmer would catch."""

from collections.abc import Mapping
from typing import ClassVar


class Error(Exception):
    """The base of every failure. Nothing has changed, unless it is a `PartialError`."""

    status: ClassVar[int] = -1
    """The `wb_status` of the C library."""

    def __str__(self) -> str:
        # KeyError would put the message in quotes.
        return str(self.args[0]) if len(self.args) == 1 else super().__str__()


class ArgumentError(Error, ValueError):
    """A value that makes no sense."""


class ArgumentTypeError(Error, TypeError):
    """A Python value of the wrong type."""


class ReadOnlyError(Error, AttributeError, TypeError):
    """A write to a copy, which the world would never see."""


class HandleError(Error, ValueError, RuntimeError):
    """The world, or the thing made from it, is closed."""

    status = -2


class StateError(Error, RuntimeError):
    """Not allowed at this point of the object's life."""

    status = -3


class BusyError(Error, RuntimeError):
    """Not allowed inside this callback, during this loop, while frozen, or while another thread uses the world."""

    status = -4


class OutOfMemoryError(Error, MemoryError):
    """Memory ran out."""

    status = -5


class DeadError(Error, KeyError):
    """The entity was destroyed, or never existed."""

    status = -6


class UnloadedError(Error, KeyError):
    """The entity exists, but its data is not in memory."""

    status = -7


class UnknownTypeError(Error, TypeError, KeyError):
    """The type is not registered, or is of the wrong category for the call."""

    status = -8


class DefinitionError(Error, TypeError, ValueError):
    """A type's definition is malformed, or differs from the registered one."""

    status = -9


class ExistsError(Error, ValueError):
    """The name, id, cluster or chunk is taken."""

    status = -10


class MissingError(Error, KeyError):
    """No such component, field, cluster, chunk or other named thing."""

    status = -11


class FieldError(MissingError, AttributeError):
    """A view or a column has no such field."""


class RangeError(Error, ValueError, IndexError, OverflowError):
    """An index is out of bounds, or a value does not fit its field."""

    status = -12


class FullError(Error, RuntimeError):
    """No free slot or chunk, or another named limit was reached."""

    status = -13


class OwnerError(Error, ValueError):
    """The chunk's owner does not allow this way of creating an entity."""

    status = -14


class CycleError(Error, ValueError):
    """The change would make a forbidden cycle."""

    status = -15


class CallbackError(Error, RuntimeError):
    """A callback in another language failed. A Python callback's own exception is raised instead of this."""

    status = -16


class FileError(Error, OSError):
    """A file or stream could not be read or written."""

    status = -17


class MissingFileError(FileError, FileNotFoundError):
    """There is no such file or folder."""


class CorruptError(Error, ValueError):
    """Stored data is truncated, damaged or inconsistent."""

    status = -18


class VersionError(Error, ValueError):
    """The data or module needs a newer library."""

    status = -19


class MigrationError(Error, ValueError):
    """A stored value cannot be converted to the registered type."""

    status = -20


class MismatchError(Error, ValueError):
    """The delta, checkpoint or commands were made for another state."""

    status = -21


class PartialError(Error, RuntimeError):
    """The change stood, a callback after it failed, and the world is valid."""

    status = 1


class CascadeError(PartialError):
    """Changes made by observers failed, or ran away and were stopped."""

    status = 2


class CommandsError(PartialError):
    """Some commands of a buffer failed. The others were applied."""

    status = 3


class TravelError(PartialError):
    """A travel failed. The frame ran in the world that the travel began in."""

    status = 4


_WRONG_TYPE, _READ_ONLY = -1000, -1001  # WBPY_WRONG_TYPE and WBPY_READ_ONLY in native.h

_BY_STATUS: dict[int, type[Error]] = {
    **{cls.status: cls for cls in (*Error.__subclasses__(), *PartialError.__subclasses__())},
    ArgumentError.status: ArgumentError,
    _WRONG_TYPE: ArgumentTypeError,
    _READ_ONLY: ReadOnlyError,
}

# The library's messages give the way out in C.
_IN_PYTHON = {
    "wb_world_initialize": "initialize()",
    "with open types": "with open_types=True",
    "register it as tracked": "declare it with tracked=True",
    "WB_WORLD_TRACK_CREATED": "track_created=True",
    "WB_OWNER_": "wb.ChunkOwner.",
    "wb_link": "link()",
    "wb_target": "target()",
    "choose to skip or adopt unknown types": "load with unknown='skip' or unknown='adopt'",
    "give it another name, or redefine it": "declare it with another name=, or redefine() it if both are yours",
    "the world handle is stale: it, or what owned it, was destroyed": (
        "the world is closed; if it was an app's, a travel may have replaced it: ask app.world again"
    ),
    "the app handle is stale: it, or what owned it, was destroyed": "the app is closed",
    "handle is stale: it, or what owned it, was destroyed": "is closed, or its world was closed or left by a travel",
}


def check_keywords(given: Mapping[str, object], known: type, complaint: str) -> None:
    """Refuses keywords that are no members of a TypedDict. `complaint` reads like "a world has no option"."""
    if unknown := given.keys() - known.__annotations__.keys():
        raise ArgumentTypeError(f"{complaint} {min(unknown)}=; the choices are {', '.join(known.__annotations__)}")


def explain_read_only(error: BaseException) -> None:
    """Adds the likely cause to NumPy's refusal of a write, on its way out of a system or a run."""
    if type(error) is ValueError and "is read-only" in str(error):
        error.add_note("a query's arrays are read-only, unless their term is wb.Mut[...]")


def make_error(status: int, message: str) -> Error:
    """The exception for a status of the C library."""
    for in_c, in_python in _IN_PYTHON.items():
        message = message.replace(in_c, in_python)
    return _BY_STATUS.get(status, PartialError if status > 0 else Error)(message)


def check_target(target: object) -> object:
    """The library takes 0 for any target. Here that is `...`, since None and 0 are what a lookup that failed gives."""
    if target is None or target == 0:
        raise ArgumentError(f"the target is {target}, which is no entity: leave it out to mean every target")
    return 0 if target is ... else target

"""Baking sources into the files that are played."""

import enum
import itertools
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .. import _native
from .._abi import Struct, StructAt
from .._errors import MissingFileError, PartialError
from .._registry import Registry
from ._values import PathLike, absolute


@dataclass(frozen=True)
class Backend:
    """One source format that the library bakes and plays."""

    name: str
    source_extension: str
    baked_extension: str


def backends() -> tuple[Backend, ...]:
    """The backends that the library was built with."""
    addresses = itertools.takewhile(bool, map(_native.wb_particle_backend_at, itertools.count()))
    found = (StructAt("wb_particle_backend", address) for address in addresses)
    return tuple(Backend(each.name, each.source_extension, each.baked_extension) for each in found)


class Outcome(enum.IntEnum):
    """What a bake did with one source."""

    BAKED = _native.WB_PARTICLE_BAKED
    UNCHANGED = _native.WB_PARTICLE_UNCHANGED
    FAILED = _native.WB_PARTICLE_FAILED
    REMOVED = _native.WB_PARTICLE_REMOVED
    """The source is gone, so its output was deleted."""


@dataclass(frozen=True)
class BakedFile:
    """What became of one source."""

    source: str
    """From the source folder, with `/`."""
    output: Path | None
    """None if it failed."""
    outcome: Outcome
    error: str
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class BakeReport:
    """What became of each source of a bake."""

    files: tuple[BakedFile, ...]

    def _sources(self, outcome: Outcome) -> list[str]:
        return [file.source for file in self.files if file.outcome is outcome]

    @property
    def baked(self) -> list[str]:
        """The sources that were baked."""
        return self._sources(Outcome.BAKED)

    @property
    def unchanged(self) -> list[str]:
        """The sources whose outputs were up to date."""
        return self._sources(Outcome.UNCHANGED)

    @property
    def removed(self) -> list[str]:
        """The sources that are gone, and whose outputs were deleted."""
        return self._sources(Outcome.REMOVED)

    @property
    def failed(self) -> dict[str, str]:
        """Each failed source's error."""
        return {file.source: file.error for file in self.files if file.outcome is Outcome.FAILED}

    @property
    def warnings(self) -> list[str]:
        """All of the files' warnings."""
        return [warning for file in self.files for warning in file.warnings]


class BakeError(PartialError, ValueError):
    """Some sources were refused. The others were baked, as `report` tells."""

    status = _native.WB_PARTIAL_FILES
    report: BakeReport


def _read_file(item: StructAt, folder: Path) -> BakedFile:
    outcome = Outcome(item.outcome)
    output = None if outcome is Outcome.FAILED else folder / item.output
    warnings = tuple(item.warnings.split("\n")) if item.warnings else ()
    return BakedFile(item.source, output, outcome, item.error, warnings)


def bake(
    source: PathLike,
    output: PathLike,
    *,
    root: PathLike | None = None,
    force: bool = False,
    strict: bool = False,
    check: bool = True,
    progress: Callable[[BakedFile, int, int], object] | None = None,
) -> BakeReport:
    """Bakes what is new or changed under the folder `source`, or one file, into the folder `output`.

    A bad file stops no other. Afterwards it raises `BakeError`, unless `check` is false. `force` bakes everything,
    and `strict` fails an effect that has warnings. `root` is the folder that one file's paths must stay in.
    `progress` is called with each file, how many are done, and how many there are.
    """
    if not os.path.exists(absolute(source)):
        raise MissingFileError(f"there is no {source} to bake")
    folder = Path(absolute(output))
    files: list[BakedFile] = []

    def hear(address: int) -> None:
        item = StructAt("wb_particle_bake_item", address)
        files.append(_read_file(item, folder))
        if progress is not None:
            progress(files[-1], item.done, item.total)

    flags = (_native.WB_PARTICLE_BAKE_FORCE if force else 0) | (_native.WB_PARTICLE_BAKE_STRICT if strict else 0)
    paths = {"source": absolute(source), "output": absolute(output), "root": None if root is None else absolute(root)}
    holder = Registry()
    with holder._lending(hear) as cell:
        desc = Struct("wb_particle_bake_desc", flags=flags, **paths, progress=_native.ON_BAKED, user=cell)
        status = _native.wb_particle_bake(desc.memory, None)
        message = _native.wb_last_error()
        _native.check(_native.WB_OK if status == BakeError.status else status)
    report = BakeReport(tuple(files))
    if status == BakeError.status and (check or not report.failed):
        error = BakeError("\n".join(report.failed.values()) or message)
        error.report = report
        raise error
    return report

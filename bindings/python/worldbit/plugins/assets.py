"""The plugin Assets. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit."""
# ruff: noqa
# fmt: off

import enum

import worldbit as wb
from worldbit import wrapping

__all__ = ["AssetEvent", "AssetStatus", "Assets", "AssetsEvents"]


@wrapping.declare_values("wb.AssetStatus", "i32", flags=32)
class AssetStatus(enum.IntEnum):
    """Whether an asset can be used."""

    LOADING = 0
    READY = 1
    """It stays so during a reload, and after one that failed."""
    FAILED = 2


@wrapping.declare_type("wb.Assets", wrapping.Category.RESOURCE, flags=32)
class Assets:
    """Files under root folders, loaded once and shared by counted handles."""

    def add_root(self, folder: wrapping.Path, first: bool = False) -> None:
        """
        Adds a folder to search, after those that are there.

        first: Search it before the others, as for a mod.
        """
        raise wrapping.unbound(self)

    def remove_root(self, folder: wrapping.Path) -> None:
        """Stops searching a folder. What was loaded stays."""
        raise wrapping.unbound(self)

    def root_count(self) -> int:
        """How many roots there are."""
        raise wrapping.unbound(self)

    def root(self, index: int) -> str:
        """The absolute path of a root, counting from 0 in the order of searching."""
        raise wrapping.unbound(self)

    def exists(self, path: wrapping.Path) -> bool:
        """
        Whether a root has a file at this path.

        path: Relative to a root, with `/` between names.
        """
        raise wrapping.unbound(self)

    def locate(self, path: wrapping.Path) -> str:
        """
        The absolute path of the file, for a library that opens files itself.

        path: Relative to a root, with `/` between names.
        """
        raise wrapping.unbound(self)

    def add_loader(self, extension: str, loader: wrapping.Callable[[str, bytes], wrapping.Object]) -> None:
        """
        Makes objects of the files with an extension, from their next load on.

        extension: Such as \".png\" or \".tar.gz\", in any case.
        loader: Gets the path and the file's bytes, and gives any object.
        """
        raise wrapping.unbound(self)

    def add_bytes_loader(self, extension: str, loader: wrapping.Callable[[str, bytes], wrapping.Bytes]) -> None:
        """
        Converts the bytes of the files with an extension.

        extension: Such as \".png\" or \".tar.gz\", in any case.
        loader: Gets the path and the file's bytes, and gives other bytes.
        """
        raise wrapping.unbound(self)

    def add_text_loader(self, extension: str) -> None:
        """
        Refuses the files with an extension unless they are UTF-8.

        extension: Such as \".png\" or \".tar.gz\", in any case.
        """
        raise wrapping.unbound(self)

    def remove_loader(self, extension: str) -> None:
        """
        Leaves the files with an extension as bytes.

        extension: Such as \".png\" or \".tar.gz\", in any case.
        """
        raise wrapping.unbound(self)

    def load(self, path: wrapping.Path) -> int:
        """
        Loads a file now, unless it is loaded, and takes a reference to its asset.

        path: Relative to a root, with `/` between names.
        """
        raise wrapping.unbound(self)

    def load_in_background(self, path: wrapping.Path) -> int:
        """
        Takes a reference to an asset that becomes ready when a later frame begins.

        path: Relative to a root, with `/` between names.
        """
        raise wrapping.unbound(self)

    def find(self, path: wrapping.Path) -> int:
        """
        The asset of a file, or 0. It takes no reference.

        path: Relative to a root, with `/` between names.
        """
        raise wrapping.unbound(self)

    def retain(self, asset: int) -> None:
        """Takes another reference."""
        raise wrapping.unbound(self)

    def release(self, asset: int) -> None:
        """Gives a reference back. With the last, the asset goes and its handle is stale."""
        raise wrapping.unbound(self)

    def wait(self, asset: int) -> None:
        """Finishes an asset's load now, and fails if that did."""
        raise wrapping.unbound(self)

    def wait_all(self) -> None:
        """Finishes every load now, and reports the first failure."""
        raise wrapping.unbound(self)

    def reload(self, asset: int) -> None:
        """Loads an asset again now. After a failure it keeps what it had."""
        raise wrapping.unbound(self)

    def invalidate(self, path: wrapping.Path = "") -> None:
        """
        Says that a file has changed. Its asset, if any, is loaded again in the background.

        path: By default, every asset.
        """
        raise wrapping.unbound(self)

    def pending(self) -> int:
        """How many loads are under way."""
        raise wrapping.unbound(self)

    def progress(self) -> float:
        """The finished share, from 0 to 1, of the loads since none was under way."""
        raise wrapping.unbound(self)

    def status(self, asset: int) -> AssetStatus:
        """Whether an asset can be used."""
        raise wrapping.unbound(self)

    def version(self, asset: int) -> int:
        """How often an asset was loaded with success."""
        raise wrapping.unbound(self)

    def references(self, asset: int) -> int:
        """How many references an asset has."""
        raise wrapping.unbound(self)

    def path_of(self, asset: int) -> str:
        """The path by which an asset was first asked for."""
        raise wrapping.unbound(self)

    def error_of(self, asset: int) -> str:
        """Why an asset's last load failed, or an empty text."""
        raise wrapping.unbound(self)

    def get_bytes(self, asset: int) -> bytes:
        """An asset's bytes. In C they are valid until it is loaded again or goes."""
        raise wrapping.unbound(self)

    def get_text(self, asset: int) -> str:
        """An asset's bytes as UTF-8 text, without a byte order mark."""
        raise wrapping.unbound(self)

    def get_object(self, asset: int) -> wrapping.Object:
        """The object that an asset's loader made."""
        raise wrapping.unbound(self)


@wrapping.declare_type("wb.AssetEvent", wrapping.Category.EVENT, flags=32, capacity=131072)
class AssetEvent:
    """A load has ended."""

    asset: wb.u64 = 0
    version: wb.u64 = 0
    """Above 1 after a reload."""
    path: str = ""
    error: str = ""
    """Why it failed; empty if it did not."""


@wrapping.declare_type("wb.AssetsEvents", wrapping.Category.RESOURCE, flags=49)
class AssetsEvents:
    """The loads in the background, and the reloads, that ended for this frame."""

    events: list[AssetEvent] = wb.field(default_factory=lambda: [])

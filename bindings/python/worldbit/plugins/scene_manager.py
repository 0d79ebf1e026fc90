"""The plugin SceneManager. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit."""
# ruff: noqa
# fmt: off

import enum

import worldbit as wb
from worldbit import wrapping

__all__ = ["SceneChange", "SceneEvent", "SceneInfo", "SceneManager", "SceneManagerEvents", "SceneStatus"]


@wrapping.declare_values("wb.SceneStatus", "i32", flags=32)
class SceneStatus(enum.IntEnum):
    """Whether a scene is loaded, and awake."""

    UNLOADED = 0
    AWAKE = 1
    ASLEEP = 2


@wrapping.declare_type("wb.SceneInfo", wrapping.Category.STRUCT, flags=32, layout=([0, 8, 16, 20, 24], 32, 8))
class SceneInfo:
    """A loaded scene."""

    name: str = ""
    url: str = ""
    """The name with the options that it was loaded with."""
    cluster: wb.u32 = 0
    active: bool = False
    asleep: bool = False


@wrapping.declare_type("wb.SceneManager", wrapping.Category.RESOURCE, flags=32)
class SceneManager:
    """
    Loads the app's levels into its world as scenes. A change that is asked for during a frame happens when the next
    begins.
    """

    def add_snapshot(self, name: str, data: wrapping.Bytes) -> None:
        """Adds a level from a snapshot's bytes. Every level of the app is a scene."""
        raise wrapping.unbound(self)

    def add_file(self, name: str, path: wrapping.Path) -> None:
        """
        Adds a level from a snapshot file, which is read at each load.

        path: Under a root of Assets.
        """
        raise wrapping.unbound(self)

    def load(self, scene: str) -> None:
        """
        Builds a scene anew as the active one, and unloads all others.

        scene: A level's name, perhaps with options, as in \"arena?mode=ctf#north\".
        """
        raise wrapping.unbound(self)

    def load_additive(self, scene: str) -> None:
        """
        Loads a scene beside the others, or wakes it.

        scene: A level's name, perhaps with options, as in \"arena?mode=ctf#north\".
        """
        raise wrapping.unbound(self)

    def switch_to(self, scene: str, keep: bool = False) -> None:
        """
        Loads or wakes a scene in place of the active one. Other scenes stay.

        scene: A level's name, perhaps with options, as in \"arena?mode=ctf#north\".
        keep: Put the scene that was active to sleep, and do not unload it.
        """
        raise wrapping.unbound(self)

    def reload(self, scene: str = "") -> None:
        """
        Builds a loaded scene anew.

        scene: By default, the active one.
        """
        raise wrapping.unbound(self)

    def unload(self, scene: str = "") -> None:
        """
        Destroys a scene's entities, if it is loaded.

        scene: By default, the active one.
        """
        raise wrapping.unbound(self)

    def sleep(self, scene: str = "") -> None:
        """
        Hides a scene's entities from queries, and keeps them as they are.

        scene: By default, the active one.
        """
        raise wrapping.unbound(self)

    def wake(self, scene: str = "") -> None:
        """
        Ends a scene's sleep.

        scene: By default, the active one.
        """
        raise wrapping.unbound(self)

    def set_active(self, scene: str) -> None:
        """Makes a loaded scene the active one."""
        raise wrapping.unbound(self)

    def travel(self, scene: str, seamless: bool = False) -> None:
        """
        Travels to a new world, whose one scene is this.

        scene: A level's name, perhaps with options, as in \"arena?mode=ctf#north\".
        seamless: Read its snapshot on another thread, while frames go on.
        """
        raise wrapping.unbound(self)

    def status(self, scene: str) -> SceneStatus:
        """Whether a scene is loaded, and awake."""
        raise wrapping.unbound(self)

    def active(self) -> str:
        """The name of the active scene, or an empty text."""
        raise wrapping.unbound(self)

    def loaded(self) -> wb.Records[SceneInfo]:
        """The loaded scenes, oldest first."""
        raise wrapping.unbound(self)

    def pending(self) -> int:
        """How many requests wait for the next frame."""
        raise wrapping.unbound(self)

    def cluster(self, scene: str = "") -> int:
        """
        The cluster of a loaded scene. What is spawned in it belongs to the scene.

        scene: By default, the active one.
        """
        raise wrapping.unbound(self)

    def scene_of(self, entity: wb.Entity) -> str:
        """The name of an entity's scene, or an empty text."""
        raise wrapping.unbound(self)

    def spawn(self, components: wrapping.Overrides, scene: str = "") -> wb.Entity:
        """
        Creates an entity in a scene.

        scene: By default, the active one.
        """
        raise wrapping.unbound(self)


@wrapping.declare_values("wb.SceneChange", "i32", flags=32)
class SceneChange(enum.IntEnum):
    """What can happen to a scene."""

    LOADED = 0
    UNLOADED = 1
    SLEPT = 2
    WOKE = 3
    ACTIVATED = 4
    """It became the active scene."""
    FAILED = 5
    """A request that had waited, or a travel, changed nothing."""


@wrapping.declare_type("wb.SceneEvent", wrapping.Category.EVENT, flags=32, capacity=131072)
class SceneEvent:
    """Something happened to a scene."""

    change: SceneChange = SceneChange.LOADED
    scene: str = ""
    message: str = ""
    """Why it failed."""


@wrapping.declare_type("wb.SceneManagerEvents", wrapping.Category.RESOURCE, flags=49)
class SceneManagerEvents:
    """What happened to scenes for this frame."""

    events: list[SceneEvent] = wb.field(default_factory=lambda: [])

"""Stages, the effects that they cache and the systems that play them."""

import abc
import functools
import os
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, NoReturn, Self, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from .. import _abi, _native
from .._abi import Struct
from .._errors import ArgumentTypeError, FileError, MissingFileError, StateError
from ._drawing import Camera, Mesh, draw
from ._values import Floats, PathLike, Vector, absolute, array_at, floats, number, vector_at


@dataclass(frozen=True)
class Bounds:
    """Where particles' centres go, and how far a particle reaches from its centre."""

    min: Vector
    max: Vector
    radius: float


@dataclass(frozen=True, eq=False)
class SpriteFrame:
    """The atlas rectangle that holds an effect under an orthographic camera."""

    width: int
    height: int
    origin: tuple[int, int]
    """The emitter's pixel, from the top left corner."""
    view_size: tuple[float, float]
    """In world units."""
    transform: Floats
    """For `System.setup`: it puts the lower left corner at the view's origin."""


@dataclass(frozen=True)
class StageInfo:
    """What a stage holds, and its budget."""

    effect_count: int
    system_count: int
    max_systems: int
    particle_count: int
    reserved_count: int
    """The systems' capacities together, which is what `max_particles` limits."""
    max_particles: int


def _bounds(raw: Struct) -> Bounds:
    return Bounds(vector_at(raw.min), vector_at(raw.max), raw.radius)


def _holding(lock: AbstractContextManager[object], function: Callable[..., Any], *args: object) -> Any:
    with lock:
        return function(*args)


class _Handle(abc.ABC):
    """Closed by `close` or by the end of a `with`."""

    _handle = 0

    @abc.abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise ArgumentTypeError(f"a particle {type(self).__name__} cannot be copied or pickled: play the seed again")


class Stage(_Handle):
    """Caches effects, holds their systems to a budget, and updates and draws them together.

    A system whose object is dropped plays on here until it ends.
    """

    _owns = False
    _app: Any = None

    def __init__(self, *, max_systems: SupportsIndex = 0, max_particles: SupportsIndex = 0) -> None:
        """Creates an empty stage with a budget. 0 means the default."""
        desc = Struct("wb_particle_stage_config", max_systems=max_systems, max_particles=max_particles)
        self._attach(_abi.result(_abi.call, _native.wb_particle_stage_create, desc.memory))
        self._owns = True

    @classmethod
    def of(cls, app: Any) -> Self:
        """The stage of an app's `Particles` plugin. The app updates it, and frees it."""
        stage = cls.__new__(cls)
        stage._attach(app.resource("Particles").stage())
        stage._app = app
        stage._locked = app._keeper._locked
        return stage

    def system_of(self, entity: SupportsIndex) -> "System | None":
        """On an app's stage: the system that an entity's `ParticleEmitter` plays, if it has started."""
        if self._app is None:
            raise StateError("only an app's stage has emitters: get it with Stage.of(app)")
        handle = self._app.resource("Particles").system_of(entity)
        return System(self, handle, owns=False) if handle else None

    def _attach(self, handle: int) -> None:
        self._handle = handle
        self._locked: Callable[..., Any] = functools.partial(_holding, threading.RLock())
        """Calls a function while other threads wait; or on an app's stage, while they are kept out of the app."""
        self._dropped: list[int] = []
        self._keeps_dropped = True

    def __del__(self, destroy: Callable[[int], int] = _native.wb_particle_stage_destroy) -> None:
        if self._owns:
            destroy(self._handle)

    def close(self) -> None:
        """Frees the stage and its systems. Closing it again does nothing."""
        owned, self._owns = self._owns, False
        if owned:
            self._call(_native.wb_particle_stage_destroy, self._handle)

    def _call(self, function: Callable[..., int], *args: object) -> None:
        self._locked(_abi.call, function, *args)

    def _read(self, struct: str, function: Callable[..., int], *args: object) -> Struct:
        filled = Struct(struct)
        self._call(function, *args, filled.memory)
        return filled

    def _free_dropped(self) -> None:
        for handle in [self._dropped.pop() for _ in range(len(self._dropped))]:
            info = Struct("wb_particle_system_info")
            if _native.wb_particle_system_describe(handle, info.memory) == 0 and info.playing and self._keeps_dropped:
                self._dropped.append(handle)
            else:
                _native.wb_particle_system_destroy(handle)

    def load(self, path: PathLike, data: bytes | None = None) -> "Effect":
        """The effect in a baked file, from the cache if it is there. With `data`, those bytes stand for the file."""
        key = absolute(path)
        if data is not None:
            if not isinstance(data, bytes | bytearray):
                raise ArgumentTypeError(f"data must be bytes, not {data!r:.80}")
            self._call(_native.wb_particle_stage_add, self._handle, key, bytes(data), len(data))
        try:
            self._call(_native.wb_particle_stage_load, self._handle, key, None)
        except FileError as error:
            raise (error if os.path.exists(key) else MissingFileError(str(error))) from None
        return Effect(self, key)

    def invalidate(self, path: PathLike | None = None) -> None:
        """Forgets one cached effect, or all. A system keeps its effect until it respawns."""
        self._call(_native.wb_particle_stage_invalidate, self._handle, None if path is None else absolute(path))

    def set_budget(self, *, max_systems: SupportsIndex = 0, max_particles: SupportsIndex = 0) -> None:
        """For systems to come. 0 means the default."""
        self._call(_native.wb_particle_stage_set_budget, self._handle, max_systems, max_particles)

    @property
    def info(self) -> StageInfo:
        """Its counts and its budget."""
        self._locked(self._free_dropped)
        raw = self._read("wb_particle_stage_info", _native.wb_particle_stage_describe, self._handle)
        return StageInfo(
            raw.effect_count,
            raw.system_count,
            raw.max_systems,
            raw.particle_count,
            raw.reserved_count,
            raw.max_particles,
        )

    def update(self, seconds: float) -> None:
        """Updates every system."""
        self._call(_native.wb_particle_stage_update, self._handle, number(seconds, "seconds"))
        self._locked(self._free_dropped)

    def draw(self, camera: Camera | None = None) -> Mesh:
        """One mesh of every system."""
        self._locked(self._free_dropped)
        mesh: Mesh = self._locked(draw, _native.wb_particle_stage_draw, self._handle, camera)
        return mesh


@dataclass(frozen=True)
class Effect:
    """A baked file in a stage's cache."""

    stage: Stage
    path: str

    def _info(self) -> Struct:
        return self.stage._read(
            "wb_particle_effect_info", _native.wb_particle_stage_load, self.stage._handle, self.path
        )

    @property
    def backend(self) -> str:
        """The name of the backend that plays it."""
        return str(self._info().backend)

    @property
    def bounds(self) -> Bounds:
        """As the baker measured them."""
        return _bounds(self._info())

    @property
    def capacity(self) -> int:
        """The most particles that a system of it holds."""
        return int(self._info().capacity)

    @property
    def draw_in_scene(self) -> bool:
        """Whether it asks for the scene's projection and depth, and not for a sprite atlas."""
        return bool(self._info().draw_in_scene)

    def invalidate(self) -> None:
        """Reads the file again when it is next needed."""
        self.stage.invalidate(self.path)

    def play(
        self,
        seed: SupportsIndex = 0,
        *,
        scale: float = 1,
        offset: ArrayLike = (0, 0, 0),
        prewarm: float | bool = False,
        max_particles: SupportsIndex = 0,
    ) -> "System":
        """Starts a system. `prewarm` is seconds, or True for the effect's own time."""
        self.stage._locked(self.stage._free_dropped)
        desc = Struct("wb_particle_play_desc", seed=seed, max_particles=max_particles)
        play = _native.wb_particle_stage_play
        system = System(self.stage, _abi.result(self.stage._call, play, self.stage._handle, self.path, desc.memory))
        try:
            system.setup(offset=offset, scale=scale)
            if prewarm:
                system.prewarm(None if prewarm is True else prewarm)
        except BaseException:
            system.close()
            raise
        return system


class System(_Handle):
    """One playing copy of an effect. The same seed, setups and updates give the same particles."""

    def __init__(self, stage: Stage, handle: int, *, owns: bool = True) -> None:
        self.stage, self._handle, self._owns = stage, handle, owns

    def __del__(self) -> None:
        # A finalizer may run on any thread, in the middle of any call.
        if self._owns:
            self.stage._dropped.append(self._handle)

    def close(self) -> None:
        """Removes the system at once. Closing it again does nothing."""
        self.stage._locked(_native.wb_particle_system_destroy, self._handle)
        self._owns = False

    def _info(self) -> Struct:
        return self.stage._read("wb_particle_system_info", _native.wb_particle_system_describe, self._handle)

    def setup(
        self,
        transform: ArrayLike | None = None,
        *,
        offset: ArrayLike = (0, 0, 0),
        look_angle: float = 0,
        scale: float | None = None,
        target: ArrayLike = (0, 0, 0),
    ) -> None:
        """Places the emitter: scaled, turned about Y by `look_angle`, moved by `offset`, then transformed.

        `transform` is 4 by 4, with the translation in its last column. `scale` stays as it is unless it is given.
        `target` is what attractive forces pull toward, in the effect's own space.
        """
        desc = Struct(
            "wb_particle_setup",
            transform=None if transform is None else floats(transform, (4, 4), "transform").T.copy(),
            offset=floats(offset, (3,), "offset"),
            look_angle=number(look_angle, "look_angle"),
            # In C, 0 stands for the default.
            scale=self.scale if scale is None else number(scale, "scale") or -1.0,
            target=floats(target, (3,), "target"),
        )
        self.stage._call(_native.wb_particle_system_setup, self._handle, desc.memory)

    def respawn(self, seed: SupportsIndex | None = None) -> None:
        """Starts again, with the same seed unless another is given."""
        self.stage._call(_native.wb_particle_system_respawn, self._handle, self.seed if seed is None else seed)

    def prewarm(self, seconds: float | None = None) -> None:
        """Advances in steps of 1/60 s, by default for as long as the effect takes to get going."""
        if seconds is None or seconds != 0:
            self.stage._call(_native.wb_particle_system_prewarm, self._handle, number(seconds or 0, "seconds"))

    def update(self, seconds: float) -> None:
        """Advances this system alone."""
        self.stage._call(_native.wb_particle_system_update, self._handle, number(seconds, "seconds"))

    def stop(self) -> None:
        """Ends emission. The particles live out their lives."""
        self.stage._call(_native.wb_particle_system_stop, self._handle)

    @property
    def count(self) -> int:
        """Live SPARK particles, or drawn Effekseer instances."""
        return int(self._info().count)

    @property
    def capacity(self) -> int:
        """The most particles that it holds."""
        return int(self._info().capacity)

    @property
    def playing(self) -> bool:
        """False once nothing is alive and nothing more will be born."""
        return bool(self._info().playing)

    @property
    def draw_in_scene(self) -> bool:
        """Whether it asks for the scene's projection and depth, and not for a sprite atlas."""
        return bool(self._info().draw_in_scene)

    @property
    def seed(self) -> int:
        """The seed that it last started with."""
        return int(self._info().seed)

    @property
    def time(self) -> float:
        """Seconds since it last started."""
        return float(self._info().time)

    @property
    def scale(self) -> float:
        """Setting it scales the live particles about the emitter."""
        return float(self._info().scale)

    @scale.setter
    def scale(self, scale: float) -> None:
        self.stage._call(_native.wb_particle_system_set_scale, self._handle, number(scale, "scale"))

    def _points(self, member: str, width: int) -> Floats:
        def read() -> Floats:
            points = self.stage._read("wb_particle_points", _native.wb_particle_system_points, self._handle)
            return array_at(getattr(points, member), width * points.count, np.float32).copy()

        copied: Floats = self.stage._locked(read)
        return copied

    @property
    def positions(self) -> Floats:
        """A copy, `count` by 3, in world space."""
        return self._points("positions", 3).reshape(-1, 3)

    @property
    def radii(self) -> Floats:
        """How far each particle reaches from its position."""
        return self._points("radii", 1)

    @property
    def bounds(self) -> Bounds:
        """The effect's baked bounds, in its own space."""
        return _bounds(self.stage._read("wb_particle_effect_info", _native.wb_particle_system_effect, self._handle))

    @property
    def live_bounds(self) -> Bounds | None:
        """The baked bounds in world space; None while no particle is visible."""
        raw = self.stage._read("wb_particle_bounds", _native.wb_particle_system_live_bounds, self._handle)
        return _bounds(raw) if raw.visible else None

    def sprite_frame(self, pixels_per_unit: float, tilt: float = 0) -> SpriteFrame:
        """Frames the baked bounds for a camera that looks along -Z and is tilted down by `tilt` radians."""
        view = number(pixels_per_unit, "pixels_per_unit"), number(tilt, "tilt")
        raw = self.stage._read("wb_particle_sprite_frame", _native.wb_particle_system_sprite_frame, self._handle, *view)
        transform = array_at(raw.transform, 16, np.float32).reshape(4, 4).T.copy()
        return SpriteFrame(
            raw.width, raw.height, (raw.origin_x, raw.origin_y), (raw.view_width, raw.view_height), transform
        )

    def draw(self, camera: Camera | None = None) -> Mesh:
        """One mesh of this system alone."""
        mesh: Mesh = self.stage._locked(draw, _native.wb_particle_system_draw, self._handle, camera)
        return mesh


def load(path: PathLike) -> Effect:
    """Reads a baked file, onto a stage of its own. To share a cache and a budget, use `Stage.load`."""
    stage = Stage()
    stage._keeps_dropped = False
    return stage.load(path)

"""The plugin Particles. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit."""
# ruff: noqa
# fmt: off

from typing import Literal

import numpy as np
import numpy.typing as npt

import worldbit as wb
from worldbit import wrapping

__all__ = [
    "ParticleBatch", "ParticleBounds", "ParticleCamera", "ParticleEmitter", "ParticleSetup", "ParticleSpriteFrame",
    "ParticleSystemInfo", "ParticleVertex", "Particles"]


@wrapping.declare_type("wb.ParticleEmitter", wrapping.Category.COMPONENT, flags=34)
class ParticleEmitter:
    """Plays the baked effect at a path, where the entity's WorldTransform is."""

    effect: str = ""
    seed: wb.u64 = 0
    scale: wb.f32 = 1.0
    prewarm: wb.f32 = 0.0
    max_particles: wb.u32 = 0
    stopped: bool = False
    target: tuple[wb.f32, wb.f32, wb.f32] = (0.0, 0.0, 0.0)


@wrapping.declare_type("wb.ParticleSetup", wrapping.Category.STRUCT, flags=32, layout=([4, 68, 80, 84, 88], 100, 4))
class ParticleSetup:
    """Where a system's emitter stands, and how large it is."""

    transform: wb.Array[wb.f32, Literal[16]] = wb.field(default_factory=lambda: [0.0 for _ in range(16)])
    offset: tuple[wb.f32, wb.f32, wb.f32] = (0.0, 0.0, 0.0)
    look_angle: wb.f32 = 0.0
    scale: wb.f32 = 0.0
    target: tuple[wb.f32, wb.f32, wb.f32] = (0.0, 0.0, 0.0)


@wrapping.declare_type(
    "wb.ParticleSystemInfo", wrapping.Category.STRUCT, flags=32, layout=([4, 8, 12, 16, 20, 24, 32], 40, 8))
class ParticleSystemInfo:
    """A system's counts, time and seed."""

    count: wb.u32 = 0
    capacity: wb.u32 = 0
    playing: bool = False
    draw_in_scene: bool = False
    scale: wb.f32 = 0.0
    seed: wb.u64 = 0
    time: wb.f64 = 0.0


@wrapping.declare_type("wb.ParticleBounds", wrapping.Category.STRUCT, flags=32, layout=([4, 8, 20, 32], 36, 4))
class ParticleBounds:
    """Where particles' centres go, and how far a particle reaches from its centre."""

    visible: bool = False
    min: tuple[wb.f32, wb.f32, wb.f32] = (0.0, 0.0, 0.0)
    max: tuple[wb.f32, wb.f32, wb.f32] = (0.0, 0.0, 0.0)
    radius: wb.f32 = 0.0


@wrapping.declare_type(
    "wb.ParticleSpriteFrame", wrapping.Category.STRUCT, flags=32, layout=([4, 8, 12, 16, 20, 24, 28], 92, 4))
class ParticleSpriteFrame:
    """The atlas rectangle that holds an effect under an orthographic camera."""

    width: wb.u32 = 0
    height: wb.u32 = 0
    origin_x: wb.i32 = 0
    origin_y: wb.i32 = 0
    view_width: wb.f32 = 0.0
    view_height: wb.f32 = 0.0
    transform: wb.Array[wb.f32, Literal[16]] = wb.field(default_factory=lambda: [0.0 for _ in range(16)])


@wrapping.declare_type("wb.ParticleCamera", wrapping.Category.STRUCT, flags=32, layout=([4, 16, 28], 40, 4))
class ParticleCamera:
    """What billboards face, and depth is measured from."""

    position: tuple[wb.f32, wb.f32, wb.f32] = (0.0, 0.0, 0.0)
    forward: tuple[wb.f32, wb.f32, wb.f32] = (0.0, 0.0, 0.0)
    up: tuple[wb.f32, wb.f32, wb.f32] = (0.0, 0.0, 0.0)


@wrapping.declare_type("wb.ParticleVertex", wrapping.Category.STRUCT, flags=32)
class ParticleVertex:
    """One corner of a drawn triangle."""

    position: tuple[wb.f32, wb.f32, wb.f32] = (0.0, 0.0, 0.0)
    uv: tuple[wb.f32, wb.f32] = (0.0, 0.0)
    color: tuple[wb.u8, wb.u8, wb.u8, wb.u8] = (0, 0, 0, 0)


@wrapping.declare_type(
    "wb.ParticleBatch", wrapping.Category.STRUCT, flags=32, layout=([4, 8, 12, 16, 20, 24, 28, 32, 36], 40, 4))
class ParticleBatch:
    """One draw call: a run of indices that share a texture and a draw state."""

    first_index: wb.u32 = 0
    index_count: wb.u32 = 0
    blend: wb.u32 = 0
    filter: wb.u32 = 0
    wrap: wb.u32 = 0
    cull: wb.u32 = 0
    flags: wb.u32 = 0
    intensity: wb.f32 = 0.0
    alpha_cutoff: wb.f32 = 0.0


@wrapping.declare_type("wb.Particles", wrapping.Category.RESOURCE, flags=32)
class Particles:
    """Bakes and plays particle effects, and builds their meshes."""

    def bake(self, source: wrapping.Path, output: wrapping.Path) -> int:
        """Bakes what is new or changed in a folder of sources, and says how many that was."""
        raise wrapping.unbound(self)

    def stage(self) -> int:
        """The wb_particle_stage that the app updates."""
        raise wrapping.unbound(self)

    def set_budget(self, max_systems: int = 0, max_particles: int = 0) -> None:
        """Caps the systems to come, and their capacities together. 0 means the default."""
        raise wrapping.unbound(self)

    def invalidate(self, path: wrapping.Path = "") -> None:
        """Forgets a cached effect, or all. A system keeps its effect until it respawns."""
        raise wrapping.unbound(self)

    def play(self, path: wrapping.Path, seed: int = 0, max_particles: int = 0) -> int:
        """Starts a system that runs with the app until it is destroyed."""
        raise wrapping.unbound(self)

    def system_of(self, entity: wb.Entity) -> int:
        """The system of an entity's ParticleEmitter, or 0."""
        raise wrapping.unbound(self)

    def setup(self, system: int, setup: ParticleSetup | wrapping.Fields) -> None:
        """Places a system."""
        raise wrapping.unbound(self)

    def respawn(self, system: int, seed: int = 0) -> None:
        """Starts a system again."""
        raise wrapping.unbound(self)

    def prewarm(self, system: int, seconds: float = 0.0) -> None:
        """Advances a system in steps of 1/60 s; by default, for as long as its effect takes to get going."""
        raise wrapping.unbound(self)

    def set_scale(self, system: int, scale: float) -> None:
        """Scales a system about its emitter."""
        raise wrapping.unbound(self)

    def update(self, system: int, seconds: float) -> None:
        """Advances one system, besides what the app's frames do."""
        raise wrapping.unbound(self)

    def stop(self, system: int) -> None:
        """Ends a system's emission."""
        raise wrapping.unbound(self)

    def destroy(self, system: int) -> None:
        """Removes a system."""
        raise wrapping.unbound(self)

    def describe(self, system: int) -> ParticleSystemInfo:
        """A system's count, state and time."""
        raise wrapping.unbound(self)

    def positions(self, system: int) -> npt.NDArray[np.float32]:
        """Where a system's particles are in the world."""
        raise wrapping.unbound(self)

    def bounds(self, system: int) -> ParticleBounds:
        """The baked bounds of a system's effect."""
        raise wrapping.unbound(self)

    def live_bounds(self, system: int) -> ParticleBounds:
        """The baked bounds in the world, while a particle is visible."""
        raise wrapping.unbound(self)

    def sprite_frame(self, system: int, pixels_per_unit: float, tilt: float = 0.0) -> ParticleSpriteFrame:
        """The atlas rectangle that holds a system."""
        raise wrapping.unbound(self)

    def draw(
        self, camera: ParticleCamera | wrapping.Fields | None = None,
        system: int = 0) -> tuple[wb.Records[ParticleVertex], npt.NDArray[np.uint32], int]:
        """
        Builds the mesh of one system, or of all.

        Returns (vertices, indices, batch_count).
        """
        raise wrapping.unbound(self)

    def batch(self, index: int) -> tuple[ParticleBatch, str, str]:
        """
        One draw call of the last mesh, counting from 0.

        Returns (batch, texture, shader).
        """
        raise wrapping.unbound(self)

"""Meshes for a renderer: the library's vertex and index buffers as NumPy arrays, without a copy."""

import enum
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _abi, _native
from .._abi import Struct, StructAt
from .._errors import ArgumentTypeError
from ._values import floats

VERTEX = np.dtype([("position", np.float32, 3), ("uv", np.float32, 2), ("color", np.uint8, 4)])


class Blend(enum.IntEnum):
    """How a batch's colour is combined with what is drawn already."""

    OPAQUE = _native.WB_PARTICLE_BLEND_OPAQUE
    ALPHA = _native.WB_PARTICLE_BLEND_ALPHA
    ADD = _native.WB_PARTICLE_BLEND_ADD
    SUBTRACT = _native.WB_PARTICLE_BLEND_SUBTRACT
    MULTIPLY = _native.WB_PARTICLE_BLEND_MULTIPLY


class Filter(enum.IntEnum):
    """How a texture is sampled."""

    NEAREST = _native.WB_PARTICLE_FILTER_NEAREST
    LINEAR = _native.WB_PARTICLE_FILTER_LINEAR


class Wrap(enum.IntEnum):
    """What a texture shows beyond its edges."""

    REPEAT = _native.WB_PARTICLE_WRAP_REPEAT
    CLAMP = _native.WB_PARTICLE_WRAP_CLAMP
    MIRROR = _native.WB_PARTICLE_WRAP_MIRROR


class Cull(enum.IntEnum):
    """Which triangles to leave out, by their winding as the camera sees them."""

    NONE = _native.WB_PARTICLE_CULL_NONE
    CLOCKWISE = _native.WB_PARTICLE_CULL_CLOCKWISE
    COUNTERCLOCKWISE = _native.WB_PARTICLE_CULL_COUNTERCLOCKWISE


@dataclass(frozen=True)
class Camera:
    """What billboards face, and depth is measured from."""

    position: ArrayLike = (0, 0, 0)
    forward: ArrayLike = (0, 0, -1)
    up: ArrayLike = (0, 1, 0)


@dataclass(frozen=True)
class Batch:
    """One draw call: a run of the mesh's indices that share a texture and a draw state."""

    first_index: int
    index_count: int
    texture: str
    """From the root of the baked sources. Empty for plain white."""
    shader: str
    blend: Blend
    filter: Filter
    wrap: Wrap
    cull: Cull
    depth_test: bool
    depth_write: bool
    distortion: bool
    lit: bool
    in_scene: bool
    intensity: float
    alpha_cutoff: float


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles to draw, batch after batch. The arrays are read-only, and stay as they are for as long as they live."""

    vertices: NDArray[Any]
    """Of the type `VERTEX`."""
    indices: NDArray[np.uint32]
    batches: tuple[Batch, ...]


_MOST_SPARE = 4
_spare: list[int] = []


class _Lease:
    """Buffers that are not drawn into again until the last array over them has gone."""

    def __init__(self) -> None:
        try:
            self.handle = _spare.pop()
        except IndexError:
            self.handle = _abi.result(_abi.call, _native.wb_particle_buffers_create, None)

    # The defaults keep these reachable while the interpreter shuts down.
    def __del__(
        self, spare: list[int] = _spare, destroy: Callable[[int], int] = _native.wb_particle_buffers_destroy
    ) -> None:
        if len(spare) < _MOST_SPARE:
            spare.append(self.handle)
        else:
            destroy(self.handle)


class _Window:
    """What NumPy needs to see part of the buffers, and to keep their lease."""

    def __init__(self, lease: _Lease, address: int, size: int) -> None:
        self.lease = lease
        self.__array_interface__ = {"version": 3, "shape": (size,), "typestr": "|u1", "data": (address, True)}


def _view(lease: _Lease, address: int, count: int, dtype: np.dtype[Any]) -> NDArray[Any]:
    return np.asarray(_Window(lease, address, count * dtype.itemsize)).view(dtype) if count else np.empty(0, dtype)


def _batch(raw: StructAt) -> Batch:
    flags = raw.flags
    return Batch(
        first_index=raw.first_index,
        index_count=raw.index_count,
        texture=raw.texture,
        shader=raw.shader,
        blend=Blend(raw.blend),
        filter=Filter(raw.filter),
        wrap=Wrap(raw.wrap),
        cull=Cull(raw.cull),
        depth_test=bool(flags & _native.WB_PARTICLE_DEPTH_TEST),
        depth_write=bool(flags & _native.WB_PARTICLE_DEPTH_WRITE),
        distortion=bool(flags & _native.WB_PARTICLE_DISTORTION),
        lit=bool(flags & _native.WB_PARTICLE_LIT),
        in_scene=bool(flags & _native.WB_PARTICLE_IN_SCENE),
        intensity=raw.intensity,
        alpha_cutoff=raw.alpha_cutoff,
    )


def draw(function: Callable[..., int], handle: int, camera: Camera | None) -> Mesh:
    """Calls the draw function of a stage or a system. The caller holds the stage's lock."""
    camera = Camera() if camera is None else camera
    if not isinstance(camera, Camera):
        raise ArgumentTypeError(f"camera must be a wb.particles.Camera, not {camera!r:.80}")
    vectors = {name: floats(value, (3,), f"a camera's {name}") for name, value in vars(camera).items()}
    lease, mesh = _Lease(), Struct("wb_particle_mesh")
    _abi.call(function, handle, Struct("wb_particle_camera", **vectors).memory, lease.handle, mesh.memory)
    return Mesh(
        _view(lease, mesh.vertices, mesh.vertex_count, VERTEX),
        _view(lease, mesh.indices, mesh.index_count, np.dtype(np.uint32)),
        tuple(map(_batch, _abi.structs_at("wb_particle_batch", mesh.batches, mesh.batch_count))),
    )

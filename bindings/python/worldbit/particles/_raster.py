"""A small software renderer for previews: orthographic, in drawing order, without a depth buffer."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from ._drawing import Batch, Blend, Cull, Mesh, Wrap
from ._values import Floats

Indices = NDArray[np.intp]

_FRAGMENTS_AT_ONCE = 1 << 20
_BACKGROUND = (0.07, 0.07, 0.09)


def _edges(corners: Floats) -> tuple[Floats, Floats]:
    """For each triangle, the planes that give its corners' weights at a pixel, and twice its signed area."""
    start, end = np.roll(corners, -1, axis=1), np.roll(corners, -2, axis=1)
    a, b = start[..., 1] - end[..., 1], end[..., 0] - start[..., 0]
    planes = np.stack([a, b, -(a * start[..., 0] + b * start[..., 1])], axis=-1)
    return planes, planes[..., 2].sum(axis=1)


def _fragments(corners: Floats, cull: Cull, size: int) -> Iterator[tuple[Indices, Indices, Floats]]:
    """The covered pixels in drawing order, some at a time: pixel, triangle, and the weights of its corners."""
    planes, area = _edges(corners)
    # Rows run downward, so a clockwise triangle has a positive area.
    kept = {Cull.NONE: area != 0, Cull.CLOCKWISE: area < 0, Cull.COUNTERCLOCKWISE: area > 0}[cull]
    low = np.clip(np.ceil(corners.min(axis=1) - 0.5), 0, size).astype(np.intp)
    extent = np.clip(np.floor(corners.max(axis=1) + 0.5), 0, size).astype(np.intp) - low
    counts = extent[:, 0] * extent[:, 1] * kept
    groups = np.cumsum(counts) // _FRAGMENTS_AT_ONCE
    for triangles in np.split(np.arange(len(corners)), np.flatnonzero(np.diff(groups)) + 1):
        each = counts[triangles]
        triangle = np.repeat(triangles, each)
        row, column = np.divmod(np.arange(len(triangle)) - np.repeat(np.cumsum(each) - each, each), extent[triangle, 0])
        x, y = low[triangle, 0] + column, low[triangle, 1] + row
        plane = planes[triangle]
        # The odd offsets keep a pixel's centre off the edge that two triangles share.
        weights = plane[..., 0] * (x + 0.5013)[:, None] + plane[..., 1] * (y + 0.4979)[:, None] + plane[..., 2]
        weights /= area[triangle, None]
        inside = (weights >= 0).all(axis=1)
        yield (y * size + x)[inside], triangle[inside], weights[inside]


def _sample(texture: Floats, uv: Floats, wrap: Wrap) -> Floats:
    if wrap is Wrap.REPEAT:
        uv = uv % 1
    elif wrap is Wrap.MIRROR:
        uv = 1 - np.abs(uv % 2 - 1)
    size = np.array(texture.shape[1::-1])
    texel = np.clip(uv * size, 0, size - 1).astype(np.intp)
    colors: Floats = texture[texel[:, 1], texel[:, 0]]
    return colors


def _totals(pixel: Indices, amounts: Floats, pixels: int) -> Floats:
    return np.stack([np.bincount(pixel, channel, pixels) for channel in amounts.T], axis=1)


def _blend(image: Floats, pixel: Indices, color: Floats, blend: Blend) -> None:
    alpha = np.ones_like(color[:, 3:]) if blend is Blend.OPAQUE else color[:, 3:]
    light = color[:, :3] * alpha
    if blend in (Blend.ADD, Blend.SUBTRACT):
        image += _totals(pixel, light, len(image)) * (1 if blend is Blend.ADD else -1)
    elif blend is Blend.MULTIPLY:
        image *= np.exp(_totals(pixel, np.log(np.maximum(light + 1 - alpha, 1e-6)), len(image)))
    else:
        # A fragment shows through those that come after it on its pixel: a running sum of logarithms.
        order = np.argsort(pixel, kind="stable")
        pixel, clearness = pixel[order], np.log(np.maximum(1 - alpha[order], 1e-6))
        running = np.cumsum(clearness)
        behind = np.exp(running[np.searchsorted(pixel, pixel, side="right") - 1] - running)
        image *= np.exp(_totals(pixel, clearness, len(image)))
        image += _totals(pixel, light[order] * behind[:, None], len(image))
    np.clip(image, 0, 1, out=image)


def _draw_batch(image: Floats, size: int, mesh: Mesh, points: Floats, batch: Batch, texture: Floats) -> None:
    corners = mesh.indices[batch.first_index : batch.first_index + batch.index_count].reshape(-1, 3)
    vertices = mesh.vertices[corners]
    values = np.concatenate([vertices["uv"], vertices["color"] / 255], axis=-1)
    for pixel, triangle, weights in _fragments(points[corners], batch.cull, size):
        mixed = np.einsum("fc,fcv->fv", weights, values[triangle])
        color = mixed[:, 2:] * _sample(texture, mixed[:, :2], batch.wrap)
        if batch.distortion:
            # There is no scene to distort, so it shows as a faint veil.
            color = color[:, 3:] * np.array([0, 0, 0, 0.15]) + np.array([0.6, 0.7, 0.8, 0])
        else:
            color[:, :3] *= batch.intensity
        shown = color[:, 3] >= batch.alpha_cutoff
        _blend(image, pixel[shown], color[shown], Blend.ALPHA if batch.distortion else batch.blend)


def render(mesh: Mesh, points: Floats, size: int, texture_of: Callable[[str], Floats]) -> NDArray[np.uint8]:
    """A square RGB picture of a mesh whose vertices lie at the pixels `points`."""
    image = np.tile(np.array(_BACKGROUND, np.float32), (size * size, 1))
    for batch in mesh.batches:
        _draw_batch(image, size, mesh, points, batch, texture_of(batch.texture))
    return np.round(image * 255).astype(np.uint8).reshape(size, size, 3)

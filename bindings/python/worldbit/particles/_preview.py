"""Pictures of an effect, as a contact sheet or a GIF."""

import functools
import math
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .._errors import ArgumentError, FileError, MissingFileError
from ._baking import backends, bake
from ._drawing import Camera
from ._pictures import Picture, gif, png, read_texture
from ._playing import Effect, System, load
from ._raster import render
from ._values import Floats, PathLike, absolute

_STEP = 1 / 60
_ENDLESS_SECONDS = 3
_MOST_FRAMES, _LARGEST_SIZE, _MOST_PIXELS = 1000, 4096, 1 << 28


@dataclass(frozen=True)
class Preview:
    """The picture that `preview` wrote, and what it shows."""

    path: Path
    times: tuple[float, ...]
    """Of each picture, in seconds after the prewarm."""
    counts: tuple[int, ...]
    warnings: tuple[str, ...]


def _open(path: Path, root: Path | None, warnings: list[str]) -> Effect:
    if path.suffix.lower() not in {backend.source_extension for backend in backends()}:
        return load(path)
    with tempfile.TemporaryDirectory() as folder:
        report = bake(path, folder, root=root)
        warnings += report.warnings
        return load(str(report.files[0].output))


def _texture(folders: list[Path], warnings: list[str], name: str) -> Floats:
    if not name:
        return np.ones((1, 1, 4), np.float32)
    path = next((folder / name for folder in folders if (folder / name).is_file()), None)
    try:
        if path is not None:
            return read_texture(path)
        why = "it was not found; name the folder of the sources as the root"
    except ImportError:
        why = "reading it needs Pillow (pip install pillow)"
    except (OSError, ValueError) as error:
        why = str(error)
    warnings.append(f"a soft dot stands in for {name}: {why}")
    dot = np.ones((64, 64, 4), np.float32)
    dot[..., 3] = np.clip(1 - np.hypot(*np.meshgrid(*[np.linspace(-1, 1, 64)] * 2)), 0, 1)
    return dot


def _duration(system: System) -> float:
    """Until just before the last particle goes, or a few seconds of an effect that goes on. It plays the system."""
    last = 1
    for step in range(1, 601):
        system.update(_STEP)
        last = step if system.count else last
    return min(last * _STEP, _ENDLESS_SECONDS) if system.playing else 0.92 * last * _STEP


def _sheet(pictures: list[Picture]) -> Picture:
    columns = math.ceil(math.sqrt(len(pictures)))
    cells = [np.pad(picture, ((1, 1), (1, 1), (0, 0)), constant_values=70) for picture in pictures]
    cells += [np.zeros_like(cells[0])] * (-len(cells) % columns)
    return np.concatenate([np.concatenate(cells[at : at + columns], axis=1) for at in range(0, len(cells), columns)])


def _axes(tilt: float, turn: float) -> Floats:
    """The camera's right, up and back."""
    right = np.array([math.cos(turn), 0, -math.sin(turn)])
    back = np.array([math.sin(turn) * math.cos(tilt), math.sin(tilt), math.cos(turn) * math.cos(tilt)])
    return np.stack([right, np.cross(back, right), back]).astype(np.float32)


def _check(target: Path, frames: int | None, size: int, seconds: float | None, angles: float) -> None:
    if target.suffix.lower() not in (".png", ".gif"):
        raise ArgumentError(f"{target.name} must end in .png, for a contact sheet, or in .gif")
    if frames is not None and not 1 <= frames <= _MOST_FRAMES:
        raise ArgumentError(f"frames must be from 1 to {_MOST_FRAMES}, not {frames}")
    if not 16 <= size <= _LARGEST_SIZE or (frames or 1) * size * size > _MOST_PIXELS:
        raise ArgumentError(f"size must be from 16 to {_LARGEST_SIZE} pixels, and less with many frames; not {size}")
    if seconds is not None and not 0 < seconds <= 600:
        raise ArgumentError(f"seconds must be above 0 and at most 600, not {seconds}")
    if not math.isfinite(angles):
        raise ArgumentError("tilt and turn must be finite")


def preview(
    effect: PathLike,
    output: PathLike,
    *,
    seed: int = 0,
    scale: float = 1,
    prewarm: float | bool = False,
    seconds: float | None = None,
    frames: int | None = None,
    size: int = 256,
    tilt: float = math.radians(20),
    turn: float = math.radians(25),
    root: PathLike | None = None,
) -> Preview:
    """Draws a source or a baked effect to a contact sheet (.png) or an animation (.gif).

    The view fits the effect at scale 1, so `scale` shows. `root` is the folder of the sources, which holds the
    textures. Angles are in radians.
    """
    path, target = Path(absolute(effect)), Path(absolute(output))
    _check(target, frames, size, seconds, tilt + turn)
    if not path.is_file():
        raise MissingFileError(f"there is no effect {effect}")
    warnings: list[str] = []
    folders = [*path.parents] if root is None else [Path(absolute(root))]
    play = functools.partial(_open(path, None if root is None else folders[0], warnings).play, seed, prewarm=prewarm)
    seconds = seconds or _duration(play())
    animated = target.suffix.lower() == ".gif"
    frames = frames or (min(max(round(seconds * 25), 1), _MOST_FRAMES) if animated else 12)
    steps = [max(round(seconds * 60 * (index + 1) / frames), 1) for index in range(frames)]
    advances: list[int] = np.diff(steps, prepend=0).tolist()

    axes = _axes(tilt, turn)
    camera = Camera(axes[2] * 1000, -axes[2], axes[1])
    low, high = _view(play(), advances, camera, axes)
    zoom = np.array([1, -1]) * 0.94 * size / max(float((high - low).max()), 1e-6)
    texture_of = functools.cache(functools.partial(_texture, folders, warnings))
    system, pictures, counts = play(scale=scale), [], []
    for advance in advances:
        _advance(system, advance)
        mesh = system.draw(camera)
        points = (mesh.vertices["position"] @ axes[:2].T - (low + high) / 2) * zoom + size / 2
        pictures.append(render(mesh, points, size, texture_of))
        counts.append(system.count)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(gif(pictures, seconds / frames) if animated else png(_sheet(pictures)))
    except OSError as error:
        raise FileError(f"cannot write {output}: {error.strerror}") from error
    return Preview(target, tuple(step * _STEP for step in steps), tuple(counts), tuple(warnings))


def _advance(system: System, steps: int) -> None:
    for _ in range(steps):
        system.update(_STEP)


def _view(system: System, advances: list[int], camera: Camera, axes: Floats) -> tuple[Floats, Floats]:
    """The corners of the rectangle that holds every picture's triangles, and the emitter."""
    low = high = np.zeros(2, np.float32)
    for advance in advances:
        _advance(system, advance)
        points = system.draw(camera).vertices["position"] @ axes[:2].T
        low, high = np.minimum(low, points.min(axis=0, initial=0)), np.maximum(high, points.max(axis=0, initial=0))
    return low, high

"""Bakes SPARK and Effekseer sources, plays the baked effects, and hands their triangles to a renderer.

wb.particles.bake("effects/", "baked/")
fx = wb.particles.load("baked/fire.wbefk").play(seed=1)
fx.update(1 / 60)
fx.count, fx.positions, fx.draw().batches
"""

from ._baking import Backend, BakedFile, BakeError, BakeReport, Outcome, backends, bake
from ._drawing import VERTEX, Batch, Blend, Camera, Cull, Filter, Mesh, Wrap
from ._playing import Bounds, Effect, SpriteFrame, Stage, StageInfo, System, load
from ._preview import Preview, preview

__all__ = [
    "VERTEX",
    "Backend",
    "BakeError",
    "BakeReport",
    "BakedFile",
    "Batch",
    "Blend",
    "Bounds",
    "Camera",
    "Cull",
    "Effect",
    "Filter",
    "Mesh",
    "Outcome",
    "Preview",
    "SpriteFrame",
    "Stage",
    "StageInfo",
    "System",
    "Wrap",
    "backends",
    "bake",
    "load",
    "preview",
]

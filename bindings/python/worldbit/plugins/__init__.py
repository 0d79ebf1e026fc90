"""The classes of the standard plugins. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit."""
# ruff: noqa
# fmt: off

from .assets import (AssetEvent, AssetStatus, Assets, AssetsEvents)
from .input import (Input, InputState)
from .particles import (
    ParticleBatch, ParticleBounds, ParticleCamera, ParticleEmitter, ParticleSetup, ParticleSpriteFrame,
    ParticleSystemInfo, ParticleVertex, Particles)
from .prefabs import (Prefab, Prefabs)
from .scene_manager import (SceneChange, SceneEvent, SceneInfo, SceneManager, SceneManagerEvents, SceneStatus)
from .spatial import (Spatial)
from .timers import (Clock, TimerFired, Timers, TimersEvents)
from .transform import (LocalTransform, Transform, WorldTransform)
from .tween import (Easing, Tween, TweenCompleted, TweenEvents)

__all__ = [
    "AssetEvent", "AssetStatus", "Assets", "AssetsEvents",
    "Input", "InputState",
    "ParticleBatch", "ParticleBounds", "ParticleCamera", "ParticleEmitter", "ParticleSetup", "ParticleSpriteFrame",
    "ParticleSystemInfo", "ParticleVertex", "Particles",
    "Prefab", "Prefabs",
    "SceneChange", "SceneEvent", "SceneInfo", "SceneManager", "SceneManagerEvents", "SceneStatus",
    "Spatial",
    "Clock", "TimerFired", "Timers", "TimersEvents",
    "LocalTransform", "Transform", "WorldTransform",
    "Easing", "Tween", "TweenCompleted", "TweenEvents",
]

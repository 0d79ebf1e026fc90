"""The classes of the standard plugins. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit."""
# ruff: noqa
# fmt: off

from .input import (Input, InputState)
from .particles import (
    ParticleBatch, ParticleBounds, ParticleCamera, ParticleEmitter, ParticleFrame, ParticleSetup, ParticleSystemInfo,
    ParticleVertex, Particles)
from .spatial import (Spatial)
from .timers import (Clock, TimerFired, Timers, TimersEvents)
from .transform import (LocalTransform, Transform, WorldTransform)
from .tween import (Easing, Tween, TweenCompleted, TweenEvents)

__all__ = [
    "Input", "InputState",
    "ParticleBatch", "ParticleBounds", "ParticleCamera", "ParticleEmitter", "ParticleFrame", "ParticleSetup",
    "ParticleSystemInfo", "ParticleVertex", "Particles",
    "Spatial",
    "Clock", "TimerFired", "Timers", "TimersEvents",
    "LocalTransform", "Transform", "WorldTransform",
    "Easing", "Tween", "TweenCompleted", "TweenEvents",
]

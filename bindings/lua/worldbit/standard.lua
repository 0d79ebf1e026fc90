-- The types of the standard plugins. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit.
-- luacheck: no max line length
-- stylua: ignore start
---@class worldbit
local wb = {}

local assets = require "worldbit.standard.assets"
wb.AssetStatus = assets.AssetStatus
wb.Assets = assets.Assets
wb.AssetEvent = assets.AssetEvent
wb.AssetsEvents = assets.AssetsEvents

local input = require "worldbit.standard.input"
wb.InputState = input.InputState
wb.Input = input.Input

local particles = require "worldbit.standard.particles"
wb.ParticleEmitter = particles.ParticleEmitter
wb.ParticleSetup = particles.ParticleSetup
wb.ParticleSystemInfo = particles.ParticleSystemInfo
wb.ParticleBounds = particles.ParticleBounds
wb.ParticleSpriteFrame = particles.ParticleSpriteFrame
wb.ParticleCamera = particles.ParticleCamera
wb.ParticleVertex = particles.ParticleVertex
wb.ParticleBatch = particles.ParticleBatch
wb.Particles = particles.Particles

local prefabs = require "worldbit.standard.prefabs"
wb.Prefab = prefabs.Prefab
wb.Prefabs = prefabs.Prefabs

local scene_manager = require "worldbit.standard.scene_manager"
wb.SceneStatus = scene_manager.SceneStatus
wb.SceneInfo = scene_manager.SceneInfo
wb.SceneManager = scene_manager.SceneManager
wb.SceneChange = scene_manager.SceneChange
wb.SceneEvent = scene_manager.SceneEvent
wb.SceneManagerEvents = scene_manager.SceneManagerEvents

local spatial = require "worldbit.standard.spatial"
wb.Spatial = spatial.Spatial

local timers = require "worldbit.standard.timers"
wb.Clock = timers.Clock
wb.Timers = timers.Timers
wb.TimerFired = timers.TimerFired
wb.TimersEvents = timers.TimersEvents

local transform = require "worldbit.standard.transform"
wb.LocalTransform = transform.LocalTransform
wb.WorldTransform = transform.WorldTransform
wb.Transform = transform.Transform

local tween = require "worldbit.standard.tween"
wb.Easing = tween.Easing
wb.Tween = tween.Tween
wb.TweenCompleted = tween.TweenCompleted
wb.TweenEvents = tween.TweenEvents

return wb

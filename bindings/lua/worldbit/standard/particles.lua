-- The plugin Particles. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit.
-- luacheck: no max line length
-- stylua: ignore start
local declare = require "worldbit.wrapping"

local plugin = {}

---Plays the baked effect at a path, where the entity's WorldTransform is.
---@class worldbit.ParticleEmitter
---@field effect? string
---@field seed? integer
---Default: 1.
---@field scale? number
---@field prewarm? number
---@field max_particles? integer
---@field stopped? boolean
---@field target? number[]

---@class worldbit.ParticleEmitter.Type: worldbit.Type
---@overload fun(fields?: worldbit.ParticleEmitter): worldbit.ParticleEmitter

---@type worldbit.ParticleEmitter.Type
plugin.ParticleEmitter = declare {
    name = "wb.ParticleEmitter", category = 0, size = 48, flags = 34,
    default = "\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\128\063",
    { "effect", "string", offset = 0 },
    { "seed", "u64", offset = 8 },
    { "scale", "f32", offset = 16 },
    { "prewarm", "f32", offset = 20 },
    { "max_particles", "u32", offset = 24 },
    { "stopped", "bool", offset = 28 },
    { "target", "f32", offset = 32, count = 3 },
}

---Where a system's emitter stands, and how large it is.
---@class worldbit.ParticleSetup
---@field transform? number[]
---@field offset? number[]
---@field look_angle? number
---@field scale? number
---@field target? number[]

---@class worldbit.ParticleSetup.Type: worldbit.Type
---@overload fun(fields?: worldbit.ParticleSetup): worldbit.ParticleSetup

---@type worldbit.ParticleSetup.Type
plugin.ParticleSetup = declare {
    name = "wb.ParticleSetup", category = 7, size = 100, flags = 32,
    { "transform", "f32", offset = 4, count = 16 },
    { "offset", "f32", offset = 68, count = 3 },
    { "look_angle", "f32", offset = 80 },
    { "scale", "f32", offset = 84 },
    { "target", "f32", offset = 88, count = 3 },
}

---A system's counts, time and seed.
---@class worldbit.ParticleSystemInfo
---@field count? integer
---@field capacity? integer
---@field playing? boolean
---@field draw_in_scene? boolean
---@field scale? number
---@field seed? integer
---@field time? number

---@class worldbit.ParticleSystemInfo.Type: worldbit.Type
---@overload fun(fields?: worldbit.ParticleSystemInfo): worldbit.ParticleSystemInfo

---@type worldbit.ParticleSystemInfo.Type
plugin.ParticleSystemInfo = declare {
    name = "wb.ParticleSystemInfo", category = 7, size = 40, flags = 32,
    { "count", "u32", offset = 4 },
    { "capacity", "u32", offset = 8 },
    { "playing", "bool", offset = 12 },
    { "draw_in_scene", "bool", offset = 16 },
    { "scale", "f32", offset = 20 },
    { "seed", "u64", offset = 24 },
    { "time", "f64", offset = 32 },
}

---Where particles' centres go, and how far a particle reaches from its centre.
---@class worldbit.ParticleBounds
---@field visible? boolean
---@field min? number[]
---@field max? number[]
---@field radius? number

---@class worldbit.ParticleBounds.Type: worldbit.Type
---@overload fun(fields?: worldbit.ParticleBounds): worldbit.ParticleBounds

---@type worldbit.ParticleBounds.Type
plugin.ParticleBounds = declare {
    name = "wb.ParticleBounds", category = 7, size = 36, flags = 32,
    { "visible", "bool", offset = 4 },
    { "min", "f32", offset = 8, count = 3 },
    { "max", "f32", offset = 20, count = 3 },
    { "radius", "f32", offset = 32 },
}

---The atlas rectangle that holds an effect under an orthographic camera.
---@class worldbit.ParticleSpriteFrame
---@field width? integer
---@field height? integer
---@field origin_x? integer
---@field origin_y? integer
---@field view_width? number
---@field view_height? number
---@field transform? number[]

---@class worldbit.ParticleSpriteFrame.Type: worldbit.Type
---@overload fun(fields?: worldbit.ParticleSpriteFrame): worldbit.ParticleSpriteFrame

---@type worldbit.ParticleSpriteFrame.Type
plugin.ParticleSpriteFrame = declare {
    name = "wb.ParticleSpriteFrame", category = 7, size = 92, flags = 32,
    { "width", "u32", offset = 4 },
    { "height", "u32", offset = 8 },
    { "origin_x", "i32", offset = 12 },
    { "origin_y", "i32", offset = 16 },
    { "view_width", "f32", offset = 20 },
    { "view_height", "f32", offset = 24 },
    { "transform", "f32", offset = 28, count = 16 },
}

---What billboards face, and depth is measured from.
---@class worldbit.ParticleCamera
---@field position? number[]
---@field forward? number[]
---@field up? number[]

---@class worldbit.ParticleCamera.Type: worldbit.Type
---@overload fun(fields?: worldbit.ParticleCamera): worldbit.ParticleCamera

---@type worldbit.ParticleCamera.Type
plugin.ParticleCamera = declare {
    name = "wb.ParticleCamera", category = 7, size = 40, flags = 32,
    { "position", "f32", offset = 4, count = 3 },
    { "forward", "f32", offset = 16, count = 3 },
    { "up", "f32", offset = 28, count = 3 },
}

---One corner of a drawn triangle.
---@class worldbit.ParticleVertex
---@field position? number[]
---@field uv? number[]
---@field color? integer[]

---@class worldbit.ParticleVertex.Type: worldbit.Type
---@overload fun(fields?: worldbit.ParticleVertex): worldbit.ParticleVertex

---@type worldbit.ParticleVertex.Type
plugin.ParticleVertex = declare {
    name = "wb.ParticleVertex", category = 7, size = 24, flags = 32,
    { "position", "f32", offset = 0, count = 3 },
    { "uv", "f32", offset = 12, count = 2 },
    { "color", "u8", offset = 20, count = 4 },
}

---One draw call: a run of indices that share a texture and a draw state.
---@class worldbit.ParticleBatch
---@field first_index? integer
---@field index_count? integer
---@field blend? integer
---@field filter? integer
---@field wrap? integer
---@field cull? integer
---@field flags? integer
---@field intensity? number
---@field alpha_cutoff? number

---@class worldbit.ParticleBatch.Type: worldbit.Type
---@overload fun(fields?: worldbit.ParticleBatch): worldbit.ParticleBatch

---@type worldbit.ParticleBatch.Type
plugin.ParticleBatch = declare {
    name = "wb.ParticleBatch", category = 7, size = 40, flags = 32,
    { "first_index", "u32", offset = 4 },
    { "index_count", "u32", offset = 8 },
    { "blend", "u32", offset = 12 },
    { "filter", "u32", offset = 16 },
    { "wrap", "u32", offset = 20 },
    { "cull", "u32", offset = 24 },
    { "flags", "u32", offset = 28 },
    { "intensity", "f32", offset = 32 },
    { "alpha_cutoff", "f32", offset = 36 },
}

---Bakes and plays particle effects, and builds their meshes.
---@class worldbit.Particles: worldbit.Type
---Bakes what is new or changed in a folder of sources, and says how many that was.
---@field bake fun(self: worldbit.Particles, source: string, output: string): (baked: integer)
---The wb_particle_stage that the app updates.
---@field stage fun(self: worldbit.Particles): (stage: integer)
---Caps the systems to come, and their capacities together. 0 means the default.
---@field set_budget fun(self: worldbit.Particles, max_systems?: integer, max_particles?: integer)
---Forgets a cached effect, or all. A system keeps its effect until it respawns.
---@field invalidate fun(self: worldbit.Particles, path?: string)
---Starts a system that runs with the app until it is destroyed.
---@field play fun(self: worldbit.Particles, path: string, seed?: integer, max_particles?: integer): (system: integer)
---The system of an entity's ParticleEmitter, or 0.
---@field system_of fun(self: worldbit.Particles, entity: worldbit.Entity): (system: integer)
---Places a system.
---@field setup fun(self: worldbit.Particles, system: integer, setup: worldbit.ParticleSetup)
---Starts a system again.
---@field respawn fun(self: worldbit.Particles, system: integer, seed?: integer)
---Advances a system in steps of 1/60 s; by default, for as long as its effect takes to get going.
---@field prewarm fun(self: worldbit.Particles, system: integer, seconds?: number)
---Scales a system about its emitter.
---@field set_scale fun(self: worldbit.Particles, system: integer, scale: number)
---Advances one system, besides what the app's frames do.
---@field update fun(self: worldbit.Particles, system: integer, seconds: number)
---Ends a system's emission.
---@field stop fun(self: worldbit.Particles, system: integer)
---Removes a system.
---@field destroy fun(self: worldbit.Particles, system: integer)
---A system's count, state and time.
---@field describe fun(self: worldbit.Particles, system: integer): (info: worldbit.ParticleSystemInfo)
---Where a system's particles are in the world.
---@field positions fun(self: worldbit.Particles, system: integer): (positions: number[][])
---The baked bounds of a system's effect.
---@field bounds fun(self: worldbit.Particles, system: integer): (bounds: worldbit.ParticleBounds)
---The baked bounds in the world, while a particle is visible.
---@field live_bounds fun(self: worldbit.Particles, system: integer): (bounds: worldbit.ParticleBounds)
---The atlas rectangle that holds a system.
---@field sprite_frame fun(self: worldbit.Particles, system: integer, pixels_per_unit: number, tilt?: number): (frame: worldbit.ParticleSpriteFrame)
---Builds the mesh of one system, or of all.
---@field draw fun(self: worldbit.Particles, camera?: worldbit.ParticleCamera, system?: integer): (vertices: worldbit.ParticleVertex[], indices: integer[], batch_count: integer)
---One draw call of the last mesh, counting from 0.
---@field batch fun(self: worldbit.Particles, index: integer): (batch: worldbit.ParticleBatch, texture: string, shader: string)
plugin.Particles = declare {
    name = "wb.Particles", category = 6, size = 0, flags = 32,
}

return plugin

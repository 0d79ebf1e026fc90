-- The plugin Transform. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit.
-- luacheck: no max line length
-- stylua: ignore start
local declare = require "worldbit.wrapping"

local plugin = {}

---Scale, then rotate by the quaternion x, y, z, w, then move. It is relative to the parent if that has one too.
---@class worldbit.LocalTransform
---@field position? number[]
---Default: { 0, 0, 0, 1 }.
---@field rotation? number[]
---Default: { 1, 1, 1 }.
---@field scale? number[]

---@class worldbit.LocalTransform.Type: worldbit.Type
---@overload fun(fields?: worldbit.LocalTransform): worldbit.LocalTransform

---@type worldbit.LocalTransform.Type
plugin.LocalTransform = declare {
    name = "wb.LocalTransform", category = 0, size = 40, flags = 34,
    default = "\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\128\063\000\000\128\063\000\000\128\063\000\000\128\063",
    { "position", "f32", offset = 0, count = 3 },
    { "rotation", "f32", offset = 12, count = 4 },
    { "scale", "f32", offset = 28, count = 3 },
}

---Where an entity with a LocalTransform was at the last update, column-major. Only the plugin writes it.
---@class worldbit.WorldTransform
---Default: { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 }.
---@field matrix? number[]

---@class worldbit.WorldTransform.Type: worldbit.Type
---@overload fun(fields?: worldbit.WorldTransform): worldbit.WorldTransform

---@type worldbit.WorldTransform.Type
plugin.WorldTransform = declare {
    name = "wb.WorldTransform", category = 0, size = 64, flags = 34,
    default = "\000\000\128\063\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\128\063\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\128\063\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\128\063",
    { "matrix", "f32", offset = 0, count = 16 },
}

---Places entities in space along ChildOf.
---@class worldbit.Transform: worldbit.Type
---Brings every WorldTransform up to date now.
---@field update fun(self: worldbit.Transform)
---Where an entity is in the world.
---@field position fun(self: worldbit.Transform, entity: worldbit.Entity): (x: number, y: number, z: number)
---An entity's rotation in the world, as a quaternion of length 1.
---@field rotation fun(self: worldbit.Transform, entity: worldbit.Entity): (x: number, y: number, z: number, w: number)
---An entity's heading in the world, from -pi to pi.
---- Returns `angle`: In radians about z, from x towards y.
---@field angle fun(self: worldbit.Transform, entity: worldbit.Entity): (angle: number)
---The lengths of an entity's axes in the world. A mirrored one is negative.
---@field scale fun(self: worldbit.Transform, entity: worldbit.Entity): (x: number, y: number, z: number)
---Where a point of an entity's own space is in the world.
---@field to_world fun(self: worldbit.Transform, entity: worldbit.Entity, x: number, y: number, z?: number): (world_x: number, world_y: number, world_z: number)
---Where a point of the world is in an entity's own space.
---@field to_local fun(self: worldbit.Transform, entity: worldbit.Entity, x: number, y: number, z?: number): (local_x: number, local_y: number, local_z: number)
---Where each entity is in the world.
---@field position_many fun(self: worldbit.Transform, entities: worldbit.Entity[]): (positions: number[][])
---Each entity's heading in the world.
---@field angle_many fun(self: worldbit.Transform, entities: worldbit.Entity[]): (angles: number[])
---Moves an entity to a point of the world.
---@field set_position fun(self: worldbit.Transform, entity: worldbit.Entity, x: number, y: number, z?: number)
---Moves each entity to its point of the world; all of them or none.
---@field set_position_many fun(self: worldbit.Transform, entities: worldbit.Entity[], positions: number[]|number[][])
---Gives an entity a rotation in the world, as a quaternion of any length.
---@field set_rotation fun(self: worldbit.Transform, entity: worldbit.Entity, x: number, y: number, z: number, w: number)
---Gives an entity a heading in the world.
---- `angle`: In radians about z, from x towards y.
---@field set_angle fun(self: worldbit.Transform, entity: worldbit.Entity, angle: number)
---Sets or adds an entity's LocalTransform, which is relative to its parent. It keeps its z.
---- `angle`: In radians about z, from x towards y.
---- `scale`: Default: 1.
---@field place_2d fun(self: worldbit.Transform, entity: worldbit.Entity, x: number, y: number, angle?: number, scale?: number)
---Gives an entity another parent, and keeps its pose in the world.
---- `parent`: By default, none.
---@field reparent fun(self: worldbit.Transform, entity: worldbit.Entity, parent?: worldbit.Entity)
plugin.Transform = declare {
    name = "wb.Transform", category = 6, size = 0, flags = 32,
}

return plugin

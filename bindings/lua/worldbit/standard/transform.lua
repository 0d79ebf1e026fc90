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
---Where an entity was in the world at the last update.
---@field position fun(self: worldbit.Transform, entity: worldbit.Entity): (x: number, y: number, z: number)
plugin.Transform = declare {
    name = "wb.Transform", category = 6, size = 0, flags = 32,
}

return plugin

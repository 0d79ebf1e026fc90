-- The plugin Prefabs. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit.
-- luacheck: no max line length
-- stylua: ignore start
local declare = require "worldbit.wrapping"

local plugin = {}

---Names the root of a template. Instances do not get it.
---@class worldbit.Prefab
---@field name? string

---@class worldbit.Prefab.Type: worldbit.Type
---@overload fun(fields?: worldbit.Prefab): worldbit.Prefab

---@type worldbit.Prefab.Type
plugin.Prefab = declare {
    name = "wb.Prefab", category = 0, size = 8, flags = 32,
    { "name", "string", offset = 0 },
}

---Trees of entities, or snapshots of them, that are copied with overrides.
---@class worldbit.Prefabs: worldbit.Type
---Makes a tree a template: Abstract, and perhaps named.
---- `root`: The top of a tree by ChildOf.
---- `name`: Taken from any template that has it.
---@field define fun(self: worldbit.Prefabs, root: worldbit.Entity, name?: string)
---Adds a prefab from a snapshot's bytes, in place of any with that name.
---@field add_snapshot fun(self: worldbit.Prefabs, name: string, data: string|integer[])
---Adds a prefab from a snapshot file. It follows the asset's reloads.
---- `path`: Under a root of Assets.
---@field add_file fun(self: worldbit.Prefabs, name: string, path: string)
---Takes the name from a template, or else removes a snapshot's prefab.
---@field remove fun(self: worldbit.Prefabs, name: string)
---Whether a template or a snapshot's prefab has this name.
---@field has fun(self: worldbit.Prefabs, name: string): (answer: boolean)
---The root of the template with this name, or 0.
---@field find fun(self: worldbit.Prefabs, name: string): (root: worldbit.Entity?)
---A prefab's entities, parents first. A snapshot's have the ids that they were saved with.
---@field members fun(self: worldbit.Prefabs, name: string): (members: worldbit.Entity[])
---Copies a tree, and gives the copy's root.
---- `root`: The top of a tree by ChildOf.
---- `overrides`: Components, tags or fields, for the root or for a member.
---- `cluster`: By default the parent's, or else 0. Default: -1.
---@field instantiate fun(self: worldbit.Prefabs, root: worldbit.Entity, overrides?: any, parent?: worldbit.Entity, cluster?: integer): (instance: worldbit.Entity?)
---Makes copies of a tree, all or none. An override may have a value for each.
---- `root`: The top of a tree by ChildOf.
---- `overrides`: Components, tags or fields, for the root or for a member.
---- `cluster`: By default the parent's, or else 0. Default: -1.
---@field instantiate_many fun(self: worldbit.Prefabs, root: worldbit.Entity, count: integer, overrides?: any, parent?: worldbit.Entity, cluster?: integer): (instances: worldbit.Entity[])
---Instantiates the prefab with this name.
---- `overrides`: Components, tags or fields, for the root or for a member.
---- `cluster`: By default the parent's, or else 0. Default: -1.
---@field spawn fun(self: worldbit.Prefabs, name: string, overrides?: any, parent?: worldbit.Entity, cluster?: integer): (instance: worldbit.Entity?)
---Instantiates the prefab with this name many times.
---- `overrides`: Components, tags or fields, for the root or for a member.
---- `cluster`: By default the parent's, or else 0. Default: -1.
---@field spawn_many fun(self: worldbit.Prefabs, name: string, count: integer, overrides?: any, parent?: worldbit.Entity, cluster?: integer): (instances: worldbit.Entity[])
---What a member became in each of the instances that the last call made.
---@field copies_of fun(self: worldbit.Prefabs, member: worldbit.Entity): (copies: worldbit.Entity[])
plugin.Prefabs = declare {
    name = "wb.Prefabs", category = 6, size = 0, flags = 32,
}

return plugin

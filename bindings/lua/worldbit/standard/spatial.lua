-- The plugin Spatial. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit.
-- luacheck: no max line length
-- stylua: ignore start
local declare = require "worldbit.wrapping"

local plugin = {}

---Finds entities by position: in a radius or a box, nearest, and in pairs.
---@class worldbit.Spatial: worldbit.Type
---Indexes entities by position, in place of any index of that name.
---- `component`: The one that holds the position.
---- `field`: An array, a struct, or numbers with commas between them. By default x, y and z, or position.
---- `with`: Only entities of this tag, component or kind.
---- `without`: Only entities that are not.
---- `wrap`: For each axis, the length after which it repeats; 0 if it does not.
---- `cell_size`: It affects only speed. By default it follows the density.
---@field add_index fun(self: worldbit.Spatial, name: string, component: worldbit.TypeName, field?: string, with?: worldbit.TypeName, without?: worldbit.TypeName, wrap?: number[], cell_size?: number)
---Frees an index.
---@field remove_index fun(self: worldbit.Spatial, index: string)
---All of an index's entities, in slot order, as a query with the same terms has them.
---@field entities fun(self: worldbit.Spatial, index: string): (entities: worldbit.Entity[])
---Where each entity is among the index's entities; -1 if it is not.
---@field rows fun(self: worldbit.Spatial, index: string, entities: worldbit.Entity[]): (rows: integer[])
---The entities within a distance of a point, in slot order.
---- `point`: As many numbers as the index has coordinates.
---- `radius`: A distance of exactly this counts.
---@field radius fun(self: worldbit.Spatial, index: string, point: number[], radius: number): (entities: worldbit.Entity[])
---The entities within a distance of each point, one answer after another.
---- `points`: A row of coordinates for each.
---- `radius`: A distance of exactly this counts.
---- Returns `offsets`: The answer to query i is from offsets[i] up to offsets[i + 1].
---@field radius_many fun(self: worldbit.Spatial, index: string, points: number[], radius: number): (entities: worldbit.Entity[], offsets: integer[])
---The entities in a box, its faces included, in slot order.
---- `low`: As many numbers as the index has coordinates.
---- `high`: As many numbers as the index has coordinates.
---@field box fun(self: worldbit.Spatial, index: string, low: number[], high: number[]): (entities: worldbit.Entity[])
---The entities in each box, one answer after another.
---- `lows`: A row of coordinates for each.
---- `highs`: A row of coordinates for each.
---- Returns `offsets`: The answer to query i is from offsets[i] up to offsets[i + 1].
---@field box_many fun(self: worldbit.Spatial, index: string, lows: number[], highs: number[]): (entities: worldbit.Entity[], offsets: integer[])
---Up to `count` entities, the nearest to a point first. Ties are in slot order.
---- `point`: As many numbers as the index has coordinates.
---- `count`: Default: 1.
---- `max_distance`: Default: inf.
---- `exclude`: One to pass over.
---@field nearest fun(self: worldbit.Spatial, index: string, point: number[], count?: integer, max_distance?: number, exclude?: worldbit.Entity): (entities: worldbit.Entity[], distances: number[])
---A row of the `count` nearest for each point. A short row ends in zeros and infinities.
---- `points`: A row of coordinates for each.
---- `count`: Default: 1.
---- `max_distance`: Default: inf.
---@field nearest_many fun(self: worldbit.Spatial, index: string, points: number[], count?: integer, max_distance?: number): (entities: worldbit.Entity[], distances: number[])
---The same for each of the index's own entities, which is never its own neighbor.
---- `count`: Default: 1.
---- `max_distance`: Default: inf.
---- `other`: A second index, in which to look.
---@field neighbors fun(self: worldbit.Spatial, index: string, count?: integer, max_distance?: number, other?: string): (entities: worldbit.Entity[], distances: number[])
---The pairs within a distance, in slot order of the first and then of the second. Without `other`, each comes once,
---with the lower slot first.
---- `radius`: A distance of exactly this counts.
---- `other`: A second index, in which to look.
---@field pairs fun(self: worldbit.Spatial, index: string, radius: number, other?: string): (first: worldbit.Entity[], second: worldbit.Entity[])
plugin.Spatial = declare {
    name = "wb.Spatial", category = 6, size = 0, flags = 32,
}

return plugin

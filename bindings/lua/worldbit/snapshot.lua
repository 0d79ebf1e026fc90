-- Snapshots outside a world: read and checked ahead of a load, or opened as a world of their own.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local class = require "worldbit.class"
local descriptors = require "worldbit.descriptors"
local fail = require("worldbit.errors").fail
local options = require "worldbit.options"
local streams = require "worldbit.streams"
local worlds = require "worldbit.world"

local C, callbacks = native.abi, native.callbacks

local snapshots = {}

---A snapshot that was read and checked, ready to be loaded any number of times.
---@class worldbit.Snapshot
---@field handle integer the wb_snapshot, for C
local Snapshot = {}
local snapshot_meta = class("Snapshot", Snapshot)

function snapshots.is_snapshot(value)
    return getmetatable(value) == snapshot_meta
end

local function own(handle)
    return setmetatable({ handle = handle, _ticket = native.ticket("snapshot", handle) }, snapshot_meta)
end

---Reads and checks a snapshot, which is the slow half of a load.
---@param source string|worldbit.Source its bytes, or a stream
---@return worldbit.Snapshot
function snapshots.open(source)
    if type(source) == "string" and source:find "^[%w%p ]+$" then
        fail(
            "CORRUPT",
            "wb.open_snapshot takes bytes: for the file '%s', use wb.open_snapshot_file",
            source:sub(1, 200)
        )
    end
    native.sweep()
    if type(source) == "string" then return own(abi.result(C.wb_snapshot_open, source, #source, nil)) end
    return streams.reading(source, function(user)
        return own(abi.result(C.wb_snapshot_open_stream, callbacks.read, user, nil))
    end)
end

---As `wb.open_snapshot`, from a file.
---@param path string
---@return worldbit.Snapshot
function snapshots.open_file(path)
    streams.check_path(path, "wb.open_snapshot_file", "use wb.open_snapshot")
    native.sweep()
    return own(abi.result(C.wb_snapshot_open_file, path, nil))
end

local INFO = {
    "format",
    "scope",
    "flags",
    "cluster",
    "chunk",
    "chunk_count",
    "type_count",
    "world_flags",
    "seed",
    "entity_count",
    "loaded_count",
    "size",
}
local SCOPE_NAMES = {
    [C.WB_SNAPSHOT_IDS] = "ids",
    [C.WB_SNAPSHOT_CLUSTER] = "cluster",
    [C.WB_SNAPSHOT_CHUNK] = "chunk",
    [C.WB_SNAPSHOT_ENTITIES] = "entities",
}

---@class worldbit.SnapshotInfo
---@field format integer
---@field scope "world"|"ids"|"cluster"|"chunk"|"entities"
---@field compressed boolean
---@field dependent boolean
---@field cluster integer
---@field chunk integer
---@field chunk_count integer
---@field type_count integer
---@field seed integer
---@field entity_count integer
---@field loaded_count integer
---@field size integer

---What the snapshot covers, and how large it is.
---@return worldbit.SnapshotInfo
function Snapshot:info()
    local info = abi.info("wb_snapshot_info", INFO, C.wb_snapshot_describe, self.handle)
    info.scope, info.compressed = SCOPE_NAMES[info.scope] or "world", options.has(info.flags, C.WB_SAVE_COMPRESS)
    info.dependent, info.flags, info.world_flags = options.has(info.world_flags, C.WB_WORLD_DEPENDENT), nil, nil
    return info
end

local function stored_types(self)
    local list, by_name = {}, {}
    for i = 1, self:info().type_count do
        list[i] = abi.info(
            "wb_stored_type_info",
            { "desc", "count", "size" },
            C.wb_snapshot_describe_type,
            self.handle,
            i - 1
        )
        by_name[C.view("wb_type_desc", list[i].desc).name] = list[i]
    end
    local function find(name)
        local entry = by_name[name]
        entry.type, entry.desc = entry.type or descriptors.read(entry.desc, find), nil
        return entry.type
    end
    for name in pairs(by_name) do
        find(name)
    end
    return list
end

---The stored types, each with how many entities have it and the bytes of its values.
---@return { type: worldbit.Type, count: integer, size: integer }[]
function Snapshot:types()
    return native.steady(stored_types, self)
end

---Frees the snapshot. Closing it again does nothing.
function Snapshot:close()
    abi.close(C.wb_snapshot_close, self.handle, self._ticket)
end

---Creates a world from a file, with the types that it holds.
---@param path string
---@param given? worldbit.WorldConfig types listed here take the place of the stored ones
---@return worldbit.World
function snapshots.open_world(path, given)
    streams.check_path(path, "wb.open_world", "make a world, and give them to world:load")
    local snapshot, config = snapshots.open_file(path), { open_types = true }
    return abi.finally(function()
        config.dependent = snapshot:info().dependent
        for key, value in pairs(given or {}) do
            config[key] = value
        end
        return worlds.fill_or_close(worlds.new(config), function(world)
            world:load(snapshot, { unknown = "adopt" })
        end)
    end, function()
        snapshot:close()
    end)
end

return snapshots

-- Saving a world, or a part of it.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local fail = require("worldbit.errors").fail
local options = require "worldbit.options"
local streams = require "worldbit.streams"
local worlds = require "worldbit.world"

local C, check, callbacks = native.abi, native.check, native.callbacks

---@class worldbit.World
local World = worlds.World

---What to save. By default, the whole world.
---@class worldbit.SaveOptions
---@field cluster? integer
---@field chunk? integer
---@field entities? worldbit.Entity[]
---@field children? boolean with `entities`: their descendants too
---@field ids_only? boolean only the id store: every entity loads as unloaded
---@field compress? boolean

local check_save = options.checker("a save", "cluster chunk entities children ids_only compress")
local SCOPES = {
    ids_only = C.WB_SNAPSHOT_IDS,
    cluster = C.WB_SNAPSHOT_CLUSTER,
    chunk = C.WB_SNAPSHOT_CHUNK,
    entities = C.WB_SNAPSHOT_ENTITIES,
}

local function save_desc(given)
    if type(given) == "string" then fail("ARGUMENT", "save returns the bytes: to write '%s', use save_file", given) end
    given = check_save(given)
    local members = { cluster = given.cluster, chunk = given.chunk }
    members.flags = options.flags(given, { compress = C.WB_SAVE_COMPRESS, children = C.WB_SAVE_CHILDREN })
    for name, scope in pairs(SCOPES) do
        if given[name] and members.scope then
            fail("ARGUMENT", "give only one of cluster, chunk, entities and ids_only")
        end
        members.scope = given[name] and scope or members.scope
    end
    if given.entities then
        members.entities, members.entity_count = native.pack(C.WB_ENTITY, given.entities)
    end
    return abi.struct("wb_save_desc", members)
end

---Saves to a string.
---@param given? worldbit.SaveOptions
---@return string
function World:save(given)
    return streams.bytes(C.wb_save, self.handle, save_desc(given))
end

---Saves to a file, which is replaced only once the new one is whole.
---@param path string
---@param given? worldbit.SaveOptions
function World:save_file(path, given)
    streams.check_path(path, "save_file")
    check(C.wb_save_file(self.handle, save_desc(given), path))
end

---Saves piece by piece, to a function or an open file.
---@param sink worldbit.Sink
---@param given? worldbit.SaveOptions
function World:save_stream(sink, given)
    streams.writing(sink, function(user)
        check(C.wb_save_stream(self.handle, save_desc(given), callbacks.write, user))
    end)
end

-- Loading a snapshot into a world, and migrating values to types that have changed.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local descriptors = require "worldbit.descriptors"
local fail = require("worldbit.errors").fail
local options = require "worldbit.options"
local reports = require "worldbit.reports"
local snapshots = require "worldbit.snapshot"
local streams = require "worldbit.streams"
local worlds = require "worldbit.world"

local C, check, callbacks = native.abi, native.check, native.callbacks

---@class worldbit.World
local World = worlds.World

---@class worldbit.MigrationInfo
---@field entity? worldbit.Entity the id under which the value was stored; nil for a resource
---@field stored_version integer
---@field problem? string why a field could not be migrated, and has its default

---A migration hook. It edits `value`, which was migrated by name as far as that goes, or returns another.
---@alias worldbit.Migration fun(value: worldbit.Value, stored: worldbit.Value, info: worldbit.MigrationInfo): table?

local function migrator(world, hooks)
    local stored_world -- Kept from value to value, so that its types are read once.
    return function(pointer)
        local step, port = C.view("wb_migration", pointer), world._port
        stored_world = stored_world and stored_world.handle == step.stored_world and stored_world
            or worlds.borrow(step.stored_world)
        local value = native.decode(port, step.type, step.value)
        local stored = native.decode(stored_world._port, step.stored_type, step.stored_value)
        local info = { stored_version = step.stored_version, problem = step.problem }
        info.entity = step.entity ~= 0 and step.entity or nil
        local bytes, size = native.encode(port, step.type, { hooks[step.type](value, stored, info) or value }, 1)
        C.wb_value_release(world.handle, step.type, step.value)
        native.copy(step.value, bytes, size)
    end
end

-- Calls `body(array, count)` with the descriptors of hooks that are given by type.
local function with_migrations(world, given, body)
    if given == nil then return body(nil, 0) end
    if type(given) ~= "table" then fail("ARGUMENT", "give migrations by type, as in { [Health] = function }") end
    local hooks, list = {}, {}
    return abi.lend({ migrate = migrator(world, hooks) }, function(user)
        for of, hook in pairs(given) do
            local id = native.type_id(world._port, of)
            hooks[id] = options.callable(hook, "the migration of " .. tostring(of))
            list[#list + 1] = { type = id, callback = callbacks.migrate, user = user }
        end
        return body(abi.array("wb_migration_desc", list))
    end)
end

---How to load. By default in place, under the saved ids.
---@class worldbit.LoadOptions
---@field as_new? boolean add the entities under new ids, and rewrite the references among them
---@field keep_outsiders? boolean as new: keep references to entities outside the snapshot
---@field cluster? integer as new: put all in this cluster
---@field unknown? "refuse"|"skip"|"adopt" what to do with types that are not registered
---@field migrations? table<worldbit.TypeName, worldbit.Migration>

local check_load = options.checker("a load", "as_new keep_outsiders cluster unknown migrations")
local LOAD_FLAGS =
    { as_new = C.WB_LOAD_AS_NEW, keep_outsiders = C.WB_LOAD_KEEP_OUTSIDERS, cluster = C.WB_LOAD_IN_CLUSTER }
local unknown_flag = options.words("a way with unknown types", {
    refuse = 0,
    skip = C.WB_LOAD_SKIP_UNKNOWN,
    adopt = C.WB_LOAD_ADOPT_UNKNOWN,
})

local function load_with(world, given, call)
    given = check_load(given)
    local flags = options.flags(given, LOAD_FLAGS) + unknown_flag(given.unknown, "refuse")
    return with_migrations(world, given.migrations, function(migrations, count)
        local members = { flags = flags, cluster = given.cluster, migrations = migrations, migration_count = count }
        return reports.of(function(out)
            check(call(abi.struct("wb_load_desc", members), out))
        end)
    end)
end

---Loads the bytes of a snapshot, or an open one. It is all or nothing.
---@param source string|worldbit.Snapshot
---@param given? worldbit.LoadOptions
---@return worldbit.Report
function World:load(source, given)
    return load_with(self, given, function(desc, out)
        if snapshots.is_snapshot(source) then return C.wb_load_snapshot(self.handle, source.handle, desc, out) end
        if streams.check_bytes(source):find "^[%w%p ]+$" then
            fail("CORRUPT", "load takes a snapshot's bytes: to read the file '%s', use load_file", source:sub(1, 200))
        end
        return C.wb_load(self.handle, source, #source, desc, out)
    end)
end

---As `load`, from a file.
---@param path string
---@param given? worldbit.LoadOptions
---@return worldbit.Report
function World:load_file(path, given)
    streams.check_path(path, "load_file", "use load")
    return load_with(self, given, function(desc, out)
        return C.wb_load_file(self.handle, path, desc, out)
    end)
end

---Reads no further than the snapshot's end.
---@param source worldbit.Source
---@param given? worldbit.LoadOptions
---@return worldbit.Report
function World:load_stream(source, given)
    return streams.reading(source, function(user)
        return load_with(self, given, function(desc, out)
            return C.wb_load_stream(self.handle, callbacks.read, user, desc, out)
        end)
    end)
end

local check_redefine = options.checker("redefine", "migrations")

---Replaces the registered types of these names, and migrates their live values. One that is not registered is added.
---@param ... worldbit.Type|table types or tables of them, then perhaps `{ migrations = { [Health] = function } }`
---@return worldbit.Report
function World:redefine(...)
    local given, last = { ... }, select("#", ...)
    local has_options = type(given[last]) == "table" and not getmetatable(given[last]) and given[last].migrations
    local migrations = has_options and check_redefine(table.remove(given)).migrations or nil
    local list = descriptors.collect(given, self._catalog)
    local array, count = descriptors.write(list)
    return with_migrations(self, migrations, function(hooks, hook_count)
        for _, object in ipairs(list) do
            self._catalog:prefer(object)
        end
        return reports.of(function(out)
            worlds.without_loops(function()
                return C.wb_redefine(self.handle, array, count, hooks, hook_count, out)
            end)
        end)
    end)
end

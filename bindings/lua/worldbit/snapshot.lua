-- Snapshots: saving a world or a part of it, loading it again, and migrating values to types that have changed.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local class = require "worldbit.class"
local descriptors = require "worldbit.descriptors"
local fail = require("worldbit.errors").fail
local options = require "worldbit.options"
local worlds = require "worldbit.world"

local C, check, callbacks = native.abi, native.check, native.callbacks

---@class worldbit.World
local World = worlds.World

local snapshots = {}

---Where a snapshot is written: a function of each piece, or an object with a `write` method, such as a file.
---@alias worldbit.Sink fun(bytes: string)|file*|{ write: function }

---Where one is read: a function that gives at most so many bytes, or an object with a `read` method.
---@alias worldbit.Source (fun(size: integer): string?)|file*|{ read: function }

local function stream_function(stream, method)
    if type(stream) == "function" then return stream end
    if (type(stream) ~= "table" and type(stream) ~= "userdata") or not stream[method] then
        fail("ARGUMENT", "expected a function, or an object with a %s method, got %s", method, type(stream))
    end
    return function(argument)
        local result, problem = stream[method](stream, argument)
        if not result and problem then fail("IO", "cannot %s the stream: %s", method, tostring(problem)) end
        return result
    end
end

local LARGEST_PIECE = 0x1000000

local function reading(source, body)
    local read = stream_function(source, "read")
    local function fill(data, capacity, size)
        local piece = read(math.min(capacity, LARGEST_PIECE)) or ""
        if type(piece) ~= "string" or #piece > capacity then
            fail("IO", "the stream must give a string of at most %d bytes, or nil at its end", capacity)
        end
        native.copy(data, piece, #piece)
        native.poke(size, C.WB_U64, #piece)
    end
    return abi.lend({ read = fill }, body)
end

---The string of the bytes that `call(..., out)` makes.
function snapshots.bytes(call, ...)
    local handle, size = abi.result(call, ...), native.buffer(8)
    return abi.finally(function()
        local data = C.wb_bytes_data(handle, size)
        return native.text(data, native.peek(size, C.WB_U64))
    end, function()
        C.wb_bytes_destroy(handle)
    end)
end

function snapshots.check_bytes(bytes, way)
    if type(bytes) ~= "string" then fail("ARGUMENT", "expected bytes in a string, got %s%s", type(bytes), way or "") end
    return bytes
end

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
    return snapshots.bytes(C.wb_save, self.handle, save_desc(given))
end

---Saves to a file, which is replaced only once the new one is whole.
---@param path string
---@param given? worldbit.SaveOptions
function World:save_file(path, given)
    check(C.wb_save_file(self.handle, save_desc(given), path))
end

---Saves piece by piece, to a function or an open file.
---@param sink worldbit.Sink
---@param given? worldbit.SaveOptions
function World:save_stream(sink, given)
    local write = stream_function(sink, "write")
    abi.lend({
        write = function(data, size)
            write(native.text(data, size))
        end,
    }, function(user)
        check(C.wb_save_stream(self.handle, save_desc(given), callbacks.write, user))
    end)
end

---What a load, a redefinition or a transfer did.
---@class worldbit.Report
---@field dropped string[] stored types and fields that have no place in the world
---@field defaulted string[] fields that were not stored
---@field adopted string[] types that were registered from the snapshot
---@field loaded_count integer
---@field destroyed_count integer entities left out because they were destroyed since the save
---@field ids table<worldbit.Entity, worldbit.Entity> old ids to new

local NOTES = { [C.WB_NOTE_DROPPED] = "dropped", [C.WB_NOTE_DEFAULTED] = "defaulted", [C.WB_NOTE_ADOPTED] = "adopted" }
local REPORT = { "note_count", "notes", "loaded_count", "destroyed_count", "id_count", "old_ids", "new_ids" }

local function read_report(handle)
    local info = abi.info("wb_report_info", REPORT, C.wb_report_describe, handle)
    local report = { dropped = {}, defaulted = {}, adopted = {}, ids = {} }
    report.loaded_count, report.destroyed_count = info.loaded_count, info.destroyed_count
    for _, note in abi.items("wb_note", info.notes, info.note_count) do
        table.insert(report[NOTES[note.what]] or {}, note.name)
    end
    local new_ids = native.unpack(info.new_ids, C.WB_ENTITY, info.id_count)
    for i, old_id in ipairs(native.unpack(info.old_ids, C.WB_ENTITY, info.id_count)) do
        report.ids[old_id] = new_ids[i]
    end
    return report
end

---Runs `call(out)`, which raises its own errors, and returns the report that it made.
---@return worldbit.Report
function snapshots.reporting(call)
    local out = native.buffer(8)
    return abi.finally(function()
        call(out)
        return read_report(native.peek(out, C.WB_U64))
    end, function()
        C.wb_report_destroy(native.peek(out, C.WB_U64))
    end)
end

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
        return snapshots.reporting(function(out)
            check(call(abi.struct("wb_load_desc", members), out))
        end)
    end)
end

---A snapshot that was read and checked, ready to be loaded any number of times.
---@class worldbit.Snapshot
---@field handle integer the wb_snapshot, for C
local Snapshot = {}
local snapshot_meta = class("Snapshot", Snapshot)

---Loads the bytes of a snapshot, or an open one. It is all or nothing.
---@param source string|worldbit.Snapshot
---@param given? worldbit.LoadOptions
---@return worldbit.Report
function World:load(source, given)
    return load_with(self, given, function(desc, out)
        if getmetatable(source) == snapshot_meta then
            return C.wb_load_snapshot(self.handle, source.handle, desc, out)
        end
        if snapshots.check_bytes(source):find "^[%w%p ]+$" then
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
    return load_with(self, given, function(desc, out)
        return C.wb_load_file(self.handle, path, desc, out)
    end)
end

---Reads no further than the snapshot's end.
---@param source worldbit.Source
---@param given? worldbit.LoadOptions
---@return worldbit.Report
function World:load_stream(source, given)
    return reading(source, function(user)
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
        return snapshots.reporting(function(out)
            worlds.without_loops(function()
                return C.wb_redefine(self.handle, array, count, hooks, hook_count, out)
            end)
        end)
    end)
end

local function own(handle)
    return setmetatable({ handle = handle, _ticket = native.ticket("snapshot", handle) }, snapshot_meta)
end

---Reads and checks a snapshot, which is the slow half of a load.
---@param source string|worldbit.Source its bytes, or a stream
---@return worldbit.Snapshot
function snapshots.open(source)
    native.sweep()
    if type(source) == "string" then return own(abi.result(C.wb_snapshot_open, source, #source, nil)) end
    return reading(source, function(user)
        return own(abi.result(C.wb_snapshot_open_stream, callbacks.read, user, nil))
    end)
end

---As `wb.open_snapshot`, from a file.
---@param path string
---@return worldbit.Snapshot
function snapshots.open_file(path)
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
local _, SCOPE_NAMES = options.words("a scope", SCOPES)
SCOPE_NAMES[C.WB_SNAPSHOT_IDS] = "ids"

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

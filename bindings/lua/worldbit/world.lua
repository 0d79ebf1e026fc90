-- Worlds: their life, their types, their resources and their random streams. Other files add the rest of the methods.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local class = require "worldbit.class"
local descriptors = require "worldbit.descriptors"
local errors = require "worldbit.errors"
local mistakes = require "worldbit.mistakes"
local new_catalog = require "worldbit.catalog"
local options = require "worldbit.options"
local values = require "worldbit.values"

local C, check = native.abi, native.check
local fail = errors.fail

---@class worldbit.World
---@field handle integer the wb_world, for C
---@field app? worldbit.App the app that it belongs to
local World = {}
local meta = class("World", World)

local worlds = { World = World }

local by_handle = setmetatable({}, { __mode = "v" })

---A port whose anchor keeps `kept` alive; see native.h.
function worlds.port(world, kept)
    return native.port(world.handle, { world._catalog.ids, world._catalog.metatables, world, kept })
end

local function wrap(handle, owner, declared)
    local world = setmetatable({ handle = handle, _owner = owner, _catalog = new_catalog(handle, declared) }, meta)
    world._port = worlds.port(world)
    world._queries = setmetatable({}, { __mode = "v" })
    by_handle[handle] = world
    return world
end

---The object for a world that Lua has just made, and destroys when it is collected.
---@param handle integer
---@param like? worldbit.World the one that it is a clone of
---@return worldbit.World
function worlds.own(handle, like)
    local ticket, declared = native.ticket("world", handle), {}
    for name, object in pairs(like and like._catalog.declared or declared) do
        declared[name] = object
    end
    local world = wrap(handle, {}, declared)
    world._ticket = ticket
    return world
end

---The world with this handle, such as one that the host made. It stays the host's: Lua never closes it.
---@param handle integer a wb_world
---@return worldbit.World
function worlds.borrow(handle)
    local world = by_handle[handle]
    if world then return world end
    if C.wb_world_state(handle) == C.WB_WORLD_NOT_CREATED then errors.not_live("world", handle) end
    handle = tonumber(handle)
    local app = C.wb_world_app(handle)
    app = app ~= 0 and require("worldbit.app").borrow(app) or nil
    world = wrap(handle, app and app._owner or abi.host_owned, app and app._declared)
    world.app = app
    return world
end

---@class worldbit.WorldConfig
---@field [integer] worldbit.Type|table types, or tables of them such as modules
---@field seed? integer
---@field threads? integer|"all" for the parallel runs of native systems
---@field dependent? boolean creates entities only in chunks that it was given
---@field open_types? boolean types may be registered after the start
---@field track_created? boolean allows wb.created
---@field capacity? integer entities to make room for at once
---@field type_capacity? integer
---@field cluster_capacity? integer
---@field spin_count? integer
---@field cascade_limit? integer

worlds.OPTIONS =
    "seed threads dependent open_types track_created type_capacity cluster_capacity spin_count cascade_limit"
local check_options = options.checker("a world", worlds.OPTIONS .. " capacity")
local FLAGS =
    { dependent = C.WB_WORLD_DEPENDENT, open_types = C.WB_WORLD_OPEN_TYPES, track_created = C.WB_WORLD_TRACK_CREATED }

---@return userdata wb_world_config
function worlds.config(given)
    return abi.struct("wb_world_config", {
        flags = options.flags(given, FLAGS),
        seed = given.seed,
        type_capacity = given.type_capacity,
        cluster_capacity = given.cluster_capacity,
        thread_count = given.threads == "all" and C.WB_ALL_CORES or given.threads,
        spin_count = given.spin_count,
        cascade_limit = given.cascade_limit,
        guest = native.own_guest,
    })
end

---Runs `fill(object)`, and closes the object if that fails.
function worlds.fill_or_close(object, fill)
    local done, failure = pcall(fill, object)
    if done then return object end
    object:close()
    error(failure, 0)
end

---Creates a world that still takes types and clusters. Call `initialize` on it before using entities.
---@param given? worldbit.WorldConfig
---@return worldbit.World
function worlds.create(given, surplus)
    mistakes.another("table", surplus, "types and options go in one table, as in { Position, seed = 7 }")
    if values.about(given) then
        fail("ARGUMENT", "list the types in a table, as in wb.world { %s }", tostring(given))
    end
    given = check_options(given)
    native.sweep()
    local world = worlds.own(abi.result(C.wb_world_create, worlds.config(given)))
    return worlds.fill_or_close(world, function()
        worlds.register(world, given)
    end)
end

---Creates a world with these types, ready for use: `wb.world { Position, Velocity, seed = 7 }`.
---@param given? worldbit.WorldConfig
---@return worldbit.World
function worlds.new(given, surplus)
    mistakes.another("table", surplus, "types and options go in one table, as in { Position, seed = 7 }")
    return worlds.fill_or_close(worlds.create(given), function(world)
        world:initialize(given and given.capacity)
    end)
end

function worlds.register(world, given)
    local list = descriptors.collect(given, world._catalog)
    if #list == 0 then return end
    local array, count = descriptors.write(list)
    check(C.wb_register_all(world.handle, array, count, nil))
    world._catalog:forget_names()
    for _, object in ipairs(list) do
        world._catalog:prefer(object)
    end
end

---Calls `call(id, bytes, stride)` with a list of values in C's form, and checks the status that it returns.
function worlds.with_values(world, of, list, call)
    local port = world._port
    local id, count = native.type_id(port, type(of) == "userdata" and native.read(of) or of), #list
    local bytes, stride = native.encode(port, id, list, count)
    abi.finally(function()
        check(call(id, stride > 0 and bytes or nil, stride))
    end, function()
        native.discard(port, id, bytes, count)
    end)
end

---The same for one value, or for a type, which stands for its default.
function worlds.with_value(world, value, call)
    value = type(value) == "userdata" and native.read(value) or value
    if type(value) == "string" then return check(call(native.type_id(world._port, value), nil, 0)) end
    return worlds.with_values(world, value, { value }, call)
end

---Registers types, all or none, with those that their fields use. An identical one may be registered again.
---@param ... worldbit.Type|table
---@return worldbit.World self
function World:register_all(...)
    worlds.register(self, { ... })
    return self
end

---Ends registration, for a world from `wb.create_world`.
---@param capacity? integer entities to make room for at once
---@return worldbit.World self
function World:initialize(capacity)
    check(C.wb_world_initialize(self.handle, capacity or 0))
    return self
end

---Frees the world and all that was made from it. Closing it again does nothing.
function World:close()
    if self:state() == "closed" then return end
    if not self._ticket then
        fail("STATE", "this world belongs to %s, which closes it", self.app and "an app" or "the host")
    end
    if not native.postpone(self._ticket) then check(C.wb_world_destroy(self.handle)) end
end

local STATES = { [C.WB_WORLD_NOT_CREATED] = "closed", [C.WB_WORLD_CREATED] = "created" }

---Where the world is in its life.
---@return "closed"|"created"|"initialized"
function World:state()
    return STATES[C.wb_world_state(self.handle)] or "initialized"
end

local INFO = { "flags", "seed", "entity_count", "loaded_count", "capacity", "thread_count", "frozen" }

---@class worldbit.WorldInfo
---@field seed integer
---@field entity_count integer
---@field loaded_count integer
---@field capacity integer
---@field threads integer
---@field frozen boolean
---@field dependent boolean
---@field open_types boolean
---@field track_created boolean

---The world's counts and configuration.
---@return worldbit.WorldInfo
function World:info()
    local info = abi.info("wb_world_info", INFO, C.wb_world_describe, self.handle)
    for name, flag in pairs(FLAGS) do
        info[name] = options.has(info.flags, flag)
    end
    info.threads, info.thread_count = info.thread_count, nil
    info.flags, info.frozen = nil, info.frozen ~= 0
    return info
end

---How many entities are loaded.
---@return integer
function World:count(surplus)
    mistakes.any(surplus, "this counts all loaded entities; for some, write world:query(Position):count()")
    return abi.info("wb_world_info", { "loaded_count" }, C.wb_world_describe, self.handle).loaded_count
end

---The type with this name, whoever registered it; or nil.
---@param name string
---@return worldbit.Type?
function World:find_type(name)
    local id = C.wb_type_find(self.handle, name)
    if id == 0 and C.wb_last_status() == C.WB_ERROR_TYPE then return nil end
    return self._catalog:type(native.answer(id))
end

function worlds.types(world, ids)
    for i, id in ipairs(ids) do
        ids[i] = world._catalog:type(id)
    end
    return ids
end

---All of the world's types, the built-in ones included.
---@return worldbit.Type[]
function World:types(surplus)
    mistakes.any(surplus, "this lists all types; for an entity's, write world:types_of(entity)")
    return worlds.types(self, abi.listing(C.WB_U32, C.wb_type_list, self.handle))
end

---Destroys every loaded entity.
function World:clear(surplus)
    mistakes.any(surplus, "this destroys every loaded entity; for some, use query:destroy or world:clear_cluster")
    check(C.wb_world_clear(self.handle))
end

---Checks a status. If the call was refused as busy, loops that nothing can resume are closed and it is tried again.
---@param call fun(): integer
function worlds.without_loops(call)
    local status = call()
    if status == C.WB_ERROR_BUSY then
        collectgarbage()
        native.sweep()
        status = call()
    end
    check(status)
end

---Frees columns that hold no value. FFI pointers into the world expire.
function World:trim()
    worlds.without_loops(function()
        return C.wb_world_trim(self.handle)
    end)
end

---Checks every internal invariant, and raises an error if one is broken.
function World:validate()
    check(C.wb_world_validate(self.handle))
end

---Refuses changes until `thaw`, so that the host's threads may read.
function World:freeze()
    check(C.wb_world_freeze(self.handle))
end

---Ends `freeze`. The other threads must have finished.
function World:thaw()
    check(C.wb_world_thaw(self.handle))
end

---A live, writable reference to a resource of this world. In an app, use `app:resource`.
---@param of worldbit.TypeName
---@return worldbit.Value
function World:resource(of, surplus)
    mistakes.type(surplus, "resource takes one type; to write a value, use world:set_resource(value)")
    return native.resource_ref(self._port, native.type_id(self._port, of), true)
end

---Replaces a resource's value; by its default, if given the type.
---@param value worldbit.Value|worldbit.TypeName
function World:set_resource(value, surplus)
    mistakes.value(value, surplus, "world:set_resource(%s)")
    worlds.with_value(self, value, function(id, bytes)
        native.overwrite_resource(self._port, id, value)
        return C.wb_resource_set(self.handle, id, bytes)
    end)
end

-- The bounds as math.random takes them: none, the upper, or both.
local function bounds(low, high)
    if low == nil and high == nil then return nil end
    if high == nil then
        low, high = 1, low
    end
    if type(low) ~= "number" or type(high) ~= "number" or low % 1 ~= 0 or high % 1 ~= 0 or low > high then
        fail("RANGE", "expected whole bounds, the lower first, got %s and %s", tostring(low), tostring(high))
    end
    return low, high
end

local bits = native.buffer(8)

-- The top 53 of the 64 bits as a fraction, or as an integer between the bounds.
local function scale(low, high)
    local below = native.peek(bits, C.WB_U32, 0)
    local fraction = (native.peek(bits, C.WB_U32, 4) * 2 ^ 21 + math.floor(below / 2 ^ 11)) / 2 ^ 53
    return low and low + math.floor(fraction * (high - low + 1.0)) or fraction
end

---As `math.random`, from one of the world's streams, which are saved and rolled back with it. No bounds give a
---fraction, one an integer from 1, and two an integer between them.
---@param low? integer
---@param high? integer
---@param stream? integer default 0
---@return number
function World:random(low, high, stream)
    low, high = bounds(low, high)
    check(C.wb_random(self.handle, stream or 0, bits, 1))
    return scale(low, high)
end

---As `random`, but the number depends on the stream's position, the entity and `draw`. The stream does not advance.
---@param entity worldbit.Entity
---@param low? integer
---@param high? integer
---@param stream? integer default 0
---@param draw? integer default 0
---@return number
function World:random_by_entity(entity, low, high, stream, draw)
    low, high = bounds(low, high)
    local id = native.buffer(8)
    native.poke(id, C.WB_ENTITY, entity)
    check(C.wb_random_by_entity(self.handle, stream or 0, draw or 0, id, 1, bits))
    return scale(low, high)
end

return worlds

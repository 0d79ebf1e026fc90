-- A world as a value: hashing, comparing, cloning, rolling back, replicating by deltas, and moving between clusters.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local class = require "worldbit.class"
local fail = require("worldbit.errors").fail
local options = require "worldbit.options"
local reports = require "worldbit.reports"
local streams = require "worldbit.streams"
local worlds = require "worldbit.world"

local C, check = native.abi, native.check

---@class worldbit.World
local World = worlds.World

---A part of a world. One that lists anything leaves out resources, events and random streams, unless it names them.
---@class worldbit.Scope
---@field clusters? integer[]
---@field types? worldbit.TypeName[]
---@field resources? boolean
---@field random? boolean

local check_scope = options.checker("a scope", "clusters types resources random")

local function scope_of(world, given)
    if given == nil then return nil end
    local members =
        { flags = options.flags(check_scope(given), { resources = C.WB_SCOPE_RESOURCES, random = C.WB_SCOPE_RANDOM }) }
    if given[1] ~= nil then fail("ARGUMENT", "name what a scope lists, as in { types = { Position } }") end
    if given.clusters then
        members.clusters, members.cluster_count = native.pack(C.WB_U32, given.clusters)
    end
    if given.types then
        if getmetatable(given.types) or type(given.types) ~= "table" then
            fail("ARGUMENT", "list a scope's types in a table")
        end
        local ids = {}
        for i, of in ipairs(given.types) do
            ids[i] = native.type_id(world._port, of)
        end
        members.types, members.type_count = native.pack(C.WB_U32, ids)
    end
    if members.cluster_count == 0 or members.type_count == 0 then
        fail("ARGUMENT", "an empty list in a scope would mean everything: leave it out if you mean that")
    end
    return abi.struct("wb_scope", members)
end

---The hash of the world's state, as 16 hexadecimal digits. It is the same on every platform and in every language.
---@param scope? worldbit.Scope
---@return string
function World:hash(scope)
    local hash = native.buffer(8)
    check(C.wb_world_hash(self.handle, scope_of(self, scope), hash))
    return ("%08x%08x"):format(native.peek(hash, C.WB_U32, 4), native.peek(hash, C.WB_U32, 0))
end

local _, PLACES = options.words("a difference", {
    cluster = C.WB_DIFFERS_IN_CLUSTER,
    chunk = C.WB_DIFFERS_IN_CHUNK,
    entity = C.WB_DIFFERS_IN_ENTITY,
    presence = C.WB_DIFFERS_IN_PRESENCE,
    value = C.WB_DIFFERS_IN_VALUE,
    random = C.WB_DIFFERS_IN_RANDOM,
})
local DIFFERENCE = { "what", "entity", "type_name", "field", "text" }

---@class worldbit.Difference
---@field what "cluster"|"chunk"|"entity"|"presence"|"value"|"random"
---@field entity? worldbit.Entity
---@field type_name? string
---@field field? string
---@field text string a sentence that says it all

---The first place where two worlds differ in what the hash covers; nil if there is none.
---@param other worldbit.World
---@param scope? worldbit.Scope
---@return worldbit.Difference?
function World:compare(other, scope)
    if getmetatable(other) ~= getmetatable(self) then
        fail("ARGUMENT", "expected a world to compare with, got %s", type(other))
    end
    local found =
        abi.info("wb_difference", DIFFERENCE, C.wb_world_compare, self.handle, other.handle, scope_of(self, scope))
    if found.what == C.WB_DIFFERS_NOWHERE then return nil end
    found.what = PLACES[found.what]
    for key, value in pairs(found) do
        if value == 0 or value == "" then found[key] = nil end
    end
    return found
end

-- The collector does not see the library's memory, so before a copy of a world it is told of about that much.
local function make_room(world)
    local kilobytes = math.floor(world:count() / 64)
    if kilobytes > 0 then collectgarbage("step", kilobytes) end
    native.sweep()
end

local check_clone = options.checker("a clone", (worlds.OPTIONS:gsub("seed ", "")))

---Creates a world with the same types, state and next ids. Queries, observers and attached objects are not copied.
---@param given? worldbit.WorldConfig in place of the original's, but for the seed
---@return worldbit.World
function World:clone(given)
    if given ~= nil and type(given) ~= "table" then
        fail("ARGUMENT", "clone copies the world: to copy an entity, use clone_entity")
    end
    make_room(self)
    return worlds.own(abi.result(C.wb_world_clone, self.handle, given and worlds.config(check_clone(given))), self)
end

---A world's state in memory.
---@class worldbit.Checkpoint
---@field handle integer the wb_checkpoint, for C
local Checkpoint = {}
local meta = class("Checkpoint", Checkpoint)

local function handle_of(checkpoint)
    if getmetatable(checkpoint) ~= meta then fail("ARGUMENT", "expected a checkpoint, got %s", type(checkpoint)) end
    return checkpoint.handle
end

---Records all that a system can observe, for `restore` and `diff`.
---@param scope? worldbit.Scope
---@return worldbit.Checkpoint
function World:checkpoint(scope)
    make_room(self)
    local handle = abi.result(C.wb_checkpoint_create, self.handle, scope_of(self, scope))
    return setmetatable({ handle = handle, _world = self, _ticket = native.ticket("checkpoint", handle) }, meta)
end

---Records the same scope again, reusing the memory.
function Checkpoint:update()
    check(C.wb_checkpoint_update(self.handle))
end

---Frees the checkpoint. Closing it again does nothing.
function Checkpoint:close()
    abi.close(C.wb_checkpoint_destroy, self.handle)
end

local check_report = options.checker("this call", "report")

local function report_flag(given)
    return check_report(given).report and C.WB_RESTORE_REPORT or 0
end

---Puts the world back as it was, and ends its open loops. With `report`, observers hear the net difference.
---@param checkpoint worldbit.Checkpoint
---@param given? { report?: boolean }
function World:restore(checkpoint, given)
    check(C.wb_restore(self.handle, handle_of(checkpoint), report_flag(given)))
end

local check_diff = options.checker("diff", "compress")

---A delta that turns the checkpoint's state into the present one.
---@param base worldbit.Checkpoint
---@param given? { compress?: boolean }
---@return string
function World:diff(base, given)
    return streams.bytes(
        C.wb_delta_create,
        self.handle,
        handle_of(base),
        check_diff(given).compress and C.WB_SAVE_COMPRESS or 0
    )
end

---Applies a delta, all or nothing. It is refused unless the world is in the state that it was made from.
---@param delta string
---@param given? { report?: boolean }
function World:apply(delta, given)
    check(C.wb_delta_apply(self.handle, streams.check_bytes(delta), #delta, report_flag(given)))
end

---Moves entities and their children to another cluster, where they get new ids. References to them follow.
---@param list worldbit.Entity[]
---@param cluster integer
---@return worldbit.Report report whose `ids` has the new ones
function World:transfer(list, cluster)
    local ids, count = native.pack(C.WB_ENTITY, list)
    return reports.of(function(out)
        check(C.wb_transfer(self.handle, ids, count, cluster, out))
    end)
end

-- Queries: loops over their matches, and what can be done to all of them at once.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local class = require "worldbit.class"
local fail = require("worldbit.errors").fail
local loops = require(native.jit and "worldbit.jit" or "worldbit.rows")
local mistakes = require "worldbit.mistakes"
local options = require "worldbit.options"
local plans = require "worldbit.plan"
local terms = require "worldbit.terms"
local worlds = require "worldbit.world"

local C, check = native.abi, native.check

---@class worldbit.World
local World = worlds.World

---@class worldbit.Query
---@field world worldbit.World
local Query = {}
local meta = class("Query", Query)

local queries = {}

local WEAK_KEYS = { __mode = "k" }

---The library's query and what was compiled for it. Equal queries without change terms share one.
---@param world worldbit.World
---@param handle integer
---@param filter table
function queries.core(world, handle, filter)
    local core = { world = world, handle = handle, terms = filter.columns }
    -- With change terms, a row counts as handed out only when the loop reaches it.
    core.mode = filter.has_changes and C.WB_LOOP_ROWS or C.WB_LOOP_DIRECT
    core.port = worlds.port(world, core)
    return core
end

---@return worldbit.Query
function queries.new(core)
    return setmetatable({ world = core.world, _core = core, _cursors = setmetatable({}, WEAK_KEYS) }, meta)
end

---Ends the query's open loops, and makes it unusable for the given reason.
function queries.retire(query, reason)
    query._core, query._reason = nil, reason
    for cursor in pairs(query._cursors) do
        query._cursors[cursor] = nil
        native.cut_short(cursor)
    end
end

---Creates a query: `world:query(wb.mut(Position), Velocity, wb.without(Enemy))`. One with change terms remembers what
---it has handed out, so keep it; any other is cheap to ask for again.
---@param ... worldbit.QueryPart
---@return worldbit.Query
function World:query(...)
    local filter = terms.resolve(self, { n = select("#", ...), ... })
    local key = terms.key(filter)
    local ticket = key and self._queries[key]
    local core = ticket and native.owner(ticket)
    if not core then
        native.sweep()
        core = queries.core(self, abi.result(C.wb_query_create, self.handle, terms.descriptor(filter)), filter)
        core.ticket, core.is_shared = native.ticket("query", core.handle, core), key ~= nil
        if key then self._queries[key] = core.ticket end
    end
    return queries.new(core)
end

local function core_of(query)
    return query._core
        or fail("HANDLE", "this query cannot be used: %s", query._reason or "call its methods with a colon")
end

local function open(query, form, with_ids)
    local core = core_of(query)
    while true do
        local plan = core.plan or plans.new(core.world, core.terms)
        core.plan, plan[form] = plan, plan[form] or loops[form](plan)
        -- Listing ids is a fair part of a dense pass, so compiled batches do without where they can.
        local needs_ids = with_ids or not native.jit or plan.has_optional
        local mode = core.mode + (needs_ids and C.WB_LOOP_ENTITIES or C.WB_LOOP_SPARSE_ENTITIES)
        local cursor = native.open(core.port, core.handle, mode, plan.specs, plan.slots)
        if cursor then
            query._cursors[cursor] = true
            return plan[form](cursor, with_ids), nil, nil, cursor
        end
        core.plan = nil
    end
end

---Iterates over the matches: the entity, then a value for each type that the query reads or writes. A component's row
---is live and moves on with the loop, so keep `wb.copy` of it. The world may be changed meanwhile.
---@return fun(): worldbit.Entity, ...: worldbit.Value
function Query:each(surplus)
    mistakes.any(surplus, "each takes no function: write for entity, value in query:each() do")
    return open(self, "each", true)
end

local check_batches = options.checker("batches", "entities")

---Iterates over runs of adjacent matches: their count, an array for each type that the query reads or writes, and on
---request one of their ids. The arrays count from 0. On LuaJIT they are FFI pointers, valid until the next step.
---@param given? { entities?: boolean }
---@return fun(): integer, ...: any
function Query:batches(given)
    return open(self, "batches", given and check_batches(given).entities)
end

---Counts the matches, without handing them out.
---@return integer
function Query:count(surplus)
    mistakes.any(surplus, "count takes nothing: put the terms in world:query")
    return abi.result(C.wb_query_count, core_of(self).handle)
end

---Lists the matches, without handing them out.
---@return worldbit.Entity[]
function Query:entities(surplus)
    mistakes.any(surplus, "entities takes nothing: put the terms in world:query")
    return abi.listing(C.WB_ENTITY, C.wb_query_entities, core_of(self).handle)
end

---True if the entity is loaded and matches.
---@param entity worldbit.Entity
---@return boolean
function Query:matches(entity, surplus)
    if surplus ~= nil then mistakes.entity(surplus, "matches asks about one entity") end
    return native.answer(C.wb_query_matches(core_of(self).handle, entity)) == 1
end

---Adds a component or tag to every match.
---@param value worldbit.Value|worldbit.TypeName
function Query:add(value, surplus)
    mistakes.value(value, surplus, "query:add(%s)")
    local handle = core_of(self).handle
    worlds.with_value(self.world, value, function(id, bytes)
        return C.wb_query_add(handle, id, bytes)
    end)
end

---Writes a component of every match.
---@param value worldbit.Value|worldbit.TypeName
function Query:set(value, surplus)
    mistakes.value(value, surplus, "query:set(%s)")
    local handle = core_of(self).handle
    worlds.with_value(self.world, value, function(id, bytes)
        local port = self.world._port
        if native.has_parts(port) then
            native.overwrite_many(port, id, (native.pack(C.WB_ENTITY, self:entities())), value, false)
        end
        return C.wb_query_set(handle, id, bytes)
    end)
end

---Removes a type from every match.
---@param of worldbit.TypeName
function Query:remove(of, surplus)
    mistakes.type(surplus, "remove takes one type: call it for each, or world:unlink for one target")
    check(C.wb_query_remove(core_of(self).handle, native.type_id(self.world._port, of)))
end

---Destroys every match.
function Query:destroy(surplus)
    mistakes.any(surplus, "this destroys every match; for one, write world:destroy(entity)")
    check(C.wb_query_destroy_entities(core_of(self).handle))
end

---Unloads every match.
function Query:unload(surplus)
    mistakes.any(surplus, "this unloads every match; for one, write world:unload(entity)")
    check(C.wb_query_unload(core_of(self).handle))
end

---Ends the query's loops and frees it, without waiting for the collector.
function Query:close()
    local core = self._core
    queries.retire(self, "it was closed")
    if core and core.ticket and not core.is_shared and self.world:state() ~= "closed" then
        check(C.wb_query_destroy(core.handle))
    end
end

return queries

-- Observers and hooks: functions that run when something happens to an entity.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local class = require "worldbit.class"
local mistakes = require "worldbit.mistakes"
local options = require "worldbit.options"
local terms = require "worldbit.terms"
local worlds = require "worldbit.world"

local C, check, callbacks = native.abi, native.check, native.callbacks

---@class worldbit.World
local World = worlds.World

local observers = {}

---@alias worldbit.On "add"|"set"|"remove"|"relation_set"|"relation_remove"

local EVENTS = {
    add = C.WB_ON_ADD,
    set = C.WB_ON_SET,
    remove = C.WB_ON_REMOVE,
    relation_set = C.WB_ON_RELATION_SET,
    relation_remove = C.WB_ON_RELATION_REMOVE,
}
local _, EVENT_NAMES = options.words("an event", EVENTS)
local _, REASONS = options.words("a reason", {
    change = C.WB_REASON_CHANGE,
    destroy = C.WB_REASON_DESTROY,
    load = C.WB_REASON_LOAD,
    unload = C.WB_REASON_UNLOAD,
    restore = C.WB_REASON_RESTORE,
})

---What happened. Its values are copies, and may be kept.
---@class worldbit.Notice
---@field on worldbit.On|"trigger"
---@field world worldbit.World
---@field entity worldbit.Entity
---@field type worldbit.Type
---@field reason "change"|"destroy"|"load"|"unload"|"restore"
---@field value? worldbit.Value the component or the event
---@field previous? worldbit.Value for a set, unless it is the first
---@field old_target? worldbit.Entity
---@field new_target? worldbit.Entity

local function read_notice(pointer, index)
    local on, handle, entity, id, reason, value, previous, old_target, new_target, columns =
        native.notice(pointer, index)
    local world = worlds.borrow(handle)
    local is_link = on == C.WB_ON_RELATION_SET or on == C.WB_ON_RELATION_REMOVE
    return {
        on = EVENT_NAMES[on] or "trigger",
        world = world,
        entity = entity,
        type = world._catalog:type(id),
        reason = REASONS[reason],
        value = not is_link and value and native.decode(world._port, id, value) or nil,
        previous = not is_link and previous and native.decode(world._port, id, previous) or nil,
        old_target = old_target ~= 0 and old_target or nil,
        new_target = new_target ~= 0 and new_target or nil,
    },
        columns
end

-- How an observer gets one of its terms: as a loop would yield it.
local function term_reader(world, term)
    local layout, id, read_only = world._catalog:layout(term.type), term.type, term.op ~= C.WB_TERM_WRITE
    if layout.category == C.WB_CATEGORY_TAG then
        local optional = options.has(term.flags, C.WB_TERM_OPTIONAL)
        return function(notice)
            return not optional or notice.world:is_enabled(notice.entity, id) or nil
        end
    end
    if layout.category == C.WB_CATEGORY_RELATION then
        local method = options.has(layout.flags, C.WB_TYPE_MANY_TARGETS) and "targets" or "target"
        return function(notice, present)
            return present and notice.world[method](notice.world, notice.entity, id)
        end
    end
    return function(notice, present)
        return present and native.mut(notice.world._port, notice.entity, id, read_only)
    end
end

local function caller(world, filter, callback)
    local readers = {}
    for i, term in ipairs(filter.columns) do
        readers[i] = term_reader(world, term)
    end
    local count = #readers
    return function(pointer)
        local notice, columns = read_notice(pointer)
        local yielded = {}
        for i = 1, count do
            yielded[i] = readers[i](notice, abi.pointer(columns, i))
        end
        callback(notice, abi.unpack(yielded, 1, count))
    end
end

---An observer lives until it is closed or its world goes, whether or not this object is kept.
---@class worldbit.Observer
---@field handle integer the wb_observer, for C
---@field enabled boolean a disabled observer misses what happens meanwhile
local Observer = {}
local meta = class("Observer", Observer, {
    enabled = function(self)
        return native.answer(C.wb_observer_is_enabled(self.handle)) == 1
    end,
}, {
    enabled = function(self, enabled)
        check(C.wb_observer_set_enabled(self.handle, enabled and 1 or 0))
    end,
})

local function drain(handle)
    local first, count = native.buffer(8), native.buffer(4)
    check(C.wb_observer_drain(handle, first, count))
    local notices = {}
    for i = 1, native.peek(count, C.WB_U32) do
        notices[i] = read_notice(abi.pointer(first, 1), i - 1)
    end
    return notices
end

---Takes the notices of an observer that has no function, oldest first.
---@return worldbit.Notice[]
function Observer:drain()
    return native.steady(drain, self.handle)
end

---Removes the observer. Closing it again does nothing.
function Observer:close()
    abi.close(C.wb_observer_destroy, self.handle, self._is_queue and native.ticket("observer", self.handle))
end

local check_options = options.checker("an observer", terms.OPTIONS .. " type streaming")

---Creates an observer through `create(desc, out)`, for a world or an app.
function observers.create(holder, world, create, on, ...)
    local parts = { n = select("#", ...), ... }
    local callback = type(parts[parts.n]) == "function" and parts[parts.n]
    parts.n = parts.n - (callback and 1 or 0)
    local filter = terms.resolve(world, parts, check_options)
    local observed = not EVENTS[on] and on or filter.options.type
    local members = {
        on = EVENTS[on] or C.WB_ON_TRIGGER,
        type = (observed or not EVENTS[on]) and native.type_id(world._port, observed) or 0,
        flags = filter.options.streaming and C.WB_OBSERVE_STREAMING or 0,
        query = terms.descriptor(filter),
        guest = native.guest(),
    }
    local out = native.buffer(8)
    if callback then
        abi.hand_over(holder._owner, { notice = caller(world, filter, callback) }, function(user)
            members.callback = callbacks.notice
            return create(holder.handle, abi.owned("wb_observer_desc", members, user), out)
        end)
    else
        check(create(holder.handle, abi.struct("wb_observer_desc", members), out))
    end
    return setmetatable({ handle = native.peek(out, C.WB_U64), _holder = holder, _is_queue = not callback }, meta)
end

---Calls a function when something happens to an entity that matches the terms:
---`world:observe(wb.OnSet, Health, function(notice, health) end)`. The function comes last; without one, the notices
---queue up for `drain`. Beside a query's options, `type` observes that type alone, and `streaming` adds loads and
---unloads.
---@param on worldbit.On|worldbit.TypeName a built-in event, or an event type for `trigger`
---@param ... worldbit.QueryPart|fun(notice: worldbit.Notice, ...: worldbit.Value)
---@return worldbit.Observer
function World:observe(on, ...)
    return observers.create(self, self, C.wb_observer_create, on, ...)
end

---Fires the observers of an event for one entity.
---@param entity worldbit.Entity
---@param event worldbit.Value|worldbit.TypeName
function World:trigger(entity, event, surplus)
    if surplus ~= nil then mistakes.value(event, surplus, "world:trigger(entity, %s)") end
    native.trigger(self._port, nil, entity, event)
end

---@class worldbit.Hooks
---@field on_add? fun(notice: worldbit.Notice) for an entity kind, the create hook
---@field on_set? fun(notice: worldbit.Notice)
---@field on_remove? fun(notice: worldbit.Notice) for an entity kind, the destroy hook
---@field streaming? boolean also report loads and unloads

local check_hooks = options.checker("hooks", "on_add on_set on_remove streaming")

---Replaces a type's own observers, which see every entity and run before the others. nil removes them.
---@param of worldbit.TypeName
---@param hooks? worldbit.Hooks
function World:set_hooks(of, hooks)
    local id = native.type_id(self._port, of)
    if hooks == nil then return check(C.wb_type_set_hooks(self.handle, id, nil)) end
    local functions = {}
    local members = { flags = check_hooks(hooks).streaming and C.WB_OBSERVE_STREAMING or 0 }
    for _, role in ipairs { "add", "set", "remove" } do
        local hook = options.optional_callable(hooks["on_" .. role], "on_" .. role)
        functions[role] = hook and function(pointer)
            hook((read_notice(pointer)))
        end
        members["on_" .. role] = hook and callbacks[role]
    end
    abi.hand_over(self._owner, functions, function(user)
        return C.wb_type_set_hooks(self.handle, id, abi.owned("wb_hooks_desc", members, user))
    end)
end

return observers

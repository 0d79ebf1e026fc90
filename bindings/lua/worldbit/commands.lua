-- Commands: changes recorded now and applied later, in order.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local class = require "worldbit.class"
local entities = require "worldbit.entities"
local mistakes = require "worldbit.mistakes"
local worlds = require "worldbit.world"

local C, check, type_id = native.abi, native.check, native.type_id

---@class worldbit.World
local World = worlds.World

---Each method records the world's call of the same name.
---@class worldbit.Commands
---@field handle integer the wb_commands, for C
---@field world worldbit.World
local Commands = {}
local meta = class("Commands", Commands)

local commands = {}

---@return worldbit.Commands
function commands.wrap(world, handle)
    return setmetatable({ world = world, handle = handle, _port = world._port }, meta)
end

---Creates an empty buffer of commands.
---@return worldbit.Commands
function World:commands()
    native.sweep()
    local buffer = commands.wrap(self, abi.result(C.wb_commands_create, self.handle))
    buffer._ticket = native.ticket("commands", buffer.handle)
    return buffer
end

---Returns a provisional id, good in this buffer as an entity, as a link's target and in entity fields.
---@param ... worldbit.Value|worldbit.TypeName
---@return worldbit.Entity
function Commands:spawn(...)
    self._newest = native.spawn(self._port, self.handle, nil, ...)
    return self._newest
end

---As `spawn`, of a kind or in a cluster.
---@param place worldbit.Place
---@param ... worldbit.Value|worldbit.TypeName
---@return worldbit.Entity provisional
function Commands:spawn_in(place, ...)
    self._newest = native.spawn(self._port, self.handle, entities.place(self.world, place), ...)
    return self._newest
end

---Records destroying an entity and whatever dies with it.
---@param entity worldbit.Entity
function Commands:destroy(entity, surplus)
    if surplus ~= nil then mistakes.entity(surplus, "destroy takes one entity: call it for each", self._newest) end
    check(C.wb_commands_destroy_entity(self.handle, entity))
end

---Records adding components and tags, unless the entity has them by then.
---@param entity worldbit.Entity
---@param ... worldbit.Value|worldbit.TypeName
function Commands:add(entity, ...)
    native.add(self._port, self.handle, entity, ...)
end

---Records writing components, which are added if need be.
---@param entity worldbit.Entity
---@param ... worldbit.Value|worldbit.TypeName
function Commands:set(entity, ...)
    native.set(self._port, self.handle, entity, ...)
end

---Records removing components, tags, or all links of relations.
---@param entity worldbit.Entity
---@param ... worldbit.TypeName
function Commands:remove(entity, ...)
    native.remove(self._port, self.handle, entity, ...)
end

---Records enabling or disabling a component or tag.
---@param entity worldbit.Entity
---@param of worldbit.TypeName
---@param enabled boolean
function Commands:set_enabled(entity, of, enabled)
    if type(enabled) ~= "boolean" then mistakes.type(enabled, "set_enabled takes one type, then true or false") end
    check(C.wb_commands_set_enabled(self.handle, entity, type_id(self._port, of), enabled and 1 or 0))
end

---Records a link from a source to a target.
---@param source worldbit.Entity
---@param relation worldbit.TypeName
---@param target worldbit.Entity
function Commands:link(source, relation, target, surplus)
    if surplus ~= nil then mistakes.entity(surplus, "link takes one target: call it for each", self._newest) end
    check(C.wb_commands_link(self.handle, source, type_id(self._port, relation), target))
end

---Records removing the link to a target; or all of the relation's links, if the target is left out.
---@param source worldbit.Entity
---@param relation worldbit.TypeName
---@param ... worldbit.Entity the target; nil is an error
function Commands:unlink(source, relation, ...)
    local target = mistakes.target("unlink", self._newest, ...)
    check(C.wb_commands_unlink(self.handle, source, type_id(self._port, relation), target or 0))
end

---Records firing an event's observers for one entity.
---@param entity worldbit.Entity
---@param event worldbit.Value|worldbit.TypeName
function Commands:trigger(entity, event, surplus)
    if surplus ~= nil then mistakes.value(event, surplus, "commands:trigger(entity, %s)") end
    native.trigger(self._port, self.handle, entity, event)
end

---Records putting an event into its channel.
---@param event worldbit.Value|worldbit.TypeName
function Commands:send(event, surplus)
    mistakes.value(event, surplus, "commands:send(%s)")
    worlds.with_value(self.world, event, function(id, bytes)
        return C.wb_commands_send(self.handle, id, bytes)
    end)
end

---Applies the commands and empties the buffer. One that fails is skipped, and raises an error after the rest.
---@return worldbit.Entity[] spawned the real ids, by provisional id
function Commands:apply()
    self._newest = nil
    check(C.wb_commands_apply(self.handle))
    return self:spawned()
end

---The real ids of the last apply, by provisional id. A spawn that failed gives 0.
---@return worldbit.Entity[]
function Commands:spawned()
    return abi.listing(C.WB_ENTITY, C.wb_commands_spawned, self.handle)
end

---Drops the recorded commands.
function Commands:clear(surplus)
    mistakes.entity(surplus, "clear drops every recorded command")
    check(C.wb_commands_clear(self.handle))
end

---Frees the buffer. A system's buffer is the app's, and stays.
function Commands:close()
    if self._ticket then abi.close(C.wb_commands_destroy, self.handle) end
end

return commands

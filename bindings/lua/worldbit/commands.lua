-- Commands: changes recorded now and applied later, in order.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local class = require "worldbit.class"
local entities = require "worldbit.entities"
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
    return (native.spawn(self._port, self.handle, nil, ...))
end

---As `spawn`, of a kind or in a cluster.
---@param place worldbit.Place
---@param ... worldbit.Value|worldbit.TypeName
---@return worldbit.Entity provisional
function Commands:spawn_in(place, ...)
    return (native.spawn(self._port, self.handle, entities.place(self.world, place), ...))
end

---Records destroying an entity and whatever dies with it.
---@param entity worldbit.Entity
function Commands:destroy(entity)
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
    check(C.wb_commands_set_enabled(self.handle, entity, type_id(self._port, of), enabled and 1 or 0))
end

---Records a link from a source to a target.
---@param source worldbit.Entity
---@param relation worldbit.TypeName
---@param target worldbit.Entity
function Commands:link(source, relation, target)
    check(C.wb_commands_link(self.handle, source, type_id(self._port, relation), target))
end

---Records removing the link to `target`, or else all of the relation's links.
---@param source worldbit.Entity
---@param relation worldbit.TypeName
---@param target? worldbit.Entity
function Commands:unlink(source, relation, target)
    check(C.wb_commands_unlink(self.handle, source, type_id(self._port, relation), target or 0))
end

---Records firing an event's observers for one entity.
---@param entity worldbit.Entity
---@param event worldbit.Value|worldbit.TypeName
function Commands:trigger(entity, event)
    native.trigger(self._port, self.handle, entity, event)
end

---Records putting an event into its channel.
---@param event worldbit.Value|worldbit.TypeName
function Commands:send(event)
    worlds.with_value(self.world, event, function(id, bytes)
        return C.wb_commands_send(self.handle, id, bytes)
    end)
end

---Applies the commands and empties the buffer. One that fails is skipped, and raises an error after the rest.
---@return worldbit.Entity[] spawned the real ids, by provisional id
function Commands:apply()
    check(C.wb_commands_apply(self.handle))
    return self:spawned()
end

---The real ids of the last apply, by provisional id. A spawn that failed gives 0.
---@return worldbit.Entity[]
function Commands:spawned()
    return abi.listing(C.WB_ENTITY, C.wb_commands_spawned, self.handle)
end

---Drops the recorded commands.
function Commands:clear()
    check(C.wb_commands_clear(self.handle))
end

---Frees the buffer. A system's buffer is the app's, and stays.
function Commands:close()
    if self._ticket then abi.close(C.wb_commands_destroy, self.handle) end
end

return commands

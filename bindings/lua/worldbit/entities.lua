-- A world's entities, their components, their links and the objects attached to them.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local fail = require("worldbit.errors").fail
local mistakes = require "worldbit.mistakes"
local options = require "worldbit.options"
local values = require "worldbit.values"
local worlds = require "worldbit.world"

local C, check, answer, type_id = native.abi, native.check, native.answer, native.type_id

---@class worldbit.World
local World = worlds.World

local entities = {}

---Where a new entity goes.
---@class worldbit.Place
---@field kind? worldbit.TypeName
---@field cluster? integer
---@field chunk? integer
---@field entity? worldbit.Entity exactly this id, as issued by another world

local check_place = options.checker("a place", "kind cluster chunk entity")

---@return userdata wb_place
function entities.place(world, given)
    if values.type_of(given) or values.about(given) then
        fail("ARGUMENT", "expected a place first, such as { cluster = 1 }")
    end
    given = check_place(given)
    if given[1] ~= nil then fail("ARGUMENT", "a place has only named options, such as { cluster = 1 }") end
    return abi.struct("wb_place", {
        kind = given.kind and type_id(world._port, given.kind),
        cluster = given.cluster,
        chunk = given.chunk,
        flags = given.chunk and C.WB_PLACE_IN_CHUNK,
        entity = given.entity,
    })
end

---Creates an entity. A type stands for its default value: `world:spawn(Position { x = 1 }, Health, Enemy)`.
---@param ... worldbit.Value|worldbit.TypeName
---@return worldbit.Entity
function World:spawn(...)
    return (native.spawn(self._port, nil, nil, ...))
end

---Creates an entity of a kind, or in a cluster or chunk.
---@param place worldbit.Place
---@param ... worldbit.Value|worldbit.TypeName
---@return worldbit.Entity
function World:spawn_in(place, ...)
    return (native.spawn(self._port, nil, entities.place(self, place), ...))
end

local function is_column(given)
    return type(given) == "table" and not getmetatable(given)
end

-- Calls back with one value for all (stride 0), or with a list of `count` values.
local function with_column(world, given, count, call)
    if not is_column(given) then
        return worlds.with_value(world, given, function(id, bytes)
            return call(id, bytes, 0)
        end)
    end
    if #given ~= count then fail("ARGUMENT", "expected one value, or a list of %d, got a list of %d", count, #given) end
    if count > 0 then worlds.with_values(world, given[1], given, call) end
end

---Creates `count` entities, all or none. Each column is a value that all get, a type, or a list of one value each.
---@param count integer
---@param columns (worldbit.Value|worldbit.TypeName|worldbit.Value[])[]
---@param place? worldbit.Place
---@return worldbit.Entity[]
function World:spawn_many(count, columns, place, surplus)
    mistakes.another("table", surplus, "list the components in one table, as in { Position, Enemy }")
    if type(count) ~= "number" or count < 0 or count >= 2 ^ 31 or count % 1 ~= 0 then
        fail("RANGE", "expected how many entities to make, got %s", tostring(count))
    end
    if type(columns) ~= "table" or getmetatable(columns) then
        fail("ARGUMENT", "list the components in a table, as in world:spawn_many(100, { Position, Enemy })")
    end
    local total, ids = #columns, native.buffer(8 * count)
    local types, strides, pointers = {}, {}, native.buffer(native.POINTER_SIZE * total)
    local function from(i)
        if i > total then
            local where = place and entities.place(self, place)
            local type_ids = native.pack(C.WB_U32, types)
            return C.wb_spawn_many(
                self.handle,
                where,
                type_ids,
                pointers,
                native.pack(C.WB_U32, strides),
                total,
                ids,
                count
            )
        end
        with_column(self, columns[i], count, function(id, bytes, stride)
            types[i], strides[i] = id, stride
            native.poke(pointers, native.POINTER, bytes, (i - 1) * native.POINTER_SIZE)
            return from(i + 1)
        end)
        return C.WB_OK
    end
    check(from(1))
    return native.unpack(ids, C.WB_ENTITY, count)
end

---Creates a copy of an entity, with its components and outgoing links.
---@param entity worldbit.Entity
---@param place? worldbit.Place
---@return worldbit.Entity
function World:clone_entity(entity, place)
    return abi.result(C.wb_clone, self.handle, entity, place and entities.place(self, place))
end

---Destroys an entity and whatever dies with it.
---@param entity worldbit.Entity
function World:destroy(entity, surplus)
    if surplus ~= nil then mistakes.entity(surplus, "for several, write world:destroy_many { a, b }") end
    check(C.wb_destroy(self.handle, entity))
end

---Frees an entity's data and keeps its id, so that a snapshot can bring it back.
---@param entity worldbit.Entity
function World:unload(entity, surplus)
    if surplus ~= nil then mistakes.entity(surplus, "for several, write world:unload_many { a, b }") end
    check(C.wb_unload(self.handle, entity))
end

local STATUSES = { [C.WB_ENTITY_DEAD] = "dead", [C.WB_ENTITY_LOADED] = "loaded", [C.WB_ENTITY_UNLOADED] = "unloaded" }

---Whether an entity exists, and its data is in memory.
---@param entity worldbit.Entity
---@return "dead"|"loaded"|"unloaded"
function World:status(entity)
    return STATUSES[answer(C.wb_entity_status(self.handle, entity))]
end

---True if the entity exists, loaded or not.
---@param entity worldbit.Entity?
---@return boolean
function World:alive(entity, surplus)
    if surplus ~= nil then mistakes.entity(surplus, "alive asks about one entity") end
    return answer(C.wb_entity_status(self.handle, entity or 0)) ~= C.WB_ENTITY_DEAD
end

---The kind, cluster and chunk of a loaded or unloaded entity.
---@param entity worldbit.Entity
---@return { kind: worldbit.Type, cluster: integer, chunk: integer }
function World:describe_entity(entity)
    local info = abi.info("wb_entity_info", { "kind", "cluster", "chunk" }, C.wb_entity_describe, self.handle, entity)
    info.kind = self._catalog:type(info.kind)
    return info
end

---The components, tags and relations that an entity has.
---@param entity worldbit.Entity
---@return worldbit.Type[]
function World:types_of(entity)
    return worlds.types(self, abi.listing(C.WB_U32, C.wb_entity_types, self.handle, entity))
end

---Adds components and tags. One that the entity has already keeps its value.
---@param entity worldbit.Entity
---@param ... worldbit.Value|worldbit.TypeName
function World:add(entity, ...)
    native.add(self._port, nil, entity, ...)
end

---Writes components, adding them if need be, and fires their set observers.
---@param entity worldbit.Entity
---@param ... worldbit.Value|worldbit.TypeName
function World:set(entity, ...)
    native.set(self._port, nil, entity, ...)
end

---Removes components, tags, or all links of relations. One that the entity lacks is passed over.
---@param entity worldbit.Entity
---@param ... worldbit.TypeName
function World:remove(entity, ...)
    native.remove(self._port, nil, entity, ...)
end

---True if the entity has the component, tag or relation, enabled or not.
---@param entity worldbit.Entity
---@param of worldbit.TypeName
---@return boolean
function World:has(entity, of, surplus)
    if surplus ~= nil then mistakes.type(surplus, "has takes one type; a relation's links are in targets") end
    return (native.has(self._port, entity, of))
end

---A copy of a component, or nil if the entity lacks it. Changing the copy changes nothing until it is `set`.
---@param entity worldbit.Entity
---@param of worldbit.TypeName
---@return worldbit.Value?
function World:get(entity, of, surplus)
    if surplus ~= nil then mistakes.type(surplus, "get takes one type: call it for each") end
    return (native.get(self._port, entity, of))
end

---A live reference to a component, which marks it changed. Using it once the component is gone is an error.
---@param entity worldbit.Entity
---@param of worldbit.TypeName
---@return worldbit.Value
function World:mut(entity, of, surplus)
    if surplus ~= nil then mistakes.type(surplus, "mut takes one type: call it for each") end
    return (native.mut(self._port, entity, of))
end

---Queries treat a disabled component as absent. To disable a whole entity, add `wb.Disabled`.
---@param entity worldbit.Entity
---@param of worldbit.TypeName
---@param enabled boolean
function World:set_enabled(entity, of, enabled)
    if type(enabled) ~= "boolean" then mistakes.type(enabled, "set_enabled takes one type, then true or false") end
    check(C.wb_set_enabled(self.handle, entity, type_id(self._port, of), enabled and 1 or 0))
end

---True if the entity has the component or tag, and it is enabled.
---@param entity worldbit.Entity
---@param of worldbit.TypeName
---@return boolean
function World:is_enabled(entity, of, surplus)
    if surplus ~= nil then mistakes.type(surplus, "is_enabled takes one type: call it for each") end
    return answer(C.wb_is_enabled(self.handle, entity, type_id(self._port, of))) == 1
end

local function write_many(world, call, list, given)
    local ids, count = native.pack(C.WB_ENTITY, list)
    with_column(world, given, count, function(id, bytes, stride)
        if call == C.wb_set_many then native.overwrite_many(world._port, id, ids, given, is_column(given)) end
        return call(world.handle, ids, count, id, bytes, stride)
    end)
end

---As `add`, for all or none of a list: one value for all, or a list of one each.
---@param list worldbit.Entity[]
---@param given worldbit.Value|worldbit.TypeName|worldbit.Value[]
function World:add_many(list, given, surplus)
    mistakes.value(given, surplus, "world:add_many(ids, %s), or give a list of one value each")
    write_many(self, C.wb_add_many, list, given)
end

---As `set`, for all or none of a list: one value for all, or a list of one each.
---@param list worldbit.Entity[]
---@param given worldbit.Value|worldbit.TypeName|worldbit.Value[]
function World:set_many(list, given, surplus)
    mistakes.value(given, surplus, "world:set_many(ids, %s), or give a list of one value each")
    write_many(self, C.wb_set_many, list, given)
end

---A copy of one component of each entity. It is an error if one lacks it.
---@param list worldbit.Entity[]
---@param of worldbit.TypeName
---@return worldbit.Value[]
function World:get_many(list, of, surplus)
    mistakes.type(surplus, "get_many takes one type: call it for each")
    native.pack(C.WB_ENTITY, list)
    local found = {}
    for i, entity in ipairs(list) do
        found[i] = self:get(entity, of) or answer(C.wb_get(self.handle, entity, type_id(self._port, of)))
    end
    return found
end

---As `remove`, for all or none of a list.
---@param list worldbit.Entity[]
---@param of worldbit.TypeName
function World:remove_many(list, of, surplus)
    mistakes.type(surplus, "remove_many takes one type: call it for each, or unlink for one target")
    local ids, count = native.pack(C.WB_ENTITY, list)
    check(C.wb_remove_many(self.handle, ids, count, type_id(self._port, of)))
end

---As `destroy`, for all or none of a list. One that is listed twice is destroyed once.
---@param list worldbit.Entity[]
function World:destroy_many(list, surplus)
    mistakes.another("table", surplus, "destroy_many takes one list of entities")
    check(C.wb_destroy_many(self.handle, native.pack(C.WB_ENTITY, list)))
end

---As `unload`, for all or none of a list.
---@param list worldbit.Entity[]
function World:unload_many(list, surplus)
    mistakes.another("table", surplus, "unload_many takes one list of entities")
    check(C.wb_unload_many(self.handle, native.pack(C.WB_ENTITY, list)))
end

---Links a source to a target. Unless the relation has many targets, it replaces the previous link.
---@param source worldbit.Entity
---@param relation worldbit.TypeName
---@param target worldbit.Entity
function World:link(source, relation, target, surplus)
    if surplus ~= nil then mistakes.entity(surplus, "link takes one target: call it for each") end
    check(C.wb_link(self.handle, source, type_id(self._port, relation), target))
end

---Removes the link to a target; or all of the relation's links, if the target is left out. A nil target is an error.
---@param source worldbit.Entity
---@param relation worldbit.TypeName
---@param ... worldbit.Entity the target
function World:unlink(source, relation, ...)
    local target = mistakes.target("unlink", nil, ...)
    check(C.wb_unlink(self.handle, source, type_id(self._port, relation), target or 0))
end

---Links each source to its own target, or all to one.
---@param sources worldbit.Entity[]
---@param relation worldbit.TypeName
---@param targets worldbit.Entity|worldbit.Entity[]
function World:link_many(sources, relation, targets, surplus)
    mistakes.entity(surplus, "give the targets in a list, one for each source")
    local ids, count = native.pack(C.WB_ENTITY, sources)
    targets = type(targets) == "table" and targets or { targets }
    check(C.wb_link_many(self.handle, ids, count, type_id(self._port, relation), native.pack(C.WB_ENTITY, targets)))
end

---The source's target, the first in slot order if it has many; nil if it has none.
---@param source worldbit.Entity
---@param relation worldbit.TypeName
---@return worldbit.Entity?
function World:target(source, relation, surplus)
    if surplus ~= nil then mistakes.type(surplus, "target gives one relation's first link; see targets") end
    local target = answer(C.wb_target(self.handle, source, type_id(self._port, relation)))
    return target ~= 0 and target or nil
end

function native.face.targets(world, source, id)
    return abi.listing(C.WB_ENTITY, C.wb_targets, world, source, id)
end

---The source's targets, in slot order.
---@param source worldbit.Entity
---@param relation worldbit.TypeName
---@return worldbit.Entity[]
function World:targets(source, relation)
    return native.face.targets(self.handle, source, type_id(self._port, relation))
end

---The loaded entities that link to `target`.
---@param relation worldbit.TypeName
---@param target worldbit.Entity
---@return worldbit.Entity[]
function World:sources(relation, target, surplus)
    mistakes.entity(surplus, "sources takes one target: call it for each")
    return abi.listing(C.WB_ENTITY, C.wb_sources, self.handle, type_id(self._port, relation), target)
end

---Attaches any Lua value to an entity, in place of the previous one; nil detaches. It is never saved or cloned.
---`on_release(object)` runs once, when it is replaced or the entity goes by any route.
---@generic T
---@param entity worldbit.Entity
---@param object T?
---@param on_release? fun(object: T)
function World:attach(entity, object, on_release)
    if object == nil then return check(C.wb_attach(self.handle, entity, native.own_guest, nil, nil)) end
    options.optional_callable(on_release, "on_release")
    local functions = { object = object, release = on_release and function()
        on_release(object)
    end }
    abi.hand_over(self._owner, functions, function(user)
        return C.wb_attach(self.handle, entity, native.own_guest, user, native.callbacks.release)
    end)
end

---The value that `attach` gave the entity.
---@param entity worldbit.Entity
---@return any object or nil
function World:attached(entity)
    local user = answer(C.wb_attached(self.handle, entity, native.own_guest))
    return (user and native.functions(user) or {}).object
end

return entities

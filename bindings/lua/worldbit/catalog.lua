-- A world's catalog: which id each Lua type has there, and which Lua type stands for each of its descriptors.
local native = require "worldbit.native"
local descriptors = require "worldbit.descriptors"
local fail = require("worldbit.errors").fail
local fields = require "worldbit.fields"
local values = require "worldbit.values"

local C, answer, about_of = native.abi, native.answer, values.about

---@class catalog.Catalog
---@field world integer
---@field ids table<any, integer> by type, name or id
---@field metatables table<lightuserdata, metatable> of values, by descriptor
---@field layouts table<lightuserdata, worldbit.Type> as the library describes them, by descriptor
---@field declared table<string, worldbit.Type> those that were used with this world
local Catalog = {}
Catalog.__index = Catalog

local function cache(find, mode)
    return setmetatable({}, {
        __mode = mode,
        __index = function(known, key)
            local found = find(key)
            known[key] = found
            return found
        end,
    })
end

---From now on, values of this type's name are read as its own.
---@param object worldbit.Type
function Catalog:prefer(object)
    local name = about_of(object).name
    if self.declared[name] == object then return end
    self.declared[name] = object
    for desc in pairs(self.metatables) do
        self.metatables[desc] = nil
    end
end

---True if the world has a type of this very name, and not just a plugin's that it is short for.
---@param name string
---@return boolean
function Catalog:has(name)
    local id = C.wb_type_find(self.world, name)
    if id == 0 and C.wb_last_status() == C.WB_ERROR_TYPE then return false end
    return C.view("wb_type_desc", self:describe(answer(id))).name == name
end

function Catalog:find_id(key)
    if type(key) == "number" then return answer(C.wb_type_describe(self.world, key)) and key end
    local about = about_of(key)
    if not about and type(key) ~= "string" then
        local hint = type(key) == "table" and " without a type: write Position { x = 1 }" or ""
        fail("TYPE", "expected a type or a value of one, got %s%s", type(key), hint)
    end
    if about and not self:has(about.name) then
        local advice = about.wrapped and "add or load the plugin that has it" or "register it first"
        fail("TYPE", "%s is not registered in this world: %s", about.name, advice)
    end
    local id = answer(C.wb_type_find(self.world, about and about.name or key))
    if about and not about.adopted then self:prefer(key) end
    return id
end

---Forgets what names stood for, since a new type may have the short name of a plugin's.
function Catalog:forget_names()
    for key in pairs(self.ids) do
        if type(key) == "string" then self.ids[key] = nil end
    end
end

---The current descriptor of a type.
---@param id integer
---@return lightuserdata
function Catalog:describe(id)
    return answer(C.wb_type_describe(self.world, id))
end

---What the library says of a type, in the form of `values.about`.
---@param id integer
---@return table
function Catalog:layout(id)
    return about_of(self.layouts[self:describe(id)])
end

---The Lua type for an id: the one declared with its name if that fits, else one made from its descriptor.
---@param id integer
---@return worldbit.Type
function Catalog:type(id)
    return self.metatables[self:describe(id)][values.TYPE]
end

---@param world integer
---@param declared? table<string, worldbit.Type> shared with related worlds
---@return catalog.Catalog
return function(world, declared)
    local self = setmetatable({ world = world, declared = declared or {} }, Catalog)
    self.ids = cache(function(key)
        return self:find_id(key)
    end, "k")
    self.layouts = cache(function(desc)
        local object = native.steady(descriptors.read, desc, function(name)
            return self:type(self.ids[name])
        end)
        about_of(object).adopted = true
        return object
    end)
    self.metatables = cache(function(desc)
        local actual = self.layouts[desc]
        local name = tostring(actual)
        local own = self.declared[name] or fields.declared[name]
        return about_of(own and descriptors.alike(own, actual) and own or actual).meta
    end)
    return self
end

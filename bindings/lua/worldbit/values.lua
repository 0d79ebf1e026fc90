-- Type objects, and the values that they make: plain tables that know their type.
local native = require "worldbit.native"
local fail = require("worldbit.errors").fail

local C = native.abi

-- The items that the C half reads from a metatable; see native.h.
local TYPE, NAME, IS_TYPE = 0, -3, -4

local values = { TYPE = TYPE, NAME = NAME, CURSOR = -1, COLUMN = -2 }

---A type. Call it to make a value: `Position { x = 1 }` or `Position(1, 2)`. An enum holds its values by name.
---@class worldbit.Type
---@field [string] any
---@overload fun(...: any): worldbit.Value

---A value of a component, event, resource or struct: a table of its fields.
---@alias worldbit.Value table<string|integer, any>

---A type, or the name that it is registered under.
---@alias worldbit.TypeName worldbit.Type|string

---An id. Where there is none, a field holds 0 and a call returns nil.
---@alias worldbit.Entity integer

---What is known of a type, or nil if the argument is not one.
---@param object any
---@return table?
function values.about(object)
    local meta = getmetatable(object)
    return type(meta) == "table" and meta[IS_TYPE] and meta.about or nil
end
local about_of = values.about

---The type that made a value, or that it was read as.
---@param value any
---@return worldbit.Type?
function values.type_of(value)
    local meta = getmetatable(type(value) == "userdata" and native.read(value) or value)
    return type(meta) == "table" and meta[TYPE] or nil
end

---A field's name as the library compares it.
function values.fold(name)
    return (name:gsub("_", ""):lower())
end
local fold = values.fold

---An independent copy of a value, or of what a reference or a loop's row leads to.
---@generic T
---@param value T
---@return T
function values.copy(value)
    local copy = (type(value) == "table" or type(value) == "userdata") and native.read(value)
    if copy then return copy end
    if type(value) ~= "table" or about_of(value) then return value end
    copy = {}
    for key, item in pairs(value) do
        copy[key] = values.copy(item)
    end
    return setmetatable(copy, getmetatable(value))
end

local function read_default(field, bytes, offset, whole)
    if whole and field.count > 0 then
        local items, stride = {}, field.list and 8 or about_of(field.type).size
        for i = 1, field.count do
            items[i] = read_default(field, bytes, offset + (i - 1) * stride, false)
        end
        return items
    end
    local about = about_of(field.type)
    if field.list then return {} end
    if about.scalar == C.WB_STRING then return field.text or "" end
    if about.scalar then return native.peek(bytes, about.scalar, offset) end
    local value = {}
    for _, inner in ipairs(about.fields) do
        value[inner.name] = read_default(inner, bytes, offset + inner.offset, true)
    end
    return setmetatable(value, about.meta)
end

local function show(value)
    if type(value) == "string" then return ("%q"):format(value) end
    if type(value) ~= "table" then return tostring(value) end
    local about, parts = about_of(values.type_of(value)), {}
    if about and about.category ~= C.WB_CATEGORY_LIST then
        for i, field in ipairs(about.fields) do
            parts[i] = field.name .. " = " .. show(value[field.name])
        end
    else
        for i, item in ipairs(value) do
            parts[i] = show(item)
        end
    end
    return (about and about.name .. " " or "") .. (#parts > 0 and "{ " .. table.concat(parts, ", ") .. " }" or "{}")
end
native.face.show = show
native.face.pairs = pairs

local function equal(a, b)
    if type(a) ~= "table" or type(b) ~= "table" then return a == b end
    local about, other = about_of(values.type_of(a)), about_of(values.type_of(b))
    if about and other and about.name ~= other.name then return false end
    about = about or other
    if about and about.category ~= C.WB_CATEGORY_LIST then
        for i, field in ipairs(about.fields) do
            local x, y = a[field.name], b[field.name]
            if not equal(x == nil and rawget(a, i) or x, y == nil and rawget(b, i) or y) then return false end
        end
        return true
    end
    for i = 1, math.max(#a, #b) do
        if not equal(a[i], b[i]) then return false end
    end
    return true
end

-- Key -> field, for a position or any spelling of a name.
local function field_index(about)
    local index, folded = {}, {}
    for i, field in ipairs(about.fields) do
        index[i], index[field.name], folded[fold(field.name)] = field, field, field
    end
    return setmetatable(index, {
        __index = function(_, key)
            if type(key) == "number" then fail("ARGUMENT", "%s has only %d fields", about.name, #about.fields) end
            return type(key) == "string" and folded[fold(key)]
                or fail("MISSING", "%s has no field %s", about.name, tostring(key))
        end,
    })
end

local function value_metatable(object, about, index)
    local meta = { [TYPE] = object, [NAME] = about.name, __name = about.name, __tostring = show, __eq = equal }
    if about.category == C.WB_CATEGORY_LIST then return meta end
    for i, field in ipairs(about.fields) do
        meta[i] = field.name
    end
    function meta.__index(value, key)
        if type(key) ~= "string" then return nil end
        local field = index[key]
        local found = rawget(value, field.name)
        if found ~= nil then return found end
        found = read_default(field, about.default, field.offset, true)
        if type(found) == "table" then rawset(value, field.name, found) end
        return found
    end
    function meta.__newindex(value, key, item)
        rawset(value, index[key].name, item)
    end
    return meta
end

local function constructor(about, index)
    local meta = about.meta
    if about.category == C.WB_CATEGORY_LIST then
        return function(_, items, surplus)
            if type(items) == "userdata" then items = native.read(items) end
            if items ~= nil and type(items) ~= "table" or type(surplus) == "table" then
                fail("ARGUMENT", "%s is a list: write %s { first, second }", about.name, about.name)
            end
            return setmetatable(values.copy(items or {}), meta)
        end
    end
    return function(_, ...)
        local given = ...
        if select("#", ...) ~= 1 or type(given) ~= "table" or getmetatable(given) then given = { ... } end
        local value = {}
        for key, item in next, given do
            value[index[key].name] = item
        end
        return setmetatable(value, meta)
    end
end

---Makes the object that stands for a type.
---@param about table
---@return worldbit.Type
function values.new_type(about)
    local object, index = {}, field_index(about)
    about.meta = value_metatable(object, about, index)
    for _, enumerator in ipairs(about.enumerators or {}) do
        object[enumerator.name] = enumerator.value
    end
    local function missing(_, key)
        if not about.enumerators or type(key) ~= "string" then return nil end
        for name, value in pairs(object) do
            if fold(name) == fold(key) then return value end
        end
        return fail("MISSING", "%s has no value %s", about.name, key)
    end
    return setmetatable(object, {
        [IS_TYPE] = true,
        about = about,
        __name = "worldbit.Type",
        __call = constructor(about, index),
        __index = missing,
        __tostring = function()
            return about.name
        end,
    })
end

return values

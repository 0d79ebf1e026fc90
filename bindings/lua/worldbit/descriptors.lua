-- Types to the library's descriptors, and back.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local fail = require("worldbit.errors").fail
local fields = require "worldbit.fields"
local options = require "worldbit.options"
local values = require "worldbit.values"

local C, about_of = native.abi, values.about

local descriptors = {}

---Flattens types, and tables of them such as modules, into a list that also has the types which their fields use.
---A plugin's resources are left to the plugin, and so are its other types once the world has them.
---@param given any[]
---@param catalog catalog.Catalog
---@return worldbit.Type[]
function descriptors.collect(given, catalog)
    local list, seen = {}, {}
    local function add(object)
        local about = about_of(object)
        if seen[object] or about.built_in or about.category == C.WB_CATEGORY_SCALAR then return end
        if about.wrapped and (about.category == C.WB_CATEGORY_RESOURCE or catalog:has(about.name)) then return end
        seen[object] = true
        for _, field in ipairs(about.fields) do
            add(field.type)
        end
        list[#list + 1] = object
    end
    local function add_module(module)
        local named = {}
        for key, item in pairs(module) do
            if about_of(item) then
                named[#named + 1] = { tostring(type(key) == "number" and 1e9 + key or key), item }
            end
        end
        if #named == 0 then fail("TYPE", "expected a type or a table of types, got a table without any") end
        table.sort(named, function(a, b)
            return a[1] < b[1]
        end)
        for _, pair in ipairs(named) do
            add(pair[2])
        end
    end
    for i = 1, options.last_position(given) do
        local item = given[i]
        if type(item) ~= "table" then fail("TYPE", "item %d of the types is %s, not a type", i, tostring(item)) end
        if about_of(item) then
            add(item)
        else
            add_module(item)
        end
    end
    return list
end

local function field_members(field)
    local members = { name = field.name, offset = field.offset, count = field.count, default_text = field.text }
    members.type_name = about_of(field.type).name
    members.flags = field.list and C.WB_FIELD_LIST or 0
    members.former_names, members.former_name_count = abi.names(field.former)
    return members
end

local function type_members(about)
    local members = { name = about.name, category = about.category, size = about.size, flags = about.flags }
    members.version, members.event_capacity = about.version, about.capacity
    members.default_value = about.size > 0 and about.default or nil
    members.former_names, members.former_name_count = abi.names(about.former)
    local list = {}
    for i, field in ipairs(about.fields) do
        list[i] = field_members(field)
    end
    members.fields, members.field_count = abi.array("wb_field_desc", list)
    if about.enumerators then
        members.underlying = about.scalar
        members.enumerators, members.enumerator_count = abi.array("wb_enumerator_desc", about.enumerators)
    end
    return members
end

---@param list worldbit.Type[]
---@return userdata array of wb_type_desc
---@return integer count
function descriptors.write(list)
    local items = {}
    for i, object in ipairs(list) do
        items[i] = type_members(about_of(object))
    end
    return abi.array("wb_type_desc", items)
end

local function snake_case(name)
    return (name:gsub("(%u+)(%u%l)", "%1_%2"):gsub("([%l%d])(%u)", "%1_%2"):lower())
end

local function former_names(desc)
    return abi.texts(native.unpack(desc.former_names, native.POINTER, desc.former_name_count))
end

---Makes a type from a descriptor, with its fields' names in snake_case.
---@param pointer lightuserdata
---@param find fun(name: string): worldbit.Type gives the types that its fields use
---@return worldbit.Type
function descriptors.read(pointer, find)
    local desc = C.view("wb_type_desc", pointer)
    if desc.category == C.WB_CATEGORY_SCALAR then return fields.scalars[desc.name] end
    local about = { name = desc.name, category = desc.category, size = desc.size, flags = desc.flags, fields = {} }
    about.version, about.capacity, about.former = desc.version, desc.event_capacity, former_names(desc)
    about.default = native.text(desc.default_value, desc.default_value and desc.size or 0)
    about.built_in = (about_of(fields.declared[about.name]) or {}).built_in
    for i, field in abi.items("wb_field_desc", desc.fields, desc.field_count) do
        about.fields[i] = {
            name = snake_case(field.name),
            type = fields.scalars[field.type_name] or find(field.type_name),
            offset = field.offset,
            count = field.count,
            list = options.has(field.flags, C.WB_FIELD_LIST),
            text = field.default_text,
            former = former_names(field),
        }
    end
    about.align = fields.alignment(about.fields)
    if desc.category == C.WB_CATEGORY_ENUM then
        about.scalar, about.align, about.enumerators = desc.underlying, desc.size, {}
        for i, one in abi.items("wb_enumerator_desc", desc.enumerators, desc.enumerator_count) do
            about.enumerators[i] = { name = one.name, value = one.value }
        end
    end
    return values.new_type(about)
end

---True if the values of one type can stand for those of the other: the same fields, by name and in order.
---@param a worldbit.Type
---@param b worldbit.Type
---@return boolean
function descriptors.alike(a, b)
    local x, y = about_of(a), about_of(b)
    if x.category ~= y.category or #x.fields ~= #y.fields then return false end
    for i, field in ipairs(x.fields) do
        local other = y.fields[i]
        local same_shape = field.count == other.count and field.list == other.list
        if not same_shape or tostring(field.type) ~= tostring(other.type) then return false end
        if x.category ~= C.WB_CATEGORY_LIST and values.fold(field.name) ~= values.fold(other.name) then return false end
    end
    return true
end

return descriptors

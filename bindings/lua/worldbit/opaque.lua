-- The parameters of reflected methods that have no type: overrides, functions and objects.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local fail = require("worldbit.errors").fail
local options = require "worldbit.options"
local values = require "worldbit.values"

local C = native.abi

local opaque = {}

local Override = { __name = "worldbit.Override" }
local check_override = options.checker("an override", "field member each")

---@class worldbit.OverrideOptions
---@field field? string take only the field at this path, and keep the prefab's others
---@field member? worldbit.Entity the entity in the prefab; by default its root
---@field each? any[] a value for each instance; then the first argument is their type

---Says which part of a prefab a value is for.
---@param value any a component's value, or a type
---@param given worldbit.OverrideOptions
---@return table
function opaque.override(value, given)
    given = check_override(given)
    return setmetatable({ value = value, field = given.field, member = given.member, each = given.each }, Override)
end

local function override_members(world, loan, item)
    if getmetatable(item) ~= Override then item = { value = item } end
    local value = type(item.value) == "userdata" and native.read(item.value) or item.value
    local members = { type = native.type_id(world._port, value), field = item.field, member = item.member }
    if item.field ~= nil then native.check_text(item.field) end
    if item.each then
        members.values, members.count = loan.encode(members.type, item.each), #item.each
        members.stride = world._catalog:layout(members.type).size
    elseif values.type_of(value) then
        members.values = loan.encode(members.type, { value })
    end
    return members
end

---The members of the wb_argument for one override, or a list of them.
function opaque.overrides(world, loan, given)
    local list = {}
    for i, item in ipairs(type(given) == "table" and not getmetatable(given) and given or { given }) do
        list[i] = override_members(world, loan, item)
    end
    if type(given) == "table" and not getmetatable(given) and #list == 0 and next(given) then
        fail("ARGUMENT", "expected a list of values, as in { Position { x = 1 } }")
    end
    local array, count = abi.array("wb_override", list)
    return { type = C.WB_OPAQUE, data = array, count = count }
end

---The members of the wb_argument for a function. The loan takes it back unless the call succeeds.
function opaque.callback(loan, answer, release)
    local user = native.user(loan.owner, { method = answer, release = release })
    loan.users[#loan.users + 1] = user
    return { type = C.WB_OPAQUE, data = abi.owned("wb_callback", { call = native.callbacks.method }, user) }
end

---Fills the wb_object at a pointer.
function opaque.give_object(owner, pointer, value)
    local result = C.view("wb_object", pointer)
    result.pointer = native.user(owner, { object = value })
    result.release, result.guest = native.callbacks.release, native.own_guest
end

---The value in the wb_object at a pointer.
function opaque.take_object(pointer)
    local found = C.view("wb_object", pointer)
    if found.guest ~= native.own_guest then fail("TYPE", "the object is of another language, which Lua cannot use") end
    local value = (native.functions(found.pointer) or {}).object
    if found.release then native.release(found.pointer) end
    return value
end

return opaque

-- Reflected methods in both directions: calling one from Lua, and answering a call with a Lua function.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local fail = require("worldbit.errors").fail
local opaque = require "worldbit.opaque"
local options = require "worldbit.options"
local values = require "worldbit.values"

local C = native.abi

local methods = {}

local Buffer = { __name = "worldbit.Buffer" }

---Says of what type the items are, for a method whose buffer may hold any.
---@param of worldbit.TypeName
---@param items any[]
---@return table
function methods.buffer(of, items)
    return setmetatable({ type = of, items = items }, Buffer)
end

local function flatten(items, width)
    if width == 1 or type(items[1]) ~= "table" or getmetatable(items[1]) then return items end
    local flat = {}
    for i, row in ipairs(items) do
        if type(row) ~= "table" or #row ~= width then fail("ARGUMENT", "row %d must have %d items", i, width) end
        for _, item in ipairs(row) do
            flat[#flat + 1] = item
        end
    end
    return flat
end

-- Values in C's form, whose strings and lists are given back by `release`; so are functions still in `users`.
local function new_loan(app)
    local port, lent = app.world._port, {}
    local loan = { owner = app._owner, users = {} }
    function loan.encode(id, list)
        local bytes, size = native.encode(port, id, list, #list)
        lent[#lent + 1] = { id, bytes, #list }
        return bytes, size
    end
    function loan.release()
        for i = #loan.users, 1, -1 do
            native.release(table.remove(loan.users, i))
        end
        for i = #lent, 1, -1 do
            native.discard(port, abi.unpack(table.remove(lent, i)))
        end
    end
    return loan
end

-- The members of the wb_argument for a buffer.
local function buffer_members(world, loan, param, given)
    local id, items = param.id, given
    if getmetatable(given) == Buffer then
        id, items = native.type_id(world._port, given.type), given.items
    end
    if type(items) == "string" and (id == C.WB_U8 or id == 0) then
        return { type = C.WB_U8, data = items, count = #items }
    end
    items = type(items) == "userdata" and native.read(items) or items
    local of = values.about(values.type_of(items))
    if type(items) == "number" or of and of.category ~= C.WB_CATEGORY_LIST and not param.writable then
        items = { items }
    end
    if type(items) ~= "table" then fail("ARGUMENT", "expected a list, got %s", type(items)) end
    local width = 0
    if param.width == 1 and id ~= 0 and id < C.WB_STRING and type(items[1]) == "table" then width = #items[1] end
    items = flatten(items, width > 1 and width or param.width)
    if id == 0 then id = values.type_of(items[1]) and native.type_id(world._port, items[1]) or C.WB_F64 end
    return { type = id, data = loan.encode(id, items), count = #items, width = width }
end

local function read_items(world, id, data, count, width)
    local items = {}
    if count > 0 and id < C.WB_STRING then
        items = native.unpack(data, id, count)
    else
        for i = 1, count do
            items[i] = native.decode(world._port, id, data, i - 1)
        end
    end
    if width == 1 then return items end
    local rows = {}
    for i = 1, math.floor(count / width) do
        rows[i] = { abi.unpack(items, (i - 1) * width + 1, i * width) }
    end
    return rows
end

-- Plain bytes are a string.
local function read_buffer(world, param, argument, width)
    if param.id == C.WB_U8 and width == 1 and not param.writable then
        return native.text(argument.data, argument.count)
    end
    return read_items(world, argument.type, argument.data, argument.count, width)
end

-- A single value from C's form. Where an entity or a type is 0, there is none.
local function read_value(world, param, data)
    if param.is_object then return opaque.take_object(data) end
    if param.id == C.WB_STRING then return native.text(data) end
    local value = native.decode(world._port, param.id, data)
    if param.is_type then return value ~= 0 and world._catalog:type(value) or nil end
    if param.id == C.WB_ENTITY and value == 0 then return nil end
    return value
end

local function function_members(loan, param, given)
    options.callable(given, "it")
    local function body(_, ...)
        return given(...)
    end
    return opaque.callback(
        loan,
        methods.implement(param.signature, body, function(handle)
            return nil, require("worldbit.app").borrow(handle)
        end)
    )
end

local function argument_members(world, loan, param, given)
    if given == nil then return {} end
    if param.is_overrides then return opaque.overrides(world, loan, given) end
    if param.signature then return function_members(loan, param, given) end
    if param.buffer then return buffer_members(world, loan, param, given) end
    if param.id == C.WB_STRING then
        native.check_text(given)
        return { type = C.WB_STRING, data = given }
    end
    return {
        type = param.id,
        data = loan.encode(param.id, { param.is_type and native.type_id(world._port, given) or given }),
    }
end

-- Runs a conversion, and names the parameter in its failure.
local function naming(signature, param, convert, ...)
    local done, result = pcall(convert, ...)
    if done then return result end
    if type(result) ~= "string" then error(result, 0) end
    local position, message = result:match "^([^\n]-:%d+: )(.*)$"
    error(("%s%s: %s: %s"):format(position or "", signature.name, param.name, message or result), 0)
end

local function write_back(world, param, given, members)
    local target = getmetatable(given) == Buffer and given.items or given
    local in_rows = type(target[1]) == "table" and not getmetatable(target[1])
    for i, item in ipairs(read_items(world, members.type, members.data, members.count, in_rows and param.width or 1)) do
        target[i] = item
    end
end

local function call_with_loan(app, world, loan, resource, signature, given)
    local list, params = {}, signature.params
    for i, param in ipairs(params) do
        if param.writable and type(given[i]) == "string" then
            fail("ARGUMENT", "%s: %s is changed in place, so pass a list and not a string", signature.name, param.name)
        end
        list[i] = naming(signature, param, argument_members, world, loan, param, given[i])
    end
    for i, result in ipairs(signature.results) do
        local in_place = not result.buffer and not result.is_object and result.id ~= C.WB_STRING
        local data = in_place and native.buffer(world._catalog:layout(result.id).size) or nil
        list[#params + i] = { type = result.id ~= 0 and result.id or C.WB_U8, data = data }
        if result.is_object then list[#params + i] = { type = C.WB_OPAQUE, data = abi.struct("wb_object", {}) } end
    end
    local array, count = abi.array("wb_argument", list)
    -- The functions are the library's unless it refuses them, since an interrupt can hide the status.
    local offered = loan.users
    loan.users = offered[1] and {} or offered
    local status = C.wb_method_call(app.handle, resource, signature.name, array, count)
    if status < 0 then loan.users = offered end
    native.check(status)
    local results = {}
    for i, argument in abi.items("wb_argument", array, count) do
        local param = params[i] or signature.results[i - #params]
        if param.result and param.buffer then
            results[i - #params] = read_buffer(world, param, argument, param.width)
        elseif param.result then
            results[i - #params] = read_value(world, param, argument.data)
        elseif param.writable and given[i] ~= nil then
            write_back(world, param, given[i], list[i])
        end
    end
    -- The results were read through pointers into memory that only this keeps alive.
    results.array = array
    return results
end

---Calls a method of the resource with this id, and returns its results.
---@param app worldbit.App
---@param resource integer
---@param signature worldbit.MethodInfo
---@return any ...
function methods.call(app, resource, signature, ...)
    if select("#", ...) > #signature.params then
        fail("ARGUMENT", "%s takes %d arguments, and got %d", signature.name, #signature.params, select("#", ...))
    end
    local world, given = app.world, { ... }
    local loan = new_loan(app)
    local results = abi.finally(function()
        return call_with_loan(app, world, loan, resource, signature, given)
    end, loan.release)
    return abi.unpack(results, 1, #signature.results)
end

local function read_argument(world, param, pointer)
    if not param.buffer then return read_value(world, param, pointer) end
    local argument = C.view("wb_argument", pointer)
    return read_buffer(world, param, argument, param.width)
end

local function write_result(world, loan, result, value, pointer)
    if result.is_object then return opaque.give_object(loan.owner, pointer, value) end
    if value == nil and not (result.id == C.WB_ENTITY and not result.buffer or result.is_type) then
        fail("ARGUMENT", "the method returned nothing for this result")
    end
    local members = argument_members(world, loan, result, value)
    if result.buffer then
        local argument = C.view("wb_argument", pointer)
        argument.data, argument.count = members.data, members.count
    elseif result.id == C.WB_STRING then
        native.poke(pointer, native.POINTER, value)
    elseif value ~= nil then
        native.copy(pointer, members.data, world._catalog:layout(result.id).size)
    end
    return members
end

local function rewrite_buffer(world, loan, param, items, pointer)
    local argument, members = C.view("wb_argument", pointer), buffer_members(world, loan, param, items)
    if members.count ~= argument.count then fail("ARGUMENT", "a writable buffer must keep its length") end
    native.copy(argument.data, members.data, members.count * world._catalog:layout(members.type).size)
end

---Makes the function that answers a method's calls, and the one that frees its last results.
---@param signature worldbit.MethodInfo
---@param body function
---@param find_self fun(app: integer): any, worldbit.App
---@return fun(app: integer, args: lightuserdata) answer
---@return fun() release
function methods.implement(signature, body, find_self)
    local params, results, last = signature.params, signature.results, {}
    local function release(handle)
        for app, kept in pairs(last) do
            if handle == nil or app == handle or C.wb_app_world(app) == 0 then
                last[app] = nil
                kept.loan.release()
            end
        end
    end
    return function(handle, args)
        local self, app = find_self(handle)
        local world, given = app.world, {}
        for i, param in ipairs(params) do
            given[i] = read_argument(world, param, abi.pointer(args, i))
        end
        local returned = { body(self, abi.unpack(given, 1, #params)) }
        release(handle)
        local kept = { loan = new_loan(app) }
        last[handle] = kept
        for i, param in ipairs(params) do
            if param.writable then
                naming(signature, param, rewrite_buffer, world, kept.loan, param, given[i], abi.pointer(args, i))
            end
        end
        for i, result in ipairs(results) do
            kept[i] = naming(
                signature,
                result,
                write_result,
                world,
                kept.loan,
                result,
                returned[i],
                abi.pointer(args, #params + i)
            )
        end
    end,
        release
end

return methods

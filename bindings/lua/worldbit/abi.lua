-- The conventions of the C ABI, from Lua: descriptors, results through pointers, listings and user pointers.
local native = require "worldbit.native"
local errors = require "worldbit.errors"

local C, check = native.abi, native.check
local buffer, peek, view = native.buffer, native.peek, C.view

local abi = {}

local sizes = setmetatable({}, {
    __index = function(known, name)
        known[name] = C[name]()
        return known[name]
    end,
})
abi.sizes = sizes

---An array of descriptors, each given as a table of its members. It keeps alive what they point at.
---@param name string
---@param items table[]
---@return userdata array
---@return integer count
function abi.array(name, items)
    local size = sizes[name]
    local memory = buffer(size * #items, items)
    for i, members in ipairs(items) do
        local struct = view(name, memory, (i - 1) * size)
        struct.struct_size = size
        for member, value in pairs(members) do
            struct[member] = value
        end
    end
    return memory, #items
end

---@param name string
---@param members table
---@return userdata
function abi.struct(name, members)
    return (abi.array(name, { members }))
end

---Iterates over an array of structs that start with their size.
---@param name string
---@param first lightuserdata?
---@param count integer
function abi.items(name, first, count)
    local stride = count > 0 and view(name, first).struct_size
    local index = 0
    return function()
        if index >= count then return nil end
        index = index + 1
        return index, view(name, first, (index - 1) * stride)
    end
end

---The item of an array of pointers, counting from 1.
function abi.pointer(array, index)
    return peek(array, native.POINTER, (index - 1) * native.POINTER_SIZE)
end

local unpack = table.unpack or unpack
abi.unpack = unpack

local function call_with(out, call, ...)
    local count, arguments = select("#", ...), { ... }
    arguments[count + 1] = out
    check(call(unpack(arguments, 1, count + 1)))
end

---Calls a function whose last parameter points at a 64-bit result, and returns that.
---@return integer
function abi.result(call, ...)
    local out = buffer(8)
    call_with(out, call, ...)
    return peek(out, C.WB_U64)
end

---Calls a function whose last parameter is a struct to fill, and returns the named members of that.
---@param name string
---@param members string[]
---@return table
function abi.info(name, members, call, ...)
    local memory = abi.struct(name, {})
    call_with(memory, call, ...)
    local struct, info = view(name, memory), {}
    for _, member in ipairs(members) do
        info[member] = struct[member]
    end
    return info
end

---Calls a function that ends in `out`, `capacity` and `count`, and returns all that it lists.
---@param scalar integer
---@return any[]
function abi.listing(scalar, call, ...)
    local count, arguments = select("#", ...), { ... }
    local found, capacity = buffer(4), 16
    while true do
        local items = buffer(capacity * 8)
        arguments[count + 1], arguments[count + 2], arguments[count + 3] = items, capacity, found
        check(call(unpack(arguments, 1, count + 3)))
        local total = peek(found, C.WB_U32)
        if total <= capacity then return native.unpack(items, scalar, total) end
        capacity = total
    end
end

---@param pointers lightuserdata[]
---@return string[]
function abi.texts(pointers)
    for i, pointer in ipairs(pointers) do
        pointers[i] = native.text(pointer)
    end
    return pointers
end

---Packs a name, a list of names or nil.
---@return userdata? array
---@return integer count
function abi.names(names)
    if names == nil then return nil, 0 end
    names = type(names) == "table" and { unpack(names) } or { names }
    for _, name in ipairs(names) do
        native.check_text(name)
    end
    return native.pack(native.POINTER, names)
end

---Hands functions to the library. `give(user)` makes the call and returns its status; `owner` keeps them alive.
---@param owner table
---@param functions table<string, any> by role
---@param give fun(user: lightuserdata): integer
function abi.hand_over(owner, functions, give)
    local user, status = native.user(owner, functions), nil
    local done, failure = pcall(function()
        status = give(user)
        check(status)
    end)
    if done then return end
    -- An interrupt can hide the status. The pointer must then be kept too long rather than freed twice.
    if status and status < 0 or not status and errors.status(failure) then
        functions.release = nil
        native.release(user)
    end
    error(failure, 0)
end

---A descriptor whose `user` is released by the library, and which belongs to the current guest.
---@param name string
---@param members table
---@param user lightuserdata
---@return userdata
function abi.owned(name, members, user)
    members.user, members.release, members.guest = user, native.callbacks.release, native.guest()
    return abi.struct(name, members)
end

---Runs `body` and then `cleanup`, whatever happens.
---@generic T
---@param body fun(): T?
---@param cleanup fun()
---@return T
function abi.finally(body, cleanup)
    local done, result = pcall(body)
    cleanup()
    if not done then error(result, 0) end
    return result
end

---Lends functions to the library while `body(user)` runs.
function abi.lend(functions, body)
    local owner = {}
    local user = native.user(owner, functions)
    return abi.finally(function()
        return body(user)
    end, function()
        native.release(user)
        owner[user] = nil
    end)
end

---Destroys what a handle stands for, unless it is gone already. With a ticket, a finalizer's close may be postponed.
---@param destroy fun(handle: integer): integer
---@param handle integer
---@param ticket? userdata|false
function abi.close(destroy, handle, ticket)
    if native.postpone(ticket) then return end
    local status = destroy(handle)
    if status ~= C.WB_ERROR_HANDLE then check(status) end
end

---Keeps the callbacks of worlds that the host owns, until the library releases them.
abi.host_owned = {}

return abi

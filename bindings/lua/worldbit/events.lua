-- Event channels: one per event type, read at its own pace by each reader.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local class = require "worldbit.class"
local mistakes = require "worldbit.mistakes"
local worlds = require "worldbit.world"

local C, check = native.abi, native.check

---@class worldbit.World
local World = worlds.World

local events = {}

local function send(world, of, ...)
    local list, count = { ... }, select("#", ...)
    for i = 1, count do
        if list[i] == nil then list[i] = false end
        if i > 1 and not mistakes.is_bare(list[i]) and mistakes.is_bare(list[i - 1]) then
            mistakes.value(list[i - 1], list[i], "send(%s)")
        end
    end
    worlds.with_values(world, of, list, function(id, bytes)
        return C.wb_event_send(world.handle, id, bytes, count)
    end)
end

---Sends events of one type to its readers, all or none. It fires no observer.
---@param event worldbit.Value|worldbit.Type
---@param ... worldbit.Value
function World:send(event, ...)
    send(self, event, event, ...)
end

---@class worldbit.Reader
---@field handle integer the wb_reader, for C
local Reader = {}
local reader_meta = class("Reader", Reader)

---@return worldbit.Reader
function events.reader(world, handle, id)
    return setmetatable({ handle = handle, _world = world, _id = id }, reader_meta)
end

---Creates a reader, which sees the events sent from now on.
---@param event worldbit.TypeName
---@return worldbit.Reader
function World:reader(event, surplus)
    mistakes.type(surplus, "a reader takes one event type: make one for each")
    native.sweep()
    local id = native.type_id(self._port, event)
    local reader = events.reader(self, abi.result(C.wb_reader_create, self.handle, id), id)
    reader._ticket = native.ticket("reader", reader.handle)
    return reader
end

local function read(reader, missed)
    local first, count = native.buffer(8), native.buffer(4)
    check(C.wb_reader_read(reader.handle, first, count, missed))
    -- Events without fields have no address, and any will do.
    local list, items = {}, abi.pointer(first, 1) or first
    for i = 1, native.peek(count, C.WB_U32) do
        list[i] = native.decode(reader._world._port, reader._id, items, i - 1)
    end
    return list
end

---Takes the unread events, oldest first.
---@return worldbit.Value[] events
---@return integer missed how many the channel dropped since the last read
function Reader:read()
    local missed = native.buffer(8)
    return native.steady(read, self, missed), native.peek(missed, C.WB_U64)
end

---How many events the next read would return.
---@return integer
function Reader:pending()
    return native.answer(C.wb_reader_pending(self.handle))
end

---Frees the reader, so that events are no longer kept for it. A system's reader is the app's, and stays.
function Reader:close()
    if self._ticket then abi.close(C.wb_reader_destroy, self.handle, self._ticket) end
end

---A system's way to send one type of event.
---@class worldbit.Writer
local Writer = {}
local writer_meta = class("Writer", Writer)

---@return worldbit.Writer
function events.writer(world, id)
    return setmetatable({ _world = world, _id = id }, writer_meta)
end

---Sends events, which may be plain tables; or one with its default values.
---@param ... table
function Writer:send(...)
    if select("#", ...) == 0 then return send(self._world, self._id, {}) end
    send(self._world, self._id, ...)
end

return events

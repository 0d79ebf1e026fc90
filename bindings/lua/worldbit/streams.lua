-- Bytes on their way between Lua and the library: in strings, and piece by piece through streams.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local fail = require("worldbit.errors").fail

local C = native.abi

local streams = {}

---Where a snapshot is written: a function of each piece, or an object with a `write` method, such as a file.
---@alias worldbit.Sink fun(bytes: string)|file*|{ write: function }

---Where one is read: a function that gives at most so many bytes, or an object with a `read` method.
---@alias worldbit.Source (fun(size: integer): string?)|file*|{ read: function }

local function stream_function(stream, method)
    if type(stream) == "function" then return stream end
    if (type(stream) ~= "table" and type(stream) ~= "userdata") or not stream[method] then
        fail("ARGUMENT", "expected a function, or an object with a %s method, got %s", method, type(stream))
    end
    return function(argument)
        local result, problem = stream[method](stream, argument)
        if not result and problem then fail("IO", "cannot %s the stream: %s", method, tostring(problem)) end
        return result
    end
end

local LARGEST_PIECE = 0x1000000

---Lends a source to the library while `body(user)` runs.
function streams.reading(source, body)
    local read = stream_function(source, "read")
    local function fill(data, capacity, size)
        local piece = read(math.min(capacity, LARGEST_PIECE)) or ""
        if type(piece) ~= "string" or #piece > capacity then
            fail("IO", "the stream must give a string of at most %d bytes, or nil at its end", capacity)
        end
        native.copy(data, piece, #piece)
        native.poke(size, C.WB_U64, #piece)
    end
    return abi.lend({ read = fill }, body)
end

---Lends a sink likewise.
function streams.writing(sink, body)
    local write = stream_function(sink, "write")
    local function take(data, size)
        write(native.text(data, size))
    end
    return abi.lend({ write = take }, body)
end

---The string of the bytes that `call(..., out)` makes.
function streams.bytes(call, ...)
    local handle, size = abi.result(call, ...), native.buffer(8)
    return abi.finally(function()
        local data = C.wb_bytes_data(handle, size)
        return native.text(data, native.peek(size, C.WB_U64))
    end, function()
        C.wb_bytes_destroy(handle)
    end)
end

---Refuses what is not a string, or starts as a snapshot does.
---@param call string
---@param advice? string what takes bytes instead
function streams.check_path(path, call, advice)
    if type(path) ~= "string" then fail("ARGUMENT", "%s takes a path, got %s", call, type(path)) end
    if path:find "^\146\168Worldbit" then
        fail("ARGUMENT", "%s takes a path, not a snapshot's bytes%s", call, advice and ": " .. advice or "")
    end
end

function streams.check_bytes(bytes)
    if type(bytes) ~= "string" then fail("ARGUMENT", "expected bytes in a string, got %s", type(bytes)) end
    return bytes
end

return streams

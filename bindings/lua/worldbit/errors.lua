-- Errors: the text of a failure, its status, and the traceback of one that came out of a callback.
local native = require "worldbit.native"

local errors = {}

local getinfo = debug and debug.getinfo
local package_root = getinfo and getinfo(1, "S").source:match "^(.*)[/\\.]errors[.lua]*$"

local function is_inside(source)
    if source == "=worldbit" then return true end
    return package_root and source:sub(1, #package_root) == package_root and source:find("^[/\\.]", #package_root + 1)
end

-- Where the user's code called into this package.
local function position()
    for level = 3, getinfo and 40 or 0 do
        local frame = getinfo(level, "Sl")
        if not frame then break end
        if frame.currentline > 0 and not is_inside(frame.source) then
            return ("%s:%d: "):format(frame.short_src, frame.currentline)
        end
    end
    return ""
end

function native.face.describe_failure(message, status_name)
    return ("%s%s [%s]"):format(position(), message, status_name)
end

---Raises a failure that this binding found, in the form that the library's have.
---@param status string such as "ARGUMENT"
---@param format string
function errors.fail(status, format, ...)
    error(native.face.describe_failure(format:format(...), "WB_ERROR_" .. status), 0)
end

---Raises the failure to borrow a handle.
---@param sort string "world" or "app"
function errors.not_live(sort, handle)
    errors.fail(
        "HANDLE",
        "%s is not a live %s: if the host has just made it, the host and this module have loaded different copies of "
            .. "the library",
        tostring(handle),
        sort
    )
end

-- The tracebacks of errors that could not carry theirs: objects for as long as they live, else only the last one.
local tracebacks = setmetatable({}, { __mode = "k" })
local last_plain = {}

local function is_object(value)
    return type(value) ~= "string" and type(value) ~= "number" and type(value) ~= "boolean" and value ~= nil
end

local function traceback_of(value)
    if is_object(value) then return tracebacks[value] end
    return last_plain.value == value and last_plain.traceback or nil
end

function native.face.trace_failure(value, traceback)
    traceback = traceback:gsub("^stack traceback:", "callback traceback:")
    if type(value) == "string" and value:find "^[^\n]-:%d+: " then
        value = value .. "\n" .. traceback
        return { value, value }
    end
    if is_object(value) then
        tracebacks[value] = traceback
    else
        last_plain = { value = value, traceback = traceback }
    end
    local shown, text = pcall(tostring, value)
    return { value, (shown and text or "an error of type " .. type(value)) .. "\n" .. traceback }
end

---A message handler for `xpcall`, like `debug.traceback`, that also shows where in a callback an error was raised.
---@param err any
---@return string
function errors.traceback(err)
    local inner = traceback_of(err)
    local text = tostring(err) .. (inner and "\n" .. inner or "")
    return debug and debug.traceback(text, 2) or text
end

---The status behind one of Worldbit's errors, such as "WB_ERROR_DEAD"; nil for any other error.
---@param err any
---@return string?
function errors.status(err)
    if type(err) ~= "string" then return nil end
    return (err:gsub("\ncallback traceback:.*", ""):match "%[(WB_[%u_]+)%]$") or err:match "%[(WB_[%u_]+)%]$"
end

return errors

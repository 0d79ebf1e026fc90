-- Scripts that can be reloaded. Each is a guest: the systems, observers and hooks that it adds go when it does.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local class = require "worldbit.class"
local fail = require("worldbit.errors").fail
local options = require "worldbit.options"

local C, check = native.abi, native.check

---@class worldbit.Script
---@field name string
---@field state table given to each version of the script, to keep things in across reloads
---@field exports any what the running version returned
local Script = {}
local meta = class("Script", Script)

-- Scripts run until they are closed, whether or not their objects are kept.
local running = {}

function native.face.close_scripts()
    for script in pairs(running) do
        C.wb_guest_destroy(script._guest)
    end
end

local function read_file(path)
    local file, problem = io.open(path, "rb")
    local source
    if file then
        source, problem = file:read "*a"
        file:close()
    end
    return source or fail("IO", "cannot read the script %s: %s", path, problem)
end

local function compile(script, source)
    if type(source) ~= "string" then fail("ARGUMENT", "expected a script's source, got %s", type(source)) end
    local code = source:gsub("^\239\187\191", ""):gsub("^#[^\n]*", "")
    local chunk, problem = load(code, "@" .. script.name, "t")
    return chunk or error(problem, 0)
end

-- Runs a function as the script's guest. It runs as a callback does, so it cannot yield while that guest is current.
local function run_as(script, body, ...)
    local given, count, results = { ... }, select("#", ...), nil
    local function keep(...)
        results = { n = select("#", ...), ... }
    end
    local outer = native.guest(script._guest)
    abi.finally(function()
        abi.lend({
            run = function()
                keep(body(abi.unpack(given, 1, count)))
            end,
        }, function(user)
            check(native.run(user))
        end)
    end, function()
        native.guest(outer)
    end)
    return abi.unpack(results, 1, results.n)
end

local function stop(script)
    local guest = script._guest
    running[script], script._guest, script.exports = nil, nil, nil
    if guest then check(C.wb_guest_destroy(guest)) end
end

-- Returns true, or false and the error after removing what the chunk had added.
local function start(script, chunk)
    running[script], script._guest = true, abi.result(C.wb_guest_create)
    local done, result = pcall(run_as, script, chunk, script._target, script.state)
    if done then
        script.exports, script._chunk = result, chunk
    else
        pcall(stop, script)
    end
    return done, result
end

local function check_open(script)
    if script._closed then fail("STATE", "the script %s is closed", script.name) end
end

---Replaces the running version by the file's present one, or by `source`. If the new one does not compile, the old one
---is left running; if it fails, the old one is run again. Either way the error is raised.
---@param source? string
function Script:reload(source)
    check_open(self)
    self._source = source or self._path and read_file(self._path) or self._source
    local chunk = compile(self, self._source)
    local stopped, problem = pcall(stop, self)
    local done, failure = start(self, chunk)
    if not done and self._chunk then start(self, self._chunk) end
    if not done then error(failure, 0) end
    if not stopped then error(problem, 0) end
end

---Reloads the script if its file has changed. A faulty version raises its error once.
---@return boolean reloaded
function Script:refresh()
    check_open(self)
    local source = self._path and read_file(self._path) or self._source
    if source == self._source then return false end
    self:reload(source)
    return true
end

---Calls a function that the script exported, so that what it adds belongs to the script too.
---@param name string
---@param ... any
---@return any ...
function Script:call(name, ...)
    check_open(self)
    local exported = type(self.exports) == "table" and self.exports[name] or nil
    if exported == nil then fail("MISSING", "the script %s returned no function %s", self.name, tostring(name)) end
    return run_as(self, options.callable(exported, name), ...)
end

---Removes all that the script added. Closing it again does nothing.
function Script:close()
    self._closed = true
    stop(self)
end

local check_script = options.checker("a script", "name source")

---Runs a script, which gets `target` and its `state` table as `...`.
---@param given string|{ name: string, source: string } a path, or the source itself
---@param target? any usually a world or an app
---@return worldbit.Script
return function(given, target)
    local script = setmetatable({ state = {}, _target = target }, meta)
    if type(given) == "string" then
        script.name, script._path = given, given
    else
        script.name, script._source = check_script(given).name or "script", check_script(given).source
    end
    script:reload()
    return script
end

-- Engines: the apps of a process, side by side.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local apps = require "worldbit.app"
local class = require "worldbit.class"
local fail = require("worldbit.errors").fail

local C, check = native.abi, native.check

---@class worldbit.Engine
---@field handle integer the wb_engine, for C
local Engine = {}
local meta = class("Engine", Engine)

---Lists an app. The engine and its apps keep each other alive.
---@param app worldbit.App
function Engine:add(app)
    check(C.wb_engine_add(self.handle, apps.check(app).handle))
    self._apps[app], app._engine = true, self
end

---Takes an app out, and leaves it alive.
---@param app worldbit.App
function Engine:remove(app)
    check(C.wb_engine_remove(self.handle, apps.check(app).handle))
    self._apps[app], app._engine = nil, nil
end

---The apps, in the order that they were added.
---@return worldbit.App[]
function Engine:apps()
    local list = abi.listing(C.WB_U64, C.wb_engine_list, self.handle)
    for i, handle in ipairs(list) do
        list[i] = apps.borrow(handle)
    end
    return list
end

---Runs a frame of each app. One that fails does not stop the others; the first failure is raised at the end.
---@param delta number seconds
function Engine:update(delta)
    if type(delta) ~= "number" then fail("ARGUMENT", "expected the frame's seconds, got %s", type(delta)) end
    check(C.wb_engine_update(self.handle, delta))
    native.sweep()
end

---Closes the engine and its apps, newest first. Closing it again does nothing.
function Engine:close()
    abi.close(C.wb_engine_destroy, self.handle, self._ticket)
end

---Creates an engine that lists these apps.
---@param ... worldbit.App
---@return worldbit.Engine
return function(...)
    native.sweep()
    local handle = abi.result(C.wb_engine_create, native.own_guest)
    local engine = setmetatable({ handle = handle, _apps = {}, _ticket = native.ticket("engine", handle) }, meta)
    for i = 1, select("#", ...) do
        engine:add((select(i, ...)))
    end
    return engine
end

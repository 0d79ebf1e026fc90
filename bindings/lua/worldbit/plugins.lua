-- An app's plugins: written in Lua, or loaded from a side module.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local apps = require "worldbit.app"
local mistakes = require "worldbit.mistakes"
local options = require "worldbit.options"

local C, check, callbacks = native.abi, native.check, native.callbacks

---@class worldbit.App
local App = apps.App

---One table may be built into many apps, so keep each app's state in a resource.
---@class worldbit.Plugin
---@field name string
---@field build fun(app: worldbit.App) runs at once: registers types, and adds systems, resources and hooks
---@field finish? fun(app: worldbit.App) runs before the next frame, when the other plugins are there too
---@field cleanup? fun(app: worldbit.App) runs when the plugin goes, before what it added does
---@field dependencies? string|string[] plugins, or inserted resources, that must be there first

local check_plugin = options.checker("a plugin", "name build finish cleanup dependencies")

local function prepare(plugin)
    local members, functions = { name = check_plugin(plugin).name }, {}
    native.check_text(plugin.name or false)
    options.callable(plugin.build, "the build of plugin " .. plugin.name)
    for _, step in ipairs { "build", "finish", "cleanup" } do
        local run = options.optional_callable(plugin[step], step)
        members[step], functions[step] =
            run and callbacks[step], run and function(app)
                run(apps.borrow(app))
            end
    end
    members.dependencies, members.dependency_count = abi.names(plugin.dependencies)
    members.release, members.guest = callbacks.release, native.guest()
    return { plugin = plugin, members = members, functions = functions }
end

---Builds all of the plugins or none, each after those that it depends on. One that the app has already is skipped.
---@param ... worldbit.Plugin
function App:add_plugin(...)
    local prepared, list, present, seen = {}, {}, {}, {}
    for _, name in ipairs(self:plugins()) do
        present[name] = self._plugins[name]
    end
    for i = 1, select("#", ...) do
        local one = prepare((select(i, ...)))
        if present[one.members.name] ~= one.plugin and not seen[one.plugin] then prepared[#prepared + 1] = one end
        seen[one.plugin] = true
    end
    for i, one in ipairs(prepared) do
        list[i] = one.members
        list[i].user = native.user(self._owner, one.functions)
    end
    local status = C.wb_plugin_add(self.handle, abi.array("wb_plugin_desc", list))
    abi.finally(function()
        check(status)
    end, function()
        for _, one in ipairs(prepared) do
            if status < 0 then
                native.release(one.members.user)
            else
                self._plugins[one.members.name] = one.plugin
            end
        end
    end)
end

---Loads a side module and adds its plugins.
---@param module string a path; or a name such as "physics", for a module beside the library
function App:load_plugin(module, surplus)
    mistakes.name(surplus, "load_plugin takes one name: call it for each")
    check(C.wb_plugin_load(self.handle, module))
end

---Runs a plugin's cleanup and removes what it added.
---@param name string
function App:remove_plugin(name, surplus)
    mistakes.name(surplus, "remove_plugin takes one name: call it for each")
    check(C.wb_plugin_remove(self.handle, name))
    self._plugins[name] = nil
end

---The plugins' names, in the order that they were added.
---@return string[]
function App:plugins()
    return abi.texts(abi.listing(native.POINTER, C.wb_plugin_list, self.handle))
end

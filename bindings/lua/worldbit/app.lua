-- Apps: their life, their frames and their hooks. Other files add systems, resources, plugins and travel.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local class = require "worldbit.class"
local errors = require "worldbit.errors"
local mistakes = require "worldbit.mistakes"
local observers = require "worldbit.observer"
local options = require "worldbit.options"
local values = require "worldbit.values"
local worlds = require "worldbit.world"

local C, check, answer, callbacks = native.abi, native.check, native.answer, native.callbacks
local fail = errors.fail

---@alias worldbit.Context "game"|"editor"|"play_in_editor"|"editor_preview"|"game_preview"|"inactive"

---@class worldbit.App
---@field handle integer the wb_app, for C
---@field world worldbit.World the current one; it changes when the app travels
---@field context worldbit.Context
---@field paused boolean
---@field in_fixed_step boolean
---@field editor? worldbit.App the app that `play_in_editor` made it from
local App = {}

local apps = { App = App, getters = {} }

local context_of, CONTEXTS = options.words("a context", {
    game = C.WB_CONTEXT_GAME,
    editor = C.WB_CONTEXT_EDITOR,
    play_in_editor = C.WB_CONTEXT_PLAY_IN_EDITOR,
    editor_preview = C.WB_CONTEXT_EDITOR_PREVIEW,
    game_preview = C.WB_CONTEXT_GAME_PREVIEW,
    inactive = C.WB_CONTEXT_INACTIVE,
})

---One member of the app's wb_app_info.
function apps.info(app, member)
    return abi.info("wb_app_info", { member }, C.wb_app_describe, app.handle)[member]
end

---Keeps one of the app's worlds in `slot` of the app, so that what was compiled for it lasts.
function apps.world(app, handle, slot)
    local world = rawget(app, slot)
    if not world or world.handle ~= handle then
        world = worlds.borrow(handle)
        rawset(app, slot, world)
    end
    return world
end

local getters = apps.getters
function getters.world(app)
    return apps.world(app, answer(C.wb_app_world(app.handle)), "_world")
end
function getters.context(app)
    return CONTEXTS[apps.info(app, "context")]
end
function getters.paused(app)
    return apps.info(app, "paused") ~= 0
end
function getters.in_fixed_step(app)
    return apps.info(app, "in_fixed_step") ~= 0
end
function getters.editor(app)
    local editor = apps.info(app, "editor")
    return editor ~= 0 and apps.borrow(editor) or nil
end

local meta = class("App", App, getters, {
    context = function(app, context)
        check(C.wb_app_set_context(app.handle, context_of(context)))
    end,
    paused = function(app, paused)
        check(C.wb_app_set_paused(app.handle, paused and 1 or 0))
    end,
})

local by_handle = setmetatable({}, { __mode = "v" })

-- The host's apps are kept while they live, as their callbacks are.
local hosted = {}

local function wrap(handle, owner)
    local app = { handle = handle, _owner = owner, _declared = {}, _plugins = {}, _methods = {} }
    app._arguments = setmetatable({}, { __mode = "k" })
    by_handle[handle] = setmetatable(app, meta)
    return app
end

local function own(handle)
    local ticket, app = native.ticket("app", handle), by_handle[handle]
    -- A plugin's `build` may have met it before the call that made it returned.
    if not app then app = wrap(handle, {}) end
    hosted[handle], app._ticket = nil, ticket
    return app
end

local function is_live(handle)
    return C.wb_app_world(handle) ~= 0
end

---The app with this handle, such as one that the host made. It stays the host's: Lua never closes it.
---@param handle integer a wb_app
---@return worldbit.App
function apps.borrow(handle)
    local app = by_handle[handle]
    if app then return app end
    if not is_live(handle) then errors.not_live("app", handle) end
    for other in pairs(hosted) do
        if not is_live(other) then hosted[other] = nil end
    end
    handle = tonumber(handle)
    app = by_handle[handle] or wrap(handle, {})
    hosted[handle] = app
    return app
end

function apps.check(app)
    return getmetatable(app) == meta and app or fail("ARGUMENT", "expected an app, got %s", type(app))
end

---@class worldbit.AppConfig: worldbit.WorldConfig
---@field context? worldbit.Context
---@field fixed_delta? number seconds in a fixed step; default 1/60
---@field max_steps? integer the most fixed steps in one frame; default 8
---@field default_level? string where a URL without a level leads
---@field standard_plugins? boolean default true

local check_options =
    options.checker("an app", worlds.OPTIONS .. " context fixed_delta max_steps default_level standard_plugins")

---Creates an app with these types and the standard plugins: `wb.app { Position, Velocity, Score }`.
---@param given? worldbit.AppConfig
---@return worldbit.App
function apps.new(given, surplus)
    mistakes.another("table", surplus, "types and options go in one table, as in { Position, seed = 7 }")
    if values.about(given) then fail("ARGUMENT", "list the types in a table, as in wb.app { %s }", tostring(given)) end
    given = check_options(given)
    native.sweep()
    local config = abi.struct("wb_app_config", {
        context = context_of(given.context, "game"),
        world = worlds.config(given),
        fixed_delta = given.fixed_delta,
        max_steps = given.max_steps,
        default_level = given.default_level,
        guest = native.own_guest,
    })
    return worlds.fill_or_close(own(abi.result(C.wb_app_create, config)), function(app)
        if given.standard_plugins ~= false then check(C.wb_plugin_add_standard(app.handle)) end
        worlds.register(app.world, given)
    end)
end

---Registers types in the app's current world, and so in its later ones.
---@param ... worldbit.Type|table
---@return worldbit.App self
function App:register_all(...)
    self.world:register_all(...)
    return self
end

---Runs one frame. If something in it fails the frame goes on, and the first failure is raised at its end.
---@param delta number seconds
function App:update(delta)
    if type(delta) ~= "number" then fail("ARGUMENT", "expected the frame's seconds, got %s", type(delta)) end
    check(C.wb_app_update(self.handle, delta))
    native.sweep()
end

local STEPS_PER_CALL = 64

---Runs frames of exactly one fixed step each, paused or not.
---@param count? integer default 1
function App:step(count, surplus)
    mistakes.another("number", surplus, "step takes a count of fixed steps; app:update takes seconds")
    count = count or 1
    -- The interpreter looks for Ctrl-C only while it runs Lua, so it gets a turn between short runs.
    while type(count) == "number" and count > STEPS_PER_CALL and count < 2 ^ 32 and count % 1 == 0 do
        check(C.wb_app_step(self.handle, STEPS_PER_CALL))
        count = count - STEPS_PER_CALL
    end
    check(C.wb_app_step(self.handle, count))
    native.sweep()
end

---Runs the shutdown hooks and the plugins' cleanups, and frees the app. Closing it again does nothing.
function App:close()
    if not is_live(self.handle) then return end
    if not self._ticket then fail("STATE", "this app belongs to the host, which closes it") end
    if native.postpone(self._ticket) then return end
    abi.finally(function()
        check(C.wb_app_destroy(self.handle))
    end, function()
        if self._engine and not is_live(self.handle) then self._engine._apps[self] = nil end
    end)
end

---Creates a second app that plays a clone of this one's world. Close it to stop.
---@return worldbit.App
function App:play_in_editor()
    native.sweep()
    local play = own(abi.result(C.wb_app_play_in_editor, self.handle))
    -- It shares callbacks that the editor keeps alive.
    play._editor, play._engine = self, self._engine
    if play._engine then play._engine._apps[play] = true end
    for name, object in pairs(self._declared) do
        play._declared[name] = object
    end
    return play
end

---As `world:observe`, but the observer follows the app from world to world.
---@param on worldbit.On|worldbit.TypeName
---@param ... worldbit.QueryPart|fun(notice: worldbit.Notice, ...: worldbit.Value)
---@return worldbit.Observer
function App:observe(on, ...)
    return observers.create(self, self.world, C.wb_app_observe, on, ...)
end

---A resolved URL. A part that is absent is empty.
---@class worldbit.Url
---@field text string
---@field protocol string
---@field host string
---@field port integer
---@field level string
---@field portal string
---@field options table<string, string> looked up ignoring case; a flag's value is empty

local OPTIONS_META = {
    __index = function(found, key)
        for name, value in pairs(found) do
            if type(key) == "string" and name:lower() == key:lower() then return value end
        end
    end,
}

---@param pointer lightuserdata?
---@return worldbit.Url?
function apps.url(pointer)
    if not pointer then return nil end
    local view, url = C.view("wb_url", pointer), { options = setmetatable({}, OPTIONS_META) }
    for _, part in ipairs { "text", "protocol", "host", "port", "level", "portal" } do
        url[part] = view[part]
    end
    for i = 0, view.option_count - 1 do
        local option = C.view("wb_url_option", view.options, i * abi.sizes.wb_url_option)
        url.options[option.key] = option.value
    end
    return url
end

---@alias worldbit.AppOn "init"|"shutdown"|"before_travel"|"world_changed"|"after_travel"|"travel_failed"|"connect"

---@class worldbit.AppNotice
---@field on worldbit.AppOn
---@field app worldbit.App
---@field world worldbit.World the current one; for "connect", the one to fill
---@field url? worldbit.Url the destination
---@field status? string why the travel failed
---@field message? string likewise

local moment_of = options.words("a moment of an app", {
    init = C.WB_APP_INIT,
    shutdown = C.WB_APP_SHUTDOWN,
    before_travel = C.WB_APP_BEFORE_TRAVEL,
    world_changed = C.WB_APP_WORLD_CHANGED,
    after_travel = C.WB_APP_AFTER_TRAVEL,
    travel_failed = C.WB_APP_TRAVEL_FAILED,
    connect = C.WB_APP_CONNECT,
})

---A hook lives until it is closed or its app goes, whether or not this object is kept.
---@class worldbit.AppHook
---@field handle integer the wb_app_hook, for C
local AppHook = {}
local hook_meta = class("AppHook", AppHook)

---Removes the hook. Closing it again does nothing.
function AppHook:close()
    abi.close(C.wb_app_hook_remove, self.handle)
end

---Calls a function at a moment of the app's life.
---@param on worldbit.AppOn
---@param callback fun(notice: worldbit.AppNotice)
---@return worldbit.AppHook
function App:add_hook(on, callback)
    options.callable(callback, "a hook")
    local function run(pointer)
        local view = C.view("wb_app_notice", pointer)
        local notice =
            { on = on, app = apps.borrow(view.app), world = worlds.borrow(view.world), url = apps.url(view.url) }
        if view.status ~= C.WB_OK then
            notice.status, notice.message = C.wb_status_name(view.status), view.message
        end
        callback(notice)
    end
    local members, out = { on = moment_of(on), callback = callbacks.app_notice }, native.buffer(8)
    abi.hand_over(self._owner, { app_notice = run }, function(user)
        return C.wb_app_hook_add(self.handle, abi.owned("wb_app_hook_desc", members, user), out)
    end)
    return setmetatable({ handle = native.peek(out, C.WB_U64), _app = self }, hook_meta)
end

return apps

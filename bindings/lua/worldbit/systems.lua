-- Systems: functions that an app runs in schedules, with the parameters that they list.
local native = require "worldbit.native"
local abi = require "worldbit.abi"
local apps = require "worldbit.app"
local commands = require "worldbit.commands"
local events = require "worldbit.events"
local fail = require("worldbit.errors").fail
local mistakes = require "worldbit.mistakes"
local options = require "worldbit.options"
local queries = require "worldbit.query"
local resources = require "worldbit.resources"
local terms = require "worldbit.terms"

local C, check, callbacks = native.abi, native.check, native.callbacks

---@class worldbit.App
local App = apps.App

local systems = {}

---What a system asks for.
---@class worldbit.Param
local Param = { __name = "worldbit.Param" }

local function param(op, of)
    return setmetatable({ op = op, type = of }, Param)
end

local function typed(op, of)
    return param(op, of or fail("TYPE", "expected a type for this parameter, got nil"))
end

---A query, valid while the system runs.
---@param ... worldbit.QueryPart
---@return worldbit.Param
function systems.query(...)
    return setmetatable({ op = C.WB_PARAM_QUERY, parts = { n = select("#", ...), ... } }, Param)
end

---A resource's live value, read-only.
---@param of worldbit.TypeName
---@return worldbit.Param
function systems.res(of, surplus)
    mistakes.type(surplus, "wb.res takes one type: write one parameter for each")
    return typed(C.WB_PARAM_RES, of)
end

---A resource's live value, writable.
---@param of worldbit.TypeName
---@return worldbit.Param
function systems.res_mut(of, surplus)
    mistakes.type(surplus, "wb.res_mut takes one type: write one parameter for each")
    return typed(C.WB_PARAM_RES_MUT, of)
end

---The Lua object that was inserted with a resource.
---@param of worldbit.TypeName
---@return worldbit.Param
function systems.object(of, surplus)
    mistakes.type(surplus, "wb.object takes one type: write one parameter for each")
    return typed(C.WB_PARAM_OBJECT, of)
end

---The system's own reader of an event.
---@param of worldbit.TypeName
---@return worldbit.Param
function systems.reader(of, surplus)
    mistakes.type(surplus, "wb.reader takes one type: write one parameter for each")
    return typed(C.WB_PARAM_READER, of)
end

---A writer of an event.
---@param of worldbit.TypeName
---@return worldbit.Param
function systems.writer(of, surplus)
    mistakes.type(surplus, "wb.writer takes one type: write one parameter for each")
    return typed(C.WB_PARAM_WRITER, of)
end

systems.Commands, systems.World, systems.App =
    param(C.WB_PARAM_COMMANDS), param(C.WB_PARAM_WORLD), param(C.WB_PARAM_APP)

-- By parameter: makes the argument, from its handle if it has one. It is made again when that or the world changes.
local MAKERS = {
    [C.WB_PARAM_QUERY] = function(app, wanted, handle)
        return queries.new(queries.core(app.world, handle, wanted.filter))
    end,
    [C.WB_PARAM_RES] = function(app, wanted)
        return resources.reference(app, wanted.id, false)
    end,
    [C.WB_PARAM_RES_MUT] = function(app, wanted)
        return resources.reference(app, wanted.id, true)
    end,
    [C.WB_PARAM_OBJECT] = function(app, wanted)
        return app:resource_object(wanted.id)
    end,
    [C.WB_PARAM_READER] = function(app, wanted, handle)
        return events.reader(app.world, handle, wanted.id)
    end,
    [C.WB_PARAM_WRITER] = function(app, wanted)
        return events.writer(app.world, wanted.id)
    end,
    [C.WB_PARAM_COMMANDS] = function(app, _, handle)
        return commands.wrap(app.world, handle)
    end,
    [C.WB_PARAM_WORLD] = function(app)
        return app.world
    end,
    [C.WB_PARAM_APP] = function(app)
        return app
    end,
}
local HAS_HANDLE = { [C.WB_PARAM_QUERY] = true, [C.WB_PARAM_READER] = true, [C.WB_PARAM_COMMANDS] = true }

local function handle_at(args, index)
    return native.peek(abi.pointer(args, index), C.WB_U64)
end

-- The library passes two more arguments than the system lists: the app, since several may share it, and its world.
local function arguments_for(wanted, args)
    local count = #wanted
    local app, world = apps.borrow(handle_at(args, count + 1)), handle_at(args, count + 2)
    local made = app._arguments[wanted]
    if not made or made.world ~= world then
        made = { world = world, handles = {}, cores = {} }
        app._arguments[wanted] = made
    end
    for i, one in ipairs(wanted) do
        local handle = HAS_HANDLE[one.op] and handle_at(args, i) or 0
        if made.handles[i] ~= handle or one.op == C.WB_PARAM_OBJECT then
            made[i] = MAKERS[one.op](app, one, handle)
            made.handles[i], made.cores[i] = handle, one.filter and made[i]._core
        end
        if one.filter then made[i]._core = made.cores[i] end
    end
    return made
end

local function runner(wanted, body)
    local running = {}
    local function unwind()
        local made = table.remove(running) or {}
        for i in pairs(made.cores or {}) do
            queries.retire(made[i], "a system's query is valid only while the system runs")
        end
    end
    local function run(args)
        running[#running + 1] = {}
        running[#running] = arguments_for(wanted, args)
        body(abi.unpack(running[#running], 1, #wanted))
        native.sweep()
        unwind()
    end
    return run, unwind
end

local function resolve_params(app, name, given)
    local wanted, list, world, last = {}, {}, app.world, options.last_position(given)
    for i = 1, last do
        local one = given[i]
        if getmetatable(one) ~= Param then
            fail(
                "ARGUMENT",
                "parameter %d of system %s is %s: use wb.query, wb.res, wb.res_mut, wb.object, wb.reader, "
                    .. "wb.writer, wb.Commands, wb.World or wb.App",
                i,
                name,
                tostring(one)
            )
        end
        local filter = one.parts and terms.resolve(world, one.parts)
        wanted[i] = { op = one.op, id = one.type and native.type_id(world._port, one.type), filter = filter }
        list[i] = { op = one.op, type = wanted[i].id, query = filter and terms.descriptor(filter) }
    end
    list[last + 1], list[last + 2] = { op = C.WB_PARAM_APP }, { op = C.WB_PARAM_WORLD }
    return wanted, list
end

-- Fills in what systems and sets share: their order and their condition.
local function ordering(members, functions, given)
    members.before, members.before_count = abi.names(given.before)
    members.after, members.after_count = abi.names(given.after)
    local run_if = options.optional_callable(given.run_if, "run_if")
    members.condition = run_if and callbacks.condition
    functions.condition = run_if
        and function(app, run)
            native.poke(run, C.WB_U32, run_if(apps.borrow(app)) and 1 or 0)
        end
end

---@class worldbit.SetOptions
---@field before? string|string[] systems and sets
---@field after? string|string[]
---@field run_if? fun(app: worldbit.App): boolean

---@class worldbit.SystemOptions: worldbit.SetOptions
---@field [integer] worldbit.Param the function's parameters, in order
---@field sets? string|string[]
---@field in_editor? boolean also run in an editor's contexts
---@field while_paused? boolean

local check_system = options.checker("a system", "before after run_if sets in_editor while_paused")
local FLAGS = { in_editor = C.WB_SYSTEM_IN_EDITOR, while_paused = C.WB_SYSTEM_WHILE_PAUSED }

local function install(app, call, schedule, name, given, body)
    if type(name) ~= "string" then
        fail("ARGUMENT", "expected a schedule, the system's name, its parameters and its function")
    end
    if body == nil and type(given) == "function" then
        given, body = nil, given
    end
    if getmetatable(given) == Param then given = { given } end
    given = check_system(given)
    local wanted, list = resolve_params(app, name, given)
    local members =
        { name = name, schedule = schedule, callback = callbacks.system, flags = options.flags(given, FLAGS) }
    local functions = {}
    functions.system, functions.unwind = runner(wanted, options.callable(body, "system " .. name))
    members.params, members.param_count = abi.array("wb_param_desc", list)
    members.sets, members.set_count = abi.names(given.sets)
    ordering(members, functions, given)
    abi.hand_over(app._owner, functions, function(user)
        return call(app.handle, abi.owned("wb_system_desc", members, user))
    end)
end

---Adds a system: `app:add_system(wb.Update, "move", { wb.query(wb.mut(Position)), wb.res(wb.Time) }, move)`.
---@param schedule string
---@param name string
---@param given worldbit.SystemOptions
---@param body function
---@overload fun(self: worldbit.App, schedule: string, name: string, body: fun())
function App:add_system(schedule, name, given, body)
    install(self, C.wb_system_add, schedule, name, given, body)
end

---Puts a system in the place of the one with its name. It keeps that one's schedule, and its order unless it gives one.
---@param name string
---@param given worldbit.SystemOptions
---@param body function
---@overload fun(self: worldbit.App, name: string, body: fun())
function App:replace_system(name, given, body)
    install(self, C.wb_system_replace, nil, name, given, body)
end

---Removes a system, or what `add_system_set` said of a set.
---@param name string
function App:remove_system(name, surplus)
    mistakes.name(surplus, "remove_system takes one name: call it for each")
    check(C.wb_system_remove(self.handle, name))
end

---A disabled system is skipped, and sees what it missed when it runs again.
---@param name string
---@param enabled boolean
function App:set_system_enabled(name, enabled)
    check(C.wb_system_set_enabled(self.handle, name, enabled and 1 or 0))
end

---The names of a schedule's systems, or of all, in running order.
---@param schedule? string
---@return string[]
function App:systems(schedule)
    return abi.texts(abi.listing(native.POINTER, C.wb_system_list, self.handle, schedule))
end

local INFO = { "enabled", "schedule", "runs", "failures", "last_seconds", "total_seconds" }

---@class worldbit.SystemInfo
---@field enabled boolean
---@field schedule string
---@field runs integer
---@field failures integer
---@field last_seconds number
---@field total_seconds number

---How often a system has run and failed, and for how long.
---@param name string
---@return worldbit.SystemInfo
function App:describe_system(name)
    local info = abi.info("wb_system_info", INFO, C.wb_system_describe, self.handle, name)
    info.enabled = info.enabled ~= 0
    return info
end

local check_set = options.checker("a set", "before after run_if")

---Gives all systems of a set an order and a condition.
---@param name string
---@param given? worldbit.SetOptions
function App:add_system_set(name, given)
    local members, functions = { name = name }, {}
    ordering(members, functions, check_set(given))
    abi.hand_over(self._owner, functions, function(user)
        return C.wb_system_set_add(self.handle, abi.owned("wb_system_set_desc", members, user))
    end)
end

---Adds a schedule that runs right behind another; or only by `run_schedule`, if `after` is nil.
---@param name string
---@param after? string
function App:add_schedule(name, after)
    check(C.wb_schedule_add(self.handle, name, after))
end

---Runs one schedule now, between frames or from a system of another schedule.
---@param name string
function App:run_schedule(name, surplus)
    mistakes.name(surplus, "run_schedule takes one name: call it for each")
    check(C.wb_schedule_run(self.handle, name))
end

return systems

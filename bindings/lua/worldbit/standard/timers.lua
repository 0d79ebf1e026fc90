-- The plugin Timers. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit.
-- luacheck: no max line length
-- stylua: ignore start
local declare = require "worldbit.wrapping"

local plugin = {}

---What moves a timer or a tween on.
---@alias worldbit.Clock
---| integer
---| "frame" # Moves once in each frame, by the frame's delta.
---| "fixed" # Moves once in each fixed step.

---@class worldbit.Clock.Type: worldbit.Type
---@field frame integer
---@field fixed integer
plugin.Clock = declare {
    name = "wb.Clock", category = 8, size = 4, flags = 32, underlying = "i32",
    { "frame", 0 },
    { "fixed", 1 },
}

---Delays and intervals, which are saved and rolled back.
---@class worldbit.Timers: worldbit.Type
---Starts a timer that fires once.
---- `duration`: In seconds.
---- `entity`: The timer ends when this entity dies.
---- `event`: An event type to trigger on the entity at each firing, with its default value.
---- `tag`: A number of yours, which each firing carries.
---- `clock`: Whether frames or fixed steps move it on.
---- `follow`: Keep it as a child of the entity, so that it goes along in transfers, travel and saves of that.
---@field delay fun(self: worldbit.Timers, duration: number, entity?: worldbit.Entity, event?: worldbit.TypeName, tag?: integer, clock?: worldbit.Clock, follow?: boolean): (timer: integer)
---Starts a timer that fires again and again.
---- `interval`: Seconds until the first firing, and between firings.
---- `count`: How often it fires in all; 0 for no end.
---- `entity`: The timer ends when this entity dies.
---- `event`: An event type to trigger on the entity at each firing, with its default value.
---- `tag`: A number of yours, which each firing carries.
---- `clock`: Whether frames or fixed steps move it on.
---- `follow`: Keep it as a child of the entity, so that it goes along in transfers, travel and saves of that.
---@field interval fun(self: worldbit.Timers, interval: number, count?: integer, entity?: worldbit.Entity, event?: worldbit.TypeName, tag?: integer, clock?: worldbit.Clock, follow?: boolean): (timer: integer)
---Stops a timer's time until it is resumed.
---@field pause fun(self: worldbit.Timers, timer: integer)
---Lets a paused timer go on.
---@field resume fun(self: worldbit.Timers, timer: integer)
---Starts a timer's time and its count anew. A paused one stays paused.
---@field reset fun(self: worldbit.Timers, timer: integer)
---Ends a timer without firing it.
---@field cancel fun(self: worldbit.Timers, timer: integer)
---Cancels the timers that are tied to an entity, and counts them. It looks at every timer.
---@field cancel_entity fun(self: worldbit.Timers, entity: worldbit.Entity): (count: integer)
---The timers that are tied to an entity. It looks at every timer.
---@field of_entity fun(self: worldbit.Timers, entity: worldbit.Entity): (timers: integer[])
---Whether a timer is waiting or paused. Any number may be asked about.
---@field active fun(self: worldbit.Timers, timer: integer): (active: boolean)
---Whether a timer is paused.
---@field paused fun(self: worldbit.Timers, timer: integer): (paused: boolean)
---Seconds until a timer next fires, at a time scale of 1.
---@field remaining fun(self: worldbit.Timers, timer: integer): (seconds: number)
---Sets how fast all timers of this world run, on top of Time.scale.
---- `scale`: 0 stops them all.
---@field set_time_scale fun(self: worldbit.Timers, scale: number)
---How fast the timers run.
---@field time_scale fun(self: worldbit.Timers): (scale: number)
plugin.Timers = declare {
    name = "wb.Timers", category = 6, size = 0, flags = 32,
}

---One firing of a timer.
---@class worldbit.TimerFired
---@field timer? integer
---The one that it is tied to, or null.
---@field entity? worldbit.Entity
---As given when it was started.
---@field tag? integer
---Which of its firings this is, from 1.
---@field number? integer
---Seconds since it was due.
---@field late? number
---The timer has ended with it.
---@field last? boolean

---@class worldbit.TimerFired.Type: worldbit.Type
---@overload fun(fields?: worldbit.TimerFired): worldbit.TimerFired

---@type worldbit.TimerFired.Type
plugin.TimerFired = declare {
    name = "wb.TimerFired", category = 2, size = 48, flags = 32, capacity = 16777216,
    { "timer", "u64", offset = 0 },
    { "entity", "entity", offset = 8 },
    { "tag", "u64", offset = 16 },
    { "number", "u64", offset = 24 },
    { "late", "f64", offset = 32 },
    { "last", "bool", offset = 40 },
}

---This frame's firings, the earliest first.
---@class worldbit.TimersEvents: worldbit.Type
---@field events? worldbit.TimerFired[]
plugin.TimersEvents = declare {
    name = "wb.TimersEvents", category = 6, size = 8, flags = 49,
    { "events", plugin.TimerFired, offset = 0, list = true },
}

return plugin

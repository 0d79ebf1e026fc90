-- The plugin Tween. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit.
-- luacheck: no max line length
-- stylua: ignore start
local declare = require "worldbit.wrapping"

local plugin = {}

---How a tween's speed changes: in starts gently, and out ends gently.
---@alias worldbit.Easing
---| integer
---| "linear"
---| "in_sine"
---| "out_sine"
---| "in_out_sine"
---| "in_quad"
---| "out_quad"
---| "in_out_quad"
---| "in_cubic"
---| "out_cubic"
---| "in_out_cubic"
---| "in_quart"
---| "out_quart"
---| "in_out_quart"
---| "in_quint"
---| "out_quint"
---| "in_out_quint"
---| "in_expo"
---| "out_expo"
---| "in_out_expo"
---| "in_circ"
---| "out_circ"
---| "in_out_circ"
---| "in_back"
---| "out_back"
---| "in_out_back"
---| "in_elastic"
---| "out_elastic"
---| "in_out_elastic"
---| "in_bounce"
---| "out_bounce"
---| "in_out_bounce"

---@class worldbit.Easing.Type: worldbit.Type
---@field linear integer
---@field in_sine integer
---@field out_sine integer
---@field in_out_sine integer
---@field in_quad integer
---@field out_quad integer
---@field in_out_quad integer
---@field in_cubic integer
---@field out_cubic integer
---@field in_out_cubic integer
---@field in_quart integer
---@field out_quart integer
---@field in_out_quart integer
---@field in_quint integer
---@field out_quint integer
---@field in_out_quint integer
---@field in_expo integer
---@field out_expo integer
---@field in_out_expo integer
---@field in_circ integer
---@field out_circ integer
---@field in_out_circ integer
---@field in_back integer
---@field out_back integer
---@field in_out_back integer
---@field in_elastic integer
---@field out_elastic integer
---@field in_out_elastic integer
---@field in_bounce integer
---@field out_bounce integer
---@field in_out_bounce integer
plugin.Easing = declare {
    name = "wb.Easing", category = 8, size = 4, flags = 32, underlying = "i32",
    { "linear", 0 },
    { "in_sine", 1 },
    { "out_sine", 2 },
    { "in_out_sine", 3 },
    { "in_quad", 4 },
    { "out_quad", 5 },
    { "in_out_quad", 6 },
    { "in_cubic", 7 },
    { "out_cubic", 8 },
    { "in_out_cubic", 9 },
    { "in_quart", 10 },
    { "out_quart", 11 },
    { "in_out_quart", 12 },
    { "in_quint", 13 },
    { "out_quint", 14 },
    { "in_out_quint", 15 },
    { "in_expo", 16 },
    { "out_expo", 17 },
    { "in_out_expo", 18 },
    { "in_circ", 19 },
    { "out_circ", 20 },
    { "in_out_circ", 21 },
    { "in_back", 22 },
    { "out_back", 23 },
    { "in_out_back", 24 },
    { "in_elastic", 25 },
    { "out_elastic", 26 },
    { "in_out_elastic", 27 },
    { "in_bounce", 28 },
    { "out_bounce", 29 },
    { "in_out_bounce", 30 },
}

---Moves numeric fields over time.
---@class worldbit.Tween: worldbit.Type
---Moves a field to a value, from the one that it has after the delay.
---- `field`: A path to an integer or a float, such as "x" or "position[0]".
---- `duration`: In seconds.
---- `delay`: Seconds before the first play.
---- `repeat_`: How often it plays again; -1 for no end.
---- `yoyo`: Each play goes there and back, and so takes twice as long.
---- `clock`: Whether frames or fixed steps move it on.
---- `event`: An event type to trigger on the entity at completion, with its default value.
---@field to fun(self: worldbit.Tween, entity: worldbit.Entity, component: worldbit.TypeName, field: string, value: number, duration: number, easing?: worldbit.Easing, delay?: number, repeat_?: integer, yoyo?: boolean, clock?: worldbit.Clock, event?: worldbit.TypeName): (tween: worldbit.Entity?)
---Moves a field by an amount, from the value that it has after the delay.
---- `field`: A path to an integer or a float, such as "x" or "position[0]".
---- `duration`: In seconds.
---- `delay`: Seconds before the first play.
---- `repeat_`: How often it plays again; -1 for no end.
---- `yoyo`: Each play goes there and back, and so takes twice as long.
---- `clock`: Whether frames or fixed steps move it on.
---- `event`: An event type to trigger on the entity at completion, with its default value.
---@field by fun(self: worldbit.Tween, entity: worldbit.Entity, component: worldbit.TypeName, field: string, amount: number, duration: number, easing?: worldbit.Easing, delay?: number, repeat_?: integer, yoyo?: boolean, clock?: worldbit.Clock, event?: worldbit.TypeName): (tween: worldbit.Entity?)
---Moves a field from one value to another.
---- `field`: A path to an integer or a float, such as "x" or "position[0]".
---- `duration`: In seconds.
---- `delay`: Seconds before the first play.
---- `repeat_`: How often it plays again; -1 for no end.
---- `yoyo`: Each play goes there and back, and so takes twice as long.
---- `clock`: Whether frames or fixed steps move it on.
---- `event`: An event type to trigger on the entity at completion, with its default value.
---@field from_to fun(self: worldbit.Tween, entity: worldbit.Entity, component: worldbit.TypeName, field: string, start: number, end_: number, duration: number, easing?: worldbit.Easing, delay?: number, repeat_?: integer, yoyo?: boolean, clock?: worldbit.Clock, event?: worldbit.TypeName): (tween: worldbit.Entity?)
---As `to`, for each of the entities or for none.
---- `field`: A path to an integer or a float, such as "x" or "position[0]".
---- `values`: One for each entity, or one for all.
---- `duration`: In seconds.
---- `delay`: Seconds before the first play.
---- `repeat_`: How often it plays again; -1 for no end.
---- `yoyo`: Each play goes there and back, and so takes twice as long.
---- `clock`: Whether frames or fixed steps move it on.
---- `event`: An event type to trigger on the entity at completion, with its default value.
---- `stagger`: Seconds that each starts after the one before.
---@field to_many fun(self: worldbit.Tween, entities: worldbit.Entity[], component: worldbit.TypeName, field: string, values: number[], duration: number, easing?: worldbit.Easing, delay?: number, repeat_?: integer, yoyo?: boolean, clock?: worldbit.Clock, event?: worldbit.TypeName, stagger?: number): (tweens: worldbit.Entity[])
---As `by`, for each of the entities or for none.
---- `field`: A path to an integer or a float, such as "x" or "position[0]".
---- `amounts`: One for each entity, or one for all.
---- `duration`: In seconds.
---- `delay`: Seconds before the first play.
---- `repeat_`: How often it plays again; -1 for no end.
---- `yoyo`: Each play goes there and back, and so takes twice as long.
---- `clock`: Whether frames or fixed steps move it on.
---- `event`: An event type to trigger on the entity at completion, with its default value.
---- `stagger`: Seconds that each starts after the one before.
---@field by_many fun(self: worldbit.Tween, entities: worldbit.Entity[], component: worldbit.TypeName, field: string, amounts: number[], duration: number, easing?: worldbit.Easing, delay?: number, repeat_?: integer, yoyo?: boolean, clock?: worldbit.Clock, event?: worldbit.TypeName, stagger?: number): (tweens: worldbit.Entity[])
---As `from_to`, for each of the entities or for none.
---- `field`: A path to an integer or a float, such as "x" or "position[0]".
---- `starts`: One for each entity, or one for all.
---- `ends`: One for each entity, or one for all.
---- `duration`: In seconds.
---- `delay`: Seconds before the first play.
---- `repeat_`: How often it plays again; -1 for no end.
---- `yoyo`: Each play goes there and back, and so takes twice as long.
---- `clock`: Whether frames or fixed steps move it on.
---- `event`: An event type to trigger on the entity at completion, with its default value.
---- `stagger`: Seconds that each starts after the one before.
---@field from_to_many fun(self: worldbit.Tween, entities: worldbit.Entity[], component: worldbit.TypeName, field: string, starts: number[], ends: number[], duration: number, easing?: worldbit.Easing, delay?: number, repeat_?: integer, yoyo?: boolean, clock?: worldbit.Clock, event?: worldbit.TypeName, stagger?: number): (tweens: worldbit.Entity[])
---Starts a tween that only takes time: a gap or a cue in a sequence.
---- `duration`: In seconds.
---- `clock`: Whether frames or fixed steps move it on.
---- `event`: An event type to trigger on the entity at completion, with its default value.
---@field wait fun(self: worldbit.Tween, entity: worldbit.Entity, duration: number, clock?: worldbit.Clock, event?: worldbit.TypeName): (tween: worldbit.Entity?)
---Makes one tween of several, which play one after another.
---- `tweens`: Tweens or groups of one clock that have not begun.
---- `delay`: Seconds before the first play.
---- `repeat_`: How often it plays again; -1 for no end.
---- `yoyo`: Each play goes there and back, and so takes twice as long.
---- `event`: An event type to trigger on the entity at completion, with its default value.
---@field sequence fun(self: worldbit.Tween, tweens: worldbit.Entity[], delay?: number, repeat_?: integer, yoyo?: boolean, event?: worldbit.TypeName): (tween: worldbit.Entity?)
---Makes one tween of several, which play together.
---- `tweens`: Tweens or groups of one clock that have not begun.
---- `delay`: Seconds before the first play.
---- `repeat_`: How often it plays again; -1 for no end.
---- `yoyo`: Each play goes there and back, and so takes twice as long.
---- `event`: An event type to trigger on the entity at completion, with its default value.
---@field parallel fun(self: worldbit.Tween, tweens: worldbit.Entity[], delay?: number, repeat_?: integer, yoyo?: boolean, event?: worldbit.TypeName): (tween: worldbit.Entity?)
---Stops a tween that is in no group until it is resumed.
---@field pause fun(self: worldbit.Tween, tween: worldbit.Entity)
---Lets a paused tween go on.
---@field resume fun(self: worldbit.Tween, tween: worldbit.Entity)
---Ends a tween, with its members, and leaves the fields as they are.
---@field cancel fun(self: worldbit.Tween, tween: worldbit.Entity)
---Cancels the tweens that belong to an entity, and counts them.
---- `component`: Only those that drive this component.
---- `field`: Only those that drive this field of it.
---@field cancel_entity fun(self: worldbit.Tween, entity: worldbit.Entity, component?: worldbit.TypeName, field?: string): (count: integer)
---The tweens that belong to an entity.
---- `component`: Only those that drive this component.
---- `field`: Only those that drive this field of it.
---@field of_entity fun(self: worldbit.Tween, entity: worldbit.Entity, component?: worldbit.TypeName, field?: string): (tweens: worldbit.Entity[])
---Whether a tween has yet to end. Any id may be asked about.
---@field active fun(self: worldbit.Tween, tween: worldbit.Entity): (active: boolean)
---Whether a tween, or a group that it is in, is paused.
---@field paused fun(self: worldbit.Tween, tween: worldbit.Entity): (paused: boolean)
---How much of its plays a tween has done, from 0 to 1; of the current play, if it has no end.
---@field progress fun(self: worldbit.Tween, tween: worldbit.Entity): (progress: number)
---The value of an easing, for animations of your own.
---- `progress`: It is clamped to 0 and 1.
---@field ease fun(self: worldbit.Tween, easing: worldbit.Easing, progress: number): (eased: number)
plugin.Tween = declare {
    name = "wb.Tween", category = 6, size = 0, flags = 32,
}

---A tween has played to its end.
---@class worldbit.TweenCompleted
---@field tween? worldbit.Entity
---The one that it belongs to; null for a group of unrelated entities.
---@field entity? worldbit.Entity

---@class worldbit.TweenCompleted.Type: worldbit.Type
---@overload fun(fields?: worldbit.TweenCompleted): worldbit.TweenCompleted

---@type worldbit.TweenCompleted.Type
plugin.TweenCompleted = declare {
    name = "wb.TweenCompleted", category = 2, size = 16, flags = 32, capacity = 16777216,
    { "tween", "entity", offset = 0 },
    { "entity", "entity", offset = 8 },
}

---The tweens that completed in this frame.
---@class worldbit.TweenEvents: worldbit.Type
---@field events? worldbit.TweenCompleted[]
plugin.TweenEvents = declare {
    name = "wb.TweenEvents", category = 6, size = 8, flags = 49,
    { "events", plugin.TweenCompleted, offset = 0, list = true },
}

return plugin

-- The plugin Input. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit.
-- luacheck: no max line length
-- stylua: ignore start
local declare = require "worldbit.wrapping"

local plugin = {}

---What one frame saw of one control or action.
---@class worldbit.InputState
---@field control? integer
---@field value? number
---@field motion? number
---@field step_motion? number
---@field pressed? boolean
---@field released? boolean
---@field step_pressed? boolean
---@field step_released? boolean

---@class worldbit.InputState.Type: worldbit.Type
---@overload fun(fields?: worldbit.InputState): worldbit.InputState

---@type worldbit.InputState.Type
plugin.InputState = declare {
    name = "wb.InputState", category = 7, size = 24, flags = 32,
    { "control", "u64", offset = 0 },
    { "value", "f32", offset = 8 },
    { "motion", "f32", offset = 12 },
    { "step_motion", "f32", offset = 16 },
    { "pressed", "bool", offset = 20 },
    { "released", "bool", offset = 21 },
    { "step_pressed", "bool", offset = 22 },
    { "step_released", "bool", offset = 23 },
}

---Keys, buttons, pointers, axes and named actions, fed by the host.
---@class worldbit.Input: worldbit.Type
---Feeds a key or button going down. A repeat changes nothing.
---- `control`: A key, button or axis, by the host's own name for it.
---@field press fun(self: worldbit.Input, control: string)
---Feeds a key or button going up.
---- `control`: A key, button or axis, by the host's own name for it.
---@field release fun(self: worldbit.Input, control: string)
---Feeds the position of a stick or trigger.
---- `control`: A key, button or axis, by the host's own name for it.
---- `value`: Clamped to the range from -1 to 1.
---@field set_axis fun(self: worldbit.Input, control: string, value: number)
---Feeds a pointer's position, in the host's units.
---- `pointer`: A finger is one too. Default: "mouse".
---@field move_pointer fun(self: worldbit.Input, x: number, y: number, pointer?: string)
---Feeds a turn of a pointer's wheel.
---- `pointer`: A finger is one too. Default: "mouse".
---@field scroll fun(self: worldbit.Input, x: number, y: number, pointer?: string)
---Lets go of keys, buttons and axes, as when the window or a gamepad is lost.
---- `prefix`: Only those whose names begin with this.
---@field release_all fun(self: worldbit.Input, prefix?: string)
---Whether a control is held. An axis is, from half way in either direction.
---- `control`: A key, button or axis, by the host's own name for it.
---@field down fun(self: worldbit.Input, control: string): (answer: boolean)
---Whether a control went down for this frame or fixed step.
---- `control`: A key, button or axis, by the host's own name for it.
---@field pressed fun(self: worldbit.Input, control: string): (answer: boolean)
---Whether a control went up for this frame or fixed step.
---- `control`: A key, button or axis, by the host's own name for it.
---@field released fun(self: worldbit.Input, control: string): (answer: boolean)
---A control's value, from -1 to 1.
---- `control`: A key, button or axis, by the host's own name for it.
---@field axis fun(self: worldbit.Input, control: string): (value: number)
---The name of a control that was pressed, or an empty text.
---@field any_pressed fun(self: worldbit.Input): (control: string)
---A pointer's position.
---- `pointer`: A finger is one too. Default: "mouse".
---@field pointer fun(self: worldbit.Input, pointer?: string): (x: number, y: number)
---How far a pointer moved for this frame or fixed step.
---- `pointer`: A finger is one too. Default: "mouse".
---@field pointer_motion fun(self: worldbit.Input, pointer?: string): (x: number, y: number)
---How far a pointer's wheel turned for this frame or fixed step.
---- `pointer`: A finger is one too. Default: "mouse".
---@field wheel fun(self: worldbit.Input, pointer?: string): (x: number, y: number)
---Adds a control to an action, which is made if it is new.
---- `control`: A key, button or axis, by the host's own name for it.
---- `scale`: -1 for the opposite direction. Default: 1.
---- `dead_zone`: An axis counts as 0 up to here. Default: 0.15.
---@field bind fun(self: worldbit.Input, action: string, control: string, scale?: number, dead_zone?: number)
---Takes a control from an action. The action stays.
---- `control`: By default, all of the action's.
---@field unbind fun(self: worldbit.Input, action: string, control?: string)
---Whether an action's value is 0.5 or more.
---@field action_down fun(self: worldbit.Input, action: string): (answer: boolean)
---Whether an action went down for this frame or fixed step.
---@field action_pressed fun(self: worldbit.Input, action: string): (answer: boolean)
---Whether an action went up for this frame or fixed step.
---@field action_released fun(self: worldbit.Input, action: string): (answer: boolean)
---The sum of an action's scaled controls, clamped to the range from -1 to 1.
---@field action_value fun(self: worldbit.Input, action: string): (value: number)
---All that this frame, or the last one, sees of the input.
---@field record fun(self: worldbit.Input): (states: worldbit.InputState[])
---Makes the next frame see a record. What the host feeds waits for a frame without one.
---@field replay fun(self: worldbit.Input, states: worldbit.InputState[])
plugin.Input = declare {
    name = "wb.Input", category = 6, size = 0, flags = 32,
}

return plugin

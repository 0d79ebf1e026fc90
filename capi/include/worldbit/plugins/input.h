/// The plugin Input; see wrapper.h. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit.
// clang-format off
// NOLINTBEGIN
#ifndef WORLDBIT_PLUGINS_INPUT_H
#define WORLDBIT_PLUGINS_INPUT_H

#include <worldbit/wrapper.h>

/// The struct "wb.InputState". What one frame saw of one control or action.
typedef struct wb_input_state {
    uint64_t control;
    float value;
    float motion;
    float step_motion;
    uint8_t pressed; ///< A bool.
    uint8_t released; ///< A bool.
    uint8_t step_pressed; ///< A bool.
    uint8_t step_released; ///< A bool.
} wb_input_state;

/// The resource "wb.Input". Keys, buttons, pointers, axes and named actions, fed by the host.

/// Feeds a key or button going down. A repeat changes nothing.
/// - `control`: A key, button or axis, by the host's own name for it.
static inline wb_status wb_input_press(wb_app app, const char *control) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, control)};
    return wb_wrapper_call(&call, "wb.Input", "press", args, 1);
}

/// Feeds a key or button going up.
/// - `control`: A key, button or axis, by the host's own name for it.
static inline wb_status wb_input_release(wb_app app, const char *control) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, control)};
    return wb_wrapper_call(&call, "wb.Input", "release", args, 1);
}

/// Feeds the position of a stick or trigger.
/// - `control`: A key, button or axis, by the host's own name for it.
/// - `value`: Clamped to the range from -1 to 1.
static inline wb_status wb_input_set_axis(wb_app app, const char *control, float value) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, control), wb_wrapper_value(WB_F32, &value)};
    return wb_wrapper_call(&call, "wb.Input", "set_axis", args, 2);
}

typedef struct wb_input_move_pointer_options {
    const char *pointer; ///< A finger is one too. NULL means "mouse".
} wb_input_move_pointer_options;

/// Feeds a pointer's position, in the host's units.
static inline wb_status wb_input_move_pointer(
    wb_app app, float x, float y, const wb_input_move_pointer_options *options) {
    wb_wrapper call = {app, WB_OK};
    wb_input_move_pointer_options usual;
    if (!options) options = (wb_input_move_pointer_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_F32, &x), wb_wrapper_value(WB_F32, &y), wb_wrapper_value(WB_STRING, options->pointer)};
    return wb_wrapper_call(&call, "wb.Input", "move_pointer", args, 3);
}

typedef struct wb_input_scroll_options {
    const char *pointer; ///< A finger is one too. NULL means "mouse".
} wb_input_scroll_options;

/// Feeds a turn of a pointer's wheel.
static inline wb_status wb_input_scroll(wb_app app, float x, float y, const wb_input_scroll_options *options) {
    wb_wrapper call = {app, WB_OK};
    wb_input_scroll_options usual;
    if (!options) options = (wb_input_scroll_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_F32, &x), wb_wrapper_value(WB_F32, &y), wb_wrapper_value(WB_STRING, options->pointer)};
    return wb_wrapper_call(&call, "wb.Input", "scroll", args, 3);
}

typedef struct wb_input_release_all_options {
    const char *prefix; ///< Only those whose names begin with this.
} wb_input_release_all_options;

/// Lets go of keys, buttons and axes, as when the window or a gamepad is lost.
static inline wb_status wb_input_release_all(wb_app app, const wb_input_release_all_options *options) {
    wb_wrapper call = {app, WB_OK};
    wb_input_release_all_options usual;
    if (!options) options = (wb_input_release_all_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {wb_wrapper_value(WB_STRING, options->prefix)};
    return wb_wrapper_call(&call, "wb.Input", "release_all", args, 1);
}

/// Whether a control is held. An axis is, from half way in either direction.
/// - `control`: A key, button or axis, by the host's own name for it.
static inline wb_status wb_input_down(wb_app app, const char *control, bool *answer) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, control), wb_wrapper_value(WB_BOOL, answer)};
    return wb_wrapper_call(&call, "wb.Input", "down", args, 2);
}

/// Whether a control went down for this frame or fixed step.
/// - `control`: A key, button or axis, by the host's own name for it.
static inline wb_status wb_input_pressed(wb_app app, const char *control, bool *answer) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, control), wb_wrapper_value(WB_BOOL, answer)};
    return wb_wrapper_call(&call, "wb.Input", "pressed", args, 2);
}

/// Whether a control went up for this frame or fixed step.
/// - `control`: A key, button or axis, by the host's own name for it.
static inline wb_status wb_input_released(wb_app app, const char *control, bool *answer) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, control), wb_wrapper_value(WB_BOOL, answer)};
    return wb_wrapper_call(&call, "wb.Input", "released", args, 2);
}

/// A control's value, from -1 to 1.
/// - `control`: A key, button or axis, by the host's own name for it.
static inline wb_status wb_input_axis(wb_app app, const char *control, float *value) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, control), wb_wrapper_value(WB_F32, value)};
    return wb_wrapper_call(&call, "wb.Input", "axis", args, 2);
}

/// The name of a control that was pressed, or an empty text.
static inline wb_status wb_input_any_pressed(wb_app app, const char **control) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_result(WB_STRING)};
    if (wb_wrapper_call(&call, "wb.Input", "any_pressed", args, 1) < WB_OK) return call.status;
    if (control) *control = (const char *)args[0].data;
    return call.status;
}

typedef struct wb_input_pointer_options {
    const char *pointer; ///< A finger is one too. NULL means "mouse".
} wb_input_pointer_options;

/// A pointer's position.
static inline wb_status wb_input_pointer(wb_app app, const wb_input_pointer_options *options, float *x, float *y) {
    wb_wrapper call = {app, WB_OK};
    wb_input_pointer_options usual;
    if (!options) options = (wb_input_pointer_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_STRING, options->pointer), wb_wrapper_value(WB_F32, x), wb_wrapper_value(WB_F32, y)};
    return wb_wrapper_call(&call, "wb.Input", "pointer", args, 3);
}

typedef struct wb_input_pointer_motion_options {
    const char *pointer; ///< A finger is one too. NULL means "mouse".
} wb_input_pointer_motion_options;

/// How far a pointer moved for this frame or fixed step.
static inline wb_status wb_input_pointer_motion(
    wb_app app, const wb_input_pointer_motion_options *options, float *x, float *y) {
    wb_wrapper call = {app, WB_OK};
    wb_input_pointer_motion_options usual;
    if (!options) options = (wb_input_pointer_motion_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_STRING, options->pointer), wb_wrapper_value(WB_F32, x), wb_wrapper_value(WB_F32, y)};
    return wb_wrapper_call(&call, "wb.Input", "pointer_motion", args, 3);
}

typedef struct wb_input_wheel_options {
    const char *pointer; ///< A finger is one too. NULL means "mouse".
} wb_input_wheel_options;

/// How far a pointer's wheel turned for this frame or fixed step.
static inline wb_status wb_input_wheel(wb_app app, const wb_input_wheel_options *options, float *x, float *y) {
    wb_wrapper call = {app, WB_OK};
    wb_input_wheel_options usual;
    if (!options) options = (wb_input_wheel_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_STRING, options->pointer), wb_wrapper_value(WB_F32, x), wb_wrapper_value(WB_F32, y)};
    return wb_wrapper_call(&call, "wb.Input", "wheel", args, 3);
}

typedef struct wb_input_bind_options {
    const float *scale; ///< -1 for the opposite direction. NULL means 1.0f.
    const float *dead_zone; ///< An axis counts as 0 up to here. NULL means 0.15f.
} wb_input_bind_options;

/// Adds a control to an action, which is made if it is new.
/// - `control`: A key, button or axis, by the host's own name for it.
static inline wb_status wb_input_bind(
    wb_app app, const char *action, const char *control, const wb_input_bind_options *options) {
    wb_wrapper call = {app, WB_OK};
    wb_input_bind_options usual;
    if (!options) options = (wb_input_bind_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_STRING, action), wb_wrapper_value(WB_STRING, control),
        wb_wrapper_value(WB_F32, options->scale), wb_wrapper_value(WB_F32, options->dead_zone)};
    return wb_wrapper_call(&call, "wb.Input", "bind", args, 4);
}

typedef struct wb_input_unbind_options {
    const char *control; ///< By default, all of the action's.
} wb_input_unbind_options;

/// Takes a control from an action. The action stays.
static inline wb_status wb_input_unbind(wb_app app, const char *action, const wb_input_unbind_options *options) {
    wb_wrapper call = {app, WB_OK};
    wb_input_unbind_options usual;
    if (!options) options = (wb_input_unbind_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {wb_wrapper_value(WB_STRING, action), wb_wrapper_value(WB_STRING, options->control)};
    return wb_wrapper_call(&call, "wb.Input", "unbind", args, 2);
}

/// Whether an action's value is 0.5 or more.
static inline wb_status wb_input_action_down(wb_app app, const char *action, bool *answer) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, action), wb_wrapper_value(WB_BOOL, answer)};
    return wb_wrapper_call(&call, "wb.Input", "action_down", args, 2);
}

/// Whether an action went down for this frame or fixed step.
static inline wb_status wb_input_action_pressed(wb_app app, const char *action, bool *answer) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, action), wb_wrapper_value(WB_BOOL, answer)};
    return wb_wrapper_call(&call, "wb.Input", "action_pressed", args, 2);
}

/// Whether an action went up for this frame or fixed step.
static inline wb_status wb_input_action_released(wb_app app, const char *action, bool *answer) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, action), wb_wrapper_value(WB_BOOL, answer)};
    return wb_wrapper_call(&call, "wb.Input", "action_released", args, 2);
}

/// The sum of an action's scaled controls, clamped to the range from -1 to 1.
static inline wb_status wb_input_action_value(wb_app app, const char *action, float *value) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, action), wb_wrapper_value(WB_F32, value)};
    return wb_wrapper_call(&call, "wb.Input", "action_value", args, 2);
}

/// All that this frame, or the last one, sees of the input.
static inline wb_status wb_input_record(wb_app app, const wb_input_state **states, uint64_t *states_count) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_result(wb_wrapper_type(&call, "wb.InputState", 24))};
    if (wb_wrapper_call(&call, "wb.Input", "record", args, 1) < WB_OK) return call.status;
    if (states) *states = (const wb_input_state *)args[0].data;
    if (states_count) *states_count = args[0].count;
    return call.status;
}

/// Makes the next frame see a record. What the host feeds waits for a frame without one.
static inline wb_status wb_input_replay(wb_app app, const wb_input_state *states, uint64_t states_count) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_buffer(wb_wrapper_type(&call, "wb.InputState", 24), states, states_count)};
    return wb_wrapper_call(&call, "wb.Input", "replay", args, 1);
}

#endif
// NOLINTEND

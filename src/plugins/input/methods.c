// The reflected methods of the resource "wb.Input".
#include "plugins/input/plugin.h"

#include <math.h>

static wb_status check_finite(const char *name, float number) {
    return isfinite(number) ? WB_OK : wbi_fail(WB_ERROR_ARGUMENT, "`%s` is %g: give a finite number", name, number);
}

// Feeding

static wb_status set_axis(wbi_input *self, const char *name, float value) {
    wbi_control *control;
    WBI_TRY(check_finite("value", value));
    WBI_TRY(wbi_control_ensure(&self->controls, WBI_CONTROL_PLAIN, name, &control));
    wbi_control_feed(&self->controls, control, WBI_MAX(-1, WBI_MIN(value, 1)));
    return WB_OK;
}

static wb_status press(wbi_input *self, const char *name) {
    return set_axis(self, name, 1);
}

static wb_status release(wbi_input *self, const char *name) {
    return set_axis(self, name, 0);
}

static wb_status release_all(wbi_input *self, const char *prefix) {
    wbi_controls_release(&self->controls, prefix);
    return WB_OK;
}

// `first` is the sort of the x control.
static wb_status ensure_pair(wbi_input *self, wbi_control_sort first, const char *name, const float *xy,
                             wbi_control **pair) {
    for (uint32_t i = 0; i < 2; i++) {
        WBI_TRY(check_finite(i ? "y" : "x", xy[i]));
        WBI_TRY(wbi_control_ensure(&self->controls, (wbi_control_sort)(first + i), name, &pair[i]));
    }
    return WB_OK;
}

static wb_status move_pointer(wbi_input *self, float x, float y, const char *name) {
    const float xy[] = {x, y};
    wbi_control *pair[2];
    WBI_TRY(ensure_pair(self, WBI_CONTROL_POINTER_X, name, xy, pair));
    for (uint32_t i = 0; i < 2; i++) {
        if (pair[i]->is_placed) wbi_input_change_move(&pair[i]->fed, (double)xy[i] - pair[i]->value);
        pair[i]->value = xy[i];
        pair[i]->is_placed = true;
    }
    return WB_OK;
}

static wb_status scroll(wbi_input *self, float x, float y, const char *name) {
    const float xy[] = {x, y};
    wbi_control *pair[2];
    WBI_TRY(ensure_pair(self, WBI_CONTROL_WHEEL_X, name, xy, pair));
    for (uint32_t i = 0; i < 2; i++) wbi_input_change_move(&pair[i]->fed, xy[i]);
    return WB_OK;
}

// Reading controls

static float value_of(const wbi_input *self, wbi_control_sort sort, const char *name) {
    return wbi_control_seen(&self->controls, sort, name).value;
}

static wbi_input_change change_of(const wbi_input *self, wbi_control_sort sort, const char *name) {
    wb_app_info info = {.struct_size = sizeof info};
    bool in_step = wb_app_describe(self->service.app, &info) == WB_OK && info.in_fixed_step;
    return wbi_control_change(&self->controls, wbi_control_seen(&self->controls, sort, name), in_step);
}

static wb_status down(wbi_input *self, const char *name, uint8_t *result) {
    *result = wbi_control_is_down(WBI_CONTROL_PLAIN, value_of(self, WBI_CONTROL_PLAIN, name));
    return WB_OK;
}

static wb_status pressed(wbi_input *self, const char *name, uint8_t *result) {
    *result = change_of(self, WBI_CONTROL_PLAIN, name).pressed;
    return WB_OK;
}

static wb_status released(wbi_input *self, const char *name, uint8_t *result) {
    *result = change_of(self, WBI_CONTROL_PLAIN, name).released;
    return WB_OK;
}

static wb_status axis(wbi_input *self, const char *name, float *value) {
    *value = value_of(self, WBI_CONTROL_PLAIN, name);
    return WB_OK;
}

static wb_status any_pressed(wbi_input *self, const char **name) {
    for (uint32_t i = 0; !*name && i < self->controls.all.count; i++) {
        const wbi_control *one = self->controls.all.items[i];
        if (one->sort == WBI_CONTROL_PLAIN && change_of(self, WBI_CONTROL_PLAIN, one->name).pressed) *name = one->name;
    }
    return WB_OK;
}

static wb_status pointer(wbi_input *self, const char *name, float *x, float *y) {
    *x = value_of(self, WBI_CONTROL_POINTER_X, name);
    *y = value_of(self, WBI_CONTROL_POINTER_Y, name);
    return WB_OK;
}

static wb_status pointer_motion(wbi_input *self, const char *name, float *x, float *y) {
    *x = change_of(self, WBI_CONTROL_POINTER_X, name).motion;
    *y = change_of(self, WBI_CONTROL_POINTER_Y, name).motion;
    return WB_OK;
}

static wb_status wheel(wbi_input *self, const char *name, float *x, float *y) {
    *x = change_of(self, WBI_CONTROL_WHEEL_X, name).motion;
    *y = change_of(self, WBI_CONTROL_WHEEL_Y, name).motion;
    return WB_OK;
}

// Actions

static wb_status check_bound(const wbi_input *self, const char *name) {
    if (wbi_control_find(&self->controls, WBI_CONTROL_ACTION, name)) return WB_OK;
    return wbi_fail(WB_ERROR_MISSING, "there is no action '%.255s': bind a control to it first", name);
}

// A record leaves out the actions that are at rest, and its bindings need not be this app's.
static wb_status check_action(const wbi_input *self, const char *name) {
    return self->controls.is_replayed ? WB_OK : check_bound(self, name);
}

static wb_status bind(wbi_input *self, const char *action, const char *control, float scale, float dead_zone) {
    WBI_TRY(check_finite("scale", scale));
    if (!(dead_zone >= 0 && dead_zone < 1))
        return wbi_fail(WB_ERROR_RANGE, "`dead_zone` is %g: give a number from 0 to below 1", dead_zone);
    return wbi_controls_bind(&self->controls, action, control, scale, dead_zone);
}

static wb_status unbind(wbi_input *self, const char *action, const char *name) {
    WBI_TRY(check_bound(self, action));
    const wbi_control *control = *name ? wbi_control_find(&self->controls, WBI_CONTROL_PLAIN, name) : NULL;
    if (control || !*name)
        wbi_controls_unbind(&self->controls, wbi_control_find(&self->controls, WBI_CONTROL_ACTION, action), control);
    return WB_OK;
}

static wb_status action_value(wbi_input *self, const char *action, float *value) {
    *value = value_of(self, WBI_CONTROL_ACTION, action);
    return check_action(self, action);
}

static wb_status action_down(wbi_input *self, const char *action, uint8_t *result) {
    *result = wbi_control_is_down(WBI_CONTROL_ACTION, value_of(self, WBI_CONTROL_ACTION, action));
    return check_action(self, action);
}

static wb_status action_pressed(wbi_input *self, const char *action, uint8_t *result) {
    *result = change_of(self, WBI_CONTROL_ACTION, action).pressed;
    return check_action(self, action);
}

static wb_status action_released(wbi_input *self, const char *action, uint8_t *result) {
    *result = change_of(self, WBI_CONTROL_ACTION, action).released;
    return check_action(self, action);
}

// Recording

static wb_status record(wbi_input *self, wb_argument *states) {
    WBI_TRY(wbi_controls_record(&self->controls));
    states->data = self->controls.record.items;
    states->count = self->controls.record.count;
    return WB_OK;
}

static wb_status replay(wbi_input *self, const wb_argument *states) {
    return wbi_controls_replay(&self->controls, states->data, states->count);
}

static const float whole = 1;
static const float usual_dead_zone = 0.15f;

#define CONTROL WB_ARG("control", WB_STRING, 0, .doc = "A key, button or axis, by the host's own name for it.")
#define ACTION WB_ARG("action", WB_STRING, 0)
#define POINTER WB_ARG("pointer", WB_STRING, WB_ARG_OPTIONAL, .default_text = "mouse", .doc = "A finger is one too.")
#define ANSWER WB_ARG("answer", WB_BOOL, WB_ARG_RESULT)
#define VALUE WB_ARG("value", WB_F32, WB_ARG_RESULT)
#define PARAMS(name, ...) static const wb_method_param_desc name[] = {__VA_ARGS__}
#define METHOD(name, params, doc) WB_METHOD(#name, name, params, doc)
#define READER(name, params, doc) WB_METHOD(#name, name, params, doc, .flags = WB_METHOD_READ_ONLY)

PARAMS(one_control, CONTROL);
PARAMS(axis_setting, CONTROL, WB_ARG("value", WB_F32, 0, .doc = "Clamped to the range from -1 to 1."));
PARAMS(name_prefix, WB_ARG("prefix", WB_STRING, WB_ARG_OPTIONAL, .doc = "Only those whose names begin with this."));
PARAMS(pair_setting, WB_ARG("x", WB_F32, 0), WB_ARG("y", WB_F32, 0), POINTER);
PARAMS(control_question, CONTROL, ANSWER);
PARAMS(control_value, CONTROL, VALUE);
PARAMS(control_result, WB_ARG("control", WB_STRING, WB_ARG_RESULT));
PARAMS(pair_result, POINTER, WB_ARG("x", WB_F32, WB_ARG_RESULT), WB_ARG("y", WB_F32, WB_ARG_RESULT));
PARAMS(binding, ACTION, CONTROL,
       WB_ARG("scale", WB_F32, WB_ARG_OPTIONAL, .default_value = &whole, .doc = "-1 for the opposite direction."),
       WB_ARG("dead_zone", WB_F32, WB_ARG_OPTIONAL, .default_value = &usual_dead_zone,
              .doc = "An axis counts as 0 up to here."));
PARAMS(unbinding, ACTION, WB_ARG("control", WB_STRING, WB_ARG_OPTIONAL, .doc = "By default, all of the action's."));
PARAMS(action_question, ACTION, ANSWER);
PARAMS(action_result, ACTION, VALUE);
PARAMS(states_result, WB_ARG("states", 0, WB_ARG_RESULT | WB_ARG_BUFFER, .type_name = "wb.InputState"));
PARAMS(states_given, WB_ARG("states", 0, WB_ARG_BUFFER, .type_name = "wb.InputState"));

static const wb_method_desc methods[] = {
    METHOD(press, one_control, "Feeds a key or button going down. A repeat changes nothing."),
    METHOD(release, one_control, "Feeds a key or button going up."),
    METHOD(set_axis, axis_setting, "Feeds the position of a stick or trigger."),
    METHOD(move_pointer, pair_setting, "Feeds a pointer's position, in the host's units."),
    METHOD(scroll, pair_setting, "Feeds a turn of a pointer's wheel."),
    METHOD(release_all, name_prefix, "Lets go of keys, buttons and axes, as when the window or a gamepad is lost."),
    READER(down, control_question, "Whether a control is held. An axis is, from half way in either direction."),
    READER(pressed, control_question, "Whether a control went down for this frame or fixed step."),
    READER(released, control_question, "Whether a control went up for this frame or fixed step."),
    READER(axis, control_value, "A control's value, from -1 to 1."),
    READER(any_pressed, control_result, "The name of a control that was pressed, or an empty text."),
    READER(pointer, pair_result, "A pointer's position."),
    READER(pointer_motion, pair_result, "How far a pointer moved for this frame or fixed step."),
    READER(wheel, pair_result, "How far a pointer's wheel turned for this frame or fixed step."),
    METHOD(bind, binding, "Adds a control to an action, which is made if it is new."),
    METHOD(unbind, unbinding, "Takes a control from an action. The action stays."),
    READER(action_down, action_question, "Whether an action's value is 0.5 or more."),
    READER(action_pressed, action_question, "Whether an action went down for this frame or fixed step."),
    READER(action_released, action_question, "Whether an action went up for this frame or fixed step."),
    READER(action_value, action_result, "The sum of an action's scaled controls, clamped to the range from -1 to 1."),
    READER(record, states_result, "All that this frame, or the last one, sees of the input."),
    METHOD(replay, states_given,
           "Makes the next frame see a record. What the host feeds waits for a frame without one."),
};

wb_resource_desc wbi_input_describe(wb_type resource) {
    return (wb_resource_desc){sizeof(wb_resource_desc), resource, .methods = methods, .method_count = WB_COUNT(methods),
                              .doc = "Keys, buttons, pointers, axes and named actions, fed by the host."};
}

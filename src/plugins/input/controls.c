// Edges are found as values are fed, so a tap between two frames is not lost. A frame's view is fixed when it begins.
#include "plugins/input/controls.h"

#include <float.h>
#include <math.h>

#define DOWN_FROM 0.5f

static uint8_t lower(char letter) {
    return (uint8_t)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

uint64_t wbi_control_id(wbi_control_sort sort, const char *name) {
    const uint64_t prime = UINT64_C(0x100000001B3);
    uint64_t hash = (UINT64_C(0xCBF29CE484222325) ^ (uint64_t)sort) * prime;
    for (; *name; name++) hash = (hash ^ lower(*name)) * prime;
    // Like every id, it stays below 2^53.
    return hash >> 11;
}

wbi_control *wbi_control_find(const wbi_controls *controls, wbi_control_sort sort, const char *name) {
    return wbi_map_get(&controls->by_id, wbi_control_id(sort, name));
}

wb_status wbi_control_ensure(wbi_controls *controls, wbi_control_sort sort, const char *name, wbi_control **control) {
    size_t length = strlen(name);
    if (length == 0 || length > WB_MAX_NAME)
        return wbi_fail(WB_ERROR_ARGUMENT, "the name '%.40s' must have from 1 to %d bytes", name, WB_MAX_NAME);
    const uint64_t id = wbi_control_id(sort, name);
    *control = wbi_map_get(&controls->by_id, id);
    if (*control) return WB_OK;
    if (controls->all.count == WBI_MOST_CONTROLS)
        return wbi_fail(WB_ERROR_FULL, "there are %d controls and actions already, which is the most",
                        WBI_MOST_CONTROLS);
    WBI_TRY(wbi_array_expect(controls->allocator, &controls->all, 1));
    WBI_TRY(wbi_map_expect(&controls->by_id, controls->allocator, 1));
    *control = wbi_alloc_zero(controls->allocator, sizeof **control);
    if (!*control) return WB_ERROR_MEMORY;
    (*control)->seen.control = id;
    (*control)->sort = sort;
    memcpy((*control)->name, name, length);
    wbi_array_push(&controls->all, *control);
    wbi_map_put(&controls->by_id, id, *control);
    return WB_OK;
}

bool wbi_control_is_down(wbi_control_sort sort, float value) {
    return (sort == WBI_CONTROL_ACTION ? value : fabsf(value)) >= DOWN_FROM;
}

static void set_value(wbi_control *control, float value) {
    bool was_down = wbi_control_is_down(control->sort, control->value);
    bool is_down = wbi_control_is_down(control->sort, value);
    control->fed.pressed |= is_down && !was_down;
    control->fed.released |= was_down && !is_down;
    control->value = value;
}

// Beyond the dead zone the value rises from 0, so that a stick has no jump.
static float contribution(const wbi_input_binding *binding) {
    float value = binding->control->value;
    float beyond = fabsf(value) - binding->dead_zone;
    return beyond > 0 ? binding->scale * copysignf(beyond / (1 - binding->dead_zone), value) : 0;
}

static void evaluate(const wbi_controls *controls, wbi_control *action) {
    double sum = 0;
    for (uint32_t i = 0; i < controls->bindings.count; i++) {
        if (controls->bindings.items[i].action == action) sum += contribution(&controls->bindings.items[i]);
    }
    set_value(action, (float)WBI_MAX(-1, WBI_MIN(sum, 1)));
}

void wbi_control_feed(wbi_controls *controls, wbi_control *control, float value) {
    set_value(control, value);
    for (uint32_t i = 0; i < controls->bindings.count; i++) {
        if (controls->bindings.items[i].control == control) evaluate(controls, controls->bindings.items[i].action);
    }
}

static bool starts_with(const char *name, const char *prefix) {
    for (; *prefix; name++, prefix++) {
        if (lower(*name) != lower(*prefix)) return false;
    }
    return true;
}

// All go at once: letting go of one of two opposed keys first would press their action.
void wbi_controls_release(wbi_controls *controls, const char *prefix) {
    for (uint32_t i = 0; i < controls->all.count; i++) {
        wbi_control *control = controls->all.items[i];
        if (control->sort == WBI_CONTROL_PLAIN && starts_with(control->name, prefix)) set_value(control, 0);
    }
    for (uint32_t i = 0; i < controls->bindings.count; i++) evaluate(controls, controls->bindings.items[i].action);
}

wb_status wbi_controls_bind(wbi_controls *controls, const char *action, const char *control, float scale,
                            float dead_zone) {
    wbi_input_binding binding = {.scale = scale, .dead_zone = dead_zone};
    WBI_TRY(wbi_array_expect(controls->allocator, &controls->bindings, 1));
    WBI_TRY(wbi_control_ensure(controls, WBI_CONTROL_PLAIN, control, &binding.control));
    WBI_TRY(wbi_control_ensure(controls, WBI_CONTROL_ACTION, action, &binding.action));
    wbi_input_binding *place = controls->bindings.items;
    const wbi_input_binding *end = place + controls->bindings.count;
    while (place < end && (place->action != binding.action || place->control != binding.control)) place++;
    controls->bindings.count += place == end;
    *place = binding;
    evaluate(controls, binding.action);
    return WB_OK;
}

void wbi_controls_unbind(wbi_controls *controls, wbi_control *action, const wbi_control *control) {
    for (uint32_t i = controls->bindings.count; i-- > 0;) {
        const wbi_input_binding *binding = &controls->bindings.items[i];
        if (binding->action == action && (!control || binding->control == control))
            wbi_array_erase(&controls->bindings, i);
    }
    evaluate(controls, action);
}

void wbi_input_change_move(wbi_input_change *change, double motion) {
    change->motion = (float)WBI_MAX(-FLT_MAX, WBI_MIN(change->motion + motion, FLT_MAX));
}

static void show_fed(wbi_control *control, bool waiting_ends) {
    wbi_input_change fed = control->fed;
    wbi_input_change *waiting = &control->waiting;
    if (waiting_ends) *waiting = (wbi_input_change){0};
    wbi_input_change_move(waiting, fed.motion);
    waiting->pressed |= fed.pressed;
    waiting->released |= fed.released;
    control->seen = (wbi_input_state){control->seen.control, control->value, fed.motion,       waiting->motion,
                                      fed.pressed,           fed.released,   waiting->pressed, waiting->released};
    control->fed = (wbi_input_change){0};
}

void wbi_controls_begin_frame(wbi_controls *controls, bool time_stands) {
    controls->steps = 0;
    controls->is_replayed = controls->is_scripted;
    controls->is_scripted = false;
    if (controls->is_replayed) {
        const wbi_input_states spent = controls->replayed;
        controls->replayed = controls->script;
        controls->script = spent;
        return;
    }
    for (uint32_t i = 0; i < controls->all.count; i++) show_fed(controls->all.items[i], controls->waiting_ends);
    controls->waiting_ends = time_stands;
}

void wbi_controls_begin_step(wbi_controls *controls) {
    controls->steps++;
    controls->waiting_ends |= !controls->is_replayed;
}

wbi_input_state wbi_control_seen(const wbi_controls *controls, wbi_control_sort sort, const char *name) {
    const uint64_t id = wbi_control_id(sort, name);
    const wbi_control *control = controls->is_replayed ? NULL : wbi_map_get(&controls->by_id, id);
    for (uint32_t i = 0; controls->is_replayed && i < controls->replayed.count; i++) {
        if (controls->replayed.items[i].control == id) return controls->replayed.items[i];
    }
    return control ? control->seen : (wbi_input_state){id};
}

wbi_input_change wbi_control_change(const wbi_controls *controls, wbi_input_state seen, bool in_step) {
    if (in_step && controls->steps > 1) return (wbi_input_change){0};
    if (in_step) return (wbi_input_change){seen.step_motion, seen.step_pressed, seen.step_released};
    return (wbi_input_change){seen.motion, seen.pressed, seen.released};
}

static bool is_at_rest(const wbi_input_state *state) {
    return state->value == 0 && state->motion == 0 && state->step_motion == 0 &&
           !(state->pressed | state->released | state->step_pressed | state->step_released);
}

wb_status wbi_controls_record(wbi_controls *controls) {
    const uint32_t count = controls->is_replayed ? controls->replayed.count : controls->all.count;
    WBI_TRY(wbi_array_reserve(controls->allocator, &controls->record, count));
    controls->record.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const wbi_input_state *seen =
            controls->is_replayed ? &controls->replayed.items[i] : &controls->all.items[i]->seen;
        if (!is_at_rest(seen)) wbi_array_push(&controls->record, *seen);
    }
    return WB_OK;
}

wb_status wbi_controls_replay(wbi_controls *controls, const wbi_input_state *states, uint64_t count) {
    if (count > WBI_MOST_CONTROLS)
        return wbi_fail(WB_ERROR_FULL, "`states` has %" PRIu64 " items, but a record has %d at most: give one frame's",
                        count, WBI_MOST_CONTROLS);
    for (uint64_t i = 0; i < count; i++) {
        if (!isfinite(states[i].value) || !isfinite(states[i].motion) || !isfinite(states[i].step_motion))
            return wbi_fail(WB_ERROR_ARGUMENT, "state %" PRIu64 " holds a number that is not finite", i);
    }
    WBI_TRY(wbi_array_reserve(controls->allocator, &controls->script, count));
    controls->script.count = 0;
    for (uint64_t i = 0; i < count; i++) wbi_array_push(&controls->script, states[i]);
    controls->is_scripted = true;
    return WB_OK;
}

void wbi_controls_free(wbi_controls *controls) {
    const wb_allocator *allocator = controls->allocator;
    for (uint32_t i = 0; i < controls->all.count; i++) wbi_free(allocator, controls->all.items[i]);
    wbi_array_free(allocator, &controls->all);
    wbi_map_free(&controls->by_id, allocator);
    wbi_array_free(allocator, &controls->bindings);
    wbi_array_free(allocator, &controls->script);
    wbi_array_free(allocator, &controls->replayed);
    wbi_array_free(allocator, &controls->record);
}

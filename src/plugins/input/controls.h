// The host's controls, the actions bound to them, and what each frame and fixed step sees of both.
#ifndef WBI_PLUGINS_INPUT_CONTROLS_H
#define WBI_PLUGINS_INPUT_CONTROLS_H

#include "base/map.h"

#include <worldbit/type.h>

enum { WBI_MOST_CONTROLS = 4096 };

typedef enum wbi_control_sort {
    WBI_CONTROL_PLAIN, // A key, a button or an axis.
    WBI_CONTROL_ACTION,
    WBI_CONTROL_POINTER_X, // These have a position, and no edges.
    WBI_CONTROL_POINTER_Y,
    WBI_CONTROL_WHEEL_X, // These have only motion.
    WBI_CONTROL_WHEEL_Y
} wbi_control_sort;

// What one frame saw of one control. It is the public struct "wb.InputState", which users store.
typedef struct wbi_input_state {
    uint64_t control; // See wbi_control_id.
    float value;
    float motion, step_motion; // A fixed step's also holds that of the frames before, which had no step.
    uint8_t pressed, released;
    uint8_t step_pressed, step_released;
} wbi_input_state;

typedef WBI_ARRAY(wbi_input_state) wbi_input_states;

// What happened to a control in some span of time.
typedef struct wbi_input_change {
    float motion;
    bool pressed, released;
} wbi_input_change;

typedef struct wbi_control {
    wbi_input_state seen;     // By the last live frame.
    float value;              // As last fed.
    wbi_input_change fed;     // Since the last live frame began.
    wbi_input_change waiting; // For a fixed step.
    wbi_control_sort sort;
    bool is_placed; // A pointer has had its first position.
    char name[WB_MAX_NAME + 1];
} wbi_control;

typedef struct wbi_input_binding {
    wbi_control *action, *control;
    float scale, dead_zone;
} wbi_input_binding;

typedef struct wbi_controls {
    const wb_allocator *allocator;
    WBI_ARRAY(wbi_control *) all;
    wbi_map by_id;
    WBI_ARRAY(wbi_input_binding) bindings;
    wbi_input_states script;   // What the next frame is to see, if `is_scripted`.
    wbi_input_states replayed; // What the current frame sees, if `is_replayed`, in place of what was fed.
    wbi_input_states record;
    bool is_scripted;
    bool is_replayed;
    bool waiting_ends; // The last live frame had a fixed step, or could have none.
    uint32_t steps;    // Begun in the current frame.
} wbi_controls;

// FNV-1a over the sort and the name in ASCII lower case. Stored recordings hold it, so it never changes.
uint64_t wbi_control_id(wbi_control_sort sort, const char *name);

// NULL if it was never fed or bound.
wbi_control *wbi_control_find(const wbi_controls *controls, wbi_control_sort sort, const char *name);
wb_status wbi_control_ensure(wbi_controls *controls, wbi_control_sort sort, const char *name, wbi_control **control);

bool wbi_control_is_down(wbi_control_sort sort, float value);

// Gives a plain control a value, and its actions theirs.
void wbi_control_feed(wbi_controls *controls, wbi_control *control, float value);

// Zeroes the plain controls whose names begin with `prefix`.
void wbi_controls_release(wbi_controls *controls, const char *prefix);

// Binding the same pair again replaces its settings.
wb_status wbi_controls_bind(wbi_controls *controls, const char *action, const char *control, float scale,
                            float dead_zone);

// Removes the action's binding to `control`, or all of its bindings if that is NULL.
void wbi_controls_unbind(wbi_controls *controls, wbi_control *action, const wbi_control *control);

void wbi_controls_begin_frame(wbi_controls *controls, bool time_stands);
void wbi_controls_begin_step(wbi_controls *controls);

// What the current frame sees of a control, which is at rest if it is unknown.
wbi_input_state wbi_control_seen(const wbi_controls *controls, wbi_control_sort sort, const char *name);

// What the frame, or the fixed step, sees to have happened.
wbi_input_change wbi_control_change(const wbi_controls *controls, wbi_input_state seen, bool in_step);

// Motion stays finite however much of it adds up, so that every record can be replayed.
void wbi_input_change_move(wbi_input_change *change, double motion);

// Fills `record` with the controls that the current frame does not see at rest.
wb_status wbi_controls_record(wbi_controls *controls);
wb_status wbi_controls_replay(wbi_controls *controls, const wbi_input_state *states, uint64_t count);

void wbi_controls_free(wbi_controls *controls);

#endif

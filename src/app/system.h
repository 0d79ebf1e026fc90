// Systems and their sets, as parts of an app.
#ifndef WBI_APP_SYSTEM_H
#define WBI_APP_SYSTEM_H

#include "app/part.h"
#include "reflect/call.h"

#include <worldbit/system.h>

// What the spec of a system keeps. That of a set keeps one too, with only its order and its condition.
typedef struct wbi_system_plan {
    wb_system_desc desc;
    const wbi_signature *signature; // With a plain function.
    const wb_param_desc *batches;   // The parameter that it is called once per batch of, or NULL.
    uint32_t column_count;          // Of that one, if it is WB_PARAM_COLUMNS.
    bool has_commands;
} wbi_system_plan;

// Whether a plain function gets the parameter as a handle, by value.
WBI_INLINE bool wbi_param_is_handle(uint32_t op) {
    return op == WB_PARAM_QUERY || (op >= WB_PARAM_READER && op <= WB_PARAM_APP);
}

// A system's things in one world.
typedef struct wbi_binding {
    wb_world world; // 0 until all of them are made.
    wb_commands commands;
    uint64_t *handles; // Per parameter: its query or its reader, or 0.
} wbi_binding;

// A system or a set.
typedef struct wbi_system {
    wbi_part part;
    const wbi_system_plan *plan;
    wbi_binding current, next;
    struct wbi_system **sets; // Per set that it names: what was said of that, or NULL. Ordering fills it.
    bool disabled;
    bool checked; // Each name in its `before` and `after` has existed.
    uint64_t runs, failures;
    uint64_t last_nanoseconds, total_nanoseconds;
} wbi_system;

extern WBI_HIDDEN const wbi_part_sort wbi_system_sort, wbi_set_sort;

// Each descriptor has been through wbi_descriptor_read.
wb_status wbi_system_add(wbi_app *app, const wb_system_desc *desc, bool replace);
wb_status wbi_set_add(wbi_app *app, const wb_system_set_desc *desc);

wb_status wbi_system_remove(wbi_app *app, const char *name);

// NULL, with the last error set, if there is none.
wbi_system *wbi_system_get(const wbi_app *app, const char *name);

// Gives the system its things in the app's current world, unless it has them.
wb_status wbi_system_bind(wbi_system *system);

// Fills the plan that `spec` keeps: every check of a descriptor is there. The order comes from `ordered_as`.
wb_status wbi_plan_system(wbi_spec *spec, wb_world world, const wb_system_desc *desc, const wb_system_desc *ordered_as);
wb_status wbi_plan_set(wbi_spec *spec, const wb_system_set_desc *desc);

// Asks its conditions and, if they allow, runs it and applies its commands. `*ran` says whether they did.
wb_status wbi_system_run(wbi_system *system, bool *ran);

#endif

// Schedules: the built-in ones, the user's own, and running them.
#ifndef WBI_APP_SCHEDULE_H
#define WBI_APP_SCHEDULE_H

#include "app/system.h"

typedef enum wbi_stage {
    WBI_STARTUP,
    WBI_FIRST,
    WBI_FIXED_PRE_UPDATE,
    WBI_FIXED_UPDATE,
    WBI_FIXED_POST_UPDATE,
    WBI_PRE_UPDATE,
    WBI_UPDATE,
    WBI_POST_UPDATE,
    WBI_LAST,
    WBI_STAGE_COUNT
} wbi_stage;

typedef struct wbi_schedule {
    const char *name;
    wbi_part *part;                  // NULL in a built-in one.
    WBI_ARRAY(wbi_system *) systems; // In running order, as of `revision`.
    uint64_t revision;
    bool running;
    bool has_followers; // A schedule was added behind it.
} wbi_schedule;

typedef struct wbi_schedules {
    wbi_schedule stages[WBI_STAGE_COUNT];
    uint64_t revision; // Counts the changes to systems and sets.
    bool unchecked;    // A system or set may name something unknown.
} wbi_schedules;

void wbi_schedules_init(wbi_app *app);
void wbi_schedules_free(wbi_app *app);

// The schedule after `schedule`, or the first: the built-in ones, then the others in the order of adding.
wbi_schedule *wbi_schedule_next(wbi_app *app, const wbi_schedule *schedule);

// NULL, with the last error set, if there is none.
wbi_schedule *wbi_schedule_get(wbi_app *app, const char *name);

wb_status wbi_schedule_add(wbi_app *app, const char *name, const char *after);

// Runs the systems that have all of the WB_SYSTEM_* flags in `required`, then the schedules behind it.
void wbi_schedule_run(wbi_app *app, wbi_schedule *schedule, uint32_t required, wbi_error *failure);

// `name` may be NULL for all schedules.
wb_status wbi_schedule_list_systems(wbi_app *app, const char *name, const char **out, uint32_t capacity,
                                    uint32_t *count);

#endif

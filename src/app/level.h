// Levels, and the reading of their snapshots on this thread or another.
#ifndef WBI_APP_LEVEL_H
#define WBI_APP_LEVEL_H

#include "app/part.h"
#include "base/thread.h"

#include <worldbit/snapshot.h>
#include <worldbit/travel.h>

// The spec of a level keeps a wb_level_desc.
extern WBI_HIDDEN const wbi_part_sort wbi_level_sort;

// `desc` has been through wbi_descriptor_read.
wb_status wbi_level_add(wbi_app *app, const wb_level_desc *desc);

// NULL, with the last error set, if there is none.
wbi_part *wbi_level_get(const wbi_app *app, const char *name);

// For a wbi_url_request, whose user is the app.
bool wbi_level_exists(const void *app, const char *name);

// The slow half of loading a level. All zeros is one that has not begun.
typedef struct wbi_reading {
    wbi_spec *level; // Borrowed.
    wbi_thread *thread;
    uint64_t process; // The one that has the thread.
    uint32_t done;    // Until it is set, the next two are the thread's.
    wb_snapshot snapshot;
    wbi_error failure;
} wbi_reading;

// Begins on another thread. If none can be had, the work is left to wbi_level_load.
void wbi_reading_start(wbi_reading *reading, const wbi_part *level);
bool wbi_reading_is_busy(const wbi_reading *reading);
void wbi_reading_wait(wbi_reading *reading);
void wbi_reading_free(wbi_reading *reading);

// Loads the level's snapshot, if it has one, as `how` says; if that is NULL, as suits a new world. It uses `reading` if
// that is of this very level.
wb_status wbi_level_load(const wbi_part *level, wbi_reading *reading, wb_world world, const wb_load_desc *how);

// Runs the level's function, if it has one.
wb_status wbi_level_build(wbi_part *level, wb_world world, const wb_url *url);

#endif

// An app: its parts, and the state of each concern. The concerns own their structs.
#ifndef WBI_APP_APP_H
#define WBI_APP_APP_H

#include "app/part.h"
#include "app/resource.h"
#include "app/schedule.h"
#include "app/travel.h"

#include <worldbit/app.h>

struct wbi_app {
    wb_app handle;
    wb_world world;
    wb_allocator allocator;
    wb_world_config world_config;
    double fixed_delta;
    uint32_t max_steps;
    uint32_t context;
    bool paused;
    bool started; // It has begun a frame.
    bool in_frame, in_fixed_step;
    bool has_newcomers; // A plugin may be waiting for its finish, or an init hook for its call.
    bool closing;
    wb_guest guest;
    wb_app editor;
    uint64_t engine;
    wbi_possession possession;
    wbi_parts parts;
    wbi_app_resources resources;
    wbi_schedules schedules;
    wbi_travel travel;
};

WBI_INLINE wbi_app *wbi_app_get(wb_app handle) {
    return wbi_handle_get(handle, WBI_HANDLE_APP);
}

// Finds an app and enters it; wbi_app_leave must follow. NULL, with the last error set, if the handle is bad, the app
// is being freed, or its world is frozen: then this may be one of many threads.
wbi_app *wbi_app_open(wb_app handle);

// `config` has been through wbi_descriptor_read. The app starts on a clone of `original` unless that is 0.
wb_status wbi_app_create(const wb_app_config *config, wb_world original, wbi_app **created);
wb_status wbi_app_destroy(wbi_app *app);

// Fails inside any callback of the app or of its world. `verb` says what was tried, such as "update".
wb_status wbi_app_check_idle(const wbi_app *app, const char *verb);

wb_status wbi_context_check(uint32_t context);

// Puts a formatted subject before the cause of `status`, which a callback may have returned, and yields `status`.
#define wbi_blame(status, format, ...)                                                                                 \
    (wbi_error_format(status, format ": %s", __VA_ARGS__, wbi_error_cause(status)), (status))

// Keeps the last error in `failure`, as a `partial` one, unless `status` is WB_OK or an earlier failure is there.
void wbi_note_failure(wbi_error *failure, wb_status status, wb_status partial);

#endif

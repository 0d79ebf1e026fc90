// The boundary of system.h.
#include "app/app.h"
#include "app/frame.h"
#include "base/descriptor.h"

static wb_status add_system(wb_app app, const wb_system_desc *desc, bool replace) {
    wb_system_desc read;
    WBI_TRY(wbi_descriptor_read(wb_system_desc, &read, desc));
    wbi_app *self = wbi_app_open(app);
    return self ? wbi_app_leave(self, wbi_system_add(self, &read, replace)) : wbi_error_status();
}

wb_status wb_system_add(wb_app app, const wb_system_desc *desc) {
    WBI_REQUIRE(desc);
    return add_system(app, desc, false);
}

wb_status wb_system_replace(wb_app app, const wb_system_desc *desc) {
    WBI_REQUIRE(desc);
    return add_system(app, desc, true);
}

wb_status wb_system_remove(wb_app app, const char *name) {
    WBI_REQUIRE(name);
    wbi_app *self = wbi_app_open(app);
    return self ? wbi_app_leave(self, wbi_system_remove(self, name)) : wbi_error_status();
}

wb_status wb_system_set_enabled(wb_app app, const char *name, uint32_t enabled) {
    WBI_REQUIRE(name);
    const wbi_app *self = wbi_app_get(app);
    wbi_system *system = self ? wbi_system_get(self, name) : NULL;
    if (!system) return wbi_error_status();
    system->disabled = !enabled;
    return WB_OK;
}

wb_status wb_system_list(wb_app app, const char *schedule, const char **out, uint32_t capacity, uint32_t *count) {
    wbi_app *self = wbi_app_get(app);
    return self ? wbi_schedule_list_systems(self, schedule, out, capacity, count) : WB_ERROR_HANDLE;
}

wb_status wb_system_describe(wb_app app, const char *name, wb_system_info *info) {
    WBI_REQUIRE(name);
    const wbi_app *self = wbi_app_get(app);
    const wbi_system *system = self ? wbi_system_get(self, name) : NULL;
    if (!system) return wbi_error_status();
    const wb_system_info full = {sizeof full,
                                 !system->disabled,
                                 system->plan->desc.schedule,
                                 system->runs,
                                 system->failures,
                                 (double)system->last_nanoseconds * 1e-9,
                                 (double)system->total_nanoseconds * 1e-9};
    return wbi_descriptor_write(wb_system_info, info, &full);
}

wb_status wb_system_set_add(wb_app app, const wb_system_set_desc *desc) {
    WBI_REQUIRE(desc);
    wb_system_set_desc read;
    WBI_TRY(wbi_descriptor_read(wb_system_set_desc, &read, desc));
    wbi_app *self = wbi_app_open(app);
    return self ? wbi_app_leave(self, wbi_set_add(self, &read)) : wbi_error_status();
}

wb_status wb_schedule_add(wb_app app, const char *name, const char *after) {
    wbi_app *self = wbi_app_open(app);
    return self ? wbi_app_leave(self, wbi_schedule_add(self, name, after)) : wbi_error_status();
}

wb_status wb_schedule_run(wb_app app, const char *name) {
    WBI_REQUIRE(name);
    wbi_app *self = wbi_app_open(app);
    return self ? wbi_app_leave(self, wbi_frame_run_schedule(self, name)) : wbi_error_status();
}

// The boundary of app.h.
#include "app/app.h"

#include "app/follower.h"
#include "app/frame.h"
#include "app/hook.h"
#include "app/play.h"
#include "app/worlds.h"
#include "base/descriptor.h"

wb_status wb_app_create(const wb_app_config *config, wb_app *app) {
    WBI_REQUIRE(app);
    wb_app_config read;
    wbi_app *made;
    WBI_TRY(wbi_descriptor_read(wb_app_config, &read, config));
    WBI_TRY(wbi_app_create(&read, 0, &made));
    *app = made->handle;
    return WB_OK;
}

wb_status wb_app_destroy(wb_app app) {
    wbi_app *self = wbi_app_get(app);
    return self ? wbi_app_destroy(self) : WB_ERROR_HANDLE;
}

wb_world wb_app_world(wb_app app) {
    const wbi_app *self = wbi_app_get(app);
    return self ? self->world : 0;
}

wb_app wb_world_app(wb_world world) {
    return wbi_worlds_owner(world);
}

wb_status wb_app_describe(wb_app app, wb_app_info *info) {
    const wbi_app *self = wbi_app_get(app);
    if (!self) return WB_ERROR_HANDLE;
    wb_app_info full = {sizeof full,         self->context,    self->paused,
                        self->in_fixed_step, WB_TRAVEL_IDLE,   self->engine,
                        self->editor,        &self->allocator, self->in_frame || self->travel.is_advancing};
    if (self->travel.requested) full.travel = WB_TRAVEL_REQUESTED;
    if (self->travel.active) full.travel = WB_TRAVEL_LOADING;
    return wbi_descriptor_write(wb_app_info, info, &full);
}

wb_status wb_app_set_context(wb_app app, uint32_t context) {
    wbi_app *self = wbi_app_get(app);
    if (!self) return WB_ERROR_HANDLE;
    WBI_TRY(wbi_context_check(context));
    self->context = context;
    return WB_OK;
}

wb_status wb_app_update(wb_app app, double delta) {
    wbi_app *self = wbi_app_get(app);
    return self ? wbi_frame_update(self, delta) : WB_ERROR_HANDLE;
}

wb_status wb_app_step(wb_app app, uint32_t count) {
    wbi_app *self = wbi_app_get(app);
    return self ? wbi_frame_step(self, count) : WB_ERROR_HANDLE;
}

wb_status wb_app_set_paused(wb_app app, uint32_t paused) {
    wbi_app *self = wbi_app_get(app);
    if (!self) return WB_ERROR_HANDLE;
    self->paused = paused != 0;
    return WB_OK;
}

wb_status wb_app_play_in_editor(wb_app editor, wb_app *play) {
    WBI_REQUIRE(play);
    wbi_app *self = wbi_app_open(editor);
    if (!self) return wbi_error_status();
    wbi_app *made;
    wb_status status = wbi_play_create(self, &made);
    if (status == WB_OK) *play = made->handle;
    return wbi_app_leave(self, status);
}

wb_status wb_app_observe(wb_app app, const wb_observer_desc *desc, wb_observer *observer) {
    WBI_REQUIRE(desc);
    WBI_REQUIRE(observer);
    wb_observer_desc read;
    WBI_TRY(wbi_descriptor_read(wb_observer_desc, &read, desc));
    wbi_app *self = wbi_app_open(app);
    return self ? wbi_app_leave(self, wbi_follower_add(self, &read, observer)) : wbi_error_status();
}

wb_status wb_app_hook_add(wb_app app, const wb_app_hook_desc *desc, wb_app_hook *hook) {
    WBI_REQUIRE(desc);
    wb_app_hook_desc read;
    WBI_TRY(wbi_descriptor_read(wb_app_hook_desc, &read, desc));
    wbi_app *self = wbi_app_open(app);
    return self ? wbi_app_leave(self, wbi_hook_add(self, &read, hook)) : wbi_error_status();
}

wb_status wb_app_hook_remove(wb_app_hook hook) {
    return wbi_hook_remove(hook);
}

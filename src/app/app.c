// Creating and destroying an app.
#include "app/app.h"

#include "app/engine.h"
#include "app/frame.h"
#include "app/hook.h"
#include "app/plugin.h"
#include "app/worlds.h"
#include "base/descriptor.h"

#include <math.h>

void wbi_note_failure(wbi_error *failure, wb_status status, wb_status partial) {
    if (WBI_LIKELY(status == WB_OK) || failure->status != WB_OK) return;
    wbi_error_format(partial, "%s", wbi_error_cause(status));
    wbi_error_keep(failure);
}

wb_status wbi_context_check(uint32_t context) {
    return context <= WB_CONTEXT_INACTIVE ? WB_OK : wbi_fail(WB_ERROR_ARGUMENT, "%u is no WB_CONTEXT_*", context);
}

wbi_app *wbi_app_open(wb_app handle) {
    wbi_app *app = wbi_app_get(handle);
    if (!app) return NULL;
    if (WBI_UNLIKELY(app->closing)) {
        wbi_error_format(WB_ERROR_STATE, "the app is being destroyed");
        return NULL;
    }
    if (WBI_UNLIKELY(wbi_worlds_frozen(app->world))) {
        wbi_error_format(WB_ERROR_BUSY,
                         "the app cannot be changed or called while its world is frozen, as in a parallel system");
        return NULL;
    }
    wbi_app_enter(app);
    return app;
}

wb_status wbi_app_check_idle(const wbi_app *app, const char *verb) {
    if (!app->parts.depth && !app->closing && wbi_worlds_idle(app->world) && wbi_worlds_idle(app->resources.home) &&
        (!app->travel.active || wbi_travel_origin_is_idle(app)))
        return WB_OK;
    return wbi_fail(WB_ERROR_BUSY,
                    "cannot %s an app inside a callback of its own or of its world, or while that is frozen: do it "
                    "between frames",
                    verb);
}

static wb_status read_world_config(const wb_app_config *config, wb_world_config *world, wb_allocator *allocator) {
    WBI_TRY(wbi_descriptor_read(wb_world_config, world, config->world));
    WBI_TRY(wbi_allocator_read(allocator, world->allocator));
    world->struct_size = sizeof *world;
    world->flags |= WB_WORLD_OPEN_TYPES;
    world->guest = 0;
    return WB_OK;
}

static void free_app(wbi_app *app) {
    app->closing = true;
    wbi_engine_forget(app);
    wbi_guest_disown(&app->possession);
    wbi_parts_clear(app);
    wbi_handle_destroy(app->handle);
    wbi_travel_free(app);
    wbi_schedules_free(app);
    wbi_app_resources_free(app);
    wbi_worlds_destroy(app->world);
    wb_allocator allocator = app->allocator;
    wbi_free(&allocator, app);
}

static wb_status evict_app(wbi_possession *possession) {
    return wbi_app_destroy(WBI_CONTAINER(possession, wbi_app, possession));
}

static wb_status open_app(wbi_app *app, const wb_app_config *config, wb_world original) {
    wbi_schedules_init(app);
    WBI_TRY(wbi_handle_create(WBI_HANDLE_APP, app, &app->handle));
    WBI_TRY(wbi_travel_init(app, config->default_level));
    WBI_TRY(wbi_app_resources_init(app));
    if (original) return wbi_worlds_clone(app, original, &app->world);
    WBI_TRY(wbi_worlds_create(app, &app->world_config, &app->world));
    return wbi_time_register(app);
}

wb_status wbi_app_create(const wb_app_config *config, wb_world original, wbi_app **created) {
    WBI_TRY(wbi_context_check(config->context));
    WBI_TRY(wbi_guest_check(config->guest));
    if (!isfinite(config->fixed_delta) || config->fixed_delta < 0)
        return wbi_fail(WB_ERROR_ARGUMENT, "fixed_delta is %g: give a number of seconds above 0", config->fixed_delta);
    wb_world_config world_config;
    wb_allocator allocator;
    WBI_TRY(read_world_config(config, &world_config, &allocator));
    wbi_app *app = wbi_alloc_zero(&allocator, sizeof *app);
    if (!app) return WB_ERROR_MEMORY;
    app->allocator = allocator;
    app->world_config = world_config;
    app->world_config.allocator = &app->allocator;
    app->context = config->context;
    app->guest = config->guest;
    app->fixed_delta = config->fixed_delta > 0 ? config->fixed_delta : 1.0 / 60;
    app->max_steps = config->max_steps ? config->max_steps : 8;
    wb_status status = open_app(app, config, original);
    if (status != WB_OK) {
        wbi_error cause;
        cause.status = WB_OK;
        wbi_note_failure(&cause, status, status);
        free_app(app);
        wbi_error_raise(&cause);
        return status;
    }
    wbi_guest_own(config->guest, &app->possession, evict_app);
    *created = app;
    return WB_OK;
}

wb_status wbi_app_destroy(wbi_app *app) {
    WBI_TRY(wbi_app_check_idle(app, "destroy"));
    wbi_error failure;
    failure.status = WB_OK;
    wbi_app_enter(app);
    if (app->started) {
        wb_status status = wbi_hooks_call(app, (wb_app_notice){.on = WB_APP_SHUTDOWN});
        wbi_note_failure(&failure, status, WB_PARTIAL_CALLBACK);
    }
    wbi_plugins_close(app, 0, &failure);
    wbi_app_leave(app, WB_OK);
    free_app(app);
    return wbi_error_raise(&failure);
}

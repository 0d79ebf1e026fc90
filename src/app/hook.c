// The hooks of an app.
#include "app/hook.h"

#include "app/app.h"

typedef struct hook {
    wbi_part part;
    wb_app_hook handle;
    bool spent; // An init hook that has run.
} hook;

static wb_status share_hook(const wbi_part *part, wbi_app *play);

static void close_hook(wbi_part *part) {
    wbi_handle_destroy(((hook *)part)->handle);
}

static const wbi_part_sort hook_sort = {.share = share_hook, .close = close_hook};

static const wb_app_hook_desc *desc_of(const wbi_part *part) {
    return part->spec->kept;
}

static wb_status install(wbi_app *app, wbi_spec *spec, wb_app_hook *handle) {
    hook *made = wbi_part_create(app, &hook_sort, sizeof *made, spec);
    if (!made) return WB_ERROR_MEMORY;
    wb_status status = handle ? wbi_handle_create(WBI_HANDLE_APP_HOOK, made, &made->handle) : WB_OK;
    if (status != WB_OK) {
        wbi_part_discard(&made->part);
        return status;
    }
    wbi_part_add(&made->part, NULL);
    app->has_newcomers = true;
    if (handle) *handle = made->handle;
    return WB_OK;
}

static wb_status share_hook(const wbi_part *part, wbi_app *play) {
    return install(play, part->spec, NULL);
}

wb_status wbi_hook_add(wbi_app *app, const wb_app_hook_desc *desc, wb_app_hook *handle) {
    if (desc->on < WB_APP_INIT || desc->on > WB_APP_CONNECT)
        return wbi_fail(WB_ERROR_DESCRIPTOR, "a hook's `on` is %u: set it to one of WB_APP_*", desc->on);
    if (!desc->callback) return wbi_fail(WB_ERROR_DESCRIPTOR, "a hook's `callback` is null");
    wbi_spec *spec;
    WBI_TRY(wbi_spec_create(&app->allocator, NULL, desc->user, desc->guest, sizeof *desc, &spec));
    *(wb_app_hook_desc *)spec->kept = *desc;
    wb_status status = install(app, spec, handle);
    if (status == WB_OK) spec->release = desc->release;
    wbi_spec_drop(spec);
    return status;
}

wb_status wbi_hook_remove(wb_app_hook handle) {
    hook *found = wbi_handle_get(handle, WBI_HANDLE_APP_HOOK);
    if (!found) return WB_ERROR_HANDLE;
    wbi_app *app = found->part.app;
    wbi_app_enter(app);
    wbi_part_remove(&found->part);
    return wbi_app_leave(app, WB_OK);
}

bool wbi_hooks_exist(const wbi_app *app, uint32_t on) {
    WBI_EACH_PART(part, app, &hook_sort) {
        if (desc_of(part)->on == on) return true;
    }
    return false;
}

wb_status wbi_hooks_call(wbi_app *app, wb_app_notice notice) {
    static const char *const stages[] = {
        "",         "an init", "a shutdown", "a before-travel", "a world-changed", "an after-travel", "a travel-failed",
        "a connect"};
    notice.struct_size = sizeof notice;
    notice.app = app->handle;
    if (!notice.world) notice.world = app->world;
    if (!notice.message) notice.message = "";
    wbi_error failure;
    failure.status = WB_OK;
    uint64_t began_at = app->parts.clock;
    WBI_EACH_PART(part, app, &hook_sort) {
        hook *one = (hook *)part;
        if (desc_of(part)->on != notice.on || one->spent || part->added_at > began_at) continue;
        one->spent = notice.on == WB_APP_INIT;
        part->running++;
        wbi_error_clear();
        wb_status status = desc_of(part)->callback(part->spec->user, &notice);
        part->running--;
        if (status == WB_OK) continue;
        wbi_note_failure(&failure, wbi_blame(status, "%s hook failed", stages[notice.on]), status);
        if (notice.on == WB_APP_BEFORE_TRAVEL || notice.on == WB_APP_CONNECT) break;
    }
    wbi_parts_settle(app);
    return wbi_error_raise(&failure);
}

// Engines.
#include "app/engine.h"

#include "app/app.h"
#include "app/frame.h"

static wb_status evict_engine(wbi_possession *possession) {
    return wbi_engine_destroy(WBI_CONTAINER(possession, wbi_engine, possession));
}

wb_status wbi_engine_create(wb_guest guest, wb_engine *handle) {
    WBI_TRY(wbi_guest_check(guest));
    wbi_engine *engine = wbi_alloc_zero(wbi_default_allocator(), sizeof *engine);
    if (!engine) return WB_ERROR_MEMORY;
    wb_status status = wbi_handle_create(WBI_HANDLE_ENGINE, engine, &engine->handle);
    if (status != WB_OK) {
        wbi_free(wbi_default_allocator(), engine);
        return status;
    }
    wbi_guest_own(guest, &engine->possession, evict_engine);
    *handle = engine->handle;
    return WB_OK;
}

static wb_status check_idle(const wbi_engine *engine, const char *verb) {
    if (engine->busy) return wbi_fail(WB_ERROR_BUSY, "cannot %s an engine inside a callback of one of its apps", verb);
    for (uint32_t i = 0; i < engine->apps.count; i++) WBI_TRY(wbi_app_check_idle(engine->apps.items[i], verb));
    return WB_OK;
}

wb_status wbi_engine_destroy(wbi_engine *engine) {
    WBI_TRY(check_idle(engine, "destroy"));
    wbi_error failure;
    failure.status = WB_OK;
    engine->busy = true;
    wbi_guest_disown(&engine->possession);
    while (engine->apps.count) {
        wbi_app *app = engine->apps.items[engine->apps.count - 1];
        wbi_engine_forget(app);
        wbi_note_failure(&failure, wbi_app_destroy(app), WB_PARTIAL_CALLBACK);
    }
    wbi_handle_destroy(engine->handle);
    wbi_array_free(wbi_default_allocator(), &engine->apps);
    wbi_free(wbi_default_allocator(), engine);
    return wbi_error_raise(&failure);
}

wb_status wbi_engine_add(wbi_engine *engine, wbi_app *app) {
    if (app->engine == engine->handle) return WB_OK;
    if (app->engine) return wbi_fail(WB_ERROR_EXISTS, "the app is in another engine: remove it from that one first");
    if (app->closing) return wbi_fail(WB_ERROR_STATE, "the app is being destroyed");
    WBI_TRY(wbi_array_expect(wbi_default_allocator(), &engine->apps, 1));
    wbi_array_push(&engine->apps, app);
    app->engine = engine->handle;
    return WB_OK;
}

void wbi_engine_forget(wbi_app *app) {
    wbi_engine *engine = wbi_handle_peek(app->engine, WBI_HANDLE_ENGINE);
    if (!engine) return;
    uint32_t at = 0;
    while (engine->apps.items[at] != app) at++;
    wbi_array_erase(&engine->apps, at);
    engine->next -= at < engine->next;
    app->engine = 0;
}

wb_status wbi_engine_update(wbi_engine *engine, double delta) {
    WBI_TRY(wbi_frame_check_delta(delta));
    WBI_TRY(check_idle(engine, "update"));
    wbi_error failure;
    failure.status = WB_OK;
    engine->busy = true;
    for (engine->next = 0; engine->next < engine->apps.count;) {
        wb_status status = wbi_frame_update(engine->apps.items[engine->next++], delta);
        wbi_note_failure(&failure, status, status > WB_OK ? status : WB_PARTIAL_CALLBACK);
    }
    engine->busy = false;
    return wbi_error_raise(&failure);
}

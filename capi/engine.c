// The boundary of engine.h.
#include "app/engine.h"

#include "app/app.h"
#include "base/descriptor.h"

static wbi_engine *engine_of(wb_engine engine) {
    return wbi_handle_get(engine, WBI_HANDLE_ENGINE);
}

wb_status wb_engine_create(wb_guest guest, wb_engine *engine) {
    WBI_REQUIRE(engine);
    return wbi_engine_create(guest, engine);
}

wb_status wb_engine_destroy(wb_engine engine) {
    wbi_engine *self = engine_of(engine);
    return self ? wbi_engine_destroy(self) : WB_ERROR_HANDLE;
}

wb_status wb_engine_add(wb_engine engine, wb_app app) {
    wbi_engine *self = engine_of(engine);
    wbi_app *member = self ? wbi_app_get(app) : NULL;
    return member ? wbi_engine_add(self, member) : WB_ERROR_HANDLE;
}

wb_status wb_engine_remove(wb_engine engine, wb_app app) {
    wbi_app *member = engine_of(engine) ? wbi_app_get(app) : NULL;
    if (!member) return WB_ERROR_HANDLE;
    if (member->engine != engine) return wbi_fail(WB_ERROR_MISSING, "the app is not in this engine");
    wbi_engine_forget(member);
    return WB_OK;
}

wb_status wb_engine_list(wb_engine engine, wb_app *out, uint32_t capacity, uint32_t *count) {
    const wbi_engine *self = engine_of(engine);
    if (!self) return WB_ERROR_HANDLE;
    WBI_TRY(wbi_listing_begin(out, capacity, count));
    for (uint32_t i = 0; i < self->apps.count; i++) wbi_listing_add(out, capacity, count, self->apps.items[i]->handle);
    return WB_OK;
}

wb_status wb_engine_update(wb_engine engine, double delta) {
    wbi_engine *self = engine_of(engine);
    return self ? wbi_engine_update(self, delta) : WB_ERROR_HANDLE;
}

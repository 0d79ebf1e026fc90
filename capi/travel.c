// The boundary of travel.h.
#include "app/app.h"
#include "app/level.h"
#include "app/merge.h"
#include "app/url.h"
#include "base/descriptor.h"

const char *wb_url_find(const wb_url *url, const char *key) {
    if (!url || !key) {
        wbi_error_format(WB_ERROR_ARGUMENT, "wb_url_find: `%s` is null", url ? "key" : "url");
        return NULL;
    }
    wbi_error_clear();
    return wbi_url_find(url, key);
}

wb_status wb_level_add(wb_app app, const wb_level_desc *desc) {
    WBI_REQUIRE(desc);
    wb_level_desc read;
    WBI_TRY(wbi_descriptor_read(wb_level_desc, &read, desc));
    wbi_app *self = wbi_app_open(app);
    return self ? wbi_app_leave(self, wbi_level_add(self, &read)) : wbi_error_status();
}

wb_status wb_level_remove(wb_app app, const char *name) {
    WBI_REQUIRE(name);
    wbi_app *self = wbi_app_open(app);
    if (!self) return wbi_error_status();
    wbi_part *level = wbi_level_get(self, name);
    if (level) wbi_part_remove(level);
    return wbi_app_leave(self, level ? WB_OK : WB_ERROR_MISSING);
}

wb_status wb_level_list(wb_app app, const char **out, uint32_t capacity, uint32_t *count) {
    const wbi_app *self = wbi_app_get(app);
    return self ? wbi_part_list(self, &wbi_level_sort, out, capacity, count) : WB_ERROR_HANDLE;
}

wb_status wb_level_merge(wb_app app, const char *url, uint32_t cluster) {
    WBI_REQUIRE(url);
    wbi_app *self = wbi_app_open(app);
    return self ? wbi_app_leave(self, wbi_level_merge(self, url, cluster)) : wbi_error_status();
}

wb_status wb_travel(wb_app app, const wb_travel_desc *desc) {
    WBI_REQUIRE(desc);
    wb_travel_desc read;
    WBI_TRY(wbi_descriptor_read(wb_travel_desc, &read, desc));
    wbi_app *self = wbi_app_get(app);
    return self ? wbi_travel_request(self, &read) : WB_ERROR_HANDLE;
}

wb_status wb_travel_reconnect(wb_app app) {
    wbi_app *self = wbi_app_get(app);
    return self ? wbi_travel_reconnect(self) : WB_ERROR_HANDLE;
}

wb_status wb_travel_wait(wb_app app) {
    wbi_app *self = wbi_app_get(app);
    if (!self) return WB_ERROR_HANDLE;
    wbi_travel_wait(self);
    return WB_OK;
}

wb_entity wb_travel_carried(wb_app app, wb_entity original) {
    const wbi_app *self = wbi_app_get(app);
    if (!self) return 0;
    wb_entity carried = wbi_travel_carried(self, original);
    wbi_error_clear();
    return carried;
}

const wb_url *wb_app_url(wb_app app, uint32_t which) {
    const wbi_app *self = wbi_app_get(app);
    if (!self) return NULL;
    if (which > WB_URL_PENDING) {
        wbi_error_format(WB_ERROR_ARGUMENT, "%u is no WB_URL_*", which);
        return NULL;
    }
    wbi_error_clear();
    return wbi_travel_url(self, which);
}

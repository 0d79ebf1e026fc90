// The boundary of plugin.h. wb_plugin_add_standard is with the plugins that it adds.
#include "app/plugin.h"

#include "app/app.h"

wb_status wb_plugin_add(wb_app app, const wb_plugin_desc *plugins, uint32_t count) {
    wbi_app *self = wbi_app_open(app);
    return self ? wbi_app_leave(self, wbi_plugins_add(self, plugins, count)) : wbi_error_status();
}

wb_status wb_plugin_remove(wb_app app, const char *name) {
    WBI_REQUIRE(name);
    wbi_app *self = wbi_app_open(app);
    return self ? wbi_app_leave(self, wbi_plugin_remove(self, name)) : wbi_error_status();
}

wb_status wb_plugin_list(wb_app app, const char **out, uint32_t capacity, uint32_t *count) {
    const wbi_app *self = wbi_app_get(app);
    return self ? wbi_part_list(self, &wbi_plugin_sort, out, capacity, count) : WB_ERROR_HANDLE;
}

wb_status wb_plugin_types(wb_app app, const char *name, wb_type *out, uint32_t capacity, uint32_t *count) {
    WBI_REQUIRE(name);
    const wbi_app *self = wbi_app_get(app);
    return self ? wbi_plugin_types(self, name, out, capacity, count) : WB_ERROR_HANDLE;
}

wb_status wb_plugin_load(wb_app app, const char *module) {
    WBI_REQUIRE(module);
    wbi_app *self = wbi_app_open(app);
    return self ? wbi_app_leave(self, wbi_plugins_load(self, module)) : wbi_error_status();
}

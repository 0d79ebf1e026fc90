// Plugins: building them all or none, finishing them, and cleaning up after them.
#ifndef WBI_APP_PLUGIN_H
#define WBI_APP_PLUGIN_H

#include "app/part.h"

#include <worldbit/plugin.h>

extern WBI_HIDDEN const wbi_part_sort wbi_plugin_sort;

wb_status wbi_plugins_add(wbi_app *app, const wb_plugin_desc *descs, uint32_t count);
wb_status wbi_plugins_load(wbi_app *app, const char *module);
wb_status wbi_plugin_remove(wbi_app *app, const char *name);
wb_status wbi_plugin_types(const wbi_app *app, const char *name, wb_type *out, uint32_t capacity, uint32_t *count);

// Finishes those that are waiting for it. One whose finish fails is removed.
void wbi_plugins_finish(wbi_app *app, wbi_error *failure);

// Cleans up and removes those that were added after the parts' clock showed `mark`, newest first.
void wbi_plugins_close(wbi_app *app, uint64_t mark, wbi_error *failure);

#endif

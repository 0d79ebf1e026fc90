// The standard plugin "Spatial": named indexes over positions, which answer for the world as it is.
#ifndef WBI_PLUGINS_SPATIAL_PLUGIN_H
#define WBI_PLUGINS_SPATIAL_PLUGIN_H

#include "plugins/service.h"
#include "plugins/spatial/answers.h"

// The object of the resource. It puts nothing in the world, and has no system.
typedef struct wbi_spatial {
    wbi_service service;
    WBI_ARRAY(wbi_index *) indexes;
    wbi_answers answers;
} wbi_spatial;

const wb_plugin_desc *wbi_spatial_plugin(void);

// Adds an index, in place of one of the same name.
wb_status wbi_spatial_add(wbi_spatial *self, const wbi_index_desc *desc);

// Where the index of this name is in `indexes`; their count if there is none.
uint32_t wbi_spatial_find(const wbi_spatial *self, const char *name);

wb_resource_desc wbi_spatial_describe(wb_type resource);

#endif

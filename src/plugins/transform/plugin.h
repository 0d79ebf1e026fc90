// The standard plugin "Transform".
#ifndef WBI_PLUGINS_TRANSFORM_PLUGIN_H
#define WBI_PLUGINS_TRANSFORM_PLUGIN_H

#include "plugins/service.h"
#include "plugins/transform/propagate.h"

// The object of the resource.
typedef struct wbi_placer {
    wbi_service service;
    wbi_transforms transforms;
    WBI_ARRAY(float) results;
} wbi_placer;

const wb_plugin_desc *wbi_transform_plugin(void);

wb_status wbi_placer_update(wbi_placer *self);

wb_resource_desc wbi_transform_describe(wb_type resource);

#endif

// The standard plugin "Input": what the host feeds, as frames and fixed steps see it.
#ifndef WBI_PLUGINS_INPUT_PLUGIN_H
#define WBI_PLUGINS_INPUT_PLUGIN_H

#include "plugins/input/controls.h"
#include "plugins/service.h"

// The object of the resource. It is the app's: a key that is held stays held when the world is restored.
typedef struct wbi_input {
    wbi_service service;
    wbi_controls controls;
} wbi_input;

const wb_plugin_desc *wbi_input_plugin(void);

wb_resource_desc wbi_input_describe(wb_type resource);

#endif

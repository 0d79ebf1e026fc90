// The standard plugin "Transform".
#ifndef WBI_PLUGINS_TRANSFORM_PLUGIN_H
#define WBI_PLUGINS_TRANSFORM_PLUGIN_H

#include <worldbit/plugin.h>

const wb_plugin_desc *wbi_transform_plugin(void);

#endif

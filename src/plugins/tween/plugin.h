// The standard plugin "Tween".
#ifndef WBI_PLUGINS_TWEEN_PLUGIN_H
#define WBI_PLUGINS_TWEEN_PLUGIN_H

#include <worldbit/plugin.h>

const wb_plugin_desc *wbi_tween_plugin(void);

#endif

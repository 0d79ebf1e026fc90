// The standard plugin "Timers".
#ifndef WBI_PLUGINS_TIMERS_PLUGIN_H
#define WBI_PLUGINS_TIMERS_PLUGIN_H

#include <worldbit/plugin.h>

const wb_plugin_desc *wbi_timers_plugin(void);

#endif

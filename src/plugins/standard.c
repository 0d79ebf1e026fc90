// The plugins that come with the library. This is the only place that knows them all.
#include "plugins/assets/plugin.h"
#include "plugins/input/plugin.h"
#include "plugins/particles/plugin.h"
#include "plugins/prefabs/plugin.h"
#include "plugins/scenes/plugin.h"
#include "plugins/spatial/plugin.h"
#include "plugins/timers/plugin.h"
#include "plugins/transform/plugin.h"
#include "plugins/tween/plugin.h"

enum { MOST_PLUGINS = 32 };

wb_status wb_plugin_add_standard(wb_app app) {
    const wb_plugin_desc *const standard[MOST_PLUGINS] = {
        wbi_input_plugin(), wbi_assets_plugin(),    wbi_prefabs_plugin(), wbi_scenes_plugin(),    wbi_timers_plugin(),
        wbi_tween_plugin(), wbi_transform_plugin(), wbi_spatial_plugin(), wbi_particles_plugin(),
    };
    wb_plugin_desc plugins[MOST_PLUGINS] = {{0}};
    uint32_t count = 0;
    for (; count < MOST_PLUGINS && standard[count]; count++) plugins[count] = *standard[count];
    return wb_plugin_add(app, plugins, count);
}

// A side module whose plugin pauses the app. It is built once per pair of versions that the tests need.
#include <worldbit/plugin.h>

#undef WB_ABI_VERSION
#define WB_ABI_VERSION SAMPLE_ABI

static wb_status build(void *user, wb_app app) {
    (void)user;
    return wb_app_set_paused(app, 1);
}

static const wb_plugin_desc plugins[] = {{sizeof(wb_plugin_desc), "sample", build}};

WB_MODULE(plugins, SAMPLE_OLDEST)

// Runs the C samples of the pages on apps and plugins.
#include "setup.h"

static int calls;

static wb_status count_call(void) {
    calls++;
    return WB_OK;
}

static wb_status count_stage(void *user, wb_app staged) {
    return count_call();
}

static const wb_plugin_desc plugins[] = {{sizeof(wb_plugin_desc), "dice", count_stage}};

#include "plugins/side-modules.h"
#include "resources/reflected-methods.h"
#include "systems/systems.h"

static void life_of_an_app(void) {
    const wb_type_desc types[] = {WB_TAG(Enemy)};
    wb_type ids[WB_COUNT(types)];
    const wb_system_desc move = {sizeof move, "move", WB_UPDATE, WB_FUNCTION(count_call)};
    const double seconds = 0.01;
    calls = 0;
#define playing (calls < 3)
#include "apps/apps.inc"
    EXPECT(calls == 3);
}

static void systems(void) {
    new_app();
    const wb_entity ship = spawn();
#include "systems/systems.inc"
    wb_app_step(app, 1);
    EXPECT(x_of(ship) == (float)(1.0 / 60));
}

static void methods(void) {
    new_app();
#include "resources/reflected-methods.inc"
    EXPECT(total == 10 && ((const Score *)wb_app_resource_get(app, score_type))->value == 10);
}

static void stages_of_a_plugin(void) {
    new_app();
    const wb_plugin_fn build = count_stage, finish = count_stage, cleanup = count_stage;
    calls = 0;
#include "plugins/plugins.inc"
    wb_app_step(app, 1);
    wb_plugin_remove(app, "camera");
    EXPECT(calls == 3);

#include "plugins/side-modules.inc"
    EXPECT(worldbit_module()->plugins == plugins && strcmp(worldbit_module()->min_version, wb_version()) <= 0);
}

static void travel(void) {
    new_app();
    spawn();
    wb_save_file(world, NULL, "arena.wb");
    new_app();
    const double delta = 0.01;
#include "travel/travel.inc"
    world = wb_app_world(app);
    EXPECT(count_with(position) == 1 && !strcmp(mode, "ctf"));
}

static void wrappers(void) {
    new_app();
    const wb_entity coin = spawn();
    const wb_type sprite = position;
#include "wrappers/c.inc"
    wb_app_step(app, 15);
    EXPECT(status == WB_OK && x_of(coin) > 74 && x_of(coin) < 76);
}

static void prefabs(void) {
    new_app();
    wb_entity chief;
    wb_prefabs_define(app, spawn(), &(wb_prefabs_define_options){.name = "orc"});
#include "prefabs/overrides.inc"
    EXPECT(x_of(chief) == 5 && wb_has(world, chief, velocity));
}

int main(void) {
    life_of_an_app();
    systems();
    methods();
    stages_of_a_plugin();
    travel();
    wrappers();
    prefabs();
    wb_app_destroy(app);
}

// A game that every platform must play to the same bytes. It uses the standard plugins and the physics module.
//
//   scenario play    prints the hash every 20 frames, and saves world.wb, packed.wb and delta.wb in the current folder
//   scenario resume  loads world.wb, plays on, and prints the hashes
#include "../../examples/c/must.h"

#include <worldbit/plugins/input.h>
#include <worldbit/plugins/physics.h>
#include <worldbit/plugins/timers.h>
#include <worldbit/plugins/tween.h>

#include <inttypes.h>
#include <string.h>

enum { ARM_COUNT = 300, JOINT_COUNT = 4, BODY_COUNT = 40, FRAME_COUNT = 100, RANDOM_STREAM = 7 };

// Fields of every width, with padding between them.
typedef struct Pilot {
    int8_t mood;
    double fuel;
    uint16_t rank;
    int64_t coins;
    wb_string name;
    float heading;
} Pilot;

static const wb_field_desc pilot_fields[] = {WB_FIELD(Pilot, mood, WB_I8),     WB_FIELD(Pilot, fuel, WB_F64),
                                             WB_FIELD(Pilot, rank, WB_U16),    WB_FIELD(Pilot, coins, WB_I64),
                                             WB_FIELD(Pilot, name, WB_STRING), WB_FIELD(Pilot, heading, WB_F32)};
static const wb_type_desc pilot_desc = WB_COMPONENT(Pilot, pilot_fields);

static wb_app app;
static wb_world world;
static wb_type pilot_type, local_type;

static wb_type type_named(const char *name) {
    wb_type type = wb_type_find(world, name);
    if (!type) must(wb_last_status());
    return type;
}

// From -1 to 1. No statement may draw twice, because C leaves the order open.
static float draw(void) {
    uint64_t number;
    must(wb_random(world, RANDOM_STREAM, &number, 1));
    return (float)(number >> 40) / (1 << 23) - 1;
}

// A compiler that fused this multiplication and addition would round differently.
static wb_status steer(uint32_t count, Pilot *pilots, const wb_time *time) {
    float turn;
    must(wb_input_action_value(app, "turn", &turn));
    for (uint32_t i = 0; i < count; i++) {
        pilots[i].heading += turn * (float)time->delta;
        pilots[i].fuel += pilots[i].heading * time->delta;
        pilots[i].mood = (int8_t)(pilots[i].mood == -100 ? 0 : pilots[i].mood - 1);
    }
    return WB_OK;
}

static void create_app(void) {
    must(wb_app_create(NULL, &app));
    must(wb_plugin_add_standard(app));
    must(wb_plugin_load(app, "physics"));
    world = wb_app_world(app);
    must(wb_register_all(world, &pilot_desc, 1, &pilot_type));
    local_type = type_named("wb.LocalTransform");
    const wb_param_desc params[] = {WB_COLUMNS(WB_WRITE(pilot_type)), WB_RES(WB_TIME)};
    const wb_system_desc system = {sizeof system,      "steer",          WB_FIXED_UPDATE,
                                   WB_FUNCTION(steer), .params = params, .param_count = WB_COUNT(params)};
    must(wb_system_add(app, &system));
    must(wb_input_bind(app, "turn", "pad0.x", NULL));
    must(wb_app_update(app, 0));
}

static wb_entity spawn_at(float x, float y) {
    const wb_local_transform local = {{x, y, 0}, {0, 0, draw(), 1}, {1, 1, 1}};
    wb_entity entity;
    must(wb_spawn(world, NULL, &local_type, (const void *[]){&local}, 1, &entity));
    return entity;
}

// A tree of transforms, with every easing and many timers at work on it.
static void grow_arms(void) {
    wb_entity arms[ARM_COUNT];
    for (uint32_t i = 0; i < ARM_COUNT; i++) {
        arms[i] = spawn_at(draw(), 0.1F);
        if (i > 0) must(wb_link(world, arms[i], WB_CHILD_OF, arms[(i - 1) / 3]));
        must(wb_set(world, arms[i], pilot_type,
                    &(Pilot){.fuel = draw(), .rank = (uint16_t)i, .coins = i * -1099511627776}));
        char name[32];
        int length = snprintf(name, sizeof name, "pilote \xE9\x81\x93 %" PRIu32, i);
        must(wb_string_assign(world, &((Pilot *)wb_mut(world, arms[i], pilot_type))->name, name, (uint32_t)length));

        const wb_tween_to_options how = {.easing = (wb_easing)(i % (WB_EASING_IN_OUT_BOUNCE + 1)),
                                         .repeat = i % 4 ? -1 : 0,
                                         .yoyo = i % 3 == 0,
                                         .clock = (wb_clock)(i % 2)};
        wb_entity tween;
        must(wb_tween_to(app, arms[i], local_type, "rotation[0]", draw(), 0.4 + i * 0.003, &how, &tween));
        must(wb_tween_to(app, arms[i], pilot_type, i % 2 ? "rank" : "fuel", 50000, 1.3, &how, &tween));
        uint64_t timer;
        const wb_timers_interval_options whose = {.count = i % 5, .entity = arms[i], .tag = i};
        must(wb_timers_interval(app, 0.3 + draw() / 4, &whose, &timer));
    }
    for (uint32_t i = 50; i < 100; i += 7) must(wb_destroy(world, arms[i]));
}

// A pile of boxes and balls, a few of which are pinned to the one below.
static void drop_bodies(void) {
    wb_shape shape = wb_shape_default();
    shape.size[0] = 40;
    must(wb_spawn(world, NULL, (wb_type[]){type_named("wb.Shape")}, (const void *[]){&shape}, 1, &(wb_entity){0}));
    wb_entity below = 0;
    for (uint32_t i = 0; i < BODY_COUNT; i++) {
        wb_entity body = spawn_at(draw() * 2, 1.5F + (float)i * 0.4F);
        shape = wb_shape_default();
        shape.kind = i % 2 ? WB_SHAPE_KIND_BOX : WB_SHAPE_KIND_CIRCLE;
        shape.radius = i % 2 ? 0 : 0.4F;
        must(wb_set(world, body, type_named("wb.Shape"), &shape));
        must(wb_set(world, body, type_named("wb.Body"), NULL));
        wb_joint joint = wb_joint_default();
        joint.kind = WB_JOINT_KIND_PIN;
        joint.b = below;
        if (below && i <= JOINT_COUNT) must(wb_set(world, body, type_named("wb.Joint"), &joint));
        below = body;
    }
}

static void print_hash(void) {
    uint64_t hash;
    must(wb_world_hash(world, NULL, &hash));
    printf("%016" PRIx64 "\n", hash);
}

// The frames are uneven, so that one may have no fixed step or several.
static void play(void) {
    print_hash();
    for (uint32_t frame = 1; frame <= FRAME_COUNT; frame++) {
        must(wb_input_set_axis(app, "pad0.x", draw()));
        must(wb_app_update(app, 0.02 + draw() * 0.018));
        if (frame % 20 == 0) print_hash();
    }
}

static void save_delta(wb_checkpoint base, const char *path) {
    wb_bytes delta;
    must(wb_delta_create(world, base, 0, &delta));
    uint64_t size;
    const void *data = wb_bytes_data(delta, &size);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, 1, (size_t)size, file) != size || fclose(file) != 0) must(wb_fail(WB_ERROR_IO, path));
    must(wb_bytes_destroy(delta));
}

int main(int argc, char **argv) {
    create_app();
    if (argc == 2 && strcmp(argv[1], "resume") == 0) {
        must(wb_load_file(world, "world.wb", NULL, NULL));
        play();
    } else {
        grow_arms();
        drop_bodies();
        wb_checkpoint start;
        must(wb_checkpoint_create(world, NULL, &start));
        play();
        must(wb_save_file(world, NULL, "world.wb"));
        must(wb_save_file(world, &(wb_save_desc){sizeof(wb_save_desc), .flags = WB_SAVE_COMPRESS}, "packed.wb"));
        save_delta(start, "delta.wb");
    }
    must(wb_app_destroy(app));
    return EXIT_SUCCESS;
}

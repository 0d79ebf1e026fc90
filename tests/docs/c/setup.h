// What the manual's C samples take for granted: some types, a world or an app that has them, and calls that succeed.
#ifndef SETUP_H
#define SETUP_H

#include <worldbit/loader.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline wb_status check_status(wb_status status, const char *name, const char *file, int line) {
    if (status == WB_OK) return status;
    fprintf(stderr, "%s:%d: %s failed with %s: %s\n", file, line, name, wb_status_name(status), wb_last_error());
    exit(EXIT_FAILURE);
}

static inline void expect(int holds, const char *condition, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
    exit(EXIT_FAILURE);
}

#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
#define CHECK_STATUS(name, call) check_status(call, name, __FILE__, __LINE__)
#define CHECK_GETTER(name, call)                                                                                       \
    ({                                                                                                                 \
        __auto_type answer = call;                                                                                     \
        if (!answer) check_status((wb_last_status)(), name, __FILE__, __LINE__);                                       \
        answer;                                                                                                        \
    })

#include "checked_calls.h"

// clang-format off
typedef struct { float x, y; } Position;
typedef struct { float x, y; } Velocity;
typedef struct { float points; } Health;
typedef struct { wb_string text; } Name;
typedef struct { wb_list steps; } Path;
typedef struct { float amount; } Damaged;
typedef struct { int32_t value; } Score;
// clang-format on

wb_app app;
wb_world world;
wb_type position, velocity, health, name_type, path_type, damaged, score_type, enemy, bullet;

static inline void register_types(void) {
    const wb_field_desc xy[] = {WB_FIELD(Position, x, WB_F32), WB_FIELD(Position, y, WB_F32)};
    const wb_field_desc points[] = {WB_FIELD(Health, points, WB_F32)};
    const wb_field_desc text[] = {WB_FIELD(Name, text, WB_STRING)};
    const wb_field_desc steps[] = {WB_LIST_FIELD(Path, steps, WB_I32)};
    const wb_field_desc amount[] = {WB_FIELD(Damaged, amount, WB_F32)};
    const wb_field_desc value[] = {WB_FIELD(Score, value, WB_I32)};
    const wb_type_desc types[] = {WB_COMPONENT(Position, xy),
                                  WB_COMPONENT(Velocity, xy),
                                  WB_COMPONENT(Health, points),
                                  WB_COMPONENT(Name, text),
                                  WB_COMPONENT(Path, steps),
                                  WB_EVENT(Damaged, amount),
                                  WB_RESOURCE(Score, value),
                                  WB_TAG(Enemy),
                                  WB_KIND(Bullet)};
    wb_type *ids[] = {&position, &velocity, &health, &name_type, &path_type, &damaged, &score_type, &enemy, &bullet};
    for (uint32_t i = 0; i < WB_COUNT(types); i++) wb_register_all(world, &types[i], 1, ids[i]);
}

// Makes `world` a new one. The one before stays, for a sample that needs two.
static inline wb_world new_world_with(uint32_t flags) {
    wb_world_config config = {.struct_size = sizeof config, .flags = flags | WB_WORLD_OPEN_TYPES, .thread_count = 2};
    wb_world_create(&config, &world);
    register_types();
    wb_world_initialize(world, 0);
    return world;
}

static inline wb_world new_world(void) {
    return new_world_with(0);
}

static inline void new_app(void) {
    if (app) wb_app_destroy(app);
    wb_app_create(NULL, &app);
    wb_plugin_add_standard(app);
    world = wb_app_world(app);
    register_types();
}

// An entity at 0, 0 with a velocity of 1, 0.
static inline wb_entity spawn(void) {
    wb_entity entity;
    wb_spawn(world, NULL, (wb_type[]){position, velocity}, (const void *[]){NULL, &(Velocity){1, 0}}, 2, &entity);
    return entity;
}

static inline float x_of(wb_entity entity) {
    return ((const Position *)wb_get(world, entity, position))->x;
}

static inline wb_query query_of(wb_term term) {
    wb_query query;
    wb_query_create(world, &(wb_query_desc){.struct_size = sizeof(wb_query_desc), .terms = &term, .term_count = 1},
                    &query);
    return query;
}

static inline uint64_t count_with(wb_type type) {
    uint64_t count;
    wb_query_count(query_of((wb_term)WB_WITH(type)), &count);
    return count;
}

#endif

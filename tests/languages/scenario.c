// The scenario of README.md, in C.
#include <worldbit/worldbit.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Vec2 {
    float x, y;
} Vec2;

typedef struct Body {
    Vec2 position, velocity;
} Body;

typedef struct Unit {
    wb_string name;
    uint8_t mood, leader;
    int32_t level;
    int64_t coins;
    wb_entity rival;
    int16_t slots[3];
} Unit;

typedef struct Route {
    wb_list stops, notes;
} Route;

typedef struct Tally {
    int64_t total;
    wb_string last;
} Tally;

enum { CALM = 0, ANGRY = 1, AFRAID = 5 };
static const wb_enumerator_desc moods[] = {{sizeof(wb_enumerator_desc), "Calm", CALM},
                                           {sizeof(wb_enumerator_desc), "Angry", ANGRY},
                                           {sizeof(wb_enumerator_desc), "Afraid", AFRAID}};
static const wb_field_desc vec2_fields[] = {WB_FIELD(Vec2, x, WB_F32), WB_FIELD(Vec2, y, WB_F32)};
static const wb_field_desc body_fields[] = {WB_NESTED_FIELD(Body, position, Vec2),
                                            WB_NESTED_FIELD(Body, velocity, Vec2)};
static const wb_field_desc unit_fields[] = {WB_FIELD(Unit, name, WB_STRING),    WB_NESTED_FIELD(Unit, mood, Mood),
                                            WB_FIELD(Unit, leader, WB_BOOL),    WB_FIELD(Unit, level, WB_I32),
                                            WB_FIELD(Unit, coins, WB_I64),      WB_FIELD(Unit, rival, WB_ENTITY),
                                            WB_ARRAY_FIELD(Unit, slots, WB_I16)};
static const wb_field_desc route_fields[] = {{WB_FIELD_AT(Route, stops), .type_name = "Vec2", .flags = WB_FIELD_LIST},
                                             WB_LIST_FIELD(Route, notes, WB_STRING)};
static const wb_field_desc tally_fields[] = {WB_FIELD(Tally, total, WB_I64), WB_FIELD(Tally, last, WB_STRING)};

enum { MOOD = WB_FIRST_USER_TYPE, VEC2, BODY, UNIT, ROUTE, ENEMY, SCOUT, TARGETS, KNOWS, TALLY };
static const wb_type_desc types[] = {
    {WB_NAMED(Mood, WB_CATEGORY_ENUM), .underlying = WB_U8, .enumerators = moods, .enumerator_count = WB_COUNT(moods)},
    WB_STRUCT(Vec2, vec2_fields),
    WB_COMPONENT(Body, body_fields),
    WB_COMPONENT(Unit, unit_fields),
    WB_COMPONENT(Route, route_fields),
    WB_TAG(Enemy),
    WB_KIND(Scout),
    WB_RELATION(Targets, 0),
    WB_RELATION(Knows, WB_TYPE_MANY_TARGETS),
    {WB_DATA(Tally, WB_CATEGORY_RESOURCE, tally_fields), .flags = WB_TYPE_WORLD_SCOPE},
};

enum { POPULATION = 200, MOST_UNITS = 256, STREAM = 7 };

static wb_world world;

static void check(wb_status status) {
    if (status == WB_OK) return;
    fprintf(stderr, "%s\n", wb_last_error());
    exit(EXIT_FAILURE);
}

static void *mut(wb_entity entity, wb_type type) {
    void *value = wb_mut(world, entity, type);
    if (!value) check(WB_ERROR_MISSING);
    return value;
}

static uint32_t draw(uint32_t bound) {
    uint64_t number;
    check(wb_random(world, STREAM, &number, 1));
    return (uint32_t)(number >> 32) % bound;
}

static wb_string numbered(const char *prefix, int number) {
    char text[32];
    wb_string string = 0;
    snprintf(text, sizeof text, "%s %d", prefix, number);
    check(wb_string_assign(world, &string, text, WB_TERMINATED));
    return string;
}

// It releases `unit`.
static wb_entity spawn(wb_place place, const Body *body, Unit *unit) {
    wb_entity entity;
    place.struct_size = sizeof place;
    check(wb_spawn(world, &place, (wb_type[]){BODY, UNIT}, (const void *[]){body, unit}, 2, &entity));
    check(wb_value_release(world, UNIT, unit));
    return entity;
}

static void set_route(wb_entity entity, Vec2 at, int number) {
    Route route = {0};
    wb_string notes[] = {0, numbered("道", number)};
    check(wb_string_assign(world, &notes[0], "start", WB_TERMINATED));
    check(wb_list_assign(world, &route.stops, VEC2, (Vec2[]){at, {at.y, at.x}}, 2));
    check(wb_list_assign(world, &route.notes, WB_STRING, notes, 2));
    check(wb_set(world, entity, ROUTE, &route));
    check(wb_value_release(world, ROUTE, &route));
    for (int i = 0; i < 2; i++) check(wb_value_release(world, WB_STRING, &notes[i]));
}

static void populate(void) {
    wb_entity e[POPULATION];
    check(wb_cluster_register(world, 1));
    check(wb_cluster_register(world, 2));
    for (int i = 0; i < POPULATION; i++) {
        Body body = {.velocity = {(float)(i % 7 - 3), 0.5f}};
        body.position.x = (float)draw(100);
        body.position.y = (float)draw(100);
        Unit unit = {numbered("unité", i), (uint8_t)moods[i % 3].value, i % 10 == 0, i, i * INT64_C(1000000000000),
                     i ? e[i - 1] : 0,     {(int16_t)i, (int16_t)-i, 7}};
        e[i] = spawn((wb_place){.kind = i % 5 == 0 ? SCOUT : 0, .cluster = i % 3}, &body, &unit);
        if (i % 2) check(wb_add(world, e[i], ENEMY, NULL));
        if (i % 4 == 0) set_route(e[i], body.position, i);
        for (int link = 0; i > 0 && link < 3; link++) check(wb_link(world, e[i], link ? KNOWS : TARGETS, e[draw(i)]));
        if (i % 8 == 7) check(wb_link(world, e[i], WB_CHILD_OF, e[i - 1]));
    }
}

static uint32_t list_matches(const wb_query_desc *desc, wb_entity *out) {
    wb_query query;
    uint32_t count;
    check(wb_query_create(world, desc, &query));
    check(wb_query_entities(query, out, MOST_UNITS, &count));
    check(wb_query_destroy(query));
    return count;
}

static void move(void) {
    wb_query query;
    wb_loop loop;
    check(wb_query_create(world, WB_TERMS(WB_WRITE(BODY)), &query));
    check(wb_loop_open(query, WB_LOOP_PACKED, &loop));
    for (const wb_batch *batch = wb_loop_next(loop); batch; batch = wb_loop_next(loop)) {
        for (Body *body = batch->columns[0], *end = body + batch->count; body < end; body++) {
            body->position.x += body->velocity.x * 0.25f;
            body->position.y += body->velocity.y * 0.25f;
        }
    }
    check(wb_loop_close(loop));
    check(wb_query_destroy(query));
}

static void play_round(void) {
    move();
    wb_entity all[MOST_UNITS], enemies[MOST_UNITS];
    uint32_t count = list_matches(WB_TERMS(WB_READ(UNIT)), all);

    wb_entity a = all[draw(count)];
    Unit *unit = mut(a, UNIT);
    char name[128];
    snprintf(name, sizeof name, "%s+", wb_string_text(world, unit->name, NULL));
    check(wb_string_assign(world, &unit->name, name, WB_TERMINATED));
    unit->level++;
    unit->mood = AFRAID;

    wb_entity b = all[draw(count)];
    check(wb_add(world, b, ROUTE, NULL));
    check(wb_list_insert(world, &((Route *)mut(b, ROUTE))->stops, VEC2, WB_LIST_END, wb_get(world, b, BODY), 1));

    wb_entity c = all[draw(count)];
    check(wb_has(world, c, ENEMY) ? wb_remove(world, c, ENEMY) : wb_add(world, c, ENEMY, NULL));

    Tally *tally = wb_resource_mut(world, TALLY);
    for (uint32_t i = list_matches(WB_TERMS(WB_READ(UNIT), WB_WITH(ENEMY)), enemies); i--;)
        tally->total += ((const Unit *)wb_get(world, enemies[i], UNIT))->level;
    check(wb_string_assign(world, &tally->last, name, WB_TERMINATED));

    check(wb_destroy(world, all[draw(count)]));
    Unit recruit = {.rival = a};
    check(wb_string_assign(world, &recruit.name, "recruit", WB_TERMINATED));
    spawn((wb_place){.cluster = draw(3)}, NULL, &recruit);
}

static void print_hash(void) {
    uint64_t hash;
    check(wb_world_hash(world, NULL, &hash));
    printf("%016" PRIx64 "\n", hash);
}

static void play(int from_file, const char *path) {
    check(wb_world_create(&(wb_world_config){sizeof(wb_world_config), .seed = 42}, &world));
    check(wb_register_all(world, types, WB_COUNT(types), NULL));
    check(wb_world_initialize(world, 0));
    if (from_file) {
        check(wb_load_file(world, path, NULL, NULL));
        print_hash();
    } else {
        populate();
    }
    for (int round = 0; round < (from_file ? 5 : 20); round++) play_round();
    if (!from_file) check(wb_save_file(world, NULL, path));
    print_hash();
    check(wb_world_destroy(world));
}

static void call_plugin(const char *module) {
    wb_app app;
    check(wb_app_create(NULL, &app));
    check(wb_plugin_load(app, module));
    wb_type abacus = wb_type_find(wb_app_world(app), "Abacus"), vec2 = wb_type_find(wb_app_world(app), "Vec2");
#define CALL(name, arguments) wb_method_call(app, abacus, name, arguments, WB_COUNT(arguments))

    int32_t points = 40, zero = 0;
    int64_t total = 0;
    wb_argument add[] = {WB_ARGUMENT(WB_I32, &points), WB_ARGUMENT(WB_I64, &total)};
    check(CALL("add", add));
    points = 2;
    check(CALL("add", add));
    printf("add %" PRId64 "\n", total);

    wb_argument greet[] = {WB_ARGUMENT(WB_STRING, "wörld"), WB_ARGUMENT(WB_STRING, NULL)};
    check(CALL("greet", greet));
    printf("greet %s\n", (const char *)greet[1].data);

    Vec2 vector = {1.5f, -2}, scaled = {0};
    wb_argument scale[] = {WB_ARGUMENT(vec2, &vector), WB_ARGUMENT(0, NULL), WB_ARGUMENT(vec2, &scaled)};
    check(CALL("scale", scale));
    printf("scale %.1f %.1f\n", scaled.x, scaled.y);

    double numbers[] = {1, 2, 3.5}, added = 0;
    wb_argument sum[] = {WB_BUFFER(WB_F64, numbers, 3), WB_ARGUMENT(WB_F64, &added)};
    check(CALL("sum", sum));
    printf("sum %.1f\nsquares", added);

    uint32_t count = 4;
    wb_argument squares[] = {WB_ARGUMENT(WB_U32, &count), WB_BUFFER(WB_I32, NULL, 0)};
    check(CALL("squares", squares));
    for (uint64_t i = 0; i < squares[1].count; i++) printf(" %" PRId32, ((const int32_t *)squares[1].data)[i]);

    points = 1;
    wb_argument divide[] = {WB_ARGUMENT(WB_I32, &points), WB_ARGUMENT(WB_I32, &zero)};
    if (CALL("divide", divide) != WB_OK) printf("\ndivide failed: %s\n", wb_last_error());
    check(wb_app_destroy(app));
}

int main(int argc, char **argv) {
    const char *command = argc == 3 ? argv[1] : "";
    if (strcmp(command, "plugin") == 0) {
        call_plugin(argv[2]);
    } else if (strcmp(command, "run") == 0 || strcmp(command, "load") == 0) {
        play(strcmp(command, "load") == 0, argv[2]);
    } else {
        fputs("usage: scenario run FILE | load FILE | plugin MODULE\n", stderr);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

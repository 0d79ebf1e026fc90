// An app with a plugin, a resource with a reflected method, and a system that is an ordinary function.
#include "must.h"

typedef struct Position {
    float x, y;
} Position;
typedef Position Velocity;
typedef struct Score {
    int32_t value;
} Score;

static const wb_field_desc vector_fields[] = {WB_FIELD(Position, x, WB_F32), WB_FIELD(Position, y, WB_F32)};
static const wb_field_desc score_fields[] = {WB_FIELD(Score, value, WB_I32)};
static const wb_type_desc types[] = {WB_COMPONENT(Position, vector_fields), WB_COMPONENT(Velocity, vector_fields),
                                     WB_RESOURCE(Score, score_fields)};
enum { POSITION, VELOCITY, SCORE, TYPE_COUNT };

static wb_status move(uint32_t count, Position *p, const Velocity *v, const wb_time *time) {
    for (uint32_t i = 0; i < count; i++) {
        p[i].x += v[i].x * (float)time->delta;
        p[i].y += v[i].y * (float)time->delta;
    }
    return WB_OK;
}

static wb_status add_points(Score *score, int32_t points, int32_t *total) {
    *total = score->value += points;
    return WB_OK;
}

static const wb_method_param_desc add_params[] = {WB_ARG("points", WB_I32, 0), WB_ARG("total", WB_I32, WB_ARG_RESULT)};
static const wb_method_desc methods[] = {WB_METHOD("add", add_points, add_params, "Adds points to the score.")};

static wb_status build(void *user, wb_app app) {
    wb_type *ids = user;
    wb_status status = wb_register_all(wb_app_world(app), types, TYPE_COUNT, ids);
    if (status != WB_OK) return status;

    const wb_resource_desc score = {sizeof score, ids[SCORE], .methods = methods, .method_count = WB_COUNT(methods)};
    status = wb_app_resource_define(app, &score);
    if (status != WB_OK) return status;

    const wb_param_desc params[] = {WB_COLUMNS(WB_WRITE(ids[POSITION]), WB_READ(ids[VELOCITY])), WB_RES(WB_TIME)};
    const wb_system_desc system = {sizeof system,     "move",           WB_FIXED_UPDATE,
                                   WB_FUNCTION(move), .params = params, .param_count = WB_COUNT(params)};
    return wb_system_add(app, &system);
}

int main(void) {
    wb_app app;
    wb_type ids[TYPE_COUNT] = {0};
    const wb_plugin_desc game = {sizeof game, "game", build, .user = ids};
    must(wb_app_create(NULL, &app));
    must(wb_plugin_add(app, &game, 1));

    wb_entity ball;
    const void *values[] = {&(Position){0, 0}, &(Velocity){3, 4}};
    must(wb_spawn(wb_app_world(app), NULL, ids, values, 2, &ball));
    for (int frame = 0; frame < 30; frame++) must(wb_app_update(app, 1.0 / 30));
    const Position *position = wb_get(wb_app_world(app), ball, ids[POSITION]);
    printf("after a second: %.1f, %.1f\n", position->x, position->y);

    int32_t points = 25;
    int32_t total = 0;
    wb_argument args[] = {WB_ARGUMENT(WB_I32, &points), WB_ARGUMENT(WB_I32, &total)};
    must(wb_method_call(app, ids[SCORE], "add", args, WB_COUNT(args)));
    printf("score: %d\n", (int)total);

    must(wb_app_destroy(app));
    return 0;
}

// Output:
// after a second: 3.0, 4.0
// score: 25

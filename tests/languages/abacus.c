// The side module whose methods every language calls. README.md lists them.
#include <worldbit/worldbit.h>

#include <stdio.h>
#include <stdlib.h>

typedef struct Vec2 {
    float x, y;
} Vec2;

typedef struct Abacus {
    int64_t total;
} Abacus;

enum { MAX_SQUARES = 64 };

// One per app. It holds what the methods return, until their next call.
typedef struct beads {
    wb_app app;
    wb_type type;
    char greeting[128];
    int32_t squares[MAX_SQUARES];
} beads;

static wb_status add(beads *self, int32_t points, int64_t *total) {
    Abacus *value = wb_app_resource_mut(self->app, self->type);
    if (!value) return wb_last_status();
    *total = value->total += points;
    return WB_OK;
}

static wb_status greet(beads *self, const char *name, const char **greeting) {
    if (snprintf(self->greeting, sizeof self->greeting, "hello, %s", name) >= (int)sizeof self->greeting)
        return wb_fail(WB_ERROR_RANGE, "the name is too long");
    *greeting = self->greeting;
    return WB_OK;
}

static wb_status scale(beads *self, const Vec2 *vector, float factor, Vec2 *scaled) {
    (void)self;
    *scaled = (Vec2){vector->x * factor, vector->y * factor};
    return WB_OK;
}

static wb_status sum(beads *self, const wb_argument *numbers, double *total) {
    (void)self;
    for (uint64_t i = 0; i < numbers->count; i++) *total += ((const double *)numbers->data)[i];
    return WB_OK;
}

static wb_status squares(beads *self, uint32_t count, wb_argument *list) {
    if (count > MAX_SQUARES) return wb_fail(WB_ERROR_RANGE, "that is more squares than there are beads");
    for (uint32_t i = 0; i < count; i++) self->squares[i] = (int32_t)(i * i);
    list->data = self->squares;
    list->count = count;
    return WB_OK;
}

static wb_status divide(beads *self, int32_t dividend, int32_t divisor, int32_t *quotient) {
    (void)self;
    if (divisor == 0) return wb_fail(WB_ERROR_ARGUMENT, "cannot divide by zero");
    *quotient = (int32_t)((int64_t)dividend / divisor);
    return WB_OK;
}

static const float twice = 2;
static const wb_method_param_desc add_params[] = {WB_ARG("points", WB_I32, 0), WB_ARG("total", WB_I64, WB_ARG_RESULT)};
static const wb_method_param_desc greet_params[] = {WB_ARG("name", WB_STRING, 0),
                                                    WB_ARG("greeting", WB_STRING, WB_ARG_RESULT)};
static const wb_method_param_desc scale_params[] = {WB_ARG("vector", 0, 0, .type_name = "Vec2"),
                                                    WB_ARG("factor", WB_F32, WB_ARG_OPTIONAL, .default_value = &twice),
                                                    WB_ARG("scaled", 0, WB_ARG_RESULT, .type_name = "Vec2")};
static const wb_method_param_desc sum_params[] = {WB_ARG("numbers", WB_F64, WB_ARG_BUFFER),
                                                  WB_ARG("sum", WB_F64, WB_ARG_RESULT)};
static const wb_method_param_desc squares_params[] = {WB_ARG("count", WB_U32, 0),
                                                      WB_ARG("squares", WB_I32, WB_ARG_BUFFER | WB_ARG_RESULT)};
static const wb_method_param_desc divide_params[] = {WB_ARG("dividend", WB_I32, 0), WB_ARG("divisor", WB_I32, 0),
                                                     WB_ARG("quotient", WB_I32, WB_ARG_RESULT)};

static const wb_method_desc methods[] = {
    WB_METHOD("add", add, add_params, "Adds points to the total."),
    WB_METHOD("greet", greet, greet_params, "Says hello."),
    WB_METHOD("scale", scale, scale_params, "Multiplies a vector."),
    WB_METHOD("sum", sum, sum_params, "Adds numbers up."),
    WB_METHOD("squares", squares, squares_params, "Lists the first square numbers."),
    WB_METHOD("divide", divide, divide_params, "Divides, dropping the remainder."),
};

static const wb_field_desc vec2_fields[] = {WB_FIELD(Vec2, x, WB_F32), WB_FIELD(Vec2, y, WB_F32)};
static const wb_field_desc abacus_fields[] = {WB_FIELD(Abacus, total, WB_I64)};
static const wb_type_desc types[] = {WB_RESOURCE(Abacus, abacus_fields), WB_STRUCT(Vec2, vec2_fields)};

static wb_status build(void *user, wb_app app) {
    (void)user;
    wb_type ids[WB_COUNT(types)];
    wb_status status = wb_register_all(wb_app_world(app), types, WB_COUNT(types), ids);
    if (status != WB_OK) return status;
    const wb_resource_desc desc = {sizeof desc, ids[0], .methods = methods, .method_count = WB_COUNT(methods)};
    status = wb_app_resource_define(app, &desc);
    if (status != WB_OK) return status;

    beads *self = malloc(sizeof *self);
    if (!self) return wb_fail(WB_ERROR_MEMORY, "no memory for the beads");
    *self = (beads){app, ids[0]};
    status = wb_app_resource_insert(app, ids[0], NULL, self, free, 0);
    if (status < 0) free(self);
    return status;
}

static const wb_plugin_desc plugins[] = {{sizeof(wb_plugin_desc), "abacus", build}};
WB_MODULE(plugins, NULL)

// A side module whose names, docs and layouts are awkward in some language, for the tests of generated wrappers.
#include <worldbit/worldbit.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define AWKWARD "Ends */ no \"\"\" comment ]] or </summary> & \\N ?\?/\n@class #error é\xe2\x80\xa8 here \\"

enum { NONE, CALM = 2, LOUD = 5 };

typedef struct Point {
    float x, y;
} Point;

typedef struct Crate {
    uint8_t mood;
    uint8_t is_class;
    Point corners[2];
    int16_t list[5];
    float position[3];
    wb_string label;
    wb_list route;
    uint64_t mask;
} Crate;

// Its only described field comes after a gap, and is not aligned.
enum { SKEWED_SIZE = 11, SKEWED_AT = 3 };

typedef struct oddity {
    Point path[2];
    uint8_t moods[2];
    char text[64];
    uint8_t echo[64];
} oddity;

static wb_status keywords(oddity *self, int32_t a, int32_t b, int32_t c, int32_t d, int32_t e, int32_t *digits) {
    (void)self;
    *digits = (((a * 10 + b) * 10 + c) * 10 + d) * 10 + e;
    return WB_OK;
}

static wb_status defaults(oddity *self, uint8_t mood, const char *text, double limit, const Point *at, uint8_t *same,
                          const char **copy, uint8_t *endless, float *y) {
    if (strlen(text) >= sizeof self->text) return wb_fail(WB_ERROR_RANGE, "the text is too long");
    *same = mood;
    *copy = memcpy(self->text, text, strlen(text) + 1);
    *endless = isinf(limit) != 0;
    *y = at->y;
    return WB_OK;
}

static wb_status weigh(oddity *self, const Crate *crate, float *sum) {
    (void)self;
    *sum =
        (float)(crate->mood + crate->list[4]) + crate->corners[1].y + crate->position[2] + (float)(crate->mask >> 63);
    return WB_OK;
}

static wb_status unskew(oddity *self, const void *skewed, int32_t *number) {
    (void)self;
    memcpy(number, (const char *)skewed + SKEWED_AT, sizeof *number);
    return WB_OK;
}

static wb_status twice(oddity *self, const wb_argument *numbers) {
    (void)self;
    for (uint64_t i = 0; i < numbers->count; i++) ((float *)numbers->data)[i] *= 2;
    return WB_OK;
}

static wb_status trace(oddity *self, float x, wb_argument *path, wb_argument *moods) {
    *self = (oddity){{{x, 1}, {x, 2}}, {CALM, LOUD}};
    *path = (wb_argument)WB_BUFFER(0, self->path, 2);
    *moods = (wb_argument)WB_BUFFER(0, self->moods, 2);
    return WB_OK;
}

// The items must be of 8 bytes.
static wb_status echo(oddity *self, const wb_argument *items, wb_argument *same) {
    if (items->count > sizeof self->echo / 8) return wb_fail(WB_ERROR_RANGE, "that is too many items");
    if (items->count) memcpy(self->echo, items->data, items->count * 8);
    *same = (wb_argument)WB_BUFFER(items->type, self->echo, items->count);
    return WB_OK;
}

static wb_status same_type(oddity *self, wb_type type, wb_type *same) {
    (void)self;
    *same = type;
    return WB_OK;
}

static wb_status depth(oddity *self, const wb_local_transform *place, float *z) {
    (void)self;
    *z = place->position[2] * place->scale[2];
    return WB_OK;
}

#define PARAMS(name, ...) static const wb_method_param_desc name##_params[] = {__VA_ARGS__}
#define OF(name, type, flags) WB_ARG(name, 0, flags, .type_name = (type))
#define RESULTS (WB_ARG_BUFFER | WB_ARG_RESULT)

static const uint8_t calm = CALM;
static const double endless = INFINITY;
static const Point corner = {3, 4};
PARAMS(keywords, WB_ARG("class", WB_I32, 0, .doc = AWKWARD), WB_ARG("self", WB_I32, 0), WB_ARG("end", WB_I32, 0),
       WB_ARG("app", WB_I32, 0), WB_ARG("2nd größe", WB_I32, 0), WB_ARG("arguments", WB_I32, WB_ARG_RESULT));
PARAMS(defaults, WB_ARG("mood", 0, WB_ARG_OPTIONAL, .type_name = "Mood", .default_value = &calm),
       WB_ARG("text", WB_STRING, WB_ARG_OPTIONAL, .default_text = "a \"b\" \\ é"),
       WB_ARG("limit", WB_F64, WB_ARG_OPTIONAL, .default_value = &endless),
       WB_ARG("at", 0, WB_ARG_OPTIONAL, .type_name = "Point", .default_value = &corner),
       OF("same", "Mood", WB_ARG_RESULT), WB_ARG("copy", WB_STRING, WB_ARG_RESULT),
       WB_ARG("endless", WB_BOOL, WB_ARG_RESULT), WB_ARG("y", WB_F32, WB_ARG_RESULT));
PARAMS(weigh, OF("crate", "Crate", 0), WB_ARG("sum", WB_F32, WB_ARG_RESULT));
PARAMS(unskew, OF("skewed", "skewed \"one\"", 0), WB_ARG("number", WB_I32, WB_ARG_RESULT));
PARAMS(twice, WB_ARG("numbers", WB_F32, WB_ARG_BUFFER | WB_ARG_WRITABLE, .width = 2));
PARAMS(trace, WB_ARG("x", WB_F32, 0), OF("path", "Point", RESULTS), OF("moods", "Mood", RESULTS));
PARAMS(echo, WB_ARG("items", 0, WB_ARG_BUFFER | WB_ARG_OPTIONAL), WB_ARG("same", 0, RESULTS));
PARAMS(same_type, WB_ARG("of", WB_U32, WB_ARG_TYPE), WB_ARG("same", WB_U32, WB_ARG_TYPE | WB_ARG_RESULT));
PARAMS(depth, OF("place", "wb.LocalTransform", 0), WB_ARG("z", WB_F32, WB_ARG_RESULT));

static const wb_method_desc methods[] = {
    WB_METHOD("return", keywords, keywords_params, AWKWARD),
    WB_METHOD("defaults", defaults, defaults_params, "Gives its arguments back."),
    WB_METHOD("float", weigh, weigh_params, "Adds up some fields."),
    WB_METHOD("unskew", unskew, unskew_params, NULL),
    WB_METHOD("twice", twice, twice_params, "Doubles numbers in place."),
    WB_METHOD("trace", trace, trace_params, "Gives two buffers."),
    WB_METHOD("echo", echo, echo_params, "Gives its items back."),
    WB_METHOD("type", same_type, same_type_params, "Gives a type back."),
    WB_METHOD("depth", depth, depth_params, "Takes a type of a standard plugin."),
};

static const wb_enumerator_desc moods[] = {{sizeof(wb_enumerator_desc), "None", NONE, AWKWARD},
                                           {sizeof(wb_enumerator_desc), "very_calm", CALM},
                                           {sizeof(wb_enumerator_desc), "5", LOUD}};
static const wb_field_desc point_fields[] = {WB_FIELD(Point, x, WB_F32), WB_FIELD(Point, y, WB_F32)};
static const wb_field_desc crate_fields[] = {
    {WB_FIELD_AT(Crate, mood), .type_name = "Mood", .doc = AWKWARD},
    {sizeof(wb_field_desc), "class", offsetof(Crate, is_class), WB_BOOL},
    {WB_FIELD_AT(Crate, corners), .type_name = "Point", .count = 2},
    WB_ARRAY_FIELD(Crate, list, WB_I16),
    WB_ARRAY_FIELD(Crate, position, WB_F32),
    {WB_FIELD_AT(Crate, label), .type = WB_STRING, .default_text = "\"fragile\""},
    {WB_FIELD_AT(Crate, route), .type_name = "Point", .flags = WB_FIELD_LIST},
    WB_FIELD(Crate, mask, WB_U64)};
static const wb_field_desc skewed_fields[] = {{sizeof(wb_field_desc), "number", SKEWED_AT, WB_I32}};
static const Crate usual = {CALM, 1, {{0, 0}, {0, 0.5f}}, {[4] = 10}, {0, 0, 100}, .mask = UINT64_MAX};

static const wb_type_desc types[] = {
    {WB_NAMED(Oddity, WB_CATEGORY_RESOURCE), .size = sizeof(Point), .fields = point_fields, .field_count = 2},
    {WB_NAMED(Mood, WB_CATEGORY_ENUM), .flags = WB_TYPE_SEALED, .underlying = WB_U8, .enumerators = moods,
     .enumerator_count = WB_COUNT(moods)},
    WB_STRUCT(Point, point_fields),
    {WB_DATA(Crate, WB_CATEGORY_COMPONENT, crate_fields), .flags = WB_TYPE_TRACKED | WB_TYPE_SEALED, .version = 3,
     .default_value = &usual, .doc = AWKWARD},
    {sizeof(wb_type_desc), "skewed \"one\"", WB_CATEGORY_STRUCT, SKEWED_SIZE, skewed_fields, 1},
    {WB_NAMED(Fragile, WB_CATEGORY_TAG), .doc = "A tag."},
    {WB_NAMED(Secret, WB_CATEGORY_TAG)},
};

static wb_status build(void *user, wb_app app) {
    (void)user;
    wb_type ids[WB_COUNT(types)];
    wb_status status = wb_register_all(wb_app_world(app), types, WB_COUNT(types), ids);
    if (status != WB_OK) return status;
    const wb_resource_desc desc = {sizeof desc, ids[0], 0, methods, WB_COUNT(methods), AWKWARD};
    status = wb_app_resource_define(app, &desc);
    if (status != WB_OK) return status;

    oddity *self = calloc(1, sizeof *self);
    if (!self) return wb_fail(WB_ERROR_MEMORY, "no memory for the oddity");
    status = wb_app_resource_insert(app, ids[0], NULL, self, free, 0);
    if (status < 0) free(self);
    return status;
}

static const wb_plugin_desc plugins[] = {{sizeof(wb_plugin_desc), "oddity", build}};
WB_MODULE(plugins, NULL)

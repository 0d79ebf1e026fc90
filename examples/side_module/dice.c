// A side module. Its plugin publishes the resource Dice, whose methods every language can call with no glue.
#include <worldbit/worldbit.h>

#include <stdlib.h>

enum { MOST_DICE = 1000 };

// One per app. Its numbers come from the world, so rolls are saved and rolled back with that.
typedef struct Dice {
    wb_app app;
    int32_t faces[MOST_DICE];
} Dice;

static wb_status roll(Dice *dice, uint32_t count, int32_t sides, wb_argument *faces, int64_t *total) {
    if (count > MOST_DICE || sides < 1) return wb_fail(WB_ERROR_RANGE, "roll at most 1000 dice, of at least one side");
    uint64_t numbers[MOST_DICE];
    wb_status status = wb_random(wb_app_world(dice->app), 0, numbers, count);
    if (status != WB_OK) return status;
    for (uint32_t i = 0; i < count; i++) {
        dice->faces[i] = 1 + (int32_t)(numbers[i] % (uint64_t)sides);
        *total += dice->faces[i];
    }
    faces->data = dice->faces;
    faces->count = count;
    return WB_OK;
}

static const int32_t six = 6;
static const wb_method_param_desc roll_params[] = {
    WB_ARG("count", WB_U32, 0), WB_ARG("sides", WB_I32, WB_ARG_OPTIONAL, .default_value = &six, .doc = "Of each die."),
    WB_ARG("faces", WB_I32, WB_ARG_RESULT | WB_ARG_BUFFER), WB_ARG("total", WB_I64, WB_ARG_RESULT)};
static const wb_method_desc methods[] = {WB_METHOD("roll", roll, roll_params, "Rolls some dice.")};

static wb_status build(void *user, wb_app app) {
    (void)user;
    static const wb_type_desc type = {WB_NAMED(Dice, WB_CATEGORY_RESOURCE)};
    wb_resource_desc resource = {sizeof resource, 0, WB_RESOURCE_REQUIRED, methods, WB_COUNT(methods),
                                 "A cup of dice."};
    wb_status status = wb_register_all(wb_app_world(app), &type, 1, &resource.type);
    if (status == WB_OK) status = wb_app_resource_define(app, &resource);
    if (status != WB_OK) return status;

    Dice *dice = malloc(sizeof *dice);
    if (!dice) return wb_fail(WB_ERROR_MEMORY, "out of memory for the dice");
    dice->app = app;
    status = wb_app_resource_insert(app, resource.type, NULL, dice, free, 0);
    if (status != WB_OK) free(dice);
    return status;
}

static const wb_plugin_desc plugins[] = {{sizeof(wb_plugin_desc), "dice", build}};

WB_MODULE(plugins, "0.1")

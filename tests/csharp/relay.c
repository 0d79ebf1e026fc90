// A side module for the C# suite: methods for C# to call, some of which call C# back, and a native system.
#include <worldbit/worldbit.h>

static wb_status stretch(void *self, const wb_argument *numbers, float factor) {
    (void)self;
    for (uint64_t i = 0; i < numbers->count; i++) ((float *)numbers->data)[i] *= factor;
    return WB_OK;
}

static wb_status call(const wb_app *app, const char *method, wb_argument *args, uint32_t count) {
    return wb_method_call(*app, wb_type_find(wb_app_world(*app), "Bank"), method, args, count);
}

static wb_status call_bank(void *self, const char *method) {
    return call(self, method, NULL, 0);
}

static wb_status visit_bank(void *self, int32_t amount, int64_t *balance, const char **greeting) {
    wb_argument deposit[] = {WB_ARGUMENT(WB_I32, &amount), WB_ARGUMENT(0, NULL), WB_ARGUMENT(WB_I64, balance)};
    wb_argument greet[] = {WB_ARGUMENT(WB_STRING, "C"), WB_ARGUMENT(WB_STRING, NULL)};
    wb_status status = call(self, "deposit", deposit, WB_COUNT(deposit));
    if (status == WB_OK) status = call(self, "greet", greet, WB_COUNT(greet));
    *greeting = greet[1].data;
    return status;
}

static void move(uint32_t count, float *positions, const float *velocities, const wb_time *time) {
    for (uint32_t i = 0; i < 2 * count; i++) positions[i] += velocities[i] * (float)time->delta;
}

static wb_status mover(void *self, int64_t *address) {
    (void)self;
    *address = (int64_t)(intptr_t)move;
    return WB_OK;
}

static const float TWICE = 2;
static const wb_method_param_desc STRETCH[] = {WB_ARG("numbers", WB_F32, WB_ARG_BUFFER | WB_ARG_WRITABLE, .width = 2),
                                               WB_ARG("factor", WB_F32, WB_ARG_OPTIONAL, .default_value = &TWICE)};
static const wb_method_param_desc CALL_BANK[] = {WB_ARG("method", WB_STRING, 0)};
static const wb_method_param_desc VISIT_BANK[] = {WB_ARG("amount", WB_I32, 0), WB_ARG("balance", WB_I64, WB_ARG_RESULT),
                                                  WB_ARG("greeting", WB_STRING, WB_ARG_RESULT)};
static const wb_method_param_desc MOVER[] = {WB_ARG("address", WB_I64, WB_ARG_RESULT)};
static const wb_method_desc METHODS[] = {
    WB_METHOD("stretch", stretch, STRETCH, "Scales points in place."),
    WB_METHOD("call_bank", call_bank, CALL_BANK, "Calls a method of Bank without arguments."),
    WB_METHOD("visit_bank", visit_bank, VISIT_BANK, "Makes a deposit, and is greeted."),
    WB_METHOD("mover", mover, MOVER, "Gives the address of a system that moves positions."),
};

typedef struct Relay {
    wb_app app;
} Relay;

static wb_status build(void *user, wb_app app) {
    (void)user;
    static const wb_field_desc fields[] = {WB_FIELD(Relay, app, WB_U64)};
    static const wb_type_desc type = WB_RESOURCE(Relay, fields);
    wb_resource_desc desc = {.struct_size = sizeof desc, .methods = METHODS, .method_count = WB_COUNT(METHODS)};
    wb_status status = wb_register_all(wb_app_world(app), &type, 1, &desc.type);
    if (status == WB_OK) status = wb_app_resource_define(app, &desc);
    return status == WB_OK ? wb_app_resource_set(app, desc.type, &(Relay){app}) : status;
}

static const wb_plugin_desc PLUGINS[] = {{.struct_size = sizeof(wb_plugin_desc), .name = "Relay", .build = build}};
WB_MODULE(PLUGINS, NULL)

// The standard plugin "Transform": its types, its system and its reflected methods.
#include "plugins/transform/plugin.h"

#include "plugins/transform/propagate.h"

typedef struct service {
    wbi_transforms transforms;
    wb_app app;
    wb_allocator allocator;
} service;

// Values are read and written as the structs of transform.h.
static wb_status check_types(const service *self) {
    wb_world world = wb_app_world(self->app);
    bool local_fits = wb_type_describe(world, self->transforms.local)->size == sizeof(wb_local_transform);
    if (local_fits && wb_type_describe(world, self->transforms.global)->size == sizeof(wb_world_transform))
        return WB_OK;
    return wbi_fail(WB_ERROR_TYPE, "%s was redefined: the plugin needs it as it was",
                    local_fits ? "WorldTransform" : "LocalTransform");
}

static wb_status update(service *self) {
    WBI_TRY(check_types(self));
    WBI_TRY(wbi_transforms_bind(&self->transforms, wb_app_world(self->app)));
    return wbi_transforms_update(&self->transforms);
}

static wb_status run(void *user, void *const *args) {
    (void)user;
    return update(args[0]);
}

static wb_status position(service *self, wb_entity entity, float *x, float *y, float *z) {
    WBI_TRY(check_types(self));
    const wb_world_transform *global = wb_get(wb_app_world(self->app), entity, self->transforms.global);
    if (!global) return wb_last_status();
    *x = global->matrix[12];
    *y = global->matrix[13];
    *z = global->matrix[14];
    return WB_OK;
}

static void release(void *object) {
    service *self = object;
    wb_allocator allocator = self->allocator;
    wbi_transforms_free(&self->transforms);
    wbi_free(&allocator, self);
}

enum { LOCAL, GLOBAL, RESOURCE, TYPE_COUNT };

static wb_status register_types(wb_world world, wb_type *ids) {
    static const wb_field_desc local_fields[] = {WB_ARRAY_FIELD(wb_local_transform, position, WB_F32),
                                                 WB_ARRAY_FIELD(wb_local_transform, rotation, WB_F32),
                                                 WB_ARRAY_FIELD(wb_local_transform, scale, WB_F32)};
    static const wb_field_desc global_fields[] = {WB_ARRAY_FIELD(wb_world_transform, matrix, WB_F32)};
    static const wb_local_transform unmoved = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    static const wb_world_transform identity = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    static const wb_type_desc types[TYPE_COUNT] = {
        [LOCAL] = {WB_NAMED(LocalTransform, WB_CATEGORY_COMPONENT), sizeof unmoved, local_fields,
                   WB_COUNT(local_fields), WB_TYPE_TRACKED, .default_value = &unmoved},
        [GLOBAL] = {WB_NAMED(WorldTransform, WB_CATEGORY_COMPONENT), sizeof identity, global_fields,
                    WB_COUNT(global_fields), WB_TYPE_TRACKED, .default_value = &identity},
        [RESOURCE] = {WB_NAMED(Transforms, WB_CATEGORY_RESOURCE)},
    };
    return wb_register_all(world, types, TYPE_COUNT, ids);
}

static wb_status define_resource(wb_app app, wb_type type) {
    static const wb_method_param_desc position_params[] = {
        WB_ARG("entity", WB_ENTITY, 0), WB_ARG("x", WB_F32, WB_ARG_RESULT), WB_ARG("y", WB_F32, WB_ARG_RESULT),
        WB_ARG("z", WB_F32, WB_ARG_RESULT)};
    static const wb_method_desc methods[] = {
        {sizeof(wb_method_desc), "update", WB_FUNCTION(update), .doc = "Brings every WorldTransform up to date now."},
        WB_METHOD("position", position, position_params, "Where an entity was in the world at the last update.",
                  .flags = WB_METHOD_READ_ONLY),
    };
    const wb_resource_desc resource = {
        sizeof resource, type, 0, methods, WB_COUNT(methods), .doc = "Places entities in space along ChildOf."};
    return wb_app_resource_define(app, &resource);
}

static wb_status build(void *user, wb_app app) {
    (void)user;
    wb_type ids[TYPE_COUNT];
    wb_app_info info = {.struct_size = sizeof info};
    WBI_TRY(wb_app_describe(app, &info));
    WBI_TRY(register_types(wb_app_world(app), ids));
    WBI_TRY(define_resource(app, ids[RESOURCE]));
    service *self = wbi_alloc(info.allocator, sizeof *self);
    if (!self) return WB_ERROR_MEMORY;
    *self =
        (service){{.allocator = &self->allocator, .local = ids[LOCAL], .global = ids[GLOBAL]}, app, *info.allocator};
    wb_status status = wb_app_resource_insert(app, ids[RESOURCE], NULL, self, release, 0);
    if (status != WB_OK) {
        release(self);
        return status;
    }
    WBI_TRY(wbi_transforms_bind(&self->transforms, wb_app_world(app)));
    const wb_param_desc object = WB_PARAM(WB_PARAM_OBJECT, ids[RESOURCE]);
    return wb_system_add(app, &(wb_system_desc){sizeof(wb_system_desc), "Transform.update", WB_POST_UPDATE,
                                                .callback = run, .params = &object, .param_count = 1});
}

const wb_plugin_desc *wbi_transform_plugin(void) {
    static const wb_plugin_desc plugin = {sizeof plugin, "Transform", build};
    return &plugin;
}

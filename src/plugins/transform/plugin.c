// The standard plugin "Transform": its types, its system and its reflected methods.
#include "plugins/transform/plugin.h"

#include "plugins/service.h"
#include "plugins/transform/propagate.h"

typedef struct placer {
    wbi_service service;
    wbi_transforms transforms;
} placer;

static wb_status update(placer *self) {
    WBI_TRY(wbi_transforms_bind(&self->transforms, wb_app_world(self->service.app)));
    return wbi_transforms_update(&self->transforms);
}

static wb_status run(void *user, void *const *args) {
    (void)user;
    return update(args[0]);
}

static wb_status position(placer *self, wb_entity entity, float *x, float *y, float *z) {
    const wb_world_transform *global = wb_get(wb_app_world(self->service.app), entity, self->transforms.global);
    if (!global) return wb_last_status();
    *x = global->matrix[12];
    *y = global->matrix[13];
    *z = global->matrix[14];
    return WB_OK;
}

static void close_placer(void *object) {
    placer *self = object;
    wbi_transforms_free(&self->transforms);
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
        [LOCAL] = {WBI_DATA(LocalTransform, COMPONENT, WB_TYPE_TRACKED, wb_local_transform, local_fields),
                   .default_value = &unmoved,
                   .doc = "Scale, then rotate by the quaternion x, y, z, w, then move. It is relative to the parent if "
                          "that has one too."},
        [GLOBAL] = {WBI_DATA(WorldTransform, COMPONENT, WB_TYPE_TRACKED, wb_world_transform, global_fields),
                    .default_value = &identity,
                    .doc = "Where an entity with a LocalTransform was at the last update, column-major. Only the "
                           "plugin writes it."},
        [RESOURCE] = {WBI_TYPE(Transform, RESOURCE, 0)},
    };
    return wb_register_all(world, types, TYPE_COUNT, ids);
}

static placer *publish(wb_app app, wb_type type) {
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
    return wbi_service_publish(app, &resource, sizeof(placer), close_placer);
}

static wb_status build(void *user, wb_app app) {
    (void)user;
    wb_type ids[TYPE_COUNT];
    WBI_TRY(register_types(wb_app_world(app), ids));
    placer *self = publish(app, ids[RESOURCE]);
    if (!self) return wb_last_status();
    self->transforms =
        (wbi_transforms){.allocator = &self->service.allocator, .local = ids[LOCAL], .global = ids[GLOBAL]};
    WBI_TRY(wbi_transforms_bind(&self->transforms, wb_app_world(app)));
    const wb_param_desc object = WB_PARAM(WB_PARAM_OBJECT, ids[RESOURCE]);
    return wb_system_add(app, &(wb_system_desc){sizeof(wb_system_desc), "Transform.update", WB_POST_UPDATE,
                                                .callback = run, .params = &object, .param_count = 1});
}

const wb_plugin_desc *wbi_transform_plugin(void) {
    static const wb_plugin_desc plugin = {sizeof plugin, "Transform", build};
    return &plugin;
}

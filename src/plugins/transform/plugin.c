// Builds the plugin "Transform": its types, its resource and its system.
#include "plugins/transform/plugin.h"

wb_status wbi_placer_update(wbi_placer *self) {
    WBI_TRY(wbi_transforms_bind(&self->transforms, wb_app_world(self->service.app)));
    return wbi_transforms_update(&self->transforms);
}

static wb_status run(void *user, void *const *args) {
    (void)user;
    return wbi_placer_update(args[0]);
}

static void close_placer(void *object) {
    wbi_placer *self = object;
    wbi_transforms_free(&self->transforms);
    wbi_array_free(&self->service.allocator, &self->results);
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

static wb_status build(void *user, wb_app app) {
    (void)user;
    wb_type ids[TYPE_COUNT];
    WBI_TRY(register_types(wb_app_world(app), ids));
    const wb_resource_desc resource = wbi_transform_describe(ids[RESOURCE]);
    wbi_placer *self = wbi_service_publish(app, &resource, sizeof *self, close_placer);
    if (!self) return wb_last_status();
    self->transforms =
        (wbi_transforms){.allocator = &self->service.allocator, .local = ids[LOCAL], .global = ids[GLOBAL]};
    WBI_TRY(wbi_transforms_bind(&self->transforms, wb_app_world(app)));
    const wb_param_desc object = WB_PARAM(WB_PARAM_OBJECT, ids[RESOURCE]);
    return wb_system_add(app, &(wb_system_desc){sizeof(wb_system_desc), "Transform.update", WB_POST_UPDATE,
                                                .callback = run, .params = &object, .param_count = 1, .only_with = ids,
                                                .only_with_count = GLOBAL + 1});
}

const wb_plugin_desc *wbi_transform_plugin(void) {
    static const wb_plugin_desc plugin = {sizeof plugin, "Transform", build};
    return &plugin;
}

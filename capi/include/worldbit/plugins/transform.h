/// The plugin Transform; see wrapper.h. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit.
// clang-format off
// NOLINTBEGIN
#ifndef WORLDBIT_PLUGINS_TRANSFORM_H
#define WORLDBIT_PLUGINS_TRANSFORM_H

#include <worldbit/wrapper.h>

/// The component "wb.LocalTransform". Scale, then rotate by the quaternion x, y, z, w, then move. It is relative to the
/// parent if that has one too. worldbit.h declares wb_local_transform.

/// The component "wb.WorldTransform". Where an entity with a LocalTransform was at the last update, column-major. Only
/// the plugin writes it. worldbit.h declares wb_world_transform.

/// The resource "wb.Transform". Places entities in space along ChildOf.

/// Brings every WorldTransform up to date now.
static inline wb_status wb_transform_update(wb_app app) {
    wb_wrapper call = {app, WB_OK};
    return wb_wrapper_call(&call, "wb.Transform", "update", NULL, 0);
}

/// Where an entity was in the world at the last update.
static inline wb_status wb_transform_position(wb_app app, wb_entity entity, float *x, float *y, float *z) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {
        wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_F32, x), wb_wrapper_value(WB_F32, y),
        wb_wrapper_value(WB_F32, z)};
    return wb_wrapper_call(&call, "wb.Transform", "position", args, 4);
}

#endif
// NOLINTEND

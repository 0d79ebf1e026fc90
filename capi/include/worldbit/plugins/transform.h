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

/// Where an entity is in the world.
static inline wb_status wb_transform_position(wb_app app, wb_entity entity, float *x, float *y, float *z) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {
        wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_F32, x), wb_wrapper_value(WB_F32, y),
        wb_wrapper_value(WB_F32, z)};
    return wb_wrapper_call(&call, "wb.Transform", "position", args, 4);
}

/// An entity's rotation in the world, as a quaternion of length 1.
static inline wb_status wb_transform_rotation(wb_app app, wb_entity entity, float *x, float *y, float *z, float *w) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {
        wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_F32, x), wb_wrapper_value(WB_F32, y),
        wb_wrapper_value(WB_F32, z), wb_wrapper_value(WB_F32, w)};
    return wb_wrapper_call(&call, "wb.Transform", "rotation", args, 5);
}

/// An entity's heading in the world, from -pi to pi.
/// - `angle`: In radians about z, from x towards y.
static inline wb_status wb_transform_angle(wb_app app, wb_entity entity, float *angle) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_F32, angle)};
    return wb_wrapper_call(&call, "wb.Transform", "angle", args, 2);
}

/// The lengths of an entity's axes in the world. A mirrored one is negative.
static inline wb_status wb_transform_scale(wb_app app, wb_entity entity, float *x, float *y, float *z) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {
        wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_F32, x), wb_wrapper_value(WB_F32, y),
        wb_wrapper_value(WB_F32, z)};
    return wb_wrapper_call(&call, "wb.Transform", "scale", args, 4);
}

typedef struct wb_transform_to_world_options {
    float z;
} wb_transform_to_world_options;

/// Where a point of an entity's own space is in the world.
static inline wb_status wb_transform_to_world(
    wb_app app, wb_entity entity, float x, float y, const wb_transform_to_world_options *options, float *world_x,
    float *world_y, float *world_z) {
    wb_wrapper call = {app, WB_OK};
    wb_transform_to_world_options usual;
    if (!options) options = (wb_transform_to_world_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_F32, &x), wb_wrapper_value(WB_F32, &y),
        wb_wrapper_value(WB_F32, &options->z), wb_wrapper_value(WB_F32, world_x), wb_wrapper_value(WB_F32, world_y),
        wb_wrapper_value(WB_F32, world_z)};
    return wb_wrapper_call(&call, "wb.Transform", "to_world", args, 7);
}

typedef struct wb_transform_to_local_options {
    float z;
} wb_transform_to_local_options;

/// Where a point of the world is in an entity's own space.
static inline wb_status wb_transform_to_local(
    wb_app app, wb_entity entity, float x, float y, const wb_transform_to_local_options *options, float *local_x,
    float *local_y, float *local_z) {
    wb_wrapper call = {app, WB_OK};
    wb_transform_to_local_options usual;
    if (!options) options = (wb_transform_to_local_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_F32, &x), wb_wrapper_value(WB_F32, &y),
        wb_wrapper_value(WB_F32, &options->z), wb_wrapper_value(WB_F32, local_x), wb_wrapper_value(WB_F32, local_y),
        wb_wrapper_value(WB_F32, local_z)};
    return wb_wrapper_call(&call, "wb.Transform", "to_local", args, 7);
}

/// Where each entity is in the world.
/// - `positions`: Rows of 3; the count is of items.
static inline wb_status wb_transform_position_many(
    wb_app app, const wb_entity *entities, uint64_t entities_count, const float **positions,
    uint64_t *positions_count) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_buffer(WB_ENTITY, entities, entities_count), wb_wrapper_result(WB_F32)};
    if (wb_wrapper_call(&call, "wb.Transform", "position_many", args, 2) < WB_OK) return call.status;
    if (positions) *positions = (const float *)args[1].data;
    if (positions_count) *positions_count = args[1].count;
    return call.status;
}

/// Each entity's heading in the world.
static inline wb_status wb_transform_angle_many(
    wb_app app, const wb_entity *entities, uint64_t entities_count, const float **angles, uint64_t *angles_count) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_buffer(WB_ENTITY, entities, entities_count), wb_wrapper_result(WB_F32)};
    if (wb_wrapper_call(&call, "wb.Transform", "angle_many", args, 2) < WB_OK) return call.status;
    if (angles) *angles = (const float *)args[1].data;
    if (angles_count) *angles_count = args[1].count;
    return call.status;
}

typedef struct wb_transform_set_position_options {
    float z;
} wb_transform_set_position_options;

/// Moves an entity to a point of the world.
static inline wb_status wb_transform_set_position(
    wb_app app, wb_entity entity, float x, float y, const wb_transform_set_position_options *options) {
    wb_wrapper call = {app, WB_OK};
    wb_transform_set_position_options usual;
    if (!options) options = (wb_transform_set_position_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_F32, &x), wb_wrapper_value(WB_F32, &y),
        wb_wrapper_value(WB_F32, &options->z)};
    return wb_wrapper_call(&call, "wb.Transform", "set_position", args, 4);
}

/// Moves each entity to its point of the world; all of them or none.
/// - `positions`: Rows of 3; the count is of items.
static inline wb_status wb_transform_set_position_many(
    wb_app app, const wb_entity *entities, uint64_t entities_count, const float *positions, uint64_t positions_count) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {
        wb_wrapper_buffer(WB_ENTITY, entities, entities_count), wb_wrapper_buffer(WB_F32, positions, positions_count)};
    return wb_wrapper_call(&call, "wb.Transform", "set_position_many", args, 2);
}

/// Gives an entity a rotation in the world, as a quaternion of any length.
static inline wb_status wb_transform_set_rotation(wb_app app, wb_entity entity, float x, float y, float z, float w) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {
        wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_F32, &x), wb_wrapper_value(WB_F32, &y),
        wb_wrapper_value(WB_F32, &z), wb_wrapper_value(WB_F32, &w)};
    return wb_wrapper_call(&call, "wb.Transform", "set_rotation", args, 5);
}

/// Gives an entity a heading in the world.
/// - `angle`: In radians about z, from x towards y.
static inline wb_status wb_transform_set_angle(wb_app app, wb_entity entity, float angle) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_F32, &angle)};
    return wb_wrapper_call(&call, "wb.Transform", "set_angle", args, 2);
}

typedef struct wb_transform_place_2d_options {
    float angle; ///< In radians about z, from x towards y.
    const float *scale; ///< NULL means 1.0f.
} wb_transform_place_2d_options;

/// Sets or adds an entity's LocalTransform, which is relative to its parent. It keeps its z.
static inline wb_status wb_transform_place_2d(
    wb_app app, wb_entity entity, float x, float y, const wb_transform_place_2d_options *options) {
    wb_wrapper call = {app, WB_OK};
    wb_transform_place_2d_options usual;
    if (!options) options = (wb_transform_place_2d_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_F32, &x), wb_wrapper_value(WB_F32, &y),
        wb_wrapper_value(WB_F32, &options->angle), wb_wrapper_value(WB_F32, options->scale)};
    return wb_wrapper_call(&call, "wb.Transform", "place_2d", args, 5);
}

typedef struct wb_transform_reparent_options {
    wb_entity parent; ///< By default, none.
} wb_transform_reparent_options;

/// Gives an entity another parent, and keeps its pose in the world.
static inline wb_status wb_transform_reparent(
    wb_app app, wb_entity entity, const wb_transform_reparent_options *options) {
    wb_wrapper call = {app, WB_OK};
    wb_transform_reparent_options usual;
    if (!options) options = (wb_transform_reparent_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_ENTITY, &options->parent)};
    return wb_wrapper_call(&call, "wb.Transform", "reparent", args, 2);
}

#endif
// NOLINTEND

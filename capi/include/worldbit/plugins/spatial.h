/// The plugin Spatial; see wrapper.h. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit.
// clang-format off
// NOLINTBEGIN
#ifndef WORLDBIT_PLUGINS_SPATIAL_H
#define WORLDBIT_PLUGINS_SPATIAL_H

#include <worldbit/wrapper.h>

/// The resource "wb.Spatial". Finds entities by position: in a radius or a box, nearest, and in pairs.

typedef struct wb_spatial_add_index_options {
    const char *field; ///< An array, a struct, or numbers with commas between them. By default x, y and z, or position.
    wb_type with; ///< Only entities of this tag, component or kind.
    wb_type without; ///< Only entities that are not.
    const double *wrap; ///< For each axis, the length after which it repeats; 0 if it does not.
    uint64_t wrap_count;
    double cell_size; ///< It affects only speed. By default it follows the density.
} wb_spatial_add_index_options;

/// Indexes entities by position, in place of any index of that name.
/// - `component`: The one that holds the position.
static inline wb_status wb_spatial_add_index(
    wb_app app, const char *name, wb_type component, const wb_spatial_add_index_options *options) {
    wb_wrapper call = {app, WB_OK};
    wb_spatial_add_index_options usual;
    if (!options) options = (wb_spatial_add_index_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_STRING, name), wb_wrapper_value(WB_U32, &component),
        wb_wrapper_value(WB_STRING, options->field), wb_wrapper_value(WB_U32, &options->with),
        wb_wrapper_value(WB_U32, &options->without), wb_wrapper_buffer(WB_F64, options->wrap, options->wrap_count),
        wb_wrapper_value(WB_F64, &options->cell_size)};
    return wb_wrapper_call(&call, "wb.Spatial", "add_index", args, 7);
}

/// Frees an index.
static inline wb_status wb_spatial_remove_index(wb_app app, const char *index) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, index)};
    return wb_wrapper_call(&call, "wb.Spatial", "remove_index", args, 1);
}

/// All of an index's entities, in slot order, as a query with the same terms has them.
static inline wb_status wb_spatial_entities(
    wb_app app, const char *index, const wb_entity **entities, uint64_t *entities_count) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_STRING, index), wb_wrapper_result(WB_ENTITY)};
    if (wb_wrapper_call(&call, "wb.Spatial", "entities", args, 2) < WB_OK) return call.status;
    if (entities) *entities = (const wb_entity *)args[1].data;
    if (entities_count) *entities_count = args[1].count;
    return call.status;
}

/// Where each entity is among the index's entities; -1 if it is not.
static inline wb_status wb_spatial_rows(
    wb_app app, const char *index, const wb_entity *entities, uint64_t entities_count, const int32_t **rows,
    uint64_t *rows_count) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {
        wb_wrapper_value(WB_STRING, index), wb_wrapper_buffer(WB_ENTITY, entities, entities_count),
        wb_wrapper_result(WB_I32)};
    if (wb_wrapper_call(&call, "wb.Spatial", "rows", args, 3) < WB_OK) return call.status;
    if (rows) *rows = (const int32_t *)args[2].data;
    if (rows_count) *rows_count = args[2].count;
    return call.status;
}

/// The entities within a distance of a point, in slot order.
/// - `point`: As many numbers as the index has coordinates.
/// - `radius`: A distance of exactly this counts.
static inline wb_status wb_spatial_radius(
    wb_app app, const char *index, const double *point, uint64_t point_count, double radius, const wb_entity **entities,
    uint64_t *entities_count) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {
        wb_wrapper_value(WB_STRING, index), wb_wrapper_buffer(WB_F64, point, point_count),
        wb_wrapper_value(WB_F64, &radius), wb_wrapper_result(WB_ENTITY)};
    if (wb_wrapper_call(&call, "wb.Spatial", "radius", args, 4) < WB_OK) return call.status;
    if (entities) *entities = (const wb_entity *)args[3].data;
    if (entities_count) *entities_count = args[3].count;
    return call.status;
}

/// The entities within a distance of each point, one answer after another.
/// - `points`: A row of coordinates for each.
/// - `radius`: A distance of exactly this counts.
/// - `offsets`: The answer to query i is from offsets[i] up to offsets[i + 1].
static inline wb_status wb_spatial_radius_many(
    wb_app app, const char *index, const double *points, uint64_t points_count, double radius,
    const wb_entity **entities, uint64_t *entities_count, const int32_t **offsets, uint64_t *offsets_count) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {
        wb_wrapper_value(WB_STRING, index), wb_wrapper_buffer(WB_F64, points, points_count),
        wb_wrapper_value(WB_F64, &radius), wb_wrapper_result(WB_ENTITY), wb_wrapper_result(WB_I32)};
    if (wb_wrapper_call(&call, "wb.Spatial", "radius_many", args, 5) < WB_OK) return call.status;
    if (entities) *entities = (const wb_entity *)args[3].data;
    if (entities_count) *entities_count = args[3].count;
    if (offsets) *offsets = (const int32_t *)args[4].data;
    if (offsets_count) *offsets_count = args[4].count;
    return call.status;
}

/// The entities in a box, its faces included, in slot order.
/// - `low`: As many numbers as the index has coordinates.
/// - `high`: As many numbers as the index has coordinates.
static inline wb_status wb_spatial_box(
    wb_app app, const char *index, const double *low, uint64_t low_count, const double *high, uint64_t high_count,
    const wb_entity **entities, uint64_t *entities_count) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {
        wb_wrapper_value(WB_STRING, index), wb_wrapper_buffer(WB_F64, low, low_count),
        wb_wrapper_buffer(WB_F64, high, high_count), wb_wrapper_result(WB_ENTITY)};
    if (wb_wrapper_call(&call, "wb.Spatial", "box", args, 4) < WB_OK) return call.status;
    if (entities) *entities = (const wb_entity *)args[3].data;
    if (entities_count) *entities_count = args[3].count;
    return call.status;
}

/// The entities in each box, one answer after another.
/// - `lows`: A row of coordinates for each.
/// - `highs`: A row of coordinates for each.
/// - `offsets`: The answer to query i is from offsets[i] up to offsets[i + 1].
static inline wb_status wb_spatial_box_many(
    wb_app app, const char *index, const double *lows, uint64_t lows_count, const double *highs, uint64_t highs_count,
    const wb_entity **entities, uint64_t *entities_count, const int32_t **offsets, uint64_t *offsets_count) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {
        wb_wrapper_value(WB_STRING, index), wb_wrapper_buffer(WB_F64, lows, lows_count),
        wb_wrapper_buffer(WB_F64, highs, highs_count), wb_wrapper_result(WB_ENTITY), wb_wrapper_result(WB_I32)};
    if (wb_wrapper_call(&call, "wb.Spatial", "box_many", args, 5) < WB_OK) return call.status;
    if (entities) *entities = (const wb_entity *)args[3].data;
    if (entities_count) *entities_count = args[3].count;
    if (offsets) *offsets = (const int32_t *)args[4].data;
    if (offsets_count) *offsets_count = args[4].count;
    return call.status;
}

typedef struct wb_spatial_nearest_options {
    const uint32_t *count; ///< NULL means 1.
    const double *max_distance; ///< NULL means INFINITY.
    wb_entity exclude; ///< One to pass over.
} wb_spatial_nearest_options;

/// Up to `count` entities, the nearest to a point first. Ties are in slot order.
/// - `point`: As many numbers as the index has coordinates.
static inline wb_status wb_spatial_nearest(
    wb_app app, const char *index, const double *point, uint64_t point_count, const wb_spatial_nearest_options *options,
    const wb_entity **entities, uint64_t *entities_count, const double **distances, uint64_t *distances_count) {
    wb_wrapper call = {app, WB_OK};
    wb_spatial_nearest_options usual;
    if (!options) options = (wb_spatial_nearest_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_STRING, index), wb_wrapper_buffer(WB_F64, point, point_count),
        wb_wrapper_value(WB_U32, options->count), wb_wrapper_value(WB_F64, options->max_distance),
        wb_wrapper_value(WB_ENTITY, &options->exclude), wb_wrapper_result(WB_ENTITY), wb_wrapper_result(WB_F64)};
    if (wb_wrapper_call(&call, "wb.Spatial", "nearest", args, 7) < WB_OK) return call.status;
    if (entities) *entities = (const wb_entity *)args[5].data;
    if (entities_count) *entities_count = args[5].count;
    if (distances) *distances = (const double *)args[6].data;
    if (distances_count) *distances_count = args[6].count;
    return call.status;
}

typedef struct wb_spatial_nearest_many_options {
    const uint32_t *count; ///< NULL means 1.
    const double *max_distance; ///< NULL means INFINITY.
} wb_spatial_nearest_many_options;

/// A row of the `count` nearest for each point. A short row ends in zeros and infinities.
/// - `points`: A row of coordinates for each.
static inline wb_status wb_spatial_nearest_many(
    wb_app app, const char *index, const double *points, uint64_t points_count,
    const wb_spatial_nearest_many_options *options, const wb_entity **entities, uint64_t *entities_count,
    const double **distances, uint64_t *distances_count) {
    wb_wrapper call = {app, WB_OK};
    wb_spatial_nearest_many_options usual;
    if (!options) options = (wb_spatial_nearest_many_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_STRING, index), wb_wrapper_buffer(WB_F64, points, points_count),
        wb_wrapper_value(WB_U32, options->count), wb_wrapper_value(WB_F64, options->max_distance),
        wb_wrapper_result(WB_ENTITY), wb_wrapper_result(WB_F64)};
    if (wb_wrapper_call(&call, "wb.Spatial", "nearest_many", args, 6) < WB_OK) return call.status;
    if (entities) *entities = (const wb_entity *)args[4].data;
    if (entities_count) *entities_count = args[4].count;
    if (distances) *distances = (const double *)args[5].data;
    if (distances_count) *distances_count = args[5].count;
    return call.status;
}

typedef struct wb_spatial_neighbors_options {
    const uint32_t *count; ///< NULL means 1.
    const double *max_distance; ///< NULL means INFINITY.
    const char *other; ///< A second index, in which to look.
} wb_spatial_neighbors_options;

/// The same for each of the index's own entities, which is never its own neighbor.
static inline wb_status wb_spatial_neighbors(
    wb_app app, const char *index, const wb_spatial_neighbors_options *options, const wb_entity **entities,
    uint64_t *entities_count, const double **distances, uint64_t *distances_count) {
    wb_wrapper call = {app, WB_OK};
    wb_spatial_neighbors_options usual;
    if (!options) options = (wb_spatial_neighbors_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_STRING, index), wb_wrapper_value(WB_U32, options->count),
        wb_wrapper_value(WB_F64, options->max_distance), wb_wrapper_value(WB_STRING, options->other),
        wb_wrapper_result(WB_ENTITY), wb_wrapper_result(WB_F64)};
    if (wb_wrapper_call(&call, "wb.Spatial", "neighbors", args, 6) < WB_OK) return call.status;
    if (entities) *entities = (const wb_entity *)args[4].data;
    if (entities_count) *entities_count = args[4].count;
    if (distances) *distances = (const double *)args[5].data;
    if (distances_count) *distances_count = args[5].count;
    return call.status;
}

typedef struct wb_spatial_pairs_options {
    const char *other; ///< A second index, in which to look.
} wb_spatial_pairs_options;

/// The pairs within a distance, in slot order of the first and then of the second. Without `other`, each comes once,
/// with the lower slot first.
/// - `radius`: A distance of exactly this counts.
static inline wb_status wb_spatial_pairs(
    wb_app app, const char *index, double radius, const wb_spatial_pairs_options *options, const wb_entity **first,
    uint64_t *first_count, const wb_entity **second, uint64_t *second_count) {
    wb_wrapper call = {app, WB_OK};
    wb_spatial_pairs_options usual;
    if (!options) options = (wb_spatial_pairs_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_STRING, index), wb_wrapper_value(WB_F64, &radius),
        wb_wrapper_value(WB_STRING, options->other), wb_wrapper_result(WB_ENTITY), wb_wrapper_result(WB_ENTITY)};
    if (wb_wrapper_call(&call, "wb.Spatial", "pairs", args, 5) < WB_OK) return call.status;
    if (first) *first = (const wb_entity *)args[3].data;
    if (first_count) *first_count = args[3].count;
    if (second) *second = (const wb_entity *)args[4].data;
    if (second_count) *second_count = args[4].count;
    return call.status;
}

#endif
// NOLINTEND

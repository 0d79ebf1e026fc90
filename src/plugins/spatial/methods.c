// The reflected methods of Spatial: they check their arguments, refresh the index, and hand an answer out.
#include "plugins/spatial/plugin.h"

#define WRONG(...) wbi_fail(WB_ERROR_ARGUMENT, __VA_ARGS__)
#define HAND_OUT(result, array) ((result)->data = (array).items, (result)->count = (array).count)

static wb_status check_length(const char *name, double length, double most) {
    if (length >= 0 && length <= most) return WB_OK;
    return WRONG("`%s` is %g: give a length from 0 to %g", name, length, most);
}

static wb_status add_index(wbi_spatial *self, const char *name, wb_type component, const char *field, wb_type with,
                           wb_type without, const wb_argument *wrap, double cell_size) {
    if (!*name) return WRONG("`name` is empty: give the index a name to ask for");
    if (wrap->count > 3) return WRONG("`wrap` has %" PRIu64 " sizes: give one for each coordinate", wrap->count);
    WBI_TRY(check_length("cell_size", cell_size, WBI_GRID_EXTENT));
    wbi_index_desc desc = {name, field, component, with, without, cell_size, .wrap_count = (uint32_t)wrap->count};
    for (uint32_t axis = 0; axis < desc.wrap_count; axis++) {
        desc.wrap[axis] = ((const double *)wrap->data)[axis];
        WBI_TRY(check_length("wrap", desc.wrap[axis], WBI_GRID_EXTENT));
    }
    return wbi_spatial_add(self, &desc);
}

static wb_status find(const wbi_spatial *self, const char *name, uint32_t *at) {
    *at = wbi_spatial_find(self, name);
    if (*at < self->indexes.count) return WB_OK;
    return wbi_fail(WB_ERROR_MISSING, "there is no index '%s': make it with add_index", name);
}

static wb_status remove_index(wbi_spatial *self, const char *name) {
    uint32_t at;
    WBI_TRY(find(self, name, &at));
    wbi_index_destroy(self->indexes.items[at]);
    wbi_array_erase(&self->indexes, at);
    return WB_OK;
}

static wb_status open_index(const wbi_spatial *self, const char *name, wbi_index **index) {
    uint32_t at;
    WBI_TRY(find(self, name, &at));
    *index = self->indexes.items[at];
    return wbi_index_refresh(*index, wb_app_world(self->service.app));
}

// `*other` is `*index` if it is not named.
static wb_status open_both(const wbi_spatial *self, const char *name, const char *other_name, wbi_index **index,
                           wbi_index **other) {
    WBI_TRY(open_index(self, name, index));
    *other = *index;
    if (*other_name) WBI_TRY(open_index(self, other_name, other));
    bool alike = (*index)->position.dimensions == (*other)->position.dimensions;
    for (int axis = 0; axis < 3; axis++) alike &= (*index)->grid.period[axis] == (*other)->grid.period[axis];
    if (alike) return WB_OK;
    return WRONG("'%s' and '%s' are different spaces: give them as many coordinates, and the same `wrap`", name,
                 other_name);
}

static wb_status read_points(const wbi_index *index, const char *name, const wb_argument *buffer, wbi_points *points) {
    uint32_t dimensions = index->position.dimensions;
    uint64_t row = buffer->width ? buffer->width : dimensions;
    if (buffer->count % dimensions || row != dimensions) {
        return WRONG("`%s` has %" PRIu64 " numbers%s, but each point of '%s' has %u", name,
                     row != dimensions ? row : buffer->count, row != dimensions ? " in a row" : "", index->desc.name,
                     dimensions);
    }
    *points = (wbi_points){buffer->data, (uint32_t)(buffer->count / dimensions)};
    return wbi_answers_check(buffer->count / dimensions);
}

static wb_status read_point(const wbi_index *index, const char *name, const wb_argument *buffer, wbi_points *point) {
    *point = (wbi_points){buffer->data, 1};
    if (buffer->count == index->position.dimensions) return WB_OK;
    return WRONG("`%s` has %" PRIu64 " numbers, but a point of '%s' has %u", name, buffer->count, index->desc.name,
                 index->position.dimensions);
}

static wb_status entities(wbi_spatial *self, const char *name, wb_argument *found) {
    wbi_index *index;
    WBI_TRY(open_index(self, name, &index));
    WBI_TRY(wbi_index_settle(index));
    // A copy, since a later refresh may move the index's own list while `rows` is reading it.
    wbi_answer_ids *copy = &self->answers.entities;
    WBI_TRY(wbi_array_reserve(&self->service.allocator, copy, index->grid.entities.count));
    for (copy->count = 0; copy->count < index->grid.entities.count; copy->count++)
        copy->items[copy->count] = index->grid.entities.items[copy->count];
    HAND_OUT(found, *copy);
    return WB_OK;
}

static wb_status rows(wbi_spatial *self, const char *name, const wb_argument *ids, wb_argument *found) {
    wbi_index *index;
    WBI_TRY(open_index(self, name, &index));
    WBI_TRY(wbi_answer_rows(&self->answers, index, ids->data, ids->count));
    HAND_OUT(found, self->answers.rows);
    found->width = ids->width;
    return WB_OK;
}

// Here and in box_many, `offsets` is NULL for a query about one point.
static wb_status radius_many(wbi_spatial *self, const char *name, const wb_argument *centers, double length,
                             wb_argument *found, wb_argument *offsets) {
    wbi_index *index;
    wbi_points points;
    WBI_TRY(check_length("radius", length, INFINITY));
    WBI_TRY(open_index(self, name, &index));
    WBI_TRY(offsets ? read_points(index, "points", centers, &points) : read_point(index, "point", centers, &points));
    WBI_TRY(wbi_answer_balls(&self->answers, index, points, length));
    HAND_OUT(found, self->answers.entities);
    if (offsets) HAND_OUT(offsets, self->answers.offsets);
    return WB_OK;
}

static wb_status radius(wbi_spatial *self, const char *name, const wb_argument *center, double length,
                        wb_argument *found) {
    return radius_many(self, name, center, length, found, NULL);
}

static wb_status box_many(wbi_spatial *self, const char *name, const wb_argument *low, const wb_argument *high,
                          wb_argument *found, wb_argument *offsets) {
    wbi_index *index;
    wbi_points lows;
    wbi_points highs;
    WBI_TRY(open_index(self, name, &index));
    WBI_TRY(offsets ? read_points(index, "lows", low, &lows) : read_point(index, "low", low, &lows));
    WBI_TRY(offsets ? read_points(index, "highs", high, &highs) : read_point(index, "high", high, &highs));
    if (lows.count != highs.count)
        return WRONG("there are %u `lows` and %u `highs`: give two corners for each box", lows.count, highs.count);
    WBI_TRY(wbi_answer_boxes(&self->answers, index, lows, highs));
    HAND_OUT(found, self->answers.entities);
    if (offsets) HAND_OUT(offsets, self->answers.offsets);
    return WB_OK;
}

static wb_status box(wbi_spatial *self, const char *name, const wb_argument *low, const wb_argument *high,
                     wb_argument *found) {
    return box_many(self, name, low, high, found, NULL);
}

static wb_status check_nearness(wbi_nearness nearness) {
    if (nearness.count == 0) return WRONG("`count` is 0: ask for 1 or more");
    return check_length("max_distance", nearness.max_distance, INFINITY);
}

static void hand_out_rows(const wbi_answers *answers, uint32_t width, wb_argument *found, wb_argument *distances) {
    HAND_OUT(found, answers->entities);
    HAND_OUT(distances, answers->distances);
    found->width = distances->width = width;
}

static wb_status nearest(wbi_spatial *self, const char *name, const wb_argument *center, uint32_t count,
                         double max_distance, wb_entity exclude, wb_argument *found, wb_argument *distances) {
    wbi_index *index;
    wbi_points point;
    wbi_nearness nearness = {count, max_distance};
    WBI_TRY(check_nearness(nearness));
    WBI_TRY(open_index(self, name, &index));
    WBI_TRY(read_point(index, "point", center, &point));
    nearness.count = WBI_MIN(count, index->grid.entities.count + index->loose.count + 1);
    WBI_TRY(wbi_answer_nearest(&self->answers, index, point, nearness, exclude));
    hand_out_rows(&self->answers, 0, found, distances);
    while (found->count && !self->answers.entities.items[found->count - 1]) distances->count = --found->count;
    return WB_OK;
}

static wb_status nearest_many(wbi_spatial *self, const char *name, const wb_argument *centers, uint32_t count,
                              double max_distance, wb_argument *found, wb_argument *distances) {
    wbi_index *index;
    wbi_points points;
    const wbi_nearness nearness = {count, max_distance};
    WBI_TRY(check_nearness(nearness));
    WBI_TRY(open_index(self, name, &index));
    WBI_TRY(read_points(index, "points", centers, &points));
    WBI_TRY(wbi_answer_nearest(&self->answers, index, points, nearness, 0));
    hand_out_rows(&self->answers, count, found, distances);
    return WB_OK;
}

static wb_status neighbors(wbi_spatial *self, const char *name, uint32_t count, double max_distance,
                           const char *other_name, wb_argument *found, wb_argument *distances) {
    wbi_index *index;
    wbi_index *other;
    const wbi_nearness nearness = {count, max_distance};
    WBI_TRY(check_nearness(nearness));
    WBI_TRY(open_both(self, name, other_name, &index, &other));
    WBI_TRY(wbi_answer_neighbors(&self->answers, index, other, nearness));
    hand_out_rows(&self->answers, count, found, distances);
    return WB_OK;
}

static wb_status pairs(wbi_spatial *self, const char *name, double length, const char *other_name, wb_argument *first,
                       wb_argument *second) {
    wbi_index *index;
    wbi_index *other;
    WBI_TRY(check_length("radius", length, INFINITY));
    WBI_TRY(open_both(self, name, other_name, &index, &other));
    WBI_TRY(wbi_answer_pairs(&self->answers, index, *other_name ? other : NULL, length));
    HAND_OUT(first, self->answers.entities);
    HAND_OUT(second, self->answers.partners);
    return WB_OK;
}

static const uint32_t one = 1;
static const double unlimited = INFINITY;

#define INDEX WB_ARG("index", WB_STRING, 0)
#define POINT(name) WB_ARG(name, WB_F64, WB_ARG_BUFFER, .doc = "As many numbers as the index has coordinates.")
#define POINTS(name) WB_ARG(name, WB_F64, WB_ARG_BUFFER, .doc = "A row of coordinates for each.")
#define RADIUS WB_ARG("radius", WB_F64, 0, .doc = "A distance of exactly this counts.")
#define NEARNESS                                                                                                       \
    WB_ARG("count", WB_U32, WB_ARG_OPTIONAL, .default_value = &one),                                                   \
        WB_ARG("max_distance", WB_F64, WB_ARG_OPTIONAL, .default_value = &unlimited)
#define OTHER WB_ARG("other", WB_STRING, WB_ARG_OPTIONAL, .doc = "A second index, in which to look.")
#define IDS(name) WB_ARG(name, WB_ENTITY, WB_ARG_RESULT | WB_ARG_BUFFER)
#define OFFSETS                                                                                                        \
    WB_ARG("offsets", WB_I32, WB_ARG_RESULT | WB_ARG_BUFFER,                                                           \
           .doc = "The answer to query i is from offsets[i] up to offsets[i + 1].")
#define DISTANCES WB_ARG("distances", WB_F64, WB_ARG_RESULT | WB_ARG_BUFFER)
#define QUERY(name, doc) WB_METHOD(#name, name, name##_params, doc, .flags = WB_METHOD_READ_ONLY)

static const wb_method_param_desc add_params[] = {
    WB_ARG("name", WB_STRING, 0),
    WB_ARG("component", WB_U32, WB_ARG_TYPE, .doc = "The one that holds the position."),
    WB_ARG("field", WB_STRING, WB_ARG_OPTIONAL,
           .doc = "An array, a struct, or numbers with commas between them. By default x, y and z, or position."),
    WB_ARG("with", WB_U32, WB_ARG_TYPE | WB_ARG_OPTIONAL, .doc = "Only entities of this tag, component or kind."),
    WB_ARG("without", WB_U32, WB_ARG_TYPE | WB_ARG_OPTIONAL, .doc = "Only entities that are not."),
    WB_ARG("wrap", WB_F64, WB_ARG_BUFFER | WB_ARG_OPTIONAL,
           .doc = "For each axis, the length after which it repeats; 0 if it does not."),
    WB_ARG("cell_size", WB_F64, WB_ARG_OPTIONAL, .doc = "It affects only speed. By default it follows the density."),
};
static const wb_method_param_desc remove_params[] = {INDEX};
static const wb_method_param_desc entities_params[] = {INDEX, IDS("entities")};
static const wb_method_param_desc rows_params[] = {INDEX, WB_ARG("entities", WB_ENTITY, WB_ARG_BUFFER),
                                                   WB_ARG("rows", WB_I32, WB_ARG_RESULT | WB_ARG_BUFFER)};
static const wb_method_param_desc radius_params[] = {INDEX, POINT("point"), RADIUS, IDS("entities")};
static const wb_method_param_desc radius_many_params[] = {INDEX, POINTS("points"), RADIUS, IDS("entities"), OFFSETS};
static const wb_method_param_desc box_params[] = {INDEX, POINT("low"), POINT("high"), IDS("entities")};
static const wb_method_param_desc box_many_params[] = {INDEX, POINTS("lows"), POINTS("highs"), IDS("entities"),
                                                       OFFSETS};
static const wb_method_param_desc nearest_params[] = {
    INDEX,           POINT("point"),
    NEARNESS,        WB_ARG("exclude", WB_ENTITY, WB_ARG_OPTIONAL, .doc = "One to pass over."),
    IDS("entities"), DISTANCES};
static const wb_method_param_desc nearest_many_params[] = {INDEX, POINTS("points"), NEARNESS, IDS("entities"),
                                                           DISTANCES};
static const wb_method_param_desc neighbors_params[] = {INDEX, NEARNESS, OTHER, IDS("entities"), DISTANCES};
static const wb_method_param_desc pairs_params[] = {INDEX, RADIUS, OTHER, IDS("first"), IDS("second")};

static const wb_method_desc methods[] = {
    WB_METHOD("add_index", add_index, add_params, "Indexes entities by position, in place of any index of that name."),
    WB_METHOD("remove_index", remove_index, remove_params, "Frees an index."),
    QUERY(entities, "All of an index's entities, in slot order, as a query with the same terms has them."),
    QUERY(rows, "Where each entity is among the index's entities; -1 if it is not."),
    QUERY(radius, "The entities within a distance of a point, in slot order."),
    QUERY(radius_many, "The entities within a distance of each point, one answer after another."),
    QUERY(box, "The entities in a box, its faces included, in slot order."),
    QUERY(box_many, "The entities in each box, one answer after another."),
    QUERY(nearest, "Up to `count` entities, the nearest to a point first. Ties are in slot order."),
    QUERY(nearest_many, "A row of the `count` nearest for each point. A short row ends in zeros and infinities."),
    QUERY(neighbors, "The same for each of the index's own entities, which is never its own neighbor."),
    QUERY(pairs, "The pairs within a distance, in slot order of the first and then of the second. Without `other`, "
                 "each comes once, with the lower slot first."),
};

wb_resource_desc wbi_spatial_describe(wb_type resource) {
    return (wb_resource_desc){sizeof(wb_resource_desc), resource, .methods = methods, .method_count = WB_COUNT(methods),
                              .doc = "Finds entities by position: in a radius or a box, nearest, and in pairs."};
}

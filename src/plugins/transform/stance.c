// Working out poses from the top down, and converting between a pose's space and the world's.
#include "plugins/transform/stance.h"

#include "plugins/transform/matrix.h"

#include <math.h>

static const wbi_stance WORLD = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}, {0, 0, 0, 1}, {1, 1, 1}, true};

static void normalize(double *q) {
    double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    for (int i = 0; i < 4; i++) q[i] = length > 0 ? q[i] / length : WORLD.rotation[i];
}

// `b`, then `a`. `product` may be either.
static void turn(const double *a, const double *b, double *product) {
    const double q[4] = {
        a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
        a[3] * b[1] + a[1] * b[3] + a[2] * b[0] - a[0] * b[2],
        a[3] * b[2] + a[2] * b[3] + a[0] * b[1] - a[1] * b[0],
        a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
    };
    memcpy(product, q, sizeof q);
}

// A rotation as it looks in the mirrors of a space. Twice gives it back.
static void mirror(const wbi_stance *space, double *q) {
    for (int axis = 0; axis < 3; axis++) q[axis] *= space->signs[(axis + 1) % 3] * space->signs[(axis + 2) % 3];
}

// Makes a space into the pose of a local transform within it.
static void enter(wbi_stance *pose, const wb_local_transform *local) {
    wbi_matrix_place(pose->is_world ? NULL : pose->matrix, local, pose->matrix);
    double rotation[4] = {local->rotation[0], local->rotation[1], local->rotation[2], local->rotation[3]};
    normalize(rotation);
    mirror(pose, rotation);
    turn(pose->rotation, rotation, pose->rotation);
    for (int axis = 0; axis < 3; axis++) pose->signs[axis] *= local->scale[axis] < 0 ? -1 : 1;
    pose->is_world = false;
}

// Lists the ancestors that are yet to be worked out, and gives the space of the highest.
static wb_status climb(wbi_locator *l, wb_entity parent, wbi_stance *space) {
    const wbi_stance *known = NULL;
    l->lineage.count = 0;
    while (parent && !(known = wbi_map_get(&l->known, parent)) && wb_has(l->world, parent, l->local)) {
        if (l->lineage.count && l->lineage.items[l->lineage.count / 2] == parent)
            return wbi_fail(WB_ERROR_CYCLE, "entity %" PRIu64 " is its own ancestor: unlink it", parent);
        WBI_TRY(wbi_array_expect(l->allocator, &l->lineage, 1));
        wbi_array_push(&l->lineage, parent);
        parent = wb_target(l->world, parent, WB_CHILD_OF);
    }
    *space = known ? *known : WORLD;
    if (known || !parent || wb_entity_status(l->world, parent) != WB_ENTITY_UNLOADED) return WB_OK;
    return wbi_fail(WB_ERROR_UNLOADED, "the pose depends on entity %" PRIu64 ", which is unloaded: load it", parent);
}

wb_status wbi_locate_space(wbi_locator *l, wb_entity parent, wbi_stance *space) {
    WBI_TRY(climb(l, parent, space));
    while (l->lineage.count) {
        wb_entity entity = l->lineage.items[--l->lineage.count];
        enter(space, wb_get(l->world, entity, l->local));
        const float *target = wbi_map_get(&l->targets, entity);
        if (target) memcpy(&space->matrix[12], target, 3 * sizeof *target);
        if (!l->remembers) continue;
        WBI_TRY(wbi_map_expect(&l->known, l->allocator, 1));
        wbi_stance *kept = wbi_arena_copy(&l->poses, l->allocator, space, sizeof *space);
        if (!kept) return WB_ERROR_MEMORY;
        wbi_map_put(&l->known, entity, kept);
    }
    return WB_OK;
}

wb_status wbi_locate_local(wbi_locator *l, wb_entity entity, wb_local_transform *local, wbi_stance *space) {
    const wb_local_transform *own = wb_get(l->world, entity, l->local);
    if (!own) {
        wb_status status = wb_last_status();
        return status < WB_OK ? status : WB_ERROR_MISSING;
    }
    *local = *own;
    return wbi_locate_space(l, wb_target(l->world, entity, WB_CHILD_OF), space);
}

wb_status wbi_locate(wbi_locator *l, wb_entity entity, wbi_stance *pose) {
    wb_local_transform local;
    WBI_TRY(wbi_locate_local(l, entity, &local, pose));
    enter(pose, &local);
    return WB_OK;
}

void wbi_locator_free(wbi_locator *l) {
    wbi_map_free(&l->targets, l->allocator);
    wbi_map_free(&l->known, l->allocator);
    wbi_arena_free(&l->poses, l->allocator);
    wbi_array_free(l->allocator, &l->lineage);
}

void wbi_stance_scale(const wbi_stance *pose, float *scale) {
    for (size_t axis = 0; axis < 3; axis++) {
        const float *c = &pose->matrix[4 * axis];
        scale[axis] =
            (float)(pose->signs[axis] * sqrt((double)c[0] * c[0] + (double)c[1] * c[1] + (double)c[2] * c[2]));
    }
}

void wbi_stance_to_world(const wbi_stance *pose, const float *point, float *result) {
    const float *m = pose->matrix;
    for (int row = 0; row < 3; row++)
        result[row] = m[row] * point[0] + m[4 + row] * point[1] + m[8 + row] * point[2] + m[12 + row];
}

static double volume(const double *a, const double *b, const double *c) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0]);
}

wb_status wbi_stance_to_local(const wbi_stance *pose, wb_entity owner, const float *point, float *result) {
    double axes[3][3];
    double offset[3];
    for (int row = 0; row < 3; row++) {
        for (int axis = 0; axis < 3; axis++) axes[axis][row] = pose->matrix[4 * axis + row];
        offset[row] = (double)point[row] - pose->matrix[12 + row];
    }
    double whole = volume(axes[0], axes[1], axes[2]);
    for (int axis = 0; axis < 3; axis++) {
        result[axis] = whole != 0 ? (float)(volume(offset, axes[(axis + 1) % 3], axes[(axis + 2) % 3]) / whole) : NAN;
        if (isfinite(result[axis])) continue;
        return wbi_fail(WB_ERROR_RANGE,
                        "the point has no place in the space of entity %" PRIu64
                        ": give that and its ancestors finite transforms, with no scale of 0",
                        owner);
    }
    return WB_OK;
}

void wbi_stance_rotation_within(const wbi_stance *space, const double *rotation, float *result) {
    const double back[4] = {-space->rotation[0], -space->rotation[1], -space->rotation[2], space->rotation[3]};
    double q[4];
    turn(back, rotation, q);
    mirror(space, q);
    normalize(q);
    for (int i = 0; i < 4; i++) result[i] = (float)q[i];
}

wb_status wbi_stance_within(const wbi_stance *space, wb_entity parent, const wbi_stance *pose,
                            wb_local_transform *local) {
    *local = (wb_local_transform){.scale = {1, 1, 1}};
    WBI_TRY(wbi_stance_to_local(space, parent, &pose->matrix[12], local->position));
    wbi_stance_rotation_within(space, pose->rotation, local->rotation);
    wbi_stance unscaled = *space;
    enter(&unscaled, local);
    float inherited[3];
    wbi_stance_scale(&unscaled, inherited);
    wbi_stance_scale(pose, local->scale);
    for (int axis = 0; axis < 3; axis++) local->scale[axis] /= inherited[axis];
    return WB_OK;
}

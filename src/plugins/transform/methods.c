// The reflected methods of Transform: reading and setting poses in the world.
#include "base/trig.h"
#include "plugins/transform/plugin.h"
#include "plugins/transform/stance.h"

#include <math.h>

static wbi_locator locator_of(wbi_placer *self, bool remembers) {
    return (wbi_locator){&self->service.allocator, wb_app_world(self->service.app), self->transforms.local, remembers};
}

static wb_status done(wbi_locator *locator, wb_status status) {
    wbi_locator_free(locator);
    return status;
}

static wb_status pose_of(wbi_placer *self, wb_entity entity, wbi_stance *pose) {
    wbi_locator locator = locator_of(self, false);
    return done(&locator, wbi_locate(&locator, entity, pose));
}

static wb_status check_finite(const char *name, const float *numbers, uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        if (!isfinite(numbers[i]))
            return wbi_fail(WB_ERROR_ARGUMENT, "there is %g in %s: give finite numbers", (double)numbers[i], name);
    }
    return WB_OK;
}

static wb_status spread(const float *vector, float *x, float *y, float *z) {
    *x = vector[0];
    *y = vector[1];
    *z = vector[2];
    return WB_OK;
}

// Where its x axis points, seen from above.
static float angle_of(const wbi_stance *pose) {
    const double *q = pose->rotation;
    return (float)wbi_atan2(2 * (q[0] * q[1] + q[2] * q[3]), 1 - 2 * (q[1] * q[1] + q[2] * q[2]));
}

static wb_status position(wbi_placer *self, wb_entity entity, float *x, float *y, float *z) {
    wbi_stance pose;
    WBI_TRY(pose_of(self, entity, &pose));
    return spread(&pose.matrix[12], x, y, z);
}

static wb_status rotation(wbi_placer *self, wb_entity entity, float *x, float *y, float *z, float *w) {
    wbi_stance pose;
    WBI_TRY(pose_of(self, entity, &pose));
    *w = (float)pose.rotation[3];
    return spread((const float[]){(float)pose.rotation[0], (float)pose.rotation[1], (float)pose.rotation[2]}, x, y, z);
}

static wb_status angle(wbi_placer *self, wb_entity entity, float *radians) {
    wbi_stance pose;
    WBI_TRY(pose_of(self, entity, &pose));
    *radians = angle_of(&pose);
    return WB_OK;
}

static wb_status scale(wbi_placer *self, wb_entity entity, float *x, float *y, float *z) {
    wbi_stance pose;
    float factors[3];
    WBI_TRY(pose_of(self, entity, &pose));
    wbi_stance_scale(&pose, factors);
    return spread(factors, x, y, z);
}

static wb_status to_world(wbi_placer *self, wb_entity entity, float x, float y, float z, float *world_x, float *world_y,
                          float *world_z) {
    wbi_stance pose;
    float point[3];
    WBI_TRY(pose_of(self, entity, &pose));
    wbi_stance_to_world(&pose, (const float[]){x, y, z}, point);
    return spread(point, world_x, world_y, world_z);
}

static wb_status to_local(wbi_placer *self, wb_entity entity, float x, float y, float z, float *local_x, float *local_y,
                          float *local_z) {
    const float given[3] = {x, y, z};
    wbi_stance pose;
    float point[3];
    WBI_TRY(check_finite("the point", given, 3));
    WBI_TRY(pose_of(self, entity, &pose));
    WBI_TRY(wbi_stance_to_local(&pose, entity, given, point));
    return spread(point, local_x, local_y, local_z);
}

// Positions if `width` is 3, and angles if it is 1.
static wb_status read_many(wbi_placer *self, const wb_argument *entities, uint32_t width, wb_argument *result) {
    WBI_TRY(wbi_array_reserve(&self->service.allocator, &self->results, entities->count * width));
    wbi_locator locator = locator_of(self, true);
    for (uint64_t i = 0; i < entities->count; i++) {
        wbi_stance pose;
        wb_status status = wbi_locate(&locator, ((const wb_entity *)entities->data)[i], &pose);
        if (status != WB_OK) return done(&locator, status);
        if (width == 1) self->results.items[i] = angle_of(&pose);
        if (width == 3) memcpy(&self->results.items[3 * i], &pose.matrix[12], 3 * sizeof(float));
    }
    result->data = self->results.items;
    result->count = entities->count * width;
    return done(&locator, WB_OK);
}

static wb_status position_many(wbi_placer *self, const wb_argument *entities, wb_argument *positions) {
    return read_many(self, entities, 3, positions);
}

static wb_status angle_many(wbi_placer *self, const wb_argument *entities, wb_argument *angles) {
    return read_many(self, entities, 1, angles);
}

// An ancestor that is moved too is taken to be at its target, so the order of the entities does not matter.
static wb_status move_all(wbi_locator *locator, const wb_entity *entities, uint32_t count, float *points,
                          wb_local_transform *locals) {
    WBI_TRY(check_finite("the position", points, 3 * (uint64_t)count));
    WBI_TRY(wbi_map_expect(&locator->targets, locator->allocator, count > 1 ? count : 0));
    for (size_t i = 0; count > 1 && i < count; i++) wbi_map_put(&locator->targets, entities[i], &points[3 * i]);
    for (size_t i = 0; i < count; i++) {
        wbi_stance space;
        WBI_TRY(wbi_locate_local(locator, entities[i], &locals[i], &space));
        wb_entity parent = wb_target(locator->world, entities[i], WB_CHILD_OF);
        WBI_TRY(wbi_stance_to_local(&space, parent, &points[3 * i], locals[i].position));
    }
    return wb_set_many(locator->world, entities, count, locator->local, locals, sizeof *locals);
}

static wb_status set_position(wbi_placer *self, wb_entity entity, float x, float y, float z) {
    wbi_locator locator = locator_of(self, false);
    wb_local_transform local;
    return done(&locator, move_all(&locator, &entity, 1, (float[]){x, y, z}, &local));
}

static wb_status set_position_many(wbi_placer *self, const wb_argument *entities, const wb_argument *positions) {
    if (positions->count / 3 != entities->count || entities->count > UINT32_MAX) {
        return wbi_fail(WB_ERROR_ARGUMENT, "there are %" PRIu64 " entities and %" PRIu64 " positions: give one each",
                        entities->count, positions->count / 3);
    }
    if (entities->count == 0) return WB_OK;
    wb_local_transform *locals = wbi_alloc(&self->service.allocator, entities->count * sizeof *locals);
    if (!locals) return WB_ERROR_MEMORY;
    wbi_locator locator = locator_of(self, true);
    wb_status status = move_all(&locator, entities->data, (uint32_t)entities->count, positions->data, locals);
    wbi_free(&self->service.allocator, locals);
    return done(&locator, status);
}

static wb_status set_rotation(wbi_placer *self, wb_entity entity, float x, float y, float z, float w) {
    WBI_TRY(check_finite("the rotation", (const float[]){x, y, z, w}, 4));
    wbi_locator locator = locator_of(self, false);
    wb_local_transform local;
    wbi_stance space;
    WBI_TRY(done(&locator, wbi_locate_local(&locator, entity, &local, &space)));
    bool is_none = x == 0 && y == 0 && z == 0;
    wbi_stance_rotation_within(&space, (const double[]){x, y, z, is_none ? 1 : w}, local.rotation);
    return wb_set(locator.world, entity, locator.local, &local);
}

static wb_status about_z(float radians, float *quaternion) {
    double sine;
    double cosine;
    WBI_TRY(check_finite("`angle`", &radians, 1));
    wbi_sin_cos(radians / 2.0, &sine, &cosine);
    memcpy(quaternion, (const float[]){0, 0, (float)sine, (float)cosine}, 4 * sizeof *quaternion);
    return WB_OK;
}

static wb_status set_angle(wbi_placer *self, wb_entity entity, float radians) {
    float q[4];
    WBI_TRY(about_z(radians, q));
    return set_rotation(self, entity, q[0], q[1], q[2], q[3]);
}

static wb_status place_2d(wbi_placer *self, wb_entity entity, float x, float y, float radians, float factor) {
    wb_world world = wb_app_world(self->service.app);
    wb_local_transform local = {{x, y, 0}, .scale = {factor, factor, 1}};
    WBI_TRY(check_finite("the position", local.position, 2));
    WBI_TRY(check_finite("`scale`", &factor, 1));
    WBI_TRY(about_z(radians, local.rotation));
    const wb_local_transform *old = wb_get(world, entity, self->transforms.local);
    if (old) local.position[2] = old->position[2];
    return wb_set(world, entity, self->transforms.local, &local);
}

static wb_status reparent(wbi_placer *self, wb_entity entity, wb_entity parent) {
    wbi_stance pose;
    wbi_stance space;
    wb_local_transform local;
    wbi_locator locator = locator_of(self, false);
    WBI_TRY(pose_of(self, entity, &pose));
    WBI_TRY(done(&locator, wbi_locate_space(&locator, parent, &space)));
    WBI_TRY(wbi_stance_within(&space, parent, &pose, &local));
    // The link's observers see the entity where it was, and a link that is refused takes the write back.
    wb_local_transform *own = wb_mut(locator.world, entity, locator.local);
    if (!own) return wb_last_status();
    const wb_local_transform before = *own;
    *own = local;
    wb_status status =
        parent ? wb_link(locator.world, entity, WB_CHILD_OF, parent) : wb_unlink(locator.world, entity, WB_CHILD_OF, 0);
    if (status < WB_OK) *own = before;
    return status;
}

static const float one = 1;

#define ENTITY WB_ARG("entity", WB_ENTITY, 0)
#define ENTITIES WB_ARG("entities", WB_ENTITY, WB_ARG_BUFFER)
#define NUMBER(name) WB_ARG(name, WB_F32, 0)
#define POINT NUMBER("x"), NUMBER("y"), WB_ARG("z", WB_F32, WB_ARG_OPTIONAL)
#define RESULT(name) WB_ARG(name, WB_F32, WB_ARG_RESULT)
#define VECTOR(prefix) RESULT(prefix "x"), RESULT(prefix "y"), RESULT(prefix "z")
#define RADIANS "In radians about z, from x towards y."
#define GETTER(name, doc) WB_METHOD(#name, name, name##_params, doc, .flags = WB_METHOD_READ_ONLY)
#define SETTER(name, doc) WB_METHOD(#name, name, name##_params, doc)

typedef const wb_method_param_desc param;

static param position_params[] = {ENTITY, VECTOR("")};
static param rotation_params[] = {ENTITY, VECTOR(""), RESULT("w")};
static param angle_params[] = {ENTITY, WB_ARG("angle", WB_F32, WB_ARG_RESULT, .doc = RADIANS)};
static param scale_params[] = {ENTITY, VECTOR("")};
static param to_world_params[] = {ENTITY, POINT, VECTOR("world_")};
static param to_local_params[] = {ENTITY, POINT, VECTOR("local_")};
static param position_many_params[] = {ENTITIES,
                                       WB_ARG("positions", WB_F32, WB_ARG_RESULT | WB_ARG_BUFFER, .width = 3)};
static param angle_many_params[] = {ENTITIES, WB_ARG("angles", WB_F32, WB_ARG_RESULT | WB_ARG_BUFFER)};
static param set_position_params[] = {ENTITY, POINT};
static param set_position_many_params[] = {ENTITIES, WB_ARG("positions", WB_F32, WB_ARG_BUFFER, .width = 3)};
static param set_rotation_params[] = {ENTITY, NUMBER("x"), NUMBER("y"), NUMBER("z"), NUMBER("w")};
static param set_angle_params[] = {ENTITY, WB_ARG("angle", WB_F32, 0, .doc = RADIANS)};
static param place_2d_params[] = {ENTITY, NUMBER("x"), NUMBER("y"),
                                  WB_ARG("angle", WB_F32, WB_ARG_OPTIONAL, .doc = RADIANS),
                                  WB_ARG("scale", WB_F32, WB_ARG_OPTIONAL, .default_value = &one)};
static param reparent_params[] = {ENTITY, WB_ARG("parent", WB_ENTITY, WB_ARG_OPTIONAL, .doc = "By default, none.")};

static const wb_method_desc methods[] = {
    {sizeof(wb_method_desc), "update", WB_FUNCTION(wbi_placer_update),
     .doc = "Brings every WorldTransform up to date now."},
    GETTER(position, "Where an entity is in the world."),
    GETTER(rotation, "An entity's rotation in the world, as a quaternion of length 1."),
    GETTER(angle, "An entity's heading in the world, from -pi to pi."),
    GETTER(scale, "The lengths of an entity's axes in the world. A mirrored one is negative."),
    GETTER(to_world, "Where a point of an entity's own space is in the world."),
    GETTER(to_local, "Where a point of the world is in an entity's own space."),
    GETTER(position_many, "Where each entity is in the world."),
    GETTER(angle_many, "Each entity's heading in the world."),
    SETTER(set_position, "Moves an entity to a point of the world."),
    SETTER(set_position_many, "Moves each entity to its point of the world; all of them or none."),
    SETTER(set_rotation, "Gives an entity a rotation in the world, as a quaternion of any length."),
    SETTER(set_angle, "Gives an entity a heading in the world."),
    SETTER(place_2d, "Sets or adds an entity's LocalTransform, which is relative to its parent. It keeps its z."),
    SETTER(reparent, "Gives an entity another parent, and keeps its pose in the world."),
};

wb_resource_desc wbi_transform_describe(wb_type resource) {
    return (wb_resource_desc){sizeof(wb_resource_desc), resource, .methods = methods, .method_count = WB_COUNT(methods),
                              .doc = "Places entities in space along ChildOf."};
}

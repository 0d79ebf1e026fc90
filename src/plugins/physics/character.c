// Moving a character: in strides too short to jump over anything, each followed by a push out of what it has entered.
#include "plugins/physics/manifold.h"
#include "plugins/physics/physics.h"

enum { MOST_STRIDES = 4096, MOST_PUSHES = 8 };

typedef struct walk {
    wbi_physics *self;
    wb_entity entity;
    cpVect up;                          // Zero without gravity, where all is wall.
    double flat;                        // The cosine of the steepest ground.
    double skin;                        // It stands on what is this near.
    cpVect moved;                       // Its shapes are placed this far from their poses.
    cpVect stride;                      // What is left of it after sliding.
    const wbi_contact_memory *contacts; // Of the last step.
    uint32_t contact_count;
    wbi_movement *result;
} walk;

typedef struct obstacle {
    const wbi_collider *collider;
    cpVect normal; // Towards the character.
    double gap;
} obstacle;

static void shift(walk *job, cpVect moved) {
    job->moved = moved;
    for (uint32_t i = 0; i < job->self->parts.count; i++) {
        const wbi_collider *part = job->self->parts.items[i];
        cpShapeUpdate(part->shape, wbi_pose_matrix((wbi_pose){cpvadd(part->pose.position, moved), part->pose.spin}));
    }
}

static bool is_ground(const walk *job, cpVect normal) {
    return cpvdot(normal, job->up) >= job->flat;
}

static bool was_held(const walk *job, wb_entity part, wb_entity other) {
    for (uint32_t i = 0; i < job->contact_count; i++) {
        const wbi_contact *contact = &job->contacts[i].contact;
        if ((contact->a == part && contact->b == other) || (contact->a == other && contact->b == part))
            return !job->contacts[i].passing;
    }
    return false;
}

// A one-way shape holds what has just come into it from its solid side. It also holds what the last step found on that
// side, since a platform that has risen may have come any way into its rider.
static bool goes_through(const walk *job, const wbi_collider *part, const obstacle *met) {
    if (cpveql(wbi_vector(met->collider->value.one_way), cpvzero)) return false;
    if (wbi_collider_lets_pass(met->collider, met->normal)) return true;
    double approach = -cpvdot(job->stride, met->normal);
    if (approach >= -job->skin && -met->gap <= approach + job->skin) return false;
    return met->gap >= 0 || !was_held(job, part->entity, met->collider->entity);
}

// Of the shapes that were found on the way, the one that it is deepest in or else nearest to.
static obstacle find_obstacle(const walk *job, bool only_ground) {
    const wbi_physics *self = job->self;
    obstacle worst = {.gap = INFINITY};
    for (uint32_t i = 0; i < self->found.count; i++) {
        const wbi_collider *other = self->found.items[i];
        if (other->value.sensor || wbi_scene_owner(&self->scene, other) == job->entity) continue;
        for (uint32_t j = 0; j < self->parts.count; j++) {
            const wbi_collider *part = self->parts.items[j];
            wbi_manifold manifold;
            if (!wbi_filters_agree(&part->value, &other->value)) continue;
            if (!wbi_manifold_find(other->shape, part->shape, job->skin, &manifold)) continue;
            obstacle met = {other, manifold.normal,
                            cpfmin(manifold.points[0].gap, manifold.points[manifold.count - 1].gap)};
            if (met.gap < worst.gap && !goes_through(job, part, &met) && (!only_ground || is_ground(job, met.normal)))
                worst = met;
        }
    }
    return worst;
}

// Ground lifts it straight up, so that it does not slide down a slope. A slope that is too steep does not lift it.
static void push_out(walk *job, const obstacle *met) {
    cpVect way = met->normal;
    double rise = cpvdot(met->normal, job->up);
    if (is_ground(job, met->normal))
        way = job->up;
    else if (is_ground(job, cpvneg(met->normal)))
        job->result->on_ceiling = 1;
    else
        job->result->on_wall = 1;
    cpVect level = cpvsub(met->normal, cpvmult(job->up, rise));
    if (rise > 0 && rise < job->flat && cpvdot(job->stride, level) < 0) way = cpvnormalize(level);
    double effect = cpvdot(way, met->normal);
    // It ends a little clear of the surface, where rounding its position to a float cannot put it back in.
    shift(job, cpvadd(job->moved, cpvmult(way, (job->skin / 2 - met->gap) / effect)));
}

static void take_stride(walk *job) {
    shift(job, cpvadd(job->moved, job->stride));
    for (int pushes = 0; pushes < MOST_PUSHES; pushes++) {
        obstacle met = find_obstacle(job, false);
        if (met.gap >= 0) return;
        push_out(job, &met);
    }
}

// Lists the entity's solid shapes, and gives their bounds and the longest stride that is safe for them.
static wb_status find_parts(wbi_physics *self, wb_entity entity, cpBB *bounds, double *stride) {
    self->parts.count = 0;
    for (uint32_t i = 0; i < self->scene.colliders.count; i++) {
        wbi_collider *part = self->scene.colliders.items[i];
        if (part->value.sensor || wbi_scene_owner(&self->scene, part) != entity) continue;
        WBI_TRY(wbi_array_expect(&self->scene.service.allocator, &self->parts, 1));
        cpBB box = part->shape->bb;
        *bounds = self->parts.count ? cpBBMerge(*bounds, box) : box;
        // Twice its area over its length is its width, or up to twice that.
        *stride = cpfmin(*stride, part->shape->massInfo.area / cpvlength(cpv(box.r - box.l, box.t - box.b)) / 4);
        wbi_array_push(&self->parts, part);
    }
    if (self->parts.count) return WB_OK;
    return wbi_fail(WB_ERROR_MISSING, "entity %" PRIu64 " has no solid Shape that is being simulated: give it one",
                    entity);
}

static wb_status travel(walk *job, cpVect path) {
    wbi_physics *self = job->self;
    cpBB bounds = {0};
    double longest = INFINITY;
    WBI_TRY(find_parts(self, job->entity, &bounds, &longest));
    double strides = cpfmax(ceil(cpvlength(path) / longest), 1);
    if (strides > MOST_STRIDES) {
        return wbi_fail(WB_ERROR_ARGUMENT,
                        "entity %" PRIu64 " is too small to slide %g in one call: move it at most %g", job->entity,
                        cpvlength(path), longest * MOST_STRIDES);
    }
    job->stride = cpvmult(path, 1 / strides);
    // Its own shapes are not where the trees have them from here on, but those of the others are.
    cpVect reach =
        cpv((bounds.r - bounds.l) / 2 + 2 * longest + job->skin, (bounds.t - bounds.b) / 2 + 2 * longest + job->skin);
    for (int done = 0; done < (int)strides; done++) {
        cpBB near = cpBBNewForExtents(cpvadd(cpBBCenter(bounds), job->moved), reach.x, reach.y);
        WBI_TRY(wbi_scene_search(&self->scene, near, job->stride, &self->found));
        take_stride(job);
    }
    obstacle ground = find_obstacle(job, true);
    job->result->on_ground = ground.collider != NULL;
    job->result->ground = ground.collider ? ground.collider->entity : 0;
    wbi_vector_store(job->result->ground_normal, ground.normal);
    wbi_vector_store(job->result->moved, job->moved);
    return WB_OK;
}

wb_status wbi_physics_move_and_slide(wbi_physics *self, wb_entity entity, double x, double y, double max_slope,
                                     wbi_movement *movement) {
    wbi_scene *scene = &self->scene;
    WBI_TRY_VECTOR(x, y);
    if (!(max_slope >= 0 && max_slope <= 1.5))
        return wbi_fail(WB_ERROR_ARGUMENT, "`max_slope` is %g: give 0 to 1.5 radians", max_slope);
    WBI_TRY(wbi_scene_refresh(scene));
    const wb_world world = scene->service.world;
    const wb_local_transform *local = wb_get(world, entity, scene->ids[WBI_LOCAL_TRANSFORM]);
    const wbi_physics_settings *settings = local ? wb_resource_get(world, scene->ids[WBI_PHYSICS]) : NULL;
    const wbi_physics_memory *memory = settings ? wb_resource_get(world, scene->ids[WBI_PHYSICS_MEMORY]) : NULL;
    if (!memory) return wb_last_status();
    WBI_TRY(wbi_physics_settings_check(settings));
    wbi_frame frame;
    wbi_pose pose;
    WBI_TRY(wbi_frame_of(world, scene->ids, wb_target(world, entity, WB_CHILD_OF), &frame));
    WBI_TRY(wbi_pose_read(&frame, entity, local, &pose));
    // The allowance keeps level ground from counting as a slope.
    walk job = {self,
                entity,
                cpvneg(cpvnormalize(wbi_vector(settings->gravity))),
                wbi_turn(max_slope).x - 1e-6,
                settings->slop / 4,
                .result = movement};
    job.contacts = wb_list_items(world, memory->contacts, scene->ids[WBI_CONTACT_MEMORY], &job.contact_count);
    wb_status status = travel(&job, cpv(x, y));
    pose.position = cpvadd(pose.position, job.moved);
    for (uint32_t i = 0; i < self->parts.count; i++)
        wbi_collider_place(self->parts.items[i], self->parts.items[i]->pose);
    WBI_TRY(status);
    if (!wbi_is_bounded(pose.position))
        return wbi_refuse(entity, "LocalTransform.position would go beyond %g: move it less far", WBI_LARGEST);
    return wbi_pose_write(world, scene->ids, &frame, entity, local, pose);
}

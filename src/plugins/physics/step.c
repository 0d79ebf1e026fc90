// A step: read the components, find the contacts, solve, move the bodies, and write the components.
//
// There is no cpSpace. That keeps state of its own and visits contacts in an order that depends on its history, so it
// could not be rolled back exactly. Here Chipmunk's solver runs on values that are made from the world in each step.
#include "plugins/physics/physics.h"

enum { MOST_ITERATIONS = 1000, MOST_SUBSTEPS = 64 };

typedef struct step {
    wbi_physics_settings settings;
    double delta;
    bool last; // Of its fixed step.
} step;

wb_status wbi_physics_settings_check(const wbi_physics_settings *settings) {
    static const wbi_bounds bounds[] = {WBI_SIGNED(wbi_physics_settings, gravity, 2),
                                        WBI_UNSIGNED(wbi_physics_settings, slop)};
    WBI_TRY(wbi_bounds_check(0, "Physics", settings, bounds, WB_COUNT(bounds)));
    if (settings->iterations < 1 || settings->iterations > MOST_ITERATIONS)
        return wbi_refuse(0, "Physics.iterations is %u: give 1 to %d", settings->iterations, MOST_ITERATIONS);
    if (settings->substeps < 1 || settings->substeps > MOST_SUBSTEPS)
        return wbi_refuse(0, "Physics.substeps is %u: give 1 to %d", settings->substeps, MOST_SUBSTEPS);
    return WB_OK;
}

static wb_status check_delta(double fixed_delta) {
    if (fixed_delta >= WBI_SMALLEST && fixed_delta <= 1000) return WB_OK;
    return wbi_refuse(0, "Time.fixed_delta is %g: physics needs %g to 1000 seconds", fixed_delta, WBI_SMALLEST);
}

// The fields are set directly, because cpBody's setters call the maths library.
static void ready(wbi_scene_body *body) {
    cpBody *solver = &body->solver;
    const bool dynamic = body->kind == WBI_DYNAMIC;
    const bool turns = body->kind != WBI_STATIC && !body->value->fixed_rotation;
    if (!dynamic) body->centre = cpvzero;
    solver->m_inv = dynamic ? 1.0 / body->value->mass : 0;
    solver->i_inv = dynamic ? wbi_turning_ease(body->value, body->inertia) : 0;
    solver->transform = wbi_pose_matrix(body->pose);
    solver->cog = cpvunrotate(body->centre, wbi_pose_rotation(body->pose));
    solver->p = cpvadd(body->pose.position, body->centre);
    solver->v = body->kind != WBI_STATIC ? wbi_vector(body->value->velocity) : cpvzero;
    solver->w = turns ? body->value->angular_velocity : 0;
    solver->v_bias = cpvzero;
    solver->w_bias = 0;
}

static void accelerate(wbi_scene_body *body, const step *now) {
    const wbi_body *value = body->value;
    cpBody *solver = &body->solver;
    cpVect pull = cpvadd(cpvmult(wbi_vector(now->settings.gravity), value->gravity_scale),
                         cpvmult(wbi_vector(value->force), solver->m_inv));
    solver->v = cpvmult(cpvadd(solver->v, cpvmult(pull, now->delta)), 1 / (1 + value->damping * now->delta));
    solver->w = (solver->w + value->torque * solver->i_inv * now->delta) / (1 + value->angular_damping * now->delta);
}

static void solve(wbi_physics *self, const step *now) {
    wbi_contacts_prepare(&self->contacts, now->settings.slop, now->delta);
    wbi_joints_prepare(&self->joints, now->delta);
    for (uint32_t i = 1; i < self->scene.bodies.count; i++) {
        if (self->scene.bodies.items[i].kind == WBI_DYNAMIC) accelerate(&self->scene.bodies.items[i], now);
    }
    wbi_contacts_warm(&self->contacts);
    wbi_joints_warm(&self->joints);
    for (uint32_t pass = 0; pass < now->settings.iterations; pass++) {
        wbi_contacts_solve(&self->contacts);
        wbi_joints_solve(&self->joints, now->delta);
    }
    wbi_contacts_remember(&self->contacts, now->delta);
    wbi_joints_remember(&self->joints, now->delta);
}

// Moves a body by its velocity, turning it about its centre of mass.
static wb_status move(wbi_scene *scene, const wbi_scene_body *body, const wbi_frame *frame, double delta) {
    const cpBody *solver = &body->solver;
    cpVect travel = cpvmult(cpvadd(solver->v, solver->v_bias), delta);
    double angle = (solver->w + solver->w_bias) * delta;
    if (body->kind == WBI_KINEMATIC && cpveql(travel, cpvzero) && angle == 0) return WB_OK;
    wbi_pose pose = body->pose;
    if (angle != 0 && isfinite(angle)) {
        cpVect half = wbi_turn(angle / 2);
        pose.spin = cpvrotate(pose.spin, half);
        travel = cpvadd(travel, cpvsub(body->centre, cpvrotate(body->centre, cpvrotate(half, half))));
    }
    pose.position = cpvadd(pose.position, travel);
    const char *field = NULL;
    if (!wbi_is_bounded(pose.position)) field = "LocalTransform.position";
    if (!wbi_is_bounded(cpv(solver->w, 0))) field = "Body.angular_velocity";
    if (!wbi_is_bounded(solver->v)) field = "Body.velocity";
    if (!field) return wbi_pose_write(scene->service.world, scene->ids, frame, body->entity, body->local, pose);
    return wbi_refuse(body->entity,
                      "%s grew beyond %g, so the body was stopped: soften what drives it, or use more "
                      "substeps",
                      field, WBI_LARGEST);
}

static void commit_body(wbi_scene *scene, wbi_scene_body *body, const wbi_frame *frame, const step *now) {
    cpBody *solver = &body->solver;
    if (!body->local) return; // An observer has taken it away.
    bool moved = wbi_passes(&scene->faults, move(scene, body, frame, now->delta));
    wbi_body next = *body->value;
    wbi_vector_store(next.velocity, moved ? solver->v : cpvzero);
    next.angular_velocity = moved ? (float)solver->w : 0;
    if (now->last) next.force[0] = next.force[1] = next.torque = 0;
    if (memcmp((const char *)&next, (const char *)body->value, offsetof(wbi_body, damping)) == 0) return;
    wbi_body *value = wb_mut(scene->service.world, body->entity, scene->ids[WBI_BODY]);
    if (value) *value = next;
}

// A kinematic child rides along with its parent, so it moves before that does. A dynamic one goes its own way, so it is
// put in its parent's new frame. Bodies without ancestors come between the two, at this rank.
#define ROOT_RANK 0x80000000U

static wb_status order_nested(wbi_physics *self) {
    self->nested.count = 0;
    for (uint32_t i = 1; i < self->scene.bodies.count; i++) {
        const wbi_scene_body *body = &self->scene.bodies.items[i];
        if (body->kind == WBI_STATIC || !body->depth) continue;
        WBI_TRY(wbi_array_expect(&self->scene.service.allocator, &self->nested, 1));
        uint64_t rank = body->kind == WBI_DYNAMIC ? ROOT_RANK + body->depth : ROOT_RANK - body->depth;
        wbi_array_push(&self->nested, rank << 32 | i);
    }
    if (self->nested.count > 1) qsort(self->nested.items, self->nested.count, sizeof(uint64_t), wbi_compare_keys);
    return WB_OK;
}

static void commit_nested(wbi_physics *self, int32_t kind, const step *now) {
    wbi_scene *scene = &self->scene;
    wbi_frame frame = {0};
    for (uint32_t i = 0; i < self->nested.count; i++) {
        wbi_scene_body *body = &scene->bodies.items[(uint32_t)self->nested.items[i]];
        if (body->kind != kind) continue;
        wb_status status =
            frame.entity == body->parent ? WB_OK : wbi_frame_of(scene->service.world, scene->ids, body->parent, &frame);
        if (wbi_passes(&scene->faults, status))
            commit_body(scene, body, &frame, now);
        else
            frame.entity = 0;
    }
}

static void commit_bodies(wbi_physics *self, const step *now) {
    commit_nested(self, WBI_KINEMATIC, now);
    const wbi_frame root = {0};
    for (uint32_t i = 1; i < self->scene.bodies.count; i++) {
        wbi_scene_body *body = &self->scene.bodies.items[i];
        if (body->kind != WBI_STATIC && !body->depth) commit_body(&self->scene, body, &root, now);
    }
    commit_nested(self, WBI_DYNAMIC, now);
}

// Sends the events and replaces the memory, or does neither.
static wb_status publish(wbi_physics *self, const wbi_physics_memory *former) {
    const wb_world world = self->scene.service.world;
    const wb_type *ids = self->scene.ids;
    const wbi_contacts *contacts = &self->contacts;
    const wbi_joints *joints = &self->joints;
    if (!former->contacts && !former->joints && !contacts->memories.count && !joints->memories.count) return WB_OK;
    wbi_physics_memory next = {0};
    wb_status status = wb_list_assign(world, &next.contacts, ids[WBI_CONTACT_MEMORY], contacts->memories.items,
                                      contacts->memories.count);
    if (status == WB_OK)
        status =
            wb_list_assign(world, &next.joints, ids[WBI_JOINT_MEMORY], joints->memories.items, joints->memories.count);
    if (status == WB_OK && contacts->events.count)
        status = wb_event_send(world, ids[WBI_CONTACT], contacts->events.items, contacts->events.count);
    if (status == WB_OK) status = wb_resource_set(world, ids[WBI_PHYSICS_MEMORY], &next);
    wb_value_release(world, ids[WBI_PHYSICS_MEMORY], &next);
    return status;
}

// All that can fail comes before the first write.
static wb_status advance(wbi_physics *self, const step *now) {
    wbi_scene *scene = &self->scene;
    const wbi_physics_memory *former = wb_resource_get(scene->service.world, scene->ids[WBI_PHYSICS_MEMORY]);
    if (!former) return wb_last_status();
    WBI_TRY(wbi_scene_gather(scene));
    for (uint32_t i = 0; i < scene->bodies.count; i++) ready(&scene->bodies.items[i]);
    WBI_TRY(order_nested(self));
    WBI_TRY(wbi_joints_gather(&self->joints, scene, former->joints, now->delta));
    WBI_TRY(
        wbi_contacts_gather(&self->contacts, scene, &self->joints, former->contacts, now->settings.slop, now->delta));
    solve(self, now);
    WBI_TRY(publish(self, former));
    wbi_joints_commit(&self->joints, scene, now->delta);
    commit_bodies(self, now);
    return WB_OK;
}

wb_status wbi_physics_step(wbi_physics *self) {
    wbi_scene *scene = &self->scene;
    WBI_TRY(wbi_scene_bind(scene));
    const wb_world world = scene->service.world;
    const wbi_physics_memory *former = wb_resource_get(world, scene->ids[WBI_PHYSICS_MEMORY]);
    if (!former) return wb_last_status();
    uint64_t count;
    WBI_TRY(wb_query_count(scene->queries[WBI_QUERY_ANYTHING], &count));
    if (count == 0 && !former->contacts && !former->joints) return WB_OK;

    const wb_time *time = wb_resource_get(world, WB_TIME);
    const wbi_physics_settings *settings = wb_resource_get(world, scene->ids[WBI_PHYSICS]);
    if (!time || !settings) return wb_last_status();
    WBI_TRY(wbi_physics_settings_check(settings));
    WBI_TRY(check_delta(time->fixed_delta));
    step now = {*settings, time->fixed_delta / settings->substeps};
    wb_status placed = wb_query_add(scene->queries[WBI_QUERY_UNPLACED], scene->ids[WBI_LOCAL_TRANSFORM], NULL);
    if (placed < 0) return placed;
    scene->faults.status = WB_OK;
    wbi_passes(&scene->faults, placed);
    for (uint32_t done = 0; done < now.settings.substeps; done++) {
        now.last = done + 1 == now.settings.substeps;
        WBI_TRY(advance(self, &now));
    }
    return scene->faults.status == WB_OK ? WB_OK : wb_fail(scene->faults.status, scene->faults.message);
}

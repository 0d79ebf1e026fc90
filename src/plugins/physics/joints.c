// Checking joints, and running them as Chipmunk's constraints.
#include "plugins/physics/joints.h"

static wb_status check_fields(wb_entity entity, const wbi_joint *value) {
    static const wbi_bounds bounds[] = {
        WBI_SIGNED(wbi_joint, anchor_a, 2),
        WBI_SIGNED(wbi_joint, anchor_b, 2),
        WBI_SIGNED(wbi_joint, groove_end, 2),
        WBI_UNSIGNED(wbi_joint, length),
        WBI_SIGNED(wbi_joint, angle, 1),
        WBI_SIGNED(wbi_joint, min, 1),
        WBI_SIGNED(wbi_joint, max, 1),
        WBI_UNSIGNED(wbi_joint, stiffness),
        WBI_UNSIGNED(wbi_joint, damping),
        WBI_SIGNED(wbi_joint, rate, 1),
        WBI_SIGNED(wbi_joint, ratio, 1),
        WBI_SIGNED(wbi_joint, pitch, 1),
        WBI_BOUNDS(wbi_joint, max_force, 1, 0, INFINITY),
        WBI_BOUNDS(wbi_joint, break_force, 1, 0, INFINITY),
    };
    const int32_t kind = value->kind;
    if ((uint32_t)kind >= WBI_JOINT_KINDS) return wbi_refuse(entity, "Joint.kind is %d: give a JointKind", kind);
    WBI_TRY(wbi_bounds_check(entity, "Joint", value, bounds, WB_COUNT(bounds)));
    if ((kind == WBI_SLIDE || kind == WBI_ROTARY_LIMIT) && value->min > value->max)
        return wbi_refuse(entity, "Joint.min is %g: give no more than Joint.max, which is %g", value->min, value->max);
    if (kind == WBI_SLIDE && value->min < 0)
        return wbi_refuse(entity, "Joint.min is %g: give a distance, 0 or more", value->min);
    if (kind == WBI_GROOVE && cpvnear(wbi_vector(value->anchor_b), wbi_vector(value->groove_end), WBI_SMALLEST))
        return wbi_refuse(entity, "Joint.groove_end is at Joint.anchor_b: move it away, or use a pivot");
    if (kind == WBI_GEAR && fabsf(value->ratio) < WBI_SMALLEST)
        return wbi_refuse(entity, "Joint.ratio is %g: give a ratio that is not 0", value->ratio);
    if (kind == WBI_RATCHET && fabsf(value->pitch) < WBI_SMALLEST)
        return wbi_refuse(entity, "Joint.pitch is %g: give the angle between two teeth", value->pitch);
    return WB_OK;
}

// The extra 1 covers what rounding adds far from the world's origin.
static double leverage(const cpBody *body, const float *anchor) {
    return (cpvdistsq(wbi_vector(anchor), body->cog) + 1) * body->i_inv;
}

// Chipmunk asserts that the mass which it divides by is not 0, and that the matrix which it inverts is not singular.
static wb_status check_solvable(wb_entity entity, const wbi_joint *value, const cpBody *a, const cpBody *b) {
    double give = a->m_inv + b->m_inv;
    if (give == 0) return wbi_refuse(entity, "neither Joint.a nor Joint.b is a dynamic body: make one of them so");
    if (value->kind >= WBI_ROTARY_SPRING && a->i_inv + b->i_inv == 0)
        return wbi_refuse(entity, "neither Joint.a nor Joint.b can turn: clear Body.fixed_rotation of one");
    if (value->kind != WBI_PIVOT && value->kind != WBI_GROOVE) return WB_OK;
    const char *far = NULL;
    if (value->kind == WBI_GROOVE && leverage(b, value->groove_end) > 1e13 * give) far = "groove_end";
    if (leverage(b, value->anchor_b) > 1e13 * give) far = "anchor_b";
    if (leverage(a, value->anchor_a) > 1e13 * give) far = "anchor_a";
    return far ? wbi_refuse(entity, "Joint.%s is too far out for its body: move it in, or raise Body.moment", far)
               : WB_OK;
}

// `*index` stays 0 for a body that takes no part just now, as a disabled or unloaded one.
static wb_status find_body(const wbi_scene *scene, wb_entity joint, const char *field, wb_entity body,
                           uint32_t *index) {
    *index = wbi_scene_find(scene, body);
    if (*index || !body) return WB_OK;
    uint32_t state = wb_entity_status(scene->service.world, body);
    if (state == WB_ENTITY_DEAD) {
        wbi_refuse(joint,
                   "Joint.%s is the dead entity %" PRIu64 ", so the joint is now broken: remove it with its body",
                   field, body);
        return WB_ERROR_DEAD;
    }
    if (state == WB_ENTITY_UNLOADED || wb_has(scene->service.world, body, scene->ids[WBI_BODY])) return WB_OK;
    return wbi_refuse(joint, "Joint.%s is entity %" PRIu64 ", which has no Body: add one", field, body);
}

static void init_linear(wbi_constraint *c, const wbi_joint *value, cpBody *a, cpBody *b) {
    cpVect on_a = wbi_vector(value->anchor_a);
    cpVect on_b = wbi_vector(value->anchor_b);
    switch (value->kind) {
    case WBI_PIVOT:
        cpPivotJointInit(&c->pivot, a, b, on_a, on_b);
        c->impulses[0] = &c->pivot.jAcc.x;
        c->impulses[1] = &c->pivot.jAcc.y;
        break;
    case WBI_PIN:
        // Chipmunk would print a warning if the true anchors happened to be in one place.
        cpPinJointInit(&c->pin, NULL, NULL, cpvzero, cpv(1, 0));
        c->base.a = a;
        c->base.b = b;
        c->pin.anchorA = on_a;
        c->pin.anchorB = on_b;
        c->pin.dist = value->length;
        if (value->length == 0)
            c->pin.dist = cpvdist(cpTransformPoint(a->transform, on_a), cpTransformPoint(b->transform, on_b));
        c->impulses[0] = &c->pin.jnAcc;
        break;
    case WBI_SLIDE:
        c->impulses[0] = &cpSlideJointInit(&c->slide, a, b, on_a, on_b, value->min, value->max)->jnAcc;
        break;
    case WBI_GROOVE:
        cpGrooveJointInit(&c->groove, b, a, on_b, wbi_vector(value->groove_end), on_a);
        c->impulses[0] = &c->groove.jAcc.x;
        c->impulses[1] = &c->groove.jAcc.y;
        break;
    default:
        cpDampedSpringInit(&c->spring, a, b, on_a, on_b, value->length, value->stiffness, value->damping);
    }
}

// Every angle is that of `a` from `b`, which for some of Chipmunk's means the other order.
static void init_rotary(wbi_constraint *c, const wbi_joint *value, cpBody *a, cpBody *b, double tooth) {
    switch (value->kind) {
    case WBI_ROTARY_LIMIT:
        c->impulses[0] = &cpRotaryLimitJointInit(&c->limit, b, a, value->min, value->max)->jAcc;
        break;
    case WBI_RATCHET:
        c->impulses[0] = &cpRatchetJointInit(&c->ratchet, b, a, value->angle, value->pitch)->jAcc;
        c->ratchet.angle = tooth;
        break;
    case WBI_GEAR:
        c->impulses[0] = &cpGearJointInit(&c->gear, a, b, -value->angle, value->ratio)->jAcc;
        break;
    case WBI_MOTOR:
        c->impulses[0] = &cpSimpleMotorInit(&c->motor, a, b, value->rate)->jAcc;
        break;
    default:
        cpDampedRotarySpringInit(&c->rotary_spring, a, b, value->angle, value->stiffness, value->damping);
    }
}

static int compare_memories(const void *left, const void *right) {
    uint64_t a = wbi_rank(((const wbi_joint_memory *)left)->joint);
    uint64_t b = wbi_rank(((const wbi_joint_memory *)right)->joint);
    return (a > b) - (a < b);
}

static bool counts_turns(int32_t kind) {
    return kind >= WBI_ROTARY_SPRING && kind != WBI_MOTOR;
}

// Fills in what the last step left of the same joint between the same bodies, if that is sound.
static void recall(const wbi_joints *joints, wbi_joint_memory *memory, const wbi_pose *a, const wbi_pose *b) {
    const wbi_joint_memory *former = joints->former.count ? bsearch(memory, joints->former.items, joints->former.count,
                                                                    sizeof *memory, compare_memories)
                                                          : NULL;
    bool known = former && former->a == memory->a && former->b == memory->b && former->kind == memory->kind &&
                 wbi_is_bounded(cpv(former->angles[0], former->angles[1])) &&
                 wbi_is_bounded(wbi_vector(former->forces)) && fabs(former->tooth) <= WBI_LARGEST;
    if (known) *memory = *former;
    if (!counts_turns(memory->kind)) return;
    // A rotation holds no whole turns, so they are counted here.
    memory->angles[1] = wbi_angle(b->spin, memory->angles[1]);
    memory->angles[0] = wbi_angle(a->spin, known || memory->kind == WBI_GEAR ? memory->angles[0] : memory->angles[1]);
    if (!known) memory->tooth = memory->angles[0] - memory->angles[1];
}

static uint64_t pair_key(uint32_t a, uint32_t b) {
    return (uint64_t)WBI_MIN(a, b) << 32 | WBI_MAX(a, b);
}

static wb_status add_joint(wbi_joints *joints, wbi_scene *scene, wb_entity entity, const wbi_joint *value,
                           double delta) {
    wbi_joint_memory memory = {entity, value->a ? value->a : entity, value->b, .kind = value->kind};
    uint32_t index[2];
    WBI_TRY(find_body(scene, entity, "a", memory.a, &index[0]));
    WBI_TRY(find_body(scene, entity, "b", memory.b, &index[1]));
    WBI_TRY(check_fields(entity, value));
    if (memory.a == memory.b) return wbi_refuse(entity, "Joint.a and Joint.b are the same body: name two");
    if (!index[0] || (memory.b && !index[1])) return WB_OK;
    wbi_scene_body *a = &scene->bodies.items[index[0]];
    wbi_scene_body *b = &scene->bodies.items[index[1]];
    WBI_TRY(check_solvable(entity, value, &a->solver, &b->solver));
    recall(joints, &memory, &a->pose, &b->pose);
    wbi_constraint *c = &joints->constraints.items[joints->constraints.count++];
    memset(c, 0, sizeof *c);
    c->value = value;
    c->bodies[0] = &a->solver;
    c->bodies[1] = &b->solver;
    if (value->kind < WBI_ROTARY_SPRING)
        init_linear(c, value, &a->solver, &b->solver);
    else
        init_rotary(c, value, &a->solver, &b->solver, memory.tooth);
    c->base.maxForce = value->max_force;
    for (int i = 0; i < 2 && c->impulses[i]; i++) *c->impulses[i] = memory.forces[i] * delta;
    wbi_array_push(&joints->memories, memory);
    if (!value->collide && memory.b) wbi_array_push(&joints->exempt, pair_key(index[0], index[1]));
    return WB_OK;
}

int wbi_compare_keys(const void *left, const void *right) {
    return (*(const uint64_t *)left > *(const uint64_t *)right) - (*(const uint64_t *)left < *(const uint64_t *)right);
}

// Resting joints come last, and a transfer or a load as new may have changed the ids.
static wb_status load_former(wbi_joints *joints, const wbi_scene *scene, wb_list list) {
    uint32_t count = 0;
    const wbi_joint_memory *items = wb_list_items(scene->service.world, list, scene->ids[WBI_JOINT_MEMORY], &count);
    WBI_TRY(wbi_array_reserve(&scene->service.allocator, &joints->former, count));
    bool sorted = true;
    for (uint32_t i = 0; items && i < count; i++) {
        wbi_array_push(&joints->former, items[i]);
        sorted &= i == 0 || compare_memories(&items[i - 1], &items[i]) <= 0;
    }
    if (!sorted) qsort(joints->former.items, count, sizeof *items, compare_memories);
    return WB_OK;
}

// A gear that woke without its count of turns would jerk its wheels round.
static void keep_resting(wbi_joints *joints, const wbi_scene *scene) {
    const wb_world world = scene->service.world;
    for (uint32_t i = 0; i < joints->former.count; i++) {
        const wbi_joint_memory *memory = &joints->former.items[i];
        if (!counts_turns(memory->kind)) continue;
        if (bsearch(memory, joints->memories.items, joints->constraints.count, sizeof *memory, compare_memories))
            continue;
        if (wb_entity_status(world, memory->joint) == WB_ENTITY_UNLOADED ||
            wb_has(world, memory->joint, scene->ids[WBI_JOINT]))
            wbi_array_push(&joints->memories, *memory);
    }
}

wb_status wbi_joints_gather(wbi_joints *joints, wbi_scene *scene, wb_list former, double delta) {
    const wb_allocator *allocator = &scene->service.allocator;
    joints->constraints.count = joints->memories.count = joints->former.count = 0;
    joints->bereft.count = joints->exempt.count = 0;
    uint64_t count;
    WBI_TRY(wb_query_count(scene->queries[WBI_QUERY_JOINTS], &count));
    if (count == 0 && !former) return WB_OK;
    WBI_TRY(load_former(joints, scene, former));
    WBI_TRY(wbi_array_reserve(allocator, &joints->constraints, count));
    WBI_TRY(wbi_array_reserve(allocator, &joints->memories, count + joints->former.count));
    WBI_TRY(wbi_array_reserve(allocator, &joints->bereft, count));
    WBI_TRY(wbi_array_reserve(allocator, &joints->exempt, count));
    wb_loop loop;
    WBI_TRY(wb_loop_open(scene->queries[WBI_QUERY_JOINTS], WB_LOOP_ENTITIES, &loop));
    for (const wb_batch *batch; (batch = wb_loop_next(loop));) {
        for (uint32_t i = 0; i < batch->count; i++) {
            const wbi_joint *value = (const wbi_joint *)batch->columns[0] + (batch->rows ? batch->rows[i] : i);
            wb_status status = value->broken ? WB_OK : add_joint(joints, scene, batch->entities[i], value, delta);
            if (!wbi_passes(&scene->faults, status) && status == WB_ERROR_DEAD)
                wbi_array_push(&joints->bereft, batch->entities[i]);
        }
    }
    keep_resting(joints, scene);
    if (joints->exempt.count) qsort(joints->exempt.items, joints->exempt.count, sizeof(uint64_t), wbi_compare_keys);
    return wb_loop_close(loop);
}

bool wbi_joints_exempt(const wbi_joints *joints, uint32_t a, uint32_t b) {
    uint64_t key = pair_key(a, b);
    return joints->exempt.count &&
           bsearch(&key, joints->exempt.items, joints->exempt.count, sizeof key, wbi_compare_keys);
}

void wbi_joints_prepare(wbi_joints *joints, double delta) {
    for (uint32_t i = 0; i < joints->constraints.count; i++) {
        wbi_constraint *c = &joints->constraints.items[i];
        for (int side = 0; side < 2; side++) c->bodies[side]->a = joints->memories.items[i].angles[side];
        c->base.klass->preStep(&c->base, delta);
    }
}

void wbi_joints_warm(wbi_joints *joints) {
    for (uint32_t i = 0; i < joints->constraints.count; i++) {
        cpConstraint *base = &joints->constraints.items[i].base;
        base->klass->applyCachedImpulse(base, 1);
    }
}

void wbi_joints_solve(wbi_joints *joints, double delta) {
    for (uint32_t i = 0; i < joints->constraints.count; i++) {
        cpConstraint *base = &joints->constraints.items[i].base;
        base->klass->applyImpulse(base, delta);
    }
}

void wbi_joints_remember(wbi_joints *joints, double delta) {
    for (uint32_t i = 0; i < joints->constraints.count; i++) {
        const wbi_constraint *c = &joints->constraints.items[i];
        wbi_joint_memory *memory = &joints->memories.items[i];
        for (int side = 0; side < 2; side++) {
            if (c->impulses[side]) memory->forces[side] = wbi_narrow(*c->impulses[side] / delta);
            if (counts_turns(memory->kind)) memory->angles[side] += c->bodies[side]->w * delta;
        }
        if (memory->kind == WBI_RATCHET) memory->tooth = c->ratchet.angle;
    }
}

void wbi_joints_commit(const wbi_joints *joints, wbi_scene *scene, double delta) {
    const wb_world world = scene->service.world;
    for (uint32_t i = 0; i < joints->bereft.count; i++) {
        wbi_joint *value = wb_mut(world, joints->bereft.items[i], scene->ids[WBI_JOINT]);
        if (value) value->broken = 1;
    }
    for (uint32_t i = 0; i < joints->constraints.count; i++) {
        wbi_constraint *c = &joints->constraints.items[i];
        float force = wbi_narrow(fabs(c->base.klass->getImpulse(&c->base)) / delta);
        float length = c->value->kind == WBI_PIN ? (float)c->pin.dist : c->value->length;
        bool breaks = force > c->value->break_force;
        if (force == c->value->force && length == c->value->length && !breaks) continue;
        wbi_joint *value = wb_mut(world, joints->memories.items[i].joint, scene->ids[WBI_JOINT]);
        if (!value) continue;
        value->force = force;
        value->length = length;
        value->broken = breaks;
    }
}

void wbi_joints_free(wbi_joints *joints, const wb_allocator *allocator) {
    wbi_array_free(allocator, &joints->constraints);
    wbi_array_free(allocator, &joints->memories);
    wbi_array_free(allocator, &joints->former);
    wbi_array_free(allocator, &joints->bereft);
    wbi_array_free(allocator, &joints->exempt);
}

// An instance's pose: its own scale, rotation and location, then its birthplace, then its parent, then the forces.
#include "plugins/particles/effekseer/run.h"

static const wbi_efk_instance *instance_at(const wbi_effect_run *run, int32_t slot) {
    return &((const wbi_efk_state *)run->state)->instances[slot];
}

// Which of the node's divisions the instance is born on.
static float division_of(const wbi_efk_node *node, uint64_t seed, int32_t number) {
    if (node->order == WBI_EFK_ANY_ORDER) return floorf(wbi_chance_at(seed, 0) * (float)node->division);
    return (float)(node->order == WBI_EFK_ASCENDING ? number % node->division
                                                    : node->division - 1 - number % node->division);
}

// X runs along the line.
static wbi_pose on_line(const wbi_efk_node *node, const wbi_vec *values, float division) {
    wbi_pose pose = WBI_POSE_IDENTITY;
    wbi_vec line = wbi_minus(values[1], values[0]);
    if (wbi_length(line) < 1e-6f) return pose;
    wbi_vec x = wbi_unit(line, pose.axis[0]);
    wbi_vec y = fabsf(x.y) > 0.999f ? wbi_cross(wbi_cross(x, (wbi_vec){-1, 0, 0}), x) : wbi_cross(pose.axis[2], x);
    y = wbi_unit(y, pose.axis[1]);
    wbi_vec at = wbi_along(values[0], line, node->division > 1 ? division / (float)(node->division - 1) : 0);
    return (wbi_pose){{x, y, wbi_cross(x, y)}, wbi_along(at, x, values[2].x)};
}

static wbi_pose birthplace_of(const wbi_effect_run *run, const wbi_efk_node *node, wbi_efk_moment moment,
                              int32_t number) {
    wbi_vec values[4];
    for (int i = 0; i < 4; i++) values[i] = wbi_efk_vector(run->effect, node->birth_values[i], moment, 0);
    wbi_pose pose = WBI_POSE_IDENTITY;
    if (node->birthplace == WBI_EFK_ON_SPHERE) {
        pose = wbi_pose_from_angles((wbi_vec){values[1].x, values[2].x, 0});
        pose.origin = wbi_times(pose.axis[1], values[0].x);
    } else if (node->birthplace == WBI_EFK_ON_CIRCLE) {
        float share = division_of(node, moment.seed, number) / (float)node->division;
        pose = wbi_pose_about(pose.axis[node->circle_axis], wbi_between(values[1].x, values[2].x, share) + values[3].x);
        pose.origin = wbi_times(pose.axis[(node->circle_axis + 2) % 3], values[0].x);
    } else if (node->birthplace == WBI_EFK_ON_LINE) {
        pose = on_line(node, values, division_of(node, moment.seed, number));
    } else {
        pose.origin = values[0];
    }
    return pose;
}

static bool inherits_all(const wbi_efk_node *node, int32_t how) {
    return node->inherits[0] == how && node->inherits[1] == how && node->inherits[2] == how;
}

// Takes location, rotation and scale each from where the node says. What is fixed at birth is in the base already.
static void inherit(const wbi_effect_run *run, const wbi_efk_node *node, wbi_efk_instance *instance) {
    const wbi_pose *parent = &instance_at(run, instance->parent)->pose;
    if (inherits_all(node, WBI_EFK_AT_BIRTH)) return;
    if (inherits_all(node, WBI_EFK_ALWAYS)) {
        instance->base = *parent;
        return;
    }
    // Without a parent's location it stays where the effect was at its birth, so that the baked bounds hold.
    wbi_pose none = WBI_POSE_IDENTITY;
    none.origin = instance->phase == WBI_EFK_NEWBORN ? run->placement.origin : instance->base.origin;
    const wbi_pose *from[] = {&none, &instance->base, parent, &run->placement};
    wbi_pose base = wbi_pose_unscaled(from[node->inherits[1]]);
    wbi_pose_stretch(&base, wbi_pose_scale(from[node->inherits[2]]));
    base.origin = from[node->inherits[0]]->origin;
    instance->base = base;
}

static wbi_vec location_at(const wbi_effect_run *run, const wbi_efk_node *node, const wbi_efk_instance *instance,
                           float age) {
    wbi_efk_moment moment = {instance->now.seed, age, instance->now.life};
    wbi_vec location = wbi_efk_vector(run->effect, node->location, moment, 0);
    return node->birth_turns ? wbi_pose_point(&instance->birthplace, location)
                             : wbi_plus(location, instance->birthplace.origin);
}

void wbi_efk_place(const wbi_effect_run *run, const wbi_efk_node *node, wbi_efk_instance *instance, int32_t number) {
    const wbi_efk_instance *parent = instance_at(run, instance->parent);
    // A birth falls between two steps, and so does the pose that it takes from its parent.
    if (instance->born >= parent->now.age || inherits_all(node, WBI_EFK_ALWAYS)) {
        instance->base = parent->pose;
    } else if (instance->born <= parent->previous_age) {
        instance->base = parent->previous;
    } else {
        float ratio = (instance->born - parent->previous_age) / (parent->now.age - parent->previous_age);
        instance->base = wbi_pose_between(&parent->previous, &parent->pose, ratio);
    }
    inherit(run, node, instance);
    instance->birthplace = birthplace_of(run, node, instance->now, number);
    instance->pose.origin = wbi_pose_point(&instance->base, location_at(run, node, instance, 0));
    if (node->billboard != WBI_EFK_DIRECTED) return;
    wbi_vec soon = wbi_pose_point(&instance->base, location_at(run, node, instance, 1));
    instance->heading = wbi_unit(wbi_minus(soon, instance->pose.origin), (wbi_vec){0, 1, 0});
}

// The velocity that an attractive force has given, a step later.
static wbi_vec attract(const wbi_efk_force *force, wbi_vec push, wbi_vec toward, float frames) {
    float distance = wbi_length(toward), power = force->power;
    if (!(distance > 0)) return push;
    if (force->range[0] > 0 || force->range[1] > 0) {
        if (distance >= force->range[1]) {
            power = 0;
        } else if (distance > force->range[0]) {
            power *= (force->range[1] - distance) / (force->range[1] - force->range[0]);
        }
    }
    toward = wbi_times(toward, 1 / distance);
    push = wbi_along(push, toward, power * frames);
    return wbi_along(wbi_times(push, 1 - force->control), toward, force->control * (wbi_length(push) + 0.0001f));
}

static void apply_forces(const wbi_effect_run *run, const wbi_efk_node *node, wbi_efk_instance *instance,
                         float frames) {
    for (int32_t i = 0; i < node->forces.count; i++) {
        const wbi_efk_force *force = wbi_efk_row(run->effect, force, FORCES, node->forces.first + i);
        wbi_vec *push = &instance->pushes[i];
        if (force->attracts) {
            *push = attract(force, *push,
                            wbi_minus(wbi_pose_point(&run->placement, run->target), instance->pose.origin), frames);
        } else {
            *push = wbi_along(*push, force->gravity, frames);
        }
        instance->drift = wbi_along(instance->drift, *push, frames);
    }
}

void wbi_efk_move(const wbi_effect_run *run, const wbi_efk_node *node, wbi_efk_instance *instance, float frames) {
    if (instance->parent != WBI_EFK_ORPHANED && instance->phase != WBI_EFK_NEWBORN) inherit(run, node, instance);
    wbi_vec turn = wbi_efk_vector(run->effect, node->rotation, instance->now, 0);
    wbi_pose own;
    if (node->rotation_axis == WBI_NO_ROW) {
        own = wbi_pose_from_angles(turn);
    } else {
        wbi_vec axis = wbi_efk_vector(run->effect, node->rotation_axis, instance->now, 0);
        own = wbi_pose_about(wbi_unit(axis, (wbi_vec){0, 1, 0}), turn.x);
    }
    if (node->birth_turns) own = wbi_pose_chain(&instance->birthplace, &own);
    wbi_pose_stretch(&own, wbi_efk_vector(run->effect, node->scale, instance->now, 1));
    own.origin = location_at(run, node, instance, instance->now.age);

    apply_forces(run, node, instance, frames);
    wbi_pose pose = wbi_pose_chain(&instance->base, &own);
    pose.origin = wbi_plus(pose.origin, instance->drift);
    if (node->billboard == WBI_EFK_DIRECTED) {
        instance->heading = wbi_unit(wbi_minus(pose.origin, instance->pose.origin), instance->heading);
    }
    instance->previous = instance->phase == WBI_EFK_NEWBORN ? pose : instance->pose;
    instance->pose = pose;
}

// The joints of one step: Chipmunk's constraints, made from the Joint components and from what the last step left.
#ifndef WBI_PHYSICS_JOINTS_H
#define WBI_PHYSICS_JOINTS_H

#include "plugins/physics/scene.h"

typedef struct wbi_constraint {
    union {
        cpConstraint base;
        cpPivotJoint pivot;
        cpPinJoint pin;
        cpSlideJoint slide;
        cpGrooveJoint groove;
        cpDampedSpring spring;
        cpDampedRotarySpring rotary_spring;
        cpRotaryLimitJoint limit;
        cpRatchetJoint ratchet;
        cpGearJoint gear;
        cpSimpleMotor motor;
    };
    const wbi_joint *value;
    cpBody *bodies[2]; // The component's `a` and `b`, which Chipmunk may hold the other way round.
    double *impulses[2];
} wbi_constraint;

typedef struct wbi_joints {
    WBI_ARRAY(wbi_constraint) constraints;
    WBI_ARRAY(wbi_joint_memory) memories; // One per constraint, then those of joints that rest.
    WBI_ARRAY(wbi_joint_memory) former;
    WBI_ARRAY(wb_entity) bereft; // Joints of which a body has died.
    WBI_ARRAY(uint64_t) exempt;  // The pairs of bodies that do not touch, sorted.
} wbi_joints;

// Makes the constraints. The scene's bodies must be ready to solve.
wb_status wbi_joints_gather(wbi_joints *joints, wbi_scene *scene, wb_list former, double delta);

// Whether a joint keeps these two of the scene's bodies from touching.
bool wbi_joints_exempt(const wbi_joints *joints, uint32_t a, uint32_t b);

// Orders two uint64_t, for qsort and bsearch.
int wbi_compare_keys(const void *left, const void *right);

// The stages of the solver, in order.
void wbi_joints_prepare(wbi_joints *joints, double delta);
void wbi_joints_warm(wbi_joints *joints);
void wbi_joints_solve(wbi_joints *joints, double delta);
void wbi_joints_remember(wbi_joints *joints, double delta);

// Writes the components.
void wbi_joints_commit(const wbi_joints *joints, wbi_scene *scene, double delta);

void wbi_joints_free(wbi_joints *joints, const wb_allocator *allocator);

#endif

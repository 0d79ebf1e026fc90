// A collider: a checked copy of a Shape component, and the Chipmunk shape that is made from it.
#ifndef WBI_PHYSICS_COLLIDER_H
#define WBI_PHYSICS_COLLIDER_H

#include "plugins/physics/pose.h"

#define WBI_MOST_CORNERS 64

typedef struct wbi_collider {
    wb_entity entity;
    uint32_t index; // Among the scene's colliders.
    uint32_t body;  // Among the scene's bodies.
    uint32_t layer; // The scene's tree that holds it.
    uint32_t number_count;
    const float *numbers; // A copy of `value.points`.
    wbi_pose pose;
    bool is_alone; // It has no body and no parent, so that `pose` follows from `local` alone.
    wb_local_transform local;
    wbi_shape value;
    cpShape *shape; // It and `numbers` lie in the same block as this struct.
} wbi_collider;

// Gives WB_ERROR_RANGE if the value is at fault. wbi_free frees the collider.
wb_status wbi_collider_create(const wb_allocator *allocator, wb_world world, wb_entity entity, const wbi_shape *value,
                              wbi_collider **collider);

// Whether the collider was made from an equal value.
bool wbi_collider_matches(const wbi_collider *collider, wb_world world, const wbi_shape *value);

void wbi_collider_place(wbi_collider *collider, wbi_pose pose);

// Whether the filters of two shapes let them touch.
WBI_INLINE bool wbi_filters_agree(const wbi_shape *a, const wbi_shape *b) {
    return (a->category & b->mask) && (b->category & a->mask) && (!a->group || a->group != b->group);
}

// Whether something that lies towards `normal` from a collider goes through it, because that is its open side.
bool wbi_collider_lets_pass(const wbi_collider *collider, cpVect normal);

#endif

// The scene: the world's active bodies and shapes, checked and placed. It is a cache, and follows from the components
// alone, so that a step gives the same result whether the scene was kept or is made anew.
#ifndef WBI_PHYSICS_SCENE_H
#define WBI_PHYSICS_SCENE_H

#include "plugins/physics/tree.h"

typedef struct wbi_scene_body {
    cpBody solver; // Only a step fills it.
    wb_entity entity, parent;
    const wbi_body *value;
    const wb_local_transform *local; // NULL until a step has added it.
    wbi_pose pose;
    uint32_t depth;
    int32_t kind;   // WBI_STATIC if its value is at fault.
    bool solid;     // One of its shapes is no sensor. Sensors have mass only where none is.
    double area;    // Of its shapes.
    cpVect centre;  // Of mass, from its origin along the world's axes.
    double inertia; // The moment for a mass of 1.
} wbi_scene_body;

enum { WBI_STILL, WBI_MOVING, WBI_LAYERS };

enum {
    WBI_QUERY_ANYTHING,
    WBI_QUERY_UNPLACED,
    WBI_QUERY_BODIES,
    WBI_QUERY_SHAPES,
    WBI_QUERY_JOINTS,
    WBI_QUERY_MEMBERS, // These two show, by their batches' versions, that an entity has joined or left.
    WBI_QUERY_OWNERS,
    WBI_QUERY_RESHAPED, // The rest report changes.
    WBI_QUERY_MOVED,
    WBI_QUERY_DROPPED,
    WBI_QUERY_ADOPTED,
    WBI_QUERY_ORPHANED,
    WBI_SCENE_QUERIES
};

typedef struct wbi_scene {
    wbi_service service;
    wb_type ids[WBI_PHYSICS_TYPES];
    wb_query queries[WBI_SCENE_QUERIES];
    WBI_ARRAY(wbi_scene_body) bodies; // The world itself, then the rest in slot order.
    wbi_colliders colliders;          // In slot order.
    wbi_colliders spare;
    wbi_tree trees[WBI_LAYERS];
    bool fresh; // No step has run since wbi_scene_refresh.
    uint64_t membership;
    uint64_t frame;
    wbi_error faults;
} wbi_scene;

// Follows the app to its current world, and makes the queries that a step needs.
wb_status wbi_scene_bind(wbi_scene *scene);

// Reads every body and shape again. One that is at fault is left out or held still, and named in `faults`.
wb_status wbi_scene_gather(wbi_scene *scene);

// For searches between steps: gathers if a shape or a transform has changed. The world stays as it is.
wb_status wbi_scene_refresh(wbi_scene *scene);

// The index of an entity's body, or 0.
uint32_t wbi_scene_find(const wbi_scene *scene, wb_entity entity);

// The entity that stands for a collider's body.
WBI_INLINE wb_entity wbi_scene_owner(const wbi_scene *scene, const wbi_collider *collider) {
    return collider->body ? scene->bodies.items[collider->body].entity : collider->entity;
}

// Lists in slot order the colliders whose boxes meet `box` on its way along `path`.
wb_status wbi_scene_search(const wbi_scene *scene, cpBB box, cpVect path, wbi_colliders *found);

wb_status wbi_body_check(wb_entity entity, const wbi_body *body);

void wbi_scene_free(wbi_scene *scene);

#endif

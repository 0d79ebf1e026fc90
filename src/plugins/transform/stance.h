// Poses in the world, worked out on demand from the local transforms of an entity and its ancestors. They depend on no
// update, and their matrices are what the next one will give.
#ifndef WBI_PLUGINS_TRANSFORM_STANCE_H
#define WBI_PLUGINS_TRANSFORM_STANCE_H

#include "base/arena.h"
#include "base/map.h"

#include <worldbit/worldbit.h>

// A pose in the world. A matrix cannot tell a mirrored axis from a half turn, or hold a rotation at scale 0, so these
// are kept beside it.
typedef struct wbi_stance {
    float matrix[16];
    double rotation[4]; // Of length 1.
    double signs[3];    // Of the scale: 1 or -1.
    bool is_world;      // The space of an entity that has no parent with a local transform.
} wbi_stance;

// Finds poses during one call. The caller sets the first group, and zeroes the rest.
typedef struct wbi_locator {
    const wb_allocator *allocator;
    wb_world world;
    wb_type local;
    bool remembers;  // Each ancestor is worked out once, so that many entities take linear time at any depth.
    wbi_map targets; // From entities to the world positions, three floats, that they are taken to have.

    wbi_map known;
    wbi_arena poses;
    WBI_ARRAY(wb_entity) lineage;
} wbi_locator;

// The space in which the children of `parent`, which may be 0, have their local transforms.
wb_status wbi_locate_space(wbi_locator *locator, wb_entity parent, wbi_stance *space);

// An entity's own local transform, and the space that it is in.
wb_status wbi_locate_local(wbi_locator *locator, wb_entity entity, wb_local_transform *local, wbi_stance *space);

wb_status wbi_locate(wbi_locator *locator, wb_entity entity, wbi_stance *pose);

void wbi_locator_free(wbi_locator *locator);

void wbi_stance_scale(const wbi_stance *pose, float *scale);
void wbi_stance_to_world(const wbi_stance *pose, const float *point, float *result);

// Fails if the pose has no inverse. `owner` is named in the message.
wb_status wbi_stance_to_local(const wbi_stance *pose, wb_entity owner, const float *point, float *result);

// The local rotation that gives `rotation` in the world. It may have any length.
void wbi_stance_rotation_within(const wbi_stance *space, const double *rotation, float *result);

// The local transform that gives `pose` in the space of `parent`, or comes closest if that would take a shear.
wb_status wbi_stance_within(const wbi_stance *space, wb_entity parent, const wbi_stance *pose,
                            wb_local_transform *local);

#endif

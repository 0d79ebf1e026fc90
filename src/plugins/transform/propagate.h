// Bringing world transforms up to date. All that it remembers between runs is its queries' change marks, so it is
// rolled back with the world.
#ifndef WBI_PLUGINS_TRANSFORM_PROPAGATE_H
#define WBI_PLUGINS_TRANSFORM_PROPAGATE_H

#include "base/memory.h"

#include <worldbit/worldbit.h>

enum {
    WBI_TRANSFORM_NEW,      // A local transform without a world one.
    WBI_TRANSFORM_CHILDREN, // Any with a parent.
    WBI_TRANSFORM_ROOTS,    // Changed, and without a parent: all of the work in a flat world.
    // These list what changed.
    WBI_TRANSFORM_DROPPED, // A world transform without a local one. A removal's mark would not outlast a save.
    WBI_TRANSFORM_ORPHANED,
    WBI_TRANSFORM_STRIPPED, // It lost its world transform, and was given the default.
    WBI_TRANSFORM_MOVED,
    WBI_TRANSFORM_ADOPTED,
    WBI_TRANSFORM_QUERIES
};

typedef WBI_ARRAY(wb_entity) wbi_transform_ids;

// A child, during a sweep.
typedef struct wbi_transform_child {
    wb_entity entity;
    union {
        wb_entity parent; // Until the children are in order.
        float *matrix;    // From then on, if it is due.
    };
    const wb_local_transform *local;
    const float *outer;
} wbi_transform_child;

typedef struct wbi_transforms {
    const wb_allocator *allocator;
    wb_type local, global;
    wb_world world; // The one that the queries are of.
    wb_query queries[WBI_TRANSFORM_QUERIES];
    bool is_updating;
    // Scratch.
    wbi_transform_ids changed;
    wbi_transform_ids pending;
    WBI_ARRAY(wbi_transform_child) children;
    WBI_ARRAY(uint32_t) links; // One for each child.
    WBI_ARRAY(uint32_t) order;
    WBI_ARRAY(uint32_t *) notes; // By chunk, up to `capacity`: a word for each slot, 0 between runs.
} wbi_transforms;

// Makes the queries for the app's current world. Those of an earlier one are dropped.
wb_status wbi_transforms_bind(wbi_transforms *transforms, wb_world world);

wb_status wbi_transforms_update(wbi_transforms *transforms);

// Frees all but the struct itself.
void wbi_transforms_free(wbi_transforms *transforms);

// Between the parts of the plugin.

// Recomputes one entity from its parent's world transform as that is.
void wbi_transforms_recompute(const wbi_transforms *transforms, wb_entity entity);

// Recomputes the children among `changed`, and all that hangs from any of those. It sets off no callback.
wb_status wbi_transforms_descend(wbi_transforms *transforms, uint64_t child_count);

#endif

// Bringing world transforms up to date. All that it remembers between runs is its queries' change marks, so it is
// rolled back with the world.
#ifndef WBI_PLUGINS_TRANSFORM_PROPAGATE_H
#define WBI_PLUGINS_TRANSFORM_PROPAGATE_H

#include "base/map.h"

#include <worldbit/worldbit.h>

enum {
    WBI_TRANSFORM_NEW,      // A local transform without a world one.
    WBI_TRANSFORM_ROOTS,    // Changed, and without a parent: all of the work in a flat world.
    WBI_TRANSFORM_CHILDREN, // Any with a parent.
    // These list the other entities to recompute.
    WBI_TRANSFORM_MOVED,
    WBI_TRANSFORM_ADOPTED,
    WBI_TRANSFORM_ORPHANED,
    WBI_TRANSFORM_DROPPED,  // It lost its local transform.
    WBI_TRANSFORM_STRIPPED, // It lost its world transform, and was given the default.
    WBI_TRANSFORM_QUERIES
};

typedef WBI_ARRAY(wb_entity) wbi_transform_ids;

typedef struct wbi_transforms {
    const wb_allocator *allocator;
    wb_type local, global;
    wb_world world; // The one that the queries are of.
    wb_query queries[WBI_TRANSFORM_QUERIES];
    wbi_transform_ids changed, pending; // Scratch.
} wbi_transforms;

// Makes the queries for the app's current world. Those of an earlier one are dropped.
wb_status wbi_transforms_bind(wbi_transforms *transforms, wb_world world);

wb_status wbi_transforms_update(wbi_transforms *transforms);

// Frees all but the struct itself.
void wbi_transforms_free(wbi_transforms *transforms);

#endif

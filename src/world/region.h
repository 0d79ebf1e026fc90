// Operations on whole clusters and chunks, and on every loaded entity.
#ifndef WBI_WORLD_REGION_H
#define WBI_WORLD_REGION_H

#include "world/world.h"

typedef enum wbi_region_op { WBI_REGION_CLEAR, WBI_REGION_UNLOAD, WBI_REGION_FREE } wbi_region_op;

wb_status wbi_cluster_register(wbi_world *world, uint32_t cluster);
wb_status wbi_cluster_set_active(wbi_world *world, uint32_t id, bool active);
wb_status wbi_cluster_apply(wbi_world *world, uint32_t cluster, wbi_region_op op);
wb_status wbi_chunk_apply(wbi_world *world, uint32_t chunk, wbi_region_op op);

// Registers a chunk, or else moves one that is registered; the other is an error.
wb_status wbi_chunk_assign(wbi_world *world, uint32_t index, uint32_t cluster, uint32_t owner, bool registering);

wb_status wbi_world_clear(wbi_world *world);

#endif

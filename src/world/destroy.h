// Destroying and unloading entities.
#ifndef WBI_WORLD_DESTROY_H
#define WBI_WORLD_DESTROY_H

#include "world/world.h"

wb_status wbi_destroy(wbi_world *world, wb_entity entity);
wb_status wbi_destroy_many(wbi_world *world, const wb_entity *entities, uint32_t count);
wb_status wbi_unload_many(wbi_world *world, const wb_entity *entities, uint32_t count);

// Removes one loaded or unloaded entity and tells no one. Links to it are the caller's to remove. Its attached objects
// are released when the world next settles.
void wbi_erase(wbi_world *world, wbi_chunk *chunk, uint32_t row);

// Frees the chunk's empty columns, unless an open loop may be pointing into them.
void wbi_reclaim(wbi_world *world, wbi_chunk *chunk);

#endif

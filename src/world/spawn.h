// Creating entities. A `place` here has been through wbi_place_read.
#ifndef WBI_WORLD_SPAWN_H
#define WBI_WORLD_SPAWN_H

#include "world/world.h"

#include <worldbit/entity.h>

// Reads a caller's place, which may be NULL.
wb_status wbi_place_read(wb_place *place, const wb_place *given);

// Checks that the types are components or tags, and all different.
wb_status wbi_spawn_check_types(const wbi_world *world, const wb_type *types, uint32_t count);

wb_status wbi_spawn_many(wbi_world *world, const wb_place *place, const wb_type *types, const void *const *values,
                         const uint32_t *strides, uint32_t count, wb_entity *entities, uint32_t entity_count);

// This one takes a caller's place too.
wb_status wbi_spawn(wbi_world *world, const wb_place *place, const wb_type *types, const void *const *values,
                    uint32_t count, wb_entity *entity);

// Completes a spawn that a callback made: gives the entity its components, and announces it.
wb_status wbi_furnish(wbi_world *world, wb_entity entity, const wb_type *types, const void *const *values,
                      uint32_t count);

// `given` is the caller's place.
wb_status wbi_clone(wbi_world *world, wb_entity original, const wb_place *given, wb_entity *entity);

// Fails while no entity may be created.
wb_status wbi_spawn_check_moment(const wbi_world *world);

#endif

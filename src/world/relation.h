// Making, removing and following links.
#ifndef WBI_WORLD_RELATION_H
#define WBI_WORLD_RELATION_H

#include "world/world.h"

wb_status wbi_link_many(wbi_world *world, const wb_entity *sources, uint32_t count, wb_type relation,
                        const wb_entity *targets, uint32_t target_count);
wb_status wbi_unlink(wbi_world *world, wb_entity source, wb_type relation, wb_entity target);

// For a walk over links: appends those of the living entities that are not yet marked `visited`, and marks them.
wb_status wbi_visit(wbi_world *world, wbi_entities *visited, const wb_entity *entities, uint32_t count);

// Ends the walk, by taking the marks away.
void wbi_visits_forget(wbi_world *world, const wbi_entities *visited);

// Fills an empty array with loaded entities and their loaded descendants by ChildOf, each once, breadth first.
wb_status wbi_family_list(wbi_world *world, const wb_entity *roots, uint32_t count, wbi_entities *family);

#endif

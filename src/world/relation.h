// Making and removing links.
#ifndef WBI_WORLD_RELATION_H
#define WBI_WORLD_RELATION_H

#include "world/world.h"

wb_status wbi_link_many(wbi_world *world, const wb_entity *sources, uint32_t count, wb_type relation,
                        const wb_entity *targets, uint32_t target_count);
wb_status wbi_unlink(wbi_world *world, wb_entity source, wb_type relation, wb_entity target);

#endif

// Host objects attached to entities. To retire one is to queue its release, which runs when the world next settles.
#ifndef WBI_WORLD_OBJECTS_H
#define WBI_WORLD_OBJECTS_H

#include "world/cascade.h"

typedef struct wbi_objects {
    uint32_t count;
    wbi_chain tables; // One per guest.
} wbi_objects;

wb_status wbi_attach(wbi_world *world, wb_entity entity, wb_guest guest, void *object, wb_release_fn release);
void *wbi_attached(const wbi_world *world, wb_entity entity, wb_guest guest);

// Gives one entity's objects to another, which has none.
void wbi_objects_move(wbi_world *world, wb_entity from, wb_entity to);

// Moves an entity's objects to a loaded entity of another world, except where that has one of the same guest already.
wb_status wbi_objects_hand_over(wbi_world *from, wb_entity source, wbi_world *to, wb_entity target);

void wbi_objects_retire(wbi_world *world, wb_entity entity);

// With `keep_loaded`, only those whose entity is no longer loaded.
void wbi_objects_retire_all(wbi_world *world, bool keep_loaded);

void wbi_objects_free(wbi_world *world);

#endif

// What a load or a restore needs from the world, around writing to the storage.
//
// 1. wbi_world_check_idle. 2. Allocate. 3. wbi_change_begin, and wbi_notify_entity for what is about to go. 4. For a
// whole world, wbi_loops_end and wbi_objects_retire_all. 5. Write, and reindex. 6. wbi_notify_entity for what came;
// then wbi_catch_up for each row of a partial load. 7. wbi_change_end, whose status is the call's. Set the
// world's `replacing` during step 3, so that no observer takes a slot that step 2 found free.
#ifndef WBI_WORLD_REPLACE_H
#define WBI_WORLD_REPLACE_H

#include "query/loop.h"
#include "world/destroy.h"
#include "world/notify.h"

// Gives a row that was just loaded the deaths of its targets that it missed: it is unlinked now, and destroyed, if its
// relation says so, when the change ends. Its lists of targets must not be shared.
void wbi_catch_up(wbi_world *world, wbi_chunk *chunk, uint32_t row);

// Before `entity` is created at a given id, whose slot is reserved: the ids that the slot skips die by it, so this
// queues what their deaths do to the entities that link to them. `*is_awaited` says whether any links to one of them,
// or to `entity`.
wb_status wbi_queue_skipped_deaths(wbi_world *world, wb_entity entity, bool *is_awaited);

#endif

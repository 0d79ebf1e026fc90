// Telling hooks and observers. All but the last two must be called between wbi_change_begin and wbi_change_end.
#ifndef WBI_WORLD_NOTIFY_H
#define WBI_WORLD_NOTIFY_H

#include "world/world.h"

// A value was added, or is about to be removed. For a relation it reports each of the row's links.
void wbi_notify_value(wbi_world *world, wbi_column *column, uint32_t row, wbi_moment moment, uint32_t reason);

// `previous` may be NULL.
void wbi_notify_set(wbi_world *world, wbi_column *column, uint32_t row, const void *previous, uint32_t reason);

// A link was made or retargeted; or, if `new_target` is 0, is about to go.
void wbi_notify_link(wbi_world *world, wbi_column *column, uint32_t row, wb_entity old_target, wb_entity new_target,
                     uint32_t reason);

// Runs the create or destroy hook of the row's kind.
void wbi_notify_kind(wbi_world *world, wbi_chunk *chunk, uint32_t row, wbi_moment moment, uint32_t reason);

// A whole entity has come or is about to go: its kind's hook, then each of its types in order of id.
void wbi_notify_entity(wbi_world *world, wbi_chunk *chunk, uint32_t row, wbi_moment moment, uint32_t reason);

// A whole set, of a present row in a column whose only flags are for listeners.
wb_status wbi_set_heard(wbi_world *world, wb_entity entity, wbi_column *column, const void *value);

wb_status wbi_trigger(wbi_world *world, wb_entity entity, wb_type event, const void *value);

#endif

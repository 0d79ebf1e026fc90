// Adding, setting, removing and reading components and tags.
#include "world/component.h"

#include "reflect/value.h"

static wb_status check_change(const wbi_world *world, const wb_entity *entities, uint32_t count, wb_type type,
                              uint32_t categories) {
    WBI_TRY(wbi_world_check_changeable(world));
    if (!wbi_registry_get(&world->registry, type, categories)) return WB_ERROR_TYPE;
    return wbi_entities_check(world, entities, count, false);
}

// Keeps a present row's value for the set event. The scratch has room.
WBI_INLINE const void *keep_previous(wbi_world *world, const wbi_column *column, uint32_t row) {
    if (!(column->flags & WBI_HEARS_SET)) return NULL;
    uint8_t *previous = world->scratch.previous.items;
    wbi_copy(previous, wbi_column_read(column, row), column->size);
    if (column->flags & WBI_OWNS) wbi_values_retain(&world->heap, column->store->type, previous, 1);
    return previous;
}

WBI_INLINE void announce_set(wbi_world *world, wbi_column *column, uint32_t row, const void *previous) {
    if (!previous) return;
    wbi_notify_set(world, column, row, previous, WB_REASON_CHANGE);
    if (column->flags & WBI_OWNS) wbi_values_release(&world->heap, column->store->type, previous, 1);
}

// The row is reserved.
WBI_INLINE void put(wbi_world *world, wbi_column *column, uint32_t row, const void *value, bool overwrite) {
    if (!wbi_row_in(column->present.words, row)) {
        wbi_column_insert(&world->storage, column, row / 64, wbi_bit(row), value, 0);
        if (column->flags & WBI_HEARS_ADD) wbi_notify_value(world, column, row, WBI_ON_ADD, WB_REASON_CHANGE);
        if (overwrite) wbi_notify_set(world, column, row, NULL, WB_REASON_CHANGE);
    } else if (overwrite && column->size) {
        const void *previous = keep_previous(world, column, row);
        if (column->flags & WBI_NOT_PLAIN) {
            wbi_column_write(&world->storage, column, row, value ? value : column->store->type->initial);
        } else {
            wbi_plain_write(column, row, value);
        }
        announce_set(world, column, row, previous);
    }
}

static wbi_column *reserve_for(wbi_world *world, wb_entity entity, wb_type type) {
    wbi_chunk *chunk = wbi_chunk_if(&world->storage, entity, WBI_LOADED);
    return chunk
               ? wbi_column_reserve(&world->storage, chunk, type, wbi_row_of(entity) / 64, wbi_bit(wbi_row_of(entity)))
               : NULL;
}

// The rows are reserved.
static wb_status put_each(wbi_world *world, const wb_entity *entities, uint32_t count, wb_type type, const void *values,
                          size_t stride, bool overwrite) {
    wbi_change_begin(world);
    for (uint32_t i = 0; i < count; i++) {
        wbi_column *column = reserve_for(world, entities[i], type); // It is there, unless a callback changed the array.
        if (column)
            put(world, column, wbi_row_of(entities[i]), values ? (const uint8_t *)values + i * stride : NULL,
                overwrite);
    }
    return wbi_change_end(world);
}

// Later values may borrow their strings and lists from entities that are set earlier, as in a swap or a sort.
static wb_status set_from_copies(wbi_world *world, const wb_entity *entities, uint32_t count, const wbi_type *type,
                                 const void *values, size_t stride) {
    void *copies = wbi_alloc(&world->allocator, (uint64_t)count * type->size);
    if (!copies) return WB_ERROR_MEMORY;
    wbi_values_copy(&world->heap, type, copies, values, stride, count);
    wb_status status = put_each(world, entities, count, type->id, copies, type->size, true);
    wbi_values_release(&world->heap, type, copies, count);
    wbi_free(&world->allocator, copies);
    return status;
}

wb_status wbi_put_many(wbi_world *world, const wb_entity *entities, uint32_t count, wb_type type, const void *values,
                       size_t stride, bool overwrite) {
    WBI_TRY(check_change(world, entities, count, type, WBI_ADDABLE));
    if (wbi_world_defers(world)) {
        return wbi_record_each(world, wbi_cascade_queue(&world->cascade), overwrite ? WB_COMMAND_SET : WB_COMMAND_ADD,
                               entities, count, type, values, stride);
    }
    const wbi_type *held = world->registry.types.items[type];
    if (overwrite) WBI_TRY(wbi_array_reserve(&world->allocator, &world->scratch.previous, held->size));
    for (uint32_t i = 0; i < count; i++) {
        if (!reserve_for(world, entities[i], type)) return WB_ERROR_MEMORY;
    }
    if (held->token_count && overwrite && values && stride && count > 1)
        return set_from_copies(world, entities, count, held, values, stride);
    return put_each(world, entities, count, type, values, stride, overwrite);
}

wb_status wbi_put_plainly(wbi_column *column, uint32_t row, const void *value) {
    if (!wbi_row_in(column->present.words, row)) wbi_column_show(column, column->chunk, row / 64, wbi_bit(row));
    wbi_plain_write(column, row, value);
    return WB_OK;
}

wb_status wbi_put_one(wbi_world *world, wb_entity entity, wb_type type, const void *value, bool overwrite) {
    const wbi_chunk *chunk = wbi_chunk_if(&world->storage, entity, WBI_LOADED);
    wbi_column *column = wbi_plain_column(world, chunk, type, WBI_LINKS | WBI_PIECES);
    if (!column || (overwrite && column->size > world->scratch.previous.capacity))
        return wbi_put_many(world, &entity, 1, type, value, 0, overwrite);
    wbi_change_begin(world); // All is checked and reserved already.
    put(world, column, wbi_row_of(entity), value, overwrite);
    return wbi_change_end(world);
}

wb_status wbi_remove_many(wbi_world *world, const wb_entity *entities, uint32_t count, wb_type type) {
    WBI_TRY(check_change(world, entities, count, type, WBI_STORED));
    if (wbi_world_defers(world))
        return wbi_record_each(world, wbi_cascade_queue(&world->cascade), WB_COMMAND_REMOVE, entities, count, type,
                               NULL, 0);
    wbi_change_begin(world);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = wbi_row_of(entities[i]);
        const wbi_chunk *chunk = wbi_chunk_if(&world->storage, entities[i], WBI_LOADED);
        wbi_column *column = chunk ? wbi_column_having(chunk, row, type) : NULL;
        if (!column) continue;
        if (column->flags & WBI_HEARS_REMOVE) wbi_notify_value(world, column, row, WBI_ON_REMOVE, WB_REASON_CHANGE);
        wbi_column_erase(&world->storage, column, row);
    }
    return wbi_change_end(world);
}

wb_status wbi_remove_one(wbi_world *world, wb_entity entity, wb_type type) {
    return wbi_remove_many(world, &entity, 1, type);
}

// A loop may ask for what half of its entities lack, so this goes without printf.
WBI_NOINLINE static void explain_missing(const wbi_world *world, wb_entity entity, const wbi_type *type) {
    char digits[21] = "";
    char *first = digits + 20;
    for (; entity; entity /= 10) *--first = (char)('0' + entity % 10);
    const char *const parts[] = {type->desc.name, " is missing from entity ", first,
                                 wbi_world_defers(world)
                                     ? ": what an observer or a hook spawns or adds arrives only after it returns"
                                     : ": add it first, or ask whether it has it"};
    wbi_error_join(WB_ERROR_MISSING, parts, WB_COUNT(parts));
}

wbi_column *wbi_column_holding(const wbi_world *world, wb_entity entity, wb_type type, uint32_t categories) {
    const wbi_type *wanted = wbi_registry_get(&world->registry, type, categories);
    const wbi_chunk *chunk = wanted ? wbi_loaded_chunk(world, entity) : NULL;
    if (!chunk) return NULL;
    wbi_column *column = wbi_column_having(chunk, wbi_row_of(entity), type);
    if (!column) explain_missing(world, entity, wanted);
    return column;
}

wb_status wbi_get_many(const wbi_world *world, const wb_entity *entities, uint32_t count, wb_type type, void *values) {
    if (!wbi_registry_get(&world->registry, type, WBI_VALUED)) return WB_ERROR_TYPE;
    for (uint32_t i = 0; i < count; i++) {
        const wbi_chunk *chunk = wbi_chunk_if(&world->storage, entities[i], WBI_LOADED);
        if (WBI_LIKELY(chunk && wbi_column_having(chunk, wbi_row_of(entities[i]), type))) continue;
        wbi_column_holding(world, entities[i], type, WBI_VALUED);
        wb_status status = wbi_error_status();
        return wbi_fail(status, "item %u of the array, %" PRIu64 ": %s", i, entities[i], wbi_error_message());
    }
    for (size_t i = 0; i < count; i++) {
        const wbi_column *column = world->storage.chunks.items[wbi_chunk_index_of(entities[i])]->by_type.items[type];
        wbi_copy((uint8_t *)values + i * column->size, wbi_column_read(column, wbi_row_of(entities[i])), column->size);
    }
    return WB_OK;
}

// Whether the entities are exactly those of a whole block, in order. It has no branch, so that it vectorises.
static bool are_block(const wb_entity *restrict entities, const uint32_t *restrict stamps, uint32_t first_slot) {
    uint32_t differences = 0;
    for (uint32_t at = 0; at < 64; at++)
        differences |=
            ((uint32_t)entities[at] ^ (first_slot + at)) | ((uint32_t)(entities[at] >> 32) ^ stamps[at] >> 2);
    return differences == 0;
}

// Does the leading entities that share a block, whose marks are set together, and says how many those are.
static uint32_t mut_in_block(wbi_column *column, const wb_entity *entities, uint32_t count, void **addresses) {
    const uint32_t first_slot = (uint32_t)entities[0] & ~63u;
    const uint32_t first_row = wbi_row_of(first_slot);
    const uint32_t *stamps = &column->chunk->stamps[first_row];
    const uint64_t present = column->present.words[first_row / 64];
    const size_t size = column->size;
    uint8_t *cells = column->data + first_row * size;
    uint64_t edited = 0;
    uint32_t done = 0;
    if (count >= 64 && present == UINT64_MAX && (uint32_t)entities[63] == first_slot + 63 &&
        are_block(entities, stamps, first_slot)) {
        for (size_t at = 128; at < 192 && first_row + at < WBI_ROWS; at += 16) WBI_PREFETCH(stamps + at);
        uint8_t *cell = cells;
        for (size_t at = 0; at < 64; at++, cell += size) addresses[at] = cell;
        edited = present;
        done = 64;
    }
    for (uint32_t at; done < count && (at = (uint32_t)entities[done] - first_slot) < 64; done++) {
        if (WBI_LIKELY(present >> at & 1 && stamps[at] >> 2 == entities[done] >> 32)) {
            addresses[done] = cells + at * size;
            edited |= wbi_bit(at);
        } else {
            addresses[done] = NULL;
        }
    }
    wbi_marks_add(column, WBI_CHANGED, first_row / 64, edited);
    return done;
}

wb_status wbi_mut_many(const wbi_world *world, const wb_entity *entities, uint32_t count, wb_type type,
                       void **addresses) {
    WBI_TRY(wbi_world_check_changeable(world));
    if (!wbi_registry_get(&world->registry, type, WBI_VALUED)) return WB_ERROR_TYPE;
    for (uint32_t i = 0; i < count;) {
        const wbi_chunk *chunk = wbi_chunk_if(&world->storage, entities[i], WBI_LOADED);
        wbi_column *column = chunk ? wbi_column_having(chunk, wbi_row_of(entities[i]), type) : NULL;
        if (column && column->data && !column->loans) {
            i += mut_in_block(column, entities + i, count - i, addresses + i);
        } else {
            addresses[i] = column ? wbi_column_edit(column, wbi_row_of(entities[i])) : NULL;
            i++;
        }
    }
    return WB_OK;
}

wb_status wbi_patch(wbi_world *world, wb_entity entity, wb_type type, uint32_t offset, const wbi_type *field,
                    const void *value) {
    WBI_TRY(check_change(world, &entity, 1, type, WBI_VALUED));
    if (wbi_world_defers(world)) {
        return wbi_record(world, wbi_cascade_queue(&world->cascade),
                          (wbi_command){WBI_COMMAND_PATCH, offset, entity, .held = field}, type, value);
    }
    wbi_column *column = wbi_column_holding(world, entity, type, WBI_VALUED);
    if (!column) return WB_ERROR_MISSING;
    WBI_TRY(wbi_array_reserve(&world->allocator, &world->scratch.previous, column->size));
    uint32_t row = wbi_row_of(entity);
    wbi_change_begin(world);
    const void *previous = keep_previous(world, column, row);
    uint8_t *current = wbi_column_edit(column, row);
    wbi_value_assign(&world->heap, field, current + offset, value);
    if (column->loans) wbi_column_write(&world->storage, column, row, current); // To the other copies.
    announce_set(world, column, row, previous);
    return wbi_change_end(world);
}

wb_status wbi_set_enabled(wbi_world *world, wb_entity entity, wb_type type, bool enabled) {
    WBI_TRY(check_change(world, &entity, 1, type, WBI_ADDABLE));
    if (type == WB_DISABLED || type == WB_ABSTRACT) {
        return wbi_fail(WB_ERROR_TYPE, "%s cannot itself be disabled: remove it instead",
                        wbi_builtin_type(type)->desc.name);
    }
    if (wbi_world_defers(world)) {
        return wbi_record(world, wbi_cascade_queue(&world->cascade),
                          (wbi_command){WB_COMMAND_SET_ENABLED, enabled, .entity = entity}, type, NULL);
    }
    wbi_column *column = wbi_column_holding(world, entity, type, WBI_ADDABLE);
    if (!column) return WB_ERROR_MISSING;
    if (!enabled) WBI_TRY(wbi_column_reserve_disabled(&world->storage, column));
    wbi_column_set_enabled(column, wbi_row_of(entity), enabled);
    return WB_OK;
}

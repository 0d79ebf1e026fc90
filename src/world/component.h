// Adding, setting, removing and reading components and tags.
//
// The inline calls handle a column without flags, where a change is a bit and a copy. Everything else, errors included,
// goes through the bulk calls, which hold the rules.
#ifndef WBI_WORLD_COMPONENT_H
#define WBI_WORLD_COMPONENT_H

#include "world/notify.h"

// Adds to each entity that lacks the type; with `overwrite`, sets it in the others too.
wb_status wbi_put_many(wbi_world *world, const wb_entity *entities, uint32_t count, wb_type type, const void *values,
                       size_t stride, bool overwrite);
wb_status wbi_remove_many(wbi_world *world, const wb_entity *entities, uint32_t count, wb_type type);
wb_status wbi_get_many(const wbi_world *world, const wb_entity *entities, uint32_t count, wb_type type, void *values);
wb_status wbi_mut_many(const wbi_world *world, const wb_entity *entities, uint32_t count, wb_type type,
                       void **addresses);

// The same for one entity. They take it by value so that the fast paths need no stack frame.
wb_status wbi_put_one(wbi_world *world, wb_entity entity, wb_type type, const void *value, bool overwrite);
wb_status wbi_remove_one(wbi_world *world, wb_entity entity, wb_type type);

// Sets one field, of type `field` at `offset`, of a component that the entity has.
wb_status wbi_patch(wbi_world *world, wb_entity entity, wb_type type, uint32_t offset, const wbi_type *field,
                    const void *value);

wb_status wbi_set_enabled(wbi_world *world, wb_entity entity, wb_type type, bool enabled);

// The column in which a loaded entity has a type of these categories; else NULL, with the reason as the last error.
wbi_column *wbi_column_holding(const wbi_world *world, wb_entity entity, wb_type type, uint32_t categories);

// The type's column in a loaded entity's chunk, if the world can change and none of `obstacles` is among its flags.
WBI_INLINE wbi_column *wbi_plain_column(const wbi_world *world, wb_entity entity, wb_type type, uint32_t obstacles) {
    const wbi_chunk *chunk = wbi_chunk_if(&world->storage, entity, WBI_LOADED);
    wbi_column *column = chunk ? wbi_column_of(chunk, type) : NULL;
    return WBI_LIKELY(column && !((column->flags & obstacles) | world->gate)) ? column : NULL;
}

#define WBI_NOT_PLAIN (WBI_OWNS | WBI_LINKS | WBI_PIECES | WBI_WATCHED | WBI_LENT)

WBI_INLINE void wbi_plain_write(const wbi_column *column, uint32_t row, const void *value) {
    if (column->data)
        wbi_copy(column->data + (size_t)row * column->size, value ? value : column->store->type->initial, column->size);
}

WBI_INLINE wb_status wbi_add(wbi_world *world, wb_entity entity, wb_type type, const void *value) {
    wbi_column *column = wbi_plain_column(world, entity, type, WBI_NOT_PLAIN | WBI_HEARS_ADD);
    uint32_t row = wbi_row_of(entity);
    if (!column) return wbi_put_one(world, entity, type, value, false);
    if (wbi_row_in(column->present.words, row)) return WB_OK;
    wbi_column_show(column, column->chunk, row / 64, wbi_bit(row));
    wbi_plain_write(column, row, value);
    return WB_OK;
}

WBI_INLINE wb_status wbi_set(wbi_world *world, wb_entity entity, wb_type type, const void *value) {
    wbi_column *column = wbi_plain_column(world, entity, type, WBI_NOT_PLAIN);
    uint32_t row = wbi_row_of(entity);
    if (column && wbi_row_in(column->present.words, row)) {
        if (column->flags & WBI_HEARS_SET) return wbi_set_heard(world, column, row, value);
    } else if (column && !(column->flags & (WBI_HEARS_ADD | WBI_HEARS_SET))) {
        wbi_column_show(column, column->chunk, row / 64, wbi_bit(row));
    } else {
        return wbi_put_one(world, entity, type, value, true);
    }
    wbi_plain_write(column, row, value);
    return WB_OK;
}

WBI_INLINE wb_status wbi_remove(wbi_world *world, wb_entity entity, wb_type type) {
    wbi_column *column = wbi_plain_column(world, entity, type, WBI_NOT_PLAIN | WBI_HEARS_REMOVE | WBI_HAS_DISABLED);
    if (!column) return wbi_remove_one(world, entity, type);
    wbi_column_hide(column, column->chunk, wbi_row_of(entity) / 64, wbi_bit(wbi_row_of(entity)));
    return WB_OK;
}

#endif

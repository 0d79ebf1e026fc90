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

// The type's column in a chunk, which may be NULL, if the world can change and none of `obstacles` is among its flags.
WBI_INLINE wbi_column *wbi_plain_column(const wbi_world *world, const wbi_chunk *chunk, wb_type type,
                                        uint32_t obstacles) {
    wbi_column *column = chunk ? wbi_column_of(chunk, type) : NULL;
    return WBI_LIKELY(column && !((column->flags & obstacles) | world->gate)) ? column : NULL;
}

#define WBI_NOT_PLAIN (WBI_OWNS | WBI_LINKS | WBI_PIECES | WBI_WATCHED | WBI_LENT)

_Static_assert(WBI_WHOLE_COLUMN_SIZE <= 64, "a plain value must suit wbi_copy_small");

// Whether writing this value takes two words. It is the usual case, and needs no check for a tag or a default.
#define WBI_IS_TWO_WORDS(size, value) (WBI_LIKELY((size) - 8 <= 8) && WBI_LIKELY(value))

WBI_INLINE void wbi_plain_write(const wbi_column *column, size_t row, const void *value) {
    size_t size = column->size;
    if (WBI_IS_TWO_WORDS(size, value)) {
        wbi_copy_ends(column->data + row * size, value, size, 8);
    } else if (size) {
        wbi_copy_small(column->data + row * size, value ? value : column->store->type->initial, size);
    }
}

// Writes a row of a plain column, and makes it present if it is not. The calls below leave their less usual cases to
// it, and so need no stack frame.
wb_status wbi_put_plainly(wbi_column *column, uint32_t row, const void *value);

WBI_INLINE wb_status wbi_add(wbi_world *world, wb_entity entity, wb_type type, const void *value) {
    wbi_chunk *chunk = wbi_chunk_if(&world->storage, entity, WBI_LOADED);
    wbi_column *column = wbi_plain_column(world, chunk, type, WBI_NOT_PLAIN | WBI_HEARS_ADD);
    if (!column) return wbi_put_one(world, entity, type, value, false);
    size_t row = wbi_row_of(entity);
    size_t size = column->size;
    uint64_t *word = &column->present.words[row / 64];
    uint64_t before = *word;
    uint64_t after = before | wbi_bit((uint32_t)row);
    if (WBI_UNLIKELY(after == before)) return WB_OK;
    if (WBI_UNLIKELY(!before) || !WBI_IS_TWO_WORDS(size, value)) return wbi_put_plainly(column, (uint32_t)row, value);
    *word = after;
    chunk->version++;
    wbi_copy_ends(column->data + row * size, value, size, 8);
    return WB_OK;
}

WBI_INLINE wb_status wbi_set(wbi_world *world, wb_entity entity, wb_type type, const void *value) {
    wbi_chunk *chunk = wbi_chunk_if(&world->storage, entity, WBI_LOADED);
    wbi_column *column = wbi_plain_column(world, chunk, type, WBI_NOT_PLAIN);
    uint32_t row = wbi_row_of(entity);
    if (column && wbi_row_in(column->present.words, row)) {
        size_t size = column->size;
        if (column->flags & WBI_HEARS_SET) return wbi_set_heard(world, entity, column, value);
        if (!WBI_IS_TWO_WORDS(size, value)) return wbi_put_plainly(column, row, value);
        wbi_copy_ends(column->data + row * size, value, size, 8);
        return WB_OK;
    }
    bool is_unheard = column && !(column->flags & (WBI_HEARS_ADD | WBI_HEARS_SET));
    return is_unheard ? wbi_put_plainly(column, row, value) : wbi_put_one(world, entity, type, value, true);
}

WBI_INLINE wb_status wbi_remove(wbi_world *world, wb_entity entity, wb_type type) {
    wbi_chunk *chunk = wbi_chunk_if(&world->storage, entity, WBI_LOADED);
    wbi_column *column = wbi_plain_column(world, chunk, type, WBI_NOT_PLAIN | WBI_HEARS_REMOVE | WBI_HAS_DISABLED);
    if (!column) return wbi_remove_one(world, entity, type);
    wbi_column_hide(column, chunk, wbi_row_of(entity) / 64, wbi_bit(wbi_row_of(entity)));
    return WB_OK;
}

#endif

// Columns: allocating them, and putting values in and taking them out. Only the allocating calls can fail.
#ifndef WBI_STORAGE_COLUMN_H
#define WBI_STORAGE_COLUMN_H

#include "storage/loan.h"

// The type's column in a chunk, created empty if there was none. NULL if memory ran out.
wbi_column *wbi_column_ensure(wbi_storage *storage, wbi_chunk *chunk, wb_type type);

// Makes sure that these rows of a block have memory. Only a column in pieces may lack it.
wb_status wbi_column_reserve_pieces(wbi_storage *storage, wbi_column *column, uint32_t block, uint64_t rows);

// Both of the above.
WBI_INLINE wbi_column *wbi_column_reserve(wbi_storage *storage, wbi_chunk *chunk, wb_type type, uint32_t block,
                                          uint64_t rows) {
    wbi_column *column = wbi_column_of(chunk, type);
    if (!column) column = wbi_column_ensure(storage, chunk, type);
    if (column && column->flags & WBI_PIECES && wbi_column_reserve_pieces(storage, column, block, rows) != WB_OK)
        return NULL;
    return column;
}

wb_status wbi_column_reserve_disabled(wbi_storage *storage, wbi_column *column);

// A column for `store` that is in no chunk's tables yet, and its end. Values are not released.
wbi_column *wbi_column_create(wbi_storage *storage, wbi_chunk *chunk, wbi_store *store);
void wbi_column_free(wbi_storage *storage, wbi_column *column);

// Frees the chunk's columns and pieces that hold no value and no mark. No loop may be open.
void wbi_columns_trim(wbi_storage *storage, wbi_chunk *chunk);

// The slab that holds a row; NULL for a tag, and for a piece that was not reserved.
WBI_INLINE uint8_t *wbi_column_slab(const wbi_column *column, uint32_t row) {
    return column->flags & WBI_PIECES ? column->pieces[row >> column->store->piece_bits] : column->data;
}

// A row's place in the column itself, or NULL as above. Rows are adjacent within a piece.
WBI_INLINE uint8_t *wbi_column_cell(const wbi_column *column, uint32_t row) {
    if (WBI_LIKELY(column->data)) return column->data + (size_t)row * column->size;
    uint8_t *piece = wbi_column_slab(column, row);
    return piece ? piece + (size_t)(row & ((1u << column->store->piece_bits) - 1)) * column->size : NULL;
}

// Where a present row's current value is: in a packed copy, if one was written.
WBI_INLINE const uint8_t *wbi_column_read(const wbi_column *column, uint32_t row) {
    const uint8_t *lent = WBI_UNLIKELY(column->loans) ? wbi_loans_find(column, row) : NULL;
    return lent ? lent : wbi_column_cell(column, row);
}

// Where to write a present row's value. It marks the row changed.
uint8_t *wbi_column_edit(wbi_column *column, uint32_t row);

// Overwrites a present row's value, in its copies too, and marks it changed.
void wbi_column_write(wbi_storage *storage, wbi_column *column, uint32_t row, const void *value);

// Makes absent, reserved rows of a block present, with values `stride` bytes apart; with defaults if `values` is NULL.
void wbi_column_insert(wbi_storage *storage, wbi_column *column, uint32_t block, uint64_t rows, const void *values,
                       size_t stride);

// The same for `count` whole blocks from `first` on, whose values it copies in one piece.
void wbi_column_insert_blocks(wbi_storage *storage, wbi_column *column, uint32_t first, uint32_t count,
                              const void *values, size_t stride);

// Takes the value out of a present row.
void wbi_column_erase(wbi_storage *storage, wbi_column *column, uint32_t row);

// Takes every value of a row out, and forgets its marks.
void wbi_row_clear(wbi_storage *storage, wbi_chunk *chunk, uint32_t row);

WBI_INLINE bool wbi_column_is_disabled(const wbi_column *column, uint32_t row) {
    return column->disabled && wbi_row_in(column->disabled, row);
}

// The row is present. Disabling needs wbi_column_reserve_disabled.
void wbi_column_set_enabled(wbi_column *column, uint32_t row, bool enabled);

// The presence bits alone, for a caller that moves the chunk's version itself. Unlike wbi_bitmap_add and
// wbi_bitmap_remove, they read the store and the chunk only when the whole column starts or stops being empty.
WBI_INLINE void wbi_presence_add(wbi_column *column, uint32_t block, uint64_t rows) {
    uint64_t before = column->present.words[block];
    column->present.words[block] = before | rows;
    if (WBI_LIKELY(before)) return;
    uint64_t blocks = column->present.blocks;
    column->present.blocks = blocks | wbi_bit(block);
    if (WBI_UNLIKELY(!blocks)) wbi_bitset_add(&column->store->chunks, column->chunk->index);
}
WBI_INLINE void wbi_presence_remove(wbi_column *column, uint32_t block, uint64_t rows) {
    column->present.words[block] &= ~rows;
    if (WBI_LIKELY(column->present.words[block])) return;
    column->present.blocks &= ~wbi_bit(block);
    if (WBI_LIKELY(column->present.blocks)) return;
    wbi_bitset_remove(&column->store->chunks, column->chunk->index);
}

// The bits and the version, which is all that a column without flags needs.
WBI_INLINE void wbi_column_show(wbi_column *column, wbi_chunk *chunk, uint32_t block, uint64_t rows) {
    wbi_presence_add(column, block, rows);
    chunk->version++;
}
WBI_INLINE void wbi_column_hide(wbi_column *column, wbi_chunk *chunk, uint32_t block, uint64_t rows) {
    wbi_presence_remove(column, block, rows);
    chunk->version++;
}

#endif

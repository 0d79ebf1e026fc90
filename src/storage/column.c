// Columns: allocating them, and putting values in and taking them out.
#include "storage/column.h"

#include "base/slab.h"
#include "reflect/value.h"
#include "storage/chunk.h"
#include "storage/links.h"
#include "storage/marks.h"

static uint32_t piece_count(const wbi_column *column) {
    return column->pieces ? WBI_ROWS >> column->store->piece_bits : 0;
}

static wb_status allocate_parts(wbi_storage *storage, wbi_column *column) {
    WBI_TRY(wbi_bitset_reserve(&column->store->chunks, storage->allocator, column->chunk->index + 1));
    WBI_TRY(wbi_marks_allocate(storage, column));
    if (column->flags & WBI_PIECES) {
        column->pieces =
            (uint8_t **)wbi_alloc_zero(storage->allocator, (WBI_ROWS >> column->store->piece_bits) * sizeof(uint8_t *));
        return column->pieces ? WB_OK : WB_ERROR_MEMORY;
    }
    if (column->size == 0) return WB_OK;
    column->data = wbi_slab_create(storage->allocator, (uint64_t)column->size * WBI_ROWS);
    return column->data ? WB_OK : WB_ERROR_MEMORY;
}

wbi_column *wbi_column_create(wbi_storage *storage, wbi_chunk *chunk, wbi_store *store) {
    wbi_column *column = wbi_alloc(storage->allocator, sizeof *column);
    if (!column) return NULL;
    *column = (wbi_column){.size = store->type->size, .flags = store->flags, .store = store, .chunk = chunk};
    if (allocate_parts(storage, column) == WB_OK) return column;
    wbi_column_free(storage, column);
    return NULL;
}

static void release_slab(wbi_storage *storage, uint8_t *slab) {
    storage->released_slabs += slab != NULL;
    wbi_slab_release(slab);
}

void wbi_column_free(wbi_storage *storage, wbi_column *column) {
    for (uint32_t i = 0; i < piece_count(column); i++) release_slab(storage, column->pieces[i]);
    release_slab(storage, column->data);
    wbi_free(storage->allocator, (const void *)column->pieces);
    wbi_free(storage->allocator, column->disabled);
    wbi_free(storage->allocator, column->marks);
    wbi_free(storage->allocator, column);
}

wbi_column *wbi_column_ensure(wbi_storage *storage, wbi_chunk *chunk, wb_type type) {
    wbi_column *column = wbi_column_of(chunk, type);
    if (column) return column;
    if (wbi_array_reserve(storage->allocator, &chunk->by_type, type + 1) != WB_OK) return NULL;
    if (wbi_array_expect(storage->allocator, &chunk->columns, 1) != WB_OK) return NULL;
    column = wbi_column_create(storage, chunk, storage->stores.items[type]);
    if (!column) return NULL;
    uint32_t at = chunk->columns.count;
    while (at > 0 && chunk->columns.items[at - 1]->store->id > type) at--;
    wbi_array_insert(&chunk->columns, at, column);
    chunk->flags |= column->flags;
    return chunk->by_type.items[type] = column;
}

wb_status wbi_column_reserve_pieces(wbi_storage *storage, wbi_column *column, uint32_t block, uint64_t rows) {
    uint32_t bits = column->store->piece_bits;
    while (column->pieces && rows) {
        uint8_t **piece = &column->pieces[(block * 64 + wbi_take_bit(&rows)) >> bits];
        if (!*piece) *piece = wbi_slab_create(storage->allocator, (uint64_t)column->size << bits);
        if (!*piece) return WB_ERROR_MEMORY;
    }
    return WB_OK;
}

wb_status wbi_column_reserve_disabled(wbi_storage *storage, wbi_column *column) {
    if (!column->disabled) column->disabled = wbi_alloc_zero(storage->allocator, WBI_BLOCKS * sizeof(uint64_t));
    if (!column->disabled) return WB_ERROR_MEMORY;
    column->flags |= WBI_HAS_DISABLED;
    column->chunk->flags |= WBI_HAS_DISABLED;
    return WB_OK;
}

static void trim_pieces(wbi_storage *storage, wbi_column *column) {
    uint32_t bits = column->store->piece_bits;
    for (uint32_t i = 0; i < piece_count(column); i++) {
        if (wbi_bitmap_next(&column->present, i << bits) < (i + 1) << bits) continue;
        release_slab(storage, column->pieces[i]);
        column->pieces[i] = NULL;
    }
}

void wbi_columns_trim(wbi_storage *storage, wbi_chunk *chunk) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < chunk->columns.count; i++) {
        wbi_column *column = chunk->columns.items[i];
        if (column->present.blocks || wbi_marks_any(column)) {
            trim_pieces(storage, column);
            chunk->columns.items[kept++] = column;
        } else {
            chunk->by_type.items[column->store->id] = NULL;
            wbi_column_free(storage, column);
        }
    }
    chunk->columns.count = kept;
    wbi_chunk_read_flags(chunk);
}

uint8_t *wbi_column_edit(wbi_column *column, uint32_t row) {
    wbi_marks_add(column, WBI_CHANGED, row / 64, wbi_bit(row));
    uint8_t *lent = column->loans ? wbi_loans_edit(column, row) : NULL;
    return lent ? lent : wbi_column_cell(column, row);
}

void wbi_column_write(wbi_storage *storage, wbi_column *column, uint32_t row, const void *value) {
    if (column->flags & WBI_OWNS) {
        wbi_values_retain(storage->heap, column->store->type, value, 1);
        wbi_values_release(storage->heap, column->store->type, wbi_column_read(column, row), 1);
    }
    wbi_copy(wbi_column_cell(column, row), value, column->size);
    if (column->loans) wbi_loans_update(column, row);
    wbi_marks_add(column, WBI_CHANGED, row / 64, wbi_bit(row));
}

// Makes rows present whose values are in place.
static void admit(wbi_storage *storage, wbi_column *column, uint32_t block, uint64_t rows) {
    wbi_column_show(column, column->chunk, block, rows);
    wbi_marks_add(column, WBI_ADDED | WBI_CHANGED, block, rows);
    for (uint64_t left = column->flags & WBI_LINKS ? rows : 0; left;)
        wbi_links_add_row(storage, column, block * 64 + wbi_take_bit(&left));
}

void wbi_column_insert(wbi_storage *storage, wbi_column *column, uint32_t block, uint64_t rows, const void *values,
                       size_t stride) {
    const wbi_type *type = column->store->type;
    const uint8_t *next = values;
    if (rows == UINT64_MAX && column->data) {
        wbi_values_copy(storage->heap, type, wbi_column_cell(column, block * 64), values, stride, 64);
    } else {
        for (uint64_t left = column->size ? rows : 0; left; next = next ? next + stride : NULL) {
            wbi_values_copy(storage->heap, type, wbi_column_cell(column, block * 64 + wbi_take_bit(&left)), next, 0, 1);
        }
    }
    admit(storage, column, block, rows);
}

void wbi_column_insert_blocks(wbi_storage *storage, wbi_column *column, uint32_t first, uint32_t count,
                              const void *values, size_t stride) {
    if (column->data) {
        uint8_t *cells = wbi_column_cell(column, first * 64);
        wbi_values_copy(storage->heap, column->store->type, cells, values, stride, (size_t)count * 64);
        for (uint32_t i = 0; i < count; i++) admit(storage, column, first + i, UINT64_MAX);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const uint8_t *next = values ? (const uint8_t *)values + i * 64 * stride : NULL;
        wbi_column_insert(storage, column, first + (uint32_t)i, UINT64_MAX, next, stride);
    }
}

void wbi_column_erase(wbi_storage *storage, wbi_column *column, uint32_t row) {
    if (column->flags & WBI_LINKS) wbi_links_remove_row(storage, column, row);
    if (column->flags & WBI_OWNS)
        wbi_values_release(storage->heap, column->store->type, wbi_column_read(column, row), 1);
    if (column->loans) wbi_loans_forget(column, row);
    if (column->disabled) column->disabled[row / 64] &= ~wbi_bit(row);
    wbi_column_hide(column, column->chunk, row / 64, wbi_bit(row));
    wbi_marks_remove(column, WBI_ADDED | WBI_CHANGED, row / 64, wbi_bit(row));
    wbi_marks_add(column, WBI_REMOVED, row / 64, wbi_bit(row));
}

void wbi_row_clear(wbi_storage *storage, wbi_chunk *chunk, uint32_t row) {
    for (uint32_t i = 0; i < chunk->columns.count; i++) {
        wbi_column *column = chunk->columns.items[i];
        if (wbi_row_in(column->present.words, row)) wbi_column_erase(storage, column, row);
        wbi_marks_remove(column, WBI_REMOVED, row / 64, wbi_bit(row));
    }
    wbi_marks_remove(&chunk->loaded, WBI_ADDED, row / 64, wbi_bit(row));
}

void wbi_column_set_enabled(wbi_column *column, uint32_t row, bool enabled) {
    if (wbi_column_is_disabled(column, row) != enabled) return;
    column->disabled[row / 64] ^= wbi_bit(row);
    column->chunk->version++;
}

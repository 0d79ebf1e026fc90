// The values of a load: staging those that need migrating or own memory, making room, and putting them into columns.
#include "reflect/value.h"
#include "snapshot/load.h"
#include "storage/chunk.h"
#include "storage/links.h"

// Room for `count` values, each the default.
static uint8_t *make_defaults(wbi_load *load, const wbi_type *type, uint32_t count) {
    uint8_t *values = wbi_arena_alloc(&load->memory, &load->world->allocator, (uint64_t)count * type->size);
    if (values) wbi_values_copy(&load->world->heap, type, values, NULL, 0, count);
    return values;
}

static wb_status stage_column(wbi_load *load, const wbi_stored_chunk *chunk, uint32_t index, const uint64_t *rows) {
    const wbi_stored_column *column = load->snapshot->columns.items[index];
    const wbi_binding *binding = &load->bindings[column->type];
    if (!binding->type || binding->is_direct || binding->type->size == 0) return WB_OK;
    uint8_t *value = load->staged[index] = make_defaults(load, binding->type, column->rows.count);
    if (!value) return WB_ERROR_MEMORY;
    const uint8_t *packed = column->data;
    WBI_EACH_ROW(row, &column->rows.bits) {
        if (wbi_row_in(rows, row)) {
            WBI_TRY(wbi_migrate(&load->migrator, &binding->route, &packed, value, wbi_stored_entity(chunk, row)));
        } else {
            packed = wbi_packed_skip(binding->route.plan->from, false, packed, 1);
        }
        value += binding->type->size;
    }
    return WB_OK;
}

wb_status wbi_load_stage(wbi_load *load, const wbi_stored_chunk *chunk, const uint64_t *rows) {
    for (uint32_t i = 0; i < chunk->column_count; i++)
        WBI_TRY(stage_column(load, chunk, chunk->first_column + i, rows));
    return WB_OK;
}

wb_status wbi_load_stage_resources(wbi_load *load) {
    const wbi_snapshot *snapshot = load->snapshot;
    for (uint32_t i = 0; i < snapshot->types.count; i++) {
        wbi_binding *binding = &load->bindings[i];
        const uint8_t *packed = snapshot->types.items[i].resource;
        if (!packed || !binding->type) continue;
        binding->resource = make_defaults(load, binding->type, 1);
        if (!binding->resource) return WB_ERROR_MEMORY;
        WBI_TRY(wbi_migrate(&load->migrator, &binding->route, &packed, binding->resource, 0));
    }
    return wbi_array_reserve(&load->world->allocator, &load->world->random.streams, snapshot->stream_count);
}

void wbi_load_unstage(wbi_load *load) {
    if (!load->bindings || !load->staged) return;
    const wbi_snapshot *snapshot = load->snapshot;
    wbi_heap *heap = &load->world->heap;
    for (uint32_t i = 0; i < snapshot->columns.count; i++) {
        const wbi_stored_column *column = snapshot->columns.items[i];
        if (load->staged[i])
            wbi_values_release(heap, load->bindings[column->type].type, load->staged[i], column->rows.count);
    }
    for (uint32_t i = 0; i < snapshot->types.count; i++) {
        if (load->bindings[i].resource) wbi_values_release(heap, load->bindings[i].type, load->bindings[i].resource, 1);
    }
    load->staged = NULL;
}

void wbi_load_copy(const wbi_load *load, uint32_t column, uint32_t rank, uint32_t count, void *to) {
    const wbi_stored_column *stored = load->snapshot->columns.items[column];
    const wbi_binding *binding = &load->bindings[stored->type];
    size_t size = binding->type->size;
    if (load->staged[column]) {
        wbi_values_copy(&load->world->heap, binding->type, to, load->staged[column] + rank * size, size, count);
    } else if (size) {
        const wbi_packing *packing = binding->route.plan->from;
        if (!packing->is_plain) memset(to, 0, count * size);
        wbi_values_unpack(packing, to, stored->data + (size_t)rank * packing->size, count);
    }
}

static void intersect(wbi_bitmap *both, const wbi_stored_column *column, const uint64_t *rows) {
    for (uint32_t block = 0; block < WBI_BLOCKS; block++)
        both->words[block] = column->rows.bits.words[block] & rows[block];
    wbi_bitmap_summarize(both);
}

wb_status wbi_load_reserve(const wbi_load *load, const wbi_stored_chunk *chunk, const uint64_t *rows) {
    wbi_storage *storage = &load->world->storage;
    wbi_chunk *home = wbi_chunk_ensure(storage, chunk->index);
    if (!home) return WB_ERROR_MEMORY;
    for (uint32_t i = 0; i < chunk->column_count; i++) {
        const wbi_stored_column *stored = load->snapshot->columns.items[chunk->first_column + i];
        const wbi_type *type = load->bindings[stored->type].type;
        wbi_bitmap both;
        intersect(&both, stored, rows);
        if (!type || !both.blocks) continue;
        wbi_column *column = wbi_column_ensure(storage, home, type->id);
        if (!column) return WB_ERROR_MEMORY;
        if (stored->disabled) WBI_TRY(wbi_column_reserve_disabled(storage, column));
        for (uint32_t block = 0; column->flags & WBI_PIECES && block < WBI_BLOCKS; block++)
            WBI_TRY(wbi_column_reserve_pieces(storage, column, block, both.words[block]));
    }
    return WB_OK;
}

static void put_column(const wbi_load *load, uint32_t index, wbi_column *column, const wbi_bitmap *rows) {
    const wbi_stored_column *stored = load->snapshot->columns.items[index];
    WBI_EACH_SPAN(row, length, rows->words, column->store->piece_bits) {
        wbi_load_copy(load, index, wbi_rows_rank(&stored->rows, row), length, wbi_column_cell(column, row));
    }
    for (uint64_t blocks = rows->blocks; blocks;) {
        uint32_t block = wbi_take_bit(&blocks);
        wbi_column_show(column, column->chunk, block, rows->words[block]);
        wbi_marks_add(column, WBI_ADDED | WBI_CHANGED, block, rows->words[block]);
        if (stored->disabled) column->disabled[block] |= stored->disabled[block] & rows->words[block];
    }
    if (!(column->flags & WBI_LINKS) || load->world->storage.links.stale) return;
    WBI_EACH_ROW(row, rows) wbi_links_add_row(&load->world->storage, column, row);
}

void wbi_load_put(const wbi_load *load, const wbi_stored_chunk *chunk, const uint64_t *rows) {
    const wbi_chunk *home = load->world->storage.chunks.items[chunk->index];
    for (uint32_t i = chunk->first_column; i < chunk->first_column + chunk->column_count; i++) {
        const wbi_stored_column *stored = load->snapshot->columns.items[i];
        const wbi_type *type = load->bindings[stored->type].type;
        wbi_bitmap both;
        intersect(&both, stored, rows);
        if (type && both.blocks) put_column(load, i, home->by_type.items[type->id], &both);
    }
}

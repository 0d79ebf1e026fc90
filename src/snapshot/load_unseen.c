// Links from a part to ids that this world has never seen. Another timeline issued those, and may yet send them. So an
// independent world cedes their chunks to that other owner, and gives none of the ids to a stranger.
#include "snapshot/load.h"
#include "storage/chunk.h"
#include "storage/links.h"

static wb_status consider(const wbi_load *load, wbi_chunk_list *ceded, wb_entity target) {
    wbi_storage *storage = &load->world->storage;
    uint32_t index = wbi_chunk_index_of(target);
    wbi_chunk *chunk = wbi_chunk_at(storage, index);
    if (chunk && chunk->stamps[wbi_row_of(target)] >> 2 >= target >> 32) return WB_OK;
    const wbi_stored_chunk *stored = wbi_stored_chunk_find(load->snapshot, index);
    if (stored && wbi_stored_stamp(stored, wbi_row_of(target)) >> 2 >= target >> 32) return WB_OK;
    if (ceded->count && ceded->items[ceded->count - 1] == chunk) return WB_OK;
    WBI_TRY(wbi_array_expect(storage->allocator, ceded, 1));
    chunk = wbi_chunk_ensure(storage, index);
    if (!chunk) return WB_ERROR_MEMORY;
    wbi_array_push(ceded, chunk);
    return WB_OK;
}

static wb_status consider_column(const wbi_load *load, wbi_chunk_list *ceded, const wbi_stored_column *column) {
    const wbi_type *type = load->snapshot->types.items[column->type].type;
    if (!wbi_type_is_relation(type) || !load->bindings[column->type].type) return WB_OK;
    const uint8_t *at = column->data;
    for (uint32_t i = 0; i < column->rows.count; i++) {
        uint32_t count = wbi_type_has(type, WB_TYPE_MANY_TARGETS) ? wbi_packed_length(&at) : 1;
        for (; count; count--, at += sizeof(wb_entity)) WBI_TRY(consider(load, ceded, wbi_load64(at)));
    }
    return WB_OK;
}

// An earlier load ceded it, and this one may register it under its saved owner.
static bool comes_back(const wbi_load *load, uint32_t index) {
    const wbi_chunk *chunk = wbi_chunk_at(&load->world->storage, index);
    return chunk && !chunk->registered && chunk->owner == WB_OWNER_OTHER &&
           wbi_stored_chunk_find(load->snapshot, index);
}

// Such a chunk stays ceded if the snapshot does not bring all that the world's links wait for in it.
static wb_status consider_earlier_links(const wbi_load *load, wbi_chunk_list *ceded) {
    WBI_TRY(wbi_links_ensure(&load->world->storage));
    const wbi_map *targets = &load->world->storage.links.targets;
    for (uint32_t i = 0; i < targets->capacity; i++) {
        const wbi_map_entry *target = &targets->entries[i];
        if (target->value && comes_back(load, wbi_chunk_index_of(target->key)))
            WBI_TRY(consider(load, ceded, target->key));
    }
    return WB_OK;
}

wb_status wbi_load_find_unseen(const wbi_load *load, wbi_chunk_list *ceded) {
    const wbi_snapshot *snapshot = load->snapshot;
    if (load->world->storage.dependent) return WB_OK;
    for (uint32_t i = 0; i < snapshot->columns.count; i++)
        WBI_TRY(consider_column(load, ceded, snapshot->columns.items[i]));
    for (uint32_t c = 0; c < snapshot->chunks.count; c++) {
        if (comes_back(load, snapshot->chunks.items[c]->index)) return consider_earlier_links(load, ceded);
    }
    return WB_OK;
}

void wbi_load_cede(const wbi_load *load, const wbi_chunk_list *ceded) {
    for (uint32_t i = 0; i < ceded->count; i++) {
        wbi_chunk *chunk = ceded->items[i];
        if (chunk->registered && chunk->owner == WB_OWNER_SELF)
            wbi_chunk_move(&load->world->storage, chunk, chunk->cluster, WB_OWNER_OTHER);
        chunk->owner = WB_OWNER_OTHER;
    }
}

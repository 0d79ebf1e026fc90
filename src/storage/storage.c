// The storage as a whole: its stores, its derived state and its end.
#include "storage/storage.h"

#include "storage/chunk.h"
#include "storage/links.h"
#include "storage/slots.h"

enum { PIECE_BYTES = 32768, ROW_BITS = 12 };

// Trimming the allocator walks the whole process's heap, which a host of many small worlds must not pay for each.
enum { SLABS_WORTH_RETURNING = 32 };

wb_status wbi_storage_init(wbi_storage *storage, wbi_heap *heap, bool dependent, uint32_t cluster_capacity) {
    *storage = (wbi_storage){.allocator = heap->allocator, .heap = heap, .dependent = dependent};
    WBI_TRY(wbi_cluster_ensure(storage, cluster_capacity - 1));
    storage->clusters.items[0].state = WB_CLUSTER_ACTIVE;
    WBI_TRY(wbi_array_reserve(storage->allocator, &storage->stores, 2 * WB_FIRST_USER_TYPE));
    wbi_store *entities = wbi_alloc_zero(storage->allocator, sizeof *entities);
    if (!entities) return WB_ERROR_MEMORY;
    wbi_array_push(&storage->stores, entities);
    for (wb_type id = 1; id < WB_FIRST_USER_TYPE; id++) WBI_TRY(wbi_store_append(storage, wbi_builtin_type(id)));
    return WB_OK;
}

static void drop_pools(wbi_storage *storage) {
    for (uint32_t id = 0; id < storage->clusters.capacity; id++) wbi_pools_drop(storage, &storage->clusters.items[id]);
}

void wbi_storage_free(wbi_storage *storage) {
    drop_pools(storage);
    wbi_links_drop(storage);
    for (uint32_t index = 0; index < storage->chunks.count; index++) {
        if (storage->chunks.items[index]) wbi_chunk_destroy(storage, storage->chunks.items[index]);
    }
    wbi_array_free(storage->allocator, &storage->chunks);
    wbi_stores_truncate(storage, 0);
    wbi_array_free(storage->allocator, &storage->stores);
    wbi_array_free(storage->allocator, &storage->clusters);
}

void wbi_store_retype(wbi_store *store, const wbi_type *type) {
    store->type = type;
    store->id = type->id;
    store->piece_bits = ROW_BITS;
    while (type->size > WBI_WHOLE_COLUMN_SIZE && store->piece_bits &&
           (uint64_t)type->size << store->piece_bits > PIECE_BYTES) {
        store->piece_bits--;
    }
    store->flags &= ~(uint32_t)(WBI_OWNS | WBI_LINKS | WBI_PIECES);
    store->flags |= (type->token_count ? WBI_OWNS : 0) | (wbi_type_is_relation(type) ? WBI_LINKS : 0) |
                    (store->piece_bits < ROW_BITS ? WBI_PIECES : 0) |
                    (type->id == WB_DISABLED || type->id == WB_ABSTRACT ? WBI_HIDES : 0);
}

wb_status wbi_store_append(wbi_storage *storage, const wbi_type *type) {
    WBI_TRY(wbi_array_expect(storage->allocator, &storage->stores, 1));
    wbi_store *store = NULL;
    if (type && wbi_type_in(type, WBI_STORED | WBI_CATEGORY(KIND))) {
        store = wbi_alloc_zero(storage->allocator, sizeof *store);
        if (!store) return WB_ERROR_MEMORY;
        wbi_store_retype(store, type);
        if (type->desc.category == WB_CATEGORY_KIND &&
            wbi_bitset_reserve(&store->chunks, storage->allocator, storage->chunks.count) != WB_OK) {
            wbi_free(storage->allocator, store);
            return WB_ERROR_MEMORY;
        }
    }
    wbi_array_push(&storage->stores, store);
    return WB_OK;
}

void wbi_stores_truncate(wbi_storage *storage, uint32_t limit) {
    if (storage->stores.count <= limit) return;
    drop_pools(storage);
    for (uint32_t index = 0; index < storage->chunks.count; index++) {
        wbi_chunk *chunk = storage->chunks.items[index];
        while (chunk && chunk->columns.count && chunk->columns.items[chunk->columns.count - 1]->store->id >= limit) {
            wbi_column *column = chunk->columns.items[--chunk->columns.count];
            chunk->by_type.items[column->store->id] = NULL;
            wbi_column_free(storage, column);
            wbi_chunk_read_flags(chunk);
        }
    }
    while (storage->stores.count > limit) {
        wbi_store *store = storage->stores.items[--storage->stores.count];
        if (!store) continue;
        wbi_bitset_free(&store->chunks, storage->allocator);
        wbi_array_free(storage->allocator, &store->watchers);
        wbi_free(storage->allocator, store);
    }
}

void wbi_store_set_flags(wbi_storage *storage, wbi_store *store, uint32_t mask, uint32_t flags) {
    if ((store->flags & mask) == flags) return;
    store->flags = (store->flags & ~mask) | flags;
    for (uint32_t index = 0; index < storage->chunks.count; index++) {
        wbi_column *column = wbi_column_of_store(storage->chunks.items[index], store);
        if (!column) continue;
        column->flags = (column->flags & ~mask) | flags;
        wbi_chunk_read_flags(column->chunk);
    }
}

static void reindex_column(wbi_column *column) {
    uint32_t index = column->chunk->index;
    wbi_bitmap_summarize(&column->present);
    if (column->present.blocks) wbi_bitset_add(&column->store->chunks, index);
    for (uint32_t i = 0; i < column->store->watchers.count; i++) {
        wbi_bitmap_summarize(&column->marks[i]);
        if (column->marks[i].blocks) wbi_bitset_add(&column->store->watchers.items[i]->chunks, index);
    }
}

static void reindex_chunk(wbi_storage *storage, wbi_chunk *chunk) {
    chunk->version++;
    chunk->claimed = 0;
    for (uint32_t block = 0; block < WBI_BLOCKS; block++) {
        wb_type kind = chunk->kinds[block];
        chunk->claimed |= (uint64_t)(kind != 0) << block;
        if (kind && (block == 0 || kind != chunk->kinds[block - 1]))
            wbi_bitset_add(&storage->stores.items[kind]->chunks, chunk->index);
    }
    reindex_column(&chunk->loaded);
    for (uint32_t i = 0; i < chunk->columns.count; i++) reindex_column(chunk->columns.items[i]);
    wbi_chunk_read_flags(chunk);
    storage->loaded_count += wbi_bitmap_count(&chunk->loaded.present);
    storage->unloaded_count += wbi_chunk_unloaded_count(chunk);
    if (chunk->registered) wbi_chain_append(&storage->clusters.items[chunk->cluster].chunks, &chunk->node);
}

void wbi_storage_reindex(wbi_storage *storage) {
    drop_pools(storage);
    for (uint32_t id = 0; id < storage->clusters.capacity; id++) storage->clusters.items[id].chunks = (wbi_chain){0};
    for (uint32_t id = 0; id < storage->stores.count; id++) {
        wbi_store *store = storage->stores.items[id];
        if (store) wbi_bitset_clear(&store->chunks);
        for (uint32_t i = 0; store && i < store->watchers.count; i++)
            wbi_bitset_clear(&store->watchers.items[i]->chunks);
    }
    storage->loaded_count = storage->unloaded_count = 0;
    storage->first_free_chunk = 0;
    for (uint32_t index = 0; index < storage->chunks.count; index++) {
        if (storage->chunks.items[index]) reindex_chunk(storage, storage->chunks.items[index]);
    }
}

void wbi_storage_trim(wbi_storage *storage) {
    drop_pools(storage);
    if (storage->links.targets.count * 8 < storage->links.targets.capacity) wbi_links_drop(storage);
    for (uint32_t index = 0; index < storage->chunks.count; index++) {
        if (storage->chunks.items[index]) wbi_columns_trim(storage, storage->chunks.items[index]);
    }
    if (storage->released_slabs < SLABS_WORTH_RETURNING) return;
    storage->released_slabs = 0;
    wbi_allocator_trim(storage->allocator);
}

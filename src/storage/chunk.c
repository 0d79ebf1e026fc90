// Chunks and clusters: allocating, registering and moving them.
#include "storage/chunk.h"

#include "storage/column.h"
#include "storage/marks.h"
#include "storage/slots.h"

// Claiming a block must not allocate, so every kind's set of chunks is kept as large as the directory.
static wb_status grow_directory(wbi_storage *storage, uint32_t count) {
    if (count <= storage->chunks.count) return WB_OK;
    WBI_TRY(wbi_array_reserve(storage->allocator, &storage->chunks, count));
    for (uint32_t id = 0; id < storage->stores.count; id++) {
        wbi_store *store = storage->stores.items[id];
        if (!store || (store->type && store->type->desc.category != WB_CATEGORY_KIND)) continue;
        WBI_TRY(wbi_bitset_reserve(&store->chunks, storage->allocator, count));
    }
    storage->chunks.count = count;
    return WB_OK;
}

wbi_chunk *wbi_chunk_ensure(wbi_storage *storage, uint32_t index) {
    wbi_chunk *chunk = wbi_chunk_at(storage, index);
    if (chunk) return chunk;
    if (grow_directory(storage, index + 1) != WB_OK) return NULL;
    chunk = wbi_alloc_zero(storage->allocator, sizeof *chunk);
    if (!chunk) return NULL;
    chunk->version = 1;
    chunk->index = index;
    chunk->owner = storage->dependent ? WB_OWNER_OTHER : WB_OWNER_SELF;
    chunk->loaded.store = storage->stores.items[WBI_ENTITY_STORE];
    chunk->loaded.chunk = chunk;
    chunk->flags = chunk->loaded.flags = chunk->loaded.store->flags;
    if (wbi_marks_allocate(storage, &chunk->loaded) != WB_OK) {
        wbi_free(storage->allocator, chunk);
        return NULL;
    }
    storage->allocated_chunks++;
    return storage->chunks.items[index] = chunk;
}

void wbi_chunk_destroy(wbi_storage *storage, wbi_chunk *chunk) {
    for (uint32_t i = 0; i < chunk->columns.count; i++) wbi_column_free(storage, chunk->columns.items[i]);
    wbi_array_free(storage->allocator, &chunk->columns);
    wbi_array_free(storage->allocator, &chunk->by_type);
    wbi_free(storage->allocator, chunk->loaded.marks);
    wbi_free(storage->allocator, chunk);
}

bool wbi_chunk_was_used(const wbi_chunk *chunk) {
    uint32_t any = 0;
    for (uint32_t row = 0; row < WBI_ROWS; row++) any |= chunk->stamps[row];
    return any != 0;
}

bool wbi_chunk_counts(const wbi_storage *storage, const wbi_chunk *chunk) {
    return chunk &&
           (chunk->registered || storage->dependent == (chunk->owner == WB_OWNER_SELF) || wbi_chunk_was_used(chunk));
}

void wbi_chunk_read_stamps(wbi_chunk *chunk) {
    for (uint32_t block = 0; block < WBI_BLOCKS; block++) {
        const uint32_t *stamps = &chunk->stamps[(size_t)block * 64];
        uint32_t all = UINT32_MAX;
        for (uint32_t i = 0; i < 64; i++) all &= stamps[i];
        uint64_t loaded = all & WBI_LOADED ? UINT64_MAX : 0;
        uint64_t unloaded = 0;
        uint64_t retired = 0;
        for (uint32_t i = 0; !(all & WBI_LOADED) && i < 64; i++) {
            loaded |= (uint64_t)(stamps[i] & 1) << i;
            unloaded |= (uint64_t)(stamps[i] >> 1 & 1) << i;
            retired |= (uint64_t)(stamps[i] == WBI_LAST_GENERATION * 4) << i;
        }
        chunk->loaded.present.words[block] = loaded;
        chunk->unloaded[block] = unloaded;
        chunk->held[block] = unloaded | retired;
    }
}

void wbi_chunk_read_flags(wbi_chunk *chunk) {
    chunk->flags = chunk->loaded.flags;
    for (uint32_t i = 0; i < chunk->columns.count; i++)
        chunk->flags |= chunk->columns.items[i]->flags & ~(uint32_t)WBI_LENT;
}

uint32_t wbi_chunk_unloaded_count(const wbi_chunk *chunk) {
    uint32_t count = 0;
    for (uint32_t block = 0; block < WBI_BLOCKS; block++) {
        if (chunk->unloaded[block]) count += wbi_count_bits(chunk->unloaded[block]);
    }
    return count;
}

wb_status wbi_chunk_find_free(wbi_storage *storage, bool unused, uint32_t *index) {
    uint32_t limit = storage->dependent ? storage->chunks.count : WB_MAX_CHUNK + 1;
    for (*index = storage->first_free_chunk; *index < limit; ++*index) {
        const wbi_chunk *chunk = wbi_chunk_at(storage, *index);
        if (chunk && chunk->registered) {
            storage->first_free_chunk += *index == storage->first_free_chunk;
        } else if (chunk ? chunk->owner == WB_OWNER_SELF : !storage->dependent) {
            if (!unused || !chunk || !wbi_chunk_was_used(chunk)) return WB_OK;
        }
    }
    return wbi_fail(WB_ERROR_FULL, "%s",
                    storage->dependent
                        ? "this dependent world has no free chunk of its own: register one as WB_OWNER_SELF"
                        : "all 1,048,576 chunks are in use: free one");
}

static void join_cluster(wbi_storage *storage, wbi_chunk *chunk) {
    wbi_cluster *cluster = &storage->clusters.items[chunk->cluster];
    wbi_node *previous = cluster->chunks.last;
    while (previous && wbi_chunk_of_node(previous)->index > chunk->index) previous = previous->previous;
    // An empty chunk at the end, the usual case, leaves the pools valid.
    if (previous != cluster->chunks.last || chunk->claimed) wbi_pools_drop(storage, cluster);
    chunk->rank = previous ? wbi_chunk_of_node(previous)->rank + 1 : 0;
    wbi_chain_insert(&cluster->chunks, previous, &chunk->node);
    if (!cluster->unclaimed) cluster->unclaimed = &chunk->node;
    chunk->version++;
}

static void leave_cluster(wbi_storage *storage, wbi_chunk *chunk) {
    wbi_cluster *cluster = &storage->clusters.items[chunk->cluster];
    wbi_pools_drop(storage, cluster);
    wbi_chain_remove(&cluster->chunks, &chunk->node);
}

void wbi_chunk_register(wbi_storage *storage, wbi_chunk *chunk, uint32_t cluster, uint32_t owner) {
    chunk->registered = true;
    chunk->cluster = cluster;
    chunk->owner = (uint8_t)owner;
    join_cluster(storage, chunk);
}

void wbi_chunk_unregister(wbi_storage *storage, wbi_chunk *chunk) {
    leave_cluster(storage, chunk);
    wbi_chunk_set_kind(storage, chunk, chunk->claimed, 0);
    chunk->registered = false;
    chunk->cluster = 0;
    if (!storage->dependent) chunk->owner = WB_OWNER_SELF;
    storage->first_free_chunk = WBI_MIN(storage->first_free_chunk, chunk->index);
}

void wbi_chunk_move(wbi_storage *storage, wbi_chunk *chunk, uint32_t cluster, uint32_t owner) {
    leave_cluster(storage, chunk);
    wbi_chunk_register(storage, chunk, cluster, owner);
}

void wbi_chunk_set_kind(wbi_storage *storage, wbi_chunk *chunk, uint64_t blocks, wb_type kind) {
    chunk->claimed = kind ? chunk->claimed | blocks : chunk->claimed & ~blocks;
    chunk->version++;
    while (blocks) {
        uint32_t block = wbi_take_bit(&blocks);
        wb_type old = chunk->kinds[block];
        chunk->kinds[block] = kind;
        if (old && !wbi_chunk_blocks_of(chunk, old))
            wbi_bitset_remove(&storage->stores.items[old]->chunks, chunk->index);
    }
    if (kind) wbi_bitset_add(&storage->stores.items[kind]->chunks, chunk->index);
}

uint64_t wbi_chunk_blocks_of(const wbi_chunk *chunk, wb_type kind) {
    uint64_t blocks = 0;
    for (uint32_t block = 0; block < WBI_BLOCKS; block++) blocks |= (uint64_t)(chunk->kinds[block] == kind) << block;
    return blocks;
}

wb_status wbi_cluster_ensure(wbi_storage *storage, uint32_t cluster) {
    if (cluster > WB_MAX_CLUSTER)
        return wbi_fail(WB_ERROR_RANGE, "cluster %u is out of range: clusters are 0 to 65535", cluster);
    return wbi_array_reserve(storage->allocator, &storage->clusters, cluster + 1);
}

wbi_cluster *wbi_cluster_get(const wbi_storage *storage, uint32_t cluster) {
    wbi_cluster *found = wbi_cluster_at(storage, cluster);
    if (!found) wbi_error_format(WB_ERROR_MISSING, "cluster %u is not registered: register it first", cluster);
    return found;
}

wbi_chunk *wbi_chunk_get(const wbi_storage *storage, uint32_t index) {
    wbi_chunk *chunk = wbi_chunk_at(storage, index);
    if (chunk && chunk->registered) return chunk;
    wbi_error_format(WB_ERROR_MISSING, "chunk %u is not registered: register it in a cluster first", index);
    return NULL;
}

// Issuing and taking back slots.
#include "storage/slots.h"

#include "storage/chunk.h"

void wbi_pools_drop(wbi_storage *storage, wbi_cluster *cluster) {
    cluster->indexed = false;
    cluster->unclaimed = NULL;
    if (!cluster->pools) return;
    for (wbi_pool *pool = cluster->pools, *next; pool; pool = next) {
        next = pool->next;
        wbi_bitset_free(&pool->ranks, storage->allocator);
        wbi_array_free(storage->allocator, &pool->entries);
        wbi_free(storage->allocator, pool);
    }
    cluster->pools = NULL;
    WBI_EACH_CHUNK(chunk, cluster) {
        memset((void *)chunk->pools, 0, sizeof chunk->pools);
        chunk->open = 0;
    }
}

static wbi_pool *ensure_pool(wbi_storage *storage, wbi_cluster *cluster, wb_type kind) {
    wbi_pool **link = &cluster->pools;
    while (*link && (*link)->kind != kind) link = &(*link)->next;
    if (!*link) *link = wbi_alloc_zero(storage->allocator, sizeof **link);
    if (*link) (*link)->kind = kind;
    return *link;
}

static wb_status join_pool(wbi_storage *storage, wbi_pool *pool, wbi_chunk *chunk, uint64_t blocks) {
    WBI_TRY(wbi_array_reserve(storage->allocator, &pool->entries, chunk->rank + 1));
    WBI_TRY(wbi_bitset_reserve(&pool->ranks, storage->allocator, chunk->rank + 1));
    pool->entries.items[chunk->rank].chunk = chunk;
    while (blocks) {
        uint32_t block = wbi_take_bit(&blocks);
        pool->block_count++;
        chunk->pools[block] = pool;
        if (wbi_free_rows(chunk, block)) wbi_pool_open(chunk, block);
    }
    return WB_OK;
}

static wb_status build_pools(wbi_storage *storage, wbi_cluster *cluster) {
    uint32_t rank = 0;
    WBI_EACH_CHUNK(chunk, cluster) {
        chunk->rank = rank++;
        for (uint64_t left = chunk->owner == WB_OWNER_SELF ? chunk->claimed : 0; left;) {
            wb_type kind = chunk->kinds[wbi_lowest_bit(left)];
            uint64_t blocks = wbi_chunk_blocks_of(chunk, kind);
            wbi_pool *pool = ensure_pool(storage, cluster, kind);
            WBI_TRY(pool ? join_pool(storage, pool, chunk, blocks) : WB_ERROR_MEMORY);
            left &= ~blocks;
        }
    }
    cluster->unclaimed = cluster->chunks.first;
    cluster->indexed = true;
    return WB_OK;
}

static wbi_pool *indexed_pool(wbi_storage *storage, uint32_t cluster_id, wb_type kind) {
    wbi_cluster *cluster = &storage->clusters.items[cluster_id];
    if (cluster->indexed || build_pools(storage, cluster) == WB_OK) return ensure_pool(storage, cluster, kind);
    wbi_pools_drop(storage, cluster);
    return NULL;
}

// Picks the lowest free rows of these blocks, until `*count` is 0.
static wb_status pick(wbi_storage *storage, wbi_reservation *reservation, wbi_chunk *chunk, uint64_t blocks,
                      uint32_t *count) {
    while (blocks && *count) {
        uint32_t block = wbi_take_bit(&blocks);
        uint64_t rows = wbi_free_rows(chunk, block);
        if (!rows) continue;
        if (*count >= 64) {
            *count -= rows == UINT64_MAX ? 64 : wbi_count_bits(rows);
        } else {
            uint64_t left = rows;
            for (; left && *count; --*count) left &= left - 1;
            rows &= ~left;
        }
        WBI_TRY(wbi_array_expect(storage->allocator, &reservation->picks, 1));
        wbi_array_push(&reservation->picks, ((wbi_pick){chunk, rows, block}));
    }
    return WB_OK;
}

static wb_status register_chunk(wbi_storage *storage, wbi_reservation *reservation, uint32_t index, uint32_t cluster,
                                uint32_t owner) {
    WBI_TRY(wbi_array_expect(storage->allocator, &reservation->claims, 1));
    wbi_chunk *chunk = wbi_chunk_ensure(storage, index);
    if (!chunk) return WB_ERROR_MEMORY;
    wbi_array_push(&reservation->claims, ((wbi_claim){chunk, 0, true, chunk->owner}));
    wbi_chunk_register(storage, chunk, cluster, owner);
    return WB_OK;
}

static wb_status claim(wbi_storage *storage, wbi_reservation *reservation, wbi_chunk *chunk, uint64_t blocks,
                       wb_type kind) {
    WBI_TRY(wbi_array_expect(storage->allocator, &reservation->claims, 1));
    wbi_array_push(&reservation->claims, ((wbi_claim){chunk, blocks, false, chunk->owner}));
    wbi_chunk_set_kind(storage, chunk, blocks, kind);
    return WB_OK;
}

// Claims the chunk's lowest unclaimed run for the pool, and picks from it.
static wb_status claim_run(wbi_storage *storage, wbi_reservation *reservation, wbi_pool *pool, wbi_chunk *chunk,
                           uint32_t *count) {
    uint32_t first = wbi_lowest_bit(~chunk->claimed);
    uint64_t later = chunk->claimed >> first;
    uint32_t length = WBI_MIN(WBI_MAX(pool->block_count, 1), later ? wbi_lowest_bit(later) : 64 - first);
    uint64_t blocks = wbi_low_bits(length) << first;
    WBI_TRY(claim(storage, reservation, chunk, blocks, pool->kind));
    WBI_TRY(join_pool(storage, pool, chunk, blocks));
    return pick(storage, reservation, chunk, blocks, count);
}

static wbi_chunk *chunk_to_claim_in(wbi_cluster *cluster) {
    for (; cluster->unclaimed; cluster->unclaimed = cluster->unclaimed->next) {
        wbi_chunk *chunk = wbi_chunk_of_node(cluster->unclaimed);
        if (chunk->owner == WB_OWNER_SELF && chunk->claimed != UINT64_MAX) return chunk;
    }
    return NULL;
}

wb_status wbi_slots_reserve(wbi_storage *storage, wbi_reservation *reservation, uint32_t cluster, wb_type kind,
                            uint32_t count) {
    wbi_pool *pool = indexed_pool(storage, cluster, kind);
    if (!pool) return WB_ERROR_MEMORY;
    wbi_pool_first(pool); // Advances first_word.
    for (uint32_t word = pool->first_word; count && word < pool->ranks.capacity; word++) {
        for (uint64_t ranks = pool->ranks.items[word]; count && ranks;) {
            const wbi_pool_entry *entry = &pool->entries.items[word * 64 + wbi_take_bit(&ranks)];
            WBI_TRY(pick(storage, reservation, entry->chunk, entry->open, &count));
        }
    }
    while (count) {
        wbi_chunk *chunk = chunk_to_claim_in(&storage->clusters.items[cluster]);
        if (chunk) {
            WBI_TRY(claim_run(storage, reservation, pool, chunk, &count));
            continue;
        }
        uint32_t index;
        WBI_TRY(wbi_chunk_find_free(storage, false, &index));
        WBI_TRY(register_chunk(storage, reservation, index, cluster, WB_OWNER_SELF));
        pool = indexed_pool(storage, cluster, kind); // A chunk in the middle has dropped the pools.
        if (!pool) return WB_ERROR_MEMORY;
    }
    return WB_OK;
}

wb_status wbi_slots_reserve_in(wbi_storage *storage, wbi_reservation *reservation, uint32_t index, wb_type kind,
                               uint32_t count) {
    wbi_chunk *chunk = wbi_chunk_get(storage, index);
    if (!chunk) return WB_ERROR_MISSING;
    if (chunk->owner != WB_OWNER_SELF) {
        return wbi_fail(WB_ERROR_OWNER,
                        "chunk %u belongs to another world: create at an id that it issued, or change the owner",
                        index);
    }
    wbi_pool *pool = indexed_pool(storage, chunk->cluster, kind);
    if (!pool) return WB_ERROR_MEMORY;
    WBI_TRY(pick(storage, reservation, chunk, wbi_chunk_blocks_of(chunk, kind), &count));
    while (count && chunk->claimed != UINT64_MAX) WBI_TRY(claim_run(storage, reservation, pool, chunk, &count));
    if (count == 0) return WB_OK;
    return wbi_fail(WB_ERROR_FULL, "chunk %u is full for the kind %s: use another chunk", index,
                    storage->stores.items[kind]->type->desc.name);
}

static wb_status check_slot(const wbi_storage *storage, const wbi_chunk *chunk, uint32_t cluster, wb_type kind,
                            wb_entity entity) {
    if (chunk->registered && chunk->owner == WB_OWNER_SELF) {
        return wbi_fail(WB_ERROR_OWNER,
                        "entity %" PRIu64
                        " lies in chunk %u, whose ids this world issues itself: give the chunk to another owner first",
                        entity, chunk->index);
    }
    if (chunk->registered && cluster != 0 && cluster != chunk->cluster) {
        return wbi_fail(WB_ERROR_ARGUMENT, "entity %" PRIu64 " lies in cluster %u, not %u", entity, chunk->cluster,
                        cluster);
    }
    uint32_t stamp = chunk->stamps[wbi_row_of(entity)];
    if (stamp & WBI_STATE_MASK) {
        return wbi_fail(WB_ERROR_EXISTS, "the slot of entity %" PRIu64 " holds entity %" PRIu64 ": destroy that first",
                        entity, wbi_entity_at(chunk, wbi_row_of(entity)));
    }
    if (stamp >> 2 >= entity >> 32)
        return wbi_fail(WB_ERROR_DEAD, "entity %" PRIu64 " is dead here, and an id is never used twice", entity);
    wb_type holder = chunk->kinds[wbi_row_of(entity) / 64];
    if (holder == 0 || holder == kind) return WB_OK;
    return wbi_fail(WB_ERROR_TYPE, "entity %" PRIu64 " lies among entities of the kind %s, not %s", entity,
                    storage->stores.items[holder]->type->desc.name, storage->stores.items[kind]->type->desc.name);
}

wb_status wbi_slots_reserve_id(wbi_storage *storage, wbi_reservation *reservation, uint32_t cluster, wb_type kind,
                               wb_entity entity) {
    if (entity >> 32 == 0 || entity >> 32 > WBI_LAST_GENERATION) {
        return wbi_fail(WB_ERROR_ARGUMENT, "%" PRIu64 " is not an id that any world issues", entity);
    }
    uint32_t index = wbi_chunk_index_of(entity);
    uint32_t block = wbi_row_of(entity) / 64;
    const wbi_chunk *known = wbi_chunk_at(storage, index);
    if (known) WBI_TRY(check_slot(storage, known, cluster, kind, entity));
    if (!known || !known->registered) WBI_TRY(register_chunk(storage, reservation, index, cluster, WB_OWNER_OTHER));
    wbi_chunk *chunk = storage->chunks.items[index];
    if (!chunk->kinds[block]) WBI_TRY(claim(storage, reservation, chunk, wbi_bit(block), kind));
    WBI_TRY(wbi_array_expect(storage->allocator, &reservation->picks, 1));
    wbi_array_push(&reservation->picks, ((wbi_pick){chunk, wbi_bit(wbi_row_of(entity)), block}));
    return WB_OK;
}

void wbi_reservation_cancel(wbi_storage *storage, wbi_reservation *reservation) {
    while (reservation->claims.count) {
        const wbi_claim *undone = &reservation->claims.items[--reservation->claims.count];
        wbi_pools_drop(storage, &storage->clusters.items[undone->chunk->cluster]);
        wbi_chunk_set_kind(storage, undone->chunk, undone->blocks, 0);
        if (undone->registered) wbi_chunk_unregister(storage, undone->chunk);
        undone->chunk->owner = undone->former_owner;
    }
    reservation->picks.count = 0;
}

void wbi_reservation_free(wbi_storage *storage, wbi_reservation *reservation) {
    wbi_array_free(storage->allocator, &reservation->picks);
    wbi_array_free(storage->allocator, &reservation->claims);
}

void wbi_slots_take(wbi_storage *storage, const wbi_pick *picked, wb_entity *ids) {
    wbi_chunk *chunk = picked->chunk;
    uint32_t first = picked->block * 64;
    if (picked->rows == UINT64_MAX) { // Written apart so that it vectorises.
        uint32_t *stamps = &chunk->stamps[first];
        uint64_t slot = (uint64_t)chunk->index * WBI_ROWS + first;
        for (uint32_t i = 0; i < 64; i++) stamps[i] += 4 + WBI_LOADED;
        for (uint64_t i = 0; ids && i < 64; i++) ids[i] = (uint64_t)(stamps[i] >> 2) << 32 | (slot + i);
        storage->loaded_count += 64;
    } else {
        for (uint64_t rows = picked->rows; rows; storage->loaded_count++) {
            uint32_t row = first + wbi_take_bit(&rows);
            chunk->stamps[row] += 4 + WBI_LOADED;
            if (ids) *ids++ = wbi_entity_at(chunk, row);
        }
    }
    wbi_slots_occupy(chunk, picked->block, picked->rows);
    wbi_marks_add(&chunk->loaded, WBI_ADDED, picked->block, picked->rows);
}

void wbi_slot_unload(wbi_storage *storage, wbi_chunk *chunk, uint32_t row) {
    chunk->stamps[row] ^= WBI_LOADED | WBI_UNLOADED;
    wbi_column_hide(&chunk->loaded, chunk, row / 64, wbi_bit(row));
    chunk->unloaded[row / 64] |= wbi_bit(row);
    chunk->held[row / 64] |= wbi_bit(row);
    storage->loaded_count--;
    storage->unloaded_count++;
}

static void leave_unloaded(wbi_storage *storage, wbi_chunk *chunk, uint32_t row) {
    chunk->stamps[row] ^= WBI_LOADED | WBI_UNLOADED;
    wbi_column_show(&chunk->loaded, chunk, row / 64, wbi_bit(row));
    chunk->unloaded[row / 64] &= ~wbi_bit(row);
    chunk->held[row / 64] &= ~wbi_bit(row);
    storage->loaded_count++;
    storage->unloaded_count--;
}

void wbi_slot_load(wbi_storage *storage, wbi_chunk *chunk, uint32_t row) {
    leave_unloaded(storage, chunk, row);
    wbi_marks_add(&chunk->loaded, WBI_ADDED, row / 64, wbi_bit(row));
}

void wbi_slot_free(wbi_storage *storage, wbi_chunk *chunk, uint32_t row) {
    if (chunk->stamps[row] & WBI_UNLOADED) leave_unloaded(storage, chunk, row);
    if (chunk->stamps[row] >> 2 != WBI_LAST_GENERATION) {
        wbi_slot_vacate(storage, chunk, row);
        return;
    }
    chunk->stamps[row] -= WBI_LOADED;
    storage->loaded_count--;
    wbi_column_hide(&chunk->loaded, chunk, row / 64, wbi_bit(row));
    chunk->held[row / 64] |= wbi_bit(row);
}

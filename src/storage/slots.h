// Issuing and taking back slots.
//
// A new entity takes the lowest free slot of its cluster and kind. Failing that, the kind claims the lowest unclaimed
// run of blocks, as many as it has in the cluster already, up to a chunk. Only saved state decides this; a pool is a
// cache that makes the search quick, and can be dropped at any time.
#ifndef WBI_STORAGE_SLOTS_H
#define WBI_STORAGE_SLOTS_H

#include "storage/column.h"
#include "storage/marks.h"

typedef struct wbi_pool_entry {
    uint64_t open; // The kind's blocks in this chunk that have a free slot.
    wbi_chunk *chunk;
} wbi_pool_entry;

// The free slots of one kind in one cluster.
typedef struct wbi_pool {
    struct wbi_pool *next;
    wb_type kind;
    uint32_t block_count;
    uint32_t first_word;               // No word of `ranks` before it has a bit.
    wbi_bitset ranks;                  // The entries with an open block.
    WBI_ARRAY(wbi_pool_entry) entries; // By the chunk's rank, up to `capacity`; `count` is unused.
} wbi_pool;

void wbi_pools_drop(wbi_storage *storage, wbi_cluster *cluster);

// Some free rows of one block.
typedef struct wbi_pick {
    wbi_chunk *chunk;
    uint64_t rows;
    uint32_t block;
} wbi_pick;

typedef struct wbi_claim {
    wbi_chunk *chunk;
    uint64_t blocks;
    bool registered; // The chunk was registered for this claim.
    uint8_t former_owner;
} wbi_claim;

// Slots that were found for new entities but not yet taken, and how to undo what finding them changed. All zeros is an
// empty one. The calls below add to it, each for another cluster or kind. After any failure, theirs too, cancel it.
typedef struct wbi_reservation {
    WBI_ARRAY(wbi_pick) picks; // In the order in which single creations would take them.
    WBI_ARRAY(wbi_claim) claims;
} wbi_reservation;

// The cluster is registered.
wb_status wbi_slots_reserve(wbi_storage *storage, wbi_reservation *reservation, uint32_t cluster, wb_type kind,
                            uint32_t count);
wb_status wbi_slots_reserve_in(wbi_storage *storage, wbi_reservation *reservation, uint32_t index, wb_type kind,
                               uint32_t count);

// The slot of an id that another world issued. An unregistered chunk is registered in `cluster`, which has a record.
wb_status wbi_slots_reserve_id(wbi_storage *storage, wbi_reservation *reservation, uint32_t cluster, wb_type kind,
                               wb_entity entity);

// Undoes the claims and empties it.
void wbi_reservation_cancel(wbi_storage *storage, wbi_reservation *reservation);
void wbi_reservation_free(wbi_storage *storage, wbi_reservation *reservation);

// Empties it, once its picks are taken. It keeps room for a few chunks' picks at most.
WBI_INLINE void wbi_reservation_finish(wbi_storage *storage, wbi_reservation *reservation) {
    reservation->picks.count = reservation->claims.count = 0;
    if (reservation->picks.capacity > 4 * WBI_BLOCKS) wbi_reservation_free(storage, reservation);
}

// Makes a pick's rows loaded entities of the next generation. Writes their ids unless `ids` is NULL.
void wbi_slots_take(wbi_storage *storage, const wbi_pick *pick, wb_entity *ids);

// Move a row whose values are gone between loaded and unloaded.
void wbi_slot_unload(wbi_storage *storage, wbi_chunk *chunk, uint32_t row);
void wbi_slot_load(wbi_storage *storage, wbi_chunk *chunk, uint32_t row);

// Frees a loaded or unloaded row whose values are gone.
void wbi_slot_free(wbi_storage *storage, wbi_chunk *chunk, uint32_t row);

WBI_INLINE uint64_t wbi_free_rows(const wbi_chunk *chunk, uint32_t block) {
    return ~(chunk->loaded.present.words[block] | chunk->held[block]);
}

// The pool of a cluster that has a record; NULL if it is not built.
WBI_INLINE wbi_pool *wbi_pool_of(const wbi_cluster *cluster, wb_type kind) {
    wbi_pool *pool = cluster->pools;
    while (WBI_LIKELY(pool) && WBI_UNLIKELY(pool->kind != kind)) pool = pool->next;
    return pool;
}

// The pool's lowest entry with an open block, or NULL.
WBI_INLINE const wbi_pool_entry *wbi_pool_first(wbi_pool *pool) {
    for (; pool->first_word < pool->ranks.capacity; pool->first_word++) {
        uint64_t word = pool->ranks.items[pool->first_word];
        if (WBI_LIKELY(word)) return &pool->entries.items[pool->first_word * 64 + wbi_lowest_bit(word)];
    }
    return NULL;
}

// Tells a block's pool, if it has one, that the block has a free slot.
WBI_INLINE void wbi_pool_open(wbi_chunk *chunk, uint32_t block) {
    wbi_pool *pool = chunk->pools[block];
    if (!pool) return;
    chunk->open |= wbi_bit(block);
    pool->entries.items[chunk->rank].open |= wbi_bit(block);
    wbi_bitset_add(&pool->ranks, chunk->rank);
    pool->first_word = WBI_MIN(pool->first_word, chunk->rank / 64);
}

// The bookkeeping of taking rows, other than their stamps and marks.
WBI_INLINE void wbi_slots_occupy(wbi_chunk *chunk, uint32_t block, uint64_t rows) {
    wbi_column_show(&chunk->loaded, chunk, block, rows);
    if (WBI_LIKELY(wbi_free_rows(chunk, block))) return;
    wbi_pool *pool = chunk->pools[block];
    if (!pool) return;
    chunk->open &= ~wbi_bit(block);
    pool->entries.items[chunk->rank].open &= ~wbi_bit(block);
    if (!pool->entries.items[chunk->rank].open) wbi_bitset_remove(&pool->ranks, chunk->rank);
}

// wbi_slot_free for a loaded row that is not at its last generation.
WBI_INLINE void wbi_slot_vacate(wbi_storage *storage, wbi_chunk *chunk, uint32_t row) {
    chunk->stamps[row] -= WBI_LOADED;
    storage->loaded_count--;
    wbi_column_hide(&chunk->loaded, chunk, row / 64, wbi_bit(row));
    if (!(chunk->open & wbi_bit(row / 64))) wbi_pool_open(chunk, row / 64);
}

#endif

// Chunks and clusters: allocating, registering and moving them. The checks of a caller's request lie a floor above.
#ifndef WBI_STORAGE_CHUNK_H
#define WBI_STORAGE_CHUNK_H

#include "storage/storage.h"

// The chunk with this index, allocated and unregistered if there was none. NULL if memory ran out.
wbi_chunk *wbi_chunk_ensure(wbi_storage *storage, uint32_t index);
void wbi_chunk_destroy(wbi_storage *storage, wbi_chunk *chunk);

// Whether any of its slots was ever issued.
bool wbi_chunk_was_used(const wbi_chunk *chunk);

// Whether the chunk holds any saved state.
bool wbi_chunk_counts(const wbi_storage *storage, const wbi_chunk *chunk);

// Sets the `loaded`, `unloaded` and `held` words from the stamps.
void wbi_chunk_read_stamps(wbi_chunk *chunk);

// Recomputes its flags from its columns.
void wbi_chunk_read_flags(wbi_chunk *chunk);

uint32_t wbi_chunk_unloaded_count(const wbi_chunk *chunk);

// The lowest unregistered chunk that this world owns; with `unused`, only one that never issued an id.
wb_status wbi_chunk_find_free(wbi_storage *storage, bool unused, uint32_t *index);

// The chunk is unregistered and the cluster registered.
void wbi_chunk_register(wbi_storage *storage, wbi_chunk *chunk, uint32_t cluster, uint32_t owner);

// The chunk holds no entity. Its blocks lose their kinds, and its generations stay.
void wbi_chunk_unregister(wbi_storage *storage, wbi_chunk *chunk);

// Changes a registered chunk's cluster and owner.
void wbi_chunk_move(wbi_storage *storage, wbi_chunk *chunk, uint32_t cluster, uint32_t owner);

// Gives unclaimed blocks a kind; with a kind of 0, takes their kind away.
void wbi_chunk_set_kind(wbi_storage *storage, wbi_chunk *chunk, uint64_t blocks, wb_type kind);

// The blocks that belong to a kind.
uint64_t wbi_chunk_blocks_of(const wbi_chunk *chunk, wb_type kind);

// Makes room for a cluster's record, without registering it. Records may move.
wb_status wbi_cluster_ensure(wbi_storage *storage, uint32_t cluster);

// NULL unless it is registered.
WBI_INLINE wbi_cluster *wbi_cluster_at(const wbi_storage *storage, uint32_t cluster) {
    return cluster < storage->clusters.capacity && storage->clusters.items[cluster].state
               ? &storage->clusters.items[cluster]
               : NULL;
}

// The same, with WB_ERROR_MISSING as the last error when it gives NULL.
wbi_cluster *wbi_cluster_get(const wbi_storage *storage, uint32_t cluster);

// A registered chunk, likewise.
wbi_chunk *wbi_chunk_get(const wbi_storage *storage, uint32_t index);

#endif

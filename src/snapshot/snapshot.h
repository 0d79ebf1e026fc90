// A snapshot or delta that was read and checked. It knows no world, and nothing changes it once it is open.
//
// Values stay packed, in the stored bytes or in the arena. Types are referred to by their place in `types`.
#ifndef WBI_SNAPSHOT_SNAPSHOT_H
#define WBI_SNAPSHOT_SNAPSHOT_H

#include "snapshot/rows.h"
#include "snapshot/schema.h"
#include "storage/storage.h"
#include "world/random.h"

typedef struct wbi_stored_type {
    const wbi_type *type;
    const wbi_packing *packing;
    const uint8_t *resource; // Its value, if it is a stored resource; `size` bytes.
    bool is_reset;           // In a delta: the resource is back to never having been changed.
    uint64_t count, size;
} wbi_stored_type;

typedef struct wbi_stored_column {
    uint32_t type;
    const uint8_t *data; // One value for each of `rows`.
    size_t size;
    const uint64_t *disabled; // NULL, or WBI_BLOCKS words.
    const uint64_t *removed;  // Likewise; only in a delta.
    wbi_rows rows;
} wbi_stored_column;

typedef struct wbi_stored_chunk {
    uint32_t position; // Among the stored chunks.
    uint32_t index, cluster, owner;
    bool registered;
    uint32_t first_column, column_count;
    const wbi_stored_column *parents; // Its ChildOf column, or NULL.
    const uint8_t *stamps;            // One for each of `rows`; or one for all, and then `stride` is 0.
    uint32_t stride;
    uint16_t kinds[WBI_BLOCKS]; // A type plus one; 0 in an unclaimed block.
    wbi_rows rows;              // Those whose stamps it tells.
    wbi_rows loaded;
} wbi_stored_chunk;

typedef struct wbi_stored_cluster {
    uint32_t id, state;
} wbi_stored_cluster;

// A stream's number and its position, as 32 and 64 bits.
enum { WBI_STREAM_SIZE = 12 };

// What the header of a delta adds.
typedef struct wbi_delta_header {
    uint64_t base, result; // Hashes.
    uint32_t *clusters;
    const char **types;
    uint32_t cluster_count, type_count;
    bool resources, random;
} wbi_delta_header;

typedef struct wbi_snapshot {
    wb_allocator allocator;
    wbi_bytes bytes; // Empty while the stored bytes are borrowed.
    wbi_arena memory;
    wbi_heap heap;
    wbi_registry registry;
    wbi_packings packings;
    wb_snapshot_info info;
    wbi_delta_header *delta; // Set it before decoding to read a delta.
    uint32_t loads;          // That are under way. Atomic.
    WBI_ARRAY(wbi_stored_type) types;
    WBI_ARRAY(wbi_stored_cluster) clusters; // Ascending, as the chunks are.
    WBI_ARRAY(wbi_stored_chunk *) chunks;
    WBI_ARRAY(wbi_stored_column *) columns;
    const uint8_t *streams; // NULL without a record of them.
    size_t stream_count;
} wbi_snapshot;

// An empty one, whose `bytes` may be filled before it is decoded. NULL if memory ran out.
wbi_snapshot *wbi_snapshot_create(const wb_allocator *allocator);
void wbi_snapshot_destroy(wbi_snapshot *snapshot);

// Reads and checks bytes, which must outlive the snapshot.
wb_status wbi_snapshot_decode(wbi_snapshot *snapshot, const uint8_t *data, size_t size);

// The checks that span records: the last step of decoding.
wb_status wbi_snapshot_verify(wbi_snapshot *snapshot);

// Both give NULL if there is none.
const wbi_stored_chunk *wbi_stored_chunk_find(const wbi_snapshot *snapshot, uint32_t index);
const wbi_stored_cluster *wbi_stored_cluster_find(const wbi_snapshot *snapshot, uint32_t id);

// The stamp of the row at this place among the chunk's `rows`.
WBI_INLINE uint32_t wbi_stored_stamp_at(const wbi_stored_chunk *chunk, uint32_t rank) {
    uint32_t stamp;
    memcpy(&stamp, chunk->stamps + (size_t)rank * chunk->stride, sizeof stamp);
    return stamp;
}

// 0 for a row that the chunk does not tell of.
WBI_INLINE uint32_t wbi_stored_stamp(const wbi_stored_chunk *chunk, uint32_t row) {
    return wbi_row_in(chunk->rows.bits.words, row) ? wbi_stored_stamp_at(chunk, wbi_rows_rank(&chunk->rows, row)) : 0;
}

WBI_INLINE wb_entity wbi_stored_entity(const wbi_stored_chunk *chunk, uint32_t row) {
    return (uint64_t)(wbi_stored_stamp(chunk, row) >> 2) << 32 | (chunk->index * WBI_ROWS + row);
}

// The chunk in which this very id is stored as loaded; or NULL.
const wbi_stored_chunk *wbi_stored_home(const wbi_snapshot *snapshot, wb_entity entity);

// A row's ChildOf target, or 0.
WBI_INLINE wb_entity wbi_stored_parent(const wbi_stored_chunk *chunk, uint32_t row) {
    const wbi_stored_column *parents = chunk->parents;
    if (!parents || !wbi_row_in(parents->rows.bits.words, row)) return 0;
    return wbi_load64(parents->data + wbi_rows_rank(&parents->rows, row) * sizeof(wb_entity));
}

// Whether a slot's stamp shows that this id of the slot has died.
WBI_INLINE bool wbi_stamp_outlives(uint32_t stamp, wb_entity entity) {
    return stamp >> 2 > entity >> 32 || stamp == (entity >> 32) * 4 + WBI_FREE;
}

// Writes the stored streams that were drawn from, at most `stream_count`, and returns how many those are.
uint32_t wbi_stored_streams(const wbi_snapshot *snapshot, wbi_stream *streams);

// Returns an entity's parent, or 0.
typedef wb_entity (*wbi_parent_fn)(const void *user, wb_entity child);

// Climbs from the target that lies at `link`. `met` maps each ancestor to the climb that first met it, and meeting one
// again in the same climb closes a cycle: `*found` becomes that one.
wb_status wbi_ancestors_climb(wbi_map *met, const wb_allocator *allocator, const uint8_t *link, wbi_parent_fn parent_of,
                              const void *user, wb_entity *found);

// Climbs from every stored ChildOf target. `*found` becomes an entity that is its own ancestor, or 0.
wb_status wbi_snapshot_find_cycle(const wbi_snapshot *snapshot, const wb_allocator *allocator, wbi_parent_fn parent_of,
                                  const void *user, wb_entity *found);

#endif

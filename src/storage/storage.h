// Where entities and their values lie. This floor calls no user code.
//
// The saved state is: each cluster's `state`; each chunk's `registered`, `owner`, `cluster`, `kinds` and `stamps`; and
// each column's `present`, `disabled` and values. A checkpoint adds the columns' `marks`. All else is derived, and
// wbi_storage_reindex rebuilds it without allocating. So code that replaces state allocates first (wbi_chunk_ensure,
// wbi_cluster_ensure, wbi_column_ensure and the reserve calls, none of which changes the saved state), then writes,
// then reindexes.
#ifndef WBI_STORAGE_STORAGE_H
#define WBI_STORAGE_STORAGE_H

#include "base/chain.h"
#include "base/map.h"
#include "reflect/heap.h"
#include "storage/bitmap.h"

// A slot's stamp is its generation, shifted left by two, and its state. A free slot keeps the generation that it last
// issued; 0 if it issued none. A free slot at the last generation is retired.
enum { WBI_FREE = 0, WBI_LOADED = 1, WBI_UNLOADED = 2, WBI_STATE_MASK = 3, WBI_LAST_GENERATION = (1 << 21) - 1 };

// A type of up to this many bytes gets one slab per chunk. A larger one gets pieces, so that a rare, large component
// costs little.
enum { WBI_WHOLE_COLUMN_SIZE = 64 };

// The store of this pseudo-type holds which slots are loaded, so that queries treat that like any other presence.
#define WBI_ENTITY_STORE 0

// Why a column needs more than a bit flip and a copy. While none is set, the fast paths apply.
enum {
    WBI_OWNS = 1,       // Values hold strings or lists.
    WBI_LINKS = 2,      // A relation.
    WBI_PIECES = 4,     // The type is large, and its columns come in pieces.
    WBI_WATCHED = 8,    // A query has a change term for it.
    WBI_HEARS_ADD = 16, // These three: an observer or hook listens.
    WBI_HEARS_SET = 32,
    WBI_HEARS_REMOVE = 64,
    WBI_HIDES = 128,        // Disabled or Abstract.
    WBI_HAS_DISABLED = 256, // Of one column: `disabled` is allocated.
    WBI_LENT = 512          // Of one column: `loans` is not empty. Never in a chunk's flags.
};

// One change term of one query. Each column of the type holds a bitmap of the rows that it has yet to report.
typedef struct wbi_watcher {
    struct wbi_store *store;
    uint64_t serial;   // Never repeated in a world, so that a checkpoint can tell watchers apart.
    uint32_t index;    // Into a column's `marks`.
    uint32_t change;   // One of WBI_ADDED, WBI_CHANGED and WBI_REMOVED.
    wbi_bitset chunks; // Those with a mark.
    bool of_touched;   // It is not a term, but serves wb_query_touched, so its type need not be tracked.
} wbi_watcher;

enum { WBI_ADDED = 1, WBI_CHANGED = 2, WBI_REMOVED = 4 };

// What a component, tag, relation or entity kind has across all chunks.
typedef struct wbi_store {
    const wbi_type *type; // NULL in the entity store.
    wb_type id;
    uint32_t flags;
    uint32_t piece_bits; // A piece has 2^piece_bits rows; 12 unless WBI_PIECES.
    wbi_bitset chunks;   // Those in which an entity has the type; for a kind, those in which it has a block.
    WBI_ARRAY(wbi_watcher *) watchers;
    const void *writer; // The packed loop that may be holding copies to write back.
} wbi_store;

// One type in one chunk. The bytes of a row that is not present mean nothing.
typedef struct wbi_column {
    uint8_t *data; // A slab of WBI_ROWS values. NULL for a tag, and with WBI_PIECES.
    uint32_t size;
    uint32_t flags; // Its store's, and its own.
    wbi_store *store;
    struct wbi_chunk *chunk;
    uint8_t **pieces;       // With WBI_PIECES: slabs, each NULL until a row in it is reserved.
    uint64_t *disabled;     // NULL, or WBI_BLOCKS words: a subset of the present rows.
    wbi_bitmap *marks;      // One per watcher of the store.
    struct wbi_loan *loans; // Packed copies of its rows; see loan.h.
    wbi_bitmap present;
} wbi_column;

// Once allocated, a chunk lives as long as its world. One that is unregistered and has only zero stamps is as good as
// absent.
typedef struct wbi_chunk {
    WBI_ARRAY(wbi_column *) by_type; // Indexed by type, up to `capacity`; `count` is unused.
    uint64_t version;                // Grows whenever a query might match other rows. Never 0.
    uint32_t flags;                  // The union of its columns' flags.
    uint32_t index;
    WBI_ARRAY(wbi_column *) columns; // In order of type id.
    uint64_t open;                   // While its cluster is indexed: blocks that their pool knows to have a free slot.
    uint64_t claimed;                // Blocks that have a kind.
    uint32_t cluster;
    uint32_t rank; // While its cluster is indexed: its place among the cluster's chunks.
    bool registered;
    uint8_t owner; // An unregistered chunk has one too; see wbi_chunk_find_free.
    wbi_node node; // In its cluster's chain.
    wbi_column loaded;
    uint64_t unloaded[WBI_BLOCKS];
    uint64_t held[WBI_BLOCKS];    // Unloaded or retired: not loaded, yet not to be issued.
    uint64_t visited[WBI_BLOCKS]; // Scratch for one operation; all zeros between operations.
    wb_type kinds[WBI_BLOCKS];    // 0 in an unclaimed block.
    struct wbi_pool *pools[WBI_BLOCKS];
    uint32_t stamps[WBI_ROWS];
} wbi_chunk;

typedef struct wbi_cluster {
    uint32_t state;   // WB_CLUSTER_*.
    bool indexed;     // Whether `pools` and `unclaimed` are built. They are caches; see slots.h.
    wbi_chain chunks; // The registered ones, in order.
    struct wbi_pool *pools;
    wbi_node *unclaimed; // No chunk before this one has a block to claim.
} wbi_cluster;

// The reverse index of all relations; see links.h.
typedef struct wbi_links {
    wbi_map targets; // From a target's id to its wbi_sources.
    bool stale;      // Then it is empty, and wbi_links_ensure builds it again.
} wbi_links;

typedef struct wbi_storage {
    WBI_ARRAY(wbi_chunk *) chunks; // By index; NULL where there is none.
    uint64_t loaded_count, unloaded_count;
    WBI_ARRAY(wbi_cluster) clusters; // By id, up to `capacity`; `count` is unused.
    WBI_ARRAY(wbi_store *) stores;   // By type; NULL for a type that has none.
    wbi_links links;
    const wb_allocator *allocator;
    wbi_heap *heap;
    bool dependent;
    uint32_t first_free_chunk; // No chunk below it is unregistered.
    uint32_t allocated_chunks;
    uint32_t loan_count;
    uint64_t released_slabs; // Since the allocator was last trimmed.
    uint64_t watcher_serial;
} wbi_storage;

// Cluster 0 is registered.
wb_status wbi_storage_init(wbi_storage *storage, wbi_heap *heap, bool dependent, uint32_t cluster_capacity);

// Frees the memory without releasing values: the heap goes with it.
void wbi_storage_free(wbi_storage *storage);

// Rebuilds all that is derived, after the saved state was written directly. It trusts each chunk's `loaded`,
// `unloaded` and `held` words: copy them too, or call wbi_chunk_read_stamps. No loan may be out. If links may have
// changed, call wbi_links_drop as well.
void wbi_storage_reindex(wbi_storage *storage);

// Frees empty columns and caches, and trims the allocator once that is worth its time. No loan may be out.
void wbi_storage_trim(wbi_storage *storage);

// WB_ERROR_CORRUPT names the first broken invariant.
wb_status wbi_storage_validate(wbi_storage *storage);

// Gives the next type id its store, if it needs one. NULL stands for an unused id.
wb_status wbi_store_append(wbi_storage *storage, const wbi_type *type);

// Removes the stores, and the columns, of the ids from `limit` up. No entity may have those types.
void wbi_stores_truncate(wbi_storage *storage, uint32_t limit);

// Makes a store describe `type`. Its columns, if it has any, must be rebuilt to match.
void wbi_store_retype(wbi_store *store, const wbi_type *type);

// Sets the flags in `mask` to `flags`, in the store and in all of its columns.
void wbi_store_set_flags(wbi_storage *storage, wbi_store *store, uint32_t mask, uint32_t flags);

WBI_INLINE uint32_t wbi_row_of(wb_entity entity) {
    return (uint32_t)entity % WBI_ROWS;
}
WBI_INLINE uint32_t wbi_chunk_index_of(wb_entity entity) {
    return (uint32_t)entity / WBI_ROWS;
}

WBI_INLINE wbi_chunk *wbi_chunk_at(const wbi_storage *storage, uint32_t index) {
    return index < storage->chunks.count ? storage->chunks.items[index] : NULL;
}

// The id that a row holds, or held last.
WBI_INLINE wb_entity wbi_entity_at(const wbi_chunk *chunk, uint32_t row) {
    return (uint64_t)(chunk->stamps[row] >> 2) << 32 | (chunk->index * WBI_ROWS + row);
}

// The entity's chunk if the entity is in this state; else NULL.
WBI_INLINE wbi_chunk *wbi_chunk_if(const wbi_storage *storage, wb_entity entity, uint32_t state) {
    wbi_chunk *chunk = wbi_chunk_at(storage, wbi_chunk_index_of(entity));
    return WBI_LIKELY(chunk && chunk->stamps[wbi_row_of(entity)] == (entity >> 32) * 4 + state) ? chunk : NULL;
}

// The entity's chunk if it is loaded or unloaded; else NULL.
WBI_INLINE wbi_chunk *wbi_chunk_if_alive(const wbi_storage *storage, wb_entity entity) {
    wbi_chunk *chunk = wbi_chunk_if(storage, entity, WBI_LOADED);
    return chunk ? chunk : wbi_chunk_if(storage, entity, WBI_UNLOADED);
}

// Whether this world issued or held the id and it has died since. An id that it has never seen has not.
WBI_INLINE bool wbi_entity_has_died(const wbi_storage *storage, wb_entity entity) {
    const wbi_chunk *chunk = wbi_chunk_at(storage, wbi_chunk_index_of(entity));
    return chunk && chunk->stamps[wbi_row_of(entity)] >> 2 >= entity >> 32 && !wbi_chunk_if_alive(storage, entity);
}

WBI_INLINE wbi_column *wbi_column_of(const wbi_chunk *chunk, wb_type type) {
    return type < chunk->by_type.capacity ? chunk->by_type.items[type] : NULL;
}

// The type's column if the row has the type; else NULL.
WBI_INLINE wbi_column *wbi_column_having(const wbi_chunk *chunk, uint32_t row, wb_type type) {
    wbi_column *column = wbi_column_of(chunk, type);
    return column && wbi_row_in(column->present.words, row) ? column : NULL;
}

// The chunk after `node` in a cluster's chain starts at `cluster->chunks.first`. NULL at the end.
WBI_INLINE wbi_chunk *wbi_chunk_of_node(wbi_node *node) {
    return node ? WBI_CONTAINER(node, wbi_chunk, node) : NULL;
}

// Runs the next statement with `chunk` at each registered chunk of a cluster, in order.
#define WBI_EACH_CHUNK(chunk, cluster)                                                                                 \
    for (wbi_chunk * (chunk) = wbi_chunk_of_node((cluster)->chunks.first); (chunk);                                    \
         (chunk) = wbi_chunk_of_node((chunk)->node.next))

#endif

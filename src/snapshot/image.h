// An image is the state of a world within a scope, copied as it lies in memory into one block. A checkpoint is an
// image. It shares strings and lists with its world by holding references to them.
#ifndef WBI_SNAPSHOT_IMAGE_H
#define WBI_SNAPSHOT_IMAGE_H

#include "snapshot/scope.h"

typedef struct wbi_saved_marks {
    uint64_t watcher; // Its serial.
    uint64_t words[WBI_BLOCKS];
} wbi_saved_marks;

typedef struct wbi_saved_column {
    const wbi_type *type; // NULL for the chunk's loaded rows.
    wbi_bitmap present;
    const uint64_t *disabled; // May be NULL.
    const wbi_saved_marks *marks;
    uint32_t mark_count;
    bool by_row; // `values` has one per present row; otherwise 64 per block that has any.
    uint8_t *values;
    const wbi_column *lender; // In an image that borrows: it has the values, and `values` none.
} wbi_saved_column;

typedef struct wbi_saved_chunk {
    uint32_t stamps[WBI_ROWS];
    uint64_t unloaded[WBI_BLOCKS], held[WBI_BLOCKS];
    wb_type kinds[WBI_BLOCKS];
    uint32_t index, cluster;
    bool registered;
    uint8_t owner;
    wbi_saved_column loaded;
    wbi_saved_column *columns; // In order of type id; those without a value or a mark are left out.
    uint32_t column_count;
} wbi_saved_chunk;

typedef struct wbi_saved_resource {
    const wbi_type *type;
    void *value;
} wbi_saved_resource;

typedef struct wbi_saved_reader {
    uint64_t serial, cursor;
} wbi_saved_reader;

typedef struct wbi_saved_channel {
    wbi_events events;
    uint64_t first;
    wbi_saved_reader *readers;
    uint32_t reader_count;
} wbi_saved_channel;

// Set `world` and `scope` and zero the rest for an empty one.
typedef struct wbi_image {
    wbi_world *world;
    const wbi_scope *scope;
    uint8_t *memory; // A slab, in which all below lies.
    uint64_t capacity;
    uint8_t *cluster_states; // By id, in scope or not.
    // By index. NULL for a chunk that is outside the scope or was never used. Unregistered chunks are kept in any
    // scope, since the scope may come to use them.
    wbi_saved_chunk **chunks;
    bool *outside;                 // By index: registered, in a cluster outside the scope.
    wbi_saved_resource *resources; // Those that were present.
    wbi_saved_channel *channels;
    wbi_stream *streams;
    uint64_t seed;
    uint32_t cluster_count, chunk_count, resource_count, channel_count, stream_count;
    uint32_t default_cluster; // Not 0 if it was made while a level was being built.
    bool is_patched;          // By a delta, which knows nothing of transient links.
    bool borrows; // It leaves the values in the columns, and so is good only for a clone that is made at once.
} wbi_image;

// Replaces the image by the world's present state, or leaves it as it was. The world has been through
// wbi_world_prepare_reading.
wb_status wbi_image_capture(wbi_image *image);
void wbi_image_free(wbi_image *image);

// Makes a world what the image shows, all or nothing; `flags` as for wb_restore. It is the image's own world, or else a
// new one with the same types, which must be destroyed if this fails.
wb_status wbi_image_restore(const wbi_image *image, wbi_world *world, uint32_t flags);

// WB_ERROR_MISMATCH if a type of the image has been redefined since.
wb_status wbi_image_check_type(const wbi_image *image, const wbi_type *type);

// Whether restoring would rewrite the chunk, which may be NULL.
bool wbi_image_covers(const wbi_image *image, const wbi_chunk *chunk);

// The image's chunk for an id, if the image decides what becomes of it; else NULL.
const wbi_saved_chunk *wbi_image_home(const wbi_image *image, wb_entity entity);

// The parent that an entity will have once `user`, an image that covers ChildOf, is restored; or 0.
wb_entity wbi_image_parent(const void *user, wb_entity child);

// Tells observers of what the image's world has and the image lacks. While `restored` is NULL, as removals, before the
// world becomes like the image. Otherwise as additions and sets: it was like the image, and is now like `restored`.
void wbi_image_report(const wbi_image *image, const wbi_image *restored);

// Queues what a death would do to the links whose targets go when a part of the world is replaced by the image's. Call
// it before that, for the ids that are taken back, and again once it `is_restored`, for those that have died.
void wbi_image_mend_links(const wbi_image *image, bool is_restored);

WBI_INLINE const wbi_saved_chunk *wbi_saved_chunk_at(const wbi_image *image, uint32_t index) {
    return index < image->chunk_count ? image->chunks[index] : NULL;
}

// NULL if the chunk is NULL or has no such column.
const wbi_saved_column *wbi_saved_column_of(const wbi_saved_chunk *chunk, wb_type type);

// NULL if the resource was not present.
const wbi_saved_resource *wbi_saved_resource_of(const wbi_image *image, wb_type type);

// A present row's value.
uint8_t *wbi_saved_value(const wbi_saved_column *column, uint32_t row);

// Those of a block's loaded rows that hold the same entity in the saved chunk, which may be NULL.
uint64_t wbi_rows_unchanged(const wbi_chunk *chunk, const wbi_saved_chunk *saved, uint32_t block);

// Moves the values of `saved->present` between a column and its saved form.
void wbi_saved_values_move(const wbi_saved_column *saved, const wbi_column *column, bool saving);

#endif

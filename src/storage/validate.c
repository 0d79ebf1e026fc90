// The storage's invariants, checked from scratch.
#include "storage/chunk.h"
#include "storage/links.h"
#include "storage/slots.h"

#define EXPECT(condition, chunk, what)                                                                                 \
    do {                                                                                                               \
        if (!(condition)) return wbi_fail(WB_ERROR_CORRUPT, "chunk %u is inconsistent: %s", (chunk)->index, what);     \
    } while (0)

typedef struct totals {
    uint64_t loaded, unloaded, links, registered_chunks;
} totals;

static bool is_summarized(const wbi_bitmap *bitmap, const wbi_bitset *chunks, uint32_t index) {
    wbi_bitmap fresh = *bitmap;
    wbi_bitmap_summarize(&fresh);
    return fresh.blocks == bitmap->blocks && wbi_bitset_has(chunks, index) == (fresh.blocks != 0);
}

static wb_status check_block(const wbi_storage *storage, const wbi_chunk *chunk, uint32_t block) {
    for (uint32_t row = block * 64; row < block * 64 + 64; row++) {
        uint32_t stamp = chunk->stamps[row];
        uint32_t state = stamp & WBI_STATE_MASK;
        EXPECT(state != WBI_STATE_MASK && stamp >> 2 <= WBI_LAST_GENERATION && (!state || stamp >> 2), chunk,
               "a stamp is out of range");
        EXPECT(wbi_row_in(chunk->loaded.present.words, row) == (state == WBI_LOADED), chunk, "loaded rows");
        EXPECT(wbi_row_in(chunk->unloaded, row) == (state == WBI_UNLOADED), chunk, "unloaded rows");
        EXPECT(wbi_row_in(chunk->held, row) == (state == WBI_UNLOADED || stamp == WBI_LAST_GENERATION * 4), chunk,
               "held rows");
        EXPECT(!state || chunk->kinds[block], chunk, "an entity lies in an unclaimed block");
    }
    wb_type kind = chunk->kinds[block];
    EXPECT(!chunk->visited[block], chunk, "scratch marks were left behind");
    EXPECT((chunk->claimed >> block & 1) == (kind != 0) && (!kind || chunk->registered), chunk, "claimed blocks");
    const wbi_store *store = kind && kind < storage->stores.count ? storage->stores.items[kind] : NULL;
    EXPECT(!kind || (store && store->type->desc.category == WB_CATEGORY_KIND &&
                     wbi_bitset_has(&store->chunks, chunk->index)),
           chunk, "a block's kind");
    const wbi_pool *pool = chunk->pools[block];
    bool pooled = kind && chunk->owner == WB_OWNER_SELF && storage->clusters.items[chunk->cluster].indexed;
    EXPECT(pool == (pooled ? wbi_pool_of(&storage->clusters.items[chunk->cluster], kind) : NULL) &&
               pooled == (pool != NULL),
           chunk, "a block's pool");
    bool open = pool && wbi_free_rows(chunk, block);
    EXPECT((chunk->open >> block & 1) == open, chunk, "open blocks");
    if (!pool) return WB_OK;
    const wbi_pool_entry *entry = &pool->entries.items[chunk->rank];
    EXPECT(entry->chunk == chunk && (entry->open >> block & 1) == open, chunk, "a pool's open blocks");
    EXPECT(wbi_bitset_has(&pool->ranks, chunk->rank) == (entry->open != 0) &&
               (!open || pool->first_word <= chunk->rank / 64),
           chunk, "a pool's summary");
    return WB_OK;
}

static wb_status check_links(const wbi_storage *storage, const wbi_column *column, uint32_t row, totals *sum) {
    uint32_t count;
    const wb_entity *targets = wbi_targets_of(storage, column, row, &count);
    EXPECT(wbi_targets_are_sound(storage, column, row), column->chunk,
           "a relation's targets are missing, dead or out of order");
    for (uint32_t i = 0; i < count; i++) {
        const wbi_sources *sources = wbi_sources_of(storage, targets[i], column->store->id);
        EXPECT(storage->links.stale ||
                   (sources && wbi_sources_have(sources, (uint32_t)wbi_entity_at(column->chunk, row))),
               column->chunk, "a link is missing from the reverse index");
    }
    sum->links += count;
    return WB_OK;
}

static wb_status check_marks(const wbi_column *column) {
    const wbi_chunk *chunk = column->chunk;
    for (uint32_t i = 0; i < column->store->watchers.count; i++) {
        const wbi_watcher *watcher = column->store->watchers.items[i];
        const wbi_bitmap *allowed = watcher->change == WBI_REMOVED ? &chunk->loaded.present : &column->present;
        EXPECT(watcher->index == i && is_summarized(&column->marks[i], &watcher->chunks, chunk->index), chunk,
               "a summary of change marks");
        for (uint32_t block = 0; block < WBI_BLOCKS; block++) {
            EXPECT(!(column->marks[i].words[block] & ~allowed->words[block]), chunk, "a change mark on an absent row");
        }
    }
    return WB_OK;
}

static wb_status check_column(const wbi_storage *storage, const wbi_column *column, totals *sum) {
    const wbi_chunk *chunk = column->chunk;
    uint32_t own_flags = (column->disabled ? WBI_HAS_DISABLED : 0) | (column->loans ? WBI_LENT : 0);
    EXPECT(column->flags == (column->store->flags | own_flags) && !(column->flags & ~(chunk->flags | WBI_LENT)), chunk,
           "a column's flags");
    EXPECT(is_summarized(&column->present, &column->store->chunks, chunk->index), chunk, "a column's summary");
    for (uint32_t block = 0; block < WBI_BLOCKS; block++) {
        EXPECT(!(column->present.words[block] & ~chunk->loaded.present.words[block]), chunk,
               "a value without a loaded entity");
        EXPECT(!column->disabled || !(column->disabled[block] & ~column->present.words[block]), chunk,
               "an absent value is disabled");
    }
    if (column->flags & (WBI_PIECES | WBI_LINKS)) {
        WBI_EACH_ROW(row, &column->present) {
            EXPECT(wbi_column_cell(column, row), chunk, "a value without memory");
            if (column->flags & WBI_LINKS) WBI_TRY(check_links(storage, column, row, sum));
        }
    }
    return check_marks(column);
}

static wb_status check_chunk(const wbi_storage *storage, const wbi_chunk *chunk, totals *sum) {
    EXPECT(!chunk->registered || wbi_cluster_at(storage, chunk->cluster), chunk, "its cluster is not registered");
    EXPECT(chunk->registered || chunk->index >= storage->first_free_chunk, chunk,
           "it is free, but below the first free chunk");
    for (uint32_t block = 0; block < WBI_BLOCKS; block++) WBI_TRY(check_block(storage, chunk, block));
    WBI_TRY(check_column(storage, &chunk->loaded, sum));
    for (uint32_t i = 0; i < chunk->columns.count; i++) {
        const wbi_column *column = chunk->columns.items[i];
        EXPECT(column->chunk == chunk && wbi_column_of(chunk, column->store->id) == column &&
                   column->size == column->store->type->size,
               chunk, "its table of columns");
        EXPECT(i == 0 || chunk->columns.items[i - 1]->store->id < column->store->id, chunk, "the order of its columns");
        WBI_TRY(check_column(storage, column, sum));
    }
    sum->loaded += wbi_bitmap_count(&chunk->loaded.present);
    sum->unloaded += wbi_chunk_unloaded_count(chunk);
    sum->registered_chunks += chunk->registered;
    return WB_OK;
}

static uint64_t indexed_links(const wbi_storage *storage) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < storage->links.targets.capacity; i++) {
        for (const wbi_sources *set = storage->links.targets.entries[i].value; set; set = set->next)
            count += set->count;
    }
    return count;
}

wb_status wbi_storage_validate(wbi_storage *storage) {
    totals sum = {0};
    for (uint32_t index = 0; index < storage->chunks.count; index++) {
        if (storage->chunks.items[index]) WBI_TRY(check_chunk(storage, storage->chunks.items[index], &sum));
    }
    uint64_t chained = 0;
    for (uint32_t id = 0; id < storage->clusters.capacity; id++) {
        WBI_EACH_CHUNK(chunk, &storage->clusters.items[id]) {
            const wbi_chunk *next = wbi_chunk_of_node(chunk->node.next);
            EXPECT(chunk->registered && chunk->cluster == id && (!next || next->index > chunk->index), chunk,
                   "its cluster's chain");
            chained++;
        }
    }
    const char *wrong = NULL;
    if (chained != sum.registered_chunks) wrong = "registered chunks";
    if (sum.loaded != storage->loaded_count || sum.unloaded != storage->unloaded_count) wrong = "entities";
    if (!storage->links.stale && sum.links != indexed_links(storage)) wrong = "links";
    return wrong ? wbi_fail(WB_ERROR_CORRUPT, "the world's count of %s is wrong", wrong) : WB_OK;
}

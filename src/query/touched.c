// What was touched of a query's matches. Who came or went is found by comparing a chunk's matches with those of the
// last asking, and who was written by watchers of its own.
#include "query/touched.h"

#include "storage/chunk.h"
#include "storage/marks.h"

// A chunk's matches at the last asking.
typedef struct sighting {
    uint64_t version;
    wbi_bitmap rows;
} sighting;

typedef struct wbi_touched {
    uint64_t epoch;                    // Of the last asking; 0 if that failed or there was none.
    WBI_ARRAY(wbi_watcher *) watchers; // One per column.
    WBI_ARRAY(sighting *) seen;        // By chunk, up to `capacity`.
    wbi_bitset occupied;               // The chunks that had a match.
} wbi_touched;

typedef struct listing {
    wb_entity *out;
    uint32_t capacity;
    uint64_t count;
} listing;

void wbi_touched_free(wbi_query *query) {
    wbi_touched *d = query->touched;
    wbi_storage *storage = query->queries->storage;
    if (!d) return;
    for (uint32_t i = 0; i < d->watchers.count; i++) wbi_watcher_destroy(storage, d->watchers.items[i]);
    for (uint32_t i = 0; i < d->seen.capacity; i++) wbi_free(storage->allocator, d->seen.items[i]);
    wbi_array_free(storage->allocator, &d->watchers);
    wbi_array_free(storage->allocator, &d->seen);
    wbi_bitset_free(&d->occupied, storage->allocator);
    wbi_free(storage->allocator, d);
    query->touched = NULL;
    query->queries->differing--;
}

static wb_status start(wbi_query *query) {
    const wbi_filter *filter = &query->filter;
    wbi_storage *storage = query->queries->storage;
    bool suits = filter->output_count && !filter->has_changes;
    for (uint32_t i = 0; i < filter->output_count; i++) suits &= !(filter->outputs[i].flags & WB_TERM_OPTIONAL);
    if (!suits) {
        return wbi_fail(WB_ERROR_ARGUMENT,
                        "to list what was touched, a query needs a read or write term, and no optional or change term");
    }
    wbi_touched *d = query->touched = wbi_alloc_zero(storage->allocator, sizeof *d);
    if (!d) return WB_ERROR_MEMORY;
    query->queries->differing++;
    wb_status status = wbi_array_reserve(storage->allocator, &d->watchers, filter->output_count);
    for (uint32_t i = 0; status == WB_OK && i < filter->output_count; i++) {
        status = wbi_watcher_create(storage, filter->outputs[i].store, WBI_CHANGED, &d->watchers.items[i]);
        if (status == WB_OK) d->watchers.items[d->watchers.count++]->of_touched = true;
    }
    if (status != WB_OK) wbi_touched_free(query);
    return status;
}

static uint64_t take_written(const wbi_touched *d, wbi_chunk *chunk, uint32_t block) {
    uint64_t rows = 0;
    for (uint32_t i = 0; i < d->watchers.count; i++) {
        wbi_watcher *watcher = d->watchers.items[i];
        const wbi_column *column = wbi_column_of_store(chunk, watcher->store);
        if (column) rows |= column->marks[watcher->index].words[block];
        wbi_watcher_consume(watcher, chunk, block, UINT64_MAX);
    }
    return rows;
}

static uint64_t written_blocks(const wbi_touched *d, wbi_chunk *chunk) {
    uint64_t blocks = 0;
    for (uint32_t i = 0; i < d->watchers.count; i++) {
        const wbi_watcher *watcher = d->watchers.items[i];
        if (wbi_bitset_has(&watcher->chunks, chunk->index))
            blocks |= wbi_column_of_store(chunk, watcher->store)->marks[watcher->index].blocks;
    }
    return blocks;
}

static void compare(const wbi_query *query, wbi_chunk *chunk, sighting *seen, listing *list) {
    wbi_touched *d = query->touched;
    uint64_t blocks = written_blocks(d, chunk);
    const wbi_bitmap *now = &seen->rows;
    wbi_bitmap evaluated;
    const bool is_stale = seen->version != chunk->version;
    if (is_stale) {
        wbi_filter_evaluate(&query->filter, query->queries->storage, query->queries->kernels, chunk, &evaluated);
        now = &evaluated;
        blocks |= now->blocks | seen->rows.blocks;
    }
    while (blocks) {
        uint32_t block = wbi_take_bit(&blocks);
        uint64_t rows =
            (take_written(d, chunk, block) & now->words[block]) | (now->words[block] ^ seen->rows.words[block]);
        while (rows && list->count < list->capacity)
            list->out[list->count++] = wbi_entity_at(chunk, block * 64 + wbi_take_bit(&rows));
        list->count += wbi_count_bits(rows);
    }
    if (!is_stale) return;
    *seen = (sighting){chunk->version, evaluated};
    wbi_bitset_remove(&d->occupied, chunk->index);
    if (evaluated.blocks) wbi_bitset_add(&d->occupied, chunk->index);
}

wb_status wbi_touched_list(wbi_query *query, uint64_t epoch, wb_entity *out, uint32_t capacity, uint32_t *count) {
    if (!query->touched) WBI_TRY(start(query));
    wbi_touched *d = query->touched;
    const wbi_storage *storage = query->queries->storage;
    WBI_TRY(wbi_array_reserve(storage->allocator, &d->seen, storage->chunks.count));
    WBI_TRY(wbi_bitset_reserve(&d->occupied, storage->allocator, storage->chunks.count));
    bool continues = d->epoch == epoch;
    listing list = {out, continues ? capacity : 0, 0};
    d->epoch = 0;
    for (uint32_t word = 0; word * 64 < storage->chunks.count; word++) {
        uint64_t chunks = wbi_filter_candidates(&query->filter, storage, word) | d->occupied.items[word];
        while (chunks) {
            uint32_t index = word * 64 + wbi_take_bit(&chunks);
            if (!d->seen.items[index]) d->seen.items[index] = wbi_alloc_zero(storage->allocator, sizeof(sighting));
            if (!d->seen.items[index]) return WB_ERROR_MEMORY;
            compare(query, storage->chunks.items[index], d->seen.items[index], &list);
        }
    }
    d->epoch = epoch;
    *count = continues ? (uint32_t)WBI_MIN(list.count, WB_ALL_TOUCHED) : WB_ALL_TOUCHED;
    return WB_OK;
}

static void mark_span(wbi_watcher *watcher, const wbi_span *span) {
    wbi_chunk *chunk = span->matches->chunk;
    wbi_column *column = wbi_column_of_store(chunk, watcher->store);
    for (uint64_t blocks = column ? wbi_span_blocks(span) : 0; blocks;) {
        uint32_t block = wbi_take_bit(&blocks);
        uint64_t rows = wbi_span_rows(span, block) & column->present.words[block];
        if (rows) wbi_bitmap_add(&column->marks[watcher->index], block, rows, &watcher->chunks, chunk->index);
    }
}

void wbi_touched_note_return(const wbi_loop *loop, const wbi_batch *batch) {
    const wbi_filter *filter = &loop->query->filter;
    for (const wbi_output *output = filter->outputs; output < filter->outputs + filter->output_count; output++) {
        for (uint32_t w = 0; output->writable && w < output->store->watchers.count; w++) {
            wbi_watcher *watcher = output->store->watchers.items[w];
            for (uint32_t i = 0; watcher->of_touched && i < batch->span_count; i++)
                mark_span(watcher, &batch->spans[i]);
        }
    }
}

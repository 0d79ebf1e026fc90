// Opening, advancing and closing loops, and cutting their matches into spans.
#include "query/loop.h"

#include "base/handle.h"
#include "query/touched.h"

// A direct loop hands out runs one by one if they are this long on average. For shorter ones a call per run costs more
// than the caller's loop gains by vectorising.
enum { LONG_RUN = 64 };

static bool is_packed(const wbi_loop *loop) {
    return loop->mode == WB_LOOP_PACKED || loop->mode == WB_LOOP_WHOLE;
}

static wb_status check_writers(const wbi_loop *loop) {
    const wbi_filter *filter = &loop->query->filter;
    for (uint32_t i = 0; loop->mode != WB_LOOP_ROWS && i < filter->output_count; i++) {
        const wbi_store *store = filter->outputs[i].store;
        if (!filter->outputs[i].writable || !store->writer || store->writer == loop) continue;
        return wbi_fail(WB_ERROR_BUSY,
                        "%s is being written through another loop's packed batches: finish that loop first, only read "
                        "it here, or write by id",
                        store->type->desc.name);
    }
    return WB_OK;
}

static void set_writers(const wbi_loop *loop, const wbi_loop *from, const wbi_loop *to) {
    const wbi_filter *filter = &loop->query->filter;
    for (uint32_t i = 0; is_packed(loop) && i < filter->output_count; i++) {
        wbi_store *store = filter->outputs[i].store;
        if (filter->outputs[i].writable && store->writer == from) store->writer = to;
    }
}

static wbi_loop *take_spare(wbi_query *query) {
    wbi_loop *loop = query->spare;
    query->spare = NULL;
    if (!loop) loop = wbi_alloc_zero(query->queries->storage->allocator, sizeof *loop);
    if (loop) loop->query = query;
    return loop;
}

wb_status wbi_loop_open(wbi_query *query, uint32_t mode, wbi_loop **opened) {
    uint32_t bare_mode = mode & ~(uint32_t)(WB_LOOP_ENTITIES | WB_LOOP_SPARSE_ENTITIES);
    if (bare_mode > WB_LOOP_ROWS) return wbi_fail(WB_ERROR_ARGUMENT, "%u is not a WB_LOOP_* mode", mode);
    wbi_loop *loop = take_spare(query);
    if (!loop) return WB_ERROR_MEMORY;
    loop->is_open = true;
    loop->started = false;
    loop->wants_entities = mode & WB_LOOP_ENTITIES;
    loop->wants_sparse_entities = mode & WB_LOOP_SPARSE_ENTITIES;
    loop->mode = bare_mode;
    loop->at = loop->row = 0;
    loop->failure = WB_OK;
    loop->window = WBI_ROWS;
    loop->is_bare = mode == WB_LOOP_DIRECT;
    for (uint32_t i = 0; i < query->filter.output_count; i++) {
        const wbi_output *output = &query->filter.outputs[i];
        loop->window = WBI_MIN(loop->window, 1u << output->store->piece_bits);
        if (output->flags & WB_TERM_OPTIONAL || output->store->flags & WBI_PIECES) loop->is_bare = false;
    }
    wbi_chain_append(&query->queries->open_loops, &loop->node);
    wb_status status = check_writers(loop);
    if (status == WB_OK && !loop->handle) status = wbi_handle_create(WBI_HANDLE_LOOP, loop, &loop->handle);
    if (status == WB_OK) status = wbi_loop_find_matches(loop);
    if (status == WB_OK) {
        *opened = loop;
    } else {
        wbi_loop_discard(loop);
    }
    return status;
}

static wbi_span cut(const wbi_loop *loop, wbi_matches *matches, uint32_t begin) {
    if (loop->window < WBI_ROWS) {
        uint32_t limit = begin - begin % loop->window + loop->window;
        wbi_span span = {matches, begin, begin, 0};
        for (uint32_t row = begin; row < limit; row = wbi_bitmap_next(&matches->rows, span.end)) {
            span.end = wbi_bitmap_run_end(&matches->rows, row, limit);
            span.count += span.end - row;
        }
        return span;
    }
    if (matches->runs == 1) return (wbi_span){matches, begin, begin + matches->count, matches->count};
    if (is_packed(loop) || matches->count < matches->runs * LONG_RUN)
        return (wbi_span){matches, begin, WBI_ROWS, matches->count};
    uint32_t end = wbi_bitmap_run_end(&matches->rows, begin, WBI_ROWS);
    return (wbi_span){matches, begin, end, end - begin};
}

static bool next_span(wbi_loop *loop, wbi_span *span) {
    while (loop->at < loop->order.count) {
        wbi_matches *matches = loop->order.items[loop->at];
        bool moved = matches->version != matches->chunk->version;
        if (moved && loop->mode != WB_LOOP_ROWS && loop->row < WBI_ROWS) wbi_matches_revise(loop, matches, loop->row);
        uint32_t begin = wbi_bitmap_next(&matches->rows, loop->row);
        if (begin == WBI_ROWS) {
            loop->at++;
            loop->row = 0;
            continue;
        }
        *span = loop->mode == WB_LOOP_ROWS ? (wbi_span){matches, begin, begin + 1, 1} : cut(loop, matches, begin);
        loop->row = span->end;
        if (loop->mode != WB_LOOP_ROWS || !moved) return true;
        if (wbi_filter_matches(&loop->query->filter, loop->query->queries->storage, matches->chunk, begin, true))
            return true;
    }
    return false;
}

// `*batch` is NULL at the end.
static wb_status build_next(wbi_loop *loop, wbi_batch **batch) {
    *batch = NULL;
    bool whole = loop->mode == WB_LOOP_WHOLE;
    if (whole && loop->started) return WB_OK;
    loop->started = true;
    uint64_t most = whole ? (uint64_t)loop->order.count * (WBI_ROWS / loop->window) : 1;
    wbi_span *spans = wbi_arena_alloc(&loop->memory, loop->query->queries->storage->allocator, most * sizeof *spans);
    if (!spans) return WB_ERROR_MEMORY;
    uint32_t count = 0;
    while (count < most && next_span(loop, &spans[count])) count++;
    if (count == 0 && !whole) return WB_OK;
    WBI_TRY(check_writers(loop));
    set_writers(loop, NULL, loop);
    *batch = wbi_batch_build(loop, spans, count);
    return *batch ? WB_OK : WB_ERROR_MEMORY;
}

static void take_back(wbi_loop *loop) {
    if (WBI_UNLIKELY(loop->query->queries->differing)) {
        if (loop->current) wbi_touched_note_return(loop, loop->current);
        for (uint32_t i = 0; loop->failure == WB_OK && i < loop->collected.count; i++)
            wbi_touched_note_return(loop, (const wbi_batch *)loop->collected.items[i]);
    }
    loop->current = NULL;
    wbi_batches_return(loop);
    set_writers(loop, loop, NULL);
}

static void end(wbi_loop *loop, wb_status failure, const char *cause) {
    take_back(loop);
    loop->failure = failure;
    loop->cause = cause;
    loop->order.count = 0;
    loop->openings++;
}

static wb_status give_up(wbi_loop *loop, wb_status failure) {
    end(loop, failure,
        failure == WB_ERROR_MEMORY ? "memory ran out"
                                   : "another loop was writing one of its types through packed batches");
    return failure;
}

static wb_status report(const wbi_loop *loop) {
    return loop->failure == WB_OK
               ? WB_OK
               : wbi_fail(loop->failure, "the loop was ended early because %s: open a new one", loop->cause);
}

static wb_status advance(wbi_loop *loop) {
    take_back(loop);
    wbi_batches_free(loop);
    return report(loop);
}

// Whether there is nothing to take back, so that the batch that is out can serve again.
static bool can_reuse(const wbi_loop *loop) {
    const wbi_queries *queries = loop->query->queries;
    return loop->is_bare && loop->current && !queries->differing && queries->storage->loan_count == 0;
}

// The caller's pass over one chunk drives the later ones' records out of the nearer caches. Each record is found
// through the one before, so they are asked for a step at a time, over several batches.
static void look_ahead(const wbi_loop *loop) {
    wbi_matches *const *later = loop->order.items + loop->at;
    uint32_t left = loop->order.count - loop->at;
    const wbi_filter *filter = &loop->query->filter;
    if (left > 4) {
        WBI_PREFETCH(later[4]);
        WBI_PREFETCH(later[4]->rows.words);
    }
    if (left > 3) {
        WBI_PREFETCH(later[3]->chunk);
        WBI_PREFETCH(&later[3]->chunk->index);
        WBI_PREFETCH(later[3]->chunk->stamps);
    }
    for (uint32_t i = 0; left > 2 && i < filter->output_count; i++) {
        wb_type type = filter->outputs[i].store->id;
        if (type < later[2]->chunk->by_type.capacity) WBI_PREFETCH(&later[2]->chunk->by_type.items[type]);
        WBI_PREFETCH(wbi_column_of(later[1]->chunk, type));
    }
}

// Like build_next.
static wb_status reuse_for_next(wbi_loop *loop, wbi_batch **batch) {
    wbi_batch *reused = loop->current;
    *batch = loop->current = NULL;
    if (!next_span(loop, reused->spans)) return WB_OK;
    WBI_TRY(check_writers(loop));
    WBI_TRY(wbi_batch_aim(loop, reused));
    look_ahead(loop);
    *batch = reused;
    return WB_OK;
}

const wb_batch *wbi_loop_next(wbi_loop *loop) {
    bool reuses = can_reuse(loop);
    if (!reuses && advance(loop) != WB_OK) return NULL;
    wbi_batch *batch;
    wb_status status = reuses ? reuse_for_next(loop, &batch) : build_next(loop, &batch);
    if (batch) {
        wbi_batch_commit(loop, batch);
        loop->current = batch;
        return &batch->visible;
    }
    if (status == WB_OK) {
        wbi_error_clear();
    } else {
        give_up(loop, status);
    }
    return NULL;
}

wb_status wbi_loop_gather(wbi_loop *loop) {
    WBI_TRY(advance(loop));
    for (;;) {
        wbi_batch *batch = NULL;
        wb_status status = wbi_array_expect(loop->query->queries->storage->allocator, &loop->collected, 1);
        if (status == WB_OK) status = build_next(loop, &batch);
        if (status != WB_OK) return give_up(loop, status);
        if (!batch) return WB_OK;
        wbi_array_push(&loop->collected, &batch->visible);
    }
}

void wbi_loop_hand_out(const wbi_loop *loop) {
    for (uint32_t i = 0; i < loop->collected.count; i++)
        wbi_batch_commit(loop, (const wbi_batch *)loop->collected.items[i]);
}

wb_status wbi_loop_collect(wbi_loop *loop) {
    WBI_TRY(wbi_loop_gather(loop));
    wbi_loop_hand_out(loop);
    return WB_OK;
}

void wbi_loop_discard(wbi_loop *loop) {
    wbi_query *query = loop->query;
    take_back(loop);
    wbi_batches_free(loop);
    wbi_chain_remove(&query->queries->open_loops, &loop->node);
    loop->is_open = false;
    if (query->spare) {
        wbi_loop_free(loop);
        return;
    }
    if (loop->handle) wbi_handle_renew(&loop->handle);
    query->spare = loop;
}

wb_status wbi_loop_close(wbi_loop *loop) {
    wb_status status = report(loop);
    wbi_loop_discard(loop);
    return status;
}

void wbi_matches_free(wbi_matches *matches, const wb_allocator *allocator) {
    if (matches) wbi_array_free(allocator, &matches->list);
    wbi_free(allocator, matches);
}

void wbi_loop_free(wbi_loop *loop) {
    if (!loop) return;
    const wb_allocator *allocator = loop->query->queries->storage->allocator;
    for (uint32_t i = 0; i < loop->by_chunk.capacity; i++) wbi_matches_free(loop->by_chunk.entries[i].value, allocator);
    wbi_handle_destroy(loop->handle);
    wbi_map_free(&loop->by_chunk, allocator);
    wbi_array_free(allocator, &loop->order);
    wbi_array_free(allocator, &loop->loans);
    wbi_array_free(allocator, &loop->copies);
    wbi_array_free(allocator, &loop->collected);
    wbi_arena_free(&loop->memory, allocator);
    wbi_free(allocator, loop);
}

// The loop's matches in a chunk if they include the row; else NULL.
static wbi_matches *matches_with(const wbi_loop *loop, const wbi_chunk *chunk, uint32_t row) {
    wbi_matches *matches = wbi_map_get(&loop->by_chunk, chunk->index);
    return matches && matches->opening == loop->openings && wbi_row_in(matches->rows.words, row) ? matches : NULL;
}

bool wbi_loop_matches(const wbi_loop *loop, wb_entity entity) {
    const wbi_storage *storage = loop->query->queries->storage;
    wbi_chunk *chunk = wbi_chunk_if(storage, entity, WBI_LOADED);
    uint32_t row = wbi_row_of(entity);
    return chunk && matches_with(loop, chunk, row) &&
           wbi_filter_matches(&loop->query->filter, storage, chunk, row, false);
}

uint64_t wbi_loop_count(const wbi_loop *loop) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < loop->order.count; i++) count += loop->order.items[i]->count;
    return count;
}

void wbi_loop_list(const wbi_loop *loop, wb_entity *out, uint64_t capacity) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < loop->order.count && count < capacity; i++) {
        const wbi_matches *matches = loop->order.items[i];
        for (uint64_t blocks = matches->rows.blocks; blocks;) {
            uint32_t block = wbi_take_bit(&blocks);
            for (uint64_t rows = matches->rows.words[block]; rows && count < capacity;) {
                out[count++] = wbi_entity_at(matches->chunk, block * 64 + wbi_take_bit(&rows));
            }
        }
    }
}

void wbi_loops_forget(const wbi_queries *queries, const wbi_chunk *chunk, uint32_t row) {
    for (wbi_node *node = queries->open_loops.first; node; node = node->next) {
        wbi_matches *matches = matches_with(WBI_CONTAINER(node, wbi_loop, node), chunk, row);
        if (!matches) continue;
        matches->rows.words[row / 64] &= ~wbi_bit(row);
        if (!matches->rows.words[row / 64]) matches->rows.blocks &= ~wbi_bit(row / 64);
        matches->version = 0;
        matches->listed = false;
    }
}

void wbi_loops_end(const wbi_queries *queries, const char *cause) {
    for (wbi_node *node = queries->open_loops.first; node; node = node->next)
        end(WBI_CONTAINER(node, wbi_loop, node), WB_ERROR_STATE, cause);
}

// Loops. One finds all of its matches when it opens, and checks a chunk again only if the chunk's version has moved.
#ifndef WBI_QUERY_LOOP_H
#define WBI_QUERY_LOOP_H

#include "query/query.h"
#include "storage/loan.h"

#include <worldbit/loop.h>

// A loop's matches in one chunk. It outlives the loop's closing, as a cache for the next.
typedef struct wbi_matches {
    wbi_chunk *chunk;
    uint64_t version; // The chunk's, when every row here was last known to match; 0 if never.
    uint64_t opening; // The loop's `openings` when it last took part.
    uint32_t count, runs;
    bool complete; // These are all the rows that matched at `version`, so the next loop may reuse them.
    bool listed;   // `list` holds `rows`.
    WBI_ARRAY(uint16_t) list;
    wbi_bitmap rows;
} wbi_matches;

// The matches of one chunk from row `begin`, which is one of them, up to `end`.
typedef struct wbi_span {
    wbi_matches *matches;
    uint32_t begin, end, count;
} wbi_span;

WBI_INLINE uint64_t wbi_span_blocks(const wbi_span *span) {
    return span->matches->rows.blocks & ~wbi_low_bits(span->begin / 64) & wbi_low_bits((span->end + 63) / 64);
}

WBI_INLINE uint64_t wbi_span_rows(const wbi_span *span, uint32_t block) {
    uint64_t rows = span->matches->rows.words[block] & wbi_low_bits(span->end - block * 64);
    return span->begin > block * 64 ? rows & ~wbi_low_bits(span->begin % 64) : rows;
}

typedef struct wbi_batch {
    wb_batch visible;
    uint8_t **slabs; // Behind each column.
    uint32_t column_count;
    uint32_t span_count;
    wbi_span *spans;
} wbi_batch;

typedef struct wbi_loop {
    wbi_query *query;
    wb_loop handle;
    wbi_node node;
    bool is_open, wants_entities, wants_sparse_entities, started;
    bool is_bare; // Its batches are direct, and have only column pointers and rows.
    uint32_t mode;
    uint32_t window;  // No batch crosses a multiple of this many rows, so none crosses a piece.
    uint32_t at, row; // The next place to look: an index into `order`, and a row.
    wb_status failure;
    const char *cause;
    uint64_t openings;
    WBI_ARRAY(wbi_matches *) order;
    wbi_map by_chunk;
    // What the batches that are out consist of.
    wbi_arena memory;
    WBI_ARRAY(wbi_loan *) loans;
    WBI_ARRAY(uint8_t *) copies;
    WBI_ARRAY(const wb_batch *) collected;
    wbi_batch *current; // What wbi_loop_next has handed out.
} wbi_loop;

wb_status wbi_loop_open(wbi_query *query, uint32_t mode, wbi_loop **opened);

// NULL at the end and on failure; the last status tells which.
const wb_batch *wbi_loop_next(wbi_loop *loop);

// Hands out all that remains into `collected`.
wb_status wbi_loop_collect(wbi_loop *loop);

// The same in two steps, for a caller that can fail in between. Only the second touches change marks.
wb_status wbi_loop_gather(wbi_loop *loop);
void wbi_loop_hand_out(const wbi_loop *loop);

// Returns the failure that ended the loop, if any.
wb_status wbi_loop_close(wbi_loop *loop);

// Closes it and leaves the last error alone.
void wbi_loop_discard(wbi_loop *loop);

// A closed loop, or NULL.
void wbi_loop_free(wbi_loop *loop);

bool wbi_loop_matches(const wbi_loop *loop, wb_entity entity);

// Of a loop that has handed nothing out: how many matches it has, and the first `capacity` of their ids.
uint64_t wbi_loop_count(const wbi_loop *loop);
void wbi_loop_list(const wbi_loop *loop, wb_entity *out, uint64_t capacity);

// A row's entity is gone: no open loop may visit whatever comes to lie there.
void wbi_loops_forget(const wbi_queries *queries, const wbi_chunk *chunk, uint32_t row);

// Writes back and ends every open loop, because the world is being replaced. `cause` is a constant.
void wbi_loops_end(const wbi_queries *queries, const char *cause);

// Between the parts of this floor.

// `matches` may be NULL.
void wbi_matches_free(wbi_matches *matches, const wb_allocator *allocator);

// Fills `order`.
wb_status wbi_loop_find_matches(wbi_loop *loop);

// Drops the rows that no longer match, and those before `first_row`.
void wbi_matches_revise(const wbi_loop *loop, wbi_matches *matches, uint32_t first_row);

// The spans must lie in the loop's memory. NULL if memory ran out.
wbi_batch *wbi_batch_build(wbi_loop *loop, wbi_span *spans, uint32_t span_count);

// Points a bare loop's batch at what its span has become. No loan is out.
wb_status wbi_batch_aim(wbi_loop *loop, wbi_batch *batch);

// Marks what the batch may write, and tells change terms that it was handed out.
void wbi_batch_commit(const wbi_loop *loop, const wbi_batch *batch);

// Writes back the batches that are out. Their memory stays until wbi_batches_free.
void wbi_batches_return(wbi_loop *loop);
void wbi_batches_free(wbi_loop *loop);

#endif

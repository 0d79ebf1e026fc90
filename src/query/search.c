// Finding a loop's matches, and reusing those of the query's previous loop wherever a chunk has not changed.
#include "query/loop.h"

#include "storage/chunk.h"
#include "storage/links.h"

static void store_rows(wbi_matches *matches, const wbi_bitmap *rows, wbi_survey survey) {
    matches->version = matches->chunk->version;
    matches->count = survey.count;
    matches->runs = survey.runs;
    if (matches->listed && memcmp(&matches->rows, rows, sizeof *rows) == 0) return;
    matches->rows = *rows;
    matches->listed = false;
}

static wbi_matches *create_matches(wbi_loop *loop, wbi_chunk *chunk) {
    const wb_allocator *allocator = loop->query->queries->storage->allocator;
    if (wbi_map_expect(&loop->by_chunk, allocator, 1) != WB_OK) return NULL;
    if (wbi_array_reserve(allocator, &loop->order, loop->by_chunk.count + 1) != WB_OK) return NULL;
    wbi_matches *matches = wbi_alloc_zero(allocator, sizeof *matches);
    if (!matches) return NULL;
    matches->chunk = chunk;
    wbi_map_put(&loop->by_chunk, chunk->index, matches);
    return matches;
}

static void enlist(wbi_loop *loop, wbi_matches *matches) {
    matches->opening = loop->openings;
    if (matches->count) wbi_array_push(&loop->order, matches);
}

// Enlists `rows` as the chunk's matches. `matches` is its record, if it has one.
static wb_status enlist_rows(wbi_loop *loop, wbi_chunk *chunk, wbi_matches *matches, const wbi_bitmap *rows,
                             wbi_survey survey) {
    if (!matches && survey.count == 0) return WB_OK;
    if (!matches) matches = create_matches(loop, chunk);
    if (!matches) return WB_ERROR_MEMORY;
    store_rows(matches, rows, survey);
    matches->complete = !loop->query->filter.has_changes; // Marks change without moving the version.
    enlist(loop, matches);
    return WB_OK;
}

static wb_status search_chunk(wbi_loop *loop, wbi_chunk *chunk) {
    const wbi_queries *queries = loop->query->queries;
    wbi_matches *matches = wbi_map_get(&loop->by_chunk, chunk->index);
    if (matches && matches->complete && matches->version == chunk->version) {
        enlist(loop, matches);
        return WB_OK;
    }
    wbi_bitmap rows;
    wbi_survey survey = wbi_filter_evaluate(&loop->query->filter, queries->storage, queries->kernels, chunk, &rows);
    return enlist_rows(loop, chunk, matches, &rows, survey);
}

// `sources` are in slot order.
static wb_status search_sources(wbi_loop *loop, const wb_entity *sources, uint32_t count) {
    const wbi_queries *queries = loop->query->queries;
    for (uint32_t i = 0; i < count;) {
        wbi_chunk *chunk = queries->storage->chunks.items[wbi_chunk_index_of(sources[i])];
        wbi_bitmap rows = {0};
        for (; i < count && wbi_chunk_index_of(sources[i]) == chunk->index; i++) {
            uint32_t row = wbi_row_of(sources[i]);
            if (!wbi_filter_matches(&loop->query->filter, queries->storage, chunk, row, true)) continue;
            rows.words[row / 64] |= wbi_bit(row);
            rows.blocks |= wbi_bit(row / 64);
        }
        WBI_TRY(enlist_rows(loop, chunk, wbi_map_get(&loop->by_chunk, chunk->index), &rows,
                            queries->kernels->survey(rows.words, rows.blocks)));
    }
    return WB_OK;
}

// The reverse index names the only rows that can pass a test for a target.
static wb_status search_by_target(wbi_loop *loop, const wbi_test *test) {
    wbi_storage *storage = loop->query->queries->storage;
    WBI_TRY(wbi_links_ensure(storage));
    const wbi_sources *set = wbi_sources_of(storage, test->target, test->type);
    if (!set) return WB_OK;
    wb_entity *sources = wbi_arena_alloc(&loop->memory, storage->allocator, (uint64_t)set->count * sizeof *sources);
    if (!sources) return WB_ERROR_MEMORY;
    wbi_sources_list(storage, set, sources, set->count);
    return search_sources(loop, sources, set->count);
}

static wb_status mark_listed(wbi_queries *queries, const wbi_filter *filter) {
    const wbi_storage *storage = queries->storage;
    WBI_TRY(wbi_bitset_reserve(&queries->listed, storage->allocator, storage->chunks.count));
    wbi_bitset_clear(&queries->listed);
    for (uint32_t i = 0; i < filter->chunk_count && filter->chunks[i] < storage->chunks.count; i++) {
        wbi_bitset_add(&queries->listed, filter->chunks[i]);
    }
    for (uint32_t i = 0; filter->chunk_count == 0 && i < filter->cluster_count; i++) {
        const wbi_cluster *cluster = wbi_cluster_at(storage, filter->clusters[i]);
        if (!cluster) continue;
        WBI_EACH_CHUNK(chunk, cluster) wbi_bitset_add(&queries->listed, chunk->index);
    }
    return WB_OK;
}

wb_status wbi_loop_find_matches(wbi_loop *loop) {
    wbi_queries *queries = loop->query->queries;
    const wbi_filter *filter = &loop->query->filter;
    const wbi_storage *storage = queries->storage;
    loop->openings++;
    loop->order.count = 0;
    for (uint32_t i = 0; i < filter->explicit_count; i++) {
        if (filter->tests[i].target && filter->tests[i].sense == WBI_NEED)
            return search_by_target(loop, &filter->tests[i]);
    }
    if (filter->has_lists) WBI_TRY(mark_listed(queries, filter));
    for (uint32_t word = 0; word * 64 < storage->chunks.count; word++) {
        uint64_t chunks = filter->has_lists ? queries->listed.items[word] : UINT64_MAX;
        if (chunks) chunks &= wbi_filter_candidates(filter, storage, word);
        while (chunks) WBI_TRY(search_chunk(loop, storage->chunks.items[word * 64 + wbi_take_bit(&chunks)]));
    }
    return WB_OK;
}

void wbi_matches_revise(const wbi_loop *loop, wbi_matches *matches, uint32_t first_row) {
    const wbi_queries *queries = loop->query->queries;
    wbi_bitmap rows;
    wbi_filter_evaluate(&loop->query->filter, queries->storage, queries->kernels, matches->chunk, &rows);
    queries->kernels->intersect(rows.words, matches->rows.words);
    memset(rows.words, 0, first_row / 64 * sizeof *rows.words);
    rows.words[first_row / 64] &= ~wbi_low_bits(first_row % 64);
    wbi_survey survey = queries->kernels->survey(rows.words, rows.blocks);
    rows.blocks = survey.blocks;
    store_rows(matches, &rows, survey);
    matches->complete = false;
}

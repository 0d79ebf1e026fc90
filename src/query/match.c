// Evaluating a filter, from coarse to fine: which chunks, which blocks, which rows.
#include "query/filter.h"

#include "base/search.h"
#include "storage/chunk.h"
#include "storage/links.h"
#include "storage/marks.h"

// With fewer candidate blocks than this, going block by block beats a vector pass over the whole chunk.
enum { FEW_BLOCKS = 8 };

static uint64_t number_at(const void *items, uint32_t index) {
    return ((const uint32_t *)items)[index];
}

static bool is_listed(const uint32_t *sorted, uint32_t count, uint32_t number) {
    uint32_t low = wbi_lower_bound(sorted, count, number_at, number);
    return count == 0 || (low < count && sorted[low] == number);
}

// Whether the chunk's cluster and index are wanted.
static bool admits(const wbi_filter *filter, const wbi_storage *storage, const wbi_chunk *chunk) {
    if (!filter->has_lists)
        return filter->includes_inactive || storage->clusters.items[chunk->cluster].state == WB_CLUSTER_ACTIVE;
    return is_listed(filter->clusters, filter->cluster_count, chunk->cluster) &&
           is_listed(filter->chunks, filter->chunk_count, chunk->index);
}

uint64_t wbi_filter_candidates(const wbi_filter *filter, const wbi_storage *storage, uint32_t word) {
    uint64_t chunks = wbi_bitset_word(&storage->stores.items[WBI_ENTITY_STORE]->chunks, word);
    uint64_t either = 0;
    for (const wbi_test *test = filter->tests, *end = test + filter->explicit_count; chunks && test < end; test++) {
        uint64_t having = wbi_bitset_word(test->watcher ? &test->watcher->chunks : &test->store->chunks, word);
        if (test->sense == WBI_NEED) chunks &= having;
        if (test->sense == WBI_EITHER) either |= having;
        if (!test->ends_group) continue;
        chunks &= either;
        either = 0;
    }
    return chunks;
}

static uint32_t tests_for(const wbi_filter *filter, const wbi_chunk *chunk) {
    return chunk->flags & WBI_HIDES ? filter->test_count : filter->explicit_count;
}

// The bitmap that a test other than of a kind starts from; NULL if the chunk has none.
static const wbi_bitmap *bitmap_of(const wbi_test *test, wbi_chunk *chunk) {
    const wbi_column *column = wbi_column_of_store(chunk, test->store);
    if (!column) return NULL;
    return test->watcher ? &column->marks[test->watcher->index] : &column->present;
}

// Those of `rows` in a block for which the test holds, whatever its sense.
WBI_INLINE uint64_t passing(const wbi_test *test, const wbi_storage *storage, wbi_chunk *chunk, uint32_t block,
                            uint64_t rows) {
    if (test->of_kind) return chunk->kinds[block] == test->type ? rows : 0;
    if (test->watcher) {
        const wbi_bitmap *marks = bitmap_of(test, chunk);
        return marks ? marks->words[block] & rows : 0;
    }
    const wbi_column *column = wbi_column_of(chunk, test->type);
    rows &= wbi_visible_rows(column, test->flags, block);
    for (uint64_t left = test->target ? rows : 0; left;) {
        uint32_t bit = wbi_take_bit(&left);
        uint32_t index;
        if (!wbi_targets_find(storage, column, block * 64 + bit, test->target, &index)) rows &= ~wbi_bit(bit);
    }
    return rows;
}

WBI_INLINE uint64_t evaluate_block(const wbi_filter *filter, const wbi_storage *storage, wbi_chunk *chunk,
                                   uint32_t block, uint64_t rows, bool marks) {
    uint64_t either = 0;
    for (const wbi_test *test = filter->tests, *end = test + tests_for(filter, chunk); rows && test < end; test++) {
        if (test->change && !marks) continue;
        uint64_t passed = passing(test, storage, chunk, block, rows);
        if (test->sense == WBI_NEED) {
            rows = passed;
        } else if (test->sense == WBI_FORBID) {
            rows &= ~passed;
        } else if (test->ends_group) {
            rows = either | passed;
            either = 0;
        } else {
            either |= passed;
        }
    }
    return rows;
}

bool wbi_filter_matches(const wbi_filter *filter, const wbi_storage *storage, wbi_chunk *chunk, uint32_t row,
                        bool marks) {
    return admits(filter, storage, chunk) && evaluate_block(filter, storage, chunk, row / 64, wbi_bit(row), marks) != 0;
}

static uint64_t candidate_blocks(const wbi_filter *filter, wbi_chunk *chunk) {
    uint64_t blocks = chunk->loaded.present.blocks;
    for (const wbi_test *test = filter->tests, *end = test + filter->explicit_count; blocks && test < end; test++) {
        if (test->sense != WBI_NEED) continue;
        if (test->of_kind) {
            blocks &= wbi_chunk_blocks_of(chunk, test->type);
        } else {
            const wbi_bitmap *bitmap = bitmap_of(test, chunk);
            blocks &= bitmap ? bitmap->blocks : 0;
        }
    }
    return blocks;
}

// Whether every test is one bitmap to intersect or subtract.
static bool is_plain(const wbi_filter *filter, const wbi_chunk *chunk) {
    for (const wbi_test *test = filter->tests, *end = test + filter->explicit_count; test < end; test++) {
        if (test->of_kind || test->target || test->sense == WBI_EITHER || test->flags & WB_TERM_ONLY_DISABLED)
            return false;
        const wbi_column *column = wbi_column_of(chunk, test->type);
        if (column && column->disabled) return false;
    }
    return true;
}

wbi_survey wbi_filter_evaluate(const wbi_filter *filter, const wbi_storage *storage, const wbi_kernels *kernels,
                               wbi_chunk *chunk, wbi_bitmap *rows) {
    uint64_t blocks = admits(filter, storage, chunk) ? candidate_blocks(filter, chunk) : 0;
    if (wbi_count_bits(blocks) >= FEW_BLOCKS && is_plain(filter, chunk)) {
        memcpy(rows->words, chunk->loaded.present.words, sizeof rows->words);
        for (const wbi_test *test = filter->tests, *end = test + tests_for(filter, chunk); test < end; test++) {
            const wbi_bitmap *bitmap = bitmap_of(test, chunk);
            if (bitmap) (test->sense == WBI_NEED ? kernels->intersect : kernels->subtract)(rows->words, bitmap->words);
        }
    } else {
        memset(rows->words, 0, sizeof rows->words);
        for (uint64_t left = blocks; left;) {
            uint32_t block = wbi_take_bit(&left);
            rows->words[block] =
                evaluate_block(filter, storage, chunk, block, chunk->loaded.present.words[block], true);
        }
    }
    wbi_survey survey = kernels->survey(rows->words, blocks);
    rows->blocks = survey.blocks;
    return survey;
}

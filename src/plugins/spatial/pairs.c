// All pairs within a distance. They are found in the grid's order, which suits the cache, and then put into slot order.
#include "plugins/spatial/answers.h"
#include "plugins/spatial/within.h"

#ifdef WBI_X86_64
#include <emmintrin.h>
#endif

enum { FEW = 64, LANES = 4 };

// How many of `all` are below each of four numbers.
WBI_INLINE void count_lesser(const int32_t *all, uint32_t count, const int32_t *four, uint32_t *lesser) {
#ifdef WBI_X86_64
    const __m128i own = _mm_loadu_si128((const __m128i *)(const void *)four);
    __m128i sums = _mm_setzero_si128();
    for (uint32_t i = 0; i < count; i++) sums = _mm_sub_epi32(sums, _mm_cmplt_epi32(_mm_set1_epi32(all[i]), own));
    _mm_storeu_si128((__m128i *)(void *)lesser, sums);
#else
    memset(lesser, 0, LANES * sizeof *lesser);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t lane = 0; lane < LANES; lane++) lesser[lane] += all[i] < four[lane];
    }
#endif
}

// Counting the lesser ones has no branch to mispredict. `to` has room for one more.
static void sort_few(const uint32_t *from, uint32_t count, uint32_t *to) {
    int32_t padded[FEW + LANES];
    for (uint32_t i = 0; i < count; i++) padded[i] = (int32_t)from[i];
    for (uint32_t lane = 0; lane < LANES; lane++) padded[count + lane] = INT32_MAX;
    for (uint32_t i = 0; i < count; i += LANES) {
        uint32_t lesser[LANES];
        count_lesser(padded, count, &padded[i], lesser);
        for (uint32_t lane = 0; lane < LANES; lane++) to[lesser[lane]] = (uint32_t)padded[i + lane];
    }
}

const uint32_t *wbi_ranks_sort(wbi_answers *answers, uint32_t *ranks, uint32_t count, uint32_t limit) {
    if (wbi_array_reserve(answers->allocator, &answers->sorted, count + 1) != WB_OK) return NULL;
    uint32_t *from = ranks;
    uint32_t *to = answers->sorted.items;
    if (count <= FEW) {
        sort_few(from, count, to);
        return to;
    }
    for (uint32_t shift = 0; shift < 32 && limit >> shift; shift += 8) {
        uint32_t starts[257] = {0};
        for (uint32_t i = 0; i < count; i++) starts[(from[i] >> shift & 255) + 1]++;
        for (uint32_t digit = 0; digit < 256; digit++) starts[digit + 1] += starts[digit];
        for (uint32_t i = 0; i < count; i++) to[starts[from[i] >> shift & 255]++] = from[i];
        uint32_t *spare = from;
        from = to;
        to = spare;
    }
    return from;
}

// Leaves in `hits` the ranks that each spot of `grid` pairs with, and in `ends` where those begin and end. Within one
// grid, only the earlier spot of a pair finds it.
static wb_status find_pairs(wbi_answers *a, const wbi_grid *grid, const wbi_grid *other, double radius) {
    WBI_TRY(wbi_array_reserve(a->allocator, &a->ends, (uint64_t)grid->spots.count + 1));
    wbi_numbers *hits = &a->hits;
    hits->count = a->ends.items[0] = 0;
    for (uint32_t i = 0; i < grid->spots.count; i++) {
        const wbi_spot *spot = &grid->spots.items[i];
        uint32_t begin = hits->count;
        wbi_region region;
        wbi_region_of_ball(&region, other ? other : grid, spot->at, radius);
        WBI_TRY(wbi_grid_within(other ? other : grid, &region, other ? 0 : i + 1, hits));
        for (uint32_t h = begin; other && spot->entity && h < hits->count; h++) {
            if (other->entities.items[hits->items[h]] == spot->entity) hits->items[h] = hits->items[--hits->count];
        }
        WBI_TRY(wbi_answers_check(hits->count));
        a->ends.items[i + 1] = hits->count;
    }
    return WB_OK;
}

wb_status wbi_answer_each_ball(wbi_answers *answers, const wbi_grid *centers, const wbi_grid *grid, double radius) {
    WBI_TRY(find_pairs(answers, centers, grid, radius));
    uint32_t count = centers->entities.count;
    WBI_TRY(wbi_array_reserve(answers->allocator, &answers->entities, answers->hits.count));
    WBI_TRY(wbi_array_reserve(answers->allocator, &answers->offsets, (uint64_t)count + 1));
    const uint32_t *ends = answers->ends.items;
    int32_t *offsets = answers->offsets.items;
    offsets[0] = 0;
    for (uint32_t rank = 0; rank < count; rank++) {
        uint32_t i = centers->places.items[rank];
        offsets[rank + 1] = offsets[rank] + (int32_t)(i == WBI_GRID_NOWHERE ? 0 : ends[i + 1] - ends[i]);
    }
    for (uint32_t i = 0; i < centers->spots.count; i++) {
        uint32_t found = ends[i + 1] - ends[i];
        if (found == 0) continue;
        wb_entity *out = answers->entities.items + offsets[centers->ranks.items[i]];
        const uint32_t *ranks = wbi_ranks_sort(answers, answers->hits.items + ends[i], found, grid->entities.count);
        if (!ranks) return WB_ERROR_MEMORY;
        for (uint32_t h = 0; h < found; h++) out[h] = grid->entities.items[ranks[h]];
    }
    answers->entities.count = answers->hits.count;
    answers->offsets.count = count + 1;
    return WB_OK;
}

static wb_status pair_between(wbi_answers *a, const wbi_grid *grid, const wbi_grid *other, double radius) {
    WBI_TRY(wbi_answer_each_ball(a, grid, other, radius));
    WBI_TRY(wbi_array_reserve(a->allocator, &a->partners, a->entities.count));
    for (uint32_t rank = 0; rank < grid->entities.count; rank++) {
        for (int32_t i = a->offsets.items[rank]; i < a->offsets.items[rank + 1]; i++) {
            a->partners.items[i] = a->entities.items[i];
            a->entities.items[i] = grid->entities.items[rank];
        }
    }
    a->partners.count = a->entities.count;
    return WB_OK;
}

static wb_status clear_counts(const wbi_answers *a, wbi_numbers *counts, uint32_t count) {
    WBI_TRY(wbi_array_reserve(a->allocator, counts, (uint64_t)count + 1));
    memset(counts->items, 0, count * sizeof *counts->items);
    counts->count = count;
    return WB_OK;
}

static void counts_to_starts(const wbi_numbers *counts) {
    for (uint32_t i = 0, start = 0, length = counts->count; i < length; i++) {
        uint32_t count = counts->items[i];
        counts->items[i] = start;
        start += count;
    }
}

// Two counting sorts, by the higher rank and then by the lower. In between a pair is one word, the lower rank on top.
static void sort_pairs(const wbi_answers *a, const wbi_grid *grid) {
    uint32_t *lowers = a->firsts.items;
    uint32_t *highers = a->seconds.items;
    uint64_t *pairs = a->entities.items;
    uint64_t *between = a->partners.items;
    uint32_t count = a->hits.count;
    for (uint32_t i = 0, h = 0; i < grid->spots.count; i++) {
        uint32_t own = grid->ranks.items[i];
        for (uint32_t end = a->ends.items[i + 1]; h < end; h++) {
            uint32_t hit = a->hits.items[h];
            uint32_t lower = WBI_MIN(own, hit);
            uint32_t higher = own ^ hit ^ lower;
            lowers[lower]++;
            highers[higher]++;
            pairs[h] = (uint64_t)lower << 32 | higher;
        }
    }
    counts_to_starts(&a->firsts);
    counts_to_starts(&a->seconds);
    for (uint32_t i = 0; i < count; i++) between[highers[(uint32_t)pairs[i]]++] = pairs[i];
    for (uint32_t i = 0; i < count; i++) pairs[lowers[between[i] >> 32]++] = between[i];
}

wb_status wbi_answer_pairs(wbi_answers *answers, wbi_index *index, wbi_index *other, double radius) {
    const wbi_grid *grid = &index->grid;
    WBI_TRY(wbi_index_settle(index));
    if (other) WBI_TRY(wbi_index_settle(other));
    if (other) return pair_between(answers, grid, &other->grid, radius);
    WBI_TRY(find_pairs(answers, grid, NULL, radius));
    uint32_t count = answers->hits.count;
    WBI_TRY(wbi_array_reserve(answers->allocator, &answers->entities, count));
    WBI_TRY(wbi_array_reserve(answers->allocator, &answers->partners, count));
    WBI_TRY(clear_counts(answers, &answers->firsts, grid->entities.count));
    WBI_TRY(clear_counts(answers, &answers->seconds, grid->entities.count));
    sort_pairs(answers, grid);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t pair = answers->entities.items[i];
        answers->entities.items[i] = grid->entities.items[pair >> 32];
        answers->partners.items[i] = grid->entities.items[(uint32_t)pair];
    }
    answers->entities.count = answers->partners.count = count;
    return WB_OK;
}

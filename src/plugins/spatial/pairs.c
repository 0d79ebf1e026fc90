// All pairs within a distance. They are found in the grid's order, which suits the cache, and then put into slot order
// by two counting sorts.
#include "plugins/spatial/answers.h"
#include "plugins/spatial/within.h"

// Leaves in `hits` the ranks that each spot of `grid` pairs with, and in `ends` where each spot's end. Within one grid,
// only the earlier spot of a pair finds it.
static wb_status find_pairs(wbi_answers *a, const wbi_grid *grid, const wbi_grid *other, double radius) {
    WBI_TRY(wbi_array_reserve(a->allocator, &a->ends, grid->spots.count));
    wbi_numbers *hits = &a->hits;
    hits->count = 0;
    for (uint32_t i = 0; i < grid->spots.count; i++) {
        const wbi_spot *spot = &grid->spots.items[i];
        uint32_t begin = hits->count;
        wbi_region region;
        wbi_region_of_ball(&region, grid, spot->at, radius);
        WBI_TRY(wbi_grid_within(other ? other : grid, &region, other ? 0 : i + 1, hits));
        for (uint32_t h = begin; other && h < hits->count; h++) {
            if (other->entities.items[hits->items[h]] == spot->entity) hits->items[h] = hits->items[--hits->count];
        }
        WBI_TRY(wbi_answers_check(hits->count));
        a->ends.items[i] = hits->count;
    }
    return WB_OK;
}

static wb_status clear_counts(const wbi_answers *a, wbi_numbers *counts, uint32_t count) {
    WBI_TRY(wbi_array_reserve(a->allocator, counts, (uint64_t)count + 1));
    memset(counts->items, 0, count * sizeof *counts->items);
    counts->count = count;
    return WB_OK;
}

static void counts_to_starts(const wbi_numbers *counts) {
    for (uint32_t i = 0, start = 0; i < counts->count; i++) {
        uint32_t count = counts->items[i];
        counts->items[i] = start;
        start += count;
    }
}

// Sorts the pairs by their second rank, and counts those of each first rank. Until they get their ids, the pairs lie in
// `partners` as a first rank above a second.
static void sort_by_second(const wbi_answers *a, const wbi_grid *grid, bool is_one_grid) {
    uint32_t *firsts = a->firsts.items;
    uint32_t *seconds = a->seconds.items;
    uint64_t *unsorted = a->entities.items;
    for (uint32_t i = 0, h = 0; i < grid->spots.count; i++) {
        uint32_t own = grid->ranks.items[i];
        for (uint32_t end = a->ends.items[i]; h < end; h++) {
            uint32_t hit = a->hits.items[h];
            uint32_t first = is_one_grid ? WBI_MIN(own, hit) : own;
            uint32_t second = own ^ hit ^ first;
            firsts[first]++;
            seconds[second]++;
            unsorted[h] = (uint64_t)first << 32 | second;
        }
    }
    counts_to_starts(&a->seconds);
    for (uint32_t h = 0, count = a->hits.count; h < count; h++)
        a->partners.items[seconds[(uint32_t)unsorted[h]]++] = unsorted[h];
}

wb_status wbi_answer_pairs(wbi_answers *answers, wbi_index *index, wbi_index *other, double radius) {
    const wbi_grid *grid = &index->grid;
    const wbi_grid *partners = other ? &other->grid : grid;
    WBI_TRY(wbi_index_settle(index));
    if (other) WBI_TRY(wbi_index_settle(other));
    WBI_TRY(find_pairs(answers, grid, other ? partners : NULL, radius));
    uint32_t count = answers->hits.count;
    WBI_TRY(wbi_array_reserve(answers->allocator, &answers->entities, count));
    WBI_TRY(wbi_array_reserve(answers->allocator, &answers->partners, count));
    WBI_TRY(clear_counts(answers, &answers->firsts, grid->entities.count));
    WBI_TRY(clear_counts(answers, &answers->seconds, partners->entities.count));
    sort_by_second(answers, grid, !other);
    counts_to_starts(&answers->firsts);
    uint64_t *firsts = answers->entities.items;
    uint64_t *seconds = answers->partners.items;
    for (uint32_t i = 0; i < count; i++) firsts[answers->firsts.items[seconds[i] >> 32]++] = seconds[i];
    for (uint32_t i = 0; i < count; i++) {
        seconds[i] = partners->entities.items[(uint32_t)firsts[i]];
        firsts[i] = grid->entities.items[firsts[i] >> 32];
    }
    answers->entities.count = answers->partners.count = count;
    return WB_OK;
}

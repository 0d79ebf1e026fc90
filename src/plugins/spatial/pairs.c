// All pairs within a distance. They are found in the grid's order, which suits the cache, and then put into slot order.
#include "plugins/spatial/answers.h"
#include "plugins/spatial/ranks.h"
#include "plugins/spatial/within.h"

// So many searches ahead, the memory of a scattered write is asked for.
enum { AHEAD = 8 };

// Leaves in `hits` the ranks that each spot of `grid` pairs with, and in `ends` where those begin and end. Within one
// grid, only the earlier spot of a pair finds it.
static wb_status find_pairs(wbi_answers *a, const wbi_grid *grid, const wbi_grid *other, double radius) {
    WBI_TRY(wbi_array_reserve(a->allocator, &a->ends, (uint64_t)grid->spots.count + 1));
    wbi_numbers *hits = &a->hits;
    hits->count = a->ends.items[0] = 0;
    for (uint32_t i = 0, level = 0; i < grid->spots.count; i++) {
        const wbi_spot *spot = &grid->spots.items[i];
        uint32_t begin = hits->count;
        if (other) {
            wbi_region region;
            wbi_region_of_ball(&region, other, spot->at, radius);
            WBI_TRY(wbi_grid_within(other, &region, 0, hits));
        } else {
            WBI_TRY(wbi_grid_after(grid, i, radius, &level, hits));
        }
        for (uint32_t h = begin; other && spot->entity && h < hits->count; h++) {
            if (other->entities.items[hits->items[h]] == spot->entity) hits->items[h] = hits->items[--hits->count];
        }
        WBI_TRY(wbi_answers_check(hits->count));
        a->ends.items[i + 1] = hits->count;
    }
    return wbi_array_expect(a->allocator, hits, WBI_RANKS_SLACK);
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
    const uint32_t *ranks = centers->ranks.items;
    for (uint32_t i = 0, placed = centers->spots.count; answers->hits.count && i < placed; i++) {
        if (i + 2 * AHEAD < placed) {
            WBI_PREFETCH(&offsets[ranks[i + 2 * AHEAD]]);
            WBI_PREFETCH(answers->entities.items + offsets[ranks[i + AHEAD]]);
            WBI_PREFETCH(answers->entities.items + offsets[ranks[i + AHEAD] + 1]);
        }
        WBI_TRY(wbi_ranks_list(grid, answers->hits.items + ends[i], ends[i + 1] - ends[i], &answers->sorted,
                               answers->entities.items + offsets[ranks[i]]));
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

// A counting sort by the lower rank of each pair. It leaves the higher ones in `seconds`, and in `firsts` where those
// of each rank begin.
static wb_status group_pairs(wbi_answers *a, const wbi_grid *grid) {
    uint32_t count = a->hits.count;
    WBI_TRY(wbi_array_reserve(a->allocator, &a->firsts, (uint64_t)grid->entities.count + 1));
    WBI_TRY(wbi_array_reserve(a->allocator, &a->seconds, count + WBI_RANKS_SLACK));
    WBI_TRY(wbi_array_reserve(a->allocator, &a->sorted, (uint64_t)count + 1));
    uint32_t *starts = a->firsts.items;
    uint32_t *lowers = a->sorted.items;
    uint32_t *highers = a->hits.items;
    memset(starts, 0, (grid->entities.count + (size_t)1) * sizeof *starts);
    // Each spot is noted at its first hit, since the end of a loop over one spot's hits could not be predicted.
    memset(lowers, 0, count * sizeof *lowers);
    for (uint32_t i = 0, placed = grid->spots.count; i < placed; i++) lowers[a->ends.items[i]] = i;
    for (uint32_t h = 0, i = 0; h < count; h++) {
        i = WBI_MAX(i, lowers[h]);
        uint32_t own = grid->ranks.items[i];
        uint32_t lower = WBI_MIN(own, highers[h]);
        highers[h] ^= own ^ lower;
        lowers[h] = lower;
        starts[lower]++;
    }
    for (uint32_t rank = 0, ranks = grid->entities.count; rank < ranks; rank++) starts[rank + 1] += starts[rank];
    for (uint32_t h = 0; h < count; h++) {
        if (h + 4 * AHEAD < count) WBI_PREFETCH(&a->seconds.items[starts[lowers[h + 4 * AHEAD]] - 1]);
        a->seconds.items[--starts[lowers[h]]] = highers[h];
    }
    return WB_OK;
}

static wb_status pair_within(wbi_answers *a, const wbi_grid *grid, double radius) {
    WBI_TRY(find_pairs(a, grid, NULL, radius));
    uint32_t count = a->hits.count;
    WBI_TRY(wbi_array_reserve(a->allocator, &a->entities, count));
    WBI_TRY(wbi_array_reserve(a->allocator, &a->partners, count));
    WBI_TRY(group_pairs(a, grid));
    for (uint32_t rank = 0; rank < grid->entities.count; rank++) {
        uint32_t begin = a->firsts.items[rank];
        uint32_t end = a->firsts.items[rank + 1];
        if (begin == end) continue;
        WBI_TRY(wbi_ranks_list(grid, a->seconds.items + begin, end - begin, &a->sorted, a->partners.items + begin));
        for (uint32_t i = begin; i < end; i++) a->entities.items[i] = grid->entities.items[rank];
    }
    a->entities.count = a->partners.count = count;
    return WB_OK;
}

wb_status wbi_answer_pairs(wbi_answers *answers, wbi_index *index, wbi_index *other, double radius) {
    WBI_TRY(wbi_index_settle(index));
    if (!other) return pair_within(answers, &index->grid, radius);
    WBI_TRY(wbi_index_settle(other));
    return pair_between(answers, &index->grid, &other->grid, radius);
}

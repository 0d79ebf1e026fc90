// The queries around given points, and for each entity's nearest.
#include "plugins/spatial/answers.h"

#include "plugins/spatial/ranks.h"
#include "plugins/spatial/within.h"

// A search among loose spots takes about this many times less per spot than a rebuild.
enum { REBUILD_COST = 16 };

static wb_status settle_for(wbi_index *index, uint64_t searches) {
    bool pays = searches * index->loose.count > REBUILD_COST * (uint64_t)index->grid.entities.count;
    return pays ? wbi_index_settle(index) : WB_OK;
}

static void read_point(const wbi_index *index, wbi_points points, uint32_t i, double *at) {
    const double *from = points.coordinates + (size_t)i * index->position.dimensions;
    at[0] = from[0];
    at[1] = from[1];
    at[2] = index->position.dimensions == 3 ? from[2] : 0;
}

// Many points are searched in the order of a grid of their own, in which each search finds most of what it reads in the
// cache. They are so many that settling the index adds little.
static bool is_many(const wbi_index *index, wbi_points points) {
    return points.count >= 64 && points.count >= index->grid.entities.count / REBUILD_COST;
}

static wb_status arrange(wbi_answers *a, wbi_index *index, wbi_points points) {
    WBI_TRY(wbi_index_settle(index));
    WBI_TRY(wbi_array_reserve(a->allocator, &a->points, points.count));
    for (uint32_t i = 0; i < points.count; i++) {
        read_point(index, points, i, a->points.items[i].at);
        (void)wbi_index_place(index, a->points.items[i].at);
    }
    a->centers.allocator = a->allocator;
    return wbi_grid_build(&a->centers, a->points.items, points.count);
}

// Appends a region's entities in slot order.
static wb_status append_region(wbi_answers *a, const wbi_index *index, const wbi_region *region) {
    const wbi_grid *grid = &index->grid;
    a->hits.count = 0;
    WBI_TRY(wbi_grid_within(grid, region, 0, &a->hits));
    WBI_TRY(wbi_answers_check((uint64_t)a->entities.count + a->hits.count));
    WBI_TRY(wbi_array_expect(a->allocator, &a->hits, WBI_RANKS_SLACK));
    WBI_TRY(wbi_array_expect(a->allocator, &a->entities, a->hits.count + index->loose.count + 1));
    // The grid's go behind a gap, from where they are merged with the loose ones.
    wb_entity *next = a->entities.items + a->entities.count + index->loose.count;
    const wb_entity *end = next + a->hits.count;
    WBI_TRY(wbi_ranks_list(grid, a->hits.items, a->hits.count, &a->sorted, next));
    for (uint32_t i = 0; i < index->loose.count; i++) {
        const wbi_spot *spot = &index->loose.items[i];
        bool is_near = wbi_grid_distance2(grid, spot->at, region->center) <= region->limit;
        if (!is_near || !wbi_region_holds(region, grid, spot->at)) continue;
        while (next < end && (uint32_t)*next < (uint32_t)spot->entity) wbi_array_push(&a->entities, *next++);
        wbi_array_push(&a->entities, spot->entity);
    }
    while (next < end) wbi_array_push(&a->entities, *next++);
    return WB_OK;
}

static wb_status begin_regions(wbi_answers *a, wbi_index *index, uint32_t count) {
    WBI_TRY(wbi_array_reserve(a->allocator, &a->offsets, count + 1));
    a->entities.count = a->offsets.count = 0;
    wbi_array_push(&a->offsets, 0);
    return settle_for(index, count);
}

wb_status wbi_answer_balls(wbi_answers *answers, wbi_index *index, wbi_points centers, double radius) {
    if (is_many(index, centers)) {
        WBI_TRY(arrange(answers, index, centers));
        return wbi_answer_each_ball(answers, &answers->centers, &index->grid, radius);
    }
    WBI_TRY(begin_regions(answers, index, centers.count));
    for (uint32_t i = 0; i < centers.count; i++) {
        double at[3];
        read_point(index, centers, i, at);
        if (wbi_index_place(index, at)) {
            wbi_region region;
            wbi_region_of_ball(&region, &index->grid, at, radius);
            WBI_TRY(append_region(answers, index, &region));
        }
        wbi_array_push(&answers->offsets, (int32_t)answers->entities.count);
    }
    return WB_OK;
}

wb_status wbi_answer_boxes(wbi_answers *answers, wbi_index *index, wbi_points lows, wbi_points highs) {
    WBI_TRY(begin_regions(answers, index, lows.count));
    for (uint32_t i = 0; i < lows.count; i++) {
        double low[3];
        double high[3];
        read_point(index, lows, i, low);
        read_point(index, highs, i, high);
        bool exists = true;
        for (int axis = 0; axis < 3; axis++) {
            if (low[axis] > high[axis]) {
                return wbi_fail(WB_ERROR_ARGUMENT, "box %u goes from %g down to %g along %c: give the low corner first",
                                i, low[axis], high[axis], "xyz"[axis]);
            }
            exists &= low[axis] < INFINITY && high[axis] > -INFINITY;
        }
        if (exists) {
            wbi_region region;
            wbi_region_of_box(&region, &index->grid, low, high);
            WBI_TRY(append_region(answers, index, &region));
        }
        wbi_array_push(&answers->offsets, (int32_t)answers->entities.count);
    }
    return WB_OK;
}

static wb_status begin_nearest(wbi_answers *a, wbi_index *index, uint32_t rows, wbi_nearness nearness,
                               wbi_nearest *search) {
    uint64_t items = (uint64_t)rows * nearness.count;
    WBI_TRY(wbi_answers_check(items));
    WBI_TRY(settle_for(index, rows));
    WBI_TRY(wbi_array_reserve(a->allocator, &a->entities, items));
    WBI_TRY(wbi_array_reserve(a->allocator, &a->distances, items));
    uint32_t wanted = WBI_MIN(nearness.count, index->grid.entities.count + index->loose.count + 1);
    WBI_TRY(wbi_array_reserve(a->allocator, &a->neighbors, 2 * (uint64_t)wanted));
    a->entities.count = a->distances.count = (uint32_t)items;
    *search = (wbi_nearest){&index->grid, &index->loose, wanted, nearness.max_distance * nearness.max_distance,
                            a->neighbors.items};
    return WB_OK;
}

static void fill_row(const wbi_answers *a, uint32_t row, uint32_t width, const wbi_neighbor *found, uint32_t count) {
    for (uint32_t i = 0; i < width; i++) {
        a->entities.items[row * width + i] = i < count ? found[i].entity : 0;
        a->distances.items[row * width + i] = i < count ? sqrt(found[i].distance2) : INFINITY;
    }
}

static wb_status find_for_each(wbi_answers *a, const wbi_grid *centers, wbi_index *index, wbi_nearness nearness) {
    wbi_nearest search;
    WBI_TRY(begin_nearest(a, index, centers->entities.count, nearness, &search));
    for (uint32_t rank = 0; rank < centers->entities.count; rank++) {
        if (centers->places.items[rank] == WBI_GRID_NOWHERE) fill_row(a, rank, nearness.count, NULL, 0);
    }
    for (uint32_t i = 0; i < centers->spots.count; i++) {
        size_t row = (size_t)centers->ranks.items[i] * nearness.count;
        WBI_PREFETCH(&a->entities.items[row]);
        WBI_PREFETCH(&a->distances.items[row]);
        wbi_nearest_find_next(&search, centers->spots.items[i].at, centers->spots.items[i].entity);
        fill_row(a, centers->ranks.items[i], nearness.count, search.found, search.count);
    }
    return WB_OK;
}

wb_status wbi_answer_nearest(wbi_answers *answers, wbi_index *index, wbi_points centers, wbi_nearness nearness,
                             wb_entity except) {
    if (!except && is_many(index, centers)) {
        WBI_TRY(arrange(answers, index, centers));
        return find_for_each(answers, &answers->centers, index, nearness);
    }
    wbi_nearest search;
    WBI_TRY(begin_nearest(answers, index, centers.count, nearness, &search));
    for (uint32_t i = 0; i < centers.count; i++) {
        double at[3];
        read_point(index, centers, i, at);
        search.count = 0;
        if (wbi_index_place(index, at)) wbi_nearest_find(&search, at, except);
        fill_row(answers, i, nearness.count, search.found, search.count);
    }
    return WB_OK;
}

wb_status wbi_answer_neighbors(wbi_answers *answers, wbi_index *index, wbi_index *other, wbi_nearness nearness) {
    WBI_TRY(wbi_index_settle(index));
    return find_for_each(answers, &index->grid, other, nearness);
}

wb_status wbi_answer_rows(wbi_answers *answers, wbi_index *index, const wb_entity *entities, uint64_t count) {
    WBI_TRY(wbi_answers_check(count));
    WBI_TRY(wbi_index_settle(index));
    const wb_entity *members = index->grid.entities.items;
    uint32_t member_count = index->grid.entities.count;
    // A table of where each run of slots begins leaves little to search. There are no more runs than pay for it.
    uint32_t last_slot = member_count ? (uint32_t)members[member_count - 1] : 0;
    uint32_t shift = 0;
    while ((uint64_t)last_slot >> shift > WBI_MIN(count, 2 * (uint64_t)member_count)) shift++;
    uint32_t runs = (uint32_t)((uint64_t)last_slot >> shift) + 1;
    WBI_TRY(wbi_array_reserve(answers->allocator, &answers->rows, count));
    WBI_TRY(wbi_array_reserve(answers->allocator, &answers->firsts, (uint64_t)runs + 1));
    uint32_t *firsts = answers->firsts.items;
    for (uint32_t run = 0, rank = 0; run <= runs; firsts[run++] = rank) {
        while (rank < member_count && (members[rank] & UINT32_MAX) >> shift < run) rank++;
    }
    for (answers->rows.count = 0; answers->rows.count < count;) {
        wb_entity entity = entities[answers->rows.count];
        uint64_t run = (entity & UINT32_MAX) >> shift;
        uint32_t rank = run < runs ? firsts[run] : member_count;
        if (rank < member_count && members[rank] != entity)
            rank += wbi_slot_search(members + rank, sizeof entity, firsts[run + 1] - rank, entity);
        wbi_array_push(&answers->rows, rank < member_count && members[rank] == entity ? (int32_t)rank : -1);
    }
    return WB_OK;
}

void wbi_answers_free(wbi_answers *answers) {
    wbi_numbers *const numbers[] = {&answers->hits, &answers->sorted, &answers->ends, &answers->firsts,
                                    &answers->seconds};
    for (size_t i = 0; i < 5; i++) wbi_array_free(answers->allocator, numbers[i]);
    wbi_grid_free(&answers->centers);
    wbi_array_free(answers->allocator, &answers->points);
    wbi_array_free(answers->allocator, &answers->entities);
    wbi_array_free(answers->allocator, &answers->partners);
    wbi_array_free(answers->allocator, &answers->distances);
    wbi_array_free(answers->allocator, &answers->offsets);
    wbi_array_free(answers->allocator, &answers->rows);
    wbi_array_free(answers->allocator, &answers->neighbors);
}

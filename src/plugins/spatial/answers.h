// The queries of Spatial, which put what the searches find into its fixed order. Their indexes are refreshed, and their
// arguments checked.
#ifndef WBI_PLUGINS_SPATIAL_ANSWERS_H
#define WBI_PLUGINS_SPATIAL_ANSWERS_H

#include "plugins/spatial/index.h"
#include "plugins/spatial/nearest.h"

// In one answer. Beyond it a mistaken radius is likelier than a need.
enum { WBI_MOST_ANSWERS = 1 << 27 };

typedef WBI_ARRAY(wb_entity) wbi_answer_ids;

// Each query fills some of the first group, from the start.
typedef struct wbi_answers {
    const wb_allocator *allocator;
    wbi_answer_ids entities, partners;
    WBI_ARRAY(double) distances;
    WBI_ARRAY(int32_t) offsets;
    WBI_ARRAY(int32_t) rows;

    wbi_numbers hits, sorted, ends, firsts, seconds;
    WBI_ARRAY(wbi_neighbor) neighbors;
    wbi_spots points; // Their entities stay 0.
    wbi_grid centers;
} wbi_answers;

// Points, each with as many coordinates as the index has.
typedef struct wbi_points {
    const double *coordinates;
    uint32_t count;
} wbi_points;

// These two fill `entities`, and `offsets` with where each point's begin and the last one's end.
wb_status wbi_answer_balls(wbi_answers *answers, wbi_index *index, wbi_points centers, double radius);
wb_status wbi_answer_boxes(wbi_answers *answers, wbi_index *index, wbi_points lows, wbi_points highs);

typedef struct wbi_nearness {
    uint32_t count;
    double max_distance;
} wbi_nearness;

// These two fill `entities` and `distances` with a row of `count` for each point, or for each entity of the index. A
// short row ends in zeros and infinities.
wb_status wbi_answer_nearest(wbi_answers *answers, wbi_index *index, wbi_points centers, wbi_nearness nearness,
                             wb_entity except);
wb_status wbi_answer_neighbors(wbi_answers *answers, wbi_index *index, wbi_index *other, wbi_nearness nearness);

// Fills `entities` and `partners`. Within one index, `other` is NULL.
wb_status wbi_answer_pairs(wbi_answers *answers, wbi_index *index, wbi_index *other, double radius);

// Fills `rows`, and leaves the other answers alone, since `entities` may be one of them.
wb_status wbi_answer_rows(wbi_answers *answers, wbi_index *index, const wb_entity *entities, uint64_t count);

void wbi_answers_free(wbi_answers *answers);

// Between the parts of the plugin.

// As wbi_answer_balls, around the spots of `centers`, and leaving out each one's own entity. `grid` is settled.
wb_status wbi_answer_each_ball(wbi_answers *answers, const wbi_grid *centers, const wbi_grid *grid, double radius);

// Fails if an answer would have more than WBI_MOST_ANSWERS items.
WBI_INLINE wb_status wbi_answers_check(uint64_t count) {
    if (WBI_LIKELY(count <= WBI_MOST_ANSWERS)) return WB_OK;
    return wbi_fail(WB_ERROR_FULL, "the answer would have more than %d items: ask for less at a time",
                    WBI_MOST_ANSWERS);
}

#endif

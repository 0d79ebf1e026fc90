// Finding the nearest spots. Layers, rows and cells are each visited outwards from the centre, until the gap to the
// next one exceeds the distance of the furthest spot that is still wanted.
#include "plugins/spatial/nearest.h"

#include "plugins/spatial/ranks.h"
#include "plugins/spatial/within.h"

#include <stdlib.h>

// Up to this many are kept in order as they come. More are gathered, and sorted whenever there are twice too many.
enum { FEW = 64 };

#define NONE UINT32_MAX

// A level as the centre sees it.
typedef struct view {
    const wbi_grid_level *level;
    double outside[3]; // The squared gap to its bounds along each axis.
    double offset[3];  // Where the centre is, in cells.
    uint32_t home[3];  // The nearest cell.
} view;

WBI_INLINE bool precedes(wbi_neighbor a, wbi_neighbor b) {
    return a.distance2 < b.distance2 || (a.distance2 == b.distance2 && (uint32_t)a.entity < (uint32_t)b.entity);
}

static int compare(const void *left, const void *right) {
    const wbi_neighbor *a = left;
    const wbi_neighbor *b = right;
    return precedes(*b, *a) - precedes(*a, *b);
}

static void sift(wbi_nearest *s) {
    qsort(s->found, s->count, sizeof *s->found, compare);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < s->count && kept < s->wanted; i++) {
        if (kept == 0 || s->found[kept - 1].entity != s->found[i].entity) s->found[kept++] = s->found[i];
    }
    s->count = kept;
    if (kept == s->wanted) s->bound = s->found[kept - 1].distance2;
}

// Where the grid wraps, a spot may be offered once for each image.
WBI_INLINE void offer(wbi_nearest *s, wbi_neighbor one) {
    wbi_neighbor *found = s->found;
    if (one.entity == s->except) return;
    if (s->wanted > FEW) {
        found[s->count++] = one;
        if (s->count == 2 * s->wanted) sift(s);
        return;
    }
    uint32_t at = s->count;
    for (; at > 0 && precedes(one, found[at - 1]); at--) found[at] = found[at - 1];
    if (WBI_UNLIKELY(at > 0 && found[at - 1].entity == one.entity)) {
        memmove(found + at, found + at + 1, (s->count - at) * sizeof *found);
        return;
    }
    found[at] = one;
    s->count += s->count < s->wanted;
    if (s->count == s->wanted) s->bound = found[s->count - 1].distance2;
}

static void scan(wbi_nearest *s, const wbi_spot *spots, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        double distance2 = wbi_grid_distance2(s->grid, spots[i].at, s->center);
        if (distance2 <= s->bound) offer(s, (wbi_neighbor){distance2, spots[i].entity});
    }
}

// Only the first few can be among the nearest.
static void scan_pile(wbi_nearest *s, const wbi_grid_level *level) {
    const wbi_spot *spots = s->grid->spots.items;
    for (uint32_t i = level->begin, seen = 0; i < level->end && seen <= s->wanted; i++) {
        seen += !isnan(spots[i].at[1]);
        scan(s, spots, i, i + 1);
    }
}

// The square of a length, made a little smaller than any rounding could make it.
WBI_INLINE double safe_square(const wbi_nearest *s, int axis, double length) {
    length = length * (1 - 1e-9) - s->blur[axis];
    return length > 0 ? length * length : 0;
}

// The squared gap along an axis to a cell other than the nearest.
WBI_INLINE double gap_to(const wbi_nearest *s, const view *v, int axis, uint32_t cell) {
    double cells = fabs(cell + 0.5 - v->offset[axis]) - (0.5 + 1e-6);
    return safe_square(s, axis, cells * v->level->size[axis]);
}

static void search_level(wbi_nearest *s, const wbi_grid_level *level);

WBI_INLINE void search_cell(wbi_nearest *s, const wbi_grid_level *level, uint32_t cell) {
    const uint32_t *tables = s->grid->tables.items;
    if (level->finer && tables[level->finer + cell]) {
        search_level(s, &s->grid->levels.items[tables[level->finer + cell]]);
    } else {
        scan(s, s->grid->spots.items, tables[level->starts + cell], tables[level->starts + cell + 1]);
    }
}

// `gap` is the squared gap to the row. Empty cells cost nothing, since the next spot tells which cell is next.
static void search_row(wbi_nearest *s, const view *v, uint32_t row, double gap) {
    const wbi_grid_level *level = v->level;
    const wbi_spot *spots = s->grid->spots.items;
    uint32_t first = row * level->cells[0];
    const uint32_t *starts = s->grid->tables.items + level->starts + first;
    if (s->bound < INFINITY) {
        double reach = sqrt(s->bound * (1 + 1e-9) - gap) * (1 + 1e-9) + s->blur[0] + 1e-150;
        uint32_t begin = starts[wbi_grid_cell(level, 0, s->image[0] - reach)];
        uint32_t end = starts[wbi_grid_cell(level, 0, s->image[0] + reach) + 1];
        if (end - begin <= WBI_GRID_CROWD) {
            scan(s, spots, begin, end);
            return;
        }
    }
    search_cell(s, level, first + v->home[0]);
    uint32_t left = starts[v->home[0]];
    uint32_t right = starts[v->home[0] + 1];
    while (left > starts[0] || right < starts[level->cells[0]]) {
        bool goes_left = right == starts[level->cells[0]] ||
                         (left > starts[0] && s->image[0] - spots[left - 1].at[0] < spots[right].at[0] - s->image[0]);
        uint32_t cell = wbi_grid_cell(level, 0, spots[goes_left ? left - 1 : right].at[0]);
        bool is_near = gap + gap_to(s, v, 0, cell) <= s->bound;
        if (is_near) search_cell(s, level, first + cell);
        if (goes_left) {
            left = starts[is_near ? cell : 0];
        } else {
            right = starts[is_near ? cell + 1 : level->cells[0]];
        }
    }
}

// The next of `count` rows or layers that holds a spot, above or below `from`; or NONE. Their starts are `stride`
// apart.
WBI_INLINE uint32_t next_filled(const uint32_t *starts, size_t stride, uint32_t count, uint32_t from, bool upwards) {
    uint32_t edge = starts[(from + upwards) * stride];
    if (edge == starts[upwards ? count * stride : 0]) return NONE;
    uint32_t next = upwards ? from + 1 : from - 1;
    if (WBI_LIKELY(starts[(next + upwards) * stride] != edge)) return next;
    uint32_t spot = upwards ? edge : edge - 1;
    uint32_t low = 0;
    for (uint32_t high = count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(starts[middle * stride] <= spot ? &low : &high) = middle;
    }
    return low;
}

// Visits the layers along z, or the rows of one layer along y. `gap` is the squared gap along the axes above, and
// `inner` the least along those below.
WBI_INLINE void search_outwards(wbi_nearest *s, const view *v, int axis, uint32_t first, double gap, double inner,
                                void (*visit)(wbi_nearest *, const view *, uint32_t, double)) {
    const wbi_grid_level *level = v->level;
    const size_t stride = axis == 1 ? level->cells[0] : (size_t)level->cells[0] * level->cells[1];
    const uint32_t *starts = s->grid->tables.items + level->starts + first * stride;
    uint32_t sides[2] = {v->home[axis], v->home[axis]};
    visit(s, v, first + v->home[axis], gap + v->outside[axis]);
    while (sides[0] != NONE || sides[1] != NONE) {
        for (int side = 0; side < 2; side++) {
            if (sides[side] != NONE) sides[side] = next_filled(starts, stride, level->cells[axis], sides[side], side);
            if (sides[side] == NONE) continue;
            double further = gap + gap_to(s, v, axis, sides[side]);
            if (further + inner <= s->bound) {
                visit(s, v, first + sides[side], further);
            } else {
                sides[side] = NONE;
            }
        }
    }
}

static void search_layer(wbi_nearest *s, const view *v, uint32_t layer, double gap) {
    if (gap + v->outside[1] > s->bound) return;
    search_outwards(s, v, 1, layer * v->level->cells[1], gap, v->outside[0], search_row);
}

static void search_level(wbi_nearest *s, const wbi_grid_level *level) {
    view v;
    v.level = level;
    for (int axis = 0; axis < 3; axis++) {
        double at = s->image[axis];
        v.outside[axis] = safe_square(s, axis, WBI_MAX(level->low[axis] - at, at - level->high[axis]));
        v.offset[axis] = (at - level->low[axis]) * level->scale[axis];
        v.home[axis] = wbi_grid_cell(level, axis, at);
    }
    if (v.outside[0] + v.outside[1] + v.outside[2] > s->bound) return;
    if (level->is_pile) {
        scan_pile(s, level);
    } else {
        search_outwards(s, &v, 2, 0, 0, v.outside[0] + v.outside[1], search_layer);
    }
}

// A spot's short way round is straight, or crosses the edge that is nearer to the centre.
static void search_images(wbi_nearest *s) {
    const double *period = s->grid->period;
    for (uint32_t crossed = 1; crossed < 8; crossed++) {
        double gap = 0;
        bool exists = true;
        for (int axis = 0; axis < 3; axis++) {
            double at = s->image[axis] = s->center[axis];
            s->blur[axis] = 0;
            if (!(crossed >> axis & 1)) continue;
            exists &= !isinf(period[axis]);
            s->image[axis] = at < period[axis] / 2 ? at + period[axis] : at - period[axis];
            s->blur[axis] = period[axis] * 1e-15;
            gap += safe_square(s, axis, WBI_MIN(at, period[axis] - at));
        }
        if (exists && gap <= s->bound) search_level(s, s->grid->levels.items);
    }
}

static void restart(wbi_nearest *search, const double *center, wb_entity except) {
    for (int axis = 0; axis < 3; axis++) {
        search->center[axis] = search->image[axis] = center[axis];
        search->blur[axis] = 0;
    }
    search->bound = search->limit;
    search->except = except;
    search->count = 0;
}

void wbi_nearest_find(wbi_nearest *search, const double *center, wb_entity except) {
    restart(search, center, except);
    if (search->grid->levels.count) search_level(search, search->grid->levels.items);
    if (search->grid->levels.count && search->grid->wraps) search_images(search);
    scan(search, search->loose->items, 0, search->loose->count);
    if (search->wanted > FEW) sift(search);
}

// Offers all spots within a radius, and says whether they include the nearest. Offered in almost their final order,
// they hardly ever take a branch that was not predicted, which is most of what a search outwards costs.
static bool search_ball(wbi_nearest *s, double radius) {
    enum { MOST_LOOKED_AT = 384, INDEX_BITS = 7, STEPS = 1 << 23 };
    _Static_assert(WBI_FEW_RANKS <= 1 << INDEX_BITS, "an index must fit in the low bits of a key");
    const wbi_grid *grid = s->grid;
    uint32_t room[MOST_LOOKED_AT];
    wbi_numbers ranks = {.items = room, .capacity = MOST_LOOKED_AT};
    wbi_region ball;
    wbi_region_of_ball(&ball, grid, s->center, radius);
    if (!wbi_grid_within_cheaply(grid, &ball, &ranks) || ranks.count > WBI_FEW_RANKS) return false;

    wbi_neighbor inside[WBI_FEW_RANKS];
    uint32_t keys[WBI_FEW_RANKS + WBI_RANKS_SLACK];
    double scale = STEPS / ball.limit;
    for (uint32_t i = 0; i < ranks.count; i++) {
        const wbi_spot *spot = &grid->spots.items[grid->places.items[room[i]]];
        inside[i] = (wbi_neighbor){wbi_grid_distance2(grid, spot->at, s->center), spot->entity};
        keys[i] = (uint32_t)(inside[i].distance2 * scale) << INDEX_BITS | i;
    }
    memset(keys + ranks.count, 0, WBI_RANKS_SLACK * sizeof *keys);
    wbi_count_lesser(keys, ranks.count, room);
    for (uint32_t i = 0; i < ranks.count; i++) keys[room[i]] = i;
    for (uint32_t i = 0; i < ranks.count; i++) {
        if (inside[keys[i]].distance2 <= s->bound) offer(s, inside[keys[i]]);
    }
    return s->bound <= ball.limit;
}

void wbi_nearest_find_next(wbi_nearest *search, const double *center, wb_entity except) {
    // A ball this much wider than usual seldom holds too few.
    double radius = search->usual * (1 + 0.9 / sqrt(search->wanted));
    bool is_worth_trying = search->wanted > 1 && search->wanted <= FEW / 2 && radius > 1e-100 && radius < 1e100;
    restart(search, center, except);
    if (is_worth_trying && search_ball(search, radius)) {
        scan(search, search->loose->items, 0, search->loose->count);
        search->usual += (sqrt(search->bound) - search->usual) / 4;
    } else {
        wbi_nearest_find(search, center, except);
        search->usual = sqrt(search->bound);
    }
}

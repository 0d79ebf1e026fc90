// Finding a grid's spots within a ball or a box, a row of cells at a time.
#include "plugins/spatial/within.h"

typedef struct search {
    const wbi_grid *grid;
    const wbi_region *region;
    uint32_t from;
    wbi_numbers *ranks;
    uint64_t allowance; // How many more runs and spots it may look at.
} search;

static void wrap_interval(wbi_region *region, const wbi_grid *grid, int axis) {
    double *low = &region->low[axis];
    double *high = &region->high[axis];
    double period = grid->period[axis];
    if (*high - *low < period) {
        bool is_long = *high - *low > period / 2;
        *low = wbi_grid_wrap(grid, axis, *low);
        *high = wbi_grid_wrap(grid, axis, *high);
        // Rounding may have carried the ends of a nearly whole turn past each other.
        if (!is_long || *low > *high || *high - *low > period / 4) return;
    }
    *low = 0;
    *high = period;
}

void wbi_region_of_ball(wbi_region *region, const wbi_grid *grid, const double *center, double radius) {
    // The box has a margin, so that it holds all that the rounded distance admits.
    double reach = radius * (1 + 1e-9) + 1e-150;
    region->limit = radius * radius;
    region->is_plain = true;
    for (int axis = 0; axis < 3; axis++) {
        region->center[axis] = center[axis];
        region->low[axis] = center[axis] - reach;
        region->high[axis] = center[axis] + reach;
    }
    for (int axis = 0; grid->wraps && axis < 3; axis++) {
        double period = grid->period[axis];
        if (isinf(period)) continue;
        region->low[axis] -= period * 1e-12;
        region->high[axis] += period * 1e-12;
        if (region->low[axis] > 0 && region->high[axis] < period) continue;
        region->is_plain = false;
        wrap_interval(region, grid, axis);
    }
}

void wbi_region_of_box(wbi_region *region, const wbi_grid *grid, const double *low, const double *high) {
    *region = (wbi_region){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}, .limit = INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        if (!isinf(grid->period[axis])) wrap_interval(region, grid, axis);
    }
}

bool wbi_region_holds(const wbi_region *region, const wbi_grid *grid, const double *at) {
    for (int axis = 0; axis < 3; axis++) {
        bool above = at[axis] >= region->low[axis];
        bool below = at[axis] <= region->high[axis];
        if (region->low[axis] <= region->high[axis] ? !(above && below) : !(above || below)) return false;
    }
    return wbi_grid_distance2(grid, at, region->center) <= region->limit;
}

WBI_INLINE wb_status scan(search *s, uint32_t begin, uint32_t end) {
    if (WBI_UNLIKELY(end - begin >= s->allowance)) return WB_ERROR_RANGE;
    s->allowance -= end - begin + 1;
    begin = WBI_MAX(begin, s->from);
    if (begin >= end) return WB_OK;
    WBI_TRY(wbi_array_expect(s->grid->allocator, s->ranks, end - begin));
    const wbi_spot *spots = s->grid->spots.items;
    const uint32_t *ranks = s->grid->ranks.items;
    const wbi_region *region = s->region;
    uint32_t *next = s->ranks->items + s->ranks->count;
    // Each is written and only then counted or not, since a branch here could not be predicted.
    if (region->is_plain) {
        for (uint32_t i = begin; i < end; i++) {
            *next = ranks[i];
            next += wbi_straight_distance2(spots[i].at, region->center) <= region->limit;
        }
    } else {
        for (uint32_t i = begin; i < end; i++) {
            *next = ranks[i];
            next += wbi_region_holds(region, s->grid, spots[i].at);
        }
    }
    s->ranks->count = (uint32_t)(next - s->ranks->items);
    return WB_OK;
}

static wb_status search_level(search *s, const wbi_grid_level *level);

// The cells from `first` to `last` of one row, of which some may be crowded.
static wb_status search_cells(search *s, const wbi_grid_level *level, uint32_t first, uint32_t last) {
    const uint32_t *starts = s->grid->tables.items + level->starts;
    const uint32_t *finer = s->grid->tables.items + level->finer;
    uint32_t begin = starts[first];
    for (uint32_t cell = first; cell <= last; cell++) {
        if (!finer[cell]) continue;
        WBI_TRY(scan(s, begin, starts[cell]));
        begin = starts[cell + 1];
        if (begin > s->from) WBI_TRY(search_level(s, &s->grid->levels.items[finer[cell]]));
    }
    return scan(s, begin, starts[last + 1]);
}

static wb_status search_level(search *s, const wbi_grid_level *level) {
    const wbi_region *region = s->region;
    uint32_t first[3] = {0};
    uint32_t last[3] = {0};
    if (level->is_pile && !wbi_region_holds(region, s->grid, level->low)) return WB_OK;
    for (int axis = 0; axis < 3; axis++) {
        if (region->high[axis] < level->low[axis] || region->low[axis] > level->high[axis]) return WB_OK;
        if (level->cells[axis] == 1) continue;
        first[axis] = wbi_grid_cell(level, axis, region->low[axis]);
        last[axis] = wbi_grid_cell(level, axis, region->high[axis]);
    }
    const uint32_t *starts = s->grid->tables.items + level->starts;
    for (uint32_t z = first[2]; z <= last[2]; z++) {
        for (uint32_t y = first[1]; y <= last[1]; y++) {
            uint32_t row = (z * level->cells[1] + y) * level->cells[0];
            uint32_t begin = starts[row + first[0]];
            uint32_t end = starts[row + last[0] + 1];
            bool may_be_crowded = level->finer && end - begin > WBI_GRID_CROWD;
            WBI_TRY(may_be_crowded ? search_cells(s, level, row + first[0], row + last[0]) : scan(s, begin, end));
        }
    }
    return WB_OK;
}

// The finest level that holds the spot number `index`.
static uint32_t level_of(const wbi_grid *grid, uint32_t index) {
    const double *at = grid->spots.items[index].at;
    for (uint32_t number = 0;;) {
        const wbi_grid_level *level = &grid->levels.items[number];
        if (!level->finer) return number;
        uint32_t row = wbi_grid_cell(level, 2, at[2]) * level->cells[1] + wbi_grid_cell(level, 1, at[1]);
        uint32_t finer = grid->tables.items[level->finer + row * level->cells[0] + wbi_grid_cell(level, 0, at[0])];
        if (!finer) return number;
        number = finer;
    }
}

// A spot within a level's bounds lies in that level's cell of each coarser one, so those have nothing to add. An axis
// along which the whole grid is flat does not count.
static bool encloses(const wbi_grid *grid, const wbi_grid_level *level, const wbi_region *region) {
    const wbi_grid_level *whole = grid->levels.items;
    bool inside = region->is_plain;
    for (int axis = 0; axis < 3; axis++) {
        inside &= WBI_MAX(region->low[axis], whole->low[axis]) >= level->low[axis];
        inside &= WBI_MIN(region->high[axis], whole->high[axis]) <= level->high[axis];
    }
    return inside;
}

static wb_status search_grid(search s) {
    const wbi_grid *grid = s.grid;
    const wbi_region *region = s.region;
    if (grid->levels.count == 0) return WB_OK;
    if (region->is_plain) return search_level(&s, grid->levels.items);
    // A box that crosses edges falls into as many as eight that do not.
    wbi_region piece;
    s.region = &piece;
    for (uint32_t upper = 0; upper < 8; upper++) {
        piece = *region;
        bool exists = true;
        for (int axis = 0; axis < 3; axis++) {
            bool crosses = region->low[axis] > region->high[axis];
            if (upper >> axis & 1) {
                exists &= crosses;
                piece.high[axis] = grid->period[axis];
            } else if (crosses) {
                piece.low[axis] = 0;
            }
        }
        if (exists) WBI_TRY(search_level(&s, grid->levels.items));
    }
    return WB_OK;
}

wb_status wbi_grid_after(const wbi_grid *grid, uint32_t index, double radius, uint32_t *level, wbi_numbers *ranks) {
    wbi_region region;
    wbi_region_of_ball(&region, grid, grid->spots.items[index].at, radius);
    if (*level == 0 || index >= grid->levels.items[*level].end) *level = level_of(grid, index);
    const wbi_grid_level *own = &grid->levels.items[*level];
    search s = {grid, &region, index + 1, ranks, UINT64_MAX};
    return *level && encloses(grid, own, &region) ? search_level(&s, own) : search_grid(s);
}

wb_status wbi_grid_within(const wbi_grid *grid, const wbi_region *region, uint32_t from, wbi_numbers *ranks) {
    return search_grid((search){grid, region, from, ranks, UINT64_MAX});
}

bool wbi_grid_within_cheaply(const wbi_grid *grid, const wbi_region *region, wbi_numbers *ranks) {
    ranks->count = 0;
    return search_grid((search){grid, region, 0, ranks, ranks->capacity}) == WB_OK;
}

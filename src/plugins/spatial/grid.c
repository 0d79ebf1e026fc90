// Building a grid: a counting sort of ranks by cell, and again within each crowded cell.
#include "plugins/spatial/grid.h"

// Each level narrows a crowd by a factor that grows with its size, so only a few spots can need more than these.
enum { MOST_LEVELS = 16, MOST_CELLS = 1 << 28 };

// A crowd is densest in its middle, so a finer level has more cells for its spots than the first.
static const double SPOTS_PER_CELL = 1.5;
static const double SPOTS_PER_FINER_CELL = 0.5;
// A search pays for each row, but not for each cell of a row, so cells are this much shorter along x.
static const double NARROWING = 3;
// Below this extent an axis is not divided, since the reciprocal could overflow.
static const double LEAST_EXTENT = 1e-140;

static void measure(wbi_grid_level *level, const wbi_spot *spots, const uint32_t *ranks) {
    double low[3] = {INFINITY, INFINITY, INFINITY};
    double high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t i = level->begin; i < level->end; i++) {
        for (int axis = 0; axis < 3; axis++) {
            double coordinate = spots[ranks[i]].at[axis];
            low[axis] = WBI_MIN(low[axis], coordinate);
            high[axis] = WBI_MAX(high[axis], coordinate);
        }
    }
    memcpy(level->low, low, sizeof low);
    memcpy(level->high, high, sizeof high);
    level->is_pile = low[0] == high[0] && low[1] == high[1] && low[2] == high[2];
}

// The side of the cubes of which `cells` fill a box. An axis that is shorter than one of them does not count.
static double side_for(const double *extent, double cells) {
    double side = LEAST_EXTENT;
    for (int round = 0; round < 3; round++) {
        double logarithm = -log(cells);
        int axes = 0;
        for (int axis = 0; axis < 3; axis++) {
            if (extent[axis] <= side) continue;
            logarithm += log(extent[axis]);
            axes++;
        }
        if (axes) side = WBI_MAX(side, exp(logarithm / axes));
    }
    return side;
}

// Chooses the cells, and returns how many there are.
static uint32_t divide(wbi_grid_level *level, double cell_size) {
    double narrowing = cell_size > 0 ? 1 : NARROWING;
    double extent[3];
    for (int axis = 0; axis < 3; axis++) extent[axis] = level->high[axis] - level->low[axis];
    const double stretched[3] = {extent[0] * narrowing, extent[1], extent[2]};
    double wanted =
        (level->end - level->begin) * (cell_size > 0 ? 8 : 1 / (level->depth ? SPOTS_PER_FINER_CELL : SPOTS_PER_CELL));
    double side = WBI_MAX(cell_size, side_for(stretched, WBI_MIN(wanted + 1, MOST_CELLS)));
    for (int axis = 0; axis < 3; axis++) {
        level->cells[axis] = (uint32_t)WBI_MAX(stretched[axis] / side, 1);
        if (level->cells[axis] == 1) continue;
        level->size[axis] = extent[axis] / level->cells[axis];
        level->scale[axis] = level->cells[axis] / extent[axis];
    }
    return level->cells[0] * level->cells[1] * level->cells[2];
}

// A stable sort, which keeps each cell in slot order. Returns the most spots in one cell.
static uint32_t sort_by_cell(wbi_grid *grid, const wbi_grid_level *level, uint32_t cells, const wbi_spot *spots) {
    const wbi_grid_level own = *level;
    uint32_t *starts = grid->tables.items + own.starts;
    uint32_t *ranks = grid->ranks.items;
    uint32_t *cell_of = grid->cell_of.items;
    uint32_t *shuffled = grid->shuffled.items;
    memset(starts, 0, (cells + (size_t)1) * sizeof *starts);
    for (uint32_t i = own.begin; i < own.end; i++) {
        const double *at = spots[ranks[i]].at;
        uint32_t row = wbi_grid_cell(&own, 1, at[1]);
        if (own.cells[2] > 1) row += wbi_grid_cell(&own, 2, at[2]) * own.cells[1];
        cell_of[i] = row * own.cells[0] + wbi_grid_cell(&own, 0, at[0]);
        starts[cell_of[i]]++;
        shuffled[i] = ranks[i];
    }
    uint32_t most = 0;
    for (uint32_t cell = 0, end = own.begin; cell <= cells; cell++) {
        most = WBI_MAX(most, starts[cell]);
        starts[cell] = end += starts[cell];
    }
    for (uint32_t i = own.end; i-- > own.begin;) ranks[--starts[cell_of[i]]] = shuffled[i];
    return most;
}

// Lays out a level, and queues a finer one for each of its crowded cells.
static wb_status lay_out(wbi_grid *grid, uint32_t index, const wbi_spot *spots) {
    wbi_grid_level level = grid->levels.items[index];
    measure(&level, spots, grid->ranks.items);
    uint32_t cells = divide(&level, index == 0 ? grid->cell_size : 0);
    WBI_TRY(wbi_array_expect(grid->allocator, &grid->tables, 2 * (uint64_t)cells + 1));
    level.starts = grid->tables.count;
    grid->tables.count += cells + 1;
    bool is_crowded = sort_by_cell(grid, &level, cells, spots) > WBI_GRID_CROWD;
    if (is_crowded && !level.is_pile && (cells > 1 || index == 0) && level.depth + 1 < MOST_LEVELS) {
        level.finer = grid->tables.count;
        grid->tables.count += cells;
        const uint32_t *starts = grid->tables.items + level.starts;
        for (uint32_t cell = 0; cell < cells; cell++) {
            bool splits = starts[cell + 1] - starts[cell] > WBI_GRID_CROWD;
            grid->tables.items[level.finer + cell] = splits ? grid->levels.count : 0;
            if (!splits) continue;
            WBI_TRY(wbi_array_expect(grid->allocator, &grid->levels, 1));
            const wbi_grid_level finer = {.begin = starts[cell], .end = starts[cell + 1], .depth = level.depth + 1};
            wbi_array_push(&grid->levels, finer);
        }
    }
    grid->levels.items[index] = level;
    return WB_OK;
}

wb_status wbi_grid_build(wbi_grid *grid, const wbi_spot *spots, uint32_t count) {
    wbi_numbers *const numbers[] = {&grid->places, &grid->ranks, &grid->cell_of, &grid->shuffled};
    for (size_t i = 0; i < 4; i++) WBI_TRY(wbi_array_reserve(grid->allocator, numbers[i], count));
    WBI_TRY(wbi_array_reserve(grid->allocator, &grid->entities, count));
    WBI_TRY(wbi_array_reserve(grid->allocator, &grid->spots, count));
    WBI_TRY(wbi_array_reserve(grid->allocator, &grid->levels, 1));
    uint32_t placed = 0;
    for (uint32_t rank = 0; rank < count; rank++) {
        grid->entities.items[rank] = spots[rank].entity;
        grid->places.items[rank] = WBI_GRID_NOWHERE;
        if (wbi_is_somewhere(spots[rank].at)) grid->ranks.items[placed++] = rank;
    }
    grid->entities.count = count;
    grid->spots.count = placed;
    grid->tables.count = grid->levels.count = 0;
    if (placed) wbi_array_push(&grid->levels, ((wbi_grid_level){.end = placed}));
    for (uint32_t index = 0; index < grid->levels.count; index++) WBI_TRY(lay_out(grid, index, spots));
    for (uint32_t i = 0; i < placed; i++) {
        grid->spots.items[i] = spots[grid->ranks.items[i]];
        grid->places.items[grid->ranks.items[i]] = i;
    }
    return WB_OK;
}

void wbi_grid_free(wbi_grid *grid) {
    wbi_numbers *const numbers[] = {&grid->places, &grid->ranks, &grid->cell_of, &grid->shuffled, &grid->tables};
    for (size_t i = 0; i < 5; i++) wbi_array_free(grid->allocator, numbers[i]);
    wbi_array_free(grid->allocator, &grid->entities);
    wbi_array_free(grid->allocator, &grid->spots);
    wbi_array_free(grid->allocator, &grid->levels);
}

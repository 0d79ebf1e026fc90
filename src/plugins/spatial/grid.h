// A grid over points, in which each crowded cell has a finer grid of its own, so that no distribution defeats it. What
// a search finds depends on the points alone, never on how the cells fell.
#ifndef WBI_PLUGINS_SPATIAL_GRID_H
#define WBI_PLUGINS_SPATIAL_GRID_H

#include "base/memory.h"

#include <math.h>

// A point with a coordinate beyond this, or NaN, is nowhere. Within it, no squared distance overflows.
#define WBI_GRID_EXTENT 1e150
#define WBI_GRID_NOWHERE UINT32_MAX

// A cell with more points than this gets a level of its own.
enum { WBI_GRID_CROWD = 48 };

typedef struct wbi_spot {
    double at[3]; // In two dimensions z is 0.
    wb_entity entity;
} wbi_spot;

typedef WBI_ARRAY(wbi_spot) wbi_spots;
typedef WBI_ARRAY(uint32_t) wbi_numbers;

// The cells over the spots from `begin` to `end`. Those lie cell by cell, x fastest, so a row of cells is one run.
typedef struct wbi_grid_level {
    double low[3], high[3]; // Their bounds.
    double size[3];         // Of a cell. With one cell along an axis, this and `scale` are 0.
    double scale[3];
    uint32_t cells[3];
    uint32_t begin, end;
    uint32_t starts; // Where in `tables` each cell's first spot is, and then `end`.
    uint32_t finer;  // Where in `tables` each cell's own level is, 0 for none. 0 if no cell has one.
    uint32_t depth;
    bool is_pile; // All are in one place, and in slot order.
} wbi_grid_level;

typedef struct wbi_grid {
    const wb_allocator *allocator;
    bool wraps;
    double period[3]; // Along an axis that wraps, every spot is from 0 to below this. Otherwise INFINITY.
    double cell_size; // Of the first level; 0 to choose one.
    // A spot's rank is its place in slot order, among all that the grid was built from.
    WBI_ARRAY(wb_entity) entities; // By rank.
    wbi_numbers places;            // By rank: its index into `spots`, or WBI_GRID_NOWHERE.
    wbi_spots spots;               // One that was struck out keeps its x, and has NaN for y.
    wbi_numbers ranks;             // Of `spots`.
    WBI_ARRAY(wbi_grid_level) levels;
    wbi_numbers tables;
    wbi_numbers cell_of, shuffled; // Scratch.
} wbi_grid;

// `spots` are in slot order. After a failure the grid can only be built again or freed.
wb_status wbi_grid_build(wbi_grid *grid, const wbi_spot *spots, uint32_t count);
void wbi_grid_free(wbi_grid *grid);

WBI_INLINE bool wbi_is_somewhere(const double *at) {
    return fabs(at[0]) <= WBI_GRID_EXTENT && fabs(at[1]) <= WBI_GRID_EXTENT && fabs(at[2]) <= WBI_GRID_EXTENT;
}

// Brings a finite coordinate into its period.
WBI_INLINE double wbi_grid_wrap(const wbi_grid *grid, int axis, double coordinate) {
    double period = grid->period[axis];
    if ((coordinate >= 0 && coordinate < period) || isinf(period)) return coordinate;
    double rest = fmod(coordinate, period); // Exact on every platform.
    if (rest < 0) rest += period;
    return rest < period ? rest : 0;
}

// The cell along one axis. It never falls as the coordinate rises, however that rounds, and searches rely on it.
WBI_INLINE uint32_t wbi_grid_cell(const wbi_grid_level *level, int axis, double coordinate) {
    double cell = (coordinate - level->low[axis]) * level->scale[axis];
    double last = level->cells[axis] - 1;
    cell = cell > 0 ? cell : 0;
    return (uint32_t)(int32_t)(cell < last ? cell : last);
}

WBI_INLINE double wbi_straight_distance2(const double *a, const double *b) {
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) + (a[2] - b[2]) * (a[2] - b[2]);
}

// The squared distance the short way round. NaN if either is struck out.
WBI_INLINE double wbi_grid_distance2(const wbi_grid *grid, const double *a, const double *b) {
    if (!grid->wraps) return wbi_straight_distance2(a, b);
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        double straight = fabs(a[axis] - b[axis]);
        double around = grid->period[axis] - straight;
        double least = around < straight ? around : straight;
        sum += least * least;
    }
    return sum;
}

#endif

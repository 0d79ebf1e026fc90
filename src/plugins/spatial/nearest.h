// Finding the spots that are nearest to a centre.
#ifndef WBI_PLUGINS_SPATIAL_NEAREST_H
#define WBI_PLUGINS_SPATIAL_NEAREST_H

#include "plugins/spatial/grid.h"

typedef struct wbi_neighbor {
    double distance2;
    wb_entity entity;
} wbi_neighbor;

// The caller sets the first group, and may then search any number of times.
typedef struct wbi_nearest {
    const wbi_grid *grid;
    const wbi_spots *loose; // More spots, which are not in the grid's cells.
    uint32_t wanted;        // At least 1.
    double limit;           // The greatest squared distance.
    wbi_neighbor *found;    // With room for twice `wanted`.

    uint32_t count; // How many were found. They are in order of distance, then of slot.

    double center[3];
    double image[3]; // The centre, or its image one period away, from which cells are judged.
    double blur[3];  // By how much that may be off.
    double bound;    // No spot that is further away than this can be among the nearest.
    wb_entity except;
    double usual; // How far the last few searches of wbi_nearest_find_next had to go; 0 at first.
} wbi_nearest;

// `center` is somewhere, and wrapped. `except` may be 0.
void wbi_nearest_find(wbi_nearest *search, const double *center, wb_entity except);

// The same, and faster where most centres lie near the one before.
void wbi_nearest_find_next(wbi_nearest *search, const double *center, wb_entity except);

#endif

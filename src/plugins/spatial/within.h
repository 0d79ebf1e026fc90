// Finding a grid's spots within a ball or a box.
#ifndef WBI_PLUGINS_SPATIAL_WITHIN_H
#define WBI_PLUGINS_SPATIAL_WITHIN_H

#include "plugins/spatial/grid.h"

// All that lies in a box and within a distance of a centre. Along an axis that wraps, `low` is above `high` if the box
// crosses the edge.
typedef struct wbi_region {
    double low[3], high[3];
    double center[3];
    double limit;  // The squared distance.
    bool is_plain; // The straight distance alone decides.
} wbi_region;

// `center` is somewhere, and wrapped.
void wbi_region_of_ball(wbi_region *region, const wbi_grid *grid, const double *center, double radius);

// No corner is NaN, and `low` is not above `high`.
void wbi_region_of_box(wbi_region *region, const wbi_grid *grid, const double *low, const double *high);

bool wbi_region_holds(const wbi_region *region, const wbi_grid *grid, const double *at);

// Appends the ranks of the region's spots, in no particular order. Spots before the index `from` are passed over.
wb_status wbi_grid_within(const wbi_grid *grid, const wbi_region *region, uint32_t from, wbi_numbers *ranks);

// Replaces `ranks` by those of all the region's spots, and never allocates. It gives up, and returns false, before it
// has looked at more spots and rows of cells than `ranks` has room for.
bool wbi_grid_within_cheaply(const wbi_grid *grid, const wbi_region *region, wbi_numbers *ranks);

// Like wbi_grid_within, for a ball around the grid's own spot number `index`, and the spots after that. `*level` is 0
// or what the call for an earlier spot left there.
wb_status wbi_grid_after(const wbi_grid *grid, uint32_t index, double radius, uint32_t *level, wbi_numbers *ranks);

#endif

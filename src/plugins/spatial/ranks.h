// Turning the ranks that a search found into entities in slot order.
#ifndef WBI_PLUGINS_SPATIAL_RANKS_H
#define WBI_PLUGINS_SPATIAL_RANKS_H

#include "plugins/spatial/grid.h"

// So many numbers behind the last rank may be read.
enum { WBI_RANKS_SLACK = 16 };

// Writes the grid's entities of `count` distinct ranks, which it may reorder, to `out`.
wb_status wbi_ranks_list(const wbi_grid *grid, uint32_t *ranks, uint32_t count, wbi_numbers *scratch, wb_entity *out);

#endif

// Turning the ranks that a search found into entities in slot order.
#ifndef WBI_PLUGINS_SPATIAL_RANKS_H
#define WBI_PLUGINS_SPATIAL_RANKS_H

#include "plugins/spatial/grid.h"

// So many numbers behind the last rank may be read.
enum { WBI_RANKS_SLACK = 16 };

// Up to so many numbers are sorted by counting the lesser ones of each.
enum { WBI_FEW_RANKS = 96 };

// For each of `count` numbers up to INT32_MAX, how many of them are below it. Both arrays need the slack.
void wbi_count_lesser(const uint32_t *numbers, uint32_t count, uint32_t *lesser);

// Writes the grid's entities of `count` distinct ranks, which it may reorder, to `out`.
wb_status wbi_ranks_list(const wbi_grid *grid, uint32_t *ranks, uint32_t count, wbi_numbers *scratch, wb_entity *out);

#endif

// Where a component keeps its coordinates, and reading them.
#ifndef WBI_PLUGINS_SPATIAL_POSITION_H
#define WBI_PLUGINS_SPATIAL_POSITION_H

#include "plugins/spatial/grid.h"

#include <worldbit/worldbit.h>

typedef struct wbi_position {
    uint32_t dimensions; // 2 or 3.
    uint32_t size;       // Of the component.
    uint32_t offsets[3];
    wb_type scalars[3];
} wbi_position;

// `field` is one to three paths with commas between them, or empty for the usual names.
wb_status wbi_position_find(wbi_position *position, wb_world world, wb_type component, const char *field);

// Fills the coordinates of `count` spots from a column. `rows` may be NULL, as in a batch.
void wbi_position_read(const wbi_position *position, const void *column, const uint16_t *rows, uint32_t count,
                       wbi_spot *spots);

#endif

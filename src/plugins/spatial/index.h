// An index: a grid that is kept equal to the world. An entity that differs from what the grid was built from is struck
// out of it and kept loose, so that a few changes between queries do not each cost a rebuild.
#ifndef WBI_PLUGINS_SPATIAL_INDEX_H
#define WBI_PLUGINS_SPATIAL_INDEX_H

#include "plugins/spatial/position.h"

// What the user asked for. It is the app's, and holds nothing of any one world.
typedef struct wbi_index_desc {
    const char *name, *field;
    wb_type component, with, without;
    double cell_size;
    double wrap[3];
    uint32_t wrap_count;
} wbi_index_desc;

typedef struct wbi_index {
    wbi_index_desc desc; // Its text lies behind the struct.
    wb_world world;
    wb_query query;
    wbi_position position;
    wbi_grid grid;
    wbi_spots loose; // In slot order.
    uint32_t struck; // How many of the grid's entities are out. Those have WBI_INDEX_STRUCK for their place.
    bool is_whole;   // The grid and the loose spots are the matches as of the last wb_query_touched.
    wbi_spots gathered;
    WBI_ARRAY(wb_entity) touched;
} wbi_index;

#define WBI_INDEX_STRUCK (WBI_GRID_NOWHERE - 1)

// Checks the description against the world. NULL on failure.
wbi_index *wbi_index_create(const wb_allocator *allocator, wb_world world, const wbi_index_desc *desc);
void wbi_index_destroy(wbi_index *index);

// Catches up with the world, which may be another than the last time.
wb_status wbi_index_refresh(wbi_index *index, wb_world world);

// Builds the grid anew unless none is loose or struck out. Its entities and ranks are then those of the whole index.
wb_status wbi_index_settle(wbi_index *index);

// Wraps a position as the index does, and says whether it is anywhere.
WBI_INLINE bool wbi_index_place(const wbi_index *index, double *at) {
    if (!wbi_is_somewhere(at)) return false;
    for (int axis = 0; index->grid.wraps && axis < 3; axis++) at[axis] = wbi_grid_wrap(&index->grid, axis, at[axis]);
    return true;
}

// The first of `count` ids, `stride` bytes apart and in slot order, whose slot is not below the entity's.
uint32_t wbi_slot_search(const void *ids, size_t stride, uint32_t count, wb_entity entity);

#endif

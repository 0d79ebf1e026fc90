// The life of an index, and keeping it equal to the world.
#include "plugins/spatial/index.h"

static const double NOWHERE[3] = {NAN, NAN, NAN};

uint32_t wbi_slot_search(const void *ids, size_t stride, uint32_t count, wb_entity entity) {
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if ((uint32_t)wbi_load64((const char *)ids + middle * stride) < (uint32_t)entity) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// The component may have been redefined since the last time.
static wb_status find_position(wbi_index *index, wb_world world) {
    const wbi_index_desc *desc = &index->desc;
    WBI_TRY(wbi_position_find(&index->position, world, desc->component, desc->field));
    if (desc->wrap_count == 0 || desc->wrap_count == index->position.dimensions) return WB_OK;
    return wbi_fail(WB_ERROR_ARGUMENT, "`wrap` has %u sizes, but the position has %u coordinates: give one for each",
                    desc->wrap_count, index->position.dimensions);
}

static void drop_query(wbi_index *index) {
    if (index->query && wb_world_state(index->world) != WB_WORLD_NOT_CREATED) wb_query_destroy(index->query);
    index->query = index->world = 0;
}

static wb_status bind(wbi_index *index, wb_world world) {
    drop_query(index);
    wb_term terms[3] = {WB_READ(index->desc.component)};
    wb_query_desc desc = {sizeof desc, terms, 1};
    if (index->desc.with) terms[desc.term_count++] = (wb_term)WB_WITH(index->desc.with);
    if (index->desc.without) terms[desc.term_count++] = (wb_term)WB_WITHOUT(index->desc.without);
    WBI_TRY(wb_query_create(world, &desc, &index->query));
    index->world = world;
    return WB_OK;
}

wbi_index *wbi_index_create(const wb_allocator *allocator, wb_world world, const wbi_index_desc *desc) {
    size_t name_size = strlen(desc->name) + 1;
    size_t field_size = strlen(desc->field) + 1;
    wbi_index *index = wbi_alloc_zero(allocator, sizeof *index + name_size + field_size);
    if (!index) return NULL;
    index->desc = *desc;
    index->desc.name = memcpy(index + 1, desc->name, name_size);
    index->desc.field = memcpy((char *)(index + 1) + name_size, desc->field, field_size);
    index->grid = (wbi_grid){.allocator = allocator, .cell_size = desc->cell_size};
    for (int axis = 0; axis < 3; axis++) {
        index->grid.period[axis] = desc->wrap[axis] > 0 ? desc->wrap[axis] : INFINITY;
        index->grid.wraps |= desc->wrap[axis] > 0;
    }
    if (find_position(index, world) == WB_OK && bind(index, world) == WB_OK) return index;
    wbi_free(allocator, index);
    return NULL;
}

void wbi_index_destroy(wbi_index *index) {
    const wb_allocator *allocator = index->grid.allocator;
    drop_query(index);
    wbi_grid_free(&index->grid);
    wbi_array_free(allocator, &index->loose);
    wbi_array_free(allocator, &index->gathered);
    wbi_array_free(allocator, &index->touched);
    wbi_free(allocator, index);
}

static wb_status build(wbi_index *index) {
    index->is_whole = false;
    WBI_TRY(wbi_grid_build(&index->grid, index->gathered.items, index->gathered.count));
    index->loose.count = index->struck = 0;
    index->is_whole = true;
    return WB_OK;
}

static void read_spots(const wbi_index *index, const void *column, const uint16_t *rows, const wb_entity *entities,
                       uint32_t count, wbi_spot *spots) {
    wbi_position_read(&index->position, column, rows, count, spots);
    for (uint32_t i = 0; i < count; i++) {
        spots[i].entity = entities[i];
        if (!wbi_index_place(index, spots[i].at)) memcpy(spots[i].at, NOWHERE, sizeof NOWHERE);
    }
}

static wb_status read_all(wbi_index *index) {
    WBI_TRY(find_position(index, index->world));
    uint64_t count;
    WBI_TRY(wb_query_count(index->query, &count));
    wbi_spots *gathered = &index->gathered;
    WBI_TRY(wbi_array_reserve(index->grid.allocator, gathered, count));
    gathered->count = 0;
    wb_loop loop;
    WBI_TRY(wb_loop_open(index->query, WB_LOOP_DIRECT | WB_LOOP_ENTITIES, &loop));
    for (const wb_batch *batch = wb_loop_next(loop); batch; batch = wb_loop_next(loop)) {
        read_spots(index, batch->columns[0], batch->rows, batch->entities, batch->count,
                   gathered->items + gathered->count);
        gathered->count += batch->count;
    }
    WBI_TRY(wb_loop_close(loop));
    return build(index);
}

// It reads nothing from the world, so when it happens makes no difference to any answer.
wb_status wbi_index_settle(wbi_index *index) {
    const wbi_grid *grid = &index->grid;
    const wbi_spots *loose = &index->loose;
    wbi_spots *gathered = &index->gathered;
    if (loose->count == 0 && index->struck == 0) return WB_OK;
    WBI_TRY(wbi_array_reserve(grid->allocator, gathered, (uint64_t)grid->entities.count + loose->count));
    gathered->count = 0;
    uint32_t next = 0;
    for (uint32_t rank = 0; rank < grid->entities.count; rank++) {
        uint32_t place = grid->places.items[rank];
        const wbi_spot lost = {{NAN, NAN, NAN}, grid->entities.items[rank]};
        while (next < loose->count && (uint32_t)loose->items[next].entity < (uint32_t)lost.entity)
            wbi_array_push(gathered, loose->items[next++]);
        if (place != WBI_INDEX_STRUCK)
            wbi_array_push(gathered, place == WBI_GRID_NOWHERE ? lost : grid->spots.items[place]);
    }
    while (next < loose->count) wbi_array_push(gathered, loose->items[next++]);
    return build(index);
}

// Takes a slot out of the grid, unless it is still as `now` has it. Says whether the grid has that spot.
static bool strike(wbi_index *index, wb_entity slot, const wbi_spot *now) {
    wbi_grid *grid = &index->grid;
    uint32_t rank = wbi_slot_search(grid->entities.items, sizeof(wb_entity), grid->entities.count, slot);
    if (rank == grid->entities.count || (uint32_t)grid->entities.items[rank] != (uint32_t)slot) return false;
    uint32_t *place = &grid->places.items[rank];
    if (*place == WBI_INDEX_STRUCK) return false;
    if (*place != WBI_GRID_NOWHERE) {
        wbi_spot *then = &grid->spots.items[*place];
        if (now && now->entity == then->entity && now->at[0] == then->at[0] && now->at[1] == then->at[1] &&
            now->at[2] == then->at[2])
            return true;
        then->at[1] = NAN;
    }
    *place = WBI_INDEX_STRUCK;
    index->struck++;
    return false;
}

static wb_status read_one(wbi_index *index, wb_entity entity) {
    wbi_spots *loose = &index->loose;
    WBI_TRY(wbi_array_expect(index->grid.allocator, loose, 1));
    const void *value =
        wb_query_matches(index->query, entity) ? wb_get(index->world, entity, index->desc.component) : NULL;
    wbi_spot spot;
    if (value) read_spots(index, value, NULL, &entity, 1, &spot);
    if (strike(index, entity, value ? &spot : NULL)) return WB_OK;
    uint32_t at = wbi_slot_search(&loose->items->entity, sizeof spot, loose->count, entity);
    if (at < loose->count && (uint32_t)loose->items[at].entity == (uint32_t)entity) wbi_array_erase(loose, at);
    if (value) wbi_array_insert(loose, at, spot);
    return WB_OK;
}

wb_status wbi_index_refresh(wbi_index *index, wb_world world) {
    if (index->world != world) WBI_TRY(bind(index, world));
    // Every query scans the loose spots, and a rebuild takes time for all: near the root, the two costs balance.
    uint32_t members = index->grid.entities.count - index->struck + index->loose.count;
    uint32_t most = 16 + 3 * (uint32_t)sqrt(members);
    WBI_TRY(wbi_array_reserve(index->grid.allocator, &index->touched, most));
    uint32_t count;
    WBI_TRY(wb_query_touched(index->query, index->touched.items, most, &count));
    bool was_whole = index->is_whole;
    index->is_whole = false;
    if (!was_whole || count > most) return read_all(index);
    for (uint32_t i = 0; i < count; i++) WBI_TRY(read_one(index, index->touched.items[i]));
    index->is_whole = true;
    return WBI_MAX(index->loose.count, index->struck) > most ? wbi_index_settle(index) : WB_OK;
}

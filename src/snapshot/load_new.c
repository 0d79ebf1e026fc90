// Loading as new: the stored entities get new ids, and the references among them follow.
#include "reflect/value.h"
#include "snapshot/load.h"
#include "storage/chunk.h"
#include "storage/links.h"
#include "world/replace.h"

#include <stdlib.h>

// The entities of one stored block, which all go to one cluster and kind.
typedef struct party {
    uint64_t place; // The cluster, and the kind below it.
    uint32_t first; // In the report's arrays.
    uint32_t count;
} party;

typedef struct newcomers {
    wbi_load *load;
    uint32_t *firsts; // By stored chunk: where its entities start in the report's arrays.
    WBI_ARRAY(party) parties;
    WBI_ARRAY(uint32_t) registered; // Clusters that were registered for this load.
    wbi_reservation reservation;
} newcomers;

static wb_status list_chunk(newcomers *n, const wbi_stored_chunk *chunk) {
    const wbi_load *load = n->load;
    wbi_report *report = load->report;
    uint64_t cluster =
        wbi_world_place(load->world, load->desc.flags & WB_LOAD_IN_CLUSTER ? load->desc.cluster : chunk->cluster);
    n->firsts[chunk->position] = (uint32_t)report->id_count;
    WBI_TRY(wbi_array_expect(&load->world->allocator, &n->parties, WBI_BLOCKS));
    for (uint64_t blocks = chunk->loaded.bits.blocks; blocks;) {
        uint32_t block = wbi_take_bit(&blocks);
        uint64_t rows = chunk->loaded.bits.words[block];
        party one = {cluster << 32 | wbi_load_kind(load, chunk, block), (uint32_t)report->id_count,
                     wbi_count_bits(rows)};
        wbi_array_push(&n->parties, one);
        while (rows) report->old_ids[report->id_count++] = wbi_stored_entity(chunk, block * 64 + wbi_take_bit(&rows));
    }
    return WB_OK;
}

static int compare_parties(const void *left, const void *right) {
    const party *a = left;
    const party *b = right;
    if (a->place != b->place) return a->place < b->place ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

static wb_status reserve_place(newcomers *n, uint64_t place, uint32_t count) {
    wbi_storage *storage = &n->load->world->storage;
    uint32_t cluster = (uint32_t)(place >> 32);
    if (!wbi_cluster_at(storage, cluster)) {
        if (cluster == n->load->world->default_cluster)
            return wbi_cluster_get(storage, cluster) ? WB_OK : WB_ERROR_MISSING;
        WBI_TRY(wbi_cluster_ensure(storage, cluster));
        WBI_TRY(wbi_array_expect(storage->allocator, &n->registered, 1));
        wbi_array_push(&n->registered, cluster);
        storage->clusters.items[cluster].state = wbi_stored_cluster_find(n->load->snapshot, cluster)->state;
    }
    return wbi_slots_reserve(storage, &n->reservation, cluster, (wb_type)place, count);
}

// Reserves the slots, and works out the ids that taking them will give.
static wb_status choose_ids(newcomers *n) {
    if (n->parties.count == 0) return WB_OK;
    const party *parties = n->parties.items;
    qsort(n->parties.items, n->parties.count, sizeof(party), compare_parties);
    for (uint32_t p = 0, count = 0; p < n->parties.count; p++) {
        count += parties[p].count;
        if (p + 1 < n->parties.count && parties[p + 1].place == parties[p].place) continue;
        WBI_TRY(reserve_place(n, parties[p].place, count));
        count = 0;
    }
    const party *current = parties;
    for (uint32_t i = 0, member = 0; i < n->reservation.picks.count; i++) {
        const wbi_pick *pick = &n->reservation.picks.items[i];
        for (uint64_t rows = pick->rows; rows;) {
            wb_entity last = wbi_entity_at(pick->chunk, pick->block * 64 + wbi_take_bit(&rows));
            n->load->report->new_ids[current->first + member] = last + ((uint64_t)1 << 32);
            if (++member < current->count) continue;
            member = 0;
            current++;
        }
    }
    return WB_OK;
}

static wb_entity new_id_at(const newcomers *n, const wbi_stored_chunk *chunk, uint32_t row) {
    return n->load->report->new_ids[n->firsts[chunk->position] + wbi_rows_rank(&chunk->loaded, row)];
}

// An outsider that is kept must have been issued here: any other id could yet be given to a stranger.
static wb_entity map_field(void *user, wb_entity entity) {
    const newcomers *n = user;
    const wbi_stored_chunk *home = wbi_stored_home(n->load->snapshot, entity);
    if (home) return new_id_at(n, home, wbi_row_of(entity));
    const wbi_storage *storage = &n->load->world->storage;
    bool was_issued = wbi_chunk_if_alive(storage, entity) || wbi_entity_has_died(storage, entity);
    return n->load->desc.flags & WB_LOAD_KEEP_OUTSIDERS && was_issued ? entity : 0;
}

static wb_entity map_target(void *user, wb_entity entity) {
    wb_entity mapped = map_field(user, entity);
    return wbi_entity_has_died(&((const newcomers *)user)->load->world->storage, mapped) ? 0 : mapped;
}

// The staged value of a relation is 0 once it has lost all its targets.
static bool is_lost_link(const wbi_load *load, const wbi_type *type, uint32_t column, uint32_t rank) {
    return wbi_type_is_relation(type) && !wbi_load64(load->staged[column] + rank * sizeof(wb_entity));
}

static wb_status prepare_column(newcomers *n, const wbi_stored_chunk *chunk, uint32_t index, const wbi_type *type) {
    wbi_load *load = n->load;
    wbi_storage *storage = &load->world->storage;
    const wbi_stored_column *stored = load->snapshot->columns.items[index];
    uint32_t rank = 0;
    WBI_EACH_ROW(row, &stored->rows.bits) {
        if (type->holds_entities) {
            void *value = load->staged[index] + (size_t)rank * type->size;
            WBI_TRY(wbi_value_map_entities(storage->heap, type, value,
                                           wbi_type_is_relation(type) ? map_target : map_field, n));
            if (wbi_type_has(type, WB_TYPE_MANY_TARGETS)) WBI_TRY(wbi_targets_tidy(storage->heap, value));
        }
        if (is_lost_link(load, type, index, rank++)) continue;
        wb_entity entity = new_id_at(n, chunk, row);
        uint32_t at = wbi_row_of(entity);
        wbi_column *column = wbi_column_reserve(storage, storage->chunks.items[wbi_chunk_index_of(entity)], type->id,
                                                at / 64, wbi_bit(at));
        if (!column) return WB_ERROR_MEMORY;
        if (stored->disabled && wbi_row_in(stored->disabled, row))
            WBI_TRY(wbi_column_reserve_disabled(storage, column));
    }
    return WB_OK;
}

static wb_status fill_column(newcomers *n, const wbi_stored_chunk *chunk, uint32_t index, const wbi_type *type) {
    const wbi_load *load = n->load;
    wbi_storage *storage = &load->world->storage;
    const wbi_stored_column *stored = load->snapshot->columns.items[index];
    uint32_t rank = 0;
    WBI_EACH_ROW(row, &stored->rows.bits) {
        if (is_lost_link(load, type, index, rank++)) continue;
        wb_entity entity = new_id_at(n, chunk, row);
        uint32_t at = wbi_row_of(entity);
        wbi_column *column = storage->chunks.items[wbi_chunk_index_of(entity)]->by_type.items[type->id];
        wbi_load_copy(load, index, rank - 1, 1, wbi_column_cell(column, at));
        wbi_column_show(column, column->chunk, at / 64, wbi_bit(at));
        wbi_marks_add(column, WBI_ADDED | WBI_CHANGED, at / 64, wbi_bit(at));
        if (stored->disabled && wbi_row_in(stored->disabled, row)) wbi_column_set_enabled(column, at, false);
        if (column->flags & WBI_LINKS) wbi_links_add_row(storage, column, at);
    }
    return WB_OK;
}

typedef wb_status (*column_fn)(newcomers *n, const wbi_stored_chunk *chunk, uint32_t index, const wbi_type *type);

static wb_status for_each_column(newcomers *n, column_fn visit) {
    const wbi_snapshot *snapshot = n->load->snapshot;
    for (uint32_t c = 0; c < snapshot->chunks.count; c++) {
        const wbi_stored_chunk *chunk = snapshot->chunks.items[c];
        for (uint32_t i = chunk->first_column; i < chunk->first_column + chunk->column_count; i++) {
            const wbi_type *type = n->load->bindings[snapshot->columns.items[i]->type].type;
            if (type) WBI_TRY(visit(n, chunk, i, type));
        }
    }
    return WB_OK;
}

static wb_status prepare(newcomers *n) {
    wbi_load *load = n->load;
    const wbi_snapshot *snapshot = load->snapshot;
    wbi_report *report = load->report;
    report->loaded_count = snapshot->info.loaded_count;
    report->old_ids =
        wbi_arena_alloc(&report->memory, &report->allocator, 2 * report->loaded_count * sizeof(wb_entity));
    n->firsts = wbi_load_alloc(load, snapshot->chunks.count * sizeof *n->firsts);
    if (!report->old_ids || !n->firsts) return WB_ERROR_MEMORY;
    report->new_ids = report->old_ids + report->loaded_count;
    for (uint32_t c = 0; c < snapshot->chunks.count; c++) {
        WBI_TRY(wbi_load_stage(load, snapshot->chunks.items[c], snapshot->chunks.items[c]->loaded.bits.words));
        WBI_TRY(list_chunk(n, snapshot->chunks.items[c]));
    }
    WBI_TRY(choose_ids(n));
    return for_each_column(n, prepare_column);
}

static wb_status commit(newcomers *n) {
    wbi_world *world = n->load->world;
    const wbi_report *report = n->load->report;
    for (uint32_t i = 0; i < n->reservation.picks.count; i++)
        wbi_slots_take(&world->storage, &n->reservation.picks.items[i], NULL);
    for_each_column(n, fill_column);
    wbi_load_unstage(n->load);
    wbi_change_begin(world);
    for (uint64_t i = 0, count = wbi_load_is_heard(world) ? report->id_count : 0; i < count; i++) {
        wb_entity entity = report->new_ids[i];
        wbi_notify_entity(world, world->storage.chunks.items[wbi_chunk_index_of(entity)], wbi_row_of(entity),
                          WBI_ON_ADD, WB_REASON_LOAD);
    }
    return wbi_change_end(world);
}

static void cancel(newcomers *n) {
    wbi_storage *storage = &n->load->world->storage;
    wbi_reservation_cancel(storage, &n->reservation);
    for (uint32_t i = 0; i < n->registered.count; i++) {
        wbi_cluster *cluster = &storage->clusters.items[n->registered.items[i]];
        wbi_pools_drop(storage, cluster);
        cluster->state = WB_CLUSTER_UNREGISTERED;
    }
}

wb_status wbi_load_as_new(wbi_load *load) {
    newcomers n = {.load = load};
    wb_status status = prepare(&n);
    if (status == WB_OK) {
        status = commit(&n);
    } else {
        cancel(&n);
    }
    wbi_reservation_free(&load->world->storage, &n.reservation);
    wbi_array_free(&load->world->allocator, &n.parties);
    wbi_array_free(&load->world->allocator, &n.registered);
    return status;
}

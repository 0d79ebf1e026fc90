// Moving entities to another cluster: plan and allocate; rewrite the references where they lie; then move the rows.
#include "snapshot/transfer.h"

#include "reflect/value.h"
#include "storage/chunk.h"
#include "storage/links.h"
#include "world/relation.h"
#include "world/replace.h"

// A value that mentions a moving entity. Without a column it is a resource or an event.
typedef struct mention {
    const wbi_type *type;
    wbi_column *column;
    uint32_t row;
    void *value;
} mention;

typedef struct transfer {
    wbi_world *world;
    wbi_report *report; // Its ids are the plan.
    wbi_entities family;
    wbi_reservation reservation;
    WBI_ARRAY(mention) mentions;
    wbi_map considered; // Lists of targets, by relation and slot: one may hold any number of the movers.
} transfer;

static wbi_chunk *chunk_of(const transfer *t, wb_entity entity) {
    return t->world->storage.chunks.items[wbi_chunk_index_of(entity)];
}

static wb_type kind_of(const transfer *t, wb_entity entity) {
    return chunk_of(t, entity)->kinds[wbi_row_of(entity) / 64];
}

static wb_entity new_id_of(void *user, wb_entity entity) {
    wb_entity moved = wbi_report_new_id(((const transfer *)user)->report, entity);
    return moved ? moved : entity;
}

// Reserves slots for all that move and are of the same kind as number `first`, and notes the ids that they will get.
static wb_status place_kind(transfer *t, uint32_t first, uint32_t cluster) {
    wbi_report *plan = t->report;
    wb_type kind = kind_of(t, plan->old_ids[first]);
    uint32_t count = 0;
    for (uint32_t i = first; i < plan->id_count; i++)
        count += !plan->new_ids[i] && kind_of(t, plan->old_ids[i]) == kind;
    uint32_t next_pick = t->reservation.picks.count;
    WBI_TRY(wbi_slots_reserve(&t->world->storage, &t->reservation, cluster, kind, count));
    wbi_pick pick = {0};
    for (uint32_t i = first; i < plan->id_count; i++) {
        if (plan->new_ids[i] || kind_of(t, plan->old_ids[i]) != kind) continue;
        if (!pick.rows) pick = t->reservation.picks.items[next_pick++];
        plan->new_ids[i] = wbi_entity_at(pick.chunk, pick.block * 64 + wbi_take_bit(&pick.rows)) + ((uint64_t)1 << 32);
    }
    return WB_OK;
}

static wb_status reserve_columns(const transfer *t, wb_entity from, wb_entity to) {
    const wbi_chunk *chunk = chunk_of(t, from);
    for (uint32_t i = 0; i < chunk->columns.count; i++) {
        const wbi_column *old = chunk->columns.items[i];
        if (!wbi_row_in(old->present.words, wbi_row_of(from))) continue;
        wbi_column *column = wbi_column_reserve(&t->world->storage, chunk_of(t, to), old->store->id,
                                                wbi_row_of(to) / 64, wbi_bit(wbi_row_of(to)));
        if (!column) return WB_ERROR_MEMORY;
        if (wbi_column_is_disabled(old, wbi_row_of(from)))
            WBI_TRY(wbi_column_reserve_disabled(&t->world->storage, column));
    }
    return WB_OK;
}

static wb_status place(transfer *t, uint32_t cluster) {
    wbi_report *plan = t->report;
    uint64_t size = (uint64_t)t->family.count * sizeof(wb_entity);
    plan->old_ids = wbi_arena_copy(&plan->memory, &plan->allocator, t->family.items, size);
    plan->new_ids = wbi_arena_copy(&plan->memory, &plan->allocator, NULL, size);
    if (!plan->old_ids || !plan->new_ids) return WB_ERROR_MEMORY;
    plan->loaded_count = plan->id_count = t->family.count;
    wbi_sort_by_slot(plan->old_ids, t->family.count);
    for (uint32_t i = 0; i < plan->id_count; i++) {
        if (chunk_of(t, plan->old_ids[i])->cluster == cluster) plan->new_ids[i] = plan->old_ids[i];
    }
    for (uint32_t i = 0; i < plan->id_count; i++) {
        if (!plan->new_ids[i]) WBI_TRY(place_kind(t, i, cluster));
        if (plan->new_ids[i] != plan->old_ids[i]) WBI_TRY(reserve_columns(t, plan->old_ids[i], plan->new_ids[i]));
    }
    return WB_OK;
}

static wb_entity unchanged(void *user, wb_entity entity) {
    (void)user;
    return entity;
}

// Notes a value if it has to be rewritten, and makes its lists its own so that rewriting needs no memory.
static wb_status consider(transfer *t, mention found) {
    wbi_heap *heap = &t->world->heap;
    if (!wbi_value_would_change(heap, found.type, found.column ? wbi_column_cell(found.column, found.row) : found.value,
                                new_id_of, t))
        return WB_OK;
    WBI_TRY(wbi_array_expect(&t->world->allocator, &t->mentions, 1));
    if (found.column) found.value = wbi_column_cell(found.column, found.row);
    wbi_array_push(&t->mentions, found);
    wb_status status = wbi_value_map_entities(heap, found.type, found.value, unchanged, NULL);
    if (found.column && found.column->loans) wbi_loans_update(found.column, found.row);
    return status;
}

static wb_status consider_link(transfer *t, wb_entity source, wb_type relation) {
    wbi_column *column = chunk_of(t, source)->by_type.items[relation];
    if (column->flags & WBI_OWNS) {
        uint64_t key = (uint64_t)relation << 32 | (uint32_t)source;
        if (wbi_map_get(&t->considered, key)) return WB_OK;
        WBI_TRY(wbi_map_expect(&t->considered, &t->world->allocator, 1));
        wbi_map_put(&t->considered, key, column);
    }
    return consider(t, (mention){column->store->type, column, wbi_row_of(source), NULL});
}

static wb_status find_links(transfer *t) {
    const wbi_storage *storage = &t->world->storage;
    for (uint32_t i = 0; i < t->report->id_count; i++) {
        for (const wbi_sources *set = wbi_sources_first(storage, t->report->old_ids[i]); set; set = set->next) {
            WBI_TRY(wbi_array_reserve(storage->allocator, &t->family, set->count)); // Scratch by now.
            wbi_sources_list(storage, set, t->family.items, set->count);
            for (uint32_t s = 0; s < set->count; s++) {
                WBI_TRY(consider_link(t, t->family.items[s], set->relation));
            }
        }
    }
    return WB_OK;
}

static wb_status find_fields(transfer *t, const wbi_type *type) {
    wbi_world *world = t->world;
    const wbi_store *store = world->storage.stores.items[type->id];
    for (uint32_t index = 0; store && index < world->storage.chunks.count; index++) {
        if (!wbi_bitset_has(&store->chunks, index)) continue;
        wbi_column *column = world->storage.chunks.items[index]->by_type.items[type->id];
        WBI_EACH_ROW(row, &column->present) WBI_TRY(consider(t, (mention){type, column, row, NULL}));
    }
    wbi_resource *resource = wbi_map_get(&world->resources.by_type, type->id);
    return resource ? consider(t, (mention){.type = type, .value = resource->value}) : WB_OK;
}

static wb_status plan(transfer *t, const wb_entity *entities, uint32_t count, uint32_t cluster) {
    wbi_world *world = t->world;
    WBI_TRY(wbi_family_list(world, entities, count, &t->family));
    WBI_TRY(place(t, cluster));
    wbi_storage_flush(&world->storage);
    WBI_TRY(find_links(t));
    for (wb_type id = WB_FIRST_USER_TYPE; id < world->registry.types.count; id++) {
        const wbi_type *type = world->registry.types.items[id];
        if (type->holds_entities && !wbi_type_is_relation(type)) WBI_TRY(find_fields(t, type));
    }
    return WB_OK;
}

static void note_stale(const transfer *t, const char *holder) {
    wbi_error_format(WB_PARTIAL_CASCADE, "the entities were transferred, but a %s still holds old ids: %s", holder,
                     wbi_error_message());
    wbi_cascade_fail(&t->world->cascade);
}

// It needs memory only for a list that an observer has just copied, and for those of pending events.
static void rewrite_value(transfer *t, const wbi_type *type, void *value) {
    if (wbi_value_map_entities(&t->world->heap, type, value, new_id_of, t) != WB_OK) note_stale(t, type->desc.name);
}

static void rewrite(transfer *t, const mention *found) {
    wbi_storage *storage = &t->world->storage;
    wbi_column *column = found->column;
    bool is_link = column && column->flags & WBI_LINKS;
    if (is_link) wbi_links_remove_row(storage, column, found->row);
    rewrite_value(t, found->type, found->value);
    if (!column) {
        wbi_resource_rewrite(wbi_resource_of(t->world, found->type->id));
        return;
    }
    if (is_link) {
        uint32_t count;
        const wb_entity *targets = wbi_targets_of(storage, column, found->row, &count);
        wbi_sort_by_slot((wb_entity *)targets, count);
        wbi_links_add_row(storage, column, found->row);
        column->chunk->version++;
    }
    if (column->loans) wbi_loans_update(column, found->row);
    wbi_marks_add(column, WBI_CHANGED, found->row / 64, wbi_bit(found->row));
}

static void rewrite_events(transfer *t) {
    const wbi_map *channels = &t->world->channels.by_type;
    for (uint32_t i = 0; i < channels->capacity; i++) {
        const wbi_channel *channel = channels->entries[i].value;
        for (uint32_t e = 0; channel && channel->kept.type->holds_entities && e < channel->kept.count; e++) {
            rewrite_value(t, channel->kept.type, wbi_events_at(&channel->kept, e));
        }
    }
}

static void move(const transfer *t, wb_entity from, wb_entity to) {
    wbi_chunk *chunk = chunk_of(t, from);
    for (uint32_t i = 0; i < chunk->columns.count; i++) {
        const wbi_column *old = chunk->columns.items[i];
        if (!wbi_row_in(old->present.words, wbi_row_of(from))) continue;
        wbi_column *column = chunk_of(t, to)->by_type.items[old->store->id];
        wbi_column_insert(&t->world->storage, column, wbi_row_of(to) / 64, wbi_bit(wbi_row_of(to)),
                          wbi_column_read(old, wbi_row_of(from)), 0);
        wbi_column_set_enabled(column, wbi_row_of(to), !wbi_column_is_disabled(old, wbi_row_of(from)));
    }
    wbi_objects_move(t->world, from, to);
    wbi_erase(t->world, chunk, wbi_row_of(from));
}

static void tell(const transfer *t, const wb_entity *ids, wbi_moment moment, uint32_t reason) {
    for (uint32_t i = 0; i < t->report->id_count; i++) {
        if (t->report->old_ids[i] != t->report->new_ids[i])
            wbi_notify_entity(t->world, chunk_of(t, ids[i]), wbi_row_of(ids[i]), moment, reason);
    }
}

static wb_status carry_out(transfer *t) {
    wbi_world *world = t->world;
    const wbi_report *ids = t->report;
    wbi_change_begin(world);
    world->epoch++;
    world->replacing = true;
    tell(t, ids->old_ids, WBI_ON_REMOVE, WB_REASON_UNLOAD);
    world->replacing = false;
    wbi_storage_flush(&world->storage);
    for (uint32_t i = 0; i < t->reservation.picks.count; i++)
        wbi_slots_take(&world->storage, &t->reservation.picks.items[i], NULL);
    for (uint32_t i = 0; i < t->mentions.count; i++) rewrite(t, &t->mentions.items[i]);
    rewrite_events(t);
    if (world->remap && world->remap(world, new_id_of, t) != WB_OK) note_stale(t, "resource of the app");
    for (uint32_t i = 0; i < ids->id_count; i++) {
        if (ids->old_ids[i] != ids->new_ids[i]) move(t, ids->old_ids[i], ids->new_ids[i]);
    }
    tell(t, ids->new_ids, WBI_ON_ADD, WB_REASON_LOAD);
    return wbi_change_end(world);
}

wb_status wbi_transfer(wbi_world *world, const wb_entity *entities, uint32_t count, uint32_t cluster,
                       wbi_report *report) {
    WBI_TRY(wbi_world_check_idle(world, "transfer entities"));
    WBI_TRY(wbi_entities_check(world, entities, count, false));
    if (!wbi_cluster_get(&world->storage, cluster)) return WB_ERROR_MISSING;
    if (count == 0) return WB_OK;
    transfer t = {.world = world, .report = report};
    wb_status status = plan(&t, entities, count, cluster);
    if (status == WB_OK) {
        status = carry_out(&t);
    } else {
        wbi_reservation_cancel(&world->storage, &t.reservation);
    }
    wbi_reservation_free(&world->storage, &t.reservation);
    wbi_array_free(&world->allocator, &t.family);
    wbi_array_free(&world->allocator, &t.mentions);
    wbi_map_free(&t.considered, &world->allocator);
    return status;
}

// Creating entities: reserve slots and columns, which can fail; then fill them; then tell the listeners.
#include "world/spawn.h"

#include "base/descriptor.h"
#include "storage/chunk.h"
#include "storage/links.h"
#include "world/component.h"
#include "world/notify.h"
#include "world/replace.h"

typedef struct order {
    const wb_place *place;
    const wb_type *types;
    const void *const *values;
    const uint32_t *strides;
    uint32_t count;
    wb_entity original; // Of a clone, whose types may include relations; else 0.
} order;

wb_status wbi_place_read(wb_place *place, const wb_place *given) {
    WBI_TRY(wbi_descriptor_read(wb_place, place, given));
    if (place->flags & ~(uint32_t)(WB_PLACE_IN_CHUNK | WB_PLACE_IN_CLUSTER))
        return wbi_fail(WB_ERROR_DESCRIPTOR, "the place has unknown flags, 0x%x", place->flags);
    bool in_chunk = place->flags & WB_PLACE_IN_CHUNK;
    if (in_chunk && place->entity)
        return wbi_fail(WB_ERROR_ARGUMENT, "the place has both a chunk and an id: the id says its chunk");
    if (in_chunk && place->chunk > WB_MAX_CHUNK)
        return wbi_fail(WB_ERROR_RANGE, "chunk %u is over WB_MAX_CHUNK", place->chunk);
    return WB_OK;
}

wb_status wbi_spawn_check_types(const wbi_world *world, const wb_type *types, uint32_t count) {
    if (count && !types) return wbi_fail(WB_ERROR_ARGUMENT, "the array of %u types is null", count);
    for (uint32_t i = 0; i < count; i++) {
        const wbi_type *type = wbi_registry_get(&world->registry, types[i], WBI_ADDABLE);
        if (!type) return WB_ERROR_TYPE;
        for (uint32_t j = 0; j < i; j++) {
            if (types[j] == types[i])
                return wbi_fail(WB_ERROR_ARGUMENT, "%s is given twice for one entity: keep one", type->desc.name);
        }
    }
    return WB_OK;
}

static wb_status reserve_slots(wbi_world *world, const wb_place *place, uint32_t count) {
    wbi_storage *storage = &world->storage;
    wbi_reservation *reservation = &world->scratch.reservation;
    wb_type kind = place->kind ? place->kind : WB_DEFAULT_KIND;
    if (!wbi_registry_get(&world->registry, kind, WBI_CATEGORY(KIND))) return WB_ERROR_TYPE;
    if (place->entity) {
        WBI_TRY(wbi_cluster_ensure(storage, place->cluster));
        return wbi_slots_reserve_id(storage, reservation, place->cluster, kind, place->entity);
    }
    if (place->flags & WB_PLACE_IN_CHUNK) return wbi_slots_reserve_in(storage, reservation, place->chunk, kind, count);
    uint32_t cluster = place->flags & WB_PLACE_IN_CLUSTER ? place->cluster : wbi_world_place(world, place->cluster);
    if (!wbi_cluster_get(storage, cluster)) return WB_ERROR_MISSING;
    return wbi_slots_reserve(storage, reservation, cluster, kind, count);
}

static bool was_disabled(const wbi_world *world, const order *wanted, wb_type type) {
    if (!wanted->original) return false;
    const wbi_chunk *chunk = world->storage.chunks.items[wbi_chunk_index_of(wanted->original)];
    return wbi_column_is_disabled(chunk->by_type.items[type], wbi_row_of(wanted->original));
}

static wb_status reserve_columns(wbi_world *world, const order *wanted, const wbi_pick *pick) {
    for (uint32_t t = 0; t < wanted->count; t++) {
        wbi_column *column =
            wbi_column_reserve(&world->storage, pick->chunk, wanted->types[t], pick->block, pick->rows);
        if (!column) return WB_ERROR_MEMORY;
        if (was_disabled(world, wanted, wanted->types[t]))
            WBI_TRY(wbi_column_reserve_disabled(&world->storage, column));
    }
    return WB_OK;
}

static size_t stride_of(const wbi_world *world, const order *wanted, uint32_t t) {
    return wanted->strides ? wanted->strides[t] : world->registry.types.items[wanted->types[t]]->size;
}

// The value of type number `t` for entity number `index`.
static const void *value_of(const wbi_world *world, const order *wanted, uint32_t t, size_t index) {
    const uint8_t *first = wanted->values ? wanted->values[t] : NULL;
    return first ? first + index * stride_of(world, wanted, t) : NULL;
}

static void fill(wbi_world *world, const order *wanted, const wbi_pick *pick, size_t index) {
    for (uint32_t t = 0; t < wanted->count; t++) {
        wbi_column *column = pick->chunk->by_type.items[wanted->types[t]];
        wbi_column_insert(&world->storage, column, pick->block, pick->rows, value_of(world, wanted, t, index),
                          stride_of(world, wanted, t));
        if (was_disabled(world, wanted, wanted->types[t]))
            wbi_column_set_enabled(column, pick->block * 64 + wbi_lowest_bit(pick->rows), false);
    }
}

static wb_status announce(wbi_world *world, const order *wanted, const wb_entity *ids, uint32_t count) {
    wbi_change_begin(world);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = wbi_row_of(ids[i]);
        wbi_chunk *chunk = wbi_chunk_if(&world->storage, ids[i], WBI_LOADED);
        if (!chunk) continue;
        wbi_notify_kind(world, chunk, row, WBI_ON_ADD, WB_REASON_CHANGE);
        for (uint32_t t = 0; t < wanted->count; t++) {
            wbi_column *column = wbi_column_having(chunk, row, wanted->types[t]);
            if (column) wbi_notify_value(world, column, row, WBI_ON_ADD, WB_REASON_CHANGE);
        }
    }
    return wbi_change_end(world);
}

static bool is_heard(const wbi_world *world, const order *wanted) {
    wb_type kind = wanted->place->kind ? wanted->place->kind : WB_DEFAULT_KIND;
    uint32_t flags = world->storage.stores.items[kind]->flags;
    for (uint32_t t = 0; t < wanted->count; t++) flags |= world->storage.stores.items[wanted->types[t]]->flags;
    return flags & (WBI_HEARS_ADD | WBI_LINKS);
}

// Queues what a clone has beyond its values.
static wb_status defer_extras(wbi_world *world, const order *wanted, wb_entity entity) {
    wbi_command_list *queue = &world->cascade.queue;
    const wbi_chunk *chunk = world->storage.chunks.items[wbi_chunk_index_of(wanted->original)];
    for (uint32_t t = 0; t < wanted->count; t++) {
        const wbi_column *column = chunk->by_type.items[wanted->types[t]];
        uint32_t count = 0;
        const wb_entity *targets = column->flags & WBI_LINKS
                                       ? wbi_targets_of(&world->storage, column, wbi_row_of(wanted->original), &count)
                                       : NULL;
        for (uint32_t i = 0; i < count; i++) {
            WBI_TRY(wbi_record(world, queue, (wbi_command){WB_COMMAND_LINK, .entity = entity, .target = targets[i]},
                               wanted->types[t], NULL));
        }
        if (!was_disabled(world, wanted, wanted->types[t])) continue;
        WBI_TRY(
            wbi_record(world, queue, (wbi_command){WB_COMMAND_SET_ENABLED, .entity = entity}, wanted->types[t], NULL));
    }
    return WB_OK;
}

// Queues the components of the entities that a pick is about to become.
static wb_status defer_filling(wbi_world *world, const order *wanted, const wbi_pick *pick, size_t index) {
    wbi_command_list *queue = wbi_cascade_queue(&world->cascade);
    for (uint64_t rows = pick->rows; rows; index++) {
        wb_entity next = wbi_entity_at(pick->chunk, pick->block * 64 + wbi_take_bit(&rows)) + ((uint64_t)1 << 32);
        wb_entity entity = wanted->place->entity ? wanted->place->entity : next;
        WBI_TRY(wbi_record(world, queue, (wbi_command){WBI_COMMAND_FURNISH, .entity = entity}, 0, NULL));
        for (uint32_t t = 0; t < wanted->count; t++) {
            if (world->storage.stores.items[wanted->types[t]]->flags & WBI_LINKS) continue;
            WBI_TRY(wbi_record(world, queue, (wbi_command){.op = WB_COMMAND_WITH}, wanted->types[t],
                               value_of(world, wanted, t, index)));
        }
        if (wanted->original) WBI_TRY(defer_extras(world, wanted, entity));
    }
    return WB_OK;
}

static uint32_t size_of(const wbi_pick *pick) {
    return pick->rows == UINT64_MAX ? 64 : wbi_count_bits(pick->rows);
}

// A clone's links are copied unchecked, and here they might lead to a dead id, or round to the clone itself.
static wb_status meet_waiting_links(wbi_world *world, const order *wanted) {
    bool is_awaited;
    WBI_TRY(wbi_queue_skipped_deaths(world, wanted->place->entity, &is_awaited));
    for (uint32_t t = 0; is_awaited && t < wanted->count; t++) {
        if (!(world->storage.stores.items[wanted->types[t]]->flags & WBI_LINKS)) continue;
        return wbi_fail(WB_ERROR_EXISTS,
                        "links wait for the slot of entity %" PRIu64
                        ", so a clone with links cannot take it: spawn it, and then link it",
                        wanted->place->entity);
    }
    return WB_OK;
}

static wb_status reserve(wbi_world *world, const order *wanted, uint32_t entity_count) {
    WBI_TRY(reserve_slots(world, wanted->place, entity_count));
    if (wanted->place->entity) WBI_TRY(meet_waiting_links(world, wanted));
    const wbi_reservation *reservation = &world->scratch.reservation;
    size_t index = 0;
    for (uint32_t i = 0; i < reservation->picks.count; i++) {
        const wbi_pick *pick = &reservation->picks.items[i];
        WBI_TRY(wbi_world_defers(world) ? defer_filling(world, wanted, pick, index)
                                        : reserve_columns(world, wanted, pick));
        index += size_of(pick);
    }
    return WB_OK;
}

// How many of the picks from number `first` on are whole blocks that follow one another in a chunk.
static uint32_t whole_blocks_at(const wbi_reservation *reservation, uint32_t first) {
    const wbi_pick *picks = reservation->picks.items + first;
    uint32_t count = 0;
    while (first + count < reservation->picks.count && picks[count].rows == UINT64_MAX &&
           picks[count].chunk == picks->chunk && picks[count].block == picks->block + count)
        count++;
    return count;
}

static void fill_blocks(wbi_world *world, const order *wanted, const wbi_pick *first, uint32_t count, size_t index) {
    for (uint32_t t = 0; t < wanted->count; t++) {
        wbi_column_insert_blocks(&world->storage, first->chunk->by_type.items[wanted->types[t]], first->block, count,
                                 value_of(world, wanted, t, index), stride_of(world, wanted, t));
    }
}

static void commit(wbi_world *world, const order *wanted, wb_entity *ids) {
    wbi_reservation *reservation = &world->scratch.reservation;
    wb_entity given = wanted->place->entity;
    if (given) {
        wbi_chunk *chunk = reservation->picks.items[0].chunk;
        wbi_cluster *cluster = &world->storage.clusters.items[chunk->cluster];
        if (cluster->state == WB_CLUSTER_UNREGISTERED) cluster->state = WB_CLUSTER_ACTIVE;
        chunk->stamps[wbi_row_of(given)] = (uint32_t)((given >> 32) - 1) * 4;
    }
    size_t index = 0;
    for (uint32_t i = 0; i < reservation->picks.count;) {
        const wbi_pick *first = &reservation->picks.items[i];
        uint32_t whole = whole_blocks_at(reservation, i);
        size_t start = index;
        for (uint32_t end = i + WBI_MAX(whole, 1); i < end; i++) {
            wbi_slots_take(&world->storage, &reservation->picks.items[i], ids ? ids + index : NULL);
            index += size_of(&reservation->picks.items[i]);
        }
        if (wbi_world_defers(world)) continue;
        if (whole) {
            fill_blocks(world, wanted, first, whole, start);
        } else {
            fill(world, wanted, first, start);
        }
    }
    wbi_reservation_finish(&world->storage, reservation);
}

wb_status wbi_spawn_check_moment(const wbi_world *world) {
    if (!world->replacing) return WB_OK;
    return wbi_fail(WB_ERROR_BUSY, "cannot create an entity while hearing of what a load, a restore or a transfer "
                                   "takes away: record a command");
}

static wb_status create(wbi_world *world, const order *wanted, wb_entity *entities, uint32_t entity_count) {
    WBI_TRY(wbi_spawn_check_moment(world));
    uint32_t queued = world->cascade.queue.commands.count;
    wb_status status = reserve(world, wanted, entity_count);
    bool heard = status == WB_OK && !wbi_world_defers(world) && is_heard(world, wanted);
    wb_entity *ids = entities;
    if (heard && !ids) ids = wbi_alloc(&world->allocator, (uint64_t)entity_count * sizeof *ids);
    if (heard && !ids) status = WB_ERROR_MEMORY;
    if (status != WB_OK) {
        wbi_reservation_cancel(&world->storage, &world->scratch.reservation);
        wbi_command_list_truncate(world, &world->cascade.queue, queued);
        return status;
    }
    commit(world, wanted, ids);
    if (heard) status = announce(world, wanted, ids, entity_count);
    if (!heard && wanted->place->entity) status = wbi_cascade_settle(world);
    if (ids != entities) wbi_free(&world->allocator, ids);
    return status;
}

wb_status wbi_spawn_many(wbi_world *world, const wb_place *place, const wb_type *types, const void *const *values,
                         const uint32_t *strides, uint32_t count, wb_entity *entities, uint32_t entity_count) {
    WBI_TRY(wbi_world_check_changeable(world));
    WBI_TRY(wbi_spawn_check_types(world, types, count));
    if (place->entity && entity_count != 1)
        return wbi_fail(WB_ERROR_ARGUMENT, "a given id can create only one entity, not %u", entity_count);
    return create(world, &(order){place, types, values, strides, count, 0}, entities, entity_count);
}

WBI_NOINLINE static wb_status spawn_slowly(wbi_world *world, const wb_place *given, const wb_type *types,
                                           const void *const *values, uint32_t count, wb_entity *entity) {
    wb_place place;
    wb_entity unwanted;
    WBI_TRY(wbi_place_read(&place, given));
    return wbi_spawn_many(world, &place, types, values, NULL, count, entity ? entity : &unwanted, 1);
}

// The entry to take a slot from, if the place is an ordinary one whose pool has a free slot and whose kind has no hook.
WBI_INLINE const wbi_pool_entry *ready_entry(const wbi_world *world, const wb_place *place) {
    wb_type kind = WB_DEFAULT_KIND;
    uint32_t cluster = 0;
    if (WBI_UNLIKELY(place)) {
        if (place->struct_size != sizeof *place || place->flags || place->entity ||
            place->cluster >= world->storage.clusters.capacity)
            return NULL;
        if (place->kind) kind = place->kind;
        cluster = place->cluster;
    }
    wbi_pool *pool = wbi_pool_of(&world->storage.clusters.items[wbi_world_place(world, cluster)], kind);
    return pool && !(world->gate | (world->storage.stores.items[kind]->flags & WBI_HEARS_ADD)) ? wbi_pool_first(pool)
                                                                                               : NULL;
}

// Gives one free row of a block a value of each type, and says whether it could: each needs a plain column, and must
// come once. Otherwise it leaves the row without any.
WBI_INLINE bool fill_plainly(const wbi_pick *pick, size_t row, const wb_type *types, const void *const *values,
                             uint32_t count) {
    for (size_t t = 0; t < count; t++) {
        wbi_column *column = wbi_column_of(pick->chunk, types[t]);
        if (WBI_UNLIKELY(!column || column->flags & (WBI_NOT_PLAIN | WBI_HEARS_ADD) ||
                         column->present.words[pick->block] & pick->rows)) {
            while (t--) wbi_presence_remove(pick->chunk->by_type.items[types[t]], pick->block, pick->rows);
            return false;
        }
        wbi_presence_add(column, pick->block, pick->rows);
        wbi_plain_write(column, row, WBI_LIKELY(values) ? values[t] : NULL);
    }
    return true;
}

wb_status wbi_spawn(wbi_world *world, const wb_place *place, const wb_type *types, const void *const *values,
                    uint32_t count, wb_entity *entity) {
    const wbi_pool_entry *entry = ready_entry(world, place);
    if (WBI_UNLIKELY(!entry || (WBI_UNLIKELY(!types) && count) || entry->chunk->loaded.flags))
        return spawn_slowly(world, place, types, values, count, entity);
    wbi_chunk *chunk = entry->chunk;
    uint32_t block = wbi_lowest_bit(entry->open);
    uint64_t free_rows = wbi_free_rows(chunk, block);
    const wbi_pick pick = {chunk, free_rows & (0 - free_rows), block};
    uint32_t row = block * 64 + wbi_lowest_bit(free_rows);
    if (WBI_UNLIKELY(!fill_plainly(&pick, row, types, values, count)))
        return spawn_slowly(world, place, types, values, count, entity);
    wbi_slots_occupy(chunk, block, pick.rows);
    world->storage.loaded_count++;
    chunk->stamps[row] += 4 + WBI_LOADED;
    if (entity) *entity = wbi_entity_at(chunk, row);
    return WB_OK;
}

wb_status wbi_furnish(wbi_world *world, wb_entity entity, const wb_type *types, const void *const *values,
                      uint32_t count) {
    wbi_chunk *chunk = wbi_loaded_chunk(world, entity);
    if (!chunk) return wbi_error_status();
    const order wanted = {.types = types, .values = values, .count = count};
    const wbi_pick pick = {chunk, wbi_bit(wbi_row_of(entity)), wbi_row_of(entity) / 64};
    for (uint32_t t = 0; t < count; t++) {
        // An earlier queued change got to the id first, which takes guessing it.
        if (wbi_column_having(chunk, wbi_row_of(entity), types[t]))
            return wbi_fail(WB_ERROR_EXISTS, "entity %" PRIu64 " was changed before its spawn was complete", entity);
    }
    WBI_TRY(reserve_columns(world, &wanted, &pick));
    fill(world, &wanted, &pick, 0);
    return announce(world, &wanted, &entity, 1);
}

wb_status wbi_clone(wbi_world *world, wb_entity original, const wb_place *given, wb_entity *entity) {
    WBI_TRY(wbi_world_check_changeable(world));
    const wbi_chunk *chunk = wbi_loaded_chunk(world, original);
    if (!chunk) return wbi_error_status();
    uint32_t row = wbi_row_of(original);
    wb_place place;
    WBI_TRY(wbi_place_read(&place, given));
    if (!given) place.cluster = chunk->cluster;
    if (!place.kind) place.kind = chunk->kinds[row / 64];
    // Not the world's scratch: an observer may clone while the spawn that it observes is using that.
    const void **values =
        (const void **)wbi_alloc(&world->allocator, chunk->columns.count * (sizeof(void *) + sizeof(wb_type)));
    if (!values) return WB_ERROR_MEMORY;
    wb_type *types = (wb_type *)(values + chunk->columns.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < chunk->columns.count; i++) {
        const wbi_column *column = chunk->columns.items[i];
        if (!wbi_row_in(column->present.words, row)) continue;
        types[count] = column->store->id;
        values[count++] = wbi_column_read(column, row);
    }
    wb_status status = create(world, &(order){&place, types, values, NULL, count, original}, entity, 1);
    wbi_free(&world->allocator, (const void *)values);
    return status;
}

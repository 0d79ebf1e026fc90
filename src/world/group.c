// Cloning a group: choose the ids, stage the values and reserve the columns, which can fail; then fill and announce.
#include "world/group.h"

#include "reflect/list.h"
#include "storage/chunk.h"
#include "storage/links.h"
#include "world/notify.h"
#include "world/spawn.h"

enum { SMALL_GROUP = 8, STACK_BYTES = 2048 };

static wb_status check(const wbi_group *group) {
    const wb_group_desc *desc = group->desc;
    const wbi_world *world = group->world;
    WBI_TRY(wbi_world_check_changeable(world));
    WBI_TRY(wbi_spawn_check_moment(world));
    if (!desc->members || !desc->member_count) return wbi_fail(WB_ERROR_ARGUMENT, "the group has no members");
    if (desc->override_count) WBI_REQUIRE(desc->overrides);
    if (desc->omitted_count) WBI_REQUIRE(desc->omitted);
    if ((uint64_t)desc->member_count * group->count > UINT32_MAX)
        return wbi_fail(WB_ERROR_FULL, "%u copies of %u entities are more than a world holds", group->count,
                        desc->member_count);
    if (!wbi_cluster_get(&world->storage, wbi_world_place(world, desc->cluster))) return WB_ERROR_MISSING;
    return !desc->parent || wbi_alive_chunk(world, desc->parent) ? WB_OK : wbi_error_status();
}

static wb_status list_members(wbi_group *group) {
    const wb_group_desc *desc = group->desc;
    bool indexed = desc->member_count > SMALL_GROUP;
    if (indexed) WBI_TRY(wbi_map_expect(&group->index, &group->world->allocator, desc->member_count));
    for (uint32_t m = 0; m < desc->member_count; m++) {
        wb_entity original = desc->members[m];
        const wbi_chunk *chunk = wbi_loaded_chunk(group->source, original);
        if (!chunk) return wbi_error_status();
        const wbi_type *kind =
            wbi_group_type(group, group->source->registry.types.items[chunk->kinds[wbi_row_of(original) / 64]]);
        if (!kind) return WB_ERROR_MISMATCH;
        if (wbi_group_find(group, original) < m)
            return wbi_fail(WB_ERROR_ARGUMENT, "entity %" PRIu64 " is listed twice in the group: keep one", original);
        group->members[m].kind = kind->id;
        if (indexed) wbi_map_put(&group->index, original, &group->members[m]);
    }
    return WB_OK;
}

// Takes one row out of a pick, or a whole block if there is room, and writes the ids that those will get.
static uint32_t foresee_ids(wbi_pick *pick, wb_entity *restrict ids, uint32_t room) {
    const uint64_t next_generation = (uint64_t)1 << 32;
    uint32_t first = pick->block * 64;
    if (pick->rows != UINT64_MAX || room < 64) {
        *ids = wbi_entity_at(pick->chunk, first + wbi_take_bit(&pick->rows)) + next_generation;
        return 1;
    }
    const uint32_t *stamps = &pick->chunk->stamps[first];
    uint64_t slot = (uint64_t)pick->chunk->index * WBI_ROWS + first;
    for (uint64_t i = 0; i < 64; i++) ids[i] = ((uint64_t)(stamps[i] >> 2) << 32) + next_generation + slot + i;
    pick->rows = 0;
    return 64;
}

// Reserves the slots for the members from `first` on that have its kind, and works out the ids that they will get.
static wb_status place_kind(wbi_group *group, uint32_t first) {
    wbi_world *world = group->world;
    wbi_reservation *reservation = &world->scratch.reservation;
    wb_type kind = group->members[first].kind;
    uint32_t total = 0;
    for (uint32_t m = first; m < group->desc->member_count; m++)
        total += group->members[m].kind == kind ? group->count : 0;
    uint32_t next_pick = reservation->picks.count;
    WBI_TRY(wbi_slots_reserve(&world->storage, reservation, wbi_world_place(world, group->desc->cluster), kind, total));
    wbi_pick pick = reservation->picks.items[next_pick++];
    for (uint32_t m = first; m < group->desc->member_count; m++) {
        if (group->members[m].kind != kind) continue;
        group->members[m].placed = true;
        wb_entity *ids = group->copies + (size_t)m * group->count;
        for (uint32_t i = 0; i < group->count;) {
            if (!pick.rows) pick = reservation->picks.items[next_pick++];
            i += foresee_ids(&pick, ids + i, group->count - i);
        }
    }
    return WB_OK;
}

// The copies from `*index` on that lie in one block, where their rows ascend. It steps past them.
static wbi_pick next_run(const wbi_group *group, const wb_entity *ids, uint32_t *index) {
    wb_entity first = ids[*index];
    wbi_pick run = {group->world->storage.chunks.items[wbi_chunk_index_of(first)], 0, wbi_row_of(first) / 64};
    if (group->count - *index >= 64 && (uint32_t)ids[*index + 63] / 64 == (uint32_t)first / 64) {
        run.rows = UINT64_MAX;
        *index += 64;
    }
    for (; *index < group->count && (uint32_t)ids[*index] / 64 == (uint32_t)first / 64; ++*index)
        run.rows |= wbi_bit(wbi_row_of(ids[*index]));
    return run;
}

static wb_status reserve_columns(const wbi_group *group, uint32_t m) {
    wbi_storage *storage = &group->world->storage;
    for (uint32_t i = 0; i < group->count;) {
        wbi_pick run = next_run(group, group->copies + (size_t)m * group->count, &i);
        for (const wbi_trait *trait = group->members[m].traits; trait; trait = trait->next) {
            wbi_column *column = wbi_column_reserve(storage, run.chunk, trait->type->id, run.block, run.rows);
            if (!column) return WB_ERROR_MEMORY;
            if (trait->disabled) WBI_TRY(wbi_column_reserve_disabled(storage, column));
        }
    }
    return WB_OK;
}

static const uint8_t *value_of(const wbi_trait *trait, size_t index) {
    return trait->values ? trait->values + index * trait->stride : NULL;
}

// Returns the flags of all that the member is and has.
static uint32_t fill(const wbi_group *group, uint32_t m) {
    wbi_storage *storage = &group->world->storage;
    uint32_t flags = storage->stores.items[group->members[m].kind]->flags;
    for (uint32_t i = 0, first = 0; i < group->count; first = i) {
        wbi_pick run = next_run(group, group->copies + (size_t)m * group->count, &i);
        for (const wbi_trait *trait = group->members[m].traits; trait; trait = trait->next) {
            wbi_column *column = run.chunk->by_type.items[trait->type->id];
            wbi_column_insert(storage, column, run.block, run.rows, value_of(trait, first), trait->stride);
            for (uint64_t rows = trait->disabled ? run.rows : 0; rows;)
                wbi_column_set_enabled(column, run.block * 64 + wbi_take_bit(&rows), false);
            flags |= column->flags;
        }
    }
    return flags;
}

static wb_status defer_extras(wbi_world *world, wb_entity entity, const wbi_trait *trait, const uint8_t *value) {
    wbi_command_list *queue = &world->cascade.queue;
    wb_type type = trait->type->id;
    if (trait->disabled)
        WBI_TRY(wbi_record(world, queue, (wbi_command){WB_COMMAND_SET_ENABLED, .entity = entity}, type, NULL));
    if (!wbi_type_is_relation(trait->type)) return WB_OK;
    uint32_t count = 1;
    if (wbi_type_has(trait->type, WB_TYPE_MANY_TARGETS))
        value = wbi_list_items(&world->heap, wbi_load64(value), wbi_builtin_type(WB_ENTITY), &count);
    for (size_t i = 0; i < count; i++) {
        wb_entity target = wbi_load64(value + i * sizeof target);
        WBI_TRY(
            wbi_record(world, queue, (wbi_command){WB_COMMAND_LINK, .entity = entity, .target = target}, type, NULL));
    }
    return WB_OK;
}

// Inside a callback: queues the components of one copy's members, and then their links.
static wb_status defer_copy(const wbi_group *group, uint32_t index) {
    wbi_world *world = group->world;
    wbi_command_list *queue = wbi_cascade_queue(&world->cascade);
    const wb_entity *ids = group->copies + index;
    for (size_t m = 0; m < group->desc->member_count; m++) {
        WBI_TRY(wbi_record(world, queue, (wbi_command){WBI_COMMAND_FURNISH, .entity = ids[m * group->count]}, 0, NULL));
        for (const wbi_trait *trait = group->members[m].traits; trait; trait = trait->next) {
            if (wbi_type_is_relation(trait->type)) continue;
            WBI_TRY(wbi_record(world, queue, (wbi_command){.op = WB_COMMAND_WITH}, trait->type->id,
                               value_of(trait, index)));
        }
    }
    for (size_t m = 0; m < group->desc->member_count; m++) {
        for (const wbi_trait *trait = group->members[m].traits; trait; trait = trait->next)
            WBI_TRY(defer_extras(world, ids[m * group->count], trait, value_of(trait, index)));
    }
    return WB_OK;
}

static wb_status prepare(wbi_group *group) {
    uint32_t member_count = group->desc->member_count;
    WBI_TRY(list_members(group));
    if (group->count == 0) return WB_OK;
    for (uint32_t m = 0; m < member_count; m++) {
        if (!group->members[m].placed) WBI_TRY(place_kind(group, m));
    }
    WBI_TRY(wbi_traits_stage(group));
    if (wbi_world_defers(group->world)) {
        for (uint32_t i = 0; i < group->count; i++) WBI_TRY(defer_copy(group, i));
    } else {
        for (uint32_t m = 0; m < member_count; m++) WBI_TRY(reserve_columns(group, m));
    }
    return WB_OK;
}

// Returns whether anyone may want to hear of it.
static bool commit(const wbi_group *group) {
    wbi_world *world = group->world;
    wbi_reservation *reservation = &world->scratch.reservation;
    for (uint32_t i = 0; i < reservation->picks.count; i++)
        wbi_slots_take(&world->storage, &reservation->picks.items[i], NULL);
    wbi_reservation_finish(&world->storage, reservation);
    uint32_t flags = 0;
    for (uint32_t m = 0; !wbi_world_defers(world) && m < group->desc->member_count; m++) flags |= fill(group, m);
    return flags & (WBI_HEARS_ADD | WBI_LINKS);
}

static wb_status announce(const wbi_group *group) {
    wbi_world *world = group->world;
    wbi_change_begin(world);
    for (uint32_t i = 0; i < group->count; i++) {
        for (size_t m = 0; m < group->desc->member_count; m++) {
            wb_entity entity = group->copies[m * group->count + i];
            wbi_chunk *chunk = wbi_chunk_if(&world->storage, entity, WBI_LOADED);
            if (chunk) wbi_notify_entity(world, chunk, wbi_row_of(entity), WBI_ON_ADD, WB_REASON_CHANGE);
        }
    }
    return wbi_change_end(world);
}

wb_status wbi_group_clone(wbi_world *world, const wbi_world *source, const wb_group_desc *desc, wb_entity *copies,
                          uint32_t count) {
    _Alignas(16) uint8_t stack[STACK_BYTES];
    wbi_group group = {world, source, desc, copies, count, .memory = {.next = stack, .room = sizeof stack}};
    WBI_TRY(check(&group));
    group.members =
        wbi_arena_copy(&group.memory, &world->allocator, NULL, (uint64_t)desc->member_count * sizeof(wbi_member));
    if (!group.members) return WB_ERROR_MEMORY;
    uint32_t queued = world->cascade.queue.commands.count;
    wb_status status = prepare(&group);
    bool heard = status == WB_OK && commit(&group);
    if (status != WB_OK) {
        wbi_reservation_cancel(&world->storage, &world->scratch.reservation);
        wbi_command_list_truncate(world, &world->cascade.queue, queued);
    }
    wbi_traits_release(&group);
    wbi_map_free(&group.index, &world->allocator);
    wbi_arena_free(&group.memory, &world->allocator);
    return heard ? announce(&group) : status;
}

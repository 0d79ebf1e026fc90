// Catching up on deaths that were missed: by an entity while it was unloaded, or by a world that never saw the ids.
#include "world/replace.h"

#include "storage/links.h"
#include "storage/sources.h"

static bool drop_dead_targets(wbi_world *world, wbi_column *column, uint32_t row) {
    bool dropped = false;
    for (uint32_t kept = 0; wbi_row_in(column->present.words, row);) {
        uint32_t count;
        const wb_entity *targets = wbi_targets_of(&world->storage, column, row, &count);
        while (kept < count && !wbi_entity_has_died(&world->storage, targets[kept])) kept++;
        if (kept == count) break;
        wb_entity target = targets[kept];
        wbi_notify_link(world, column, row, target, 0, WB_REASON_CHANGE);
        wbi_link_erase(&world->storage, column, row, target);
        dropped = true;
    }
    return dropped;
}

void wbi_catch_up(wbi_world *world, wbi_chunk *chunk, uint32_t row) {
    bool doomed = false;
    for (uint32_t i = 0; chunk->flags & WBI_LINKS && i < chunk->columns.count; i++) {
        wbi_column *column = chunk->columns.items[i];
        if (column->flags & WBI_LINKS && drop_dead_targets(world, column, row))
            doomed |= wbi_type_has(column->store->type, WB_TYPE_DESTROY_WITH_TARGET);
    }
    if (!doomed || wbi_destroy(world, wbi_entity_at(chunk, row)) == WB_OK) return;
    wbi_error_format(WB_PARTIAL_CASCADE, "entity %" PRIu64 " outlived its target: %s", wbi_entity_at(chunk, row),
                     wbi_error_message());
    wbi_cascade_fail(&world->cascade);
}

// Lists the ids between a slot's last and `entity`, that one included, to which anything links. It goes through the
// generations, or through the world's targets if those are fewer.
static wb_status list_awaited(wbi_storage *storage, wb_entity entity, wbi_entities *awaited) {
    const wbi_map *targets = &storage->links.targets;
    wb_entity last = wbi_entity_at(storage->chunks.items[wbi_chunk_index_of(entity)], wbi_row_of(entity));
    uint64_t generations = (entity - last) >> 32;
    for (uint64_t i = 0; i < WBI_MIN(generations, targets->capacity); i++) {
        wb_entity id = generations < targets->capacity ? entity - (i << 32) : targets->entries[i].key;
        if ((uint32_t)id != (uint32_t)entity || id <= last || id > entity || !wbi_sources_first(storage, id)) continue;
        WBI_TRY(wbi_array_expect(storage->allocator, awaited, 1));
        wbi_array_push(awaited, id);
    }
    if (awaited->count) wbi_sort_by_slot(awaited->items, awaited->count);
    return WB_OK;
}

static wb_status queue_death(wbi_world *world, wb_entity target, wbi_entities *sources) {
    wbi_command_list *queue = wbi_cascade_queue(&world->cascade);
    world->cascade.owes_unlinks = true;
    for (const wbi_sources *set = wbi_sources_first(&world->storage, target); set; set = set->next) {
        WBI_TRY(wbi_array_reserve(&world->allocator, sources, set->count));
        wbi_sources_list(&world->storage, set, sources->items, set->count);
        for (uint32_t i = 0; i < set->count; i++) {
            const wbi_command unlink = {WB_COMMAND_UNLINK, .entity = sources->items[i], .target = target};
            WBI_TRY(wbi_record(world, queue, unlink, set->relation, NULL));
        }
        if (wbi_type_has(world->registry.types.items[set->relation], WB_TYPE_DESTROY_WITH_TARGET))
            WBI_TRY(wbi_record_each(world, queue, WB_COMMAND_DESTROY, sources->items, set->count, 0, NULL, 0));
    }
    return WB_OK;
}

wb_status wbi_queue_skipped_deaths(wbi_world *world, wb_entity entity, bool *is_awaited) {
    WBI_TRY(wbi_links_ensure(&world->storage));
    wbi_entities awaited = {0};
    wbi_entities sources = {0};
    wb_status status = list_awaited(&world->storage, entity, &awaited);
    for (uint32_t i = 0; status == WB_OK && i < awaited.count; i++) {
        if (awaited.items[i] != entity) status = queue_death(world, awaited.items[i], &sources);
    }
    *is_awaited = awaited.count > 0;
    wbi_array_free(&world->allocator, &awaited);
    wbi_array_free(&world->allocator, &sources);
    return status;
}

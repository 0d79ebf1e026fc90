// Catching a loaded entity up on the deaths that it missed.
#include "world/replace.h"

#include "storage/links.h"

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

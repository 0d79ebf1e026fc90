// One of the bulk calls over all matches of a query.
#include "world/run.h"

#include "query/loop.h"
#include "world/component.h"
#include "world/destroy.h"

static wb_status list_matches(wbi_world *world, wbi_query *query, wbi_entities *ids) {
    wbi_loop *loop;
    WBI_TRY(wbi_loop_open(query, WB_LOOP_ROWS, &loop));
    uint64_t count = wbi_loop_count(loop);
    wb_status status = wbi_array_reserve(&world->allocator, ids, count);
    if (status == WB_OK) {
        wbi_loop_list(loop, ids->items, count);
        ids->count = (uint32_t)count;
    }
    wbi_loop_discard(loop);
    return status;
}

static wb_status perform(wbi_world *world, const wbi_entities *ids, uint32_t op, wb_type type, const void *value) {
    switch (op) {
    case WB_COMMAND_REMOVE:
        return wbi_remove_many(world, ids->items, ids->count, type);
    case WB_COMMAND_DESTROY:
        return wbi_destroy_many(world, ids->items, ids->count);
    case WBI_COMMAND_UNLOAD:
        return wbi_unload_many(world, ids->items, ids->count);
    default:
        return wbi_put_many(world, ids->items, ids->count, type, value, 0, op == WB_COMMAND_SET);
    }
}

wb_status wbi_sweep(wbi_query *query, uint32_t op, wb_type type, const void *value) {
    wbi_world *world = wbi_world_of_query(query);
    WBI_TRY(wbi_world_check_changeable(world));
    wbi_entities ids = {0};
    wb_status status = list_matches(world, query, &ids);
    // What observers queue waits until the matches count as handed out, so that the query reports it next time.
    bool was_settling = world->cascade.settling;
    world->cascade.settling = true;
    query->runs++;
    if (status == WB_OK) status = perform(world, &ids, op, type, value);
    query->runs--;
    world->cascade.settling = was_settling;
    for (uint32_t i = 0; status >= 0 && query->filter.has_changes && i < ids.count; i++) {
        wbi_chunk *chunk = wbi_chunk_if(&world->storage, ids.items[i], WBI_LOADED);
        if (chunk) wbi_query_consume(query, chunk, wbi_row_of(ids.items[i]) / 64, wbi_bit(wbi_row_of(ids.items[i])));
    }
    wbi_array_free(&world->allocator, &ids);
    return status == WB_OK && world->cascade.pending ? wbi_cascade_settle(world) : status;
}

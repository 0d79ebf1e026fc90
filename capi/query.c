// query.h: queries, and calls over all of their matches.
#include "boundary.h"

#include "query/touched.h"
#include "world/run.h"

#define QUERY(name, handle) WBI_RESOLVE(wbi_query, name, handle, QUERY, WB_ERROR_HANDLE)

wb_status wb_query_create(wb_world world, const wb_query_desc *desc, wb_query *query) {
    WBI_WORLD(w, world);
    WBI_REQUIRE(desc);
    WBI_REQUIRE(query);
    WBI_TRY(wbi_world_check(w, WBI_FROZEN, "create a query"));
    wbi_query *created;
    WBI_TRY(wbi_query_create(&w->queries, &w->registry, desc, w->config.flags & WB_WORLD_TRACK_CREATED, &created));
    *query = created->handle;
    return WB_OK;
}

wb_status wb_query_destroy(wb_query query) {
    QUERY(q, query);
    WBI_TRY(wbi_world_check(wbi_world_of_query(q), WBI_FROZEN, "destroy a query"));
    if (q->runs) return wbi_fail(WB_ERROR_BUSY, "cannot destroy a query while a call is running over it");
    wbi_query_destroy(q);
    return WB_OK;
}

static wb_status list(wbi_query *q, wb_entity *out, uint32_t capacity, uint64_t *count) {
    WBI_TRY(wbi_world_check_querying(wbi_world_of_query(q)));
    wbi_loop *loop;
    WBI_TRY(wbi_loop_open(q, WB_LOOP_ROWS, &loop));
    *count = wbi_loop_count(loop);
    wbi_loop_list(loop, out, capacity);
    return wbi_loop_close(loop);
}

wb_status wb_query_count(wb_query query, uint64_t *count) {
    QUERY(q, query);
    WBI_REQUIRE(count);
    return list(q, NULL, 0, count);
}

wb_status wb_query_entities(wb_query query, wb_entity *out, uint32_t capacity, uint32_t *count) {
    QUERY(q, query);
    WBI_TRY(wbi_listing_begin(out, capacity, count));
    uint64_t all;
    WBI_TRY(list(q, out, capacity, &all));
    *count = (uint32_t)WBI_MIN(all, UINT32_MAX);
    return WB_OK;
}

wb_status wb_query_touched(wb_query query, wb_entity *out, uint32_t capacity, uint32_t *count) {
    QUERY(q, query);
    WBI_TRY(wbi_listing_begin(out, capacity, count));
    const wbi_world *world = wbi_world_of_query(q);
    WBI_TRY(wbi_world_check(world, WBI_UNINITIALIZED | WBI_FROZEN, "list a query's touched matches"));
    return wbi_touched_list(q, world->epoch + 1, out, capacity, count);
}

uint32_t wb_query_matches(wb_query query, wb_entity entity) {
    WBI_RESOLVE(wbi_query, q, query, QUERY, 0);
    const wbi_storage *storage = q->queries->storage;
    wbi_chunk *chunk = wbi_chunk_if(storage, entity, WBI_LOADED);
    return (uint32_t)wbi_answer(chunk && wbi_filter_matches(&q->filter, storage, chunk, wbi_row_of(entity), true));
}

static wb_status sweep(wb_query query, uint32_t op, wb_type type, const void *value) {
    QUERY(q, query);
    return wbi_sweep(q, op, type, value);
}

wb_status wb_query_add(wb_query query, wb_type type, const void *value) {
    return sweep(query, WB_COMMAND_ADD, type, value);
}

wb_status wb_query_set(wb_query query, wb_type type, const void *value) {
    return sweep(query, WB_COMMAND_SET, type, value);
}

wb_status wb_query_remove(wb_query query, wb_type type) {
    return sweep(query, WB_COMMAND_REMOVE, type, NULL);
}

wb_status wb_query_destroy_entities(wb_query query) {
    return sweep(query, WB_COMMAND_DESTROY, 0, NULL);
}

wb_status wb_query_unload(wb_query query) {
    return sweep(query, WBI_COMMAND_UNLOAD, 0, NULL);
}

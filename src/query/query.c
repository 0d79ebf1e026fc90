// The life of a query.
#include "query/query.h"

#include "base/handle.h"
#include "query/touched.h"
#include "storage/marks.h"

static wb_status start_watching(wbi_query *query, bool tracks_created) {
    for (uint32_t i = 0; i < query->filter.test_count; i++) {
        wbi_test *test = &query->filter.tests[i];
        if (!test->change) continue;
        if (test->type == WBI_ENTITY_STORE && !tracks_created) {
            return wbi_fail(WB_ERROR_STATE,
                            "this world does not track creation: create it with WB_WORLD_TRACK_CREATED");
        }
        WBI_TRY(wbi_watcher_create(query->queries->storage, test->store, test->change, &test->watcher));
    }
    return WB_OK;
}

wb_status wbi_query_create(wbi_queries *queries, const wbi_registry *registry, const wb_query_desc *desc,
                           bool tracks_created, wbi_query **created) {
    wbi_query *query = wbi_alloc_zero(queries->storage->allocator, sizeof *query);
    if (!query) return WB_ERROR_MEMORY;
    query->queries = queries;
    wbi_chain_append(&queries->all, &query->node);
    wb_status status = wbi_filter_compile(&query->filter, registry, queries->storage, desc);
    if (status == WB_OK) status = start_watching(query, tracks_created);
    if (status == WB_OK) status = wbi_handle_create(WBI_HANDLE_QUERY, query, &query->handle);
    if (status == WB_OK) {
        *created = query;
    } else {
        wbi_query_destroy(query);
    }
    return status;
}

void wbi_query_destroy(wbi_query *query) {
    wbi_queries *queries = query->queries;
    for (wbi_node *node = queries->open_loops.first, *next; node; node = next) {
        next = node->next;
        wbi_loop *loop = WBI_CONTAINER(node, wbi_loop, node);
        if (loop->query == query) wbi_loop_discard(loop);
    }
    wbi_loop_free(query->spare);
    wbi_touched_free(query);
    for (uint32_t i = 0; i < query->filter.test_count; i++) {
        if (query->filter.tests[i].watcher) wbi_watcher_destroy(queries->storage, query->filter.tests[i].watcher);
    }
    wbi_handle_destroy(query->handle);
    wbi_chain_remove(&queries->all, &query->node);
    wbi_filter_free(&query->filter, queries->storage->allocator);
    wbi_free(queries->storage->allocator, query);
}

void wbi_query_consume(const wbi_query *query, wbi_chunk *chunk, uint32_t block, uint64_t rows) {
    for (uint32_t i = 0; i < query->filter.explicit_count; i++) {
        if (query->filter.tests[i].watcher) wbi_watcher_consume(query->filter.tests[i].watcher, chunk, block, rows);
    }
}

void wbi_queries_trim(wbi_queries *queries) {
    for (wbi_node *node = queries->all.first; node; node = node->next) {
        wbi_query *query = WBI_CONTAINER(node, wbi_query, node);
        wbi_loop_free(query->spare);
        query->spare = NULL;
    }
}

void wbi_queries_trim_chunk(const wbi_queries *queries, const wbi_chunk *chunk) {
    for (wbi_node *node = queries->all.first; node; node = node->next) {
        wbi_loop *spare = WBI_CONTAINER(node, wbi_query, node)->spare;
        if (spare) wbi_matches_free(wbi_map_take(&spare->by_chunk, chunk->index), queries->storage->allocator);
    }
}

void wbi_queries_free(wbi_queries *queries) {
    while (queries->all.last) wbi_query_destroy(WBI_CONTAINER(queries->all.last, wbi_query, node));
    wbi_bitset_free(&queries->listed, queries->storage->allocator);
}

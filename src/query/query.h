// Queries: a filter with its watchers, and the loop that it keeps for its next use.
#ifndef WBI_QUERY_QUERY_H
#define WBI_QUERY_QUERY_H

#include "query/filter.h"

// The queries of one world.
typedef struct wbi_queries {
    wbi_chain open_loops;
    wbi_chain all;
    wbi_storage *storage;
    const wbi_kernels *kernels;
    wbi_bitset listed;  // Scratch: the chunks that a filter's lists name.
    uint32_t differing; // How many of them have been asked what was touched.
} wbi_queries;

typedef struct wbi_query {
    wbi_filter filter;
    wbi_queries *queries;
    wb_query handle;
    wbi_node node;
    struct wbi_loop *spare; // Closed, but with its matches cached.
    struct wbi_touched *touched;
    uint32_t runs; // wbi_run calls under way, which forbid destroying it.
} wbi_query;

wb_status wbi_query_create(wbi_queries *queries, const wbi_registry *registry, const wb_query_desc *desc,
                           bool tracks_created, wbi_query **created);

// Closes its loops too.
void wbi_query_destroy(wbi_query *query);

// Tells the query's change terms that these rows of a block were handed out.
void wbi_query_consume(const wbi_query *query, wbi_chunk *chunk, uint32_t block, uint64_t rows);

// Free the cached matches: all of them, or those in one chunk.
void wbi_queries_trim(wbi_queries *queries);
void wbi_queries_trim_chunk(const wbi_queries *queries, const wbi_chunk *chunk);

void wbi_queries_free(wbi_queries *queries);

#endif

// What became different about a query's matches between two askings, for caches that are kept outside the world.
#ifndef WBI_QUERY_TOUCHED_H
#define WBI_QUERY_TOUCHED_H

#include "query/loop.h"

// As wb_query_touched. `epoch` is the world's.
wb_status wbi_touched_list(wbi_query *query, uint64_t epoch, wb_entity *out, uint32_t capacity, uint32_t *count);

// A batch may have been written at any time while it was out, so its rows differ again when it comes back.
void wbi_touched_note_return(const wbi_loop *loop, const wbi_batch *batch);

void wbi_touched_free(wbi_query *query);

#endif

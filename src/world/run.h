// Doing something to all matches of a query: a callback per batch, or one of the bulk calls.
#ifndef WBI_WORLD_RUN_H
#define WBI_WORLD_RUN_H

#include "world/world.h"

#include <worldbit/loop.h>

// `desc` has been read, and has a callback.
wb_status wbi_run(wbi_query *query, const wb_run_desc *desc);

// `op` is WB_COMMAND_ADD, SET, REMOVE or DESTROY, or WBI_COMMAND_UNLOAD.
wb_status wbi_sweep(wbi_query *query, uint32_t op, wb_type type, const void *value);

#endif

// The part of a world that a hash, a checkpoint or a delta covers.
#ifndef WBI_SNAPSHOT_SCOPE_H
#define WBI_SNAPSHOT_SCOPE_H

#include "world/world.h"

#include <worldbit/checkpoint.h>

typedef struct wbi_scope {
    bool some_clusters, some_types; // Otherwise all.
    bool resources, events;         // All of them, whether listed or not.
    bool random;
    wbi_bitset clusters, types;
} wbi_scope;

// `given` is the caller's, and may be NULL. Free the scope after a failure too.
wb_status wbi_scope_read(wbi_scope *scope, const wbi_world *world, const wb_scope *given);
void wbi_scope_free(wbi_scope *scope, const wb_allocator *allocator);

WBI_INLINE bool wbi_scope_has_cluster(const wbi_scope *scope, uint32_t cluster) {
    return !scope->some_clusters || wbi_bitset_has(&scope->clusters, cluster);
}

// An unregistered chunk is in a scope of all clusters. NULL is in none.
WBI_INLINE bool wbi_scope_has_chunk(const wbi_scope *scope, const wbi_chunk *chunk) {
    return chunk && (!scope->some_clusters || (chunk->registered && wbi_bitset_has(&scope->clusters, chunk->cluster)));
}

bool wbi_scope_has_type(const wbi_scope *scope, const wbi_type *type);

// Whether hashes and deltas cover the type.
WBI_INLINE bool wbi_scope_hashes(const wbi_scope *scope, const wbi_type *type) {
    return !wbi_type_has(type, WB_TYPE_TRANSIENT) && wbi_scope_has_type(scope, type);
}

// Checks that this thread may read all of the world now, and writes packed copies back so that it can.
wb_status wbi_world_prepare_reading(wbi_world *world, const char *action);

#endif

// Operations on whole clusters and chunks. Each lists the entities and goes through the bulk calls.
#include "world/region.h"

#include "storage/chunk.h"
#include "world/destroy.h"

// Observers may put new entities in a region that is being freed. It is cleared at most this often.
enum { MOST_CLEARINGS = 64 };

typedef struct region {
    enum { WORLD, CLUSTER, CHUNK } extent;
    uint32_t id;
} region;

// The region's chunk after `chunk`; its first if that is NULL.
static wbi_chunk *next_chunk(const wbi_storage *storage, region area, const wbi_chunk *chunk) {
    if (area.extent == CHUNK) return chunk ? NULL : storage->chunks.items[area.id];
    if (area.extent == CLUSTER)
        return wbi_chunk_of_node(chunk ? chunk->node.next : storage->clusters.items[area.id].chunks.first);
    for (uint32_t index = chunk ? chunk->index + 1 : 0; index < storage->chunks.count; index++) {
        if (storage->chunks.items[index]) return storage->chunks.items[index];
    }
    return NULL;
}

static wb_status list_entities(const wbi_storage *storage, region area, bool unloaded_too, wbi_entities *ids) {
    ids->count = 0;
    for (const wbi_chunk *chunk = next_chunk(storage, area, NULL); chunk; chunk = next_chunk(storage, area, chunk)) {
        for (uint32_t block = 0; block < WBI_BLOCKS; block++) {
            uint64_t rows = chunk->loaded.present.words[block] | (unloaded_too ? chunk->unloaded[block] : 0);
            if (rows) WBI_TRY(wbi_array_expect(storage->allocator, ids, 64));
            while (rows) wbi_array_push(ids, wbi_entity_at(chunk, block * 64 + wbi_take_bit(&rows)));
        }
    }
    return WB_OK;
}

static wb_status vacate(wbi_world *world, region area, wbi_entities *ids) {
    wbi_error failure;
    failure.status = WB_OK;
    for (uint32_t round = 0;; round++) {
        wb_status status = list_entities(&world->storage, area, true, ids);
        if (status == WB_OK && ids->count == 0) break;
        if (status == WB_OK && round == MOST_CLEARINGS)
            status = wbi_fail(WB_ERROR_BUSY, "observers keep creating entities in it");
        if (status == WB_OK) status = wbi_destroy_many(world, ids->items, ids->count);
        if (status < 0)
            return round == 0
                       ? status
                       : wbi_fail(WB_PARTIAL_CASCADE, "it was cleared but could not be freed: %s", wbi_error_message());
        if (status > 0) wbi_error_keep(&failure);
    }
    for (wbi_chunk *chunk = next_chunk(&world->storage, area, NULL), *next; chunk; chunk = next) {
        next = next_chunk(&world->storage, area, chunk);
        wbi_chunk_unregister(&world->storage, chunk);
        wbi_reclaim(world, chunk);
    }
    if (area.extent == CLUSTER && area.id != 0) world->storage.clusters.items[area.id].state = WB_CLUSTER_UNREGISTERED;
    return wbi_error_raise(&failure);
}

static wb_status apply(wbi_world *world, region area, wbi_region_op op) {
    wbi_entities ids = {0};
    wb_status status;
    if (op == WBI_REGION_FREE) {
        status = vacate(world, area, &ids);
    } else {
        status = list_entities(&world->storage, area, op == WBI_REGION_CLEAR && area.extent != WORLD, &ids);
        if (status == WB_OK)
            status = (op == WBI_REGION_CLEAR ? wbi_destroy_many : wbi_unload_many)(world, ids.items, ids.count);
    }
    wbi_array_free(&world->allocator, &ids);
    return status;
}

static wb_status check_op(const wbi_world *world, wbi_region_op op) {
    return op == WBI_REGION_FREE ? wbi_world_check_idle(world, "free a cluster or chunk")
                                 : wbi_world_check_changeable(world);
}

wb_status wbi_cluster_apply(wbi_world *world, uint32_t cluster, wbi_region_op op) {
    WBI_TRY(check_op(world, op));
    if (op == WBI_REGION_FREE && cluster && cluster == world->default_cluster)
        return wbi_fail(WB_ERROR_BUSY, "cannot free cluster %u while a level is being built into it", cluster);
    return wbi_cluster_get(&world->storage, cluster) ? apply(world, (region){CLUSTER, cluster}, op) : WB_ERROR_MISSING;
}

wb_status wbi_chunk_apply(wbi_world *world, uint32_t chunk, wbi_region_op op) {
    WBI_TRY(check_op(world, op));
    return wbi_chunk_get(&world->storage, chunk) ? apply(world, (region){CHUNK, chunk}, op) : WB_ERROR_MISSING;
}

wb_status wbi_world_clear(wbi_world *world) {
    WBI_TRY(wbi_world_check_changeable(world));
    return apply(world, (region){WORLD, 0}, WBI_REGION_CLEAR);
}

wb_status wbi_cluster_register(wbi_world *world, uint32_t cluster) {
    WBI_TRY(wbi_world_check(world, WBI_FROZEN | WBI_IN_CALLBACK, "register a cluster"));
    if (wbi_cluster_at(&world->storage, cluster))
        return wbi_fail(WB_ERROR_EXISTS, "cluster %u is already registered", cluster);
    WBI_TRY(wbi_cluster_ensure(&world->storage, cluster));
    world->storage.clusters.items[cluster].state = WB_CLUSTER_ACTIVE;
    return WB_OK;
}

wb_status wbi_cluster_set_active(wbi_world *world, uint32_t id, bool active) {
    WBI_TRY(wbi_world_check(world, WBI_FROZEN | WBI_IN_CALLBACK, "activate or deactivate a cluster"));
    wbi_cluster *cluster = wbi_cluster_get(&world->storage, id);
    if (!cluster) return WB_ERROR_MISSING;
    cluster->state = active ? WB_CLUSTER_ACTIVE : WB_CLUSTER_INACTIVE;
    WBI_EACH_CHUNK(chunk, cluster) chunk->version++;
    return WB_OK;
}

wb_status wbi_chunk_assign(wbi_world *world, uint32_t index, uint32_t cluster, uint32_t owner, bool registering) {
    wbi_storage *storage = &world->storage;
    WBI_TRY(wbi_world_check_idle(world, "register or move a chunk"));
    if (index > WB_MAX_CHUNK) return wbi_fail(WB_ERROR_RANGE, "chunk %u is over WB_MAX_CHUNK", index);
    if (owner > WB_OWNER_OTHER)
        return wbi_fail(WB_ERROR_ARGUMENT, "%u is neither WB_OWNER_SELF nor WB_OWNER_OTHER", owner);
    if (!wbi_cluster_get(storage, cluster)) return WB_ERROR_MISSING;
    wbi_chunk *chunk = registering ? wbi_chunk_ensure(storage, index) : wbi_chunk_get(storage, index);
    if (!chunk) return wbi_error_status();
    if (registering && chunk->registered)
        return wbi_fail(WB_ERROR_EXISTS, "chunk %u is already registered, in cluster %u", index, chunk->cluster);
    (registering ? wbi_chunk_register : wbi_chunk_move)(storage, chunk, cluster, owner);
    return WB_OK;
}

// cluster.h: clusters and chunks.
#include "boundary.h"

#include "storage/chunk.h"
#include "world/region.h"

wb_status wb_cluster_register(wb_world world, uint32_t cluster) {
    WBI_WORLD(w, world);
    return wbi_cluster_register(w, cluster);
}

uint32_t wb_cluster_state(wb_world world, uint32_t cluster) {
    WBI_WORLD_OR_0(w, world);
    const wbi_cluster *found = wbi_cluster_at(&w->storage, cluster);
    return (uint32_t)wbi_answer(found ? found->state : WB_CLUSTER_UNREGISTERED);
}

wb_status wb_cluster_set_active(wb_world world, uint32_t cluster, uint32_t active) {
    WBI_WORLD(w, world);
    return wbi_cluster_set_active(w, cluster, active != 0);
}

wb_status wb_cluster_clear(wb_world world, uint32_t cluster) {
    WBI_WORLD(w, world);
    return wbi_cluster_apply(w, cluster, WBI_REGION_CLEAR);
}

wb_status wb_cluster_unload(wb_world world, uint32_t cluster) {
    WBI_WORLD(w, world);
    return wbi_cluster_apply(w, cluster, WBI_REGION_UNLOAD);
}

wb_status wb_cluster_free(wb_world world, uint32_t cluster) {
    WBI_WORLD(w, world);
    return wbi_cluster_apply(w, cluster, WBI_REGION_FREE);
}

wb_status wb_cluster_list(wb_world world, uint32_t *out, uint32_t capacity, uint32_t *count) {
    WBI_WORLD(w, world);
    WBI_TRY(wbi_listing_begin(out, capacity, count));
    for (uint32_t id = 0; id < w->storage.clusters.capacity; id++) {
        if (wbi_cluster_at(&w->storage, id)) wbi_listing_add(out, capacity, count, id);
    }
    return WB_OK;
}

static wb_status list_chunks(wb_world world, uint32_t id, bool only_loaded, uint32_t *out, uint32_t capacity,
                             uint32_t *count) {
    WBI_WORLD(w, world);
    WBI_TRY(wbi_listing_begin(out, capacity, count));
    const wbi_cluster *cluster = wbi_cluster_get(&w->storage, id);
    if (!cluster) return WB_ERROR_MISSING;
    WBI_EACH_CHUNK(chunk, cluster) {
        if (!only_loaded || chunk->loaded.present.blocks) wbi_listing_add(out, capacity, count, chunk->index);
    }
    return WB_OK;
}

wb_status wb_cluster_chunks(wb_world world, uint32_t cluster, uint32_t *out, uint32_t capacity, uint32_t *count) {
    return list_chunks(world, cluster, false, out, capacity, count);
}

wb_status wb_cluster_loaded_chunks(wb_world world, uint32_t cluster, uint32_t *out, uint32_t capacity,
                                   uint32_t *count) {
    return list_chunks(world, cluster, true, out, capacity, count);
}

wb_status wb_chunk_find_free(wb_world world, uint32_t flags, uint32_t *chunk) {
    WBI_WORLD(w, world);
    WBI_REQUIRE(chunk);
    WBI_TRY(wbi_world_check(w, WBI_UNINITIALIZED | WBI_FROZEN, "look for a free chunk"));
    if (flags & ~(uint32_t)WB_FIND_UNUSED)
        return wbi_fail(WB_ERROR_ARGUMENT, "wb_chunk_find_free has unknown flags, 0x%x", flags);
    uint32_t found;
    WBI_TRY(wbi_chunk_find_free(&w->storage, flags & WB_FIND_UNUSED, &found));
    *chunk = found;
    return WB_OK;
}

wb_status wb_chunk_register(wb_world world, uint32_t chunk, uint32_t cluster, uint32_t owner) {
    WBI_WORLD(w, world);
    return wbi_chunk_assign(w, chunk, cluster, owner, true);
}

wb_status wb_chunk_describe(wb_world world, uint32_t chunk, wb_chunk_info *info) {
    WBI_WORLD(w, world);
    if (chunk > WB_MAX_CHUNK) return wbi_fail(WB_ERROR_RANGE, "chunk %u is over WB_MAX_CHUNK", chunk);
    wb_chunk_info own = {sizeof own, .owner = w->storage.dependent ? WB_OWNER_OTHER : WB_OWNER_SELF,
                         .first_slot = chunk * WBI_ROWS};
    const wbi_chunk *found = wbi_chunk_at(&w->storage, chunk);
    if (found) {
        own.registered = found->registered;
        own.cluster = found->cluster;
        own.owner = found->owner;
        own.loaded_count = wbi_bitmap_count(&found->loaded.present);
        own.entity_count = own.loaded_count + wbi_chunk_unloaded_count(found);
    }
    return wbi_descriptor_write(wb_chunk_info, info, &own);
}

wb_status wb_chunk_set_cluster(wb_world world, uint32_t chunk, uint32_t cluster) {
    WBI_WORLD(w, world);
    const wbi_chunk *found = wbi_chunk_at(&w->storage, chunk);
    return wbi_chunk_assign(w, chunk, cluster, found ? found->owner : WB_OWNER_SELF, false);
}

wb_status wb_chunk_set_owner(wb_world world, uint32_t chunk, uint32_t owner) {
    WBI_WORLD(w, world);
    const wbi_chunk *found = wbi_chunk_at(&w->storage, chunk);
    return wbi_chunk_assign(w, chunk, found ? found->cluster : 0, owner, false);
}

wb_status wb_chunk_clear(wb_world world, uint32_t chunk) {
    WBI_WORLD(w, world);
    return wbi_chunk_apply(w, chunk, WBI_REGION_CLEAR);
}

wb_status wb_chunk_unload(wb_world world, uint32_t chunk) {
    WBI_WORLD(w, world);
    return wbi_chunk_apply(w, chunk, WBI_REGION_UNLOAD);
}

wb_status wb_chunk_free(wb_world world, uint32_t chunk) {
    WBI_WORLD(w, world);
    return wbi_chunk_apply(w, chunk, WBI_REGION_FREE);
}

// An open snapshot: its life, and finding things in it.
#include "snapshot/snapshot.h"

#include "base/search.h"

wbi_snapshot *wbi_snapshot_create(const wb_allocator *allocator) {
    wbi_snapshot *snapshot = wbi_alloc_zero(allocator, sizeof *snapshot);
    if (!snapshot) return NULL;
    snapshot->allocator = snapshot->bytes.allocator = *allocator;
    snapshot->packings.allocator = &snapshot->allocator;
    wbi_heap_init(&snapshot->heap, &snapshot->allocator, 0);
    if (wbi_registry_init(&snapshot->registry, &snapshot->heap, 0) == WB_OK) return snapshot;
    wbi_snapshot_destroy(snapshot);
    return NULL;
}

void wbi_snapshot_destroy(wbi_snapshot *snapshot) {
    wb_allocator allocator = snapshot->allocator;
    wbi_array_free(&allocator, &snapshot->types);
    wbi_array_free(&allocator, &snapshot->clusters);
    wbi_array_free(&allocator, &snapshot->chunks);
    wbi_array_free(&allocator, &snapshot->columns);
    wbi_packings_free(&snapshot->packings);
    wbi_registry_free(&snapshot->registry);
    wbi_heap_free(&snapshot->heap);
    wbi_arena_free(&snapshot->memory, &allocator);
    wbi_bytes_free(&snapshot->bytes);
    wbi_free(&allocator, snapshot);
}

static uint64_t chunk_at(const void *items, uint32_t index) {
    return ((wbi_stored_chunk *const *)items)[index]->index;
}

const wbi_stored_chunk *wbi_stored_chunk_find(const wbi_snapshot *snapshot, uint32_t index) {
    wbi_stored_chunk *const *chunks = snapshot->chunks.items;
    uint32_t at = wbi_lower_bound((const void *)chunks, snapshot->chunks.count, chunk_at, index);
    return at < snapshot->chunks.count && chunks[at]->index == index ? chunks[at] : NULL;
}

static uint64_t cluster_at(const void *items, uint32_t index) {
    return ((const wbi_stored_cluster *)items)[index].id;
}

const wbi_stored_cluster *wbi_stored_cluster_find(const wbi_snapshot *snapshot, uint32_t id) {
    const wbi_stored_cluster *clusters = snapshot->clusters.items;
    uint32_t at = wbi_lower_bound(clusters, snapshot->clusters.count, cluster_at, id);
    return at < snapshot->clusters.count && clusters[at].id == id ? &clusters[at] : NULL;
}

const wbi_stored_chunk *wbi_stored_home(const wbi_snapshot *snapshot, wb_entity entity) {
    const wbi_stored_chunk *chunk = wbi_stored_chunk_find(snapshot, wbi_chunk_index_of(entity));
    return chunk && wbi_stored_stamp(chunk, wbi_row_of(entity)) == (entity >> 32) * 4 + WBI_LOADED ? chunk : NULL;
}

uint32_t wbi_stored_streams(const wbi_snapshot *snapshot, wbi_stream *streams) {
    uint32_t count = 0;
    for (size_t i = 0; i < snapshot->stream_count; i++) {
        const uint8_t *stored = snapshot->streams + i * WBI_STREAM_SIZE;
        streams[count] = (wbi_stream){(uint32_t)wbi_load64(stored), wbi_load64(stored + sizeof(uint32_t))};
        count += streams[count].position != 0;
    }
    return count;
}

wb_status wbi_ancestors_climb(wbi_map *met, const wb_allocator *allocator, const uint8_t *link, wbi_parent_fn parent_of,
                              const void *user, wb_entity *found) {
    for (wb_entity entity = wbi_load64(link); entity; entity = parent_of(user, entity)) {
        const void *first = wbi_map_get(met, entity);
        if (first == link) *found = entity;
        if (first) break;
        WBI_TRY(wbi_map_expect(met, allocator, 1));
        wbi_map_put(met, entity, (void *)link);
    }
    return WB_OK;
}

wb_status wbi_snapshot_find_cycle(const wbi_snapshot *snapshot, const wb_allocator *allocator, wbi_parent_fn parent_of,
                                  const void *user, wb_entity *found) {
    wbi_map met = {0};
    wb_status status = WB_OK;
    *found = 0;
    for (uint32_t c = 0; c < snapshot->chunks.count; c++) {
        const wbi_stored_column *parents = snapshot->chunks.items[c]->parents;
        for (uint32_t i = 0; parents && i < parents->rows.count && status == WB_OK && !*found; i++)
            status =
                wbi_ancestors_climb(&met, allocator, parents->data + i * sizeof(wb_entity), parent_of, user, found);
    }
    wbi_map_free(&met, allocator);
    return status;
}

// A world's hash: the sum of the hashes of its parts, so that the order of types plays no part.
#include "snapshot/hash.h"

#include "snapshot/checksum.h"
#include "snapshot/packing.h"
#include "snapshot/rows.h"
#include "storage/chunk.h"

// What a part is. The numbers are part of the hash.
enum { CLUSTER = 1, CHUNK = 2, COLUMN = 3, RESOURCE = 4, RANDOM = 5 };

typedef struct hasher {
    wbi_world *world;
    const wbi_scope *scope;
    wbi_packings packings;
    wbi_writer values;
    uint64_t sum;
} hasher;

static uint64_t fold(uint64_t hash, const void *bytes, size_t size) {
    return wbi_checksum(hash, bytes, size);
}

static uint64_t begin(uint64_t part, uint64_t first, uint64_t second) {
    return fold(0, (const uint64_t[]){part, first, second}, 3 * sizeof part);
}

static uint64_t name_hash(const wbi_type *type) {
    char plain[WB_MAX_NAME];
    size_t length = 0;
    for (const char *at = type->desc.name; *at; at++) {
        if (*at != '_') plain[length++] = (char)(*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at);
    }
    return fold(0, plain, length);
}

// Ends a part with the values that were packed for it.
static void finish(hasher *h, uint64_t hash) {
    h->sum += fold(hash, h->values.out.data, h->values.out.size);
    h->values.out.size = 0;
}

// The column's values have been packed.
static wb_status finish_column(hasher *h, const wbi_type *type, uint32_t chunk, const uint64_t *present,
                               const uint64_t *disabled) {
    static const uint64_t none[WBI_BLOCKS];
    uint64_t hash = fold(begin(COLUMN, name_hash(type), chunk), present, sizeof none);
    finish(h, fold(hash, disabled ? disabled : none, sizeof none));
    return h->values.status;
}

static wb_status hash_column(hasher *h, const wbi_column *column) {
    const wbi_packing *packing = wbi_packing_of(&h->packings, column->store->type);
    if (!packing) return WB_ERROR_MEMORY;
    WBI_EACH_SPAN(row, length, column->present.words, column->store->piece_bits) {
        wbi_values_pack(&h->values, &h->world->heap, packing, wbi_column_cell(column, row), length);
    }
    return finish_column(h, packing->type, column->chunk->index, column->present.words, column->disabled);
}

static wb_status hash_saved_column(hasher *h, const wbi_saved_column *column, uint32_t chunk) {
    const wbi_packing *packing = wbi_packing_of(&h->packings, column->type);
    if (!packing) return WB_ERROR_MEMORY;
    WBI_EACH_SPAN(row, length, column->present.words, WBI_WHOLE_CHUNK) {
        if (packing->size) wbi_values_pack(&h->values, &h->world->heap, packing, wbi_saved_value(column, row), length);
    }
    return finish_column(h, column->type, chunk, column->present.words, column->disabled);
}

// `place` is the chunk's cluster plus one, or 0. A chunk that has none and was never used does not count.
static void hash_ids(hasher *h, uint32_t chunk, uint32_t place, const wb_type *kinds, const uint32_t *stamps) {
    uint32_t used = place;
    for (uint32_t row = 0; !used && row < WBI_ROWS; row++) used = stamps[row];
    if (!used) return;
    uint64_t names[WBI_BLOCKS] = {0};
    for (uint32_t block = 0; block < WBI_BLOCKS; block++) {
        wb_type kind = kinds[block];
        if (kind)
            names[block] =
                block && kind == kinds[block - 1] ? names[block - 1] : name_hash(h->world->registry.types.items[kind]);
    }
    h->sum += fold(fold(begin(CHUNK, chunk, place), names, sizeof names), stamps, WBI_ROWS * sizeof *stamps);
}

static wb_status hash_resource(hasher *h, const wbi_type *type, const void *value) {
    if (!wbi_scope_hashes(h->scope, type)) return WB_OK;
    const wbi_packing *packing = wbi_packing_of(&h->packings, type);
    if (!packing) return WB_ERROR_MEMORY;
    wbi_values_pack(&h->values, &h->world->heap, packing, value, 1);
    finish(h, begin(RESOURCE, name_hash(type), 0));
    return h->values.status;
}

static void hash_cluster(hasher *h, uint32_t id, uint32_t state) {
    if (state && wbi_scope_has_cluster(h->scope, id)) h->sum += begin(CLUSTER, id, state);
}

static void hash_random(hasher *h, uint64_t seed, const wbi_stream *streams, uint32_t count) {
    if (!h->scope->random) return;
    h->sum += begin(RANDOM, UINT64_MAX, seed);
    for (uint32_t i = 0; i < count; i++) h->sum += begin(RANDOM, streams[i].id, streams[i].position);
}

static wb_status hash_world(hasher *h) {
    const wbi_storage *storage = &h->world->storage;
    for (uint32_t id = 0; id < storage->clusters.capacity; id++) hash_cluster(h, id, storage->clusters.items[id].state);
    for (uint32_t index = 0; index < storage->chunks.count; index++) {
        const wbi_chunk *chunk = storage->chunks.items[index];
        if (!wbi_scope_has_chunk(h->scope, chunk)) continue;
        hash_ids(h, index, chunk->registered ? chunk->cluster + 1 : 0, chunk->kinds, chunk->stamps);
        for (uint32_t i = 0; i < chunk->columns.count; i++) {
            const wbi_column *column = chunk->columns.items[i];
            if (column->present.blocks && wbi_scope_hashes(h->scope, column->store->type))
                WBI_TRY(hash_column(h, column));
        }
    }
    hash_random(h, h->world->random.seed, h->world->random.streams.items, h->world->random.streams.count);
    const wbi_map *resources = &h->world->resources.by_type;
    for (uint32_t i = 0; i < resources->capacity; i++) {
        const wbi_resource *resource = resources->entries[i].value;
        if (resource && resource->present) WBI_TRY(hash_resource(h, resource->type, resource->value));
    }
    return WB_OK;
}

static wb_status hash_image(hasher *h, const wbi_image *image) {
    for (uint32_t id = 0; id < image->cluster_count; id++) hash_cluster(h, id, image->cluster_states[id]);
    for (uint32_t index = 0; index < image->chunk_count; index++) {
        const wbi_saved_chunk *chunk = image->chunks[index];
        if (!chunk || (!chunk->registered && h->scope->some_clusters)) continue;
        hash_ids(h, index, chunk->registered ? chunk->cluster + 1 : 0, chunk->kinds, chunk->stamps);
        for (uint32_t i = 0; i < chunk->column_count; i++) {
            const wbi_saved_column *column = &chunk->columns[i];
            WBI_TRY(wbi_image_check_type(image, column->type));
            if (column->present.blocks && wbi_scope_hashes(h->scope, column->type))
                WBI_TRY(hash_saved_column(h, column, index));
        }
    }
    hash_random(h, image->seed, image->streams, image->stream_count);
    for (uint32_t i = 0; i < image->resource_count; i++) {
        WBI_TRY(wbi_image_check_type(image, image->resources[i].type));
        WBI_TRY(hash_resource(h, image->resources[i].type, image->resources[i].value));
    }
    return WB_OK;
}

// Of the world, if `image` is NULL.
static wb_status compute(wbi_world *world, const wbi_scope *scope, const wbi_image *image, uint64_t *hash) {
    hasher h = {world, scope, .packings.allocator = &world->allocator};
    wbi_writer_init(&h.values, &world->allocator);
    wb_status status = image ? hash_image(&h, image) : hash_world(&h);
    if (status == WB_OK) *hash = h.sum;
    wbi_writer_free(&h.values);
    wbi_packings_free(&h.packings);
    return status;
}

wb_status wbi_world_hash(wbi_world *world, const wbi_scope *scope, uint64_t *hash) {
    return compute(world, scope, NULL, hash);
}

wb_status wbi_image_hash(const wbi_image *image, uint64_t *hash) {
    return compute(image->world, image->scope, image, hash);
}

// A world's hash: the sum of the hashes of its parts, so that the order of types plays no part.
#include "snapshot/hash.h"

#include "snapshot/packing.h"
#include "storage/chunk.h"

#include <xxhash.h>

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
    return XXH3_64bits_withSeed(bytes, size, hash);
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

static wb_status hash_column(hasher *h, const wbi_column *column) {
    static const uint64_t none[WBI_BLOCKS];
    const wbi_packing *packing = wbi_packing_of(&h->packings, column->store->type);
    if (!packing) return WB_ERROR_MEMORY;
    uint32_t piece = 1u << column->store->piece_bits;
    for (uint32_t row = wbi_bitmap_next(&column->present, 0); column->size && row < WBI_ROWS;) {
        uint32_t end = wbi_bitmap_run_end(&column->present, row, row - row % piece + piece);
        wbi_values_pack(&h->values, &h->world->heap, packing, wbi_column_cell(column, row), end - row);
        row = wbi_bitmap_next(&column->present, end);
    }
    uint64_t hash =
        fold(begin(COLUMN, name_hash(packing->type), column->chunk->index), column->present.words, sizeof none);
    finish(h, fold(hash, column->disabled ? column->disabled : none, sizeof none));
    return h->values.status;
}

static wb_status hash_chunk(hasher *h, const wbi_chunk *chunk) {
    uint64_t kinds[WBI_BLOCKS] = {0};
    for (uint32_t block = 0; block < WBI_BLOCKS; block++) {
        wb_type kind = chunk->kinds[block];
        if (kind)
            kinds[block] = block && kind == chunk->kinds[block - 1] ? kinds[block - 1]
                                                                    : name_hash(h->world->registry.types.items[kind]);
    }
    uint64_t hash = fold(begin(CHUNK, chunk->index, chunk->registered ? chunk->cluster + 1 : 0), kinds, sizeof kinds);
    h->sum += fold(hash, chunk->stamps, sizeof chunk->stamps);
    for (uint32_t i = 0; i < chunk->columns.count; i++) {
        const wbi_column *column = chunk->columns.items[i];
        if (column->present.blocks && wbi_scope_hashes(h->scope, column->store->type)) WBI_TRY(hash_column(h, column));
    }
    return WB_OK;
}

static wb_status hash_resources(hasher *h) {
    const wbi_map *resources = &h->world->resources.by_type;
    for (uint32_t i = 0; i < resources->capacity; i++) {
        const wbi_resource *resource = resources->entries[i].value;
        if (!resource || !resource->present || !wbi_scope_hashes(h->scope, resource->type)) continue;
        const wbi_packing *packing = wbi_packing_of(&h->packings, resource->type);
        if (!packing) return WB_ERROR_MEMORY;
        wbi_values_pack(&h->values, &h->world->heap, packing, resource->value, 1);
        finish(h, begin(RESOURCE, name_hash(resource->type), 0));
    }
    return h->values.status;
}

static wb_status hash_parts(hasher *h) {
    const wbi_storage *storage = &h->world->storage;
    for (uint32_t id = 0; id < storage->clusters.capacity; id++) {
        const wbi_cluster *cluster = wbi_cluster_at(storage, id);
        if (cluster && wbi_scope_has_cluster(h->scope, id)) h->sum += begin(CLUSTER, id, cluster->state);
    }
    for (uint32_t index = 0; index < storage->chunks.count; index++) {
        const wbi_chunk *chunk = storage->chunks.items[index];
        if (wbi_scope_has_chunk(h->scope, chunk) && (chunk->registered || wbi_chunk_was_used(chunk)))
            WBI_TRY(hash_chunk(h, chunk));
    }
    if (h->scope->random) {
        const wbi_random *random = &h->world->random;
        h->sum += begin(RANDOM, UINT64_MAX, random->seed);
        for (uint32_t i = 0; i < random->streams.count; i++)
            h->sum += begin(RANDOM, random->streams.items[i].id, random->streams.items[i].position);
    }
    return hash_resources(h);
}

wb_status wbi_world_hash(wbi_world *world, const wbi_scope *scope, uint64_t *hash) {
    hasher h = {world, scope, .packings.allocator = &world->allocator};
    wbi_writer_init(&h.values, &world->allocator);
    wb_status status = hash_parts(&h);
    if (status == WB_OK) *hash = h.sum;
    wbi_writer_free(&h.values);
    wbi_packings_free(&h.packings);
    return status;
}

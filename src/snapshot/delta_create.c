// Making a delta: finding what differs from the base, which also tells the types that it needs, and then writing that.
#include "reflect/equality.h"
#include "snapshot/delta.h"
#include "snapshot/hash.h"
#include "snapshot/records.h"
#include "storage/chunk.h"

#include <stdlib.h>

typedef struct column_change {
    uint32_t number; // Its place among the schemas, once that is settled.
    wb_type type;
    uint64_t rows[WBI_BLOCKS], removed[WBI_BLOCKS];
} column_change;

typedef struct chunk_change {
    const wbi_chunk *chunk;
    uint64_t rows[WBI_BLOCKS]; // Those with another stamp.
    column_change **columns;
    uint32_t column_count;
} chunk_change;

typedef struct differ {
    const wbi_image *base;
    wbi_recorder recorder;
    wbi_arena memory;
    WBI_ARRAY(chunk_change *) chunks;
    WBI_ARRAY(const wbi_resource *) resources;
    uint32_t *stamps; // Scratch for one chunk.
} differ;

static void *keep(differ *d, const void *from, uint64_t size) {
    return wbi_arena_copy(&d->memory, &d->recorder.world->allocator, from, size);
}

static bool are_equal(const differ *d, const wbi_type *type, const void *a, const void *b) {
    const wbi_heap *heap = &d->recorder.world->heap;
    return memcmp(a, b, type->size) == 0 ||
           wbi_values_equal((wbi_value){heap, type, a}, (wbi_value){heap, type, b}, NULL);
}

// Of rows of a block that have the type both now and in the base, those in which it differs.
static uint64_t changed_rows(const differ *d, const wbi_column *column, const wbi_saved_column *saved, uint32_t block,
                             uint64_t rows) {
    uint64_t changed =
        rows & ((column->disabled ? column->disabled[block] : 0) ^ (saved->disabled ? saved->disabled[block] : 0));
    size_t size = column->size;
    const uint8_t *whole = size && !saved->by_row ? wbi_saved_value(saved, block * 64) : NULL;
    if (size == 0 ||
        (whole && rows == UINT64_MAX && memcmp(whole, wbi_column_cell(column, block * 64), 64 * size) == 0))
        return changed;
    while (rows) {
        uint32_t row = block * 64 + wbi_take_bit(&rows);
        const uint8_t *then = whole ? whole + row % 64 * size : wbi_saved_value(saved, row);
        if (!are_equal(d, saved->type, then, wbi_column_cell(column, row))) changed |= wbi_bit(row);
    }
    return changed;
}

// `kept` are the rows that hold the same loaded entity as in the base. Either column may be NULL.
static wb_status diff_column(differ *d, chunk_change *change, const uint64_t *kept, const wbi_type *type,
                             const wbi_column *column, const wbi_saved_column *saved) {
    if (!wbi_scope_hashes(d->base->scope, type)) return WB_OK;
    column_change one = {.type = type->id};
    uint64_t any = 0;
    for (uint32_t block = 0; block < WBI_BLOCKS; block++) {
        uint64_t now = column ? column->present.words[block] : 0;
        uint64_t then = saved ? saved->present.words[block] & kept[block] : 0;
        one.rows[block] =
            (now & ~then) | (column && saved && now & then ? changed_rows(d, column, saved, block, now & then) : 0);
        one.removed[block] = then & ~now;
        any |= one.rows[block] | one.removed[block];
    }
    if (!any) return WB_OK;
    change->columns[change->column_count] = keep(d, &one, sizeof one);
    return change->columns[change->column_count++] ? wbi_schemas_add(&d->recorder.schemas, type) : WB_ERROR_MEMORY;
}

static wb_status diff_columns(differ *d, chunk_change *change, const wbi_saved_chunk *saved) {
    const wbi_chunk *chunk = change->chunk;
    uint64_t kept[WBI_BLOCKS];
    for (uint32_t block = 0; block < WBI_BLOCKS; block++) kept[block] = wbi_rows_unchanged(chunk, saved, block);
    uint32_t saved_count = saved ? saved->column_count : 0;
    change->columns =
        (column_change **)keep(d, NULL, ((size_t)chunk->columns.count + saved_count) * sizeof(column_change *));
    if (!change->columns) return WB_ERROR_MEMORY;
    for (uint32_t i = 0; i < chunk->columns.count; i++) {
        const wbi_column *column = chunk->columns.items[i];
        WBI_TRY(
            diff_column(d, change, kept, column->store->type, column, wbi_saved_column_of(saved, column->store->id)));
    }
    for (uint32_t i = 0; i < saved_count; i++) {
        const wbi_saved_column *column = &saved->columns[i];
        if (!wbi_column_of(chunk, column->type->id)) WBI_TRY(diff_column(d, change, kept, column->type, NULL, column));
    }
    return WB_OK;
}

// `saved` is NULL for a chunk that the base's hash does not cover.
static wb_status diff_chunk(differ *d, const wbi_chunk *chunk, const wbi_saved_chunk *saved) {
    static const uint32_t unused[64];
    wbi_world *world = d->recorder.world;
    chunk_change change = {.chunk = chunk};
    bool differs = saved ? saved->registered != chunk->registered || saved->cluster != chunk->cluster ||
                               memcmp(saved->kinds, chunk->kinds, sizeof chunk->kinds) != 0
                         : chunk->registered;
    for (size_t block = 0; block < WBI_BLOCKS; block++) {
        const uint32_t *now = &chunk->stamps[block * 64];
        const uint32_t *then = saved ? &saved->stamps[block * 64] : unused;
        if (memcmp(now, then, sizeof unused) == 0) continue;
        for (uint32_t i = 0; i < 64; i++) change.rows[block] |= (uint64_t)(now[i] != then[i]) << i;
        differs = true;
    }
    WBI_TRY(diff_columns(d, &change, saved));
    if (!differs && change.column_count == 0) return WB_OK;
    for (uint64_t blocks = chunk->claimed; blocks;)
        WBI_TRY(
            wbi_schemas_add(&d->recorder.schemas, world->registry.types.items[chunk->kinds[wbi_take_bit(&blocks)]]));
    chunk_change *kept = keep(d, &change, sizeof change);
    if (!kept) return WB_ERROR_MEMORY;
    WBI_TRY(wbi_array_expect(&world->allocator, &d->chunks, 1));
    wbi_array_push(&d->chunks, kept);
    return WB_OK;
}

static wb_status diff_chunks(differ *d) {
    const wbi_storage *storage = &d->recorder.world->storage;
    const wbi_scope *scope = d->base->scope;
    for (uint32_t index = 0; index < storage->chunks.count; index++) {
        const wbi_chunk *chunk = storage->chunks.items[index];
        const wbi_saved_chunk *saved = wbi_saved_chunk_at(d->base, index);
        if (saved && scope->some_clusters && !saved->registered) saved = NULL;
        if (!chunk || (!saved && !wbi_scope_has_chunk(scope, chunk))) continue;
        if (chunk->registered && !wbi_scope_has_chunk(scope, chunk)) { // It has left, so it is told of as never used.
            wbi_chunk *blank = keep(d, NULL, sizeof *blank);
            if (!blank) return WB_ERROR_MEMORY;
            blank->index = index;
            chunk = blank;
        }
        WBI_TRY(diff_chunk(d, chunk, saved));
    }
    return WB_OK;
}

static wb_status diff_resources(differ *d) {
    wbi_world *world = d->recorder.world;
    for (wb_type id = WB_FIRST_USER_TYPE; id < world->registry.types.count; id++) {
        const wbi_resource *resource = wbi_map_get(&world->resources.by_type, id);
        if (!resource || !wbi_scope_hashes(d->base->scope, resource->type)) continue;
        const wbi_saved_resource *then = wbi_saved_resource_of(d->base, id);
        if (then ? resource->present && are_equal(d, resource->type, then->value, resource->value) : !resource->present)
            continue;
        WBI_TRY(wbi_schemas_add(&d->recorder.schemas, resource->type));
        WBI_TRY(wbi_array_expect(&world->allocator, &d->resources, 1));
        wbi_array_push(&d->resources, resource);
    }
    return WB_OK;
}

static bool streams_differ(const differ *d) {
    const wbi_random *random = &d->recorder.world->random;
    bool differs = random->streams.count != d->base->stream_count;
    for (uint32_t i = 0; !differs && i < random->streams.count; i++) {
        const wbi_stream *then = &d->base->streams[i];
        differs = then->id != random->streams.items[i].id || then->position != random->streams.items[i].position;
    }
    return differs;
}

static void write_members(const differ *d, const char *key, const wbi_bitset *set, bool as_types) {
    wbi_writer *writer = d->recorder.writer;
    uint32_t count = 0;
    for (uint32_t word = 0; word < set->capacity; word++) count += wbi_count_bits(set->items[word]);
    if (count == 0) return;
    wbi_writer_key(writer, key);
    msgpack_pack_array(&writer->packer, count);
    for (uint32_t member = 0; member < set->capacity * 64; member++) {
        if (!wbi_bitset_has(set, member)) continue;
        if (as_types) wbi_pack_text(writer, d->recorder.world->registry.types.items[member]->desc.name);
        if (!as_types) msgpack_pack_uint32(&writer->packer, member);
    }
}

static wb_status write_header(const differ *d) {
    wbi_writer *writer = d->recorder.writer;
    const wbi_scope *scope = d->base->scope;
    uint64_t base;
    uint64_t result;
    WBI_TRY(wbi_image_hash(d->base, &base));
    WBI_TRY(wbi_world_hash(d->recorder.world, scope, &result));
    wbi_writer_begin(writer, "header");
    wbi_writer_text(writer, "content", "delta");
    wbi_writer_text(writer, "scope", "world");
    wbi_writer_number(writer, "base", base);
    wbi_writer_number(writer, "result", result);
    write_members(d, "clusters", &scope->clusters, false);
    write_members(d, "types", &scope->types, true);
    if (scope->resources) wbi_writer_flag(writer, "resources", true);
    if (scope->random) wbi_writer_flag(writer, "random", true);
    if (scope->random) wbi_writer_number(writer, "seed", d->recorder.world->random.seed);
    wbi_writer_end(writer);
    return WB_OK;
}

static int compare_columns(const void *left, const void *right) {
    return (int)(*(column_change *const *)left)->number - (int)(*(column_change *const *)right)->number;
}

static void write_chunk(const differ *d, const chunk_change *change) {
    const wbi_chunk *chunk = change->chunk;
    uint32_t count = 0;
    WBI_EACH_SPAN(row, length, change->rows, WBI_WHOLE_CHUNK) {
        memcpy(d->stamps + count, &chunk->stamps[row], length * sizeof *d->stamps);
        count += length;
    }
    wbi_recorder_chunk(&d->recorder, chunk, chunk->claimed, change->rows, d->stamps, count);
    for (uint32_t i = 0; i < change->column_count; i++)
        change->columns[i]->number = d->recorder.schemas.numbers[change->columns[i]->type];
    qsort((void *)change->columns, change->column_count, sizeof(column_change *), compare_columns);
    for (uint32_t i = 0; i < change->column_count; i++) {
        const column_change *column = change->columns[i];
        wbi_recorder_column(&d->recorder, column->type, wbi_column_of(chunk, column->type), column->rows,
                            column->removed);
    }
}

static wb_status create(differ *d, bool compress) {
    const wbi_image *base = d->base;
    wbi_recorder *recorder = &d->recorder;
    const wbi_storage *storage = &recorder->world->storage;
    WBI_TRY(wbi_schemas_init(&recorder->schemas, &recorder->world->registry));
    d->stamps = wbi_arena_alloc(&d->memory, storage->allocator, WBI_ROWS * sizeof *d->stamps);
    if (!d->stamps) return WB_ERROR_MEMORY;
    wbi_writer_start(recorder->writer, compress, NULL, NULL);
    WBI_TRY(write_header(d));
    WBI_TRY(diff_chunks(d));
    WBI_TRY(diff_resources(d));
    wbi_schemas_write(&recorder->schemas, recorder->writer);
    for (uint32_t id = 0; id < storage->clusters.capacity; id++) {
        uint32_t then = id < base->cluster_count ? base->cluster_states[id] : WB_CLUSTER_UNREGISTERED;
        if (wbi_scope_has_cluster(base->scope, id) && then != storage->clusters.items[id].state)
            wbi_recorder_cluster(recorder, id);
    }
    for (uint32_t i = 0; i < d->chunks.count; i++) write_chunk(d, d->chunks.items[i]);
    for (uint32_t i = 0; i < d->resources.count; i++) wbi_recorder_resource(recorder, d->resources.items[i]);
    if (base->scope->random && streams_differ(d)) wbi_recorder_random(recorder);
    return wbi_writer_finish(recorder->writer);
}

wb_status wbi_delta_create(const wbi_image *base, uint32_t flags, wbi_bytes *bytes) {
    wbi_world *world = base->world;
    if (flags & ~(uint32_t)WB_SAVE_COMPRESS)
        return wbi_fail(WB_ERROR_ARGUMENT, "the delta has unknown flags, 0x%x", flags);
    WBI_TRY(wbi_world_check_idle(world, "make a delta"));
    wbi_storage_flush(&world->storage);
    wbi_writer writer;
    wbi_writer_init(&writer, &world->allocator);
    differ d = {.base = base, .recorder = {world, &writer}};
    wb_status status = create(&d, flags & WB_SAVE_COMPRESS);
    if (status == WB_OK) {
        *bytes = writer.out;
        writer.out.data = NULL;
    }
    wbi_writer_free(&writer);
    wbi_schemas_free(&d.recorder.schemas);
    wbi_array_free(&world->allocator, &d.chunks);
    wbi_array_free(&world->allocator, &d.resources);
    wbi_arena_free(&d.memory, &world->allocator);
    return status;
}

// Decoding: from records to an open snapshot. Each record is checked by itself here, and against others in verify.c.
#include "snapshot/snapshot.h"

#include <worldbit/world.h>

typedef struct decoder {
    wbi_snapshot *snapshot;
    wbi_parser parser;
    wbi_stored_record record;
} decoder;

static void *zeroed(const decoder *d, size_t size) {
    return wbi_arena_copy(&d->snapshot->memory, &d->snapshot->allocator, NULL, size);
}

static wb_status read_delta_header(decoder *d, wbi_delta_header *delta) {
    const msgpack_object *keys = &d->record.keys;
    msgpack_object_array clusters;
    msgpack_object_array types;
    if (d->snapshot->info.scope != WB_SNAPSHOT_WORLD) return WBI_INCONSISTENT("a delta has the scope of a snapshot");
    WBI_TRY(wbi_key_number(keys, "base", UINT64_MAX, &delta->base));
    WBI_TRY(wbi_key_number(keys, "result", UINT64_MAX, &delta->result));
    WBI_TRY(wbi_key_flag(keys, "resources", &delta->resources));
    WBI_TRY(wbi_key_flag(keys, "random", &delta->random));
    WBI_TRY(wbi_key_array(keys, "clusters", WB_MAX_CLUSTER + 1, &clusters));
    WBI_TRY(wbi_key_array(keys, "types", WB_MAX_TYPES, &types));
    delta->clusters = zeroed(d, clusters.size * sizeof *delta->clusters);
    delta->types = (const char **)zeroed(d, types.size * sizeof *delta->types);
    if (!delta->clusters || !delta->types) return WB_ERROR_MEMORY;
    delta->cluster_count = clusters.size;
    delta->type_count = types.size;
    for (uint32_t i = 0; i < clusters.size; i++) {
        if (clusters.ptr[i].type != MSGPACK_OBJECT_POSITIVE_INTEGER || clusters.ptr[i].via.u64 > WB_MAX_CLUSTER)
            return WBI_INCONSISTENT("its scope has an impossible cluster");
        delta->clusters[i] = (uint32_t)clusters.ptr[i].via.u64;
    }
    for (uint32_t i = 0; i < types.size; i++) WBI_TRY(wbi_text_read(&d->parser, &types.ptr[i], &delta->types[i]));
    return WB_OK;
}

static wb_status read_header(decoder *d) {
    static const char *const contents[] = {"snapshot", "delta"};
    static const char *const scopes[] = WBI_SCOPE_NAMES;
    const msgpack_object *keys = &d->record.keys;
    wb_snapshot_info *info = &d->snapshot->info;
    uint32_t content;
    bool dependent = false;
    WBI_TRY(wbi_key_choice(keys, "content", contents, WB_COUNT(contents), &content));
    if (content != (d->snapshot->delta != NULL)) {
        return wbi_fail(WB_ERROR_ARGUMENT, "%s",
                        content ? "this is a delta, not a snapshot: apply it to its base"
                                : "this is a snapshot, not a delta: load it");
    }
    WBI_TRY(wbi_key_choice(keys, "scope", scopes, WB_COUNT(scopes), &info->scope));
    WBI_TRY(wbi_key_number32(keys, "cluster", WB_MAX_CLUSTER, &info->cluster));
    WBI_TRY(wbi_key_number32(keys, "chunk", WB_MAX_CHUNK, &info->chunk));
    WBI_TRY(wbi_key_number(keys, "seed", UINT64_MAX, &info->seed));
    WBI_TRY(wbi_key_flag(keys, "dependent", &dependent));
    info->world_flags = dependent ? WB_WORLD_DEPENDENT : 0;
    return d->snapshot->delta ? read_delta_header(d, d->snapshot->delta) : WB_OK;
}

static wb_status read_type(decoder *d) {
    wbi_snapshot *snapshot = d->snapshot;
    uint32_t known = snapshot->registry.types.count;
    const wbi_type *type;
    WBI_TRY(wbi_schema_read(&d->parser, &d->record, &snapshot->registry, &type));
    for (uint32_t i = 0; type->id < known && i < snapshot->types.count; i++) {
        if (snapshot->types.items[i].type == type) return WBI_INCONSISTENT("it describes %s twice", type->desc.name);
    }
    const wbi_packing *packing = wbi_packing_of(&snapshot->packings, type);
    if (!packing) return WB_ERROR_MEMORY;
    WBI_TRY(wbi_array_expect(&snapshot->allocator, &snapshot->types, 1));
    wbi_array_push(&snapshot->types, ((wbi_stored_type){.type = type, .packing = packing}));
    return WB_OK;
}

static wb_status read_cluster(decoder *d) {
    wbi_snapshot *snapshot = d->snapshot;
    uint32_t id;
    bool inactive = false;
    bool gone = false;
    if (snapshot->delta) WBI_TRY(wbi_key_flag(&d->record.keys, "gone", &gone));
    WBI_TRY(wbi_key_number32(&d->record.keys, "id", WB_MAX_CLUSTER, &id));
    WBI_TRY(wbi_key_flag(&d->record.keys, "inactive", &inactive));
    if (snapshot->clusters.count && snapshot->clusters.items[snapshot->clusters.count - 1].id >= id)
        return WBI_INCONSISTENT("cluster %u is out of order", id);
    WBI_TRY(wbi_array_expect(&snapshot->allocator, &snapshot->clusters, 1));
    uint32_t state = inactive ? WB_CLUSTER_INACTIVE : WB_CLUSTER_ACTIVE;
    wbi_array_push(&snapshot->clusters, ((wbi_stored_cluster){id, gone ? WB_CLUSTER_UNREGISTERED : state}));
    return WB_OK;
}

// The described type with this number, if it is of one of these categories and can be saved.
static wbi_stored_type *type_at(const decoder *d, const msgpack_object *number, uint32_t categories) {
    if (!number || number->type != MSGPACK_OBJECT_POSITIVE_INTEGER || number->via.u64 >= d->snapshot->types.count)
        return NULL;
    wbi_stored_type *stored = &d->snapshot->types.items[number->via.u64];
    return wbi_type_in(stored->type, categories) && !wbi_type_has(stored->type, WB_TYPE_TRANSIENT) ? stored : NULL;
}

// Pairs of a count of blocks and their kind, or nil.
static wb_status read_kinds(const decoder *d, wbi_stored_chunk *chunk) {
    msgpack_object_array runs;
    WBI_TRY(wbi_key_array(&d->record.keys, "kinds", 2 * WBI_BLOCKS, &runs));
    for (uint32_t i = 0, block = 0; i < runs.size; i += 2) {
        const msgpack_object *length = &runs.ptr[i];
        if (runs.size % 2 || length->type != MSGPACK_OBJECT_POSITIVE_INTEGER || length->via.u64 > WBI_BLOCKS - block)
            return WBI_INCONSISTENT("the kinds of chunk %u do not fit its blocks", chunk->index);
        const wbi_stored_type *kind = type_at(d, &runs.ptr[i + 1], WBI_CATEGORY(KIND));
        if (kind ? !chunk->registered : runs.ptr[i + 1].type != MSGPACK_OBJECT_NIL)
            return WBI_INCONSISTENT("chunk %u has a block with an impossible kind", chunk->index);
        for (uint64_t left = length->via.u64; left; left--)
            chunk->kinds[block++] = kind ? (uint16_t)(kind - d->snapshot->types.items + 1) : 0;
    }
    return WB_OK;
}

// Checks the stamps of one block, and notes its loaded rows and its count of entities.
static wb_status read_block(const decoder *d, wbi_stored_chunk *chunk, uint32_t block) {
    uint64_t rows = chunk->rows.bits.words[block];
    uint64_t alive = 0;
    for (uint32_t rank = chunk->rows.before[block]; rows; rank++) {
        uint64_t these = chunk->stride ? rows & (0 - rows) : rows;
        uint32_t stamp = wbi_stored_stamp_at(chunk, rank);
        bool is_issued = (stamp >> 2) - 1 < WBI_LAST_GENERATION && (stamp & WBI_STATE_MASK) != WBI_STATE_MASK;
        if (!is_issued && (stamp || !d->snapshot->delta))
            return WBI_INCONSISTENT("chunk %u has an impossible stamp", chunk->index);
        chunk->loaded.bits.words[block] |= stamp & WBI_LOADED ? these : 0;
        alive |= stamp & WBI_STATE_MASK ? these : 0;
        rows ^= these;
    }
    if (!alive) return WB_OK;
    if (!chunk->kinds[block]) return WBI_INCONSISTENT("chunk %u has an entity without a kind", chunk->index);
    uint32_t count = wbi_count_bits(alive);
    d->snapshot->types.items[chunk->kinds[block] - 1].count += count;
    d->snapshot->info.entity_count += count;
    return WB_OK;
}

static wb_status read_stamps(const decoder *d, wbi_stored_chunk *chunk) {
    WBI_TRY(wbi_rows_read(&d->record.keys, "rows", &chunk->rows));
    chunk->stamps = d->record.data;
    chunk->stride = d->record.size == chunk->rows.count * sizeof(uint32_t) ? sizeof(uint32_t) : 0;
    if (!chunk->stride && (d->record.size != sizeof(uint32_t) || !chunk->rows.count))
        return WBI_INCONSISTENT("the stamps of chunk %u do not match its rows", chunk->index);
    for (uint64_t blocks = chunk->rows.bits.blocks; blocks;) WBI_TRY(read_block(d, chunk, wbi_take_bit(&blocks)));
    wbi_rows_index(&chunk->loaded);
    d->snapshot->info.loaded_count += chunk->loaded.count;
    return WB_OK;
}

static wb_status read_chunk(decoder *d) {
    wbi_snapshot *snapshot = d->snapshot;
    const msgpack_object *keys = &d->record.keys;
    wbi_stored_chunk *chunk = zeroed(d, sizeof *chunk);
    if (!chunk) return WB_ERROR_MEMORY;
    WBI_TRY(wbi_key_number32(keys, "index", WB_MAX_CHUNK, &chunk->index));
    WBI_TRY(wbi_key_number32(keys, "cluster", WB_MAX_CLUSTER, &chunk->cluster));
    WBI_TRY(wbi_key_number32(keys, "owner", WB_OWNER_OTHER, &chunk->owner));
    chunk->registered = wbi_key_find(keys, "cluster") != NULL;
    chunk->position = snapshot->chunks.count;
    chunk->first_column = snapshot->columns.count;
    if (snapshot->chunks.count && snapshot->chunks.items[snapshot->chunks.count - 1]->index >= chunk->index)
        return WBI_INCONSISTENT("chunk %u is out of order", chunk->index);
    WBI_TRY(read_kinds(d, chunk));
    WBI_TRY(read_stamps(d, chunk));
    WBI_TRY(wbi_array_expect(&snapshot->allocator, &snapshot->chunks, 1));
    wbi_array_push(&snapshot->chunks, chunk);
    return WB_OK;
}

static wb_status check_values(const decoder *d, wbi_stored_type *stored, uint32_t count) {
    const uint8_t *at = d->record.data;
    const uint8_t *end = at + d->record.size;
    const char *wrong = wbi_packed_check(stored->packing, &at, end, count);
    if (!wrong && at != end) wrong = "are followed by other bytes";
    if (wrong) return WBI_INCONSISTENT("values of %s %s", stored->type->desc.name, wrong);
    stored->count += count;
    stored->size += d->record.size;
    return WB_OK;
}

// Reads a set of rows that is usually absent. `*words` stays NULL then.
static wb_status read_rare_rows(const decoder *d, const char *key, const uint64_t **words) {
    if (!wbi_key_find(&d->record.keys, key)) return WB_OK;
    wbi_rows *rows = zeroed(d, sizeof *rows);
    if (!rows) return WB_ERROR_MEMORY;
    *words = rows->bits.words;
    return wbi_rows_read(&d->record.keys, key, rows);
}

static wb_status read_column(decoder *d) {
    wbi_snapshot *snapshot = d->snapshot;
    wbi_stored_type *stored = type_at(d, wbi_key_find(&d->record.keys, "type"), WBI_STORED);
    if (!stored) return WBI_INCONSISTENT("a column has a type that no entity can have");
    if (!snapshot->chunks.count) return WBI_INCONSISTENT("a column comes before any chunk");
    wbi_stored_chunk *chunk = snapshot->chunks.items[snapshot->chunks.count - 1];
    wbi_stored_column *column = zeroed(d, sizeof *column);
    if (!column) return WB_ERROR_MEMORY;
    column->type = (uint32_t)(stored - snapshot->types.items);
    column->data = d->record.data;
    column->size = d->record.size;
    if (chunk->column_count && snapshot->columns.items[snapshot->columns.count - 1]->type >= column->type)
        return WBI_INCONSISTENT("the columns of chunk %u are out of order", chunk->index);
    WBI_TRY(wbi_rows_read(&d->record.keys, "rows", &column->rows));
    WBI_TRY(read_rare_rows(d, "disabled", &column->disabled));
    if (snapshot->delta) WBI_TRY(read_rare_rows(d, "removed", &column->removed));
    WBI_TRY(check_values(d, stored, column->rows.count));
    WBI_TRY(wbi_array_expect(&snapshot->allocator, &snapshot->columns, 1));
    wbi_array_push(&snapshot->columns, column);
    chunk->column_count++;
    if (stored->type->id == WB_CHILD_OF) chunk->parents = column;
    return WB_OK;
}

static wb_status read_resource(decoder *d) {
    wbi_stored_type *stored = type_at(d, wbi_key_find(&d->record.keys, "type"), WBI_CATEGORY(RESOURCE));
    if (!stored || stored->resource || stored->is_reset || d->snapshot->info.scope != WB_SNAPSHOT_WORLD)
        return WBI_INCONSISTENT("a resource has the wrong type, comes twice, or lies outside the scope");
    if (d->snapshot->delta) WBI_TRY(wbi_key_flag(&d->record.keys, "reset", &stored->is_reset));
    if (!stored->is_reset) stored->resource = d->record.data;
    return check_values(d, stored, !stored->is_reset);
}

static wb_status read_random(decoder *d) {
    wbi_snapshot *snapshot = d->snapshot;
    if (snapshot->streams || d->record.size % WBI_STREAM_SIZE || snapshot->info.scope != WB_SNAPSHOT_WORLD)
        return WBI_INCONSISTENT("the random streams have the wrong size, come twice, or lie outside the scope");
    snapshot->streams = d->record.data;
    snapshot->stream_count = d->record.size / WBI_STREAM_SIZE;
    for (size_t i = 1; i < snapshot->stream_count; i++) {
        const uint8_t *stream = snapshot->streams + i * WBI_STREAM_SIZE;
        if ((uint32_t)wbi_load64(stream - WBI_STREAM_SIZE) >= (uint32_t)wbi_load64(stream))
            return WBI_INCONSISTENT("the random streams are out of order");
    }
    return WB_OK;
}

static wb_status read_record(decoder *d) {
    static const struct {
        const char *kind;
        wb_status (*read)(decoder *);
    } readers[] = {{"column", read_column},   {"chunk", read_chunk},       {"type", read_type},
                   {"cluster", read_cluster}, {"resource", read_resource}, {"random", read_random}};
    const msgpack_object *kind = &d->record.kind;
    for (uint32_t i = 0; i < WB_COUNT(readers); i++) {
        if (wbi_text_is(kind, readers[i].kind)) return readers[i].read(d);
    }
    if (wbi_text_is(kind, "header") || wbi_text_is(kind, "end")) return WBI_INCONSISTENT("it starts or ends twice");
    if (!d->record.required) return WB_OK;
    return wbi_fail(WB_ERROR_VERSION, "the snapshot has a record '%.*s', which needs a newer library: update Worldbit",
                    (int)WBI_MIN(kind->via.str.size, 40), kind->via.str.ptr);
}

static wb_status read_records(decoder *d) {
    if (d->parser.next < d->parser.end) WBI_TRY(wbi_parser_next(&d->parser, &d->record));
    if (!wbi_text_is(&d->record.kind, "header")) return WBI_INCONSISTENT("it does not start with a header");
    WBI_TRY(read_header(d));
    while (d->parser.next < d->parser.end) {
        WBI_TRY(wbi_parser_next(&d->parser, &d->record));
        WBI_TRY(read_record(d));
    }
    return WB_OK;
}

wb_status wbi_snapshot_decode(wbi_snapshot *snapshot, const uint8_t *data, size_t size) {
    decoder d = {.snapshot = snapshot};
    WBI_TRY(wbi_parser_open(&d.parser, &snapshot->allocator, &snapshot->memory, data, size));
    wb_status status = read_records(&d);
    wbi_parser_close(&d.parser);
    wb_snapshot_info *info = &snapshot->info;
    info->struct_size = sizeof *info;
    info->format = data[WBI_SIGNATURE_SIZE - 1];
    info->flags = d.parser.met_lz4 ? WB_SAVE_COMPRESS : 0;
    info->chunk_count = snapshot->chunks.count;
    info->type_count = snapshot->types.count;
    info->size = size;
    return status == WB_OK ? wbi_snapshot_verify(snapshot) : status;
}

// Saving: choosing the chunks and rows of a scope, finding the types that they use, and writing them in order.
#include "snapshot/save.h"

#include "base/descriptor.h"
#include "base/file.h"
#include "snapshot/records.h"
#include "snapshot/stillness.h"
#include "storage/chunk.h"
#include "storage/links.h"
#include "world/relation.h"

// More than a record takes beside its data.
enum { RECORD_ALLOWANCE = 1200, START_ALLOWANCE = 8192 };

typedef struct saver {
    wbi_recorder recorder;
    wb_save_desc desc;
    WBI_ARRAY(uint32_t) chunks;  // Ascending.
    WBI_ARRAY(uint32_t) numbers; // Scratch.
    wbi_map chosen;              // For chosen entities: from a chunk's index to the words of its rows.
    wbi_arena memory;
    uint32_t *stamps;  // Scratch for one chunk.
    uint64_t estimate; // Of the size, without strings and lists.
} saver;

static wb_status read_desc(wb_save_desc *desc, const wb_save_desc *given) {
    WBI_TRY(wbi_descriptor_read(wb_save_desc, desc, given));
    if (desc->scope > WB_SNAPSHOT_ENTITIES)
        return wbi_fail(WB_ERROR_ARGUMENT, "%u is not a WB_SNAPSHOT_* scope", desc->scope);
    if (desc->flags & ~(uint32_t)(WB_SAVE_COMPRESS | WB_SAVE_CHILDREN))
        return wbi_fail(WB_ERROR_ARGUMENT, "the save has unknown flags, 0x%x", desc->flags);
    bool chooses = desc->entity_count || desc->flags & WB_SAVE_CHILDREN;
    if ((desc->cluster && desc->scope != WB_SNAPSHOT_CLUSTER) || (desc->chunk && desc->scope != WB_SNAPSHOT_CHUNK) ||
        (chooses && desc->scope != WB_SNAPSHOT_ENTITIES))
        return wbi_fail(WB_ERROR_ARGUMENT,
                        "the save names a cluster, a chunk, entities or children, but has another scope");
    return WB_OK;
}

static wb_status add_chunk(saver *s, uint32_t index) {
    WBI_TRY(wbi_array_expect(&s->recorder.world->allocator, &s->chunks, 1));
    wbi_array_push(&s->chunks, index);
    return WB_OK;
}

static wb_status choose_entity(saver *s, wb_entity entity) {
    const wb_allocator *allocator = &s->recorder.world->allocator;
    uint32_t index = wbi_chunk_index_of(entity);
    uint64_t *words = wbi_map_get(&s->chosen, index);
    if (!words) {
        WBI_TRY(add_chunk(s, index));
        WBI_TRY(wbi_map_expect(&s->chosen, allocator, 1));
        words = wbi_arena_copy(&s->memory, allocator, NULL, WBI_BLOCKS * sizeof *words);
        if (!words) return WB_ERROR_MEMORY;
        wbi_map_put(&s->chosen, index, words);
    }
    words[wbi_row_of(entity) / 64] |= wbi_bit(wbi_row_of(entity));
    return WB_OK;
}

static wb_status choose_entities(saver *s) {
    wbi_world *world = s->recorder.world;
    const wb_entity *entities = s->desc.entities;
    uint32_t count = s->desc.entity_count;
    WBI_TRY(wbi_entities_check(world, entities, count, false));
    wbi_entities family = {0};
    wb_status status = WB_OK;
    if (s->desc.flags & WB_SAVE_CHILDREN) {
        status = wbi_family_list(world, entities, count, &family);
        entities = family.items;
        count = family.count;
    }
    for (uint32_t i = 0; i < count && status == WB_OK; i++) status = choose_entity(s, entities[i]);
    wbi_array_free(&world->allocator, &family);
    if (s->chunks.count) wbi_sort32(s->chunks.items, s->chunks.count);
    return status;
}

static wb_status choose_chunks(saver *s) {
    const wbi_storage *storage = &s->recorder.world->storage;
    if (s->desc.scope == WB_SNAPSHOT_ENTITIES) return choose_entities(s);
    if (s->desc.scope == WB_SNAPSHOT_CHUNK)
        return wbi_chunk_get(storage, s->desc.chunk) ? add_chunk(s, s->desc.chunk) : WB_ERROR_MISSING;
    if (s->desc.scope == WB_SNAPSHOT_CLUSTER) {
        const wbi_cluster *cluster = wbi_cluster_get(storage, s->desc.cluster);
        if (!cluster) return WB_ERROR_MISSING;
        WBI_EACH_CHUNK(chunk, cluster) WBI_TRY(add_chunk(s, chunk->index));
        return WB_OK;
    }
    for (uint32_t index = 0; index < storage->chunks.count; index++) {
        if (wbi_chunk_counts(storage, storage->chunks.items[index])) WBI_TRY(add_chunk(s, index));
    }
    return WB_OK;
}

// The blocks whose kinds are saved.
static uint64_t blocks_to_save(const saver *s, const wbi_chunk *chunk) {
    const uint64_t *chosen = wbi_map_get(&s->chosen, chunk->index);
    uint64_t blocks = chosen ? 0 : chunk->claimed;
    for (uint32_t block = 0; chosen && block < WBI_BLOCKS; block++) blocks |= (uint64_t)(chosen[block] != 0) << block;
    return blocks;
}

// Fills `rows` with those of the column that are saved, and says whether there are any.
static bool rows_to_save(const saver *s, const wbi_column *column, wbi_bitmap *rows) {
    if (!column->present.blocks || s->desc.scope == WB_SNAPSHOT_IDS ||
        wbi_type_has(column->store->type, WB_TYPE_TRANSIENT))
        return false;
    const uint64_t *chosen = wbi_map_get(&s->chosen, column->chunk->index);
    *rows = column->present;
    if (!chosen) return true;
    for (uint32_t block = 0; block < WBI_BLOCKS; block++) rows->words[block] &= chosen[block];
    wbi_bitmap_summarize(rows);
    return rows->blocks != 0;
}

static const wbi_resource *resource_to_save(const saver *s, wb_type type) {
    const wbi_resource *resource = wbi_map_get(&s->recorder.world->resources.by_type, type);
    bool saved = resource && resource->present && !wbi_type_has(resource->type, WB_TYPE_TRANSIENT);
    return saved && s->desc.scope == WB_SNAPSHOT_WORLD ? resource : NULL;
}

// A load refuses what this does, and such a snapshot must not take the place of a good one.
static wb_status check_links(const wbi_storage *storage, const wbi_column *column, const wbi_bitmap *rows) {
    WBI_EACH_ROW(row, rows) {
        if (wbi_targets_are_sound(storage, column, row)) continue;
        return wbi_fail(WB_ERROR_CORRUPT,
                        "the targets of %s in entity %" PRIu64
                        " were overwritten, so the save would not load: remove that relation, and change links only by "
                        "linking and unlinking",
                        column->store->type->desc.name, wbi_entity_at(column->chunk, row));
    }
    return WB_OK;
}

static wb_status survey_chunk(saver *s, const wbi_chunk *chunk) {
    wbi_world *world = s->recorder.world;
    wbi_schemas *schemas = &s->recorder.schemas;
    uint64_t blocks = blocks_to_save(s, chunk);
    s->estimate += RECORD_ALLOWANCE + (uint64_t)wbi_count_bits(blocks) * 64 * sizeof(uint32_t);
    while (blocks) {
        wb_type kind = chunk->kinds[wbi_take_bit(&blocks)];
        if (!schemas->numbers[kind]) WBI_TRY(wbi_schemas_add(schemas, world->registry.types.items[kind]));
    }
    WBI_TRY(wbi_array_reserve(&world->allocator, &s->numbers, chunk->columns.count));
    for (uint32_t i = 0; i < chunk->columns.count; i++) {
        wbi_column *column = chunk->columns.items[i];
        wbi_bitmap rows;
        if (!rows_to_save(s, column, &rows)) continue;
        if (column->loans) wbi_loans_flush(column);
        if (column->flags & WBI_LINKS) WBI_TRY(check_links(&world->storage, column, &rows));
        WBI_TRY(wbi_schemas_add(schemas, column->store->type));
        const wbi_packing *packing = schemas->types.items[schemas->numbers[column->store->id] - 1];
        s->estimate += RECORD_ALLOWANCE + (uint64_t)wbi_bitmap_count(&rows) * packing->size;
    }
    return WB_OK;
}

static wb_status survey(saver *s) {
    wbi_world *world = s->recorder.world;
    WBI_TRY(wbi_schemas_init(&s->recorder.schemas, &world->registry));
    WBI_TRY(choose_chunks(s));
    s->stamps = wbi_arena_alloc(&s->memory, &world->allocator, WBI_ROWS * sizeof *s->stamps);
    if (!s->stamps) return WB_ERROR_MEMORY;
    WBI_TRY(wbi_array_reserve(&world->allocator, &s->numbers, s->chunks.count));
    for (uint32_t c = 0; c < s->chunks.count; c++)
        WBI_TRY(survey_chunk(s, world->storage.chunks.items[s->chunks.items[c]]));
    for (wb_type id = WB_FIRST_USER_TYPE; id < world->registry.types.count; id++) {
        if (resource_to_save(s, id)) WBI_TRY(wbi_schemas_add(&s->recorder.schemas, world->registry.types.items[id]));
    }
    return WB_OK;
}

static void write_header(const saver *s) {
    static const char *const scopes[] = WBI_SCOPE_NAMES;
    wbi_writer *writer = s->recorder.writer;
    const wbi_world *world = s->recorder.world;
    wbi_writer_begin(writer, "header");
    wbi_writer_text(writer, "content", "snapshot");
    wbi_writer_text(writer, "scope", scopes[s->desc.scope]);
    if (s->desc.scope == WB_SNAPSHOT_CLUSTER) wbi_writer_number(writer, "cluster", s->desc.cluster);
    if (s->desc.scope == WB_SNAPSHOT_CHUNK) wbi_writer_number(writer, "chunk", s->desc.chunk);
    if (s->desc.scope == WB_SNAPSHOT_WORLD) wbi_writer_number(writer, "seed", world->random.seed);
    if (world->storage.dependent) wbi_writer_flag(writer, "dependent", true);
    wbi_writer_end(writer);
}

static void write_clusters(const saver *s) {
    const wbi_storage *storage = &s->recorder.world->storage;
    if (wbi_scope_is_whole(s->desc.scope)) {
        for (uint32_t id = 0; id < storage->clusters.capacity; id++) {
            if (wbi_cluster_at(storage, id)) wbi_recorder_cluster(&s->recorder, id);
        }
    } else if (s->desc.scope == WB_SNAPSHOT_CLUSTER) {
        wbi_recorder_cluster(&s->recorder, s->desc.cluster);
    } else if (s->chunks.count) {
        uint32_t *ids = s->numbers.items;
        for (uint32_t c = 0; c < s->chunks.count; c++) ids[c] = storage->chunks.items[s->chunks.items[c]]->cluster;
        wbi_sort32(ids, s->chunks.count);
        for (uint32_t c = 0; c < s->chunks.count; c++) {
            if (c == 0 || ids[c] != ids[c - 1]) wbi_recorder_cluster(&s->recorder, ids[c]);
        }
    }
}

static void write_ids(const saver *s, const wbi_chunk *chunk) {
    const uint64_t *chosen = wbi_map_get(&s->chosen, chunk->index);
    if (!chosen && s->desc.scope != WB_SNAPSHOT_IDS &&
        wbi_bitmap_run_end(&chunk->loaded.present, 0, WBI_ROWS) == WBI_ROWS) {
        wbi_recorder_chunk(&s->recorder, chunk, chunk->claimed, chunk->loaded.present.words, chunk->stamps, WBI_ROWS);
        return;
    }
    uint64_t rows[WBI_BLOCKS];
    uint32_t count = 0;
    for (uint32_t block = 0; block < WBI_BLOCKS; block++) {
        const uint32_t *stamps = &chunk->stamps[(size_t)block * 64];
        rows[block] = chosen ? chosen[block] : chunk->loaded.present.words[block];
        for (uint32_t i = 0; !chosen && rows[block] != UINT64_MAX && i < 64; i++)
            rows[block] |= (uint64_t)(stamps[i] != 0) << i;
        if (rows[block] == UINT64_MAX) {
            memcpy(s->stamps + count, stamps, 64 * sizeof *stamps);
            count += 64;
            continue;
        }
        for (uint64_t left = rows[block]; left;) s->stamps[count++] = stamps[wbi_take_bit(&left)];
    }
    for (uint32_t i = 0; s->desc.scope == WB_SNAPSHOT_IDS && i < count; i++) {
        if (s->stamps[i] & WBI_LOADED) s->stamps[i] ^= WBI_LOADED | WBI_UNLOADED;
    }
    wbi_recorder_chunk(&s->recorder, chunk, blocks_to_save(s, chunk), rows, s->stamps, count);
}

static void write_columns(const saver *s, const wbi_chunk *chunk) {
    const wbi_schemas *schemas = &s->recorder.schemas;
    uint32_t count = 0;
    for (uint32_t i = 0; i < chunk->columns.count; i++) {
        uint32_t number = schemas->numbers[chunk->columns.items[i]->store->id];
        if (number) s->numbers.items[count++] = number;
    }
    wbi_sort32(s->numbers.items, count);
    for (uint32_t i = 0; i < count; i++) {
        wb_type type = schemas->types.items[s->numbers.items[i] - 1]->type->id;
        const wbi_column *column = chunk->by_type.items[type];
        wbi_bitmap rows;
        if (rows_to_save(s, column, &rows)) wbi_recorder_column(&s->recorder, type, column, rows.words, NULL);
    }
}

static wb_status write_all(saver *s, wb_write_fn write, void *user) {
    wbi_recorder *recorder = &s->recorder;
    wbi_writer *writer = recorder->writer;
    bool compress = s->desc.flags & WB_SAVE_COMPRESS;
    if (!write && !compress) WBI_TRY(wbi_bytes_expect(&writer->out, s->estimate + START_ALLOWANCE));
    wbi_writer_start(writer, compress, write, user);
    write_header(s);
    wbi_schemas_write(&recorder->schemas, writer);
    write_clusters(s);
    for (uint32_t c = 0; c < s->chunks.count && writer->status == WB_OK; c++) {
        const wbi_chunk *chunk = recorder->world->storage.chunks.items[s->chunks.items[c]];
        write_ids(s, chunk);
        write_columns(s, chunk);
    }
    for (uint32_t i = 0; i < recorder->schemas.types.count; i++) {
        const wbi_resource *resource = resource_to_save(s, recorder->schemas.types.items[i]->type->id);
        if (resource) wbi_recorder_resource(recorder, resource);
    }
    if (s->desc.scope == WB_SNAPSHOT_WORLD && recorder->world->random.streams.count) wbi_recorder_random(recorder);
    return wbi_writer_finish(writer);
}

// Without `write`, the bytes go to `*bytes`.
static wb_status save(wbi_world *world, const wb_save_desc *desc, wb_write_fn write, void *user, wbi_bytes *bytes) {
    wbi_writer writer;
    saver s = {.recorder = {world, &writer}};
    WBI_TRY(wbi_world_check_idle(world, "save"));
    WBI_TRY(read_desc(&s.desc, desc));
    wbi_writer_init(&writer, &world->allocator);
    wb_status status = survey(&s);
    wbi_stillness_begin(world);
    if (status == WB_OK) status = write_all(&s, write, user);
    wbi_stillness_end(world);
    if (status == WB_OK && bytes) {
        *bytes = writer.out;
        writer.out.data = NULL;
    }
    wbi_writer_free(&writer);
    wbi_schemas_free(&s.recorder.schemas);
    wbi_array_free(&world->allocator, &s.chunks);
    wbi_array_free(&world->allocator, &s.numbers);
    wbi_map_free(&s.chosen, &world->allocator);
    wbi_arena_free(&s.memory, &world->allocator);
    return status;
}

wb_status wbi_save(wbi_world *world, const wb_save_desc *desc, wbi_bytes *bytes) {
    return save(world, desc, NULL, NULL, bytes);
}

wb_status wbi_save_stream(wbi_world *world, const wb_save_desc *desc, wb_write_fn write, void *user) {
    return save(world, desc, write, user, NULL);
}

wb_status wbi_save_file(wbi_world *world, const wb_save_desc *desc, const char *path) {
    wbi_file file;
    WBI_TRY(wbi_world_check_idle(world, "save"));
    WBI_TRY(wbi_file_create(&file, &world->allocator, path));
    wb_status status = save(world, desc, wbi_file_write, &file, NULL);
    if (status == WB_OK) return wbi_file_commit(&file);
    wbi_file_discard(&file);
    return status;
}

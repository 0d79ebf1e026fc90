// Capturing an image. The same code runs twice: to measure, which changes nothing, and then to fill.
#include "snapshot/image.h"

#include "base/search.h"
#include "base/slab.h"
#include "reflect/value.h"
#include "storage/chunk.h"

typedef struct capture {
    wbi_world *world;
    const wbi_scope *scope;
    uint8_t *memory; // NULL while measuring.
    uint64_t used;
    bool borrows;
} capture;

// NULL while measuring.
static void *take(capture *c, uint64_t size) {
    uint64_t at = c->used;
    c->used += (size + 63) & ~(uint64_t)63;
    return c->memory ? c->memory + at : NULL;
}

static void *keep(capture *c, const void *from, uint64_t size) {
    void *to = take(c, size);
    return to && size ? memcpy(to, from, (size_t)size) : to;
}

void wbi_saved_values_move(const wbi_saved_column *saved, const wbi_column *column, bool saving) {
    uint8_t *values = saved->values;
    const wbi_bitmap *rows = &saved->present;
    for (uint32_t row = column->size ? wbi_bitmap_next(rows, 0) : WBI_ROWS, end; row < WBI_ROWS;
         row = wbi_bitmap_next(rows, end)) {
        end = row + 1;
        if (!saved->by_row) { // A whole run of blocks at once.
            uint64_t gaps = ~rows->blocks & ~wbi_low_bits(row / 64);
            end = gaps ? wbi_lowest_bit(gaps) * 64 : WBI_ROWS;
            row -= row % 64;
        }
        uint8_t *cells = wbi_column_cell(column, row);
        size_t size = (size_t)(end - row) * column->size;
        if (saved->lender) values = wbi_column_cell(saved->lender, row);
        memcpy(saving ? values : cells, saving ? cells : values, size);
        values += size;
    }
}

uint8_t *wbi_saved_value(const wbi_saved_column *column, uint32_t row) {
    uint64_t earlier = column->present.blocks & wbi_low_bits(row / 64);
    size_t index = wbi_count_bits(earlier) * 64 + row % 64;
    if (column->by_row) {
        index = wbi_count_bits(column->present.words[row / 64] & wbi_low_bits(row % 64));
        while (earlier) index += wbi_count_bits(column->present.words[wbi_take_bit(&earlier)]);
    }
    return column->values + index * column->type->size;
}

static uint64_t type_at(const void *items, uint32_t index) {
    return ((const wbi_saved_column *)items)[index].type->id;
}

const wbi_saved_column *wbi_saved_column_of(const wbi_saved_chunk *chunk, wb_type type) {
    if (!chunk) return NULL;
    uint32_t at = wbi_lower_bound(chunk->columns, chunk->column_count, type_at, type);
    return at < chunk->column_count && chunk->columns[at].type->id == type ? &chunk->columns[at] : NULL;
}

const wbi_saved_resource *wbi_saved_resource_of(const wbi_image *image, wb_type type) {
    for (uint32_t i = 0; i < image->resource_count; i++) {
        if (image->resources[i].type->id == type) return &image->resources[i];
    }
    return NULL;
}

uint64_t wbi_rows_unchanged(const wbi_chunk *chunk, const wbi_saved_chunk *saved, uint32_t block) {
    if (!saved || saved->kinds[block] != chunk->kinds[block]) return 0;
    uint64_t rows = chunk->loaded.present.words[block];
    size_t first = (size_t)block * 64;
    if (memcmp(&chunk->stamps[first], &saved->stamps[first], 64 * sizeof(uint32_t)) == 0) return rows;
    for (uint32_t i = 0; i < 64; i++) rows &= ~((uint64_t)(chunk->stamps[first + i] != saved->stamps[first + i]) << i);
    return rows;
}

// `saved` is NULL while measuring, here and below.
static void capture_column(capture *c, const wbi_column *column, wbi_saved_column *saved) {
    const wbi_store *store = column->store;
    bool by_row = column->flags & WBI_PIECES;
    uint64_t rows = by_row ? wbi_bitmap_count(&column->present) : wbi_count_bits(column->present.blocks) * 64;
    uint8_t *values = take(c, c->borrows ? 0 : rows * column->size);
    const uint64_t *disabled = column->disabled ? keep(c, column->disabled, WBI_BLOCKS * sizeof(uint64_t)) : NULL;
    wbi_saved_marks *marks = take(c, store->watchers.count * sizeof *marks);
    if (!saved) return;
    saved->type = store->type;
    saved->present = column->present;
    saved->disabled = disabled;
    saved->marks = marks;
    saved->mark_count = store->watchers.count;
    saved->by_row = by_row;
    saved->values = values;
    saved->lender = c->borrows ? column : NULL;
    for (uint32_t i = 0; i < store->watchers.count; i++) {
        marks[i].watcher = store->watchers.items[i]->serial;
        memcpy(marks[i].words, column->marks[i].words, sizeof marks[i].words);
    }
    if (c->borrows) return;
    wbi_saved_values_move(saved, column, true);
    if (!(column->flags & WBI_OWNS)) return;
    WBI_EACH_ROW(row, &column->present)
        wbi_values_retain(&c->world->heap, store->type, wbi_column_cell(column, row), 1);
}

static wbi_saved_chunk *capture_chunk(capture *c, const wbi_chunk *chunk) {
    wbi_saved_chunk *saved = take(c, sizeof *saved);
    wbi_saved_column *columns = take(c, chunk->columns.count * sizeof *columns);
    uint32_t count = 0;
    capture_column(c, &chunk->loaded, saved ? &saved->loaded : NULL);
    for (uint32_t i = 0; i < chunk->columns.count; i++) {
        const wbi_column *column = chunk->columns.items[i];
        if (!wbi_scope_has_type(c->scope, column->store->type) || !(column->present.blocks || wbi_marks_any(column)))
            continue;
        capture_column(c, column, saved ? &columns[count++] : NULL);
    }
    if (!saved) return NULL;
    memcpy(saved->stamps, chunk->stamps, sizeof saved->stamps);
    memcpy(saved->unloaded, chunk->unloaded, sizeof saved->unloaded);
    memcpy(saved->held, chunk->held, sizeof saved->held);
    memcpy(saved->kinds, chunk->kinds, sizeof saved->kinds);
    saved->index = chunk->index;
    saved->cluster = chunk->cluster;
    saved->registered = chunk->registered;
    saved->owner = chunk->owner;
    saved->columns = columns;
    saved->column_count = count;
    return saved;
}

static void capture_chunks(capture *c, wbi_image *image) {
    const wbi_storage *storage = &c->world->storage;
    image->cluster_count = storage->clusters.capacity;
    image->cluster_states = take(c, image->cluster_count);
    for (uint32_t id = 0; c->memory && id < image->cluster_count; id++)
        image->cluster_states[id] = (uint8_t)storage->clusters.items[id].state;
    image->chunk_count = storage->chunks.count;
    image->chunks = (wbi_saved_chunk **)take(c, image->chunk_count * sizeof(wbi_saved_chunk *));
    image->outside = take(c, image->chunk_count * sizeof(bool));
    for (uint32_t index = 0; index < image->chunk_count; index++) {
        const wbi_chunk *chunk = storage->chunks.items[index];
        bool outside = chunk && chunk->registered && !wbi_scope_has_chunk(c->scope, chunk);
        wbi_saved_chunk *saved = chunk && !outside && wbi_chunk_counts(storage, chunk) ? capture_chunk(c, chunk) : NULL;
        if (!c->memory) continue;
        image->chunks[index] = saved;
        image->outside[index] = outside;
    }
}

static void capture_resources(capture *c, wbi_image *image) {
    const wbi_map *resources = &c->world->resources.by_type;
    image->resources = take(c, resources->count * sizeof *image->resources);
    for (uint32_t i = 0; i < resources->capacity; i++) {
        const wbi_resource *resource = resources->entries[i].value;
        if (!resource || !resource->present || !wbi_scope_has_type(c->scope, resource->type)) continue;
        void *value = take(c, resource->type->size);
        if (!c->memory) continue;
        wbi_values_copy(&c->world->heap, resource->type, value, resource->value, 0, 1);
        image->resources[image->resource_count++] = (wbi_saved_resource){resource->type, value};
    }
}

static void capture_channel(capture *c, const wbi_channel *channel, wbi_saved_channel *saved) {
    const wbi_events *kept = &channel->kept;
    uint32_t count = 0;
    for (const wbi_node *node = channel->readers.first; node; node = node->next) count++;
    wbi_saved_reader *readers = take(c, count * sizeof *readers);
    uint8_t *bytes = take(c, (uint64_t)kept->count * kept->type->size);
    if (!saved) return;
    *saved = (wbi_saved_channel){{kept->type, bytes, kept->count, 0, kept->count}, channel->first, readers, count};
    wbi_values_copy(&c->world->heap, kept->type, bytes, wbi_events_at(kept, 0), kept->type->size, kept->count);
    for (wbi_node *node = channel->readers.first; node; node = node->next) {
        const wbi_reader *reader = WBI_CONTAINER(node, wbi_reader, node);
        *readers++ = (wbi_saved_reader){reader->serial, reader->cursor};
    }
}

static void capture_all(capture *c, wbi_image *image) {
    capture_chunks(c, image);
    capture_resources(c, image);
    const wbi_map *channels = &c->world->channels.by_type;
    image->channels = take(c, channels->count * sizeof *image->channels);
    for (uint32_t i = 0; i < channels->capacity; i++) {
        const wbi_channel *channel = channels->entries[i].value;
        if (channel && wbi_scope_has_type(c->scope, channel->kept.type))
            capture_channel(c, channel, c->memory ? &image->channels[image->channel_count++] : NULL);
    }
    const wbi_random *random = &c->world->random;
    image->seed = random->seed;
    image->stream_count = c->scope->random ? random->streams.count : 0;
    image->streams = keep(c, random->streams.items, image->stream_count * sizeof(wbi_stream));
}

static void release_values(const wbi_image *image) {
    wbi_heap *heap = &image->world->heap;
    for (uint32_t index = 0; index < image->chunk_count; index++) {
        const wbi_saved_chunk *chunk = image->chunks[index];
        for (uint32_t i = 0; chunk && i < chunk->column_count; i++) {
            const wbi_saved_column *column = &chunk->columns[i];
            if (column->type->token_count == 0 || column->lender) continue;
            WBI_EACH_ROW(row, &column->present) wbi_values_release(heap, column->type, wbi_saved_value(column, row), 1);
        }
    }
    for (uint32_t i = 0; i < image->resource_count; i++)
        wbi_values_release(heap, image->resources[i].type, image->resources[i].value, 1);
    for (uint32_t i = 0; i < image->channel_count; i++) {
        const wbi_events *events = &image->channels[i].events;
        wbi_values_release(heap, events->type, events->bytes, events->count);
    }
}

wb_status wbi_image_capture(wbi_image *image) {
    capture c = {image->world, image->scope, NULL, 0, image->borrows};
    wbi_image fresh = {image->world, image->scope, image->memory, image->capacity, .borrows = image->borrows};
    capture_all(&c, &(wbi_image){0});
    if (c.used > image->capacity) { // With room to spare, since a world that grew will grow again.
        fresh.capacity = c.used + c.used / 8;
        fresh.memory = wbi_slab_create(&image->world->allocator, fresh.capacity);
        if (!fresh.memory) return WB_ERROR_MEMORY;
    }
    release_values(image);
    if (fresh.memory != image->memory) wbi_slab_release(image->memory);
    capture_all(&(capture){image->world, image->scope, fresh.memory, 0, image->borrows}, &fresh);
    fresh.default_cluster = image->world->default_cluster;
    *image = fresh;
    return WB_OK;
}

void wbi_image_free(wbi_image *image) {
    release_values(image);
    wbi_slab_release(image->memory);
    *image = (wbi_image){.world = image->world, .scope = image->scope};
}

bool wbi_image_covers(const wbi_image *image, const wbi_chunk *chunk) {
    const wbi_saved_chunk *saved = chunk ? wbi_saved_chunk_at(image, chunk->index) : NULL;
    return (saved && saved->registered) || wbi_scope_has_chunk(image->scope, chunk);
}

const wbi_saved_chunk *wbi_image_home(const wbi_image *image, wb_entity entity) {
    const wbi_saved_chunk *chunk = wbi_saved_chunk_at(image, wbi_chunk_index_of(entity));
    return chunk && (chunk->registered || !image->scope->some_clusters) ? chunk : NULL;
}

wb_entity wbi_image_parent(const void *user, wb_entity child) {
    const wbi_image *image = user;
    uint32_t row = wbi_row_of(child);
    const wbi_saved_chunk *home = wbi_image_home(image, child);
    if (home) {
        const wbi_saved_column *parents = wbi_saved_column_of(home, WB_CHILD_OF);
        bool has_one = parents && home->stamps[row] >> 2 == child >> 32 && wbi_row_in(parents->present.words, row);
        return has_one ? wbi_load64(wbi_saved_value(parents, row)) : 0;
    }
    const wbi_chunk *chunk = wbi_chunk_if(&image->world->storage, child, WBI_LOADED);
    const wbi_column *parents =
        chunk && !wbi_image_covers(image, chunk) ? wbi_column_having(chunk, row, WB_CHILD_OF) : NULL;
    return parents ? wbi_load64(wbi_column_cell(parents, row)) : 0;
}

// Patching an image with a delta. The image owns the strings and lists of its present rows at every step.
#include "reflect/value.h"
#include "snapshot/delta.h"

static const uint64_t no_rows[WBI_BLOCKS];

// A chunk of the image that is being patched.
typedef struct site {
    wbi_patching *patching;
    const wbi_stored_chunk *stored;
    wbi_saved_chunk *chunk;
    uint64_t replaced[WBI_BLOCKS];
} site;

// Room for `size` bytes, of which the first `kept` are copied and the rest zero. NULL if memory ran out.
static void *enlarge(wbi_patching *p, const void *from, size_t kept, uint64_t size) {
    void *to = wbi_arena_copy(&p->memory, &p->image.world->allocator, NULL, size);
    return to && kept ? memcpy(to, from, kept) : to;
}

// Finds the registered type of a stored one, and the way there.
static wb_status find_type(wbi_patching *p, uint32_t number, const wbi_type **type, wbi_route *route) {
    const wbi_stored_type *stored = &p->delta->types.items[number];
    const char *name = stored->type->desc.name;
    *type = wbi_registry_find(&p->image.world->registry, name);
    if (!*type) return wbi_fail(WB_ERROR_TYPE, "the delta holds %s, which is not registered in this world", name);
    WBI_TRY(wbi_route_find(&p->migrator, stored->packing, *type, route));
    if (wbi_type_has(*type, WB_TYPE_TRANSIENT))
        return wbi_fail(WB_ERROR_MISMATCH, "the delta holds %s, which is transient in this world", name);
    if (wbi_type_in(*type, WBI_CATEGORY(KIND)) || wbi_scope_has_type(p->image.scope, *type)) return WB_OK;
    return WBI_INCONSISTENT("%s lies outside the delta's scope", name);
}

static void patch_marks(const site *s, const wbi_saved_column *column, const wbi_store *store, const uint64_t *before,
                        const uint64_t *written) {
    for (uint32_t i = 0; i < column->mark_count; i++) {
        uint64_t *marks = (uint64_t *)column->marks[i].words;
        uint32_t change = store->watchers.items[i]->change;
        for (uint32_t block = 0; block < WBI_BLOCKS; block++) {
            uint64_t then = before[block] & ~s->replaced[block];
            uint64_t now = column->present.words[block];
            marks[block] &= ~s->replaced[block];
            if (change == WBI_REMOVED) marks[block] |= then & ~now;
            if (change == WBI_ADDED) marks[block] = (marks[block] | ~then) & now;
            if (change == WBI_CHANGED) marks[block] = (marks[block] | written[block]) & now;
        }
    }
}

// Gives a column the rows in `present`. Those in `kept` keep their values, and the others get the default.
static wb_status reshape(wbi_patching *p, wbi_saved_column *column, const wbi_bitmap *present, const uint64_t *kept) {
    wbi_heap *heap = &p->image.world->heap;
    const wbi_type *type = column->type;
    wbi_saved_column old = *column;
    bool moves =
        old.by_row ? memcmp(&old.present, present, sizeof *present) != 0 : old.present.blocks != present->blocks;
    if (moves) {
        uint64_t rows = old.by_row ? wbi_bitmap_count(present) : wbi_count_bits(present->blocks) * 64;
        uint8_t *values = enlarge(p, NULL, 0, rows * type->size);
        if (!values) return WB_ERROR_MEMORY;
        column->values = values;
    }
    column->present = *present;
    for (uint32_t block = 0; type->size && block < WBI_BLOCKS; block++) {
        uint32_t first = block * 64;
        for (uint64_t rows = type->token_count ? old.present.words[block] & ~kept[block] : 0; rows;)
            wbi_values_release(heap, type, wbi_saved_value(&old, first + wbi_take_bit(&rows)), 1);
        if (moves && kept[block] && !old.by_row)
            memcpy(wbi_saved_value(column, first), wbi_saved_value(&old, first), (size_t)64 * type->size);
        for (uint64_t rows = moves && old.by_row ? kept[block] : 0; rows;) {
            uint32_t row = first + wbi_take_bit(&rows);
            memcpy(wbi_saved_value(column, row), wbi_saved_value(&old, row), type->size);
        }
        for (uint64_t rows = present->words[block] & ~kept[block]; rows;)
            wbi_values_copy(heap, type, wbi_saved_value(column, first + wbi_take_bit(&rows)), NULL, 0, 1);
    }
    return WB_OK;
}

// `stored` and `route` are NULL for a column that only loses its replaced rows.
static wb_status patch_column(const site *s, wbi_saved_column *column, const wbi_stored_column *stored,
                              const wbi_route *route) {
    wbi_patching *p = s->patching;
    const uint64_t *written = stored ? stored->rows.bits.words : no_rows;
    const uint64_t *removed = stored && stored->removed ? stored->removed : no_rows;
    const uint64_t *disabled = stored && stored->disabled ? stored->disabled : no_rows;
    wbi_bitmap before = column->present;
    wbi_bitmap present;
    uint64_t kept[WBI_BLOCKS];
    for (uint32_t block = 0; block < WBI_BLOCKS; block++) {
        uint64_t had = before.words[block] & ~s->replaced[block];
        if (written[block] & (removed[block] | ~s->chunk->loaded.present.words[block]) || removed[block] & ~had) {
            return WBI_INCONSISTENT("chunk %u gives or takes %s where that cannot be", s->chunk->index,
                                    column->type->desc.name);
        }
        kept[block] = had & ~removed[block] & ~written[block];
        present.words[block] = kept[block] | written[block];
    }
    wbi_bitmap_summarize(&present);
    if (!column->disabled && disabled != no_rows) column->disabled = enlarge(p, NULL, 0, sizeof no_rows);
    if (!column->disabled && disabled != no_rows) return WB_ERROR_MEMORY;
    for (uint32_t block = 0; column->disabled && block < WBI_BLOCKS; block++)
        ((uint64_t *)column->disabled)[block] = (column->disabled[block] & kept[block]) | disabled[block];
    WBI_TRY(reshape(p, column, &present, kept));
    patch_marks(s, column, p->image.world->storage.stores.items[column->type->id], before.words, written);
    if (!stored || column->type->size == 0) return WB_OK;
    const uint8_t *packed = stored->data;
    WBI_EACH_ROW(row, &stored->rows.bits) {
        wb_entity entity = (uint64_t)(s->chunk->stamps[row] >> 2) << 32 | (s->chunk->index * WBI_ROWS + row);
        WBI_TRY(wbi_migrate(&p->migrator, route, &packed, wbi_saved_value(column, row), entity));
    }
    return WB_OK;
}

// There is room for one more column.
static wbi_saved_column *ensure_column(const site *s, const wbi_type *type) {
    wbi_saved_chunk *chunk = s->chunk;
    uint32_t at = 0;
    while (at < chunk->column_count && chunk->columns[at].type->id < type->id) at++;
    if (at < chunk->column_count && chunk->columns[at].type == type) return &chunk->columns[at];
    memmove(&chunk->columns[at + 1], &chunk->columns[at], (chunk->column_count++ - at) * sizeof *chunk->columns);
    const wbi_store *store = s->patching->image.world->storage.stores.items[type->id];
    chunk->columns[at] = (wbi_saved_column){.type = type, .by_row = store->flags & WBI_PIECES};
    return &chunk->columns[at];
}

static wb_status patch_columns(site *s) {
    wbi_patching *p = s->patching;
    wbi_saved_chunk *chunk = s->chunk;
    bool replaces = memcmp(s->replaced, no_rows, sizeof no_rows) != 0;
    for (uint32_t i = 0; replaces && i < chunk->column_count; i++)
        WBI_TRY(patch_column(s, &chunk->columns[i], NULL, NULL));
    memset(s->replaced, 0, sizeof s->replaced);
    wbi_saved_column *columns = enlarge(p, chunk->columns, chunk->column_count * sizeof *columns,
                                        ((uint64_t)chunk->column_count + s->stored->column_count) * sizeof *columns);
    if (!columns) return WB_ERROR_MEMORY;
    chunk->columns = columns;
    for (uint32_t i = 0; i < s->stored->column_count; i++) {
        const wbi_stored_column *stored = p->delta->columns.items[s->stored->first_column + i];
        const wbi_type *type;
        wbi_route route;
        WBI_TRY(find_type(p, stored->type, &type, &route));
        WBI_TRY(patch_column(s, ensure_column(s, type), stored, &route));
    }
    return WB_OK;
}

static wb_status patch_ids(site *s) {
    wbi_saved_chunk *chunk = s->chunk;
    const wbi_stored_chunk *stored = s->stored;
    wbi_bitmap before = chunk->loaded.present;
    uint32_t rank = 0;
    WBI_EACH_ROW(row, &stored->rows.bits) {
        uint32_t stamp = chunk->stamps[row] = wbi_stored_stamp_at(stored, rank++);
        uint64_t *words[] = {chunk->loaded.present.words, chunk->unloaded, chunk->held};
        bool bits[] = {stamp & WBI_LOADED, stamp & WBI_UNLOADED,
                       stamp & WBI_UNLOADED || stamp == WBI_LAST_GENERATION * 4};
        for (uint32_t i = 0; i < WB_COUNT(bits); i++)
            words[i][row / 64] = (words[i][row / 64] & ~wbi_bit(row)) | (bits[i] ? wbi_bit(row) : 0);
    }
    wbi_bitmap_summarize(&chunk->loaded.present);
    const wbi_type *kind = NULL;
    for (uint32_t block = 0; block < WBI_BLOCKS; block++) {
        wbi_route route;
        if (!stored->kinds[block]) kind = NULL;
        if (stored->kinds[block] && (block == 0 || stored->kinds[block] != stored->kinds[block - 1]))
            WBI_TRY(find_type(s->patching, stored->kinds[block] - 1u, &kind, &route));
        if (!kind && chunk->loaded.present.words[block] | chunk->unloaded[block])
            return WBI_INCONSISTENT("chunk %u has an entity without a kind", chunk->index);
        wb_type id = kind ? kind->id : 0;
        s->replaced[block] = id == chunk->kinds[block] ? stored->rows.bits.words[block] : UINT64_MAX;
        chunk->kinds[block] = id;
    }
    patch_marks(s, &chunk->loaded, s->patching->image.world->storage.stores.items[WBI_ENTITY_STORE], before.words,
                no_rows);
    return WB_OK;
}

static wb_status patch_chunk(wbi_patching *p, const wbi_stored_chunk *stored) {
    wbi_image *image = &p->image;
    bool dependent = image->world->storage.dependent;
    site s = {p, stored, image->chunks[stored->index]};
    if (image->outside[stored->index]) {
        return wbi_fail(WB_ERROR_MISMATCH,
                        "the delta needs chunk %u, which this world uses outside its clusters: free it", stored->index);
    }
    bool was_registered = s.chunk && s.chunk->registered;
    if (stored->registered ? !wbi_scope_has_cluster(image->scope, stored->cluster)
                           : image->scope->some_clusters && !was_registered)
        return WBI_INCONSISTENT("chunk %u lies outside the delta's scope", stored->index);
    // What no hash covers, the delta cannot build on.
    if (!s.chunk || (image->scope->some_clusters && !was_registered)) {
        s.chunk = enlarge(p, NULL, 0, sizeof *s.chunk);
        if (!s.chunk) return WB_ERROR_MEMORY;
        s.chunk->index = stored->index;
        s.chunk->owner = dependent ? WB_OWNER_OTHER : WB_OWNER_SELF;
        image->chunks[stored->index] = s.chunk;
    }
    if (stored->registered && !was_registered) s.chunk->owner = (uint8_t)(dependent ? WB_OWNER_OTHER : stored->owner);
    if (!stored->registered && !dependent) s.chunk->owner = WB_OWNER_SELF;
    s.chunk->registered = stored->registered;
    s.chunk->cluster = stored->cluster;
    WBI_TRY(patch_ids(&s));
    return patch_columns(&s);
}

static wb_status patch_chunks(wbi_patching *p) {
    wbi_image *image = &p->image;
    const wbi_snapshot *delta = p->delta;
    uint32_t needed = delta->chunks.count ? delta->chunks.items[delta->chunks.count - 1]->index + 1 : 0;
    if (needed > image->chunk_count) {
        void *chunks =
            enlarge(p, (const void *)image->chunks, image->chunk_count * sizeof(void *), needed * sizeof(void *));
        bool *outside = enlarge(p, image->outside, image->chunk_count * sizeof(bool), needed * sizeof(bool));
        if (!chunks || !outside) return WB_ERROR_MEMORY;
        image->chunks = (wbi_saved_chunk **)chunks;
        image->outside = outside;
        image->chunk_count = needed;
    }
    for (uint32_t c = 0; c < delta->chunks.count; c++) WBI_TRY(patch_chunk(p, delta->chunks.items[c]));
    return WB_OK;
}

static wb_status patch_clusters(wbi_patching *p) {
    wbi_image *image = &p->image;
    for (uint32_t i = p->delta->clusters.count; i-- > 0;) {
        const wbi_stored_cluster *cluster = &p->delta->clusters.items[i];
        if (!wbi_scope_has_cluster(image->scope, cluster->id) || (cluster->id == 0 && !cluster->state))
            return WBI_INCONSISTENT("the delta cannot change cluster %u so", cluster->id);
        if (cluster->id >= image->cluster_count) {
            image->cluster_states = enlarge(p, image->cluster_states, image->cluster_count, cluster->id + 1);
            if (!image->cluster_states) return WB_ERROR_MEMORY;
            image->cluster_count = cluster->id + 1;
        }
        image->cluster_states[cluster->id] = (uint8_t)cluster->state;
    }
    return WB_OK;
}

// An image has room for all of its world's resources.
static wb_status patch_resource(wbi_patching *p, uint32_t number) {
    wbi_image *image = &p->image;
    const wbi_type *type;
    wbi_route route;
    WBI_TRY(find_type(p, number, &type, &route));
    for (uint32_t i = 0; i < image->resource_count; i++) {
        if (image->resources[i].type != type) continue;
        wbi_values_release(&image->world->heap, type, image->resources[i].value, 1);
        image->resources[i] = image->resources[--image->resource_count];
    }
    const uint8_t *packed = p->delta->types.items[number].resource;
    if (!packed) return WB_OK;
    void *value = enlarge(p, NULL, 0, type->size);
    if (!value) return WB_ERROR_MEMORY;
    wbi_values_copy(&image->world->heap, type, value, NULL, 0, 1);
    image->resources[image->resource_count++] = (wbi_saved_resource){type, value};
    return wbi_migrate(&p->migrator, &route, &packed, value, 0);
}

static wb_status patch_random(wbi_patching *p) {
    wbi_image *image = &p->image;
    const wbi_snapshot *delta = p->delta;
    if (!image->scope->random)
        return delta->streams ? WBI_INCONSISTENT("random streams lie outside the delta's scope") : WB_OK;
    image->seed = delta->info.seed;
    if (!delta->streams) return WB_OK;
    image->streams = enlarge(p, NULL, 0, delta->stream_count * sizeof(wbi_stream));
    if (!image->streams) return WB_ERROR_MEMORY;
    image->stream_count = wbi_stored_streams(delta, image->streams);
    return WB_OK;
}

wb_status wbi_image_patch(wbi_patching *patching) {
    WBI_TRY(patch_clusters(patching));
    WBI_TRY(patch_chunks(patching));
    for (uint32_t i = 0; i < patching->delta->types.count; i++) {
        const wbi_stored_type *stored = &patching->delta->types.items[i];
        if (stored->resource || stored->is_reset) WBI_TRY(patch_resource(patching, i));
    }
    return patch_random(patching);
}

// Restoring an image: check it and allocate, which changes nothing; then overwrite, which cannot fail.
#include "snapshot/image.h"

#include "reflect/value.h"
#include "snapshot/snapshot.h"
#include "storage/chunk.h"
#include "storage/links.h"
#include "world/replace.h"

typedef struct restoring {
    const wbi_image *image;
    wbi_world *world;
    wb_status imported; // Of copying strings and lists into another world.
} restoring;

wb_status wbi_image_check_type(const wbi_image *image, const wbi_type *type) {
    if (image->world->registry.types.items[type->id] == type) return WB_OK;
    return wbi_fail(WB_ERROR_MISMATCH,
                    "%s was redefined after the checkpoint was taken: only a snapshot can be migrated",
                    type->desc.name);
}

static wb_status prepare_column(const restoring *r, wbi_chunk *chunk, const wbi_saved_column *saved) {
    wbi_storage *storage = &r->world->storage;
    WBI_TRY(wbi_image_check_type(r->image, saved->type));
    wbi_column *column = wbi_column_ensure(storage, chunk, saved->type->id);
    if (!column) return WB_ERROR_MEMORY;
    for (uint64_t blocks = saved->by_row ? saved->present.blocks : 0; blocks;) {
        uint32_t block = wbi_take_bit(&blocks);
        WBI_TRY(wbi_column_reserve_pieces(storage, column, block, saved->present.words[block]));
    }
    return saved->disabled ? wbi_column_reserve_disabled(storage, column) : WB_OK;
}

static wb_status prepare_chunk(const restoring *r, uint32_t index) {
    const wbi_saved_chunk *saved = r->image->chunks[index];
    wbi_chunk *chunk = saved ? wbi_chunk_ensure(&r->world->storage, index) : wbi_chunk_at(&r->world->storage, index);
    if (!chunk) return saved ? WB_ERROR_MEMORY : WB_OK;
    bool inside = wbi_scope_has_chunk(r->image->scope, chunk);
    if (inside ? r->image->outside[index] : chunk->registered && saved && saved->registered) {
        return wbi_fail(
            WB_ERROR_MISMATCH,
            "chunk %u has gone %s the checkpoint's clusters since it was taken: move it back, or take a new one", index,
            inside ? "into" : "out of");
    }
    for (uint32_t i = 0; saved && i < saved->column_count; i++) WBI_TRY(prepare_column(r, chunk, &saved->columns[i]));
    return WB_OK;
}

// Neither the image nor the world has a cycle, so any that they make together crosses the border of the scope.
static wb_status check_ancestry(const wbi_image *image) {
    const wb_allocator *allocator = &image->world->allocator;
    wbi_map met = {0};
    wb_entity found = 0;
    wb_status status = WB_OK;
    for (uint32_t index = 0; index < image->chunk_count; index++) {
        const wbi_saved_column *parents = wbi_saved_column_of(image->chunks[index], WB_CHILD_OF);
        if (!parents) continue;
        WBI_EACH_ROW(row, &parents->present) {
            const uint8_t *link = wbi_saved_value(parents, row);
            if (status != WB_OK || found || wbi_image_home(image, wbi_load64(link))) continue;
            status = wbi_ancestors_climb(&met, allocator, link, wbi_image_parent, image, &found);
        }
    }
    wbi_map_free(&met, allocator);
    if (!found) return status;
    return wbi_fail(WB_ERROR_CYCLE, "the restore would make entity %" PRIu64 " its own ancestor: unlink it first",
                    found);
}

static wb_status prepare(const restoring *r) {
    const wbi_image *image = r->image;
    wbi_world *world = r->world;
    WBI_TRY(wbi_array_reserve(&world->allocator, &world->storage.clusters, image->cluster_count));
    for (uint32_t index = 0; index < image->chunk_count; index++) WBI_TRY(prepare_chunk(r, index));
    if (image->scope->some_clusters) WBI_TRY(check_ancestry(image));
    for (uint32_t i = 0; i < image->resource_count; i++) WBI_TRY(wbi_image_check_type(image, image->resources[i].type));
    for (uint32_t i = 0; i < image->channel_count; i++) {
        const wbi_events *events = &image->channels[i].events;
        wbi_channel *channel = wbi_map_get(&world->channels.by_type, events->type->id);
        if (!channel || events->count == 0) continue;
        WBI_TRY(wbi_image_check_type(image, events->type));
        WBI_TRY(wbi_events_reserve(&channel->kept, &world->allocator, WBI_MAX(events->count, channel->kept.count)));
    }
    return wbi_array_reserve(&world->allocator, &world->random.streams, image->stream_count);
}

// Gives a value whose bytes came from the image its own references.
static void adopt(restoring *r, const wbi_type *saved_type, void *value) {
    if (r->world == r->image->world) {
        wbi_values_retain(&r->world->heap, saved_type, value, 1);
        return;
    }
    wb_status status = wbi_value_import(&r->world->heap, r->world->registry.types.items[saved_type->id], value,
                                        &r->image->world->heap, saved_type);
    if (status != WB_OK) r->imported = status;
}

static void copy_words(uint64_t *to, const uint64_t *from) {
    if (from) {
        memcpy(to, from, WBI_BLOCKS * sizeof *to);
    } else {
        memset(to, 0, WBI_BLOCKS * sizeof *to);
    }
}

// Presence and marks. A watcher that the image does not know sees all that is present as new.
static void restore_rows(wbi_column *column, const wbi_saved_column *saved) {
    copy_words(column->present.words, saved ? saved->present.words : NULL);
    if (column->disabled) copy_words(column->disabled, saved ? saved->disabled : NULL);
    for (uint32_t i = 0; i < column->store->watchers.count; i++) {
        const wbi_watcher *watcher = column->store->watchers.items[i];
        const uint64_t *marks = watcher->change == WBI_REMOVED ? NULL : column->present.words;
        for (uint32_t m = 0; saved && m < saved->mark_count; m++) {
            if (saved->marks[m].watcher == watcher->serial) marks = saved->marks[m].words;
        }
        copy_words(column->marks[i].words, marks);
    }
}

static bool same_links(const wbi_column *column, const wbi_saved_column *saved) {
    if (!saved) return !column->present.blocks;
    if (memcmp(&column->present, &saved->present, sizeof saved->present) != 0) return false;
    for (uint64_t blocks = saved->present.blocks; blocks;) {
        uint32_t block = wbi_take_bit(&blocks);
        const uint8_t *now = wbi_column_cell(column, block * 64);
        const uint8_t *then = wbi_saved_value(saved, block * 64);
        for (uint64_t rows = saved->present.words[block]; rows;) {
            size_t at = wbi_take_bit(&rows) * sizeof(wb_entity);
            if (wbi_load64(now + at) != wbi_load64(then + at)) return false;
        }
    }
    return true;
}

static void restore_column(restoring *r, wbi_column *column, const wbi_saved_column *saved) {
    if (column->flags & WBI_LINKS && !r->world->storage.links.stale && !same_links(column, saved))
        wbi_links_drop(&r->world->storage);
    if (column->flags & WBI_OWNS) {
        WBI_EACH_ROW(row, &column->present)
            wbi_values_release(&r->world->heap, column->store->type, wbi_column_cell(column, row), 1);
    }
    restore_rows(column, saved);
    if (!saved) return;
    wbi_saved_values_move(saved, column, false);
    if (!(column->flags & WBI_OWNS)) return;
    WBI_EACH_ROW(row, &saved->present) adopt(r, saved->type, wbi_column_cell(column, row));
}

// Values of types outside the scope stay with the entities that stay.
static void clear_replaced_rows(wbi_storage *storage, wbi_chunk *chunk, const wbi_saved_chunk *saved) {
    for (uint64_t blocks = chunk->loaded.present.blocks; blocks;) {
        uint32_t block = wbi_take_bit(&blocks);
        for (uint64_t rows = chunk->loaded.present.words[block] & ~wbi_rows_unchanged(chunk, saved, block); rows;) {
            wbi_row_clear(storage, chunk, block * 64 + wbi_take_bit(&rows));
        }
    }
}

static void restore_chunk(restoring *r, wbi_chunk *chunk, const wbi_saved_chunk *saved) {
    wbi_storage *storage = &r->world->storage;
    if (r->image->scope->some_types) clear_replaced_rows(storage, chunk, saved);
    for (uint32_t i = 0; i < chunk->columns.count; i++) {
        wbi_column *column = chunk->columns.items[i];
        if (wbi_scope_has_type(r->image->scope, column->store->type))
            restore_column(r, column, wbi_saved_column_of(saved, column->store->id));
    }
    restore_rows(&chunk->loaded, saved ? &saved->loaded : NULL);
    copy_words(chunk->unloaded, saved ? saved->unloaded : NULL);
    copy_words(chunk->held, saved ? saved->held : NULL);
    chunk->registered = saved && saved->registered;
    chunk->cluster = saved ? saved->cluster : 0;
    if (saved) {
        memcpy(chunk->stamps, saved->stamps, sizeof chunk->stamps);
        memcpy(chunk->kinds, saved->kinds, sizeof chunk->kinds);
        chunk->owner = saved->owner;
    } else {
        memset(chunk->stamps, 0, sizeof chunk->stamps);
        memset(chunk->kinds, 0, sizeof chunk->kinds);
        chunk->owner = storage->dependent ? WB_OWNER_OTHER : WB_OWNER_SELF;
    }
}

// One that is the same in the image is left alone, so it does not count as changed.
static void restore_resource(restoring *r, wbi_resource *resource) {
    const wbi_saved_resource *saved = wbi_saved_resource_of(r->image, resource->type->id);
    if (!saved) {
        wbi_resource_reset(r->world, resource);
    } else if (!resource->present || memcmp(resource->value, saved->value, saved->type->size) != 0) {
        wbi_values_release(&r->world->heap, resource->type, resource->value, 1);
        adopt(r, saved->type, memcpy(wbi_resource_rewrite(resource), saved->value, saved->type->size));
    }
}

static void restore_channel(const restoring *r, wbi_channel *channel) {
    const wbi_saved_channel *saved = NULL;
    for (uint32_t i = 0; i < r->image->channel_count; i++) {
        if (r->image->channels[i].events.type->id == channel->kept.type->id) saved = &r->image->channels[i];
    }
    wbi_events_drop(r->world, &channel->kept, channel->kept.count);
    if (saved) {
        channel->first = saved->first;
        channel->kept.count = saved->events.count;
        wbi_values_copy(&r->world->heap, channel->kept.type, channel->kept.bytes, saved->events.bytes,
                        channel->kept.type->size, channel->kept.count);
    }
    for (wbi_node *node = channel->readers.first; node; node = node->next) {
        wbi_reader *reader = WBI_CONTAINER(node, wbi_reader, node);
        reader->cursor = channel->first + channel->kept.count;
        for (uint32_t i = 0; saved && i < saved->reader_count; i++) {
            if (saved->readers[i].serial == reader->serial) reader->cursor = saved->readers[i].cursor;
        }
    }
    wbi_channel_shed(r->world, channel);
}

static void overwrite(restoring *r) {
    const wbi_image *image = r->image;
    wbi_world *world = r->world;
    wbi_storage *storage = &world->storage;
    wbi_loops_end(&world->queries, "the world was restored");
    for (uint32_t index = 0; index < storage->chunks.count; index++) {
        if (wbi_image_covers(image, storage->chunks.items[index]))
            restore_chunk(r, storage->chunks.items[index], wbi_saved_chunk_at(image, index));
    }
    for (uint32_t id = 0; id < storage->clusters.capacity; id++) {
        if (wbi_scope_has_cluster(image->scope, id))
            storage->clusters.items[id].state = id < image->cluster_count ? image->cluster_states[id] : 0;
    }
    wbi_storage_reindex(storage);
    wbi_objects_retire_all(world, true);
    for (uint32_t i = 0; i < world->resources.by_type.capacity; i++) {
        wbi_resource *resource = world->resources.by_type.entries[i].value;
        if (resource && wbi_scope_has_type(image->scope, resource->type)) restore_resource(r, resource);
    }
    for (uint32_t i = 0; i < world->channels.by_type.capacity; i++) {
        wbi_channel *channel = world->channels.by_type.entries[i].value;
        if (channel && wbi_scope_has_type(image->scope, channel->kept.type)) restore_channel(r, channel);
    }
    if (!image->scope->random) return;
    world->random.seed = image->seed;
    world->random.streams.count = image->stream_count;
    for (uint32_t i = 0; i < image->stream_count; i++) world->random.streams.items[i] = image->streams[i];
}

// What observers have queued for an entity that is gone must not reach the stranger who is given its id next.
static void void_orphaned_changes(wbi_world *world) {
    const wbi_command_list *queue = &world->cascade.queue;
    for (uint32_t i = 0; i < queue->commands.count; i++) {
        wbi_command *command = &queue->commands.items[i];
        bool lost_target = command->op == WB_COMMAND_LINK && !wbi_chunk_if_alive(&world->storage, command->target);
        if (lost_target || !wbi_chunk_if_alive(&world->storage, command->entity)) command->entity = 0;
    }
}

wb_status wbi_image_restore(const wbi_image *image, wbi_world *world, uint32_t flags) {
    if (flags & ~(uint32_t)WB_RESTORE_REPORT)
        return wbi_fail(WB_ERROR_ARGUMENT, "the restore has unknown flags, 0x%x", flags);
    WBI_TRY(wbi_world_check_idle(world, "restore the world"));
    if (world->default_cluster && image->default_cluster != world->default_cluster && !image->scope->some_clusters)
        return wbi_fail(WB_ERROR_BUSY, "cannot restore the world to before a level that is being built into it: do "
                                       "that outside the level's function");
    restoring r = {image, world, WB_OK};
    WBI_TRY(prepare(&r));
    wbi_image before = {.world = world, .scope = image->scope};
    if (flags & WB_RESTORE_REPORT) {
        wbi_storage_flush(&world->storage);
        WBI_TRY(wbi_image_capture(&before));
    }
    wbi_change_begin(world);
    world->epoch++;
    world->replacing = true;
    if (flags & WB_RESTORE_REPORT) wbi_image_report(image, NULL);
    world->replacing = false;
    bool is_partial = image->scope->some_clusters || image->scope->some_types;
    if (is_partial) wbi_image_mend_links(image, false);
    overwrite(&r);
    void_orphaned_changes(world);
    if (is_partial || image->is_patched) wbi_image_mend_links(image, true);
    if (flags & WB_RESTORE_REPORT) wbi_image_report(&before, image);
    wbi_image_free(&before);
    wb_status status = wbi_change_end(world);
    return r.imported != WB_OK ? r.imported : status;
}

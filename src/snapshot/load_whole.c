// Loading a world or an id store in place: the snapshot replaces every entity and cluster.
#include "reflect/value.h"
#include "snapshot/load.h"
#include "storage/chunk.h"
#include "storage/links.h"
#include "world/replace.h"

static wb_status prepare(wbi_load *load) {
    const wbi_snapshot *snapshot = load->snapshot;
    for (uint32_t c = 0; c < snapshot->chunks.count; c++)
        WBI_TRY(wbi_load_stage(load, snapshot->chunks.items[c], snapshot->chunks.items[c]->loaded.bits.words));
    WBI_TRY(wbi_load_stage_resources(load));
    WBI_TRY(wbi_cluster_ensure(&load->world->storage, snapshot->clusters.items[snapshot->clusters.count - 1].id));
    for (uint32_t c = 0; c < snapshot->chunks.count; c++)
        WBI_TRY(wbi_load_reserve(load, snapshot->chunks.items[c], snapshot->chunks.items[c]->loaded.bits.words));
    return WB_OK;
}

// What the observers queue meanwhile is meant for entities that are about to go, and would hit strangers.
static void announce_departures(wbi_world *world) {
    world->replacing = true;
    for (uint32_t index = 0, count = world->storage.chunks.count; index < count; index++) {
        wbi_chunk *chunk = world->storage.chunks.items[index];
        if (!chunk) continue;
        wbi_bitmap rows = chunk->loaded.present;
        wbi_load_notify(world, chunk, rows.words, WBI_ON_REMOVE);
    }
    world->replacing = false;
    wbi_command_list_truncate(world, &world->cascade.queue, 0);
}

static void empty_column(wbi_storage *storage, wbi_column *column) {
    if (column->flags & WBI_OWNS) {
        WBI_EACH_SPAN(row, length, column->present.words, column->store->piece_bits) {
            wbi_values_release(storage->heap, column->store->type, wbi_column_cell(column, row), length);
        }
    }
    column->present = (wbi_bitmap){0};
    if (column->disabled) memset(column->disabled, 0, WBI_BLOCKS * sizeof *column->disabled);
    if (column->marks) memset(column->marks, 0, column->store->watchers.count * sizeof *column->marks);
}

// A dependent world keeps its own idea of who owns what, unless the snapshot is a dependent world's too.
static void set_owner(const wbi_load *load, wbi_chunk *chunk, const wbi_stored_chunk *stored) {
    bool dependent = load->world->storage.dependent;
    bool saved_dependent = load->snapshot->info.world_flags & WB_WORLD_DEPENDENT;
    if (!dependent) {
        chunk->owner = (uint8_t)(stored && (stored->registered || !saved_dependent) ? stored->owner : WB_OWNER_SELF);
    } else if (saved_dependent) {
        chunk->owner = (uint8_t)(stored ? stored->owner : WB_OWNER_OTHER);
    } else if (stored && stored->registered && stored->owner == WB_OWNER_SELF) {
        chunk->owner = WB_OWNER_OTHER;
    }
}

static void set_stamps(wbi_chunk *chunk, const wbi_stored_chunk *stored) {
    if (!stored || stored->rows.count < WBI_ROWS) memset(chunk->stamps, 0, sizeof chunk->stamps);
    if (!stored) return;
    WBI_EACH_SPAN(row, length, stored->rows.bits.words, WBI_WHOLE_CHUNK) {
        uint32_t rank = wbi_rows_rank(&stored->rows, row);
        uint32_t *stamps = &chunk->stamps[row];
        if (stored->stride) {
            memcpy(stamps, stored->stamps + rank * sizeof *stamps, length * sizeof *stamps);
        } else {
            for (uint32_t i = 0, stamp = wbi_stored_stamp_at(stored, 0); i < length; i++) stamps[i] = stamp;
        }
    }
}

// `stored` is NULL for a chunk that the snapshot does not tell of.
static void replace_chunk(const wbi_load *load, wbi_chunk *chunk, const wbi_stored_chunk *stored) {
    wbi_storage *storage = &load->world->storage;
    empty_column(storage, &chunk->loaded);
    for (uint32_t i = 0; i < chunk->columns.count; i++) empty_column(storage, chunk->columns.items[i]);
    chunk->registered = stored && stored->registered;
    chunk->cluster = stored ? stored->cluster : 0;
    set_owner(load, chunk, stored);
    set_stamps(chunk, stored);
    wbi_chunk_read_stamps(chunk);
    for (uint32_t block = 0; block < WBI_BLOCKS; block++) {
        chunk->kinds[block] = stored ? wbi_load_kind(load, stored, block) : 0;
        wbi_marks_add(&chunk->loaded, WBI_ADDED, block, chunk->loaded.present.words[block]);
    }
    if (stored) wbi_load_put(load, stored, stored->loaded.bits.words);
}

static void replace_entities(const wbi_load *load) {
    const wbi_snapshot *snapshot = load->snapshot;
    wbi_storage *storage = &load->world->storage;
    if (storage->links.targets.count) wbi_links_drop(storage);
    for (uint32_t id = 0; id < storage->clusters.capacity; id++)
        storage->clusters.items[id].state = WB_CLUSTER_UNREGISTERED;
    for (uint32_t i = 0; i < snapshot->clusters.count; i++)
        storage->clusters.items[snapshot->clusters.items[i].id].state = snapshot->clusters.items[i].state;
    for (uint32_t index = 0; index < storage->chunks.count; index++) {
        if (storage->chunks.items[index])
            replace_chunk(load, storage->chunks.items[index], wbi_stored_chunk_find(snapshot, index));
    }
    wbi_storage_reindex(storage);
}

static void replace_resources(const wbi_load *load) {
    wbi_world *world = load->world;
    for (uint32_t i = 0; i < world->resources.by_type.capacity; i++) {
        wbi_resource *resource = world->resources.by_type.entries[i].value;
        if (resource && !wbi_type_has(resource->type, WB_TYPE_TRANSIENT)) wbi_resource_reset(world, resource);
    }
    for (uint32_t i = 0; i < load->snapshot->types.count; i++) {
        const wbi_binding *binding = &load->bindings[i];
        if (!binding->resource) continue;
        void *value = wbi_resource_rewrite(wbi_resource_of(world, binding->type->id));
        wbi_value_assign(&world->heap, binding->type, value, binding->resource);
    }
    world->random.seed = world->config.seed = load->snapshot->info.seed;
    world->random.streams.count = wbi_stored_streams(load->snapshot, world->random.streams.items);
}

// They tell of entities that are gone, whose ids may now be those of others.
static void drop_events(wbi_world *world) {
    for (uint32_t i = 0; i < world->channels.by_type.capacity; i++) {
        wbi_channel *channel = world->channels.by_type.entries[i].value;
        if (!channel) continue;
        for (wbi_node *node = channel->readers.first; node; node = node->next)
            WBI_CONTAINER(node, wbi_reader, node)->cursor = channel->first + channel->kept.count;
        wbi_channel_shed(world, channel);
    }
}

wb_status wbi_load_whole(wbi_load *load) {
    wbi_world *world = load->world;
    const wbi_snapshot *snapshot = load->snapshot;
    WBI_TRY(prepare(load));
    wbi_change_begin(world);
    world->epoch++;
    if (wbi_load_is_heard(world)) announce_departures(world);
    wbi_loops_end(&world->queries, "the world was loaded from a snapshot");
    wbi_objects_retire_all(world, false);
    drop_events(world);
    replace_entities(load);
    if (snapshot->info.scope == WB_SNAPSHOT_WORLD) replace_resources(load);
    wbi_load_unstage(load);
    load->report->loaded_count = snapshot->info.loaded_count;
    for (uint32_t c = 0, count = wbi_load_is_heard(world) ? snapshot->chunks.count : 0; c < count; c++) {
        const wbi_stored_chunk *stored = snapshot->chunks.items[c];
        wbi_load_notify(world, world->storage.chunks.items[stored->index], stored->loaded.bits.words, WBI_ON_ADD);
    }
    return wbi_change_end(world);
}

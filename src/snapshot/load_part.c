// Loading a cluster, a chunk or chosen entities in place, in time proportional to what is loaded.
//
// A stored id is known if its slot holds that generation, news if the slot is free and older, and dead if the slot has
// moved on. News is entered first, as unloaded entities, so that observers which create entities cannot take its slots.
#include "snapshot/load.h"
#include "storage/chunk.h"
#include "storage/links.h"
#include "world/replace.h"

// What becomes of one stored chunk.
typedef struct merge {
    const wbi_stored_chunk *stored;
    wbi_bitmap taken; // The rows that get their values.
    wbi_bitmap news;
    uint64_t inhabited; // The blocks in which the news has an entity.
    uint64_t deaths;    // Of ids that this world has not heard of.
    bool registers;
} merge;

typedef struct merger {
    wbi_load *load;
    merge *merges;         // Parallel to the stored chunks.
    wbi_entities bereaved; // Entities with a link to an id of whose death the snapshot brings the news.
    wbi_chunk_list ceded;
} merger;

static wb_status check_news(const wbi_load *load, const wbi_stored_chunk *stored, const wbi_chunk *chunk,
                            uint32_t row) {
    wb_type kind = wbi_load_kind(load, stored, row / 64);
    if (chunk->stamps[row] & WBI_STATE_MASK) {
        return wbi_fail(WB_ERROR_EXISTS,
                        "the slot of the saved entity %" PRIu64 " holds entity %" PRIu64
                        ": destroy that, or load as new",
                        wbi_stored_entity(stored, row), wbi_entity_at(chunk, row));
    }
    if (!chunk->kinds[row / 64] || chunk->kinds[row / 64] == kind) return WB_OK;
    const wbi_type *const *types = load->world->registry.types.items;
    return wbi_fail(WB_ERROR_EXISTS,
                    "the saved entity %" PRIu64
                    " is of the kind %s, but its slot is for %s: free the chunk, or load as new",
                    wbi_stored_entity(stored, row), types[kind]->desc.name, types[chunk->kinds[row / 64]]->desc.name);
}

static wb_status plan_chunk(wbi_load *load, merge *m) {
    const wbi_stored_chunk *stored = m->stored;
    const wbi_chunk *chunk = wbi_chunk_at(&load->world->storage, stored->index);
    uint32_t rank = 0;
    WBI_EACH_ROW(row, &stored->rows.bits) {
        uint32_t theirs = wbi_stored_stamp_at(stored, rank++);
        uint32_t ours = chunk ? chunk->stamps[row] : 0;
        bool is_known = ours >> 2 == theirs >> 2 && ours & WBI_STATE_MASK;
        bool is_newer = ours >> 2 < theirs >> 2;
        if (is_newer && theirs & WBI_STATE_MASK) {
            if (chunk) WBI_TRY(check_news(load, stored, chunk, row));
            m->inhabited |= wbi_bit(row / 64);
        }
        if (is_newer && !(ours & WBI_STATE_MASK)) {
            m->news.words[row / 64] |= wbi_bit(row);
            m->deaths += (theirs >> 2) - (ours >> 2) - ((theirs & WBI_STATE_MASK) != 0);
        }
        if (theirs & WBI_LOADED && (is_known || is_newer)) m->taken.words[row / 64] |= wbi_bit(row);
    }
    wbi_bitmap_summarize(&m->news);
    wbi_bitmap_summarize(&m->taken);
    m->registers = !chunk || (!chunk->registered && (m->inhabited || !wbi_chunk_was_used(chunk)));
    load->report->loaded_count += wbi_bitmap_count(&m->taken);
    return WB_OK;
}

// The parent that an entity will have once the load is done.
static wb_entity future_parent(const void *user, wb_entity child) {
    const merger *g = user;
    uint32_t row = wbi_row_of(child);
    const wbi_stored_chunk *home = wbi_stored_home(g->load->snapshot, child);
    if (home && wbi_row_in(g->merges[home->position].taken.words, row)) return wbi_stored_parent(home, row);
    const wbi_chunk *chunk = wbi_chunk_if(&g->load->world->storage, child, WBI_LOADED);
    const wbi_column *parents = chunk ? wbi_column_having(chunk, row, WB_CHILD_OF) : NULL;
    return parents ? wbi_load64(wbi_column_cell(parents, row)) : 0;
}

static bool dies_by_news(const merger *g, wb_entity entity) {
    const wbi_stored_chunk *stored = wbi_stored_chunk_find(g->load->snapshot, wbi_chunk_index_of(entity));
    if (!stored || !wbi_row_in(g->merges[stored->position].news.words, wbi_row_of(entity))) return false;
    return wbi_stamp_outlives(wbi_stored_stamp(stored, wbi_row_of(entity)), entity);
}

static wb_status bereave(merger *g, const wbi_sources *first) {
    wbi_storage *storage = &g->load->world->storage;
    for (const wbi_sources *set = first; set; set = set->next) {
        WBI_TRY(wbi_array_expect(storage->allocator, &g->bereaved, set->count));
        wbi_sources_list(storage, set, g->bereaved.items + g->bereaved.count, set->count);
        for (uint32_t left = set->count; left; left--) {
            wb_entity source = g->bereaved.items[g->bereaved.count++];
            wbi_column *column = wbi_column_of(wbi_chunk_at(storage, wbi_chunk_index_of(source)), set->relation);
            WBI_TRY(wbi_link_prepare_erase(storage, column, wbi_row_of(source)));
        }
    }
    return WB_OK;
}

static wb_status bereave_by_news(merger *g, const merge *m) {
    const wbi_storage *storage = &g->load->world->storage;
    const wbi_chunk *chunk = storage->chunks.items[m->stored->index];
    WBI_EACH_ROW(row, &m->news) {
        const uint64_t generation = (uint64_t)1 << 32;
        uint32_t stamp = wbi_stored_stamp(m->stored, row);
        for (wb_entity id = wbi_entity_at(chunk, row) + generation; wbi_stamp_outlives(stamp, id); id += generation)
            WBI_TRY(bereave(g, wbi_sources_first(storage, id)));
    }
    return WB_OK;
}

// An earlier partial load may have left links to ids that this world had not heard of. It goes through the `deaths`
// that the news tells of, or through the world's targets if those are fewer.
static wb_status find_bereaved(merger *g, uint64_t deaths) {
    wbi_storage *storage = &g->load->world->storage;
    WBI_TRY(wbi_links_ensure(storage));
    const wbi_map *targets = &storage->links.targets;
    if (deaths < targets->capacity) {
        for (uint32_t c = 0; c < g->load->snapshot->chunks.count; c++) WBI_TRY(bereave_by_news(g, &g->merges[c]));
        return WB_OK;
    }
    for (uint32_t i = 0; i < targets->capacity; i++) {
        const wbi_map_entry *target = &targets->entries[i];
        if (target->value && dies_by_news(g, target->key)) WBI_TRY(bereave(g, target->value));
    }
    return WB_OK;
}

static wb_status prepare(merger *g) {
    wbi_load *load = g->load;
    const wbi_snapshot *snapshot = load->snapshot;
    g->merges = wbi_load_alloc(load, snapshot->chunks.count * sizeof *g->merges);
    if (!g->merges) return WB_ERROR_MEMORY;
    uint64_t deaths = 0;
    for (uint32_t c = 0; c < snapshot->chunks.count; c++) {
        g->merges[c].stored = snapshot->chunks.items[c];
        WBI_TRY(plan_chunk(load, &g->merges[c]));
        deaths += g->merges[c].deaths;
    }
    wb_entity found;
    WBI_TRY(wbi_snapshot_find_cycle(snapshot, &load->world->allocator, future_parent, g, &found));
    if (found) {
        return wbi_fail(WB_ERROR_CYCLE, "the load would make entity %" PRIu64 " its own ancestor: unlink it first",
                        found);
    }
    for (uint32_t c = 0; c < snapshot->chunks.count; c++)
        WBI_TRY(wbi_load_stage(load, g->merges[c].stored, g->merges[c].taken.words));
    for (uint32_t i = 0; i < snapshot->clusters.count; i++)
        WBI_TRY(wbi_cluster_ensure(&load->world->storage, snapshot->clusters.items[i].id));
    for (uint32_t c = 0; c < snapshot->chunks.count; c++)
        WBI_TRY(wbi_load_reserve(load, g->merges[c].stored, g->merges[c].taken.words));
    WBI_TRY(wbi_load_find_unseen(load, &g->ceded));
    return deaths ? find_bereaved(g, deaths) : WB_OK;
}

static void register_cluster(const wbi_load *load, uint32_t id) {
    wbi_cluster *cluster = &load->world->storage.clusters.items[id];
    if (!cluster->state) cluster->state = wbi_stored_cluster_find(load->snapshot, id)->state;
}

static void enter_news(const wbi_load *load, const merge *m) {
    wbi_storage *storage = &load->world->storage;
    const wbi_stored_chunk *stored = m->stored;
    wbi_chunk *chunk = storage->chunks.items[stored->index];
    if (m->registers) {
        register_cluster(load, stored->cluster);
        wbi_chunk_register(storage, chunk, stored->cluster, storage->dependent ? chunk->owner : stored->owner);
    }
    if (!m->registers && !m->news.blocks) return;
    wbi_pools_drop(storage, &storage->clusters.items[chunk->cluster]);
    for (uint64_t blocks = (m->registers ? UINT64_MAX : m->inhabited) & ~chunk->claimed; blocks;) {
        uint32_t block = wbi_take_bit(&blocks);
        if (stored->kinds[block])
            wbi_chunk_set_kind(storage, chunk, wbi_bit(block), wbi_load_kind(load, stored, block));
    }
    WBI_EACH_ROW(row, &m->news) {
        uint32_t stamp = wbi_stored_stamp(stored, row);
        chunk->stamps[row] = stamp & WBI_LOADED ? stamp ^ (WBI_LOADED | WBI_UNLOADED) : stamp;
        storage->unloaded_count += (stamp & WBI_STATE_MASK) != 0;
    }
    wbi_chunk_read_stamps(chunk);
}

static void find_resident(const wbi_chunk *chunk, const merge *m, wbi_bitmap *rows) {
    for (uint32_t block = 0; block < WBI_BLOCKS; block++)
        rows->words[block] = m->taken.words[block] & chunk->loaded.present.words[block];
    wbi_bitmap_summarize(rows);
}

// An entity that is loaded already keeps its transient values, of which a snapshot knows nothing.
static void take_values(const wbi_load *load, const merge *m) {
    wbi_storage *storage = &load->world->storage;
    wbi_chunk *chunk = storage->chunks.items[m->stored->index];
    wbi_bitmap resident;
    find_resident(chunk, m, &resident);
    for (uint32_t i = 0; resident.blocks && i < chunk->columns.count; i++) {
        wbi_column *column = chunk->columns.items[i];
        if (wbi_type_has(column->store->type, WB_TYPE_TRANSIENT)) continue;
        for (uint32_t block = 0; block < WBI_BLOCKS; block++) {
            for (uint64_t left = resident.words[block] & column->present.words[block]; left;)
                wbi_column_erase(storage, column, block * 64 + wbi_take_bit(&left));
        }
    }
    for (uint32_t block = 0; block < WBI_BLOCKS; block++) {
        for (uint64_t left = m->taken.words[block] & ~resident.words[block]; left;)
            wbi_slot_load(storage, chunk, block * 64 + wbi_take_bit(&left));
    }
    wbi_load_put(load, m->stored, m->taken.words);
}

static void catch_up(const merger *g) {
    wbi_world *world = g->load->world;
    for (uint32_t c = 0; c < g->load->snapshot->chunks.count; c++) {
        wbi_chunk *chunk = world->storage.chunks.items[g->merges[c].stored->index];
        if (!(chunk->flags & WBI_LINKS)) continue;
        WBI_EACH_ROW(row, &g->merges[c].taken) wbi_catch_up(world, chunk, row);
    }
    for (uint32_t i = 0; i < g->bereaved.count; i++) {
        wb_entity source = g->bereaved.items[i];
        wbi_catch_up(world, world->storage.chunks.items[wbi_chunk_index_of(source)], wbi_row_of(source));
    }
}

static wb_status commit(const merger *g) {
    wbi_load *load = g->load;
    wbi_world *world = load->world;
    const wb_snapshot_info *info = &load->snapshot->info;
    const merge *end = g->merges + load->snapshot->chunks.count;
    load->report->destroyed_count = info->loaded_count - load->report->loaded_count;
    if (info->scope == WB_SNAPSHOT_CLUSTER) register_cluster(load, info->cluster);
    for (const merge *m = g->merges; m < end; m++) enter_news(load, m);
    wbi_load_cede(load, &g->ceded);
    bool is_heard = wbi_load_is_heard(world);
    wbi_change_begin(world);
    world->epoch++;
    for (const merge *m = g->merges; is_heard && m < end; m++) {
        wbi_chunk *chunk = world->storage.chunks.items[m->stored->index];
        wbi_bitmap resident;
        find_resident(chunk, m, &resident);
        wbi_load_notify(world, chunk, resident.words, WBI_ON_REMOVE);
    }
    for (const merge *m = g->merges; m < end; m++) take_values(load, m);
    wbi_load_unstage(load);
    for (const merge *m = g->merges; is_heard && m < end; m++)
        wbi_load_notify(world, world->storage.chunks.items[m->stored->index], m->taken.words, WBI_ON_ADD);
    catch_up(g);
    return wbi_change_end(world);
}

wb_status wbi_load_part(wbi_load *load) {
    merger g = {.load = load};
    wb_status status = prepare(&g);
    if (status == WB_OK) status = commit(&g);
    wbi_array_free(&load->world->allocator, &g.bereaved);
    wbi_array_free(&load->world->allocator, &g.ceded);
    return status;
}

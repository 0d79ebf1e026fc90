// Destroying and unloading entities.
//
// A destroy first works out all that it will do, which can fail. Observers cannot change the world at once, so that
// plan stays true: it then tells them, while every doomed entity is still whole, and only then erases.
#include "world/destroy.h"

#include "query/loop.h"
#include "storage/links.h"
#include "world/notify.h"
#include "world/relation.h"

#include <stdlib.h>

// A link from a survivor to the doomed entity number `target`.
typedef struct severance {
    wbi_column *column;
    uint32_t row, target;
} severance;

typedef struct plan {
    wbi_entities doomed; // Each is marked in its chunk's `visited` while the plan is made.
    wbi_entities sources;
    WBI_ARRAY(severance) severances;
} plan;

static wbi_chunk *chunk_of(const wbi_world *world, wb_entity entity) {
    return world->storage.chunks.items[wbi_chunk_index_of(entity)];
}

static void take_data(wbi_world *world, wbi_chunk *chunk, uint32_t row) {
    if (world->objects.count) wbi_objects_retire(world, wbi_entity_at(chunk, row));
    wbi_row_clear(&world->storage, chunk, row);
    wbi_loops_forget(&world->queries, chunk, row);
}

void wbi_erase(wbi_world *world, wbi_chunk *chunk, uint32_t row) {
    take_data(world, chunk, row);
    wbi_slot_free(&world->storage, chunk, row);
}

// wbi_erase by bit flips alone, where nothing else has to know. False if something does.
WBI_INLINE bool erase_plainly(wbi_world *world, wbi_chunk *chunk, uint32_t row) {
    const uint32_t harmless = WBI_PIECES | WBI_HEARS_ADD | WBI_HEARS_SET | WBI_HIDES;
    if ((chunk->flags & ~harmless) | world->objects.count || world->queries.open_loops.first) return false;
    if (chunk->stamps[row] >= WBI_LAST_GENERATION * 4 || !(chunk->stamps[row] & WBI_LOADED)) return false;
    wbi_column *const *column = chunk->columns.items;
    for (uint32_t left = chunk->columns.count; left > 0; left--, column++)
        wbi_presence_remove(*column, row / 64, wbi_bit(row));
    wbi_slot_vacate(&world->storage, chunk, row);
    return true;
}

static wb_status sever(wbi_world *world, plan *work, wb_type relation, uint32_t target) {
    WBI_TRY(wbi_array_expect(&world->allocator, &work->severances, work->sources.count));
    for (uint32_t i = 0; i < work->sources.count; i++) {
        const wbi_chunk *chunk = chunk_of(world, work->sources.items[i]);
        uint32_t row = wbi_row_of(work->sources.items[i]);
        if (wbi_row_in(chunk->visited, row)) continue;
        WBI_TRY(wbi_link_prepare_erase(&world->storage, chunk->by_type.items[relation], row));
        wbi_array_push(&work->severances, ((severance){chunk->by_type.items[relation], row, target}));
    }
    return WB_OK;
}

// Lists the sources whose rows bear the index out. They all do, unless a caller has edited or released a list of
// targets that it only borrowed.
static wb_status list_sources(wbi_world *world, plan *work, const wbi_sources *set, wb_entity target) {
    WBI_TRY(wbi_array_reserve(&world->allocator, &work->sources, set->count));
    wbi_sources_list(&world->storage, set, work->sources.items, set->count);
    work->sources.count = 0;
    for (uint32_t i = 0, index; i < set->count; i++) {
        wb_entity source = work->sources.items[i];
        const wbi_column *column = wbi_column_having(chunk_of(world, source), wbi_row_of(source), set->relation);
        if (column && wbi_targets_find(&world->storage, column, wbi_row_of(source), target, &index))
            wbi_array_push(&work->sources, source);
    }
    return WB_OK;
}

static uint64_t rank_of(const severance *link) {
    return (uint64_t)(link->column->chunk->index * WBI_ROWS + link->row) << 32 | link->column->store->id;
}

static int compare_severances(const void *left, const void *right) {
    return (rank_of(left) > rank_of(right)) - (rank_of(left) < rank_of(right));
}

// Follows the links of one policy that lead to the doomed entity number `target`, in the slot order of their sources.
static wb_status follow_links_to(wbi_world *world, plan *work, uint32_t target, bool destroying) {
    wb_entity entity = work->doomed.items[target];
    uint32_t doomed = work->doomed.count;
    uint32_t severed = work->severances.count;
    uint32_t relations = 0;
    for (const wbi_sources *set = wbi_sources_first(&world->storage, entity); set; set = set->next) {
        if (wbi_type_has(world->registry.types.items[set->relation], WB_TYPE_DESTROY_WITH_TARGET) != destroying)
            continue;
        WBI_TRY(list_sources(world, work, set, entity));
        WBI_TRY(destroying ? wbi_visit(world, &work->doomed, work->sources.items, work->sources.count)
                           : sever(world, work, set->relation, target));
        relations++;
    }
    if (relations < 2) return WB_OK;
    if (destroying) {
        wbi_sort_by_slot(work->doomed.items + doomed, work->doomed.count - doomed);
    } else if (work->severances.count > severed) {
        qsort(work->severances.items + severed, work->severances.count - severed, sizeof(severance),
              compare_severances);
    }
    return WB_OK;
}

// The list of the doomed grows meanwhile.
static wb_status follow_links(wbi_world *world, plan *work, bool destroying) {
    for (uint32_t i = 0; i < work->doomed.count; i++) WBI_TRY(follow_links_to(world, work, i, destroying));
    return WB_OK;
}

static void carry_out(wbi_world *world, const plan *work) {
    uint32_t severed = 0;
    for (uint32_t i = 0; i < work->doomed.count; i++) {
        wb_entity entity = work->doomed.items[i];
        wbi_chunk *chunk = wbi_chunk_if(&world->storage, entity, WBI_LOADED);
        if (chunk) wbi_notify_entity(world, chunk, wbi_row_of(entity), WBI_ON_REMOVE, WB_REASON_DESTROY);
        for (; severed < work->severances.count && work->severances.items[severed].target == i; severed++) {
            const severance *link = &work->severances.items[severed];
            wbi_notify_link(world, link->column, link->row, entity, 0, WB_REASON_CHANGE);
            wbi_link_erase(&world->storage, link->column, link->row, entity);
        }
    }
    for (uint32_t i = 0; i < work->doomed.count; i++)
        wbi_erase(world, chunk_of(world, work->doomed.items[i]), wbi_row_of(work->doomed.items[i]));
}

static wb_status destroy_by_plan(wbi_world *world, const wb_entity *entities, uint32_t count) {
    plan work = {0};
    wb_status status = wbi_visit(world, &work.doomed, entities, count);
    if (status == WB_OK) status = follow_links(world, &work, true);
    if (status == WB_OK) status = follow_links(world, &work, false);
    wbi_visits_forget(world, &work.doomed);
    if (status == WB_OK) {
        wbi_change_begin(world);
        carry_out(world, &work);
        status = wbi_change_end(world);
    }
    wbi_array_free(&world->allocator, &work.doomed);
    wbi_array_free(&world->allocator, &work.sources);
    wbi_array_free(&world->allocator, &work.severances);
    return status;
}

static bool needs_plan(const wbi_world *world, const wb_entity *entities, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const wbi_chunk *chunk = chunk_of(world, entities[i]);
        uint32_t flags = chunk->flags | world->storage.stores.items[chunk->kinds[wbi_row_of(entities[i]) / 64]]->flags;
        if (flags & WBI_HEARS_REMOVE || wbi_sources_first(&world->storage, entities[i])) return true;
    }
    return false;
}

wb_status wbi_destroy_many(wbi_world *world, const wb_entity *entities, uint32_t count) {
    WBI_TRY(wbi_world_check_changeable(world));
    WBI_TRY(wbi_entities_check(world, entities, count, true));
    if (wbi_world_defers(world))
        return wbi_record_each(world, wbi_cascade_queue(&world->cascade), WB_COMMAND_DESTROY, entities, count, 0, NULL,
                               0);
    WBI_TRY(wbi_links_ensure(&world->storage));
    if (needs_plan(world, entities, count)) return destroy_by_plan(world, entities, count);
    wbi_change_begin(world);
    for (uint32_t i = 0; i < count; i++) {
        wbi_chunk *chunk = wbi_chunk_if_alive(&world->storage, entities[i]); // NULL the second time that it is listed.
        if (chunk && !erase_plainly(world, chunk, wbi_row_of(entities[i])))
            wbi_erase(world, chunk, wbi_row_of(entities[i]));
    }
    return wbi_change_end(world);
}

WBI_NOINLINE static wb_status destroy_slowly(wbi_world *world, wb_entity entity) {
    return wbi_destroy_many(world, &entity, 1);
}

wb_status wbi_destroy(wbi_world *world, wb_entity entity) {
    wbi_chunk *chunk = wbi_chunk_if(&world->storage, entity, WBI_LOADED);
    uint32_t obstacles =
        world->gate | world->observers.destroy_hooks | world->storage.links.targets.count | world->storage.links.stale;
    return WBI_LIKELY(chunk && !obstacles && erase_plainly(world, chunk, wbi_row_of(entity)))
               ? WB_OK
               : destroy_slowly(world, entity);
}

void wbi_reclaim(wbi_world *world, wbi_chunk *chunk) {
    if (world->queries.open_loops.first) return;
    wbi_columns_trim(&world->storage, chunk);
    wbi_queries_trim_chunk(&world->queries, chunk);
}

wb_status wbi_unload_many(wbi_world *world, const wb_entity *entities, uint32_t count) {
    WBI_TRY(wbi_world_check_changeable(world));
    WBI_TRY(wbi_entities_check(world, entities, count, true));
    if (wbi_world_defers(world))
        return wbi_record_each(world, wbi_cascade_queue(&world->cascade), WBI_COMMAND_UNLOAD, entities, count, 0, NULL,
                               0);
    wbi_change_begin(world);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = wbi_row_of(entities[i]);
        wbi_chunk *chunk = wbi_chunk_if(&world->storage, entities[i], WBI_LOADED);
        if (!chunk) continue;
        wbi_notify_entity(world, chunk, row, WBI_ON_REMOVE, WB_REASON_UNLOAD);
        take_data(world, chunk, row);
        wbi_slot_unload(&world->storage, chunk, row);
        world->epoch++;
        if (!chunk->loaded.present.blocks) wbi_reclaim(world, chunk);
    }
    return wbi_change_end(world);
}

// Finding the transforms that changed, and recomputing those without a parent on the way.
#include "plugins/transform/propagate.h"

#include "plugins/transform/matrix.h"

enum { MOST_TERMS = 4 };

static void drop_query(wbi_transforms *t, size_t query) {
    if (t->queries[query] && wb_world_state(t->world) != WB_WORLD_NOT_CREATED) wb_query_destroy(t->queries[query]);
    t->queries[query] = 0;
}

static void drop_queries(wbi_transforms *t) {
    for (size_t i = 0; i < WBI_TRANSFORM_QUERIES; i++) drop_query(t, i);
    t->world = 0;
}

// Makes those that are missing, in order.
static wb_status make_queries(wbi_transforms *t) {
    if (t->queries[WBI_TRANSFORM_MOVED] && t->queries[WBI_TRANSFORM_QUERIES - 1]) return WB_OK;
    const wb_term moved = WB_TERM(t->local, WB_TERM_CHANGED);
    wb_term terms[WBI_TRANSFORM_QUERIES][MOST_TERMS] = {
        [WBI_TRANSFORM_NEW] = {WB_WITH(t->local), WB_WITHOUT(t->global)},
        [WBI_TRANSFORM_CHILDREN] = {WB_READ(t->local), WB_READ(WB_CHILD_OF), WB_WITH(t->global)},
        [WBI_TRANSFORM_DROPPED] = {WB_WITH(t->global), WB_WITHOUT(t->local)},
        [WBI_TRANSFORM_ROOTS] = {WB_READ(t->local), WB_WRITE(t->global), WB_WITHOUT(WB_CHILD_OF), moved},
        [WBI_TRANSFORM_ORPHANED] = {WB_WITH(t->local), WB_WITH(t->global), WB_TERM(WB_CHILD_OF, WB_TERM_REMOVED)},
        [WBI_TRANSFORM_STRIPPED] = {WB_WITH(t->local), WB_WITH(t->global), WB_TERM(t->global, WB_TERM_REMOVED)},
        [WBI_TRANSFORM_MOVED] = {moved, WB_WITH(t->global)},
        [WBI_TRANSFORM_ADOPTED] = {WB_WITH(t->local), WB_WITH(t->global), WB_TERM(WB_CHILD_OF, WB_TERM_CHANGED)},
    };
    for (size_t i = 0; i < WBI_TRANSFORM_QUERIES; i++) {
        wb_query_desc desc = {sizeof desc, terms[i], 0, WB_QUERY_DISABLED | WB_QUERY_ABSTRACT | WB_QUERY_INACTIVE};
        while (desc.term_count < MOST_TERMS && terms[i][desc.term_count].type)
            terms[i][desc.term_count++].flags = WB_TERM_WITH_DISABLED;
        if (!t->queries[i]) WBI_TRY(wb_query_create(t->world, &desc, &t->queries[i]));
    }
    return WB_OK;
}

wb_status wbi_transforms_bind(wbi_transforms *t, wb_world world) {
    if (t->world == world) return WB_OK;
    drop_queries(t);
    t->world = world;
    return make_queries(t);
}

static void compose_batch(const wb_batch *batch) {
    const wb_local_transform *locals = batch->columns[0];
    wb_world_transform *globals = batch->columns[1];
    for (uint32_t i = 0; i < batch->count; i++) {
        uint32_t row = batch->rows ? batch->rows[i] : i;
        wbi_matrix_compose(&locals[row], globals[row].matrix);
    }
}

// Hands out a query's matches, which are at most `count`, and with `listing` notes them as changed.
static wb_status drain(wbi_transforms *t, size_t query, uint64_t count, bool listing) {
    if (count == 0) return WB_OK;
    WBI_TRY(wbi_array_expect(t->allocator, &t->changed, listing ? count : 0));
    bool may_be_root = query == WBI_TRANSFORM_ORPHANED || query == WBI_TRANSFORM_STRIPPED;
    wb_loop loop;
    WBI_TRY(wb_loop_open(t->queries[query], listing || may_be_root ? WB_LOOP_ENTITIES : WB_LOOP_DIRECT, &loop));
    for (const wb_batch *batch = wb_loop_next(loop); batch; batch = wb_loop_next(loop)) {
        if (query == WBI_TRANSFORM_ROOTS) compose_batch(batch);
        for (uint32_t i = 0; may_be_root && i < batch->count; i++) wbi_transforms_recompute(t, batch->entities[i]);
        if (!listing) continue;
        memcpy(t->changed.items + t->changed.count, batch->entities, batch->count * sizeof(wb_entity));
        t->changed.count += batch->count;
    }
    return wb_loop_close(loop);
}

// Adds and removes world transforms. Observers run here and only here, so nothing moves under the rest of the update.
// Their failure is no reason to leave that undone.
static wb_status match_components(wbi_transforms *t) {
    uint64_t dropped;
    WBI_TRY(wb_query_count(t->queries[WBI_TRANSFORM_DROPPED], &dropped));
    wb_status status = drain(t, WBI_TRANSFORM_DROPPED, dropped, true);
    for (uint32_t i = 0; status >= WB_OK && i < t->changed.count; i++) {
        wb_entity entity = t->changed.items[i];
        if (wb_has(t->world, entity, t->global) && !wb_has(t->world, entity, t->local))
            status = wb_remove(t->world, entity, t->global);
    }
    if (status >= WB_OK) status = wb_query_add(t->queries[WBI_TRANSFORM_NEW], t->global, NULL);
    return WBI_MIN(status, WB_OK);
}

static wb_status update(wbi_transforms *t) {
    WBI_TRY(make_queries(t));
    WBI_TRY(match_components(t));
    uint64_t counts[WBI_TRANSFORM_QUERIES];
    uint64_t changes = t->changed.count;
    for (size_t query = WBI_TRANSFORM_ORPHANED; query < WBI_TRANSFORM_QUERIES; query++) {
        WBI_TRY(wb_query_count(t->queries[query], &counts[query]));
        changes += counts[query];
    }
    if (changes == 0) return WB_OK;
    // The marks of children stay on the query of roots, so asking it takes time even when nothing has changed.
    WBI_TRY(drain(t, WBI_TRANSFORM_ROOTS, changes, false));
    uint64_t children;
    WBI_TRY(wb_query_count(t->queries[WBI_TRANSFORM_CHILDREN], &children));
    for (size_t query = WBI_TRANSFORM_ORPHANED; query < WBI_TRANSFORM_QUERIES; query++)
        WBI_TRY(drain(t, query, counts[query], children > 0));
    return children ? wbi_transforms_descend(t, children) : WB_OK;
}

wb_status wbi_transforms_update(wbi_transforms *t) {
    if (t->is_updating)
        return wbi_fail(WB_ERROR_BUSY, "this observer was set off by the update: ask for the entity's pose instead");
    t->is_updating = true;
    wb_status status = update(t);
    t->is_updating = false;
    if (status != WB_OK && t->changed.count) {
        // Their marks are spent, and a list would not roll back. New queries report everything, after a restore too.
        drop_query(t, WBI_TRANSFORM_ROOTS);
        drop_query(t, WBI_TRANSFORM_MOVED);
    }
    t->changed.count = 0;
    if (status != WB_ERROR_MEMORY) return status;
    return wbi_fail(WB_PARTIAL_CASCADE, "the rest is left to the next update: %s", wbi_error_message());
}

void wbi_transforms_free(wbi_transforms *t) {
    drop_queries(t);
    for (uint32_t chunk = 0; chunk < t->notes.capacity; chunk++) wbi_free(t->allocator, t->notes.items[chunk]);
    wbi_array_free(t->allocator, &t->notes);
    wbi_array_free(t->allocator, &t->changed);
    wbi_array_free(t->allocator, &t->pending);
    wbi_array_free(t->allocator, &t->children);
    wbi_array_free(t->allocator, &t->links);
    wbi_array_free(t->allocator, &t->order);
}

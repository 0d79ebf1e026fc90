// Bringing world transforms up to date. The arithmetic uses no maths library, so it is the same on every platform.
#include "plugins/transform/propagate.h"

static void compose(const wb_local_transform *local, float *restrict m) {
    const float x = local->rotation[0];
    const float y = local->rotation[1];
    const float z = local->rotation[2];
    const float w = local->rotation[3];
    const float norm = x * x + y * y + z * z + w * w;
    const float s = norm > 0 ? 2 / norm : 0;
    const float *scale = local->scale;
    const float matrix[16] = {
        (1 - s * (y * y + z * z)) * scale[0],
        s * (x * y + z * w) * scale[0],
        s * (x * z - y * w) * scale[0],
        0,
        s * (x * y - z * w) * scale[1],
        (1 - s * (x * x + z * z)) * scale[1],
        s * (y * z + x * w) * scale[1],
        0,
        s * (x * z + y * w) * scale[2],
        s * (y * z - x * w) * scale[2],
        (1 - s * (x * x + y * y)) * scale[2],
        0,
        local->position[0],
        local->position[1],
        local->position[2],
        1,
    };
    memcpy(m, matrix, sizeof matrix);
}

static void multiply(const float *outer, const float *inner, float *restrict product) {
    for (size_t column = 0; column < 16; column += 4) {
        for (size_t row = 0; row < 4; row++) {
            product[column + row] = outer[row] * inner[column] + outer[4 + row] * inner[column + 1] +
                                    outer[8 + row] * inner[column + 2] + outer[12 + row] * inner[column + 3];
        }
    }
}

static void drop_queries(wbi_transforms *t) {
    for (size_t i = 0; i < WBI_TRANSFORM_QUERIES; i++) {
        if (t->queries[i] && wb_world_state(t->world) != WB_WORLD_NOT_CREATED) wb_query_destroy(t->queries[i]);
        t->queries[i] = 0;
    }
    t->world = 0;
    t->changed.count = 0;
}

wb_status wbi_transforms_bind(wbi_transforms *t, wb_world world) {
    if (t->world == world) return WB_OK;
    drop_queries(t);
    t->world = world;
    const wb_term moved = WB_TERM(t->local, WB_TERM_CHANGED);
    const wb_term terms[WBI_TRANSFORM_QUERIES][4] = {
        [WBI_TRANSFORM_NEW] = {WB_WITH(t->local), WB_WITHOUT(t->global)},
        [WBI_TRANSFORM_ROOTS] = {WB_READ(t->local), WB_WRITE(t->global), WB_WITHOUT(WB_CHILD_OF), moved},
        [WBI_TRANSFORM_CHILDREN] = {WB_WITH(t->local), WB_WITH(WB_CHILD_OF)},
        [WBI_TRANSFORM_MOVED] = {moved, WB_WITH(WB_CHILD_OF)},
        [WBI_TRANSFORM_ADOPTED] = {WB_WITH(t->local), WB_TERM(WB_CHILD_OF, WB_TERM_CHANGED)},
        [WBI_TRANSFORM_ORPHANED] = {WB_WITH(t->local), WB_TERM(WB_CHILD_OF, WB_TERM_REMOVED)},
        [WBI_TRANSFORM_DROPPED] = {WB_TERM(t->local, WB_TERM_REMOVED)},
        [WBI_TRANSFORM_STRIPPED] = {WB_WITH(t->local), WB_TERM(t->global, WB_TERM_REMOVED)},
    };
    for (size_t i = 0; i < WBI_TRANSFORM_QUERIES; i++) {
        wb_query_desc desc = {sizeof desc, terms[i], 0, WB_QUERY_DISABLED | WB_QUERY_ABSTRACT | WB_QUERY_INACTIVE};
        while (desc.term_count < 4 && terms[i][desc.term_count].type) desc.term_count++;
        wb_status status = wb_query_create(world, &desc, &t->queries[i]);
        if (status == WB_OK) continue;
        drop_queries(t);
        return status;
    }
    return WB_OK;
}

// Hands a query out, and with `listing` notes its entities as changed. The roots are computed on the way.
static wb_status drain(wbi_transforms *t, size_t query, bool listing) {
    uint64_t count = 0;
    if (listing) WBI_TRY(wb_query_count(t->queries[query], &count));
    if (listing && count == 0) return WB_OK;
    WBI_TRY(wbi_array_expect(t->allocator, &t->changed, count));
    wb_loop loop;
    WBI_TRY(wb_loop_open(t->queries[query], listing ? WB_LOOP_ENTITIES : WB_LOOP_DIRECT, &loop));
    for (const wb_batch *batch = wb_loop_next(loop); batch; batch = wb_loop_next(loop)) {
        for (uint32_t i = 0; listing && i < batch->count; i++) wbi_array_push(&t->changed, batch->entities[i]);
        for (uint32_t i = 0; query == WBI_TRANSFORM_ROOTS && i < batch->count; i++) {
            uint32_t row = batch->rows ? batch->rows[i] : i;
            compose((const wb_local_transform *)batch->columns[0] + row,
                    ((wb_world_transform *)batch->columns[1])[row].matrix);
        }
    }
    return wb_loop_close(loop);
}

static wb_status recompute(const wbi_transforms *t, wb_entity entity) {
    if (!wb_has(t->world, entity, t->local)) {
        wb_status status = wb_has(t->world, entity, t->global) ? wb_remove(t->world, entity, t->global) : WB_OK;
        return WBI_MIN(status, WB_OK); // An observer's failure is no reason to leave the rest stale.
    }
    wb_entity parent = wb_target(t->world, entity, WB_CHILD_OF);
    if (parent && wb_entity_status(t->world, parent) == WB_ENTITY_UNLOADED)
        return WB_OK; // It stays until that is back.
    const wb_world_transform *outer =
        parent && wb_has(t->world, parent, t->local) ? wb_get(t->world, parent, t->global) : NULL;
    const wb_local_transform *local = wb_get(t->world, entity, t->local);
    wb_world_transform *global = wb_mut(t->world, entity, t->global);
    if (!global) return WB_OK; // An observer has taken it away.
    float inner[16];
    compose(local, outer ? inner : global->matrix);
    if (outer) multiply(outer->matrix, inner, global->matrix);
    return WB_OK;
}

static wb_status queue_children(wbi_transforms *t, wb_entity parent) {
    for (uint32_t count = 0;;) {
        WBI_TRY(wbi_array_expect(t->allocator, &t->pending, WBI_MAX(count, 16)));
        uint32_t room = t->pending.capacity - t->pending.count;
        WBI_TRY(wb_sources(t->world, WB_CHILD_OF, parent, t->pending.items + t->pending.count, room, &count));
        if (count > room) continue;
        t->pending.count += count;
        return WB_OK;
    }
}

// Parents come before their children. An entity without a local transform ends the descent, unless it has just lost it.
static wb_status descend(wbi_transforms *t, wb_entity top) {
    t->pending.count = 0;
    WBI_TRY(recompute(t, top));
    WBI_TRY(queue_children(t, top));
    while (t->pending.count) {
        wb_entity entity = t->pending.items[--t->pending.count];
        if (entity == top || !wb_has(t->world, entity, t->local)) continue;
        WBI_TRY(recompute(t, entity));
        WBI_TRY(queue_children(t, entity));
    }
    return WB_OK;
}

// Whether the descent from another changed entity will reach this one.
static bool is_covered(const wbi_transforms *t, const wbi_map *changed, wb_entity entity, uint64_t most_steps) {
    for (uint64_t steps = 0; steps < most_steps && wb_has(t->world, entity, t->local); steps++) {
        entity = wb_target(t->world, entity, WB_CHILD_OF);
        if (!entity || wbi_map_get(changed, entity)) return entity != 0;
    }
    return false;
}

static wb_status descend_from_changed(wbi_transforms *t, uint64_t children) {
    wbi_map changed = {0};
    wb_status status = wbi_map_expect(&changed, t->allocator, t->changed.count);
    for (uint32_t i = 0; status == WB_OK && i < t->changed.count; i++) wbi_map_put(&changed, t->changed.items[i], t);
    for (uint32_t i = 0; status == WB_OK && i < t->changed.count; i++) {
        if (!is_covered(t, &changed, t->changed.items[i], children)) status = descend(t, t->changed.items[i]);
    }
    wbi_map_free(&changed, t->allocator);
    return status;
}

wb_status wbi_transforms_update(wbi_transforms *t) {
    wb_status added = wb_query_add(t->queries[WBI_TRANSFORM_NEW], t->global, NULL);
    if (added < 0) return added;
    uint64_t children;
    WBI_TRY(wb_query_count(t->queries[WBI_TRANSFORM_CHILDREN], &children));
    WBI_TRY(drain(t, WBI_TRANSFORM_ROOTS, children > 0));
    for (size_t query = WBI_TRANSFORM_MOVED; query < WBI_TRANSFORM_QUERIES; query++) WBI_TRY(drain(t, query, true));
    if (t->changed.count) WBI_TRY(descend_from_changed(t, children));
    t->changed.count = 0; // After a failure they stay listed, for the next run.
    return WB_OK;
}

void wbi_transforms_free(wbi_transforms *t) {
    drop_queries(t);
    wbi_array_free(t->allocator, &t->changed);
    wbi_array_free(t->allocator, &t->pending);
}

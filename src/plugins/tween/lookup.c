// Finding tweens, by id and by entity, and keeping the service in step with the world.
#include "plugins/tween/tweens.h"

void wbi_tweens_sync(wbi_tweens *self) {
    wbi_sync found = wbi_service_sync(&self->service);
    if (found == WBI_SYNC_SAME) return;
    wbi_fields_forget(&self->fields, &self->service.allocator);
    // An unload moves the epoch in the middle of a cascade, whose births are still to come.
    if (found == WBI_SYNC_NEW_WORLD || !wbi_is_queueing(self->service.world)) self->unborn.count = 0;
    if (found == WBI_SYNC_NEW_WORLD) wbi_queries_drop(self->queries, WBI_TWEEN_QUERY_COUNT);
}

void wbi_tweens_close(void *object) {
    wbi_tweens *self = object;
    const wb_allocator *allocator = &self->service.allocator;
    wbi_queries_drop(self->queries, WBI_TWEEN_QUERY_COUNT);
    wbi_fields_forget(&self->fields, allocator);
    wbi_array_free(allocator, &self->unborn);
    wbi_array_free(allocator, &self->completed);
    wbi_array_free(allocator, &self->triggers);
    wbi_array_free(allocator, &self->ended);
    wbi_array_free(allocator, &self->listed);
}

wb_status wbi_tween_field(wbi_tweens *self, wb_entity tween, uint64_t key, const wbi_numeric_field **field) {
    *field = wbi_map_get(&self->fields, key);
    if (*field) return WB_OK;
    return wbi_fields_resolve(&self->fields, &self->service, key,
                              wb_get(self->service.world, tween, self->types[WBI_TWEEN_NAMES]), field);
}

static wb_status read_facts(wbi_tweens *self, wb_entity tween, wbi_tween_facts *facts) {
    wb_world world = self->service.world;
    *facts = (wbi_tween_facts){tween, *(const wbi_tween_timing *)wb_get(world, tween, self->types[WBI_TWEEN_TIMING]),
                               .clock = wb_has(world, tween, self->on_fixed_clock)};
    WBI_TRY(wbi_owner_find(world, tween, &facts->owner));
    facts->owner.entity = wb_target(world, tween, WB_CHILD_OF);
    const wbi_tween_motion *motion = wb_get(world, tween, self->types[WBI_TWEEN_MOTION]);
    const wbi_numeric_field *field = NULL;
    if (motion) WBI_TRY(wbi_tween_field(self, tween, wbi_motion_key(motion), &field));
    if (field) facts->field = *field;
    return WB_OK;
}

wb_status wbi_tween_inspect(wbi_tweens *self, wb_entity tween, wbi_tween_facts *facts) {
    wb_world world = self->service.world;
    if (wb_has(world, tween, self->types[WBI_TWEEN_TIMING])) return read_facts(self, tween, facts);
    for (uint32_t i = wb_entity_status(world, tween) == WB_ENTITY_LOADED ? self->unborn.count : 0; i-- > 0;) {
        if (self->unborn.items[i].tween != tween) continue;
        *facts = self->unborn.items[i];
        return WB_OK;
    }
    return wbi_fail(WB_ERROR_HANDLE, "tween %" PRIu64 " has ended, is not loaded or never existed: ask `active` first",
                    tween);
}

// `wanted` has no component if any will do, and no scalar if any field of it will.
static bool drives(const wbi_tween_facts *facts, const wbi_numeric_field *wanted) {
    if (wanted->component && facts->field.component != wanted->component) return false;
    return !wanted->scalar || facts->field.offset == wanted->offset;
}

static wb_status list_children(wbi_tweens *self, wb_entity entity, const wbi_numeric_field *wanted) {
    wb_world world = self->service.world;
    wbi_tween_ids *listed = &self->listed;
    uint32_t count;
    WBI_TRY(wb_sources(world, WB_CHILD_OF, entity, NULL, 0, &count));
    WBI_TRY(wbi_array_reserve(&self->service.allocator, listed, (uint64_t)count + self->unborn.count));
    WBI_TRY(wb_sources(world, WB_CHILD_OF, entity, listed->items, count, &count));
    for (uint32_t i = 0; i < count; i++) {
        if (!wb_has(world, listed->items[i], self->types[WBI_TWEEN_TIMING])) continue;
        wbi_tween_facts facts;
        WBI_TRY(read_facts(self, listed->items[i], &facts));
        if (drives(&facts, wanted)) wbi_array_push(listed, facts.tween);
    }
    return WB_OK;
}

wb_status wbi_tweens_list(wbi_tweens *self, wb_entity entity, wb_type component, const char *field) {
    wbi_tweens_sync(self);
    wb_world world = self->service.world;
    wbi_owner owner;
    WBI_TRY(wbi_owner_find(world, entity, &owner));
    wbi_numeric_field wanted = {component};
    if (*field && !component) return wbi_fail(WB_ERROR_ARGUMENT, "`field` needs a `component`: give one");
    if (*field) WBI_TRY(wbi_numeric_field_find(world, component, field, &wanted));
    self->listed.count = 0;
    WBI_TRY(list_children(self, entity, &wanted));
    for (uint32_t i = 0; i < self->unborn.count; i++) {
        const wbi_tween_facts *facts = &self->unborn.items[i];
        if (facts->owner.entity == entity && drives(facts, &wanted) &&
            wbi_is_unborn(world, facts->tween, self->types[WBI_TWEEN_TIMING]))
            wbi_array_push(&self->listed, facts->tween);
    }
    return WB_OK;
}

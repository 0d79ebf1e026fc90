// world.h: a world's life, counts, resources and random streams.
#include "boundary.h"

#include "world/region.h"

wb_status wb_world_create(const wb_world_config *config, wb_world *world) {
    WBI_REQUIRE(world);
    wbi_world *created;
    WBI_TRY(wbi_world_create(config, &created));
    *world = created->handle;
    return WB_OK;
}

wb_status wb_world_initialize(wb_world world, uint32_t entity_capacity) {
    WBI_WORLD(w, world);
    return wbi_world_initialize(w, entity_capacity);
}

wb_status wb_world_destroy(wb_world world) {
    WBI_WORLD(w, world);
    return wbi_world_destroy(w);
}

uint32_t wb_world_state(wb_world world) {
    const wbi_world *w = wbi_handle_peek(world, WBI_HANDLE_WORLD);
    if (!w) return (uint32_t)wbi_answer(WB_WORLD_NOT_CREATED);
    return w->gate & WBI_UNINITIALIZED ? WB_WORLD_CREATED : WB_WORLD_INITIALIZED;
}

wb_status wb_world_describe(wb_world world, wb_world_info *info) {
    WBI_WORLD(w, world);
    const wbi_storage *storage = &w->storage;
    wb_world_info own = {sizeof own,
                         w->config.flags,
                         w->random.seed,
                         storage->loaded_count + storage->unloaded_count,
                         storage->loaded_count,
                         (uint64_t)storage->allocated_chunks * WBI_ROWS,
                         w->workers.thread_count,
                         (w->gate & WBI_FROZEN) != 0,
                         wbi_world_defers(w),
                         w->default_cluster};
    return wbi_descriptor_write(wb_world_info, info, &own);
}

uint64_t wb_world_epoch(wb_world world) {
    WBI_WORLD_OR_0(w, world);
    return w->epoch + 1;
}

wb_status wb_world_clear(wb_world world) {
    WBI_WORLD(w, world);
    return wbi_world_clear(w);
}

wb_status wb_world_trim(wb_world world) {
    WBI_WORLD(w, world);
    return wbi_world_trim(w);
}

wb_status wb_world_validate(wb_world world) {
    WBI_WORLD(w, world);
    return wbi_storage_validate(&w->storage);
}

wb_status wb_world_freeze(wb_world world) {
    WBI_WORLD(w, world);
    return wbi_world_freeze(w);
}

wb_status wb_world_thaw(wb_world world) {
    WBI_WORLD(w, world);
    return wbi_world_thaw(w);
}

// An app keeps its app-scoped resources elsewhere, so this world's own value would be one that no system sees.
static wbi_resource *own_resource(const wbi_world *w, wb_type type) {
    wbi_resource *resource = wbi_resource_of(w, type);
    if (!resource || !w->app || wbi_type_has(resource->type, WB_TYPE_WORLD_SCOPE)) return resource;
    wbi_error_format(WB_ERROR_STATE,
                     "%s is app-scoped: ask the app for it, not the app's world, or make it world-scoped",
                     resource->type->desc.name);
    return NULL;
}

const void *wb_resource_get(wb_world world, wb_type type) {
    WBI_WORLD_OR_0(w, world);
    const wbi_resource *resource = own_resource(w, type);
    return resource ? resource->value : NULL;
}

static wbi_resource *changeable_resource(const wbi_world *w, wb_type type) {
    return wbi_world_check(w, WBI_FROZEN, "change a resource") == WB_OK ? own_resource(w, type) : NULL;
}

void *wb_resource_mut(wb_world world, wb_type type) {
    WBI_WORLD_OR_0(w, world);
    wbi_resource *resource = changeable_resource(w, type);
    return resource ? wbi_resource_touch(resource) : NULL;
}

wb_status wb_resource_set(wb_world world, wb_type type, const void *value) {
    WBI_WORLD(w, world);
    wbi_resource *resource = changeable_resource(w, type);
    if (!resource) return wbi_error_status();
    wbi_resource_assign(w, resource, value);
    return WB_OK;
}

wb_status wb_random(wb_world world, uint32_t stream, uint64_t *numbers, uint32_t count) {
    WBI_WORLD(w, world);
    if (count) WBI_REQUIRE(numbers);
    WBI_TRY(wbi_world_check(w, WBI_FROZEN, "advance a random stream (draw by entity instead)"));
    return wbi_random_draw(&w->random, &w->allocator, stream, numbers, count);
}

wb_status wb_random_by_entity(wb_world world, uint32_t stream, uint32_t draw, const wb_entity *entities, uint32_t count,
                              uint64_t *numbers) {
    WBI_WORLD(w, world);
    if (count == 0) return WB_OK;
    WBI_REQUIRE(entities);
    WBI_REQUIRE(numbers);
    wbi_random_by_entity(&w->random, stream, draw, entities, numbers, count);
    return WB_OK;
}

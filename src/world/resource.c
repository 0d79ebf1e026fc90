// The world's resources.
#include "world/resource.h"

#include "reflect/value.h"
#include "world/world.h"

wb_status wbi_resource_create(wbi_world *world, const wbi_type *type) {
    WBI_TRY(wbi_map_expect(&world->resources.by_type, &world->allocator, 1));
    wbi_resource *resource = wbi_alloc(&world->allocator, sizeof *resource);
    void *value = resource ? wbi_alloc(&world->allocator, type->size) : NULL;
    if (!value) {
        wbi_free(&world->allocator, resource);
        return WB_ERROR_MEMORY;
    }
    wbi_values_copy(&world->heap, type, value, NULL, 0, 1);
    *resource = (wbi_resource){type, value, false, 0};
    wbi_map_put(&world->resources.by_type, type->id, resource);
    return WB_OK;
}

void wbi_resource_destroy(wbi_world *world, wb_type type) {
    wbi_resource *resource = wbi_map_take(&world->resources.by_type, type);
    if (!resource) return;
    wbi_values_release(&world->heap, resource->type, resource->value, 1);
    wbi_free(&world->allocator, resource->value);
    wbi_free(&world->allocator, resource);
}

void wbi_resources_free(wbi_world *world) {
    for (wb_type type = WB_FIRST_USER_TYPE; type < world->registry.types.count; type++)
        wbi_resource_destroy(world, type);
    wbi_map_free(&world->resources.by_type, &world->allocator);
}

wbi_resource *wbi_resource_of(const wbi_world *world, wb_type type) {
    wbi_resource *resource = wbi_map_get(&world->resources.by_type, type);
    if (!resource) wbi_registry_explain(&world->registry, type, WBI_CATEGORY(RESOURCE));
    return resource;
}

void wbi_resource_assign(wbi_world *world, wbi_resource *resource, const void *value) {
    wbi_value_assign(&world->heap, resource->type, wbi_resource_touch(resource),
                     value ? value : resource->type->initial);
}

void wbi_resource_reset(wbi_world *world, wbi_resource *resource) {
    if (!resource->present) return;
    wbi_value_assign(&world->heap, resource->type, wbi_resource_rewrite(resource), resource->type->initial);
    resource->present = false;
}

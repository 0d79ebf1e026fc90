// Registering types in a world: the registry, and all that the other parts keep per type.
#include "world/world.h"

#include "base/descriptor.h"

static wb_status equip(wbi_world *world, const wbi_type *type, bool anytime) {
    uint32_t unrestricted = WBI_CATEGORY(EVENT) | WBI_CATEGORY(STRUCT) | WBI_CATEGORY(ENUM);
    bool open = anytime || world->gate & WBI_UNINITIALIZED || world->config.flags & WB_WORLD_OPEN_TYPES;
    if (!open && !wbi_type_in(type, unrestricted)) {
        return wbi_fail(
            WB_ERROR_STATE,
            "%s comes too late: register it before wb_world_initialize, or create the world with open types",
            type->desc.name);
    }
    WBI_TRY(wbi_store_append(&world->storage, type));
    return type->desc.category == WB_CATEGORY_RESOURCE ? wbi_resource_create(world, type) : WB_OK;
}

static wb_status register_table(wbi_world *world, const wb_type_desc *descs, uint32_t count, wb_type *ids,
                                bool anytime) {
    uint32_t limit = world->registry.types.count;
    WBI_TRY(wbi_registry_add(&world->registry, descs, count, ids));
    for (wb_type id = limit; id < world->registry.types.count; id++)
        WBI_TRY(equip(world, world->registry.types.items[id], anytime));
    for (uint32_t i = 0; i < count; i++) {
        wb_type_desc desc;
        WBI_TRY(wbi_descriptor_read_at(wb_type_desc, &desc, descs, i));
        if (desc.hooks && ids[i] >= limit && !wbi_hooks_of(world, ids[i]))
            WBI_TRY(wbi_hooks_install(world, ids[i], desc.hooks));
    }
    return WB_OK;
}

wb_status wbi_world_register(wbi_world *world, const wb_type_desc *descs, uint32_t count, wb_type *ids, bool anytime) {
    WBI_TRY(wbi_world_check(world, WBI_FROZEN | WBI_IN_CALLBACK, "register types"));
    uint32_t limit = world->registry.types.count;
    wb_type *found = wbi_alloc(&world->allocator, (uint64_t)count * sizeof *found);
    wb_status status = found ? register_table(world, descs, count, found, anytime) : WB_ERROR_MEMORY;
    if (status != WB_OK) wbi_world_unregister(world, limit, false);
    if (status == WB_OK && ids) memcpy(ids, found, count * sizeof *found);
    wbi_free(&world->allocator, found);
    return status;
}

void wbi_world_unregister(wbi_world *world, uint32_t limit, bool seen) {
    for (wb_type id = limit; id < world->registry.types.count; id++) {
        wbi_hooks_abandon(world, id);
        wbi_resource_destroy(world, id);
    }
    wbi_stores_truncate(&world->storage, limit);
    wbi_registry_truncate(&world->registry, limit, seen);
}
